"""`testworth audit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.gate import FailOn, fails
from bot.cli.options import AllOption, BaselineOption, BaseOption, PathsArgument, RuleOption, rule_ids
from bot.cli.terminal import ConfigOption, RepoOption, fail, progress, show, tell, wants_colour
from bot.formats import Format, Outcome, render

if TYPE_CHECKING:
    from bot.local.audits import Request
    from bot.local.repository import Repository


def register(app: typer.Typer) -> None:
    app.command()(audit)


def audit(
    paths: PathsArgument = None,
    repo: RepoOption = Path(),
    base: BaseOption = None,
    head: Annotated[
        str | None, typer.Option(metavar="REV", help="Audit this revision. Default: the working tree.")
    ] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Audit what is about to be committed.")] = False,
    everything: AllOption = False,
    output_format: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="What to print.")
    ] = Format.TEXT,
    rule: RuleOption = None,
    findings_only: Annotated[bool, typer.Option("--findings-only", help="Leave out tests with no finding.")] = False,
    baseline: BaselineOption = None,
    new_baseline: Annotated[
        Path | None,
        typer.Option(
            "--write-baseline",
            metavar="FILE",
            help="Record today's findings for --baseline. Implies --all, unless --base or --staged is given.",
        ),
    ] = None,
    fail_on: Annotated[
        FailOn | None,
        typer.Option(
            case_sensitive=False,
            metavar="[delete|fix|review|any]",
            help="Exit 1 for this action or one listed before it. `any` also counts a file that was not analysed.",
        ),
    ] = None,
    config: ConfigOption = None,
    judge: Annotated[
        bool, typer.Option("--judge", help="Also send the tests and their code to the model in TESTWORTH_JUDGE_MODEL.")
    ] = False,
) -> None:
    """Audit the tests changed since the merge base, or with --all every test."""
    from bot.local.audits import Request
    from bot.local.repository import Repository

    if staged and head is not None:
        fail("--staged and --head each name what to audit; give one of them")
    if baseline and new_baseline:
        fail("--write-baseline also applies the file that it writes; give it without --baseline")
    if fail_on is FailOn.UNGUARDED:
        fail("only running the tests finds unguarded lines: use `testworth prove --fail-on unguarded`")
    if judge:
        from bot.judge.local import require_model

        require_model()  # before a long audit, not after it
    everything = everything or bool(new_baseline and base is None and not staged)
    baseline = baseline or new_baseline
    request = Request(tuple(paths or ()), base, head, everything, config, staged, rule_ids(rule), baseline)
    with Repository(repo) as repository:
        outcome = _outcome(repository, request, judge=judge, record=bool(new_baseline), findings_only=findings_only)
        show(render(output_format, outcome, colour=wants_colour()))
    if fail_on and fails(outcome.report, fail_on):
        raise typer.Exit(1)


def _outcome(
    repository: "Repository", request: "Request", *, judge: bool, record: bool, findings_only: bool
) -> Outcome:
    if not (request.baseline or request.rules or findings_only):
        return _heard(audited(repository, request), repository, request, asked=judge)
    from bot.local.baseline import as_requested, read_baseline, write_baseline
    from bot.local.narrowing import only
    from handlers.text.phrases import count

    known = read_baseline(request.baseline, may_be_new=record) if request.baseline else None
    outcome = _heard(audited(repository, request), repository, request, asked=judge)
    if record and request.baseline:
        known = write_baseline(request.baseline, outcome, known or ())
        tell(f"wrote {count(len(known), 'finding')} to {request.baseline}")
    outcome = as_requested(outcome, known, request.rules)
    return only(outcome, lambda mark: True, sound_tests=False) if findings_only else outcome


def audited(repository: "Repository", request: "Request") -> Outcome:
    from bot.isolation import AuditGaveUp
    from bot.local.audits import run_audit

    try:
        with progress("Auditing test files") as on_progress:
            return run_audit(repository, request, on_progress)
    except AuditGaveUp as error:
        fail(f"the audit gave up: {error}")


def _heard(outcome: Outcome, repository: "Repository", request: "Request", *, asked: bool) -> Outcome:
    if not (asked or outcome.config.judge):
        return outcome
    from bot.judge.local import judged

    with progress("Asking the second judge") as on_progress:
        return judged(outcome, repository, request, on_progress, asked=asked)
