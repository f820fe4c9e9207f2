"""Lowers Java to the common tree."""
