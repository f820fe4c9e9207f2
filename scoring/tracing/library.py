"""Models of libraries, keyed by qualified name: the package, what a function is read from, and its own name.

Each of these is given as globs that spaces separate. A function of a library that no model calls inert is a gap.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import translate
from functools import lru_cache
from typing import NamedTuple, TypeVar

from scoring.common.classes import lazy
from scoring.facts.events import Effect
from scoring.facts.values import Own, Value
from scoring.tracing.interpreter import CallModel, Meaning, MemberModel

C = TypeVar("C", bound=CallModel)
M = TypeVar("M", bound=MemberModel)

LANGUAGE = "<language>"  # the package of the language's own globals
UNPLACED = "<unplaced>"  # that of a value that no dependency is known to have made
PRODUCT = "<product>"  # that of a name which the product declares
ANY_DEPENDENCY = "[!<]*"
ANY_LIBRARY = f"{ANY_DEPENDENCY} {LANGUAGE}"
ANY_OBJECT = f"{ANY_LIBRARY} {UNPLACED}"
ANYTHING = "*"
TOP = "<top>"  # what a global is read from


class _Globs:
    def __init__(self, globs: str) -> None:
        words = globs.split()
        self.wild = [word for word in words if "*" in word or "[" in word]
        self.exact = frozenset(words).difference(self.wild)
        self._endings = tuple(f".{word}" for word in self.exact)

    @lazy
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(map(translate, self.wild)))

    def match(self, text: str) -> bool:
        return text in self.exact or bool(self.wild and self._pattern.match(text))

    def end(self, path: str) -> bool:
        """Whether the path matches, or ends in a dot and a name without wildcards."""
        return path in self.exact or (path != TOP and (path.endswith(self._endings) or self.match(path)))


class _Entry(NamedTuple):
    packages: _Globs
    names: _Globs
    holders: _Globs | None
    model: CallModel | None = None
    effects: tuple[Effect | None, ...] = ()  # one, where it says anything of that
    is_inert: bool | None = None
    only_reads: bool = False
    answers: bool = False


class Library:
    """What is known of some packages. `on` narrows an entry to functions that are read from such a path."""

    def __init__(self, packages: str) -> None:
        self._packages = _Globs(packages)
        self.entries: list[_Entry] = []
        self.members: dict[str, MemberModel] = {}

    def _entry(self, names: str, on: str | None, of: str | None) -> _Entry:
        return _Entry(self._packages if of is None else _Globs(of), _Globs(names), None if on is None else _Globs(on))

    def function(self, names: str, on: str | None = None, of: str | None = None) -> Callable[[C], C]:
        """Plays these functions. `of` gives other packages than the library's, for names that tell enough."""

        def register(model: C) -> C:
            self.entries.append(self._entry(names, on, of)._replace(model=model))
            return model

        return register

    def member(self, names: Iterable[str]) -> Callable[[M], M]:
        """Plays the reading of these members, from any object."""

        def register(model: M) -> M:
            self.members.update(dict.fromkeys(names, model))
            return model

        return register

    def effect(self, effect: Effect, names: str = "*", on: str | None = None, of: str | None = None) -> None:
        self.entries.append(self._entry(names, on, of)._replace(effects=(effect,)))

    def no_effect(self, names: str = "*", on: str | None = None, of: str | None = None) -> None:
        """An exception to a later `effect`."""
        self.entries.append(self._entry(names, on, of)._replace(effects=(None,)))

    def inert(self, names: str = "*", on: str | None = None, of: str | None = None) -> None:
        """These check nothing."""
        self.entries.append(self._entry(names, on, of)._replace(is_inert=True))

    def may_check(self, names: str = "*", on: str | None = None, of: str | None = None) -> None:
        """An exception to a later `inert`."""
        self.entries.append(self._entry(names, on, of)._replace(is_inert=False))

    def only_reads(self, names: str, on: str | None = None) -> None:
        self.entries.append(self._entry(names, on, None)._replace(only_reads=True))

    def answers(self, names: str, on: str | None = None, of: str | None = None) -> None:
        """These give a yes or a no, and do nothing else."""
        self.entries.append(self._entry(names, on, of)._replace(answers=True))


class Catalogue:
    """A language's libraries. Where several speak of one function, the earlier one goes first."""

    def __init__(self, *libraries: Library) -> None:
        self._entries = [entry for library in libraries for entry in library.entries]
        self.members: Mapping[str, MemberModel] = {
            name: model for library in reversed(libraries) for name, model in library.members.items()
        }
        self._of_package = lru_cache(maxsize=1_000)(self._find_of_package)
        self._by_name = lru_cache(maxsize=50_000)(self._find_by_name)
        self._by_path = lru_cache(maxsize=50_000)(self._find)

    def meaning(self, callee: Value) -> Meaning:
        package = callee.package
        if not package:
            package = LANGUAGE if package is not None else PRODUCT if type(callee) is Own else UNPLACED
        return self._by_path(package, callee.name, callee.path)

    def _find_of_package(self, package: str) -> list[_Entry]:
        return [entry for entry in self._entries if entry.packages.match(package)]

    def _find_by_name(self, package: str, name: str) -> tuple[Meaning | None, list[_Entry]]:
        """No meaning where that depends on the rest of the path."""
        entries = [
            one
            for one in self._of_package(package)
            if name in one.names.exact or (one.names.wild and one.names.match(name))
        ]
        return None if any(entry.holders for entry in entries) else _combined(entries), entries

    def _find(self, package: str, name: str, path: str) -> Meaning:
        meaning, entries = self._by_name(package, name)
        holder = path.rpartition(".")[0] if "." in path else TOP
        return meaning or _combined([entry for entry in entries if entry.holders is None or entry.holders.end(holder)])


def _combined(entries: Sequence[_Entry]) -> Meaning:
    meaning = Meaning([entry.model for entry in entries if entry.model])
    for entry in reversed(entries):
        meaning.effect = entry.effects[0] if entry.effects else meaning.effect
        meaning.is_inert = meaning.is_inert if entry.is_inert is None else entry.is_inert
        meaning.only_reads |= entry.only_reads
        meaning.answers |= entry.answers
    return meaning
