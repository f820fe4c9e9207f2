"""Which unguarded lines are shown, which are only listed, and which are said once. The breaks run in this process."""

import json
from contextlib import suppress
from dataclasses import replace
from itertools import count
from textwrap import dedent, indent

import pytest

from scoring.audit import open_project
from scoring.config import Config
from scoring.config_file import parse_config
from scoring.proof.breaks.evidence import Evidence
from scoring.proof.breaks.plan import plan
from scoring.proof.breaks.switches import switched
from scoring.proof.edits import old_lines
from scoring.proof.lines import judge_lines
from scoring.proof.record import Record
from scoring.proof.runs import Result, Run, Runner, Suite, Turn
from scoring.proof.territory import Territory
from scoring.snapshot import MemorySnapshot
from tests.prove.project import PYTEST_SETTINGS, Project
from tests.prove.test_breaks import EVERY_LINE, module_of

TESTS = {"test_a.py": b"import a"}
WORK = "a.open()\na.add()\na.save()"


def function(path, body):
    inside = indent(dedent(body).strip("\n"), "    ")
    return f"def f(a, b=None):\n{inside}\n" if path.endswith(".py") else f"async function f(a, b) {{\n{inside}\n}}\n"


def gaps(body, check, changed=EVERY_LINE, files=TESTS, below="", old=(), tests=1, config=None):
    """The first and last line of each gap that is shown, and of each minor one. The body starts on line 2."""
    module, record, reached = module_of("a.py", function("a.py", body) + below), Record(), set()
    planned = plan(module, changed, count(1))
    code = compile(switched(module.source, [s for one in planned.breaks for s in one.switches]), "a.py", "exec")

    def passes(is_on):
        exec(code, names := {"__tw__": is_on, "sent": []})
        with suppress(Exception):
            return eval(check, names)

    assert passes(reached.add)
    turn = Turn("test", "test_a.py", "test", outcome=Result.PASSED, reached=reached)
    others = [replace(turn, test=f"test {number}") for number in range(1, tests)]
    record.note_unbroken(Suite(Runner.PYTEST, ""), Run([turn, *others]))
    for one in planned.breaks:
        if passes(one.id.__eq__):
            record.note_pass(one, record.cases["test"])
        else:
            record.note_catch(one, turn)
    plans, config = {module.source: planned}, config or Config()
    project = open_project(MemorySnapshot({"a.py": module.source.data} | files), config)
    territory = Territory(project, project.select_tests(files))
    found = judge_lines(plans, record, lambda one: "", config, territory=territory, old=old)
    spans = [(one.minor, (one.change.start_line, one.change.end_line)) for one in found.unguarded]
    return tuple(sorted(span for minor, span in spans if minor is wanted) for wanted in (False, True))


@pytest.mark.parametrize(
    ("body", "check", "shown", "minor"),
    [
        pytest.param("if a == 9:\n  raise KeyError\nreturn a", "f(1) == 1", [(3, 3)], [(2, 2)], id="a branch, once"),
        pytest.param(
            "return {\n 'x': a + 1,\n 'y': a + 2,\n}", "len(f(1)) == 2", [(3, 3)], [(4, 4)], id="a record, once"
        ),
        pytest.param("if a is None:\n  return\nreturn a", "f(1) == 1", [], [(2, 2), (3, 3)], id="a missing value"),
        pytest.param("if a is None:\n  raise KeyError\nreturn a", "f(1) == 1", [(3, 3)], [(2, 2)], id="one refused"),
        pytest.param(
            "sent.append(a)\na = abs(a)\nsent.append(a)\nreturn a",
            "f(-1) == 1",
            [(2, 2)],
            [(4, 4)],
            id="the same again",
        ),
        pytest.param("if a < 9:\n  return a\nreturn a * 2", "f(1) == 1", [(2, 2)], [(4, 4)], id="and what follows it"),
    ],
)
def test_the_gaps_of_a_function(body, check, shown, minor):
    assert gaps(body, check) == (shown, minor)


GRAVE = parse_config(b"context: {business_priorities: [{name: Lending, impact: 5, paths: [a.py]}]}")


