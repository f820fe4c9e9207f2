"""Splitting Markdown as people write it into a requirement's sections.

A CommonMark parser would not help: authors make headings from bold text, numbers and plain labels.
"""

import html
import re
import unicodedata
from dataclasses import dataclass, replace
from enum import Enum, auto

LINE_LIMIT = 2_000
BREAK = "; "  # what a `<br>` inside a line becomes
_PLAIN_HEADING = 7  # ranks below `######`


class Section(Enum):
    OTHER = auto()
    STORY = auto()
    CRITERIA = auto()
    RULES = auto()
    QUESTIONS = auto()


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    text: str  # without Markdown's marks
    section: Section
    heading: bool = False
    item: bool = False  # starts a list item
    label: str = ""  # what stands before a colon or a dash, in bold or in the first cell; a heading's whole text
    rest: str = ""


_TITLES = {
    Section.QUESTIONS: r"(?:\w+ ){0,3}questions?(?: \w+){0,3}|(?:validation )?refinements?",
    Section.STORY: r"(?:\w+ ){0,2}user ?stor(?:y|ies)(?: \w+){0,2}|story",
    Section.CRITERIA: r"(?:\w+ ){0,2}acceptance (?:criteria|criterion|scenarios|tests)(?: \w+){0,3}"
    r"|(?:gherkin |bdd )?(?:criteria|scenarios)",
    Section.RULES: r"(?:\w+ ){0,3}validation rules?(?: \w+){0,3}|non ?functional \w+|validations?",
}
_FENCE = re.compile(r"\s*(?:>\s*)*(?:```|~~~)[^`]*$")
_RULER = re.compile(r"\s*(={3,}|-{3,})\s*")
_LEAD = re.compile(r"(?:\s*(?:>|[-*+•–](?=\s)|\(?\d{1,3}(?:\.\d{1,3})*[.)](?=\s)|\d\.\d+(?=\s)|\[[ xX]\]))*\s*")  # noqa: RUF001
_MARKS = re.compile(r"\*+|`+|(?<!\w)_+|(?<!_)_+(?!\w)|</?(?:b|i|em|strong|u|p|ul|ol|summary|details) ?/?>|\\$", re.I)
_BREAKS = re.compile(r"(?:</?(?:br|li) ?/?>\s*(?:[-*\u2022] )?)+", re.I)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{}~])")  # not a pipe, which a table's cell still needs escaped
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()\s]*\)")
_FIRST_STEP = re.compile(r"(?:given|when)\b(?!.*\?$)", re.IGNORECASE)
_SEPARATOR = re.compile(r":|\s[-–—]\s|—|\|")  # noqa: RUF001
_STEP = re.compile(r"(?:given|when|then|and|but|scenario|feature|as an?)\b", re.IGNORECASE)


def plain(raw: str) -> str:
    pieces = (piece.strip() for piece in _BREAKS.split(_LINK.sub(r"\1", raw[:LINE_LIMIT])))
    text = _MARKS.sub("", BREAK.join(filter(None, pieces))).replace("|; ", "| ").replace("; |", " |").strip()
    text = re.sub(r"^#+|(?<=\s)#+$", "", _without_lead(text))
    return " ".join(_without_lead(text).split())


def _without_lead(text: str) -> str:
    text = _LEAD.sub("", text, count=1)
    while text and (unicodedata.category(text[0]) in ("So", "Mn", "Cf") or text[0] == " "):  # emoji
        text = text[1:]
    return text


def read_lines(text: str) -> list[Line]:
    """Every line with its section. Fences, rulers and comments are blank."""
    raws = [_decoded(raw[:LINE_LIMIT]) for raw in without_comments(text).split("\n")]
    reader = _Reader()
    return [reader.read(at + 1, raw, raws[at + 1 : at + 4]) for at, raw in enumerate(raws)]


def _decoded(raw: str) -> str:
    """Editors that export Markdown write `RF\\-012` and `&nbsp;`."""
    raw = re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), _ESCAPE.sub(r"\1", raw))
    return unicodedata.normalize("NFKC", raw).replace("\n", " ")


