"""Imports are followed. A helper that checks nothing shows it: unresolved, it would get the benefit of the doubt."""

import pytest

from tests.engine.repo import report_on, rules_in

IDLE_JS = "export function look(value) { console.log(value); }"
CHECKING_JS = "export function look(value) { expect(value).toBe(1); }"
JAVASCRIPT_LAYOUTS = {
    "relative, by its compiled name": ("../tests/look.js", "tests/look.ts", {}),
    "a folder's index": ("../tests", "tests/index.ts", {}),
    "a barrel of barrels": (
        "../tests",
        "tests/deep/eyes.ts",
        {"tests/index.ts": 'export * from "./deep";', "tests/deep/index.ts": 'export { look } from "./eyes";'},
    ),
    "tsconfig paths through extends": (
        "helpers/look",
        "tests/look.ts",
        {
            "tsconfig.json": '{ "extends": "./config/base", /* a comment */ }',
            "config/base.json": '{"compilerOptions": {"baseUrl": "..", "paths": {"helpers/*": ["tests/*"]}}}',
        },
    ),
    "package imports into the build": (
        "#look",
        "src/testing/look.test.ts",
        {"package.json": '{"imports": {"#look": "./dist/testing/look.test.js"}}'},
    ),
    "conditions as Node takes them": (
        "#look",
        "tests/look.ts",
        {
            "package.json": '{"imports": {"#look": {"storybook": "./tests/other.ts", "default": "./tests/look.ts"}}}',
            "tests/other.ts": "",
        },
    ),
    "tsconfig paths from configDir": (
        "helpers/look",
        "tests/look.ts",
        {
            "tsconfig.json": '{"extends": "./config/base"}',
            "config/base.json": '{"compilerOptions": {"paths": {"helpers/*": ["${configDir}/tests/*"]}}}',
        },
    ),
    "tsconfig rootDirs": (
        "./look",
        "tests/look.ts",
        {"tsconfig.json": '{"compilerOptions": {"rootDirs": ["src", "tests"]}}'},
    ),
    "a build folder that is not committed": ("../lib/testing/look.js", "src/testing/look.ts", {}),
    "a bundle that is not committed": ("../dist/testing/look.esm.js", "src/testing/look.ts", {}),
    "Vite's aliases as a table": (
        "eyes/look",
        "tests/deep/look.ts",
        {"vite.config.ts": 'export default { resolve: { alias: { eyes: path.resolve(__dirname, "tests/deep") } } };'},
    ),
    "Vite's aliases as a list": (
        "@eyes",
        "tests/look.ts",
        {"vitest.config.mjs": 'export default { test: { alias: [{ find: "@eyes", replacement: "/tests/look" }] } };'},
    ),
    "a bundler's alias for a source folder": ("@testing/look", "src/testing/look.ts", {"package.json": '{"a": 1}'}),
    "package imports": ("#look", "tests/look.ts", {"package.json": '{"imports": {"#look": "./tests/look.ts"}}'}),
    "a workspace's built entry": (
        "@shop/test-utils",
        "packages/test-utils/src/index.ts",
        {
            "package.json": '{"devDependencies": {"@shop/test-utils": "workspace:*"}}',
            "packages/test-utils/package.json": '{"name": "@shop/test-utils", "main": "dist/index.js"}',
        },
    ),
}


def javascript_test(specifier):
    return f"""
        import {{ look }} from "{specifier}";
        import {{ peak }} from "./kiln";
        it("peaks", () => {{ look(peak()); }});
    """


@pytest.mark.parametrize("layout", JAVASCRIPT_LAYOUTS)
def test_a_javascript_helper_is_followed(layout):
    specifier, path, files = JAVASCRIPT_LAYOUTS[layout]
    files = files | {"src/kiln.ts": "export const peak = () => 1;", "src/kiln.test.ts": javascript_test(specifier)}
    assert rules_in(files | {path: IDLE_JS}) == {"peaks": ["no-assertion"]}
    assert rules_in(files | {path: CHECKING_JS}) == {"peaks": []}
    assert rules_in(files) == {"peaks": []}


@pytest.mark.parametrize(
    "export",
    [
        "exports.look = look;",
        "module.exports = { look };",
        "exports.inner = look; exports.look = (value) => exports.inner(value);",
        "module.exports = look; module.exports.look = (value) => module.exports(value);",
    ],
)
def test_a_commonjs_helper_is_followed(export):
    files = {
        "kiln.js": "exports.peak = () => 1;",
        "kiln.test.js": """
            const { look } = require("./tests/look");
            const kiln = require("./kiln");
            it("peaks", () => { look(kiln.peak()); });
        """,
    }
    assert rules_in(files | {"tests/look.js": IDLE_JS[7:] + export}) == {"peaks": ["no-assertion"]}
    assert rules_in(files | {"tests/look.js": CHECKING_JS[7:] + export}) == {"peaks": []}


