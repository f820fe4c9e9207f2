"""A file's text, however it was saved, and its parsed form."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate
from typing import TYPE_CHECKING

from scoring.common.classes import lazy
from scoring.snapshot import Unreadable
from scoring.syntax.nodes import Node

if TYPE_CHECKING:  # the server reads the rules' declarations, and never loads the parser
    import tree_sitter

MAX_FILE_BYTES = 1_000_000
_SAMPLE_BYTES = 8000
_DECLARED_ENCODING = re.compile(rb"(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")
_VARIABLES = ("identifier", "shorthand_property_identifier")
_TYPES = ("type_identifier", "package_identifier")
_COMMENT_START = re.compile(rb"//|/\*|#")


def normalise(raw: bytes) -> bytes | Unreadable:
    """UTF-8 with no BOM and LF line ends."""
    if len(raw) > MAX_FILE_BYTES:
        return Unreadable(f"larger than {MAX_FILE_BYTES:,} bytes")
    if raw.startswith(b"version https://git-lfs"):
        return Unreadable("a Git LFS pointer")
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raw = raw.decode("utf-16", errors="replace").encode()
    if raw.count(0, 0, _SAMPLE_BYTES) * 100 > min(len(raw), _SAMPLE_BYTES):  # a test's string may hold one
        return Unreadable("a binary file")
    raw = raw.removeprefix(codecs.BOM_UTF8)
    return (raw if raw.isascii() else raw.decode(encoding_of(raw)).encode()).replace(b"\r\n", b"\n")


def encoding_of(raw: bytes) -> str:
    """Text that is valid UTF-8 is that, whatever an outdated declaration says."""
    declared = _DECLARED_ENCODING.match(raw)
    for encoding in ("utf-8", declared[1].decode() if declared else "utf-8", "cp1252"):
        with suppress(ValueError, LookupError):
            raw.decode(encoding).encode()
            return encoding
    return "latin-1"


class Source:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data

    @lazy
    def _line_starts(self) -> list[int]:
        return list(accumulate([len(line) + 1 for line in self.data.split(b"\n")], initial=0))

    @lazy
    def mentions_testworth(self) -> bool:
        return b"testworth" in self.data.lower()

    @property
    def line_count(self) -> int:
        return len(self._line_starts) - 1

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def start_of(self, line: int) -> int:
        return self._line_starts[line - 1]

    def line(self, number: int) -> str:
        if not 1 <= number <= self.line_count:
            return ""
        return self.text(self._line_starts[number - 1], self._line_starts[number] - 1)

    def text(self, start: int, end: int) -> str:
        return self.data[start:end].decode(errors="replace")


class Parsed:
    def __init__(self, source: Source, tree: "tree_sitter.Tree", statements: list[Node]) -> None:
        self.source, self.tree, self.statements = source, tree, statements

    def drop_tree(self, parse_again: Callable[[], "tree_sitter.Tree"]) -> None:
        self._parse_again = parse_again
        del self.tree

    @lazy
    def tree(self) -> "tree_sitter.Tree":
        return self._parse_again()

    @lazy
    def errors(self) -> list[tuple[int, int]]:
        """The spans that did not parse."""
        spans, stack = [], [self.tree.root_node]
        while stack:
            node = stack.pop()
            if node.is_error or node.is_missing:
                spans.append((node.start_byte, node.end_byte))
            elif node.has_error:
                stack += [child for child in node.children if child.has_error]
                if not any(child.has_error for child in node.children):
                    spans.append((node.start_byte, node.end_byte))
        return sorted(spans)

    def names(self, start: int, end: int, with_types: bool = False) -> set[str]:
        """The variables that a span names, in parts that lowering drops as well."""
        kinds = _VARIABLES + _TYPES if with_types else _VARIABLES
        named = (token for token in self.tokens(start, end) if token.type in kinds)
        return {self.source.text(token.start_byte, token.end_byte) for token in named}

    def tokens(self, start: int, end: int) -> Iterator["tree_sitter.Node"]:
        """Those of a span, less comments."""
        stack = [self.tree.root_node.descendant_for_byte_range(start, end) or self.tree.root_node]
        while stack:
            node = stack.pop()
            if node.child_count and not _is_text(node):
                stack += [kid for kid in reversed(node.children) if kid.start_byte < end and start < kid.end_byte]
            elif not node.is_extra:
                yield node

    def comments(self, start: int, end: int) -> list[tuple[int, str]]:
        """The offset and text of each comment in a span. A look-alike inside a string is no comment."""
        found = {}
        for match in _COMMENT_START.finditer(self.source.data, start, end):
            node = self.tree.root_node.descendant_for_byte_range(match.start(), match.end())
            if node is not None and node.type.endswith("comment"):
                found[node.start_byte] = self.source.text(node.start_byte, node.end_byte)
        return list(found.items())


def _is_text(node: "tree_sitter.Node") -> bool:
    """Its children leave most of it out."""
    return node.type == "string_content" or (node.type == "format_specifier" and not node.named_child_count)
