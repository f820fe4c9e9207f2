"""How well the usefulness scores rank the model-labelled tests of `labels/`."""

import argparse
import json
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.findings import WORK, install


class Pair(NamedTuple):
    impact: int
    probability: int

    @property
    def score(self) -> int:
        return self.impact * self.probability


Labels = dict[tuple[str, str], Pair]  # by file and full name
Row = tuple[Pair, Pair]  # as labelled, and as scored


def read(listing: Path) -> dict[tuple[str, str], Labels]:
    """A line `# REPOSITORY COMMIT` heads its tests: impact, probability, file and name, between tabs."""
    found: dict[tuple[str, str], Labels] = defaultdict(dict)
    for line in listing.read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            _, repository, commit = line.split()
        else:
            impact, probability, file, name = line.split("\t")
            found[repository, commit][file, name] = Pair(int(impact), int(probability))
    return found


def scored(home: Path, clone: Path, commit: str, labels: Labels) -> Iterator[Row]:
    clone = clone / "repo" if (clone / "repo").is_dir() else clone
    scope = [*sorted({file for file, _ in labels}), "--all", "--repo", str(clone), "--head", commit]
    done = subprocess.run([sys.executable, home, "audit", *scope, "--format=json"], capture_output=True)
    if done.returncode:
        raise SystemExit(f"could not audit {clone}: {done.stderr.decode().strip()}")
    for test in json.loads(done.stdout)["tests"]:
        if label := labels.get((test["file"], " ".join(test["fullName"].split()))):
            yield label, Pair(test["impact"], test["probability"])


def spearman(rows: Sequence[Row], field: str) -> float:
    sides = [[getattr(pair, field) for pair in side] for side in zip(*rows, strict=True)]
    ranks = [[sorted(side).index(value) + side.count(value) / 2 for value in side] for side in sides]
    return statistics.correlation(*ranks) if all(len(set(side)) > 1 for side in sides) else 0.0


def figures(rows: Sequence[Row]) -> str:
    high = [ours.score < 10 for label, ours in rows if label.score >= 15]
    low = [ours.score >= 15 for label, ours in rows if label.score < 10]
    correlations = ", ".join(f"{field} {spearman(rows, field):.2f}" for field in ("score", *Pair._fields))
    return f"{len(rows)} tests; {correlations}; {sum(high)} of {len(high)} too low, {sum(low)} of {len(low)} too high"


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("labels", type=Path)
    options.add_argument("revision", nargs="?", help="of testworth; default: the working tree")
    options.add_argument("--clones", type=Path, default=WORK / "clones", help="holds a clone at OWNER+NAME for each")
    arguments = options.parse_args()
    home, every = install(arguments.revision), list[Row]()
    for (repository, commit), labels in read(arguments.labels).items():
        rows = list(scored(home, arguments.clones / repository.replace("/", "+"), commit, labels))
        print(f"{repository}: {figures(rows) if rows else 'no labelled test was found'}")
        every += rows
    print(f"all: {figures(every)}")


if __name__ == "__main__":
    main()
