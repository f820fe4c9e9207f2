"""Nothing is lost or doubled, whatever GitHub does."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from bot.jobs.missed_deliveries import ask_again
from bot.jobs.runner import Runner
from tests.app.fake_github import INSTALLATION, MAINTAINER, REPOSITORY_ID
from tests.app.samples import CONFIG, CONSTANT, ITSELF, SOUND, TESTS, suite

WRITES = ["POST .*/check-runs$", "POST .*/reviews$", "POST .*/issues/1/comments$", "PATCH .*/check-runs/"]
READS = ["access_tokens", "GET .*/pulls/1$", "/compare/", "/trees/", "/graphql", "GET .*/comments$"]


@pytest.mark.parametrize(
    ("request_line", "applied"), [(line, False) for line in READS + WRITES] + [(line, True) for line in WRITES]
)
def test_an_error_or_a_lost_reply_ends_in_exactly_one_of_everything(bot, github, api, request_line, applied):
    api.fail(request_line, applied=applied)
    pull = bot.opened(ITSELF)
    (run,) = github.checks
    assert [status for _, status in api.log].count(502) == 1
    assert (len(pull.reviews), len(pull.said), len(run["annotations"]), run["conclusion"]) == (1, 1, 1, "neutral")


def test_a_lost_reply_to_a_command_is_not_sent_twice(bot, api):
    pull = bot.opened(ITSELF)
    api.fail("POST .*/issues/1/comments$", applied=True)
    bot.told(pull, MAINTAINER, "/testworth help")
    assert len(pull.said) == 2


def test_a_decision_is_recorded_once_though_showing_it_fails_at_first(bot, api):
    pull = bot.opened(ITSELF)
    api.fail("PATCH .*/pulls/comments/")
    bot.reacted(pull.findings[0], MAINTAINER, "+1")
    assert "Confirmed" in pull.findings[0]["body"]
    assert [entry["event"] for entry in bot.ledger()] == ["verdict", "confirmed"]


@pytest.mark.parametrize("applied", [False, True])
@pytest.mark.parametrize(("taken_back", "annotations"), [(False, 1), (True, 2)])
def test_the_run_that_drops_an_annotation_is_made_once_and_kept_true(
    bot, github, api, applied, taken_back, annotations
):
    pull = bot.opened(ITSELF, CONSTANT)
    meanwhile = (lambda: github.take_back(pull.findings[0], MAINTAINER)) if taken_back else (lambda: None)
    api.fail("POST .*/check-runs$", applied=applied, meanwhile=meanwhile)
    bot.reacted(pull.findings[0], MAINTAINER, "-1")
    run = github.check(pull)
    assert (len(run["annotations"]), run["output"]["title"][0]) == (annotations, str(annotations))
    assert len(github.runs(pull)) == 2 + (applied and taken_back)


@pytest.mark.parametrize("status", [401, 404])
def test_work_waits_while_the_apps_credentials_are_wrong(bot, api, status):
    api.fail(" /app", status, times=6)
    assert len(bot.opened(ITSELF).reviews) == 1
    assert bot.delays == [1, 2, 4]


def test_a_revoked_token_is_replaced_at_once(bot, api):
    pull = bot.opened(ITSELF)
    api.tokens.clear()
    bot.pushed(pull, ITSELF, CONSTANT)
    assert (len(pull.findings), bot.delays) == (2, [])


@pytest.mark.parametrize(
    ("status", "headers", "message", "wait"),
    [
        (403, {"Retry-After": "42"}, "You have exceeded a secondary rate limit", 42),
        (403, {}, "You have exceeded a secondary rate limit", 60),
        (429, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "9999999999"}, "API rate limit exceeded", 3_600),
    ],
)
def test_a_rate_limit_is_waited_out(bot, api, status, headers, message, wait):
    api.fail("/reviews$", status, headers=headers, message=message)
    assert len(bot.opened(ITSELF).reviews) == 1
    assert bot.delays == [wait]


def test_a_rate_limit_pauses_the_installations_other_jobs(bot, github, api):
    api.fail("/pulls/1$", 403, headers={"Retry-After": "600"})
    for _ in range(2):
        bot.receive(github.open({TESTS: suite(ITSELF)})[1])
    retries = [bot.runner.run(job) for job in bot.jobs]
    assert [retry.job.failures for retry in retries] == [0, 0]
    assert not any(line.endswith("/pulls/2") for line, _ in api.log)


def test_writes_of_one_kind_take_turns(bot, monkeypatch):
    waits = []
    monkeypatch.setattr("bot.github.installation.time.sleep", waits.append)
    bot.installations.write_interval = 1_000
    bot.opened(ITSELF)
    assert [round(wait, -3) for wait in waits] == [0, 0, 1_000, 1_000]  # check, review, summary, check


@pytest.mark.parametrize(("allowance", "reviews_in_time"), [(2, 0), (3, 1)])
def test_past_the_hours_comments_the_check_goes_first(bot, github, monkeypatch, allowance, reviews_in_time):
    monkeypatch.setattr("bot.github.installation.CREATIONS_PER_HOUR", allowance)
    bot.installations.write_interval = 1e-9
    bot.opened(ITSELF)
    late, later = (github.open({TESTS: suite(SOUND, ITSELF)}) for _ in range(2))
    for _, opened in (late, later):
        bot.receive(opened)
    retries = [bot.runner.run(bot.jobs.pop(0)) for _ in range(2)]
    assert [round(retry.delay, -2) for retry in retries] == [3_600, 3_600 + 7_200 / allowance]
    assert (len(late[0].reviews), late[0].said) == (reviews_in_time, [])
    assert github.check(late[0])["output"]["title"] == "1 open finding"
    assert github.check(bot.opened(files={"README": "Needs no comment"}))["conclusion"] == "success"

    bot.clocks.prune(before=time.time() + 3_600)
    assert bot.runner.run(retries[0].job) is None
    assert (len(late[0].reviews), len(late[0].said), len(github.runs(late[0]))) == (1, 1, 1)


def test_a_push_during_an_audit_wins_and_the_stale_audit_posts_nothing(bot, github, api):
    pull, opened = github.open({TESTS: suite(SOUND, ITSELF)})
    api.fail("/trees/", status=None, meanwhile=lambda: github.push(pull, {TESTS: suite(SOUND, CONSTANT)}))
    bot.hear(opened)
    assert [review["commit_id"] for review in pull.reviews] == [pull.head]
    assert "test_full_discount" not in pull.summary
    assert [run["conclusion"] for run in github.checks] == ["cancelled", "neutral"]


def test_a_push_that_the_api_shows_late_is_still_audited(bot, github):
    pull = bot.opened(ITSELF)
    before, event = pull.head, github.push(pull, {TESTS: suite(SOUND, ITSELF, CONSTANT)})
    after, pull.head = pull.head, before
    bot.receive(event)
    bot.work(attempts=1)
    pull.head = after
    bot.work()
    assert len(pull.findings) == 2


def test_a_refused_anchor_is_logged_and_falls_back_to_the_summary(bot, github, api, caplog):
    api.fail("/reviews$", 422, message="Line could not be resolved")
    pull = bot.opened(ITSELF)
    assert (pull.reviews, github.check(pull)["conclusion"]) == ([], "neutral")
    assert "test_full_discount" in pull.summary
    (logged,) = [record.fields for record in caplog.records if record.msg == "a review was refused"]
    assert "422 (Line could not be resolved)" in logged["reason"]


@pytest.mark.parametrize(("requests", "reviews"), [(2, 1), (12, 2)], ids=["before the retry", "after it"])
def test_a_review_that_lands_late_is_answered_on_any_copy(bot, github, api, requests, reviews):
    api.fail("/reviews$", lands_after=requests)
    pull = bot.opened(ITSELF)
    bot.poll()
    assert (bot.delays, len(pull.reviews)) == ([10], reviews)
    bot.reacted(pull.findings[-1], MAINTAINER, "-1")
    assert ["Dismissed" in comment["body"] for comment in pull.findings] == [True] * reviews
    assert github.check(pull)["conclusion"] == "success"


def test_in_a_locked_conversation_the_check_holds_the_findings_and_takes_commands(bot, github):
    github.commit_to_main({CONFIG: "gate: answered"})
    pull = bot.opened(ITSELF, locked=True)
    run = github.check(pull)
    assert (run["conclusion"], len(run["annotations"]), bot.delays) == ("action_required", 1, [])
    assert "could not comment" in run["output"]["summary"]
    bot.told(pull, MAINTAINER, "/testworth dismiss all\n/testworth help")
    assert github.check(pull)["conclusion"] == "success"

    bot.pushed(pull, ITSELF, CONSTANT)
    pull.locked = False
    bot.hear(github.pull_event(pull, "unlocked"))
    assert len(pull.findings) == 1
    assert "could not comment" not in pull.summary


@pytest.mark.parametrize(
    ("failing", "status", "comments"),
    [("/compare/", 422, 1), ("/compare/|/files$", 500, 0), ("/compare/|/pulls/1/commits$", 500, 1)],
)
def test_the_trees_serve_where_github_cannot_compare(bot, github, api, failing, status, comments):
    github.commit_to_main({TESTS: suite(SOUND, CONSTANT)})
    pull, _ = github.open({"README": "Prices"})
    github.commit_to_main({TESTS: suite(SOUND)})  # against main's tip, CONSTANT would look new
    api.fail(failing, status, times=100)
    bot.pushed(pull, CONSTANT, ITSELF)
    assert (github.check(pull)["output"]["title"], len(pull.findings), bot.delays) == ("1 open finding", comments, [])


def test_reactions_that_cannot_be_read_cost_only_their_own_comment(bot, github, api):
    pull = bot.opened(ITSELF, CONSTANT)
    first, second = pull.findings
    bot.reacted(first, MAINTAINER, "+1")
    api.fail(f"/{first['id']}/reactions", 404, times=100)
    bot.poll()
    bot.reacted(second, MAINTAINER, "-1")
    assert ("Confirmed" in first["body"], "Dismissed" in second["body"]) == (True, True)


def test_a_long_outage_is_admitted_in_the_check_and_then_made_good(bot, github, api):
    api.fail("/trees/", times=7)
    pull, opened = github.open({TESTS: suite(SOUND, ITSELF)})
    bot.receive(opened)
    bot.work(attempts=5)
    run = github.check(pull)
    assert (run["conclusion"], run["output"]["title"]) == ("neutral", "The audit gave up")
    assert "GitHub answered 502" in run["output"]["summary"]
    bot.work()
    assert (github.runs(pull), run["output"]["title"], len(pull.reviews)) == ([run], "1 open finding", 1)


def test_an_audit_that_gives_up_does_not_open_a_gate(bot, github, api):
    github.commit_to_main({CONFIG: "gate: confirmed"})
    api.fail("/trees/", 403, message="Resource not accessible by integration")
    run = github.check(bot.opened(ITSELF))
    assert (run["conclusion"], bot.delays) == ("action_required", [])
    assert "Resource not accessible" in run["output"]["summary"]


def test_an_audit_past_its_deadline_says_so(bot, github):
    bot.runner = Runner(bot.database, bot.installations, audit_deadline=1e-9)
    run = github.check(bot.opened(ITSELF))
    assert (run["conclusion"], run["output"]["title"]) == ("neutral", "The audit gave up")


@pytest.mark.parametrize(
    ("leave", "come_back"),
    [
        (("installation", "suspend"), ("installation", "unsuspend")),
        (("installation", "deleted"), ("installation", "created")),
        (("installation_repositories", "removed"), ("installation_repositories", "added")),
    ],
)
def test_polling_stops_while_the_app_is_away(bot, github, api, leave, come_back):
    pull, ours = bot.opened(ITSELF), [{"id": REPOSITORY_ID}]
    bot.hear(github.event(*leave, repositories_removed=ours))
    api.log.clear()
    bot.reacted(pull.findings[0], MAINTAINER, "+1")
    assert api.log == []
    bot.hear(github.event(*come_back, repositories_added=ours))
    bot.poll()
    assert "Confirmed" in pull.findings[0]["body"]


def test_polling_stops_even_if_nobody_tells_us_of_an_uninstall(bot, github, api):
    bot.opened(ITSELF)
    github.installed = False
    api.tokens.clear()
    bot.poll()
    assert bot.watchlist.count() == 0


def test_polling_stops_within_a_day_if_nobody_tells_us_of_a_close(bot, github):
    github.close(bot.opened(ITSELF))
    bot.poll(after=90_000)
    assert bot.watchlist.count() == 0


def failed_delivery(hours_ago):
    at = (datetime.now(UTC) - timedelta(hours=hours_ago)).strftime("%Y-%m-%dT%H:%M:%SZ")
    return {"event": "pull_request", "action": "opened", "status": "timed out", "status_code": 0, "delivered_at": at}


def test_a_long_outages_deliveries_are_all_asked_for_and_then_not_listed_again(bot, github, api):
    github.deliveries.append(failed_delivery(hours_ago=60) | {"id": 0, "guid": "oldest"})
    github.deliveries += [failed_delivery(hours_ago=5) | {"id": 1, "guid": "a", "action": "labeled"}] * 5_100
    assert ask_again(bot.app, bot.clocks) == 1
    api.log.clear()
    assert (ask_again(bot.app, bot.clocks), len(api.log)) == (0, 1)


def test_missed_deliveries_are_asked_for_once(bot, github, api):
    failed = failed_delivery(hours_ago=0)
    github.deliveries += [
        failed | {"id": 1, "guid": "a", "installation_id": INSTALLATION},
        failed | {"id": 2, "guid": "b", "action": "labeled"},
        failed | {"id": 3, "guid": "c", "status": "OK", "status_code": 202},
        failed | {"id": 4, "guid": "a"},
    ]
    assert [ask_again(bot.app, bot.clocks), ask_again(bot.app, bot.clocks)] == [1, 0]
    assert [line for line, _ in api.log if "attempts" in line] == ["POST /app/hook/deliveries/4/attempts"]


def test_an_idle_pull_request_is_polled_less_often(bot):
    bot.opened(ITSELF)
    later = time.time() + 10 * 3_600
    assert [bot.poller.poll_due(later + seconds) for seconds in (0, 5, 11)] == [1, 0, 1]


def test_a_thumb_that_is_still_not_shown_is_queued_again_later(bot, github):
    (comment,) = bot.opened(ITSELF).findings
    github.react(comment, MAINTAINER, "+1")
    for later in (10, 1_000):
        bot.poller.poll_due(time.time() + later)
    assert len({job.id for job in bot.jobs}) == 2
