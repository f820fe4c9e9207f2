"""Reading a BDD validation file, and naming what it lacks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scoring.risk.requirements.criteria import Criterion, Passage, read_criteria
from scoring.risk.requirements.inputs import Failure, invalid, rf_id_in_name, rf_key
from scoring.risk.requirements.markdown import Line, Section, read_lines
from scoring.risk.requirements.rewriting import as_gherkin

CRITERIA_NEEDED = 5
MAX_LINES = 5_000
RULE_KINDS = {
    "security": r"security",
    "performance": r"performance",
    "accessibility/UX": r"accessibility|a11y|ux|usability|user experience",
    "compliance": r"compliance|regulatory",
    "reliability": r"reliability|resilience",
}
_PLACEHOLDER = re.compile(r"\W*(?:tbd|tbc|todo|to be (?:defined|decided|done))?\W*", re.IGNORECASE)
_NUMBER = re.compile(r"^[A-Z]{1,3}[ -]?\d[\d.]*\W+")
_GHERKIN = re.compile(r"(?:given|then|and|but|scenario|feature|background|when(?!.*,))\b", re.IGNORECASE)
_STORY = re.compile(r"\bas (?:an?|the)\b.+\bI(?: want| need| would like| can|.d like)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Document:
    lines: tuple[Line, ...]  # without the refinement questions
    title: Passage | None
    story: tuple[Passage, ...]
    scenarios: tuple[Criterion, ...]
    rules: dict[str, list[Passage]]

    @property
    def criteria(self) -> list[Criterion]:
        return [scenario for scenario in self.scenarios if scenario.complete]

    @property
    def user_story(self) -> str:
        return " ".join(passage.text for passage in self.story)


def read_document(text: str) -> Document:
    if text.count("\n") > MAX_LINES:
        raise invalid("The requirement file is too large", f"It has more than {MAX_LINES:,} lines.")
    lines = [line for line in read_lines(text) if line.section != Section.QUESTIONS]
    language = next((line.rest for line in lines if line.label == "language" and " " not in line.rest), "en")
    heading = next((line for line in lines if line.text), None)
    title = Passage(heading.number, heading.text) if heading and heading.section == Section.OTHER else None
    criteria = _within(lines, Section.CRITERIA) or [line for line in lines if line.section != Section.RULES]
    return Document(tuple(lines), title, _story(lines), tuple(read_criteria(criteria, language)), _rules(lines))


def _within(lines: Sequence[Line], section: Section) -> list[Line]:
    found = [line for line in lines if line.section == section]
    return found if any(line.text for line in found) else []


def _story(lines: Sequence[Line]) -> tuple[Passage, ...]:
    told = [line for line in _within(lines, Section.STORY) if not re.fullmatch(r"rf[\W_]?id", line.label, re.I)]
    if not told:  # no heading: take the sentence in its usual form, on up to three lines
        for at, line in enumerate(lines):
            run = [each for each in lines[at : at + 3] if each.text and not each.heading]
            if line.text[:3].lower() == "as " and _STORY.match(" ".join(each.text for each in run)):
                told = run
                break
    return tuple(Passage(line.number, line.text) for line in told if not _PLACEHOLDER.fullmatch(line.text))


def _rules(lines: Sequence[Line]) -> dict[str, list[Passage]]:
    rules: dict[str, list[Passage]] = {}
    kinds: list[str] = []
    for line in lines:
        if line.section not in (Section.RULES, Section.OTHER):
            kinds = []
            continue
        named = [kind for kind, names in RULE_KINDS.items() if re.search(rf"\b(?:{names})\b", line.label, re.I)]
        is_label = line.rest or line.heading or len(line.label.split()) <= 3 or not kinds
        text = line.text
        if named and is_label:
            kinds, text = named, line.rest
        elif line.heading:
            kinds = []
        if not _PLACEHOLDER.fullmatch(text):
            for kind in kinds:
                rules.setdefault(kind, []).append(Passage(line.number, text))
    return rules


def document_problems(document: Document, rf_id: str, path: str) -> list[Failure]:
    problems = []
    named = rf_id_in_name(path)
    if named and re.search(r"\d", named) and rf_key(named)[: len(rf_key(rf_id))] != rf_key(rf_id):
        problems.append(
            Failure("The requirement file is for another RF-ID", f"{path} is named for {named}, not {rf_id}.")
        )
    elif not any(names_rf_id(line.text, rf_id) for line in document.lines):
        problems.append(Failure("The requirement file lacks its RF-ID", f"{path} does not state {rf_id}."))
    if not document.story:
        problems.append(Failure("The requirement file has no user story", f"Add a User Story section to {path}."))
    if len(document.criteria) < CRITERIA_NEEDED:
        problems.append(_too_few_criteria(document, path))
    if missing := ", ".join(kind for kind in RULE_KINDS if kind not in document.rules):
        problems.append(
            Failure(
                f"The requirement file has no validation rules for {missing}",
                f"Under Validation Rules in {path}, give a rule for each of: {missing}.",
            )
        )
    return problems


def _too_few_criteria(document: Document, path: str) -> Failure:
    count = f"{len(document.criteria)} of the {CRITERIA_NEEDED} needed"
    details = f"{path} needs five or more Gherkin scenarios, each with a Given or a When, and a Then."
    if statement := next(_plain_statements(document), None):
        rewrite = f' Line {statement.line} could read: "{as_gherkin(statement.text[:200])}"'
        return Failure(f"Acceptance criteria are not in Given/When/Then form: {count} are", details + rewrite)
    if partial := ", ".join(str(scenario.line) for scenario in document.scenarios if not scenario.complete):
        details += f" These lines start an incomplete one: {partial}."
    return Failure(f"The requirement file has too few acceptance criteria: {count}", details)


def _plain_statements(document: Document) -> Iterator[Passage]:
    """Items and rows of the criteria's section that no scenario took. With no scenario at all, its sentences too."""
    taken = {passage.line for scenario in document.scenarios for passage in scenario.passages if scenario.complete}
    for line in document.lines:
        text = max(line.text.split("|"), key=len).strip()
        is_listed = line.item or line.text.startswith("|") or not document.criteria
        if line.section == Section.CRITERIA and is_listed and not line.heading and line.number not in taken:
            text = _NUMBER.sub("", text)
            if len(text.split()) >= 4 and not text.endswith(":") and not _GHERKIN.match(text):
                yield Passage(line.number, text)


def stated_rf_id(document: Document) -> str | None:
    mentions = (re.search(r"\bRF[-_]?\d{1,9}(?:\.\d{1,9})?\b", line.text, re.IGNORECASE) for line in document.lines)
    return next((found[0] for found in mentions if found), None)


def names_rf_id(text: str, rf_id: str) -> bool:
    """Whether `text` holds that very RF-ID, in any case and with any padding: RF-12 is not in RF-120 or RF-12.1."""
    parts = (re.escape(letters) or f"0*{number}" for letters, number in rf_key(rf_id))
    pattern = r"[-_. \u2010-\u2014]?".join(parts)
    return re.search(rf"(?<![A-Za-z0-9]){pattern}(?![A-Za-z0-9]|\.\d)", text, re.IGNORECASE) is not None
