"""Advice stands folded in the summary until a maintainer confirms it."""

import re

import pytest

from tests.app.fake_github import MAINTAINER
from tests.app.samples import CONFIG

SMOKE = "def test_no_discount():\n    price = discounted(700, 0)\n    assert True\n"


def test_advice_draws_no_comment_or_gate_until_it_is_confirmed(bot, github):
    github.commit_to_main({CONFIG: "gate: answered"})
    pull = bot.opened(SMOKE)
    check = github.check(pull)
    assert (pull.findings, check["conclusion"], check["output"]["title"]) == ([], "success", "No open findings")
    folded = check["output"]["summary"].partition("<summary>1 piece of advice</summary>")[2]
    bot.told(pull, MAINTAINER, f"/testworth confirm {re.findall(r'`([0-9a-f]{6})`', folded)[0]}")
    assert github.check(pull)["conclusion"] == "failure"


@pytest.mark.parametrize(("thumb", "conclusion"), [("+1", "failure"), ("-1", "success")])
def test_a_decision_keeps_its_force_when_its_finding_becomes_advice(bot, github, thumb, conclusion):
    github.commit_to_main({CONFIG: "gate: answered\nprofile: strict"})
    pull = bot.opened(SMOKE)
    bot.reacted(pull.findings[0], MAINTAINER, thumb)
    github.commit_to_main({CONFIG: "gate: answered"})
    bot.pushed(pull, SMOKE, header="# prices\n")
    assert github.check(pull)["conclusion"] == conclusion
    assert "by @maintainer" in pull.findings[0]["body"]
