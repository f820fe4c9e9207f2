"""Reads a test from top to bottom without running it, and notes what it would do.

Test code and its helpers are followed; product code and dependencies are not. Both sides of a branch are read, and a
loop or a callback once. `interpreter` holds the state and dispatches; the other modules supply what it dispatches to,
and `tracer` composes them with a language's semantics and library models.
"""
