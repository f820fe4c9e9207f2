"""Reads a snapshot lazily. A remote one is read in rounds: note what is missing, fetch it at once, try again."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from scoring.common.classes import lazy
from scoring.report import Evidence
from scoring.snapshot import Snapshot, Unreadable
from scoring.syntax.source import normalise

MAX_REMOTE_FILES = 3000
NOT_FETCHED = Unreadable("the audit reached its limit of files to read")
_VENDORED = frozenset({"node_modules", "site-packages", "bower_components", ".venv", ".tox", ".git", ".yarn"})
_A_COPY = re.compile(r"(^|/)(_?vendor(ed)?|third_?party)/[^/]+/|^dist/")


def is_vendored(path: str) -> bool:
    return not _VENDORED.isdisjoint(path.split("/"))


def is_a_copy(path: str) -> bool:
    """Of another project's file, or a build's output. Unlike an installed package, it is still audited."""
    return _A_COPY.search(path) is not None


def ancestors(path: str) -> list[str]:
    """The folders that hold a path, nearest first, ending with the root, which is the empty string."""
    folders = []
    while path:
        path = path.rpartition("/")[0]
        folders.append(path)
    return folders


def file_stem(path: str) -> str:
    """Its file's name, up to the first dot."""
    return path.rpartition("/")[2].partition(".")[0]


def inside(folder: str, relative: str) -> str:
    joined = f"{folder}/{relative}" if folder and not relative.startswith("/") else relative
    if "//" in joined or "./" in joined or joined.endswith(("/", ".")):
        joined = posixpath.normpath(joined)
    return "" if joined == "." else joined


@lru_cache(maxsize=4)
def _lines_of(data: bytes) -> list[bytes]:
    return data.split(b"\n")


class Files:
    def __init__(self, snapshot: Snapshot, avoid: Mapping[str, str]) -> None:
        self._snapshot = snapshot
        self._avoid = avoid
        self._read: dict[str, bytes | Unreadable] = {}
        self._missing: dict[str, None] = {}
        self._fetched = 0
        self.remote = snapshot.remote

    @lazy
    def paths(self) -> frozenset[str]:
        return frozenset(self._snapshot.paths)

    @lazy
    def by_stem(self) -> Mapping[str, list[str]]:
        index = defaultdict(list)
        for path in self.paths:
            index[file_stem(path)].append(path)
        return index

    @lazy
    def folders(self) -> frozenset[str]:
        parents = {path.rpartition("/")[0] for path in self.paths}
        return frozenset(parents.union(*map(ancestors, parents)))

    @lazy
    def by_folder(self) -> Mapping[str, list[str]]:
        index = defaultdict(list)
        for path in sorted(self.paths):
            index[path.rpartition("/")[0]].append(path)
        return dict(index)

    def named(self, stem: str) -> list[str]:
        return sorted(path for path in self.by_stem.get(stem, ()) if not is_vendored(path))

    def read(self, path: str) -> bytes | Unreadable:
        if path in self._avoid:
            return Unreadable(self._avoid[path])
        if path not in self._read:
            if self.remote:
                self._missing[path] = None
                return NOT_FETCHED
            self._fetch([path])
        return self._read[path]

    def text(self, path: str) -> str:
        """A settings file's text; empty when it is absent or cannot be read."""
        data = self.read(path) if path in self.paths else b""
        return data.decode() if isinstance(data, bytes) else ""

    def texts_above(self, path: str, *names: str) -> Iterator[str]:
        """Those of the files with these names in the folders that hold a path, nearest first."""
        return (self.text(inside(folder, name)) for folder in ancestors(path) for name in names)

    def holds(self, evidence: Evidence) -> bool:
        """Re-reads a quotation from the file's bytes."""
        data = self.read(evidence.file)
        lines = _lines_of(data) if evidence.quote and isinstance(data, bytes) else []
        return evidence.line <= len(lines) and evidence.quote.encode() in lines[evidence.line - 1]

    def prefetch(self, paths: Iterable[str]) -> None:
        """Says that these will be read soon, so that they share a batch."""
        self._missing.update((path, None) for path in paths if self.remote and path not in self._read)

    def fetch_missing(self) -> bool:
        """True when something arrived, so that work which lacked it is worth doing again."""
        wanted = list(self._missing)[: max(0, MAX_REMOTE_FILES - self._fetched)]
        self._missing.clear()
        if wanted:
            self._fetched += len(wanted)
            self._fetch(wanted)
        return bool(wanted)

    def forget(self) -> None:
        if not self.remote:
            self._read.clear()

    def _fetch(self, paths: list[str]) -> None:
        found = dict.fromkeys(paths, Unreadable("the file is missing")) | dict(self._snapshot.read(paths))
        for path, raw in found.items():
            self._read[path] = normalise(raw) if isinstance(raw, bytes) else raw
