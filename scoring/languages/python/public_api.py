"""Whether code is what a Python library offers its users."""

import re

from scoring.repository.files import ancestors, inside
from scoring.repository.modules import Definition
from scoring.repository.repository import Repository

_BUILD_FILES = ("pyproject.toml", "setup.py")
_STABLE = re.compile("Development Status :: [56]")


def is_offered(definition: Definition, repository: Repository) -> bool:
    """The root of its published package names it."""
    key = ("python exports", definition.file.rpartition("/")[0])
    return definition.top.name in repository.remember(key, lambda: _exported_names(definition.file, repository))


def is_in_a_stable_library(path: str, repository: Repository) -> bool:
    return any(map(_STABLE.search, repository.files.texts_above(path, *_BUILD_FILES, "setup.cfg")))


def _exported_names(path: str, repository: Repository) -> frozenset[str]:
    entry = _root_of(path, repository)
    root = repository.module(entry) if entry else None
    return frozenset(root.bindings if root else ())


def _root_of(path: str, repository: Repository) -> str | None:
    paths = repository.files.paths
    roots = [root for folder in ancestors(path) if (root := inside(folder, "__init__.py")) in paths]
    built = any(inside(folder, name) in paths for folder in ancestors(path) for name in _BUILD_FILES)
    if not roots or not built:
        return None
    above = ancestors(roots[-1])[1:2]
    is_top = (
        not above
        or above[0].rpartition("/")[2] in ("", "src", "lib")
        or any(inside(above[0], name) in paths for name in _BUILD_FILES)
    )
    return roots[-1] if is_top else None
