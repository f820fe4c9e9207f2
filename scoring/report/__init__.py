"""What an audit returns. Lines count from 1, and ranges include both ends."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from scoring.report.changes import BareFunction, ChangeFinding, ranked
from scoring.report.proof import Proof, ProofRun, Unguarded
from scoring.report.prose import Prose
from scoring.report.scores import Risk, Usefulness


class Axis(StrEnum):
    HONESTY = "honesty"
    WORTHINESS = "worthiness"


class Verdict(StrEnum):
    KEEP = "keep"
    FIX = "fix"
    DELETE = "delete"


class Action(StrEnum):
    KEEP = "keep"
    FIX = "fix"
    DELETE = "delete"
    REVIEW = "review"


class Strength(StrEnum):
    PROPOSAL = "proposal"  # a defect that its evidence proves
    ADVICE = "advice"  # the test can fail, and good teams disagree about the rest


@dataclass(frozen=True, slots=True)
class Evidence:
    """`quote` stands on that line of that file, so a program can check it again."""

    file: str
    line: int
    quote: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.quote}"


@dataclass(frozen=True, slots=True)
class Edit:
    """Replace whole lines of the test's file with `lines`; none deletes them."""

    start_line: int
    end_line: int
    lines: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    line: int  # always inside the test; the evidence may stand in a helper or at a mock
    evidence: Evidence
    rationale: Prose  # the reason, then what to do instead
    proposes: Verdict = Verdict.FIX
    citations: tuple[Evidence, ...] = ()
    cause: str | None = None  # findings with one cause (a mock, a suite) share a comment; holds no line number
    fix: Edit | None = None  # a mechanical repair
    axis: Axis = Axis.HONESTY
    strength: Strength = Strength.PROPOSAL


class GapKind(StrEnum):
    """What the engine did not see."""

    SYNTAX = "syntax"  # code that did not parse, or that the front end does not know
    IMPORT = "import"  # a value from an import that leads nowhere
    CALL = "call"  # a function or fixture whose code was not found
    DEPENDENCY = "dependency"  # a call into a library that is not modelled
    SET_UP = "set-up"  # what the runner loads first was not read, or puts the project's code inside a library
    BOUND = "bound"  # one of the engine's limits


@dataclass(frozen=True, slots=True)
class Gap:
    """Why a test could not be judged."""

    kind: GapKind
    subject: str  # the import, library, function or file
    evidence: Evidence


@dataclass(frozen=True, slots=True)
class Silence:
    """A `testworth: ignore[rule] reason` comment."""

    rule: str
    reason: str
    line: int


class Standing(StrEnum):
    """What became of the second judge's verdict."""

    AGREED = "agreed"  # it is the engine's own
    ADOPTED = "adopted"
    LOWERED = "lowered"  # its delete stands as a fix
    DROPPED = "dropped"
    DISAGREED = "disagreed"  # with a structural finding, which stands


@dataclass(frozen=True, slots=True)
class Opinion:
    """What the second judge said of one test. `reason` and the scores' reasons are its own words, and untrusted."""

    verdict: Verdict
    failed: tuple[Axis, ...]
    standing: Standing
    note: str  # in our words, why it was lowered or dropped
    reason: str  # empty for an accusation that did not stand
    evidence: tuple[Evidence, ...]  # only what was verified
    impact: int
    impact_reason: str
    probability: int
    probability_reason: str


@dataclass(frozen=True, slots=True)
class Hearing:
    """How asking the second judge went."""

    model: str  # empty where none was asked
    tokens: int = 0  # spent on this audit; a cached answer costs none
    unheard: tuple[str, ...] = ()  # the signal of each test that it should have judged and did not
    problems: tuple[str, ...] = ()  # why, in our words


@dataclass(frozen=True, slots=True)
class Grip:
    """A test's checks that count, by how much they refuse."""

    firm: int = 0
    loose: tuple[Evidence, ...] = ()  # these ask only that a value exists, is truthy or has a type

    def loose_cure(self, earlier: "Grip") -> Evidence | None:
        """The loose check that is all that the test has gained since `earlier`."""
        if self.firm > earlier.firm or len(self.loose) <= len(earlier.loose):
            return None
        known = {check.quote for check in earlier.loose}
        return next((check for check in self.loose if check.quote not in known), self.loose[-1])


@dataclass(frozen=True, slots=True)
class TestReport:
    __test__ = False

    file: str
    full_name: str
    ordinal: int  # 0, or how many earlier tests of the file have the same name
    start_line: int
    end_line: int
    signal: str
    verdict: Verdict
    action: Action
    findings: tuple[Finding, ...]  # the one that decides the verdict comes first
    usefulness: Usefulness
    risk: Risk
    protected: bool = False
    skipped: bool = False
    silences: tuple[Silence, ...] = ()
    removal: Edit | None = None  # takes the test out and leaves a file that parses; None where whole lines cannot
    opinion: Opinion | None = None
    gaps: tuple[Gap, ...] = ()  # empty for a test that was judged
    grip: Grip | None = None  # only in the audit of a change
    judged: bool = True  # false for one that no rule looks at: skipped, expected to fail, unread or inherited
    proof: Proof | None = None

    def passes(self, axis: Axis) -> bool:
        return all(finding.axis != axis for finding in self.findings)

    @property
    def is_unquestioned(self) -> bool:
        return self.action is Action.KEEP and not self.findings


def is_advice(findings: Sequence[Finding]) -> bool:
    return bool(findings) and all(finding.strength is Strength.ADVICE for finding in findings)


@dataclass(frozen=True, slots=True)
class SkippedFile:
    file: str
    reason: str


@dataclass(frozen=True, slots=True)
class TestName:
    __test__ = False

    file: str
    full_name: str
    line: int


@dataclass(frozen=True, slots=True)
class Report:
    tests: tuple[TestReport, ...] = ()
    skipped: tuple[SkippedFile, ...] = ()
    # The rest are facts about a change, and are empty for an audit of whole files.
    removed: tuple[TestName, ...] = ()  # named as at the base
    newly_skipped: tuple[TestName, ...] = ()
    new_silences: tuple[tuple[TestName, Silence], ...] = ()

    hearing: Hearing | None = None  # set, after any merge, where the second judge was asked for

    # More facts about a change.
    changes: tuple[ChangeFinding, ...] = ()  # ranked
    bare: tuple[BareFunction, ...] = ()

    # Set by `prove`, after any merge.
    unguarded: tuple[Unguarded, ...] = ()  # the riskiest first
    proof_run: ProofRun | None = None


def merge(reports: Iterable[Report]) -> Report:
    """One report from those of separate files, in path order."""
    parts = list(reports)
    return Report(
        tuple(sorted((test for part in parts for test in part.tests), key=lambda test: test.file)),
        tuple(sorted({file for part in parts for file in part.skipped}, key=lambda file: (file.file, file.reason))),
        tuple(name for part in parts for name in part.removed),
        tuple(name for part in parts for name in part.newly_skipped),
        tuple(silence for part in parts for silence in part.new_silences),
        changes=ranked(finding for part in parts for finding in part.changes),
        bare=tuple(function for part in parts for function in part.bare),
    )
