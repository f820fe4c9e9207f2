"""Phrases that comments, the summary and replies share."""

from collections import Counter
from collections.abc import Sequence

from handlers.proposals import COVERED, LOW_SCORE, NEW_SILENCE, Proposal
from handlers.text.escape import code, prose
from scoring.report import Action, TestReport
from scoring.report.changes import CHANGE_RULES
from scoring.report.gaps import cause
from scoring.report.prose import Prose, join, say
from scoring.report.scores import Risk, Severity
from scoring.worthiness.catalog import RULES

NOT_JUDGED = "not judged"
NOTICES = "Not judged"
ABOUT_ADVICE = "These tests can fail, and teams differ on the rest. The strict profile makes advice a proposal."

_OTHER_HEADLINES = {
    **CHANGE_RULES,
    NEW_SILENCE: "this change silences a rule",
    COVERED: "an end-to-end test covers this, so it can go",
    LOW_SCORE: "this test scores under this repository's threshold",
}


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def advice(number: int) -> str:
    return f"{count(number, 'piece')} of advice"


def outcome(test: TestReport) -> str:
    """A test that could not be judged is kept, but nobody is told that it is sound."""
    return NOT_JUDGED if test.gaps and test.action is Action.KEEP else test.action


def tally(tests: Sequence[TestReport]) -> dict[str, str]:
    """Such as "3 to fix", for each outcome that occurs."""
    counts = Counter(map(outcome, tests))
    return {
        each: f"{counts[each]} {each if each == NOT_JUDGED else f'to {each}'}"
        for each in (*Action, NOT_JUDGED)
        if counts[each]
    }


def why_not_judged(test: TestReport) -> Prose:
    gap = test.gaps[0]
    return join([say("Not judged, because"), cause(gap), say("({}).", f"{gap.evidence.file}:{gap.evidence.line}")])


def place(file: str, line: int) -> str:
    return code(f"{file}:{line}")


def commit(sha: str) -> str:
    return code(sha[:7])


def headline(action: Action, rule: str) -> str:
    meaning = RULES[rule].headline if rule in RULES else _OTHER_HEADLINES.get(rule, "this test needs a look")
    return f"{action.value.capitalize()}: {meaning}"


def reason(proposal: Proposal) -> Prose:
    if proposal.findings:
        return proposal.findings[0].rationale
    usefulness = proposal.test.usefulness
    scored = f"It scores {usefulness.score} of 25 for usefulness"
    if cover := usefulness.covered_by:
        return say(scored + ", and {} at {} covers the same ground.", cover.full_name, f"{cover.file}:{cover.line}")
    return say(scored + ", under `usefulness.comment_below`. Delete it, unless it is this code's only guard.")


def usefulness(test: TestReport) -> str:
    use = test.usefulness
    return f"{use.score} of 25 (impact {use.impact} \u00d7 probability {use.probability})" if use.known else "unknown"


def is_risky(risk: Risk) -> bool:
    """Nine tests in ten are Medium, so only the levels above it say anything."""
    return risk.severity_level in (Severity.HIGH, Severity.CRITICAL)


def scores(test: TestReport) -> str:
    """A comment's line on the scores, as Markdown."""
    why = prose(test.usefulness.impact_reason).removesuffix(".")
    risk = f"{test.risk.severity_level} risk: {why}. " if test.usefulness.known and is_risky(test.risk) else ""
    return f"{risk}<sub>Usefulness {usefulness(test)}</sub>"
