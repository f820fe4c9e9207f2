"""Models of the libraries that Go tests use."""
