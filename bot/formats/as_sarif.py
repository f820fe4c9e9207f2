"""`--format sarif`: SARIF 2.1.0, for code scanning and editors."""

import hashlib
import json
import re
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from bot.formats import Outcome, shown
from bot.formats.plain import json_without_log_commands, visible
from bot.formats.rules import MEANINGS
from handlers.entries import Entry
from handlers.proposals import COVERED, LOW_SCORE
from handlers.text.escape import prose
from handlers.text.phrases import ABOUT_ADVICE, advice, count
from scoring.report import Edit, SkippedFile
from scoring.report.changes import Side
from scoring.report.prose import Prose, join, say
from scoring.worthiness.catalog import RULES

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_RULE_IDS = list(MEANINGS)


def render(outcome: Outcome) -> str:
    report = outcome.report
    driver = {"name": "testworth", "version": version("testworth"), "rules": [_rule(rule) for rule in _RULE_IDS]}
    notifications = [_notification(file) for file in report.skipped]
    notes = [note for each in shown.notes(outcome).values() for note in each]
    if pieces := shown.advice(outcome):  # as results, code scanning would annotate them
        notes.append(say(f"Left out: {advice(len(pieces))}. {ABOUT_ADVICE}"))
    notifications += [{"level": "note", "message": {"text": _text(str(note))}} for note in notes]
    run = {
        "tool": {"driver": driver},
        "results": [_result(entry) for entry in shown.findings(outcome)],
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
    }
    return (
        json_without_log_commands(json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)) + "\n"
    )


def _rule(rule: str) -> dict[str, Any]:
    meaning = MEANINGS[rule].capitalize()
    silence = f" To silence it for one test, comment `testworth: ignore[{rule}] reason`." * (rule in RULES)
    kind = RULES[rule].axis if rule in RULES else "usefulness" if rule in (COVERED, LOW_SCORE) else "change"
    return {
        "id": rule,
        "shortDescription": {"text": meaning},
        "fullDescription": {"text": f"{meaning}."},
        "help": {"text": f"{meaning}. `testworth rule {rule}` explains it.{silence}"},
        "defaultConfiguration": {"level": _level(rule)},
        "properties": {"tags": ["testing", kind]},
    }


def _level(rule: str) -> str:
    return "note" if rule in (COVERED, LOW_SCORE) else "warning"


def _result(entry: Entry) -> dict[str, Any]:
    (first, *others), message = entry.members, _message(entry)
    evidence = dict.fromkeys(each for point in first.points for each in point.evidence)
    related = [_location(each.file, {"startLine": each.line, "snippet": {"text": each.quote}}) for each in evidence]
    if entry.side is Side.HEAD:
        related += [
            _location(each.file, {"startLine": each.line}) | {"message": {"text": _text(each.full_name)}}
            for each in others
        ]
    scores: dict[str, object] = {"usefulness": first.test.usefulness.score} if first.test else {}
    scores |= {"risk": entry.risk.severity_level} if entry.risk else {}
    result: dict[str, Any] = {
        "ruleId": entry.rule,
        "ruleIndex": _RULE_IDS.index(entry.rule),
        "level": _level(entry.rule),
        "message": {"text": _text(str(message)), "markdown": _without_placeholders(prose(message))},
        # A result has no side, and code scanning wants a line.
        "locations": [_location(entry.file, {"startLine": entry.line if entry.side is Side.HEAD else 1})],
        "relatedLocations": [{"id": number, **each} for number, each in enumerate(related)],
        "partialFingerprints": {"testworth/v1": hashlib.sha256(json.dumps(entry.first.key).encode()).hexdigest()},
        "properties": {"action": entry.action, **scores},
    }
    return result | {"fixes": [fix]} if (fix := _fix(entry)) else result


def _message(entry: Entry) -> Prose:
    first, *others = entry.members
    parts = [say(f"{entry.headline}: {{}}.", first.full_name) if first.full_name else say(f"{entry.headline}.")]
    parts += [point.reason for point in first.points]
    parts += [say(f"{when}: {{}}.", text) for when, text in (("Before", first.before), ("After", first.after)) if text]
    if others:
        parts.append(say(entry.extent or f"The same cause affects {count(len(others), 'more test')}."))
    return join(parts)


def _fix(entry: Entry) -> dict[str, Any] | None:
    edits: dict[str, dict[Edit, None]] = {}
    for member in entry.members:
        if member.edit:
            edits.setdefault(member.file, {})[member.edit] = None
    changes = [
        {"artifactLocation": _artifact(file), "replacements": [_replacement(edit) for edit in each]}
        for file, each in edits.items()
    ]
    return {"artifactChanges": changes} if changes else None


def _replacement(edit: Edit) -> dict[str, Any]:
    return {
        "deletedRegion": {"startLine": edit.start_line, "startColumn": 1, "endLine": edit.end_line + 1, "endColumn": 1},
        "insertedContent": {"text": "".join(f"{line}\n" for line in edit.lines)},
    }


def _notification(file: SkippedFile) -> dict[str, Any]:
    return {
        "level": "warning",
        "message": {"text": _text(f"Not analysed: {file.reason}")},
        "locations": [{"physicalLocation": {"artifactLocation": _artifact(file.file)}}],
    }


def _location(file: str, region: dict[str, Any]) -> dict[str, Any]:
    return {"physicalLocation": {"artifactLocation": _artifact(file), "region": region}}


def _artifact(file: str) -> dict[str, str]:
    return {"uri": quote(file, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}


def _text(message: str) -> str:
    """Even SARIF's plain text has links, written `[text](target)`."""
    return _without_placeholders(re.sub(r"\](?=\()", "] ", visible(message)))


def _without_placeholders(message: str) -> str:
    return message.replace("{", "{{").replace("}", "}}")
