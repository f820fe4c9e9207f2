"""Matching keywords against prose and identifiers alike: `savedCards`, `saved_card` and "Saved cards" are one term."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

Term = tuple[str, ...]

_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# Scripts written without spaces match character by character.
_WORD = r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+"  # slow to compile, and seldom needed
_ASCII_WORD = re.compile(r"[a-z0-9]+|[A-Z]+?(?=[A-Z][a-z]{2})|[A-Z]+[a-z0-9]*")
_ISE = re.compile(r"(?<=\w{3})is(?=(?:e|es|ed|ing|ation|er)$)")
_ENDINGS = (("ies", "y"), ("ied", "y"), ("sses", "ss"), ("ss", "ss"), ("us", "us"), ("ing", ""), ("ed", ""), ("s", ""))
# Cut down, these would be taken for other words: billing is not a bill, nor a setting a set.
_KEPT_WHOLE = frozenset({"billing", "setting", "rating", "accounting", "padding", "ordering", "signing", "positioning"})

_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[_\W]+")
_ASCII_PART = re.compile(r"[a-z0-9]+|[A-Z]+?(?=[A-Z][a-z])|[A-Z]+[a-z0-9]*")  # the same, several times faster


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


@lru_cache(maxsize=20_000)
def words(text: str) -> str:
    """`doesNotThrow` and `does_not_throw` both give `does not throw`."""
    if text.isascii():
        return " ".join(_ASCII_PART.findall(text.replace("'", ""))).lower()
    return _WORD_BREAK.sub(" ", text.replace("'", "").replace("\N{RIGHT SINGLE QUOTATION MARK}", "")).lower().strip()


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Drops English inflection only. A full stemmer would also join `author` with `authorize`."""
    word = word.casefold()
    word = _ISE.sub("iz", word) if "is" in word else word
    if word.removesuffix("s") in _KEPT_WHOLE:
        return word.removesuffix("s")
    for ending, replacement in _ENDINGS if word.endswith(("s", "d", "g")) else ():
        if word.endswith(ending) and len(word) - len(ending) + len(replacement) >= 3:
            word = word[: -len(ending)] + replacement
            if ending in ("ing", "ed") and word[-1] == word[-2] and word[-1] in "bgmnprt":
                word = word[:-1]
            break
    return word[:-1] if word.endswith("e") and len(word) > 4 else word


@lru_cache(maxsize=10_000)
def stems(text: str) -> Term:
    if text.isascii():
        return tuple(map(stem, _ASCII_WORD.findall(text)))
    return tuple(map(stem, re.findall(_WORD, _HUMP.sub(" ", unicodedata.normalize("NFKC", text)))))


def holds(words: Term, term: Term) -> bool:
    if not term:
        return False
    size = len(term)
    if term[0] in words and any(words[at : at + size] == term for at in range(len(words))):
        return True
    return size > 1 and stem("".join(term)) in words  # `log in` is also written `login`


def first_mention(text: str, keywords: Iterable[str]) -> str | None:
    """The first of `keywords` that `text` uses, as whole words in any inflection."""
    by_opener = _by_opener(tuple(keywords))
    found = [
        (position, keyword)
        for words in {stems(text), stems(text.casefold())}  # `PostgreSQL` is also written `postgresql`
        for word in by_opener.keys() & words
        for position, keyword, term in by_opener[word]
        if holds(words, term)
    ]
    return min(found)[1] if found else None


@lru_cache(maxsize=256)
def _by_opener(keywords: tuple[str, ...]) -> dict[str, list[tuple[int, str, Term]]]:
    """Each keyword, with its place in the list and its terms, under the words that a mention of it can start with."""
    found: dict[str, list[tuple[int, str, Term]]] = {}
    for position, keyword in enumerate(keywords):
        for term in filter(None, {stems(keyword), stems(keyword.casefold())}):
            for word in {term[0], stem("".join(term))}:
                found.setdefault(word, []).append((position, keyword, term))
    return found
