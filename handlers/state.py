"""What we remember about one pull request. It is stored as JSON, so a new field needs a default."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from handlers.cases import Case, Key, cases_of
from scoring.config import Config
from scoring.report import Action, Grip, Report
from scoring.report.prose import Prose
from scoring.report.scores import Risk


class Answer(StrEnum):
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"


@dataclass(frozen=True, slots=True)
class Vote:
    login: str
    answer: Answer
    by_command: bool = False  # or by a thumb on a comment that has since been deleted
    reason: str = ""
    # When it was given, by GitHub's clock, and the comment's id for two commands of one second.
    order: tuple[float, int] = field(default=(0, 0), compare=False)


@dataclass(frozen=True, slots=True)
class Uncured:
    """Why a finding still stands although the last audit did not repeat it."""

    why: Prose
    test: tuple[str, str]  # the file and name that its test has now
    silenced: bool = False
    unread_file: str = ""


@dataclass(slots=True)
class Tracked:
    """A finding, followed from push to push."""

    id: str
    file: str
    full_name: str
    ordinal: int
    rule: str
    nth: int
    signal: str
    action: Action
    line: int
    evidence: str = ""
    votes: list[Vote] = field(default_factory=list)
    last_answer: Answer | None = None  # outlives a lapse, for the statistics
    resolved_in: str | None = None
    thread: str | None = None
    lapses: int = 0
    fresh: bool = True  # not yet considered for an inline comment
    advice: bool = False
    uncured: Uncured | None = None
    was_confirmed: bool = False  # and the decision lapsed
    first_seen: float = 0
    since: float = 0  # when it took its present form
    resolved_at: float = 0
    at_file: str = ""  # where its comment belongs, such as a helper's file
    grip: Grip | None = None  # of its test, when the finding was last in an audit
    spans_removal: bool = False  # the diff shows a removed line within its edit, so no suggestion could be applied

    @property
    def key(self) -> Key:
        return self.file, self.full_name, self.ordinal, self.rule, self.nth

    @property
    def test(self) -> tuple[str, str]:
        return self.uncured.test if self.uncured else (self.file, self.full_name)

    @property
    def stances(self) -> dict[str, Vote]:
        """Each person's say: their command if it is their last word, else their thumb, with 👎 over 👍."""
        ordered = sorted(self.votes, key=lambda vote: (vote.by_command, vote.answer is Answer.DISMISSED))
        return {vote.login: vote for vote in ordered}

    @property
    def answer(self) -> Answer | None:
        answers = {vote.answer for vote in self.stances.values()}
        return Answer.DISMISSED if Answer.DISMISSED in answers else next(iter(answers), None)

    @property
    def insisted_on(self) -> bool:
        """A maintainer's last word was to confirm it, even if its test has changed since."""
        return self.answer is Answer.CONFIRMED or (self.answer is None and self.was_confirmed)

    @property
    def open(self) -> bool:
        """A silence closes what nobody has confirmed. Under a gate it is then itself a finding."""
        silenced = self.uncured is not None and self.uncured.silenced and not self.insisted_on
        return not self.resolved_in and self.answer is not Answer.DISMISSED and not silenced

    @property
    def pending(self) -> bool:
        """It asks something of the maintainers. Advice does so only once one of them confirms it."""
        return self.open and (not self.advice or self.insisted_on)


@dataclass(slots=True)
class Thread:
    """One inline comment. It is stored before it is posted, so that a retry knows what to look for."""

    key: str
    text: str  # the case against the test, kept so that it can still be shown once the finding is gone
    cause: str | None = None
    comment_id: int | None = None
    url: str = ""
    lapsed_in: str | None = None
    as_of: str = ""  # the commit that the line numbers in `text` belong to


@dataclass(frozen=True, slots=True)
class Problem:
    """Why a commit has no audit."""

    title: str
    detail: str  # Markdown
    blocks: bool = False


