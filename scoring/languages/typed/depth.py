"""Lowering recurses, and generated code can nest without end: a text of a thousand `+`, a chain of as many calls."""

from collections.abc import Callable

from tree_sitter import Node as Syntax

from scoring.syntax import nodes as n
from scoring.syntax.lowering import block


def too_deep(syntax: Syntax) -> n.Node:
    return n.Unlowered(syntax.start_byte, syntax.end_byte, "code that is nested too deeply", [])


def within_depth(syntax: Syntax, load: Callable[..., n.Code], *arguments: object) -> n.Code:
    """A function's inside, or a gap in its place."""
    try:
        return load(*arguments)
    except RecursionError:
        return n.Code([], block([too_deep(syntax)], syntax))
