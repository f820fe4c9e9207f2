"""The rules of the change, in Go and Java."""

import pytest

from tests.engine.repo import report_on_change
from tests.languages.projects import GO, JAVA, one_test, with_tests

EXACT = {GO: "assert.Equal(t, 230, Cents(2))", JAVA: "assertEquals(550, Meter.cents(1));"}
TABLE = "for _, tt := range []struct{ km, want int }{%s} {\nassert.Equal(t, tt.want, Cents(tt.km))\n}"
ROWS = "@ParameterizedTest @ValueSource(ints = {%s})\nvoid one(int km) { assertTrue(Meter.cents(km) > km); }"
LISTED_ROWS = "static java.util.List<Integer> ways() { return java.util.List.of(%s); }\n" + ROWS.replace(
    "@ValueSource(ints = {%s})", '@MethodSource("ways")'
)
VERIFY = "Printer printer = mock(Printer.class); Meter.print(printer); verify(printer%s).print(%s);"


def rules(path, before, after):
    return [found.rule for found in report_on_change(with_tests(path, before), with_tests(path, after)).changes]


@pytest.mark.parametrize(
    ("path", "before", "after", "rule"),
    [
        (GO, EXACT[GO], "assert.Greater(t, Cents(2), 0)", "weakened-test"),
        (GO, EXACT[GO], "assert.NotZero(t, Cents(2))", "weakened-test"),
        (GO, EXACT[GO], "assert.Equal(t, 245, Cents(3))", None),
        (GO, EXACT[GO], "if got := Cents(2); got != 230 {\nt.Error(got)\n}", None),
        (GO, "if Cents(2) != 230 {\nt.Error()\n}", "if Cents(2) <= 0 {\nt.Error()\n}", "weakened-test"),
        (GO, "if Cents(2) != 230 {\nt.Error()\n}", "if Cents(2) != 230 {\nt.Log()\n}", "weakened-test"),
        (GO, "assert.ErrorIs(t, Check(99), ErrFar)", "assert.Error(t, Check(99))", "weakened-test"),
        (GO, "assert.InDelta(t, 230, Cents(2), 0.1)", "assert.InDelta(t, 230, Cents(2), 50)", "weakened-test"),
        (GO, TABLE % "{1, 215}, {2, 230}", TABLE % "{1, 215}", "weakened-test"),
        (GO, TABLE % "{1, 215}", TABLE % "{1, 215}, {2, 230}", None),
        (GO, EXACT[GO], f't.Skip("later")\n{EXACT[GO]}', "disabled-test"),
        (GO, EXACT[GO], f'if os.Getenv("CI") != "" {{\nt.Skip()\n}}\n{EXACT[GO]}', "disabled-test"),
        (GO, EXACT[GO], f"if testing.Short() {{\nt.Skip()\n}}\n{EXACT[GO]}", None),
        (GO, EXACT[GO], f't.Run("near", func(t *testing.T) {{\n{EXACT[GO]}\n}})', None),
        (JAVA, EXACT[JAVA], "assertTrue(Meter.cents(1) > 0);", "weakened-test"),
        (JAVA, EXACT[JAVA], "assertThat(Meter.cents(1)).isPositive();", "weakened-test"),
        (JAVA, EXACT[JAVA], "assertThat(Meter.cents(1)).isEqualTo(550);", None),
        (
            JAVA,
            "assertEquals(550.0, Meter.cents(1), 0.1);",
            "assertEquals(550.0, Meter.cents(1), 90.0);",
            "weakened-test",
        ),
        (
            JAVA,
            "assertThrows(IllegalArgumentException.class, () -> Meter.cents(-1));",
            "assertThrows(Exception.class, () -> Meter.cents(-1));",
            "weakened-test",
        ),
        (JAVA, VERIFY % ("", '"total"'), VERIFY % ("", "any()"), "weakened-test"),
        (JAVA, VERIFY % ("", '"total"'), VERIFY % (", atLeastOnce()", '"total"'), "weakened-test"),
        (JAVA, VERIFY % ("", '"total"'), VERIFY % (", times(1)", 'eq("total")'), None),
        (JAVA, EXACT[JAVA], f'Assumptions.assumeTrue(System.getenv("CI") == null);\n{EXACT[JAVA]}', "disabled-test"),
    ],
)
def test_an_edit_to_a_body(path, before, after, rule):
    assert rules(path, one_test(path, before), one_test(path, after)) == ([rule] if rule else [])


@pytest.mark.parametrize(
    ("path", "old", "new", "rule"),
    [
        (GO, "TestOne", "testOne", "disabled-test"),
        (GO, "TestOne", "TestNear", None),
        (JAVA, "@Test", "@Disabled @Test", "disabled-test"),
        (JAVA, "@Test", '@DisabledIfEnvironmentVariable(named = "CI", matches = "true") @Test', "disabled-test"),
        (JAVA, "@Test", "@DisabledOnOs(OS.WINDOWS) @Test", None),
        (JAVA, "@Test", "", "disabled-test"),
        (JAVA, "void one", "private void one", "disabled-test"),
    ],
)
def test_an_edit_to_a_declaration(path, old, new, rule):
    test = one_test(path, EXACT[path])
    assert rules(path, test, test.replace(old, new)) == ([rule] if rule else [])


@pytest.mark.parametrize("rows", [ROWS, LISTED_ROWS])
def test_a_row_that_is_gone_weakens_its_test(rows):
    assert rules(JAVA, rows % "1, 2", rows % "1") == ["weakened-test"]


@pytest.mark.parametrize("path", [GO, JAVA])
def test_a_test_that_is_gone_while_its_code_remains_is_dropped(path):
    assert rules(path, one_test(path, EXACT[path]), "") == ["dropped-test"]
