"""Which files and tests are found, and under what names."""

import pytest

from scoring.audit import find_test_files
from scoring.config import Config, Tests
from tests.engine.repo import report_on, snapshot


def found(*paths, settings=None):
    return find_test_files(snapshot(dict.fromkeys(paths, "") | (settings or {})), Config())


@pytest.mark.parametrize(
    "path",
    [
        "test_a.py",
        "a_test.py",
        "shop/tests.py",
        "a.test.ts",
        "a.spec.jsx",
        "__tests__/a.js",
        "test/a.mjs",
        "a.cy.ts",
        "a.e2e-spec.ts",
        "spec/lib/KilnSpec.js",
        "tests/test.kiln.js",
    ],
)
def test_each_runners_default_pattern_is_known(path):
    assert found(path) == [path]


@pytest.mark.parametrize(
    "path",
    [
        "contest.py",
        "conftest.py",
        "latest.ts",
        "a.test.d.ts",
        "node_modules/x/a.test.js",
        "test/fixtures/a.test.js",
        "src/openapi-spec.ts",
        "tests/kiln_tests.py",
    ],
)
def test_other_files_are_no_test_files(path):
    assert found(path) == []


@pytest.mark.parametrize(
    ("path", "settings"),
    [
        ("check_a.py", {"pytest.ini": "[pytest]\npython_files = check_*.py\n"}),
        ("check_a.py", {"pyproject.toml": '[tool.pytest.ini_options]\npython_files = ["check_*.py"]\n'}),
        ("check_a.py", {"setup.cfg": b"\xef\xbb\xbf[tool:pytest]\r\npython_files = check_*.py\r\n"}),
        ("src/a.check.js", {"package.json": '{"jest": {"testMatch": ["**/*.check.[jt]s?(x)"]}}'}),
        ("src/a.check.js", {"jest.config.js": 'module.exports = { testRegex: "\\\\.check\\\\.js$" };'}),
        ("lib/a.it.ts", {"jest-slow.json": '{"testRegex": ".it.ts$"}'}),
        ("ui/a.pw.ts", {"playwright.config.ts": r"export default { testDir: 'ui', testMatch: /\.pw\.ts$/ }"}),
        ("ui/flows/a.js", {"cypress.config.js": "module.exports = { e2e: { specPattern: 'ui/flows/' } }"}),
        ("tests/unit/a.js", {"karma.conf.js": "module.exports = (c) => c.set({ files: ['tests/index.js'] })"}),
        ("tests/a_tests.py", {"Makefile": "test:\n\tpython -m unittest discover -s tests -p '*_tests.py'"}),
        ("web/a.check.ts", {"web/vitest.config.ts": 'export default { test: { include: ["*.check.{ts,tsx}"] } };'}),
    ],
)
def test_a_repositorys_own_patterns_add_files(path, settings):
    assert (found(path), found(path, settings=settings)) == ([], [path])


def test_python_tests_are_named_by_their_node_id():
    code = """
        import unittest, pytest

        class Shared:
            def test_inherited(self): ...

        class KilnCase(Shared, unittest.TestCase):
            def testOldStyle(self): ...
            def helper(self): ...

        class TestOuter:
            class TestInner:
                @pytest.mark.parametrize("cone", [4, 6])
                def test_nested(self, cone): ...

        @pytest.fixture
        def test_data(): ...
    """
    assert [test.full_name for test in report_on({"test_a.py": code}).tests] == [
        "KilnCase::test_inherited",
        "KilnCase::testOldStyle",
        "TestOuter::TestInner::test_nested",
    ]


def test_javascript_tests_are_named_by_their_titles_as_written():
    code = """
        describe("Kiln", () => {
          it.each([4, 6])("fires cone %i", (cone) => {});
          for (const clay of ["red", "white"]) test(`dries ${clay}`, () => {});
          describe.skip("when cold", () => { it("opens", () => {}); });
          it.todo("cools");
        });
    """
    assert [(test.full_name, test.skipped) for test in report_on({"a.test.js": code}).tests] == [
        ("Kiln fires cone %i", False),
        ("Kiln dries ${clay}", False),
        ("Kiln when cold opens", True),
        ("Kiln cools", True),
    ]


@pytest.mark.parametrize(
    ("settings", "path"),
    [
        ({".pytest.ini": '[pytest]\npython_files = "check_*.py"'}, "check_a.py"),
        ({"pytest.ini": "[pytest]\ntestpaths = unit", "slow/test_a.py": "assert 1"}, "slow/test_a.py"),
        ({"pytest.ini": "[pytest]\ntestpaths = build/checks"}, "build/checks/test_a.py"),
        ({"conftest.py": "if old:\n    collect_ignore = ['test_a.py']"}, "test_a.py"),
        ({"jest.config.slow.js": "module.exports = { rootDir: 'lib', testMatch: ['<rootDir>/*.js'] }"}, "lib/a.js"),
        ({"package.json": '{"jest": {"projects": [{"testMatch": ["**/*.it.js"]}]}}'}, "lib/a.it.js"),
        (
            {"ui/jest.config.js": "module.exports = { rootDir: top(), testMatch: ['<rootDir>/ui/*.it.js'] }"},
            "ui/a.it.js",
        ),
        ({".mocharc.yml": "spec: 'lib/*.js'"}, "lib/a.js"),
        (
            {"playwright.config.ts": "export default { testDir: 'ui', projects: [{ testMatch: '*.pw.ts' }] }"},
            "ui/x/a.pw.ts",
        ),
        ({"vitest.workspace.ts": "export default [{ test: { dir: 'lib', include: ['*.it.ts'] } }]"}, "lib/a.it.ts"),
        (
            {"vite.config.ts": "export default { test: { exclude: ['ui'] } }", "playwright.config.ts": ""},
            "ui/a.spec.ts",
        ),
        (
            {"package.json": '{"jest": {"testPathIgnorePatterns": ["/n/"]}}', "n/a.test.js": "import 'node:test'"},
            "n/a.test.js",
        ),
    ],
)
def test_what_some_runner_would_run_is_found(settings, path):
    assert found(path, settings=settings) == [path]


