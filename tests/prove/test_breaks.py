"""Which breaks are planned, and that a switch does what its diff shows."""

from itertools import count
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.audit import open_project
from scoring.config import Config
from scoring.proof.breaks.plan import entries, plan
from scoring.proof.breaks.switches import switched
from scoring.proof.edits import changed_lines
from scoring.snapshot import MemorySnapshot

EVERY_LINE = range(10_000)


def module_of(path, content):
    data = content if isinstance(content, bytes) else dedent(content).encode()
    return open_project(MemorySnapshot({path: data}), Config()).module(path)


def telling(path, body):
    """What could be shown for a function's body."""
    code = f"def f(a, b):\n    {body}\n" if path.endswith(".py") else f"async function f(a, b) {{\n{body}\n}}\n"
    return {one.shown.after.strip() for one in plan(module_of(path, code), EVERY_LINE, count()).breaks if one.telling}


@pytest.mark.parametrize(
    ("path", "body", "after"),
    [
        ("a.py", "return a >= b", {"return a > b", "return True", "return False"}),
        ("a.py", "return a * 20", {"return a / 20", "return a * 21", "return None"}),
        ("a.py", "raise Refused(f'short by {a - b}')", {"pass"}),
        ("a.py", "a.charge(b, note='for the rent')", {"pass", "a.charge(None, note='for the rent')"}),
        ("a.py", "x = Field(ge=1, max_length=9)", {"x = Field(ge=0, max_length=9)", "x = Field(ge=1, max_length=10)"}),
        ("a.py", "x: Annotated[int, Field(le=TOP)] = a", {"x: Annotated[int, Field(le=TOP + 1)] = a"}),
        ("a.ts", "return { a, b: 'x' }", {"return undefined", "return { a: undefined, b: 'x' }"}),
        ("a.ts", "const c = a && b", {"const c = a", "const c = b"}),
        ("a.ts", "const c = z.string().min(3)", {"const c = z.string().min(2)"}),
        ("a.ts", "a.total += b", {""}),
    ],
)
def test_the_breaks_of_a_line(path, body, after):
    assert telling(path, body) == after


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("a.py", '"""Takes 1 + 1."""'),
        ("a.py", "import os"),
        ("a.py", "old = sys.version_info[1] == 9"),
        ("a.py", "@overload\n    def g(c: Literal[False] = False): ..."),
        ("a.py", "x: Literal[1, 2] = a"),
        ("a.py", "self.logger.info('%s', a + 1)"),
        ("a.py", "if a > b:\n        warnings.warn('large', stacklevel=2)"),
        ("a.py", "took = a - b\n    log.debug(took)"),
        ("a.py", "message = 'short by %d' % (a - b)"),
        ("a.py", "x = fetch(timeout=30)"),
        ("a.py", "raise NotImplementedError"),
        ("a.py", "return a + 1  # pragma: no cover"),
        ("a.py", "if sys.platform == 'win32':\n        return a + 1"),
        ("scripts/release.py", "return a + 1"),
        ("a.ts", "console.log(a + 1)"),
        ("a.ts", "const c = new RangeError('short by ' + (a - b))"),
        ("a.ts", "type Size = 1 | 2; const c = require('./c')"),
    ],
)
def test_what_is_never_shown(path, body):
    assert telling(path, body) == set()


def test_the_type_of_a_parameter_is_no_collaborator():
    breaks = plan(module_of("a.py", "def f(a: str):\n    b = str(a)\n"), EVERY_LINE, count()).breaks

    assert not any(one.telling for one in breaks)


def test_an_edge_that_changes_nothing_is_not_shown():
    assert telling("a.py", "x = a if a > b else b") == {"x = a if True else b", "x = a if False else b"}


def test_how_a_file_was_saved_changes_no_break():
    code = "# coding: latin-1\ndef f(a):\n    return ('é', a + 1)\n"
    saved = [code.encode(), code.encode("latin-1"), b"\xef\xbb\xbf" + code.replace("\n", "\r\n").encode()]
    modules = [module_of("a.py", data) for data in saved]
    plans = [plan(module, EVERY_LINE, count()).breaks for module in modules]

    assert len({tuple(one.shown for one in breaks) for breaks in plans}) == 1
    assert outcome(switched(modules[1].source, [one.switch for one in plans[1]]), None, 1) == ("é", 2)


