"""Which `if`s around a check give the product no way round it."""

import re
from collections.abc import Hashable, Sequence
from http import HTTPStatus

from scoring.facts.events import Check, Guard, Relation
from scoring.facts.origin import PRODUCT
from scoring.facts.values import (
    Computed,
    External,
    Literal,
    Own,
    Result,
    Value,
    ancestry,
    chain,
    constant,
    is_computed_by,
    string_of,
)
from scoring.syntax.operators import Operator

_ALTERNATIVES = (Relation.EQUAL, Relation.CONTAINS, Relation.TRUTHY)
_AN_ERROR = re.compile(r"e$|\w*[eE]rr\d?$")
_AGAINST_NULL = re.compile(r"([\w.()]+) [!=]= (nil|null)$")


def drop_idle_guards(noted: Check) -> None:
    while noted.guards:
        guard = noted.guards[-1]
        if noted.relation in _ALTERNATIVES and _misses_a_value(guard.condition, noted.subject):
            noted.relation = Relation.OTHER
        elif not any(is_idle(guard, noted) for is_idle in _IDLE_GUARDS):
            return
        noted.guards = noted.guards[:-1]


def _forces_it(guard: Guard, noted: Check) -> bool:
    """`if (a != b) assertEquals(a, b)`, or `if err != nil { NoError(err) }`."""
    wants_null = noted.relation is Relation.NULL and not noted.negated
    is_opposed = noted.expected or (wants_null and is_computed_by(guard.condition, Operator.NOT_EQUAL))
    return bool(is_opposed) and {*map(_key, noted.values)} <= {*map(_key, ancestry(guard.condition, limit=12))}


def _opposes_it(guard: Guard, noted: Check) -> bool:
    """`if err == nil { Error(err) }` and `if len(a) != 0 { Len(a, 0) }` fail whenever they are reached."""
    sides, source = guard.condition.parts(), guard.site.module.source
    if len(sides) != 2 or noted.site.module is not guard.site.module:
        return False
    if source.text(guard.site.node.end, noted.site.node.start).strip(") \t\r\n") != "{":
        return False  # it does not open the branch, and may be in the other one
    if is_computed_by(guard.condition, Operator.EQUAL, Operator.SAME):
        wants_one = noted.relation is Relation.RAISES or (noted.relation is Relation.NULL and noted.negated)
        return wants_one and sides[0] is noted.subject and constant(sides[1]) is None
    is_of_one_size = all(is_computed_by(one, Operator.LENGTH) for one in (sides[0], noted.subject))
    wants_it = not noted.negated and [constant(sides[1])] == list(map(constant, noted.expected)) == [0]
    return is_of_one_size and wants_it and sides[0].parts()[0] is noted.subject.parts()[0]


def _key(value: Value) -> Hashable:
    """Each mention of a name of the product's, or of a library's, makes a value of its own."""
    return value.path if isinstance(value, External | Own) else value


def _misses_a_value(condition: Value, subject: Value) -> bool:
    """`if (!text.equals("a, b")) assertEquals("b, a", text)` accepts two values, and refuses all others.

    That it is not null, empty or some number is no miss, but the usual way round a check.
    """
    parts = condition.parts()
    if is_computed_by(condition, Operator.OR, Operator.AND):
        return all(_misses_a_value(part, subject) for part in parts)
    if is_computed_by(condition, Operator.NOT):
        asked = parts[0]
        if type(asked) is Result and asked.callee.name == "equals":
            return any(map(string_of, (*asked.callee.parts(), *asked.args)))
        return is_computed_by(asked, Operator.IN)
    is_compared = is_computed_by(condition, Operator.NOT_EQUAL) and subject in parts
    return is_compared and all(type(part) is not Literal or string_of(part) for part in parts)


def _only_fails_sooner(guard: Guard, noted: Check) -> bool:
    """Where a failure is wanted, an earlier step's will do. Where nothing is wanted, so will no object at all."""
    asked = _AGAINST_NULL.match(guard.site.text)
    if asked is None or noted.subject in guard.condition.parts():
        return False
    wanted = list(map(constant, noted.expected))
    is_about_an_error = bool(_AN_ERROR.match(noted.subject_site.text if noted.subject_site else "err"))
    if not noted.negated and (noted.relation, wanted) == (Relation.EQUAL, [0]):
        return not _AN_ERROR.match(asked[1])
    if noted.relation is Relation.RAISES or (noted.relation is Relation.NULL and noted.negated):
        wants_a_failure = is_about_an_error
    elif noted.negated:
        wants_a_failure = (noted.relation, wanted) == (Relation.EQUAL, [HTTPStatus.OK])
    else:
        wants_a_failure = noted.relation is Relation.BELOW  # cut short
    return wants_a_failure and bool(_AN_ERROR.match(asked[1]))


def _tells_errors_apart(guard: Guard, noted: Check) -> bool:
    """The test lets one kind of error off and refuses all others, or refuses one kind and lets the rest off."""
    if noted.subject_site is None or not _AN_ERROR.match(noted.subject_site.text):
        return False
    if noted.relation is Relation.NULL:
        return not noted.negated and _asks_for_a_kind(guard.condition, noted.subject)
    is_there = _is_against_null(guard.condition) and noted.subject in guard.condition.parts()
    return is_there and noted.negated and noted.relation in (Relation.SAME, Relation.EQUAL)


def _asks_for_a_kind(condition: Value, error: Value) -> bool:
    if is_computed_by(condition, Operator.AND, Operator.OR, Operator.NOT):
        enough = any if is_computed_by(condition, Operator.AND) else all
        return enough(_asks_for_a_kind(part, error) for part in condition.parts())
    return not _is_against_null(condition) and error in ancestry(condition, limit=12)


def _is_against_null(condition: Value) -> bool:
    return type(condition) is Computed and any(constant(part) is None for part in condition.operands)


def _comes_before_the_act(guard: Guard, noted: Check) -> bool:
    """`if (buffer.hasAddress()) { check(wrap(buffer)) }` asks whether the input is fit, and stands for a skip."""
    asked = ancestry(guard.condition, limit=12)
    if any(map(_is_against_null, asked)):
        return False
    last = max((one.order for one in asked if type(one) is Result), default=0)
    made = [link for link in chain(noted.subject) if type(link) is Result]
    acts = (one for one in made if one.order > last > 0 and one.callee.origin & PRODUCT)
    return {*made}.isdisjoint(asked) and any(_is_made_from(one.args, asked) for one in acts)


def _is_made_from(given: Sequence[Value], asked: list[Value]) -> bool:
    return any(type(one) is Result and one in asked for one in ancestry(*given, limit=20))


_IDLE_GUARDS = (_forces_it, _opposes_it, _only_fails_sooner, _tells_errors_apart, _comes_before_the_act)
