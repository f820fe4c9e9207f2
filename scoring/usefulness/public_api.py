"""Whether code is what a library offers its users."""

import json
import re

from scoring.facts.project import Project
from scoring.repository.files import ancestors, inside
from scoring.repository.modules import Definition

_BUILD_FILES = ("pyproject.toml", "setup.py")
_ENTRY_FILES = ("src/index.ts", "src/index.tsx", "src/index.js", "index.ts", "index.js", "lib/index.js")


def is_public(definition: Definition, project: Project) -> bool:
    """The root of its published package names it."""
    if definition.name.startswith("_") and not definition.name.endswith("__"):
        return False
    folder = definition.file.rpartition("/")[0]
    in_python = definition.file.endswith(".py")
    key = ("exports", folder, in_python)
    words = project.remember(key, lambda: _exported_words(definition.file, project))
    return definition.top.name in words or (
        not in_python and definition.file.rpartition("/")[2].partition(".")[0] in words
    )


def _exported_words(path: str, project: Project) -> frozenset[str]:
    entry = _python_root(path, project) if path.endswith(".py") else _package_entry(path, project)
    if entry is None:
        return frozenset()
    if path.endswith(".py"):
        root = project.module(entry)
        return frozenset(root.bindings if root else ())
    return project.remember(("words", entry), lambda: frozenset(re.findall(r"\w+", project.files.text(entry))))


def _python_root(path: str, project: Project) -> str | None:
    paths = project.files.paths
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


def _package_entry(path: str, project: Project) -> str | None:
    paths = project.files.paths
    folder = next((folder for folder in ancestors(path) if inside(folder, "package.json") in paths), None)
    if folder is None or not project.remember(("published", folder), lambda: _is_published(folder, project)):
        return None
    return next((entry for name in _ENTRY_FILES if (entry := inside(folder, name)) in paths), None)


def _is_published(folder: str, project: Project) -> bool:
    try:
        manifest = json.loads(project.files.text(inside(folder, "package.json")))
    except (ValueError, RecursionError):
        return False
    # `npm init` gives every application a `main`, so that proves nothing.
    offers = isinstance(manifest, dict) and any(key in manifest for key in ("exports", "module", "types", "files"))
    return offers and not manifest.get("private")