class _Reader:
    def __init__(self) -> None:
        self._section, self._level, self._fenced = Section.OTHER, _PLAIN_HEADING, False

    def read(self, number: int, raw: str, below: list[str]) -> Line:
        self._fenced ^= bool(_FENCE.match(raw))
        if _FENCE.match(raw) or _RULER.fullmatch(raw):
            raw = ""
        words = plain(raw)
        if self._fenced and raw.lstrip().startswith("#") and _section_named(words) is None:
            words = words if words.lower().startswith("language") else ""  # a Gherkin comment
        level = _heading_level(raw, "".join(below[:1])) if words and not self._fenced else None
        label, rest = _split_label(raw, words, level is not None)
        line = Line(number, words, self._section, level is not None, _is_item(raw), label, rest)
        if (named := self._opened_by(line, raw)) and not self._titles_a_scenario(named, level, below):
            self._enter(named, level)
            return Line(number, plain(rest), named, heading=not rest)
        if level and level <= self._level and not _continues(self._section, words, self._level):
            self._section, self._level = Section.OTHER, _PLAIN_HEADING
        return replace(line, section=self._section)

    def _opened_by(self, line: Line, raw: str) -> Section | None:
        is_inline = bool(line.rest) and not line.heading
        if is_inline and line.item and "**" not in raw:
            return None
        named = _section_named(line.label or line.text)
        # A question about a section does not open it.
        return None if is_inline and Section.QUESTIONS in (named, self._section) else named

    def _titles_a_scenario(self, named: Section, level: int | None, below: list[str]) -> bool:
        """A scenario may be called "Security questions" or "Validation"."""
        if self._section != Section.CRITERIA or named == Section.CRITERIA or (level and level <= self._level):
            return False
        following = next(filter(None, (plain(raw) for raw in below if not _FENCE.match(raw))), "")
        return bool(_FIRST_STEP.match(following)) or following.lower().startswith("scenario")

    def _enter(self, named: Section, level: int | None) -> None:
        if named != self._section:
            self._level = level or _PLAIN_HEADING
        elif level:
            self._level = min(level, self._level)
        self._section = named


def without_comments(text: str) -> str:
    kept, *pieces = text.split("<!--")
    parts = [kept]
    for piece in pieces:
        comment, closed, after = piece.partition("-->")
        parts.append("\n" * comment.count("\n") + after if closed else piece)
    return "".join(parts)


def _continues(section: Section, heading: str, section_level: int) -> bool:
    """Whether a heading that does not rank below its section's is part of it all the same."""
    if section == Section.CRITERIA and re.match(
        r"(?:scenario|background|feature|rule|example|ac|criterion)", heading, re.I
    ):
        return True
    return section_level == _PLAIN_HEADING and section != Section.STORY


def _is_item(raw: str) -> bool:
    lead = _LEAD.match(raw)
    return bool(lead and lead[0].strip(" \t>"))


def _heading_level(raw: str, below: str) -> int | None:
    if hashes := re.match(r"\s*(#{1,6})(?!#)", raw):
        return len(hashes[1])
    short = len(raw.split()) <= 8 and not _STEP.match(plain(raw))
    if short and (ruler := _RULER.fullmatch(below)) and not raw.lstrip().startswith(("-", "*  ", "* ", "|")):
        return 1 if ruler[1][0] == "=" else 2
    return None


def _split_label(raw: str, words: str, heading: bool) -> tuple[str, str]:
    label, *rest = _SEPARATOR.split(words.lstrip("| "), maxsplit=1)
    if rest and len(label.split()) <= 6:
        return label.strip(), rest[0].strip(" |")
    if bold := re.match(r"(?:\*\*|__)(.+?)(?:\*\*|__)(.*)", _LEAD.sub("", raw, count=1)):
        return plain(bold[1]), plain(bold[2])
    return (words, "") if heading or len(words.split()) <= 4 else ("", "")


def _section_named(label: str) -> Section | None:
    if _STEP.match(label) or label.endswith("?"):
        return None
    label = re.sub(r"\([^()]*\)|^(?:[IVX]+|[A-Z])[.)]\s", "", label)
    name = " ".join(re.findall(r"[a-z]+", label.lower()))
    return next((section for section, title in _TITLES.items() if re.fullmatch(title, name)), None)
