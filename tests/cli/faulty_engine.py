"""Jobs that fail as a parser can, by the content of the file in hand. Worker processes import this module."""

import ctypes
import mmap
import os
import sys
import time
from dataclasses import dataclass

from bot.isolation.jobs import AuditFiles, Job
from scoring.report import Report, SkippedFile

KEPT = []
READ = "read"


@dataclass
class ReadFiles(AuditFiles):
    """Reports each file's fate as its reason."""

    def run(self, snapshots, observer, avoid):
        contents = snapshots[0].read(self.files)
        if b"fail before parsing" in contents.values():
            raise KeyError("the audited source")
        for path in self.files:
            if path not in avoid:
                observer.parsing(path)
                _parse(contents[path])
                observer.finished(path)
        return Report(skipped=tuple(SkippedFile(path, avoid.get(path, READ)) for path in self.files))


def _parse(content):
    if content == b"crash":
        ctypes.string_at(0)
    if content == b"stall":
        sum(range(10**15))  # one call into C, which no Python signal handler could interrupt
    if content == b"sleep":
        time.sleep(600)
    if content == b"grow":
        KEPT.append(mmap.mmap(-1, 30_000_000))  # the heap may have that much to spare
        KEPT[-1].write(bytes(30_000_000))
    if content == b"recurse":
        _parse(content)
    if content == b"devour":
        bytearray(1 << 60)
    if content == b"raise":
        raise KeyError("the audited source")


class Introspect(Job):
    def run(self, snapshots, observer, avoid):
        return {"pid": os.getpid(), "path": sys.path, "environment": dict(os.environ)}
