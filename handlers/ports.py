"""What handlers need from the outside world. `bot` implements it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from handlers.ledger import Entry, RuleCount
from handlers.state import PullState, Vote
from scoring.config import Config
from scoring.report import Report
from scoring.report.changes import Place
from scoring.risk.requirements.record import Record
from scoring.snapshot import Change, Snapshot, Unreadable

Span = tuple[int, int]
Conclusion = Literal["success", "neutral", "failure", "action_required", "cancelled"]


class TryLater(Exception):
    """A passing fault: the job runs again. `seconds` is set where we were told how long to wait."""

    at_least: float = 0  # seconds; a floor under the usual back-off

    def __init__(self, reason: str, seconds: float | None = None) -> None:
        super().__init__(reason)
        self.seconds = seconds


class CommentsHeld(TryLater):
    """No new comment may be posted for a while. Edits and check runs still may."""


class Refused(Exception):
    """GitHub said no, and would say it again."""

    def __init__(self, reason: str, status: int) -> None:
        super().__init__(reason)
        self.status = status


class CommentsRefused(Refused):
    """As in a locked conversation. Check runs can still be written."""


@dataclass(frozen=True, slots=True)
class Pull:
    head: str
    base_ref: str
    author: str
    open: bool
    draft: bool
    text: str  # the title and the description
    repository_url: str


@dataclass(frozen=True, slots=True)
class ConfigFile:
    path: str
    data: bytes | Unreadable


@dataclass(frozen=True, slots=True)
class Comparison:
    changes: Sequence[Change]
    patches: dict[str, str]  # GitHub leaves out the patch of a large or binary file
    head: Snapshot
    merge_base: Snapshot
    unlisted_folders: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class OwnComment:
    """A comment that the App wrote. `span` is where an inline one sits now, or None once it is outdated."""

    id: int
    body: str
    url: str = ""
    path: str = ""
    span: Span | None = None
    has_thumbs: bool = False


@dataclass(frozen=True, slots=True)
class Draft:
    at: Place  # under the name that the file has in the diff
    body: str


@dataclass(frozen=True, slots=True)
class Annotation:
    path: str
    line: int
    title: str
    message: str


@dataclass(frozen=True, slots=True)
class CheckResult:
    conclusion: Conclusion
    title: str
    summary: str


@dataclass(frozen=True, slots=True)
class Run:
    """A check run of ours, for any pull request."""

    id: int
    conclusion: str | None


@dataclass(frozen=True, slots=True)
class Remark:
    """Someone's comment. `thread` is the first comment of its review thread, or None in the conversation."""

    id: int
    login: str
    body: str
    pull_author: str
    thread: int | None = None
    written_at: float = 0  # by GitHub's clock, to the second
    received_at: float = 0  # by ours


class GitHub(Protocol):
    """One pull request."""

    def pull(self) -> Pull: ...
    def tip(self, branch: str) -> str: ...
    def config_file(self, commit: str) -> ConfigFile | None: ...
    def compare(self, base: str, pull: Pull) -> Comparison: ...
    def proof_file(self, run: int) -> bytes | Unreadable | None: ...
    def own_name(self) -> str: ...
    def spend_allowance(self, guest: str, kind: str) -> int: ...
    def can_write(self, login: str) -> bool: ...
    def own_inline_comments(self) -> list[OwnComment]: ...
    def own_conversation_comments(self) -> list[OwnComment]: ...
    def thumbs(self, comment_id: int) -> list[Vote] | None: ...
    def post_review(self, commit: str, body: str, drafts: Sequence[Draft]) -> None: ...
    def edit_inline_comment(self, comment_id: int, body: str) -> None: ...
    def post_comment(self, body: str, thread: int | None = None) -> int: ...
    def edit_comment(self, comment_id: int, body: str) -> None: ...
    def acknowledge(self, remark: Remark) -> None: ...
    def find_check(self, commit: str, mark: str) -> int | None: ...
    def newest_check(self, commit: str) -> Run | None: ...
    def post_check_for(self, number: int | None, commit: str, mark: str, result: CheckResult) -> None: ...
    def start_check(self, commit: str, mark: str) -> int: ...
    def post_check(self, commit: str, mark: str, result: CheckResult, annotations: Sequence[Annotation]) -> int: ...
    def has_annotations(self, check_id: int) -> bool: ...
    def finish_check(self, check_id: int, result: CheckResult, annotations: Sequence[Annotation] = ()) -> None: ...


class Store(Protocol):
    """One pull request's corner of the database."""

    def load(self) -> PullState: ...
    def save(self, state: PullState, entries: Sequence[Entry] = ()) -> None: ...
    def neighbours(self, head: str) -> dict[int, PullState]: ...
    def rule_counts(self) -> list[RuleCount]: ...
    def requirement_records(self) -> list[Record]: ...
    def add_requirement_record(self, record: Record) -> None: ...


class Auditor(Protocol):
    def __call__(
        self, head: Snapshot, base: Snapshot, changes: Sequence[Change], config: Config, *, always: Collection[str]
    ) -> Report: ...


class SecondJudge(Protocol):
    def __call__(
        self, report: Report, snapshot: Snapshot, config: Config, spent: int, on_spent: Callable[[int], None]
    ) -> Report: ...


@dataclass(frozen=True, slots=True)
class PullContext:
    """Everything for one job. Jobs for one pull request never run at the same time."""

    github: GitHub
    store: Store
    auditor: Auditor
    second_judge: SecondJudge
    state: PullState
    now: float  # when the job began

    def save(self, entries: Sequence[Entry] = ()) -> None:
        self.store.save(self.state, entries)
