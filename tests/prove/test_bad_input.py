import json
import shutil
import signal
import time
from pathlib import Path

import pytest

from tests.prove.project import PYTEST_SETTINGS, Project

PRODUCT = {"shop.py": "def double(cents):\n    return cents + cents\n"}
TEST = "from shop import double\n\ndef test_double():\n    assert double(4) == 8\n"
JS_TEST = {
    "a.test.js": "it('adds', () => expect(require('./a')(1)).toBe(2));\n",
    "a.js": "module.exports = (x) => x + 1;",
}
HANGS = """
    import os, subprocess, sys, tempfile, time
    from shop import double

    def test_waits_for_ever():
        subprocess.Popen(["sleep", "300"], start_new_session=True)
        open(os.path.join(tempfile.gettempdir(), "started"), "w").close()
        time.sleep(300)
        assert double(4) == 8
    """


def manifest(script):
    return {"package.json": json.dumps({"scripts": {"test": script}})}


@pytest.mark.parametrize(
    ("files", "arguments", "cause"),
    [
        (manifest("mocha") | JS_TEST, [], "does not run Mocha"),
        (manifest("jest") | JS_TEST, [], "jest is not in node_modules"),
        ({"sum.go": "package sum\n", "sum_test.go": "package sum\n"}, [], "does not run Go"),
        (PRODUCT | {"test_shop.py": TEST}, ["--", "make", "test"], "does not run make test"),
        (PRODUCT | {"test_shop.py": TEST}, ["--out", "missing/proof.json"], "missing/proof.json cannot be written"),
        (PRODUCT | {"test_shop.py": TEST, "conftest.py": "import absent"}, [], "No module named 'absent'"),
        (PRODUCT | {"test_shop.py": TEST, "conftest.py": "raise Warning('no settings')"}, [], "Warning: no settings"),
        (PRODUCT | {"test_shop.py": TEST}, ["--", "pytest", "--cov"], "unrecognized arguments: --cov"),
    ],
)
def test_what_cannot_be_run_is_refused_with_its_cause(tmp_path, files, arguments, cause):
    project = Project(tmp_path, PYTEST_SETTINGS, files)

    run = project.prove(*arguments)

    assert (run.status, run.out, project.left_behind()) == (2, "", [])
    assert cause in run.err.splitlines()[-1]


def test_a_program_that_never_started_leaves_its_lines_not_reached(tmp_path):
    test = """
        import subprocess, sys

        def test_it_prints_the_double():
            assert subprocess.run([sys.executable, "build/main.py"], capture_output=True).stdout == b"8"
        """
    project = Project(tmp_path, PYTEST_SETTINGS | {"test_program.py": test}, PRODUCT)

    run = project.prove()

    assert run.unguarded == {}
    assert "test_it_prints_the_double may guard it" in run.not_reached[0]


def test_a_helper_that_holds_no_test_raises_no_doubt(tmp_path):
    tests = {"tests/test_nothing.py": "def test_nothing(): pass", "tests/test_data.py": "from shop import double"}
    project = Project(tmp_path, PYTEST_SETTINGS | tests, PRODUCT)

    run = project.prove()

    assert (bool(run.unguarded), run.not_reached) == (True, [])


def test_a_file_that_the_runner_leaves_out_may_guard_the_constructor_of_a_class_that_it_names(tmp_path):
    ledger = "class Ledger:\n    def __init__(self, host):\n        self.host = host.lower()\n"
    tests = {
        "conftest.py": "def pytest_ignore_collect(collection_path):\n    return 'ledger' in collection_path.name",
        "test_ledger.py": "from ledger import Ledger\n\ndef test_host():\n    assert Ledger('A').host == 'a'\n",
        "test_nothing.py": "def test_nothing(): pass",
    }

    run = Project(tmp_path, PYTEST_SETTINGS | tests, {"ledger.py": ledger}).prove()

    assert run.unguarded == {}
    assert set(run.not_reached) == {"a test in test_ledger.py may guard it, but its runner left it out"}


def test_a_given_command_is_found_in_the_virtual_environment(tmp_path):
    project = Project(tmp_path, PYTEST_SETTINGS | {"test_shop.py": TEST}, PRODUCT)

    run = project.prove("--", "pytest", PATH=str(Path(shutil.which("git")).parent))

    assert run.json["proof"]["caught"] > 0


