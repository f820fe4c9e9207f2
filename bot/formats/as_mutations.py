"""`prove --mutation-report`: the breaks of the changed lines, in version 2 of mutation-testing-report-schema."""

import json
from collections.abc import Mapping
from typing import Any

from scoring.proof.breaks.grammar import PYTHON, dialect_of
from scoring.proof.breaks.plan import Plan, Planned
from scoring.proof.record import Record
from scoring.report import Report
from scoring.syntax.source import Source


def render(plans: Mapping[Source, Plan], record: Record, report: Report) -> str:
    changes = [line.change for line in report.unguarded]
    unguarded = {(one.file, line) for one in changes for line in range(one.start_line, one.end_line + 1)}
    tests: dict[str, list[dict[str, str]]] = {}
    for case in record.cases.values():
        tests.setdefault(case.file, []).append({"id": case.id, "name": case.unbroken.name})
    files = {
        source.path: {
            "language": _language(source.path),
            "source": source.data.decode(),
            "mutants": [_mutant(one, source, record, unguarded) for one in plan.breaks if one.telling],
        }
        for source, plan in plans.items()
    }
    fields = {
        "schemaVersion": "2",
        "thresholds": {"high": 80, "low": 60},
        "framework": {"name": "testworth"},
        "files": files,
        "testFiles": {file: {"tests": found} for file, found in tests.items()},
    }
    return json.dumps(fields) + "\n"


def _language(path: str) -> str:
    return "python" if dialect_of(path) is PYTHON else "typescript" if path.endswith(("ts", "tsx")) else "javascript"


def _position(source: Source, offset: int) -> dict[str, int]:
    line = source.line_of(offset)
    return {"line": line, "column": len(source.text(source.start_of(line), offset).encode("utf-16-le")) // 2 + 1}


def _mutant(planned: Planned, source: Source, record: Record, unguarded: set[tuple[str, int]]) -> dict[str, Any]:
    switch, catcher = planned.switch, record.caught.get(planned.shown)
    return {
        "id": str(planned.id),
        "mutatorName": planned.shown.operator,
        "replacement": switch.broken,
        "location": {"start": _position(source, switch.start), "end": _position(source, switch.end)},
        "static": record.acts_outside_tests(planned.id),
        "coveredBy": [case.id for case in record.reaching(planned.id)],
        "killedBy": [catcher.id] if catcher else [],
        **_status(planned, record, (source.path, planned.shown.start_line) in unguarded),
    }


def _status(planned: Planned, record: Record, is_unguarded: bool) -> dict[str, str]:
    if record.is_caught(planned):
        return {"status": "Killed"}
    if is_unguarded and not record.is_run(planned.id):
        return {"status": "NoCoverage"}
    if is_unguarded and planned.shown in record.confirmed:
        return {"status": "Survived"}
    return {
        "status": "Ignored",
        "statusReason": "another break stands for this line" if is_unguarded else "not reached",
    }
