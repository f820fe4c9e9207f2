"""`--format json`. Its fields are a public contract: add to them, and never rename or remove one."""

import json
from typing import Any

from bot.formats import Outcome
from bot.formats.plain import json_without_log_commands
from scoring.report import Axis, Edit, Evidence, Finding, Hearing, Opinion, Report, Silence, TestName, TestReport
from scoring.report.gaps import notices
from scoring.usefulness.summary import reason

SCHEMA = 1


def render(outcome: Outcome) -> str:
    return dumps({"schema": SCHEMA, **report_fields(outcome.report)})


def dumps(value: dict[str, Any]) -> str:
    """One line for each entry of a list: readable, and several times faster than `indent`, which has no C encoder."""
    fields = [
        f"  {json.dumps(key)}: [\n    " + ",\n    ".join(map(json.dumps, item)) + "\n  ]"
        if item and isinstance(item, list)
        else f"  {json.dumps(key)}: {json.dumps(item)}"
        for key, item in value.items()
    ]
    return json_without_log_commands("{\n" + ",\n".join(fields) + "\n}\n")


def report_fields(report: Report) -> dict[str, Any]:
    return {
        "tests": [_test(test) for test in report.tests],
        "skipped": [{"file": file.file, "reason": file.reason} for file in report.skipped],
        "removed": [_name(test) for test in report.removed],
        "newly_skipped": [_name(test) for test in report.newly_skipped],
        "new_silences": [_name(test) | _silence(silence) for test, silence in report.new_silences],
        "notices": [str(notice) for notice in notices(report.tests)],
        **hearing_fields(report),
    }


def covered_by(test: TestReport) -> dict[str, Any] | None:
    cover = test.usefulness.covered_by
    return (
        {"file": cover.file, "fullName": cover.full_name, "line": cover.line, "quote": cover.quote} if cover else None
    )


def _test(test: TestReport) -> dict[str, Any]:
    return {
        "file": test.file,
        "fullName": test.full_name,
        "start_line": test.start_line,
        "end_line": test.end_line,
        "signal": test.signal,
        "verdict": test.verdict,
        "axes": {axis: "pass" if test.passes(axis) else "fail" for axis in Axis},
        "findings": [_finding(finding) for finding in test.findings],
        "impact": test.usefulness.impact,
        "probability": test.usefulness.probability,
        "usefulness_score": test.usefulness.score,
        "decision": test.usefulness.decision,
        "reason": str(reason(test)),
        "covered_by": covered_by(test),
        "risk": {
            "raw_score": test.risk.raw_score,
            "severity_level": test.risk.severity_level,
            "standard_reference": test.risk.standard_references,
            "justification": str(test.risk.justification),
        },
        "protected": test.protected,
        "skipped": test.skipped,
        "silences": [_silence(silence) for silence in test.silences],
        "action": test.action,
        "gaps": [{"kind": gap.kind, "subject": gap.subject, **_evidence(gap.evidence)} for gap in test.gaps],
        **opinion_fields(test),
    }


def hearing_fields(report: Report) -> dict[str, Any]:
    return {"judge": _hearing(report, report.hearing)} if report.hearing else {}


def opinion_fields(test: TestReport) -> dict[str, Any]:
    return {"judge": _opinion(test.opinion)} if test.opinion else {}


def _hearing(report: Report, hearing: Hearing) -> dict[str, Any]:
    return {
        "model": hearing.model or None,
        "heard": sum(test.opinion is not None for test in report.tests),
        "not_heard": len(hearing.unheard),
        "tokens": hearing.tokens,
        "problems": hearing.problems,
    }


def _opinion(opinion: Opinion) -> dict[str, Any]:
    return {
        "verdict": opinion.verdict,
        "axes": {axis: "fail" if axis in opinion.failed else "pass" for axis in Axis},
        "standing": opinion.standing,
        "note": opinion.note,
        "reason": opinion.reason,
        "evidence": [_evidence(evidence) for evidence in opinion.evidence],
        "impact": opinion.impact,
        "impact_reason": opinion.impact_reason,
        "probability": opinion.probability,
        "probability_reason": opinion.probability_reason,
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "strength": finding.strength,
        "line": finding.line,
        "artifact": str(finding.evidence),
        "rationale": str(finding.rationale),
        "evidence": _evidence(finding.evidence),
        "citations": [_evidence(citation) for citation in finding.citations],
        "fix": _edit(finding.fix) if finding.fix else None,
    }


def _evidence(evidence: Evidence) -> dict[str, Any]:
    return {"file": evidence.file, "line": evidence.line, "quote": evidence.quote}


def _edit(edit: Edit) -> dict[str, Any]:
    return {"start_line": edit.start_line, "end_line": edit.end_line, "lines": edit.lines}


def _name(test: TestName) -> dict[str, Any]:
    return {"file": test.file, "fullName": test.full_name, "line": test.line}


def _silence(silence: Silence) -> dict[str, Any]:
    return {"rule": silence.rule, "reason": silence.reason, "line": silence.line}
