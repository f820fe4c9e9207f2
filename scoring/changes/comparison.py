"""The tests on both sides of a change, and which became which."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from scoring.changes.excluded import edits_settings
from scoring.changes.marks import marks_in, tokens
from scoring.changes.pairing import Before, pair
from scoring.changes.search import tests_that_mention
from scoring.changes.sides import Sides, changed_definitions, text_of
from scoring.common.classes import lazy
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.repository.modules import Definition, is_support_path
from scoring.snapshot import Change
from scoring.syntax import nodes as n

MOST_CALLERS = 12  # untouched test files that are compared for the sake of a changed helper
MANY_GONE, A_TEST = 4, 20  # tests, and words
MOST_BESIDE = 40  # changed helpers and files of cases that a test may have moved to
_MAY_CHECK = re.compile(r"(?i)assert|expect|should|require\.|raise|throw|fail|fatal|errorf|skip")


class Comparison:
    def __init__(self, sides: Sides, test_files: Collection[str]) -> None:
        """`test_files` are the changed paths, old and new, that hold tests."""
        self.sides, self._test_files, head = sides, test_files, sides.head
        changes = [change for change in sides.changes if change.path in test_files or change.old_path in test_files]
        sides.prefetch_with_code(changes)
        self._changes = dict.fromkeys(changes)
        self.paths = sorted({change.path for change in changes if change.path and change.path in test_files})
        # A file that cannot be read now has not lost its tests.
        kept = [one for one in changes if one.path not in self.paths or head.module(one.path or "")]
        earlier = [(one.old_path, one.path) for one in kept if one.old_path and one.old_path in test_files]
        self.before = [Before(test, new) for old, new in earlier for test in self._earlier_tests(old)]
        self.after = [test for path in self.paths for test in tests_in(head, path)]
        self.was = pair(self.before, self.after)

    def _earlier_tests(self, path: str) -> list[TestFacts]:
        head, base = self.sides.head, self.sides.base
        language = head.language(path)
        if len(self.sides.changes) > 1 or (language and language.packages_span_files):
            return tests_in(base, path)
        head.work_on(path)  # nothing else differs, so the set-up that the head has read serves both
        return base.about(path, "tests", lambda: head.tests_in(path, base.files.read(path)))

    @property
    def may_ease(self) -> bool:
        """False for a change that only adds tests, none of which has a switch that could hide another."""
        edits = any(test in self.was or test.switches for test in self.fresh)
        return edits or bool(self.gone or self._helpers) or edits_settings(self.sides)

    @lazy
    def gone(self) -> list[Before]:
        kept = set(self.was.values())
        return [old for old in self.before if old.test not in kept]

    @lazy
    def fresh(self) -> list[TestFacts]:
        """The tests that the change adds, or that may do something else than before."""
        return [test for test in self.after if test not in self.was or self._may_differ(test, self.was[test])]

    def marks_staying(self, path: str | None) -> set[str]:
        """The names and texts that the tests of a file use after the change."""
        tests = (test for test in self.after if test.file == path and test.counts)
        return self.sides.head.remember(("marks", path), lambda: set[str]().union(*map(marks_in, tests)))

    @lazy
    def added(self) -> list[TestFacts]:
        return [test for test in self.after if test not in self.was]

    def says_less(self, text: str) -> bool:
        """The changed tests and helpers have some word of it less often than they did."""
        old, new = self._words
        return any(new[word] < old[word] for word in tokens(text))

    @lazy
    def reshuffles(self) -> bool:
        """Many tests go or move, and others are written: what became of any one cannot be told."""
        moved = sum(self.sides.new_paths.get(old.file) != new.file for new, old in self.was.items())
        return len(self.gone) + moved >= MANY_GONE and (self._words[1] - self._words[0]).total() >= A_TEST

    @lazy
    def _words(self) -> tuple[Counter[str], Counter[str]]:
        sides = self.sides
        beside = (one for one in sides.changes if is_support_path(one.path or "") and one not in self._changes)
        changes = [*self._changes, *islice(beside, MOST_BESIDE)]
        sides.prefetch(changes)
        old = Counter(word for one in changes for word in tokens(sides.base.files.text(one.old_path or "")))
        return old, Counter(word for one in changes for word in tokens(sides.head.files.text(one.path or "")))

    def _may_differ(self, test: TestFacts, old: TestFacts) -> bool:
        return test.signal != old.signal or bool(self._helpers) or self._around(test) != self._around(old)

    def _around(self, test: TestFacts) -> bytes:
        """The text of a test's file, less its tests."""
        module = test.site.module

        def cut() -> bytes:
            tests = (*self.after, *(old.test for old in self.before))
            spans = sorted((one.site.node.start, one.site.node.end) for one in tests if one.site.module is module)
            starts, ends = [0, *(end for _, end in spans)], [*(start for start, _ in spans), None]
            rest = b"".join(module.source.data[start:end] for start, end in zip(starts, ends, strict=True))
            return rest.translate(None, b" \t\n;")

        return self.sides.head.remember(("around", module), cut)

    @lazy
    def _helpers(self) -> list[Change]:
        edited = (change for change in self.sides.changes if change.path and change.old_path)
        tested = {test.file for test in (*self.after, *(old.test for old in self.before))}
        paths = ((change.path or "", change) for change in edited if change.path not in tested)
        return [change for path, change in paths if is_support_path(path) and self.sides.head.language(path)]

    def pairs(self) -> Iterator[tuple[TestFacts, TestFacts]]:
        """Old and new, with the tests in untouched files that use a changed helper."""
        yield from ((self.was[test], test) for test in self.fresh if test in self.was)
        for path in self._callers():
            old, new = tests_in(self.sides.base, path), tests_in(self.sides.head, path)
            was = pair([Before(test, path) for test in old], new)
            yield from ((was[test], test) for test in new if test in was)

    def _callers(self) -> list[str]:
        found: dict[str, None] = {}
        for change in self._helpers:
            changed = changed_definitions(self.sides, change)
            names = {old.name for old, new in changed if old and _may_matter(old, new)}
            if names and change.path:
                names |= _users(self.sides.head.definitions(change.path), names)
                found |= dict.fromkeys(tests_that_mention(self.sides.head, names, near=change.path))
        return [path for path in found if path not in self._test_files][:MOST_CALLERS]


def tests_in(project: Project, path: str) -> list[TestFacts]:
    project.work_on(path)
    return project.tests(path)


def _may_matter(old: Definition, new: Definition) -> bool:
    return type(old.node) is n.Sequence or bool(_MAY_CHECK.search(text_of(old) + text_of(new)))


def _users(definitions: Sequence[Definition], names: Iterable[str]) -> set[str]:
    """The helpers of the same file that name one of these."""
    mention = re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b")
    return {one.name for one in definitions if mention.search(text_of(one))}
