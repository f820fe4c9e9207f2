"""Names, signals, silencing, remote reads, scores and `fix`, in Go and Java."""

import subprocess
import sys
from pathlib import Path

import pytest

from scoring.audit import audit, find_test_files, open_project
from scoring.config import Config
from scoring.snapshot import MemorySnapshot
from tests.engine.repo import report_on, rules_in, snapshot
from tests.languages.projects import GO, JAVA, PRODUCT, one_test, with_tests

ROOT = Path(__file__).parents[2]
HOLLOW = {GO: "got := Cents(2)\nassert.Equal(t, got, got)", JAVA: "int got = Meter.cents(1);\nassertEquals(got, got);"}


def test_go_tests_are_named_as_go_test_names_them():
    code = """
        type fares struct{ suite.Suite }
        func TestFares(t *testing.T) { suite.Run(t, new(fares)) }
        func (s *fares) TestNear() { s.Equal(230, Cents(2)) }
        func TestCents(t *testing.T) {
            t.Run("a short way", func(t *testing.T) {
                t.Run("by day", func(t *testing.T) { assert.Equal(t, 215, Cents(1)) })
            })
            t.Run("far", func(t *testing.T) { assert.Equal(t, 350, Cents(10)) })
        }
        func TestTable(t *testing.T) {
            for name, km := range map[string]int{"a": 1} {
                t.Run(name, func(t *testing.T) { assert.Less(t, km, Cents(km)) })
            }
        }
        func Testify(t *testing.T) {}
        func ExampleCheck() { Check(1) }
    """
    files = with_tests(GO, code)
    files[GO] = files[GO].replace('"os"', '"github.com/stretchr/testify/suite"')
    names = ["TestFares/TestNear", "TestCents/a short way/by day", "TestCents/far", "TestTable"]
    assert rules_in(files) == {name: [] for name in names}


def test_java_tests_are_named_after_their_classes_and_inherited():
    files = with_tests(JAVA, "@Nested class Short extends Contract { @Test void own() { assertEquals(350, fare()); } }")
    files["src/test/java/taxi/Contract.java"] = """
        package taxi;
        abstract class Contract {
            int fare() { return Meter.cents(0); }
            @org.junit.jupiter.api.Test void costs() { assert fare() > 0; }
        }
    """
    assert rules_in(files) == {"Contract.costs": [], "MeterTest.Short.costs": [], "MeterTest.Short.own": []}


def test_files_that_no_build_runs_are_left_out():
    paths = ["vendor/a/a_test.go", "a/testdata/a_test.go", "_old/a_test.go", "src/test/resources/ATest.java"]
    paths.append("plugin/src/it/sample/src/test/java/ATest.java")
    assert find_test_files(snapshot(dict.fromkeys([*paths, "src/main/java/ATest.java"], "@Test")), Config()) == []


@pytest.mark.parametrize(("path", "signal"), [(GO, "sha256:1c1c6a18b29e30fa"), (JAVA, "sha256:e7c9b048c06d5fa1")])
def test_a_signal_stays_what_it_was_whatever_the_layout(path, signal):
    spread = HOLLOW[path].replace("got, got", "\n  got, /* twice */ got" + ",\n" * (path == GO))
    tests = [report_on(with_tests(path, one_test(path, body))).tests[0] for body in (HOLLOW[path], spread)]
    assert [test.signal[:23] for test in tests] == [signal, signal]


@pytest.mark.parametrize("path", [GO, JAVA])
def test_a_comment_silences_a_rule(path):
    test = one_test(path, HOLLOW[path])
    assert list(rules_in(with_tests(path, test)).values()) == [["tautology"]]
    silenced = f"// testworth: ignore[tautology] on purpose\n{test}"
    assert list(rules_in(with_tests(path, silenced)).values()) == [[]]


@pytest.mark.parametrize("path", [GO, JAVA])
def test_a_remote_snapshot_gives_the_same_report(path):
    files = with_tests(path, one_test(path, HOLLOW[path]))
    remote = MemorySnapshot(snapshot(files).files, remote=True)
    assert audit(remote, [path], Config()) == report_on(files)


