"""The findings that came and went between two revisions of testworth, by rule, on real repositories."""

import argparse
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).parents[1]
WORK = Path(os.environ.get("TESTWORTH_BENCH_DIR") or Path(__file__).with_name(".work")).absolute()
PACKAGES = ("bot", "handlers", "scoring")
WATCHED_FIELDS = ("signal", "action", "usefulness_score", "protected")

Test = dict[str, Any]
Tests = dict[tuple[str, str, int], Test]


@dataclass(frozen=True)
class Repository:
    name: str
    clone: Path
    commit: str


def git(folder: Path, *arguments: str) -> bytes:
    done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True)
    if done.returncode:
        raise SystemExit(f"git {arguments[0]} failed in {folder}: {done.stderr.decode().strip()}")
    return done.stdout


def commit_of(folder: Path, revision: str) -> str:
    return git(folder, "rev-parse", "--verify", f"{revision}^{{commit}}").decode().strip()


def listed(listing: Path, clones: Path, only: list[str]) -> Iterator[Repository]:
    for line in listing.read_text(encoding="utf-8-sig").splitlines():
        name, revision, *_ = [*line.partition("#")[0].split(), "", ""]
        if name and (not only or any(part.lower() in name.lower() for part in only)):
            clone = clones / name.replace("/", "+")
            if not clone.is_dir():
                raise SystemExit(f"{clone} is missing; run: git clone --bare https://github.com/{name} {clone}")
            clone = clone / "repo" if (clone / "repo").is_dir() else clone
            yield Repository(name, clone, commit_of(clone, revision or "HEAD"))


def install(revision: str | None) -> Path:
    """A folder that Python runs as that revision's command. The working tree is copied, so editing can go on."""
    home = WORK / "revisions" / (commit_of(CHECKOUT, revision) if revision else "working-tree")
    if revision is None:
        shutil.rmtree(home, ignore_errors=True)
        for package in PACKAGES:
            shutil.copytree(CHECKOUT / package, home / package)
    elif not home.is_dir():
        with tarfile.open(fileobj=io.BytesIO(git(CHECKOUT, "archive", revision, *PACKAGES))) as archive:
            archive.extractall(home, filter="data")
    shutil.copy(home / "bot/launcher.py", home / "__main__.py")
    return home


def audit(home: Path, repository: Repository) -> Tests:
    """The report is kept beside the revision, so each commit audits each repository once."""
    saved = home / "reports" / f"{repository.name.replace('/', '+')}@{repository.commit}.json"
    if not saved.exists():
        scope = ["--all", "--repo", str(repository.clone), "--head", repository.commit]
        done = subprocess.run([sys.executable, home, "audit", *scope, "--format=json"], capture_output=True)
        if done.returncode:
            raise SystemExit(f"{home.name} could not audit {repository.name}: {done.stderr.decode().strip()}")
        saved.parent.mkdir(exist_ok=True)
        saved.write_bytes(done.stdout)
    return {(t["file"], t["fullName"], t["start_line"]): t for t in json.loads(saved.read_bytes())["tests"]}


def first_findings(test: Test | None) -> dict[str, Test]:
    return {finding["rule"]: finding for finding in reversed(test["findings"])} if test else {}


def differences(repository: str, before: Tests, after: Tests) -> Iterator[tuple[str, str, str]]:
    """What differs (a rule, a field or `test`), how, and the line that shows it."""
    for key in sorted(before.keys() | after.keys()):
        old, new = before.get(key), after.get(key)
        place = f"{repository} {key[0]}:{key[2]} {key[1][:80]!r}"
        was, now = first_findings(old), first_findings(new)
        for rule in sorted(now.keys() - was.keys()):
            yield rule, "came", f"{place}\n      {now[rule]['rationale']}"
        for rule in sorted(was.keys() - now.keys()):
            gaps = [f"{gap['kind']}: {gap['quote']}" for gap in (new or {}).get("gaps", ())]
            yield rule, "went", place + "".join(f"\n      not judged, {gap}" for gap in gaps[:1])
        if old is None or new is None:
            yield "test", "came" if new else "went", place
            continue
        for field in WATCHED_FIELDS:
            if old[field] != new[field] and (field == "signal" or was.keys() == now.keys()):
                yield field, "changed", f"{place}: {old[field]} to {new[field]}"


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("before", help="a revision of testworth")
    options.add_argument("after", nargs="?", help="another; default: the working tree")
    options.add_argument("--list", type=Path, default=Path(__file__).with_name("repositories.txt"))
    options.add_argument("--clones", type=Path, default=WORK / "clones", help="holds a clone at OWNER+NAME for each")
    options.add_argument(
        "--only", action="append", default=[], metavar="TEXT", help="repositories with this in the name"
    )
    options.add_argument("--show", type=int, default=20, metavar="N", help="the most lines for each kind of change")
    arguments = options.parse_args()
    repositories = list(listed(arguments.list, arguments.clones, arguments.only))
    homes = install(arguments.before), install(arguments.after)
    lines: dict[tuple[str, str], list[str]] = defaultdict(list)
    totals = Counter[str]()
    for repository in repositories:
        print(repository.name, file=sys.stderr)
        before, after = (audit(home, repository) for home in homes)
        totals.update(tests=len(after), before=flagged(before), after=flagged(after))
        for what, how, line in differences(repository.name, before, after):
            lines[what, how].append(line)
    for (what, how), shown in sorted(lines.items()):
        print(f"{what}: {len(shown)} {how}", *(f"    {line}" for line in shown[: arguments.show]), sep="\n")
    print(
        f"{totals['tests']:,} tests in {len(repositories)} repositories: {totals['before']:,} flagged before,", end=" "
    )
    print(f"{totals['after']:,} after; {len(lines['signal', 'changed'])} signals changed")
    sys.exit(bool(lines["signal", "changed"]))


def flagged(tests: Tests) -> int:
    return sum(test["verdict"] != "keep" for test in tests.values())


if __name__ == "__main__":
    main()
