"""Has Python import the copy, where an installation of the project would lead it elsewhere."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from types import CodeType
from typing import Any

from . import switch

_ORIGINAL: str = switch.SETTINGS["original"]
_COPY: str = switch.SETTINGS["copy"]
_SWITCHED: dict[str, str] = switch.SETTINGS["modules"]  # by dotted name, the path of each instrumented module


def install() -> None:
    sys.path[:] = [_twin(entry) or entry for entry in sys.path]
    sys.meta_path.insert(0, _Finder())


def _twin(path: str) -> str | None:
    """The same place in the copy. A virtual environment is only linked there, and has none."""
    real = os.path.realpath(path) + os.sep
    if not path or not real.startswith(_ORIGINAL + os.sep) or real.startswith(_COPY + os.sep):
        return None
    twin = os.path.normpath(_COPY + real[len(_ORIGINAL) :])
    return twin if os.path.realpath(twin) == twin and os.path.exists(twin) else None


def _content(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


class _Finder:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        later = [finder for finder in sys.meta_path[sys.meta_path.index(self) + 1 :] if hasattr(finder, "find_spec")]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in later)), None)
        if spec is None or not spec.origin or not spec.origin.endswith(".py"):
            return spec
        if "-packages" + os.sep in spec.origin:
            return _in_place_of_installed(spec, spec.origin) if name in _SWITCHED else spec
        twin = _twin(spec.origin)
        return spec_from_file_location(name, twin) if twin else spec


def _in_place_of_installed(spec: ModuleSpec, origin: str) -> ModuleSpec:
    file = _SWITCHED[spec.name]
    if _content(origin) == _content(os.path.join(_ORIGINAL, file)):
        spec.loader = _Loader(spec.name, origin)
    else:
        switch.tell("stale", file=file)
    return spec


class _Loader(SourceFileLoader):
    """The module stays where it is installed, beside its data, and runs the copy's code."""

    def get_code(self, fullname: str) -> CodeType:
        path = os.path.join(_COPY, _SWITCHED[self.name])
        return compile(_content(path), path, "exec", dont_inherit=True)
