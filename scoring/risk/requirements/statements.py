"""One Gherkin keyword to a statement, also where a criterion is a single sentence or a table's row."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from scoring.risk.requirements.markdown import BREAK, Line

STEPS = ("given", "when", "then", "and", "but")
DASHES = r"\-\u2013\u2014"
_NUMBERED = r"(?:AC|CA|criterion|criteria|acceptance criterion)[ #-]*\d[\d.]*"
_TITLE = rf"(?:(.{{1,200}}?)\s*[:.;{DASHES}]\s+)??"
_THREE_STEPS = re.compile(rf"{_TITLE}(?>(given\b.+?)\b(?=when\b))(when\b.+?)\b(then\b.+)", re.I)
_TWO_STEPS = re.compile(rf"(?!scenario\W+(?:given|when)\b){_TITLE}((?:given|when)\b.+?)\b(then\b.+)", re.I)
_STEP = re.compile(rf"(?:{'|'.join(STEPS)})\b", re.I)


class Statement(NamedTuple):
    line: Line
    text: str
    opens: bool = False  # it is the first step of a criterion that is whole on its line


def statements(lines: Sequence[Line], keywords: Mapping[str, str]) -> Iterator[Statement]:
    """`keywords` gives the kind of each keyword, in the file's language."""
    columns: list[str] = []
    quoted = False
    for at, line in enumerate(lines):
        quoted ^= line.text.count('"""') == 1
        if quoted or '"""' in line.text or re.fullmatch(r"\|[ :|]*-[ :|-]*", line.text):
            continue
        cells = [cell.strip() for cell in line.text.strip("|").split("|")] if line.text.startswith("|") else []
        kinds = [keywords.get(cell.lower(), "") for cell in cells]
        if "then" in kinds and {"given", "when"} & set(kinds):
            columns = kinds
        elif cells and columns:
            yield from _by_columns(line, list(zip(columns, cells, strict=False)))
        elif cells:
            yield from _in_a_cell(line, cells, keywords)
        else:
            columns = []
            stands_alone = not any(_is_one_step(other.text) for other in lines[max(at - 1, 0) : at + 2])
            yield from _in_a_sentence(line, line.text, keywords, stands_alone)


def _is_one_step(text: str) -> bool:
    return bool(_STEP.match(text)) and not _TWO_STEPS.match(text)


def _by_columns(line: Line, cells: list[tuple[str, str]]) -> Iterator[Statement]:
    yield Statement(line, "Scenario: " + " ".join(cell for kind, cell in cells if kind not in STEPS))
    yield from (Statement(line, f"{kind} {cell}") for kind, cell in cells if kind in STEPS and cell)


def _in_a_cell(line: Line, cells: list[str], keywords: Mapping[str, str]) -> list[Statement]:
    for cell in cells:
        found = _in_a_sentence(line, cell, keywords, stands_alone=True)
        if steps := [each for each in found if len(found) > 1 and not each.text.startswith("Scenario")]:
            titles = [*(other for other in cells if other != cell), *(each.text[9:] for each in found[: -len(steps)])]
            return [Statement(line, "Scenario: " + " ".join(titles)), *steps]
    return [Statement(line, line.text)]  # a step's own table


def _in_a_sentence(line: Line, text: str, keywords: Mapping[str, str], stands_alone: bool) -> list[Statement]:
    goes_on = re.match(r"(?:when|then|and|but)\b", text, re.I)
    sentence = (not goes_on and _THREE_STEPS.match(text)) or (stands_alone and _TWO_STEPS.match(text))
    if sentence and not re.match(r"(?:then|and|but)\b", text, re.I):
        title, *steps = sentence.groups()
    else:
        title, steps = "", _at_breaks(text, keywords)
    if len(steps) > 1:
        heading = [Statement(line, f"Scenario: {re.sub(r'(?i)^scenario[ :]*', '', title)}")] if title else []
        return [*heading, *(Statement(line, step.strip(" ,;"), at == 0) for at, step in enumerate(steps))]
    if numbered := re.match(rf"{_NUMBERED}[\s:.){DASHES}]*(.*)", text, re.I):
        text = numbered[1] if numbered[1].lower().startswith("scenario") else f"Scenario: {numbered[1]}"
    return [Statement(line, text)]


def _at_breaks(text: str, keywords: Mapping[str, str]) -> list[str]:
    """For steps in any language that only line breaks set apart."""
    pieces = text.split(BREAK)
    kinds = [keywords.get(piece.partition(" ")[0].lower().rstrip(":")) for piece in pieces]
    return pieces if "then" in kinds and all(kinds) else [text]
