"""A commit, the index and a working tree, as the engine sees them."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from bot.local.disk import SYMLINK, Disk
from bot.local.git import Git, decode
from bot.local.objects import ObjectStore
from scoring.snapshot import Unreadable

SYMLINK_MODE = "120000"
SUBMODULE_MODE = "160000"
_CODE = re.compile(r"\.(py|[cm]?[jt]sx?|go|java|toml|cfg|ini|mod)$|(package|[jt]sconfig[^/]*)\.json$")

NOT_THERE = Unreadable("no such file")
NOT_FETCHED = Unreadable("its content is not in this partial clone, and could not be fetched")


class CommitSnapshot:
    def __init__(self, git: Git, objects: ObjectStore, commit: str) -> None:
        self._git, self._objects, self.commit = git, objects, commit
        self._has_all_code = False

    @property
    def paths(self) -> Collection[str]:
        return self._blobs.keys()

    @property
    def remote(self) -> bool:
        return bool(self._absent) and not self._has_all_code

    def read(self, paths: Sequence[str]) -> Mapping[str, bytes | Unreadable]:
        self._fetch(paths)
        return {path: self._content(self._blobs.get(path, NOT_THERE)) for path in paths}

    def fetch_all_code(self) -> None:
        """A large audit reads most of it anyway, and one round trip beats one for each level of imports."""
        self._has_all_code = self._fetch(filter(_CODE.search, self.paths))

    def _fetch(self, paths: Iterable[str]) -> bool:
        wanted = self._absent.intersection(map(self._blobs.get, paths)) if self._absent else set()
        if wanted and not self._objects.fetch(wanted):
            return False
        self._absent.difference_update(wanted)
        return True

    def _content(self, blob: str | Unreadable) -> bytes | Unreadable:
        if isinstance(blob, Unreadable):
            return blob
        return NOT_FETCHED if blob in self._absent else self._objects.read(blob)

    @cached_property
    def _blobs(self) -> dict[str, str | Unreadable]:
        return _blobs_of(self._git.run("ls-tree", "-r", "-z", "--full-tree", self.commit), id_field=2)

    @cached_property
    def _absent(self) -> set[str]:
        return self._objects.absent(self.commit) if self._objects.promisor else set()


class StagedFiles:
    """What the next commit would hold."""

    remote = False

    def __init__(self, git: Git, objects: ObjectStore) -> None:
        self._objects = objects
        self._blobs = _blobs_of(git.run("ls-files", "-z", "--stage"), id_field=1)

    @property
    def paths(self) -> Collection[str]:
        return self._blobs.keys()

    def read(self, paths: Sequence[str]) -> Mapping[str, bytes | Unreadable]:
        blobs = {path: self._blobs.get(path, NOT_THERE) for path in paths}
        return {path: self._objects.read(blob) if isinstance(blob, str) else blob for path, blob in blobs.items()}


class WorkingTree:
    """Tracked files as they are on disk, and untracked ones that git does not ignore."""

    remote = False

    def __init__(self, git: Git, objects: ObjectStore) -> None:
        self._objects = objects
        self.disk = Disk(str(git.folder))
        self._paths: dict[str, None] = {}
        self._outside_checkout: dict[str, str] = {}  # what a sparse checkout leaves in the index only
        self.untracked: list[str] = []
        deleted = []
        listing = git.run("ls-files", "-z", "-t", "--stage", "--cached", "--deleted", "--others", "--exclude-standard")
        for entry in decode(listing).split("\0")[:-1]:
            tag, rest = entry[0], entry[2:]
            if tag == "?":
                self.add([] if rest.endswith("/") else [rest])  # a folder here is another repository
                continue
            details, _, path = rest.partition("\t")
            if tag == "R":
                deleted.append(path)
            elif not details.startswith(SUBMODULE_MODE):
                self._paths[path] = None
                if tag == "S" and not details.startswith(SYMLINK_MODE):
                    self._outside_checkout[path] = details.split()[1]
        for path in deleted:
            self._paths.pop(path, None)

    @property
    def paths(self) -> Collection[str]:
        return self._paths.keys()

    def add(self, untracked: Iterable[str]) -> None:
        for path in untracked:
            self._paths[path] = None
            self.untracked.append(path)

    def read(self, paths: Sequence[str]) -> Mapping[str, bytes | Unreadable]:
        return {path: self._content(path) if path in self._paths else NOT_THERE for path in paths}

    def _content(self, path: str) -> bytes | Unreadable:
        if (content := self.disk.read(path)) is not None:
            return content
        return self._objects.read(self._outside_checkout[path]) if path in self._outside_checkout else NOT_THERE


LocalSnapshot = CommitSnapshot | StagedFiles | WorkingTree


def _blobs_of(listing: bytes, id_field: int) -> dict[str, str | Unreadable]:
    blobs: dict[str, str | Unreadable] = {}
    for entry in decode(listing).split("\0")[:-1]:
        details, _, path = entry.partition("\t")
        if not details.startswith(SUBMODULE_MODE):
            blobs[path] = SYMLINK if details.startswith(SYMLINK_MODE) else details.split()[id_field]
    return blobs
