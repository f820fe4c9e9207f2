"""`dropped-test`: a test is gone, the code that it tested remains, and no other test took over."""

from collections.abc import Collection, Sequence

from scoring.changes.comparison import Comparison, tests_in
from scoring.changes.demands.order import Knowledge
from scoring.changes.demands.terms import Terms, terms_of
from scoring.changes.marks import values_in
from scoring.changes.product.features import Fate, Features
from scoring.changes.rules.likeness import Profile, Rarity, profile, sets_the_scene_of, signs_outside_tests
from scoring.changes.rules.loss import MOST_LINES, RESTORE, Loss, opening, place, quote
from scoring.changes.search import tests_that_mention, words_in
from scoring.common.classes import lazy
from scoring.facts.origin import OBSERVED, PRODUCT
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import chain
from scoring.report import Action, GapKind, Verdict
from scoring.report.changes import DROPPED, Side
from scoring.report.prose import join, say
from scoring.repository.modules import Definition
from scoring.verdicts.judge import Judge
from scoring.worthiness.catalog import RULES

MOST_TWIN_FILES = 4
# The share of a test's signs, or of its title, that another needs in order to have taken its place.
REWRITTEN, RETITLED, TWIN = 0.6, 0.6, 0.9
HANDED_OVER = 0.3
# Of the two shares together: for a test that also makes the very same calls, and for the best match in a rewrite.
SAME_TEST, REPLACED = 0.8, 0.4


class Neighbours:
    """The tests that one file had, and the tests that the change adds or edits anywhere."""

    def __init__(self, path: str, comparison: Comparison) -> None:
        self._comparison, self._base, self._head = comparison, comparison.sides.base, comparison.sides.head
        own = [profile(test, self._base) for test in self._base.tests(path)]
        self.titles, self.signs = Rarity(one.title for one in own), Rarity(one.signs for one in own)
        self._path, self._now = path, comparison.sides.new_paths.get(path)

    @lazy
    def handed_over(self) -> set[str]:
        """The signs that the file now has outside its tests, as where it hands its cases to a shared suite."""
        return signs_outside_tests(self._now or "", self._head) - signs_outside_tests(self._path, self._base)

    @lazy
    def grown(self) -> dict[TestFacts, Profile]:
        """Those that are new, or have gained checks, rows or calls."""
        return {test: profile(test, self._head) for test in self._comparison.fresh if self._grew(test)}

    @lazy
    def added(self) -> dict[TestFacts, Profile]:
        return {test: its for test, its in self.grown.items() if test not in self._comparison.was}

    def _grew(self, test: TestFacts) -> bool:
        old = self._comparison.was.get(test)
        if old is None:
            return True
        now, before = terms_of(test, self._head), terms_of(old, self._base)
        is_larger = len(now.all) > len(before.all) or len(now.rows) > len(before.rows) or now.actions > before.actions
        return is_larger or (test.has(Trait.PARAMETRISED) and not old.has(Trait.PARAMETRISED))


