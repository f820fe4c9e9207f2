"""Prints what `prove` would show a reviewer for a repository's latest commits, to be read for noise.

    python -m benchmarks.prove_commits CLONE COUNT [-- COMMAND...]

It runs that repository's tests, with the active virtual environment, or with the `node_modules` in NODE_MODULES.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.measure import TESTWORTH
from scoring.report.proof import MOST_SHOWN
from scoring.repository.modules import is_support_path

ADDED_LINES = range(5, 151)  # of product code


def git(folder: Path, *arguments: str) -> str:
    return subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True, text=True).stdout


def commits(clone: Path) -> Iterator[str]:
    """Those that change both product code and tests, newest first."""
    for entry in git(clone, "log", "--no-merges", "--numstat", "--format=%x00%h", "-400").split("\0")[1:]:
        added = {path: int(lines) for lines, path in re.findall(r"^(\d+)\t\d+\t(.*\.(?:py|[jt]s))$", entry, re.M)}
        product = sum(lines for path, lines in added.items() if not is_support_path(path))
        if product in ADDED_LINES and any(map(is_support_path, added)):
            yield entry.split()[0]


def show(tree: Path, command: list[str]) -> bool:
    """Whether the commit had anything to break."""
    options = ["--repo", str(tree), "--base", "HEAD^", "--format", "json", "--budget", "900", "--jobs", "1"]
    done = subprocess.run([TESTWORTH, "prove", *options, *command], capture_output=True, text=True)
    if done.returncode:
        print("  ", done.stderr.strip()[-600:])
        return False
    report = json.loads(done.stdout)
    print("  ", report["proof"])
    print("  ", dict(Counter(test["proof"]["reason"] or test["proof"]["status"] for test in report["tests"])))
    for test in report["tests"]:
        if test["findings"]:
            print("  ", test["fullName"], test["proof"]["status"], [finding["rule"] for finding in test["findings"]])
    for line in report["unguarded"][:MOST_SHOWN]:
        print(f"   {line['file']}:{line['start_line']} {line['kind']} {line['operator']} ({line['tests_run']} tests)")
        for sign, text in (("-", line["before"]), ("+", line["after"])):
            print(*(f"     {sign}{one}" for one in text.split("\n")), sep="\n")
    return bool(report["proof"]["breaks"])


def main(clone: Path, count: int, command: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder) / "tree"
        git(clone, "clone", "--quiet", "--shared", ".", str(tree))
        if packages := os.environ.get("NODE_MODULES"):
            (tree / "node_modules").symlink_to(packages)
        os.environ["PYTHONPATH"] = os.pathsep.join([str(tree / "src"), *filter(None, [os.environ.get("PYTHONPATH")])])
        for commit in islice(commits(clone), 2 * count):
            git(tree, "checkout", "--quiet", commit)
            print(git(tree, "log", "-1", "--format=%h %s").strip())
            count -= show(tree, command)
            sys.stdout.flush()
            if not count:
                return


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
