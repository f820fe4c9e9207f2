"""Turns a webhook into jobs. The models name only the fields that we use."""

import re
import time
from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, Field

from bot.github.pull import CHECK_NAME
from bot.jobs.job import Job, Kind
from bot.storage.watchlist import Watchlist
from bot.targets import Target
from handlers.checks import MERGE_GROUP
from handlers.command_parser import parse_commands
from handlers.ports import Remark

Id = Annotated[int, Field(ge=0, lt=2**63)]
Sha = Annotated[str, Field(pattern=r"^[0-9a-f]{40,64}$")]


class _Numbered(BaseModel):
    id: Id


class _Repository(_Numbered):
    full_name: str = Field(pattern=r"^[\w.-]+/[\w.-]+$")


class _User(BaseModel):
    login: str
    type: str = "User"


class _Commit(BaseModel):
    sha: Sha


class _Issue(BaseModel):
    number: Id
    user: _User | None = None
    pull_request: dict[str, Any] | None = None


class _PullRequest(_Issue):
    head: _Commit


class _Comment(_Numbered):
    body: str | None = None
    user: _User | None = None
    in_reply_to_id: Id | None = None
    created_at: datetime | None = None


class _Event(BaseModel):
    action: str
    installation: _Numbered
    repository: _Repository

    def job(self, name: str, kind: Kind, number: int, **more: Any) -> Job:
        target = Target(self.installation.id, self.repository.id, self.repository.full_name, number)
        return Job(id=name, kind=kind, target=target, **more)


class _PullRequestEvent(_Event):
    pull_request: _PullRequest


class _IssueCommentEvent(_Event):
    issue: _Issue
    comment: _Comment


class _ReviewCommentEvent(_Event):
    pull_request: _Issue
    comment: _Comment


class _CheckRun(BaseModel):
    name: str
    head_sha: Sha
    external_id: str | None = None


class _CheckRunEvent(_Event):
    check_run: _CheckRun


class _Heads(BaseModel):
    head_sha: Sha
    head_ref: str = ""


class _CheckSuiteEvent(_Event):
    check_suite: _Heads


class _MergeGroupEvent(_Event):
    merge_group: _Heads


class _WorkflowRun(_Numbered):
    head_sha: Sha


class _WorkflowRunEvent(_Event):
    workflow_run: _WorkflowRun


class _InstallationEvent(BaseModel):
    action: str
    installation: _Numbered
    repository_selection: str = ""
    repositories: list[_Numbered] | None = None
    repositories_added: list[_Numbered] = []
    repositories_removed: list[_Numbered] = []


def _pull_request(payload: object, delivery: str, _: Watchlist) -> list[Job]:
    event = _PullRequestEvent.model_validate(payload)
    head = event.pull_request.head.sha if event.action not in ("closed", "edited", "unlocked") else None
    return [event.job(delivery, "audit", event.pull_request.number, head=head)]


def _issue_comment(payload: object, delivery: str, _: Watchlist) -> list[Job]:
    event = _IssueCommentEvent.model_validate(payload)
    return [] if event.issue.pull_request is None else _comment(event, delivery, event.issue, event.comment, None)


def _review_comment(payload: object, delivery: str, _: Watchlist) -> list[Job]:
    event = _ReviewCommentEvent.model_validate(payload)
    return _comment(
        event, delivery, event.pull_request, event.comment, event.comment.in_reply_to_id or event.comment.id
    )


def _comment(event: _Event, delivery: str, pull: _Issue, comment: _Comment, thread: int | None) -> list[Job]:
    if comment.user is None or comment.user.type == "Bot":  # our own help text is full of commands
        return []
    remark = Remark(
        comment.id,
        comment.user.login,
        comment.body or "",
        pull.user.login if pull.user else "",
        thread,
        written_at=comment.created_at.timestamp() if comment.created_at else 0,
        received_at=time.time(),
    )
    if not parse_commands(remark.body):
        # Someone is here, and may have reacted too. Their words are kept only if they may be meant for us.
        return [event.job(delivery, "refresh", pull.number, remark=remark if thread or "@" in remark.body else None)]
    return [
        event.job(f"{delivery}:eyes", "acknowledge", pull.number, remark=remark),
        event.job(delivery, "command", pull.number, remark=remark),
    ]