@pytest.mark.parametrize(
    ("path", "before", "after", "changed"),
    [
        ("a.js", "a('x', 1);", 'a(\n  "x",\n  1,\n)', set()),
        ("a.py", "if (\n  a\n  and (b + 1) < c\n):\n  d()", "if a and b + 1 < c:\n  d()", set()),
        ("a.py", "for (a, b) in c: yield (a, b)", "for a, b in c:\n  yield a, b", set()),
        ("a.py", "a(u'it\\'s ' f'{b}')  # noqa", 'a(f"it\'s {b}")', set()),
        ("a.ts", "a(b => b * 2 + 1)\nif (c) d()", "a((b) => (b * 2) + 1);\nif (c) {\n  d();\n}", set()),
        ("a.py", "a = (1 + b)\nc = 2\nd = (e)", "a = 1 + b\nc = 3\nd = e", {2}),
        ("a.py", "a()\nb()", "if c:\n    a()\nb(1)", {1, 3}),
        ("a.py", "a = (b + c) * d", "a = b + c * d", {1}),
        ("a.py", "a = (b,)", "a = (b)", {1}),
        ("a.py", "a = b", "a = b()", {1}),
        ("a.py", "a('b', 'c')", "a('b' 'c')", {1}),
        ("a.py", "a.split(' ')", "a.split('')", {1}),
        ("a.py", "a('b')", 'a("b")\na("b")', {1, 2}),
        ("a.js", "const [, a] = b", "const [a] = b", {1}),
        ("a.js", "if (a) b(); c()", "if (a) { b(); c() }", {1}),
        ("a.py", "a(((", "a()", {1}),
    ],
)
def test_a_line_has_changed_only_if_it_parses_otherwise(path, before, after, changed):
    project = open_project(MemorySnapshot({}), Config())

    assert changed_lines(project, path, f"{before}\n".encode(), f"{after}\n".encode()) == changed


def outcome(code, active, *arguments):
    names = {"__tw__": lambda switch: switch == active}
    try:
        exec(code, names)
        return names["f"](*arguments)
    except Exception as error:
        return type(error)


SIGNS = st.sampled_from(["+", "-", "*", "//", "<", ">=", "==", "and", "or"])
EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "b", "2", "-1", "0.5", "True", "len(seen)"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, SIGNS, inner)
        | st.builds("({} if {} else {})".format, inner, inner, inner)
    ),
    max_leaves=4,
)
STATEMENTS = st.builds(
    str.format,
    st.sampled_from(
        [
            "a += {0}",
            "seen.append({0}); b = {1}",
            "seen.append(\n        {0}\n    )",
            "if {0}: return {1}, b",
            "if {0}:\n        raise KeyError\n    else:\n        seen.append({1})",
            "seen += [(lambda: {0})() for _ in 'x' if {1}]",
        ]
    ),
    EXPRESSIONS,
    EXPRESSIONS,
)


@settings(max_examples=15)
@given(st.lists(STATEMENTS, min_size=1, max_size=3), st.integers(-2, 3), st.integers(-2, 3))
def test_a_switch_does_what_its_diff_shows(statements, a, b):
    code = "def f(a, b):\n    seen = []\n" + "".join(f"    {one}\n" for one in statements) + "    return a, b, seen\n"
    module, lines = module_of("a.py", code), code.split("\n")
    breaks = plan(module, EVERY_LINE, count()).breaks
    instrumented = compile(switched(module.source, [s for one in breaks for s in one.switches]), "a.py", "exec")
    probed = switched(module.source, [switch for switch, _ in entries(module, count())])

    assert outcome(instrumented, None, a, b) == outcome(probed, None, a, b) == outcome(code, None, a, b)
    for one in breaks:
        by_hand = "\n".join([*lines[: one.shown.start_line - 1], one.shown.after, *lines[one.shown.end_line :]])
        assert outcome(instrumented, one.id, a, b) == outcome(by_hand, None, a, b), one.shown
