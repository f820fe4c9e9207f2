"""The test files that a change to a runner's settings leaves out."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from scoring.changes.sides import Sides
from scoring.facts.tests import TestFacts
from scoring.repository.files import inside
from scoring.repository.modules import is_support_path
from scoring.snapshot import Change

MOST_FILES = 12  # whose tests are listed
_SETTINGS = re.compile(
    r"(^|/)(conftest\.py|\.?pytest\.(ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg|package\.json|\.mocharc\.\w+"
    r"|(jest|vitest|vite|playwright|cypress|ava)\b[^/]*config[^/]*)$"
)
_RUNS_TESTS = re.compile(r"^(\.github/workflows/[^/]+|package\.json|Makefile|tox\.ini|noxfile\.py|\.gitlab-ci\.yml)$")
_EXCLUDES = re.compile(r"exclude|ignore|norecursedirs|deselect", re.I)
_OPTIONS = re.compile(r"^\s*addopts\s*=.*(?:\n[ \t]+.*)*", re.M)
_LEFT_OUT = re.compile(r"""--(?:ignore(?:-glob)?|deselect)["',=\s]+([^\s"',]+)""")
_OF_A_RUN = re.compile("test|working-directory:")
_NAME = re.compile(r"[\w-]+")


class Exclusion(NamedTuple):
    settings: str
    line: int
    path: str
    within: str = ""  # the class or test, where the rest of the file still runs

    def covers(self, test: TestFacts) -> bool:
        return not self.within or f"{test.full_name}::".startswith(f"{self.within}::")


def edits_settings(sides: Sides) -> bool:
    return any(_SETTINGS.search(change.path or "") for change in sides.changes)


def exclusions(sides: Sides) -> list[Exclusion]:
    """Less those that have a job of their own."""
    added = {change.path or "": lines for change in sides.changes if (lines := _added_lines(change, sides))}
    if not added:
        return []
    ran = sides.base.select_tests(filter(is_support_path, sides.base.files.paths & sides.head.files.paths))
    left_out = [(path, "") for path in sorted(set(ran) - set(sides.head.select_tests(ran)))]
    left_out += [one for settings in added for one in _by_option(settings, ran, sides) if one not in left_out]
    found, naming = [], [(settings, *line) for settings, lines in added.items() for line in lines.items()]
    for path, within in left_out:
        names = set(_NAME.findall(f"{path} {within}")) - {"src", "test", "tests", "spec", "py", "js", "ts"}
        settings, line, text = max(naming, key=lambda one: len(names.intersection(_NAME.findall(one[2]))))
        if (named := names.intersection(_NAME.findall(text))) and not _is_run_apart(named, sides):
            found.append(Exclusion(settings, line, path, within))
    return found[:MOST_FILES]


def _added_lines(change: Change, sides: Sides) -> dict[int, str]:
    """Of a runner's settings, those that follow a word for leaving out."""
    if not change.path or not _SETTINGS.search(change.path):
        return {}
    old, new = sides.base.files.text(change.old_path or ""), sides.head.files.text(change.path)
    had, start = set(old.split("\n")), _EXCLUDES.search(new)
    first = new.count("\n", 0, start.start()) if start else len(new)
    added = ((number + 1, line) for number, line in enumerate(new.split("\n")) if number >= first and line not in had)
    return {number: line for number, line in added if not line.lstrip().startswith(("#", "//"))}


def _by_option(settings: str, ran: list[str], sides: Sides) -> Iterator[tuple[str, str]]:
    """Discovery takes no notice of pytest's `addopts`."""
    texts = (project.files.text(settings) for project in (sides.base, sides.head))
    old, new = (set(_LEFT_OUT.findall(" ".join(_OPTIONS.findall(text)))) for text in texts)
    for option in sorted(new - old):
        place, _, within = option.partition("::")
        glob = inside(settings.rpartition("/")[0], place)
        yield from ((path, within) for path in ran if fnmatchcase(path, glob) or fnmatchcase(path, f"{glob}/*"))


def _is_run_apart(names: set[str], sides: Sides) -> bool:
    """A workflow or a script has one of them in a command for tests, or in the folder of a step."""
    runs = sorted(filter(_RUNS_TESTS.search, sides.head.files.paths))[:MOST_FILES]
    lines = (line for path in runs for line in sides.head.files.text(path).split("\n") if not _EXCLUDES.search(line))
    return any(not names.isdisjoint(_NAME.findall(line)) for line in lines if _OF_A_RUN.search(line))
