"""`--fail-on`."""

from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scoring.report import Report


class FailOn(StrEnum):
    """Each level also fails on what those before it do."""

    DELETE = "delete"
    FIX = "fix"
    REVIEW = "review"
    UNGUARDED = "unguarded"
    ANY = "any"


def fails(report: "Report", level: FailOn) -> bool:
    found = {test.action.value for test in report.tests}
    others = {FailOn.REVIEW: report.changes, FailOn.UNGUARDED: report.unguarded, FailOn.ANY: report.skipped}
    levels = list(FailOn)
    return any(each in found or others.get(each) for each in levels[: levels.index(level) + 1])
