"""`--format usefulness`: every test's impact and probability."""

from collections import Counter
from typing import Any

from bot.formats import Outcome
from bot.formats.as_json import change_fields, covered_by, dumps, hearing_fields, opinion_fields
from scoring.report import TestReport
from scoring.report.scores import Decision
from scoring.usefulness.summary import compliance_score, effort, question, reason


def render(outcome: Outcome) -> str:
    report = outcome.report
    decisions = Counter(test.usefulness.decision for test in outcome.audited)
    return dumps(
        {
            "category": "Risk-Based Value",
            "score": compliance_score(outcome.audited),
            "total_tests": len(outcome.audited),
            "keep_count": decisions[Decision.KEEP],
            "review_count": decisions[Decision.REVIEW],
            "remove_count": decisions[Decision.REMOVE],
            "findings": [_finding(test) for test in report.tests],
            "skipped": [{"file": file.file, "reason": file.reason} for file in report.skipped],
            **change_fields(report),
            **hearing_fields(outcome.whole or report),
        }
    )


def _finding(test: TestReport) -> dict[str, Any]:
    asked = question(test)
    finding = {
        "test_file": test.file,
        "test_name": test.full_name,
        "location": f"{test.file}:{test.start_line}-{test.end_line}",
        "impact": test.usefulness.impact,
        "probability": test.usefulness.probability,
        "usefulness_score": test.usefulness.score,
        "usefulness_known": test.usefulness.known,
        "decision": test.usefulness.decision,
        "reason": str(reason(test)),
        "question": str(asked) if asked else None,
        "covered_by": covered_by(test),
        "effort": effort(test),
        "action": test.action,
        **opinion_fields(test),
    }
    return {key: value for key, value in finding.items() if value is not None}
