"""What a test puts its code through moves its score, and the reason says how."""

import pytest

from scoring.report.scores import Usefulness
from scoring.usefulness.summary import reason
from tests.scores.auditing import audited, only

CODE = """\
import logging
def {name}(rows, answer=None):
    for row in rows:
        if row.{field}:
            logging.warning(row)
    return rows
"""


def scores(check: str, title: str = "a", name: str = "arrange", field: str = "age", steps: int = 0) -> Usefulness:
    body = "    rows.append(len(rows) + 1)\n" * steps + f"    {check.replace('run', name)}\n"
    test = f"from unittest.mock import Mock\nfrom work import {name}\ndef test_{title}(rows, caplog):\n{body}"
    return only({"work.py": CODE.format(name=name, field=field), "test_a.py": test}).usefulness


EXACT = "assert run(rows) == [1]"


def at_every_length(check: str = EXACT, title: str = "a") -> list[Usefulness]:
    """A few points show only near the border between two levels."""
    return [scores(check, title, steps=steps) for steps in (0, 2, 4, 7, 12, 20)]


@pytest.mark.parametrize(
    ("level", "heavy", "light", "cause"),
    [
        ("impact", "paid payment bank authorize", "tooltip console footer styling", "go with costly faults"),
        ("probability", "waits abort concurrent", "label attribute isinstance highlight", "go with fragile code"),
    ],
)
def test_words_tell_apart_the_tests_of_one_entry_point(level: str, heavy: str, light: str, cause: str) -> None:
    code = "def go(line):\n    for part in line:\n        if part:\n            return part\n"
    tests = ("from app import go\ndef test_a():\n" + f"    assert go({words!r}) == 1\n" * 8 for words in (heavy, light))
    higher, lower = (only({"app.py": code, "test_a.py": test}).usefulness for test in tests)
    assert getattr(higher, level) > getattr(lower, level)
    why = getattr(higher, f"{level}_reason")
    assert cause in str(why)
    assert set(why.quotes) & set(heavy.split())


@pytest.mark.parametrize("title", ["encrypt_payment_revoke_oauth", "tooltip_colour_logs"])
def test_adding_a_test_moves_no_other(title: str) -> None:
    bodies = ("    rows.append(len(rows) + 1)\n" * steps + f"    {EXACT}\n" for steps in range(12))
    tests = "".join(f"def test_a{at}(rows):\n{body}" for at, body in enumerate(bodies))
    before, after = (
        audited({"work.py": CODE.format(name="run", field="age"), "test_a.py": f"from work import run\n{tests}{more}"})
        for more in ("", f"def test_{title}():\n    assert run([2]) == [2]\n")
    )
    assert [test.usefulness for test in before] == [test.usefulness for test in after[:-1]]


def test_the_words_of_comments_and_docstrings_count_for_nothing() -> None:
    assert at_every_length(f"{EXACT}  # payment revoke encrypt") == at_every_length()
    assert scores(f'"""payment revoke"""; {EXACT}', steps=7) == scores(f'"""tooltip console"""; {EXACT}', steps=7)


def test_the_gravest_title_moves_a_level_by_one_at_most_and_never_to_five() -> None:
    for grave, plain in zip(at_every_length(title="encrypt_payment_revoke_oauth"), at_every_length(), strict=True):
        assert plain.impact <= grave.impact <= min(plain.impact + 1, 4)


def test_the_words_of_titles_never_lower_code_whose_name_gives_its_subject() -> None:
    code = "def refund(price, days):\n    return 0 if days > 30 else price - days\n"
    titles = ("chart_template", "ui_metrics", "analytics_models")
    tests = "".join(f"def test_{title}():\n    assert refund(9, {at}) > 1\n" for at, title in enumerate(titles))
    found = audited({"shop.py": code, "test_ui.py": f"from shop import refund\n{tests}"})
    assert [test.usefulness.impact for test in found] == [5, 5, 5]


@pytest.mark.parametrize(
    "check",
    [
        "answer = Mock(); run(rows, answer); answer.send.assert_called_with(403)",
        "assert run(rows) == {'ok': False, 'error': 'Forbidden'}",
    ],
)
def test_a_refusal_is_seen_in_a_mocked_response_or_a_result(check: str) -> None:
    assert "access is refused" in str(scores(check).impact_reason)


def test_a_media_type_is_no_route() -> None:
    test = only({"test_a.py": "def test_a(client, url):\n    assert client.post(url, 'application/json').ok\n"})
    assert "/json" not in str(reason(test))


def test_the_probability_evens_out_how_the_impact_was_rounded() -> None:
    found = [scores(EXACT, steps=steps) for steps in range(16)]
    assert [one.score for one in found] == sorted(one.score for one in found)
    assert any("as the impact is on the" in str(one.probability_reason) for one in found)


def test_a_test_that_is_not_named_after_its_code_goes_further_than_that_code() -> None:
    named, unnamed = (sum(one.probability for one in at_every_length(title=title)) for title in ("arrange", "arranges"))
    assert named < unnamed


def test_a_short_test_whose_helper_makes_the_checks_is_not_taken_for_a_simple_one() -> None:
    header = "from work import run\ndef same(a, b):\n    assert a == b\ndef test_a(rows):\n    "
    own, helped = (
        only({"work.py": CODE.format(name="run", field="age"), "test_a.py": header + body}).usefulness
        for body in (EXACT, "same(run(rows), [1])")
    )
    assert own.probability <= helped.probability
    assert ["helpers" in str(one.probability_reason) for one in (own, helped)] == [False, True]


@pytest.mark.parametrize(("fixture", "is_known"), [("", True), ("published_site", False)])
def test_reading_a_file_runs_no_product_code_only_where_nothing_unknown_runs(fixture: str, is_known: bool) -> None:
    test = only({"test_a.py": f"def test_a({fixture}):\n    assert open('a.txt').read() == 'a'\n"})
    assert ("runs no product code" in str(reason(test)), test.usefulness.known) == (is_known, is_known)
