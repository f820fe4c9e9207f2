import pytest

from scoring.audit import audit
from scoring.config import matches
from scoring.config.risk_standard import DEFAULT_STANDARD
from scoring.config_file import parse_config
from scoring.risk.requirements.document import read_document
from scoring.risk.requirements.pull_request import Mention, find_requirements, inherit_impact
from scoring.risk.requirements.self_check import faults
from scoring.snapshot import MemorySnapshot
from tests.scores.samples import CONFIG, RULES, criteria, evaluated, path_of, requirement

BANNER = criteria("a banner", "its font is larger")
OWN_STANDARD = """\
risk_standard:
  name: Library rules
  version: 3
  red_flags:
    - {id: LIB-1, name: rare books, floor: Critical, keywords: [first edition]}
"""


@pytest.mark.parametrize(
    ("scenarios", "expected"),
    [
        (BANNER, (1, 1, 2.0, "Low", "Low")),
        (criteria("a shelf", "it is tidy"), (2, 2, 4.0, "Medium", "Medium-Low")),
        (criteria(), (4, 2, 6.8, "Medium", "Medium-Low")),
        (criteria(then="a row is kept in postgresql"), (4, 4, 8.0, "High", "Medium-High")),
        (criteria(then="the reservation leaves the database"), (4, 5, 8.6, "High", "High")),
        (criteria(then="the catalogue shows it"), (4, 2, 6.8, "Medium", "Medium-Low")),
    ],
)
def test_priorities_give_the_impact_and_the_stack_the_complexity(scenarios: str, expected: tuple[object, ...]) -> None:
    record = evaluated(requirement(scenarios))
    found = (record.impact, record.complexity, record.raw_score, record.severity_level, record.probability_of_failure)
    assert found == expected


def test_the_criteria_outweigh_the_story() -> None:
    assert evaluated(requirement(BANNER).replace("read on", "borrow more")).priorities == ("Appearance",)


@pytest.mark.parametrize("given", ["a banner with the date of birth", "a banner where fines are paid"])
def test_a_red_flag_lifts_the_score_and_says_so(given: str) -> None:
    record = evaluated(requirement(criteria(given, "it is sent to the reader")))
    assert (record.impact, record.raw_score, record.severity_level) == (1, 7.0, "High")
    assert "floor of High lifts the score to 7.0" in record.justification.technical_justification
    assert "OWASP Top 10 A04:2025 Cryptographic Failures" in record.justification.standard_reference


@pytest.mark.parametrize(
    ("given", "then", "flags"),
    [
        ("an invoice", "the invoice heading is blue", ()),
        ("an unpaid invoice", "its total is in bold and the border is #00f", ()),
        ("a customer who has paid", "their avatar is saved", ()),
        ("a shelf", "the billing page links to the help centre", ()),
        ("an invoice", "it is marked as settled", ("payments",)),
        ("a fine", "the card is charged and a green tick is shown", ("payments",)),
        ("old runs", "the runs are permanently deleted", ("destroying data",)),
        ("old runs", "backups are wiped", ("destroying data",)),
        ("old runs", "all their runs are deleted", ("destroying data",)),
        ("a reader", "we delete their account", ("destroying data",)),
        ("a WIP draft", "the draft is deleted", ()),
    ],
)
def test_a_flag_is_raised_only_where_the_criteria_act_on_its_subject(given: str, then: str, flags: object) -> None:
    assert evaluated(requirement(criteria(given, then)).replace("read on", "pay my fines")).red_flags == flags


def test_a_change_of_looks_may_say_that_the_rest_is_left_alone() -> None:
    restyled = BANNER + "\n" + criteria("an invoice", "the invoice total is unchanged", count=1)
    assert evaluated(requirement(restyled)).red_flags == ()


def test_a_validation_rule_raises_a_flag_only_when_it_affirms_it_of_more_than_looks() -> None:
    affirmed = RULES.replace("no personal data is kept", "personal data is kept for a year")
    assert evaluated(requirement()).red_flags == evaluated(requirement(BANNER, rules=affirmed)).red_flags == ()
    assert evaluated(requirement(rules=affirmed)).red_flags == ("personal data",)


def test_a_repository_brings_its_own_standard_and_payments_stay_high() -> None:
    rare = evaluated(requirement(criteria("a first edition")), config=CONFIG + OWN_STANDARD)
    assert (rare.raw_score, rare.severity_level) == (9.0, "Critical")
    assert "Library rules 3, LIB-1 (rare books: at least Critical)" in rare.justification.standard_reference
    assert evaluated(requirement(criteria("a refund")), config=CONFIG + OWN_STANDARD).severity_level == "High"


