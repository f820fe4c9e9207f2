"""Advice sets the verdict, and asks nothing of anybody."""

import pytest

from scoring.config import Config, Override
from tests.engine.repo import report_on, rules_in

LOCK = """
GATE = "upper"
DEPTH = 4

class Lock:
    def __init__(self):
        self._level = 0

    def fill(self, metres):
        return metres or 1
"""
PRIVATE = "def test_it():\n    lock = Lock()\n    lock.fill(2)\n    assert lock._level == 0\n"


def judged(test, config=None):
    (report,) = report_on(
        {"lock.py": LOCK, "test_lock.py": f"from lock import DEPTH, GATE, Lock\n{test}"}, config
    ).tests
    return report.verdict, report.findings[0].strength, report.action


def _strengths(files):
    return [
        (found.rule, found.strength) for test in report_on({"lock.py": LOCK} | files).tests for found in test.findings
    ]


@pytest.mark.parametrize(
    "test",
    [PRIVATE, "def test_fill():\n    Lock().fill(2)\n", "def test_fill():\n    Lock().fill(2)\n    assert True\n"],
)
def test_a_test_that_can_fail_only_draws_advice(test):
    assert judged(test) == ("fix", "advice", "keep")


@pytest.mark.parametrize(
    "test",
    [
        "def test_fill_returns_the_level():\n    Lock().fill(2)\n",
        "def test_fill():\n    pass\n",
        "def test_fill():\n    try:\n        Lock().fill(2)\n    except Exception:\n        pass\n",
    ],
)
def test_an_unkept_promise_or_a_test_that_cannot_fail_is_a_proposal(test):
    assert judged(test) == ("fix", "proposal", "fix")


def test_a_restated_text_is_advice_and_a_restated_number_a_proposal():
    assert judged("def test_it():\n    assert GATE == 'upper'\n") == ("delete", "advice", "keep")
    assert judged("def test_it():\n    assert DEPTH == 4\n") == ("delete", "proposal", "delete")


@pytest.mark.parametrize(
    "config",
    [
        Config(profile="strict"),
        Config(rules={"private-access": True}),
        Config(overrides=(Override(("test_lock.py",), {"private-access": True}),)),
    ],
)
def test_the_config_can_make_advice_a_proposal(config):
    assert judged(PRIVATE, config) == ("fix", "proposal", "fix")


def test_a_loose_check_is_quoted_without_what_asks_for_its_type():
    files = {
        "tide.js": "export const height = (hour) => hour % 6;",
        "tide.test.js": 'import { height } from "./tide";\nit("a", () => expect(typeof height(7)).toBe("number"));',
    }
    assert "`height(7)`" in str(report_on(files).tests[0].findings[0].rationale)


CATCHES = """
def test_it():
    try:
        Lock().fill(2)
    except ValueError as error:
        assert error.args == (2,)
"""


def test_a_check_in_a_handler_is_advice_where_a_later_one_may_force_the_error():
    assert judged(CATCHES) == ("fix", "proposal", "fix")
    assert judged(CATCHES + "    assert Lock().fill(3) == 3\n") == ("fix", "advice", "keep")
    assert judged(CATCHES.replace("test_it", "test_raises") + "    assert Lock().fill(3) == 3\n")[1] == "proposal"


@pytest.mark.parametrize(("given", "strength"), [("", "advice"), ("2", "proposal")])
def test_a_check_behind_an_answer_about_the_machine_is_advice(given, strength):
    code = f"from tide import level\ndef test_it():\n    got = level({given})\n    if got:\n        assert got == 3\n"
    [test] = report_on({"tide.py": "def level(hour=0):\n    return read(hour)\n", "test_tide.py": code}).tests
    assert (test.findings[0].rule, test.findings[0].strength) == ("weak-assertion", strength)


@pytest.mark.parametrize(("more", "strength"), [("    assert lock.fill(0) == 1\n", "advice"), ("", "proposal")])
def test_one_claim_of_a_longer_test_only_draws_advice(more, strength):
    steps = "    lock = Lock()\n    assert lock.fill(2) == 2\n"
    code = f"from lock import Lock\ndef test_all():\n{steps}{more}def test_fill():\n{steps}"
    [found] = report_on({"lock.py": LOCK, "test_lock.py": code}).tests[1].findings
    assert (found.rule, found.strength) == ("redundant", strength)


def test_a_restated_default_is_cited_where_it_is_written():
    (report,) = report_on(
        {
            "lock.py": "class Lock:\n    def __init__(self):\n        self.gates = 2\n",
            "test_lock.py": "from lock import Lock\ndef test_it():\n    assert Lock().gates == 2\n",
        }
    ).tests
    assert "line 3 of `lock.py` says of `Lock.gates`" in str(report.findings[0].rationale)


