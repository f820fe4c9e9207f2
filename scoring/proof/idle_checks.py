"""Checks that never ran in a test that passed."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from tree_sitter import Node

from scoring.facts.events import Check, Form, Phase, Relation
from scoring.facts.tests import TestFacts, Trait
from scoring.proof.breaks import grammar as g
from scoring.proof.breaks import switches
from scoring.proof.breaks.spared import depends_on_environment
from scoring.report import Finding
from scoring.report.prose import say
from scoring.worthiness.rule import finding

_CHOICES = ("if_statement", "try_statement", "match_statement", "switch_statement")
_LOOPS = ("for_statement", "for_in_statement", "while_statement")
_EXITS = ("return_statement", "continue_statement", "break_statement")
_SETTING = re.compile(r"environ|getenv|\.env\b|version|platform|\b[A-Z][A-Z_]{2,}\b|hasattr|typeof ", re.A)
_OVER_ITEMS = re.compile(r"\.(forEach|map|each)$")


@dataclass(frozen=True)
class Probe:
    switch: switches.Switch
    check: Check
    node: Node


def probes(test: TestFacts, ids: Iterator[int]) -> list[Probe]:
    """One for each check that the test makes itself, as a statement or as the body of a callback."""
    if not test.counts or test.has(Trait.SHARED, Trait.BORROWED, Trait.GENERATED):
        return []
    found: dict[int, Probe] = {}
    for check in test.checks:
        is_meant = (
            check.form in (Form.ASSERTION, Form.RECORDED)
            and check.relation is not Relation.FAILS
            and not check.incidental
        )
        if is_meant and check.direct and check.phase is Phase.BODY and not check.flaw and not check.certainty:
            place = _place(check, test)
            if place and place[0].start_byte not in found:
                node, form = place
                end = g.end_of(node) if form is switches.Form.PROBED_VALUE else node.start_byte
                found[node.start_byte] = Probe(switches.Switch(next(ids), form, node.start_byte, end), check, node)
    return list(found.values())


def _place(check: Check, test: TestFacts) -> tuple[Node, switches.Form] | None:
    root = test.site.module.parsed.tree.root_node
    node = root.named_descendant_for_byte_range(check.site.node.start, check.site.node.end)
    is_python = g.dialect_of(test.file) is g.PYTHON
    while node is not None and node.parent is not None:
        if node.type in ("expression_statement", "assert_statement"):
            return node, switches.Form.PROBED_STATEMENT if is_python else switches.Form.PROBED_CALL
        if g.returned_by(node.parent) == node:
            return node, switches.Form.PROBED_VALUE
        node = None if node.type.endswith(("statement", "declaration")) else node.parent
    return None


def idle_checks(test: TestFacts, placed: Collection[Probe], reached: Collection[int]) -> list[Finding]:
    """A finding for the first of them. Those below it are mostly idle for the same reason."""
    idle = [probe for probe in placed if probe.switch.id not in reached]
    idle_lines = {probe.check.site.line for probe in idle}
    others = [check.anchor.node.start for check in test.checks if check.anchor and check.anchor.line not in idle_lines]
    for probe in idle:
        if cause := _cause(probe.node, test, others):
            line = probe.check.site.line
            reason = (
                f"The check on line {line} never ran, and the test passed: line {cause.start_point.row + 1} kept it "
                "from running. Make sure of what it needs first, so that it has to run."
            )
            return [finding(test, probe.check, say(reason))]
    return []


def _cause(check: Node, test: TestFacts, others: Collection[int]) -> Node | None:
    """What stood in its way. None where that may be as it was meant."""
    inside = [node for node in g.ancestors(check) if test.site.node.start <= node.start_byte]
    functions = [node for node in inside if node.type in g.FUNCTIONS and node.end_byte <= test.site.node.end]
    if not functions:
        return None
    *callbacks, body = functions
    if any(not _goes_over_items(callback) for callback in callbacks):  # a handler may be there so as not to be called
        return None
    obstacles = _obstacles(check, body, callbacks)
    parameters = set(re.findall(r"\w+", g.text(g.field(body, "parameters") or g.field(body, "parameter"))))
    if any(_is_as_meant(node, test, parameters - {"self"}, others) for node in obstacles):
        return None
    return obstacles[0] if obstacles else None


def _obstacles(check: Node, body: Node, callbacks: Collection[Node]) -> list[Node]:
    """The branches and loops around the check, and around any way out that comes before it."""
    exits = [node for node in g.walk(body) if node.type in _EXITS and node.end_byte <= check.start_byte]
    around = (outer for node in (check, *exits) for outer in g.ancestors(node) if outer.start_byte > body.start_byte)
    return [node for node in around if node.type in (*_CHOICES, *_LOOPS) or node in callbacks]


def _goes_over_items(callback: Node) -> bool:
    call = callback.parent and callback.parent.parent
    return call is not None and call.type in g.CALLS and bool(_OVER_ITEMS.search(g.callee(call)))


def _is_as_meant(obstacle: Node, test: TestFacts, parameters: set[str], others: Collection[int]) -> bool:
    """It hangs on the platform or on a parameter, or another branch did check."""
    if obstacle.type in _CHOICES and any(obstacle.start_byte <= start < obstacle.end_byte for start in others):
        return True
    if obstacle.type == "try_statement" or (obstacle.type in _CHOICES and _leaves_for_a_later_check(obstacle, others)):
        return bool(others)
    if obstacle.type == "while_statement":  # it waits for something, which may be there at once
        return True
    head = g.condition_of(obstacle) or g.field(obstacle, "right") or g.field(obstacle, "subject") or obstacle.parent
    named = not parameters.isdisjoint(re.findall(r"\w+", g.text(head)))
    if obstacle.type in _CHOICES:
        return (
            named or test.has(Trait.PARAMETRISED) or depends_on_environment(head) or bool(_SETTING.search(g.text(head)))
        )
    return test.has(Trait.PARAMETRISED) and named


def _leaves_for_a_later_check(choice: Node, others: Collection[int]) -> bool:
    """`if odd: assert ...; return`, with the usual case's check below."""
    return any(node.type in _EXITS for node in g.walk(choice)) and any(start >= choice.end_byte for start in others)
