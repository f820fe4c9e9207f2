"""The result of `testworth prove`, from a workflow's artifact."""

import io
import json
import zipfile

import pytest

from tests.app.fake_github import MAINTAINER
from tests.app.samples import CONFIG, ITSELF, PRICES, SOUND, SOURCE, TESTS, suite
from tests.app.test_hostile_text import ACTIVE, PIECES, Rendered

BOUND = "    return 0 if cents >= 5000 else 499"
SHIPPING = {SOURCE: f"{PRICES}\n\ndef shipping(cents):\n{BOUND}\n"}
UNGUARDED = {"file": SOURCE, "start_line": 11, "end_line": 11, "kind": "survived", "tests_run": 2}
UNGUARDED |= {"before": BOUND, "after": BOUND.replace(">=", ">")}


def zipped(content, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        archive.writestr("testworth-proof.json", content)
    return buffer.getvalue()


def result(pull, *unguarded, **fields):
    found = {"schema": 1, "head": pull.head, "proof": {"breaks": 4, "caught": 3}, "unguarded": unguarded}
    return json.dumps(found | fields)


@pytest.fixture
def proved(bot, github):
    return lambda pull, *unguarded, **fields: bot.hear(
        github.finish_workflow(pull, zipped(result(pull, *unguarded, **fields)))
    )


def test_an_unguarded_line_gets_one_comment_until_a_run_no_longer_reports_it(bot, github, proved):
    github.commit_to_main({CONFIG: "gate: answered"})
    pull = bot.opened(files=SHIPPING)
    proved(pull, UNGUARDED)
    (comment,) = pull.findings
    assert (comment["path"], comment["line"]) == (SOURCE, 11)
    assert "- return 0 if cents >= 5000 else 499\n+ return 0 if cents > 5000 else 499" in comment["body"]
    assert "caught 3 of 4 breaks" in pull.summary
    assert github.check(pull)["conclusion"] == "success"

    bot.hear(github.push(pull, {SOURCE: "# Prices.\n" + SHIPPING[SOURCE]}))
    assert "breaks" not in pull.summary
    proved(pull, UNGUARDED | {"start_line": 12, "end_line": 12})
    proved(pull)
    assert ["no longer reports this line" in each["body"] for each in pull.findings] == [True]


def test_a_review_shows_five_lines_at_most(bot, proved):
    rates = [f"RATE_{n} = {n}" for n in range(8)]
    pull = bot.opened(files={"shop/rates.py": "\r\n".join(rates)})
    claims = [{"start_line": n, "end_line": n, "before": rate} for n, rate in enumerate(rates, 1)]
    for _ in range(2):
        proved(pull, *(UNGUARDED | claim | {"file": "shop/rates.py"} for claim in claims))
    assert [comment["line"] for comment in pull.findings] == [1, 2, 3, 4, 5]


def test_a_minor_line_is_listed_and_gets_no_comment(bot, proved):
    pull = bot.opened(files=SHIPPING)
    proved(pull, UNGUARDED | {"minor": True})
    assert (pull.findings, "pass when it is changed (minor)" in pull.summary) == ([], True)


def test_a_forged_result_lifts_no_gate_and_its_text_stays_text(bot, github, proved):
    github.commit_to_main({CONFIG: "gate: answered"})
    pull = bot.opened(ITSELF, files=SHIPPING)
    test = {"file": TESTS, "fullName": "test_full_discount", "verdict": "delete", "findings": []}
    test["proof"] = {"status": "proved", "withdraws": ["tautology", "@everyone"]}
    untrue = [{"before": "    return 1"}, {"end_line": 999}, {"file": "../x"}, {"kind": "@everyone"}]
    untouched = {"start_line": 1, "end_line": 1, "before": PRICES.split("\n")[0]}
    proved(pull, *(UNGUARDED | each for each in (*untrue, untouched)), tests=[test | {"signal": "sha256:00"}])
    assert ["testworth prove" in comment["body"] for comment in pull.findings] == [False]

    proved(pull, UNGUARDED | {"after": "".join(PIECES)}, tests=[test | {"signal": bot.ledger()[-1]["signal"]}])
    finding, unguarded = pull.findings
    assert "disagrees" in finding["body"]
    assert ACTIVE.findall(Rendered(unguarded["body"]).prose + Rendered(pull.summary).prose) == []
    bot.reacted(unguarded, MAINTAINER, "-1")
    assert {run["conclusion"] for run in github.runs(pull)} == {"action_required"}


def test_a_result_that_cannot_be_used_says_why_and_changes_no_gate(bot, github):
    github.commit_to_main({CONFIG: "gate: answered"})
    pull = bot.opened(ITSELF, files=SHIPPING)
    sound = result(pull, UNGUARDED)
    for archive, why in [
        (zipped(sound + " " * 5_000_000), "larger than 5 MB"),
        (zipped(result(pull, UNGUARDED, head=pull.merge_base)), "another commit"),
        (zipped(sound + " " * 5_000_000, zipfile.ZIP_STORED), "larger than 5 MB"),
        (zipped(sound, zipfile.ZIP_BZIP2), "does not hold"),
        (zipped("[" * 100_000), "not the JSON"),
        (zipped(sound)[:-30], "not a sound zip"),
    ]:
        bot.hear(github.finish_workflow(pull, archive))
        run = github.check(pull)
        assert (why in run["output"]["summary"], run["conclusion"], len(pull.findings)) == (True, "action_required", 1)


def test_a_stale_run_another_artifact_or_a_missing_permission_writes_nothing(bot, github, api):
    pull = bot.opened(files=SHIPPING)
    archive, writes = zipped(result(pull, UNGUARDED)), list(api.writes)
    bot.hear(github.finish_workflow(pull, archive, name="coverage"))
    api.fail("/artifacts$", 403, message="Resource not accessible by integration")
    bot.hear(github.finish_workflow(pull, archive))
    stale = github.finish_workflow(pull, archive)
    github.push(pull, {TESTS: suite(SOUND, ITSELF)})
    bot.hear(stale)
    assert (api.writes, bot.delays) == (writes, [])