@pytest.mark.parametrize("path", [GO, JAVA])
def test_code_that_nests_without_end_is_a_gap(path):
    [test] = report_on(with_tests(path, one_test(path, f"print({'1 + ' * 5000}1);"))).tests
    assert ([gap.kind for gap in test.gaps], test.findings) == (["syntax"], ())


def test_a_workspace_leads_to_the_helpers_of_another_module():
    files = PRODUCT | {
        "kit/go.mod": "module example.org/kit\n",
        "kit/show/show.go": 'package show\n\nimport "testing"\n\nfunc It(t *testing.T, got int) { t.Log(got) }\n',
        GO: """
            package fare_test

            import ("testing"; "example.org/kit/show"; . "example.com/ferry/fare")

            func TestCents(t *testing.T) { show.It(t, Cents(2)) }
        """,
    }
    assert rules_in(files) == {"TestCents": ["no-assertion"]}


@pytest.mark.parametrize(("header", "rules"), [("", ["redundant"]), ("//go:build slow\n\n", [])])
def test_a_copy_in_another_file_of_the_package_is_redundant_if_both_are_always_built(header, rules):
    files = with_tests(GO, one_test(GO, "assert.Equal(t, 230, Cents(2))"))
    files["fare/a_test.go"] = header + files[GO].replace("TestOne", "TestNear")
    assert rules_in(files) == {"TestNear": [], "TestOne": rules}


THROUGH_AN_INTERFACE = {
    GO: {
        "fare/till.go": """
            package fare

            type Till interface{ Refund(cents int) int }
            type till struct{}

            func NewTill() Till { return &till{} }
            func (t *till) Refund(cents int) int { return cents - cents/10 }
        """,
    }
    | with_tests(GO, one_test(GO, "assert.Equal(t, 9, NewTill().Refund(10))")),
    JAVA: {
        "src/main/java/taxi/Till.java": "package taxi;\ninterface Till { int refund(int cents); }",
        "src/main/java/taxi/TillImpl.java": """
            package taxi;
            class TillImpl implements Till { public int refund(int cents) { return cents - cents / 10; } }
        """,
    }
    | with_tests(JAVA, "@Inject Till till;\n" + one_test(JAVA, "assertEquals(9, till.refund(10));")),
}


@pytest.mark.parametrize(("path", "method"), [(GO, "till.Refund"), (JAVA, "TillImpl.refund")])
def test_an_interface_leads_to_its_one_implementation(path, method):
    project = open_project(snapshot(THROUGH_AN_INTERFACE[path]), Config())
    assert project.tests(path)[0].calls[-1].definition.full_name == method


def test_decoding_json_reaches_the_types_own_method():
    files = with_tests(GO, one_test(GO, 'var leg Leg\nassert.NoError(t, json.Unmarshal([]byte("3"), &leg))'))
    files[GO] = files[GO].replace('"os"', '"encoding/json"')
    files["fare/leg.go"] = "package fare\ntype Leg struct{}\nfunc (l *Leg) UnmarshalJSON(b []byte) error { return nil }"
    [test] = open_project(snapshot(files), Config()).tests(GO)
    assert "Leg.UnmarshalJSON" in [one.full_name for one in test.reached]


def test_a_request_is_scored_from_its_handler():
    files = {
        "go.mod": "module example.com/ferry\n",
        "api/routes.go": """
            package api

            import "net/http"

            func Routes() *http.ServeMux {
                mux := http.NewServeMux()
                mux.HandleFunc("POST /orders/{id}", refundPayment)
                return mux
            }

            func refundPayment(w http.ResponseWriter, r *http.Request) { w.WriteHeader(201) }
        """,
        "api/routes_test.go": """
            package api

            import ("fmt"; "net/http"; "net/http/httptest"; "testing")

            func TestOne(t *testing.T) {
                w := httptest.NewRecorder()
                Routes().ServeHTTP(w, httptest.NewRequest(http.MethodPost, fmt.Sprintf("/orders/%d", 7), nil))
                if w.Code != http.StatusCreated { t.Fail() }
            }
        """,
        "src/main/java/taxi/RideController.java": """
            package taxi;
            import org.springframework.web.bind.annotation.*;
            @RestController @RequestMapping("/rides")
            class RideController { @PostMapping("/{id}") int refundPayment(int id) { return -id; } }
        """,
        "src/test/java/taxi/OrdersTest.java": """
            package taxi;
            import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.*;
            import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.*;
            import org.springframework.test.web.servlet.MockMvc;
            class OrdersTest {
                MockMvc mvc;
                @org.junit.Test public void one() { mvc.perform(post("/rides/{id}", 7)).andExpect(status().isOk()); }
            }
        """,
    }
    assert [test.usefulness.impact for test in report_on(files).tests] == [5, 5]


