"""What the tests that a change leaves still name and look for, seen from one that is gone."""

from scoring.changes.comparison import Comparison
from scoring.changes.marks import marks_in, supplied, tokens
from scoring.changes.product.tested import Wording
from scoring.changes.rules.likeness import profile
from scoring.changes.rules.successors import Succession
from scoring.changes.search import support_that_mentions, support_with_words
from scoring.common.classes import lazy
from scoring.facts.tests import TestFacts
from scoring.repository.modules import Definition


class Remaining:
    def __init__(self, gone: TestFacts, subject: Definition | None, comparison: Comparison, succession: Succession):
        self._test, self._subject, self._comparison, self._succession = gone, subject, comparison, succession
        self._head, self._handed_in = comparison.sides.head, supplied(gone)

    def name(self, code: Definition) -> bool:
        """By a test or a helper, after the change. An import that was left behind does not count."""
        naming = support_that_mentions(self._head, {code.name, code.top.name}, self._test.file)
        is_untouched = not set(naming).issubset(self._comparison.paths)
        return is_untouched or any(_names(test, code) for test in self._comparison.after)

    def include_a_new_one(self) -> bool:
        """Any new test of its code may stand for it."""
        subject = self._subject
        return subject is not None and any(_names(test, subject) for test in self._comparison.added)

    def lack(self, mark: str) -> bool:
        """The test did not hand it in, and no other test of its code has it. Nor has any test, if it is a phrase."""
        words = tokens(mark)
        if self._handed_in.issuperset(words) or any(other.has(mark) for other in self._others):
            return False
        return len(words) == 1 or not self.files_with(mark)

    def files_with(self, text: str) -> list[str]:
        """The test files and helpers that have it, or most of it, after the change."""
        given = self._handed_in
        paths = support_with_words(self._head, set(tokens(text)) - given or tokens(text), self._test.file)
        return [path for path in paths if self._wording(path).has(text) or self._wording(path).spells(text, given)]

    @lazy
    def _others(self) -> list[Wording]:
        """The words of the other tests of its code, with those of their tables and helpers."""
        subject = None if self._test.is_black_box else self._subject
        tests = (one for one in self._succession.others if (_names(one, subject) if subject else one.is_black_box))
        return [Wording([one.site.text, *marks_in(one), *profile(one, self._head).signs]) for one in tests]

    def _wording(self, path: str) -> Wording:
        return self._head.remember(("wording", path), lambda: Wording([self._head.files.text(path)]))


def _names(test: TestFacts, code: Definition) -> bool:
    return any(one.name == code.name for one in test.reached) or code.name in test.site.text
