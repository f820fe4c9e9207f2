import random

import pytest

from scoring.audit import audit_change
from scoring.config_file import parse_config
from scoring.snapshot import Change
from tests.changes.edits import PRODUCT, PYTHON, SCRIPT, as_a_test, changes, named, of_file, suite
from tests.changes.test_bare import CHARGE
from tests.changes.test_weakened import STRICT_THEN_LOOSE, UNORDERED
from tests.engine.repo import report_on_change, snapshot

EXACT, LOOSE = (as_a_test(PYTHON, f"assert postage(100) {ending}") for ending in ("== 90", "> 0"))


@pytest.mark.parametrize(
    ("config", "count"),
    [
        ("rules: {weakened-test: off}", 0),
        ("overrides: [{paths: [tests/], rules: {weakened-test: off}}]", 0),
        ("rules: {dropped-test: off}", 1),
        ("worthiness: {paths: [app/]}", 1),
    ],
)
def test_each_rule_has_its_own_switch(config, count):
    head, base = (snapshot(PRODUCT | suite(PYTHON, code)) for code in (LOOSE, EXACT))
    assert len(audit_change(head, base, [Change(PYTHON, PYTHON)], parse_config(config.encode())).changes) == count


def test_a_change_cannot_silence_itself():
    silence = "# testworth: ignore[weakened-test] prices move\n"
    assert named(of_file(PYTHON, EXACT, silence + LOOSE)) == [("weakened-test", "test_one")]
    assert of_file(PYTHON, silence + EXACT, silence + LOOSE) == ()


def test_a_loose_check_in_place_of_a_dead_one_is_no_cure():
    def grip(last):
        code = as_a_test(SCRIPT, f"expect(postage(0)).toBe(80);\nexpect(postage(100)).{last};")
        return report_on_change(PRODUCT, PRODUCT | suite(SCRIPT, code)).tests[0].grip

    dead = grip("toBe")
    assert grip("toBeDefined()").loose_cure(dead).quote == "expect(postage(100)).toBeDefined();"
    assert grip("toBe(90)").loose_cure(dead) is None


class Remote:
    remote = True

    def __init__(self, files):
        self.inner, self.requests = snapshot(files), 0
        self.paths = self.inner.paths

    def read(self, paths):
        self.requests += 1
        return self.inner.read(paths)


def remotely(before, after):
    head, base = Remote(after), Remote(before)
    edits = [Change(path, path if path in before else None) for path in after if before.get(path) != after[path]]
    return audit_change(head, base, edits, parse_config(b"")), head.requests + base.requests


def test_a_remote_audit_finds_the_same_and_bare_code_costs_it_few_requests():
    before, after = (PRODUCT | suite(PYTHON, code) for code in (EXACT, LOOSE))
    paying = after | {"src/pay.ts": CHARGE, "src/basket.ts": "export const end = () => chargeCard();"}
    (_, usual), (report, requests) = remotely(before, after), remotely(before, paying)
    assert report == report_on_change(before, paying)
    assert (len(report.changes), report.bare[0].name) == (1, "chargeCard")
    assert requests <= usual + 3


@pytest.mark.parametrize("path", [PYTHON, SCRIPT])
def test_reordering_and_resaving_a_file_of_any_tests_draws_nothing(path):
    bodies = sorted({body for pair in (*STRICT_THEN_LOOSE[path], *UNORDERED[path]) for body in pair})
    tests = [as_a_test(path, body, f"n{index}") for index, body in enumerate(bodies)]
    shuffled = random.Random(12).sample(tests, len(tests))
    saved = "\ufeff" + suite(path, "UNUSED = 1\n" + "\n".join(shuffled))[path].replace("\n", "\r\n")
    assert changes(suite(path, "".join(tests)), {path: saved.encode()}) == ()
