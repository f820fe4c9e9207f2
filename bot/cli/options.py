"""The options that choose tests and findings, which `audit` and `fix` share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.terminal import fail

PathsArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="PATH", help="Only these files and folders. A named file counts as a test file."),
]
BaseOption = Annotated[
    str | None, typer.Option("--base", metavar="REV", help="Compare with this revision. Default: the main branch.")
]
AllOption = Annotated[bool, typer.Option("--all", help="Every test, changed or not.")]
RuleOption = Annotated[
    list[str] | None, typer.Option("--rule", metavar="ID", help="Only this rule's findings. May be repeated.")
]
BaselineOption = Annotated[
    Path | None, typer.Option("--baseline", metavar="FILE", help="Leave out the findings that this file lists.")
]


def rule_ids(asked: Sequence[str] | None) -> tuple[str, ...]:
    if not asked:
        return ()
    from difflib import get_close_matches

    from bot.formats.rules import MEANINGS

    rules = tuple(dict.fromkeys(rule.strip().lower() for each in asked for rule in each.split(",")))
    for rule in rules:
        if rule not in MEANINGS:
            hint = "".join(f"did you mean {near}? " for near in get_close_matches(rule, MEANINGS, n=1))
            fail(f"there is no rule {rule!r}; {hint}`testworth rule` lists them")
    return rules
