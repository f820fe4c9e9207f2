"""The assertions of AVA, tape, tap, QUnit and uvu, under the names that Node's `assert` has for them."""

from scoring.facts.events import Form, Relation
from scoring.facts.values import Literal, Value
from scoring.languages.javascript.libraries.node import assert_as
from scoring.languages.javascript.packages import HANDING_OVER_ASSERTIONS
from scoring.tracing.checks import opaque_check
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import Library
from scoring.tracing.values import NOTHING, Invocation

_RENAMED = {
    "is": "strictEqual",
    "not": "notStrictEqual",
    "truthy": "ok",
    "assert": "ok",
    "falsy": "notOk",
    "error": "ifError",
    "equals": "equal",
    "isEqual": "equal",
    "notEquals": "notEqual",
    "strictEquals": "strictEqual",
    "deepEquals": "deepEqual",
    "same": "deepEqual",
    "strictSame": "deepEqual",
    "regex": "match",
    "throwsAsync": "rejects",
    "notThrows": "doesNotThrow",
    "notThrowsAsync": "doesNotReject",
    "true": "ok",  # which it means in tape, and the weaker claim elsewhere
    "false": "notOk",
}
_AS_THEY_ARE = "ok notOk equal notEqual strictEqual deepEqual notDeepEqual match throws doesNotThrow like snapshot"

library = Library(" ".join(HANDING_OVER_ASSERTIONS))
library.inert("end plan expect autoend setTimeout comment", on="context")


@library.function(" ".join((*_RENAMED, _AS_THEY_ARE)), on="context")
@library.function("*", on="uvu/assert", of="uvu")
def _assertion(it: Interpreter, call: Invocation) -> Value:
    before, result = len(it.log.checks), assert_as(it, call, _RENAMED.get(call.callee.name, call.callee.name))
    for check in it.log.checks[before:] if call.callee.package in HANDING_OVER_ASSERTIONS else ():
        if check.site.node is call.node:
            check.form = Form.RECORDED
    return result


@library.function("pass", on="context")
def _pass(it: Interpreter, call: Invocation) -> Value:
    """It marks how far a test must get, since these runners count assertions."""
    opaque_check(it, Relation.OTHER, [Literal(True)], call.node, "pass")
    return NOTHING


@library.function("fail", on="context")
def _fail(it: Interpreter, call: Invocation) -> Value:
    opaque_check(it, Relation.FAILS, call.args, call.node, "fail").form = Form.RECORDED
    return NOTHING
