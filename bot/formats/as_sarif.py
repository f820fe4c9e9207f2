"""`--format sarif`: SARIF 2.1.0, for code scanning and editors."""

import hashlib
import json
import re
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from bot.formats import Outcome
from bot.formats.plain import json_without_log_commands, visible
from handlers.proposals import COVERED, LOW_SCORE, Proposal, advice_of, proposals_of
from handlers.text import judge
from handlers.text.escape import prose
from handlers.text.phrases import ABOUT_ADVICE, advice, headline, reason
from scoring.report import Action, Edit, SkippedFile
from scoring.report.gaps import notices
from scoring.report.prose import join, say
from scoring.worthiness.catalog import RULES

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_RULE_IDS = [*RULES, COVERED, LOW_SCORE]


def render(outcome: Outcome) -> str:
    report = outcome.report
    driver = {"name": "testworth", "version": version("testworth"), "rules": [_rule(rule) for rule in _RULE_IDS]}
    notifications = [_notification(file) for file in report.skipped]
    notes = [*notices(report.tests), *judge.notes(report)]
    if pieces := advice_of(report, outcome.config):  # as results, code scanning would annotate them
        notes.append(say(f"Left out: {advice(len(pieces))}. {ABOUT_ADVICE}"))
    notifications += [{"level": "note", "message": {"text": _text(str(note))}} for note in notes]
    run = {
        "tool": {"driver": driver},
        "results": [_result(proposal) for proposal in proposals_of(report, outcome.config)],
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
    }
    return (
        json_without_log_commands(json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)) + "\n"
    )


def _rule(rule: str) -> dict[str, Any]:
    meaning = headline(Action.FIX, rule).partition(": ")[2].capitalize()
    return {
        "id": rule,
        "shortDescription": {"text": meaning},
        "fullDescription": {"text": f"{meaning}."},
        "help": {"text": f"{meaning}. To silence it for one test, comment `testworth: ignore[{rule}] reason`."}
        if rule in RULES
        else {"text": f"{meaning}."},
        "defaultConfiguration": {"level": "warning" if rule in RULES else "note"},
        "properties": {"tags": ["testing", RULES[rule].axis if rule in RULES else "usefulness"]},
    }


def _result(proposal: Proposal) -> dict[str, Any]:
    test = proposal.test
    reasons = [finding.rationale for finding in proposal.findings] or [reason(proposal)]
    message = join([say(f"{headline(test.action, proposal.rule)}: {{}}.", test.full_name), *reasons])
    evidence = dict.fromkeys(each for finding in proposal.findings for each in (finding.evidence, *finding.citations))
    identity = json.dumps([test.file, test.full_name, test.ordinal, proposal.rule, proposal.nth])
    result: dict[str, Any] = {
        "ruleId": proposal.rule,
        "level": "note" if test.action is Action.REVIEW else "warning",
        "message": {"text": _text(str(message)), "markdown": _without_placeholders(prose(message))},
        "locations": [_location(test.file, {"startLine": proposal.line})],
        "relatedLocations": [
            {"id": number, **_location(each.file, {"startLine": each.line, "snippet": {"text": each.quote}})}
            for number, each in enumerate(evidence)
        ],
        "partialFingerprints": {"testworth/v1": hashlib.sha256(identity.encode()).hexdigest()},
        "properties": {"action": test.action, "usefulness": test.usefulness.score, "risk": test.risk.severity_level},
    }
    if proposal.rule in _RULE_IDS:
        result["ruleIndex"] = _RULE_IDS.index(proposal.rule)
    return result | {"fixes": [_fix(test.file, proposal.edit)]} if proposal.edit else result


def _fix(file: str, edit: Edit) -> dict[str, Any]:
    replacement = {
        "deletedRegion": {"startLine": edit.start_line, "startColumn": 1, "endLine": edit.end_line + 1, "endColumn": 1},
        "insertedContent": {"text": "".join(f"{line}\n" for line in edit.lines)},
    }
    return {"artifactChanges": [{"artifactLocation": _artifact(file), "replacements": [replacement]}]}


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
