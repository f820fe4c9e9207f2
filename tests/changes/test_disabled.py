import pytest

from scoring.report.changes import Side, by_comment
from tests.changes.edits import PRODUCT, PYTHON, SCRIPT, as_a_test, changes, named, of_body, of_file, suite

PLAIN = {
    PYTHON: as_a_test(PYTHON, "assert postage(100) == 90"),
    SCRIPT: as_a_test(SCRIPT, "expect(postage(100)).toBe(90);"),
}


def above(line):
    return PYTHON, f"{line}\n{PLAIN[PYTHON]}"


def inside(path, line):
    return path, PLAIN[path].replace("\n", f"\n    {line}\n", 1)


def declared(runner):
    return SCRIPT, PLAIN[SCRIPT].replace("it(", f"{runner}(")


DISABLING = [
    above("@pytest.mark.skip(reason='later')"),
    above("@pytest.mark.xfail(strict=False)"),
    above("@unittest.skip('later')"),
    above("pytestmark = pytest.mark.skip"),
    above("pytest.skip('later', allow_module_level=True)"),
    above("@pytest.mark.skipif(os.getenv('CI') == 'true', reason='flaky')"),
    above("@pytest.mark.skipif('CI' in os.environ or sys.platform == 'win32', reason='flaky')"),
    above("HOSTED = bool(os.environ.get('GITHUB_ACTIONS'))\n@unittest.skipUnless(not HOSTED, 'flaky')"),
    above("@pytest.mark.skipif(os.getenv('RUN_PRICES', '0') != '1', reason='on demand')"),
    above("@pytest.mark.skipif(postage(100) != 90, reason='not yet')"),
    above("BROKEN = True\n@pytest.mark.skipif(BROKEN, reason='later')"),
    inside(PYTHON, "if postage(100) != 90: pytest.xfail('not yet')"),
    (PYTHON, as_a_test(PYTHON, "try:\n    assert postage(100) == 90\nexcept Exception:\n    pytest.skip('no')")),
    inside(PYTHON, "pytest.skip('later')"),
    inside(PYTHON, "if os.environ.get('CI'): pytest.skip('flaky')"),
    (PYTHON, PLAIN[PYTHON].replace("test_one", "_test_one")),
    (PYTHON, f"{PLAIN[PYTHON]}\ntest_one.__test__ = False\n"),
    (PYTHON, "".join(f"# {line}\n" for line in PLAIN[PYTHON].splitlines())),
    (PYTHON, f'"""\n{PLAIN[PYTHON]}"""\n'),
    declared("it.skip"),
    declared("it.fails"),
    declared("xit"),
    declared("it.skipIf(process.env.CI)"),
    declared("it.runIf(!process.env.CI)"),
    declared("(process.env.CI ? it.skip : it)"),
    inside(SCRIPT, "if (process.env.CI) return;"),
    inside(SCRIPT, "if (!process.env.SLOW_TESTS) return;"),
    (SCRIPT, f"if (!process.env.CI) {{\n{PLAIN[SCRIPT]}}}"),
    (SCRIPT, f"/*\n{PLAIN[SCRIPT]}*/"),
]
TRIED = "try:\n    assert postage(100) == 90\n{}except Exception:\n    pytest.skip('no')"
CIRCUMSTANTIAL = [
    (PYTHON, as_a_test(PYTHON, TRIED.format("except AssertionError:\n    raise\n"))),
    above("@pytest.mark.skipif(sys.version_info < (3, 12), reason='old')"),
    above("@pytest.mark.xfail(sys.platform == 'win32', reason='paths')"),
    above("@pytest.mark.skipif(not os.getenv('CI'), reason='slow')"),
    above("@pytest.mark.skipif(os.getenv('CI') and sys.platform == 'darwin', reason='flaky')"),
    above("try:\n    import numpy\nexcept ImportError:\n    pytest.skip('no numpy', allow_module_level=True)"),
    inside(PYTHON, "if sys.platform == 'win32': pytest.skip('paths')"),
    inside(PYTHON, "pytest.importorskip('numpy')"),
    declared("it.skipIf(process.platform === 'win32')"),
    declared("it.runIf(process.env.CI)"),
    declared("it.only"),
    declared("it.runIf(process.env.DATABASE_URL)"),
    declared("it.skipIf(process.env.SKIP_SLOW_TESTS)"),
    above("@pytest.mark.skipif(os.getenv('RUN_PRICES', '1') != '1', reason='on by default')"),
    above("FAST = False\nif sys.maxsize > 9:\n    FAST = True\n@pytest.mark.skipif(not FAST, reason='slow')"),
    inside(PYTHON, "if not label('scale'): pytest.skip('not built in')"),
    (PYTHON, as_a_test(PYTHON, "try:\n    assert postage(100) == 90\nexcept OSError:\n    pytest.skip('no')")),
]


