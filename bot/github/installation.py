"""Requests as one installation: with its token, at its pace, and free of charge where nothing has changed."""

import json
import math
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import httpx
from cachetools import LRUCache

from bot.github.app import App
from bot.github.client import Client, RateLimited, decode, limit_wait, new_client, next_query, pages, send
from bot.storage.clocks import Clocks
from handlers.ports import CommentsHeld, Refused, TryLater

REMEMBERED_BYTES = 64_000_000
HOUR = 3_600
CREATIONS_PER_HOUR = 500  # reviews, comments and reactions: GitHub's secondary limit
# What people without write access may ask for: how many at once, and the seconds until one more.
GUEST_ALLOWANCE, ALL_GUESTS_ALLOWANCE = (10, 360), (30, 120)


@dataclass(frozen=True, slots=True)
class _Reply:
    etag: str
    compressed: bytes
    next_query: str | None


class Installations:
    """What the installations' sessions share in one process. `before_write` may raise to hold a write back."""

    def __init__(
        self, app: App, clocks: Clocks, write_interval: float, before_write: Callable[[], None] = lambda: None
    ) -> None:
        self.app, self.clocks, self.write_interval, self.before_write = app, clocks, write_interval, before_write
        self._replies = LRUCache[tuple[int, str], _Reply](REMEMBERED_BYTES, lambda reply: len(reply.compressed) + 500)
        self._lock = threading.Lock()

    @contextmanager
    def session(self, installation: int) -> Iterator["Session"]:
        if (wait := self.clocks.read(f"limited {installation}") - time.time()) > 0:
            raise RateLimited("GitHub's rate limit was reached", wait)
        with new_client(self.app.api_url) as client:
            try:
                yield Session(self, installation, client)
            except RateLimited as limit:
                self.clocks.advance(f"limited {installation}", time.time() + (limit.seconds or 0))
                raise

    def recall(self, key: tuple[int, str]) -> _Reply | None:
        with self._lock:
            return self._replies.get(key)

    def remember(self, key: tuple[int, str], reply: _Reply) -> None:
        with self._lock:
            self._replies[key] = reply


class Session:
    def __init__(self, shared: Installations, installation: int, client: Client) -> None:
        self._shared, self._installation, self._client = shared, installation, client

    @property
    def own_login(self) -> str:
        return self._shared.app.login

    @property
    def web_url(self) -> str:
        return self._shared.app.api_url.removesuffix("/api/v3").replace("://api.", "://", 1)

    def get(self, path: str) -> Any:
        return decode(self._send("GET", path))

    def get_raw(self, path: str) -> bytes:
        return self._send("GET", path, headers={"Accept": "application/vnd.github.raw+json"}).content

    def poll(self, path: str) -> Any:
        """For what is read again and again: a 304 costs nothing of the primary rate limit."""
        return self._conditional(path)[0]

    def items(self, path: str) -> Iterator[Any]:
        return pages(self._conditional, path)

    def write(self, method: str, path: str, body: object) -> Any:
        """Comments and check runs have separate limits, and each kind is spaced out across every process."""
        if interval := self._shared.write_interval:
            kind = "check" if "/check-runs" in path else "comment"
            turn = self._shared.clocks.advance(f"{kind} {self._installation}", time.time(), interval)
            time.sleep(max(turn - time.time(), 0))
            if (method, kind) == ("POST", "comment"):
                self._book_creation()
        self._shared.before_write()
        return decode(self._send(method, path, body))

    def graphql(self, query: str, variables: Mapping[str, object]) -> Any:
        url = self._shared.app.api_url.removesuffix("/v3") + "/graphql"
        response = self._send("POST", url, {"query": query, "variables": variables})
        answer = decode(response)
        if any(error.get("type") in ("RATE_LIMITED", "RATE_LIMIT") for error in answer.get("errors") or ()):
            raise RateLimited("GitHub's GraphQL rate limit was reached", limit_wait(response.headers))
        # A null beside an error is no proof that a file is absent.
        if not answer.get("data") or any(error.get("type") != "NOT_FOUND" for error in answer.get("errors") or ()):
            raise TryLater("GitHub's GraphQL API gave an error")
        return answer["data"]

    def spend_allowance(self, guest: str, kind: str) -> int:
        """How many were left before this one. A guest with many pull requests or accounts leaves writes for others."""
        clocks, now, shared = self._shared.clocks, time.time(), f"guest {kind} {self._installation}"
        buckets = {f"{shared} {guest.lower()}": GUEST_ALLOWANCE, shared: ALL_GUESTS_ALLOWANCE}
        left = min(most - math.ceil(max(clocks.read(key) - now, 0) / step) for key, (most, step) in buckets.items())
        for key, (_, step) in buckets.items() if left > 0 else ():
            clocks.advance(key, now + step, step)
        return max(left, 0)

    def _book_creation(self) -> None:
        clocks, now = self._shared.clocks, time.time()
        if room_at := clocks.book_creation(self._installation, now, CREATIONS_PER_HOUR, HOUR):
            # Jobs come back one by one, at the pace at which room is made. Most need a review and a summary.
            turn = clocks.advance(f"held {self._installation}", room_at, 2 * HOUR / CREATIONS_PER_HOUR)
            raise CommentsHeld(f"this installation has made its {CREATIONS_PER_HOUR} comments of the hour", turn - now)

    def _conditional(self, path: str) -> tuple[Any, str | None]:
        key = self._installation, path
        known = self._shared.recall(key)
        response = self._send("GET", path, headers={"If-None-Match": known.etag} if known else {})
        if known and response.status_code == 304:
            return json.loads(zlib.decompress(known.compressed)), known.next_query
        content = decode(response)
        following = next_query(response) or _page_after(path, content)
        if etag := response.headers.get("etag"):
            self._shared.remember(key, _Reply(etag, zlib.compress(response.content, 1), following))
        return content, following

    def _send(self, method: str, path: str, body: object = None, headers: Mapping[str, str] = {}) -> httpx.Response:
        token = None
        for _ in range(2):  # a token can be revoked before it expires, and a 401 applies nothing
            token = self._shared.app.token(self._installation, rejected=token)
            try:
                return send(self._client, method, path, body, {**headers, "Authorization": f"Bearer {token}"})
            except Refused as refusal:
                if refusal.status != 401:
                    raise
        raise TryLater("GitHub did not accept a new token")


def _page_after(path: str, content: object) -> str | None:
    """A full last page can gain a successor while its own ETag stays, so the page after it is always asked for."""
    query = httpx.URL(path).params
    if not isinstance(content, list) or str(len(content)) != query.get("per_page"):
        return None
    return str(query.set("page", int(query.get("page", 1)) + 1))
