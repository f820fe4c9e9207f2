"""`testworth rule`."""

from typing import Annotated

import typer

from bot.cli.options import rule_ids
from bot.cli.terminal import show, wants_colour


def register(app: typer.Typer) -> None:
    app.command()(rule)


def rule(asked: Annotated[str | None, typer.Argument(metavar="[ID]", help="Default: list the rules.")] = None) -> None:
    """Print a rule's page: what it flags, and what it spares."""
    from bot.formats.rules import MEANINGS, page

    if asked is None:
        width = max(map(len, MEANINGS))
        show("".join(f"{name:<{width}}  {meaning}\n" for name, meaning in MEANINGS.items()))
        return
    text = "\n".join(map(page, rule_ids([asked])))
    show(_for_a_terminal(text) if wants_colour() else text)


def _for_a_terminal(markdown: str) -> str:
    from rich.console import Console
    from rich.markdown import Markdown

    console = Console(force_terminal=True)
    with console.capture() as captured:
        console.print(Markdown(markdown, code_theme="ansi_dark"), width=min(console.width, 120))
    return captured.get()
