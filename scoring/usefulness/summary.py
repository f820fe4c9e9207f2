"""What the outputs say about scores that an audit has already given."""

from collections.abc import Sequence
from typing import Literal

from scoring.report import Action, TestReport, Verdict
from scoring.report.prose import Prose, join, say
from scoring.report.scores import Decision

_QUESTION = "Does an end-to-end test already cover this?"


def scored(tests: Sequence[TestReport]) -> list[TestReport]:
    """Without those whose code could not be resolved."""
    return [test for test in tests if test.usefulness.known]


def compliance_score(tests: Sequence[TestReport]) -> float | None:
    if not (tests := scored(tests)):
        return None
    to_remove = sum(test.usefulness.decision == Decision.REMOVE for test in tests)
    return round(10 - 10 * to_remove / len(tests), 1)


def reason(test: TestReport) -> Prose:
    scores = test.usefulness
    parts = [
        say(f"Impact {scores.impact}: "),
        scores.impact_reason,
        say(f". Probability {scores.probability}: "),
        scores.probability_reason,
        say("."),
    ]
    if cover := scores.covered_by:
        parts.append(say(" The end-to-end test {} at {} covers it.", cover.full_name, f"{cover.file}:{cover.line}"))
    return join(parts, "")


def question(test: TestReport) -> Prose | None:
    """REVIEW's question, with the engine's answer."""
    if test.usefulness.decision != Decision.REVIEW:
        return None
    cover = test.usefulness.covered_by
    if cover is None:
        return say(f"{_QUESTION} None was found, so the test stays.")
    answer = say(f"{_QUESTION} Yes: {{}} at {{}} ({{}}).", cover.full_name, f"{cover.file}:{cover.line}", cover.quote)
    if test.protected:
        return join([answer, say("This test is protected, so it stays.")])
    return join([answer, say("This test can go.")]) if test.action == Action.REVIEW else answer


def effort(test: TestReport) -> Literal["S", "M", "L"] | None:
    """S to delete or decide, M to rewrite the test, L to rework set-up that other tests share."""
    if test.usefulness.decision == Decision.KEEP:
        return None
    if test.action != Action.FIX and test.verdict != Verdict.FIX:
        return "S"
    shared = any(
        finding.evidence.file != test.file or not test.start_line <= finding.evidence.line <= test.end_line
        for finding in test.findings
    )
    return "L" if shared else "M"
