"""What a run's results do to a test's findings, and which runner a test file is given to."""

import json

import pytest

from scoring.audit import audit, open_project
from scoring.config import Config
from scoring.proof.record import Record
from scoring.proof.runs import Result, Run, Runner, Suite, Turn
from scoring.proof.subjects import match_cases, subjects_of, with_proof
from scoring.proof.suites import pytest_defaults, suite_of
from scoring.report.proof import Break
from scoring.repository.files import Files
from scoring.snapshot import MemorySnapshot

BREAK = Break("shop.py", 2, 2, "    return cents + 1", "    return cents - 1", "arithmetic")
FILES = {
    "shop.py": "def fee(cents):\n    return cents + 1\n",
    "test_shop.py": (
        "import shop\n\n"
        "def test_fee_is_added():\n    fee = shop.fee(1)\n    assert fee == fee\n\n"
        "def test_sorts():\n    assert sorted([2, 1]) == [1, 2]\n"
    ),
}


def snapshot_of(files):
    return MemorySnapshot({path: text.encode() for path, text in files.items()})


def after_a_catch(name, failed_lines):
    snapshot, record = snapshot_of(FILES), Record()
    project = open_project(snapshot, Config())
    subjects = subjects_of(project, audit(snapshot, ["test_shop.py"], Config()).tests)
    turn = Turn(name, "test_shop.py", name, outcome=Result.PASSED)
    record.note_unbroken(Suite(Runner.PYTEST, ""), Run([turn]))
    record.cases[name].catches.append((BREAK, failed_lines))
    match_cases(subjects, record, project)
    (subject,) = (one for one in subjects if one.cases)
    return with_proof(subject, record, project)


@pytest.mark.parametrize(
    ("name", "failed_lines", "verdict", "withdraws"),
    [
        ("test_fee_is_added", (5,), "keep", ("tautology",)),
        ("test_fee_is_added", (), "fix", ()),  # the product crashed, and the check never failed
        ("test_sorts", (), "keep", ("tests-library",)),
    ],
)
def test_a_catch_withdraws_only_what_it_refutes(name, failed_lines, verdict, withdraws):
    test = after_a_catch(name, failed_lines)

    assert (test.proof.status, test.verdict, test.action, test.proof.withdraws) == (
        "proved",
        verdict,
        verdict,
        withdraws,
    )


def package(**fields):
    return json.dumps(fields)


@pytest.mark.parametrize(
    ("files", "test", "suite"),
    [
        ({"api/pytest.ini": ""}, "api/tests/test_a.py", Suite(Runner.PYTEST, "api")),
        ({"tox.ini": "[pytest]", "lib/setup.py": ""}, "lib/test_a.py", Suite(Runner.PYTEST, "")),
        ({"package.json": package(jest={}), "ui/package.json": "{}"}, "ui/a.test.js", Suite(Runner.JEST, "")),
        ({"package.json": package(jest={}), "ui/vitest.config.ts": ""}, "ui/a.test.ts", Suite(Runner.VITEST, "ui")),
        (
            {"package.json": package(scripts={"test": "tsc && npm run unit", "unit": "TZ=UTC vitest run"})},
            "a.test.ts",
            Suite(Runner.VITEST, ""),
        ),
        (
            {"package.json": package(jest={}), "a.spec.ts": "import { test } from '@playwright/test'"},
            "a.spec.ts",
            "prove runs pytest, Vitest and Jest, and does not run Playwright",
        ),
        ({"package.json": "[not json"}, "a.test.js", "no package.json above it names Vitest or Jest"),
        ({}, "src/test/java/CartTest.java", "prove runs pytest, Vitest and Jest, and does not run Java tests"),
    ],
)
def test_the_suite_of_a_test_file(files, test, suite):
    assert suite_of(Files(snapshot_of({test: ""} | files), {}), test) == suite


def test_a_django_project_without_settings_for_pytest_gets_those_of_manage_py():
    manage = {"manage.py": 'os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")'}

    assert "DJANGO_SETTINGS_MODULE=shop.settings" in pytest_defaults(Files(snapshot_of(manage), {}), "")
    assert pytest_defaults(Files(snapshot_of(manage | {"pytest.ini": ""}), {}), "") == []
