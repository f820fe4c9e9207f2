"""What names suggest about code that is not followed. Each of these can only spare a test."""

import re
from collections.abc import Callable
from functools import lru_cache

from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import dotted, last_name, name_of, walk

_CHECKS = re.compile(r"^_*(assert|expect|verify|should|must|check|ensure|validate|raises$|warns$)|(?i:snapshot|assert)")
_LOGS = re.compile(
    r"^(console|print|logg?(er|ing)?|LOG(GER)?|traceback|warnings|str|repr|type|String|JSON)\b|skip", re.I
)
_CATCHES = re.compile(r"suppress|raise|catch|ignore|except|error|fail|warn|assert|expect", re.I)
_SETTLERS = frozenset({"done", "resolve", "reject", "callback", "cb", "next", "fail", "end"})
_RECORDERS = frozenset({"push", "append", "add", "exit"})
_RAISED_BY_READING = re.compile(r"Assertion|Attribute|Key|Index|Lookup|Exist|Failed|Type|NotImplemented|Runtime")
HTTP_VERBS = frozenset({"get", "post", "put", "patch", "delete", "head", "options", "request", "fetch", "open"})
ADD_TEAR_DOWN = frozenset({"addfinalizer", "addCleanup", "onTestFinished", "after", "teardown"})
ENVIRONMENTS = ("env", "environ")


@lru_cache(maxsize=20_000)
def may_check(name: str) -> bool:
    return bool(_CHECKS.search(name)) and name != "AssertionError"


def may_catch(manager: str) -> bool:
    return bool(_CATCHES.search(manager))


def is_an_assertion(path: str) -> bool:
    name = path.rpartition(".")[2]
    return name.startswith(("assert", "fail")) or name == "expect" or path.startswith("assert")


def only_logs(call: Node) -> bool:
    return bool(_LOGS.search(dotted(call)))


def skips(path: str) -> bool:
    return "skip" in path.lower()


def is_a_failure(error: str) -> bool:
    return "Assertion" in error or "fail" in error.lower()


def is_raised_by_reading(error: str) -> bool:
    return bool(_RAISED_BY_READING.search(error))


def reads_as_a_message(text: str) -> bool:
    """Of a failed check, as against the text of an error."""
    return bool(re.search(r"message|empty|\bshould\b", text, re.I))


def tells_someone(node: Node) -> bool:
    """`done`, or `errors.push`."""
    return _is_a_settler(node) or (type(node) is n.Member and node.name in _RECORDERS)


def settles(code: Node) -> bool:
    """Whether code tells the runner itself that the test is over."""
    return any(map(_is_a_settler, walk(code)))


def _is_a_settler(node: Node) -> bool:
    """`done`, or `t.end`."""
    return name_of(node) in _SETTLERS or (type(node) is n.Member and node.name == "end" and type(node.base) is n.Name)


def ends_by_settling(block: n.Block, is_imported: Callable[[str], bool]) -> bool:
    """A test is handed what settles it, so a `resolve` that it imports is a function like any other."""
    last = block.statements[-1] if block.statements else None
    if type(last) is not n.Call or last_name(last.callee) not in _SETTLERS or fails_by_throwing(last):
        return False
    return not is_imported(dotted(last).partition(".")[0]) or any(map(settles, last.arguments))


def fails_by_throwing(call: Node) -> bool:
    return dotted(call) in ("expect.fail", "assert.fail", "self.fail")
