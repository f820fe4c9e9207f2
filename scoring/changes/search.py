"""Finds files by their text, nearest first, within what one audit can afford to read."""

import re
from collections.abc import Collection, Iterable
from itertools import takewhile

from scoring.changes.marks import tokens
from scoring.facts.project import Project
from scoring.repository.files import is_vendored
from scoring.repository.modules import is_support_path

MOST_READ, MOST_FETCHED = 3000, 100  # files in one search: at hand, and from a remote snapshot
_WORD = re.compile(r"[^\W\d]\w*")
_NAME_PART = re.compile(r"[a-z]{3,}")


def most_to_read(project: Project) -> int:
    return MOST_FETCHED if project.files.remote else MOST_READ


def words_in(project: Project, path: str) -> frozenset[str]:
    return project.remember(("words in", path), lambda: frozenset(_WORD.findall(project.files.text(path))))


def code_like(project: Project, path: str) -> list[str]:
    """The repository's files in the same language."""
    language = project.language(path)

    def find() -> list[str]:
        same = (one for one in project.files.paths if project.language(one) is language)
        return sorted(one for one in same if not is_vendored(one))

    return project.remember(("code in", language), find)


def nearest_first(paths: Iterable[str], near: str) -> list[str]:
    """By the words that their names share, then by their folders."""
    folders, words = near.split("/"), _name_parts(near)

    def distance(path: str) -> tuple[int, int]:
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(folders, path.split("/"), strict=False))
        return -len(words & _name_parts(path)), -len(list(shared))

    return sorted(paths, key=distance)


def _name_parts(path: str) -> set[str]:
    return set(_NAME_PART.findall(path.rpartition("/")[2].rpartition(".")[0].lower())) - {"test", "tests", "spec"}


def _support_near(project: Project, near: str) -> list[str]:
    def neighbours() -> list[str]:
        support = filter(is_support_path, code_like(project, near))
        return nearest_first(support, near)[: most_to_read(project)]

    return project.remember(("test files near", near), neighbours)


def support_that_mentions(project: Project, names: Collection[str], near: str) -> list[str]:
    """The test files and helpers that have all of these names."""
    return [path for path in _support_near(project, near) if words_in(project, path).issuperset(names)]


def support_with_words(project: Project, words: Collection[str], near: str) -> list[str]:
    """The same for the words of a text, in any case: those that have at least half of them."""

    def lowered(path: str) -> frozenset[str]:
        return project.remember(("tokens in", path), lambda: frozenset(tokens(project.files.text(path))))

    return [path for path in _support_near(project, near) if 2 * len(lowered(path).intersection(words)) >= len(words)]


def tests_that_mention(project: Project, names: Collection[str], near: str) -> list[str]:
    """The test files that have any of them."""
    found = [path for path in _support_near(project, near) if not words_in(project, path).isdisjoint(names)]
    tests = set(project.select_tests(found))
    return [path for path in found if path in tests]
