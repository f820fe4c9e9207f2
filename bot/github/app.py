"""The App itself: its identity, its installations' tokens and its deliveries."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from typing import Any

from githubkit import AppAuthStrategy

from bot.github.client import decode, new_client, next_query, pages, send
from bot.settings import Credentials
from handlers.ports import Refused, TryLater

PERMISSIONS = {
    "checks": "write",
    "contents": "read",
    "issues": "read",
    "merge_queues": "read",
    "metadata": "read",
    "pull_requests": "write",
}
# GitHub subscribes an App that writes checks to `check_run` and `check_suite` by itself.
EVENTS = ("issue_comment", "merge_group", "pull_request", "pull_request_review_comment")
# Only to read the results of `testworth prove`.
OPTIONAL_PERMISSIONS = {"actions": "read"}
OPTIONAL_EVENTS = ("workflow_run",)

_TOKEN_MARGIN_SECONDS = 60
_PAGE_LIMIT = 2_000  # these listings span every installation


class Uninstalled(Refused):
    """The installation is gone or suspended."""


class App:
    def __init__(self, api_url: str, credentials: Credentials) -> None:
        self.api_url = api_url
        self._client = new_client(api_url, AppAuthStrategy(credentials.app_id, credentials.private_key))
        self._tokens: dict[int, tuple[str, float]] = {}
        self._minting: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)

    def get(self, path: str) -> Any:
        return decode(send(self._client, "GET", path))

    def items(self, path: str) -> Iterator[Any]:
        def page(url: str) -> tuple[Any, str | None]:
            response = send(self._client, "GET", url)
            return decode(response), next_query(response)

        return pages(page, path, _PAGE_LIMIT)

    @cached_property
    def login(self) -> str:
        return f"{self._identify()}[bot]"

    def token(self, installation: int, rejected: str | None = None) -> str:
        with self._minting[installation]:
            token, expires = self._tokens.get(installation, ("", 0))
            if token == rejected or expires - _TOKEN_MARGIN_SECONDS < time.time():
                token, _ = self._tokens[installation] = self._mint(installation)
            return token

    def redeliver(self, delivery_id: int) -> None:
        send(self._client, "POST", f"/app/hook/deliveries/{delivery_id}/attempts")

    def _identify(self) -> str:
        try:
            return str(self.get("/app")["slug"])
        except Refused as refusal:
            # A key that was just rotated, or a wrong clock: work should wait until the operator has mended it.
            raise TryLater(f"the App's credentials were not accepted: {refusal}") from None

    def _mint(self, installation: int) -> tuple[str, float]:
        try:
            minted = decode(send(self._client, "POST", f"/app/installations/{installation}/access_tokens"))
        except Refused as refusal:
            self._identify()  # a wrong App id must not pass for every installation being gone
            if refusal.status in (403, 404):
                raise Uninstalled(str(refusal), refusal.status) from None
            raise TryLater(f"no token was granted: {refusal}") from None
        return minted["token"], datetime.fromisoformat(minted["expires_at"]).timestamp()
