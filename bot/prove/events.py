"""Reads a runner's events, which `inside/__init__.py` lists, into a `Run`."""

import json
from typing import Any

from scoring.proof.runs import Ending, Result, Run, Turn


class Listener:
    def __init__(self) -> None:
        self.run = Run()
        self.turn: Turn | None = None  # the one that has begun and not ended
        self.is_over = False
        self.has_exited = False
        self._reached = self._outside = self.run.early
        self._file = ""

    def hear(self, line: bytes) -> bool:
        """Whether that was progress, as opposed to one more switch in what may be an endless loop."""
        if line.isdigit():
            self._reached.add(int(line))
            return False
        if line.startswith(b"-") and line[1:].isdigit():
            (self.turn or self.run).met.add(int(line[1:]))
            return False
        try:
            event = json.loads(line)
            kind = event.pop("is")
        except (ValueError, KeyError, AttributeError, TypeError):  # a process was killed in the middle of a line
            return False
        if kind == "shares":
            (self.turn or self.run).shares.add(event["what"])
            return False
        self._follow(kind, event)
        return True

    def _follow(self, kind: str, event: dict[str, Any]) -> None:
        run = self.run
        if kind != "end":
            run.steps = max(run.steps, event.get("steps", 0))
        match kind:
            case "load":
                self._file = event["file"]
                self._reached = self._outside = run.loading[self._file]
            case "between":
                self._reached = self._outside = run.hooks[self._file]
            case "begin":
                self.turn = Turn(
                    event["test"], event["file"], event["name"], event.get("line"), tuple(event.get("breaks", ()))
                )
                self._reached = self.turn.reached
            case "end" if self.turn:
                event |= {"outcome": Result(event["outcome"]), "lines": tuple(event.get("lines", ()))}
                vars(self.turn).update(event)
                run.turns.append(self.turn)
                self.turn, self._reached = None, self._outside
            case "broken":
                run.broken[event["file"]] = event["message"]
            case "stale":
                run.stale.add(event["file"])
            case "ready":
                run.files, self.is_over = event["files"], True
            case "done" | "exit":
                self.has_exited = kind == "exit"
                self.end(Ending.CRASHED if self.has_exited or self.turn or event["status"] else Ending.DONE)

    def end(self, ending: Ending) -> None:
        self.run.ending, self.is_over = ending, True
        if self.turn and ending is not Ending.OUT_OF_TIME:
            self.turn.message, self.run.was_cut_short = ending.value, True
            self.run.turns.append(self.turn)
        self.turn = None
