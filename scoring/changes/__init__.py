"""Compares the tests before and after a change, and says where the suite got easier to pass."""
