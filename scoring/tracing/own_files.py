"""Files that a test writes itself, and then looks for."""

from scoring.common.words import word_set
from scoring.facts.origin import MOCK, REAL
from scoring.facts.values import Literal, Member, Result, Value, constant
from scoring.tracing.interpreter import Interpreter

LOOKS = word_set("exists is_file isfile existsSync")
_WRITES = word_set("write_text write_bytes touch writeFile writeFileSync")


def was_just_written(it: Interpreter, found: Result) -> bool:
    """Since then, the test has only written and looked for other files."""
    wanted = _path_of(found.callee, [*found.args])
    for call in () if found.origin & (REAL | MOCK) or it.at.uncertainty else reversed(it.log.calls):
        if call.callee.origin & (REAL | MOCK) or call.conditional or call.callee.name not in LOOKS | _WRITES:
            return False
        path = _path_of(call.callee, [*call.args])
        is_the_same = path is wanted or (type(path) is Literal and constant(path) == constant(wanted))
        if call.callee.name in _WRITES and is_the_same:
            return True
    return False


def _path_of(function: Value, args: list[Value]) -> Value:
    return function.base if type(function) is Member else args[0] if args else function
