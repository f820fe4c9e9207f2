"""Proof that a test accepts more: a value that one of its old demands refused, and that all the new ones allow.

Not to see that the new demands imply the old one proves nothing, since they may say the same in other words.
"""

import re
from collections.abc import Iterator, Sequence

from scoring.changes.demands.demand import Bound, Demand, Kind
from scoring.changes.demands.order import is_number, meets
from scoring.changes.demands.subjects import LENGTH, Symbol

_MOST_SLIPS = 200
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_SEARCHES = (Kind.CONTAINS, Kind.STARTS, Kind.ENDS, Kind.MATCHES)


def is_given_up(lost: Demand, remaining: Sequence[Demand]) -> bool:
    """`remaining` is what the test still demands of that value and its parts."""
    if not remaining:
        return True
    if lost.is_vague:  # one way to ask that something is there is as good as another
        return all(one.kind is Kind.ANY_OF or one.subject.path != lost.subject.path for one in remaining)
    if all(one.is_vague for one in remaining):
        return not any(_may_be_the_type_of(lost, one) for one in remaining if one.kind is Kind.TYPE)
    own = [one for one in remaining if one.subject.path == lost.subject.path and not one.is_vague]
    if type(lost.operand) is Symbol and any((one.kind, one.negated) == (lost.kind, lost.negated) for one in own):
        return False  # which may spell out the very value
    if own and all(map(_can_be_tried, (lost, *own))):
        return any(True for _ in witnesses(lost, remaining))
    return lost.kind is not Kind.OTHER or all(one.kind is Kind.OTHER or one.is_vague for one in remaining)


def _may_be_the_type_of(lost: Demand, new: Demand) -> bool:
    """An unread matcher may itself only ask for a type, and a class that is no base of the old may be its alias."""
    return lost.kind is Kind.OTHER or (lost.kind is Kind.TYPE and new.operand[0] not in (*lost.operand, "object"))


def witnesses(lost: Demand, remaining: Sequence[Demand]) -> Iterator[object]:
    for value in (*_suggested(remaining, lost), *_beside(lost)):
        if meets(value, lost) is False and all(_allows(value, lost.subject.path, one) for one in remaining):
            yield value


def _can_be_tried(demand: Demand) -> bool:
    """It spells out what it wants of a text or a number. A list may hold any item, so only texts are searched."""
    if demand.kind is Kind.ANY_OF:
        ways = (one for way in demand.operand for one in way)
        return all(one.subject == demand.subject and _can_be_tried(one) for one in ways)
    values = demand.operand if demand.kind is Kind.ONE_OF else [demand.operand]
    return all(isinstance(one, str if demand.kind in _SEARCHES else str | int | float) for one in values)


def _allows(value: object, path: tuple[str, ...], demand: Demand) -> bool:
    if demand.kind is Kind.ANY_OF:
        return any(all(_allows(value, path, one) for one in way) for way in demand.operand)
    if demand.subject.path != path:
        return isinstance(value, str) and demand.subject.path == (*path, LENGTH) and bool(meets(len(value), demand))
    answer = meets(value, demand)
    return demand.kind is Kind.TYPE if answer is None else answer


def _suggested(remaining: Sequence[Demand], lost: Demand) -> Iterator[object]:
    """The values that the remaining demands spell out. A piece of the old text may only lack its punctuation."""
    for demand in remaining:
        if demand.kind is Kind.ANY_OF:
            yield from _suggested([one for way in demand.operand for one in way], lost)
        elif isinstance(demand.operand, Bound):
            yield _near(demand.operand, demand)
        elif not demand.negated and demand.kind is not Kind.MATCHES:
            values = demand.operand if demand.kind is Kind.ONE_OF else [demand.operand]
            plain = (value for value in values if isinstance(value, str | int | float))
            yield from (one for one in plain if demand.kind not in _SEARCHES or _letters(one) != _letters(lost.operand))


def _letters(value: object) -> list[str]:
    return _LETTER_OR_DIGIT.findall(str(value).lower())


def _beside(lost: Demand) -> Iterator[object]:
    """Values that just miss it."""
    old = lost.operand
    if lost.negated:
        yield from [old] if isinstance(old, str | int | float) else []
    elif isinstance(old, bool):
        yield not old
    elif is_number(old) or isinstance(old, Bound):
        limit = old.limit if isinstance(old, Bound) else old
        yield from (value for value in (limit + 1, limit - 1) if value >= 0 or limit < 0)
    elif isinstance(old, str) and lost.kind is not Kind.MATCHES:
        yield from ("wrong", f"{old} wrong", f"wrong {old}")
        yield from _slips(old)


def _slips(text: str) -> Iterator[str]:
    """The text with one letter or digit changed."""
    for found in _LETTER_OR_DIGIT.finditer(text[:_MOST_SLIPS]):
        options = "01" if found[0].isdigit() else "AB" if found[0].isupper() else "ab"
        yield text[: found.start()] + options[found[0] == options[0]] + text[found.end() :]


def _near(bound: Bound, demand: Demand) -> float:
    """A round number that is just inside it."""
    inward = 1 if demand.kind is Kind.OVER else -1
    if bound.limit == int(bound.limit):
        return int(bound.limit) + (0 if bound.inclusive else inward)
    return float(f"{bound.limit + inward * abs(bound.limit) / 1000:.4g}")
