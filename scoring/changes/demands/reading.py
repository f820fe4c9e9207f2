"""Reads a check as the demands that it makes. What is not understood is a demand that only equals itself."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from scoring.changes.demands.demand import Bound, Demand, Kind
from scoring.changes.demands.expected import Expected, digits, number
from scoring.changes.demands.subjects import (
    CALLS,
    FOUND,
    LENGTH,
    MESSAGE,
    Namer,
    Subject,
    bare,
    is_query,
    text_of_query,
)
from scoring.changes.demands.views import Views
from scoring.facts.events import Check, Form, Relation
from scoring.facts.origin import RECORD
from scoring.facts.tests import TestFacts
from scoring.facts.values import Literal, Member, Result, Value, chain, is_computed_by
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.operators import COMPARISONS, Operator
from scoring.syntax.queries import keywords_of, walk
from scoring.tracing.claims import Claim, claims_of

_BOUNDS = {
    Relation.ABOVE: (Kind.OVER, False),
    Relation.AT_LEAST: (Kind.OVER, True),
    Relation.BELOW: (Kind.UNDER, False),
    Relation.AT_MOST: (Kind.UNDER, True),
}
# Methods that answer a question about their receiver, in lower case.
_QUESTIONS = dict.fromkeys(("includes", "contains", "has"), Kind.CONTAINS)
_QUESTIONS |= {"startswith": Kind.STARTS, "endswith": Kind.ENDS}
_SEARCHES = ("re.search", "re.match")
_SHOWN = "textContent"
_RECASED = (("lower()",), ("toLowerCase()",))
_SNAPSHOT_OF_AN_ERROR = re.compile(r'"(.+)"|\[\w+: (.+)\]', re.S)
_TIMES = {"once": 1, "twice": 2, "thrice": 3}
_COUNTS = re.compile(r"Times$|Count$")
_UNEVEN = re.compile(r"Greater|Less|above|below|least|most")
_UNEVEN_SYMBOLS = {symbol for symbol in COMPARISONS if symbol[0] in "<>"}
_TEXT_IS_A_PATTERN = re.compile(r"raises|Regex|warns")


class Reader:
    def __init__(self, test: TestFacts, repository: Repository) -> None:
        self.namer = Namer(test)
        self._test, self._expected = test, Expected(self.namer, test.idioms, repository)
        self._views = Views(self.namer, self._expected)

    def of_check(self, check: Check) -> list[Demand]:
        return self._of_claim(Claim(check.relation, check.subject, check.expected, check.negated), check)

    def of_condition(self, condition: Value, holds: bool, check: Check) -> list[Demand]:
        claims = claims_of(Claim(Relation.TRUTHY, bare(condition), (), not holds))
        return [demand for claim in claims for demand in self._of_claim(claim, check)]

    def _of_claim(self, claim: Claim, check: Check) -> list[Demand]:
        subject = self.namer.subject(claim.subject, check)
        read = _READERS.get(claim.relation) if claim.expected or claim.relation in _TAKE_NOTHING else None
        found = self._views.demands(claim, check, self._keywords(check)) or (
            list(read(self, subject, claim, check)) if read else None
        )
        if found is None or (not found and claim.relation is Relation.OTHER):
            found = [self._opaque(subject, claim, check)]
        if claim.negated and claim.relation not in (Relation.CALLED, Relation.RAISES):
            found = _denied(found) or [self._opaque(subject, claim, check).opposite()]
        found = [made for demand in found for made in _as_compared(demand)]
        return found + self._sought(subject, claim, found) if subject.source.startswith(FOUND) else found

    def _sought(self, subject: Subject, claim: Claim, demands: list[Demand]) -> list[Demand]:
        """The text of a query, as a demand of what the screen shows. So two queries can be compared."""
        text = next(filter(None, (text_of_query(bare(link)) for link in chain(bare(claim.subject)))), None)
        if text is None:
            return []
        shown, spelt = subject._replace(path=(_SHOWN,)), self.namer.plain(text)
        if not all(one.asks(Kind.OVER) or (one.asks(Kind.IS) and one.operand == 1) for one in demands):
            return [Demand(shown, Kind.OTHER, spelt, incidental=True)]
        # A text is matched whole, so a shorter one is another text. To put it in a pattern only respells it.
        whole = [] if isinstance(spelt, n.Marker) else [Demand(shown, Kind.IS, spelt, incidental=True)]
        is_a_step = all(one.incidental for one in demands)
        return [one._replace(incidental=is_a_step) for one in self._expected.pattern(shown, text, True)] + whole

    def _opaque(self, subject: Subject, claim: Claim, check: Check) -> Demand:
        word = check.matcher if claim.relation in (Relation.OTHER, Relation.SNAPSHOT) else claim.relation.name
        given = [*map(self.namer.name, claim.expected), *map(self.namer.name, self._keywords(check).values())]
        return Demand(subject, Kind.OTHER, (word, *given), incidental=claim.relation in _STEPS)

    def _keywords(self, check: Check) -> dict[str, Value]:
        """Those of an assertion that the tracer only knows to be one, less its message."""
        calls = (call for call in self._test.calls if call.site.node is check.site.node)
        return {key: value for call in calls for key, value in call.keywords.items() if "msg" not in key}

    def equal(self, subject: Subject, claim: Claim, check: Check) -> Iterable[Demand]:
        value, expected = bare(claim.subject), bare(claim.expected[0])
        if check.form is Form.CHAINED:
            is_status = number(expected) is not None and len(claim.expected) == 1
            status = subject if subject.path[-1:] == ("status",) else subject.then("status")
            return self._expected.equal(status, expected) if is_status else self._on(subject, claim)
        if is_computed_by(value, Operator.TYPE_OF):
            return [Demand(self.namer.subject(value.parts()[0], check), Kind.TYPE, (self.namer.name(expected),))]
        answer = expected.value if type(expected) is Literal else None
        if isinstance(answer, bool) and (asked := self._question(value, check)):
            return asked if answer else _denied(asked) or [self._opaque(subject, claim, check)]
        return self._expected.equal(subject, expected)

    def _on(self, subject: Subject, claim: Claim) -> list[Demand]:
        return [Demand(subject, Kind.OTHER, tuple(map(self.namer.name, claim.expected)))]

    def truthy(self, subject: Subject, claim: Claim, check: Check) -> Iterable[Demand]:
        value = bare(claim.subject)
        if not is_computed_by(value, Operator.OR):
            return self._question(value, check) or [Demand(subject, Kind.TRUTHY)]
        options = [self.of_condition(operand, True, check) for operand in value.parts()]
        options = [inner for one in options for inner in (one[0].operand if _is_choice(one) else [one])]
        return [Demand(options[0][0].subject, Kind.ANY_OF, options)] if all(options) else []

    def _question(self, value: Value, check: Check) -> list[Demand]:
        if type(value) is not Result or not value.args or value.callee.definition:
            return []
        callee, first = value.callee, value.args[0]
        if type(callee) is Member and (kind := _QUESTIONS.get(callee.name.lower())) and len(value.args) == 1:
            return [Demand(self.namer.subject(callee.base, check), kind, self.namer.plain(first))]
        if callee.path in ("all", "any"):
            word = "every" if callee.path == "all" else "some"
            return [Demand(self.namer.subject(first, check), Kind.OTHER, (word,))]
        if type(callee) is Member and callee.name in ("some", "every"):
            items = self.namer.subject(callee.base, check)
            filled = Demand(items.then(LENGTH), Kind.OVER, Bound(1), incidental=True)
            return [Demand(items, Kind.OTHER, (callee.name, self.namer.name(first))), filled]
        if callee.path in _SEARCHES and len(value.args) == 2:
            return self._expected.pattern(self.namer.subject(value.args[1], check), first)
        is_list = callee.path == "Array.isArray"
        return [Demand(self.namer.subject(first, check), Kind.TYPE, ("Array",))] if is_list else []

    def null(self, subject: Subject, claim: Claim, check: Check) -> Iterable[Demand]:
        return [Demand(subject, Kind.IS, None)]

    def defined(self, subject: Subject, claim: Claim, check: Check) -> Iterable[Demand]:
        return [Demand(subject, Kind.PRESENT)]

    def contains(self, subject: Subject, claim: Claim, check: Check) -> Iterable[Demand]:
        return [Demand(subject, Kind.CONTAINS, self.namer.plain(claim.expected[0]))]

    def within(self, subject: Subject, claim: Claim, check: Check) -> Iterable[Demand]:
        options = self.namer.plain(claim.expected[0])
        return [Demand(subject, Kind.ONE_OF, options)] if isinstance(options, list) else self._on(subject, claim)

    def matches(self, subject: Subject, claim: Claim, check: Check) -> Iterable[Demand]:
        return self._expected.pattern(subject, claim.expected[0], not _TEXT_IS_A_PATTERN.search(check.matcher))

    def bounded(self, subject: Subject, claim: Claim, check: Check) -> Iterable[Demand]:
        limit, (kind, inclusive) = number(claim.expected[0]), _BOUNDS[claim.relation]
        return [
            self._opaque(subject, claim, check) if limit is None else Demand(subject, kind, Bound(limit, inclusive))
        ]

    def instance(self, subject: Subject, claim: Claim, check: Check) -> Iterable[Demand]:
        return self._expected.instance(subject, claim.expected[0])

    def member(self, subject: Subject, claim: Claim, check: Check) -> Iterable[Demand]:
        name = self.namer.plain(claim.expected[0])
        if not isinstance(name, str):
            return self._on(subject, claim)
        part = subject.then(*name.split("."))
        return self._expected.equal(part, claim.expected[1]) if claim.expected[1:] else [Demand(part, Kind.PRESENT)]

    def raises(self, subject: Subject, claim: Claim, check: Check) -> Iterable[Demand]:
        error = self.namer.error(check)
        if claim.negated:  # the call alone demands as much
            return []
        if check.matcher in ("toEqual", "toStrictEqual", "toBe", "toMatchObject") and claim.expected:
            demands = self._expected.equal(error, claim.expected[0], partly=check.matcher == "toMatchObject")
            return [Demand(error, Kind.PRESENT), *demands]
        if "InlineSnapshot" in check.matcher and claim.expected:
            shown = _SNAPSHOT_OF_AN_ERROR.fullmatch(str(self.namer.plain(claim.expected[0])).strip())
            message = Demand(error.then(MESSAGE), Kind.IS, shown and (shown[1] or shown[2]))
            return [Demand(error, Kind.PRESENT), message if shown else self._opaque(message.subject, claim, check)]
        given = claim.expected[: -1 if "msg" in keywords_of(check.site.node) else None]
        return self._expected.error(error, given, not _TEXT_IS_A_PATTERN.search(check.matcher))

    def called(self, subject: Subject, claim: Claim, check: Check) -> Iterator[Demand]:
        if claim.subject.origin & RECORD:
            yield self._counted(claim, check)
            return
        count, name, given = subject.then(CALLS, LENGTH), check.matcher, claim.expected
        is_a_count = bool(given and _COUNTS.search(name))
        times = number(given[0]) if is_a_count else None
        if claim.negated:
            yield Demand(count, Kind.IS, 0) if times == 0 or not given else self._opaque(count, claim, check).opposite()
            return
        exactly = times or next((many for word, many in _TIMES.items() if word in name.lower()), None)
        yield Demand(count, Kind.IS, exactly) if exactly else Demand(count, Kind.OVER, Bound(1))
        if not is_a_count:
            yield from self._arguments(subject.then(CALLS, "one"), given["Nth" in name :], check)
        elif not times:
            yield self._opaque(count, claim, check)

    def _counted(self, claim: Claim, check: Check) -> Demand:
        """For a check that reads the number of calls from a mock's record."""
        *_, record = (link for link in chain(bare(claim.subject)) if link.origin & RECORD)
        count = self.namer.subject(record.base if type(record) is Member else record, check).then(CALLS, LENGTH)
        times = number(claim.expected[0]) if claim.expected else None
        if claim.expected and times is None and not claim.negated:
            return self._opaque(count, claim, check)
        if times and _is_uneven(check):
            return Demand(count, Kind.OTHER, check.site.shape) if times > 1 else Demand(count, Kind.OVER, Bound(1))
        if claim.negated or times:
            return Demand(count, Kind.IS, 0 if claim.negated else times)
        return Demand(count, Kind.OVER, Bound(1))

    def _arguments(self, call: Subject, given: Sequence[Value], check: Check) -> Iterator[Demand]:
        keywords = list(keywords_of(check.site.node))
        names = [*map(str, range(len(given) - len(keywords))), *keywords]
        if "with" in check.matcher.lower() or check.matcher.startswith("assert_any_"):
            yield Demand(call, Kind.KEYS, set(names))
        for name, value in zip(names, given, strict=False):
            yield from self._expected.equal(call.then(name), value)

    def finds(self, subject: Subject, claim: Claim, check: Check) -> Iterable[Demand]:
        stands_alone = check.site.node in self._test.discarded
        if not subject.source.startswith(FOUND):
            return [self._opaque(subject, claim, check)]
        return [
            Demand(
                subject if is_query(claim.subject) else subject.then("any"), Kind.PRESENT, incidental=not stands_alone
            )
        ]

    def other(self, subject: Subject, claim: Claim, check: Check) -> Iterable[Demand]:
        """Matchers that the tracer has no relation for."""
        name, given, expected = check.matcher, claim.expected, self._expected
        if name in ("toBeInTheDocument", "toBeAttached"):
            return [Demand(subject, Kind.PRESENT)]
        if not given:
            return [Demand(subject, Kind.IS, math.nan)] if name == "toBeNaN" else []
        if name == "toMatchObject":
            return expected.equal(subject, given[0], partly=True)
        if name in ("toHaveTextContent", "toContainText"):
            return expected.pattern(subject.then(_SHOWN), given[0], text_is_plain=True)
        if name == "toHaveText" and isinstance(self.namer.plain(given[0]), str):
            return expected.equal(subject.then(_SHOWN), given[0])
        if name == "toHaveCount":
            return expected.equal(subject.then(LENGTH), given[0])
        if name == "toHaveAttribute":
            return self.member(subject.then("attributes"), claim, check)
        return self._close_to(subject, given, check)

    def _close_to(self, subject: Subject, given: Sequence[Value], check: Check) -> list[Demand]:
        keywords = self._keywords(check)
        if check.matcher in ("toBeCloseTo", "assertAlmostEqual") and "delta" not in keywords:
            places = keywords.get("places") or next(iter(given[1:]), None)
            margin = digits(number(places), 2 if check.matcher == "toBeCloseTo" else 7)
            return [] if places and number(places) is None else self._expected.near(subject, given[0], margin)
        delta = number(keywords.get("delta") or next(iter(given[1:]), None))
        is_close = check.matcher in ("assertAlmostEqual", "closeTo", "approximately", "InDelta", "isCloseTo")
        return self._expected.near(subject, given[0], delta) if is_close and delta is not None else []


