"""pytest's settings, from whichever file it would read."""

import configparser
import shlex
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from scoring.repository.files import Files, ancestors, inside

_INI = ("pytest.ini", ".pytest.ini")  # these count even when they are empty
_FILES = ("pytest.toml", ".pytest.toml", *_INI, "pyproject.toml", "tox.ini", "setup.cfg")


class Settings(NamedTuple):
    home: str | None = None  # the folder of the file, if there is one
    values: Mapping[str, Any] = {}

    def listed(self, key: str) -> tuple[str, ...]:
        value = self.values.get(key)
        if not isinstance(value, str):
            return tuple(map(str, value)) if isinstance(value, list) else ()
        try:
            return tuple(shlex.split(value))
        except ValueError:
            return tuple(value.split())

    def option(self, name: str) -> list[str]:
        """Its values among the options that every run gets."""
        words = [part for word in self.listed("addopts") for part in word.split("=", 1)]
        return [inside(self.home or "", value) for word, value in pairwise(words) if word == name]

    def paths(self, key: str) -> list[str]:
        return [inside(self.home or "", path) for path in self.listed(key)]


def settings_for(files: Files, folder: str) -> Settings:
    for home in (folder, *ancestors(folder)):
        for name in _FILES:
            if (path := inside(home, name)) in files.paths and (values := _read(name, files.text(path))) is not None:
                return Settings(home, values)
    return Settings()


@lru_cache(maxsize=32)
def _read(name: str, text: str) -> dict[str, Any] | None:
    try:
        if name.endswith(".toml"):
            data = tomllib.loads(text) if "pytest" in text else {}
            pytest = data.get("pytest") or data["tool"]["pytest"]
            return dict(pytest.get("ini_options", pytest))
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        parser.read_string(text)
        return dict(parser["tool:pytest" if name == "setup.cfg" else "pytest"])
    except (configparser.Error, ValueError, KeyError, TypeError, AttributeError):
        return {} if name in _INI else None
