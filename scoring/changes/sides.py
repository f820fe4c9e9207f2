"""The repository before and after a change. A file that the change leaves alone is read and parsed once."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse, islice
from typing import TypeVar

from scoring.common.classes import lazy
from scoring.facts.project import FrontEnd, Project
from scoring.repository.files import Files, is_vendored
from scoring.repository.modules import Definition, Module, is_support_path
from scoring.snapshot import Change, Snapshot, Unreadable
from scoring.syntax.shape import shape

T = TypeVar("T")

MOST_AHEAD = 60
MOST_SOURCES = 200  # changed files that are no tests, of which both versions are read


class _EarlierFiles(Files):
    def __init__(self, base: Snapshot, head: Files, changes: Sequence[Change], avoid: Mapping[str, str]) -> None:
        super().__init__(base, avoid)
        self._head = head
        self._added = {change.path for change in changes if change.path}
        self.own = {change.old_path for change in changes if change.old_path}

    @lazy
    def paths(self) -> frozenset[str]:
        return self._head.paths if self._added == self.own else self._head.paths - self._added | self.own

    def read(self, path: str) -> bytes | Unreadable:
        return super().read(path) if path in self.own else self._head.read(path)

    def prefetch(self, paths: Iterable[str]) -> None:
        wanted = list(paths)
        super().prefetch(path for path in wanted if path in self.own)
        self._head.prefetch(path for path in wanted if path not in self.own)


class _Earlier(Project):
    head: Project
    files: _EarlierFiles

    def load(self, path: str) -> Module | Unreadable:
        return super().load(path) if path in self.files.own else self.head.load(path)


class Sides:
    def __init__(
        self,
        head: Project,
        base: Snapshot,
        changes: Sequence[Change],
        front_ends: Mapping[str, Callable[[], FrontEnd]],
        avoid: Mapping[str, str],
    ) -> None:
        self.head, self.changes = head, changes
        self.base = _Earlier(_EarlierFiles(base, head.files, changes, avoid), front_ends, head.config, head.parsing)
        self.base.head = head
        self.new_paths = {change.old_path: change.path for change in changes if change.old_path}

    @lazy
    def sources(self) -> list[Change]:
        """The changed files of the product, code first. Templates, styles and data are among them."""
        named = [(change.path or change.old_path or "", change) for change in self.changes]
        own = [(path, change) for path, change in named if _may_be_product(path, bool(self.head.language(path)))]
        return [change for path, change in sorted(own, key=lambda one: not self.head.language(one[0]))][:MOST_SOURCES]

    def prefetch(self, changes: Sequence[Change]) -> None:
        self.head.files.prefetch(change.path for change in changes if change.path)
        self.base.files.prefetch(change.old_path for change in changes if change.old_path)

    def prefetch_with_code(self, tests: Sequence[Change]) -> None:
        """Both versions of the changed tests, and of as much other changed code as may share their request."""
        code = (change for change in self.changes if self.head.language(change.path or change.old_path or ""))
        others = islice(filterfalse(set(tests).__contains__, code), MOST_AHEAD)
        self.prefetch([*tests, *others])
        self.base.files.fetch_missing()

    def in_rounds(self, work: Callable[[], T], most: int) -> T:
        """Does the work again for as long as it asked for files that either side has since supplied."""
        result = work()
        for _ in range(most):
            if not self.head.files.fetch_missing() | self.base.files.fetch_missing():
                break
            self.head.start_round()
            self.base.start_round()
            result = work()
        return result

    def successor(self, old: Definition) -> Definition | None:
        """The same definition after the change: in its file, or moved to another one that the change touches."""
        if old.file not in self.new_paths:
            return old
        homes = [self.new_paths[old.file], *(change.path for change in self.sources)]
        name = old.top.name.encode()
        for position, path in enumerate(homes):
            data = self.head.files.read(path) if path and self.head.language(path) else None
            if path and isinstance(data, bytes) and (name in data or not position):
                found = next((one for one in self.head.definitions(path) if one.name == old.top.name), None)
                if found := found and self._member_like(found, old):
                    return found
        return None

    def _member_like(self, top: Definition, old: Definition) -> Definition | None:
        if old.owner is None:
            return top
        owner = self._member_like(top, old.owner)
        return owner and self.head.member(owner, old.name)


_NOT_PRODUCT = (".md", ".mdx", ".rst", ".txt", ".lock", "-lock.json", "-lock.yaml", ".sum", ".snap", ".map", ".min.js")
_BINARY = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".svg", ".pdf", ".woff", ".woff2", ".zip", ".gz", ".mo")


def _may_be_product(path: str, is_code: bool) -> bool:
    is_aside = path.startswith("docs/") or (path.startswith(".") and not is_code)
    is_other = path.lower().endswith((*_NOT_PRODUCT, *_BINARY))
    return not (is_aside or is_other or is_support_path(path) or is_vendored(path))


def changed_definitions(sides: Sides, change: Change) -> list[tuple[Definition | None, Definition]]:
    """The old and new form of each function, method or value that a change adds to a file or alters in it."""
    if not change.path or (change.old_path and sides.base.module(change.old_path) is None):
        return []
    old = {one.full_name: one for one in _leaves(sides.base.definitions(change.old_path or ""))}
    pairs = ((old.get(new.full_name), new) for new in _leaves(sides.head.definitions(change.path)))
    return [(was, new) for was, new in pairs if was is None or differs(was, new)]


def _leaves(definitions: Iterable[Definition]) -> Iterator[Definition]:
    for definition in definitions:
        if definition.is_class or any(member.is_code for member in definition.members.values()):
            yield from _leaves(definition.members.values())
        else:
            yield definition


def differs(old: Definition, new: Definition) -> bool:
    if old is new or old.node is None or new.node is None:
        return False
    return text_of(old) != text_of(new) and shape(old.node) != shape(new.node)


def text_of(definition: Definition) -> str:
    node = definition.statement or definition.node
    return definition.module.source.text(node.start, node.end) if definition.module and node else ""
