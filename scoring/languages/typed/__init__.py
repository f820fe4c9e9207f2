"""What languages with declared types and braces share: Go and Java."""
