"""Reads checks as demands on values, and says which demands imply which."""
