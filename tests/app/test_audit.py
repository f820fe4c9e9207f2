"""What a pull request is given."""

import re

from tests.app.fake_github import MAINTAINER
from tests.app.samples import CONFIG, CONSTANT, COPY, ITSELF, PRICES, SOUND, SOURCE, TESTS, hollow, suite

ANOTHER_SOUND = "def test_rounds():\n    assert discounted(999, 15) == 849\n"


def test_a_bad_test_draws_a_review_a_summary_and_a_check(bot, github):
    pull = bot.opened(ANOTHER_SOUND, ITSELF)
    (comment,) = pull.findings
    assert github.text(pull, TESTS).split("\n")[comment["line"] - 1] == "    assert price == price"
    assert "**Fix: this test cannot fail** · `tautology`" in comment["body"]
    assert "Maintainers: 👍 to confirm, 👎 to dismiss" in comment["body"]
    assert "2 tests audited: 1 to keep, 1 to fix" in pull.summary
    (run,) = github.runs(pull)
    assert (run["name"], run["status"], run["conclusion"]) == ("testworth", "completed", "neutral")
    assert run["details_url"] == "https://github.test/acme/store/pull/1"
    assert [(note["path"], note["start_line"]) for note in run["annotations"]] == [(TESTS, comment["line"])]


def test_sound_tests_draw_a_passing_check_and_no_comment(bot, github):
    pull = bot.opened(ANOTHER_SOUND)
    assert (pull.reviews, pull.conversation) == ([], [])
    assert github.check(pull)["conclusion"] == "success"


def test_a_bad_test_that_was_already_there_is_left_alone(bot, github):
    github.commit_to_main({TESTS: suite(SOUND, ITSELF)})
    pull = bot.opened(files={TESTS: suite(ITSELF, SOUND, ANOTHER_SOUND)})
    assert (pull.reviews, pull.conversation) == ([], [])


def test_two_hundred_bad_tests_draw_eight_comments_and_all_stand_in_the_summary(bot, github):
    pull = bot.opened(*hollow(200))
    assert [len(review["comments"]) for review in pull.reviews] == [8]
    assert len(pull.summary.encode()) < 65_000
    assert len(set(re.findall(r"`([0-9a-f]{6})`", pull.summary))) == 200
    assert len(github.check(pull)["annotations"]) == 50


def test_auditing_again_does_not_post_the_backlog(bot):
    pull = bot.opened(*hollow(12))
    bot.pushed(pull, *hollow(12), header="# moved down\n")
    for comment in pull.findings:
        bot.reacted(comment, MAINTAINER, "-1")
    bot.told(pull, MAINTAINER, "/re-audit")
    assert len(pull.findings) == 8


def test_a_new_finding_gets_a_comment_once_the_others_are_answered(bot, github):
    github.commit_to_main({CONFIG: "max_comments: 1"})
    pull = bot.opened(ITSELF)
    bot.reacted(pull.findings[0], MAINTAINER, "-1")
    bot.pushed(pull, ITSELF, CONSTANT)
    assert [len(review["comments"]) for review in pull.reviews] == [1, 1]


def test_a_test_that_cannot_fail_comes_before_a_deletion(bot, github):
    github.commit_to_main({CONFIG: "max_comments: 1"})
    pull = bot.opened(COPY, ITSELF)
    assert ["`tautology`" in comment["body"] for comment in pull.findings] == [True]
    assert "`redundant`" in pull.summary


def test_the_same_event_twice_writes_nothing_more(bot, github, api):
    pull = bot.opened(ITSELF)
    writes = list(api.writes)
    bot.hear(github.pull_event(pull, "opened"))
    assert api.writes == writes


def test_a_draft_waits_until_it_is_ready(bot, github, api):
    pull = bot.opened(ITSELF, draft=True)
    assert api.writes == []
    pull.draft = False
    bot.hear(github.pull_event(pull, "ready_for_review"))
    assert len(pull.findings) == 1


def test_a_new_base_branch_is_a_new_audit(bot, github):
    pull = bot.opened(ITSELF)
    github.branches["release/1#2"] = github.git.commit(pull.merge_base, {CONFIG: "rules: {tautology: off}"})
    pull.base_ref = "release/1#2"
    bot.hear(github.pull_event(pull, "edited"))
    assert [run["conclusion"] for run in github.runs(pull)] == ["neutral", "success"]


def test_removed_skipped_and_silenced_tests_are_stated_as_facts(bot, github):
    github.commit_to_main(
        {TESTS: suite(SOUND, ANOTHER_SOUND), CONFIG: "rules: {dropped-test: off, disabled-test: off}"}
    )
    silenced = ITSELF.replace("price == price", "price == price  # testworth: ignore[tautology] a smoke test")
    pull = bot.opened(files={TESTS: suite("@pytest.mark.skip\n" + SOUND, silenced, header="import pytest\n")})
    assert "**Tests removed**\n\n- `test_rounds`" in pull.summary
    assert "**Tests newly skipped**\n\n- `test_takes_a_percentage_off`" in pull.summary
    assert "`a smoke test`" in pull.summary
    assert (pull.reviews, github.check(pull)["conclusion"]) == ([], "success")


def test_a_mechanical_fix_is_suggested_from_the_start(bot, github):
    forgetful = "def test_half():\n    discounted(10, 50) == 5\n"
    pull = bot.opened(forgetful)
    bot.hear(github.apply_suggestion(pull, pull.findings[0]))
    assert github.text(pull, TESTS).endswith("\n    assert discounted(10, 50) == 5\n")
    assert github.check(pull)["conclusion"] == "success"


