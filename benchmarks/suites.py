"""The suites that `benchmarks/prepare` downloaded, larger repositories made of them, and the linters."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from bot.local.repository import Repository
from scoring.audit import find_test_files
from scoring.config import Config

WORK = Path(os.environ.get("TESTWORTH_BENCH_DIR") or Path(__file__).with_name(".work")).absolute()
SUITES = ("wordpress-components", "ra-core", "django")
TYPED_SUITES = ("github-cli", "commons-lang")

_ESLINT_CONFIG = """\
import parser from "@typescript-eslint/parser";
import jest from "eslint-plugin-jest";
import testingLibrary from "eslint-plugin-testing-library";

export default [
  { files: ["**/*.{js,jsx,ts,tsx}"], languageOptions: { parser }, settings: { jest: { version: 29 } } },
  jest.configs["flat/recommended"],
  testingLibrary.configs["flat/react"],
];
"""


def suite(name: str) -> Path:
    if not (WORK / name).is_dir():
        raise SystemExit(f"{WORK / name} is missing; run benchmarks/prepare")
    return WORK / name


def git(folder: Path, *arguments: str) -> None:
    identity = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com")
    subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, stdout=subprocess.DEVNULL)


def test_files(folder: Path) -> list[str]:
    with Repository(folder) as repository:
        return sorted(find_test_files(repository.current(), Config()))


def monorepo(name: str, copies: int) -> Path:
    """Each copy of a source file ends in a comment of its own, so that no cache by content can skip it."""
    folder = WORK / f"{name}-x{copies}"
    if not folder.is_dir():
        draft = folder.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        for number in range(copies):
            package = draft / f"packages/copy{number}"
            shutil.copytree(suite(name), package, ignore=shutil.ignore_patterns(".git"))
            manifest = json.loads((package / "package.json").read_text())
            (package / "package.json").write_text(json.dumps(manifest | {"name": f"{manifest['name']}-{number}"}))
            for path in package.rglob("*"):
                if path.suffix in (".js", ".jsx", ".ts", ".tsx") and path.is_file():
                    path.write_bytes(path.read_bytes() + b"\n// copy %d\n" % number)
        git(draft, "init", "--quiet", "--initial-branch", "main")
        git(draft, "add", "--all", "--force")
        git(draft, "commit", "--quiet", "--message", "Copies")
        draft.rename(folder)
    return folder


def large_change() -> tuple[Path, list[str]]:
    """Over 20,000 files. The last commit adds ten test files from all over one package, so all their tests are new."""
    folder = monorepo("wordpress-components", 18)
    candidates = [path for path in test_files(folder) if path.startswith("packages/copy0/")]
    chosen = candidates[:: len(candidates) // 10][:10]
    if not (folder / ".git/refs/tags/before").exists():
        git(folder, "rm", "--quiet", "--cached", "--", *chosen)
        git(folder, "commit", "--quiet", "--message", "Before")
        git(folder, "tag", "before")
        git(folder, "add", "--force", "--", *chosen)
        git(folder, "commit", "--quiet", "--message", "Add ten test files")
    return folder, chosen


def linters(files: list[str]) -> dict[str, list[str | Path]]:
    """The commands that lint those files with test rules only, and with no cache."""
    python, node = WORK / "python-linters/bin", WORK / "node_modules/.bin"
    if files[0].endswith((".go", ".java")):
        return {}  # none is compared
    if files[0].endswith(".py"):
        return {
            "flake8-pytest-style": [python / "flake8", "--isolated", "--select=PT", "--count", *files],
            "ruff": [python / "ruff", "check", "--isolated", "--no-cache", "--select=PT", "--statistics", *files],
        }
    config = WORK / "eslint.config.mjs"
    config.write_text(_ESLINT_CONFIG)
    return {
        "ESLint": [node / "eslint", "--config", config, "--format=json", *files],
        "oxlint": [node / "oxlint", "--jest-plugin", "--no-ignore", "--format=json", *files],
    }
