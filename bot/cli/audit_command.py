"""`testworth audit`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.terminal import ConfigOption, RepoOption, fail, progress, show, wants_colour
from bot.formats import Format, render

if TYPE_CHECKING:
    from scoring.report import Report


class FailOn(StrEnum):
    DELETE = "delete"
    FIX = "fix"
    REVIEW = "review"
    ANY = "any"


_FAILING_ACTIONS = {
    FailOn.DELETE: {"delete"},
    FailOn.FIX: {"delete", "fix"},
    FailOn.REVIEW: {"delete", "fix", "review"},
    FailOn.ANY: {"delete", "fix", "review"},
}


def register(app: typer.Typer) -> None:
    app.command()(audit)


def audit(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH", help="Only these files and folders. A named file counts as a test file."),
    ] = None,
    repo: RepoOption = Path(),
    base: Annotated[
        str | None, typer.Option(metavar="REV", help="Compare with this revision. Default: the main branch.")
    ] = None,
    head: Annotated[
        str | None, typer.Option(metavar="REV", help="Audit this revision. Default: the working tree.")
    ] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Audit what is about to be committed.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Audit every test, changed or not.")] = False,
    output_format: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="What to print.")
    ] = Format.TEXT,
    fail_on: Annotated[
        FailOn | None,
        typer.Option(
            case_sensitive=False,
            help="Exit 1 for this action or one listed before it. `any` also counts a file that was not analysed.",
        ),
    ] = None,
    config: ConfigOption = None,
    judge: Annotated[
        bool, typer.Option("--judge", help="Also send the tests and their code to the model in TESTWORTH_JUDGE_MODEL.")
    ] = False,
) -> None:
    """Audit the tests changed since the merge base, or with --all every test."""
    from bot.isolation import AuditGaveUp
    from bot.local.audits import Request, run_audit
    from bot.local.repository import Repository

    if staged and head is not None:
        fail("--staged and --head each name what to audit; give one of them")
    if judge:
        from bot.judge.local import require_model

        require_model()  # before a long audit, not after it
    request = Request(tuple(paths or ()), base, head, everything, config, staged)
    with Repository(repo) as repository:
        try:
            with progress("Auditing test files") as on_progress:
                outcome = run_audit(repository, request, on_progress)
        except AuditGaveUp as error:
            fail(f"the audit gave up: {error}")
        if judge or outcome.config.judge:
            from bot.judge.local import judged

            with progress("Asking the second judge") as on_progress:
                outcome = judged(outcome, repository, request, on_progress, asked=judge)
        show(render(output_format, outcome, colour=wants_colour()))
    if fail_on and _fails(outcome.report, fail_on):
        raise typer.Exit(1)


def _fails(report: "Report", level: FailOn) -> bool:
    unjudged = level is FailOn.ANY and bool(report.skipped)
    actions = {test.action for test in report.tests} | ({"review"} if report.changes else set())
    return unjudged or not actions.isdisjoint(_FAILING_ACTIONS[level])
