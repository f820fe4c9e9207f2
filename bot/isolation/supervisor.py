"""Hands jobs to workers, answers their reads, and retries a job without the file that it failed on."""

import itertools
import math
import selectors
import signal
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from bot.isolation import workers
from bot.isolation.child import STALL_SIGNAL
from bot.isolation.jobs import AuditGaveUp, Job, Result
from scoring.snapshot import Snapshot, Unreadable

STALL_SECONDS = 10.0  # of CPU time, for one file
_LONGEST_WAIT = 3_600  # poll() takes no infinite or very long timeout
_TICK = 0.25  # seconds between signs of life, for someone who watches

_audit_numbers = itertools.count()


@dataclass
class _Attempt(Generic[Result]):
    job: Job[Result]
    avoid: dict[str, str] = field(default_factory=dict)
    finished: int = 0
    seat: int = 0


class Supervisor(Generic[Result]):
    def __init__(
        self,
        snapshots: Sequence[Snapshot],
        deadline_seconds: float | None,
        on_finished: Callable[[str], None] | None = None,
        on_waiting: Callable[[], None] | None = None,
    ) -> None:
        self._snapshots = snapshots
        self._on_finished, self._on_waiting = on_finished, on_waiting
        self._deadline_seconds = deadline_seconds
        self._started = time.monotonic()
        # Under a short deadline, one stalled file must still leave time for the others.
        self._stall_seconds = min(STALL_SECONDS, deadline_seconds / 4) if deadline_seconds else STALL_SECONDS
        self._number = next(_audit_numbers)
        self._fetched: list[dict[str, bytes | Unreadable]] = [{} for _ in snapshots]
        self._fatal_files: dict[str, str] = {}
        self._queues: list[deque[_Attempt[Result]]] = []
        self._running: dict[workers.Worker, _Attempt[Result]] = {}
        self._selector = selectors.PollSelector()
        self._results: list[Result] = []

    def run(self, jobs: Sequence[Job[Result]], most_workers: int = 1) -> list[Result]:
        self._queues = [deque(map(_Attempt, jobs)), *(deque() for _ in range(most_workers - 1))]
        try:
            while any(self._queues) or self._running:
                seconds_left = self._seconds_left()
                for seat in set(range(most_workers)) - {attempt.seat for attempt in self._running.values()}:
                    if any(self._queues):
                        self._start(self._next_for(seat))
                for key, _ in self._selector.select(min(seconds_left, _TICK if self._on_waiting else _LONGEST_WAIT)):
                    self._listen(key.data)
                if self._on_waiting:
                    self._on_waiting()
        finally:
            for worker in self._running:
                worker.end()
        return self._results

    def _seconds_left(self) -> float:
        if self._deadline_seconds is None:
            return math.inf
        left = self._started + self._deadline_seconds - time.monotonic()
        if left <= 0:
            raise AuditGaveUp(f"the audit took longer than its limit of {self._deadline_seconds:g} seconds")
        return left

    def _next_for(self, seat: int) -> _Attempt[Result]:
        """Neighbouring jobs parse the same source, so a worker keeps to one stretch, and then halves the longest."""
        queue = self._queues[seat]
        if not queue:
            longest = max(self._queues, key=len)
            queue.extendleft(longest.pop() for _ in range(math.ceil(len(longest) / 2)))
        attempt = queue.popleft()
        attempt.seat = seat
        return attempt

    def _start(self, attempt: _Attempt[Result]) -> None:
        worker = workers.acquire()
        self._running[worker] = attempt
        self._selector.register(worker.connection, selectors.EVENT_READ, worker)
        attempt.avoid |= self._fatal_files
        sources = [(snapshot.remote, getattr(snapshot, "disk", None)) for snapshot in self._snapshots]
        _tell(worker, (self._number, sources, attempt.job, attempt.avoid, self._stall_seconds))

    def _relieve(self, worker: workers.Worker) -> _Attempt[Result]:
        self._selector.unregister(worker.connection)
        return self._running.pop(worker)

    def _listen(self, worker: workers.Worker) -> None:
        try:
            message = worker.connection.recv()
        except (EOFError, OSError):
            attempt, culprit = self._relieve(worker), worker.file_in_hand()
            self._recover(attempt, culprit, _cause_of_death(worker.end()), fatal=True)
            return
        match message:
            case "finished", path:
                self._running[worker].finished += 1
                if self._on_finished:
                    self._on_finished(path)
            case "paths", index:
                _tell(worker, list(self._snapshots[index].paths))
            case "read", index, paths:
                _tell(worker, dict(self._read(index, paths)))
            case "done", result, growth:
                self._relieve(worker)
                workers.release(worker, growth)
                self._results.append(result)
            case "failed", reason, growth:
                attempt, culprit = self._relieve(worker), worker.file_in_hand()
                workers.release(worker, growth)
                self._recover(attempt, culprit, reason, fatal=False)

    def _read(self, index: int, paths: Sequence[str]) -> Mapping[str, bytes | Unreadable]:
        snapshot, fetched = self._snapshots[index], self._fetched[index]
        if not snapshot.remote:
            return snapshot.read(paths)
        # Kept, so that a retry after a crash pays for no file twice.
        unknown = [path for path in paths if path not in fetched]
        fresh = snapshot.read(unknown) if unknown else {}
        fetched.update(fresh)
        return {**fresh, **{path: fetched[path] for path in paths}}

    def _recover(self, attempt: _Attempt[Result], culprit: str | None, reason: str, *, fatal: bool) -> None:
        if culprit is not None and culprit not in attempt.avoid:
            if fatal:
                self._fatal_files[culprit] = reason
            retries = attempt.job.retries(attempt.finished)
            self._queues[attempt.seat].extendleft(_Attempt(job, attempt.avoid | {culprit: reason}) for job in retries)
        elif smaller := attempt.job.split():
            self._queues[attempt.seat].extendleft(_Attempt(job) for job in smaller)
        else:
            self._results.append(attempt.job.give_up(reason))


def _tell(worker: workers.Worker, message: Any) -> None:
    try:
        worker.connection.send(message)
    except OSError:
        return  # it has died, which the next read from it shows


def _cause_of_death(status: int) -> str:
    if status == -STALL_SIGNAL:
        return "reading it took too long"
    if status < 0:
        return f"the parser crashed ({signal.Signals(-status).name})"
    return "the worker process stopped"
