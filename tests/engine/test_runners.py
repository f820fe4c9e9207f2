"""Runners that hand each test its assertions, and subtests."""

import pytest

from tests.engine.repo import report_on, rules_in

TIDE = {
    "package.json": '{"devDependencies": {"@hapi/lab": "25"}}',
    "tide.js": "export function height(hour) { return hour % 6; }",
}
RUNNERS = {
    "ava": ('import test from "ava";', "test", "t.is"),
    "ava, in series": ('import test from "ava";', "test.serial", "t.deepEqual"),
    "tape": ('const test = require("tape");', "test", "t.equal"),
    "tap": ('import t from "tap";', "t.test", "t.same"),
    "tap, by name": ('import { test } from "tap";', "test", "t.equal"),
    "uvu": ('import { test } from "uvu";\nimport * as assert from "uvu/assert";', "test", "assert.is"),
    "lab": (
        'const { it } = (exports.lab = require("@hapi/lab").script());\nconst assert = require("assert");',
        "it",
        "assert.equal",
    ),
    "QUnit": ("", "QUnit.test", "t.strictEqual"),
    "bun": ('import { test } from "bun:test";\nimport assert from "node:assert";', "test", "assert.equal"),
}


def tide_suite(header, body):
    return TIDE | {"test/tide.js": f'{header}\nimport {{ height }} from "../tide.js";\n{body}'}


@pytest.mark.parametrize(("header", "test", "equal"), RUNNERS.values(), ids=RUNNERS)
def test_their_tests_and_assertions_are_read(header, test, equal):
    body = (
        f'{test}("sound", (t) => {{ {equal}(height(7), 1); }});\n'
        f'{test}("hollow", (t) => {{ const metres = height(8); {equal}(metres, metres); }});'
    )
    assert rules_in(tide_suite(header, body)) == {"sound": [], "hollow": ["tautology"]}


def test_an_assertion_that_is_not_known_is_a_gap():
    body = 'test("measures", (t) => { t.roughly(height(7), 1); });'
    (test,) = report_on(tide_suite('import test from "tape";', body)).tests
    assert (test.findings, test.gaps[0].kind) == ((), "call")


@pytest.mark.parametrize(
    ("own_check", "expected"),
    [
        ("", {"tide rises": [], "tide falls": ["tautology"]}),
        ("t.assert.equal(height(0), 0);", {"tide": ["dead-assertion"]}),
    ],
)
def test_subtests_are_listed_where_their_parent_only_holds_them(own_check, expected):
    body = f"""test("tide", async (t) => {{ {own_check}
        await t.test("rises", () => {{ assert.equal(height(7), 1); }});
        await t.test("falls", () => {{ const metres = height(8); assert.equal(metres, metres); }});
    }});"""
    assert rules_in(tide_suite('import test from "node:test";\nimport assert from "node:assert";', body)) == expected


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("a.test.tsx", "const shown = <p>R&D</p>;"),
        ("a.test.tsx", "const shown = <code>make && make test</code>;"),
        ("a.test.tsx", 'const shown = <a href="?a=1&b=2">x</a>;'),
        ("a.test.ts", "const rows = sql<{ id: number }>`select 1`;"),
        ("a.test.ts", "let entry: import('fs').Dirent<string>;"),
    ],
)
def test_valid_code_that_the_grammar_lacks_is_no_syntax_error(name, line):
    report = report_on(
        TIDE | {name: f'import {{ height }} from "./tide";\nit("a", () => {{ {line} height(1) === 1; }});'}
    )
    assert (report.skipped, report.tests[0].findings[0].rule) == ((), "dead-assertion")


def test_an_outdented_comment_below_a_decorator_is_no_syntax_error():
    code = "class TestTide:\n    @staticmethod\n#    @slow\n\n    def test_it():\n        assert True\n"
    assert rules_in({"test_tide.py": code.encode()}) == {"TestTide::test_it": ["tautology"]}


