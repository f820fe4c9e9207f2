import pytest

from tests.engine.repo import report_on_change

CHARGE = """
export async function chargeCard(gateway, card, amount) {
  if (amount <= 0) throw new Error('nothing to charge');
  return gateway.send({ card, amount });
}
"""
SHOP = {
    "package.json": '{"devDependencies": {"vitest": "3", "supertest": "7"}}',
    "src/words.js": "export const shout = (text) => text.toUpperCase();\n",
    "src/words.test.js": "import { shout } from './words';\nit('shouts', () => expect(shout('a')).toBe('A'));\n",
}
CALLER = {"src/basket.js": "import { chargeCard as take } from './pay';\nexport const finish = (a) => take(a, 1, 2);\n"}


def bare(after, before=()):
    old = SHOP | dict(before)
    return [(function.name, function.is_new) for function in report_on_change(old, old | after).bare]


def test_a_new_payment_function_with_no_test_is_named():
    [function] = report_on_change(SHOP, SHOP | {"src/pay.js": CHARGE}).bare
    assert (function.file, function.name, function.line) == ("src/pay.js", "chargeCard", 1)
    assert function.risk.severity_level in ("High", "Critical")


def test_a_changed_one_is_named_though_it_has_an_untested_caller():
    assert bare({"src/pay.js": CHARGE.replace("<=", "<")}, {"src/pay.js": CHARGE} | CALLER) == [("chargeCard", False)]


def test_low_risk_and_reformatted_code_is_not():
    assert bare({"src/pad.js": "export const pad = (text) => ` ${text} `;\n"}) == []
    assert bare({"src/pay.js": CHARGE.replace("  ", "\t")}, {"src/pay.js": CHARGE}) == []


@pytest.mark.parametrize(
    "tests",
    [
        {"src/pay.test.js": "import { chargeCard } from './pay';\nit('pays', () => chargeCard());"},
        {"src/basket.test.js": "import { finish } from './basket';\nit('ends', () => finish());"},
        {"test/api.test.js": "import request from 'supertest';\nit('buys', () => request('x').post('/buy'));"},
        {"e2e/buy.spec.js": "import { test } from '@playwright/test';\ntest('buys', ({ page }) => page.goto('/'));"},
    ],
)
def test_it_is_quiet_where_a_test_may_reach_the_function(tests):
    assert bare({"src/pay.js": CHARGE} | CALLER, tests) == []


@pytest.mark.parametrize(("called", "named"), [("Close", []), ("Open", [("chargeCard", True)])])
def test_a_go_method_leads_from_a_test_to_what_it_calls(called, named):
    till = "package shop\n\ntype Till struct{}\n\nfunc (t Till) Open() {}\n\nfunc (t Till) Close() {\n%s\n}\n"
    charge = "package shop\n\nfunc chargeCard(amount int) int {\nif amount <= 0 {\nreturn 0\n}\nreturn amount\n}\n"
    test = f'package shop\n\nimport "testing"\n\nfunc TestDay(t *testing.T) {{\nTill{{}}.{called}()\n}}\n'
    before = {"go.mod": "module shop\n", "till.go": till % "", "till_test.go": test}
    assert bare({"till.go": till % "chargeCard(5)", "pay.go": charge}, before) == named
