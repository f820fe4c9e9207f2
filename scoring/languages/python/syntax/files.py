"""Parses a Python file, or one function of it."""

import re
from functools import cache, partial

import tree_sitter_python
from tree_sitter import Language, Range

from scoring.languages.python.syntax.expressions import table
from scoring.languages.python.syntax.statements import code_of
from scoring.snapshot import Unreadable
from scoring.syntax import nodes as n
from scoring.syntax.disguises import Disguise, parse_leniently
from scoring.syntax.lowering import Lowerer
from scoring.syntax.source import Parsed, Source

# Python stops at 100 levels of indentation, and the grammar's scanner crashes at about 500.
_DEEP_BLOCK = re.compile(rb"^[ \t]{300,}(?:if|for|while|try|with|def|class|async|match)\b", re.M)

_DISGUISES = (
    Disguise(rb"\b(def|class|type) \w+(?P<hide>\[[^\n=]*=(?:[^\[\]\n]|\[[^\[\]\n]*\])*\])"),  # class Box[T = int]
    Disguise(rb"^(?P<hide>lazy) (import|from) ", b"0;"),
    # An outdented comment below a decorator
    Disguise(rb"^(?P<hide>([ \t]*)#.*)\n(?=(?:[ \t]*(?:#.*)?\n){0,50}\2[ \t]+(@|def |async |class ))"),
)


@cache
def _grammar() -> Language:
    return Language(tree_sitter_python.language())


def parse(source: Source) -> Parsed | Unreadable:
    if (b" " * 300 in source.data or b"\t" * 300 in source.data) and _DEEP_BLOCK.search(source.data):
        return Unreadable("nested too deeply")
    tree = parse_leniently(_grammar(), source.data, _DISGUISES)
    return Parsed(source, tree, Lowerer(table, _grammar(), source.data).statements(tree.root_node))


def shed_tree(parsed: Parsed) -> bool:
    """Keeps only the file's outline. A function that is read later is parsed again, alone."""
    if parsed.errors:
        return False
    data, pending = parsed.source.data, list(parsed.statements)
    while pending:
        node = pending.pop()
        if type(node) is n.Function and node.name:
            node.load = partial(_parse_function, data, node.start, node.end)
            pending += node.decorators
        else:
            pending += node.children()
    parsed.drop_tree(partial(parse_leniently, _grammar(), data, _DISGUISES))
    return True


def _parse_function(data: bytes, start: int, end: int) -> n.Code:
    root = parse_leniently(_grammar(), data, _DISGUISES, [Range((0, 0), (0, end - start), start, end)]).root_node
    return code_of(Lowerer(table, _grammar(), data), root.named_children[0])
