"""A requirement's evaluation, as the summary shows it."""

from collections.abc import Sequence

from handlers.text.escape import code, plain
from handlers.text.layout import fit, folded, paragraphs
from scoring.risk.requirements.inputs import Failure
from scoring.risk.requirements.record import Record

BUDGET = 16_000


def evaluation(record: Record) -> str:
    why = record.justification
    reasons = [
        f"- **Business impact.** {plain(why.business_impact)}",
        f"- **Technical debt.** {plain(why.technical_debt_risk)}",
        f"- **Score.** {plain(why.technical_justification, 2_000)}",
        "- **Standard.**",
        *(f"  - {plain(reference, 300)}" for reference in why.standard_reference),
    ]
    return paragraphs(
        f"**Requirement {code(record.rf_id)}: risk {record.severity_level}** ({record.raw_score} of 10)"
        f" · {code(record.title or record.path, 120)} · probability of failure {plain(record.probability_of_failure)}",
        folded("Why", fit(reasons, BUDGET // 2)),
    )


def failure(rf_id: str, failed: Failure) -> str:
    reason = plain(failed.reason.removesuffix("."))
    return f"**Requirement {code(rf_id)} could not be evaluated.** {reason}. {plain(failed.details)}"


def section(requirements: Sequence[str]) -> str:
    return fit([f"{text}\n" for text in requirements], BUDGET).strip()
