"""Puts a value where an assignment's target says, taking it apart on the way."""

from collections.abc import Mapping

from scoring.facts.values import Collection, Literal, Member, Value
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Binding, Node
from scoring.tracing.interpreter import Bind, Interpreter
from scoring.tracing.members import item, set_item, set_member
from scoring.tracing.names import assign
from scoring.tracing.values import NOTHING, either, item_of


def _member(it: Interpreter, target: n.Member, value: Value, _: Binding) -> None:
    set_member(it, it.evaluate(target.base), target.name, value, target)


def _index(it: Interpreter, target: n.Index, value: Value, _: Binding) -> None:
    set_item(it, it.evaluate(target.base), it.evaluate(target.key), value, target)


def _default(it: Interpreter, pattern: n.Default, value: Value, binding: Binding) -> None:
    if value is NOTHING:
        value = it.evaluate(pattern.value)
    elif type(value) is Member and type(value.base) is Collection:  # which may lack it
        value = either(value, it.evaluate(pattern.value))
    it.bind(pattern.target, value, binding)


def _mapping(it: Interpreter, pattern: n.Mapping, value: Value, binding: Binding) -> None:
    for entry in pattern.entries:
        part = it.member(value, entry.key, entry) if type(entry) is n.Pair and entry.key else item_of(value)
        it.bind(entry.value, part, binding)


def _sequence(it: Interpreter, pattern: n.Sequence, value: Value, binding: Binding) -> None:
    in_step = not any(type(part) is n.Spread for part in pattern.items[:-1])
    for position, part in enumerate(pattern.items):
        is_counted = in_step and type(part) is not n.Spread
        it.bind(part, item(it, value, Literal(position), part) if is_counted else item_of(value), binding)


def _inner(it: Interpreter, pattern: n.Wrapper, value: Value, binding: Binding) -> None:
    it.bind(pattern.value, value, binding)


def _nowhere(it: Interpreter, pattern: Node, value: Value, _: Binding) -> None:
    """A target that was left out, or a hole in a list of them."""


PATTERNS: Mapping[type[Node], Bind] = {
    n.Name: assign,
    n.Member: _member,
    n.Index: _index,
    n.Default: _default,
    n.Mapping: _mapping,
    n.Sequence: _sequence,
    n.Spread: _inner,
    n.Cast: _inner,
    n.Nothing: _nowhere,
    n.Literal: _nowhere,
}
