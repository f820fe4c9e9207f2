"""Which runner a test file belongs to, and where that runner is started."""

import json
import re
import shlex
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any

from scoring.proof.breaks.grammar import JAVASCRIPT, PYTHON, dialect_of
from scoring.proof.breaks.spared import is_tooling
from scoring.proof.doubts import stem_of
from scoring.proof.runs import Runner, Suite
from scoring.repository.files import Files, ancestors, inside
from scoring.repository.modules import is_support_path

_PYTEST_SECTION = re.compile(r"^\[(tool[.:])?pytest", re.M)
_PYTEST_FILES = ("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml")
_PYTHON_MANIFESTS = ("pyproject.toml", "setup.cfg", "tox.ini", "setup.py", "manage.py")
_PROGRAM = re.compile(r"(?:.*/)?(pytest|py\.test|vitest|jest)(?:\.[cm]?js|@.*)?")
_OTHERS = {
    "node:test": "node:test",
    "bun:test": "Bun",
    "@playwright/test": "Playwright",
    "cypress": "Cypress",
    "ava": "AVA",
    "mocha": "Mocha",
    "tap": "tap",
    "tape": "tape",
    "jasmine": "Jasmine",
    "karma": "Karma",
    "qunit": "QUnit",
    "uvu": "uvu",
    "react-scripts": "react-scripts",
}
_LANGUAGES = {"go": "Go", "java": "Java"}


def refusal(what: str) -> str:
    return f"prove runs pytest, Vitest and Jest, and does not run {what}"


def foreign_language(path: str) -> str | None:
    return _LANGUAGES.get(path.rpartition(".")[2].lower())


def runner_in(words: Sequence[str]) -> tuple[Runner, int] | None:
    """The runner that a command names, and where."""
    for index, word in enumerate(words):
        if found := _PROGRAM.fullmatch(word):
            return Runner(found[1].replace(".", "")), index
    return None


def script_of(files: Files, folder: str, name: str = "test") -> list[str]:
    """The part of a package's script that starts Vitest or Jest, by way of any other scripts that it calls."""
    scripts, pending, seen = _section(_manifest(files, folder), "scripts"), [name], set[str]()
    while pending:
        seen.add(current := pending.pop(0))
        for step in re.split(r"&&|\|\||;", str(scripts.get(current, ""))):
            with suppress(ValueError):
                if runner_in(words := shlex.split(step)):
                    return words
                pending += [word for word in words[1:] if word in scripts and word not in seen]
    return []


def _manifest(files: Files, folder: str) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(found := json.loads(files.text(inside(folder, "package.json"))), dict):
            return found
    return {}


def suite_of(files: Files, test_file: str) -> Suite | str:
    """Or why there is none."""
    if dialect_of(test_file) is PYTHON:
        return Suite(Runner.PYTEST, next((one for one in ancestors(test_file) if _is_python_root(files, one)), ""))
    if dialect_of(test_file) is not JAVASCRIPT:
        return refusal(f"{foreign_language(test_file) or 'such'} tests")
    imported = re.findall(r"""(?:from|require\()\s*["']([^"']+)""", files.text(test_file))
    if other := _other_runner(imported):
        return refusal(other)
    named = Runner.VITEST if "vitest" in imported else Runner.JEST if "@jest/globals" in imported else None
    for folder in ancestors(test_file):
        if found := _javascript_runner(files, folder, named):
            return Suite(found, folder) if isinstance(found, Runner) else refusal(found)
    return Suite(named, "") if named else "no package.json above it names Vitest or Jest"


def pytest_defaults(files: Files, folder: str) -> list[str]:
    """Options with which pytest runs a project that is written for unittest, or for Django's own runner."""
    if _has_pytest_section(files, folder) or any(inside(folder, name) in files.paths for name in _PYTEST_FILES):
        return []
    django = re.search(r"""DJANGO_SETTINGS_MODULE["'],\s*["']([\w.]+)""", files.text(inside(folder, "manage.py")))
    options = ["python_files=test*.py *_test.py", *([f"DJANGO_SETTINGS_MODULE={django[1]}"] if django else [])]
    return [word for option in options for word in ("-o", option)]


def _is_python_root(files: Files, folder: str) -> bool:
    held = {path.rpartition("/")[2] for path in files.by_folder.get(folder, ())}
    if is_support_path(f"{folder}/file"):  # a project that is input for a test
        return False
    if not held.isdisjoint(_PYTEST_FILES) or _has_pytest_section(files, folder):
        return True
    return not held.isdisjoint(_PYTHON_MANIFESTS) and not _has_pytest_section(files, "")


def _has_pytest_section(files: Files, folder: str) -> bool:
    return any(
        _PYTEST_SECTION.search(files.text(inside(folder, name))) for name in (*_PYTEST_FILES, *_PYTHON_MANIFESTS)
    )


def _javascript_runner(files: Files, folder: str, named: Runner | None) -> Runner | str | None:
    """`named` is the runner that the test file imports. The `test` script counts for more than a dependency."""
    manifest, scripted = _manifest(files, folder), runner_in(script_of(files, folder))
    declared = {*manifest, *_section(manifest, "devDependencies"), *_section(manifest, "dependencies")}
    declared |= {
        path.rpartition("/")[2].partition(".")[0] for path in files.by_folder.get(folder, ()) if ".config." in path
    }
    found = [scripted[0]] if scripted and scripted[0] is not Runner.PYTEST else []
    script = str(_section(manifest, "scripts").get("test", "")).split()
    if not found and not named and (other := _other_runner(script)):
        return other
    found += [runner for runner in (Runner.VITEST, Runner.JEST) if runner in declared]
    if named:
        return named if named in found else None
    return found[0] if found else _other_runner(declared)


def _section(manifest: dict[str, Any], key: str) -> dict[str, Any]:
    return found if isinstance(found := manifest.get(key), dict) else {}


def _other_runner(names: Collection[str]) -> str | None:
    return next((title for name, title in _OTHERS.items() if name in names), None)


def speaks(suite: Suite, path: str) -> bool:
    return dialect_of(path) is (PYTHON if suite.runner is Runner.PYTEST else JAVASCRIPT)


def may_reach(files: Files, suite: Suite, tests: Iterable[str], changed: Collection[str]) -> bool:
    """In a repository of several packages: it holds the changed file, or names that file's package."""
    spoken = [path for path in changed if speaks(suite, path)]
    if any(suite.folder in ancestors(path) for path in spoken):
        return True
    if is_tooling(f"{suite.folder}/"):
        return False
    names = {name for path in spoken for name in _package_names(files, path)}
    texts = (files.text(path) for path in (inside(suite.folder, "package.json"), *tests))
    return any(name in text for text in texts for name in names)


def _package_names(files: Files, path: str) -> list[str]:
    if dialect_of(path) is PYTHON:
        packages = [folder for folder in ancestors(path) if inside(folder, "__init__.py") in files.paths]
        return [(packages[-1] if packages else path.removesuffix(".py")).rpartition("/")[2]]
    declared = (_manifest(files, folder).get("name") for folder in ancestors(path))
    return [stem_of(path), *[str(name) for name in declared if name][:1]]


def module_name(files: Files, path: str) -> str:
    """What a Python file is imported as, once it is installed."""
    root = next((one for one in ancestors(path) if inside(one, "__init__.py") not in files.paths), "")
    return path.removeprefix(root).strip("/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")
