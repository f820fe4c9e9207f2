"""Where in GitHub's patch a comment may sit. One bad anchor would fail a whole review."""

from collections.abc import Iterable
from functools import cache

from unidiff.errors import UnidiffParseError
from unidiff.patch import Hunk, PatchSet

from handlers.cases import Case
from handlers.ports import Comparison, Span
from handlers.proposals import Proposal
from scoring.report.changes import Place, Side


class Diff:
    def __init__(self, comparison: Comparison) -> None:
        self.paths = {change.path for change in comparison.changes if change.path}
        # GitHub files both sides of a renamed file under its new name.
        self._renamed = {each.old_path: each.path for each in comparison.changes if each.old_path and each.path}
        self._hunks = cache(lambda path: _parse(comparison.patches.get(path, "")))

    def anchor(self, case: Case) -> Place | None:
        if case.proposal:
            span = self._on_test(case.proposal)
            return Place(case.file, Side.HEAD, *span) if span else None
        return self.on_changed_lines(case.at) or self._near(case.at)

    def on_changed_lines(self, place: Place) -> Place | None:
        """The lines of `place` that its first hunk adds, or on the base's side removes."""
        path = self._path(place)
        for hunk in self._hunks(path):
            if lines := [line for line in _changed(hunk, place.side) if place.start_line <= line <= place.end_line]:
                return Place(path, place.side, lines[0], lines[-1])
        return None

    def shows(self, path: str) -> bool:
        return bool(self._hunks(path))

    def splits_edit(self, case: Case) -> bool:
        """Whether a removed line stands between the lines that its suggestion would replace."""
        if not (edit := case.proposal and case.proposal.edit):
            return False
        for hunk in self._hunks(case.file):
            following = hunk.target_start
            for line in hunk:
                if line.is_removed and edit.start_line < following <= edit.end_line:
                    return True
                following = line.target_line_no + 1 if line.target_line_no else following
        return False

    def _path(self, place: Place) -> str:
        return self._renamed.get(place.file, place.file) if place.side is Side.BASE else place.file

    def _on_test(self, proposal: Proposal) -> Span | None:
        """The lines that a suggestion would replace, else the line of the test nearest to the finding."""
        test, edit = proposal.test, proposal.edit
        hunks = [_shown(hunk) for hunk in self._hunks(test.file)]
        wanted = [(edit.start_line, edit.end_line)] if edit else []
        if proposal.removes:
            wanted.append((test.start_line, test.end_line))
        for start, end in wanted:
            if any(start in hunk and end in hunk for hunk in hunks):
                return start, end
        shown = [line for line in range(test.start_line, test.end_line + 1) if any(line in hunk for hunk in hunks)]
        nearest = _nearest(shown, proposal.line)
        return None if nearest is None else (nearest, nearest)

    def _near(self, place: Place) -> Place | None:
        path = self._path(place)
        for side in (place.side, *Side):
            lines = [_shown(hunk) if side is Side.HEAD else _changed(hunk, side) for hunk in self._hunks(path)]
            if nearest := _nearest((line for some in lines for line in some), place.start_line):
                return Place(path, side, nearest, nearest)
        return None


def _parse(patch: str) -> list[Hunk]:
    try:
        # A fixed header, because unidiff trips on unusual names and a bare patch has none.
        return [hunk for file in PatchSet(f"--- a/f\n+++ b/f\n{patch}\n") for hunk in file]
    except UnidiffParseError:
        return []


def _shown(hunk: Hunk) -> range:
    return range(hunk.target_start, hunk.target_start + hunk.target_length)


def _changed(hunk: Hunk, side: Side) -> list[int]:
    if side is Side.BASE:
        return [line.source_line_no for line in hunk if line.is_removed and line.source_line_no]
    return [line.target_line_no for line in hunk if line.is_added and line.target_line_no]


def _nearest(lines: Iterable[int], wanted: int) -> int | None:
    return min(lines, key=lambda line: abs(line - wanted), default=None)
