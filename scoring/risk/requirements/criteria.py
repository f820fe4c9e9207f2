"""Acceptance criteria: Markdown is rewritten as plain Gherkin, which the official parser then reads."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from scoring.risk.requirements.inputs import invalid
from scoring.risk.requirements.markdown import Line
from scoring.risk.requirements.statements import DASHES, STEPS, statements

_BLOCKS = {
    "scenarioOutline": "Scenario Outline",
    "scenario": "Scenario",
    "examples": "Examples",
    "background": "Background",
    "feature": "Feature",
    "rule": "Rule",
}
_KINDS = {"Context": "given", "Action": "when", "Outcome": "then"}


@dataclass(frozen=True, slots=True)
class Passage:
    line: int
    text: str
    kind: str = ""  # for a step: given, when or then, which an And takes from the step before it


@dataclass(frozen=True, slots=True)
class Criterion:
    name: str
    line: int
    passages: tuple[Passage, ...]  # its title, steps and table cells; the first also holds the background's
    complete: bool  # has an outcome, and something that leads to it


def read_criteria(lines: Sequence[Line], language: str) -> list[Criterion]:
    from gherkin.errors import CompositeParserException
    from gherkin.parser import Parser

    source = _Rewriter(language).rewrite(lines)
    try:
        document: Any = Parser().parse("\n".join(passage.text for passage in source))
    except CompositeParserException as errors:
        error = errors.errors[0]
        where = source[min(error.location["line"], len(source)) - 1]
        cause = str(error).partition("): ")[2]
        raise invalid("The acceptance criteria are not valid Gherkin", f"Line {where.line}: {cause}.") from errors

    def passages(nodes: list[Any], field: str) -> list[Passage]:
        found, kind = [], ""
        for node in nodes:
            kind = _KINDS.get(node.get("keywordType"), kind)
            found.append(Passage(source[node["location"]["line"] - 1].line, node[field], kind))
        return [passage for passage in found if passage.text]

    criteria: list[Criterion] = []
    background: list[Any] = []
    given: set[str] = set()
    for child in document["feature"]["children"]:
        if "background" in child:
            background = child["background"]["steps"]
            given = {step["keywordType"] for step in background} - {"Outcome"}
            continue
        scenario = child["scenario"]
        kinds = given | {step["keywordType"] for step in scenario["steps"]}
        complete = "Outcome" in kinds and bool(kinds & {"Context", "Action"})
        steps = scenario["steps"]
        if complete:
            steps, background = background + steps, []  # as evidence, it needs to stand only once
        rows = [row for step in steps for row in step.get("dataTable", {}).get("rows", ())]
        rows += [row for examples in scenario["examples"] for row in examples["tableBody"]]
        cells = [cell for row in rows for cell in row["cells"]]
        criteria.append(
            Criterion(
                scenario["name"] or " ".join(step["text"] for step in scenario["steps"])[:120],
                source[scenario["location"]["line"] - 1].line,
                (*passages([scenario], "name"), *passages(steps, "text"), *passages(cells, "value")),
                complete,
            )
        )
    return criteria


class _Rewriter:
    """Writes one English Gherkin feature, and remembers the line that each of its lines came from."""

    def __init__(self, language: str) -> None:
        from gherkin.dialect import DIALECTS

        dialects: Any = DIALECTS
        if language not in dialects:
            raise invalid("The Gherkin language is unknown", f"Gherkin has no language {language!r}.")
        self._keywords = {
            keyword.strip().lower(): kind
            for dialect in (dialects["en"], dialects[language])
            for kind in (*reversed(STEPS), *_BLOCKS)
            for keyword in dialect[kind]
            if keyword != "* "
        }
        self._step = re.compile(rf"({self._any_of(STEPS)})(?:[\s:,]+|(?<=[^\0-\u024f])|(?<='))(.+)", re.I)
        self._block = re.compile(rf"({self._any_of(_BLOCKS)})(?:[ #]*\d[\d.]*)?\s*(?:[:.){DASHES}]\s*(.*))?", re.I)
        self._out = [Passage(1, "Feature:")]
        self._kinds: list[str] = []  # of the open scenario's steps
        self._open = ""  # the block that is open, or "untitled" for a scenario that its first step began
        self._title: Passage | None = None  # a line that titles a scenario, if steps follow it

    def _any_of(self, kinds: Sequence[str] | dict[str, str]) -> str:
        keywords = [keyword for keyword, kind in self._keywords.items() if kind in kinds]
        return "|".join(map(re.escape, sorted(keywords, key=len, reverse=True)))

    def rewrite(self, lines: Sequence[Line]) -> list[Passage]:
        after_step = False
        for line, text, opens in statements(lines, self._keywords):
            step = self._step.fullmatch(text)
            if block := self._block.fullmatch(text):
                self._add_block(line, self._keywords.get(block[1].lower(), "scenario"), block[2] or "")
            elif step and (opens or not (line.heading and self._kinds)):
                self._add_step(line, self._keywords.get(step[1].lower(), "and"), step[2], opens)
            elif text and not text.startswith("@"):
                self._add_text(line, text, after_step)
            after_step = step is not None and self._out[-1].line == line.number
        return self._out

    def _add_text(self, line: Line, text: str, after_step: bool) -> None:
        if text.startswith("|"):
            if self._out[-1].text.startswith(("|", "Examples", *map(str.title, STEPS))):
                self._out.append(Passage(line.number, text))
        elif after_step and not (line.heading or line.item or line.rest or text[0] == '"'):
            self._out[-1] = Passage(self._out[-1].line, f"{self._out[-1].text} {text}")  # a wrapped step
        elif line.heading or line.item or line.label or not self._title:
            self._title = Passage(line.number, text)

    def _add_block(self, line: Line, kind: str, title: str) -> None:
        self._title = None
        if kind == "examples" and self._open not in ("", "background"):
            self._out.append(Passage(line.number, "Examples:"))
            return
        if self._open and not self._kinds and self._out[-1].text.startswith("Scenario") and kind.startswith("scenario"):
            previous = self._out[-1]
            if previous.text.partition(":")[2].strip() in ("", title):  # a heading, and the scenario under it
                self._out.pop()
        self._kinds = []
        if kind in ("feature", "rule", "examples"):
            self._open = ""
            return
        self._open = kind
        # Gherkin allows one background, before every scenario. A later one is read as an incomplete scenario.
        keyword = "Scenario" if kind == "background" and len(self._out) > 1 else _BLOCKS[kind]
        self._out.append(Passage(line.number, f"{keyword}: {title}"))

    def _add_step(self, line: Line, kind: str, text: str, opens: bool) -> None:
        leads = kind in ("given", "when")
        # Under a `Scenario:` line, a second round of steps belongs to it unless a title or a gap sets it apart.
        apart = self._open == "untitled" or line.number > self._out[-1].line + 1
        starts_again = (
            "then" in self._kinds and leads and (opens or self._title is not None or (kind == "given" and apart))
        )
        if self._open == "background" and self._kinds and leads and self._title:
            starts_again = True
        if not self._open or starts_again:
            if not leads:
                return
            title = self._title or Passage(line.number, "")
            self._out.append(Passage(title.line, f"Scenario: {title.text}"))
            self._open, self._kinds = "untitled", []
        self._title = None
        self._kinds.append(kind)
        self._out.append(Passage(line.number, f"{kind.title()} {text}"))
