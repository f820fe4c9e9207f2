"""Whether a bound, or the alternatives of an `or`, leave no case out."""

import operator
from collections.abc import Callable, Sequence

from scoring.facts.events import Relation
from scoring.facts.values import NOT_CONSTANT, Computed, Member, Unknown, Value, constant, is_computed_by
from scoring.syntax.operators import Operator
from scoring.tracing.claims import Claim, claims_of

_ORDER: dict[Relation, Callable[[float, float], bool]] = {
    Relation.EQUAL: operator.eq,
    Relation.SAME: operator.eq,
    Relation.ABOVE: operator.gt,
    Relation.AT_LEAST: operator.ge,
    Relation.BELOW: operator.lt,
    Relation.AT_MOST: operator.le,
}


def alternatives(either: Value) -> list[Value]:
    if type(either) is not Computed or either.operator is not Operator.OR:
        return [either]
    return [one for operand in either.operands for one in alternatives(operand)]


def leave_nothing_out(either: Computed, is_a_count: Callable[[Value], bool]) -> bool:
    """`x is None or x is not None`, `len(x) == 0 or len(x) > 0`, `x != 1 or x != 2`."""
    sides = [claims_of(Claim(Relation.TRUTHY, one)) for one in alternatives(either)]
    claims = [side[0] for side in sides if len(side) == 1]
    for first in claims:
        alike = [one for one in claims if _is_same(one.subject, first.subject)]
        if any(_contradicts(first, one) for one in alike) or cover_the_line(alike, is_a_count(first.subject)):
            return True
    return False


def _is_same(left: Value, right: Value) -> bool:
    """Nothing can change a variable, its length or a field between two alternatives."""
    if type(left) is Computed and type(right) is Computed and left.operator is right.operator is Operator.LENGTH:
        return _is_same(left.operands[0], right.operands[0])
    if type(left) is Member and type(right) is Member and left.name == right.name:
        return _is_same(left.base, right.base) and (
            left.key is right.key or _is_same(left.key or left, right.key or left)
        )
    if type(left) is Unknown or is_computed_by(left, Operator.ITEM):
        return False  # one such value stands for each of a callback's parameters
    return left is right or constant(left) == constant(right) is not NOT_CONSTANT


def _contradicts(one: Claim, other: Claim) -> bool:
    is_same_question = one.relation is other.relation and all(map(_is_same, one.expected, other.expected))
    return is_same_question and one.negated != other.negated


def cover_the_line(claims: Sequence[Claim], of_a_count: bool) -> bool:
    """What holds at each bound, and just to either side of it, holds everywhere."""
    limits = [
        (claim, bound)
        for claim in claims
        if claim.relation in _ORDER and claim.expected and isinstance(bound := constant(claim.expected[0]), int | float)
    ]
    step = 1 if of_a_count else 1e-6
    points = [at for _, bound in limits for at in (bound - step, bound, bound + step)]
    points = [0, *(at for at in points if at > 0)] if of_a_count else points
    return bool(limits) and all(
        any(_ORDER[claim.relation](at, bound) != claim.negated for claim, bound in limits) for at in points
    )
