"""The judge on a pull request."""

import ast
import json

import pytest

from bot.jobs.runner import Runner
from bot.settings import Settings
from handlers.command_parser import parse_commands
from tests.app.fake_github import MAINTAINER, FakeGitHub
from tests.app.harness import Bot, run_cli
from tests.app.test_hostile_text import ACTIVE, Rendered
from tests.judge.fake_model import HANG, Raw, fix
from tests.judge.samples import (
    ALIKE,
    ASTRAY,
    ASTRAY_CHECK,
    CONFIG,
    DELETE_ALIKE,
    FIX_ASTRAY,
    HOLLOW,
    HOSTILE_ANSWERS,
    LABELS,
    SOUND,
    SOUND_CHECK,
    SOURCE,
    TESTS,
    many,
    suite,
)

OTHER_CODE = {SOURCE: LABELS.replace("upper", "title")}


@pytest.fixture
def github():
    return FakeGitHub({SOURCE: LABELS, TESTS: suite(SOUND), CONFIG: "judge: true\n"})


@pytest.fixture
def bot(database, github, api, model):
    model.says = {"test_capitalises": FIX_ASTRAY, "test_other_name": DELETE_ALIKE}
    return restarted(Bot(Settings(), database, github))


def restarted(bot):
    settings = Settings()
    bot.runner = Runner(bot.database, bot.installations, settings.audit_deadline_seconds, settings.judge())
    return bot


def opened(bot, *tests, files=None):
    return bot.opened(files={TESTS: suite(SOUND, *tests)} | (files or {}))


@pytest.mark.parametrize(
    ("allowed", "heard"), [("ACME", True), ("otto, acme/Store", True), ("acm acme/store-2 otto/store", False)]
)
def test_the_operator_can_limit_who_spends_the_tokens(bot, github, model, monkeypatch, allowed, heard):
    monkeypatch.setenv("TESTWORTH_JUDGE_ALLOW", allowed)
    said = github.check(opened(restarted(bot), ASTRAY))["output"]["summary"]
    assert (bool(model.requests), "operator has not listed" in said) == (heard, not heard)


def test_only_the_base_branch_can_ask_for_it(bot, github, model):
    github.commit_to_main({CONFIG: ""})
    pull = opened(bot, ASTRAY, HOLLOW, files={CONFIG: "judge: true\n"})
    assert (model.requests, len(pull.findings)) == ([], 1)
    assert "judge" not in pull.summary.lower()


def test_a_repository_that_asks_a_server_with_no_model_is_told(bot, github, environment):
    environment.delenv("TESTWORTH_JUDGE_MODEL")
    pull = opened(restarted(bot), ASTRAY)
    assert (github.check(pull)["conclusion"], pull.said) == ("success", [])
    assert "The judge was not heard on 1 test: no model is set up" in github.check(pull)["output"]["summary"]


def test_a_judge_that_finds_nothing_posts_nothing(bot, github, model):
    pull = opened(bot, *many(2))
    assert (len(model.requests), pull.said, pull.reviews) == (2, [], [])
    assert "The model `scripted` read 2 tests." in github.check(pull)["output"]["summary"]


def test_its_finding_is_marked_confirmed_like_the_rest_and_counted_apart(bot):
    pull = opened(bot, ASTRAY, HOLLOW)
    proven, doubted = pull.findings
    assert "`tautology`" in proven["body"]
    assert "**Fix: a language model doubts that this test checks its claim** · `judge-honesty`" in doubted["body"]

    bot.reacted(doubted, MAINTAINER, "+1")
    bot.told(pull, MAINTAINER, "/testworth stats")

    assert "Confirmed by @maintainer" in doubted["body"]
    assert "| `judge-honesty` | 1 | 0 | 0 |" in pull.said[-1]
    assert "| `tautology` | 0 | 0 | 1 |" in pull.said[-1]
    assert "judge-honesty" in [row["rule"] for row in json.loads(run_cli("stats", "--json").stdout)["rules"]]
    assert (bot.ledger()[-1]["rule"], ASTRAY_CHECK in bot.ledger()[-1]["evidence"]) == ("judge-honesty", True)


def test_a_confirmed_delete_gains_the_suggestion_that_removes_the_test(bot, github):
    github.commit_to_main({CONFIG: "judge: true\nprofile: strict\n"})
    pull = opened(bot, ALIKE)
    (comment,) = pull.findings
    assert (SOUND_CHECK in comment["body"], "suggestion" in comment["body"]) == (True, False)
    bot.reacted(comment, MAINTAINER, "+1")
    bot.hear(github.apply_suggestion(pull, comment))
    assert ast.dump(ast.parse(github.text(pull, TESTS))) == ast.dump(ast.parse(suite(SOUND)))
    assert "Resolved in" in comment["body"]


