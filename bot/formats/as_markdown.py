"""`--format markdown`: the summary that the App would post."""

from bot.formats import Outcome, shown
from bot.formats.plain import without_log_commands
from handlers.text.escape import plain, prose
from handlers.text.summary import summary_markdown


def render(outcome: Outcome) -> str:
    notes = [plain(shown.selected(outcome)), *map(prose, shown.baseline(outcome))]
    text = summary_markdown(outcome.report, outcome.config)
    return without_log_commands(text + "".join(f"\n{note}\n" for note in notes if note))
