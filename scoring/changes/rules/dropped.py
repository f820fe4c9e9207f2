"""`dropped-test`: a test is gone, the code that it tested remains, and no other test took over.

A successor may be written in any terms, so not to find one shows little. Either no test names any more something that
this one did and the product still has, or the test was cut out and left a gap.
"""

from collections.abc import Callable, Sequence
from operator import attrgetter

from scoring.changes.comparison import Comparison, tests_in
from scoring.changes.demands.order import Knowledge
from scoring.changes.demands.subjects import Subject
from scoring.changes.demands.terms import Terms, terms_of
from scoring.changes.marks import supplied, tokens, values_in
from scoring.changes.product.features import Evidence, Fate, Features, is_staged
from scoring.changes.product.tested import Wording, near_in_file
from scoring.changes.rules.likeness import profile, rarity_in, sets_the_scene_of
from scoring.changes.rules.loss import MOST_LINES, RESTORE, Loss, opening, place, quote, shortened
from scoring.changes.search import support_that_mentions, tests_that_mention, words_in
from scoring.common.classes import lazy
from scoring.facts.events import Effect
from scoring.facts.origin import OBSERVED, PRODUCT
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import chain
from scoring.report import Action, GapKind, Verdict
from scoring.report.changes import DROPPED, Side
from scoring.report.prose import Prose, join, say
from scoring.repository.modules import Definition
from scoring.verdicts.judge import Judge
from scoring.worthiness.catalog import RULES

MOST_TWIN_FILES = 4
# The share of a test's signs, or of its title, that must live on for it to have been succeeded.
REWRITTEN, RETITLED, NEAR_TWIN, TWIN = 0.6, 0.6, 0.8, 0.9
SAME_TEST = 0.8  # of the two shares together, for a test that also makes the very same calls
_ON_A_PAGE = (Effect.RENDER, Effect.BROWSER)


