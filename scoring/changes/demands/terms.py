"""The terms on which a test passes: what its checks demand, for which rows, and which of it is optional."""

from collections.abc import Iterator
from functools import cache

from scoring.changes.demands.demand import Bound, Demand, Kind
from scoring.changes.demands.order import Knowledge
from scoring.changes.demands.reading import Reader
from scoring.changes.demands.subjects import FOUND, bare
from scoring.changes.flow import ends_a_try, leads_to
from scoring.changes.grip import is_loose
from scoring.common.classes import lazy, record
from scoring.facts.events import EQUALITIES, Check, Guard, Phase, Relation
from scoring.facts.origin import OBSERVED, PARAMETER, PRODUCT, REAL, RECORD
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import Literal, Result, Value, ancestry
from scoring.syntax import nodes as n
from scoring.worthiness import intent

MOST_CHECKS = 400  # a longer test is not compared


@record
class Term:
    """One check that can fail."""

    check: Check
    demands: list[Demand]
    wording: tuple[str, ...]  # equal for a check that a change left as it was
    excuse: Guard | None = None  # a condition on which the test passes without it

    @property
    def is_loose(self) -> bool:
        """Nearly any result passes it."""
        bars_one_value = [(one.kind, one.negated, type(one.operand)) for one in self.demands] == [(Kind.IS, True, str)]
        return bars_one_value or is_loose(self.check) or all(one.is_loose for one in self.demands)


class Terms:
    def __init__(self, test: TestFacts, project: Project) -> None:
        self.test = test
        self._reader = Reader(test, project)
        self.namer = self._reader.namer

    @lazy
    def all(self) -> list[Term]:
        """With those of its set-up and tear-down."""
        checks = [check for check in self.test.checks[:MOST_CHECKS] if check.flaw is None and not check.incidental]
        # Chai's `a` is first read as a property that checks, and then called.
        called = {check.site.node.callee for check in checks if type(check.site.node) is n.Call}
        found = [self._term(check) for check in checks if check.certainty is None and check.site.node not in called]

        @cache
        def certain(around: tuple[Guard, ...]) -> Knowledge:
            """What is demanded wherever these conditions hold."""
            held = (term for term in found if all(guard in around for guard in term.check.guards))
            return Knowledge(demand for term in held for demand in term.demands)

        for term in found:
            guards = term.check.guards[: -1 if term.check.relation is Relation.FAILS else None]
            known = ((guard, certain(tuple(guards[:depth]))) for depth, guard in enumerate(guards))
            term.excuse = next((guard for guard, held in known if self._excuses(guard, term.check, held)), None)
        return found

    @lazy
    def own(self) -> list[Term]:
        return [term for term in self.all if term.check.phase is Phase.BODY]

    def demands(self, optional: bool = False) -> Iterator[Demand]:
        return (demand for term in self.all if optional or not term.excuse for demand in term.demands)

    @lazy
    def circumstances(self) -> dict[Guard, str]:
        """The conditions on a platform or a version that its checks stand behind, each with its shape."""
        guards = (guard for check in self.test.checks if check.relation is not Relation.FAILS for guard in check.guards)
        given = (guard for guard in guards if not _comes_of_a_run(guard.condition))
        return {guard: guard.site.shape for guard in given if _is_about_the_platform(guard.condition)}

    @lazy
    def actions(self) -> set[str]:
        """Its calls into the product, with their arguments."""
        return {self.namer.of_call(call) for call in self.test.body_calls if call.callee.origin & REAL or call.effect}

    @lazy
    def rows(self) -> dict[str, Value]:
        """Those of each table that feeds its calls or checks, by name."""
        if not self.all or not self.actions:
            return {}
        return {self.namer.name(row): row for table in list(self.namer.tables) for row in table.parts()}

    def _term(self, check: Check) -> Term:
        if check.relation is Relation.FAILS and check.guards:
            guard = check.guards[-1]
            demands = self._reader.of_condition(guard.condition, not leads_to(guard, check), check)
            return Term(check, demands, (guard.site.shape, self.namer.name(guard.condition)))
        expected = self.namer.expectations(check)
        wording = (check.site.shape, check.relation.name, self.namer.name(check.subject, whole=False), *expected)
        if check.relation is Relation.FAILS and ends_a_try(check):  # it is there to demand an error
            return Term(check, [Demand(self.namer.error(check), Kind.PRESENT)], wording)
        return Term(check, [] if self._only_asks_twice(check) else self._reader.of_check(check), wording)

    def _only_asks_twice(self, check: Check) -> bool:
        """What it expects comes from the very call that it checks, with nothing done in between."""
        calls = [value for value in check.values if type(value) is Result and value.callee.definition and value.args]
        if check.relation not in EQUALITIES or check.negated or len(calls) != 2:
            return False
        if calls[0].instance_of:
            return False  # two objects are equal only if their class says so
        first, second = sorted(call.order for call in calls)
        return second == first + 1 and self.namer.name(calls[0]) == self.namer.name(calls[1])

    def _excuses(self, guard: Guard, check: Check, certain: Knowledge) -> bool:
        """The product decides the condition, the test does not demand it, and the other branch checks nothing."""
        condition, answer = bare(guard.condition), leads_to(guard, check)
        if type(condition) is Literal:
            return type(guard.site.node) is n.Literal and bool(condition.value) != answer
        if not condition.origin & (PRODUCT | OBSERVED | RECORD):
            return False
        if any(guard.site.holds(other.site) for other in self.test.checks):
            return False  # `if !assert.NoError(t, err)` has failed the test by then
        if guard.either_way and not any(guard in other.guards and other.certainty for other in self.test.checks):
            return False
        needed, checked = self._reader.of_condition(condition, answer, check), self.namer.subject(check.subject, check)
        if _is_about_circumstances(condition) and all(demand.subject != checked for demand in needed):
            return False
        if not self.test.site.holds(guard.site) and all(one.subject.source != checked.source for one in needed):
            return False  # a helper asks about something else than it checks, to tell its callers apart
        return not all(certain.implies(one) or certain.implies(_as_narrowing(one)) for one in needed)


def terms_of(test: TestFacts, project: Project) -> Terms:
    return project.remember(("terms", test), lambda: Terms(test, project))


def _as_narrowing(demand: Demand) -> Demand:
    """`if (found)` after a check that it is defined, or after a query that throws unless it finds some."""
    is_an_element = demand.subject.source.startswith(FOUND)
    if is_an_element and demand.wish == (Kind.IS, 1, False):  # how the first match's presence is read
        return demand._replace(kind=Kind.OVER, operand=Bound(1))
    is_narrowing = demand.asks(Kind.TRUTHY) or (is_an_element and demand.asks(Kind.TYPE))
    return demand._replace(kind=Kind.PRESENT) if is_narrowing else demand


def _is_about_circumstances(condition: Value) -> bool:
    is_a_row = any(part.origin & PARAMETER and not part.origin & PRODUCT for part in condition.parts())
    return is_a_row or _is_about_the_platform(condition)


def _comes_of_a_run(condition: Value) -> bool:
    return any(type(value) is Result and value.origin & REAL for value in ancestry(condition, limit=12))


def _is_about_the_platform(condition: Value) -> bool:
    return any(intent.PLATFORM.within(value.name) for value in ancestry(condition, limit=12) if value.name)
