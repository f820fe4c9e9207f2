"""What acceptance criteria act on, as against what they mention in passing."""

import re
from collections.abc import Iterator, Sequence

from scoring.common.words import first_mention, stems, word_set
from scoring.risk.requirements.criteria import Criterion, Passage

_APPEARANCE = sorted(
    word_set(
        """colour color blue red green yellow orange purple pink black white grey gray navy teal font typeface bold
        italic underline uppercase align alignment centred centered margin padding spacing indent border contrast theme
        style styling css layout icon logo heading px pixel readable legible wording spelling spelt typo"""
    )
)
_HEX_COLOUR = re.compile(r"#[0-9a-f]{3,8}\b|\dpx\b", re.I)
_LEFT_ALONE = re.compile(r"\b(?:unchanged|unaffected|the same|as before|not change|keeps? (?:its|their))\b", re.I)
# In "the billing page", billing says where.
_PLACE = re.compile(
    r"\b\w+(?:'s)? (?:page|screen|tab|menu|heading|header|footer|title|banner|icon|logo|tooltip|label|sidebar|faq)s?\b",
    re.I,
)
_REFERS_BACK = re.compile(r"\b(?:it|its|them|this|that one)\b", re.I)
_SAYS_LITTLE = frozenset(stems("the and with has have are who their that for user customer reader member visitor"))
_FILLER = re.compile(r"\b(?:the|an?|my|our|your|his|her|its|their|is|are|be|been|gets?)\s", re.I)
_ALL_DELETED = re.compile(r"\b(?:all|every) (?:\w+ ){1,4}?deleted\b", re.I)


def acting_passages(criteria: Sequence[Criterion]) -> list[Passage]:
    """None of a criterion that is about looks, and of its set-up only what a later step comes back to."""
    restyles = any(_is_cosmetic(criterion, tolerant=False) for criterion in criteria)
    acting = (criterion for criterion in criteria if not _is_cosmetic(criterion, tolerant=restyles))
    return list(dict.fromkeys(passage for criterion in acting for passage in _acting(criterion)))


def readings(text: str) -> str:
    """The text without its places, and again without its small words, so that "deletes their account" is a phrase."""
    text = _PLACE.sub(" . ", text)
    return f"{text} ; {_ALL_DELETED.sub('delete all', _FILLER.sub('', text))}"


def _is_cosmetic(criterion: Criterion, tolerant: bool) -> bool:
    """A change of looks usually adds that all else stays as it is."""
    outcomes = (passage.text for passage in criterion.passages if passage.kind == "then")
    clauses = [clause for text in outcomes for clause in re.split(r";| and (?=(?:\S+ ){2})", text)]
    return all(
        first_mention(clause, _APPEARANCE) or _HEX_COLOUR.search(clause) or (tolerant and _LEFT_ALONE.search(clause))
        for clause in clauses
    )


def _acting(criterion: Criterion) -> Iterator[Passage]:
    later = " ".join(passage.text for passage in criterion.passages if passage.kind in ("when", "then"))
    words = {word for word in stems(later) if len(word) > 2} - _SAYS_LITTLE
    for passage in criterion.passages:
        if passage.kind != "given" or _REFERS_BACK.search(later) or not words.isdisjoint(stems(passage.text)):
            yield passage
