"""What a change does to the suite: the tests that it makes easier to pass, and the risky code that it leaves bare."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from scoring.report.prose import Prose
from scoring.report.scores import Risk

WEAKENED, DISABLED, DROPPED = "weakened-test", "disabled-test", "dropped-test"
# Each rule's id, with its headline.
CHANGE_RULES = {
    WEAKENED: "this test now accepts outcomes that it refused",
    DISABLED: "this test no longer counts",
    DROPPED: "this test is gone, and the code that it tested is still here",
}


class Side(StrEnum):
    HEAD = "head"
    BASE = "base"


@dataclass(frozen=True, slots=True)
class Place:
    """Lines on one side of the diff. On the base's side, a renamed file has its old path."""

    file: str
    side: Side
    start_line: int
    end_line: int


@dataclass(frozen=True, slots=True)
class ChangeFinding:
    """One test that a change made easier to pass. It counts as a `review`, and leaves the test's verdict alone."""

    rule: str
    file: str  # the file, name and lines are those on `side`
    full_name: str
    ordinal: int  # 0, or how many earlier tests of the file have the same name
    side: Side  # the base's for a test that is gone
    start_line: int
    end_line: int
    signal: str  # hashes the test and what it lost, without layout; a decision lapses when it changes
    at: Place  # the lines that did it, which may be in a helper's file
    before: str  # the repository's own text, perhaps several lines; empty where there is none
    after: str
    rationale: Prose
    risk: Risk  # of the test as it was
    now_passes: Prose | None = None  # a sentence that gives one outcome which was refused before
    changed_code: tuple[str, ...] = ()  # the code under test that the same change alters, by name
    cause: str | None = None  # findings of one rule with one cause share a comment; holds no line number

    @property
    def key(self) -> tuple[str, str, str, int]:
        """Unique in a report, and the same from push to push."""
        return self.rule, self.file, self.full_name, self.ordinal


@dataclass(frozen=True, slots=True)
class BareFunction:
    """An added or changed function of High or Critical risk, which no test was found to reach. This is advice."""

    file: str
    name: str
    line: int
    risk: Risk
    is_new: bool = False


def ranked(findings: Iterable[ChangeFinding]) -> tuple[ChangeFinding, ...]:
    """Those whose code under test changed too come first, and then the riskiest."""
    return tuple(
        sorted(findings, key=lambda one: (not one.changed_code, -one.risk.raw_score, one.file, one.start_line))
    )


def by_comment(findings: Iterable[ChangeFinding]) -> list[tuple[ChangeFinding, ...]]:
    """One group for each comment, in the order of their first members."""
    groups: dict[object, list[ChangeFinding]] = {}
    for finding in findings:
        groups.setdefault((finding.rule, finding.cause) if finding.cause else finding.key, []).append(finding)
    return [tuple(members) for members in groups.values()]
