"""Models of the libraries that Java tests use."""
