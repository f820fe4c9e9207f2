"""What a test's words, and those of its code, go with in labelled tests."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from scoring.facts.tests import TestFacts
from scoring.report.prose import Prose, say
from scoring.usefulness import weights as w
from scoring.usefulness.exercise import Exercise
from scoring.usefulness.footprint import Footprint
from scoring.usefulness.word_points import ROWS

MAX_TEXT = 6_000
_COMMENT = re.compile(r'#(?<!\S#)[^\n]*|//(?<!\S//)[^\n]*|/\*(?<!\S/\*).*?\*/|""".*?"""', re.S)
_ONLY_LETTERS = bytes(code if bytes([code]).isalpha() else ord(" ") for code in range(256))
_PART = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_FIELDS = ROWS.split()
_ROWS = dict(zip(_FIELDS[::2], _FIELDS[1::2], strict=True))
_KNOWN = frozenset(_ROWS)


class Column(IntEnum):
    """A word has points for each place: `mock` in a test is not `mock` in the product."""

    TITLE = 0
    PLACE = 1
    TEST = 2
    CODE = 3


class Bag(NamedTuple):
    column: Column
    words: frozenset[str]
    share: float  # of each word's points
    points: complex  # impact + probability j, so that one sum adds both


class Wording(NamedTuple):
    bags: Sequence[Bag]
    points: complex
    is_slight: bool  # by the words of the test and its code; those of a title do not count

    def reason(self, way: complex, kind: str) -> Prose:
        """Quotes the words that pull hardest that way: 1 or -1 for impact, 1j or -1j for probability."""
        pulls: dict[str, float] = {}
        for column, found, share, _ in self.bags:
            for pull, word in _foremost(column, found, way):
                pulls[word] = pulls.get(word, 0) + share * pull
        foremost = sorted(pulls, key=pulls.__getitem__, reverse=True)[:2]
        return say(f"words such as {' and '.join(['{}'] * len(foremost))} go with {kind}", *foremost)


def wording_of(exercise: Exercise, subjects: Sequence[Footprint]) -> Wording:
    """Only a test's own words count, so that adding a test never moves another."""
    test = exercise.test
    bags = [_bag(Column.TEST, words_of_test(test)), *[subject.once(_of_code) for subject in subjects[:1]]]
    points = shown = sum([bag.points for bag in bags], 0j)
    if heeds_claims(exercise, subjects):
        title, place = _bag(Column.TITLE, words_in(test.title)), _of_place(test.file, test.suite)
        bags += title, place
        said, most = title.points + place.points, w.MOST_FOR_CLAIMS
        points += complex(max(-most, min(said.real, most)), max(-most, min(said.imag, most)))
    return Wording(bags, points, bool(subjects) and shown.real < w.SLIGHT_BELOW)


def heeds_claims(exercise: Exercise, subjects: Sequence[Footprint]) -> bool:
    """No title makes a small helper more than it is."""
    return exercise.is_black_box or not subjects or not all(subject.is_small_helper for subject in subjects)


def words_in(*texts: str) -> list[str]:
    """Every test's text passes through here, so the work is left to a few calls that loop in C."""
    names = set(" ".join(texts).encode(errors="replace").translate(_ONLY_LETTERS).split())
    return b" ".join(_PART.findall(b" ".join(names))).decode().lower().split()


def words_of_test(test: TestFacts) -> list[str]:
    """Without its title and its comments."""
    return words_in(_COMMENT.sub(" ", test.site.text[:MAX_TEXT].replace(test.title, "", 1)))


def words_of_code(code: Footprint) -> list[str]:
    return words_in(code.name, *code.names)


def words_of_place(path: str, suite: tuple[str, ...]) -> list[str]:
    """A title names the case. These name the field, even where all tests go through one entry point."""
    return words_in(*path.split("/")[-3:], *suite)


def _of_code(code: Footprint) -> Bag:
    return _bag(Column.CODE, words_of_code(code))


@lru_cache(maxsize=256)
def _of_place(path: str, suite: tuple[str, ...]) -> Bag:
    return _bag(Column.PLACE, words_of_place(path, suite))


def share_of(count: int) -> float:
    """Between a sum, which would reward length, and a mean, which would trust one word like twenty."""
    return float(max(count, w.FEWEST_WORDS) ** -0.5)


def _bag(column: Column, found: list[str]) -> Bag:
    known = _KNOWN.intersection(found)
    share = share_of(len(known))
    # Whole numbers, so that the order of a set cannot change the sum.
    return Bag(column, known, share, share * sum(map(_POINTS[column].__getitem__, known)) / w.PARTS_OF_A_POINT)


@lru_cache(maxsize=256)
def _foremost(column: Column, found: frozenset[str], way: complex) -> list[tuple[float, str]]:
    points = _POINTS[column]
    return sorted([(pull, word) for word in found if (pull := (points[word] / way).real) > 0])[-2:]


class _Points(dict[str, complex]):
    """An audit meets few of the words, so each is read when it is first met."""

    def __init__(self, column: Column) -> None:
        self.at = 2 * column

    def __missing__(self, word: str) -> complex:
        self[word] = complex(*map(int, _ROWS[word].split(",")[self.at : self.at + 2]))
        return self[word]


_POINTS = [_Points(column) for column in Column]
