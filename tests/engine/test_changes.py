"""Which tests an audit of a change covers, and the plain facts that it reports."""

import pytest

from tests.engine.repo import report_on, report_on_change

SOURCE = {"kiln.py": "def peak(cone):\n    return cone * 200\n"}
HEADER = "import pytest\nfrom kiln import peak\n\n"
LOW = "def test_low():\n    assert peak(1) == 200\n\n"
HIGH = "def test_high():\n    top = peak(6)\n    assert top == top\n\n"


def suite(*tests, path="test_kiln.py"):
    return SOURCE | {path: HEADER + "".join(tests)}


def names(tests):
    return [test.full_name for test in tests]


def test_only_added_and_edited_tests_are_audited():
    edited = LOW.replace("(1) == 200", "(2) == 400")
    report = report_on_change(suite(LOW, HIGH), suite(edited, HIGH, "def test_new():\n    pass\n"))
    assert [(test.full_name, test.verdict) for test in report.tests] == [("test_low", "keep"), ("test_new", "fix")]


@pytest.mark.parametrize(
    "after",
    [
        suite(HIGH, LOW),
        suite(LOW, HIGH.replace("peak(6)", "peak(\n        6,  # stoneware\n    )")),
        suite(LOW) | suite(HIGH, path="test_high.py"),
        suite(LOW, HIGH, path="tests/test_firing.py"),
    ],
    ids=["reordered", "reformatted", "moved to another file", "file moved"],
)
def test_a_test_that_only_moved_or_was_reformatted_is_unchanged(after):
    report = report_on_change(suite(LOW, HIGH), after)
    assert (report.tests, report.removed) == ((), ())


def test_a_removed_test_is_listed_and_a_retitled_one_is_not():
    report = report_on_change(suite(LOW, HIGH), suite(LOW.replace("test_low", "test_bisque")))
    assert (names(report.removed), names(report.tests)) == (["test_high"], ["test_bisque"])


def test_a_deleted_file_loses_all_its_tests():
    assert names(report_on_change(suite(LOW, HIGH), SOURCE).removed) == ["test_low", "test_high"]


def test_a_file_that_can_no_longer_be_read_has_not_lost_its_tests():
    report = report_on_change(suite(LOW), SOURCE | {"test_kiln.py": b"\0binary"})
    assert (report.removed, [skipped.reason for skipped in report.skipped]) == ((), ["a binary file"])


def test_a_newly_skipped_test_is_listed_and_kept():
    report = report_on_change(suite(LOW, HIGH), suite(LOW, "@pytest.mark.skip\n" + HIGH))
    assert (names(report.newly_skipped), [test.verdict for test in report.tests]) == (["test_high"], ["keep"])


def test_a_new_silence_is_listed_with_its_reason():
    report = report_on_change(suite(HIGH), suite("# testworth: ignore[tautology] placeholder\n" + HIGH))
    assert [(test.full_name, silence.rule, silence.reason) for test, silence in report.new_silences] == [
        ("test_high", "tautology", "placeholder")
    ]


def test_taking_a_silence_away_audits_the_test_again():
    report = report_on_change(suite("# testworth: ignore[tautology] placeholder\n" + HIGH), suite(HIGH))
    assert [test.verdict for test in report.tests] == ["fix"]


def test_an_untouched_test_is_audited_when_a_new_one_takes_its_name():
    report = report_on_change(suite(LOW), suite(LOW, LOW.replace("(1) == 200", "(2) == 400")))
    assert [[found.rule for found in test.findings] for test in report.tests] == [["dead-assertion"], []]


def test_a_new_copy_of_an_untouched_test_is_redundant():
    report = report_on_change(suite(LOW), suite(LOW, LOW.replace("test_low", "test_bisque")))
    assert [(test.full_name, test.findings[0].rule) for test in report.tests] == [("test_bisque", "redundant")]


def test_signals_stay_the_same_since_stored_decisions_are_tied_to_them():
    script = """
        import { peak } from "./kiln";
        it("peaks", async () => {
          const { top = 0, ...rest } = await peak<number>([1, `cone ${6}`], <Cone size="6" />);
          if (top > 1) expect(rest).toEqual({ hold: null });
        });
    """
    report = report_on(suite("@pytest.mark.parametrize('cone', [6])\n" + HIGH, LOW) | {"kiln.test.tsx": script})
    assert [test.signal[:23] for test in report.tests] == [
        "sha256:b342d7882cff817a",
        "sha256:9b32dd355316eb44",
        "sha256:f421958e847ca479",
    ]


def test_changed_tests_in_other_languages_are_listed_as_not_judged():
    paths = ["spec/cart_spec.rb", "src/CartTest.kt", "tests/cart.rs", "tests/fixtures/cart.rs", "src/latest.rs"]
    report = report_on_change({}, dict.fromkeys(paths, "x"))
    assert [file.file for file in report.skipped] == ["spec/cart_spec.rb", "src/CartTest.kt", "tests/cart.rs"]
