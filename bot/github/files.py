"""A repository's files, read in batches and by blob id. Nothing is written to disk, and no fork is ever called."""

import heapq
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.blob_ids import is_blob
from bot.github.installation import Session
from bot.storage.blobs import BlobCache
from handlers.ports import Refused
from scoring.snapshot import Change, Unreadable

FILE_LIMIT = 1_000_000  # bytes
READ_LIMIT = 5_000  # files in one audit
BYTES_LIMIT = 100_000_000  # in one audit
BATCH_FILES = 100
BATCH_BYTES = 1_000_000  # GitHub ends a query after 10 seconds
TREE_REQUEST_LIMIT = 60
_CHUNK = 500  # files taken from the cache between two looks at the limits
_USUAL_SIZE = 20_000  # of a file that no tree has listed
# GraphQL gives text, not bytes. Trying these spares a request for each file that has a BOM or is in Latin-1.
_ENCODINGS = ("utf-8", "utf-8-sig", "cp1252")

TOO_LARGE = Unreadable("larger than 1 MB")
MISSING = Unreadable("GitHub did not return this file")
OVER_BUDGET = Unreadable(f"one audit reads at most {READ_LIMIT:,} files and {BYTES_LIMIT // 10**6} MB")
_NOT_FILES = {"120000": Unreadable("a symbolic link"), "160000": Unreadable("a submodule")}


@dataclass(frozen=True, slots=True)
class TreeEntry:
    blob_id: str
    mode: str = "100644"
    size: int = 0


@dataclass(slots=True)
class Tree:
    entries: dict[str, TreeEntry] = field(default_factory=dict)
    unlisted: list[str] = field(default_factory=list)


class Files:
    def __init__(self, session: Session, repository: str, cache: BlobCache) -> None:
        self._session, self._repository, self._cache = session, repository, cache
        self._files_read = self._bytes_read = 0
        self._sizes: dict[str, int] = {}

    def tree(self, commit: str, near: Collection[str]) -> Tree:
        """One request, unless GitHub truncates it. Then folders are listed one by one, nearest to `near` first."""
        needed = {path[: end + 1] for path in near for end, letter in enumerate(path) if letter == "/"}
        tree, waiting, requests = Tree(), [(0, "", commit)], 0
        while waiting and requests < TREE_REQUEST_LIMIT:
            _, folder, tree_id = heapq.heappop(waiting)
            url = f"/repos/{self._repository}/git/trees/{tree_id}"
            listing = self._session.get(f"{url}?recursive=1")
            whole = not listing["truncated"]
            requests += 1 if whole else 2
            if not whole and (listing := self._session.get(url))["truncated"]:
                tree.unlisted.append(folder)
            for row in listing["tree"]:
                path = folder + row["path"]
                if row["type"] != "tree":
                    tree.entries[path] = TreeEntry(row["sha"], row["mode"], row.get("size", 0))
                    self._sizes[row["sha"]] = row.get("size", 0)
                elif not whole:
                    distance = 0 if f"{path}/" in needed else 1 if folder and folder in needed else 2
                    heapq.heappush(waiting, (distance, f"{path}/", row["sha"]))
        tree.unlisted += sorted(folder for _, folder, _ in waiting)
        return tree

    def read(self, names: Collection[str]) -> dict[str, bytes | Unreadable | None]:
        """A name is a blob id or `commit:path`. None means that there is no such file."""
        wanted = list(dict.fromkeys(names))
        found: dict[str, bytes | Unreadable | None] = dict.fromkeys(wanted, OVER_BUDGET)
        for start in range(0, len(wanted), _CHUNK):
            chunk = wanted[start : start + _CHUNK][: max(READ_LIMIT - self._files_read, 0)]
            self._files_read += len(chunk)
            found |= self._read_chunk(chunk)
        return found

    def _read_chunk(self, names: Sequence[str]) -> dict[str, bytes | Unreadable | None]:
        if self._bytes_read > BYTES_LIMIT:
            return {}
        found: dict[str, bytes | Unreadable | None] = {**self._cache.get(names)}
        self._bytes_read += _size(found)
        for batch in self._batches([name for name in names if name not in found]):
            if self._bytes_read <= BYTES_LIMIT:
                fetched = dict(self._fetch(batch))
                self._cache.put({name: got for name, got in fetched.items() if not isinstance(got, Unreadable)})
                self._bytes_read += _size(fetched)
                found |= fetched
        return found

    def _batches(self, names: Sequence[str]) -> list[list[str]]:
        batches: list[list[str]] = []
        room = 0
        for name in names:
            size = self._sizes.get(name, _USUAL_SIZE)
            if not batches or size > room or len(batches[-1]) == BATCH_FILES:
                batches.append([])
                room = BATCH_BYTES
            batches[-1].append(name)
            room -= size
        return batches

    def _fetch(self, names: Sequence[str]) -> Iterator[tuple[str, bytes | Unreadable | None]]:
        aliases = {f"f{index}": name for index, name in enumerate(names)}  # a path is never part of the query's text
        declared = "".join(f", ${alias}: String!" for alias in aliases)
        asked = " ".join(f"{alias}: object(expression: ${alias}) {{ ...file }}" for alias in aliases)
        query = (
            f"query($owner: String!, $name: String!{declared})"
            f" {{ repository(owner: $owner, name: $name) {{ {asked} }} }}"
            " fragment file on Blob { oid byteSize text }"
        )
        owner, repository = self._repository.split("/")
        answer = self._session.graphql(query, {"owner": owner, "name": repository, **aliases})["repository"]
        if answer is None:
            raise Refused("GitHub does not know this repository", 404)
        for alias, name in aliases.items():
            if blob := answer.get(alias):
                yield name, self._content(blob)
            else:
                yield name, None if ":" in name else self._download(name)

    def _content(self, blob: Mapping[str, Any]) -> bytes | Unreadable:
        if blob["byteSize"] > FILE_LIMIT:
            return TOO_LARGE
        # GraphQL cuts long text and re-encodes what is not UTF-8. The blob's id tells whether these are its bytes.
        for encoding in _ENCODINGS:
            content = str(blob["text"] or "").encode(encoding, errors="replace")
            if is_blob(content, blob["oid"]):
                return content
        return self._download(blob["oid"])

    def _download(self, blob_id: str) -> bytes | Unreadable:
        try:
            content = self._session.get_raw(f"/repos/{self._repository}/git/blobs/{blob_id}")
        except Refused:
            return MISSING
        return content if len(content) <= FILE_LIMIT else TOO_LARGE


