"""How far helpers are followed. A suite's own library of them would be read to its depths again for each test."""

from scoring.facts.origin import UNKNOWN
from scoring.report import GapKind
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.values import Closure, Instance, Invocation

# Of code followed for one test.
_MAX_BYTES = 8_000
_MAX_BYTES_FOR_REPEATS = 4_000


def is_too_deep(it: Interpreter, helper: Closure) -> bool:
    """A call between other files, as in helpers that start whole clusters. A suite's method is read once."""
    if it.log.steps < _MAX_BYTES or it.module in (helper.scope.module, it.scope.module):
        return False
    return _was_read(it, helper) or not (type(helper.receiver) is Instance and helper.receiver.is_suite)


def is_a_repeat(it: Interpreter, helper: Closure, call: Invocation) -> bool:
    """A helper's further call of one in another file."""
    if it.log.steps < _MAX_BYTES_FOR_REPEATS or helper.scope.module is it.module:
        return False
    return _was_read(it, helper) and not it.in_test(call.node)


def _was_read(it: Interpreter, helper: Closure) -> bool:
    return helper.function in it.seen.followed or helper.function in it.seen.called_back


def pass_over(it: Interpreter, call: Invocation) -> None:
    it.gap(GapKind.CALL, call.callee.path, call.node)
    it.escape_all(call.args, UNKNOWN)