def fix_in(folder, files):
    for path, data in snapshot(files).files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    subprocess.run(["git", "init", "-q", folder], check=True)
    command = [sys.executable, "-c", "from bot.cli import main; main()", "fix", "--all", "--deletions"]
    subprocess.run([*command, "--repo", folder], cwd=ROOT, check=True, capture_output=True)


def test_fix_deletes_a_test_with_the_import_that_only_it_used(tmp_path):
    sound = "func TestNear(t *testing.T) {\n\tassert.Equal(t, 230, Cents(2))\n}\n"
    idle = '\nfunc TestUpper(t *testing.T) {\n\tassert.Equal(t, "A", strings.ToUpper("a"))\n}\n'
    go = with_tests(GO, "")[GO].rstrip() + "\n\n" + sound
    java = with_tests(JAVA, "@Test void near() { assertEquals(550, Meter.cents(1)); }")[JAVA]
    files = PRODUCT | {
        GO: go.replace('"os"', '"strings"') + idle,
        JAVA: java.replace("import org", "import java.util.List;\nimport org", 1).replace(
            "@Test", '@Test\nvoid lists() { assertEquals(1, List.of("a").size()); }\n@Test'
        ),
    }
    fix_in(tmp_path, files)
    assert (tmp_path / GO).read_text() == go.replace('\t"os"\n', "")
    assert (tmp_path / JAVA).read_text() == java


def test_fix_takes_out_the_dot_imports_that_only_a_deleted_test_used(tmp_path):
    header = 'package fare_test\n\nimport (\n\t"testing"\n\n\t. "example.com/ferry/fare"\n%s)\n\n'
    sound = "func TestNear(t *testing.T) {\n\tif Cents(2) != 230 {\n\t\tt.Fail()\n\t}\n}\n"
    idle = '\nfunc TestUpper(t *testing.T) {\n\tNewWithT(t).Expect(strings.ToUpper("a")).To(Equal("A"))\n}\n'
    fix_in(tmp_path, PRODUCT | {GO: header % '\t"strings"\n\t. "github.com/onsi/gomega"\n' + sound + idle})
    assert (tmp_path / GO).read_text() == header % "" + sound


def test_an_audit_of_python_loads_neither_grammar():
    files = {
        "test_it.py": "def test_it():\n    assert 1\n",
        "tool/main.go": "package main\n",
        "src/A.java": "class A {}",
    }
    script = f"import sys; from tests.engine.repo import report_on; report_on({files}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True, capture_output=True, text=True).stdout
    assert {name for name in loaded.split() if name.startswith("tree_sitter_") and "." not in name} == {
        "tree_sitter_python"
    }


def test_a_null_that_is_still_null_only_marks_a_smoke_test():
    (test,) = report_on(with_tests(JAVA, one_test(JAVA, "Integer km = null;\nMeter.cents(km);\nassertNull(km);"))).tests
    assert (test.findings[0].rule, test.action) == ("tautology", "keep")


def test_a_java_helper_is_not_read_again_for_each_of_its_calls():
    padding = "int km = 1;" * 400
    kit = f"""package taxi;
        class Kit {{
            static void ride() {{ {padding} }}
            static void rides() {{ ride(); ride(); }}
        }}"""
    files = with_tests(JAVA, one_test(JAVA, "Kit.rides();")) | {JAVA.replace("MeterTest", "Kit"): kit}
    (test,) = report_on(files).tests
    assert [(gap.kind, gap.subject) for gap in test.gaps] == [("call", "ride")]


