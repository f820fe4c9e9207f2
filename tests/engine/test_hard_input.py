"""A file that cannot be read costs only itself, and is listed with the reason."""

import time

import pytest

from scoring.snapshot import Unreadable
from tests.engine.repo import report_on, report_on_change

SOUND = {
    "kiln.py": "def peak():\n    return 1\n",
    "test_sound.py": "from kiln import peak\ndef test_peak():\n    assert peak() == 1\n",
}
DEEP_PYTHON = "".join(" " * depth + "if x:\n" for depth in range(600)) + " " * 600 + "pass\n"


@pytest.mark.parametrize(
    ("path", "content", "reason"),
    [
        ("test_a.py", b"#" * 1_000_001, "larger than 1,000,000 bytes"),
        ("test_a.py", b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "a Git LFS pointer"),
        ("test_a.py", b"\x89PNG\0\0", "a binary file"),
        ("test_a.py", Unreadable("a symbolic link"), "a symbolic link"),
        ("test_a.py", DEEP_PYTHON.encode(), "nested too deeply"),
        ("a.test.js", b"x = " + b"[" * 20_000 + b"]" * 20_000, "nested too deeply"),
    ],
    ids=["large", "lfs", "binary", "symlink", "deep python", "deep javascript"],
)
def test_an_unreadable_file_is_listed_and_the_rest_is_audited(path, content, reason):
    report = report_on(SOUND | {path: content})
    assert [(skipped.file, skipped.reason) for skipped in report.skipped] == [(path, reason)]
    assert [test.full_name for test in report.tests] == ["test_peak"]


def test_a_syntax_error_spares_its_own_test_and_costs_no_neighbour():
    code = """
        it("broken", () => { const a = 1 +* ; });
        it("idle", () => { expect(1).toBe(1); });
    """
    report = report_on({"a.test.js": code})
    assert [(test.full_name, test.verdict) for test in report.tests] == [("broken", "keep"), ("idle", "fix")]
    assert "a syntax error on line 1" in report.skipped[0].reason


def test_latin_1_and_non_ascii_paths_are_read():
    report = report_on({"tests/test_café.py": "def test_café():\n    assert 'é' == 'é'\n".encode("latin-1")})
    assert [(test.file, test.full_name, test.findings[0].evidence.quote) for test in report.tests] == [
        ("tests/test_café.py", "test_café", "assert 'é' == 'é'")
    ]


def test_a_test_too_large_to_follow_is_kept_and_listed():
    helpers = "".join(f"def f{n}():\n" + f"    f{n + 1}()\n" * 6 for n in range(9)) + "def f9():\n    pass\n"
    report = report_on({"test_a.py": helpers + "def test_fans_out():\n    f0()\n"})
    assert [test.verdict for test in report.tests] == ["keep"]
    assert "too large to follow" in report.skipped[0].reason


def test_a_fake_whose_methods_make_more_of_it_is_read_to_an_end():
    code = """
        import { open } from "./kiln";
        const query = (rows) => ({ where: () => query(rows), limit: () => query(rows), all: () => rows });
        open(query([]));
        it("opens", () => { open(query([1])) === 1; });
    """
    report = report_on({"kiln.js": "export const open = (store) => store.all()[0];", "a.test.js": code})
    assert (report.skipped, [found.rule for found in report.tests[0].findings]) == ((), ["dead-assertion"])


def test_a_null_character_in_a_string_makes_no_binary_file():
    code = "// A line of an ordinary length.\n" * 10 + 'it("a", () => expect("\0").toBe("\0"));'
    report = report_on({"a.test.js": code.encode()})
    assert (report.skipped, [test.verdict for test in report.tests]) == ((), ["fix"])


def test_an_unreadable_helper_gets_the_benefit_of_the_doubt():
    test = "from kiln import peak\nfrom eyes import look\ndef test_peak():\n    look(peak())\n"
    report = report_on(SOUND | {"tests/test_a.py": test, "tests/eyes.py": b"\0"})
    assert [test.verdict for test in report.tests] == ["keep", "keep"]


