"""What a test's words, and those of its code, go with in labelled tests."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from math import log2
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
    found: list[str]
    words: frozenset[str]  # those that have points
    share: float  # of each word's points
    points: complex  # impact + probability j, so that one sum adds both


class Wording(NamedTuple):
    bags: Sequence[Bag]
    points: complex
    bears_out: bool  # what a name or a route suggests, by the words of the test and its code and not of its title
    variety: float  # doublings of a usual test's words
    goes_further: bool  # it is not named after the code that it calls, so that is only its way in

    def reason(self, way: complex, kind: str) -> Prose:
        """Quotes the words that pull hardest that way: 1 or -1 for impact, 1j or -1j for probability."""
        pulls: dict[str, float] = {}
        for column, _, known, share, _ in self.bags:
            for pull, word in _foremost(column, known, way):
                pulls[word] = pulls.get(word, 0) + share * pull
        foremost = sorted(pulls, key=pulls.__getitem__, reverse=True)[:2]
        return say(f"words such as {' and '.join(['{}'] * len(foremost))} go with {kind}", *foremost)


def wording_of(exercise: Exercise, subjects: Sequence[Footprint]) -> Wording:
    """Only a test's own words count, so that adding a test never moves another."""
    test = exercise.test
    bags = [_of_test(test), *[subject.once(_of_code) for subject in subjects[:1]]]
    points = shown = sum([bag.points for bag in bags], 0j)
    goes_further = False
    if _heeds_claims(exercise, subjects):
        title, place = _bag(Column.TITLE, words_in(test.title)), _of_place(test.file, test.suite)
        bags += title, place
        said, most = title.points + place.points, w.MOST_FOR_CLAIMS
        points += complex(max(-most, min(said.real, most)), max(-most, min(said.imag, most)))
        goes_further = not subjects or bool(subjects[0].once(_own_words).difference(title.found, place.found))
    variety = log2((1 + min(len(bags[0].found), w.MOST_WORDS)) / w.USUAL_WORDS)
    bar = w.ROUTE_BORNE_OUT_FROM if exercise.is_black_box else w.CODE_BORNE_OUT_FROM
    return Wording(bags, points, shown.real >= bar, variety, goes_further)


def _heeds_claims(exercise: Exercise, subjects: Sequence[Footprint]) -> bool:
    """No title makes a small helper more than it is."""
    if exercise.is_black_box or not subjects or exercise.scene.steps > w.SMALL_HELPER_STEPS:
        return True
    return not all(subject.is_small_helper for subject in subjects)


def words_in(*texts: str) -> list[str]:
    """Every test's text passes through here, so the work is left to a few calls that loop in C."""
    names = set(" ".join(texts).encode(errors="replace").translate(_ONLY_LETTERS).split())
    return b" ".join(_PART.findall(b" ".join(names))).decode().lower().split()


def _of_test(test: TestFacts) -> Bag:
    """Without its title and its comments."""
    return _bag(Column.TEST, words_in(_COMMENT.sub(" ", test.site.text[:MAX_TEXT].replace(test.title, "", 1))))


def _own_words(code: Footprint) -> frozenset[str]:
    return frozenset(words_in(code.definition.name))


def _of_code(code: Footprint) -> Bag:
    return _bag(Column.CODE, words_in(code.name, *code.names))


@lru_cache(maxsize=256)
def _of_place(path: str, suite: tuple[str, ...]) -> Bag:
    """A title names the case. These name the field, even where all tests go through one entry point."""
    return _bag(Column.PLACE, words_in(*path.split("/")[-3:], *suite))


def share_of(count: int) -> float:
    """Between a sum, which would reward length, and a mean, which would trust one word like twenty."""
    return float(max(count, w.FEWEST_WORDS) ** -0.5)


def _bag(column: Column, found: list[str]) -> Bag:
    known = _KNOWN.intersection(found)
    share = share_of(len(known))
    # Whole numbers, so that the order of a set cannot change the sum.
    points = sum(map(_POINTS[column].__getitem__, known))
    return Bag(column, found, known, share, share * points / w.PARTS_OF_A_POINT)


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
