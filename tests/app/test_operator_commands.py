"""`testworth doctor`, `stats` and `export`."""

import json

import pytest

from tests.app.fake_github import MAINTAINER, REPOSITORY
from tests.app.harness import run_cli
from tests.app.samples import CONSTANT, ITSELF

DELIVERED = {"id": 1, "status": "OK", "status_code": 202}


def test_doctor_passes_a_sound_app(environment, github, api):
    github.deliveries.append(DELIVERED)
    result = run_cli("doctor")
    assert result.exit_code == 0
    assert {line.split()[0] for line in result.stdout.splitlines()} == {"ok"}


def test_doctor_says_what_to_mend(environment, github, api):
    github.registration["permissions"]["checks"] = "read"
    github.registration["events"].remove("issue_comment")
    github.installed = False
    github.deliveries.append(DELIVERED | {"status": "Invalid HTTP Response: 401", "status_code": 401})
    result = run_cli("doctor")
    assert result.exit_code == 1
    for advice in ("checks: write", "event issue_comment", "installations/new", "TESTWORTH_WEBHOOK_SECRET"):
        assert advice in result.stdout


@pytest.mark.parametrize(("status", "advice"), [(401, "belongs to App 1"), (503, "TESTWORTH_GITHUB_API_URL")])
def test_doctor_explains_a_refusal(environment, api, status, advice):
    api.fail("GET /app$", status)
    assert advice in run_cli("doctor").stdout


def test_stats_and_export_show_the_decisions(bot):
    pull = bot.opened(ITSELF, CONSTANT)
    bot.reacted(pull.findings[0], MAINTAINER, "-1")
    assert run_cli("stats").stdout.splitlines()[1].split() == [REPOSITORY, "tautology", "0", "1", "1", "inline"]
    assert json.loads(run_cli("stats", "ACME/store", "--json").stdout)["rules"][0]["dismissed"] == 1
    entries = [json.loads(line) for line in run_cli("export").stdout.splitlines()]
    assert [entry["event"] for entry in entries] == ["verdict", "verdict", "dismissed"]
    assert {"repository": REPOSITORY, "pull_request": 1, "actor": MAINTAINER}.items() <= entries[-1].items()


def test_an_unknown_repository_is_bad_input(bot):
    result = run_cli("export", "acme/other")
    assert (result.exit_code, result.stderr) == (2, "testworth: the App has audited nothing in acme/other\n")


def test_stats_does_not_make_a_database_where_there_is_none(environment, tmp_path):
    assert "there is no database" in run_cli("stats").stderr
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("granted", [False, True])
def test_doctor_explains_the_optional_permission_without_failing(environment, github, api, granted):
    github.registration["permissions"] |= {"actions": "read" if granted else "none"}
    github.registration["events"].append("workflow_run")
    run = run_cli("doctor")
    assert (run.exit_code, "`testworth prove` are not posted" in run.stdout) == (0, not granted)