@pytest.mark.parametrize("junk", ["import ''.getAttribute},{}from''\n", "--" * 60 + "x;\n"], ids=["import", "updates"])
def test_junk_that_fuzzing_found_costs_no_neighbour(junk):
    report = report_on(SOUND | {"a.test.tsx": junk + 'it("a", () => {' + "--" * 60 + "x; });"})
    assert "test_peak" in [test.full_name for test in report.tests]


def test_many_duplicates_take_linear_time():
    def seconds(copies):
        tests = "".join(f"def test_{number}():\n    assert fare(4) == 260\n\n" for number in range(copies))
        files = {"fares.py": "def fare(km):\n    return 65 * km", "test_fares.py": f"from fares import fare\n{tests}"}
        started = time.process_time()
        report = report_on(files)
        assert sum(test.removal is not None for test in report.tests) == copies - 1
        return time.process_time() - started

    seconds(2)  # loads the front end
    assert seconds(1500) < 30 * seconds(150)  # quadratic work would take 100 times as long


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.test.ts", 'export type * from "./a";'),
        ("a.test.ts", 'export { a } from "./a.json" with { type: "json" };'),
        ("a.test.ts", 'import defer * as a from "./a";'),
        ("a.test.ts", "interface Sink<in T, out U> {}"),
        ("a.test.ts", "type Row = [key: string, object: Item];"),
        ("a.test.ts", "type Use = {\n  (): State<S>\n  <U>(pick: U): U\n}"),
        ("a.test.ts", "const Box = styled.div<{\n  wide: boolean;\n}>`color: red`;"),
        ("a.test.ts", "for (using file of files) {}"),
        ("a.test.js", r"const home = String.raw`C:\users\xavier`;"),
        ("test_a.py", "class Box[T = list[int]]: ..."),
        ("test_a.py", "lazy import json"),
    ],
)
def test_recent_syntax_is_no_syntax_error(path, code):
    idle = "def test_it():\n    assert 1 == 1" if path.endswith(".py") else 'it("a", () => { expect(1).toBe(1); });'
    report = report_on({path: f"{code}\n{idle}\n"})
    assert (report.skipped, report.tests[0].findings[0].rule) == ((), "tautology")


def test_a_file_whose_tests_were_not_recognised_is_listed():
    report = report_on({"a.test.js": 'const it = () => {};\nit("a", () => {});', "b.test.js": "const test = 1;"})
    assert [(file.file, file.reason[:6]) for file in report.skipped] == [("a.test.js", "line 2")]


def test_a_long_chain_of_values_outside_any_test_does_not_end_the_audit():
    code = 'import { fire } from "./kiln";\nlet glaze = {};\n' + "glaze = glaze || {};\n" * 2000 + "fire(glaze);\n"
    report = report_on(SOUND | {"kiln.js": "export function fire() {}", "a.test.js": code + 'it("a", () => {});'})
    assert {test.full_name for test in report.tests} == {"a", "test_peak"}


def test_a_long_run_of_twins_that_share_an_object_is_found_whole():
    def suite(copies):
        tests = "".join(f'it("t{number}", () => {{ expect(fare(meter)).toBe(1); }});\n' for number in range(copies))
        return {
            "fares.js": "export const start = () => ({ km: 1 }); export const fare = (meter) => (meter ? 1 : 2);",
            "fares.test.js": f'import {{ fare, start }} from "./fares";\nconst meter = start();\n{tests}',
        }

    assert [test.action for test in report_on(suite(4)).tests] == ["keep", "delete", "delete", "delete"]
    assert [test.action for test in report_on_change(suite(300), suite(301)).tests] == ["delete"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("kiln.test.ts", "Deno.test('heats', () => { heat(); });"),
        ("kiln.test.js", "const test = makeRunner().add;\ntest('heats', () => { heat(); });"),
        ("kiln_test.go", 'package kiln\nimport . "example.com/fork"\nvar _ = It("heats", func() { heat() })\n'),
    ],
)
def test_tests_of_an_unknown_runner_are_not_dropped_in_silence(path, text):
    report = report_on({path: text, "go.mod": "module kiln\n"})

    assert [(file.file, "runner was not recognised" in file.reason) for file in report.skipped] == [(path, True)]
