"""Auditing past commits as if each had been a pull request."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.formats import Outcome
from bot.isolation import AuditGaveUp, audit_change_isolated
from bot.local.git import RepositoryError
from bot.local.repository import Commit, Repository
from handlers.cases import Case, by_cause, cases_of, entries_of
from handlers.entries import Entry, Member, Point
from handlers.text.phrases import headline
from scoring.config import Config
from scoring.report import Report
from scoring.snapshot import MemorySnapshot


@dataclass(frozen=True, slots=True)
class Replayed:
    commit: Commit
    outcome: Outcome
    comments: Sequence[Entry] = ()
    failure: str | None = None  # why the commit could not be audited


def replay(repository: Repository, commits: Sequence[Commit], config: Config) -> Iterator[Replayed]:
    no_code = MemorySnapshot({})  # a replay shows none, and each commit's listing would stay in memory
    for commit in commits:
        try:
            parent, head = repository.parent_of(commit), repository.at(commit.id)
            changes = repository.changes(parent, head)
            report = audit_change_isolated(head, repository.before(parent), changes, config, deadline_seconds=None)
        except (AuditGaveUp, RepositoryError) as error:
            yield Replayed(commit, Outcome(Report(), config, no_code), failure=str(error))
        else:
            yield Replayed(commit, Outcome(report, config, no_code), _comments(report, config))


def _comments(report: Report, config: Config) -> list[Entry]:
    """Those that a pull request's first audit would post."""
    groups = by_cause(case for case in cases_of(report, config) if case.inline)
    return [next(iter(entries_of(cases, ())), None) or _of_silences(cases) for cases in groups[: config.max_comments]]


def _of_silences(cases: Sequence[Case]) -> Entry:
    first = cases[0]
    members = (
        Member(each.file, each.full_name, each.line, each.key, (Point(each.rule, each.reason),)) for each in cases
    )
    return Entry(first.rule, first.action, headline(first.action, first.rule), first.file, first.line, tuple(members))