def test_what_a_stable_library_declares_is_only_advised_on():
    files = {"lock.py": LOCK, "test_lock.py": "from lock import DEPTH\ndef test_it():\n    assert DEPTH == 4\n"}
    manifest = {"pyproject.toml": '[project]\nclassifiers = ["Development Status :: 5 - Production/Stable"]\n'}
    assert [report_on(files | more).tests[0].action for more in ({}, manifest)] == ["delete", "keep"]


def test_an_empty_test_that_only_holds_its_files_place_is_advice():
    assert judged("def test_nothing_yet():\n    pass\n") == ("fix", "advice", "keep")


def test_a_deletion_in_a_generated_file_is_advice():
    assert judged("# @generated\ndef test_it():\n    assert DEPTH == 4\n") == ("delete", "advice", "keep")


def test_a_marker_in_a_render_that_must_not_crash_is_advice():
    (report,) = report_on(
        {
            "package.json": '{"devDependencies": {"vitest": "1"}}',
            "Lock.jsx": "export const Lock = () => <p>shut</p>;",
            "Lock.test.jsx": """
                import { render } from "@testing-library/react";
                import { Lock } from "./Lock";
                it("renders without crashing", () => { render(<Lock />); expect(document.body).toBeTruthy(); });
            """,
        }
    ).tests
    assert (report.verdict, report.action) == ("fix", "keep")


def test_a_type_test_may_only_mark_what_has_to_compile():
    (report,) = report_on(
        {
            "lock.ts": "export function fill(metres) { return pump(metres); }",
            "lock.test.ts": """
                import { fill } from "./lock";
                it("takes metres", () => { expect(fill<number>(2)).toBeDefined(); });
            """,
        }
    ).tests
    assert report.verdict == "keep"


@pytest.mark.parametrize(("declared", "rules"), [("frames.Table", ["loose-assertion"]), ("t.Optional[Table]", [])])
def test_a_declared_type_may_be_named_through_its_module(declared, rules):
    files = {
        "report.py": f"def totals(rows) -> {declared}:\n    return summed(rows)\n",
        "test_report.py": "from report import totals\ndef test_sums():\n    assert totals([1, 2]) is not None\n",
    }
    assert rules_in(files) == {"test_sums": rules}


def test_no_comment_excuses_a_list_of_statuses():
    test = """
        def test_post(client):
            response = client.post("/pots")
            # The result depends on the validation.
            assert response.status_code in [200, 400]
    """
    assert [one.action for one in report_on({"test_pots.py": test}).tests] == ["fix"]


@pytest.mark.parametrize(("folder", "rules"), [("..", ["weak-assertion"]), ("../dist", [])])
def test_a_built_file_is_not_its_source(folder, rules):
    test = f"""
        import {{ readFileSync }} from "fs";
        import {{ join }} from "path";
        it("names the script", () => {{
          expect(readFileSync(join(__dirname, "{folder}", "index.html"), "utf8")).toContain("<script");
        }});
    """
    assert rules_in({"index.html": "<script></script>", "src/page.test.js": test}) == {"names the script": rules}


@pytest.mark.parametrize(
    "test",
    [
        "def test_the_depth_is_locked():\n    assert DEPTH == 4\n",
        "def test_it():\n    # See #512.\n    assert DEPTH == 4\n",
        "def test_it():\n    level = Lock().fill(2)\n    if level:  # none on Windows\n        assert level == 2\n",
        "def test_a_level_implies_its_depth():\n    level = Lock().fill(2)\n    if level:\n        assert level == 2\n",
    ],
)
def test_what_a_test_says_that_it_does_on_purpose_is_advice(test):
    assert judged(test)[1:] == ("advice", "keep")


def test_a_search_of_the_source_is_advice():
    test = "import inspect\nfrom lock import Lock\n\ndef test_it():\n    assert 'or 1' in inspect.getsource(Lock)\n"
    assert _strengths({"test_lock.py": test}) == [("weak-assertion", "advice")]


@pytest.mark.parametrize(("address", "found"), [("/gate.js", [("weak-assertion", "advice")]), ("/gates", [])])
def test_a_search_of_a_script_counts_when_the_product_serves_it(address, found):
    test = f"def test_it(client):\n    page = client.get('{address}')\n    assert page.status_code == 200\n"
    files = {"static/gate.js": "function swing() {}", "test_lock.py": test + "    assert 'swing' in page.text\n"}
    assert _strengths(files) == found


def test_an_unexplained_condition_on_the_result_is_a_proposal():
    test = "def test_it():\n    level = Lock().fill(2)\n    if level:\n        assert level == 2\n"
    assert judged(test) == ("fix", "proposal", "fix")


