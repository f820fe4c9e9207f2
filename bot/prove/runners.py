"""Finding the project's own pytest, Vitest or Jest, and the command that starts it under our control."""

import os
import re
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bot.prove import CannotProve
from bot.prove.copy import Copy
from scoring.proof.runs import Runner, Suite
from scoring.proof.suites import pytest_defaults, refusal, runner_in, script_of
from scoring.repository.files import Files

_INSIDE = Path(__file__).with_name("inside")
_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_SITECUSTOMIZE = """\
import os, sys
if sys.version_info >= (3, 9) and "TESTWORTH_PROVE" in os.environ:
    from testworth_inside.start import start
    start()
"""
_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.S)


@dataclass(frozen=True)
class Launch:
    command: Sequence[str]
    folder: Path
    environment: Mapping[str, str] = field(default_factory=dict)


def install(scratch: Path) -> Path:
    """Puts what runs inside the runners where they can load it, with nothing else of ours."""
    home = scratch / "inside"
    shutil.copytree(_INSIDE, home / "testworth_inside", ignore=shutil.ignore_patterns("__pycache__", "node"))
    shutil.copytree(_INSIDE / "node", home / "node")
    (home / "sitecustomize.py").write_text(_SITECUSTOMIZE)
    return home


def spelt_out(command: Sequence[str], files: Files, folder: str) -> tuple[Suite, list[str]]:
    """The suite that the user's own command runs, and that command with any package script in its place."""
    words = list(command)
    if words[0] in _PACKAGE_MANAGERS and not runner_in(words):
        name, *rest = [word for word in words[1:] if word not in ("run", "--")] or ["test"]
        words = [*script_of(files, folder, name), *rest]
    if found := runner_in(words):
        return Suite(found[0], folder), words
    raise CannotProve(f"{refusal(' '.join(command))}; name one of the three in the command")


def launch(suite: Suite, command: Sequence[str], files: Files, copy: Copy, home: Path) -> Launch:
    words = list(command or (script_of(files, suite.folder) if suite.runner is not Runner.PYTEST else ()))
    found = runner_in(words)
    lead, arguments = (words[: found[1]], words[found[1] + 1 :]) if found and found[0] is suite.runner else ([], [])
    given = {match[1]: match[2] for match in map(_ASSIGNMENT.fullmatch, lead) if match}
    environment = {**os.environ, **given}
    arguments = [_in_copy(argument, copy) for argument in arguments]
    if suite.runner is Runner.PYTEST:
        environment["PATH"] = _ahead_of_path(_environment_of(suite, copy), environment)
        name, *rest = [word for word in words[: len(lead) + 1] if not _ASSIGNMENT.fullmatch(word)] or _pytest(
            environment
        )
        program = _found(name, copy.original / suite.folder, environment)
        started = [program, *rest, *pytest_defaults(files, suite.folder), *arguments]
        environment["PATH"] = _ahead_of_path([Path(program).parent], environment)
        return Launch(started, copy.root / suite.folder, _for_python(environment, copy, home))
    flags = [word for word in lead if word.startswith("--")] if "node" in lead else []
    driver, folders = _driver(suite, copy, home), (copy.root / suite.folder, copy.root)
    environment["PATH"] = _ahead_of_path([folder / "node_modules/.bin" for folder in folders], environment)
    environment["NODE_OPTIONS"] = f'--require "{home}/node/switch.cjs" {environment.get("NODE_OPTIONS", "")}'
    environment |= {"TESTWORTH_INSIDE": f"{home}/node", "NODE_COMPILE_CACHE": str(home.with_name("cache") / "node")}
    started = [_found("node", copy.original, environment), *flags, driver, *arguments]
    return Launch(started, copy.root / suite.folder, environment)


def _ahead_of_path(folders: Sequence[Path], environment: Mapping[str, str]) -> str:
    """As `npm test` or an activated environment would have it, for the programs that tests start."""
    return os.pathsep.join([*map(str, folders), environment.get("PATH", os.defpath)])


def _in_copy(argument: str, copy: Copy) -> str:
    return re.sub(rf"{re.escape(str(copy.original))}(?=/|$)", lambda _: str(copy.root), argument)


def _found(name: str, folder: Path, environment: Mapping[str, str]) -> str:
    places = [str(start / name) for start in (Path.cwd(), folder)] if os.sep in name else [name]
    if located := next(filter(None, (shutil.which(place, path=environment["PATH"]) for place in places)), None):
        return located
    raise CannotProve(f"{name} is not installed, or not on PATH")


def _environment_of(suite: Suite, copy: Copy) -> list[Path]:
    """The programs of the active virtual environment, else of the project's own."""
    folders = (copy.original / suite.folder, copy.original)
    homes = [os.environ.get("VIRTUAL_ENV"), *(folder / name for folder in folders for name in (".venv", "venv", "env"))]
    programs = (Path(home, "bin") for home in (*homes, os.environ.get("CONDA_PREFIX")) if home)
    return [folder for folder in programs if shutil.which(folder / "python")][:1]


def _pytest(environment: Mapping[str, str]) -> list[str]:
    python = next((name for name in ("python", "python3") if shutil.which(name, path=environment["PATH"])), None)
    return [python or sys.executable, "-m", "pytest"]


def _for_python(environment: dict[str, str], copy: Copy, home: Path) -> dict[str, str]:
    path = [_in_copy(entry, copy) for entry in environment.get("PYTHONPATH", "").split(os.pathsep) if entry]
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # each fresh fork would compile the tests again
    return {
        "PYTHONHASHSEED": "0",
        "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",
        **environment,
        "UV_NO_SYNC": "1",  # or `uv run` would install the copy into the project's environment
        "PYTHONPATH": os.pathsep.join([str(home), *path]),
        "TESTWORTH_PYTEST_ADDOPTS": environment.get("PYTEST_ADDOPTS", ""),
        "PYTEST_ADDOPTS": f"-p testworth_inside.pytest_plugin {environment.get('PYTEST_ADDOPTS', '')}",
    }


def _driver(suite: Suite, copy: Copy, home: Path) -> str:
    folder = copy.root / suite.folder
    if not any((one / "node_modules" / suite.runner).exists() for one in (folder, *folder.parents)):
        where = f"{suite.folder}/node_modules" if suite.folder else "node_modules"
        raise CannotProve(f"{suite.runner} is not in {where}; install the project's packages first")
    if suite.runner is Runner.JEST:
        return str(home / "node/jest.cjs")
    # Only from inside the project does `import "vitest"` find the project's own.
    shutil.copytree(home / "node", folder / ".testworth", dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.cjs"))
    return str(folder / ".testworth/vitest.mjs")
