"""Inside a worker process: run jobs, and ask the parent for every file that is not on disk."""

import contextlib
import copyreg
import dataclasses
import gc
import operator
import os
import resource
import signal
import sys
import time
import traceback
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from multiprocessing.connection import Connection
from typing import Any, NoReturn

from bot.local.disk import Disk
from scoring.report import Evidence, Finding, Gap, TestReport
from scoring.report.prose import Prose
from scoring.report.scores import Risk, Usefulness
from scoring.snapshot import Unreadable

MEMORY_LIMIT_BYTES = 2 << 30
UNSWEPT_BYTES = 80_000_000  # fresh memory is cheaper than a search for garbage, so a small audit makes none
# Ends the process even inside C code, and counts CPU time only: a busy machine or a slow read is no stall.
STALL_SIGNAL = signal.SIGPROF


class RemoteSnapshot:
    def __init__(self, parent: Connection, index: int, remote: bool, disk: Disk | None) -> None:
        self._parent, self._index, self.remote, self._disk = parent, index, remote, disk

    @cached_property
    def paths(self) -> Collection[str]:
        self._parent.send(("paths", self._index))
        return dict.fromkeys(self._parent.recv()).keys()

    def read(self, paths: Sequence[str]) -> Mapping[str, bytes | Unreadable]:
        files: dict[str, bytes | Unreadable] = {}
        for path in paths:
            if self._disk and path in self.paths and (content := self._disk.read(path)) is not None:
                files[path] = content
        if others := [path for path in paths if path not in files]:
            self._parent.send(("read", self._index, others))
            files |= self._parent.recv()
        return files


class Memory:
    def __init__(self) -> None:
        self._born_with, self._is_scarce = _resident_bytes(), False

    @property
    def growth(self) -> int:
        return _resident_bytes() - self._born_with

    def sweep(self) -> None:
        """Frees the tests of finished files, which would soon outweigh the parsed source."""
        self._is_scarce = self._is_scarce or self.growth > UNSWEPT_BYTES
        if self._is_scarce:
            gc.collect(0)


class Heartbeat:
    """Notes which file is in hand, and gives each one its share of CPU time."""

    def __init__(self, parent: Connection, note: int, memory: Memory) -> None:
        self._parent, self._note, self._memory, self._stall_seconds = parent, note, memory, 0.0
        self._path, self._wound_at = "", 0.0

    def begin_job(self, stall_seconds: float) -> None:
        self._stall_seconds, self._wound_at = stall_seconds, 0.0
        self._write("")
        signal.setitimer(signal.ITIMER_PROF, stall_seconds + 5)  # the first job also imports the engine

    def parsing(self, path: str) -> None:
        if path != self._path:
            self._write(path)
        if time.monotonic() - self._wound_at > self._stall_seconds / 100:  # winding it costs a system call
            self._wind()

    def _wind(self) -> None:
        self._wound_at = time.monotonic()
        signal.setitimer(signal.ITIMER_PROF, self._stall_seconds)

    def _write(self, path: str) -> None:
        """To a file that the parent reads only after a failure, since a message would wake it each time."""
        self._path = path
        os.pwrite(self._note, path.encode(errors="surrogatepass") + b"\0", 0)

    def finished(self, path: str) -> None:
        self._parent.send(("finished", path))
        self._memory.sweep()
        self._wind()


def serve(descriptor: int, note: int) -> NoReturn:
    """Works until the parent hangs up or dies. Never returns: a fork must not unwind into its parent's code."""
    try:
        _prepare()
        parent, memory = Connection(descriptor), Memory()
        heartbeat, current_audit, snapshots = Heartbeat(parent, note, memory), None, []
        while True:
            audit, sources, job, avoid, stall_seconds = parent.recv()
            if audit != current_audit:
                current_audit = audit
                snapshots = [RemoteSnapshot(parent, index, *source) for index, source in enumerate(sources)]
            heartbeat.begin_job(stall_seconds)
            parent.send((*_attempt(job, snapshots, heartbeat, avoid), memory.growth))
    finally:
        os._exit(0)


# CPython maps memory for frames 16 kB at a time, and unmaps it whenever a recursion returns past that edge, which an
# audit does thousands of times. For one outsize frame it maps 1 MB, and the frames above that one use the rest.
serve.__code__ = serve.__code__.replace(co_stacksize=66_000)


def _resident_bytes() -> int:
    try:  # on Linux, getrusage reports the parent's peak until this process has passed it
        with open("/proc/self/statm") as sizes:
            return int(sizes.read().split()[1]) * resource.getpagesize()
    except OSError:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _pickle_by_fields(kind: type) -> None:
    """A frozen dataclass with slots looks its fields up anew for each object, which is slow."""
    values = operator.attrgetter(*(field.name for field in dataclasses.fields(kind)))
    copyreg.pickle(kind, lambda instance: (kind, values(instance)))


def _prepare() -> None:
    for kind in (TestReport, Finding, Evidence, Gap, Prose, Usefulness, Risk):
        _pickle_by_fields(kind)
    signal.set_wakeup_fd(-1)
    signal.signal(STALL_SIGNAL, signal.SIG_DFL)
    # These reach a whole process group. The parent ends its workers itself, and would blame a file for their death.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with contextlib.suppress(ValueError, OSError):  # already lower, or not supported
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))
    # A search for garbage finds little in the middle of a job, and few jobs make this many objects.
    gc.set_threshold(3_000_000)


def _attempt(
    job: Any, snapshots: list[RemoteSnapshot], observer: Heartbeat, avoid: Mapping[str, str]
) -> tuple[str, object]:
    try:
        return "done", job.run(snapshots, observer, avoid)
    except RecursionError:
        return "failed", "it, or code that it calls, is nested too deeply"
    except MemoryError:
        return "failed", "reading it took too much memory"
    except Exception as error:
        # The error's own message may quote the audited code, and this text goes into logs and comments.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{os.path.basename(frame.filename)}:{frame.lineno}"
        return "failed", f"testworth met an error of its own ({type(error).__name__} at {place})"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
