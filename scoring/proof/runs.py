"""What a test runner is asked to do, and what comes of it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Runner(StrEnum):
    PYTEST = "pytest"
    VITEST = "vitest"
    JEST = "jest"


@dataclass(frozen=True)
class Suite:
    runner: Runner
    folder: str  # where the runner is started; empty for the root

    @property
    def forks(self) -> bool:
        """A fork is cheap, and has imported everything already. The others load a test file anew for each job."""
        return self.runner is Runner.PYTEST


@dataclass(frozen=True)
class Sweep:
    """Many breaks in one process, each test under one after another."""

    tries: Mapping[str, list[int]]  # for each test, in order
    open: list[int]  # the breaks that still need a test to catch them
    unproved: Mapping[str, str]  # the tests that still need to catch a break: `once`, or `always`


@dataclass(frozen=True)
class Job:
    suite: Suite
    files: tuple[str, ...]
    tests: tuple[str, ...] | None = None  # all of those files'
    without: tuple[str, ...] = ()
    breaks: tuple[int, ...] = ()
    fresh: bool = False  # the breaks have to be on while the product is imported
    stop: bool = False  # at the first failure
    sweep: Sweep | None = None


class Result(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    EXPECTED_TO_FAIL = "expected to fail"


@dataclass
class Turn:
    """One run of one test, or of one row of a parametrised test."""

    test: str
    file: str
    name: str
    line: int | None = None
    breaks: tuple[int, ...] = ()
    outcome: Result = Result.FAILED
    message: str = ""
    lines: tuple[int, ...] = ()  # of its file, where a check failed
    seconds: float = 0
    set_up: float = 0
    steps: int = 0
    met: set[int] = field(default_factory=set)  # the breaks that were reached while they were on
    reached: set[int] = field(default_factory=set)
    shares: set[str] = field(default_factory=set)


class Ending(StrEnum):
    DONE = "it ended"
    CRASHED = "it crashed its runner"
    HUNG = "it did not end"
    TOO_LARGE = "it used too much memory"
    OUT_OF_TIME = "time ran out"


@dataclass
class Run:
    turns: list[Turn] = field(default_factory=list)
    # By test file, the switches reached outside its tests. Python imports once for all files, under the empty name.
    loading: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    hooks: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    early: set[int] = field(default_factory=set)  # before any break could be switched on
    met: set[int] = field(default_factory=set)  # this and `shares` are from outside any test
    shares: set[str] = field(default_factory=set)
    steps: int = 0
    broken: dict[str, str] = field(default_factory=dict)  # files that did not load, and why
    stale: set[str] = field(default_factory=set)  # product files of which another version was imported
    files: list[str] = field(default_factory=list)  # of the whole suite, once the runner is ready
    ending: Ending = Ending.DONE
    was_cut_short: bool = False  # in the last turn, which so failed

    @property
    def all_shares(self) -> set[str]:
        return self.shares.union(*(turn.shares for turn in self.turns))

    @property
    def failure(self) -> Turn | None:
        return next((turn for turn in self.turns if turn.outcome is Result.FAILED), None)
