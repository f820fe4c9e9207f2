"""The three rules, with the excuses that each allows."""