BERTH = {
    "go": "package berth\ntype Berth struct{ deck int }\nfunc (b *Berth) Deck() int { return b.deck }\n",
    "go test": 'package berth\nimport "testing"\n'
    "func TestDeck(t *testing.T) {\nb := Berth{deck: 2}\nif b.Deck() != 2 { t.Fail() }\n}\n",
    "class": "class Berth { int deck; Berth(int given) { deck = given; } public int deck() { return deck; } }",
    "record": "record Berth(int deck) {}",
}


def test_a_go_accessor_only_draws_advice():
    files = {"internal/berth/berth.go": BERTH["go"], "internal/berth/berth_test.go": BERTH["go test"]}
    [test] = report_on(PRODUCT | files).tests
    assert (test.findings[0].rule, test.action) == ("trivial-accessor", "keep")


def test_the_getter_of_a_security_state_is_protected():
    files = {"berth/berth.go": BERTH["go"], "berth/berth_test.go": BERTH["go test"]}
    [test] = report_on(PRODUCT | {path: text.replace("Deck()", "IsRevoked()") for path, text in files.items()}).tests
    assert test.verdict == "keep"


def java_test(title, body, berth="record"):
    files = with_tests(JAVA, f"@Test void {title}() {{\n{body}\n}}")
    return report_on(files | {"src/main/java/taxi/Berth.java": f"package taxi;\n{BERTH[berth]}"}).tests[0]


@pytest.mark.parametrize(
    ("berth", "title", "action"),
    [("class", "hasADeck", "keep"), ("record", "hasADeck", "delete"), ("record", "deckIsAnInt", "keep")],
)
def test_a_java_accessor_only_draws_advice_if_it_is_written_out_or_its_type_is_the_point(berth, title, action):
    test = java_test(title, "int deck = 2; assertEquals(deck, new Berth(deck).deck());", berth)
    assert (test.findings[0].rule, test.action) == ("trivial-accessor", action)


@pytest.mark.parametrize(
    "body",
    [
        "int cents = new Meter().cents(1); if (cents > 0) { assertEquals(550, cents); }",
        'try { new Meter().cents(-1); } catch (RuntimeException e) { assertEquals("km", e.getMessage()); }',
    ],
)
@pytest.mark.parametrize(
    ("title", "comment", "action"),
    [
        ("fare", "The meter is on.", "fix"),
        ("fare", "Either answer will do.", "keep"),
        ("fare", "If the meter gives an answer,\n// it should be this one.", "keep"),
        ("fare", "Either answer will do for now.", "fix"),
        ("returnsTheFare", "Either answer will do.", "fix"),
    ],
)
def test_a_comment_that_allows_either_outcome_leaves_advice(body, title, comment, action):
    test = java_test(title, f"// {comment}\n{body}")
    assert (test.verdict, test.action) == ("fix", action)


@pytest.mark.parametrize(("value", "action"), [("Integer.MAX_VALUE", "keep"), ('Integer.parseInt("7")', "delete")])
def test_a_note_of_how_numbers_are_held_only_draws_advice(value, action):
    test = java_test("wraps", f"assertTrue(Integer.signum({value} + 1) != 0);")
    assert (test.findings[0].rule, test.action) == ("tests-library", action)


@pytest.mark.parametrize(("kind", "action"), [("fakeTariff", "keep"), ("tariff", "delete")])
def test_a_test_of_its_own_double_only_draws_advice(kind, action):
    declared = f"type {kind} struct{{}}\nfunc (f {kind}) Of(km int) int {{ return km * 2 }}\n"
    body = f"mockKm := 2\nassert.Equal(t, 4, {kind}{{}}.Of(mockKm))"
    [test] = report_on(with_tests(GO, declared + one_test(GO, body))).tests
    assert (test.findings[0].rule, test.action) == ("tests-library", action)


@pytest.mark.parametrize(("fields", "action"), [("", "keep"), ('Name: "Ada"', "delete")])
def test_pinning_the_zero_value_of_a_struct_only_draws_advice(fields, action):
    files = with_tests(GO, one_test(GO, f"pass := Pass{{{fields}}}\nassert.Equal(t, 0, pass.Days)"))
    [test] = report_on(files | {"fare/pass.go": "package fare\ntype Pass struct {\nName string\nDays int\n}\n"}).tests
    assert (test.findings[0].rule, test.action) == ("tests-library", action)


