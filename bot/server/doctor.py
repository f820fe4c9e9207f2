"""Checks an installation of testworth from its key to its deliveries, and says what to mend."""

import stat
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from bot.github.app import EVENTS, OPTIONAL_EVENTS, OPTIONAL_PERMISSIONS, PERMISSIONS, App
from bot.settings import PREFIX, Settings, SetupError
from bot.storage.database import open_database
from handlers.ports import Refused, TryLater

_LEVELS = {"read": 1, "write": 2, "admin": 3}
_ONLY_FOR_MERGE_QUEUES = ("merge_queues", "merge_group")
_NO_PROOFS = "the results of `testworth prove` are not posted. All else works."


@dataclass(frozen=True, slots=True)
class Diagnosis:
    level: Literal["ok", "warning", "problem"]
    text: str


def examine(settings: Settings) -> Iterator[Diagnosis]:
    try:
        database = open_database(settings)
        database.close()
        yield Diagnosis("ok", f"The {database.engine.name} database opens and is up to date.")
    except SetupError as error:
        yield Diagnosis("problem", f"Database: {error}.")
    try:
        if judge := settings.judge():
            yield Diagnosis("ok", f"Repositories that ask for a second judge get {judge.model}. It was not called.")
            if not judge.allowed:
                yield Diagnosis("warning", f"Any installation can spend its tokens. {PREFIX}JUDGE_ALLOW limits that.")
    except SetupError as error:
        yield Diagnosis("problem", f"Second judge: {error}.")
    try:
        credentials = settings.credentials()
    except SetupError as error:
        yield Diagnosis("problem", f"Credentials: {error}.")
        return
    if credentials is None:
        yield Diagnosis("problem", "No App is set up. Run `testworth serve` and open the link that it prints.")
        return
    for path in (settings.private_key_path, settings.credentials_path):
        if path and path.exists() and path.stat().st_mode & stat.S_IROTH:
            yield Diagnosis("warning", f"Other users can read the key. Run: chmod 600 {path}")
    try:
        yield from _examine_app(App(settings.github_api_url, credentials))
    except Refused as refusal:
        advice = f"Check that the key belongs to App {credentials.app_id} ({PREFIX}APP_ID), and this machine's clock."
        yield Diagnosis("problem", f"{refusal}. {advice}")
    except TryLater as error:
        yield Diagnosis("problem", f"{error}. Check the network and {PREFIX}GITHUB_API_URL.")


def _examine_app(app: App) -> Iterator[Diagnosis]:
    registered = app.get("/app")
    yield Diagnosis("ok", f"GitHub accepts the key of {registered['slug']}.")

    granted, where = registered.get("permissions") or {}, "under Permissions & events in the App's settings"
    lacking = _lacking(granted)
    for name in lacking:
        yield _gap(name, f"Grant the permission {name}: {PERMISSIONS[name]}, {where}.")
    unheard = [event for event in EVENTS if event not in (registered.get("events") or ())]
    for event in unheard:
        yield _gap(event, f"Subscribe to the event {event}, {where}.")
    if not lacking and not unheard:
        yield Diagnosis("ok", "It has the permissions and events that it needs.")
    takes_proofs = not _lacking(granted, OPTIONAL_PERMISSIONS) and {*OPTIONAL_EVENTS} <= {
        *(registered.get("events") or ())
    }
    if not takes_proofs:
        yield Diagnosis("ok", f"Optional: without Actions: read and the event workflow_run, {_NO_PROOFS}")
    yield from _examine_installations(app, registered["html_url"], lacking, takes_proofs)
    yield _examine_deliveries(app)


def _examine_installations(app: App, page: str, lacking: list[str], takes_proofs: bool) -> Iterator[Diagnosis]:
    """What the App itself is `lacking` has been said once, and is not repeated for each account."""
    installations = list(app.items("/app/installations"))
    if installations:
        yield Diagnosis("ok", f"Installations: {len(installations)}.")
    else:
        yield Diagnosis("problem", f"It is installed nowhere. Open {page}/installations/new")
    for installation in installations:
        account = (installation.get("account") or {}).get("login", installation["id"])
        if installation.get("suspended_at"):
            yield Diagnosis("warning", f"{account} has suspended the App.")
        for name in _lacking(installation.get("permissions") or {}):
            if name not in lacking:
                yield _gap(name, f"{account} has yet to accept the permission {name}: {installation['html_url']}")
        if takes_proofs and _lacking(installation.get("permissions") or {}, OPTIONAL_PERMISSIONS):
            yield Diagnosis("ok", f"Optional: until {account} accepts Actions: read, {_NO_PROOFS}")


def _examine_deliveries(app: App) -> Diagnosis:
    latest = next(app.items("/app/hook/deliveries"), None)
    if latest is None:
        return Diagnosis("warning", "GitHub has sent no webhook lately. Open a pull request to try the address.")
    status = latest["status_code"]
    if 200 <= status < 300:
        return Diagnosis("ok", "The latest webhook arrived.")
    advice = (
        f"{PREFIX}WEBHOOK_SECRET must match the secret in the App's settings."
        if status == 401
        else "The App's webhook URL must lead to this server's /webhook."
    )
    return Diagnosis("problem", f"The latest webhook failed ({latest['status']}). {advice}")


def _lacking(granted: Mapping[str, str], wanted: Mapping[str, str] = PERMISSIONS) -> list[str]:
    return [name for name, level in wanted.items() if _LEVELS.get(granted.get(name, ""), 0) < _LEVELS[level]]


def _gap(name: str, text: str) -> Diagnosis:
    if name in _ONLY_FOR_MERGE_QUEUES:
        return Diagnosis("warning", f"{text} Only merge queues need it.")
    return Diagnosis("problem", text)