def test_buns_matchers_wait_by_themselves():
    body = 'test("falls", () => { expect(height(-1)).rejects.toThrow(); });'
    assert rules_in(tide_suite('import { expect, test } from "bun:test";', body)) == {"falls": []}
    assert rules_in(tide_suite('import { expect, test } from "vitest";', body)) == {"falls": ["dead-assertion"]}


def test_a_macro_is_followed_with_the_arguments_of_each_test():
    body = """const atHour = test.macro((t, hour, metres) => { t.is(height(hour), metres); });
    const withTable = async (t, run) => { await run(t, height); };
    test("by rows", atHour, 7, 1);
    test("as an object", { exec: withTable }, (t, measure) => { t.is(measure(7), 1); });
    test("sound", withTable, (t, measure) => { t.is(measure(7), 1); });
    test("hollow", withTable, (t, measure) => { const metres = measure(7); t.is(metres, metres); });"""
    tests = report_on(tide_suite('import test from "ava";', body)).tests
    assert [([one.rule for one in test.findings], test.gaps) for test in tests] == [
        ([], ()),
        ([], ()),
        ([], ()),
        (["tautology"], ()),
    ]


def test_a_counted_marker_in_a_callback_shows_that_it_was_called():
    body = 'QUnit.test("tells", (assert) => { assert.expect(1); height(7, () => { assert.ok(true); }); });'
    assert rules_in(tide_suite("", body)) == {"tells": []}


def test_a_folder_on_mochas_command_line_is_read():
    files = TIDE | {
        "package.json": '{"scripts": {"test": "nyc mocha --require testing/setup.js --recursive tests && lint spec"}}',
        "tests/tides/spring.js": 'it("rises", () => {});',
        "testing/setup.js": 'it("is no test", () => {});',
    }
    assert rules_in(files) == {"rises": ["no-assertion"]}


def test_an_assertion_of_tap_outside_any_test_is_no_test():
    suite = "const t = require('tap');\nt.type([], Array, 'is a list');\nt.test('fires', async (t) => t.ok(fire()));"
    assert list(rules_in({"test/kiln.js": suite})) == ["fires"]


@pytest.mark.parametrize(
    ("manifest", "head", "body"),
    [
        (
            '{"devDependencies": {"jasmine": "5"}}',
            "",
            "it('rises', () => { try { expect(height(7)).toBe(1); } catch {} });",
        ),
        (
            "{}",
            'import test from "tape";',
            "test('rises', (t) => { try { t.equal(height(7), 1); } catch {} t.end(); });",
        ),
    ],
)
def test_a_handler_drops_no_failure_that_the_runner_records(manifest, head, body):
    assert rules_in(tide_suite(head, body) | {"package.json": manifest}) == {"rises": []}


def test_a_suite_of_tap_that_ends_by_itself_lists_its_subtests():
    body = "t.test('tides', (t) => { t.autoend(); t.test('rises', async (t) => t.same(height(7), 1)); });"
    assert rules_in(tide_suite('import t from "tap";', body)) == {"tides rises": []}


@pytest.mark.parametrize(
    ("around", "rules"),
    [
        ({}, ["tests-library"]),
        ({"setup.js": 'import "./tide.js";'}, []),
        ({"package.json": '{"devDependencies": {"jest": "29", "karma": "6"}}'}, []),
        ({"package.json": '{"devDependencies": {"mocha": "10"}}'}, []),
    ],
    ids=["alone", "a set-up that loads the product", "a page's runner", "a runner that may load anything"],
)
def test_a_page_is_the_tests_own_only_where_nothing_else_can_have_filled_it(around, rules):
    test = """it("shows the tide", () => {
      document.body.innerHTML = "<tide-gauge></tide-gauge>";
      expect(document.querySelector("tide-gauge").textContent).toBe("high");
    });"""
    files = TIDE | {"package.json": '{"devDependencies": {"jest": "29"}, "jest": {"setupFiles": ["./setup.js"]}}'}
    assert rules_in(files | {"setup.js": "", "gauge.test.js": test} | around) == {"shows the tide": rules}
