"""Every rule that an output can name, with its meaning and its page."""

from pathlib import Path

from bot.formats import proof
from handlers.proposals import COVERED, LOW_SCORE
from handlers.text.phrases import headline
from scoring.report import Action
from scoring.report.changes import CHANGE_RULES
from scoring.worthiness.catalog import RULES

MEANINGS = {rule: headline(Action.FIX, rule).partition(": ")[2] for rule in (*RULES, COVERED, LOW_SCORE)} | CHANGE_RULES
MEANINGS[proof.UNGUARDED] = proof.MEANING
_HOME = Path(__file__).parents[2]


def page(rule: str) -> str:
    """Markdown. A rule with no page of its own has its meaning."""
    for folder in ("rule_pages", "docs/rules"):  # in a wheel, and in a checkout
        if (file := _HOME / folder / f"{rule}.md").is_file():
            return file.read_text("utf-8")
    return f"# `{rule}`\n\n{MEANINGS[rule].capitalize()}.\n"
