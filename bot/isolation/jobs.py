"""What a worker can be asked to do. The engine is imported in `run`, so a server process never loads the parser."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Generic, TypeVar

from scoring.common.classes import record
from scoring.config import Config
from scoring.report import Report, SkippedFile
from scoring.snapshot import Change, Snapshot

if TYPE_CHECKING:
    from scoring.audit import Observer
    from scoring.cleanup import Cleaned, Order
    from scoring.facts.project import Project

Result = TypeVar("Result")

# The batches that one worker gets from one audit share the source that it has parsed.
_last_project: list[tuple[object, "Project"]] = []


class AuditGaveUp(Exception):
    """The audit has no result. The message is the reason, in our own words."""


class Job(Generic[Result]):
    def run(self, snapshots: Sequence[Snapshot], observer: "Observer", avoid: Mapping[str, str]) -> Result:
        raise NotImplementedError

    def split(self) -> Sequence["Job[Result]"]:
        """Smaller jobs to try after a failure that no single file explains."""
        return ()

    def retries(self, finished: int) -> Sequence["Job[Result]"]:
        """The same work, to do again after a failure that came when so many files were done."""
        return [self]

    def give_up(self, reason: str) -> Result:
        raise AuditGaveUp(reason)


@record
class FindTestFiles(Job[list[str]]):
    config: Config

    def run(self, snapshots: Sequence[Snapshot], observer: "Observer", avoid: Mapping[str, str]) -> list[str]:
        from scoring.audit import find_test_files

        return find_test_files(snapshots[0], self.config)


@record
class AuditFiles(Job[Report]):
    files: tuple[str, ...]
    config: Config

    def run(self, snapshots: Sequence[Snapshot], observer: "Observer", avoid: Mapping[str, str]) -> Report:
        from scoring.audit import audit_in, open_project

        key = (snapshots[0], self.config, observer, avoid)
        # Taken out while it is in use, so that one which an error left half updated is never used again.
        last_key, project = _last_project.pop() if _last_project else (None, None)
        if project is None or last_key != key or snapshots[0].remote:  # a project fetches only so many files
            project = open_project(*key)
        report = audit_in(project, self.files, observer=observer, avoid=avoid)
        _last_project.append((key, project))
        return report

    def split(self) -> Sequence["AuditFiles"]:
        middle = len(self.files) // 2
        return [replace(self, files=half) for half in (self.files[:middle], self.files[middle:])] if middle else []

    def retries(self, finished: int) -> Sequence["AuditFiles"]:
        # Apart, so that another failure does not cost the finished files a second time.
        parts = self.files[:finished], self.files[finished : finished + 1], self.files[finished + 1 :]
        return [replace(self, files=part) for part in parts if part]

    def give_up(self, reason: str) -> Report:
        return Report(skipped=tuple(SkippedFile(file, reason) for file in self.files))


@record
class AuditChange(Job[Report]):
    changes: tuple[Change, ...]
    config: Config
    always: tuple[str, ...]

    def run(self, snapshots: Sequence[Snapshot], observer: "Observer", avoid: Mapping[str, str]) -> Report:
        from scoring.audit import audit_change

        head, base = snapshots
        return audit_change(head, base, self.changes, self.config, always=self.always, observer=observer, avoid=avoid)


@record
class Clean(Job[list["Cleaned"]]):
    orders: tuple["Order", ...]
    config: Config

    def run(self, snapshots: Sequence[Snapshot], observer: "Observer", avoid: Mapping[str, str]) -> list["Cleaned"]:
        from scoring.audit import open_project
        from scoring.cleanup.files import clean

        project = open_project(snapshots[0], self.config, observer, avoid)
        contents = snapshots[0].read([order.path for order in self.orders])
        return [clean(project, order, raw) for order in self.orders if isinstance(raw := contents[order.path], bytes)]
