"""Reactions, and what becomes of a decision as the pull request moves."""

import ast
import re

import pytest

from tests.app.fake_github import ADMIN, AUTHOR, MAINTAINER, STRANGER
from tests.app.samples import CONFIG, CONSTANT, COPY, ITSELF, SOUND, TESTS, hollow, id_of, suite


@pytest.mark.parametrize("login", [STRANGER, AUTHOR, "helper[bot]"])
def test_only_people_with_write_access_decide(bot, github, api, login):
    github.permissions["helper[bot]"] = "write"
    pull = bot.opened(ITSELF)
    writes = list(api.writes)
    bot.reacted(pull.findings[0], login, "-1")
    assert api.writes == writes


def test_a_thumb_down_wins_and_the_disagreement_is_shown(bot):
    (comment,) = bot.opened(ITSELF).findings
    bot.reacted(comment, MAINTAINER, "+1")
    bot.reacted(comment, ADMIN, "-1")
    assert "Dismissed by @admin (over a 👍 from @maintainer" in comment["body"]
    assert "Confirmed" not in comment["body"]


def test_a_thumb_that_replaces_another_is_seen_though_the_count_stays(bot, github):
    (comment,) = bot.opened(ITSELF).findings
    bot.reacted(comment, STRANGER, "+1")
    github.take_back(comment, STRANGER)
    bot.reacted(comment, MAINTAINER, "+1")
    assert "Confirmed by @maintainer" in comment["body"]


def test_a_decision_outlives_its_makers_access(bot, github):
    pull = bot.opened(ITSELF)
    bot.reacted(pull.findings[0], MAINTAINER, "-1")
    del github.permissions[MAINTAINER]
    bot.pushed(pull, ITSELF, header="# prices\n")
    assert github.check(pull)["conclusion"] == "success"


@pytest.mark.parametrize(("config", "conclusion"), [("", "success"), ("allow_author: false", "neutral")])
def test_an_author_with_write_access_decides_unless_the_config_forbids_it(bot, github, config, conclusion):
    github.commit_to_main({CONFIG: config})
    pull = bot.opened(ITSELF, author=MAINTAINER)
    bot.reacted(pull.findings[0], MAINTAINER, "-1")
    assert github.check(pull)["conclusion"] == conclusion


@pytest.mark.parametrize(
    ("gate", "conclusions"),
    [
        ("none", ["neutral", "neutral", "success"]),
        ("confirmed", ["neutral", "failure", "success"]),
        ("answered", ["action_required", "failure", "success"]),
    ],
)
def test_gates_when_unanswered_confirmed_and_dismissed(bot, github, gate, conclusions):
    github.commit_to_main({CONFIG: f"gate: {gate}"})
    pull = bot.opened(ITSELF)
    seen = [github.check(pull)["conclusion"]]
    for thumb in ("+1", "-1"):
        bot.reacted(pull.findings[0], MAINTAINER, thumb)
        seen.append(github.check(pull)["conclusion"])
    assert seen == conclusions


def test_the_newest_run_annotates_only_what_is_open(bot, github):
    def annotated():
        return [note["start_line"] for note in github.check(pull)["annotations"]]

    pull = bot.opened(ITSELF, CONSTANT)
    first, second = pull.findings
    bot.reacted(first, MAINTAINER, "+1")
    assert (len(github.runs(pull)), annotated()) == (1, [first["line"], second["line"]])
    bot.reacted(first, ADMIN, "-1")
    assert annotated() == [second["line"]]
    bot.reacted(second, ADMIN, "-1")
    assert (annotated(), github.check(pull)["conclusion"]) == ([], "success")
    github.take_back(second, ADMIN)
    bot.poll()
    assert (annotated(), github.check(pull)["conclusion"]) == ([second["line"]], "neutral")


def test_a_dismissal_survives_reformatting_and_a_rename(bot, github):
    pull = bot.opened(ITSELF)
    bot.reacted(pull.findings[0], MAINTAINER, "-1")
    reformatted = ITSELF.replace("(1000, 100)", "(\n        1000, 100\n    )  # free")
    bot.hear(github.push(pull, {TESTS: None, "tests/test_discounts.py": suite(SOUND, reformatted)}))
    assert (len(pull.reviews), github.check(pull)["conclusion"]) == (1, "success")


