"""Which files a JavaScript test runner would run: by default, or by settings that are plain data."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from scoring.languages.javascript.settings import KEYS, Regex, RunnerSettings, Section, without_root
from scoring.repository.files import Files, ancestors, inside, is_vendored

_DEFAULT = re.compile(
    r"(^|/)(__tests__|test)/|(^|[/._-])test\.\w+$|(^|/)test-[^/]*$|(^|[/.])(spec|cy)\.\w+$"
    r"|\.e2e([-_]spec)?\.\w+$|(^|/)(tests|specs?|e2e|cypress)/(.*/)?(test\.[^/]*|[^/]*spec)\.\w+$",
    re.I,
)
# A test file among a test's fixtures is that test's input.
_NEVER = re.compile(r"\.(d\.ts|vue|svelte)$|(^|/)(__fixtures__|(__tests__|tests?|e2e)/(.*/)?fixtures)/")
_NAMES_ITS_RUNNER = re.compile(r"""["'](?:(node|bun):test|@(playwright)/test|(vitest|ava))["']""")

Matcher = Callable[[str], object]


class _Suite:
    """The files that one section of the settings takes, and those that it turns away."""

    def __init__(self, section: Section) -> None:
        self.runner, self._root, keys = section.runner, section.root, KEYS[section.runner]
        self._is_root_computed = None in section.given(keys.root)
        given, regexes = section.given(keys.globs), section.given(keys.regexes)
        globs = list(filter(None, given))
        self._takes = [self._glob(one) for one in globs if one[0] != "!"] + list(map(_regex, filter(None, regexes)))
        if not self._takes or None in given:
            self._takes.append(lambda path: path.startswith(self._root) and _DEFAULT.search(path))
        ignored = [*filter(None, section.given(keys.ignored_globs)), *(one[1:] for one in globs if one[0] == "!")]
        self._ignores = list(map(self._glob, ignored))
        rooted = re.escape(f"/{self._root}".rstrip("/"))
        patterns = filter(None, section.given(keys.ignored_regexes))
        self._ignores += [_regex(pattern.replace("<rootDir>", f"^{rooted}")) for pattern in patterns]

    def ignores(self, path: str) -> bool:
        return any(matches(path) for matches in self._ignores)

    def runs(self, path: str) -> bool:
        return any(matches(path) for matches in self._takes) and not self.ignores(path)

    def _glob(self, pattern: str) -> Matcher:
        """A file, or a folder with all that is in it."""
        if isinstance(pattern, Regex):
            matches = _regex(pattern)
            return lambda path: path.startswith(self._root) and matches(path)
        from wcmatch import glob

        whole = inside(self._root, f"**/{pattern}" if self.runner == "playwright" else without_root(pattern))
        whole = f"**/{without_root(pattern)}" if self._is_root_computed else whole
        flags = glob.GLOBSTAR | glob.BRACE | glob.EXTGLOB | glob.DOTGLOB | glob.FORCEUNIX
        try:
            return glob.compile([whole, f"{whole}/**"], flags=flags).match
        except Exception:  # the library raises its own private type for a pattern that expands too far
            return lambda path: False


def select_tests(files: Files, paths: Iterable[str]) -> list[str]:
    settings = RunnerSettings(files)
    suites_in = cache(lambda folder: list(map(_Suite, settings.in_folder(folder))))
    suites_above = cache(lambda folder: [suite for home in (folder, *ancestors(folder)) for suite in suites_in(home)])

    def is_run(path: str) -> bool:
        suites = suites_above(path.rpartition("/")[0])
        if any(suite.runs(path) for suite in suites):
            return True
        if not _DEFAULT.search(path):
            return False
        # One runner often ignores the files of another, which may need no settings.
        ignoring = {suite.runner for suite in suites if suite.ignores(path)}
        named = _NAMES_ITS_RUNNER.search(files.text(path)) if ignoring else None
        return not ignoring or bool(named and not any(one[:4] in named[0] for one in ignoring))

    return [path for path in paths if not is_vendored(path) and not _NEVER.search(path) and is_run(path)]


def _regex(pattern: str) -> Matcher:
    try:
        compiled = re.compile(pattern)
    except re.error:
        return lambda path: False
    return lambda path: compiled.search(f"/{path}")
