"""What the engine does not see never counts against a test, and is reported instead."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.config import Config
from scoring.languages.javascript.syntax import expressions as javascript
from scoring.languages.python.syntax import expressions as python
from scoring.report.gaps import notices
from tests.engine.repo import report_on, rules_in
from tests.engine.snippets import every_snippet

FARES = {"ferry/__init__.py": "", "ferry/fares.py": "def fare(km):\n    return 200 + 15 * km if km else 0\n"}
UNCHECKED = "from ferry.fares import fare\n\ndef test_long_crossing():\n    fare(40)\n"
ABSENCE = {"no-assertion", "tautology", "weak-assertion", "mock-echo", "tests-library", "constant-value", "type-only"}


def only(files, config=None):
    (test,) = report_on(files, config).tests
    return test


def gaps_of(test):
    return [(gap.kind, gap.subject) for gap in test.gaps]


@pytest.mark.parametrize(("set_up", "rules"), [("setupFiles: ['./src/boot.ts']", []), ("", ["tests-library"])])
def test_a_plugin_that_the_runner_loads_is_the_projects_code(set_up, rules):
    files = {
        "package.json": '{"dependencies": {"dayjs": "1"}, "devDependencies": {"vitest": "3"}}',
        "vitest.config.ts": f"export default {{ test: {{ {set_up} }} }};",
        "src/boot.ts": "import dayjs from 'dayjs';\nimport tides from './tides';\ndayjs.extend(tides);",
        "src/tides.ts": "export default (_, Day) => { Day.prototype.tide = function () { return this.hour() % 6 } };",
        "src/day.test.ts": """
            import dayjs from 'dayjs';
            it('knows the tide', () => { expect(dayjs('2020-01-01T07:00').tide()).toBe(1); });
        """,
    }
    assert rules_in(files) == {"knows the tide": rules}


@pytest.mark.parametrize(("conftest", "rules"), [("import ferry.frames", []), ("", ["tests-library"])])
def test_an_accessor_that_a_conftest_registers_is_the_projects_code(conftest, rules):
    files = {
        "requirements.txt": "pandas",
        "ferry/__init__.py": "",
        "ferry/frames.py": """
            import pandas as pd

            @pd.api.extensions.register_dataframe_accessor("ferry")
            class Ferry:
                def __init__(self, frame):
                    self.frame = frame

                def takings(self):
                    return self.frame.fare.sum()
        """,
        "tests/conftest.py": conftest,
        "tests/test_frames.py": """
            import pandas as pd

            def test_takings():
                assert pd.DataFrame({"fare": [1, 2]}).ferry.takings() == 3
        """,
    }
    assert rules_in(files) == {"test_takings": rules}


@pytest.mark.parametrize("home", ["conftest.py", "tests/conftest.py", "tests/test_fares.py"])
def test_an_automatic_fixture_that_asserts_counts_wherever_it_stands(home):
    fixture = (
        "import pytest\nfrom ferry.fares import fare\n\n"
        "@pytest.fixture(autouse=True)\ndef still_free():\n    yield\n    assert fare(0) == 0\n\n"
    )
    files = FARES | {"tests/test_fares.py": UNCHECKED}
    assert rules_in(files) == {"test_long_crossing": ["no-assertion"]}
    assert rules_in(files | {home: fixture + files.get(home, "")}) == {"test_long_crossing": []}


def test_an_unlisted_library_may_assert_until_the_config_says_otherwise():
    files = FARES | {
        "requirements.txt": "surely",
        "tests/test_fares.py": """
            from surely import that
            from ferry.fares import fare

            def test_long_crossing():
                that(fare(40)).comes_to(800)
                fare(41)
        """,
    }
    test = only(files)
    assert (test.verdict, gaps_of(test)) == ("keep", [("dependency", "surely")])
    assert test.gaps[0].evidence.line == 5
    assert rules_in(files, Config(inert_libraries=("sure*",))) == {"test_long_crossing": ["no-assertion"]}


def test_syntax_that_a_front_end_forgot_is_a_gap(monkeypatch):
    files = FARES | {"tests/test_fares.py": UNCHECKED.replace("fare(40)", "assert fare(40) == 800")}
    assert (only(files).verdict, only(files).gaps) == ("keep", ())
    monkeypatch.delitem(python.table, "assert_statement")
    monkeypatch.setattr(python.table, "_by_number", {})
    assert (only(files).verdict, gaps_of(only(files))) == ("keep", [("syntax", "assert_statement")])


SOUND = [snippet.values[0] for snippet in every_snippet() if not snippet.values[1]]


@settings(max_examples=250)
@given(st.sampled_from(SOUND), st.data())
def test_forgetting_any_construct_creates_no_finding_of_absence(files, data):
    table = python.table if list(files)[-1].endswith(".py") else javascript.table
    with pytest.MonkeyPatch.context() as patch:
        patch.delitem(table, data.draw(st.sampled_from(sorted(table))))
        assert not ABSENCE.intersection(rule for rules in rules_in(files).values() for rule in rules)


UNKNOWNS = {
    ".py": ["nowhere()", "nowhere.near(1)", "__import__('x').check()", "kept = nowhere()"],
    "other": ["nowhere();", "nowhere.near(1);", "require('./nowhere').check();", "const kept = nowhere();"],
}


@settings(max_examples=250)
@given(st.sampled_from([snippet.values[0] for snippet in every_snippet()]), st.data())
def test_putting_something_unknown_into_a_test_creates_no_finding_of_absence(files, data):
    path, before = list(files)[-1], report_on(files).tests
    lines = files[path].split("\n")
    spots = [
        at
        for test in before
        for at in range(test.start_line, test.end_line)
        if test.file == path and lines[at - 1].endswith((":", ";", "=> {")) and lines[at].strip()
    ]
    for at in data.draw(st.lists(st.sampled_from(spots), min_size=1, max_size=1)) if spots else ():
        unknown = data.draw(st.sampled_from(UNKNOWNS.get(path[-3:], UNKNOWNS["other"])))
        lines.insert(at, lines[at].removesuffix(lines[at].lstrip()) + unknown)
    after = rules_in(files | {path: "\n".join(lines)})
    for test in before:
        assert ABSENCE.intersection(after.get(test.full_name, ())) <= {found.rule for found in test.findings}


def lost_suite(size):
    tests = "".join(f"it('crossing {km}', () => {{ expect(fare({km})).toBe({km}); }});\n" for km in range(size))
    return {
        "packages/boats/lib/fares.ts": "export const fare = (km) => (km > 0 ? km : 0);",
        "tests/fares.test.ts": "import { fare } from '$boats/fares';\n" + tests,
    }


def test_an_import_that_hides_much_of_a_suite_is_named_once_with_its_remedy():
    (notice,) = map(str, notices(report_on(lost_suite(12)).tests))
    assert notice.startswith("12 of 12 tests were not judged, because the import `$boats` could not be resolved")
    assert "under imports in .github/testworth.yml" in notice


def test_the_config_places_such_an_import():
    tests = report_on(lost_suite(12), Config(imports={"$boats": "packages/boats/lib"})).tests
    assert [test.gaps for test in tests] == [()] * 12


def test_a_few_lost_tests_draw_no_notice():
    tests = report_on(lost_suite(2)).tests
    assert [gaps_of(test)[0] for test in tests] == [("import", "$boats")] * 2
    assert notices(tests) == []