def test_a_dismissal_follows_its_test_when_a_namesake_is_added_above(bot, github):
    def case(cents):
        return f'it("is free", () => {{\n  const price = free({cents});\n  expect(price).toBe(price);\n}});\n'

    imports = 'import { expect, it } from "vitest";\nimport { free } from "./free";\n'
    github.commit_to_main({"free.ts": "export const free = (cents: number) => cents * 0;\n"})
    pull = bot.opened(files={"free.test.ts": imports + case(1)})
    bot.reacted(pull.findings[0], MAINTAINER, "-1")
    bot.hear(github.push(pull, {"free.test.ts": imports + case(2) + case(1)}))
    first, second = pull.findings
    assert "Dismissed" in first["body"]
    assert second["line"] == 5


def test_a_decision_lapses_when_the_test_changes(bot, github):
    pull = bot.opened(ITSELF)
    bot.reacted(pull.findings[0], MAINTAINER, "-1")
    bot.pushed(pull, ITSELF.replace("1000", "2000"))
    bot.poll()
    old, new = pull.findings
    assert "lapsed" in old["body"]
    assert "Dismissed" not in old["body"] + new["body"]
    assert github.check(pull)["conclusion"] == "neutral"
    bot.reacted(new, MAINTAINER, "+1")
    assert "Confirmed" in new["body"]


def test_an_unanswered_finding_keeps_its_comment_when_the_test_changes(bot):
    pull = bot.opened(ITSELF)
    bot.pushed(pull, ITSELF.replace("price", "cost"))
    (comment,) = pull.findings
    assert "cost" in comment["body"]


def test_a_cured_finding_is_resolved_and_a_revert_reopens_it(bot):
    pull = bot.opened(ITSELF)
    bot.pushed(pull, ITSELF.replace("== price", "== 0"))
    assert "Resolved in" in pull.findings[0]["body"]
    assert "No open findings" in pull.summary
    bot.pushed(pull, ITSELF)
    assert ["Resolved" in comment["body"] for comment in pull.findings] == [False]


def test_making_a_file_unreadable_does_not_open_the_gate(bot, github):
    github.commit_to_main({CONFIG: "gate: confirmed"})
    pull = bot.opened(ITSELF)
    bot.reacted(pull.findings[0], MAINTAINER, "+1")
    bot.pushed(pull, ITSELF, header="#" * 1_100_000 + "\n")
    assert "Confirmed" in pull.findings[0]["body"]
    assert github.check(pull)["conclusion"] == "failure"


def test_an_audit_restores_the_deleted_comments_of_open_findings_with_their_decisions(bot, github):
    pull = bot.opened(ITSELF, CONSTANT, *hollow(1))
    github.react(pull.findings[0], MAINTAINER, "-1")
    bot.reacted(pull.findings[1], MAINTAINER, "+1")
    deleted = [str(comment["id"]) for comment in pull.findings]
    pull.inline.clear()
    pull.conversation.clear()
    bot.told(pull, MAINTAINER, "/re-audit")
    bot.poll()
    assert ["Confirmed by @maintainer" in comment["body"] for comment in pull.findings] == [True, False]
    assert "2 open findings, 1 confirmed" in pull.summary
    assert [each for each in deleted if each in pull.summary] == []


def test_a_thumb_given_just_before_the_merge_reaches_the_ledger(bot, github):
    pull = bot.opened(ITSELF)
    github.react(pull.findings[0], MAINTAINER, "-1")
    bot.hear(github.close(pull))
    entry = bot.ledger()[-1]
    assert (entry["event"], entry["actor"], entry["commit"]) == ("dismissed", MAINTAINER, pull.head)
    assert "assert price == price" in entry["evidence"]


@pytest.mark.parametrize(
    "doomed",
    [
        COPY,
        "class TestOrder:\n    @pytest.mark.slow\n    def test_it(self):\n        assert sorted([2, 1]) == [1, 2]\n",
    ],
    ids=["function", "last method, decorated"],
)
def test_a_confirmed_deletion_gains_a_suggestion_that_leaves_a_sound_file(bot, github, doomed):
    github.commit_to_main({TESTS: suite(SOUND, header="import pytest\n")})
    pull = bot.opened(files={TESTS: suite(SOUND, doomed, header="import pytest\n")})
    (comment,) = pull.findings
    assert "suggestion" not in comment["body"]
    bot.reacted(comment, MAINTAINER, "+1")
    bot.hear(github.apply_suggestion(pull, comment))
    names = {getattr(node, "name", "") for node in ast.walk(ast.parse(github.text(pull, TESTS)))}
    assert [name for name in names if name.startswith("test_")] == ["test_takes_a_percentage_off"]
    assert github.check(pull)["conclusion"] == "success"


