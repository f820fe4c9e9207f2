import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.risk.requirements.inputs import Failure
from tests.scores.samples import CONFIG, PLAIN, RULES, STORY, attempt, criteria, evaluated, failed, requirement

STEPS = "Given {given}\nWhen the reader asks\nThen {then}\n"
CRITERION_FORMS = {
    "fenced one by one": f"```gherkin\n{PLAIN}```\n",
    "tildes and comments": f"~~~\n# a comment\n@smoke\n{PLAIN}~~~\n",
    "bold keywords": "**Scenario:** Case {n}\n**Given** {given}  \n**When** the reader asks\n**Then** {then}\n",
    "bold with colons": "**Scenario {n}: Case**\n- **Given:** {given}\n- **When:** asked\n- **Then:** {then}\n",
    "underscores": "__Scenario__: Case {n}\n* _Given_ {given}\n* _When_ asked\n* _Then_ {then}\n",
    "scenario headings": "### Scenario {n} - Case\n" + STEPS,
    "scenario headings at the section's level": "## Scenario: Case {n}\n" + STEPS,
    "plain headings": "### Case {n}\n" + STEPS,
    "a heading over a titled scenario": "### AC-{n}: Renewing\n```gherkin\nFeature: Loans\n" + PLAIN + "```\n",
    "numbered": "{n}. Scenario: Case\n   Given {given}\n   When asked\n   Then {then}\n",
    "untitled": STEPS,
    "one sentence": "{n}. Given {given}, when the reader asks, then {then}.",
    "one titled sentence": "- [ ] **AC{n}:** Given {given}, when the reader asks, then {then}.",
    "one sentence without a Given": "- When the reader asks about {given}, then {then}.",
    "one sentence without a When": "- AC{n}: Given {given}, then {then}.",
    "line breaks": "{n}. Scenario: Case<br>**Given** {given}<BR/>And a card<br />**When** asked<br>**Then** {then}",
    "a cell with line breaks": "| AC{n} | Given {given}<br>When asked<br>Then {then} | must |",
    "a cell with a sentence": "| {n} | When asked about [{given}](https://wiki.test/a), then {then} |",
    "entities": "**Scenario: Case {n}**\n&nbsp;&nbsp;Given {given}<br>\n&emsp;When asked<br>\n&#32;Then {then}\n",
    "escapes": "{n}\\. \\*\\*Given\\*\\* {given}, when asked, then {then}\\.",
    "titles like a section's": "### Security questions\n\n" + STEPS,
    "a step that says then": "Scenario: Case {n}\nGiven {given}\nWhen they ask, then wait\nThen {then}\n",
    "capitals": "SCENARIO: Case {n}\nGIVEN {given}\nWHEN asked\nTHEN {then}\n",
    "quoted": "> Scenario: Case {n}\n> Given {given}\n> When asked\n> Then {then}\n",
    "wrapped step": "Scenario: Case {n}\n  Given a reader who has had for some weeks\n    {given}\n  Then {then}\n",
    "outline": "Scenario Outline: Case {n}\nGiven <it>\nThen {then}\nExamples:\n| it |\n|---|\n| {given} |\n| x |\n",
    "doc string": 'Scenario: Case {n}\nGiven {given}\n"""\nScenario: no\nGiven a\nThen b\n"""\nThen {then}\n',
    "several rounds": PLAIN + "  Given time passes\n  When they ask again\n  Then it is refused\n",
    "a title that reads like steps": "Scenario: When given {n} days, then it renews\n" + STEPS,
}


@pytest.mark.parametrize("form", CRITERION_FORMS.values(), ids=CRITERION_FORMS)
def test_criteria_are_counted_however_they_are_written(form: str) -> None:
    record = evaluated(requirement(criteria(form=form)))
    assert (len(record.criteria), record.priorities) == (5, ("Lending",))
    assert "4 of the 5" in failed(requirement(criteria(form=form, count=4))).reason


def test_criteria_may_be_a_table() -> None:
    rows = criteria(form="| {n} | {given} | asked | {then} |")
    assert len(evaluated(requirement(f"| # | Given | When | Then |\n|---|---|---|---|\n{rows}\n")).criteria) == 5


@pytest.mark.parametrize(
    ("item", "rewrite"),
    [
        ("- If a loan is late, it cannot be renewed.", "when a loan is late, then it cannot be renewed."),
        ("1. AC1: A fine is shown when the loan is late", "when the loan is late, then a fine is shown."),
        ("| 1 | A reader can renew a loan |", "Given a reader, when they renew a loan, then <"),
        ("The due date is shown.", "then the due date is shown."),
    ],
)
def test_criteria_in_another_form_are_refused_with_one_rewritten(item: str, rewrite: str) -> None:
    failure = failed(requirement(f"{item}\n" * 5))
    assert ("not in Given/When/Then form" in failure.reason, rewrite in failure.details) == (True, True)
    shown = failure.details.split('"')[1]
    assert len(evaluated(requirement(f"- {shown}\n" * 5)).criteria) == 5


