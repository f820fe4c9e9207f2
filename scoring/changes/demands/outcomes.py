"""One outcome that a test used to refuse and now accepts."""

import json
from collections.abc import Iterator, Sequence

from scoring.changes.demands.demand import Bound, Demand, Kind
from scoring.changes.demands.order import is_number, meets
from scoring.changes.demands.subjects import CALLS, FOUND, LENGTH, Subject
from scoring.changes.demands.terms import Term
from scoring.changes.demands.views import is_a_view
from scoring.facts.events import Relation
from scoring.report.prose import Prose, say

_LONGEST_NAME = 60


def now_passing(term: Term, lost: Demand, remaining: Sequence[Demand]) -> Prose | None:
    """`remaining` is what the test still demands of the same value and of its parts."""
    if in_general := _in_general(lost):
        return say(f"It now passes {in_general}.")
    for value in (*_suggested(remaining), *_beside(lost)):
        if meets(value, lost) is False and all(_allows(value, lost.subject.path, one) for one in remaining):
            return _with_value(value, lost.subject, term)
    return None


def _in_general(lost: Demand) -> str:
    path = lost.subject.path
    if lost.subject.is_error or lost.subject.is_message:
        if lost.kind is Kind.PRESENT:
            return "when nothing is thrown"
        return "on an error with another message" if path else "on an error of another class"
    if CALLS in path[:-1] and path[path.index(CALLS) + 1] != LENGTH:
        return "when the call has other arguments"
    return "when the value has other fields as well" if lost.kind is Kind.KEYS else ""


def _with_value(value: object, subject: Subject, term: Term) -> Prose | None:
    path, site = subject.path, term.check.subject_site
    if path[-2:] == (CALLS, LENGTH) or (subject.source.startswith(FOUND) and path == (LENGTH,)):
        one, many = ("call", "calls") if CALLS in path else ("match on the screen", "matches on the screen")
        return say(f"It now passes with {value} {one if value == 1 else many}.") if is_number(value) else None
    written = json.dumps(value, ensure_ascii=False)
    is_whole = len({demand.subject for demand in term.demands}) == 1 and term.check.relation is not Relation.HAS_MEMBER
    if site and is_whole and not is_a_view(term.check.subject) and len(site.text) <= _LONGEST_NAME:
        is_length = path[-1:] == (LENGTH,) and "len" not in site.text
        return say(f"It now passes when {'the length of ' * is_length}{{}} is {{}}.", site.text, written)
    return say("It now passes when {} is {}.", ".".join(path), written) if path and path[-1].isidentifier() else None


def _allows(value: object, path: tuple[str, ...], demand: Demand) -> bool:
    if demand.kind is Kind.ANY_OF:
        return any(all(_allows(value, path, one) for one in way) for way in demand.operand)
    if demand.subject.path != path:
        return isinstance(value, str) and demand.subject.path == (*path, LENGTH) and bool(meets(len(value), demand))
    answer = meets(value, demand)
    return demand.kind is Kind.TYPE if answer is None else answer


def _suggested(remaining: Sequence[Demand]) -> Iterator[object]:
    """The values that the remaining demands spell out."""
    for demand in remaining:
        if demand.kind is Kind.ANY_OF:
            yield from _suggested([one for way in demand.operand for one in way])
        elif isinstance(demand.operand, Bound):
            yield _near(demand.operand, demand)
        elif not demand.negated:
            values = demand.operand if demand.kind is Kind.ONE_OF else [demand.operand]
            yield from (value for value in values if isinstance(value, str | int | float))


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
    elif isinstance(old, str):
        yield from ("wrong", f"{old} wrong")


def _near(bound: Bound, demand: Demand) -> float:
    """A round number that is just inside it."""
    inward = 1 if demand.kind is Kind.OVER else -1
    if bound.limit == int(bound.limit):
        return int(bound.limit) + (0 if bound.inclusive else inward)
    return float(f"{bound.limit + inward * abs(bound.limit) / 1000:.4g}")
