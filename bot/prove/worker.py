"""One warm runner, in a process group of its own, and the limits that it is held to."""

import contextlib
import json
import os
import re
import select
import signal
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from bot.prove.events import Listener
from bot.prove.processes import BREAKS_VARIABLE, FOLDER_VARIABLE, end_processes, resident_bytes
from bot.prove.runners import Launch
from scoring.proof.runs import Ending, Job, Run, Turn

_TICK_SECONDS = 0.25
_PARTING_SECONDS = 3
# Says when the runner has gone, and ends the whole group when our end of its input closes, however we die.
_WARDEN = """( "$@" </dev/null; echo; echo '{"is": "exit"}' >>"$TESTWORTH_PROVE/events" ) & read _; kill -s KILL 0"""
_ERROR_LINE = re.compile(
    r"^(\s*(E\s+)?\S*(Error|Exception|ERROR|error)\b.*|E +[\w.]+: .*)|.*(No module named|: error:).*", re.M
)


@dataclass(frozen=True)
class Limits:
    is_late: Callable[[], bool]
    seconds: Callable[[Turn | None], float]  # for one turn, or for what lies between two
    memory: int
    steps: int = 0


class Worker:
    def __init__(self, launch: Launch, folder: Path, settings: Mapping[str, object]) -> None:
        self._folder = folder
        self.is_alive = True
        self.peak_memory = 0
        folder.mkdir()
        (folder / "settings.json").write_text(json.dumps(settings))
        self._pipes = {name: _open_pipe(folder / name) for name in ("events", "jobs", "fresh")}
        self._unread = b""
        self._in_copy = f"{settings['copy']}/"  # means nothing to whoever reads a message
        environment = {name: value for name, value in launch.environment.items() if name != BREAKS_VARIABLE}
        with (folder / "output").open("wb") as output:
            self._process = subprocess.Popen(
                ["/bin/sh", "-c", _WARDEN, "sh", *launch.command],
                cwd=launch.folder,
                env=environment | {FOLDER_VARIABLE: str(folder), "PWD": str(launch.folder)},
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def start(self, limits: Limits) -> Run:
        return self._listen(limits, b"", "jobs")

    def run(self, job: Job, limits: Limits) -> Run:
        fields = vars(job) | {"suite": None, "sweep": job.sweep and vars(job.sweep), "steps": limits.steps}
        pipe = "fresh" if job.fresh and job.suite.forks else "jobs"
        run = self._listen(limits, json.dumps(fields).encode() + b"\n", pipe)
        if self.is_alive and "process" in run.all_shares:
            end_processes(str(self._folder), only_of_tests=True)
        return run

    def complaint(self) -> str:
        """What it printed about why it stopped."""
        text = re.sub(r"\x1b\[[\d;]*m", "", (self._folder / "output").read_bytes()[-20_000:].decode(errors="replace"))
        errors = [match[0] for match in _ERROR_LINE.finditer(text)]
        last = (errors or text.strip().splitlines() or ["it printed nothing"])[-1]
        return last.strip().removeprefix("E ").replace(self._in_copy, "").strip()[:300]

    def stop(self) -> None:
        """First lets the runner undo its own set-up."""
        if self.is_alive:
            os.write(self._pipes["fresh"], b"null\n")
            self._listen(Limits(lambda: False, lambda turn: _PARTING_SECONDS, 2**62), b"null\n", "jobs")
        self._kill()

    def _kill(self) -> None:
        if self.is_alive:
            self.is_alive = False
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.communicate()
            end_processes(str(self._folder))
            for pipe in self._pipes.values():
                os.close(pipe)

    def _listen(self, limits: Limits, unsent: bytes, pipe: str) -> Run:
        listener, events = Listener(), self._pipes["events"]
        progressed = weighed = time.monotonic()
        while not listener.is_over:
            readable, writable, _ = select.select([events], [self._pipes[pipe]] if unsent else [], [], _TICK_SECONDS)
            now = time.monotonic()
            if writable:
                unsent = unsent[os.write(self._pipes[pipe], unsent) :]
            if readable:
                *lines, self._unread = (self._unread + os.read(events, 1 << 16)).split(b"\n")
                lines = [line.replace(os.fsencode(self._in_copy), b"") for line in lines]
                progressed = now if any([listener.hear(line) for line in lines]) else progressed  # noqa: C419
            if now - weighed > 2 * _TICK_SECONDS:
                weighed, self.peak_memory = now, max(self.peak_memory, resident_bytes(self._process.pid))
            if not listener.is_over and (ending := self._overrun(limits, now - progressed, listener.turn)):
                listener.end(ending)
                self._kill()
        if listener.has_exited:
            self._kill()
        return listener.run

    def _overrun(self, limits: Limits, silent_seconds: float, turn: Turn | None) -> Ending | None:
        if limits.is_late():
            return Ending.OUT_OF_TIME
        if self.peak_memory > limits.memory:
            return Ending.TOO_LARGE
        if self._process.poll() is not None:  # a test has killed its own process group
            return Ending.CRASHED
        return Ending.HUNG if silent_seconds > limits.seconds(turn) else None


def _open_pipe(path: Path) -> int:
    os.mkfifo(path)
    return os.open(path, os.O_RDWR | os.O_NONBLOCK)