_Read = Callable[[Reader, Subject, Claim, Check], Iterable[Demand]]
_READERS: dict[Relation, _Read] = {
    Relation.EQUAL: Reader.equal,
    Relation.SAME: Reader.equal,
    Relation.TRUTHY: Reader.truthy,
    Relation.NULL: Reader.null,
    Relation.DEFINED: Reader.defined,
    Relation.CONTAINS: Reader.contains,
    Relation.WITHIN: Reader.within,
    Relation.MATCHES: Reader.matches,
    Relation.INSTANCE: Reader.instance,
    Relation.HAS_MEMBER: Reader.member,
    Relation.RAISES: Reader.raises,
    Relation.CALLED: Reader.called,
    Relation.FINDS: Reader.finds,
    Relation.OTHER: Reader.other,
    **dict.fromkeys(_BOUNDS, Reader.bounded),
}
_TAKE_NOTHING = frozenset(
    {Relation.TRUTHY, Relation.NULL, Relation.DEFINED, Relation.RAISES, Relation.CALLED, Relation.FINDS, Relation.OTHER}
)
_STEPS = (Relation.FINDS, Relation.TYPE)


def _is_choice(demands: list[Demand]) -> bool:
    return len(demands) == 1 and demands[0].kind is Kind.ANY_OF


