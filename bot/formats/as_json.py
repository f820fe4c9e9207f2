"""`--format json`. Its fields are a public contract: add to them, and never rename or remove one."""

import json
from dataclasses import asdict
from typing import Any

from bot.formats import Outcome
from bot.formats.plain import json_without_log_commands
from scoring.report import (
    Action,
    Axis,
    Edit,
    Evidence,
    Finding,
    Hearing,
    Opinion,
    Report,
    Silence,
    TestName,
    TestReport,
)
from scoring.report.changes import BareFunction, ChangeFinding
from scoring.report.gaps import notices
from scoring.report.scores import Risk
from scoring.usefulness.summary import reason

SCHEMA = 1
_SOUND = dict.fromkeys(Axis, "pass")


def render(outcome: Outcome) -> str:
    return dumps({"schema": SCHEMA, **report_fields(outcome)})


def dumps(value: dict[str, Any]) -> str:
    """One line for each entry of a list: readable, and several times faster than `indent`, which has no C encoder."""
    fields = [
        f"  {json.dumps(key)}: [\n    " + ",\n    ".join(map(json.dumps, item)) + "\n  ]"
        if item and isinstance(item, list)
        else f"  {json.dumps(key)}: {json.dumps(item)}"
        for key, item in value.items()
    ]
    return json_without_log_commands("{\n" + ",\n".join(fields) + "\n}\n")


def report_fields(outcome: Outcome) -> dict[str, Any]:
    report, baseline = outcome.report, outcome.baseline
    return {
        "tests": [_test(test) for test in report.tests],
        "skipped": [{"file": file.file, "reason": file.reason} for file in report.skipped],
        **change_fields(report),
        "causes": _causes(outcome),
        "removed": [_name(test) for test in report.removed],
        "newly_skipped": [_name(test) for test in report.newly_skipped],
        "new_silences": [_name(test) | _silence(silence) for test, silence in report.new_silences],
        "notices": [str(notice) for notice in notices(outcome.audited)],
        **({"baseline": {"known": baseline.known, "gone": baseline.gone}} if baseline else {}),
        **hearing_fields(outcome.whole or report),
    }


def change_fields(report: Report) -> dict[str, Any]:
    return {
        "changes": [_change(finding) for finding in report.changes],
        "bare_functions": [_bare(function) for function in report.bare],
        **_proof_run(report),
    }


def _causes(outcome: Outcome) -> list[dict[str, Any]]:
    report = outcome.report
    if len(report.changes) + sum(not test.is_unquestioned for test in report.tests) < 2:
        return []  # which spares a small audit the import
    from bot.formats import shown

    return [
        {
            "rule": entry.rule,
            "file": entry.file,
            "line": entry.line,
            "rationale": f"{entry.extent} {entry.first.points[0].reason}".lstrip(),
            "tests": [{"file": member.file, "fullName": member.full_name} for member in entry.members],
        }
        for entry in shown.findings(outcome) + shown.advice(outcome)
        if entry.members[1:]
    ]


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
        "axes": _SOUND | {finding.axis: "fail" for finding in test.findings},
        "findings": [_finding(finding) for finding in test.findings],
        "impact": test.usefulness.impact,
        "probability": test.usefulness.probability,
        "usefulness_score": test.usefulness.score,
        "decision": test.usefulness.decision,
        "usefulness_known": test.usefulness.known,
        "reason": str(reason(test)),
        "covered_by": covered_by(test),
        "risk": _risk(test.risk),
        "protected": test.protected,
        "skipped": test.skipped,
        "silences": [_silence(silence) for silence in test.silences],
        "action": test.action,
        "removal": _edit(test.removal) if test.removal and test.action in (Action.DELETE, Action.REVIEW) else None,
        "gaps": [{"kind": gap.kind, "subject": gap.subject, **_evidence(gap.evidence)} for gap in test.gaps],
        **opinion_fields(test),
        **_proof(test),
    }


def _risk(risk: Risk) -> dict[str, Any]:
    return {
        "raw_score": risk.raw_score,
        "severity_level": risk.severity_level,
        "standard_reference": risk.standard_references,
        "justification": str(risk.justification),
    }


def _change(finding: ChangeFinding) -> dict[str, Any]:
    at = finding.at
    return {
        "rule": finding.rule,
        "file": finding.file,
        "fullName": finding.full_name,
        "side": finding.side,
        "start_line": finding.start_line,
        "end_line": finding.end_line,
        "before": finding.before,
        "after": finding.after,
        "rationale": str(finding.rationale),
        "now_passes": str(finding.now_passes) if finding.now_passes else None,
        "changed_code": finding.changed_code,
        "at": {"file": at.file, "side": at.side, "start_line": at.start_line, "end_line": at.end_line},
        "risk": _risk(finding.risk),
    }


def _bare(function: BareFunction) -> dict[str, Any]:
    return {
        "file": function.file,
        "name": function.name,
        "line": function.line,
        "is_new": function.is_new,
        "risk": _risk(function.risk),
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


def _proof(test: TestReport) -> dict[str, Any]:
    return {"proof": asdict(test.proof) | {"reason": test.proof.reason or None}} if test.proof else {}


def _proof_run(report: Report) -> dict[str, Any]:
    if report.proof_run is None:
        return {}
    run = asdict(report.proof_run)
    unguarded = [
        {**asdict(each.change), "kind": each.kind, "tests_run": each.tests_run, "risk": each.risk, "minor": each.minor}
        for each in report.unguarded
    ]
    return {"unguarded": unguarded, "head": run.pop("head"), "proof": run}
