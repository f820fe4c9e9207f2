"""The second audit: impact x probability, read from the code that a test reaches."""
