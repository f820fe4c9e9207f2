"""Which files, classes and functions pytest, unittest and Django would collect."""

import configparser
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from typing import Any

from scoring.repository.files import Files, ancestors, inside, is_vendored

_DEFAULT_FILES = re.compile(r"(^|/)(tests?\.py|test_[^/]*\.py|[^/]*_test\.py)$")
_UNITTEST_FILES = re.compile(r"(^|/)tests?/(.*/)?test[^/]*\.py$")
_SECTIONS = (
    ("pytest.ini", "pytest"),
    ("pytest.toml", ""),
    ("pyproject.toml", ""),
    ("tox.ini", "pytest"),
    ("setup.cfg", "tool:pytest"),
)


@dataclass(frozen=True)
class Patterns:
    files: tuple[str, ...] = ()
    classes: tuple[str, ...] = ("Test",)
    functions: tuple[str, ...] = ("test",)


def is_named(name: str, patterns: tuple[str, ...]) -> bool:
    return any(name.startswith(pattern) or fnmatchcase(name, pattern) for pattern in patterns)


def select_tests(files: Files, paths: Iterable[str]) -> list[str]:
    patterns = cache(lambda folder: patterns_in(files, folder))

    def by_settings(path: str) -> bool:
        folder, _, name = path.rpartition("/")
        globs = patterns(folder).files
        return any(fnmatchcase(name, glob) or ("/" in glob and fnmatchcase(f"/{path}", f"*/{glob}")) for glob in globs)

    return [
        p
        for p in paths
        if not is_vendored(p) and (_DEFAULT_FILES.search(p) or _UNITTEST_FILES.search(p) or by_settings(p))
    ]


def patterns_in(files: Files, folder: str) -> Patterns:
    """Those of the nearest file that has pytest settings."""
    for home in (folder, *ancestors(folder)):
        for name, section in _SECTIONS:
            text = files.text(inside(home, name))
            if "python_" in text and (settings := _settings(text, section)):
                found = {key: _listed(settings.get(f"python_{key}")) for key in ("files", "classes", "functions")}
                return Patterns(**{key: value for key, value in found.items() if value})
    return Patterns()


@lru_cache(maxsize=32)
def _settings(text: str, section: str) -> dict[str, Any]:
    try:
        if section:
            parser = configparser.ConfigParser(interpolation=None, strict=False)
            parser.read_string(text)
            return dict(parser[section])
        data = tomllib.loads(text)
        pytest = data.get("pytest") or data["tool"]["pytest"]
        return dict(pytest.get("ini_options", pytest))
    except (configparser.Error, ValueError, KeyError, TypeError, AttributeError):
        return {}


def _listed(value: object) -> tuple[str, ...]:
    return tuple(map(str, value)) if isinstance(value, list) else tuple(value.split()) if isinstance(value, str) else ()
