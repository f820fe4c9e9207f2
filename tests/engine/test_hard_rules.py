"""The rules above the rules: protection, citations, silences and the edit that removes a test."""

import ast

import pytest

from scoring.config import Config
from tests.engine.repo import report_on

SOURCE = {
    "kiln.py": "def peak(cone):\n    return cone * 200\n\nclass Note:\n    def __init__(self, text):\n"
    "        self.text = text\n",
    "kiln.ts": "export const peak = (cone) => cone * 200;",
}


def python_report(code, config=None):
    return report_on(SOURCE | {"test_kiln.py": "import pytest\nfrom kiln import Note, peak\n" + code}, config).tests


def verdicts(code):
    return [test.verdict for test in python_report(code)]


def applied(text, edit):
    lines = text.split("\n")
    return "\n".join([*lines[: edit.start_line - 1], *edit.lines, *lines[edit.end_line :]])


def twin(name, mark=""):
    return f"{mark}def test_{name}():\n    assert peak(6) == 1200\n"


def test_of_several_twins_the_first_stays_and_is_the_one_cited():
    first, *copies = python_report(twin("a") + twin("b") + twin("c"))
    assert [test.verdict for test in (first, *copies)] == ["keep", "delete", "delete"]
    assert {test.findings[0].citations[0].line for test in copies} == {first.start_line}


@pytest.mark.parametrize("mark", ["@pytest.mark.skip\n", "@pytest.mark.xfail\n"])
def test_a_twin_that_does_not_count_justifies_no_deletion(mark):
    assert verdicts(twin("a", mark) + twin("b")) == ["keep", "keep"]


def test_a_test_that_cannot_fail_goes_only_when_a_sibling_checks_the_same_call():
    idle = "def test_idle():\n    peak({})\n"
    assert verdicts(twin("a") + idle.format(6)) == ["keep", "delete"]
    assert verdicts(twin("a") + idle.format(7)) == ["keep", "fix"]


def test_a_dead_assertion_is_never_a_reason_to_delete():
    assert verdicts(twin("a") + "def test_idle():\n    peak(6) == 1200\n") == ["keep", "fix"]


def test_a_test_of_a_hostile_payload_is_protected_from_deletion():
    stored = "def test_note():\n    assert Note({0!r}).text == {0!r}\n"
    assert verdicts(stored.format("hello")) == ["delete"]
    assert [(t.verdict, t.protected) for t in python_report(stored.format("<script>"))] == [("keep", True)]


def test_two_harmless_texts_make_no_payload():
    body = "def test_note():\n    assert Note('union').text == 'union'\n    assert Note('select').text == 'select'\n"
    assert [test.protected for test in python_report(body)] == [False]


def test_a_title_alone_protects_nothing():
    [test] = python_report("def test_escapes_xss():\n    assert '<'.replace('<', '&lt;') == '&lt;'\n")
    assert (test.verdict, test.protected) == ("delete", False)


def test_a_silence_covers_only_the_rule_that_it_names():
    body = "def test_idle():\n    # testworth: ignore[{}] covered by the hardware suite\n    assert True\n"
    assert (verdicts(body.format("tautology")), verdicts(body.format("mock-echo"))) == (["keep"], ["fix"])


def test_a_silence_inside_a_string_is_only_text():
    assert verdicts("def test_idle():\n    assert '# testworth: ignore[tautology]'\n") == ["fix"]


def test_a_configured_helper_counts_as_an_assertion():
    code = "def test_peak():\n    print(peak(6))\n"
    assert verdicts(code) == ["fix"]
    assert python_report(code, Config(assertion_helpers=("print",)))[0].verdict == "keep"


def test_removing_the_only_method_of_a_class_leaves_a_file_that_parses():
    code = "class TestMaths:\n    @pytest.mark.slow\n    def test_sum(self):\n        assert sum([1, 2]) == 3\n"
    [test] = report_on({"test_a.py": "import pytest\n" + code}).tests
    left = applied("import pytest\n" + code, test.removal)
    assert ast.unparse(ast.parse(left)) == "import pytest\n\nclass TestMaths:\n    pass"


SUM = 'it("sums", () => {\n  expect(Math.max(1, 2)).toBe(2);\n});\n'
TODO = 'it.todo("divides");\n'


def described(*parts):
    return f'describe("maths", () => {{\n{"".join(parts)}}});\n'


@pytest.mark.parametrize(
    ("code", "left"),
    [
        (described(SUM, TODO), described(TODO)),
        (described(described(described(SUM)), TODO), described(TODO)),
    ],
    ids=["beside another", "alone in its suites"],
)
def test_removing_a_javascript_test_takes_its_lines_and_any_suite_that_held_nothing_else(code, left):
    assert applied(code, report_on({"a.test.ts": code}).tests[0].removal) == left


def test_a_test_that_shares_a_line_has_no_removal():
    [test] = report_on({"a.test.ts": 'let n; it("s", () => expect(Math.max(1, 2)).toBe(2));'}).tests
    assert (test.verdict, test.removal) == ("delete", None)


def test_a_mock_with_no_name_is_quoted_as_the_test_writes_it():
    suite = 'it("a", () => { const shop = { ring: vi.fn() }; shop.ring(1); expect(shop.ring).toHaveBeenCalled(); });'
    (test,) = report_on({"a.test.js": suite}).tests
    assert str(test.findings[0].rationale).startswith("It asserts on `shop.ring`, a mock")


@pytest.mark.parametrize(("between", "expected"), [("", ["fix", "keep"]), ("else:\n", ["keep"])])
def test_a_test_is_shadowed_only_by_one_in_the_same_branch(between, expected):
    one = "    def test_peak():\n        assert peak({}) == 1200\n"
    assert verdicts(f"import sys\nif sys.platform == 'win32':\n{one.format(6)}{between}{one.format(7)}") == expected