@pytest.mark.parametrize(
    ("settings", "path"),
    [
        ({"pytest.ini": "[pytest]\ntestpaths = unit"}, "mail/test_server.py"),
        ({"pytest.ini": ""}, "dist/test_a.py"),
        ({"tox.ini": "[pytest]\nnorecursedirs = old*"}, "older/test_a.py"),
        ({"pytest.ini": "[pytest]\naddopts = -q --ignore=./old/"}, "old/test_a.py"),
        ({"pytest.ini": "[pytest]\naddopts = --ignore-glob '*_py2.py'"}, "unit/test_a_py2.py"),
        ({"playwright.config.ts": "export default { testIgnore: /old/ }"}, "old/a.spec.ts"),
        ({"unit/conftest.py": "collect_ignore_glob = ['*_py2.py']"}, "unit/test_a_py2.py"),
        ({"package.json": '{"jest": {"testPathIgnorePatterns": ["<rootDir>/old/"]}}'}, "old/a.test.js"),
        ({"vitest.config.ts": "export default { test: { exclude: ['**/old/**'] } }"}, "lib/old/a.test.ts"),
    ],
)
def test_what_its_runner_leaves_out_is_not(settings, path):
    assert found(path, settings=settings) == []


@pytest.mark.parametrize("switch", ["__test__", "test_a.__test__"])
def test_pytests_switch_takes_a_test_out(switch):
    assert report_on({"test_a.py": f"def test_a():\n    pass\n{switch} = False\n"}).tests == ()


@pytest.mark.parametrize(
    "code",
    [
        "import dataclasses\n@dataclasses.dataclass\nclass TestResult:\n    def test_name(self): ...",
        "class TestFailure(Exception):\n    def test_name(self): ...",
        "class TestKiln:\n    def __new__(cls): ...\n    def test_peak(self): ...",
        "def test_peak(): ...\ndef test_cone(): ...\ndel test_peak, test_cone",
        "if __name__ == '__main__':\n    def test_peak(): ...",
    ],
)
def test_what_pytest_does_not_collect_is_no_test(code):
    assert report_on({"test_a.py": code}).tests == ()


@pytest.mark.parametrize("glob", ["./made/**", "made\\*", "old/**, made/**", "\u201cmade/**\u201d"])
def test_a_glob_works_as_people_type_it(glob):
    files = snapshot({"made/test_a.py": "", "test_b.py": ""})
    assert find_test_files(files, Config(tests=Tests(ignore=(glob,)))) == ["test_b.py"]


def test_a_base_of_the_tests_own_that_is_named_a_test_case_makes_its_subclasses_suites():
    files = {
        "requirements.txt": "django-webtest",
        "tests/bases.py": "from django_webtest import WebTest\nclass WebTestCase(WebTest): ...",
        "tests/test_kiln.py": "from tests.bases import WebTestCase\nclass Kiln(WebTestCase):\n def test_a(s): ...",
    }
    assert [test.full_name for test in report_on(files).tests] == ["Kiln::test_a"]


@pytest.mark.parametrize(
    ("module", "base", "names"),
    [
        ("cheroot.test.webtest", "WebCase", ["Kiln::test_a"]),
        ("sqlalchemy.testing.fixtures", "TestBase", ["Kiln::test_a"]),
        ("django.db.models", "Case", []),
    ],
)
def test_a_base_from_a_librarys_testing_tools_makes_a_suite(module, base, names):
    files = {"test_kiln.py": f"from {module} import {base}\nclass Kiln({base}):\n def test_a(s): ..."}
    assert [test.full_name for test in report_on(files).tests] == names


def test_settings_that_amend_a_preset_are_read():
    config = """
        const config = require('shared/jest');
        config.testMatch.push('<rootDir>/checks/**/*.js');
        config.testPathIgnorePatterns.push('/_');
        config.testPathIgnorePatterns.push('slow');
        module.exports = config;
    """
    paths = ("checks/tide.js", "checks/_helper.js", "checks/slow.js", "src/tide.js", "src/tide.test.js")
    files = snapshot({"jest.config.js": config, **dict.fromkeys(paths, "")})
    assert find_test_files(files, Config()) == ["checks/tide.js", "src/tide.test.js"]
