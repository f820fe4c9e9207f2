"""What the engine knows about a test, in words that belong to no language. The audits read only this."""
