"""Carrying out findings: repairs, deletions, and clearing away what a deletion leaves behind."""

from dataclasses import dataclass

from scoring.report import Edit, Strength, TestReport


@dataclass(frozen=True, slots=True)
class Order:
    """What to do to one file."""

    path: str
    repairs: tuple[TestReport, ...] = ()
    deletions: tuple[TestReport, ...] = ()


@dataclass(frozen=True, slots=True)
class Cleaned:
    before: bytes
    after: bytes | None  # in the file's own encoding and line ends; None where the file goes
    done: Order
    declined: tuple[tuple[TestReport, str], ...] = ()  # each with the reason


def repairs_of(test: TestReport) -> list[Edit]:
    """Only edits of the test's own file, on a line that the finding quotes."""
    return [
        finding.fix
        for finding in test.findings
        if finding.fix
        and finding.strength is Strength.PROPOSAL
        and (test.file, finding.fix.start_line)
        in {(each.file, each.line) for each in (finding.evidence, *finding.citations)}
    ]
