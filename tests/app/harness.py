"""The App from its webhook to its writes, with a list for a queue so that a test decides when jobs run."""

import hmac
import json
import time
import uuid

from fastapi.testclient import TestClient
from typer.testing import CliRunner

from bot.cli import build_app
from bot.github.app import App
from bot.github.installation import Installations
from bot.jobs.polling import Poller
from bot.jobs.runner import Runner
from bot.server.web import build_web
from bot.server.webhook import Intake
from bot.storage import history
from bot.storage.clocks import Clocks
from bot.storage.watchlist import Watchlist
from tests.app.fake_github import REPOSITORY_ID
from tests.app.samples import SOUND, TESTS, suite

API_URL = "https://api.github.test"
SECRET = "a shared secret"


def signed(event, body, delivery=None, secret=SECRET):
    signature = "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()
    headers = {"X-GitHub-Event": event, "X-GitHub-Delivery": delivery or str(uuid.uuid4())}
    return {"content": body, "headers": headers | {"X-Hub-Signature-256": signature}}


def run_cli(*arguments):
    return CliRunner().invoke(build_app(), list(arguments), catch_exceptions=False)


class Bot:
    def __init__(self, settings, database, github):
        self.database, self.github = database, github
        self.jobs, self.delays, self.now = [], [], time.time()
        self.app, self.clocks = App(API_URL, settings.credentials()), Clocks(database)
        self.installations, self.watchlist = Installations(self.app, self.clocks, 0), Watchlist(database)
        self.runner = Runner(database, self.installations, settings.audit_deadline_seconds)
        self.poller = Poller(self.watchlist, self.runner, self.jobs.append, interval=1)
        intake = Intake(SECRET, self.watchlist, self.jobs.append)
        self.web = TestClient(build_web(lambda: "ok", lambda: intake))

    def receive(self, event, delivery=None):
        name, payload = event
        self.web.post("/webhook", **signed(name, json.dumps(payload).encode(), delivery)).raise_for_status()

    def work(self, attempts=100):
        """Run what is queued. A retry's delay is noted and skipped."""
        for _ in range(attempts):
            if self.jobs and (retry := self.runner.run(self.jobs.pop(0))):
                self.jobs.append(retry.job)
                self.delays.append(retry.delay)
                self.clocks.prune(before=time.time() + retry.delay + 1)

    def hear(self, event, delivery=None):
        self.receive(event, delivery)
        self.work()

    def poll(self, after=600):
        self.now = max(self.now, time.time()) + after
        self.poller.poll_due(self.now)
        self.work()

    def opened(self, *tests, files=None, **details):
        """An audited pull request that adds these tests."""
        pull, event = self.github.open(({TESTS: suite(SOUND, *tests)} if tests else {}) | (files or {}), **details)
        self.hear(event)
        return pull

    def pushed(self, pull, *tests, header=""):
        self.hear(self.github.push(pull, {TESTS: suite(SOUND, *tests, header=header)}))

    def reacted(self, comment, login, content):
        self.github.react(comment, login, content)
        self.poll()

    def told(self, pull, login, body, thread=None):
        self.hear(self.github.say(pull, login, body, thread))

    def ledger(self):
        return [json.loads(line) for line in history.ledger_lines(self.database)]

    def rule_counts(self):
        return history.rule_counts(self.database, REPOSITORY_ID)


def eventually(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
