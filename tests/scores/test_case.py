"""What a test puts its code through moves its score, and the reason says how."""

import pytest

from scoring.report.scores import Usefulness
from scoring.usefulness.summary import reason
from tests.scores.auditing import only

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


@pytest.mark.parametrize(
    ("check", "title", "cause"),
    [
        ("run(rows); assert 'a' in caplog.text", "warns", "shown or logged"),
        ("assert run(rows).kind == 1", "has_a_default_kind", "fields, types or defaults"),
    ],
)
def test_a_slight_case_lowers_the_impact(check: str, title: str, cause: str) -> None:
    slight = scores(check, title)
    assert slight.impact < scores(EXACT).impact
    assert cause in str(slight.impact_reason)


def test_being_logged_in_is_not_about_logs() -> None:
    assert scores(EXACT, "when_logged_in") == scores(EXACT)


def at_every_length(title: str = "a", name: str = "arrange", field: str = "age") -> list[Usefulness]:
    """A few points show only near the border between two levels."""
    return [scores(EXACT, title, name, field, steps) for steps in (0, 2, 4, 7, 12, 20)]


@pytest.mark.parametrize(
    ("title", "name", "cause"),
    [
        ("a", "parse", "parses, searches"),
        ("a", "import_rows", ""),
        ("a", "is_free", "verdict"),
        ("twice", "arrange", "repetition"),
    ],
)
def test_the_kind_of_work_raises_the_score(title: str, name: str, cause: str) -> None:
    harder = at_every_length(title, name)
    assert sum(each.score for each in harder) > sum(each.score for each in at_every_length())
    assert cause in str(harder[0].probability_reason)


@pytest.mark.parametrize(
    ("title", "field", "counts"),
    [
        ("permissions", "permission", True),
        ("login", "secret", True),
        ("login", "price", False),
        ("refund", "strip", False),
    ],
)
def test_a_title_counts_only_where_the_code_speaks_of_its_field(title: str, field: str, counts: bool) -> None:
    assert (at_every_length(title, field=field) != at_every_length(field=field)) == counts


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
    assert "application" not in str(reason(test))
