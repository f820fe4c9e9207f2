"""`testworth fix`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.audit_command import audited
from bot.cli.options import AllOption, BaselineOption, BaseOption, PathsArgument, RuleOption, rule_ids
from bot.cli.terminal import ConfigOption, RepoOption, fail, show, wants_colour

if TYPE_CHECKING:
    from bot.formats import Outcome
    from scoring.report import TestReport

_ANSWERS = "[y]es, [n]o, [a]ll the rest, [q]uit and keep the rest"


def register(app: typer.Typer) -> None:
    app.command()(fix)


def fix(
    paths: PathsArgument = None,
    repo: RepoOption = Path(),
    base: BaseOption = None,
    head: Annotated[str | None, typer.Option(metavar="REV", help="With --diff: a patch for this revision.")] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Only the tests that are about to be committed.")] = False,
    everything: AllOption = False,
    rule: RuleOption = None,
    baseline: BaselineOption = None,
    diff: Annotated[bool, typer.Option("--diff", help="Print the edits as a patch, and change nothing.")] = False,
    deletions: Annotated[bool, typer.Option("--deletions", help="Also make every proposed deletion.")] = False,
    interactive: Annotated[bool, typer.Option("--interactive", help="Ask about each proposed deletion.")] = False,
    config: ConfigOption = None,
) -> None:
    """Make the mechanical repairs in the working tree, and on request the deletions."""
    from bot.formats import fixes as formats
    from bot.formats.as_text import Pen
    from bot.isolation import AuditGaveUp
    from bot.local.audits import Request
    from bot.local.baseline import as_requested, read_baseline
    from bot.local.fixes import work_out
    from bot.local.repository import Repository

    if staged and head is not None:
        fail("--staged and --head each name what to fix; give one of them")
    request = Request(tuple(paths or ()), base, head, everything, config, staged, rule_ids(rule), baseline)
    known, pen = read_baseline(baseline) if baseline else None, Pen(wants_colour())
    with Repository(repo) as repository:
        if not diff and (head is not None or not repository.has_working_tree):
            fail("fix edits the working tree; for a revision or a bare repository, add --diff")
        outcome, consent = audited(repository, request), _Consent(None if interactive else deletions)
        try:
            fixes = work_out(outcome, lambda each: as_requested(each, known, request.rules), consent)
        except AuditGaveUp as error:
            fail(f"no file was changed, because {error}")
        if not diff:
            fixes.write(repository.root, repository.working_tree() if staged else outcome.snapshot)
    account = formats.account(fixes, outcome, pen, is_written=not diff, may_delete=deletions or interactive)
    if diff:
        show(formats.patch_for_a_terminal(fixes, pen) if sys.stdout.isatty() else formats.patch(fixes))
        print(account, end="", file=sys.stderr)
    else:
        show(account)


class _Consent:
    """Asks on standard error, which leaves standard output to the patch."""

    def __init__(self, standing: bool | None) -> None:
        self._standing = standing

    def __call__(self, test: "TestReport", outcome: "Outcome") -> bool:
        from bot.formats.as_text import Pen
        from bot.formats.fixes import case_against

        if self._standing is None:
            print(f"\n{case_against(test, outcome, Pen(wants_colour()))}", file=sys.stderr)
        while self._standing is None:
            print(f"Delete this test? {_ANSWERS}: ", end="", file=sys.stderr, flush=True)
            answer = (sys.stdin.readline() or "q").strip().lower()  # the end of the input is no consent
            if answer in ("y", "yes", "n", "no", ""):
                return answer.startswith("y")
            self._standing = {"a": True, "all": True, "q": False, "quit": False}.get(answer)
        return self._standing
