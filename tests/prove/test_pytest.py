"""One run of a change that holds many kinds of line and of test."""

import json

import pytest

from tests.prove.project import PYTEST_SETTINGS, Project

BASE = {
    **PYTEST_SETTINGS,
    "stock.py": """
        from dataclasses import dataclass, field

        def left(owned, lent):
            return owned - lent

        def late(loans, today):
            return [due for due in loans if due < today]

        @dataclass
        class Order:
            count: int = field(metadata=dict(max_value=10))
        """,
    "test_old.py": """
        import shop

        def test_a_year_has_twelve_instalments():
            assert shop.instalment(1000) == 83
        """,
}
CHANGE = {
    "shop.py": """
        import functools
        import logging

        MONTHS = 12

        def shipping(cents):
            logging.debug("shipping for %s", cents + 1)
            if cents >= 5000:
                return 0
            return 499

        @functools.cache
        def instalment(total):
            return total // MONTHS

        def pages(items):
            count = 0
            if not items:
                return count
            while items > 0:
                items -= 10
                count += 1
            return count

        def reorder(supplier, target, held):
            supplier.order(target - held)

        def refund_payment(paid, used):
            owed = paid - used
            return owed * 2

        def trays(buns):
            return buns // 6

        def area(width, height):
            return width * height
        """,
    "test_new.py": """
        import os, subprocess, sys, tempfile, unittest
        from pathlib import Path
        from unittest.mock import Mock
        import pytest
        import shop, stock

        @pytest.mark.parametrize("cents, fee", [(1000, 499), (9000, 0)])
        def test_shipping(cents, fee):
            Path("receipt.txt").write_text("left in the working directory")
            assert shop.shipping(cents) == fee

        def test_instalment_is_a_number():
            assert isinstance(shop.instalment(1000), int)

        def test_pages():
            assert [shop.pages(items) for items in (0, 20, 21)] == [0, 2, 3]

        def test_reorder():
            shop.reorder(supplier := Mock(), 50, 8)
            assert supplier.order.call_count == 1

        def test_trays_round_up():
            assert shop.trays(13) == 3

        def test_area_in_a_child():
            code = "import shop; print(shop.area(7, 3))"
            assert subprocess.check_output([sys.executable, "-c", code], env={}) == b"21\\n"

        def test_passes_once():
            lock = Path(tempfile.gettempdir(), "lock")
            was_there = lock.exists()
            lock.touch()
            assert stock.left(9, was_there) == 9

        def test_unchanged_code():
            assert stock.left(9, 2) == 7

        def test_declared_bound():
            assert stock.Order.__dataclass_fields__["count"].metadata["max_value"] == 10

        def test_only_runs():
            stock.left(9, 2)

        def test_far_from_the_product():
            assert len(str(stock.left(9, 2))) < 50

        def test_loop_over_nothing():
            for due in stock.late([20, 25], 10):
                assert due < 10

        def test_either_branch_checks():
            if stock.left(9, 2) > 5:
                assert stock.left(9, 3) == 6
            else:
                assert stock.left(9, 4) == 5

        class TestOldStyle(unittest.TestCase):
            def test_fails(self):
                self.assertEqual(stock.left(1, 1), 5)

        def test_only_the_language():
            assert sorted([2, 1]) == [1, 2]

        def test_another_host():
            sys.audit("socket.getaddrinfo", "shop.invalid", 80, 0, 0, 0)  # the event alone; nothing is looked up
            assert stock.left(1, 1) == 0

        def test_crashes_python():
            assert stock.left(1, 1) == os._exit(3)
        """,
}


# One test, so that the run is made once however the tests are spread over processes.
def test_a_change_of_many_kinds(tmp_path, subtests):
    project = Project(tmp_path, BASE, CHANGE)
    before, out, mutations = project.contents(), tmp_path / "proof.json", tmp_path / "mutations.json"
    run = project.prove("--out", out, "--mutation-report", mutations, "--fail-on", "unguarded")

    with subtests.test("the unguarded lines, riskiest first"):
        assert run.unguarded == {
            "owed = paid - used\n    return owed * 2": "not-run",
            "if cents >= 5000:": "survived",
            "supplier.order(target - held)": "survived",
        }
        assert run.json["unguarded"][0]["kind"] == "not-run"
        assert "    if cents > 5000:" in [line["after"] for line in run.json["unguarded"]]
        assert run.status == 1

    with subtests.test("a line that only a failing test runs is not reached"):
        assert [reason[:60] for reason in run.not_reached] == [
            "test_trays_round_up may guard it, but it fails unbroken: Ass"
        ]

    with subtests.test("each test's status"):
        assert {test["fullName"].partition("test_")[2]: test["proof"]["status"] for test in run.json["tests"]} == {
            **dict.fromkeys(["shipping", "instalment_is_a_number", "pages", "reorder", "area_in_a_child"], "proved"),
            **dict.fromkeys(
                ["unchanged_code", "declared_bound", "loop_over_nothing", "either_branch_checks"], "proved"
            ),
            **dict.fromkeys(["trays_round_up", "passes_once", "another_host", "crashes_python", "fails"], "unproved"),
            **dict.fromkeys(["only_runs", "far_from_the_product"], "blind"),
            "only_the_language": "runs-no-product",
        }
        assert run.proof("test_unchanged_code")["caught"]["after"] == "    return owned + lent"
        assert run.proof("test_declared_bound")["caught"]["file"] == "stock.py"

    with subtests.test("why a test is unproved"):
        assert "0 != 5" in run.proof("TestOldStyle::test_fails")["reason"]
        assert "flaky" in run.proof("test_passes_once")["reason"]
        assert "only loopback" in run.proof("test_another_host")["reason"]
        assert "crashed" in run.proof("test_crashes_python")["reason"]

    with subtests.test("what the run does to findings"):
        assert run.findings("test_only_runs") == [("no-assertion", "proposal")]
        assert run.findings("test_far_from_the_product") == [("survives-breaks", "advice")]
        assert run.test("test_far_from_the_product")["action"] == "keep"
        assert run.findings("test_loop_over_nothing")[0] == ("dead-assertion", "proposal")
        assert run.findings("test_either_branch_checks") == []
        assert run.proof("test_only_the_language")["confirms"] == ["tests-library"]

    with subtests.test("the files for other programs"):
        assert json.loads(out.read_text()) == run.json
        assert (run.json["head"], run.json["proof"]["dirty"]) == (project.head, True)
        mutants = json.loads(mutations.read_text())["files"]["shop.py"]["mutants"]
        edge = next(mutant for mutant in mutants if mutant["replacement"] == "cents > 5000")
        assert (edge["status"], edge["location"]["start"]) == ("Survived", {"line": 8, "column": 8})

    with subtests.test("nothing is left changed or running"):
        assert project.contents() == before
        assert project.left_behind() == []


