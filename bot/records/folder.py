"""A folder of records. Files are only ever added, and `risk.jsonl` is only ever appended to."""

import itertools
import json
import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC
from pathlib import Path
from typing import BinaryIO

from scoring.risk.requirements.inputs import rf_key
from scoring.risk.requirements.record import Record

INDEX = "risk.jsonl"
HISTORY = "history-records"
BACKUPS = "risk-evaluator-backups"


class RecordError(Exception):
    """One line that names the file and the cause."""


@dataclass(frozen=True, slots=True)
class RecordPaths:
    history: Path
    backup: Path
    index: Path


@dataclass(frozen=True, slots=True)
class History:
    records: list[Record]  # by RF-ID, then by time
    unreadable: list[Path]


class RecordFolder:
    def __init__(self, root: Path) -> None:
        self._root = Path(os.path.realpath(root))

    def history(self) -> History:
        records, unreadable = [], []
        for path in sorted(self._inside(HISTORY).glob("history_*.json")):
            try:
                records.append(Record.from_json(path.read_bytes()))
            except (OSError, ValueError, RecursionError):
                unreadable.append(path)
        return History(sorted(records, key=lambda record: (rf_key(record.rf_id), record.evaluated_at)), unreadable)

    def add(self, record: Record) -> RecordPaths:
        """Writes whichever of the three is not there yet, so a second export, or one after a crash, doubles nothing."""
        index_path = self._inside(INDEX)
        try:
            for folder in (self._inside(HISTORY), self._inside(BACKUPS)):
                folder.mkdir(parents=True, exist_ok=True)
            with _locked(index_path) as index:
                paths = self._write_files(record)
                # The line goes last: whatever the index lists is whole.
                _append_once(index, self._line(record, paths))
        except OSError as error:
            raise RecordError(f"cannot write {error.filename or self._root}: {error.strerror}") from error
        return paths

    def verify(self, record: Record, paths: RecordPaths) -> None:
        """Reads the three records back."""
        for path, content in zip((paths.history, paths.backup), _contents(record), strict=True):
            if _read(path) != content:
                raise RecordError(f"{path} does not hold what was written")
        if self._line(record, paths) not in (_read(paths.index) or b"").splitlines():
            raise RecordError(f"{paths.index} lacks the line for {record.rf_id}")

    def _inside(self, name: str) -> Path:
        path = self._root / name
        if os.path.islink(path):
            raise RecordError(f"{path} is a symbolic link, and records never leave their folder")
        return path

    def _write_files(self, record: Record) -> RecordPaths:
        history, backup = _contents(record)
        stamp = f"{record.evaluated_at.astimezone(UTC):%Y%m%dT%H%M%S%fZ}"
        suffixes = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
        while True:
            name = f"{record.rf_id}_{stamp}{next(suffixes)}.json"
            paths = RecordPaths(
                self._root / HISTORY / f"history_{name}", self._root / BACKUPS / f"backup_{name}", self._root / INDEX
            )
            files = {paths.history: history, paths.backup: backup}
            missing = [path for path in files if not os.path.lexists(path)]
            if all(path in missing or _read(path) == content for path, content in files.items()):
                for path in missing:
                    _create(path, files[path])
                return paths

    def _line(self, record: Record, paths: RecordPaths) -> bytes:
        entry = {
            "format": record.format,
            **record.risk_metadata(),
            **record.model_dump(mode="json", include={"evaluated_at", "impact", "complexity"}),
            "history": paths.history.relative_to(self._root).as_posix(),
        }
        return json.dumps(entry, separators=(",", ":")).encode()


def _contents(record: Record) -> tuple[bytes, bytes]:
    return record.to_json().encode(), (json.dumps(record.backup(), indent=2, ensure_ascii=False) + "\n").encode()


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes().replace(b"\r\n", b"\n")  # git may have changed the line ends
    except OSError:
        return None


@contextmanager
def _locked(path: Path) -> Iterator[BinaryIO]:
    """The index, open for appending, with every other writer kept out until it is closed."""
    with path.open("a+b", buffering=0) as index:
        if sys.platform == "win32":
            import msvcrt

            index.seek(2**30)  # locks are mandatory here, so take a byte that nobody reads
            msvcrt.locking(index.fileno(), msvcrt.LK_LOCK, 1)
        else:
            import fcntl

            fcntl.flock(index, fcntl.LOCK_EX)
        yield index


def _create(path: Path, content: bytes) -> None:
    """The file appears whole or not at all. The caller holds the lock and has seen that the name is free."""
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)


def _append_once(index: BinaryIO, line: bytes) -> None:
    index.seek(0)
    present = index.read()
    if line in present.splitlines():
        return
    # An editor or a crash may have left the last line open.
    addition = (b"" if present.endswith(b"\n") or not present else b"\n") + line + b"\n"
    while addition:
        addition = addition[index.write(addition) :]
    os.fsync(index.fileno())
