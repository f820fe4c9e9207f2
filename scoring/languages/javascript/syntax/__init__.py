"""Lowers JavaScript and TypeScript to the common tree."""
