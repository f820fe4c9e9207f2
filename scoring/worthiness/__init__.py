"""The first audit: keep, fix or delete."""
