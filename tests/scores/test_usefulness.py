import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.risk.change import change_risk
from scoring.usefulness.summary import compliance_score, effort, question, reason
from tests.scores.auditing import audited, only

SHOP = {
    "shop/__init__.py": "",
    "shop/text.py": "def shout(word):\n    return word.upper()\n",
    "shop/rates.py": "def rate_for(region):\n    return 0.2 if region == 'eu' else 0\n",
    "shop/sums.py": """\
from shop.rates import rate_for

def refund_due(price, days, region):
    if days > 30:
        return 0
    amount = price - price * days / 60
    if price > 100:
        amount -= 5
    for _ in range(days // 7):
        amount -= 1
    return amount + amount * rate_for(region)
""",
    "shop/notes.py": """\
from fastapi import APIRouter, HTTPException

router = APIRouter(prefix="/notes")

@router.put("/{id}")
def edit_note(id, user, db, text):
    note = db.get(id)
    if not note:
        raise HTTPException(404, "No such note")
    if note.owner != user:
        raise HTTPException(403, "Not yours")
    note.text = text
    db.commit()
""",
}
IMPORTS = "from unittest.mock import patch\nfrom shop import sums\nfrom shop.text import shout\n"
REFUND = "assert sums.refund_due(60, 1, 'us') == 59"
SHOUT = "assert shout('a') == 'A'"


def suite(**bodies: str) -> dict[str, str]:
    tests = "".join(f"\ndef test_{name}(client):\n    {body}\n" for name, body in bodies.items())
    return SHOP | {"tests/test_shop.py": IMPORTS + tests}


def priority(fields: str) -> str:
    return f"context:\n  business_priorities:\n    - {{name: Signs, {fields}}}\n"


def test_code_that_computes_money_is_kept_and_the_reason_names_it() -> None:
    test = only(suite(a=REFUND))
    assert (test.usefulness.impact, test.usefulness.decision) == (5, "KEEP")
    assert "`refund_due` handles money (`price`" in str(reason(test))
    assert "1 unmocked collaborator" in str(reason(test))


@settings(derandomize=True, max_examples=8, deadline=None)
@given(st.lists(st.sampled_from(["payment", "password", "label", "delete_account", "minor"]), min_size=1, max_size=3))
def test_a_title_or_a_file_name_changes_no_score(words: list[str]) -> None:
    name = "_".join(words)
    renamed = only(SHOP | {f"tests/{name}/test_{name}.py": f"{IMPORTS}def test_{name}():\n    {SHOUT}\n"})
    plain = only(suite(a=SHOUT))
    assert (renamed.usefulness, renamed.risk) == (plain.usefulness, plain.risk)


def test_a_source_folder_alone_raises_no_impact() -> None:
    files = {
        "payments/billing.py": SHOP["shop/text.py"],
        "test_a.py": f"from payments.billing import shout\ndef test_a():\n    {SHOUT}\n",
    }
    assert only(files).usefulness.impact == 2


@pytest.mark.parametrize(
    ("status", "impact", "evidence"),
    [(200, 3, "`edit_note` changes stored data"), (404, 2, "shop/notes.py:8"), (403, 5, "shop/notes.py:10")],
)
def test_impact_follows_the_branch_of_the_handler_behind_a_route(status: int, impact: int, evidence: str) -> None:
    test = only(suite(a=f"assert client.put('/api/notes/3').status_code == {status}"))
    assert test.usefulness.impact == impact
    assert test.usefulness.probability >= 3
    assert evidence in str(reason(test))


@pytest.mark.parametrize(
    ("sent", "status", "impact"),
    [("content='{oops'", 400, 2), ("json={'pin': 1}", 400, 4), ("json={'pin': 1}", 200, 4), ("json={'as': 2}", 403, 5)],
)
def test_one_login_route_has_branches_of_different_impact(sent: str, status: int, impact: int) -> None:
    assert only(suite(a=f"assert client.post('/login', {sent}).status_code == {status}")).usefulness.impact == impact


def test_one_minor_error_among_other_requests_does_not_lower_the_impact() -> None:
    body = "assert client.get('/a').text == 'a'\n    assert client.put('/a').status_code == 405"
    assert only(suite(a=body)).usefulness.impact == 3


def test_a_mocked_collaborator_is_no_hazard() -> None:
    test = only(suite(a=f"with patch('shop.sums.rate_for', return_value=0):\n        {REFUND}"))
    assert "collaborator" not in str(reason(test))


def test_a_test_of_no_product_code_is_one_by_one() -> None:
    assert only(suite(a="assert sorted([2, 1]) == [1, 2]")).usefulness.score == 1


def test_a_test_that_mocks_its_subject_is_scored_as_that_subject() -> None:
    test = only(suite(a=f"with patch('shop.sums.refund_due', return_value=59):\n        {REFUND}"))
    assert test.usefulness.decision == "KEEP"
    assert "misses the code that it was meant for" in str(reason(test))