def _size(contents: Mapping[str, object]) -> int:
    return sum(len(content) for content in contents.values() if isinstance(content, bytes))


@dataclass(frozen=True, slots=True)
class TreeSnapshot:
    files: Files
    entries: Mapping[str, TreeEntry]
    remote: bool = True

    @property
    def paths(self) -> Collection[str]:
        return self.entries.keys()

    def read(self, paths: Sequence[str], also: Mapping[str, str] | None = None) -> Mapping[str, bytes | Unreadable]:
        """`also` has more paths for the same request, each with the name to read it by."""
        refused = {path: reason for path in paths if (reason := self._refusal(path))}
        ids = {path: self.entries[path].blob_id for path in paths if path not in refused} | dict(also or {})
        contents = self.files.read(ids.values())
        return refused | {path: _or_missing(contents[blob_id]) for path, blob_id in ids.items()}

    def _refusal(self, path: str) -> Unreadable | None:
        if (entry := self.entries.get(path)) is None:
            return MISSING
        return TOO_LARGE if entry.size > FILE_LIMIT else _NOT_FILES.get(entry.mode)


class BaseSnapshot:
    """The merge base. It is the head but for the changed files, so it needs no tree of its own."""

    remote = True

    def __init__(self, head: TreeSnapshot, commit: str, changes: Sequence[Change]) -> None:
        self._head, self._commit = head, commit
        self._changed = {change.old_path for change in changes if change.old_path}
        self.paths: Collection[str] = {*head.paths} - {change.path for change in changes} | self._changed

    def read(self, paths: Sequence[str]) -> Mapping[str, bytes | Unreadable]:
        names = {path: f"{self._commit}:{path}" for path in paths if path in self._changed}
        same = [path for path in paths if path not in names and path in self.paths]
        return {**dict.fromkeys(paths, MISSING), **self._head.read(same, also=names)}


def _or_missing(content: bytes | Unreadable | None) -> bytes | Unreadable:
    return MISSING if content is None else content