def test_a_similar_requirement_with_another_level_gets_a_deviation_note() -> None:
    earlier = evaluated(requirement(rf_id="RF-001"), "RF-001")
    record = evaluated(requirement(criteria(then="the cache is cleared")), history=[earlier])
    account = record.justification.technical_justification
    assert "Deviation from RF-001 (also touches Lending), which was Medium at 6.8 on 2026-03-01" in account
    assert "this one is High because complexity is 4 (stack: cache; unstable: none) and was 2" in account


def test_an_unrelated_or_agreeing_requirement_gets_no_deviation_note() -> None:
    other = requirement(BANNER, "RF-001").replace("this to work so that I can read on", "big letters on posters")
    history = [evaluated(other, "RF-001"), evaluated(requirement(rf_id="RF-002"), "RF-002")]
    account = evaluated(requirement(), history=history).justification.technical_justification
    assert "Deviation" not in account
    assert "the level agrees with RF-002." in account


def test_repeated_high_risk_in_one_area_is_summarised() -> None:
    risky = criteria(then="the cache is cleared")
    history = [evaluated(requirement(risky, rf_id), rf_id) for rf_id in ("RF-10", "RF-2")]
    account = evaluated(requirement(risky), history=history).justification.technical_justification
    assert "high risk in Lending, where 3 of 3 requirements are High or Critical (RF-2, RF-007, RF-10)" in account


def test_the_self_check_finds_wrong_arithmetic_and_invented_citations() -> None:
    record = evaluated(requirement())
    justification = record.justification.model_copy(update={"standard_reference": ("RULE-99",), "business_impact": ""})
    evidence = (record.evidence[0].model_copy(update={"text": "a zebra"}),)
    broken = record.model_copy(update={"raw_score": 9.0, "justification": justification, "evidence": evidence})
    assert faults(broken, read_document(requirement()), DEFAULT_STANDARD) == [
        "business_impact is empty.",
        "raw_score is 9.0, and its inputs give 6.8.",
        "9.0 is not in the band Medium.",
        "The standard has no RULE-99.",
        "Line 8 does not hold 'a zebra'.",
    ]


OLD, NEW, OTHER = path_of("RF-007", "20250101T000000"), path_of("RF-007"), path_of("RF-070")


@pytest.mark.parametrize(
    ("changed", "text", "expected"),
    [
        ([], "Tidy up", []),
        ([OLD], "Tidy up", [Mention("RF-007", OLD)]),
        ([], "Renew loans (rf-7)", [Mention("RF-007", NEW)]),
        ([], "See RF-070.", [Mention("RF-070", OTHER)]),
        ([], "PERF-007 <!-- such as RF-007 -->", []),
        ([], "RF-999", [Mention("RF-999", None)]),
    ],
)
def test_a_pull_request_changes_or_names_its_requirements(changed: list[str], text: str, expected: object) -> None:
    assert find_requirements([OLD, NEW, OTHER, "README.md"], changed, text) == expected


def test_a_repository_without_requirement_files_has_no_requirements() -> None:
    assert find_requirements(["README.md"], ["README.md"], "Fix the RF-7 antenna") == []


def test_a_test_inherits_the_impact_where_it_reaches_the_requirements_code() -> None:
    files = {
        "loan_words.py": "def shout(word):\n    return word.upper()\n",
        "other.py": "def hush(word):\n    return word.lower()\n",
        "test_words.py": """\
from loan_words import shout
from other import hush
def test_a(): assert shout('a') == 'A'
def test_b(): assert hush('A') == 'a'
""",
    }
    config = inherit_impact(parse_config(CONFIG.encode()), [evaluated(requirement())], list(files))
    snapshot = MemorySnapshot({path: text.encode() for path, text in files.items()})
    assert [test.usefulness.impact for test in audit(snapshot, ["test_words.py"], config).tests] == [4, 2]


def test_only_the_code_of_a_requirement_inherits_its_impact() -> None:
    changed = ["src/[id]/reader_loans.py", "src/skin/loan.css", "src/dates.py"]
    record = evaluated(requirement())
    inherited = inherit_impact(parse_config(CONFIG.encode()), [record], changed).context.business_priorities[0]
    assert (inherited.name, inherited.impact) == ("RF-007", 4)
    covered = [path for path in [*changed, "src/loans/due.py"] if matches(inherited.paths, path)]
    assert covered == ["src/[id]/reader_loans.py", "src/loans/due.py"]