@pytest.mark.parametrize("fields", ["impact: 5, paths: [shop/text.py]", "impact: 5, keywords: [shout]"])
def test_a_business_priority_raises_the_impact(fields: str) -> None:
    shouting, refund = audited(suite(a=SHOUT, b=REFUND), priority(fields))
    assert (shouting.usefulness.impact, "`Signs`" in str(reason(shouting))) == (5, True)
    assert "`Signs`" not in str(reason(refund))


def test_a_business_priority_lowers_the_impact_and_a_red_flag_holds_the_risk() -> None:
    test = only(suite(a=REFUND), priority("impact: 1, paths: [shop/sums.py]"))
    assert (test.usefulness.impact, test.risk.raw_score, test.risk.severity_level) == (1, 7.0, "High")
    assert "Red flag `payments` (`refund_due`): its floor of High lifts the score" in str(test.risk.justification)


def test_an_unstable_functionality_raises_the_probability() -> None:
    unstable = only(suite(a=SHOUT), "context:\n  stability: {Text: unstable}\n")
    assert unstable.usefulness.probability == only(suite(a=SHOUT)).usefulness.probability + 1


def test_the_summary_figures_of_a_change() -> None:
    tests = audited(suite(a=REFUND, b=SHOUT, c="shout('b')\n    assert True"))
    risk = change_risk(tests)
    assert risk is not None
    assert (risk.raw_score, "`test_a`" in str(risk.justification)) == (tests[0].risk.raw_score, True)
    assert compliance_score(tests) == 3.3
    assert [effort(test) for test in tests] == [None, "S", "M"]
    assert [question(test) for test in tests] == [None, None, None]
    assert (compliance_score([]), change_risk([])) == (None, None)


def test_a_browser_test_is_scored_from_its_routes_and_actions() -> None:
    spec = """\
import { test, expect } from '@playwright/test';
test('a', async ({ page }) => {
  await page.goto('/about');
  await expect(page.getByRole('heading')).toHaveText('About');
});
test('b', async ({ page }) => {
  await page.goto('/settings');
  await page.getByRole('button', { name: 'Delete account' }).click();
  await expect(page.getByRole('heading')).toHaveText('Bye');
});
"""
    scores = [(test.usefulness.impact, test.usefulness.probability) for test in audited({"e2e/site.spec.ts": spec})]
    assert scores == [(2, 3), (5, 3)]


def test_a_rules_file_is_scored_as_access_control() -> None:
    spec = """\
import { assertFails, initializeTestEnvironment } from '@firebase/rules-unit-testing';
import { readFileSync } from 'node:fs';
it('a', async () => {
  const site = await initializeTestEnvironment({ firestore: { rules: readFileSync('store.rules', 'utf8') } });
  await assertFails(site.unauthenticatedContext().firestore().doc('a/b').get());
});
"""
    assert only({"store.rules": "", "rules.test.ts": spec}).usefulness.score == 15


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("app/api/things/[id]/route.ts", "export function DELETE() { return removeThing(); }"),
        ("src/things.routes.ts", "import { router } from 'x';\nrouter.delete('/:id', () => removeThing());"),
        ("src/server.ts", "import { app } from 'x';\napp.delete('/api/things/:id', () => removeThing());"),
        ("shop/things/routes.py", "from x import router\n@router.delete('/{id}')\ndef remove(id): ..."),
        ("shop/urls.py", "from x import path\ndef remove(id): ...\nurls = [path('api/things/<int:id>/', remove)]"),
    ],
)
def test_the_handler_behind_a_route_is_found(path: str, source: str) -> None:
    files = {path: source, "test_a.py": "def test_a(client):\n    assert client.delete('/api/things/4').ok\n"}
    assert only(files, priority(f"impact: 1, paths: ['**/{path.rpartition('/')[2]}']")).usefulness.impact == 1


def test_the_main_api_of_a_library_is_a_core_flow() -> None:
    branches = "".join(f"    if value == {n}:\n        return {n + 1}\n" for n in range(9))
    files = {
        "pyproject.toml": "[project]\nname = 'steps'\n",
        "steps/core.py": f"def advance(value):\n{branches}",
        "tests/test_core.py": "from steps.core import advance\ndef test_a():\n" + "    assert advance(1) == 2\n" * 4,
    }
    public, inner = (only(files | {"steps/__init__.py": root}).usefulness for root in ("from .core import advance", ""))
    assert public.impact > inner.impact
    assert "main API" in str(public.impact_reason)


SHELF = """\
def visible(books, reader):
    shown = []
    for book in books:
        if book.permission <= reader or book.title:
            shown.append(book)
    return shown
"""


def test_a_long_scenario_is_likelier_to_break_than_one_call_and_comments_add_nothing() -> None:
    call = "assert visible([first, second], 1) == [first]\n    "
    bodies = (call, call + "# more\n    " * 30, call * 20)
    tests = [f"from shelf import visible\ndef test_a(first, second):\n    {body}" for body in bodies]
    short, commented, long = (only({"shelf.py": SHELF, "test_a.py": test}).usefulness.probability for test in tests)
    assert short == commented < long
