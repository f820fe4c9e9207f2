"""`--format markdown`: the summary that the App would post."""

from bot.formats import Outcome, proof, shown
from bot.formats.plain import visible, without_log_commands
from handlers.text.escape import block, plain, prose
from handlers.text.layout import paragraphs
from handlers.text.phrases import place
from handlers.text.summary import summary_markdown
from scoring.report.proof import for_review


def render(outcome: Outcome) -> str:
    summary = summary_markdown(outcome.report, outcome.config, outcome.audited).rstrip("\n")
    notes = [plain(shown.selected(outcome)), *map(prose, shown.baseline(outcome))]
    return without_log_commands(paragraphs(*_proof(outcome), summary, *notes)) + "\n"


def _proof(outcome: Outcome) -> list[str]:
    if outcome.report.proof_run is None:
        return []
    parts = ["### testworth prove", shown.unguarded(outcome)]
    for entry in proof.entries(for_review(outcome.report.unguarded)):
        parts.append(f"**{place(entry.file, entry.line)}**: {prose(entry.first.points[0].reason)}")
        parts.append(block((f"{sign} {visible(line)}" for sign, line in shown.diff(entry.first)), "diff"))
    return [*parts, "\n".join(f"- {prose(note)}" for note in proof.notes(outcome.report))]
