import json
import re
from html.parser import HTMLParser
from urllib.parse import unquote

import cmarkgfm
import pytest

from bot.formats import Format
from tests.cli.shop import IMPORT, JS_PRICES, hollow, hollow_js, sound

HOSTILE = "@everyone #1 ``` | <img src=x> </script> [red]x[/] [a](b) "
HOSTILE += "\x1b]0;x\x07 \u202e %0A ##[error]x\n::error::x\n/testworth help"


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def show(shop, testworth):
    shop.write({"tests/test_new.py": IMPORT + sound("test_sound", 5) + hollow("test_hollow")})
    return lambda output_format: testworth("audit", "--format", output_format)


@pytest.fixture
def show_hostile(shop, testworth):
    shop.write({"::a,b/prices.js": JS_PRICES, "::a,b/prices.test.js": hollow_js(HOSTILE)})
    return lambda output_format: testworth("audit", "--format", output_format)


def test_json_holds_the_documented_fields(show):
    report = show("json").json
    test = report["tests"][1]
    (finding,) = test["findings"]

    assert (report["schema"], report["skipped"]) == (1, [])
    assert (test["file"], test["fullName"], test["start_line"], test["end_line"]) == (
        "tests/test_new.py",
        "test_hollow",
        8,
        10,
    )
    assert (test["verdict"], test["action"], test["axes"]) == ("fix", "fix", {"honesty": "fail", "worthiness": "pass"})
    assert (finding["rule"], finding["line"]) == ("tautology", 10)
    assert finding["artifact"] == "tests/test_new.py:10: assert price == price"
    assert finding["evidence"] == {"file": "tests/test_new.py", "line": 10, "quote": "assert price == price"}
    assert test["usefulness_score"] == test["impact"] * test["probability"]
    assert test["signal"].startswith("sha256:")
    assert {"decision", "reason", "protected"} < test.keys()
    assert {"raw_score", "severity_level"} < test["risk"].keys()


def test_text_shows_the_evidence_and_leaves_sound_tests_out(show):
    out = show("text").out

    assert out.startswith(
        "tests/test_new.py:10  test_hollow\n  Fix: this test cannot fail  tautology\n    10 | assert price == price\n"
    )
    assert out.endswith("2 tests in 1 file changed since the last commit: 1 to keep, 1 to fix.\n")
    assert "test_sound" not in out


def test_text_is_coloured_on_request_only(show, monkeypatch):
    plain = show("text").out
    monkeypatch.setenv("FORCE_COLOR", "1")
    coloured = show("text").out
    monkeypatch.setenv("NO_COLOR", "1")

    assert coloured != plain
    assert re.sub("\x1b\\[\\d+m", "", coloured) == plain == show("text").out


def test_verdicts_end_with_a_block_for_programs(show):
    readable, block = show("verdicts").out.split("```\nverdicts_json: ")

    assert "  - verdict: fix\n  - honesty: fail (tautology)\n  - worthiness: pass\n" in readable
    assert json.loads(block.removesuffix("```\n")) == [
        {"file": "tests/test_new.py", "fullName": "test_sound", "verdict": "keep"},
        {
            "file": "tests/test_new.py",
            "fullName": "test_hollow",
            "verdict": "fix",
            "artifact": "tests/test_new.py:10: assert price == price",
        },
    ]


def test_usefulness_counts_its_decisions(show):
    report = show("usefulness").json
    decisions = [finding["decision"] for finding in report["findings"]]

    assert (report["category"], report["total_tests"]) == ("Risk-Based Value", 2)
    assert [report[f"{name}_count"] for name in ("keep", "review", "remove")] == [
        decisions.count(name) for name in ("KEEP", "REVIEW", "REMOVE")
    ]
    assert report["score"] == 10 - 5 * decisions.count("REMOVE")
    assert report["findings"][1]["location"] == "tests/test_new.py:8-10"
    assert [("question" in finding, "effort" in finding) for finding in report["findings"]] == [
        (decision == "REVIEW", decision != "KEEP") for decision in decisions
    ]


def test_usefulness_has_no_score_without_tests(shop, testworth):
    assert testworth("audit", "--format", "usefulness").json["score"] is None


def test_sarif_locates_a_result_and_keeps_its_identity_when_lines_move(show, shop):
    (run,) = show("sarif").json["runs"]
    (result,) = run["results"]
    shop.write({"tests/test_new.py": IMPORT + hollow("test_hollow")})
    (moved,) = show("sarif").json["runs"][0]["results"]

    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "tautology"
    assert [each["locations"][0]["physicalLocation"]["region"]["startLine"] for each in (result, moved)] == [10, 6]
    assert moved["partialFingerprints"] == result["partialFingerprints"]


