"""What a change takes out of the product's text."""

from collections import Counter
from collections.abc import Collection
from itertools import pairwise

from scoring.changes.marks import tokens
from scoring.common.classes import lazy

REWORK = 3  # lines; where a file loses fewer, one that was only edited may be a slip, and excuses nothing
GROWTH = 10  # lines; a slip seldom adds so many
_MOST_ADDED, _MOST_WORDS = 300, 40


class Cut:
    """One changed file."""

    def __init__(self, path: str, old: str, new: str, went: Collection[str]) -> None:
        """`went` has the lines of which the changed files now hold fewer, without their indentation."""
        self.path, self.old, self.new, self._went = path, old, new, went

    @lazy
    def lines(self) -> dict[str, bool]:
        """Those that lost words, each with whether it went outright, as against being edited. None only moved."""
        old = self.old.split("\n")
        added = [set(tokens(line)) for line in sorted(set(self.new.split("\n")) - set(old))[:_MOST_ADDED]]
        fewer = Counter(map(str.strip, old)) - Counter(map(str.strip, self.new.split("\n")))
        gone = {line: set(tokens(line)) for line in fewer if line in self._went}
        left = {
            line: max((len(words & one) for one in added), default=0) / len(words)
            for line, words in gone.items()
            if words
        }
        return {line: share < 0.5 for line, share in left.items() if share < 1}

    @property
    def growth(self) -> int:
        return self.new.count("\n") - self.old.count("\n")

    @lazy
    def _words(self) -> set[object]:
        went = (line for line, outright in self.lines.items() if outright or len(self.lines) >= REWORK)
        found = tokens("\n".join(went))
        return {*found, *pairwise(found)}

    def had(self, mark: str) -> bool:
        """Its one word, or two of its words in a row, stood in the lines that went."""
        words = tokens(mark)[:_MOST_WORDS]
        return not self._words.isdisjoint(words if len(words) == 1 else pairwise(words))