def test_findings_with_one_cause_share_a_comment_and_its_reaction(bot, github):
    case = 'it("shows N", () => {\n  vi.mocked(useCart).mockReturnValue({ count: N });\n  render(<Cart />);\n'
    case += '  expect(screen.getByText("N items")).toBeVisible();\n});\n'
    cases = [case.replace("N", count) for count in "234"]
    imports = 'import { render, screen } from "@testing-library/react";\nimport { expect, it, vi } from "vitest";\n'
    imports += 'import { Cart } from "./Cart";\nimport { useCart } from "./useCart";\n\nvi.mock("./useCart");\n\n'
    github.commit_to_main(
        {
            CONFIG: "profile: strict",
            "package.json": '{"devDependencies": {"vitest": "3"}}',
            "src/useCart.ts": "export function useCart() {\n  return { count: [1].length };\n}\n",
            "src/Cart.tsx": 'import { useCart } from "./useCart";\n'
            "export function Cart() {\n  const { count } = useCart();\n  return <p>{count} items</p>;\n}\n",
        }
    )
    pull = bot.opened(files={"src/Cart.test.tsx": imports + "\n".join(cases[:2])})
    bot.hear(github.push(pull, {"src/Cart.test.tsx": imports + "\n".join(cases)}))
    (comment,) = pull.findings
    assert "The same holds for 2 more tests" in comment["body"]
    bot.reacted(comment, MAINTAINER, "-1")
    assert github.check(pull)["conclusion"] == "success"
    assert [(each.rule, each.dismissed) for each in bot.rule_counts()] == [("internal-mock", 1)]


def test_a_threshold_turns_a_low_score_into_a_comment(bot, github):
    github.commit_to_main({CONFIG: "usefulness: {comment_below: 26}"})
    pull = bot.opened(ANOTHER_SOUND)
    assert "Review: this test scores under this repository's threshold" in pull.findings[0]["body"]
    bot.reacted(pull.findings[0], MAINTAINER, "+1")
    bot.hear(github.apply_suggestion(pull, pull.findings[0]))
    assert "test_rounds" not in github.text(pull, TESTS)


def test_the_rerun_buttons_make_a_new_run(bot, github):
    pull = bot.opened(ITSELF)
    bot.hear(github.event("check_run", "rerequested", check_run=github.check(pull)))
    bot.hear(github.event("check_suite", "rerequested", check_suite={"head_sha": pull.head, "pull_requests": []}))
    assert [run["conclusion"] for run in github.runs(pull)] == ["neutral"] * 3
    assert (len(pull.reviews), len(pull.said)) == (1, 1)


def test_a_merge_queue_gets_the_pull_requests_result_on_its_own_commit(bot, github):
    github.commit_to_main({CONFIG: "gate: confirmed"})
    pull = bot.opened(ITSELF)
    queued = github.git.commit(pull.head, {SOURCE: PRICES + "\n"})
    group = {"head_sha": queued, "head_ref": f"refs/heads/gh-readonly-queue/main/pr-{pull.number}-{pull.merge_base}"}
    bot.hear(github.event("merge_group", "checks_requested", merge_group=group))
    bot.reacted(pull.findings[0], MAINTAINER, "+1")
    bot.hear(github.event("check_run", "rerequested", check_run=github.checks[-1]))
    assert [run["conclusion"] for run in github.checks if run["head_sha"] == queued] == ["neutral", "failure"]


def test_a_deleted_summary_returns_with_the_next_change(bot):
    pull = bot.opened(ITSELF)
    pull.conversation.clear()
    bot.reacted(pull.findings[0], MAINTAINER, "+1")
    assert "Confirmed by @maintainer" in pull.summary


def test_scores_cannot_be_misread_and_the_findings_lead(bot):
    pull = bot.opened(ANOTHER_SOUND, ITSELF)
    comment, (unfolded, _, folded) = pull.findings[0]["body"], pull.summary.partition("<details>")
    assert re.search(r"\nHigh risk: .*<sub>Usefulness \d+ of 25 \(impact 5 \u00d7 probability \d\)</sub>", comment)
    assert not re.search("REMOVE|REVIEW|KEEP", comment + pull.summary)
    assert unfolded.split("\n\n")[1].startswith("- **Fix: this test cannot fail**")
    assert ("of 10" in unfolded, "**Compliance " in folded) == (False, True)


def test_a_file_with_one_fault_is_one_item_and_the_prompt_holds_only_what_is_open(bot):
    pull = bot.opened(*hollow(5), files={"tests/test_other.py": suite(CONSTANT)})
    bot.reacted(next(each for each in pull.findings if each["path"] != TESTS), MAINTAINER, "-1")
    findings, _, prompt = pull.summary.partition("A prompt for a coding agent")
    assert findings.count("**Fix: this test cannot fail**") == 1
    assert "All 5 tests audited in this file have this finding." in findings
    prompt = prompt.partition("</details>")[0]
    assert ("test_case_4" in prompt, "test_no_discount" in prompt) == (True, False)
    assert "testworth audit --base origin/main --fail-on review" in prompt


def test_a_test_file_in_a_language_that_is_not_read_is_never_green(bot, github):
    pull = bot.opened(files={"spec/cart_spec.rb": "describe Cart do\nend\n"})
    assert github.check(pull)["conclusion"] == "neutral"
    assert "**Files not analysed**\n\n- `spec/cart_spec.rb`" in pull.summary
