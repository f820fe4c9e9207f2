import pytest

from scoring.worthiness.catalog import STRUCTURAL_RULES
from tests.engine.examples import PAGES, example
from tests.engine.repo import rules_in

RULES = [rule.id for rule in STRUCTURAL_RULES]


def test_every_rule_has_a_page_and_a_row_in_the_index():
    assert {page.stem for page in PAGES.glob("*.md")} - {"survives-breaks"} == {*RULES, "README"}
    assert [rule for rule in RULES if f"({rule}.md)" not in (PAGES / "README.md").read_text(encoding="utf-8")] == []


@pytest.mark.parametrize("rule", RULES)
def test_flagged_examples_break_their_rule_first(rule):
    found = rules_in(example(rule, "Flagged"))
    assert {tuple(rules[:1]) for name, rules in found.items() if "this one stays" not in name} == {(rule,)}


@pytest.mark.parametrize("rule", RULES)
def test_spared_examples_break_no_rule(rule):
    assert {tuple(rules) for rules in rules_in(example(rule, "Spared")).values()} == {()}
