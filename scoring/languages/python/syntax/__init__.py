"""Lowers Python to the common tree."""
