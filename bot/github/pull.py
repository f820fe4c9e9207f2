"""One pull request on GitHub, as handlers see it."""

import contextlib
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any
from urllib.parse import quote

from bot.github.app import Uninstalled
from bot.github.artifacts import proof_file
from bot.github.client import ServerError
from bot.github.comparison import compare
from bot.github.files import Files
from bot.github.installation import Session
from bot.logs import log
from bot.storage.blobs import BlobCache
from bot.targets import Target
from handlers.ports import (
    Annotation,
    CheckResult,
    CommentsRefused,
    Comparison,
    ConfigFile,
    Draft,
    OwnComment,
    Pull,
    Refused,
    Remark,
    Run,
)
from handlers.state import Answer, Vote
from scoring.config import CONFIG_PATHS
from scoring.report.changes import Side
from scoring.snapshot import Unreadable

CHECK_NAME = "testworth"
LANDING_SECONDS = 10  # GitHub ends a request after this long

_THUMBS = {"+1": Answer.CONFIRMED, "-1": Answer.DISMISSED}


class GitHubPull:
    def __init__(self, session: Session, target: Target, cache: BlobCache) -> None:
        self._session, self._target = session, target
        self._files = Files(session, target.repository, cache)
        self._api = f"/repos/{target.repository}"
        self._pull, self._issue = f"{self._api}/pulls/{target.number}", f"{self._api}/issues/{target.number}"

    def pull(self) -> Pull:
        pull = self._session.poll(self._pull)
        return Pull(
            head=pull["head"]["sha"],
            base_ref=pull["base"]["ref"],
            author=_login(pull),
            open=pull["state"] == "open",
            draft=bool(pull.get("draft")),
            text=f"{pull['title']}\n{pull.get('body') or ''}",
            repository_url=pull["base"]["repo"]["html_url"],
        )

    def tip(self, branch: str) -> str:
        return str(self._session.poll(f"{self._api}/git/ref/heads/{quote(branch)}")["object"]["sha"])

    def config_file(self, commit: str) -> ConfigFile | None:
        contents = self._files.read([f"{commit}:{path}" for path in CONFIG_PATHS])
        for path in CONFIG_PATHS:
            if (content := contents[f"{commit}:{path}"]) is not None:
                return ConfigFile(path, content)
        return None

    def compare(self, base: str, pull: Pull) -> Comparison:
        return compare(self._session, self._files, self._target, base, pull)

    def proof_file(self, run: int) -> bytes | Unreadable | None:
        return proof_file(self._session, self._api, run)

    def own_name(self) -> str:
        return self._session.own_login.removesuffix("[bot]")

    def spend_allowance(self, guest: str, kind: str) -> int:
        return self._session.spend_allowance(guest, kind)

    def can_write(self, login: str) -> bool:
        with _unless_gone():
            access = self._session.poll(f"{self._api}/collaborators/{quote(login, safe='')}/permission")
            return access["permission"] in ("admin", "maintain", "write")
        return False

    def own_inline_comments(self) -> list[OwnComment]:
        return [
            OwnComment(
                row["id"],
                row["body"],
                row["html_url"],
                row["path"],
                span=(row.get("start_line") or row["line"], row["line"]) if row.get("line") else None,
                has_thumbs=any((row.get("reactions") or {}).get(thumb) for thumb in _THUMBS),
            )
            for row in self._own(f"{self._pull}/comments")
        ]

    def own_conversation_comments(self) -> list[OwnComment]:
        return [OwnComment(row["id"], row["body"]) for row in self._own(f"{self._issue}/comments")]

    def thumbs(self, comment_id: int) -> list[Vote] | None:
        with _unless_gone():
            return [
                Vote(_login(row), _THUMBS[row["content"]], order=(_time(row), 0))
                for row in self._session.items(f"{self._api}/pulls/comments/{comment_id}/reactions")
                if row["content"] in _THUMBS and _login(row) and not _is_bot(row["user"])
            ]
        return None

    def post_review(self, commit: str, body: str, drafts: Sequence[Draft]) -> None:
        review = {"commit_id": commit, "event": "COMMENT", "body": body, "comments": list(map(_comment, drafts))}
        try:
            self._create(f"{self._pull}/reviews", review, drafts[0].body, self.own_inline_comments)
        except Refused as refusal:
            where = {"repository": self._target.repository, "pull_request": self._target.number}
            log("a review was refused", logging.WARNING, error=None, reason=str(refusal), **where)
            raise

    def edit_inline_comment(self, comment_id: int, body: str) -> None:
        with _unless_gone():
            self._say("PATCH", f"{self._api}/pulls/comments/{comment_id}", {"body": body})

    def post_comment(self, body: str, thread: int | None = None) -> int:
        path = f"{self._pull}/comments/{thread}/replies" if thread else f"{self._issue}/comments"
        posted = self.own_inline_comments if thread else self.own_conversation_comments
        return self._create(path, {"body": body}, body, posted)

    def edit_comment(self, comment_id: int, body: str) -> None:
        self._say("PATCH", f"{self._api}/issues/comments/{comment_id}", {"body": body})

    def acknowledge(self, remark: Remark) -> None:
        path = f"{self._api}/{'pulls' if remark.thread else 'issues'}/comments/{remark.id}/reactions"
        with _unless_gone():
            self._say("POST", path, {"content": "eyes"})

    def find_check(self, commit: str, mark: str) -> int | None:
        wanted = _external_id(self._target.number, mark)
        return next((run["id"] for run in self._runs(commit) if run.get("external_id") == wanted), None)

    def newest_check(self, commit: str) -> Run | None:
        newest = max(self._runs(commit), key=lambda run: run["id"], default=None)
        return Run(newest["id"], newest["conclusion"]) if newest else None

    def post_check_for(self, number: int | None, commit: str, mark: str, result: CheckResult) -> None:
        self._create_check(commit, mark, _completed(result, ()), number)

    def start_check(self, commit: str, mark: str) -> int:
        return self._create_check(commit, mark, {"status": "in_progress"})

    def post_check(self, commit: str, mark: str, result: CheckResult, annotations: Sequence[Annotation]) -> int:
        return self._create_check(commit, mark, _completed(result, annotations))

    def has_annotations(self, check_id: int) -> bool:
        return bool(self._session.get(f"{self._api}/check-runs/{check_id}")["output"].get("annotations_count"))

    def finish_check(self, check_id: int, result: CheckResult, annotations: Sequence[Annotation] = ()) -> None:
        self._session.write("PATCH", f"{self._api}/check-runs/{check_id}", _completed(result, annotations))

    def _say(self, method: str, path: str, data: object) -> Any:
        try:
            return self._session.write(method, path, data)
        except Refused as refusal:
            if refusal.status != 403 or isinstance(refusal, Uninstalled):
                raise
            raise CommentsRefused(str(refusal), refusal.status) from None

    def _create(self, path: str, data: object, body: str, posted: Callable[[], list[OwnComment]]) -> int:
        """A write that failed may have landed, or land a moment later. Its first line, a marker, tells."""
        try:
            return int(self._say("POST", path, data)["id"])
        except ServerError as error:
            if error.may_have_landed:
                error.at_least, marker = LANDING_SECONDS, body.partition("\n")[0]
                with contextlib.suppress(ServerError):
                    if landed := [comment.id for comment in posted() if comment.body.startswith(marker)]:
                        return landed[0]
            raise

    def _runs(self, commit: str) -> list[Any]:
        """Ours. A workflow's job can have the same name."""
        query = f"check_name={CHECK_NAME}&filter=all&per_page=100"
        runs = self._session.get(f"{self._api}/commits/{commit}/check-runs?{query}")["check_runs"]
        return [run for run in runs if (run.get("external_id") or "").partition(":")[0].isdigit()]

    def _create_check(self, commit: str, mark: str, fields: Mapping[str, object], number: int | None = None) -> int:
        number = number or self._target.number
        web = f"{self._session.web_url}/{self._target.repository}"
        page = f"{web}/pull/{number}" if number else f"{web}/commit/{commit}"
        run = {"name": CHECK_NAME, "head_sha": commit, "external_id": _external_id(number, mark), "details_url": page}
        return int(self._session.write("POST", f"{self._api}/check-runs", run | dict(fields))["id"])

    def _own(self, path: str) -> list[Any]:
        return [row for row in self._session.items(path) if _login(row) == self._session.own_login]


