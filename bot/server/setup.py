"""Registers the App through GitHub's manifest flow. Only the holder of the link that we print can, and only once."""

import logging
import re
import secrets
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from bot.github.app import EVENTS, OPTIONAL_EVENTS, OPTIONAL_PERMISSIONS, PERMISSIONS
from bot.github.client import decode, new_client, send
from bot.logs import log
from bot.server import address, pages
from bot.server.pages import html
from bot.settings import Credentials, Settings, write_privately
from handlers.ports import Refused, TryLater

_STATE_SECONDS = 2 * 3_600  # GitHub's code lasts one hour from the App's creation


def manifest(webhook_url: str, redirect_url: str) -> dict[str, Any]:
    return {
        "name": f"testworth-{secrets.token_hex(3)}",  # names are unique across GitHub
        "description": "Finds the tests in a pull request that check nothing.",
        "url": webhook_url.partition("?")[0].removesuffix("/webhook"),
        "hook_attributes": {"url": webhook_url, "active": True},
        "redirect_url": redirect_url,
        "public": False,
        "default_permissions": OPTIONAL_PERMISSIONS | PERMISSIONS,
        "default_events": [*EVENTS, *OPTIONAL_EVENTS],
    }


class Setup:
    def __init__(self, settings: Settings, registered: Callable[[Credentials], None]) -> None:
        self._settings, self._registered = settings, registered
        # The state is kept on disk, so that GitHub can send the browser back to a server that restarted meanwhile.
        self._state_path = settings.data_dir / "setup-state"
        self.token, self._state = secrets.token_urlsafe(24), _recent(self._state_path) or secrets.token_urlsafe(24)
        self._lock, self._done = threading.Lock(), False
        self._app: dict[str, Any] | None = None  # GitHub hands it over only once
        self.router = APIRouter(prefix="/setup")
        self.router.get("")(self.ask)
        self.router.get("/review")(self.review)
        self.router.get("/callback")(self.callback)

    def ask(self, request: Request, token: str = "") -> HTMLResponse:
        return self._refusal(token) or html(pages.questions(token, "", "", request.url.port or 80))

    def review(self, request: Request, token: str = "", webhook_url: str = "", organization: str = "") -> HTMLResponse:
        if refusal := self._refusal(token):
            return refusal
        organization = organization.strip().removeprefix("@")
        try:
            hook = address.webhook_url(webhook_url, private_allowed=self._settings.is_enterprise_server)
            if not re.fullmatch(r"[A-Za-z0-9_-]*", organization):
                raise ValueError("Give the organization's name as it stands in its address on GitHub.")
        except ValueError as problem:
            return html(pages.questions(token, webhook_url, organization, request.url.port or 80, str(problem)), 400)
        try:
            with self._lock:
                self._settings.check_room_for_credentials()
                write_privately(self._state_path, self._state)
        except OSError as error:
            return self._cannot_save(error, "No App has been created yet.")
        owner = f"/organizations/{organization}" if organization else ""
        action = f"{self._settings.github_web_url}{owner}/settings/apps/new?state={self._state}"
        described = manifest(hook, f"{request.base_url}setup/callback")
        return html(pages.review(action, described, organization or "your own account"))

    def callback(self, code: str = "", state: str = "") -> HTMLResponse:
        with self._lock:
            if not _matches(state, self._state):
                return already_registered() if self._done else html(pages.unknown_registration(), 403)
            if self._app is None and (refusal := self._fetch_the_app(code)):
                return refusal
            assert self._app is not None
            if not self._done and (refusal := self._adopt(self._app)):
                return refusal
        page = self._app.get("html_url") or f"{self._settings.github_web_url}/apps/{quote(self._app['slug'])}"
        return html(pages.done(f"{page}/installations/new", str(self._settings.credentials_path)))

    def _fetch_the_app(self, code: str) -> HTMLResponse | None:
        if not re.fullmatch(r"[\w-]+", code, re.ASCII):
            return html(pages.notice("No code from GitHub", "Start again from the link in the terminal."), 400)
        try:
            self._settings.check_room_for_credentials()
        except OSError as error:
            return self._cannot_save(error, "GitHub keeps the App's key for an hour.")
        try:
            app = decode(send(new_client(self._settings.github_api_url), "POST", f"/app-manifests/{code}/conversions"))
        except (Refused, TryLater) as error:
            return html(pages.not_handed_over(str(error)), 502)
        if not app.get("webhook_secret"):
            advice = "GitHub made the App without a webhook secret. Delete it, and start again with a webhook."
            return html(pages.notice("The App has no webhook", advice), 502)
        self._app = app
        return None

    def _adopt(self, app: dict[str, Any]) -> HTMLResponse | None:
        credentials = Credentials(str(app["id"]), app["pem"], app["webhook_secret"])
        try:
            self._settings.store(credentials)
        except OSError as error:
            return self._cannot_save(error, "This server holds the App's key in memory, so do not restart it.")
        self._done = True
        self._state_path.unlink(missing_ok=True)
        try:
            self._registered(credentials)
        except Exception as error:
            log("the App is registered, but its jobs did not start", logging.ERROR, error=error)
            advice = "Its key is saved, but its jobs did not start. Restart the server, then run `testworth doctor`."
            return html(pages.notice("The App is registered", advice), 500)
        return None

    def _cannot_save(self, error: OSError, meanwhile: str) -> HTMLResponse:
        cause = f"Writing to `{self._settings.data_dir}` failed: {error.strerror}."
        return html(
            pages.notice("The key cannot be saved", f"{cause} {meanwhile} Mend that, then reload this page."), 507
        )

    def _refusal(self, token: str) -> HTMLResponse | None:
        if self._done:
            return already_registered()
        return None if _matches(token, self.token) else html(pages.invalid_link(), 403)


def already_registered() -> HTMLResponse:
    return html(pages.already_registered(), 410)


def after_registration() -> APIRouter:
    """For a server that starts with credentials: an old tab or link gets an answer."""
    router = APIRouter(prefix="/setup")
    for path in ("", "/review", "/callback"):
        router.get(path)(already_registered)
    return router


def _matches(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _recent(path: Path) -> str | None:
    try:
        return path.read_text() if time.time() - path.stat().st_mtime < _STATE_SECONDS else None
    except (OSError, ValueError):
        return None
