import pytest

from scoring.report.changes import CHANGE_RULES
from scoring.worthiness.catalog import STRUCTURAL_RULES
from tests.engine.examples import PAGES, example
from tests.engine.repo import report_on_change, rules_in

RULES = [rule.id for rule in STRUCTURAL_RULES]


def test_every_rule_has_a_page_and_a_row_in_the_index():
    rules = [*RULES, *CHANGE_RULES, "survives-breaks"]
    assert {page.stem for page in PAGES.glob("*.md")} == {*rules, "README"}
    assert [rule for rule in rules if f"({rule}.md)" not in (PAGES / "README.md").read_text(encoding="utf-8")] == []


@pytest.mark.parametrize("rule", RULES)
def test_flagged_examples_break_their_rule_first(rule):
    found = rules_in(example(rule, "Flagged"))
    assert {tuple(rules[:1]) for name, rules in found.items() if "this one stays" not in name} == {(rule,)}


@pytest.mark.parametrize("rule", RULES)
def test_spared_examples_break_no_rule(rule):
    assert {tuple(rules) for rules in rules_in(example(rule, "Spared")).values()} == {()}


@pytest.mark.parametrize("rule", CHANGE_RULES)
def test_only_the_flagged_example_of_a_change_draws_its_rule(rule):
    flagged, spared = (report_on_change(example(rule, "Before"), example(rule, one)) for one in ("Flagged", "Spared"))
    assert ([finding.rule for finding in flagged.changes], spared.changes) == ([rule], ())
