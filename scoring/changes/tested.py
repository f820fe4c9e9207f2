"""The code that one test runs, as far as that can be told without running it."""

import re
from collections.abc import Iterable

from scoring.changes.marks import tokens
from scoring.changes.sides import Sides, text_of
from scoring.common.classes import lazy
from scoring.facts.project import Project
from scoring.repository.language import Located
from scoring.repository.modules import Definition

MOST_FILES, MOST_DEFINITIONS = 40, 80
_COMMENT = re.compile(r"^\s*(?:#|//|/?\*).*", re.M)


class Wording:
    """The words of some code, in order and in lower case."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._words = f" {' '.join(tokens(_COMMENT.sub('', chr(10).join(texts))))} "

    def has(self, text: str) -> bool:
        return f" {' '.join(tokens(text))} " in self._words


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

    def may_run(self, path: str, line: str) -> bool:
        """False for a line of its own files that only stands in definitions which it does not come to."""
        if path not in self.own_files:
            return self.files is None or path in self.files
        holders = [one for one in self._sides.base.definitions(path) if line in text_of(one)]
        return not holders or any(one in self._used for one in holders)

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
        """After the change: of its own files, and of what it uses from others."""
        sides = self._sides
        own = (sides.head.files.text(sides.new_paths.get(path, path) or "") for path in self.own_files)
        others = filter(None, (sides.successor(one) for one in self._used if one.file not in self.own_files))
        return Wording([*own, *(text_of(one) or sides.head.files.text(one.file) for one in others)])


def _named_beside(code: Definition, project: Project) -> list[Definition]:
    siblings = [*project.definitions(code.file), *(code.owner.members.values() if code.owner else ())]
    return [one for one in siblings if one.name in project.code(code).names]