def _external_id(number: int, mark: str) -> str:
    """A fork's check run names no pull request, so the re-run button finds the number here."""
    return f"{number}:{mark}"


def _comment(draft: Draft) -> dict[str, object]:
    at, side = draft.at, "LEFT" if draft.at.side is Side.BASE else "RIGHT"
    opening = {"start_line": at.start_line, "start_side": side} if at.start_line < at.end_line else {}
    return {"path": at.file, "body": draft.body, "line": at.end_line, "side": side, **opening}


def _time(row: Any) -> float:
    return datetime.fromisoformat(row["created_at"]).timestamp() if row.get("created_at") else 0


def _completed(result: CheckResult, annotations: Sequence[Annotation]) -> dict[str, object]:
    output: dict[str, object] = {"title": result.title, "summary": result.summary}
    if annotations:
        output["annotations"] = [
            {"path": note.path, "start_line": note.line, "end_line": note.line, "annotation_level": "warning"}
            | {"title": note.title, "message": note.message}
            for note in annotations
        ]
    return {"status": "completed", "conclusion": result.conclusion, "output": output}


def _login(row: Any) -> str:
    """Empty for an account that has been deleted."""
    return str((row.get("user") or {}).get("login", ""))


def _is_bot(user: Any) -> bool:
    return bool(user.get("type") == "Bot" or user["login"].endswith("[bot]"))


@contextlib.contextmanager
def _unless_gone() -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        if refusal.status != 404 or isinstance(refusal, Uninstalled):
            raise
