"""Everything in a report that a maintainer can answer, in one shape: proposals, advice, changes and new silences."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from handlers.entries import Entry, of_changes, of_proposals
from handlers.proposals import NEW_SILENCE, Proposal, with_advice
from handlers.text import phrases
from scoring.config import Config
from scoring.report import Action, Report, Silence, TestName, TestReport
from scoring.report.changes import WEAKENED, ChangeFinding, Place, Side
from scoring.report.prose import Prose, join, say
from scoring.worthiness.catalog import RULES

Key = tuple[str, str, int, str, int]  # file, test name, its ordinal, rule, and which of that rule's findings


@dataclass(frozen=True, slots=True)
class Case:
    key: Key
    signal: str  # a decision lapses when it changes
    action: Action
    at: Place
    reason: Prose
    evidence: str
    source: Proposal | ChangeFinding | tuple[Silence, ...]
    cause: str | None = None  # cases of one rule with one cause share a comment
    advice: bool = False
    inline: bool = True

    @property
    def file(self) -> str:
        return self.key[0]

    @property
    def full_name(self) -> str:
        return self.key[1]

    @property
    def rule(self) -> str:
        return self.key[3]

    @property
    def line(self) -> int:
        """In the test's own file."""
        if isinstance(self.source, ChangeFinding) and (self.at.file, self.at.side) != (self.file, self.source.side):
            return self.source.start_line
        return self.at.start_line

    @property
    def is_gone(self) -> bool:
        """Its test is only on the base's side, and so is its line."""
        return isinstance(self.source, ChangeFinding) and self.source.side is Side.BASE

    @property
    def proposal(self) -> Proposal | None:
        return self.source if isinstance(self.source, Proposal) else None

    @property
    def cannot_fail(self) -> bool:
        return self.rule in RULES and RULES[self.rule].cannot_fail


def cases_of(report: Report, config: Config) -> list[Case]:
    """A test eased along with its code comes first, then tests that cannot fail, then the change's other findings."""
    changes = [_of_change(finding) for finding in report.changes]
    silences = _of_silences(report) if config.gate != "none" else []
    return sorted([*changes, *silences, *map(_of_proposal, with_advice(report, config))], key=_tier)


def by_cause(cases: Iterable[Case]) -> list[tuple[Case, ...]]:
    """One group for each comment, in the order of their first members.

    A check that was weakened until it cannot fail is one cause, so its two findings share a comment.
    """
    cases = list(cases)
    weakened = {case.key[:3]: case for case in cases if case.rule == WEAKENED}
    groups: dict[object, list[Case]] = {}
    for case in cases:
        lead = host if (host := weakened.get(case.key[:3])) and _is_about_the_same_line(case, host) else case
        groups.setdefault((lead.rule, lead.cause) if lead.cause else lead.key, []).append(case)
    return [tuple(sorted(members, key=lambda case: case.rule != WEAKENED)) for members in groups.values()]


def _is_about_the_same_line(case: Case, change: Case) -> bool:
    """One with a suggestion to make needs a comment of its own."""
    at, is_plain = change.at, case.proposal is not None and not (case.proposal.removes or case.proposal.edit)
    return is_plain and (at.file, at.side) == (case.file, Side.HEAD) and at.start_line <= case.line <= at.end_line


def entries_of(cases: Sequence[Case], audited: Sequence[TestReport]) -> list[Entry]:
    changes = [case.source for case in cases if isinstance(case.source, ChangeFinding)]
    return [*of_changes(changes), *of_proposals([case.proposal for case in cases if case.proposal], audited)]


def _tier(case: Case) -> int:
    if isinstance(case.source, ChangeFinding) and case.source.changed_code:
        return 0
    return 1 if case.cannot_fail else 3 if case.proposal else 2


def _of_proposal(proposal: Proposal) -> Case:
    test, reason = proposal.test, phrases.reason(proposal)
    return Case(
        (test.file, test.full_name, test.ordinal, proposal.rule, proposal.nth),
        test.signal,
        proposal.action,
        Place(test.file, Side.HEAD, proposal.line, proposal.line),
        reason,
        str(proposal.findings[0].evidence if proposal.findings else reason),
        proposal,
        proposal.cause,
        proposal.is_advice,
        proposal.inline,
    )


def _of_change(finding: ChangeFinding) -> Case:
    key, at = (finding.file, finding.full_name, finding.ordinal, finding.rule, 0), finding.at
    evidence = f"{at.file}:{at.start_line}: {finding.before or '(nothing)'} -> {finding.after or '(nothing)'}"
    return Case(key, finding.signal, Action.REVIEW, at, finding.rationale, evidence, finding, finding.cause)


def _of_silences(report: Report) -> list[Case]:
    by_test: dict[TestName, list[Silence]] = {}
    for name, silence in report.new_silences:
        by_test.setdefault(name, []).append(silence)
    # A test that gained only the comment is unchanged, and so is not in the report.
    signals = {(test.file, test.start_line): test.signal for test in report.tests}
    cases, seen = [], Counter[tuple[str, str]]()
    for name, silences in by_test.items():
        rules, line, why = sorted({each.rule for each in silences}), silences[0].line, silences[0].reason
        reason = [
            say(f"A new comment turns off {', '.join(['{}'] * len(rules))} for this test.", *rules),
            say("Its reason: {}.", why) if why else say("It gives no reason."),
        ]
        cases.append(
            Case(
                (name.file, name.full_name, seen[name.file, name.full_name], NEW_SILENCE, 0),
                " ".join([signals.get((name.file, name.line), "unchanged"), *rules]),
                Action.REVIEW,
                Place(name.file, Side.HEAD, line, line),
                join(reason),
                f"{name.file}:{line}: testworth: ignore[{','.join(rules)}] {why}".strip(),
                tuple(silences),
                cause=" ".join([name.file, *rules]),
            )
        )
        seen[name.file, name.full_name] += 1
    return cases
