"""The warm runners of one run: how many there are, which jobs may run side by side, and for how long."""

import os
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import TypeVar

import psutil

from bot.prove import CannotProve
from bot.prove.runners import Launch
from bot.prove.worker import Limits, Worker
from scoring.proof.runs import Ending, Job, Run, Suite, Turn

T = TypeVar("T")

# Under a break, a test may take this many times what it took unbroken, and then the spare amount.
TIME_FACTOR, SPARE_SECONDS = 5, 6  # Vitest and Jest end a test themselves after 5 s, and then stay warm
STEP_FACTOR, SPARE_STEPS = 20, 200_000
MEMORY_FACTOR, SPARE_BYTES = 3, 1 << 30


class Clock:
    def __init__(self, budget: float) -> None:
        self.budget = budget
        self.share = 1.0  # of the budget, which the present stage may use up to
        self.is_interrupted = False
        self.has_run_out = False  # for any stage
        self._started = time.monotonic()

    def is_late(self) -> bool:
        is_over = time.monotonic() - self._started > self.budget * self.share
        self.has_run_out |= is_over
        return self.is_interrupted or is_over


@dataclass
class _Habits:
    """What a suite did unbroken."""

    seconds: dict[str, float] = field(default_factory=dict)
    set_up: float = 0
    start_up: float = 0
    between: float = 0
    steps: int = 0
    memory: int = 0
    connects: bool = False  # a connection may be held from test to test, so this bars the whole suite
    sharing_files: set[str] = field(default_factory=set)

    def learn(self, run: Run, seconds: float, memory: int) -> None:
        self.seconds |= {turn.test: turn.seconds for turn in run.turns}
        self.set_up = max([self.set_up, *(turn.set_up for turn in run.turns)])
        self.between = max(self.between, seconds - sum(turn.seconds for turn in run.turns))
        self.steps = max([self.steps, run.steps, *(turn.steps for turn in run.turns)])
        self.memory = max(self.memory, memory)
        self.connects |= "connection" in run.all_shares
        self.connects |= bool(run.shares and run.files)  # each runner would do the same as it starts
        self.sharing_files |= {turn.file for turn in run.turns if turn.shares or run.shares}

    def allowance(self, turn: Turn | None) -> float:
        usual = self.between + 1 if turn is None else self.seconds.get(turn.test, 0) + self.set_up
        return SPARE_SECONDS + TIME_FACTOR * usual


class Bench:
    def __init__(self, launch: Callable[[Suite], Launch], scratch: Path, clock: Clock, jobs: int | None) -> None:
        """`jobs` is the user's word that so many runners may work side by side, whatever their tests share."""
        self.clock = clock
        self.is_vouched_for = jobs is not None
        self._launch, self._scratch = launch, scratch
        self.cores = jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1
        self._settings: Mapping[Suite, Mapping[str, object]] = {}
        self._habits = defaultdict[Suite, _Habits](_Habits)
        self._idle: list[tuple[Suite, Worker]] = []
        self._pool, self._shared = threading.Lock(), threading.Lock()
        self._floor = threading.Lock()  # threads work one at a time, and overlap only while they wait for a runner
        self._floor.acquire()
        self._numbers = count()

    def reset(self, settings: Mapping[Suite, Mapping[str, object]]) -> None:
        """The copy is about to change, so what the runners have loaded is of no more use."""
        while self._idle:
            self._idle.pop()[1].stop()
        self._settings = settings

    def open(self, suite: Suite) -> Run:
        """Starts the suite's runner, which says what it collected."""
        worker, run = self._start(suite)
        if not worker.is_alive and run.ending is not Ending.OUT_OF_TIME:
            reason = worker.complaint() if run.ending is Ending.CRASHED else run.ending
            raise CannotProve(f"{suite.runner} did not start{suite.folder and f' in {suite.folder}'}: {reason}")
        self._release(suite, worker)
        return run

    def run(self, job: Job) -> Run:
        habits = self._habits[job.suite]
        shares = habits.connects or not habits.sharing_files.isdisjoint(job.files)
        is_broken = bool(job.breaks or job.sweep)
        limits = self._broken_limits(habits) if is_broken else self._unbroken_limits()
        with self._waiting(), self._shared if shares and not self.is_vouched_for else nullcontext():
            if self.clock.is_late() or not (worker := self._take(job.suite)).is_alive:
                return Run(ending=Ending.OUT_OF_TIME)
            started = time.monotonic()
            run = worker.run(job, limits)
            seconds = time.monotonic() - started
            if worker.peak_memory > limits.memory - SPARE_BYTES // 2:  # a runner's own leak is no break's doing
                worker.stop()
            self._release(job.suite, worker)
        if not is_broken:
            habits.learn(run, *((seconds, worker.peak_memory) if run.ending is Ending.DONE else (0, 0)))
        return run

    def each(self, items: Iterable[T], work: Callable[[T], None], *, alone: bool = False) -> None:
        """More runners start only once the work has outlasted the start of one."""
        pending, is_over = deque(items), threading.Event()

        def drain() -> None:
            while pending and not self.clock.is_late():
                work(pending.popleft())

        def assist(delay: float) -> None:
            if not is_over.wait(delay):
                with self._floor:
                    drain()

        start_up = max((habits.start_up for habits in self._habits.values()), default=0)
        helpers = 0 if alone else min(self.cores, len(pending)) - 1
        with ThreadPoolExecutor(max(1, helpers)) as pool:
            futures = [pool.submit(assist, 0 if index + 1 < len(self._idle) else start_up) for index in range(helpers)]
            try:
                drain()
            finally:
                pending.clear()
                is_over.set()
                with self._waiting():
                    pool.shutdown()
        for future in futures:
            future.result()

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        self._floor.release()
        try:
            yield
        finally:
            self._floor.acquire()

    def _unbroken_limits(self) -> Limits:
        patience = max(SPARE_SECONDS, self.clock.budget / 5)
        return Limits(
            self.clock.is_late, lambda turn: patience if turn else 3 * patience, psutil.virtual_memory().total // 2
        )

    def _broken_limits(self, habits: _Habits) -> Limits:
        memory, steps = SPARE_BYTES + MEMORY_FACTOR * habits.memory, SPARE_STEPS + STEP_FACTOR * habits.steps
        return Limits(self.clock.is_late, habits.allowance, memory, steps)

    def _start(self, suite: Suite) -> tuple[Worker, Run]:
        started = time.monotonic()
        worker = Worker(self._launch(suite), self._scratch / f"worker-{next(self._numbers)}", self._settings[suite])
        run = worker.start(self._unbroken_limits())
        habits = self._habits[suite]
        habits.start_up = time.monotonic() - started
        habits.learn(run, habits.start_up, worker.peak_memory)
        return worker, run

    def _take(self, suite: Suite) -> Worker:
        with self._pool:
            entry = next((one for one in self._idle if one[0] == suite), None)
            surplus = self._idle.pop(0) if entry is None and len(self._idle) > self.cores else None
            if entry:
                self._idle.remove(entry)
        if surplus:
            surplus[1].stop()
        return entry[1] if entry else self._start(suite)[0]

    def _release(self, suite: Suite, worker: Worker) -> None:
        if worker.is_alive:
            with self._pool:
                self._idle.append((suite, worker))
