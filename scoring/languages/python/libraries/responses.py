"""`responses`, which can fail a test for a request that it never made."""

from scoring.facts.values import Result, Value, chain, constant
from scoring.tracing.calls import foreign
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import Library
from scoring.tracing.values import Invocation

_SWITCH = "assert_all_requests_are_fired"

library = Library("responses")


@library.function("RequestsMock add add_callback add_passthru get post put patch delete head replace remove reset")
def _stand_in(it: Interpreter, call: Invocation) -> Value | None:
    given = [call.keywords, *(link.keywords for link in chain(call.callee) if type(link) is Result)]
    is_off = any(_SWITCH in keywords and constant(keywords[_SWITCH]) is False for keywords in given)
    return foreign(it, call, trusted=True) if is_off else None