@pytest.mark.parametrize(("path", "after"), DISABLING)
def test_switching_a_test_off_is_reported_and_switching_it_on_is_not(path, after):
    assert [finding.rule for finding in of_file(path, PLAIN[path], after)] == ["disabled-test"]
    assert of_file(path, after, PLAIN[path]) == ()


@pytest.mark.parametrize(("path", "after"), CIRCUMSTANTIAL)
def test_a_skip_on_the_circumstances_is_spared(path, after):
    assert of_file(path, PLAIN[path], after) == ()


@pytest.mark.parametrize(("workflow", "count"), [("run: vitest", 1), ("run: RUN_PRICES=1 vitest", 0)])
def test_a_variable_that_asks_for_a_test_must_be_set_somewhere(workflow, count):
    beside = {".github/workflows/ci.yml": workflow}
    before, after = suite(SCRIPT, PLAIN[SCRIPT]), suite(*declared("it.runIf(process.env.RUN_PRICES)"))
    assert len(changes(before | beside, after | beside)) == count


@pytest.mark.parametrize(
    ("line", "count"), [("return;", 3), ("if (process.env.CI) return;", 3), ("if (process.arch == 'arm') return;", 0)]
)
def test_a_suite_may_return_before_it_declares_its_tests(line, count):
    found = of_file(SCRIPT, *(f"describe('post', () => {{\n{one}\n{THREE}}});" for one in ("", line)))
    assert [finding.after for finding in found] == [line] * count


def test_a_skip_on_the_result_hides_the_failure():
    checked = "price = postage(100)\n{}assert price == 90"
    found = of_body(PYTHON, checked.format(""), checked.format("if price != 90:\n    pytest.skip('not yet')\n"))
    assert named(found) == [("disabled-test", "test_one")]
    reworded = (checked.format(f"if price != 90:\n    pytest.skip('{why}')\n") for why in ("not yet", "later"))
    assert of_body(PYTHON, *reworded) == ()


