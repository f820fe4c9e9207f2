"""Brings the many spellings of an assertion to one: `assertTrue(a == b)` and `expect(a).toBe(b)` claim the same."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from scoring.facts.events import EQUALITIES, Relation
from scoring.facts.origin import REAL, RECORD
from scoring.facts.values import Collection, Computed, Literal, Result, Sort, Value, constant
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import COMPARING, Operator

NO_VALUE: Final = object()


class Claim(NamedTuple):
    relation: Relation
    subject: Value
    expected: Sequence[Value] = ()
    negated: bool = False
    subject_node: Node | None = None
    expected_node: Node | None = None

    def mirrored(self, relation: Relation) -> "Claim":
        return Claim(relation, self.expected[0], (self.subject,), self.negated, self.expected_node, self.subject_node)


class Matcher(NamedTuple):
    """What a library's assertion claims."""

    relation: Relation
    negated: bool = False
    implied: object = NO_VALUE  # the expected value, where its name gives that


def matchers(by_names: dict[str, Matcher], prefix: str = "") -> dict[str, Matcher]:
    return {prefix + name: matcher for names, matcher in by_names.items() for name in names.split()}


_COMPARISONS = {
    Operator.EQUAL: Matcher(Relation.EQUAL),
    Operator.NOT_EQUAL: Matcher(Relation.EQUAL, negated=True),
    Operator.SAME: Matcher(Relation.SAME),
    Operator.NOT_SAME: Matcher(Relation.SAME, negated=True),
    Operator.IN: Matcher(Relation.WITHIN),
    Operator.NOT_IN: Matcher(Relation.WITHIN, negated=True),
    Operator.ABOVE: Matcher(Relation.ABOVE),
    Operator.AT_LEAST: Matcher(Relation.AT_LEAST),
    Operator.BELOW: Matcher(Relation.BELOW),
    Operator.AT_MOST: Matcher(Relation.AT_MOST),
    Operator.INSTANCE_OF: Matcher(Relation.INSTANCE),
    Operator.HAS_MEMBER: Matcher(Relation.HAS_MEMBER),
}
_MIRRORED = {
    Relation.EQUAL: Relation.EQUAL,
    Relation.SAME: Relation.SAME,
    Relation.ABOVE: Relation.BELOW,
    Relation.BELOW: Relation.ABOVE,
    Relation.AT_LEAST: Relation.AT_MOST,
    Relation.AT_MOST: Relation.AT_LEAST,
}


def is_boolean(value: Value) -> bool:
    if type(value) is not Computed:
        return type(value) is Literal and isinstance(value.value, bool)
    if value.operator in (Operator.AND, Operator.OR):
        return bool(value.origin & REAL) and all(map(is_boolean, value.operands))
    return value.operator in COMPARING or value.operator is Operator.NOT


def claims_of(claim: Claim) -> list[Claim]:
    if type(claim.subject) is Computed and (parts := _taken_apart(claim, claim.subject)):
        return [simple for part in parts for simple in claims_of(part)]
    if claim.expected:
        if not claim.subject.origin and claim.expected[0].origin and claim.relation in _MIRRORED:
            return claims_of(claim.mirrored(_MIRRORED[claim.relation]))
        claim = _against_nothing(claim) if claim.relation in EQUALITIES else _as_membership(claim)
    if claim.subject.origin & RECORD and _only_counts_calls(claim.subject) and not _says_nothing(claim):
        claim = claim._replace(relation=Relation.CALLED, negated=claim.negated != _says_never(claim))
    return [claim]


def _taken_apart(claim: Claim, value: Computed) -> list[Claim]:
    if claim.relation in EQUALITIES and claim.expected and (is_boolean(value) or _ends_in_true(value)):
        answer = claim.expected[0]
        if type(answer) is Literal and isinstance(answer.value, bool):
            return [Claim(Relation.TRUTHY, value, (), claim.negated == answer.value, claim.subject_node)]
    if claim.relation is not Relation.TRUTHY:
        return []
    operands, negated, at = value.operands, claim.negated, operand_nodes(value)
    if value.operator is Operator.NOT:
        return [Claim(Relation.TRUTHY, operands[0], (), not negated, at[0])]
    if value.operator is (Operator.OR if negated else Operator.AND):
        return [Claim(Relation.TRUTHY, operand, (), negated, node) for operand, node in zip(operands, at, strict=True)]
    if (compares := _COMPARISONS.get(value.operator)) and len(operands) == 2:
        return [Claim(compares.relation, operands[0], operands[1:], negated != compares.negated, *at)]
    return []


def _ends_in_true(value: Computed) -> bool:
    """`shown || true` was meant for an answer, whatever `shown` is."""
    return value.operator is Operator.OR and constant(value.operands[-1]) is True


def operand_nodes(value: Computed) -> Sequence[Node | None]:
    count = len(value.operands)
    written = value.node.children()[-count:] if value.node else ()
    return written if len(written) == count else [None] * count


def _against_nothing(claim: Claim) -> Claim:
    expected = claim.expected[0]
    if type(expected) is Literal and claim.subject.origin:
        if expected.value is None:
            return claim._replace(relation=Relation.NULL, expected=())
        if expected.value is n.UNDEFINED:
            return claim._replace(relation=Relation.DEFINED, expected=(), negated=not claim.negated)
    return claim


def _as_membership(claim: Claim) -> Claim:
    """WITHIN is for a list that the test wrote, and CONTAINS for any other whole."""
    if claim.relation is Relation.WITHIN and not _is_written_list(claim.expected[0]):
        return claim.mirrored(Relation.CONTAINS)
    if claim.relation is Relation.CONTAINS and _is_written_list(claim.subject) and claim.expected[0].origin:
        return claim.mirrored(Relation.WITHIN)
    return claim


def _is_written_list(value: Value) -> bool:
    return type(value) is Collection and not value.is_map and not value.touched


def _only_counts_calls(value: Value) -> bool:
    """As against the arguments that the mock was given."""
    if type(value) is Computed and value.operator is Operator.LENGTH:
        return value.operands[0].sort is Sort.CALL_LIST
    return value.sort is Sort.CALL_COUNT or (type(value) is Result and value.callee.sort is Sort.CALL_COUNT)


def _says_never(claim: Claim) -> bool:
    return claim.relation in EQUALITIES and any(type(value) is Literal and value.value == 0 for value in claim.expected)


def _says_nothing(claim: Claim) -> bool:
    """Of a count, which is always there and never negative."""
    is_about_sign = claim.relation is Relation.AT_LEAST and list(map(constant, claim.expected)) == [0]
    return is_about_sign or claim.relation in (Relation.NULL, Relation.DEFINED)
