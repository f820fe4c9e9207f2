"""A test's usefulness and risk, as an audit reports them."""

from dataclasses import dataclass
from enum import StrEnum

from scoring.report.prose import Prose

KEEP_FROM = 15
REVIEW_FROM = 10


class Decision(StrEnum):
    KEEP = "KEEP"
    REVIEW = "REVIEW"
    REMOVE = "REMOVE"


class Severity(StrEnum):
    LOW = "Low"
    MEDIUM = "Medium"
    HIGH = "High"
    CRITICAL = "Critical"


@dataclass(frozen=True, slots=True)
class Cover:
    """An end-to-end test that exercises the same route, screen or command."""

    file: str
    full_name: str
    line: int
    quote: str


@dataclass(frozen=True, slots=True)
class Usefulness:
    impact: int
    probability: int
    impact_reason: Prose
    probability_reason: Prose
    covered_by: Cover | None = None
    known: bool = True  # false where the code under test could not be resolved, so the numbers are only a floor

    @property
    def score(self) -> int:
        return self.impact * self.probability

    @property
    def decision(self) -> Decision:
        if self.score >= KEEP_FROM:
            return Decision.KEEP
        return Decision.REVIEW if self.score >= REVIEW_FROM else Decision.REMOVE


@dataclass(frozen=True, slots=True)
class Risk:
    raw_score: float
    severity_level: Severity
    standard_references: tuple[str, ...]
    justification: Prose


class Reach(StrEnum):
    """What a finding shows of whether its test gets to the product."""

    OPEN = "open"
    ONLY_BY_CALLING = "only by calling"  # its checks never do
    ONLY_FROM_OUTSIDE = "only from outside"  # as a black-box test would
    NEVER = "never"


@dataclass(frozen=True, slots=True)
class Bearing:
    """What a broken rule means for a test's usefulness."""

    reach: Reach = Reach.OPEN
    restates: str = ""  # where no logic runs, what the test does instead
    impact: int = 2  # of such a test
