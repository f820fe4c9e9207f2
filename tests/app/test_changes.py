"""A pull request that makes the suite easier to pass."""

import pytest

from tests.app.fake_github import MAINTAINER
from tests.app.samples import CONFIG, PRICES, SOUND, SOURCE, TESTS, id_of, suite

REFUND = """\
export function refund(cents: number, days: number): number {
  if (days > 30) throw new Error("too late");
  return cents;
}
"""
REFUND_TESTS = """\
import { expect, it } from "vitest";
import { refund } from "./refund";

it("refunds the whole amount", () => {
  expect(refund(1500, 3)).toBe(1500);
});

it("refuses after thirty days", () => {
  expect(() => refund(1500, 31)).toThrow("too late");
});
"""
FILE = "src/refund.test.ts"
LOOSER = REFUND_TESTS.replace("toBe(1500)", "toBeGreaterThan(0)")
REFUSES = "def test_refuses_too_much():\n    with pytest.raises(ValueError):\n        discounted(10, 101)\n"
ROUNDS = "def test_rounds():\n    assert discounted(999, 15) == 849\n"
HEADER = "import pytest\n"


@pytest.fixture(autouse=True)
def gated(github):
    files = {"package.json": '{"devDependencies": {"vitest": "3"}}', "src/refund.ts": REFUND, FILE: REFUND_TESTS}
    github.commit_to_main(files | {CONFIG: "gate: answered", TESTS: suite(SOUND, ROUNDS, REFUSES, header=HEADER)})


def test_loosening_the_tests_of_broken_code_is_held_until_each_is_dismissed(bot, github):
    broken = "export function refund(cents: number, days: number): number {\n  return cents / 2;\n}\n"
    pull = bot.opened(files={"src/refund.ts": broken, FILE: LOOSER.replace('toThrow("too late")', "toBeDefined()")})
    amount, late = sorted(pull.findings, key=lambda comment: comment["line"])
    assert [(each["side"], each["line"]) for each in (amount, late)] == [("RIGHT", 5), ("RIGHT", 9)]
    assert "- expect(refund(1500, 3)).toBe(1500)" in amount["body"]
    assert "+ expect(refund(1500, 3)).toBeGreaterThan(0)" in amount["body"]
    assert 'toThrow("too late")' in late["body"]
    assert "alters the code under test: `refund`" in amount["body"]

    seen = [github.check(pull)["conclusion"]]
    for comment in (amount, late):
        bot.reacted(comment, MAINTAINER, "-1")
        seen.append(github.check(pull)["conclusion"])
    assert seen == ["action_required", "action_required", "success"]
    assert ("weakened-test", 2) in [(each.rule, each.dismissed) for each in bot.rule_counts()]
    entry = next(entry for entry in bot.ledger() if entry["event"] == "dismissed")
    assert (entry["action"], "toBe(1500)" in entry["evidence"]) == ("review", True)


def test_a_decision_survives_a_push_and_lapses_when_the_check_changes_again(bot, github):
    pull = bot.opened(files={FILE: LOOSER})
    bot.reacted(pull.findings[0], MAINTAINER, "-1")
    bot.hear(github.push(pull, {FILE: "// Refunds.\n" + LOOSER}))
    assert (len(pull.findings), github.check(pull)["conclusion"]) == (1, "success")
    bot.hear(github.push(pull, {FILE: LOOSER.replace("toBeGreaterThan(0)", "toBeDefined()")}))
    assert ("lapsed" in pull.findings[0]["body"], github.check(pull)["conclusion"]) == (True, "action_required")
    bot.hear(github.push(pull, {FILE: REFUND_TESTS, "README": "Refunds"}))
    assert ("Resolved" in pull.findings[1]["body"], github.check(pull)["conclusion"]) == (True, "success")


def test_a_confirmed_weakening_is_not_cured_by_a_new_title_or_by_dropping_the_test(bot, github):
    pull = bot.opened(files={FILE: LOOSER})
    bot.reacted(pull.findings[0], MAINTAINER, "+1")
    first_test = "\n\n" + LOOSER.split("\n\n")[1]
    for text in (LOOSER.replace(first_test, ""), LOOSER.replace("the whole amount", "the amount")):
        bot.hear(github.push(pull, {FILE: text}))
        assert github.check(pull)["conclusion"] == "failure"


@pytest.mark.parametrize("left", [suite(SOUND, header=HEADER), None], ids=["from a file", "with their file"])
def test_dropped_tests_share_a_comment_on_the_left_side(bot, github, left):
    pull = bot.opened(files={TESTS: left})
    (comment,) = pull.findings
    assert (comment["path"], comment["side"], comment["start_side"]) == (TESTS, "LEFT", "LEFT")
    assert all(name in comment["body"] for name in ("`dropped-test`", "test_rounds", "test_refuses_too_much"))
    assert github.check(pull)["annotations"] == []
    bot.reacted(comment, MAINTAINER, "+1")
    assert ("suggestion" in comment["body"], github.check(pull)["conclusion"]) == (False, "failure")


def test_a_test_dropped_from_a_renamed_file_is_shown_under_the_new_name(bot):
    pull = bot.opened(files={TESTS: None, "tests/test_discounts.py": suite(SOUND, ROUNDS, header=HEADER)})
    (comment,) = pull.findings
    assert (comment["path"], comment["side"]) == ("tests/test_discounts.py", "LEFT")
    bot.told(pull, MAINTAINER, f"/testworth explain {id_of(comment)}")
    assert "-     with pytest.raises(ValueError):" in pull.said[-1]


def test_an_only_gets_one_comment_for_the_tests_that_it_hides(bot, github):
    more = '\nit("refunds on the last day", () => {\n  expect(refund(20, 30)).toBe(20);\n});\n'
    github.commit_to_main({FILE: REFUND_TESTS + more})
    pull = bot.opened(files={FILE: REFUND_TESTS + more.replace("it(", "it.only(")})
    (comment,) = pull.findings
    assert (comment["line"], "`disabled-test`" in comment["body"]) == (12, True)
    assert "The same holds for 1 more test" in comment["body"]
    bot.reacted(comment, MAINTAINER, "-1")
    assert github.check(pull)["conclusion"] == "success"


def test_a_risky_function_with_no_test_is_named_and_holds_nothing(bot, github, api):
    def requests(addition):
        api.log.clear()
        return bot.opened(files={SOURCE: PRICES + addition}), len(api.log)

    _, usual = requests("\n# Prices are in cents.\n")
    charge = "\n\ndef charge_card(card, cents):\n    if cents <= 0:\n        raise ValueError(cents)\n"
    pull, made = requests(charge + "    return card.charge(cents)\n")
    assert "No test was found to reach `charge_card`" in pull.summary
    assert (pull.findings, github.check(pull)["conclusion"]) == ([], "success")
    assert made <= usual + 3