@pytest.mark.parametrize(
    ("line", "tests", "config", "is_shown"),
    [
        pytest.param("sent.append(a)", 5, None, True, id="a call, of few tests"),
        pytest.param("sent.append(a)", 6, None, False, id="a call, of many"),
        pytest.param("sent.append(a)", 6, GRAVE, True, id="a call of grave code"),
        pytest.param("f.last = a", 1, None, False, id="a step"),
        pytest.param("f.last = a", 6, GRAVE, True, id="a step of grave code"),
    ],
)
def test_weaker_evidence_needs_few_tests_or_grave_code(line, tests, config, is_shown):
    shown, minor = gaps(f"{line}\nreturn a", "f(1) == 1", tests=tests, config=config)

    assert (shown, minor) == (([(2, 2)], []) if is_shown else ([], [(2, 2)]))


def test_a_result_that_no_test_looks_at_is_shown_however_many_there_are():
    assert gaps("return abs(a)", "[f(1)]", tests=50) == ([(2, 2)], [])


@pytest.mark.parametrize(("config", "shown"), [(None, []), (GRAVE, [(4, 4)])])
def test_a_private_function_is_shown_only_in_grave_code(config, shown):
    assert gaps("return a", "f(1) == 1", below="def _g(a):\n    a.pay()\n", config=config)[0] == shown


@pytest.mark.parametrize(
    ("code", "is_private"),
    [
        ("export function f(a) { a.pay() }", False),
        ("function f(a) { a.pay() }\nexport const g = () => f", True),
        ("function f(a) { a.pay() }\nexport { f as pay }", False),
        ("function f(a) { a.pay() }\nmodule.exports = f", False),
        ("const api = { f(a) { a.pay() } }\nexport default api", False),
        ("export class Till { f(a) { a.pay() } }", False),
        ("export class Till { private f(a) { a.pay() } }", True),
        ("export class Till { #f(a) { a.pay() } }", True),
    ],
)
def test_what_a_script_keeps_to_itself_is_private(code, is_private):
    assert plan(module_of("a.ts", code), EVERY_LINE, count()).breaks[0].unit.is_private is is_private


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        pytest.param("if a == 'git':\n  return a.url()\nreturn a", [(3, 3)], id="with work"),
        pytest.param("if a > 9:\n  raise KeyError\nreturn a", [(3, 3)], id="refused"),
        pytest.param("if b:\n  return 2\nreturn a", [], id="with no work"),
        pytest.param("if a in (1, 2):\n  return a\nreturn a", [], id="taken, to no effect"),
    ],
)
def test_a_case_that_no_test_takes_is_shown_however_many_tests_there_are(body, shown):
    assert gaps(body, "f(1) == 1", tests=50)[0] == shown


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        pytest.param("if b:\n  a = b\nreturn a", [(3, 3)], id="an option that is never set"),
        pytest.param("if not a:\n  a = b\nreturn a", [], id="a value that is never missing"),
        pytest.param("for one in b or ():\n  a += one\nreturn a", [(3, 3)], id="a loop that never starts"),
        pytest.param("if a:\n  return a\nraise KeyError", [], id="what is left over"),
        pytest.param("if a:\n  return a\nb.open()\nb.add()\nb.save()", [(4, 6)], id="much that is left over"),
    ],
)
def test_lines_that_no_test_runs_are_shown_by_what_leads_to_them(body, shown):
    assert gaps(body, "f(1) == 1")[0] == shown


def test_a_function_that_no_test_calls_is_shown_once():
    below = "def g(a):\n    a.open()\n    log.info(a)\n    a.save()\n"

    assert gaps("return a", "f(1) == 1", below=below) == ([(4, 4)], [(6, 6)])


def test_a_function_is_shown_by_its_best_evidence():
    body = "sent.append(a)\nif a == 9:\n  raise KeyError\nreturn a"

    assert gaps(body, "f(1) == 1") == ([(4, 4)], [(2, 2), (3, 3)])


def test_a_condition_stands_for_a_branch_that_only_gives_up():
    assert gaps("if a == 9:\n  return\nreturn a", "f(1) == 1") == ([(2, 2)], [(3, 3)])


