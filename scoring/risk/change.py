"""The risk of a change as a whole."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from scoring.report import TestReport
from scoring.report.prose import join, say
from scoring.report.scores import Risk

if TYPE_CHECKING:
    from scoring.risk.requirements.record import Record


def change_risk(tests: Sequence[TestReport], requirements: Sequence["Record"] = ()) -> Risk | None:
    """That of its riskiest test or requirement: an average would let many harmless tests hide a critical one."""
    risks = [_of_requirement(record) for record in requirements]
    if tests:
        riskiest = max(tests, key=lambda test: test.risk.raw_score)
        level = riskiest.risk.severity_level
        peers = sum(test.risk.severity_level == level for test in tests)
        lead = say(f"Set by the test {{}} ({level}: {peers} of {len(tests)}).", riskiest.full_name)
        risks.append(replace(riskiest.risk, justification=join([lead, riskiest.risk.justification])))
    return max(risks, key=lambda risk: risk.raw_score, default=None)


def _of_requirement(record: "Record") -> Risk:
    metrics = f"impact {record.impact}, complexity {record.complexity}" + ", red flag {}" * len(record.red_flags)
    reason = say(f"Set by the requirement {{}} ({metrics}).", record.rf_id, *record.red_flags)
    return Risk(record.raw_score, record.severity_level, record.justification.standard_reference, reason)
