"""`--rule`, `--findings-only`, baselines, and one entry for one cause."""

import json

import pytest

from bot.formats import Format
from tests.cli.shop import IMPORT, hollow, idle, sound

FILE = "tests/test_new.py"


@pytest.fixture
def mixed(shop):
    shop.commit({FILE: IMPORT + sound("test_sound", 5) + hollow("test_hollow") + idle("test_idle")})
    return shop


@pytest.fixture
def adopted(mixed, testworth):
    assert testworth("audit", "--write-baseline", "known.json", "--fail-on", "fix").status == 0
    return lambda *options: testworth("audit", "--all", "--baseline", "known.json", "--fail-on", "fix", *options)


@pytest.mark.parametrize("output_format", list(Format))
def test_a_rule_narrows_every_format_and_the_gate(mixed, testworth, output_format):
    run = testworth("audit", "--all", "--rule", "Tautology", "--fail-on", "delete", "--format", output_format)

    assert run.status == 0
    assert [name for name in ("test_hollow", "test_idle") if name in run.out] == ["test_hollow"]


def test_findings_only_leaves_the_totals_whole(mixed, testworth):
    report = testworth("audit", "--all", "--findings-only", "--format", "usefulness").json

    assert (report["total_tests"], [each["test_name"] for each in report["findings"]]) == (
        4,
        ["test_hollow", "test_idle"],
    )


def test_a_misspelt_rule_is_refused_with_the_nearest(shop, testworth):
    run = testworth("audit", "--rule", "tautologies")

    assert (run.status, "did you mean tautology?" in run.err) == (2, True)


def test_a_baseline_is_sorted_with_one_finding_to_a_line(mixed, adopted):
    text = (mixed.root / "known.json").read_text()

    assert json.loads(text)["format"] == 1
    assert [json.loads(line.rstrip(","))["test"] for line in text.splitlines()[3:-2]] == ["test_hollow", "test_idle"]


def test_known_findings_survive_new_layout_and_a_moved_file(mixed, adopted):
    (mixed.root / FILE).unlink()
    moved = IMPORT + idle("test_idle").replace("[2, 1]", "[\n        2,\n        1,\n    ]") + hollow("test_hollow")
    mixed.write({"tests/unit/test_moved.py": moved.replace("\n", "\r\n")})

    run = adopted("--format", "json")

    assert (run.status, run.json["baseline"]) == (0, {"known": 2, "gone": 0})


def test_only_a_new_finding_fails_and_the_gone_are_counted(mixed, adopted):
    mixed.write({FILE: IMPORT + hollow("test_hollow", 21) + hollow("test_another", 30)})

    run = adopted()

    assert (run.status, "test_another" in run.out, "test_hollow" in run.out) == (1, True, False)
    assert "1 known finding left out, and 1 gone" in run.out


def test_a_narrower_audit_neither_counts_nor_drops_what_it_did_not_see(mixed, adopted, testworth):
    before = (mixed.root / "known.json").read_text()

    testworth("audit", "tests/test_prices.py", "--write-baseline", "known.json")

    assert adopted("tests/test_prices.py", "--format", "json").json["baseline"]["gone"] == 0
    assert (mixed.root / "known.json").read_text() == before


def test_a_baseline_of_format_1_opens_however_it_was_saved(mixed, testworth):
    entries = [{"file": FILE, "test": "test_hollow", "rule": "tautology", "signal": "0123456789ab", "why": "later"}]
    text = json.dumps({"format": 1, "findings": entries}, indent=4).replace("\n", "\r\n")
    mixed.write({"known.json": text.encode("utf-8-sig")})

    assert testworth("audit", "--all", "--baseline", "known.json", "--format", "json").json["baseline"]["known"] == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [("<<<<<<< HEAD", "line 1"), ('{"format": 2}', "later release"), ('{"format": 1, "findings": [{}]}', "entry 1")],
)
def test_a_file_that_is_no_baseline_is_refused_and_kept(shop, testworth, content, cause):
    shop.write({"known.json": content})

    run = testworth("audit", "--write-baseline", "known.json")

    assert (run.status, cause in run.err, (shop.root / "known.json").read_text()) == (2, True, content)


@pytest.mark.parametrize("output_format", ["text", "markdown", "github", "sarif", "html", "prompt"])
def test_a_file_flagged_for_one_reason_is_one_entry(shop, testworth, output_format):
    shop.write({FILE: "".join(idle(f"test_{number}", number) for number in range(2, 8))})

    run = testworth("audit", "--format", output_format)
    out = (
        json.dumps([each["message"]["text"] for each in run.json["runs"][0]["results"]])
        if output_format == "sarif"
        else run.out
    )

    assert out.count("All 6 tests audited in this file") == out.count("It exercises the language itself") == 1


def test_json_names_a_shared_cause_and_has_each_deletion(shop, audit):
    shop.write({FILE: "".join(idle(f"test_{number}", number) for number in range(2, 5))})

    report = audit().json

    assert [(cause["rule"], len(cause["tests"])) for cause in report["causes"]] == [("tests-library", 3)]
    assert report["tests"][0]["removal"] == {"start_line": 3, "end_line": 4, "lines": []}


def test_the_prompt_ends_with_a_command_that_checks_the_same_tests(mixed, testworth):
    out = testworth("audit", "--all", FILE, "--rule", "tautology", "--format", "prompt").out
    command = out.rpartition("run `")[2].partition("`")[0].split()[1:]
    before = testworth(*command).status
    mixed.write({FILE: IMPORT + sound("test_hollow", 20) + idle("test_idle")})

    assert (before, testworth(*command).status) == (1, 0)
    assert "`assert price == price`" in out
    assert "A sound test asserts" in out
    assert "Never weaken, skip or silence" in out
    assert not any(label in out for label in ("REMOVE", "KEEP", "Usefulness", "risk"))


def test_every_listed_rule_has_a_page(testworth):
    rules = [line.split()[0] for line in testworth("rule").out.splitlines()]

    assert {"tautology", "weakened-test"} < set(rules)
    assert testworth("rule", ",".join(rules)).out.count("## Flagged") >= 18
