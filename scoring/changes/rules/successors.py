"""What may have taken over from a test that is gone: an heir, a rewrite, a twin, or a new test in its place."""

import re
from collections.abc import Callable, Sequence
from operator import attrgetter

from scoring.changes.comparison import Comparison, tests_in
from scoring.changes.demands.order import Knowledge
from scoring.changes.demands.subjects import Subject
from scoring.changes.demands.terms import Terms, terms_of
from scoring.changes.marks import texts_sought_by, tokens
from scoring.changes.product.features import Features
from scoring.changes.rules.likeness import profile, rarity_in, sets_the_scene_of
from scoring.changes.search import tests_that_mention, words_in
from scoring.common.classes import lazy
from scoring.facts.tests import TestFacts
from scoring.repository.modules import Definition

MOST_TWIN_FILES = 4
A_SENTENCE = 5  # words
# The share of a test's signs, or of its title, that must live on for it to have been succeeded.
REWRITTEN, RETITLED, NEAR_TWIN, TWIN = 0.6, 0.6, 0.8, 0.9
SAME_TEST = 0.8  # of the two shares together, for a test that also makes the very same calls


class Succession:
    def __init__(self, test: TestFacts, comparison: Comparison, features: Features) -> None:
        self._test, self._comparison, self._features = test, comparison, features
        base, self._head = comparison.sides.base, comparison.sides.head
        self._own, self._terms = profile(test, base), terms_of(test, base)
        self._now = comparison.sides.new_paths.get(test.file)
        titles, self._rarity = rarity_in(test.file, base)
        self._title, self._signs = titles.weigh(self._own.title), self._rarity.weigh(self._own.signs)

    def heir(self) -> TestFacts | None:
        """A new test of its file that is this one under another name."""
        added = ((test, profile(test, self._head)) for test in self._comparison.added if test.file == self._now)
        shares = {test: self._title.share_in(its.title) + self._signs.share_in(its.signs) for test, its in added}
        best = max(shares, key=shares.__getitem__, default=None)
        if best is None or shares[best] < SAME_TEST or not self._terms.actions:
            return None
        return best if terms_of(best, self._head).actions == self._terms.actions else None

    def lives_on(self) -> bool:
        """Under much the same title, or in its words: split, merged, in a table or where tests are not seen."""
        if any(test.is_black_box for test in self._comparison.fresh) and self._comparison.reshuffles:
            return True  # a test from outside may reach any code, and names none
        own, added = self._own, (profile(test, self._head) for test in self._comparison.added)
        alike = (its for its in added if own.meets(its) or len(own.title & its.title) > 1)
        if any(self._title.share_in(its.title) >= RETITLED for its in alike):
            return True
        if self._keeps_its_title() or self._hands_on_its_text():
            return True
        return self._signs.share_in(set(filter(self._comparison.says_less, own.signs))) <= 1 - REWRITTEN

    def _keeps_its_title(self) -> bool:
        """Beside the product's code, or as a row of a table in its file."""
        title = self._test.title
        quoted = re.compile(f"['\"`]{re.escape(title)}['\"`]").findall
        was, now = self._test.site.module.source.data.decode(), self._head.files.text(self._now or "")
        is_a_row = len(quoted(now)) >= len(quoted(was)) > 0
        return len(self._own.title) > 1 and (is_a_row or self._features.gain_of(title) > 0)

    def _hands_on_its_text(self) -> bool:
        """A new test looks for a whole sentence that this one did, perhaps through other code."""
        sentences = {text for text in texts_sought_by(self._test) if len(tokens(text)) >= A_SENTENCE}
        return bool(sentences) and any(sentences <= texts_sought_by(test) for test in self._comparison.added)

    def left_a_gap(self) -> bool:
        """No new test stands where it did. A file that goes whole has no such places."""
        comparison, line = self._comparison, self._test.site.line
        if comparison.reshuffles or self._now is None:
            return False
        kept = [(old.site.line, new.site.line) for new, old in comparison.was.items() if new.file == self._now]
        start = max((pair for pair in kept if pair[0] < line), default=(0, 0))[1]
        end = min((now for _, now in kept if now > start), default=float("inf"))
        return not any(test.file == self._now and start < test.site.line < end for test in comparison.added)

    def was_overwritten(self, code: Definition) -> bool:
        """Its file now has other tests only, and no test that the change writes calls anything of its code's file."""
        comparison = self._comparison
        own = [test for test in comparison.after if test.file == self._now]
        called = (call.definition for test in comparison.fresh for call in test.body_calls if call.definition)
        is_other_code = all(test.reached and not test.is_black_box for test in own)
        is_all_new = bool(own) and all(test not in comparison.was for test in own)
        return is_all_new and is_other_code and all(one.file != code.file for one in called)

    def has_a_twin(self) -> bool:
        return self._has_twin(self._comparison.after) or self._has_twin(self._elsewhere)

    @property
    def others(self) -> list[TestFacts]:
        """The tests that remain in the changed files, and in the untouched ones that are most like it."""
        return [test for test in (*self._comparison.after, *self._elsewhere) if test.counts]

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

    @lazy
    def _elsewhere(self) -> list[TestFacts]:
        """The tests of the untouched files that have most of its words."""
        head, test = self._head, self._test
        words = {sign for sign in self._own.signs if sign.isidentifier()} | self._own.code
        found = tests_that_mention(head, {one.name for one in test.reached} or words, near=test.file)
        paths = [path for path in found if path not in self._comparison.paths]
        weights = self._rarity.weigh(words)
        paths.sort(key=lambda path: -weights.share_in(words_in(head, path)))
        return [other for path in paths[:MOST_TWIN_FILES] for other in tests_in(head, path)]


def _cover(others: Sequence[Terms], terms: Terms, source_of: Callable[[Subject], str]) -> bool:
    """Between them, these tests demand all that it did."""
    known = Knowledge((demand for other in others for demand in other.demands(optional=True)), source_of)
    same = {term.wording for other in others for term in other.all}
    wanted = (demand for term in terms.own if term.wording not in same for demand in term.demands)
    return bool(others) and all(known.implies(demand) for demand in wanted if not demand.incidental)
