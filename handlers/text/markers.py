"""Hidden marks by which we know our own comments. Only a comment's very start counts, where no quoted text stands."""

import re

SUMMARY = "<!-- testworth:summary -->"
_REPLY = "<!-- testworth:reply "
_PROOF = "<!-- testworth:unguarded "


def thread(key: str) -> str:
    return f"<!-- testworth:finding {key} -->"


def thread_key(body: str) -> str | None:
    found = re.match(r"<!-- testworth:finding (\S+) -->", body)
    return found[1] if found else None


def reply(comment_id: int) -> str:
    return f"{_REPLY}{comment_id} -->"


def unguarded(key: str) -> str:
    return f"{_PROOF}{key} -->"


def unguarded_key(body: str) -> str | None:
    found = re.match(rf"{_PROOF}(\S+) -->", body)
    return found[1] if found else None


def takes_answers(body: str) -> bool:
    return not body.startswith((_REPLY, _PROOF))
