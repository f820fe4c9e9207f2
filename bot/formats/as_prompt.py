"""`--format prompt`: the findings as a task for a coding agent."""

from bot.formats import Outcome, shown
from bot.formats.plain import without_log_commands
from handlers.text.escape import prose
from handlers.text.layout import paragraphs
from handlers.text.prompt import task


def render(outcome: Outcome) -> str:
    entries = shown.findings(outcome) + (shown.advice(outcome) if outcome.scope.rules else [])
    level = "unguarded" if outcome.report.proof_run else "review" if outcome.report.changes else "fix"
    text = task(entries, shown.command(outcome, "prove" if outcome.report.proof_run else "audit", "--fail-on", level))
    unread = [f"- {prose(line)}" for line in shown.facts(outcome).get(shown.NOT_ANALYSED, ())]
    notes = [prose(line) for lines in shown.notes(outcome).values() for line in lines]
    rest = "\n".join([f"{shown.NOT_ANALYSED}:", *unread]) if unread else ""
    return without_log_commands(paragraphs(text or "testworth found no test to mend.", *notes, rest)) + "\n"
