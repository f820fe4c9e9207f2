"""A data folder as the first release wrote it, opened by a real server. `make_first_release.py` made it."""

import itertools
import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.app.fake_github import MAINTAINER, FakeGitHub
from tests.app.harness import eventually, run_cli
from tests.app.test_processes import api, start  # noqa: F401


@pytest.fixture
def github(tmp_path):
    """GitHub as that release left it."""
    with tarfile.open(Path(__file__).with_name("first_release.tar.xz")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(tmp_path)
    seen = json.loads((tmp_path / "github.json").read_text())
    github = FakeGitHub(seen["base"])
    pull, _ = github.open(seen["change"])
    assert pull.head == seen["head"]
    pull.inline, pull.conversation, github.checks = seen["inline"], seen["conversation"], seen["checks"]
    github.reactions = {int(key): given for key, given in seen["reactions"].items()}
    github.ids = itertools.count(6_000_000_000)
    return github


def test_decisions_stay_a_queued_command_runs_and_nothing_is_posted_twice(start, github, tmp_path):  # noqa: F811
    pull = github.pulls[1]
    confirmed, dismissed, waiting = pull.findings
    with closing(sqlite3.connect(tmp_path / "data/testworth.db")) as stored:
        ledger = [line for (line,) in stored.execute("SELECT line FROM ledger ORDER BY id")]

    server = start("serve")
    eventually(lambda: "Dismissed" in waiting["body"])
    runs = len(github.checks)
    server.deliver(github.say(pull, MAINTAINER, "/testworth audit"))
    eventually(lambda: len(github.checks) > runs and github.check(pull)["conclusion"])
    server.process.terminate()
    server.process.wait(60)

    assert ("Confirmed by" in confirmed["body"], "Dismissed by" in dismissed["body"]) == (True, True)
    assert (len(pull.inline), len(pull.said), pull.reviews) == (3, 1, [])
    assert github.check(pull)["conclusion"] == "failure"
    *kept, added = run_cli("export").stdout.splitlines()
    assert (kept, json.loads(added)["event"], json.loads(added)["reason"]) == (ledger, "dismissed", "queued")
