"""The hand-off, RF-IDs, and how an evaluation fails."""

import codecs
import json
import re
from dataclasses import dataclass
from typing import Any

from scoring.config import Context

SIZE_LIMIT = 500_000
_RF_ID = re.compile(r"(?!.*\.\.)[A-Za-z0-9](?:[A-Za-z0-9._-]{0,62}[A-Za-z0-9])?")
_FILE_NAME = re.compile(r"bdd[_-]validation[_-](.+)\.md", re.IGNORECASE)
_TIMESTAMP = re.compile(r"_(?:\d{4}[-_]?\d\d[-_]?\d\d|\d{9})[\dTZtz_:.+-]*$")
_FIELDS = {
    "RF_ID": ("rfid",),
    "User Story": ("userstory", "story"),
    "BDD Validation File Path": ("bddvalidationfilepath", "bddvalidationfile", "bddvalidationpath", "bddfilepath"),
}


@dataclass(frozen=True, slots=True)
class Failure:
    reason: str
    details: str

    def payload(self) -> dict[str, str]:
        return {
            "status": "failed",
            "validation_status": "Failed",
            "reason": self.reason,
            "failure_details": self.details,
        }


class InvalidInput(Exception):
    """Something mandatory is missing or unusable. Holds every problem found, so that one round mends them all."""

    def __init__(self, *problems: Failure) -> None:
        self.failure = Failure(
            "; ".join(problem.reason for problem in problems), " ".join(problem.details for problem in problems)
        )
        super().__init__(self.failure.reason)


def invalid(reason: str, details: str) -> InvalidInput:
    return InvalidInput(Failure(reason, details))


@dataclass(frozen=True, slots=True)
class Handoff:
    rf_id: str
    user_story: str
    path: str
    payload: dict[str, Any]  # as it was given, for the backup


def is_rf_id(text: str) -> bool:
    """An RF-ID becomes part of file names, so it holds nothing that a path could use."""
    return _RF_ID.fullmatch(text) is not None


def rf_key(rf_id: str) -> tuple[tuple[str, int], ...]:
    """Equal for `RF-012` and `rf_12`, and sorts RF-2 before RF-10."""
    parts = re.findall(r"[a-z]+|[0-9]{1,64}", rf_id.lower())
    return tuple(("", int(part)) if part.isdigit() else (part, 0) for part in parts)


def rf_id_in_name(path: str) -> str | None:
    """The RF-ID of `bdd_validation_{RF_ID}_{timestamp}.md`; None for any other file."""
    named = _FILE_NAME.fullmatch(path.rpartition("/")[2])
    if not named:
        return None
    usual = re.match(r"RF[-_]?\d+(?=_)", named[1], re.IGNORECASE)
    return usual[0] if usual else _TIMESTAMP.sub("", named[1])


def decode(content: bytes, what: str) -> str:
    """Text with `\\n` line ends, from any encoding that editors save in."""
    if len(content) > SIZE_LIMIT:
        raise invalid(f"{what} is too large", f"It has {len(content):,} bytes, and the limit is {SIZE_LIMIT:,}.")
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = content.decode("utf-16", errors="replace")
    else:
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = content.decode("cp1252", errors="replace")
    if "\0" in text:
        raise invalid(f"{what} is not text", "It holds NUL bytes. Save it as UTF-8.")
    return re.sub(r"\r\n?", "\n", text)


def read_handoff(content: bytes) -> Handoff:
    expected = f"It must be a JSON object with {', '.join(_FIELDS)}."
    try:
        payload = json.loads(decode(content, "The hand-off"))
        json.dumps(payload, ensure_ascii=False, allow_nan=False).encode()  # what the backup could not hold
    except (ValueError, RecursionError) as error:
        raise invalid("The hand-off is not valid JSON", f"{error}. {expected}") from error
    if not isinstance(payload, dict):
        raise invalid("The hand-off is not a JSON object", expected)
    found = {name: _field(payload, name) for name in _FIELDS}
    if missing := [name for name, value in found.items() if not value]:
        raise invalid(
            f"The hand-off has no {' and no '.join(missing)}", f"{expected} Each is a text that is not empty."
        )
    rf_id, user_story, path = found.values()
    return Handoff(rf_id, user_story, path.replace("\\", "/"), payload)


def _field(payload: dict[str, Any], name: str) -> str:
    given = [value for key, value in payload.items() if re.sub(r"[\W_]", "", key).lower() in _FIELDS[name]]
    values = {value.strip() for value in given if isinstance(value, str)} - {""}
    if len(values) > 1:
        raise invalid(f"The hand-off gives {name} twice", f"Keep one of: {', '.join(sorted(values))}.")
    return next(iter(values), "")


def handoff_for(rf_id: str, user_story: str, path: str) -> Handoff:
    return Handoff(rf_id, user_story, path, dict(zip(_FIELDS, (rf_id, user_story, path), strict=True)))


def check_rf_id(rf_id: str) -> None:
    if not is_rf_id(rf_id):
        raise invalid(
            "The RF_ID is not valid",
            f"{rf_id[:80]!r} must be at most 64 letters, digits, hyphens, underscores and single dots, such as RF-012.",
        )


def context_problems(context: Context) -> list[Failure]:
    given = {
        "business_priorities": [priority.name for priority in context.business_priorities],
        "related_functionalities": context.related_functionalities,
        "tech_stack": context.tech_stack,
    }
    return [
        Failure(f"The project context has no {key.replace('_', ' ')}", f"Set context.{key} in .github/testworth.yml.")
        for key, names in given.items()
        if not any(name.strip() for name in names)
    ]