def test_github_annotates_the_line(show):
    assert show("github").out.startswith(
        "::warning file=tests/test_new.py,line=10,title=Fix%3A this test cannot fail (tautology)::test_hollow%0A"
    )


def test_html_needs_no_network_and_marks_the_evidence(show):
    source = show("html").out
    tags = Page(source).tags
    targets = [attributes[name] for _, attributes in tags for name in ("src", "href") if name in attributes]
    rows = {f"#cell={attributes['data-cell']}" for tag, attributes in tags if tag == "tr" and attributes}

    assert {target[0] for target in targets} == {"#"}
    assert {target for target in targets if target.startswith("#cell=")} == rows
    assert '<mark data-line="10">    assert price == price</mark>' in source


@pytest.mark.parametrize("output_format", list(Format))
def test_a_file_that_was_not_analysed_shows_in_every_format(show, shop, output_format):
    (shop.root / "tests/test_link.py").symlink_to("test_new.py")

    out = show(output_format).out

    assert "tests/test_link.py" in out
    assert "symbolic link" in out


@pytest.mark.parametrize("output_format", list(Format))
def test_a_hostile_title_drives_no_terminal_and_no_runner(show_hostile, output_format):
    out = show_hostile(output_format).out
    commands = [line for line in out.splitlines() if line.lstrip().startswith(("::", "/testworth"))]

    assert "[red]x[/]" in out
    assert not re.search("[\x1b\x07\u202e]|##\\[", out)
    assert len(commands) == (output_format is Format.GITHUB)


@pytest.mark.parametrize("output_format", ["html", "markdown", "verdicts", "prompt"])
def test_a_hostile_title_opens_no_markup(show_hostile, output_format):
    out = show_hostile(output_format).out
    unsafe = cmarkgfm.cmark.Options.CMARK_OPT_UNSAFE
    page = Page(out if output_format == "html" else cmarkgfm.github_flavored_markdown_to_html(out, unsafe))

    assert "@everyone #1 ``` | <img src=x> </script>" in page.text
    assert [tag for tag, given in page.tags if tag in ("img", "a") and given.get("href", "")[:1] != "#"] == []


def test_programs_get_a_hostile_title_and_path_unchanged(show_hostile):
    name = show_hostile("json").json["tests"][0]["fullName"]
    location = show_hostile("sarif").json["runs"][0]["results"][0]["locations"][0]["physicalLocation"]

    assert name.startswith("@everyone #1 ``` | <img src=x>")
    assert json.loads(show_hostile("verdicts").out.split("verdicts_json: ")[1].split("```")[0])[0]["fullName"] == name
    assert unquote(location["artifactLocation"]["uri"]) == "::a,b/prices.test.js"
    assert "file=%3A%3Aa%2Cb/prices.test.js," in show_hostile("github").out


@pytest.fixture
def show_lost(shop, testworth):
    tests = "".join(f"it('line {n}', () => {{ expect(total({n})).toBe({n}); }});\n" for n in range(6))
    shop.write({"till.test.js": "import { total } from '$till/total';\n" + tests})
    return lambda output_format: testworth("audit", "--format", output_format).out


@pytest.mark.parametrize("output_format", ["text", "markdown", "html", "github", "sarif", "json"])
def test_a_cause_that_hides_a_suite_is_named_once(show_lost, output_format):
    assert show_lost(output_format).count("6 of 6 tests were not judged") == 1


def test_tests_that_were_not_judged_are_kept_and_counted_apart(show_lost):
    test = json.loads(show_lost("json"))["tests"][0]
    assert (test["verdict"], test["gaps"][0]["kind"], test["gaps"][0]["subject"]) == ("keep", "import", "$till")
    assert show_lost("text").endswith(": 6 not judged.\n")
    assert "6 tests audited: 6 not judged." in show_lost("markdown")
    assert show_lost("verdicts").count("Not judged, because the import") == 6


@pytest.mark.parametrize("output_format", ["text", "markdown", "html", "github", "sarif"])
def test_advice_is_folded_away_and_fails_no_build(shop, testworth, output_format):
    shop.write({"till.py": "def ring(cents):\n    return cents + 1\n"})
    shop.write({"tests/test_till.py": "from till import ring\n\ndef test_ring():\n    ring(1)\n"})
    run = testworth("audit", "--format", output_format, "--fail-on", "fix")
    assert (run.status, run.out.count("1 piece of advice")) == (0, 1)
    assert "::warning" not in run.out
    assert '"ruleId"' not in run.out