@dataclass(slots=True)
class Check:
    """The newest check run. `token` names the delivery that asked for it."""

    token: str
    head: str
    mark: str  # what finds the run on GitHub. A delivery can ask twice, and another can take its run over.
    id: int | None = None
    shown: str | None = None  # digest of the last result written; None while it is in progress
    annotated: Literal["no", "maybe", "yes", "outdated"] = "no"
    annotations: str = ""  # digest of the last ones sent
    review_owed: bool = False  # the audit is done, and its comments are not all posted
    unsettled: bool = False  # another pull request's run may hide this one
    problem: Problem | None = None


@dataclass(frozen=True, slots=True)
class Audit:
    head: str
    base_ref: str
    files_url: str  # where a file at `head` is shown
    report: Report
    config: Config  # only the keys that bear on comments and decisions
    risk: Risk | None = None
    muted_rules: tuple[str, ...] = ()
    sections: tuple[str, ...] = ()  # Markdown for the summary: requirements and warnings
    requirement_files: tuple[str, ...] = ()
    named_requirements: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class UnguardedLine:
    file: str
    start_line: int
    end_line: int
    before: str
    after: str
    tests_run: int
    minor: bool = False


@dataclass(frozen=True, slots=True)
class ProofNote:
    """What a run says of one test. `confirms` and `withdraws` are rules."""

    file: str
    full_name: str
    signal: str
    confirms: tuple[str, ...] = ()
    withdraws: tuple[str, ...] = ()
    is_blind: bool = False
    dead_line: int | None = None


@dataclass(frozen=True, slots=True)
class ProofResult:
    """What could be verified of a workflow's `testworth prove`."""

    head: str
    problem: str = ""  # why it was not used, in our words
    breaks: int = 0
    caught: int = 0
    is_partial: bool = False
    unguarded: tuple[UnguardedLine, ...] = ()
    notes: tuple[ProofNote, ...] = ()


@dataclass(slots=True)
class PullState:
    open: bool = True
    author: str = ""
    head: str = ""  # as last seen. A draft's can be ahead of its audit.
    # These two are from the config as it was last read, and are needed even when there is no audit.
    gated: bool | None = None
    allow_author: bool = True
    audit: Audit | None = None
    findings: list[Tracked] = field(default_factory=list)
    threads: dict[str, Thread] = field(default_factory=dict)
    check: Check | None = None
    checks_started: int = 0
    summary_id: int | None = None
    summary_shown: str | None = None
    reactions_shown: str = ""  # fingerprint of the thumbs and anchors that the comments reflect
    named_paths: list[str] = field(default_factory=list)
    commands_done: list[str] = field(default_factory=list)
    author_audits: dict[str, float] = field(default_factory=dict)
    judge_tokens: int = 0  # spent on the second judge, over all of its audits
    comments_refused: str = ""  # why GitHub would not take our last comment, as in a locked conversation
    hinted: bool = False
    proof: ProofResult | None = None

    @property
    def present(self) -> list[Tracked]:
        return [finding for finding in self.findings if not finding.resolved_in]

    @property
    def auditing(self) -> bool:
        return self.check is not None and self.check.shown is None

    @property
    def watched(self) -> bool:
        """Whether a reaction could still change anything."""
        return self.open and any(finding.thread for finding in self.present)

    @property
    def lines_hold(self) -> bool:
        """Whether the audit's line numbers are those of the current head."""
        head = self.head or (self.check.head if self.check else "")
        return self.audit is not None and self.audit.head == head

    @property
    def current_proof(self) -> ProofResult | None:
        return self.proof if self.proof and self.audit and self.proof.head == self.audit.head else None

    def members(self, thread: Thread) -> list[Tracked]:
        return [finding for finding in self.findings if finding.thread == thread.key]

    def cases(self) -> dict[str, Case]:
        """The last audit's cases by finding id, in rank order."""
        if not self.audit:
            return {}
        ids = {finding.key: finding.id for finding in self.present if not finding.uncured}
        return {ids[case.key]: case for case in cases_of(self.audit.report, self.audit.config) if case.key in ids}
