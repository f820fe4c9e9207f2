"""What the front ends share in turning tree-sitter's nodes into ours."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from tree_sitter import Language as Grammar
from tree_sitter import Node as Syntax

from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import operator_for

Lower = Callable[["Lowerer", Syntax], Node]
L = TypeVar("L", bound=Lower)

_ERROR = 0xFFFF  # the number of that type, in every grammar


class Table(dict[str, Lower]):
    """From the grammar's node types to the functions that lower them. Any other type becomes `Unlowered`."""

    def __init__(self) -> None:
        self._by_number: dict[Grammar, dict[int, Lower]] = {}

    def by_number(self, grammar: Grammar) -> dict[int, Lower]:
        """tree-sitter builds a new string each time that it is asked for a type's name."""
        if grammar not in self._by_number:
            names = {number: grammar.node_kind_for_id(number) for number in (*range(grammar.node_kind_count), _ERROR)}
            self._by_number[grammar] = {number: self.get(name or "ERROR", _unlowered) for number, name in names.items()}
        return self._by_number[grammar]

    def on(self, *types: str) -> Callable[[L], L]:
        def register(lower: L) -> L:
            self.update(dict.fromkeys(types, lower))
            return lower

        return register


@cache
def _field_numbers(grammar: Grammar) -> dict[str | None, int]:
    """It searches for a field's name each time too. No child has the field numbered 0."""
    return defaultdict(int, {grammar.field_name_for_id(number): number for number in range(1, grammar.field_count + 1)})


class Lowerer:
    """Lowers the nodes of one file."""

    def __init__(self, table: Table, grammar: Grammar, data: bytes) -> None:
        self.data = data
        self._lower = table.by_number(grammar)
        self._fields = _field_numbers(grammar)

    def text(self, syntax: Syntax | None) -> str:
        return "" if syntax is None else self.data[syntax.start_byte : syntax.end_byte].decode()

    def one(self, syntax: Syntax) -> Node:
        return self._lower[syntax.kind_id](self, syntax)

    def each(self, syntax: Syntax | None) -> list[Node]:
        lowered = []
        for child in named_children(syntax):
            if not child.is_extra or child.is_error:
                lowered.append(self._lower[child.kind_id](self, child))
        return lowered

    def field(self, syntax: Syntax, field: str) -> Node:
        child = syntax.child_by_field_id(self._fields[field])
        return nothing(self, syntax) if child is None else self._lower[child.kind_id](self, child)

    def child(self, syntax: Syntax, position: int) -> Node:
        child = syntax.child(position)
        return nothing(self, syntax) if child is None else self._lower[child.kind_id](self, child)

    def first(self, syntax: Syntax) -> Node:
        child = syntax.named_child(0) if syntax.named_child_count else None
        if child is not None and child.is_extra:
            child = next(iter(parts(syntax)), None)
        return nothing(self, syntax) if child is None else self._lower[child.kind_id](self, child)

    def statements(self, syntax: Syntax | None) -> list[Node]:
        """A block's statements, with those that lower to several spliced in and those that do nothing left out."""
        flat: list[Node] = []
        for node in self.each(syntax):
            if type(node) is n.Block and not node.is_scope:
                flat += node.statements
            elif type(node) is not n.Nothing:
                flat.append(node)
        return flat

    def member(self, syntax: Syntax, field: str) -> Node:
        """`object.name`. Members are so common that it pays to read a plain one's name straight from the text."""
        written, end = syntax.child_by_field_id(self._fields["object"]), syntax.end_byte
        if written is None:
            return n.Member(syntax.start_byte, end, nothing(self, syntax), self.text(syntax.child_by_field_name(field)))
        before, _, label = self.data[written.end_byte : end].decode().partition(".")
        if before or not label.isidentifier():
            label = self.text(syntax.child_by_field_name(field))
        return n.Member(syntax.start_byte, end, self._lower[written.kind_id](self, written), label)

    def squeezed(self, syntax: Syntax | None) -> str | None:
        """A type as written, less what a formatter may change."""
        if syntax is None:
            return None
        pieces, stack = [], [syntax]
        while stack:
            part = stack.pop()
            if part.child_count and part.type != "string":
                stack += reversed(part.children)
            elif part.type not in ("comment", ",", ";", ":", "(", ")", "|"):
                pieces.append(self.text(part).strip("'\""))
        return " ".join(pieces)


def named_children(syntax: Any) -> Sequence[Syntax]:
    """Of a node, or of None. Most have few, and those cost a quarter as much one by one."""
    count = 0 if syntax is None else syntax.named_child_count
    if count < 2:
        return (syntax.named_child(0),) if count else ()
    if count == 2:
        return syntax.named_child(0), syntax.named_child(1)
    found: list[Syntax] = syntax.named_children
    return found


def parts(syntax: Syntax | None) -> list[Syntax]:
    return [child for child in named_children(syntax) if not child.is_extra or child.is_error]


def literal(value: object, at: Syntax) -> n.Literal:
    return n.Literal(at.start_byte, at.end_byte, value)


def operation(symbol: str, operands: list[Node], at: Syntax) -> Node:
    only = operands[0] if symbol == "-" and len(operands) == 1 else None
    if type(only) is n.Literal and isinstance(only.value, int | float):
        return literal(-only.value, at)
    return n.Operation(at.start_byte, at.end_byte, operator_for(symbol), symbol, operands)


def block(statements: list[Node], at: Syntax, is_scope: bool = False) -> n.Block:
    return n.Block(at.start_byte, at.end_byte, statements, is_scope)


def opaque(label: str, held: list[Node], at: Syntax) -> n.Opaque:
    return n.Opaque(at.start_byte, at.end_byte, label, held)


def name(lower: Lowerer, syntax: Syntax) -> Node:
    start, end = syntax.start_byte, syntax.end_byte
    return n.Name(start, end, lower.data[start:end].decode())


def nothing(_: Lowerer, at: Syntax) -> Node:
    return n.Nothing(at.start_byte, at.end_byte)


def number(lower: Lowerer, syntax: Syntax) -> Node:
    written = lower.text(syntax).replace("_", "").lower()
    try:
        value: object = int(written.removesuffix("n"), 0) if len(written) < 100 else n.Marker(written)
    except ValueError:
        try:
            value = float(written)
        except ValueError:
            value = n.Marker(written)
    return literal(value, syntax)


def jump(_: Lowerer, syntax: Syntax) -> Node:
    return n.Jump(syntax.start_byte, syntax.end_byte, syntax.type.removesuffix("_statement"))


def keyword(kind: type[n.Keyword]) -> Lower:
    return lambda lower, syntax: kind(syntax.start_byte, syntax.end_byte, lower.each(syntax))


def only_evaluates(lower: Lowerer, syntax: Syntax) -> n.Opaque:
    held = lower.each(syntax)
    return opaque(syntax.type if held else lower.text(syntax), held, syntax)


def _unlowered(lower: Lowerer, syntax: Syntax) -> Node:
    known = only_evaluates(lower, syntax)
    return n.Unlowered(known.start, known.end, known.label, known.parts)