def _is_uneven(check: Check) -> bool:
    """A count of calls is compared by size, which the tracer's relation no longer says."""
    symbols = (node.symbol for node in walk(check.site.node) if type(node) is n.Operation)
    return bool(_UNEVEN.search(check.matcher)) or not _UNEVEN_SYMBOLS.isdisjoint(symbols)


def _denied(demands: list[Demand]) -> list[Demand]:
    """Empty where that is no single demand."""
    if _is_choice(demands) and all(len(option) == 1 for option in demands[0].operand):
        return [option[0].opposite() for option in demands[0].operand]
    demands = [one for one in demands if not one.incidental]
    demands = [one for one in demands if not one.is_loose] or demands  # an empty list is a list, and of length 0
    if len(demands) != 1 or _is_choice(demands):
        return []
    subject, kind, operand, *_ = demands[0]
    if kind is Kind.IS and operand in (None, n.UNDEFINED):
        return [Demand(subject, Kind.PRESENT)]
    return [Demand(subject, Kind.IS, None)] if kind is Kind.PRESENT else [demands[0].opposite()]


def _as_compared(demand: Demand) -> list[Demand]:
    """An element that is on the screen or not is a count of matches."""
    subject, kind, operand, negated, incidental, _ = demand
    if kind is Kind.ANY_OF:
        return [demand._replace(operand=[[made for one in way for made in _as_compared(one)] for way in operand])]
    if kind is Kind.CONTAINS and subject.path[-1:] in _RECASED:
        return [demand._replace(subject=subject._replace(path=subject.path[:-1]), any_case=True)]
    if subject.source.startswith(FOUND) and subject.path in (("0",), ("any",)):
        count = subject._replace(path=(LENGTH,))
        if subject.path == ("any",):
            return [Demand(count, Kind.OVER, Bound(1), incidental=incidental)]
        if kind in (Kind.PRESENT, Kind.TRUTHY) or (kind is Kind.IS and operand is None):
            return [Demand(count, Kind.IS, int(kind is not Kind.IS and not negated), incidental=incidental)]
    if demand.wish == (Kind.IS, "", True):
        return [Demand(subject.then(LENGTH), Kind.OVER, Bound(1), incidental=incidental)]
    if subject.path[-1:] == (_SHOWN,) and kind is Kind.IS and operand and isinstance(operand, str):
        return [demand._replace(kind=Kind.CONTAINS)]  # as the matcher that linters put in its place does
    return _as_a_count(demand) if subject.path[-1:] == (LENGTH,) else [demand]


def _as_a_count(demand: Demand) -> list[Demand]:
    """That is a whole number, and never under zero."""
    subject, kind, operand, negated, *_ = demand
    if kind is Kind.TRUTHY or (kind is Kind.IS and negated and operand == 0):
        is_empty = kind is Kind.TRUTHY and negated
        return [Demand(subject, Kind.IS, 0) if is_empty else Demand(subject, Kind.OVER, Bound(1))]
    if kind in (Kind.OVER, Kind.UNDER) and not operand.inclusive:
        return [demand._replace(operand=Bound(operand.limit + (1 if kind is Kind.OVER else -1)))]
    return [] if kind is Kind.OVER and operand.limit <= 0 else [demand]