def test_a_deletion_that_the_diff_cannot_anchor_names_its_lines(bot, github):
    steps = "".join(f"    assert discounted({cents}00, 50) == {cents * 50}\n" for cents in range(1, 9))
    first, second = f"def test_halves():\n{steps}", f"def test_fifty_percent():\n{steps}"
    longer = second + "    assert discounted(2, 50) == 1\n"
    github.commit_to_main({TESTS: suite(SOUND, first, longer), CONFIG: "rules: {weakened-test: off}"})
    (comment,) = bot.opened(first, second).findings
    bot.reacted(comment, MAINTAINER, "+1")
    assert "suggestion" not in comment["body"]
    assert f"to 27 of `{TESTS}`" in comment["body"]


def test_a_suggestion_that_would_span_a_removed_line_names_its_lines(bot, github):
    github.commit_to_main({TESTS: suite(SOUND, COPY.replace("15) == 850", "20) == 800"))})
    (comment,) = bot.opened(COPY).findings[-1:]
    bot.reacted(comment, MAINTAINER, "+1")
    assert "suggestion" not in comment["body"]
    assert f"to 9 of `{TESTS}`" in comment["body"]


def test_no_lines_are_named_for_removal_until_a_drafts_head_is_audited(bot, github):
    pull = bot.opened(COPY)
    pull.draft = True
    bot.pushed(pull, COPY, header="# prices\n" * 4)
    (comment,) = pull.findings
    bot.reacted(comment, MAINTAINER, "+1")
    assert "has not been audited yet" in comment["body"]
    assert not re.search("suggestion|To remove", comment["body"] + pull.summary)
    pull.draft = False
    bot.hear(github.pull_event(pull, "ready_for_review"))
    bot.hear(github.apply_suggestion(pull, comment))
    assert "test_reduces_the_price" not in github.text(pull, TESTS)


def test_a_thumb_after_a_push_that_nobody_told_us_of_meets_the_current_head(bot, github):
    pull = bot.opened(COPY)
    github.push(pull, {TESTS: suite(SOUND, COPY, header="# prices\n" * 4)})
    bot.reacted(pull.findings[0], MAINTAINER, "+1")
    assert github.check(pull)["annotations"][0]["start_line"] == 12


def test_a_rule_that_the_repository_keeps_dismissing_moves_to_the_summary(bot):
    taught = bot.opened(*hollow(10))
    bot.told(taught, MAINTAINER, "/testworth confirm all")
    bot.told(taught, MAINTAINER, "/testworth dismiss " + " ".join(map(id_of, taught.findings[:5])))
    assert len(bot.opened(ITSELF).findings) == 1

    bot.reacted(taught.findings[5], MAINTAINER, "-1")
    later = bot.opened(ITSELF)
    assert later.findings == []
    assert "Findings of `tautology` stand in this summary only" in later.summary


def test_confirming_a_fix_does_not_confirm_the_deletion_that_it_later_becomes(bot, github):
    pull = bot.opened(ITSELF)
    bot.reacted(pull.findings[0], MAINTAINER, "+1")
    bot.pushed(pull, ITSELF, "def test_free():\n    price = discounted(1000, 100)\n    assert price == 0\n")
    assert "**Delete: " in pull.findings[-1]["body"]
    assert not any("suggestion" in comment["body"] for comment in pull.findings)


@pytest.mark.parametrize("cure", [[ITSELF.replace("== price", "== 0")], []], ids=["mended", "deleted"])
def test_a_finding_is_resolved_beside_a_test_that_does_not_parse(bot, cure):
    unparsed = "def test_later():\n    assert discounted(1, 2) == = 3\n"
    pull = bot.opened(ITSELF, unparsed)
    bot.pushed(pull, *cure, unparsed)
    assert "Resolved in" in pull.findings[0]["body"]
