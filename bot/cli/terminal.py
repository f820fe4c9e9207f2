"""What every command shares: errors, colour, output and progress."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn, TextIO

import typer

from bot.formats.plain import inert

if TYPE_CHECKING:
    from rich.progress import Progress

BAD_INPUT = 2
QUIET_SECONDS = 0.7  # a run that ends sooner shows no progress bar

RepoOption = Annotated[
    Path, typer.Option("--repo", metavar="DIR", help="The repository, or any folder in it.", show_default=False)
]
ConfigOption = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="Use this config instead of the repository's.")
]


def tell(message: str) -> None:
    """One line on standard error, which may be on the same full disk as the output."""
    try:
        print(f"testworth: {inert(message)}", file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def fail(message: str) -> NoReturn:
    tell(message)
    sys.exit(BAD_INPUT)


def wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")


def show(text: str | bytes) -> None:
    """A reader that stops early, as `head` does, changes neither the exit status nor standard error."""
    try:
        if isinstance(text, bytes):
            sys.stdout.buffer.write(text)
            text = ""
        print(text, end="", flush=True)
    except OSError as error:
        _discard(sys.stdout)
        if not isinstance(error, BrokenPipeError):
            fail(f"the output could not be written: {error.strerror}")


def _discard(stream: TextIO) -> None:
    """Or Python would try to write it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int | None], None]]:
    """Yields a function of how much is done, and of the total where that is known."""
    bar: Progress | None = None
    next_draw = time.monotonic() + QUIET_SECONDS if sys.stderr.isatty() else float("inf")

    def update(done: int, total: int | None) -> None:
        nonlocal bar, next_draw
        if time.monotonic() >= next_draw:
            next_draw = time.monotonic() + 0.1
            bar = bar or _new_bar(label, is_counted=bool(done or total))
            bar.update(bar.task_ids[0], completed=done, total=total, refresh=True)
            bar.start()

    try:
        yield update
    finally:
        if bar:
            bar.stop()


def _new_bar(label: str, *, is_counted: bool) -> "Progress":
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        MofNCompleteColumn,
        Progress,
        ProgressColumn,
        TimeElapsedColumn,
        TimeRemainingColumn,
    )

    figures = [MofNCompleteColumn(), TimeRemainingColumn()] if is_counted else [TimeElapsedColumn()]
    columns: list[str | ProgressColumn] = [label, BarColumn(), *figures]
    # With no thread of its own, so that workers can still be forked.
    bar = Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False)
    bar.add_task(label, total=None)
    return bar
