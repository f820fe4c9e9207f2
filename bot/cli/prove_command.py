"""`testworth prove`."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from bot.cli.audit_command import audited
from bot.cli.gate import FailOn, fails
from bot.cli.options import BaseOption
from bot.cli.terminal import ConfigOption, RepoOption, fail, progress, show, tell, wants_colour
from bot.formats import Format, render

if TYPE_CHECKING:
    from bot.prove.bench import Clock

INTERRUPTED = 130
LOG_SECONDS = 15  # between lines of progress, where standard error is no terminal
_COMMAND = "testworth.command"


class _TakesACommand(TyperCommand):
    """Keeps what follows `--` apart from the paths."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        at = args.index("--") if "--" in args else len(args)
        ctx.meta[_COMMAND] = args[at + 1 :]
        return super().parse_args(ctx, args[:at])


def register(app: typer.Typer) -> None:
    app.command(cls=_TakesACommand)(prove)


def prove(
    context: typer.Context,
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="PATH", help="Only the tests and lines in these files and folders.")
    ] = None,
    repo: RepoOption = Path(),
    base: BaseOption = None,
    everything: Annotated[bool, typer.Option("--all", help="Every test and line, changed or not.")] = False,
    budget: Annotated[float, typer.Option(metavar="SECONDS", min=1, help="Report what is known by then.")] = 300,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Run so many side by side, whatever the tests share.")
    ] = None,
    allow_network: Annotated[bool, typer.Option("--allow-network", help="Let the tests reach other hosts.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the JSON, for the App.")] = None,
    mutation_report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write every break in mutation-testing-report-schema.")
    ] = None,
    output_format: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="What to print.")
    ] = Format.TEXT,
    fail_on: Annotated[
        FailOn | None, typer.Option(case_sensitive=False, help="Exit 1 for this or anything listed before it.")
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Run the tests against small breaks of the changed code, in a copy. This runs the repository's code.

    A command after `--` takes the place of the project's own, as in `-- pytest tests/unit`.
    """
    if os.name != "posix":
        fail("prove needs Linux or macOS; on Windows, run it in WSL")
    from bot.formats import as_mutations
    from bot.local.audits import Request
    from bot.local.repository import Repository
    from bot.local.writing import replace_files
    from bot.prove import CannotProve
    from bot.prove.bench import Clock
    from bot.prove.session import Options, Session

    for file in filter(None, (out, mutation_report)):  # before a long run, not after it
        if file.is_dir() or not os.access(file.parent, os.W_OK):
            fail(f"{file} cannot be written: it is a folder, or its own folder is missing or read-only")
    clock, request = Clock(budget), Request(tuple(paths or ()), base, everything=everything, config=config)
    with Repository(repo) as repository:
        if not repository.has_working_tree:
            fail("prove runs a working tree, and this repository is bare")
        options = Options(context.meta[_COMMAND], jobs, allow_network)
        session = Session(repository, request, audited(repository, request), options)
        try:
            with _ending_on_signals(clock), _stages() as on_progress:
                outcome = session.prove(clock, on_progress)
        except CannotProve as error:
            fail(str(error))
        except OSError as error:
            fail(f"the tests could not be run in a copy: {error}")
        show(render(output_format, outcome, colour=wants_colour()))
        if out:
            replace_files({out: render(Format.JSON, outcome).encode()})
        if mutation_report:
            text = as_mutations.render(session.planner.plans, session.record, outcome.report)
            replace_files({mutation_report: text.encode()})
    if clock.is_interrupted or (fail_on and fails(outcome.report, fail_on)):
        raise typer.Exit(INTERRUPTED if clock.is_interrupted else 1)


@contextmanager
def _ending_on_signals(clock: "Clock") -> Iterator[None]:
    """The first signal ends the run as the budget would, with a report. A second ends it at once."""
    earlier = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def interrupt(number: int, frame: object) -> None:
        clock.is_interrupted = True
        signal.signal(number, signal.SIG_DFL)

    for number in earlier:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


@contextmanager
def _stages() -> Iterator[Callable[[str, int, int], None]]:
    """A bar for each stage in a terminal, and a line now and then in a log."""
    lock, bars, logged = threading.Lock(), dict[str, Callable[[int, int | None], None]](), time.monotonic()

    def update(stage: str, done: int, total: int) -> None:
        nonlocal logged
        with lock:
            if stage not in bars:
                stack.close()
                bars.clear()
                bars[stage] = stack.enter_context(progress(stage))
            bars[stage](done, total)
            if not sys.stderr.isatty() and time.monotonic() - logged > LOG_SECONDS:
                logged = time.monotonic()
                tell(f"{stage.lower()}: {done} of {total}")

    with ExitStack() as stack:
        yield update
