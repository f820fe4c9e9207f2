"""One outcome that a test used to refuse and now accepts."""

import json
from collections.abc import Sequence

from scoring.changes.demands.demand import Demand, Kind
from scoring.changes.demands.order import is_number
from scoring.changes.demands.subjects import CALLS, FOUND, LENGTH, Subject
from scoring.changes.demands.terms import Term
from scoring.changes.demands.views import is_a_view
from scoring.changes.demands.witness import witnesses
from scoring.facts.events import Relation
from scoring.report.prose import Prose, say
from scoring.syntax.nodes import Call, Node
from scoring.syntax.queries import last_name

_LONGEST_NAME = 60
_SEARCHES = ("includes", "contains", "startswith", "endswith")


def now_passing(term: Term, lost: Demand, remaining: Sequence[Demand]) -> Prose | None:
    """`remaining` is what the test still demands of the same value and of its parts."""
    if in_general := _in_general(lost):
        return say(f"It now passes {in_general}.")
    return next((_with_value(value, lost.subject, term) for value in witnesses(lost, remaining)), None)


def _in_general(lost: Demand) -> str:
    path = lost.subject.path
    if lost.subject.is_error or lost.subject.is_message:
        if lost.kind is Kind.PRESENT:
            return "when nothing is thrown"
        return "on an error with another message" if path else "on an error of another class"
    if CALLS in path[:-1] and path[path.index(CALLS) + 1] != LENGTH:
        return "when the call has other arguments"
    return "when the value has other fields as well" if lost.kind is Kind.KEYS else ""


def _asks_about_a_text(written: Node) -> bool:
    """`text.includes("a")` is a yes or a no, where the value that passes is one of the text."""
    return type(written) is Call and last_name(written.callee).lower() in _SEARCHES


def _with_value(value: object, subject: Subject, term: Term) -> Prose | None:
    path, site = subject.path, term.check.subject_site
    if path[-2:] == (CALLS, LENGTH) or (subject.source.startswith(FOUND) and path == (LENGTH,)):
        one, many = ("call", "calls") if CALLS in path else ("match on the screen", "matches on the screen")
        return say(f"It now passes with {value} {one if value == 1 else many}.") if is_number(value) else None
    written = json.dumps(value, ensure_ascii=False)
    is_whole = len({demand.subject for demand in term.demands}) == 1 and term.check.relation is not Relation.HAS_MEMBER
    if (
        site
        and is_whole
        and not _asks_about_a_text(site.node)
        and not is_a_view(term.check.subject)
        and len(site.text) <= _LONGEST_NAME
    ):
        is_length = path[-1:] == (LENGTH,) and "len" not in site.text
        return say(f"It now passes when {'the length of ' * is_length}{{}} is {{}}.", site.text, written)
    is_a_name = path not in ((), (LENGTH,)) and path[0].isidentifier() and path[-1].isidentifier()
    return say("It now passes when {} is {}.", ".".join(path), written) if is_a_name else None
