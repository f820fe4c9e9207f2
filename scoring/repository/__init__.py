"""The repository as read: its files, their top-level names, where imports lead, and what product code does."""
