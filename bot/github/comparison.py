"""What a pull request changes against its merge base, however many files that is."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from bot.github.client import ServerError
from bot.github.files import BaseSnapshot, Files, Tree, TreeEntry, TreeSnapshot
from bot.github.installation import Session
from bot.github.merge_base import merge_base
from bot.logs import log
from bot.targets import Target
from handlers.ports import Comparison, Pull, Refused
from scoring.snapshot import Change

COMPARE_LIMIT = 300  # files that one comparison lists
LISTING_LIMIT = 3_000  # files that a pull request's own listing has

Rows = Sequence[Mapping[str, Any]]


def compare(session: Session, files: Files, target: Target, base: str, pull: Pull) -> Comparison:
    start, rows = _compared(session, target, base, pull.head)
    is_whole = rows is not None and len(rows) < COMPARE_LIMIT
    if not is_whole and (listing := _listing(session, target)) is not None:
        rows, is_whole = listing, len(listing) < LISTING_LIMIT
    rows = rows or []
    changes = list(dict.fromkeys(map(_change, rows)))
    near = [change.path for change in changes if change.path]
    head = files.tree(pull.head, near)
    if head.unlisted:
        for row in rows:
            if row["status"] != "removed" and row.get("sha"):
                head.entries.setdefault(row["filename"], TreeEntry(row["sha"]))
    if not is_whole:
        changes += _beyond_the_listing(changes, files.tree(start, near), head)
    snapshot = TreeSnapshot(files, head.entries)
    patches = {row["filename"]: row["patch"] for row in rows if row.get("patch")}
    return Comparison(changes, patches, snapshot, BaseSnapshot(snapshot, start, changes), head.unlisted)


def _compared(session: Session, target: Target, base: str, head: str) -> tuple[str, Rows | None]:
    api = f"/repos/{target.repository}"
    try:
        compared = session.get(f"{api}/compare/{base}...{head}?per_page=1")
    except (ServerError, Refused) as error:
        if not _took_too_long(error) or not (found := merge_base(session, api, target.number, base, head)):
            raise
        log("the comparison failed, so the trees serve", logging.WARNING, repository=target.repository, reason=error)
        return found, None
    return compared["merge_base_commit"]["sha"], compared.get("files") or []


def _listing(session: Session, target: Target) -> Rows | None:
    """It cannot be pinned to a commit. The head is read again before anything is posted."""
    try:
        return list(session.items(f"/repos/{target.repository}/pulls/{target.number}/files"))
    except (ServerError, Refused) as error:
        if not _took_too_long(error):
            raise
        return None


def _took_too_long(error: ServerError | Refused) -> bool:
    """How GitHub says that it could not make a diff."""
    return error.status in (422, 500, 502, 504)


def _change(row: Mapping[str, Any]) -> Change:
    path, status = row["filename"], row["status"]
    old_path = None if status in ("added", "copied") else row.get("previous_filename") or path
    return Change(None if status == "removed" else path, old_path)


def _beyond_the_listing(listed: list[Change], base: Tree, head: Tree) -> list[Change]:
    known = {path for change in listed for path in (change.path, change.old_path)}
    unlisted = (*base.unlisted, *head.unlisted)
    return [
        Change(path if path in head.entries else None, path if path in base.entries else None)
        for path in sorted((base.entries.keys() | head.entries.keys()) - known)
        if base.entries.get(path) != head.entries.get(path) and not path.startswith(unlisted)
    ]
