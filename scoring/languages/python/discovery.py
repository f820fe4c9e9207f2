"""Which files, classes and functions pytest, unittest and Django would collect."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from scoring.languages.python.settings import Settings, settings_for
from scoring.languages.python.syntax.files import parse
from scoring.repository.files import Files, ancestors, inside, is_vendored
from scoring.repository.modules import is_support_path
from scoring.syntax import nodes as n
from scoring.syntax.queries import name_of, string_in
from scoring.syntax.source import Parsed, Source

_DEFAULT_FILES = re.compile(r"(^|/)(tests?\.py|test_[^/]*\.py|[^/]*_test\.py)$")
_UNITTEST_FILES = re.compile(r"(^|/)tests?/(.*/)?test[^/]*\.py$")
_LOOKS_LIKE_TESTS = re.compile(r"^\s*(assert\b|(import|from)\s.*(pytest|unittest|\.test|TestCase))", re.M)
_COMMAND_FILES = ("Makefile", "tox.ini", "pyproject.toml")
_PATTERN_IN_COMMAND = re.compile(
    r"""(?:unittest discover\b.*?\s(?:-p|--pattern)[ =]|python_files=)\\?["']?([\w*?-]+\.py)"""
)
_NOT_ENTERED = ("*.egg", ".*", "_darcs", "build", "CVS", "dist", "venv", "{arch}")


class Patterns(NamedTuple):
    classes: tuple[str, ...]
    functions: tuple[str, ...]


def is_named(name: str, patterns: tuple[str, ...]) -> bool:
    return any(name.startswith(pattern) or fnmatchcase(name, pattern) for pattern in patterns)


def patterns_in(files: Files, folder: str) -> Patterns:
    settings = settings_for(files, folder)
    return Patterns(settings.listed("python_classes") or ("Test",), settings.listed("python_functions") or ("test",))


def select_tests(files: Files, paths: Iterable[str]) -> list[str]:
    settings_in = cache(lambda folder: settings_for(files, folder))
    globs_in = cache(lambda folder: settings_in(folder).listed("python_files"))
    ignored_in = cache(lambda folder: _ignored_by_conftest(files, folder))
    in_commands = cache(lambda: _PATTERN_IN_COMMAND.findall("\n".join(map(files.text, _COMMAND_FILES))))

    def is_named_like_a_test(path: str, folder: str) -> bool:
        if _DEFAULT_FILES.search(path) or _UNITTEST_FILES.search(path) or _fits(path, globs_in(folder)):
            return True
        return "test" in path.rpartition("/")[2] and is_support_path(f"{folder}/") and _fits(path, in_commands())

    def is_collected(path: str) -> bool:
        folder = path.rpartition("/")[0]
        if not is_named_like_a_test(path, folder):
            return False
        folders, settings = ancestors(path), settings_in(folder)
        ignored = [glob for home in folders for glob in ignored_in(home)]
        ignored += settings.option("--ignore") + settings.option("--ignore-glob")
        is_ignored = any(fnmatchcase(part, glob) for glob in ignored for part in (path, *folders))
        return not is_ignored and _is_reached(path, settings, files)

    return [path for path in paths if not is_vendored(path) and is_collected(path)]


def _fits(path: str, globs: Iterable[str]) -> bool:
    name = path.rpartition("/")[2]
    return any(fnmatchcase(name, glob) or ("/" in glob and fnmatchcase(f"/{path}", f"*/{glob}")) for glob in globs)


def _is_reached(path: str, settings: Settings, files: Files) -> bool:
    """Suites outside `testpaths` are run by name, so there only a module that looks like the product is left out."""
    if settings.home is None:
        return True
    folders, starts = ancestors(path), settings.paths("testpaths")
    start = next((part for part in (path, *folders) if any(fnmatchcase(part, glob) for glob in starts)), None)
    entered = [folder for folder in folders if len(folder) > len(settings.home if start is None else start)]
    if any(_fits(folder, settings.listed("norecursedirs") or _NOT_ENTERED) for folder in entered):
        return False
    if start is not None or not starts or is_support_path(f"{folders[0]}/"):
        return True
    return bool(_LOOKS_LIKE_TESTS.search(files.text(path)))


def _ignored_by_conftest(files: Files, folder: str) -> list[str]:
    """What it ignores under a condition is collected somewhere."""
    text = files.text(path := inside(folder, "conftest.py"))
    parsed = parse(Source(path, text.encode())) if "collect_ignore" in text else None
    statements = parsed.statements if isinstance(parsed, Parsed) else []
    assigned = (one for one in statements if type(one) is n.Assign and name_of(one.target).startswith("collect_ignore"))
    items = (item for one in assigned if type(one.value) is n.Sequence for item in one.value.items)
    return [inside(folder, name) for name in map(string_in, items) if name]
