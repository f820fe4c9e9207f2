"""One outcome that a test used to refuse and now accepts."""

import json
from collections.abc import Iterator, Sequence

from scoring.changes.demand import Bound, Demand, Kind
from scoring.changes.order import is_number, meets
from scoring.changes.subjects import CALLS, FOUND, LENGTH, MESSAGE, RAISED, Symbol
from scoring.changes.terms import Term
from scoring.report.prose import Prose, say

_LONGEST_NAME = 60


def now_passing(term: Term, lost: Demand, remaining: Sequence[Demand]) -> Prose | None:
    """`remaining` is what the test still demands of the same value."""
    subject, path = lost.subject, lost.subject.path
    if subject.source.startswith(RAISED) and (not path or path == (MESSAGE,)):
        if lost.kind is Kind.PRESENT:
            return say("It now passes when nothing is thrown.")
        return say(f"It now passes on an error {'with another message' if path else 'of another class'}.")
    if CALLS in path[:-1] and path[path.index(CALLS) + 1] != LENGTH:
        return say("It now passes when the call has other arguments.")
    if lost.kind is Kind.KEYS:
        return say("It now passes when the value has other fields as well.")
    options = (value for value in _candidates(lost, remaining) if meets(value, lost) is False)
    found = [value for value in options if all(_allows(value, demand) for demand in remaining)][:1]
    if not found:
        return None
    if path[-2:] == (CALLS, LENGTH) or (subject.source.startswith(FOUND) and path == (LENGTH,)):
        one, many = ("call", "calls") if CALLS in path else ("match on the screen", "matches on the screen")
        return say(f"It now passes with {found[0]} {one if found[0] == 1 else many}.") if is_number(found[0]) else None
    value, site = json.dumps(found[0], ensure_ascii=False), term.check.subject_site
    is_whole = site is not None and len({demand.subject for demand in term.demands}) == 1
    if site and is_whole and len(site.text) <= _LONGEST_NAME:
        is_length = path[-1:] == (LENGTH,) and "len" not in site.text
        return say(f"It now passes when {'the length of ' * is_length}{{}} is {{}}.", site.text, value)
    return say("It now passes when {} is {}.", ".".join(path), value) if path and path[-1].isidentifier() else None


def _allows(value: object, demand: Demand) -> bool:
    if demand.kind is Kind.ANY_OF:
        return any(all(_allows(value, one) and one.subject == demand.subject for one in way) for way in demand.operand)
    answer = meets(value, demand)
    return demand.kind is Kind.TYPE if answer is None else answer


def _candidates(lost: Demand, remaining: Sequence[Demand]) -> Iterator[object]:
    for demand in remaining:
        ways = [one for way in demand.operand for one in way] if demand.kind is Kind.ANY_OF else [demand]
        for one in ways:
            values = one.operand if one.kind is Kind.ONE_OF else [one.operand]
            plain = (_near(value, one) if isinstance(value, Bound) else value for value in values)
            yield from (value for value in plain if isinstance(value, str | int | float) and not one.negated)
    old = lost.operand
    if lost.negated:
        yield from [old] if isinstance(old, str | int | float) else []
    elif isinstance(old, bool):
        yield not old
    elif is_number(old) or isinstance(old, Bound):
        limit = old.limit if isinstance(old, Bound) else old
        yield from (value for value in (limit + 1, limit - 1) if value >= 0 or limit < 0)
    elif isinstance(old, str) and not isinstance(old, Symbol):
        yield from ("wrong", f"{old} wrong")


def _near(bound: Bound, demand: Demand) -> float:
    """A round number that is just inside it."""
    inward = 1 if demand.kind is Kind.OVER else -1
    if bound.limit == int(bound.limit):
        return int(bound.limit) + (0 if bound.inclusive else inward)
    return float(f"{bound.limit + inward * abs(bound.limit) / 1000:.4g}")
