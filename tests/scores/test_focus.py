"""Of all the code that a test runs, the reason names what the test is about."""

import pytest

from tests.scores.auditing import only

WORK = "".join(
    f"def {name}(row):\n    if row:\n        row.touch()\n    return row\n"
    for name in ("create_user", "shelve", "lend", "get_row", "close")
)


def subject(files: dict[str, str]) -> str:
    return str(only(files).usefulness.probability_reason).split("`")[1]


def calling(title: str, body: str, fixture: str = "pass") -> dict[str, str]:
    head = f"import pytest\nimport work\n@pytest.fixture\ndef row(client):\n    {fixture}\n"
    return {"work.py": WORK, "test_a.py": f"{head}def test_{title}(row, client):\n    {body}\n"}


@pytest.mark.parametrize(
    ("title", "body", "meant"),
    [
        ("shelving_twice", "work.create_user(row); work.shelve(row); assert work.lend(row)", "shelve"),
        ("a", "work.shelve(row); assert work.lend(row)", "lend"),
        ("a", "work.shelve(row); assert work.get_row(row); work.close(row)", "shelve"),
        ("get_row", "work.shelve(row); assert work.get_row(row)", "get_row"),
    ],
)
def test_the_subject_is_what_the_title_names_or_else_the_last_real_work(title: str, body: str, meant: str) -> None:
    assert subject(calling(title, body)) == meant


def test_what_a_fixture_fetches_with_is_no_subject() -> None:
    assert not only(calling("a", "assert row.age == 1", "return work.get_row(1).make() and client")).usefulness.known


def test_what_only_builds_a_request_is_no_subject() -> None:
    test = only(calling("a", "assert client.post('/rows', json=work.create_user(row)).status_code == 200"))
    assert "create_user" not in str(test.usefulness.impact_reason)


def test_a_request_of_the_set_up_makes_no_black_box() -> None:
    test = only(calling("a", "assert work.lend(1) == 1", "client.post('/install')"))
    assert "HTTP" not in str(test.usefulness.probability_reason)


def routes(name: str, table: str = "path('status/', {})") -> str:
    return (
        f"from django.urls import path\ndef {name}(request):\n    return ask(request)\nurls = [{table.format(name)}]\n"
    )


def asking(path: str) -> dict[str, str]:
    return {path: "def test_a(client):\n    assert client.get('/status/').status_code == 200\n"}


@pytest.mark.parametrize("module", ["desk", "shop"])
def test_of_two_routes_alike_the_one_beside_the_test_is_meant(module: str) -> None:
    files = {f"{name}/urls.py": routes(name) for name in ("desk", "shop")}
    assert subject(files | asking(f"{module}/tests/test_a.py")) == module


@pytest.mark.parametrize(
    ("path", "table"), [("app/routers/misc.py", "path('status/', {})"), ("urls.py", "path(route='status/', view={})")]
)
def test_a_route_is_found_among_routers_and_by_keywords(path: str, table: str) -> None:
    assert subject({path: routes("answer", table)} | asking("test_a.py")) == "answer"


def test_a_schema_that_the_test_puts_to_work_is_its_subject() -> None:
    spec = "import { Note } from './note';\nit('a', () => { expect(Note.safeParse({}).success).toBe(false); });"
    source = "import { z } from 'zod';\nexport const Note = z.object({ text: z.string() });"
    assert only({"a.test.ts": spec, "note.ts": source}).usefulness.known
