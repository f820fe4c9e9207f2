"""Whether code is what a JavaScript library offers its users."""

import re

from scoring.languages.javascript.manifests import manifest_in, package_folder
from scoring.repository.files import inside
from scoring.repository.modules import Definition
from scoring.repository.repository import Repository

_ENTRY_FILES = ("src/index.ts", "src/index.tsx", "src/index.js", "index.ts", "index.js", "lib/index.js")
_YOUNG = re.compile(r"$|0\.(?!0\.0-)|1\.0\.0$")  # a release tool fills in `0.0.0-development`


def is_offered(definition: Definition, repository: Repository) -> bool:
    """The entry of its published package names it, or its file."""
    folder, _, file = definition.file.rpartition("/")
    words = repository.remember(("javascript exports", folder), lambda: _exported_words(definition.file, repository))
    return definition.top.name in words or file.partition(".")[0] in words


def is_in_a_stable_library(path: str, repository: Repository) -> bool:
    """Its package is published, and has left behind the versions that a new one starts with."""
    folder = _published_folder(path, repository)
    if folder is None:
        return False
    version = repository.remember(("version", folder), lambda: manifest_in(folder, repository.files).get("version", ""))
    return not _YOUNG.match(str(version))


def _exported_words(path: str, repository: Repository) -> frozenset[str]:
    entry = _entry_of(path, repository)
    if entry is None:
        return frozenset()
    return repository.remember(("words", entry), lambda: frozenset(re.findall(r"\w+", repository.files.text(entry))))


def _entry_of(path: str, repository: Repository) -> str | None:
    folder = _published_folder(path, repository)
    if folder is None:
        return None
    return next((entry for name in _ENTRY_FILES if (entry := inside(folder, name)) in repository.files.paths), None)


def _published_folder(path: str, repository: Repository) -> str | None:
    folder = package_folder(path, repository.files)
    if folder is None or not repository.remember(("published", folder), lambda: _is_published(folder, repository)):
        return None
    return folder


def _is_published(folder: str, repository: Repository) -> bool:
    manifest = manifest_in(folder, repository.files)
    # `npm init` gives every application a `main`, so that proves nothing.
    offers = any(key in manifest for key in ("exports", "module", "types", "files"))
    return offers and not manifest.get("private")
