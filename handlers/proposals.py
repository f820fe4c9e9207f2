"""What a report asks of a maintainer: its proposals, ranked, and grouped into comments."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from scoring.config import Config
from scoring.report import Action, Edit, Finding, Report, TestReport, is_advice
from scoring.verdicts.judge import action_if_confirmed
from scoring.worthiness.catalog import MODEL_RULES, RULES

# A `review` rests on a score and has no finding. These stand in for its rule in comments and statistics.
COVERED = "covered-end-to-end"
LOW_SCORE = "low-usefulness"
NEW_SILENCE = "new-silence"  # and this one for a `testworth: ignore` comment that a pull request adds under a gate


@dataclass(frozen=True, slots=True)
class Proposal:
    """One thing to confirm or dismiss: the findings of one test that have one cause."""

    test: TestReport
    rule: str
    findings: tuple[Finding, ...] = ()
    cause: str | None = None
    nth: int = 0  # how many earlier proposals of this test have the same rule

    @property
    def line(self) -> int:
        return self.findings[0].line if self.findings else self.test.start_line

    @property
    def is_advice(self) -> bool:
        return is_advice(self.findings)

    @property
    def action(self) -> Action:
        return action_if_confirmed(self.test)

    @property
    def removes(self) -> bool:
        return self.action in (Action.DELETE, Action.REVIEW)

    @property
    def edit(self) -> Edit | None:
        if self.removes:
            return self.test.removal
        return self.findings[0].fix if self.findings else None

    @property
    def inline(self) -> bool:
        return self.rule != COVERED and not self.is_advice


def proposals_of(report: Report, config: Config) -> list[Proposal]:
    return [each for each in with_advice(report, config) if not each.is_advice]


def advice_of(report: Report, config: Config) -> list[Proposal]:
    return [each for each in with_advice(report, config) if each.is_advice]


def with_advice(report: Report, config: Config) -> list[Proposal]:
    """Tests that cannot fail come first, and then the riskiest. A model's findings follow the proven ones."""
    return sorted((proposal for test in report.tests for proposal in _of_test(test, config)), key=_rank)


def group(proposals: Iterable[Proposal]) -> list[tuple[Proposal, ...]]:
    """One group for each comment, in the order of their first members."""
    groups: dict[object, list[Proposal]] = {}
    for index, proposal in enumerate(proposals):
        groups.setdefault((proposal.rule, proposal.cause) if proposal.cause else index, []).append(proposal)
    return [tuple(members) for members in groups.values()]


def first_comments(report: Report, config: Config) -> list[tuple[Proposal, ...]]:
    """The inline comments that a pull request's first audit would post."""
    return group(proposal for proposal in proposals_of(report, config) if proposal.inline)[: config.max_comments]


def _of_test(test: TestReport, config: Config) -> list[Proposal]:
    if test.is_unquestioned:
        return []
    if test.action is Action.REVIEW:
        enforced = test.usefulness.score < (config.usefulness.comment_below or 0)
        return [Proposal(test, LOW_SCORE if enforced or not test.usefulness.covered_by else COVERED)]
    by_cause: dict[str | None, list[Finding]] = {}
    deletes = action_if_confirmed(test) is Action.DELETE
    for finding in test.findings:
        # Each deletion is confirmed by itself and carries its own suggestion, so it shares no comment.
        by_cause.setdefault(None if deletes else finding.cause, []).append(finding)
    proposals, seen = [], Counter[str]()
    for cause, findings in by_cause.items():
        rule = findings[0].rule
        proposals.append(Proposal(test, rule, tuple(findings), cause, seen[rule]))
        seen[rule] += 1
    return proposals


def _rank(proposal: Proposal) -> tuple[bool, bool, bool, float, str, int]:
    cannot_fail = proposal.rule in RULES and RULES[proposal.rule].cannot_fail
    test = proposal.test
    by_model = proposal.rule in MODEL_RULES.values()
    return not cannot_fail, not proposal.findings, by_model, -test.risk.raw_score, test.file, test.start_line
