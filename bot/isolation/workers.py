"""Starting, reusing and ending worker processes."""

import atexit
import contextlib
import gc
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterable
from importlib import import_module
from itertools import pairwise
from multiprocessing.connection import Pipe
from typing import NoReturn

from bot.isolation import child

MOST_IDLE = 4
GROWTH_LIMIT_BYTES = 130_000_000  # only a fresh process gives memory back

_LONGEST_PATH = 65_536
_HOME = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
_BOOT = "import sys; sys.path[:] = sys.argv[3:]; from bot.isolation.child import serve; serve(*map(int, sys.argv[1:3]))"

_idle: list["Worker"] = []
_idle_lock = threading.Lock()


class Worker:
    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        self._note = _scratch_file()
        self._process: subprocess.Popen[bytes] | None = None
        with theirs:
            # A fork starts in a millisecond, but is only safe where no other thread can be holding a lock.
            if threading.active_count() == 1:
                self.pid = _fork(theirs.fileno(), self._note)
            else:
                self._process = _spawn(theirs.fileno(), self._note)
                self.pid = self._process.pid

    def file_in_hand(self) -> str | None:
        return os.pread(self._note, _LONGEST_PATH, 0).partition(b"\0")[0].decode(errors="surrogatepass") or None

    def end(self) -> int:
        """Returns the exit status, which is minus the signal's number for a worker that one ended."""
        with contextlib.suppress(ProcessLookupError):
            os.kill(self.pid, signal.SIGKILL)
        self.connection.close()
        os.close(self._note)
        return self._process.wait() if self._process else os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])


def _scratch_file() -> int:
    """In memory where the system has that, so that a full or read-only disk is no obstacle."""
    if hasattr(os, "memfd_create"):
        return os.memfd_create("testworth")
    import tempfile

    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


def acquire() -> Worker:
    with _idle_lock:
        while _idle:
            worker = _idle.pop()
            if not worker.connection.poll():  # an idle worker says nothing, unless it has died
                return worker
            worker.end()
    return Worker()


def release(worker: Worker, growth_bytes: int) -> None:
    with _idle_lock:
        if len(_idle) < MOST_IDLE and growth_bytes < GROWTH_LIMIT_BYTES:
            _idle.append(worker)
            return
    worker.end()


@atexit.register
def end_idle_workers() -> None:
    with _idle_lock:
        while _idle:
            _idle.pop().end()


def _import_path() -> list[str]:
    """The standard library, installed packages and our own code. An audited project's folder is none of these."""
    library = os.path.dirname(os.__file__)
    return [_HOME] + [
        entry
        for entry in sys.path
        if entry.startswith(library)
        or entry.endswith(("site-packages", "dist-packages", "lib-dynload"))
        or (entry == os.path.dirname(_HOME) and os.path.isdir(os.path.join(entry, "tree_sitter")))  # pip --target
    ]


def load_engine(paths: Iterable[str] = ()) -> None:
    """Once before forking, rather than once in each worker. So too the languages of these files."""
    import_module("scoring.audit")
    from scoring.languages.registry import FRONT_ENDS

    for ending in FRONT_ENDS.keys() & {path.rpartition(".")[2] for path in paths}:
        FRONT_ENDS[ending]()


def _fork(*descriptors: int) -> int:
    load_engine()
    return os.fork() or _become_worker(*descriptors)


def _become_worker(connection: int, note: int) -> NoReturn:
    try:
        gc.freeze()  # the parent's garbage would close descriptors, and scanning it would copy its pages
        nothing = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(nothing, standard)
        for last_kept, next_kept in pairwise([2, *sorted((connection, note)), min(os.sysconf("SC_OPEN_MAX"), 65_536)]):
            os.closerange(last_kept + 1, next_kept)
        sys.path[:] = _import_path()
        child.serve(connection, note)
    finally:
        os._exit(1)


def _spawn(*descriptors: int) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _BOOT, *map(str, descriptors), *_import_path()],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        pass_fds=descriptors,
        cwd="/",
        # A process that parses strangers' files has no need of the server's secrets.
        env={name: value for name, value in os.environ.items() if name in ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")},
    )