def _check_run(payload: object, delivery: str, _: Watchlist) -> list[Job]:
    event = _CheckRunEvent.model_validate(payload)
    run = event.check_run
    found = re.match(rf"([0-9]{{1,18}}):({MERGE_GROUP})?", run.external_id or "")
    if run.name != CHECK_NAME or not found:
        return []
    if found[2]:
        return [event.job(delivery, "merge_group", int(found[1]), head=run.head_sha)]
    return [event.job(delivery, "audit", int(found[1]), asked=True)]


def _check_suite(payload: object, delivery: str, watchlist: Watchlist) -> list[Job]:
    event = _CheckSuiteEvent.model_validate(payload)
    numbers = watchlist.numbers_at(event.repository.id, event.check_suite.head_sha)  # a fork's payload names none
    return [event.job(f"{delivery}:{number}", "audit", number, asked=True) for number in numbers]


def _merge_group(payload: object, delivery: str, _: Watchlist) -> list[Job]:
    event = _MergeGroupEvent.model_validate(payload)
    found = re.search(r"/pr-([0-9]{1,18})-[^/]*$", event.merge_group.head_ref)
    return [event.job(delivery, "merge_group", int(found[1]) if found else 0, head=event.merge_group.head_sha)]


def _workflow_run(payload: object, delivery: str, watchlist: Watchlist) -> list[Job]:
    event = _WorkflowRunEvent.model_validate(payload)
    run = event.workflow_run
    numbers = watchlist.numbers_at(event.repository.id, run.head_sha)
    return [event.job(f"{delivery}:{number}", "proof", number, head=run.head_sha, run=run.id) for number in numbers]


def _installation(payload: object, delivery: str, watchlist: Watchlist) -> list[Job]:
    event = _InstallationEvent.model_validate(payload)
    if event.action in ("deleted", "suspend"):
        watchlist.revoke(event.installation.id, None)
    elif event.action == "removed":
        watchlist.revoke(event.installation.id, [repository.id for repository in event.repositories_removed])
    else:
        added = event.repositories_added or event.repositories or []
        watchlist.restore(event.installation.id, [repository.id for repository in added])
    if event.repository_selection == "selected" and not event.repositories_removed:
        # From all repositories to some, GitHub lists none as removed.
        return [Job(id=delivery, kind="access", target=Target(event.installation.id, 0, "", 0))]
    return []


_ROUTES: dict[str, tuple[tuple[str, ...], Callable[[object, str, Watchlist], list[Job]]]] = {
    "pull_request": (
        ("opened", "synchronize", "reopened", "ready_for_review", "edited", "unlocked", "closed"),
        _pull_request,
    ),
    "issue_comment": (("created",), _issue_comment),
    "pull_request_review_comment": (("created",), _review_comment),
    "check_run": (("rerequested",), _check_run),
    "check_suite": (("rerequested",), _check_suite),
    "merge_group": (("checks_requested",), _merge_group),
    "workflow_run": (("completed",), _workflow_run),
    "installation": (("created", "deleted", "suspend", "unsuspend"), _installation),
    "installation_repositories": (("added", "removed"), _installation),
}


def concerns_us(event: str, action: object) -> bool:
    return event in _ROUTES and action in _ROUTES[event][0]


def jobs_for(event: str, payload: object, delivery: str, watchlist: Watchlist) -> list[Job]:
    """Raises ValueError on a payload that lacks what its event should have."""
    if not isinstance(payload, dict) or (event in _ROUTES and "action" not in payload):
        raise ValueError("not a webhook payload")
    return _ROUTES[event][1](payload, delivery, watchlist) if concerns_us(event, payload.get("action")) else []
