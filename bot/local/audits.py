"""From what a user asked for to a report: which revisions, which files, which config."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

from bot.formats import Outcome, Scope
from bot.isolation import audit_change_isolated, audit_files_isolated, find_test_files_isolated
from bot.isolation.workers import load_engine
from bot.local.configs import load_config
from bot.local.git import RepositoryError
from bot.local.repository import Repository
from bot.local.selection import Selection, select
from bot.local.snapshots import CommitSnapshot, LocalSnapshot, StagedFiles, WorkingTree
from scoring.snapshot import Change

LARGE_AUDIT_FILES = 25

OnProgress = Callable[[int, int | None], None]


@dataclass(frozen=True, slots=True)
class Request:
    paths: tuple[str, ...] = ()
    base: str | None = None
    head: str | None = None
    everything: bool = False
    config: Path | None = None
    staged: bool = False
    rules: tuple[str, ...] = ()
    baseline: Path | None = None


def run_audit(repository: Repository, request: Request, on_progress: OnProgress) -> Outcome:
    loading = Thread(target=load_engine)  # git lists a large working tree in the time that the import takes
    loading.start()
    try:
        head = _head_of(repository, request)
    finally:
        loading.join()
    if request.everything:
        return _audit_everything(repository, head, request, on_progress)
    return _audit_change(repository, head, request, on_progress)


def _head_of(repository: Repository, request: Request) -> LocalSnapshot:
    if request.head is not None:
        return repository.at(repository.resolve(request.head))
    return repository.staged() if request.staged else repository.current()


def _audit_everything(
    repository: Repository, head: LocalSnapshot, request: Request, on_progress: OnProgress
) -> Outcome:
    if request.base is not None:
        repository.resolve(request.base)  # it plays no part, but a misspelt revision is still a mistake
    config = load_config(head, request.config)
    selection = select(repository, head, request.paths)
    load_engine(path for path in head.paths if path in selection)
    found = find_test_files_isolated(head, config, deadline_seconds=None) if selection.folders else []
    files = sorted(selection.files | {path for path in found if path in selection})
    if isinstance(head, CommitSnapshot) and len(files) >= LARGE_AUDIT_FILES:
        head.fetch_all_code()
    meter = _Meter(on_progress, len(files))
    report = audit_files_isolated(
        head, files, config, deadline_seconds=None, on_finished=meter.finished, on_waiting=meter.show
    )
    return Outcome(report, config, head, scope=_scope(repository, head, request, selection))


def _audit_change(repository: Repository, head: LocalSnapshot, request: Request, on_progress: OnProgress) -> Outcome:
    base, since = base_of(repository, head, request.base)
    config = load_config(head, request.config)
    changes = repository.changes(base, head)
    tracked = set(head.paths)
    selection = select(repository, head, request.paths, {change.old_path for change in changes if change.old_path})
    changes += [Change(path, None) for path in sorted(selection.files - tracked) if path in head.paths]
    # Every change is passed, whatever was selected, so that a test that came from another file is seen as moved.
    report = audit_change_isolated(
        head,
        repository.before(base),
        changes,
        config,
        deadline_seconds=None,
        always=selection.files,
        on_waiting=_Meter(on_progress, None).show,  # its files are compared together, and finish together
    )
    return Outcome(selection.narrow(report), config, head, since, _scope(repository, head, request, selection))


def _scope(repository: Repository, head: LocalSnapshot, request: Request, selection: Selection) -> Scope:
    paths = () if "" in selection.folders else (*sorted(selection.files), *selection.folders)
    valued = [
        ("--repo", None if Path.cwd().is_relative_to(repository.root) else repository.root),
        ("--base", None if request.everything else request.base),
        ("--config", request.config),
        ("--baseline", request.baseline),
        *(("--rule", rule) for rule in request.rules),
    ]
    options = [f"./{path}" if path.startswith("-") else path for path in paths] + ["--all"] * request.everything
    options += [word for option, value in valued if value for word in (option, str(value))]
    return Scope(paths, request.rules, tuple(options), origin=lambda: repository.describe(head))


def base_of(repository: Repository, head: LocalSnapshot, asked: str | None) -> tuple[str | None, str]:
    """The commit to compare with, which is None before the first one, and its name for people."""
    tip = head.commit if isinstance(head, CommitSnapshot) else repository.find("HEAD")
    if asked is None and isinstance(head, StagedFiles):
        return tip, "the last commit"
    name = repository.default_branch() if asked is None else asked
    named = None if name is None else repository.resolve(name)
    if tip is None:
        return named if asked else None, asked or "the start"
    base = repository.merge_base(named, tip) if named else tip
    if base is None and repository.shallow:
        raise RepositoryError(
            f"this shallow clone does not reach the merge base with {name}; "
            "run `git fetch --unshallow`, or check out with `fetch-depth: 0`"
        )
    if base is None and asked:
        raise RepositoryError(f"{name} shares no history with the audited revision")
    if asked is None and base in (tip, None):
        if isinstance(head, WorkingTree):
            return tip, "the last commit"
        # A commit that the main branch already holds has changed nothing against it.
        return repository.parent_of(repository.history(tip, 1)[0]), "its parent commit"
    return base, name or ""


class _Meter:
    def __init__(self, on_progress: OnProgress, total: int | None) -> None:
        self._on_progress, self._total = on_progress, total
        self._finished: set[str] = set()  # a retry finishes some files twice

    def finished(self, path: str) -> None:
        self._finished.add(path)

    def show(self) -> None:
        self._on_progress(len(self._finished), self._total)
