"""One pull request's trouble stays its own, and ends when its cause does."""

import time
from datetime import UTC, datetime

import pytest
import sqlalchemy as sa

from bot.jobs.backoff import Backoff
from bot.jobs.missed_deliveries import ask_again
from bot.jobs.runner import FAILURE_LIMIT
from bot.storage.tables import blobs
from bot.targets import Target
from tests.app.fake_api import route
from tests.app.fake_github import MAINTAINER, REPOSITORY_ID
from tests.app.samples import CONSTANT, ITSELF, SOUND, TESTS, suite

SUMMARY = "POST .*/issues/1/comments$"


@route("GET /installation/repositories")
def granted(api, query):
    size, page = int(query["per_page"]), int(query["page"])
    return {"repositories": [{"id": each} for each in api.granted[(page - 1) * size : page * size]]}


def attempts_at_the_summary(api):
    return sum(line.endswith("/issues/1/comments") and line.startswith("POST") for line, _ in api.log)


@pytest.fixture
def failing(bot, github, api):
    """A pull request whose summary has been refused for ten minutes."""
    api.fail(SUMMARY, 503, times=1_000)
    pull, opened = github.open({TESTS: suite(SOUND, ITSELF)})
    bot.receive(opened)
    (job,) = bot.jobs
    bot.runner.backoff(job.target).failed(time.time() - 601, at_least=600)
    bot.runner.run(bot.jobs.pop())
    return pull


def test_polls_and_comments_wait_for_a_failing_pull_request_and_others_do_not(bot, github, api, failing):
    github.react(failing.findings[0], MAINTAINER, "+1")
    bot.poller.poll_due(time.time() + 100)
    assert bot.jobs == []
    for body in ("Any news?", "/testworth stats"):
        bot.receive(github.say(failing, MAINTAINER, body))
    other, opened = github.open({TESTS: suite(SOUND, ITSELF)})
    bot.receive(opened)
    retries = [retry for job in bot.jobs if (retry := bot.runner.run(job))]
    assert [(round(retry.delay, -2), retry.job.failures) for retry in retries] == [(600, 0), (600, 0)]
    assert (attempts_at_the_summary(api), len(other.reviews), len(other.said)) == (1, 1, 1)


def test_a_new_commit_gets_one_try_and_the_same_commit_again_gets_none(bot, github, api, failing):
    for event in (github.push(failing, {TESTS: suite(SOUND, CONSTANT)}), github.pull_event(failing, "synchronize")):
        bot.receive(event)
        bot.runner.run(bot.jobs.pop())
    assert attempts_at_the_summary(api) == 2


def test_the_rest_doubles_up_to_a_limit_and_a_success_or_a_long_peace_ends_it(bot):
    backoff, now, rests = Backoff(bot.clocks, Target(1, 1, "acme/store", 1)), time.time(), []
    for _ in range(13):
        backoff.failed(now)
        rests.append(round(backoff.remaining(now)))
        now += rests[-1]
    assert rests == [1, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 900, 900]
    backoff.failed(now + 1_000)
    assert round(backoff.remaining(now + 1_000)) == 1
    backoff.succeeded()
    assert backoff.remaining(now) == 0


def test_an_outage_that_outlasts_the_retries_leaves_no_check_in_progress(bot, github, api):
    pull, opened = github.open({TESTS: suite(SOUND, ITSELF)})
    api.fail("POST .*/check-runs$", status=None, meanwhile=lambda: api.fail("", times=10**6))
    bot.receive(opened)
    bot.work(attempts=FAILURE_LIMIT + 2)
    assert github.check(pull)["conclusion"] is None
    api.faults.clear()
    bot.work()
    assert (github.check(pull)["conclusion"], len(pull.reviews)) == ("neutral", 1)


@pytest.mark.parametrize(("missing", "watched"), [("GET .*/pulls/1/comments$", 1), ("GET .*/pulls/1", 0)])
def test_a_404_ends_the_polling_only_if_the_pull_request_itself_is_gone(bot, api, missing, watched):
    bot.opened(ITSELF)
    api.fail(missing, 404, times=2)
    bot.poll()
    assert bot.watchlist.count() == watched


@pytest.mark.parametrize("still_granted", [True, False])
def test_going_from_all_repositories_to_some_drops_the_source_of_the_others(bot, github, api, still_granted):
    bot.opened(ITSELF)
    api.granted = [*range(1_000, 1_100), *[REPOSITORY_ID] * still_granted]
    narrowed = {"repository_selection": "selected", "repositories_added": [{"id": 1_000}], "repositories_removed": []}
    bot.hear(github.event("installation_repositories", "added", **narrowed))
    with bot.database.engine.connect() as connection:
        holds_source = connection.execute(sa.select(blobs.c.key)).first() is not None
    assert (holds_source, bot.watchlist.count()) == (still_granted, still_granted)


def test_a_delivery_that_timed_out_is_asked_for_unless_a_later_attempt_arrived(bot, github, api):
    at = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    silent = {"event": "pull_request", "action": "opened", "status": "timed out", "status_code": 0, "delivered_at": at}
    github.deliveries += [
        silent | {"id": 1, "guid": "a"},
        silent | {"id": 2, "guid": "b"},
        silent | {"id": 3, "guid": "b", "status": "OK", "status_code": 202},
    ]
    ask_again(bot.app, bot.clocks)
    assert [line for line, _ in api.log if "attempts" in line] == ["POST /app/hook/deliveries/1/attempts"]
