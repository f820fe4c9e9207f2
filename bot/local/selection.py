"""The PATH arguments of an audit."""

import os
import posixpath
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bot.local.git import RepositoryError
from bot.local.repository import Repository
from bot.local.snapshots import WorkingTree
from scoring.report import Report
from scoring.snapshot import Snapshot


@dataclass(frozen=True)
class Selection:
    files: frozenset[str] = frozenset()
    folders: tuple[str, ...] = ("",)  # each ends with a slash, but for the root

    def __contains__(self, path: str) -> bool:
        return path in self.files or path.startswith(self.folders)

    def narrow(self, report: Report) -> Report:
        return replace(
            report,
            tests=tuple(test for test in report.tests if test.file in self),
            skipped=tuple(file for file in report.skipped if file.file in self),
            removed=tuple(test for test in report.removed if test.file in self),
            newly_skipped=tuple(test for test in report.newly_skipped if test.file in self),
            new_silences=tuple(entry for entry in report.new_silences if entry[0].file in self),
            changes=tuple(finding for finding in report.changes if finding.file in self or finding.at.file in self),
            bare=tuple(function for function in report.bare if function.file in self),
        )


def select(repository: Repository, head: Snapshot, arguments: Sequence[str], gone: Collection[str] = ()) -> Selection:
    """`gone` are the paths that the change removed or renamed, which may be named too."""
    if not arguments:
        return Selection()
    parts = [_named_by(argument, repository, head, gone) for argument in arguments]
    files = frozenset(path for part in parts for path in part.files)
    return Selection(files, tuple(folder for part in parts for folder in part.folders))


def _named_by(argument: str, repository: Repository, head: Snapshot, gone: Collection[str]) -> Selection:
    candidates = list(_readings(repository, argument))
    if not candidates:
        raise RepositoryError(f"{argument} is outside the repository")
    for path in candidates:
        prefix, on_disk = f"{path}/" if path else "", repository.root / path
        if path in head.paths or path in gone:
            return Selection(frozenset([path]), ())
        if any(known.startswith(prefix) for paths in (head.paths, gone) for known in paths):
            return Selection(frozenset(), (prefix,))
        if not isinstance(head, WorkingTree):
            continue
        if os.path.isfile(on_disk):
            head.add([path])  # git ignores it, but the user asked
            return Selection(frozenset([path]), ())
        if path and os.path.exists(on_disk / ".git"):
            raise RepositoryError(f"{argument} is a repository of its own; audit it with --repo")
        if os.path.isdir(on_disk):
            return Selection(frozenset(), ())
    place = "repository" if isinstance(head, WorkingTree) else "revision"
    raise RepositoryError(f"no such path in the {place}: {argument}")


def _readings(repository: Repository, argument: str) -> Iterator[str]:
    """Where in the repository it may point: from the --repo folder, from the working directory, from the root."""
    for start in (repository.folder, Path.cwd(), repository.root):
        location = Path(os.path.normpath(start / argument))
        # A link on the way to the repository is followed; one inside it is a file like any other.
        for spelling in (location, Path(os.path.realpath(location.parent), location.name)):
            if spelling.is_relative_to(repository.root):
                yield posixpath.join("", *spelling.relative_to(repository.root).parts)
