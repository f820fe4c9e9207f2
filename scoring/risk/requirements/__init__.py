"""The risk of a requirement, from its BDD validation file and the project's context."""
