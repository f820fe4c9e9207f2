"""`weakened-test`: a test accepts outcomes that it refused before, and refuses nothing new."""

from collections import defaultdict

from scoring.changes.comparison import Comparison
from scoring.changes.demands.demand import Bound, Demand, Kind
from scoring.changes.demands.order import Knowledge
from scoring.changes.demands.subjects import Symbol
from scoring.changes.demands.terms import MOST_CHECKS, Term, Terms, terms_of
from scoring.changes.demands.witness import is_given_up
from scoring.changes.marks import marks_in, texts_sought, tokens
from scoring.changes.product.features import Fate, Features
from scoring.changes.rules.description import Description
from scoring.changes.rules.excuses import Excuses
from scoring.changes.rules.loss import Loss
from scoring.changes.rules.moves import Moves
from scoring.changes.rules.rewrite import Lost, Rewrite, encloses, written
from scoring.changes.rules.rows import lost_rows
from scoring.common.classes import lazy
from scoring.facts.events import Check, Relation
from scoring.facts.tests import TestFacts
from scoring.report import GapKind
from scoring.syntax import nodes as n
from scoring.syntax.queries import walk


class Weakening:
    """The difference between two versions of one test."""

    def __init__(self, old: TestFacts, new: TestFacts, comparison: Comparison, features: Features, moves: Moves):
        self._comparison, self._features = comparison, features
        self._old, self._new = terms_of(old, comparison.sides.base), terms_of(new, comparison.sides.head)
        self._rewrite = Rewrite(self._old, self._new)
        self._excuses = Excuses(self._rewrite, features, moves)

    def loss(self) -> Loss | None:
        old, new = self._old, self._new
        if max(len(old.test.checks), len(new.test.checks)) > MOST_CHECKS:
            return None
        lost = self._lost()
        has_lost = bool(lost) or old.rows.keys() != new.rows.keys()
        if not has_lost or self._may_refuse_more() or self._expects_otherwise(lost):
            return None
        gone = [term for term, demands in lost.items() if not self._rewrite.gave_way(term, demands)]
        if gone and not self._is_still_there(gone):
            lost = {term: missed for term, missed in lost.items() if term not in gone}
        lost = {term: proven for term, missed in lost.items() if (proven := self._proven(missed))}
        lost = {term: missed for term, missed in lost.items() if not self._excuses.cover(term, missed)}
        return Description(self._rewrite).of(lost) if lost else lost_rows(old, new, self._comparison, self._features)

    def _lost(self) -> Lost:
        firm, lost = {term.wording for term in self._new.all if not term.excuse}, Lost()
        every, rewrite = {term.wording for term in self._new.all}, self._rewrite
        for term in self._old.own:
            if term.wording not in (every if term.excuse else firm) and not self._stands_as_written(term.check):
                known = Knowledge(self._new.demands(optional=True), rewrite.source_of) if term.excuse else rewrite.kept
                if missed := [one for one in term.demands if not one.incidental and not known.implies(one)]:
                    lost[term] = missed
        return lost

    @lazy
    def _written_now(self) -> dict[tuple[object, ...], list[Check]]:
        found = defaultdict(list)
        for check in self._new.test.checks:
            found[_as_written(check, self._new)].append(check)
        return found

    def _stands_as_written(self, check: Check) -> bool:
        """Only the reading of it differs, or a condition that was rewritten. New steps may have made it always true."""
        for now in self._written_now[_as_written(check, self._old)]:
            had, has = ({guard.site.shape for guard in one.guards} for one in (check, now))
            if not had < has and (now.certainty is None or self._old.test.signal == self._new.test.signal):
                return True
        return False

    def _may_refuse_more(self) -> bool:
        """It has a demand, a row, or code that was not followed, which the old one lacked."""
        old, new = self._old, self._new
        unseen = {(gap.kind, gap.subject) for gap in new.test.gaps if gap.kind != GapKind.IMPORT and not gap.in_set_up}
        if unseen - {(gap.kind, gap.subject) for gap in old.test.gaps} or new.rows.keys() - old.rows.keys():
            return True
        if _ways_out(new.test) > _ways_out(old.test):
            return True
        had, same = Knowledge(old.demands(optional=True), self._rewrite.source_of), {term.wording for term in old.all}
        fresh = [term for term in new.own if term.wording not in same]
        added = (demand for term in fresh if not _runs_others(term.check, new.test) for demand in term.demands)
        return any(had.is_news(one) or self._is_of_a_new_call(one, had) for one in added)

    def _expects_otherwise(self, lost: Lost) -> bool:
        """A rewritten check wants another exact value, even if one that the test also wanted at some other moment."""
        missed = [one for demands in lost.values() for one in demands]
        is_denied = any(one.relation is Relation.RAISES and one.negated for one in self._rewrite.rewritten)
        if is_denied and any(term.check.relation is Relation.FAILS for term in lost):
            return True  # a handler that failed the test said so too
        wanted_an_error = any(one.subject.is_error and one.kind is Kind.PRESENT for one in missed)
        if wanted_an_error and (is_denied or self._old.test.title != self._new.test.title):
            return True
        return any(map(self._rewrite.stand_ins.denies, missed))

    def _is_of_a_new_call(self, demand: Demand, had: Knowledge) -> bool:
        """A limit belongs to the arguments that it was set for."""
        subject = demand.subject
        if subject.source in self._rewrite.edited_calls:
            return isinstance(demand.operand, Bound) and demand.operand.limit not in (0, 1)
        known = self._old.actions | {one.subject.source for one in self._old.demands(optional=True)}
        return subject.outline.endswith(")") and subject.source not in known and not had.implies(demand)

    def _proven(self, missed: list[Demand]) -> list[Demand]:
        """Those that the test is shown to have given up."""
        is_rewritten = bool(self._rewrite.rewritten)
        firm = (one for one in missed if not (one.is_loose and is_rewritten) and not self._may_be_covered(one))
        return [one for one in firm if is_given_up(one, self._rewrite.remaining(one))]

    def _may_be_covered(self, lost: Demand) -> bool:
        """Nothing stands in its place, and what holds its value is checked in a way that is not read."""
        if self._rewrite.stand_ins.touches(lost.subject):
            return False
        holders = (one for holder in lost.subject.holders for one in self._rewrite.kept.about(holder))
        return any(one.kind is Kind.OTHER or (one.asks(Kind.IS) and type(one.operand) is Symbol) for one in holders)

    def _is_still_there(self, gone: list[Term]) -> bool:
        """What these checks were about. They share one fate, and may not hold in a scene that is set anew."""
        test, staying = self._old.test, marks_in(self._new.test)
        sought = (word for one in gone for text in texts_sought(one.check, test) for word in tokens(text))
        if not self._rewrite.keeps_its_steps or not self._rewrite.withdrawn.isdisjoint(sought):
            return False
        fates = {self._features.fate(test, [one.check], one.check.values, staying).fate for one in gone}
        return Fate.REMAINS in fates and Fate.WENT not in fates


def _ways_out(test: TestFacts) -> int:
    """What may end it and is not read as a check: a skip, a `throw`, and Python's `[only] = items`."""
    nodes = walk(test.site.node)
    throws = (type(one) is n.Raise or (type(one) is n.Assign and type(one.target) is n.Sequence) for one in nodes)
    return sum(throws) + sum(test.site.holds(one.site) for one in test.switches)


def _runs_others(check: Check, test: TestFacts) -> bool:
    """As a property's check does, whose demands are theirs."""
    return check.relation is Relation.TRUTHY and any(encloses(check, other) for other in test.checks)


def _as_written(check: Check, terms: Terms) -> tuple[object, ...]:
    return check.site.shape, written(check).shape, check.relation, check.flaw, *terms.namer.expectations(check)
