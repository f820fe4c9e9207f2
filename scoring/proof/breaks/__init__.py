"""The small breaks of a product file, and the copy of it in which any of them can be switched on."""