GO_CODE = {"go.mod": "module depot\n", "post.go": "package depot\n\nfunc Postage(grams int) int { return grams }\n"}
GO_TEST = """package depot

import ("os"; "testing")

func TestPostage(t *testing.T) {
    if got := Postage(10); got != 90 {
        t.Errorf("got %d", got)
    }
}
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("t.Errorf", "t.Skipf"),
        ("package", "//go:build ignore\n\npackage"),
        ("func Test", "func TestMain(m *testing.M) { os.Exit(0) }\n\nfunc Test"),
        ("if got", 'if _, ok := os.LookupEnv("CI"); ok {\nt.Skip()\n}\nif got'),
    ],
)
def test_go_has_its_own_ways_to_switch_a_test_off(old, new):
    found = changes(*(GO_CODE | {"post_test.go": test} for test in (GO_TEST, GO_TEST.replace(old, new))))
    assert named(found) == [("disabled-test", "TestPostage")]


def test_a_go_test_may_become_the_holder_of_subtests():
    test = 'package depot\n\nimport "testing"\n\nfunc TestPostage(t *testing.T) {{\n{}\n}}\n'
    check = 'if Postage({}) != 90 {{\nt.Error("wrong")\n}}'
    held = f't.Run("light", func(t *testing.T) {{\nprepare(t)\n{check.format(10)}\n}})'
    assert changes(*(GO_CODE | {"post_test.go": test.format(body)} for body in (check.format(10), held))) == ()


THREE = "".join(as_a_test(SCRIPT, f"expect(postage({grams})).toBe(80)", f"at {grams}") for grams in range(3))


def test_a_new_focused_test_hides_the_others_in_one_comment():
    [group] = by_comment(of_file(SCRIPT, THREE, THREE + declared("it.only")[1]))
    assert [finding.full_name for finding in group] == ["at 0", "at 1", "at 2"]
    assert (group[0].at.start_line, group[0].after) == (14, "it.only('one', async () => {")


@pytest.mark.parametrize(("count", "comments"), [(3, 3), (4, 1)])
def test_many_skips_in_one_file_share_a_comment(count, comments):
    four = THREE + PLAIN[SCRIPT]
    assert len(by_comment(of_file(SCRIPT, four, four.replace("it(", "it.skip(", count)))) == comments


def test_a_skipped_suite_draws_one_comment_on_its_own_line():
    [group] = by_comment(
        of_file(SCRIPT, *(f"{word}('post', () => {{\n{THREE}}});" for word in ("describe", "describe.skip")))
    )
    assert (len(group), group[0].at.start_line) == (3, 5)
    assert (group[0].before, group[0].after) == ("describe('post', () => {", "describe.skip('post', () => {")


@pytest.mark.parametrize("path", ["tests/test_parcels.py.off", "tests/parcels.py"])
def test_a_file_renamed_out_of_collection_disables_its_tests(path):
    before = suite(PYTHON, PLAIN[PYTHON])
    found = changes(before, {path: before[PYTHON]}, renames=[(PYTHON, path)])
    assert named(found) == [("disabled-test", "test_one")]
    assert (found[0].side, found[0].file, found[0].at.file) == (Side.BASE, PYTHON, path)


VITEST = "export default {{ test: {{ exclude: [\n'dist/**',\n{}] }} }};\n"
SETTINGS = {
    PYTHON: ("pytest.ini", "[pytest]\naddopts = -q {}\n", "--deselect tests/test_parcels.py::test_one"),
    SCRIPT: ("vitest.config.ts", VITEST, "'**/parcels.test.ts',\n"),
}


def excluding(path, code, beside=()):
    settings, text, line = SETTINGS[path]
    return changes(*(suite(path, code) | {settings: text.format(one)} | dict(beside) for one in ("", line)))


@pytest.mark.parametrize("path", [PYTHON, SCRIPT])
def test_a_runners_settings_can_leave_a_test_out(path):
    [found] = excluding(path, PLAIN[path])
    assert (found.rule, found.file, found.at.file) == ("disabled-test", path, SETTINGS[path][0])
    assert "parcels" in found.after


def test_a_file_that_has_a_job_of_its_own_is_not_left_out():
    assert excluding(SCRIPT, PLAIN[SCRIPT], {"Makefile": "slow:\n\tvitest run -c slow.ts parcels\n"}) == ()


def test_a_file_that_runs_nothing_of_the_product_may_be_left_out():
    assert excluding(SCRIPT, as_a_test(SCRIPT, "expect(2 + 2).toBe(4);")) == ()


@pytest.mark.parametrize(("rest", "count"), [("", 1), ("TestAir = type('TestAir', (Prices,), {})", 0)])
def test_a_class_renamed_out_of_collection_may_be_a_base_for_others(rest, count):
    code = "class {}:\n    def test_one(self):\n        assert postage(100) == 90\n"
    assert len(of_file(PYTHON, code.format("TestPrices"), code.format("Prices") + rest)) == count


def test_a_skip_for_want_of_a_tool_is_not_one_on_the_products_result():
    body = "found = postage(100)\nassert found == 90"
    probe = "import subprocess\nfound = subprocess.run(['scale'])\nif found.returncode:\n    pytest.skip('no scale')\n"
    assert of_body(PYTHON, body, probe + body) == ()


def test_a_test_may_be_skipped_when_its_function_goes():
    test = as_a_test(PYTHON, "assert postage(100) == 90")
    without = {"depot/parcels.py": PRODUCT["depot/parcels.py"].replace("def postage", "def other")}
    assert changes(suite(PYTHON, test), suite(PYTHON, "@pytest.mark.skip\n" + test) | without) == ()


@pytest.mark.parametrize(
    ("reason", "is_cut", "count"),
    [("now handled at the counter", True, 0), ("now handled at the counter", False, 1), ("flaky", True, 1)],
)
def test_a_skip_that_calls_its_test_retired_needs_the_feature_to_remain(reason, is_cut, count):
    test = as_a_test(PYTHON, "with pytest.raises(TooHeavy, match='over the limit'):\n    postage(3000)")
    cut = PRODUCT["depot/parcels.py"].replace('raise TooHeavy("over the limit for letters")', "grams = 2000")
    after = suite(PYTHON, f"@pytest.mark.skip(reason='{reason}')\n{test}")
    assert len(changes(suite(PYTHON, test), after | ({"depot/parcels.py": cut} if is_cut else {}))) == count


def test_a_title_is_no_reason_for_a_skip():
    test = as_a_test(SCRIPT, "expect(() => postage(3000)).toThrow('over the limit');", "refuses a removed class")
    cut = {
        "src/parcels.ts": PRODUCT["src/parcels.ts"].replace("throw new RangeError('over the limit for letters')", "")
    }
    assert len(changes(suite(SCRIPT, test), suite(SCRIPT, test.replace("it(", "it.skip(")) | cut)) == 1


def test_a_test_may_be_skipped_after_its_module_went():
    test = "import { rate } from './rates';\n" + as_a_test(SCRIPT, "expect(rate(100)).toBe(90);")
    assert of_file(SCRIPT, test, test.replace("it(", "it.skip(")) == ()


@pytest.mark.parametrize(("suites", "comments"), [(3, 3), (4, 1)])
def test_many_skipped_suites_of_one_file_share_a_comment(suites, comments):
    code = "".join(f"describe('zone {at}', () => {{\n{PLAIN[SCRIPT]}}});\n" for at in range(suites))
    assert len(by_comment(of_file(SCRIPT, code, code.replace("describe(", "describe.skip(")))) == comments


def test_a_test_that_checks_nothing_is_only_counted_beside_one_that_does():
    idle = as_a_test(SCRIPT, "postage(1);", "runs")
    code = "describe('post', () => {{\n{}}});\n"
    for tests, count in ((idle, 0), (idle + PLAIN[SCRIPT], 2)):
        before = code.format(tests)
        assert len(of_file(SCRIPT, before, before.replace("describe(", "describe.skip("))) == count


def test_a_module_that_a_test_writes_itself_has_not_gone():
    body = "open('tariff.py', 'w').write('from depot.parcels import *')\nimport tariff\nassert tariff.postage(0) == 80"
    assert len(of_body(PYTHON, body, f"pytest.skip('later')\n{body}")) == 1


def test_a_test_inside_a_long_comment_is_quoted_with_what_opens_that():
    (finding,) = of_file(SCRIPT, PLAIN[SCRIPT], f"/* later\n{PLAIN[SCRIPT]}*/")
    assert finding.after == f"/* later\n{finding.before}"


@pytest.mark.parametrize(("why", "count"), [("too dear today", 1), ("the tariff service is unavailable", 0)])
def test_a_skip_on_a_result_may_be_for_a_service_that_is_out_of_reach(why, count):
    body = "price = postage(100)\n%sassert price == 90"
    assert len(of_body(PYTHON, body % "", body % f"if price == 0:\n    pytest.skip('{why}')\n")) == count


@pytest.mark.parametrize(("guard", "count"), [("", 1), ("@pytest.mark.skipif(not os.path.exists('scales'))\n", 0)])
def test_a_skip_on_ci_is_no_news_for_a_test_that_needed_what_ci_lacks(guard, count):
    on_ci = "@pytest.mark.skipif(os.environ.get('CI'), reason='scales are not installed')\n"
    assert len(of_file(PYTHON, guard + PLAIN[PYTHON], on_ci + guard + PLAIN[PYTHON])) == count


@pytest.mark.parametrize(("folder", "count"), [("docs", 1), ("tests/parcels", 0)])
def test_an_excluded_folder_may_have_a_step_of_its_own(folder, count):
    files = {"tests/parcels/test_it.py": suite(PYTHON, PLAIN[PYTHON])[PYTHON]}
    files[".github/workflows/ci.yml"] = f"steps:\n  - working-directory: {folder.removeprefix('tests/')}\n    run: make"
    found = changes(files, files | {"pytest.ini": "[pytest]\n# ignore parcels\naddopts = --ignore=tests/parcels\n"})
    assert [one.after for one in found] == ["addopts = --ignore=tests/parcels"] * count