def test_a_package_of_assertion_helpers_may_test_them_on_literals():
    helper = 'package check\nimport "testing"\nfunc True(t *testing.T, ok bool) { if !ok { t.Fail() } }\n'
    test = 'package check\nimport "testing"\nfunc TestTrue(t *testing.T) { True(t, true) }\n'
    assert rules_in(PRODUCT | {"check/check.go": helper, "check/check_test.go": test}) == {"TestTrue": []}


def test_a_file_of_test_support_may_have_tests_of_its_own():
    tool = "package testutil\ntype Row struct{ Ok bool }\nfunc Judge() Row { return Row{Ok: true} }\n"
    test = 'package testutil\nimport "testing"\nfunc TestJudge(t *testing.T) { Judge() }\n'
    files = PRODUCT | {"testutil/judge.go": tool, "testutil/judge_test.go": test}
    assert rules_in(files) == {"TestJudge": []}


def test_a_java_class_that_no_import_names_may_be_generated():
    code = """
        package taxi;
        import static org.assertj.core.api.Assertions.*;
        import org.junit.jupiter.api.Test;
        class MeterTest { @Test void isHidden() { assertThat(FareParser.class).isPackagePrivate(); } }
        """
    assert rules_in(PRODUCT | {JAVA: code}) == {"MeterTest.isHidden": []}


@pytest.mark.parametrize(("note", "action"), [("This is covered by TestFare", "keep"), ("to be written", "fix")])
def test_a_log_line_that_says_where_it_is_covered_only_draws_advice(note, action):
    [test] = report_on(with_tests(GO, one_test(GO, f't.Log("{note}")'))).tests
    assert (test.findings[0].rule, test.action) == ("no-assertion", action)


POM = "<project><parent><version>3</version></parent><version>{}</version><connection>scm:git:x</connection></project>"


@pytest.mark.parametrize(
    ("path", "manifest", "action"),
    [
        (GO, {"go.mod": "module example.com/ferry\r\n"}, "delete"),
        (GO, {"go.mod": "module example.com/ferry/v4\r\n"}, "keep"),
        (JAVA, {"pom.xml": POM.format("0.3")}, "delete"),
        (JAVA, {"pom.xml": POM.format("2.1")}, "keep"),
    ],
)
def test_a_test_of_the_language_is_advice_in_a_stable_library(path, manifest, action):
    body = "if len(append([]int{1}, 2)) != 2 { t.Fail() }" if path == GO else 'assertEquals("A", "a".toUpperCase());'
    (test,) = report_on(with_tests(path, one_test(path, body)) | manifest).tests
    assert (test.findings[0].rule, test.action) == ("tests-library", action)


BASE_OF_TESTNG = """
    package fares;
    @org.testng.annotations.Test
    public abstract class Base {
        protected void assertTrue(String why, boolean holds) { org.testng.Assert.assertTrue(holds, why); }
    }
"""
TILL = 'package fares; public class Till { public String slip(int km) { return "km " + km; } }'


def report_under_a_testng_base(body):
    files = {
        "src/main/java/fares/Till.java": TILL,
        "src/test/java/fares/Base.java": BASE_OF_TESTNG,
        "src/test/java/fares/TillTest.java": f"package fares; public class TillTest extends Base {{ {body} }}",
    }
    return report_on(files)


def test_testngs_mark_on_a_base_class_makes_tests_of_public_methods():
    report = report_under_a_testng_base("public void printsASlip() { new Till().slip(1); } void helps() {}")
    assert [test.full_name for test in report.tests] == ["TillTest.printsASlip"]


def test_a_comparison_that_a_helper_asserts_is_quoted_from_its_own_file():
    body = 'public void printsTheWay() { String slip = new Till().slip(1); assertTrue("a slip", slip != null); }'
    [test] = report_under_a_testng_base(body).tests
    assert "`slip`" in str(test.findings[0].rationale)