PYTHON_LAYOUTS = {
    "relative": ("from .eyes import look", "tests/eyes.py", {"tests/__init__.py": ""}),
    "beside the test": ("from eyes import look", "tests/eyes.py", {}),
    "a namespace package": ("from tests.support.eyes import look", "tests/support/eyes.py", {}),
    "a star import": ("from tests.all import *", "tests/eyes.py", {"tests/all.py": "from .eyes import *"}),
    "a package put on the path": ("from eyes import look", "api/tests/eyes.py", {"api/tests/__init__.py": ""}),
    "a plain folder in a declared package": (
        "from oven.testing import eyes\nlook = eyes.look",
        "oven/testing/eyes.py",
        {"oven/__init__.py": "", "pyproject.toml": 'name = "oven"'},
    ),
    "a src layout": ("from kiln.testing.eyes import look", "src/kiln/testing/eyes.py", {}),
}


@pytest.mark.parametrize("layout", PYTHON_LAYOUTS)
def test_a_python_helper_is_followed(layout):
    statement, path, files = PYTHON_LAYOUTS[layout]
    files = files | {
        "src/kiln/__init__.py": "def peak():\n    return 1\n",
        "tests/test_kiln.py": f"{statement}\nfrom kiln import peak\ndef test_peak():\n    look(peak())\n",
    }
    assert rules_in(files | {path: "def look(value):\n    print(value)\n"}) == {"test_peak": ["no-assertion"]}
    assert rules_in(files | {path: "def look(value):\n    assert value == 1\n"}) == {"test_peak": []}
    assert rules_in(files) == {"test_peak": []}


def test_the_nearest_conftest_supplies_a_fixture():
    def conftest(body):
        return f"import pytest\n@pytest.fixture\ndef look():\n    def look(value):\n        {body}\n    return look\n"

    test = "from kiln import peak\ndef test_{}(look):\n    look(peak())\n"
    files = {
        "kiln.py": "def peak():\n    return 1\n",
        "conftest.py": conftest("assert value == 1"),
        "lax/conftest.py": conftest("print(value)"),
        "lax/test_a.py": test.format("lax"),
        "strict/test_b.py": test.format("strict"),
    }
    assert rules_in(files) == {"test_lax": ["no-assertion"], "test_strict": []}


@pytest.mark.parametrize(
    "files",
    [
        {
            "tests/a.ts": 'export * from "./b";',
            "tests/b.ts": 'export * from "./a"; export { look } from "./a";',
            "src/kiln.test.ts": javascript_test("../tests/a"),
        },
        {
            "tests/a.py": "from b import look\nclass A(B): ...\nclass B(A): ...",
            "tests/b.py": "from a import look",
            "tests/test_a.py": "from a import A, look\nclass TestKiln(A):\n    def test_peak(self):\n        look(1)",
        },
    ],
    ids=["javascript", "python"],
)
def test_an_import_cycle_leaves_the_test_alone(files):
    assert list(rules_in(files).values()) == [[]]


@pytest.mark.parametrize("story", ["composeStory(stories.Plain, stories.default)", "composeStories(stories).Plain"])
def test_a_composed_story_is_scored_as_its_component(story):
    files = {
        "package.json": '{"devDependencies": {"@storybook/react": "8"}}',
        "Dial.tsx": "export const Dial = ({ degrees }) => <b>{degrees}</b>;",
        "Dial.stories.tsx": """
            import { Dial } from "./Dial";
            export default { component: Dial };
            export const Plain = { args: { degrees: 900 } };
        """,
        "Dial.test.tsx": f"""
            import {{ composeStories, composeStory }} from "@storybook/react";
            import {{ render, screen }} from "@testing-library/react";
            import * as stories from "./Dial.stories";
            const Story = {story};
            it("shows", () => {{ render(<Story />); screen.getByText("900"); }});
        """,
    }
    [test] = report_on(files).tests
    assert (test.verdict, test.usefulness.impact_reason.quotes[0]) == ("keep", "Dial")


