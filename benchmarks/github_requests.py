"""What a pull request of ten test files asks of GitHub and of the server: in 20,000 files, and in each suite."""

import argparse
import re
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random

from benchmarks.deployment import POSTGRES, Node, audited, deliver, deployment, wait_until
from benchmarks.measure import resident_megabytes
from benchmarks.suites import SUITES, large_change, suite, test_files
from bot.local.repository import Repository
from tests.app.fake_api import FakeApi
from tests.app.fake_github import FakeGitHub, Pull

HOLLOW_PYTHON = b"\n\ndef test_adds_up():\n    total = 1\n    assert total == total\n"
HOLLOW_SCRIPT = b"\nit('adds up', () => {\n\tconst sum = 1;\n\texpect(sum).toBe(sum);\n});\n"
UNTESTED = b"""
export function chargeCard(card, cents) {
\tif (cents <= 0) throw new Error('amount');
\treturn card.charge(cents);
}
"""


def audit(api: FakeApi, server: Node, pull: Pull, event: tuple[str, dict[str, object]], label: str) -> Counter[str]:
    api.log.clear()
    known, cpu_seconds, jobs = set(api.blobs_sent), server.cpu_seconds(), server.jobs_done()
    api.blobs_sent.clear()
    deliver(server.connect(), event)
    if not wait_until(lambda: server.jobs_done() > jobs) or pull.head not in audited(api):
        raise SystemExit(server.log.read_text())
    print(
        f"  {label}: {len(api.log)} requests ({sum(status != 304 for _, status in api.log)} not answered 304), "
        f"{len(api.blobs_sent)} files fetched ({len(known.intersection(api.blobs_sent))} of them again), "
        f"{server.cpu_seconds() - cpu_seconds:.1f} s CPU"
    )
    return Counter(re.sub(r"[0-9a-f.]{40,}|\d+", "*", line) for line, _ in api.log)


def play(folder: Path, chosen: list[str], more: dict[str, bytes] | None = None) -> Counter[str]:
    """On a new server with nothing cached. Half of the files are new and half are edited, and there is a review."""
    with Repository(folder) as repository:
        snapshot = repository.current()
        files = {path: data for path, data in snapshot.read(list(snapshot.paths)).items() if isinstance(data, bytes)}
    change = {path: files[path] + (HOLLOW_PYTHON if path.endswith(".py") else HOLLOW_SCRIPT) for path in chosen}
    github = FakeGitHub({path: data for path, data in files.items() if path not in chosen[::2]})
    with deployment(github) as (api, start):
        server = start("serve")
        server.connect()
        wait_until(lambda: api.log)  # the look for missed deliveries at start is no part of the audit
        pull, opened = github.open(change | (more or {}))
        requests = audit(api, server, pull, opened, "opened")
        audit(api, server, pull, github.push(pull, {chosen[0]: change[chosen[0]] + b"\n"}), "second push")
        if not pull.reviews:
            raise SystemExit("the hollow tests drew no review")
        audit(api, server, *github.open({"NOTES.md": "No test changes."}), "another, with no tests")
        print(f"  server: {resident_megabytes(server.process.pid):.0f} MB resident")
        if not POSTGRES:
            print(f"  stored: {stored(server)}")
    return requests


def stored(server: Node) -> str:
    columns = {
        "files": "blobs.content",
        "report": "pulls.audit",
        "state": "pulls.state",
        "ledger": "ledger.line",
    }
    with closing(sqlite3.connect(server.folder / "data/testworth.db")) as database:
        sizes = {
            label: database.execute(f"SELECT sum(length({column})) FROM {column.partition('.')[0]}").fetchone()[0]
            for label, column in columns.items()
        }
    return ", ".join(f"{label} {size / 1000:.0f} kB" for label, size in sizes.items())


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--samples", type=int, default=5, help="random choices of ten files from each suite")
    samples = options.parse_args().samples
    print("20,000 files")
    for request, number in play(*large_change()).most_common():
        print(f"  {number:>3}  {request}")
    print("20,000 files, with a risky function that no test reaches")
    play(*large_change(), {"packages/copy0/src/payments.js": UNTESTED})
    for name in SUITES:
        for seed in range(samples):
            print(f"{name}, sample {seed}")
            play(suite(name), Random(seed).sample(test_files(suite(name)), 10))


if __name__ == "__main__":
    main()