def test_a_file_that_no_test_runs_is_shown_once_and_only_if_it_does_much():
    assert gaps(WORK, "True", below="def g(a):\n    a.pay(); a.ship(); a.mail()\n")[0] == [(2, 4)]
    assert gaps("a.save()", "True") == ([], [(2, 2)])


@pytest.mark.parametrize(("call", "shown"), [("g(a)", [(3, 3)]), ("a.save()", [(3, 3), (6, 6)])])
def test_a_function_is_not_shown_beside_the_line_that_would_call_it(call, shown):
    assert gaps(f"if a == 9:\n  {call}\nreturn a", "f(1) == 1", below="def g(a):\n    a.pay()\n")[0] == shown


def test_an_option_that_no_test_sets_is_shown_where_it_acts_and_not_where_it_is_handed_on():
    below = "def g(a, b):\n    sent.append(a)\n    if b:\n        a.pay()\n"

    assert gaps("g(a, b)", "f(1) or sent == [1]", below=below) == ([(6, 6)], [(2, 2), (5, 5)])


def test_an_edge_that_decides_the_answer_is_shown():
    assert gaps("return a < 9", "f(1) and not f(20)") == ([(2, 2)], [])


@pytest.mark.parametrize(("left", "found"), [(b"", ([], [(2, 4)])), (WORK.encode(), ([(2, 4)], []))])
def test_a_line_that_was_moved_is_minor_and_a_copy_is_not(left, found):
    old = old_lines([(WORK.encode(), left), (b"", function("a.py", WORK).encode())])

    assert gaps(WORK, "True", old=old) == found


def test_a_function_under_a_condition_of_its_file_is_not_routine():
    assert gaps("return a", "f(1) == 1", below="if f(1):\n  def g(a):\n    a.pay()\n")[0] == [(5, 5)]


def test_code_in_a_language_that_the_project_does_not_test_is_minor():
    assert gaps(WORK, "True", files={"a.test.js": b""}) == ([], [(2, 4)])
    assert gaps(WORK, "True", files={}) == ([(2, 4)], [])


@pytest.mark.parametrize(
    ("test", "shown"), [(b"import shop.cart", []), (b"import b", [(2, 4)]), (b"import os", [(2, 4)])]
)
def test_a_file_that_no_test_runs_is_minor_in_a_folder_that_they_leave_alone(test, shown):
    assert gaps(WORK, "True", files={"test_a.py": test, "b.py": b"", "shop/cart.py": b""})[0] == shown


def test_a_gap_does_not_take_in_unchanged_lines():
    body = "if a == 8:\n  return a + 1\nif a == 9:\n  return a + 2\nreturn a"

    assert gaps(body, "f(1) == 1", changed={3, 5, 6}) == ([(3, 3)], [(5, 5)])


def test_a_minor_line_is_only_named_and_still_fails_the_gate(tmp_path):
    code = "def name(user):\n    if user is None:\n        return\n    return user.title()\n"
    test = "from names import name\n\ndef test_name():\n    assert name('ada') == 'Ada'\n"
    project = Project(tmp_path, PYTEST_SETTINGS | {"test_names.py": test}, {"names.py": code})

    run = project.prove("--format", "markdown", "--fail-on", "unguarded", "--out", out := tmp_path / "proof.json")

    assert run.status == 1
    assert [line["minor"] for line in json.loads(out.read_text())["unguarded"]] == [True, True]
    assert "names.py:2,3" in run.out
    assert "```diff" not in run.out


def evidence_of(path, body, after):
    breaks = plan(module_of(path, function(path, body)), EVERY_LINE, count()).breaks
    return max(one.if_it_survives for one in breaks if one.shown.after.strip() == after)


@pytest.mark.parametrize(
    ("path", "body", "after"),
    [
        ("a.py", "a.parent.mkdir()", "pass"),
        ("a.py", "if 'Gone' in a or 'gone' in a:\n  b()", "if 'Gone' in a:"),
        ("a.py", "return len(a) >= 2 and a[1] == b", "return len(a) > 2 and a[1] == b"),
        ("a.ts", "if (a < b)\nawait new Promise((go) => setTimeout(go, 9))", "if (true)"),
        ("a.py", "found = False", "found = True"),
        ("a.py", "a.warning(f'{b} is slow')", "pass"),
        ("a.py", "if a.kind == 'git':\n  b(a)", "if True:"),
        ("a.py", "if not isinstance(a, str):\n  return a", "if False:"),
        ("a.py", "if not isinstance(a, str):\n  raise TypeError(a)", "pass"),
        ("a.py", "def __hash__(self): return hash(a)", "def __hash__(self): return None"),
        ("a.py", "if a.exists():\n  b(a)", "if True:"),
        ("a.py", "b(' (new)' if a > 9 else '')", "b(' (new)' if False else '')"),
        ("a.ts", "if (a) throw b", "if (a) {}"),
        ("a.py", "spinner.update(a)", "pass"),
        ("a.py", "if a.verbose:\n  b.dump(a)", "pass"),
        ("a.py", "if a < 0:\n  raise Refused(a)", "pass"),
        ("a.py", "return Column(a, width=12)", "return Column(a, width=13)"),
        ("a.py", "def g(tries=3): return tries", "def g(tries=4): return tries"),
        ("a.py", "return a / b if b > 0 else 0", "return a / b if True else 0"),
        ("a.py", "if a >= 0:\n  b.total += a", "if a > 0:"),
        ("a.py", "try: a()\nexcept Exception as e:\n  log.error(e)\n  return 500", "return 501"),
        ("a.ts", "if (a.match) { b(a.match[1]) }", "if (true) { b(a.match[1]) }"),
        ("a.ts", "if (!a.rows.length) return []", "if (false) return []"),
        ("a.ts", "for (let i = 0; i < a.length; i++) b(i)", "for (let i = 0; i <= a.length; i++) b(i)"),
        ("a.ts", "try { await a() } finally {\nclearTimeout(b)\n}", ""),
    ],
)
def test_a_break_that_is_seldom_worth_a_test_is_minor(path, body, after):
    assert evidence_of(path, body, after) is Evidence.NONE


@pytest.mark.parametrize(
    ("path", "body", "after"),
    [
        ("a.py", "a.commit()", "pass"),
        ("a.py", "if not a.debug:\n  b.check(a)", "pass"),
        ("a.ts", "if (!a.debug) b.check(a)", "if (false) b.check(a)"),
        ("a.py", "a.add_note(b)", "pass"),
        ("a.py", "return {'tax': tax(a)}", "return {'tax': None}"),
        ("a.py", "b.charge({'cents': a.cents})", "b.charge({'cents': None})"),
        ("a.py", "print(a)", "pass"),
        ("a.py", "return a.age >= 18", "return a.age > 18"),
        ("a.py", "if a.kind != 'git':\n  b(a)", "if True:"),
        ("a.py", "if a is not None:\n  b.limit = a", "if False:"),
        ("a.ts", "if (a.rows.length > 0) b(a)", "if (false) b(a)"),
        ("a.ts", "if (typeof a === 'string') b(a)", "if (false) b(a)"),
        ("a.py", "if a <= 0:\n  raise Refused(a)", "if a < 0:"),
        ("a.py", "if a < 0:\n  return b.fee", "if a <= 0:"),
        ("a.py", "if a.closed:\n  return None\nreturn a.owner", "if False:"),
        ("a.py", "try: a()\nexcept Declined:\n  log.info(a)\n  return 402", "return 403"),
        ("a.ts", "if (!a.paid) return false\nreturn b", "if (false) return false"),
    ],
)
def test_one_that_is_much_like_it_is_not(path, body, after):
    assert evidence_of(path, body, after) > Evidence.NONE


@pytest.mark.parametrize(
    ("path", "body", "is_excused"),
    [
        ("packages/shop/dist/a.js", "a.save()", True),
        ("lib/a.js", "a.save()\n}\n//# sourceMappingURL=a.js.map\n{", True),
        ("src/commands/build/a.js", "a.save()", False),
        ("a.py", "raise Refused(\n  a\n)  # pragma: no cover", True),
        ("a.py", "a.save()\n# pragma: no cover\nb.save()", False),
    ],
)
def test_built_and_waived_code_is_not_held_against_the_tests(path, body, is_excused):
    code = function(path, body).replace("    //#", "//#")

    assert plan(module_of(path, code), EVERY_LINE, count()).breaks[0].is_excused is is_excused
