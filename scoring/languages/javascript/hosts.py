"""Products that become a part of the language or of the assertions, so that their tests seem to run nothing else."""

import re
from collections.abc import Iterable

from scoring.facts.events import Call
from scoring.facts.origin import PRODUCT
from scoring.facts.values import origin_of
from scoring.languages.javascript.manifests import manifest_in, package_folder, strings
from scoring.repository.modules import Module
from scoring.repository.repository import Repository

_EXTENDS_ITS_HOST = re.compile(r"\b(polyfill|shim)s?\b|^(chai-plugin|(jest|vitest|jasmine|custom)[- ]matchers)$", re.I)
_ADDS_MATCHERS = re.compile(r"(\bexpect\.extend|^chai\.use|\.addMatchers)$")


def extends_its_host(test_file: Module, repository: Repository) -> bool:
    """By the name or the keywords of its package."""
    folder = package_folder(test_file.path, repository.files)
    if folder is None:
        return False
    return repository.remember(("extends its host", folder), lambda: _says_so(folder, repository))


def _says_so(folder: str, repository: Repository) -> bool:
    manifest = manifest_in(folder, repository.files)
    return any(map(_EXTENDS_ITS_HOST.search, strings([manifest.get("name"), manifest.get("keywords")])))


def adds_its_matchers(calls: Iterable[Call]) -> bool:
    """`expect.extend(matchers)`, where those are the product's."""
    return any(origin_of(call.given) & PRODUCT and _ADDS_MATCHERS.search(call.callee.path) for call in calls)
