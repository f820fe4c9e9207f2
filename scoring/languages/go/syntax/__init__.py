"""Lowers Go to the common tree."""
