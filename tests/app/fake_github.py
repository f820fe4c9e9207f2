"""One stateful fake GitHub: what people do on it, and what it holds. `fake_api` serves it."""

import itertools
import re
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime

from tests.app.fake_repository import Repository

BOT = "testworth[bot]"
INSTALLATION, REPOSITORY_ID, REPOSITORY = 7, 41, "acme/store"
AUTHOR, MAINTAINER, ADMIN, STRANGER = "author", "maintainer", "admin", "stranger"


def user(login):
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


def now():
    return datetime.fromtimestamp(time.time(), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass
class Pull:
    number: int
    author: str
    merge_base: str
    head: str
    title: str = "A change"
    draft: bool = False
    locked: bool = False
    state: str = "open"
    base_ref: str = "main"
    reviews: list = field(default_factory=list)
    inline: list = field(default_factory=list)
    conversation: list = field(default_factory=list)

    @property
    def findings(self):
        return [each for each in self.inline if each["user"]["login"] == BOT and "in_reply_to_id" not in each]

    @property
    def said(self):
        """What the bot wrote in the conversation."""
        return [each["body"] for each in self.conversation if each["user"]["login"] == BOT]

    @property
    def summary(self):
        (summary,) = [body for body in self.said if body.startswith("<!-- testworth:summary")]
        return summary


class FakeGitHub:
    """Methods for what people do return the webhook that GitHub would send, as (event, payload)."""

    def __init__(self, files):
        self.git, self.ids = Repository(), itertools.count(5_000_000_000)
        self.branches = {"main": self.git.commit(None, files)}
        self.pulls, self.checks, self.reactions = {}, [], {}
        self.permissions = {MAINTAINER: "write", ADMIN: "admin"}
        self.installed = True
        self.deliveries, self.artifacts = [], []
        self.registration = {
            "slug": "testworth",
            "html_url": "https://github.test/apps/testworth",
            "permissions": {"checks": "write", "pull_requests": "write"}
            | dict.fromkeys(("contents", "issues", "merge_queues", "metadata"), "read"),
            "events": ["issue_comment", "merge_group", "pull_request", "pull_request_review_comment"],
        }

    def commit_to_main(self, files):
        self.branches["main"] = self.git.commit(self.branches["main"], files)

    def open(self, files, author=AUTHOR, **details):
        base, number = self.branches["main"], len(self.pulls) + 1
        pull = self.pulls[number] = Pull(number, author, base, self.git.commit(base, files), **details)
        return pull, self.pull_event(pull, "opened")

    def open_on_the_same_commit(self, first, base_ref="main"):
        number = len(self.pulls) + 1
        pull = self.pulls[number] = Pull(number, first.author, first.merge_base, first.head, base_ref=base_ref)
        return pull, self.pull_event(pull, "opened")

    def push(self, pull, files):
        pull.head = self.git.commit(pull.head, files)
        return self.pull_event(pull, "synchronize")

    def rebase(self, pull, files):
        """Force-push `files` on top of main."""
        pull.merge_base = pull.head = self.branches["main"]
        return self.push(pull, files)

    def close(self, pull):
        pull.state = "closed"
        return self.pull_event(pull, "closed")

    def say(self, pull, login, body, thread=None):
        comment = self.add_comment(pull, login, body, thread and thread["id"])
        if thread:
            return self.event("pull_request_review_comment", "created", comment=comment, pull_request=self.shape(pull))
        issue = {"number": pull.number, "user": user(pull.author), "pull_request": {}}
        return self.event("issue_comment", "created", comment=comment, issue=issue)

    def react(self, comment, login, content):
        self.reactions.setdefault(comment["id"], []).append(
            {"user": user(login), "content": content, "created_at": now()}
        )

    def take_back(self, comment, login):
        self.reactions[comment["id"]] = [r for r in self.reactions[comment["id"]] if r["user"]["login"] != login]

    def apply_suggestion(self, pull, comment):
        _, replacement = re.search(r"^(`{3,})suggestion\n(.*?)^\1$", comment["body"], re.MULTILINE | re.DOTALL).groups()
        at = self.placed(pull, comment)
        first, last = at["start_line"] or at["line"], at["line"]
        assert not self.git.removes_within(pull.merge_base, pull.head, comment["path"], first, last)
        lines = self.text(pull, comment["path"]).splitlines(keepends=True)
        lines[first - 1 : last] = [replacement]
        return self.push(pull, {comment["path"]: "".join(lines)})

    def finish_workflow(self, pull, archive, name="testworth-proof"):
        run = next(self.ids)
        self.artifacts.append({"id": next(self.ids), "run": run, "name": name, "zip": archive})
        return self.event("workflow_run", "completed", workflow_run={"id": run, "head_sha": pull.head})

    def text(self, pull, path):
        return self.git.commits[pull.head][path].content.decode()

    def runs(self, pull):
        return [run for run in self.checks if run["head_sha"] == pull.head]

    def check(self, pull):
        """The newest run on a commit decides every pull request that has it."""
        return self.runs(pull)[-1]

    def add_comment(self, pull, login, body, thread_id=None):
        comment = {"id": next(self.ids), "user": user(login), "body": body, "created_at": now()}
        if thread_id:
            parent = next(each for each in pull.inline if each["id"] == thread_id)
            comment = parent | comment | {"in_reply_to_id": thread_id}
        (pull.inline if thread_id else pull.conversation).append(comment)
        return comment

    def placed(self, pull, comment):
        """An inline comment as it is listed: moved with its lines, or outdated."""
        first, last = comment.get("start_line"), comment["line"]
        moved = 0
        if comment["side"] == "RIGHT":
            moved = self.git.shift(comment["commit_id"], pull.head, comment["path"], first or last, last)
        lines = {"start_line": None, "line": None}
        if moved is not None:
            lines = {"start_line": first and first + moved, "line": last + moved}
        given = [reaction["content"] for reaction in self.reactions.get(comment["id"], [])]
        url = f"https://github.test/{REPOSITORY}/pull/{pull.number}#discussion_r{comment['id']}"
        return comment | lines | {"html_url": url, "reactions": {each: given.count(each) for each in ("+1", "-1")}}

    def shape(self, pull):
        base = {"ref": pull.base_ref, "repo": {"html_url": f"https://github.test/{REPOSITORY}"}}
        own = {"number": pull.number, "title": pull.title, "body": None, "state": pull.state, "draft": pull.draft}
        return own | {"user": user(pull.author), "base": base, "head": {"sha": pull.head, "repo": None}}

    def pull_event(self, pull, action):
        return self.event("pull_request", action, pull_request=self.shape(pull))

    def event(self, name, action, **fields):
        where = {"installation": {"id": INSTALLATION}, "repository": {"id": REPOSITORY_ID, "full_name": REPOSITORY}}
        return name, {"action": action, **where, **fields}
