"""One test as the model is shown it, and which tests it is shown."""

from dataclasses import dataclass

from scoring.config import Config
from scoring.report import Axis, Report, TestReport
from scoring.worthiness.catalog import MODEL_RULES, RULES

Key = tuple[str, str, int]


@dataclass(frozen=True, slots=True)
class Excerpt:
    file: str
    start_line: int
    text: str
    code: str  # the same characters, with spaces in the place of comments
    is_cut: bool = False
    checks: frozenset[int] = frozenset()  # in a test, the lines of the assertions that count
    steps: frozenset[int] = frozenset()  # and the lines on which it calls or asserts anything


@dataclass(frozen=True, slots=True)
class Reach:
    """What the engine saw a test do, to hold against the claim that others cover it."""

    product: frozenset[tuple[str, str]]  # the file and name of each definition
    expects_error: bool


@dataclass(frozen=True, slots=True)
class Sibling:
    """Another test that runs, is sound and stays."""

    title: str
    excerpt: Excerpt
    same_subject: bool  # False in the suite of something that the subject uses
    reach: Reach


@dataclass(frozen=True, slots=True)
class Case:
    key: Key
    test: Excerpt
    set_up: tuple[Excerpt, ...]
    product: tuple[Excerpt, ...]
    siblings: tuple[Sibling, ...]
    facts: tuple[str, ...]
    axes: frozenset[Axis]  # on which the repository lets the model find fault
    shared: bool  # its code runs as several tests
    reach: Reach


def key_of(test: TestReport) -> Key:
    return test.file, test.full_name, test.ordinal


def open_axes(test: TestReport, config: Config) -> frozenset[Axis]:
    """Whoever silenced a rule has answered for its whole axis, and the model would only say it in other words."""
    silenced = {RULES[silence.rule].axis for silence in test.silences if silence.rule in RULES}
    return frozenset(axis for axis, rule in MODEL_RULES.items() if config.enables(rule, test.file)) - silenced


def to_be_judged(report: Report, config: Config) -> list[TestReport]:
    """In the order in which the budget is spent: where the model could add a finding first, and then by risk."""
    tests = [test for test in report.tests if not test.skipped and open_axes(test, config)]
    return sorted(tests, key=lambda test: (bool(test.findings), -test.risk.raw_score))