def test_a_disagreement_is_shown_in_the_comment_the_summary_and_the_explanation(bot):
    pull = opened(bot, HOLLOW)
    bot.told(pull, MAINTAINER, "/testworth explain all")
    for body in (pull.findings[0]["body"], pull.summary, pull.said[-1]):
        assert "The second judge says keep, but the structural finding stands." in body
    assert "It gives impact 2 (`a label`) and probability 1 (`one branch`)" in pull.said[-1]


def test_a_dismissed_finding_does_not_return_in_other_words(bot, github, model):
    pull = opened(bot, ASTRAY)
    bot.reacted(pull.findings[0], MAINTAINER, "-1")
    model.says["test_capitalises"] = fix('result = initials("grace hopper")', reason="Another thought.")
    bot.hear(github.push(pull, OTHER_CODE))
    assert (len(model.requests), len(pull.findings), github.check(pull)["conclusion"]) == (2, 1, "success")


def test_an_outage_does_not_cure_a_confirmed_finding(bot, github, model):
    github.commit_to_main({CONFIG: "judge: true\ngate: confirmed\n"})
    pull = opened(bot, ASTRAY)
    bot.reacted(pull.findings[0], MAINTAINER, "+1")
    model.says["test_capitalises"] = Raw(401)
    bot.hear(github.push(pull, OTHER_CODE))
    assert "The judge was not heard on 1 test" in pull.summary
    assert ("Resolved" in pull.findings[0]["body"], github.check(pull)["conclusion"]) == (False, "failure")


@pytest.mark.parametrize("reply", [HANG, Raw(429, headers={"Retry-After": "60"}), "Hmm."])
def test_a_judge_that_is_not_heard_leaves_the_review_whole(bot, model, environment, reply):
    environment.setenv("TESTWORTH_JUDGE_TIMEOUT_SECONDS", "0.5")
    model.says, model.otherwise = {}, reply
    pull = opened(restarted(bot), ASTRAY, HOLLOW)
    assert (len(pull.findings), bot.delays) == (1, [])
    assert "The judge was not heard on 2 tests" in pull.summary


def test_answers_are_kept_across_audits_and_restarts(bot, github, model):
    pull = opened(bot, ASTRAY)
    restarted(bot).hear(github.push(pull, {"README.md": "Labels"}))
    bot.told(pull, MAINTAINER, "/testworth audit")
    assert (model.asked, len(pull.findings)) == (["test_capitalises"], 1)
    assert "1 open finding" in pull.summary


def test_the_budget_is_one_pull_requests_over_all_its_pushes(bot, github, model, environment):
    environment.setenv("TESTWORTH_JUDGE_TOKEN_BUDGET", "4000")
    pull = opened(restarted(bot), ASTRAY)
    bot.hear(github.push(pull, OTHER_CODE))
    assert len(model.requests) == 1
    assert "the token budget is spent" in pull.summary
    opened(bot, ALIKE)
    assert model.asked == ["test_capitalises", "test_other_name"]


def test_a_superseded_audit_counts_against_the_budget(bot, github, model, environment):
    environment.setenv("TESTWORTH_JUDGE_TOKEN_BUDGET", "4000")
    pull, event = github.open({TESTS: suite(SOUND, ASTRAY)})
    model.next = [lambda request: github.push(pull, OTHER_CODE) and FIX_ASTRAY]
    restarted(bot).hear(event)
    assert len(model.requests) == 1
    assert "the token budget is spent" in github.check(pull)["output"]["summary"]


def test_its_words_do_nothing_in_anything_we_post(bot, github, model):
    model.says = HOSTILE_ANSWERS
    pull = opened(bot, ASTRAY, HOLLOW)
    bot.told(pull, MAINTAINER, "/testworth explain all")
    posted = [*(comment["body"] for comment in pull.findings), *pull.said, github.check(pull)["output"]["summary"]]
    assert [("everyone" in body) for body in posted] == [True] * 5
    for body in posted:
        page = Rendered(body)
        assert (ACTIVE.findall(page.prose), parse_commands(body), page.hidden[1:]) == ([], [], [])
        assert not {"img", "script", "h1"} & set(page.tags)
        assert "x.test" not in page.prose


def test_doctor_names_the_model_without_calling_it(bot, model):
    assert "second judge get scripted" in run_cli("doctor").stdout
    assert model.requests == []


def test_doctor_names_a_bad_setting(bot, environment):
    environment.setenv("TESTWORTH_JUDGE_MODEL", "scripted")
    assert "TESTWORTH_JUDGE_MODEL should be openai:NAME" in run_cli("doctor").stdout
