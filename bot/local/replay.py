"""Auditing past commits as if each had been a pull request."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.formats import Outcome
from bot.isolation import AuditGaveUp, audit_change_isolated
from bot.local.git import RepositoryError
from bot.local.repository import Commit, Repository
from handlers.entries import Entry, of_changes, of_comment
from handlers.proposals import group, proposals_of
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
    inline = group(proposal for proposal in proposals_of(report, config) if proposal.inline)
    return [*of_changes(report.changes), *map(of_comment, inline)][: config.max_comments]
