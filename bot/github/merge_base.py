"""A pull request's merge base, for when GitHub cannot make the comparison that names it."""

import heapq
import itertools
from datetime import datetime

from bot.github.installation import Session
from handlers.ports import Refused, TryLater

WALK_LIMIT = 150  # requests


def merge_base(session: Session, api: str, number: int, base: str, head: str) -> str | None:
    return _from_its_commits(session, f"{api}/pulls/{number}/commits", head) or _walk(session, api, base, head)


def _from_its_commits(session: Session, path: str, head: str) -> str | None:
    """The newest parent that is not the pull request's own. GitHub lists the oldest 250 commits."""
    try:
        commits = {row["sha"]: [parent["sha"] for parent in row["parents"]] for row in session.items(path)}
    except (Refused, TryLater):
        return None
    outside = [parent for parents in commits.values() for parent in parents if parent not in commits]
    return outside[-1] if outside and head in commits else None


def _walk(session: Session, api: str, base: str, head: str) -> str | None:
    """Back from both ends, newest commit first, until they meet."""
    if base == head:
        return base
    reached_from, arrivals = {base: base, head: head}, itertools.count()
    waiting: list[tuple[float, int, str, list[str]]] = []

    def fetch(sha: str) -> None:
        commit = session.get(f"{api}/commits/{sha}?per_page=1")
        made = datetime.fromisoformat(commit["commit"]["committer"]["date"]).timestamp()
        heapq.heappush(waiting, (-made, next(arrivals), sha, [parent["sha"] for parent in commit["parents"]]))

    fetch(head)
    fetch(base)
    while waiting and len(reached_from) < WALK_LIMIT:
        *_, sha, parents = heapq.heappop(waiting)
        for parent in parents:
            if parent not in reached_from:
                reached_from[parent] = reached_from[sha]
                fetch(parent)
            elif reached_from[parent] != reached_from[sha]:
                return parent
    return None