class Drop:
    """A test that the change has under no name, text or place that pairing knows."""

    def __init__(self, test: TestFacts, comparison: Comparison, features: Features) -> None:
        self._test, self._comparison, self._features = test, comparison, features
        self._base, self._head = comparison.sides.base, comparison.sides.head
        self._own, self._terms = profile(test, self._base), terms_of(test, self._base)
        self._now = comparison.sides.new_paths.get(test.file)
        titles, self._rarity = rarity_in(test.file, self._base)
        self._title, self._signs = titles.weigh(self._own.title), self._rarity.weigh(self._own.signs)

    def heir(self) -> TestFacts | None:
        """A new test of its file that is this one under another name."""
        added = ((test, profile(test, self._head)) for test in self._comparison.added if test.file == self._now)
        shares = {test: self._title.share_in(its.title) + self._signs.share_in(its.signs) for test, its in added}
        best = max(shares, key=shares.__getitem__, default=None)
        if best is None or shares[best] < SAME_TEST or not self._terms.actions:
            return None
        return best if terms_of(best, self._head).actions == self._terms.actions else None

    def loss(self) -> Loss | None:
        test = self._test
        if not self._was_about_the_product() or self._lives_on() or self._evidence.fate in (Fate.WENT, Fate.UNKNOWN):
            return None
        reason = self._unnamed() or (self._evidence.fate is Fate.REMAINS and (self._unsought() or self._gap()))
        if not reason or self._was_worthless():
            return None
        before = quote([test.site])
        if test.site.end_line - test.site.line >= MOST_LINES:
            head = next((line.strip() for line in test.site.text.split("\n") if test.title in line), opening(test.site))
            before = f"{shortened([head])}\n…\n{quote(check.anchor or check.site for check in test.real_checks)}"
        at, rationale = place(test.site, Side.BASE), join([say("The test is gone."), reason, RESTORE])
        return Loss(DROPPED, test, None, at, before, "", rationale, (), cause=test.file)

    def _unnamed(self) -> Prose | None:
        """Its code, if no test names that now."""
        subject = self._subject
        is_code = subject and (subject.is_code or subject.is_class)
        if subject and is_code and not any(map(self._tests_of, (subject, *near_in_file(subject, self._base)))):
            return say("{} is still here, and no test names it now.", subject.full_name)
        return None

    def _unsought(self) -> Prose | None:
        """A phrase that it looked for, if the code still has it and no test of that code does."""
        if self._now and self._test.effects:
            return None  # a page has the texts of all its states, and may no longer come to the one that was tested
        is_superseded = not self._now and not self._test.is_black_box
        if is_staged(self._test) and (is_superseded or (self._comparison.reshuffles and self._has_a_new_test())):
            return None  # another suite of its code may stage the same in other words
        given = supplied(self._test)
        for mark in sorted(self._evidence.witnesses):
            others = map(self._wording, self._tests_of(self._subject))
            if not any(other.has(mark) or other.spells(mark, given) for other in others):
                return say("The code still has {}, and no test of it looks for that now.", mark)
        return None

    def _has_a_new_test(self) -> bool:
        """Any new test of its code may stand for it."""
        subject = self._subject
        return subject is not None and any(_names(test, subject) for test in self._comparison.added)

    def _left_a_gap(self) -> bool:
        """No new test stands where it did. A file that goes whole has no such places."""
        comparison, line = self._comparison, self._test.site.line
        if comparison.reshuffles or self._now is None or self._has_a_new_test():
            return False
        kept = [(old.site.line, new.site.line) for new, old in comparison.was.items() if new.file == self._now]
        start = max((pair for pair in kept if pair[0] < line), default=(0, 0))[1]
        end = min((now for _, now in kept if now > start), default=float("inf"))
        return not any(test.file == self._now and start < test.site.line < end for test in comparison.added)

    def _gap(self) -> Prose | None:
        if not self._evidence.witnesses and not self._test.effects.isdisjoint(_ON_A_PAGE):
            return None  # a page outlives its parts
        if not self._left_a_gap() or self._has_twin(self._comparison.after) or self._has_twin(self._elsewhere()):
            return None
        subject = self._subject
        still = say("{} is still here", subject.full_name) if subject else say("What it drove is still here")
        return join([still, say("and no other test was found to take over.")], ", ")

    @lazy
    def _evidence(self) -> Evidence:
        test = self._test
        return self._features.fate(test, test.real_checks, values_in(test), self._comparison.marks_staying(self._now))

    def _lives_on(self) -> bool:
        """Under much the same title, or in its words: split, merged, in a table or where tests are not seen."""
        if any(test.is_black_box for test in self._comparison.fresh) and self._comparison.reshuffles:
            return True  # a test from outside may reach any code, and names none
        own, added = self._own, (profile(test, self._head) for test in self._comparison.added)
        alike = (its for its in added if own.meets(its) or len(own.title & its.title) > 1)
        if any(self._title.share_in(its.title) >= RETITLED for its in alike):
            return True
        is_inline = len(own.title) > 1 and self._features.gain_of(self._test.title) > 0
        return is_inline or self._signs.share_in(set(filter(self._comparison.says_less, own.signs))) <= 1 - REWRITTEN

    def _tests_of(self, code: Definition | None) -> set[str]:
        """The test files and helpers that name it after the change. An import that was left behind does not count."""

        def find() -> set[str]:
            names, changed = {code.name, code.top.name} if code else set(), self._comparison.paths
            tests = (test for test in self._comparison.after if not code or _names(test, code))
            untouched = set(support_that_mentions(self._head, names, self._test.file)).difference(changed)
            return untouched.union(test.file for test in tests)

        return self._head.remember(("tests of", code, self._test.file), find)

    def _wording(self, path: str) -> Wording:
        return self._head.remember(("wording", path), lambda: Wording([self._head.files.text(path)]))

    def _was_about_the_product(self) -> bool:
        test = self._test
        is_its_own = not test.has(Trait.BORROWED, Trait.OVERRIDES)
        is_firm = not all(term.is_loose for term in self._terms.own)
        return is_firm and bool(test.origin & (PRODUCT | OBSERVED)) and is_its_own and not misses_an_import(test)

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

    def _has_twin(self, others: Sequence[TestFacts]) -> bool:
        profiles = {test: its for test in others if test.counts and self._own.meets(its := profile(test, self._head))}
        elsewhere = (its for test, its in profiles.items() if test.file != self._test.file)
        if any(test.full_name == self._test.full_name for test in profiles):
            return True
        if any(its.title == self._own.title or self._signs.share_in(its.signs) >= TWIN for its in elsewhere):
            return True
        alike = (test for test, its in profiles.items() if self._signs.share_in(its.signs) >= NEAR_TWIN)
        if any(_cover([terms_of(test, self._head)], self._terms, attrgetter("outline")) for test in alike):
            return True  # it wants the same of the same code, and differs in a slight input
        terms = (terms_of(test, self._head) for test in profiles if sets_the_scene_of(test, self._test, self._head))
        return _cover(
            [theirs for theirs in terms if self._terms.actions <= theirs.actions], self._terms, attrgetter("source")
        )

    def _elsewhere(self) -> list[TestFacts]:
        """The tests of the untouched files that have most of its words."""
        head, test = self._head, self._test
        words = {sign for sign in self._own.signs if sign.isidentifier()} | self._own.code
        found = tests_that_mention(head, {one.name for one in test.reached} or words, near=test.file)
        paths = [path for path in found if path not in self._comparison.paths]
        weights = self._rarity.weigh(words)
        paths.sort(key=lambda path: -weights.share_in(words_in(head, path)))
        return [other for path in paths[:MOST_TWIN_FILES] for other in tests_in(head, path)]


def misses_an_import(test: TestFacts) -> bool:
    """One that it names in a text, too, is of a module that it writes itself."""
    missing = (tokens(gap.subject) for gap in test.gaps if gap.kind is GapKind.IMPORT)
    return not test.is_black_box and not all(supplied(test).issuperset(words) for words in missing)


def _names(test: TestFacts, code: Definition) -> bool:
    return any(one.name == code.name for one in test.reached) or code.name in test.site.text


def _cover(others: Sequence[Terms], terms: Terms, source_of: Callable[[Subject], str]) -> bool:
    """Between them, these tests demand all that it did."""
    known = Knowledge((demand for other in others for demand in other.demands(optional=True)), source_of)
    same = {term.wording for other in others for term in other.all}
    wanted = (demand for term in terms.own if term.wording not in same for demand in term.demands)
    return bool(others) and all(known.implies(demand) for demand in wanted if not demand.incidental)
