"""How far helpers are followed. A suite's own library of them would be read to its depths again for each test."""

from scoring.facts.origin import UNKNOWN
from scoring.report import GapKind
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.values import Closure, Instance, Invocation

# Of code followed for one test.
_MAX_BYTES = 8_000
_MAX_BYTES_FOR_REPEATS = 4_000


def is_passed_over(it: Interpreter, helper: Closure, call: Invocation) -> bool:
    """If so, the gap is noted. What the test itself calls is always read, and so is its own file."""
    steps = it.log.steps
    if steps < _MAX_BYTES_FOR_REPEATS or helper.scope.module is it.module or it.in_test(call.node):
        return False
    if helper.function not in it.seen.followed and helper.function not in it.seen.called_back:
        is_of_its_suite = type(helper.receiver) is Instance and helper.receiver.is_suite
        if steps < _MAX_BYTES or it.scope.module is it.module or is_of_its_suite:
            return False
    it.gap(GapKind.CALL, helper.path, call.node)
    it.escape_all(call.args, UNKNOWN)
    return True
