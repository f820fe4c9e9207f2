"""Which files a JavaScript test runner would run: by default, or by settings that are plain data."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from scoring.languages.javascript.settings import GLOB_KEYS, RunnerSettings
from scoring.repository.files import Files, ancestors, inside, is_vendored

_DEFAULT = re.compile(r"(^|/)(__tests__|test)/|(^|[/._-])test\.\w+$|(^|/)test-[^/]*$|(^|[/.])(spec|cy)\.\w+$", re.I)
# A test file among a test's fixtures is that test's input.
_NEVER = re.compile(r"\.d\.ts$|(^|/)(__fixtures__|(__tests__|tests?|e2e)/(.*/)?fixtures)/")

Matcher = Callable[[str], bool]


def select_tests(files: Files, paths: Iterable[str]) -> list[str]:
    settings = RunnerSettings(files)
    matchers = cache(lambda folder: list(_matchers(settings, folder)))
    return [
        path
        for path in paths
        if not is_vendored(path) and not _NEVER.search(path)
        if _DEFAULT.search(path) or any(matches(path) for folder in ancestors(path) for matches in matchers(folder))
    ]


def _matchers(settings: RunnerSettings, folder: str) -> Iterator[Matcher]:
    for _, (key, patterns) in settings.in_folder(folder):
        for pattern in filter(None, patterns):
            if key == "testRegex":
                yield from _regex(pattern)
            elif key in GLOB_KEYS and not pattern.startswith("!"):
                yield from _glob(inside(folder, pattern.removeprefix("<rootDir>/")))


def _regex(pattern: str) -> Iterator[Matcher]:
    try:
        compiled = re.compile(pattern)
    except re.error:
        return
    yield lambda path: bool(compiled.search(f"/{path}"))


def _glob(pattern: str) -> Iterator[Matcher]:
    from wcmatch import glob

    try:
        compiled = glob.compile(
            pattern, flags=glob.GLOBSTAR | glob.BRACE | glob.EXTGLOB | glob.DOTGLOB | glob.FORCEUNIX
        )
    except Exception:  # the library raises its own private type for a pattern that expands too far
        return
    yield compiled.match
