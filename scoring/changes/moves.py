"""Whether a check that one test lost now stands in another."""

from collections import Counter
from collections.abc import Sequence

from scoring.changes.comparison import Comparison
from scoring.changes.demand import Demand
from scoring.changes.likeness import sets_the_scene_of
from scoring.changes.order import Knowledge
from scoring.changes.terms import Term, Terms, terms_of
from scoring.common.classes import lazy
from scoring.facts.tests import TestFacts


class Moves:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._base, self._head = comparison, comparison.sides.base, comparison.sides.head

    @lazy
    def _gains(self) -> dict[TestFacts, list[Term]]:
        """The checks that the change adds to each test."""
        found: dict[TestFacts, list[Term]] = {}
        for test in (test for test in self._comparison.fresh if test.counts):
            old = self._comparison.was.get(test)
            had = Counter(term.wording for term in terms_of(old, self._base).all) if old and old.counts else Counter()
            for term in terms_of(test, self._head).all:
                had[term.wording] -= 1
                if had[term.wording] < 0 and not term.excuse:
                    found.setdefault(test, []).append(term)
        return found

    def took(self, term: Term, demands: Sequence[Demand], old: Terms, new: TestFacts, is_gone: bool) -> bool:
        """A check that `is_gone` may have been reworked for a new test. One that was loosened has to be the same."""
        for test, gained in self._gains.items():
            is_new = test not in self._comparison.was
            is_alike = old.actions & terms_of(test, self._head).actions and (
                is_gone or sets_the_scene_of(test, old.test, self._head)
            )
            if test is not new and ((is_gone and is_new) or is_alike):
                made = (demand for one in gained for demand in one.demands)
                known = Knowledge(made, lambda subject: subject.outline if is_gone else subject.source)
                is_copied = is_gone and any(one.wording[0] == term.wording[0] for one in gained)
                if is_copied or all(map(known.implies, demands)):
                    return True
        return is_gone and (self._was_overturned(demands, old) or self._was_already_elsewhere(demands, old, new))

    def _was_overturned(self, demands: Sequence[Demand], old: Terms) -> bool:
        """Another test now wants something else of the very same call."""
        alike = (gained for test, gained in self._gains.items() if sets_the_scene_of(test, old.test, self._head))
        return any(map(Knowledge(one for gained in alike for term in gained for one in term.demands).denies, demands))

    def _was_already_elsewhere(self, demands: Sequence[Demand], old: Terms, new: TestFacts) -> bool:
        siblings = (test for test in self._head.tests(new.file) if test is not new and test.counts)
        alike = (terms for test in siblings if (terms := terms_of(test, self._head)).actions == old.actions)
        same_scene = (terms for terms in alike if sets_the_scene_of(terms.test, old.test, self._head))
        return any(all(map(Knowledge(terms.demands()).implies, demands)) for terms in same_scene)
