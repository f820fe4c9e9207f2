"""A product that lives inside a library, the assertions or the language is run by tests that never name it."""

import pytest

from tests.engine.repo import report_on, rules_in

FRAMES = {
    "requirements.txt": "pandas",
    "ferry/__init__.py": "from .takings import *",
    "ferry/samples.py": "FARES = [1, 2]",
    "ferry/takings.py": """
        import pandas_flavor as flavor

        @flavor.register_dataframe_method
        def takings(frame):
            return frame.fare.sum()
    """,
}
ON_A_FRAME = "import pandas as pd\n\ndef test_it():\n    {}pd.DataFrame({{'fare': [1, 2]}}).takings(){}\n"
CHECKED = ON_A_FRAME.format("assert ", " == 3")
MATCHER = {"src/toBeEven.js": "export const toBeBoolean = (given) => ({ pass: given === !!given });"}
OF_A_MATCHER = "it('a', () => { expect(() => expect(true).not.toBeBoolean()).toThrow(); });"
OF_THE_LANGUAGE = "it('a', () => { expect(Math.cbrt(8)).toBe(2); });"


@pytest.mark.parametrize(("conftest", "rules"), [("from ferry.samples import FARES", []), ("", ["tests-library"])])
def test_importing_a_submodule_runs_the_package_that_extends_a_library(conftest, rules):
    assert rules_in(FRAMES | {"tests/conftest.py": conftest, "tests/test_it.py": CHECKED}) == {"test_it": rules}


def test_a_bare_call_of_an_extended_library_is_only_advised_against():
    files = FRAMES | {"tests/conftest.py": "import ferry", "tests/test_it.py": ON_A_FRAME.format("", "")}
    (test,) = report_on(files).tests
    assert [(found.rule, found.strength) for found in test.findings] == [("no-assertion", "advice")]


@pytest.mark.parametrize(
    ("line", "rules"),
    [
        ("import ferry  # noqa: F401", []),
        ("import ferry  # noqa", []),
        ("import ferry  # noqa: E402", ["tests-library"]),
    ],
)
def test_an_import_that_is_unused_on_purpose_is_there_for_its_effect(line, rules):
    files = {
        "ferry/__init__.py": "def takings(): ...",
        "tests/test_it.py": f"{line}\n\ndef test_it():\n    assert 'a,b'.split(',') == ['a', 'b']\n",
    }
    assert rules_in(files) == {"test_it": rules}


def test_matchers_that_the_test_file_adds_are_the_product():
    test = f"import * as even from './toBeEven';\nexpect.extend(even);\n{OF_A_MATCHER}"
    assert rules_in(MATCHER | {"src/even.test.js": test}) == {"a": []}


@pytest.mark.parametrize(
    ("files", "rules"),
    [
        ({"package.json": '{"jest": {"setupFilesAfterEnv": ["./test/setup.js"]}}'}, []),
        ({"package.json": '{"scripts": {"test": "mocha -r ./test/setup.js"}}'}, []),
        ({"package.json": "{}", "test/mocha.opts": "--reporter dot\r\n--require test/setup.js\r\n"}, []),
        ({"package.json": "{}"}, ["tests-library"]),
    ],
)
def test_so_are_those_that_set_up_adds(files, rules):
    set_up = {"test/setup.js": "import * as even from '../src/toBeEven';\nexpect.extend(even);"}
    assert rules_in(MATCHER | set_up | files | {"test/even.test.js": OF_A_MATCHER}) == {"a": rules}


@pytest.mark.parametrize(
    ("manifest", "rules"),
    [('{"name": "cbrt-shim"}', []), ('{"keywords": ["Polyfill"]}', []), ('{"name": "shimmer"}', ["tests-library"])],
)
def test_a_polyfill_is_tested_through_the_language(manifest, rules):
    assert rules_in({"package.json": manifest, "index.js": "", "test/a.test.js": OF_THE_LANGUAGE}) == {"a": rules}


@pytest.mark.parametrize(("classifiers", "rules"), [('["Framework :: Pytest"]', []), ("[]", ["tautology"])])
def test_a_plugin_of_pytest_may_only_have_to_let_a_test_through(classifiers, rules):
    files = {
        "pyproject.toml": f'[project]\nclassifiers = {classifiers}\n[project.entry-points.pytest11]\nferry = "ferry"',
        "ferry.py": "",
        "tests/test_it.py": "def test_it():\n    assert True\n",
    }
    assert rules_in(files) == {"test_it": rules}


def test_the_product_may_be_the_decorator_that_stops_the_clock():
    files = {
        "frost/__init__.py": "import unittest\n\ndef freeze_time(when):\n    return lambda cls: cls\n",
        "tests/test_it.py": """
            import datetime
            from frost import freeze_time

            @freeze_time("2012-01-14")
            def test_it():
                assert datetime.date.today() == datetime.date(2012, 1, 14)
        """,
    }
    assert rules_in(files) == {"test_it": []}


def test_a_product_for_testers_may_change_what_it_is_handed():
    files = {
        "src/stand.js": "import { vi } from 'vitest';\nexport const stand = (given) => ({ ...given, run: vi.fn() });",
        "src/stand.test.js": """
            import { stand } from './stand';
            it('a', () => { const given = { a: 1 }; stand(given); expect(given).toEqual({ a: 1 }); });
        """,
    }
    assert rules_in(files) == {"a": []}


@pytest.mark.parametrize(("source", "rules"), [("src/tides.cpp", []), ("src/other.cpp", ["tests-library"])])
def test_a_module_that_is_compiled_here_is_no_dependency(source, rules):
    test = "import tides\n\ndef test_it():\n    assert tides.height(7) == 1\n"
    assert rules_in({"pyproject.toml": 'known = ["tides"]', source: "", "tests/test_it.py": test}) == {"test_it": rules}


def test_a_library_may_run_the_product_that_an_annotation_names():
    test = """
        from typing import get_type_hints
        from ferry import Ticket

        def test_hints():
            def punch(ticket: Ticket[int]): ...
            get_type_hints(punch)
    """
    (judged,) = report_on({"ferry.py": "class Ticket: ...", "tests/test_it.py": test}).tests
    assert [(found.rule, found.strength) for found in judged.findings] == [("no-assertion", "advice")]


def test_a_well_known_decorator_that_the_product_passes_on_may_be_what_is_tested():
    test = """
        from ferry import cached_property

        class Boat:
            @cached_property
            def seats(self):
                return 1

        def test_it():
            assert Boat().seats == 1
    """
    files = {"ferry.py": "from functools import cached_property", "tests/test_it.py": test}
    assert rules_in(files) == {"test_it": []}
