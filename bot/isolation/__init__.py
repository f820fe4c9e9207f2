"""Runs the engine in worker processes, so that a file that crashes or stalls the parser costs only that file.

Snapshots stay in the calling process and are read on the calling thread; only a working tree lends workers its `disk`.
Any number of threads may audit at once.
"""

import os
from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING

from bot.isolation.jobs import AuditChange, AuditFiles, AuditGaveUp, Clean, FindTestFiles
from bot.isolation.supervisor import Supervisor
from scoring.config import Config
from scoring.report import Report, merge
from scoring.snapshot import Change, MemorySnapshot, Snapshot, Unreadable

if TYPE_CHECKING:
    from scoring.cleanup import Cleaned, Order

__all__ = ["AuditGaveUp", "audit_change_isolated", "audit_files_isolated", "clean_isolated", "find_test_files_isolated"]

BATCH = 16  # files; between batches a worker can be replaced, or hand work to an idle one


def audit_change_isolated(
    head: Snapshot,
    base: Snapshot,
    changes: Sequence[Change],
    config: Config,
    *,
    deadline_seconds: float | None,
    always: Collection[str] = (),
    on_finished: Callable[[str], None] | None = None,
    on_waiting: Callable[[], None] | None = None,
) -> Report:
    """Raises `AuditGaveUp` at the deadline. An error that a snapshot raises passes through unchanged."""
    job = AuditChange(tuple(changes), config, tuple(always))
    return Supervisor[Report]((head, base), deadline_seconds, on_finished, on_waiting).run([job])[0]


def audit_files_isolated(
    snapshot: Snapshot,
    files: Sequence[str],
    config: Config,
    *,
    deadline_seconds: float | None,
    on_finished: Callable[[str], None] | None = None,
    on_waiting: Callable[[], None] | None = None,
) -> Report:
    """Every test of those files, on every core."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    ordered = tuple(sorted(files))
    jobs = [AuditFiles(ordered[start : start + BATCH], config) for start in range(0, len(ordered), BATCH)]
    return merge(Supervisor[Report]((snapshot,), deadline_seconds, on_finished, on_waiting).run(jobs, cores))


def find_test_files_isolated(snapshot: Snapshot, config: Config, *, deadline_seconds: float | None) -> list[str]:
    """A test runner's settings are code too; where they crash the parser, the default patterns apply."""
    try:
        return Supervisor[list[str]]((snapshot,), deadline_seconds).run([FindTestFiles(config)])[0]
    except AuditGaveUp:
        names_only = MemorySnapshot(dict.fromkeys(snapshot.paths, Unreadable("not read")))
        return Supervisor[list[str]]((names_only,), deadline_seconds).run([FindTestFiles(config)])[0]


def clean_isolated(snapshot: Snapshot, orders: Sequence["Order"], config: Config) -> list["Cleaned"]:
    return Supervisor[list["Cleaned"]]((snapshot,), None).run([Clean(tuple(orders), config)])[0]
