"""Looking for a list of words in identifiers and short texts."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from scoring.common.classes import lazy
from scoring.common.words import Term, stems

_FEW = 16


class Terms:
    """Words, and phrases joined by `_`."""

    def __init__(self, terms: str) -> None:
        self.source = terms
        self._alone = Lexicon([self])
        self.within = lru_cache(maxsize=20_000)(self._within)

    @lazy
    def _roots(self) -> list[str]:
        """Of a short list, what every form of each word starts with. Most texts hold none, and need not be split."""
        words = self._alone.by_first_word
        return [word.removesuffix("y").removesuffix("z") for word in words] if len(words) <= _FEW else [""]

    def may_be_in(self, text: str) -> bool:
        """Cheap, and right when it says no."""
        return any(map(text.lower().__contains__, self._roots))

    def _within(self, text: str) -> bool:
        return self.may_be_in(text) and bool(self._alone.found_in(text))


class Lexicon:
    """Several lists, searched in one pass."""

    def __init__(self, lists: Iterable[Terms]) -> None:
        self._lists = tuple(lists)

    @lazy
    def by_first_word(self) -> dict[str, list[tuple[Term, Terms]]]:
        index = defaultdict[str, list[tuple[Term, Terms]]](list)
        for terms in self._lists:
            for words in map(stems, terms.source.split()):
                index[words[0]].append((words, terms))
        return dict(index)

    def found_in(self, text: str) -> set[Terms]:
        words, index = stems(text), self.by_first_word
        if index.keys().isdisjoint(words):
            return set()
        entries = ((at, entry) for at, word in enumerate(words) for entry in index.get(word, ()))
        return {terms for at, (term, terms) in entries if words[at : at + len(term)] == term}
