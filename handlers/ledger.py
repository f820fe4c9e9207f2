"""The append-only record of verdicts and decisions, and what we learn from it."""

from dataclasses import dataclass
from typing import Literal

from handlers.state import Tracked

LEARN_FROM = 10  # decisions on a rule before a repository's dismissals can move it to the summary

Event = Literal["verdict", "confirmed", "dismissed", "withdrawn", "lapsed", "uncured", "resolved"]


@dataclass(frozen=True, slots=True)
class Entry:
    event: Event
    commit: str
    file: str
    test: str
    signal: str
    action: str
    finding: str | None = None
    rule: str | None = None
    evidence: str | None = None
    actor: str | None = None
    reason: str | None = None


def about(finding: Tracked, event: Event, commit: str, actor: str | None = None, reason: str = "") -> Entry:
    test = finding.file, finding.full_name, finding.signal, finding.action.value
    return Entry(event, commit, *test, finding.id, finding.rule, finding.evidence, actor, reason or None)


@dataclass(frozen=True, slots=True)
class RuleCount:
    rule: str
    confirmed: int
    dismissed: int
    unanswered: int

    @property
    def muted(self) -> bool:
        decisions = self.confirmed + self.dismissed
        return decisions >= LEARN_FROM and 2 * self.dismissed > decisions