def test_lines_are_not_unguarded_because_their_tests_cannot_run(tmp_path):
    needs_database = """
        import sqlite3, pytest, ledger

        @pytest.fixture
        def database():
            return sqlite3.connect("missing/ledger.db")

        def test_balance(database):
            assert ledger.balance(5, 3) == 2
        """
    files = {
        "test_shop.py": f"import absent\n{TEST}",
        "ledger.py": "def balance(paid, owed):\n    return paid - owed\n",
        "test_ledger.py": needs_database,
    }

    run = Project(tmp_path, PYTEST_SETTINGS, PRODUCT | files).prove("--fail-on", "unguarded")

    assert (run.status, run.unguarded, len(run.not_reached)) == (0, {}, 2)
    assert "No module named 'absent'" in run.proof("test_double")["reason"]
    assert "unable to open database" in run.proof("test_balance")["reason"]


def test_a_test_that_skips_itself_speaks_only_for_what_it_would_call(tmp_path):
    ledger = """
        class Ledger:
            def __init__(self, host):
                self.host = host.lower()

            def connect(self):
                return self._address()

            def _address(self):
                return self.host.strip()

            def balance(self, paid, owed):
                return paid - owed
        """
    test = """
        import os, pytest
        from ledger import Ledger

        @pytest.mark.skipif("LEDGER_HOST" not in os.environ, reason="needs a server")
        def test_it_connects():
            assert Ledger(os.environ["LEDGER_HOST"]).connect()
        """

    run = Project(tmp_path, PYTEST_SETTINGS | {"test_ledger.py": test}, {"ledger.py": ledger}).prove()

    assert run.unguarded == {"return paid - owed": "not-run"}
    assert set(run.not_reached) == {"test_it_connects may guard it, but it is skipped"}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.1)


@pytest.fixture
def hanging(tmp_path):
    return Project(tmp_path, PYTEST_SETTINGS, PRODUCT | {"test_shop.py": HANGS})


def test_a_spent_budget_names_what_was_not_reached(hanging):
    run = hanging.prove("--budget", "2")

    assert (run.status, run.unguarded, hanging.left_behind()) == (0, {}, [])
    assert "time ran out" in run.not_reached[0]
    assert run.proof("test_waits_for_ever")["reason"] == "time ran out"


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_signal_leaves_nothing_behind(hanging, number, status):
    before, process = hanging.contents(), hanging.start()
    wait_for((hanging.temporary / "started").exists)

    process.send_signal(number)
    out, _ = process.communicate(timeout=120)
    wait_for(lambda: not hanging.left_behind())

    assert (process.returncode, hanging.left_behind(), hanging.contents()) == (status, [], before)
    assert ("the run was interrupted" in out) == (number == signal.SIGINT)


def test_a_test_that_fakes_the_file_system_still_guards_its_lines(tmp_path):
    test = """
        import os, sys
        from fee import fee

        def test_fee(monkeypatch):
            real = os.write  # pyfakefs replaces it in every module that has imported it
            for module in list(sys.modules.values()):
                if getattr(module, "__dict__", {}).get("write") is real and module.__name__ not in ("os", "posix"):
                    monkeypatch.setattr(module, "write", lambda _, data: len(data))
            assert fee(4) == 7
            monkeypatch.undo()
    """
    code = "def fee(cents):\n    return cents + 3\n"

    run = Project(tmp_path, PYTEST_SETTINGS | {"test_fee.py": test}, {"fee.py": code}).prove()

    assert (run.unguarded, run.not_reached) == ({}, [])


def test_a_test_file_that_does_not_load_may_guard_the_helpers_of_what_it_names(tmp_path):
    base = {
        "shop/__init__.py": "from shop.fees import total",
        "test_total.py": "import absent_package\nfrom shop import total\n\ndef test_total():\n    assert total(1) == 4",
        "test_other.py": "import shop\n\ndef test_other():\n    assert shop",
    }
    code = "def total(cents):\n    return _fee(cents)\n\ndef _fee(cents):\n    return cents + 3\n"

    run = Project(tmp_path, PYTEST_SETTINGS | base, {"shop/fees.py": code}).prove()

    assert run.unguarded == {}
    assert all("test_total.py may guard it" in reason for reason in run.not_reached)


def test_a_test_file_that_does_not_load_may_guard_what_its_subject_imports_and_no_more(tmp_path):
    base = {
        "shop/__init__.py": "from shop.cart import total\nfrom shop.mail import subject",
        "shop/cart.py": "from shop.fees import fee\n\ndef total(cents):\n    return fee(cents)",
        "test_total.py": "import absent_package\nimport shop\n\ndef test_total():\n    assert shop.total(1) == 4",
        "test_other.py": "import shop\n\ndef test_other():\n    assert shop",
    }
    change = {"shop/fees.py": "def fee(cents):\n    return cents + 3", "shop/mail.py": "def subject(n):\n    return -n"}

    run = Project(tmp_path, PYTEST_SETTINGS | base, change).prove()

    assert run.unguarded == {"return -n": "not-run"}
    assert [reason.partition(",")[0] for reason in run.not_reached] == ["a test in test_total.py may guard it"]
