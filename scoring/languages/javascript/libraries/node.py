"""Node's own modules, and every `assert` that works as Node's does."""

from scoring.facts.events import Effect, Flaw, Relation
from scoring.facts.values import External, Member, Value, constant
from scoring.languages.javascript.libraries import matchers
from scoring.languages.javascript.packages import NODE_MODULES
from scoring.syntax.nodes import Pair
from scoring.syntax.queries import string_in, walk
from scoring.tracing.claims import Claim
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import ANY_DEPENDENCY, Library
from scoring.tracing.values import NOTHING, Invocation, Promise

_ASSERT = "assert assert/strict power-assert"
_VALIDATORS = ("joi", "@hapi/joi", "superstruct", "valibot")  # their `assert` takes a schema
_ASYNC = ("rejects", "doesNotReject", "isRejected", "isFulfilled", "becomes")
_TAKES_NO_VALUE = (Relation.TRUTHY, Relation.NULL, Relation.DEFINED)

library = Library(" ".join(NODE_MODULES - {"assert"}))
library.inert()
library.effect(Effect.PROCESS, of="child_process execa cross-spawn tinyexec zx worker_threads")
library.effect(Effect.READ_FILE, "read*", of="fs fs-extra")


@library.function(_ASSERT, of=ANY_DEPENDENCY)
@library.function("*", on=f"{_ASSERT} assert.* *.assert.* assert/strict.*", of=ANY_DEPENDENCY)
def _assert(it: Interpreter, call: Invocation) -> Value | None:
    if type(call.callee) is not External or call.callee.package in _VALIDATORS:
        return None
    name = call.callee.name
    return assert_as(it, call, "ok" if name in (*_ASSERT.split(), "strict") else name)


def assert_as(it: Interpreter, call: Invocation, name: str) -> Value:
    subject, *rest = call.args or [call.spread or NOTHING]
    is_unary = name in matchers.MATCHERS and matchers.MATCHERS[name].relation in _TAKES_NO_VALUE
    claim = Claim(Relation.OTHER, subject, () if is_unary else rest[:1], False, call.node_of(0), call.node_of(1))
    checks = matchers.record(it, matchers.by_name(claim, name), call, name)
    message = constant(rest[0]) if rest else None
    for check in checks if name in ("ok", "isOk") and subject.origin and _is_a_value(it, message, subject) else ():
        check.spoil(Flaw.VALUE_AS_MESSAGE)
    return Promise(NOTHING, checks, NOTHING) if name in _ASYNC else NOTHING


def _is_a_value(it: Interpreter, message: object, subject: Value) -> bool:
    """A number, a list, or the text that the test itself gave to a field of that name."""
    if not isinstance(message, str) or type(subject) is not Member or it.test is None:
        return type(message) in (int, float, list)
    pairs = (node for node in walk(it.test.node) if type(node) is Pair)
    return any(pair.key == subject.name and string_in(pair.value) == message for pair in pairs)


@library.function("promisify", on="util")
def _promisify(it: Interpreter, call: Invocation) -> Value | None:
    return call.args[0] if call.args and type(call.args[0]) is External else None
