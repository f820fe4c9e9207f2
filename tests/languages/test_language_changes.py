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
CHECKED = "err := Check(1)\n%sassert.Equal(t, nil, err)"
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
        (GO, CHECKED % "", CHECKED % "if err != nil {\nt.Skip()\n}\n", None),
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
        (JAVA, VERIFY % ("", '"total"'), VERIFY % ("", "anyString()"), "weakened-test"),
        (JAVA, VERIFY % ("", "anyString()"), VERIFY % ("", "any(String.class)"), None),
        (JAVA, "assertNotEquals(Meter.FLAG, Meter.cents(1));", "assertNotEquals(300, Meter.cents(1));", None),
        (JAVA, VERIFY % ("", '"total"'), VERIFY % (", atLeastOnce()", '"total"'), "weakened-test"),
        (JAVA, VERIFY % ("", '"total"'), VERIFY % (", times(1)", 'eq("total")'), None),
        (JAVA, EXACT[JAVA], f'Assumptions.assumeTrue(System.getenv("CI") == null);\n{EXACT[JAVA]}', "disabled-test"),
    ],
)
def test_an_edit_to_a_body(path, before, after, rule):
    assert rules(path, one_test(path, before), one_test(path, after)) == ([rule] if rule else [])


STOPS, LABEL, PLAN = "assertThat(Route.stops(2))", "assertThat(Route.label(2))", "assertThat(Route.first(2))"
PART = STOPS + ".extracting(one -> one.%s).%s;"
LENGTHS = PART % ("length()", "contains(1)")
LEG = "assert.Equal(t, Leg{Km: 2, Cents: 4}, First(2))"
THROWN = "assertThrows(%sException.class, () -> Meter.cents(-1));"
RESPONSE = 'mvc.perform(get("/fares")).andExpect(status().%s()).andExpect(jsonPath("$.total").%s);'
IMPORTS = {
    GO: ('"os"', '"strings"'),
    JAVA: (
        "import org.junit.jupiter.api.*;",
        """import org.junit.jupiter.api.*; import java.util.List;
        import org.hamcrest.Matchers; import org.hamcrest.MatcherAssert;
        import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
        import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.*;""",
    ),
}
ROUTE = {
    "fare/route.go": """
        package fare
        func Label(km int) string { return "km" }
        func Stops(km int) []string { return nil }
        type Leg struct { Km, Cents int }
        func First(km int) Leg { return Leg{km, 2 * km} }""",
    "src/main/java/taxi/Route.java": """package taxi; public class Route {
        public static String label(int km) { return "km " + km; }
        public static List<String> stops(int km) { return Collections.nCopies(km, "a"); }
        public static Optional<String> first(int km) { return stops(km).stream().findAny(); } }""",
}


def with_a_route(path, body):
    field = "@Inject org.springframework.test.web.servlet.MockMvc mvc;\n" if path == JAVA else ""
    files = with_tests(path, field + one_test(path, body))
    return ROUTE | files | {path: files[path].replace(*IMPORTS[path])}


@pytest.mark.parametrize(
    ("path", "before", "after", "is_looser"),
    [
        (GO, 'assert.Equal(t, "km 2", Label(2))', 'assert.True(t, strings.HasPrefix(Label(2), "km"))', True),
        (GO, 'assert.Equal(t, "", Label(2))', "assert.Empty(t, Label(2))", False),
        (GO, 'assert.ElementsMatch(t, []string{"a", "b"}, Stops(2))', "assert.NotEmpty(t, Stops(2))", True),
        (GO, 'if Label(2) == "" {\nt.Error()\n}', "assert.NotEmpty(t, Label(2))", False),
        (GO, 'assert.Equal(t, "km 2", Label(2))', 'assert.NotEqual(t, "", Label(2))', True),
        (GO, LEG, "assert.Equal(t, 2, First(2).Km)", True),
        (GO, LEG, "assert.Equal(t, 2, First(2).Km)\nassert.Equal(t, 4, First(2).Cents)", False),
        (GO, LEG, "assert.Equal(t, Leg{Km: 2}, First(2))", False),
        (JAVA, STOPS + '.containsExactly("a", "b");', STOPS + '.contains("a");', True),
        (JAVA, STOPS + '.containsExactlyInAnyOrder("a", "b");', STOPS + ".hasSize(2);", True),
        (JAVA, STOPS + '.containsExactly("a", "b");', 'assertEquals(List.of("a", "b"), Route.stops(2));', False),
        (JAVA, 'assertEquals(List.of("a", "b"), Route.stops(2));', "assertFalse(Route.stops(2).isEmpty());", True),
        (
            JAVA,
            STOPS + '.contains("a", "b");',
            'MatcherAssert.assertThat(Route.stops(2), Matchers.hasItem("a"));',
            True,
        ),
        (JAVA, LABEL + '.isEqualTo("km 2");', LABEL + '.startsWith("km");', True),
        (
            JAVA,
            LENGTHS + PART % ("trim()", "doesNotContainNull()"),
            LENGTHS + PART % ("hashCode()", "contains(1)"),
            False,
        ),
        (
            JAVA,
            PART % ("length()", "containsExactly(1, 1)") + PART % ("trim()", "doesNotContainNull()"),
            PART % ("length()", "containsExactly(1, 1)") + PART % ("hashCode()", "containsExactly(1, 1)"),
            False,
        ),
        (JAVA, PLAN + '.hasValue("a");', PLAN + ".isPresent();", True),
        (JAVA, 'assertEquals("a", Route.first(2).get());', PLAN + '.contains("a");', False),
        (JAVA, EXACT[JAVA], "assertThat(Meter.cents(1)).isBetween(1, 999);", True),
        (JAVA, THROWN % "IllegalArgument", THROWN % "Runtime", True),
        (JAVA, RESPONSE % ("isOk", "value(550)"), RESPONSE % ("isOk", "exists()"), True),
        (JAVA, RESPONSE % ("isOk", "value(550)"), RESPONSE % ("is2xxSuccessful", "value(550)"), True),
        (JAVA, RESPONSE % ("isOk", "value(550)"), RESPONSE % ("isOk", "value(600)"), False),
    ],
)
def test_matchers_are_compared_by_what_they_claim(path, before, after, is_looser):
    found = report_on_change(with_a_route(path, before), with_a_route(path, after)).changes
    assert [one.rule for one in found] == ["weakened-test"] * is_looser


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


def test_the_size_of_the_products_own_collection_may_be_asked_in_other_words():
    rank = {"src/main/java/taxi/Rank.java": "package taxi;\npublic class Rank { public int size() { return 0; } }"}
    before, after = (
        rank | with_tests(JAVA, one_test(JAVA, f"Rank rank = new Rank(); {check}; assertEquals(1, Meter.cents(1));"))
        for check in ("assertThat(rank.size()).isZero()", "assertThat(rank).isEmpty()")
    )
    assert report_on_change(before, after).changes == ()


def test_a_subtest_without_a_title_that_moves_is_not_commented_out():
    subtest = f't.Run("", func(t *testing.T) {{\n{EXACT[GO]}\n}})'
    before, after = (f"func Test{name}(t *testing.T) {{\n{subtest}\n}}\n" for name in ("Near", "Far"))
    assert "disabled-test" not in rules(GO, before + after, after)
