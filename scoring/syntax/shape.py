"""Code as a string that layout, comments, quoting and optional punctuation do not change.

Stored decisions are tied to a hash of this string, so its format is frozen. Each node is written as
`kind/number-of-children label value`, followed by its children from last to first.
"""

import hashlib
from collections.abc import Callable
from typing import Any

from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node, Nodes

Written = tuple[str, object, object, Nodes]  # kind, label, value, children


def shape(*roots: Node) -> str:
    parts: list[str] = []
    stack = list(roots)
    while stack:
        node: Any = stack.pop()
        kind = type(node)
        if kind is n.Name:
            parts.append(node.name)
        elif kind is n.Literal:
            parts.append(f"literal/0  {node.value!r}")
        elif kind is n.Member:
            parts.append(f"member/1 {node.name} None")
            stack.append(node.base)
        elif kind is n.Call:
            parts.append(f"call/{len(node.arguments) + 1} {'new' if node.is_new else ''} {node.type_arguments!r}")
            stack.append(node.callee)
            stack += node.arguments
        elif kind is n.Pair and node.computed_key is None:
            parts.append(f"pair/1 {node.key} None")
            stack.append(node.value)
        else:
            word, label, value, children = _WRITERS[kind](node)
            parts.append(
                f"{word}/{len(children)} {label}" if word == "function" else f"{word}/{len(children)} {label} {value!r}"
            )
            stack += children
    return "\0".join(parts)


def signal(title: str, code: str) -> str:
    return "sha256:" + hashlib.sha256(f"{title}\0{code}".encode(errors="backslashreplace")).hexdigest()


class _Group(n.Sequence):
    """A list that the format has and the tree does not."""

    def __init__(self, items: list[Node], note: str | None = None) -> None:
        self.items, self.note = items, note


def _plain(kind: str) -> Callable[[Node], Written]:
    return lambda node: (kind, "", None, node.children())


def _function(node: n.Function) -> Written:
    code = node.code
    return "function", node.is_async, None, [_Group(code.parameters, code.parameter_types), code.body, *node.decorators]


def _other(node: n.Opaque) -> Written:
    return "other", node.label, node.declared_type, node.parts


_WRITERS: dict[type[Node], Callable[[Any], Written]] = {
    _Group: lambda node: ("sequence", "list", node.note, node.items),
    n.Assert: _plain("assert"),
    n.Assign: lambda node: ("assign", node.binding, node.annotation, node.children()),
    n.Await: _plain("await"),
    n.Block: lambda node: ("block", "scope" if node.is_scope else "", None, node.statements),
    n.Cast: lambda node: ("cast", node.type, None, node.children()),
    n.Class: lambda node: ("class", node.name, None, [_Group(node.bases), node.body, _Group(node.decorators)]),
    n.Comprehension: lambda node: ("comprehension", node.builds, None, node.children()),
    n.Default: _plain("default"),
    n.Defer: _plain("defer"),
    n.Element: _plain("element"),
    n.Function: _function,
    n.Handler: lambda node: ("handler", "", None, [_Group(node.types), node.target, node.body]),
    n.If: _plain("if"),
    n.Import: lambda node: ("import", node.module, node.names, ()),
    n.Index: _plain("index"),
    n.Jump: lambda node: ("jump", node.word, None, ()),
    n.Loop: lambda node: ("loop", node.word, None, node.children()),
    n.Managed: lambda node: ("sequence", "tuple", None, node.children()),
    n.Mapping: lambda node: ("mapping", "enum" if node.is_enum else "", None, node.entries),
    n.Nothing: _plain("nothing"),
    n.Opaque: _other,
    n.Operation: lambda node: ("operator", node.symbol, None, node.operands),
    n.Outer: _plain("outer"),
    n.Pair: lambda node: ("pair", node.key, None, node.children()),
    n.Raise: _plain("raise"),
    n.Return: _plain("return"),
    n.Sequence: lambda node: ("sequence", node.container, None, node.items),
    n.Spread: lambda node: ("spread", "**" if node.of_keywords else "*", None, node.children()),
    n.Try: _plain("try"),
    n.Unlowered: _other,
    n.With: _plain("with"),
    n.Yield: _plain("yield"),
}