def test_a_check_in_the_handler_that_ends_a_tape_test_counts():
    suite = """const test = require("tape");
        const { drain } = require("./gate");
        test("a", (t) => { drain().catch((error) => { t.equal(error.code, 7); t.end(); }); });"""
    assert _strengths({"package.json": "{}", "gate.js": "exports.drain = async () => {};", "gate.test.js": suite}) == []


def test_a_manager_of_a_row_may_expect_an_error():
    test = "import pytest\nfrom cases import CASES\nfrom lock import Lock\n@pytest.mark.parametrize('case', CASES)\n"
    test += "def test_rejects_a_depth(case):\n    with case.raises():\n        Lock().fill(case.depth)\n"
    assert _strengths({"tests/cases.py": "CASES = list(map(make, range(2)))", "tests/test_lock.py": test}) == []


@pytest.mark.parametrize(("title", "strength"), [("test_metres", "proposal"), ("test_issue_512", "advice")])
def test_a_twin_that_stands_for_a_bug_report_is_advice(title, strength):
    tests = "".join(f"def {name}():\n    assert Lock().fill(2) == 2\n" for name in ("test_it", title))
    assert _strengths({"test_lock.py": f"from lock import Lock\n{tests}"}) == [("redundant", strength)]


@pytest.mark.parametrize(
    ("manifest", "strength"),
    [
        ('{"version": "3.2.0", "exports": "./gate.js"}', "advice"),
        ('{"version": "3.2.0", "exports": "./gate.js", "private": true}', "proposal"),
        ('{"version": "0.4.0", "exports": "./gate.js"}', "proposal"),
    ],
)
def test_a_stored_field_of_a_stable_package_is_advice(manifest, strength):
    files = {
        "package.json": manifest,
        "gate.js": "export class Gate { constructor(width) { this.width = width; } }",
        "gate.test.js": 'import { Gate } from "./gate";\nit("a", () => { expect(new Gate(4).width).toBe(4); });',
    }
    assert _strengths(files) == [("trivial-accessor", strength)]


def test_a_twin_in_another_suite_only_draws_advice():
    suite = "class Test{}:\n    def test_it(self):\n        assert Lock().fill(2) == 2\n"
    tests = "from lock import Lock\n" + suite.format("Lock") + suite.format("Units")
    assert _strengths({"test_lock.py": tests}) == [("redundant", "advice")]


@pytest.mark.parametrize(("status", "strength"), [("3 - Alpha", "proposal"), ("5 - Production/Stable", "advice")])
def test_a_test_of_the_language_is_advice_in_a_stable_library(status, strength):
    manifest = f'[project]\nclassifiers = ["Development Status :: {status}"]\n'
    test = "def test_it():\n    assert sorted([2, 1]) == [1, 2]\n"
    assert _strengths({"pyproject.toml": manifest, "test_lock.py": test}) == [("tests-library", strength)]


@pytest.mark.parametrize(("title", "strength"), [("test_lock", "proposal"), ("test_pytest_runs", "advice")])
def test_a_marker_that_only_tries_the_runner_is_advice(title, strength):
    assert _strengths({"test_lock.py": f"def {title}():\n    assert True\n"}) == [("tautology", strength)]


def test_a_suite_that_another_file_hands_its_subject_is_no_test_of_the_language():
    suite = """const { test } = require("node:test");
        const { equal } = require("node:assert");
        function gates(Gate) { test("opens", () => { equal(typeof Gate.prototype.open, "function"); }); }
        module.exports = { gates };"""
    assert _strengths({"package.json": "{}", "gates.test.js": suite}) == []


def test_a_file_of_bun_that_imports_nothing_of_ours_runs_none_of_it():
    suite = """import { it, expect } from "bun:test";
        function lock(boats) { let held = boats; return { pass: () => held.shift(), held: () => held }; }
        it("passes", () => { const gate = lock(["a"]); gate.pass(); expect(gate.held()).toEqual([]); });"""
    assert _strengths({"package.json": "{}", "gate.test.ts": suite}) == [("tests-library", "proposal")]


def test_an_idle_count_after_a_call_that_could_throw_is_advice():
    assert judged("def test_fill():\n    assert len(Lock().fill('ab')) >= 0\n")[1:] == ("advice", "keep")


@pytest.mark.parametrize(("note", "strength"), [("hello", "proposal"), ("covered by the gate's suite", "advice")])
def test_a_test_that_only_prints_where_its_subject_is_covered_is_advice(note, strength):
    assert _strengths({"test_lock.py": f'def test_it():\n    print("{note}")\n'}) == [("no-assertion", strength)]


@pytest.mark.parametrize(("folder", "strength"), [("vendor/weir", "advice"), ("tests/vendor", "proposal")])
def test_a_finding_in_a_copy_of_another_project_is_advice(folder, strength):
    (report,) = report_on({f"{folder}/test_weir.py": "def test_flows():\n    assert 1 == 1\n"}).tests

    assert report.findings[0].strength == strength
