"""A test's statements in a form that is equal for twins, across layout and the names of locals."""

from collections.abc import Callable
from functools import cache, partial

from scoring.common.classes import record
from scoring.facts.events import Check, Relation
from scoring.facts.origin import MAYBE_PRODUCT
from scoring.facts.tests import TestFacts
from scoring.facts.values import Own
from scoring.repository.modules import Module
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import bound_names, declarations, declared_names, dotted, name_of, walk

_LAYOUT = frozenset({"", ",", ";", "(", ")", "const", "let", "var"})


@record
class Step:
    outline: tuple[object, ...]
    wording: Callable[[], str]  # dear to read, and most outlines already differ
    only_checks: bool
    calls: bool  # into the product, so that it may change what the next step sees

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Step):
            return NotImplemented
        is_alike = (self.outline, self.only_checks, self.calls) == (other.outline, other.only_checks, other.calls)
        return is_alike and self.wording() == other.wording()

    def __hash__(self) -> int:
        return hash(self.outline)


def steps_of(test: TestFacts) -> tuple[Step, ...]:
    function = test.function
    if function is None or test.code is None:
        return ()
    kept = {*bound_names(*function.parameters), *_named_definitions(function)}  # a fixture is known by its name
    local = [name for name in declared_names(function) if name not in kept]
    renames, callees = {name: f"${position}" for position, name in enumerate(local)}, _resolved_callees(test)
    checks = {check.site.node.start for check in test.checks if check.direct and not _holds_a_step(check, test)}
    calls = [call.anchor.node.start for call in test.calls if call.anchor and call.callee.origin & MAYBE_PRODUCT]
    return tuple(
        Step(
            _outline(_essence(node), callees),
            cache(partial(_wording, test.code.module, _essence(node), renames, list(callees))),
            _unwrapped(node).start in checks,
            any(node.start <= at < node.end for at in calls),
        )
        for node in function.body
    )


def _holds_a_step(check: Check, test: TestFacts) -> bool:
    """`require.NoError(t, os.Remove(path))` is there for what it does."""
    if not test.idioms.returns_errors or check.relation not in (Relation.NULL, Relation.RAISES):
        return False
    return any(call.anchor and check.site.holds(call.anchor) for call in test.calls)


def _outline(statement: Node, callees: dict[Node, str]) -> tuple[object, ...]:
    """How its parts nest, which the tokens do not tell once brackets and indentation are gone."""
    parts: list[object] = []
    stack = [statement]
    while stack:
        node = stack.pop()
        if node in callees:
            parts.append(callees[node])
        else:
            children = node.children()
            parts += type(node), len(children), _label(node)
            stack += children
    return tuple(parts)


def _label(node: Node) -> str:
    """What must not be taken for a local that has the same name."""
    if type(node) is n.Literal:
        return repr(node.value)
    return node.name if type(node) is n.Member else node.key if type(node) is n.Pair else ""


def _wording(module: Module, statement: Node, renames: dict[str, str], resolved: list[Node]) -> str:
    """Its tokens, since lowering drops what nothing else needs: `async`, `static`, a return type, a docstring."""
    words, parsed = list[str](), module.parsed
    for token in parsed.tokens(statement.start, statement.end):
        text = parsed.source.text(token.start_byte, token.end_byte)
        if text == ")" and words[-1:] == ["("]:
            words.append("()")  # a call, even where nothing is lowered
        elif (special := module.language.words_of_token(token, text)) is not None:
            words += special
        elif not any(node.start <= token.start_byte < node.end for node in resolved):
            words.append(renames.get(text, text) if token.type == "identifier" else text.strip("'\"`"))
    return "\0".join(word for word in words if word not in _LAYOUT)


def _resolved_callees(test: TestFacts) -> dict[Node, str]:
    """`total` and `orders.total` are one function."""
    named = {}
    for call in test.calls:
        node, callee = call.site.node, call.callee
        if type(callee) is Own and call.anchor is call.site and type(node) is n.Call and not callee.reexported:
            is_plain = all(isinstance(part, n.Name | n.Member) for part in walk(node.callee))
            if (
                is_plain
                and callee.definition.owner is None
                and dotted(node).rpartition(".")[2] == callee.definition.name
            ):
                named[node.callee] = f"{callee.definition.file} {callee.definition.name}"
    return named


def _essence(statement: Node) -> Node:
    """Less the message of an `assert`, and the `return` that a function of one expression has."""
    if type(statement) is n.Assert and statement.value:
        return n.Assert(statement.value.start, statement.value.end, [statement.value])
    if type(statement) is n.Return and statement.value and statement.start == statement.value.start:
        return statement.value
    return statement


def _named_definitions(function: n.Function) -> set[str]:
    """Functions, classes and their members carry their names with them, and the product may read those."""
    names = set()
    for node in walk(function, into_functions=False):
        if isinstance(node, n.Function | n.Class):
            names.add(node.name)
        elif type(node) is n.Assign and isinstance(node.value, n.Function | n.Class):
            names.add(name_of(node.target))  # in JavaScript it takes the name of its variable
        if type(node) is n.Class:
            names.update(name for name, _ in declarations(node.body.statements))
    return names


def _unwrapped(node: Node) -> Node:
    return _unwrapped(node.value) if isinstance(node, n.Await | n.Return) and node.value else node
