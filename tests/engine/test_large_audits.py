"""A large audit judges files together and frees memory as it goes. Neither may show in its results."""

import pytest

from scoring.audit import audit
from scoring.config import Config
from scoring.usefulness import assessment
from scoring.verdicts import judge
from tests.engine.repo import report_on, snapshot

KILN = '''
LIMIT = 1200

class Kiln:
    """Fires pots."""

    def __init__(self, name):
        self.name = name

    @property
    def label(self):
        return self.name

    def price(self, hours, rate=lambda hours: hours * 3):
        # Überstunden
        if hours > 10:
            return rate(hours) + 5
        return rate(hours)
'''
HELPERS = "def check_price(kiln):\n    assert kiln.price(2) == 6\n\ndef only_price(kiln):\n    kiln.price(3)\n"
TESTS = """
    from helpers import check_price, only_price
    from kiln import Kiln

    def test_checked():
        check_price(Kiln("a"))

    def test_unchecked():
        only_price(Kiln("a"))

    def test_label():
        assert Kiln("a").label == "a"
"""


def test_a_files_results_are_the_same_after_many_large_imports():
    small = {"kiln.py": KILN, "tests/helpers.py": HELPERS, "tests/test_kiln.py": TESTS}
    ballast = {
        "ballast.py": "def weigh():\n    return 1\n" + ("#" * 99 + "\n") * 4_000,
        "tests/test_ballast.py": "from ballast import weigh\ndef test_weight():\n    assert weigh() == 1\n",
    }

    alone = report_on(small).tests

    assert [bool(test.findings) for test in alone] == [False, True, True]
    assert report_on(small | ballast).tests[1:] == alone


class LastNamed:
    path = ""

    def parsing(self, path):
        self.path = path

    def finished(self, path):
        self.path = ""


@pytest.mark.parametrize(("module", "step"), [(assessment, "Exercise"), (judge, "is_protected"), (judge, "judge")])
def test_an_error_is_blamed_on_its_own_file_among_those_judged_together(module, step, monkeypatch):
    sound, observer = getattr(module, step), LastNamed()
    tests = {f"tests/test_{letter}.py": TESTS for letter in "abc"}
    files = snapshot({"kiln.py": KILN, "tests/helpers.py": HELPERS} | tests)

    def failing(test, *others):
        if test.file == "tests/test_b.py":
            raise KeyError
        return sound(test, *others)

    monkeypatch.setattr(module, step, failing)
    with pytest.raises(KeyError):
        audit(files, list(tests), Config(), observer=observer)

    assert observer.path == "tests/test_b.py"
