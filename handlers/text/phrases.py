"""Phrases that comments, the summary and replies share."""

from collections import Counter
from collections.abc import Sequence

from handlers.proposals import COVERED, LOW_SCORE, Proposal
from handlers.text.escape import code, prose
from scoring.report import Action, TestReport
from scoring.report.gaps import cause
from scoring.report.prose import Prose, join, say
from scoring.worthiness.catalog import RULES

NOT_JUDGED = "not judged"
NOTICES = "Not judged"
ABOUT_ADVICE = "These tests can fail, and teams differ on the rest. The strict profile makes advice a proposal."

_SCORE_HEADLINES = {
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
    meaning = RULES[rule].headline if rule in RULES else _SCORE_HEADLINES.get(rule, "this test needs a look")
    return f"{action.value.capitalize()}: {meaning}"


def reason(proposal: Proposal) -> Prose:
    if proposal.findings:
        return proposal.findings[0].rationale
    usefulness = proposal.test.usefulness
    scored = f"It scores {usefulness.score} of 25 for usefulness"
    if cover := usefulness.covered_by:
        return say(scored + ", and {} at {} covers the same ground.", cover.full_name, f"{cover.file}:{cover.line}")
    return say(scored + ", under `usefulness.comment_below`. Delete it, unless it is this code's only guard.")


def scores(test: TestReport) -> str:
    use = test.usefulness
    impact, probability = (prose(why).removesuffix(".") for why in (use.impact_reason, use.probability_reason))
    return (
        f"Usefulness {use.score}, {use.decision} (impact {use.impact}: {impact}; "
        f"probability {use.probability}: {probability}) · risk {test.risk.severity_level}"
    )
