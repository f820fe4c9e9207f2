"""`--format prompt`: the findings as a task for a coding agent."""

from bot.formats import Outcome, shown
from bot.formats.plain import without_log_commands
from handlers.text.escape import prose
from handlers.text.layout import paragraphs
from handlers.text.prompt import task
from scoring.report import Action


def render(outcome: Outcome) -> str:
    entries = shown.findings(outcome) + (shown.advice(outcome) if outcome.scope.rules else [])
    text = task(
        entries, shown.command(outcome, "prove" if outcome.report.proof_run else "audit", "--fail-on", _level(outcome))
    )
    unread = [f"- {prose(line)}" for line in shown.facts(outcome).get(shown.NOT_ANALYSED, ())]
    notes = [prose(line) for lines in shown.notes(outcome).values() for line in lines]
    rest = "\n".join([f"{shown.NOT_ANALYSED}:", *unread]) if unread else ""
    return without_log_commands(paragraphs(text or "testworth found no test to mend.", *notes, rest)) + "\n"


def _level(outcome: Outcome) -> str:
    """`review` also catches a check that the agent weakens, but would fail on scores that are not its task."""
    report = outcome.report
    if report.proof_run:
        return "unguarded"
    has_low_scores = any(test.action is Action.REVIEW for test in report.tests)
    return "review" if report.changes or (outcome.since and not has_low_scores) else "fix"
