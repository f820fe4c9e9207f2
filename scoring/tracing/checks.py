"""Noting checks, for the core and for the models of assertion libraries."""

from collections.abc import Sequence

from scoring.facts.events import Certainty, Check, Flaw, Relation
from scoring.facts.site import Site
from scoring.facts.switches import Switch, Turn
from scoring.facts.tests import Trait
from scoring.facts.values import Value
from scoring.report import Edit
from scoring.syntax.nodes import Node
from scoring.syntax.queries import walk
from scoring.tracing.certainty import certainty, compares_with_itself
from scoring.tracing.claims import Claim, claims_of
from scoring.tracing.interpreter import Interpreter


def check(it: Interpreter, claim: Claim, node: Node, matcher: str) -> list[Check]:
    """`assert a and b == 1` is two checks, of which the second is an equality."""
    checks = []
    for part in claims_of(claim):
        noted = it.note_check(part.relation, part.subject, part.expected, node, matcher)
        noted.negated, noted.certainty = part.negated, certainty(it, part)
        if (written := part.subject_node) is not None:
            is_here = written is claim.subject_node or written is claim.expected_node
            noted.subject_site = it.site(written) if is_here else _written_at(it, written, claim.subject_node or node)
        checks.append(noted)
    return checks


def _written_at(it: Interpreter, operand: Node, asserted: Node) -> Site | None:
    """A comparison that is asserted here may have been made earlier, or by a caller in another file."""
    if operand in asserted.children():
        return it.site(operand)
    frames = it.at.frames
    places = it.site(asserted), *(frame.call for frame in frames[1:]), *(it.site(one.function) for one in frames[-1:])
    return next((Site(one.module, operand) for one in (*places, it.test) if one and operand in walk(one.node)), None)


def opaque_check(it: Interpreter, relation: Relation, values: Sequence[Value], node: Node, matcher: str) -> Check:
    """The first value is its subject."""
    return it.note_check(relation, values[0] if values else Value(), values[1:], node, matcher)


def note_likeness(it: Interpreter, noted: Check, left: Node | None, right: Node | None) -> None:
    """For an assertion of likeness other than equality, which holds for any value and itself too."""
    if noted.expected and not noted.negated:
        claim = Claim(Relation.EQUAL, noted.subject, noted.expected[:1], False, left, right)
        if left is not None and compares_with_itself(it, claim):
            noted.certainty, noted.subject_site = Certainty.SELF, it.site(left)


def flawed_check(it: Interpreter, flaw: Flaw, subject: Value, node: Node, matcher: str = "") -> Check:
    noted = it.note_check(Relation.OTHER, subject, (), node, matcher)
    noted.spoil(flaw)
    return noted


def skip_here(it: Interpreter, node: Node | None = None, condition: Node | None = None) -> None:
    is_reached = not it.at.uncertainty and not it.at.guards
    if is_reached and condition is None:
        it.log.traits.add(Trait.SKIPPED)
    if node is not None:
        it.log.switches += (Switch(Turn.SKIP, it.site(node), condition, is_reached=is_reached),)


def prefixed(it: Interpreter, node: Node, word: str) -> Edit | None:
    """The edit that puts a word in front of a statement that begins its line."""
    source = it.scope.module.source
    line = source.line_of(node.start)
    indent = source.text(source.start_of(line), node.start)
    return None if indent.strip() else Edit(line, line, (f"{indent}{word} {source.line(line)[len(indent) :]}",))
