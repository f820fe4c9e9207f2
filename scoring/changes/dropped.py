"""`dropped-test`: a test is gone, the code that it tested remains, and no other test took over."""

from collections.abc import Sequence

from scoring.changes.comparison import Comparison, tests_in
from scoring.changes.features import Features, marks_of
from scoring.changes.likeness import Weights, signs, title_words
from scoring.changes.loss import Loss, opening, place, quote
from scoring.changes.order import Knowledge
from scoring.changes.search import tests_that_mention, words_in
from scoring.changes.terms import Terms, terms_of
from scoring.common.classes import lazy
from scoring.facts.origin import OBSERVED, PRODUCT, RECORD
from scoring.facts.tests import TestFacts, Trait
from scoring.report import GapKind, Verdict
from scoring.report.changes import DROPPED, Side
from scoring.report.prose import join, say
from scoring.verdicts.judge import Judge
from scoring.worthiness.catalog import RULES

MOST_TWIN_FILES = 6
# The share of a test's signs, or of its title, that another needs in order to have taken its place.
REWRITTEN, RETITLED, SAME_TEST, TWIN = 0.6, 0.6, 0.8, 0.9


class Drops:
    """The tests that one file lost."""

    def __init__(self, path: str, comparison: Comparison, features: Features) -> None:
        self._path, self._comparison, self._features = path, comparison, features
        self._base, self._head = comparison.sides.base, comparison.sides.head
        self._tests = [old.test for old in comparison.before if old.test.file == path]

    @lazy
    def _by_signs(self) -> Weights:
        return Weights([signs(test, self._base) for test in self._tests])

    @lazy
    def _by_title(self) -> Weights:
        return Weights([title_words(test) for test in self._tests])

    def mattered(self, test: TestFacts) -> bool:
        """It could fail, for the sake of code that is still here."""
        is_lost = any(gap.kind is GapKind.IMPORT for gap in test.gaps) and not test.is_black_box
        if not test.real_checks or is_lost or test.has(Trait.BORROWED, Trait.OVERRIDES) or test.shadowed_by:
            return False
        if not test.origin & (PRODUCT | OBSERVED) or self._features.lost_code(test.reached):
            return False
        if self._went(test) or any(self._features.is_stale(check, test) for check in test.real_checks):
            return False
        findings = Judge(self._base).report(test).findings
        return not any(one.proposes is Verdict.DELETE or RULES[one.rule].cannot_fail for one in findings)

    def _went(self, test: TestFacts) -> bool:
        values = [value for check in test.real_checks for value in check.values]
        values += [value for call in test.body_calls for value in (call.callee, *call.given)]
        marks = (
            marks_of(values)
            | {sign for sign in signs(test, self._base) if len(sign) > 2}
            | {p.name for p in test.patches}
        )
        return self._features.went(marks - self._staying, test)

    @lazy
    def _staying(self) -> set[str]:
        """What the file's other tests go on using has not gone, though the product may say it less often."""
        path = self._comparison.sides.new_paths.get(self._path)
        tests = (test for test in self._comparison.after if test.file == path)
        return set().union(*(signs(test, self._head) for test in tests))

    def heir(self, test: TestFacts) -> TestFacts | None:
        """A new test that is this one under another name."""
        added = (one for one in self._comparison.fresh if one not in self._comparison.was and _meet(test, one))
        own = signs(test, self._base)
        shares = {
            one: self._title_share(test, one) + self._by_signs.share(own, signs(one, self._head)) for one in added
        }
        best = max(shares, key=shares.__getitem__, default=None)
        return best if best and self._calls_the_same(test, best) and shares[best] >= SAME_TEST else None

    def _calls_the_same(self, old: TestFacts, new: TestFacts) -> bool:
        return terms_of(old, self._base).actions == terms_of(new, self._head).actions != set()

    def _title_share(self, old: TestFacts, new: TestFacts) -> float:
        return self._by_title.share(title_words(old), title_words(new))

    def is_taken_over(self, test: TestFacts) -> bool:
        comparison, own = self._comparison, signs(test, self._base)
        gained: set[str] = set()
        for other in comparison.fresh:
            was, now = comparison.was.get(other), signs(other, self._head)
            if was is None or now - signs(was, self._base):
                is_retitled = was is None and self._title_share(test, other) >= RETITLED
                if is_retitled or (_meet(test, other) and self._by_signs.share(own, now) >= REWRITTEN):
                    return True
                gained |= now if _meet(test, other) else set()
        if self._by_signs.share(own, gained) >= TWIN:  # it was split
            return True
        return self._has_twin(test, comparison.after) or self._has_twin(test, self._elsewhere(test))

    def _has_twin(self, test: TestFacts, others: Sequence[TestFacts]) -> bool:
        terms, own = terms_of(test, self._base), signs(test, self._base)
        others = [other for other in others if other.counts and _meet(test, other)]
        for other in others:
            is_namesake = title_words(other) == title_words(test) and other.file != self._path
            if is_namesake or (
                other.file != self._path and self._by_signs.share(own, signs(other, self._head)) >= TWIN
            ):
                return True
        doing_as_much = [theirs for other in others if terms.actions <= (theirs := terms_of(other, self._head)).actions]
        return bool(doing_as_much) and _covers(doing_as_much, terms)

    def _elsewhere(self, test: TestFacts) -> list[TestFacts]:
        """The tests of the untouched files that have most of its words."""
        own = {sign for sign in signs(test, self._base) if sign.isidentifier()} | {one.name for one in test.reached}
        names = {one.name for one in test.reached} or own
        paths = [one for one in tests_that_mention(self._head, names, self._path) if one not in self._comparison.paths]
        paths.sort(key=lambda path: -self._by_signs.share(own, words_in(self._head, path)))
        return [other for path in paths[:MOST_TWIN_FILES] for other in tests_in(self._head, path)]

    def loss(self, test: TestFacts) -> Loss:
        called = [call.definition for call in test.body_calls if call.definition]
        checked = [one for one in called if not one.is_class] or called or list(test.reached)
        still = say("{} is still here", checked[-1].full_name) if checked else say("what it drove is still here")
        ending = say("and no other test was found to take over. Put it back, unless this is meant.")
        reason = join([say("The test is gone"), still, ending], ", ")
        checks = [
            check.anchor or check.site for check in test.real_checks if check.origin & (PRODUCT | OBSERVED | RECORD)
        ]
        before = (
            quote([test.site])
            if test.site.end_line - test.site.line < 12 or not checks
            else f"{opening(test.site)}\n…\n{quote(checks)}"
        )
        return Loss(
            DROPPED, test, None, place(test.site, Side.BASE), before, "", reason, (test.signal,), cause=self._path
        )


def _meet(old: TestFacts, new: TestFacts) -> bool:
    """They reach some of the same code, as far as can be told."""
    mine, theirs = ({one.top.name for one in test.reached} for test in (old, new))
    return not mine or not theirs or not mine.isdisjoint(theirs)


def _covers(others: Sequence[Terms], terms: Terms) -> bool:
    known = Knowledge(demand for other in others for demand in other.demands(optional=True))
    same = {term.wording for other in others for term in other.all}
    wanted = (demand for term in terms.own if term.wording not in same for demand in term.demands)
    return all(known.implies(demand) for demand in wanted if not demand.incidental)
