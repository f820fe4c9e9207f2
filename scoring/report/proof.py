"""What running the tests against breaks of the product showed."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

MOST_SHOWN = 5  # unguarded lines in one review


@dataclass(frozen=True, slots=True)
class Break:
    """`before` is those whole lines of the file, joined by LF, and `after` is what stood in their place."""

    file: str
    start_line: int
    end_line: int
    before: str
    after: str
    operator: str  # such as `boundary`


class ProofStatus(StrEnum):
    PROVED = "proved"
    BLIND = "blind"
    RUNS_NO_PRODUCT = "runs-no-product"
    UNPROVED = "unproved"


@dataclass(frozen=True, slots=True)
class Proof:
    status: ProofStatus
    breaks_tried: int = 0
    caught: Break | None = None
    reason: str = ""  # why it is unproved; may quote the test's own error, so it is untrusted
    confirms: tuple[str, ...] = ()  # the rules of the findings that the run bore out
    withdraws: tuple[str, ...] = ()  # and of those that it refuted


class UnguardedKind(StrEnum):
    NOT_RUN = "not-run"
    SURVIVED = "survived"


@dataclass(frozen=True, slots=True)
class Unguarded:
    kind: UnguardedKind
    change: Break
    tests_run: int
    risk: float  # the `raw_score` of the code around it
    minor: bool = False  # seldom worth a test, or said by another entry already


def for_review(unguarded: Iterable[Unguarded]) -> list[Unguarded]:
    return [line for line in unguarded if not line.minor][:MOST_SHOWN]


@dataclass(frozen=True, slots=True)
class NotReached:
    """Changed lines of which the run can say nothing."""

    file: str
    start_line: int
    end_line: int
    reason: str


@dataclass(frozen=True, slots=True)
class ProofRun:
    head: str | None  # the commit that was checked out
    dirty: bool = False  # the working tree differed from it
    runners: tuple[str, ...] = ()
    breaks: int = 0  # planned on the changed lines
    caught: int = 0
    not_reached: tuple[NotReached, ...] = ()
    problems: tuple[str, ...] = ()  # untrusted, as `Proof.reason` is
