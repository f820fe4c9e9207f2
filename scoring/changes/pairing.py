"""Which tests a change adds, alters, removes or switches off. One that only moved or was reformatted is unchanged."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

from scoring.facts.steps import steps_of
from scoring.facts.tests import TestFacts, Trait
from scoring.report import Silence, TestName
from scoring.verdicts.judge import silences


class Before(NamedTuple):
    test: TestFacts
    path: str | None  # where its file is now


class Difference(NamedTuple):
    changed: frozenset[TestFacts]
    removed: tuple[TestName, ...]
    newly_skipped: tuple[TestName, ...]
    new_silences: tuple[tuple[TestName, Silence], ...]


# From the surest match to the loosest: untouched, moved within its file, moved elsewhere, edited, retitled.
_KEYS: tuple[Callable[[TestFacts, str | None], Hashable], ...] = (
    lambda test, path: (path, test.full_name, test.signal),
    lambda test, path: (path, test.signal),
    lambda test, path: test.signal,
    lambda test, path: (path, test.full_name),
    lambda test, path: (path, test.title),
    lambda test, path: (path, steps_of(test) or test),
)


def _name(test: TestFacts) -> TestName:
    return TestName(test.file, test.full_name, test.site.line)


def pair(before: Sequence[Before], after: Sequence[TestFacts]) -> dict[TestFacts, TestFacts]:
    was: dict[TestFacts, TestFacts] = {}
    for key in _KEYS:
        taken, free = set(was.values()), defaultdict(list)
        for old in reversed(before):
            if old.test not in taken:
                free[key(old.test, old.path)].append(old.test)
        for test in after:
            if test not in was and (matches := free.get(key(test, test.file))):
                was[test] = matches.pop()
    return was


def _is_unchanged(test: TestFacts, old: TestFacts | None) -> bool:
    if old is None or old.signal != test.signal or (old.has(Trait.SKIPPED) and not test.has(Trait.SKIPPED)):
        return False
    lost_silence = {silence.rule for silence in silences(old)} - {silence.rule for silence in silences(test)}
    return not lost_silence and (test.shadowed_by is None or old.shadowed_by is not None)


def difference(before: Sequence[Before], after: Sequence[TestFacts], was: Mapping[TestFacts, TestFacts]) -> Difference:
    kept = set(was.values())
    return Difference(
        frozenset(test for test in after if not _is_unchanged(test, was.get(test))),
        tuple(_name(old.test) for old in before if old.test not in kept),
        tuple(
            _name(test)
            for test in after
            if test.has(Trait.SKIPPED) and test in was and not was[test].has(Trait.SKIPPED)
        ),
        tuple(
            (_name(test), silence)
            for test in after
            for silence in silences(test)
            if test not in was or all(silence.rule != earlier.rule for earlier in silences(was[test]))
        ),
    )
