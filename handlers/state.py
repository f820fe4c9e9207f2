"""What we remember about one pull request. It is stored as JSON, so a new field needs a default."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from handlers.proposals import Proposal, with_advice
from scoring.config import Config
from scoring.report import Action, Report
from scoring.report.scores import Risk


class Answer(StrEnum):
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"


@dataclass(frozen=True, slots=True)
class Vote:
    login: str
    answer: Answer
    by_command: bool = False
    reason: str = ""


Key = tuple[str, str, int, str, int]


def key_of(proposal: Proposal) -> Key:
    return proposal.test.file, proposal.test.full_name, proposal.test.ordinal, proposal.rule, proposal.nth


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

    @property
    def key(self) -> Key:
        return self.file, self.full_name, self.ordinal, self.rule, self.nth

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
    def open(self) -> bool:
        return not self.resolved_in and self.answer is not Answer.DISMISSED

    @property
    def pending(self) -> bool:
        """It asks something of the maintainers. Advice does so only once one of them confirms it."""
        return self.open and (not self.advice or self.answer is Answer.CONFIRMED)


@dataclass(slots=True)
class Thread:
    """One inline comment. It is stored before it is posted, so that a retry knows what to look for."""

    key: str
    text: str  # the case against the test, kept so that it can still be shown once the finding is gone
    cause: str | None = None
    comment_id: int | None = None
    url: str = ""
    lapsed_in: str | None = None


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
    review_owed: bool = False  # the result went ahead of the comments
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


@dataclass(slots=True)
class PullState:
    open: bool = True
    author: str = ""
    # These two are from the config as it was last read, and are needed even when there is no audit.
    gated: bool = False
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

    def members(self, thread: Thread) -> list[Tracked]:
        return [finding for finding in self.findings if finding.thread == thread.key]

    def proposals(self) -> dict[str, Proposal]:
        """The last audit's proposals by finding id, in rank order."""
        if not self.audit:
            return {}
        ids = {finding.key: finding.id for finding in self.present}
        ranked = with_advice(self.audit.report, self.audit.config)
        return {ids[key_of(proposal)]: proposal for proposal in ranked if key_of(proposal) in ids}