PACKAGE = {"src/shop/__init__.py": "", "pytest.ini": "[pytest]\n"}
DOUBLING = {
    "src/shop/sums.py": "def double(cents):\n    return cents + cents\n",
    "test_sums.py": "from shop.sums import double\n\ndef test_double():\n    assert double(4) == 8\n",
}


@pytest.mark.parametrize(
    ("installed", "caught", "not_reached"),
    [(None, 2, 0), (DOUBLING["src/shop/sums.py"], 2, 0), ("def double(cents): return 8", 0, 1)],
    ids=["editable", "installed", "installed before the change"],
)
def test_breaks_reach_an_installed_project(tmp_path, installed, caught, not_reached):
    project, packages = Project(tmp_path, PACKAGE, DOUBLING), tmp_path / "site-packages"
    (packages / "shop").mkdir(parents=True)
    if installed:
        (packages / "shop/__init__.py").touch()
        (packages / "shop/sums.py").write_text(installed)
    else:  # as an editable installation does, without a word to the path
        (packages / "sitecustomize.py").write_text(f"import sys; sys.path.append({str(project.root / 'src')!r})")

    run = project.prove("src", PYTHONPATH=str(packages))

    assert (run.json["proof"]["caught"], len(run.not_reached), run.unguarded) == (caught, not_reached, {})


def test_tests_that_share_a_file_never_run_side_by_side(tmp_path):
    product = "".join(f"def times_{n}(x):\n    return x * {n}\n" for n in range(2, 6))
    tests = """
        import os, tempfile, time, pytest, sums

        @pytest.mark.parametrize("n", range(2, 6))
        def test_times(n):
            with open(os.path.join(tempfile.gettempdir(), "log"), "a", buffering=1) as log:
                log.write("(\\n")
                time.sleep(0.2)
                log.write(")\\n")
            assert getattr(sums, f"times_{n}")(7) == 7 * n
        """
    project = Project(tmp_path, PYTEST_SETTINGS, {"sums.py": product, "test_sums.py": tests})

    assert project.prove().unguarded == {}
    assert set((project.temporary / "log").read_text().split("(\n)\n")) == {""}


def test_a_line_is_not_unguarded_for_running_where_no_break_can_reach(tmp_path):
    server = """
        import subprocess, sys

        CODE = "import sys, sums\\nfor line in sys.stdin: print(sums.double(int(line)), flush=True)"
        server = subprocess.Popen([sys.executable, "-c", CODE], stdin=-1, stdout=-1, bufsize=0)

        def test_double():
            server.stdin.write(b"4\\n")
            assert server.stdout.readline() == b"8\\n"
        """
    files = {"sums.py": DOUBLING["src/shop/sums.py"], "test_sums.py": server}

    run = Project(tmp_path, PYTEST_SETTINGS, files).prove("sums.py")

    assert (run.unguarded, run.not_reached) == ({}, ["it runs in a process that was started before it could be broken"])


def test_a_file_that_does_not_collect_is_reported_by_its_error_and_not_its_hint(tmp_path):
    tests = (
        'import sums\n\nraise ImportError("no driver\\nHint: read the manual")\n\ndef test_double(): sums.double(4)\n'
    )
    files = {"sums.py": DOUBLING["src/shop/sums.py"], "test_sums.py": tests}

    run = Project(tmp_path, PYTEST_SETTINGS, files).prove()

    assert "ImportError: no driver" in run.proof("test_double")["reason"]


def test_the_product_is_broken_though_pytest_looks_for_tests_in_every_file(tmp_path):
    base = {
        "pytest.ini": "[pytest]\npythonpath = .\npython_files = *.py\n",
        "checks.py": "import sums\n\ndef test_double():\n    assert sums.double(4) == 8",
    }
    code = "def double(n):\n    return n * 2\n\ndef halve(n):\n    return n / 2\n"

    run = Project(tmp_path, base, {"sums.py": code}).prove()

    assert (run.unguarded, run.not_reached) == ({"return n / 2": "not-run"}, [])
