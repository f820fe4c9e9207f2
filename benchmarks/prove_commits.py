"""Prints what `prove` would show a reviewer, and withhold, for a repository's latest commits, to be read for noise.

    python -m benchmarks.prove_commits CLONE COUNT [-- COMMAND...]

It runs that repository's tests, with the active virtual environment, or with the `node_modules` in NODE_MODULES.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.measure import TESTWORTH
from scoring.report.proof import MOST_SHOWN
from scoring.repository.modules import is_support_path

ADDED_LINES = range(5, 151)  # of product code
SOURCES = ("*.py", "*.js", "*.ts", "*.tsx", ":!dist", ":!*/dist/*", ":!*.config.*")


def git(folder: Path, *arguments: str) -> str:
    return subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True, text=True).stdout


def commits(clone: Path) -> Iterator[tuple[str, list[str]]]:
    """Those that change both product code and tests, newest first, each with its product files."""
    log = git(clone, "log", "--no-merges", "--no-renames", "--numstat", "--format=%x00%h", "-300", "--", *SOURCES)
    for entry in log.split("\0")[1:]:
        added = {path: int(lines) for lines, path in re.findall(r"^([1-9]\d*)\t\d+\t(.*)$", entry, re.M)}
        product = [path for path in added if not is_support_path(path)]
        if sum(added[path] for path in product) in ADDED_LINES and len(product) < len(added):
            yield entry.split()[0], product


def show(tree: Path, arguments: list[str]) -> bool:
    """Whether any break of the commit was tried."""
    options = ["--repo", str(tree), "--base", "HEAD^", "--format", "json", "--budget", "900", "--jobs", "1"]
    done = subprocess.run([TESTWORTH, "prove", *options, *arguments], capture_output=True, text=True)
    if done.returncode:
        print("  ", done.stderr.strip()[-600:])
        return False
    report = json.loads(done.stdout)
    proof, gaps = report["proof"], report["unguarded"]
    shown = [gap for gap in gaps if not gap["minor"]][:MOST_SHOWN]
    print(f"   {proof['caught']} of {proof['breaks']} breaks caught; {len(gaps)} gaps, {len(shown)} shown")
    for trouble in dict.fromkeys([*proof["problems"], *(lines["reason"] for lines in proof["not_reached"])]):
        print("   !", trouble)
    for line in gaps:
        place = f"{'shown' if line in shown else 'withheld'}: {line['file']}:{line['start_line']}"
        print(f"   {place} {line['kind']} {line['operator']} ({line['tests_run']} tests)")
        for sign, text in (("-", line["before"]), ("+", line["after"])):
            print(*(f"     {sign}{one}" for one in text.split("\n")), sep="\n")
    return bool(proof["caught"] or gaps)


def main(clone: Path, count: int, command: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder) / "tree"
        git(clone, "clone", "--quiet", "--shared", ".", str(tree))
        if packages := os.environ.get("NODE_MODULES"):
            (tree / "node_modules").symlink_to(packages)
        os.environ["PYTHONPATH"] = os.pathsep.join([str(tree / "src"), *filter(None, [os.environ.get("PYTHONPATH")])])
        for commit, product in islice(commits(clone), 2 * count):
            git(tree, "checkout", "--quiet", commit)
            print(git(tree, "log", "-1", "--format=%h %s").strip())
            count -= show(tree, [*product, *command])
            sys.stdout.flush()
            if not count:
                return


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
