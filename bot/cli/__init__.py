"""The command line. Each command imports what it needs when it runs, so that start-up stays fast."""

import io
import sys
from importlib import import_module
from typing import Annotated

import typer

from bot.cli.terminal import fail
from bot.local.git import RepositoryError

_MODULES = (
    "audit_command",
    "fix_command",
    "prove_command",
    "replay_command",
    "rule_command",
    "config_commands",
    "risk_commands",
    "app_commands",
)


def build_app(command: str = "") -> typer.Typer:
    """With the name of a command that has a module to itself, the others are left out."""
    app = typer.Typer(
        name="testworth",
        help="Finds the tests that check nothing. It reads code; only `prove` runs it.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_options)
    for module in [own] if (own := f"{command}_command") in _MODULES else _MODULES:
        import_module(f"{__name__}.{module}").register(app)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        build_app("".join(sys.argv[1:2]))(prog_name="testworth")
    except RepositoryError as error:
        fail(str(error))


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"testworth {version('testworth')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass
