"""A file being edited. Lines that no edit touches keep their bytes."""

import codecs
import re

from scoring.report import Edit
from scoring.syntax.source import encoding_of

_MARKS = {codecs.BOM_UTF8: "", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class Draft:
    def __init__(self, raw: bytes) -> None:
        """Raises ValueError for bytes that would not be written back as they are."""
        self._mark = next(filter(raw.startswith, _MARKS), b"")
        body = raw.removeprefix(self._mark)
        self._encoding = _MARKS.get(self._mark) or encoding_of(body)
        self._lines: list[str] = _LINE.findall(body.decode(self._encoding))
        if self.encoded() != raw:
            raise ValueError(self._encoding)

    def encoded(self) -> bytes:
        return self._mark + "".join(self._lines).encode(self._encoding)

    def apply(self, edits: list[Edit]) -> None:
        """Their line numbers are all from before the first of them, and none overlaps another."""
        for edit in sorted(edits, key=lambda edit: -edit.start_line):
            start, end = edit.start_line - 1, edit.end_line
            if edit.lines:
                inner, last = _ending(self._lines[start]) or _ending(self._lines[0]), _ending(self._lines[end - 1])
                self._lines[start:end] = [*(line + (inner or "\n") for line in edit.lines[:-1]), edit.lines[-1] + last]
            else:
                self._delete(start, end)

    def _delete(self, start: int, end: int) -> None:
        """Of the blank lines above and below, those stay that set apart what is left."""
        lines, above, below = self._lines, start, end
        while above and lines[above - 1].isspace():
            above -= 1
        while below < len(lines) and lines[below].isspace():
            below += 1
        depth = _depth(lines[start])
        is_first = not above or _depth(lines[above - 1]) < depth
        if below == len(lines) or (not above and not start):
            start, end = above, below
        elif _depth(lines[below]) < depth or (not is_first and below - end > start - above):
            start = above
        else:
            end = below
        del lines[start:end]


def _ending(line: str) -> str:
    return "\r\n" if line.endswith("\r\n") else "\n" if line.endswith("\n") else ""


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
