"""Sentences that quote a repository, with our words and the quoted text kept apart so that each output can escape."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

QUOTE_LIMIT = 90


@dataclass(frozen=True, slots=True)
class Prose:
    """Our words, with a `{}` for each quote. Text from a repository goes in `quotes`, never in `template`."""

    template: str
    quotes: tuple[str, ...] = ()

    def render(self, words: Callable[[str], str], quote: Callable[[str], str]) -> str:
        first, *rest = map(words, self.template.split("{}"))
        return first + "".join(map("".join, zip(map(quote, self.quotes), rest, strict=True)))

    def __str__(self) -> str:
        if not self.quotes:
            return self.template
        pieces = [""] * (2 * len(self.quotes) + 1)
        pieces[::2], pieces[1::2] = self.template.split("{}"), self.quotes
        return "`".join(pieces)


@lru_cache(maxsize=5_000)  # the tests of one function get the same sentences
def say(template: str, *quotes: str) -> Prose:
    """Prose whose quotes are folded to one short line each."""
    return Prose(template, tuple(map(_folded, quotes)))


def _folded(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= QUOTE_LIMIT else text[: QUOTE_LIMIT - 1] + "…"


def join(parts: Iterable[Prose], separator: str = " ") -> Prose:
    templates, quotes = [], list[str]()
    for part in parts:
        templates.append(part.template)
        quotes += part.quotes
    return Prose(separator.join(templates), tuple(quotes))