class Drop:
    """A test that the change has under no name, text or place that pairing knows."""

    def __init__(self, test: TestFacts, neighbours: Neighbours, comparison: Comparison, features: Features) -> None:
        self._test, self._neighbours, self._comparison, self._features = test, neighbours, comparison, features
        self._base, self._head = comparison.sides.base, comparison.sides.head
        self._own, self._terms = profile(test, self._base), terms_of(test, self._base)
        self._title, self._signs = neighbours.titles.weigh(self._own.title), neighbours.signs.weigh(self._own.signs)

    def heir(self) -> TestFacts | None:
        """A new test that is this one under another name."""
        shares = {test: self._likeness(its) for test, its in self._neighbours.added.items()}
        best = max(shares, key=shares.__getitem__, default=None)
        if best is None or shares[best] < SAME_TEST or not self._terms.actions:
            return None
        return best if terms_of(best, self._head).actions == self._terms.actions else None

    def _likeness(self, other: Profile) -> float:
        return self._title.share_in(other.title) + self._signs.share_in(other.signs)

    def loss(self, others: Collection["Drop"]) -> Loss | None:
        """`others` are all that its file lost. Where most tests of the same code went with a feature, it did too."""
        test = self._test
        if not self._was_about_the_product() or self._was_succeeded() or self._fate is not Fate.REMAINS:
            return None
        kin = [other._fate for other in others if other._subject is self._subject]
        if kin.count(Fate.WENT) > kin.count(Fate.REMAINS) or self._was_replaced(others):
            return None
        if self._has_twin(self._comparison.after) or self._was_worthless() or self._has_twin(self._elsewhere()):
            return None
        subject = self._subject
        still = say("{} is still here", subject.full_name) if subject else say("what it drove is still here")
        reason = join([say("The test is gone"), still, say("and no other test was found to take over.")], ", ")
        before = quote([test.site])
        if test.site.end_line - test.site.line >= MOST_LINES:
            before = f"{opening(test.site)}\n…\n{quote(check.anchor or check.site for check in test.real_checks)}"
        at = place(test.site, Side.BASE)
        return Loss(DROPPED, test, None, at, before, "", join([reason, RESTORE]), (), cause=test.file)

    def _was_about_the_product(self) -> bool:
        test = self._test
        is_lost = any(gap.kind is GapKind.IMPORT for gap in test.gaps) and not test.is_black_box
        is_its_own = not test.has(Trait.BORROWED, Trait.OVERRIDES)
        is_firm = not all(term.is_loose for term in self._terms.own)
        return is_firm and bool(test.origin & (PRODUCT | OBSERVED)) and is_its_own and not is_lost

    def _was_worthless(self) -> bool:
        """It could not fail, or an audit would have said that it can go."""
        report = Judge(self._base).report(self._test)
        doomed = any(one.proposes is Verdict.DELETE or RULES[one.rule].cannot_fail for one in report.findings)
        return doomed or report.action is Action.REVIEW

    @lazy
    def _subject(self) -> Definition | None:
        checked = (link.definition for check in self._test.real_checks for link in chain(check.subject))
        called = (call.definition for call in reversed(self._test.body_calls))
        found = list(filter(None, (*checked, *called, *self._test.reached)))
        titled = (one for one in found if one.top.name in self._test.full_name)  # as against a wrapper of it
        return next(titled, None) or next(iter(found), None)

    @lazy
    def _fate(self) -> Fate:
        test, comparison = self._test, self._comparison
        if self._features.lost_code(test.reached) or any(map(self._is_denied_by, self._neighbours.added)):
            return Fate.WENT
        staying = comparison.marks_staying(comparison.sides.new_paths.get(test.file))
        return self._features.fate(test, test.real_checks, values_in(test), staying)

    def _was_succeeded(self) -> bool:
        """The change rewrites it, splits it, merges it into another, or moves it in beside the code."""
        if len(self._own.title) > 1 and self._features.gain_of(self._test.title) > 0:
            return True
        if self._signs.share_in(self._neighbours.handed_over) >= HANDED_OVER:
            return True
        together: set[str] = set()
        for test, its in self._neighbours.grown.items():
            is_titled_alike = test not in self._comparison.was and self._title.share_in(its.title) >= RETITLED
            if is_titled_alike and (self._own.meets(its) or len(self._own.title & its.title) > 1):
                return True
            if self._own.meets(its):
                if self._signs.share_in(its.signs) >= REWRITTEN or self._expects_anew(test):
                    return True
                together |= its.signs
        return self._signs.share_in(together) >= TWIN

    def _was_replaced(self, others: Collection["Drop"]) -> bool:
        """A new test is somewhat like it, and more so than like any other that went. So each excuses only one."""
        for its in self._neighbours.added.values():
            is_like = len(self._own.title & its.title) > 1 and self._likeness(its) >= REPLACED
            if is_like and max(others, key=lambda drop: drop._likeness(its)) is self:
                return True
        return False

    def _expects_anew(self, test: TestFacts) -> bool:
        """A new test checks the same values, however: after the same calls, merged, or for a table."""
        if test in self._comparison.was:
            return False
        theirs = terms_of(test, self._head)
        old, new = ({one.subject for one in terms.demands() if not one.incidental} for terms in (self._terms, theirs))
        if test.has(Trait.PARAMETRISED) and not theirs.rows and test.file == self._test.file:
            return True  # its table was not read, and may hold anything
        if theirs.rows:
            return {(one.outline, one.path) for one in old} <= {(one.outline, one.path) for one in new}
        mine, its = {one.source for one in old}, {one.source for one in new}
        if mine == its and self._terms.actions == theirs.actions:
            return True
        return mine < its and self._terms.actions < theirs.actions and sets_the_scene_of(test, self._test, self._head)

    def _is_denied_by(self, test: TestFacts) -> bool:
        """A new test sets up nothing that this one did not, and wants the opposite."""
        denies = Knowledge(terms_of(test, self._head).demands()).denies
        return any(map(denies, self._terms.demands())) and sets_the_scene_of(self._test, test, self._base)

    def _has_twin(self, others: Sequence[TestFacts]) -> bool:
        profiles = {test: its for test in others if test.counts and self._own.meets(its := profile(test, self._head))}
        elsewhere = (its for test, its in profiles.items() if test.file != self._test.file)
        if any(test.full_name == self._test.full_name for test in profiles):
            return True
        if any(its.title == self._own.title or self._signs.share_in(its.signs) >= TWIN for its in elsewhere):
            return True
        terms = (terms_of(test, self._head) for test in profiles if sets_the_scene_of(test, self._test, self._head))
        return _cover([theirs for theirs in terms if self._terms.actions <= theirs.actions], self._terms)

    def _elsewhere(self) -> list[TestFacts]:
        """The tests of the untouched files that have most of its words."""
        head, test = self._head, self._test
        words = {sign for sign in self._own.signs if sign.isidentifier()} | self._own.code
        found = tests_that_mention(head, {one.name for one in test.reached} or words, near=test.file)
        paths = [path for path in found if path not in self._comparison.paths]
        weights = self._neighbours.signs.weigh(words)
        paths.sort(key=lambda path: -weights.share_in(words_in(head, path)))
        return [other for path in paths[:MOST_TWIN_FILES] for other in tests_in(head, path)]


def _cover(others: Sequence[Terms], terms: Terms) -> bool:
    """These tests make its calls, and between them demand all that it did."""
    known = Knowledge(demand for other in others for demand in other.demands(optional=True))
    same = {term.wording for other in others for term in other.all}
    wanted = (demand for term in terms.own if term.wording not in same for demand in term.demands)
    return bool(others) and all(known.implies(demand) for demand in wanted if not demand.incidental)
