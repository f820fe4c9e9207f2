"""Two versions of one test: which checks the new one has in place of the old, and what those still demand."""

from collections import Counter

from scoring.changes.demands.demand import Demand, Kind
from scoring.changes.demands.order import Knowledge
from scoring.changes.demands.subjects import CALLS, FOUND, LENGTH, RAISED, Subject
from scoring.changes.demands.terms import Term, Terms
from scoring.changes.marks import supplied
from scoring.common.classes import lazy
from scoring.facts.events import Call, Check, Phase, Relation
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts

Lost = dict[Term, list[Demand]]


class Rewrite:
    def __init__(self, old: Terms, new: Terms) -> None:
        self.old, self.new = old, new

    @lazy
    def edited_calls(self) -> set[str]:
        """The sources that one version has in place of the other's, which differ only in their arguments."""
        old, new = ({one.subject[:2] for one in terms.demands(optional=True)} for terms in (self.old, self.new))
        went, came = Counter(outline for _, outline in old - new), Counter(outline for _, outline in new - old)
        return {source for source, outline in old ^ new if went[outline] == came[outline]}

    def source_of(self, subject: Subject) -> str:
        return subject.outline if subject.source in self.edited_calls else subject.source

    @lazy
    def kept(self) -> Knowledge:
        return Knowledge(self.new.demands(), self.source_of)

    @lazy
    def rewritten(self) -> list[Check]:
        """The new version's checks, dead ones too, that the old one did not have in that form."""
        had = {_standing(check, self.old) for check in self.old.test.checks}
        checks = (check for check in self.new.test.checks if check.phase is Phase.BODY and not check.incidental)
        found = [one for one in checks if one.relation is not Relation.FINDS and _standing(one, self.new) not in had]
        alike = [term.demands for term in self.old.own if not term.excuse]
        respelt = [term.check for term in self.new.own if term.demands in alike and not term.excuse]
        found = [one for one in found if one not in respelt]
        # One that only runs the others, such as a property's, has changed with them.
        return [one for one in found if not any(encloses(one, other) for other in found)]

    @lazy
    def stand_ins(self) -> Knowledge:
        terms = (term for term in self.new.own if term.check in self.rewritten)
        return Knowledge((one for term in terms for one in term.demands), self.source_of)

    @lazy
    def keeps_its_steps(self) -> bool:
        old, new = ({*map(terms.namer.of_call, _steps(terms.test))} for terms in (self.old, self.new))
        return new <= old

    @lazy
    def withdrawn(self) -> set[str]:
        return supplied(self.old.test) - supplied(self.new.test)

    def gave_way(self, term: Term, demands: list[Demand]) -> bool:
        """To a looser check of the same value, or to checks that hold nothing firmly, as against being taken out."""
        if term.check.relation is Relation.RAISES and _drops_errors(self.new.test) > _drops_errors(self.old.test):
            return True
        if not self.rewritten:
            return False
        subjects = [one.subject for one in demands if one.kind is not Kind.KEYS or one.subject.path[-2:-1] == (CALLS,)]
        # Where a call's other arguments are still checked, this one was only taken out.
        unchecked = (one for one in subjects if CALLS in one.path and not self.stand_ins.within(_call_of(one)))
        counts = [one._replace(path=(CALLS, LENGTH)) for one in unchecked]
        counts += [one._replace(path=()) for one in subjects if one.source.startswith((FOUND, RAISED))]
        if any(map(self.stand_ins.touches, (*subjects, *counts))):
            return True
        looked_at = (Demand(self.new.namer.subject(one.subject, one), Kind.PRESENT) for one in self.rewritten)
        if any(map(Knowledge(looked_at, self.source_of).about, subjects)):
            return True  # by a check that demands nothing of it
        live = (one for one in self.new.own if one.check in self.rewritten and not one.excuse)
        return self.keeps_its_steps and all(one.is_loose for one in live)

    def remaining(self, lost: Demand) -> list[Demand]:
        """Of its value. Another exact value is one for another call or moment."""
        kept = self.kept.about(lost.subject, choices=True) + self.kept.within(lost.subject)
        return [one for one in kept if not Knowledge([one], self.source_of).denies(lost)]


def _steps(test: TestFacts) -> list[Call]:
    """Its calls, less those that are part of a check or that only the language answers."""
    plain = {"", *test.idioms.standard_library}
    calls = (call for call in test.body_calls if call.effect or call.callee.package not in plain)
    return [call for call in calls if call.definition or not any(one.site.holds(call.site) for one in test.checks)]


def _drops_errors(test: TestFacts) -> int:
    drops = test.idioms.drops_errors.match
    return sum(call.may_raise if call.definition else bool(drops(call.callee.path)) for call in test.body_calls)


def _call_of(part: Subject) -> Subject:
    return part._replace(path=part.path[: part.path.index(CALLS) + 2])


def encloses(outer: Check, inner: Check) -> bool:
    return outer.site.node is not inner.site.node and outer.site.holds(inner.site)


def _standing(check: Check, terms: Terms) -> tuple[object, ...]:
    is_optional = bool(check.guards) and any(term.check is check and term.excuse for term in terms.all)
    return written(check).shape, check.flaw, check.certainty, is_optional, *terms.namer.expectations(check)


def written(check: Check) -> Site:
    """A forced failure says what it wants in its condition."""
    return check.guards[-1].site if check.relation is Relation.FAILS and check.guards else check.site
