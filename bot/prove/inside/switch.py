"""`__tw__`, which the instrumented code calls, and the pipe that it reports to."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable
from functools import partial
from json import dumps, loads
from typing import Any

FOLDER_VARIABLE = "TESTWORTH_PROVE"
BREAKS_VARIABLE = "TESTWORTH_BREAKS"
FOLDER = os.environ[FOLDER_VARIABLE]

with open(os.path.join(FOLDER, "settings.json"), encoding="utf-8") as _file:
    SETTINGS: dict[str, Any] = loads(_file.read())

# Tests patch `os.write`, and pyfakefs also every module's own name for it.
_write = partial(os.write, os.open(os.path.join(FOLDER, "events"), os.O_RDWR))
active = {int(one) for one in os.environ.get(BREAKS_VARIABLE, "").split()}
seen: set[int] = set()
steps = 0
most_steps = float("inf")


class EndlessLoop(BaseException):
    """Far more steps than any test took unbroken. This ends most hangs long before the time limit would."""


def on(switch: int) -> bool:
    global steps
    steps += 1
    if steps > most_steps:
        raise EndlessLoop
    is_on = switch in active
    if switch not in seen and (is_on or not active):
        seen.add(switch)
        _send(b"%d\n" % (-switch if is_on else switch))
    return is_on


def turn_on(breaks: Iterable[int]) -> None:
    active.clear()
    active.update(breaks)
    os.environ[BREAKS_VARIABLE] = " ".join(map(str, active))


def start_over() -> None:
    global steps
    steps = 0
    seen.clear()


def report_again(switches: set[int]) -> None:
    for switch in () if active else switches - seen:
        _send(b"%d\n" % switch)


def tell(event: str, **fields: object) -> None:
    _send(dumps({"is": event, **fields}).encode() + b"\n")


def _send(line: bytes) -> None:
    with contextlib.suppress(OSError):  # a daemon closes every file
        while line:
            line = line[_write(line) :]