@pytest.mark.parametrize(
    "layout",
    [
        {"pyproject.toml": 'packages = ["extras"]', "extras/glaze.py": "COATS = 3"},
        {"pytest.ini": "[pytest]\npythonpath = app", "app/__init__.py": "", "app/extras/glaze.py": "COATS = 3"},
    ],
)
def test_a_python_package_of_the_repository_is_never_a_dependency(layout):
    suite = "from extras import glaze\ndef test_it():\n    assert glaze.COATS == 3\n"
    assert rules_in(layout | {"tests/test_glaze.py": suite}) == {"test_it": ["constant-value"]}


def test_a_namespace_that_holds_only_packages_is_the_projects():
    files = {"requirements.txt": "acme", "acme/glaze/__init__.py": "def coats():\n    return 3"}
    suite = "import acme.glaze\ndef test_it():\n    assert acme.glaze.coats() == 3\n"
    assert rules_in(files | {"tests/test_glaze.py": suite}) == {"test_it": []}


@pytest.mark.parametrize("manifest", ["requirements/tests.txt", "test-requirements.txt", "environment-dev.yml"])
def test_a_dependency_is_known_from_any_list_of_requirements(manifest):
    suite = "import glazes\ndef test_it():\n    glazes.mix()\n"
    (test,) = report_on({manifest: "django-glazes==2", "tests/test_glaze.py": suite}).tests
    assert [gap.kind for gap in test.gaps] == ["dependency"]


def test_a_declared_encoding_is_honoured_in_a_suggested_fix():
    suite = "# coding: koi8-r\nfrom glaze import name\ndef test_it():\n    name() == '\u0433\u043b\u0438\u043d\u0430'\n"
    (test,) = report_on({"glaze.py": "def name():\n    return 1", "test_glaze.py": suite.encode("koi8-r")}).tests
    assert test.findings[0].fix.lines == ("    assert name() == '\u0433\u043b\u0438\u043d\u0430'",)


@pytest.mark.parametrize("where", ["tests/conftest.py", "tests/unit/test_it.py"])
@pytest.mark.parametrize(
    "addition",
    [
        'sys.path.insert(0, str(Path(__file__).parents[2] / "yard" / "tests"))',
        'HOME = Path(__file__).parent / ".." / "yard"\nTOOLS = HOME / "tests"\nsys.path.append(str(TOOLS))',
        "sys.path.insert(\n    0, os.path.join(os.path.dirname(__file__), '../yard/tests')\n)",
    ],
)
def test_sys_path_chooses_between_modules_of_one_name(where, addition):
    files = {
        "dock/tests/eyes.py": "def look(value):\n    assert value == 1\n",
        "yard/tests/__init__.py": "",
        "yard/tests/eyes.py": "def look(value):\n    print(value)\n",
        "tests/unit/test_it.py": "from eyes import look\n\ndef test_it():\n    look(1)\n",
    }
    files[where] = f"import os, sys\nfrom pathlib import Path\n{addition}\n{files.get(where, '')}"

    assert rules_in(files) == {"test_it": ["no-assertion"]}


def test_the_members_of_what_a_module_builds_and_exports_are_the_products():
    files = {
        "lib/index.js": "const build = () => ({ coats: () => 3 });\nmodule.exports = build();",
        "test/kiln.test.js": "const Kiln = require('../lib');\nit('a', () => { expect(Kiln.coats()).toBe(3); });",
    }
    (test,) = report_on(files).tests
    assert (test.verdict, test.gaps) == ("keep", ())


def test_a_sample_project_among_the_tests_has_a_product_of_its_own():
    files = {
        "e2e/test/with-jest/package.json": '{"devDependencies": {"jest": "30"}}',
        "e2e/test/with-jest/src/kiln.js": "export function repeat(times, step) { while (times--) step(); }",
        "e2e/test/with-jest/src/kiln.spec.js": """import { repeat } from "./kiln";
            it("fires", () => { const fired = []; repeat(2, () => fired.push(1)); expect(fired).toEqual([1, 1]); });""",
    }
    assert rules_in(files) == {"fires": []}


def test_a_part_of_a_namespace_in_another_project_of_the_repository_is_no_library():
    files = {
        "barge/pyproject.toml": '[project]\ndependencies = ["canal.locks", "canal"]\n',
        "barge/tests/test_barge.py": "from canal.locks import depth\ndef test_it():\n    assert depth(2) == 4\n",
        "locks/src/canal/locks/__init__.py": "def depth(steps):\n    return steps * 2\n",
    }
    (report,) = report_on(files).tests
    assert (report.findings, report.gaps) == ((), ())