def test_gherkin_may_be_in_another_language() -> None:
    spanish = criteria(form="Escenario: Caso {n}\nDado {given}\nCuando pide\nEntonces {then}\n")
    assert len(evaluated(requirement(f"```gherkin\n# language: es\n{spanish}```\n")).criteria) == 5


def test_a_background_is_evidence_and_no_criterion() -> None:
    record = evaluated(requirement("Background:\n  Given a loan\n\n" + criteria(given="a reader")))
    assert (len(record.criteria), record.priorities) == (5, ("Lending",))


@pytest.mark.parametrize(
    "heading",
    [
        r"## 2. \1",
        r"### \1:",
        r"**\1**",
        r"**\1:**",
        r"\1:",
        r"\1\n-----",
        r"## ✅ \1 (required)",
        r"3) \1",
        r"##\1 ##",
    ],
)
@pytest.mark.parametrize("case", [str, str.upper, str.lower])
def test_headings_are_found_however_they_are_written(heading: str, case: type[str]) -> None:
    text = re.sub(r"(?m)^## (.*)", lambda found: case(found.expand(heading)), requirement())
    record = evaluated(text)
    assert (record.user_story, len(record.criteria)) == (STORY, 5)


@pytest.mark.parametrize("form", [r"### \1\n- \2", r"| \1 | \2 |", r"1. **\1** \2", r"- **\1**\n  - \2", r"\1 — \2"])
def test_validation_rules_are_found_however_they_are_written(form: str) -> None:
    rules = re.sub(r"- (\w+): (.*)", form, RULES)
    assert evaluated(requirement(rules=rules)).rf_id == "RF-007"
    without_one = re.sub(r"- (\w+): (.*)", form, re.sub(r"- Compliance.*\n", "", RULES))
    assert failed(requirement(rules=without_one)).reason.endswith("no validation rules for compliance")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends_make_no_new_input(encoding: str) -> None:
    text = requirement(criteria(given="a loan of Zoë's"))
    assert evaluated(text.replace("\n", "\r\n").encode(encoding)) == evaluated(text)


def test_refinement_questions_are_ignored() -> None:
    questions = "\n## Validation Refinement Questions\n- Compliance: may they pay by credit card?\n" + criteria(count=1)
    assert evaluated(requirement() + questions) == evaluated(requirement())
    assert "4 of the 5" in failed(requirement(criteria(count=4)) + questions).reason
    assert "compliance" in failed(requirement(rules=re.sub(r"- Compliance.*\n", "", RULES)) + questions).reason


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (requirement().replace(STORY, ""), "no user story"),
        (requirement(rf_id="RF-0071"), "lacks its RF-ID"),
        (requirement(rules=RULES.replace("it survives a restart.", "TBD")), "rules for reliability"),
        (requirement(criteria(count=4) + "\nScenario: Unfinished\n  Given a loan\n"), "4 of the 5"),
        (requirement(criteria(count=4) + f"\n<!--\n{criteria(count=1)}-->\n"), "4 of the 5"),
        (requirement(criteria() + "  | a | b |\n  | c |\n"), "not valid Gherkin"),
        ("\0\0", "not text"),
        ("x" * 600_000, "too large"),
    ],
    ids=lambda value: value[:20],
)
def test_a_missing_part_is_named(text: str, cause: str) -> None:
    assert cause in failed(text).reason


@pytest.mark.parametrize("key", ["tech_stack", "related_functionalities"])
def test_missing_context_is_named(key: str) -> None:
    failure = failed(requirement(), re.sub(rf"  {key}.*\n", "", CONFIG))
    assert failure.reason == f"The project context has no {key.replace('_', ' ')}"


PIECES = [*requirement().splitlines(), "```", "|", "| a |", "Examples:", "Background:", "Rule: r", '"""', "<!--", "**"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 40), st.sampled_from(PIECES) | st.text(max_size=12)), max_size=8))
def test_any_text_gives_a_sound_record_or_a_named_failure(insertions: list[tuple[int, str]]) -> None:
    lines = requirement().splitlines()
    for at, line in insertions:
        lines.insert(at, line)
    result = attempt("\n".join(lines))
    assert "self-check" not in result.reason if isinstance(result, Failure) else len(result.criteria) >= 5
