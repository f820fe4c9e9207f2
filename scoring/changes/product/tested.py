"""The code that one test runs, as far as that can be told without running it."""

import re
from collections.abc import Collection, Iterable
from itertools import pairwise

from scoring.changes.marks import tokens
from scoring.changes.search import code_like, most_to_read
from scoring.changes.sides import Sides, text_of
from scoring.common.classes import lazy
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.repository.language import Located
from scoring.repository.modules import Definition, is_support_path

MOST_FILES, MOST_DEFINITIONS, MOST_WORDS = 40, 80, 40
_COMMENT = re.compile(r"^\s*(?:#|//|/?\*).*", re.M)


class Wording:
    """The words of some code, in order and in lower case."""

    def __init__(self, texts: Iterable[str]) -> None:
        code = _COMMENT.sub("", "\n".join(texts))
        self._words = f" {' '.join(tokens(code))} "

    def has(self, text: str) -> bool:
        return f" {' '.join(tokens(text))} " in self._words

    def spells(self, text: str, given: Collection[str], share: float = 0.5) -> bool | None:
        """Whether it has over that share of a text. Numbers, `given` words and words in another order say nothing."""
        every = tokens(text)[:MOST_WORDS]
        own = ["" if word[0].isdigit() or word in given else word for word in every]
        words = [word for word in own if len(word) > 2]
        if not words:
            return ((len(every) > 1 or text.isdigit()) and self.has(text)) or None
        pieces = [" ".join(pair) for pair in pairwise(own) if all(pair)] or words
        if sum(map(self.has, pieces)) > share * len(pieces):
            return True
        return None if len(words) < 3 and all(map(self.has, words)) else False


class Tested:
    def __init__(self, reached: tuple[Definition, ...], sides: Sides) -> None:
        """`reached` is what the test names, as it was before the change."""
        self._reached, self._sides = reached, sides
        self.own_files = list(dict.fromkeys(one.file for one in reached))

    @lazy
    def parts(self) -> list[Definition]:
        """It and what it names in its own files. A class stands for the members that it keeps."""
        found = dict.fromkeys(self._reached)
        for old in (one for one in self._reached if one.module and one.file in self._sides.new_paths):
            if old.is_class:
                del found[old]
                found |= dict.fromkeys(filter(self._sides.successor, old.members.values()))
            else:
                found |= dict.fromkeys(one for one in _named_beside(old, self._sides.base) if not one.is_class)
        return list(found)

    @lazy
    def _used(self) -> list[Definition]:
        """It, what that names, and so on."""
        base, found = self._sides.base, [one.top for one in self._reached]
        for one in found:
            if len(found) < MOST_DEFINITIONS and one.module:
                named = (other.top for part in (one, *one.members.values()) for other in base.references(part)[0])
                found += [other for other in dict.fromkeys(named) if other not in found]
        return found

    @lazy
    def files(self) -> list[str] | None:
        """Its own, those that they import, and so on. None where they are too many, or cannot be told."""
        base, found = self._sides.base, list(self.own_files)
        for module in filter(None, map(base.module, found)):
            imported = (base.locate(module, one.module) for one in module.imports)
            paths = [one.path for one in imported if isinstance(one, Located)]
            paths += [one.file for one in self._used if one.module]  # a package may need no import
            found += [path for path in dict.fromkeys(paths) if path not in found]
            if len(found) > MOST_FILES:
                return None
        return found if any(one.is_code or one.is_class for one in self._reached) else None

    @lazy
    def wording(self) -> Wording:
        """After the change: of all that it comes to."""
        now = filter(None, map(self._sides.successor, self._used))
        return Wording(text_of(one) or self._sides.head.files.text(one.file) for one in now)

    @lazy
    def file_wording(self) -> Wording:
        """Of its own files, whose other code may feed it in ways that are not followed."""
        return Wording(
            self._sides.head.files.text(self._sides.new_paths.get(path, path) or "") for path in self.own_files
        )


def whole_product(test: TestFacts, project: Project) -> Wording:
    """For a test that drives it from outside. Empty where there is too much to read."""

    def read() -> Wording:
        paths = [path for path in code_like(project, test.file) if not is_support_path(path)]
        paths = paths if len(paths) <= most_to_read(project) else []
        project.files.prefetch(paths)
        return Wording((*paths, *map(project.files.text, paths)))  # a route may be a file's name

    return project.remember(("product", project.language(test.file)), read)


def _siblings(code: Definition, project: Project) -> list[Definition]:
    return [*project.definitions(code.file), *(code.owner.members.values() if code.owner else ())]


def _named_beside(code: Definition, project: Project) -> list[Definition]:
    return [one for one in _siblings(code, project) if one.name in project.code(code).names]


def near(code: Definition, project: Project) -> list[Definition]:
    """What it wraps, and the code of its file that uses it. A test of that may do the work of its own."""
    is_one_call = project.code(code).statements == 1 and len(project.code(code).calls) == 1
    handed_to = [one for one in project.references(code)[0] if one.is_code] if is_one_call else []
    users = (one for one in _siblings(code, project) if one.is_code and code.name in project.code(one).names)
    return [*handed_to, *users, *(one for one in _named_beside(code, project) if one.is_code or one.is_class)]
