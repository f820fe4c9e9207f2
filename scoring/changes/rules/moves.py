"""Whether a check that one test lost now stands in another."""

from collections import Counter
from collections.abc import Callable, Sequence

from scoring.changes.comparison import Comparison
from scoring.changes.demands.demand import Demand
from scoring.changes.demands.order import Knowledge
from scoring.changes.demands.subjects import Subject
from scoring.changes.demands.terms import Term, Terms, terms_of
from scoring.changes.rules.likeness import sets_the_scene_of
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

    def kept(self, demands: Sequence[Demand], old: Terms, new: TestFacts) -> bool:
        """A check that was loosened now stands as it was in another test, of the same call in the same scene."""
        for test, gained in self._gains.items():
            is_alike = test is not new and self._shares_a_call(test, old)
            if is_alike and sets_the_scene_of(test, old.test, self._head) and _imply(gained, demands):
                return True
        return False

    def took(self, term: Term, demands: Sequence[Demand], old: Terms, new: TestFacts) -> bool:
        """A check that is gone may have been reworked for another test, so its call's arguments do not count."""
        for test, gained in self._gains.items():
            if test is not new and (test not in self._comparison.was or self._shares_a_call(test, old)):
                is_copied = any(one.wording[0] == term.wording[0] for one in gained)
                if is_copied or _imply(gained, demands, lambda subject: subject.outline):
                    return True
        return self._was_overturned(demands, old)

    def _shares_a_call(self, test: TestFacts, old: Terms) -> bool:
        return not old.actions.isdisjoint(terms_of(test, self._head).actions)

    def _was_overturned(self, demands: Sequence[Demand], old: Terms) -> bool:
        """Another test now wants something else of the very same call."""
        alike = (gained for test, gained in self._gains.items() if sets_the_scene_of(test, old.test, self._head))
        return any(map(Knowledge(one for gained in alike for term in gained for one in term.demands).denies, demands))


def _imply(
    terms: Sequence[Term], demands: Sequence[Demand], source_of: Callable[[Subject], str] = lambda one: one.source
) -> bool:
    return all(map(Knowledge((one for term in terms for one in term.demands), source_of).implies, demands))
