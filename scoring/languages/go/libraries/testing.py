"""The `testing` package. Short of a panic a test fails only through its `t`, so whatever gets that may check."""

import re
from collections.abc import Callable

from scoring.common.words import word_set
from scoring.facts.events import Check, Form, Relation
from scoring.facts.origin import DEPENDENCY, PARAMETER, WRITTEN, Origin
from scoring.facts.tests import Trait
from scoring.facts.values import External, Unknown, Value
from scoring.languages.typed.assertions import SKIPPED, Played, stand_in
from scoring.report import GapKind
from scoring.syntax.nodes import Node, Nothing
from scoring.tracing.calls import foreign
from scoring.tracing.checks import opaque_check, skip_here
from scoring.tracing.functions import call_back
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import ANY_DEPENDENCY, Library
from scoring.tracing.values import NOTHING, Closure, Invocation

NAME_OF_THE_TEST = "t.Name"
_FAILING = word_set("Error Errorf Fatal Fatalf Fail FailNow")
_IDLE = word_set("Log Logf Helper Parallel")
_ASSERTS = re.compile(r"(?i)assert|require|expect|check|must|should|verify|golden|snap")
_GOMEGA = External("gomega", "github.com/onsi/gomega")

library = Library(ANY_DEPENDENCY)


class Subtests:
    """How the literal subtests of the function that is being read are run. Each of them is a test of its own."""

    def __init__(self, it: Interpreter) -> None:
        self.runners: dict[Node, Callable[[Invocation], None]] = {}


class Reporter(Played):
    """A `*testing.T`, or its like."""

    def __init__(self, is_heard: bool = True) -> None:
        super().__init__(WRITTEN, "t", "testing")
        self.is_heard = is_heard  # no runner reads one that the test made itself

    def invoke(self, it: Interpreter, name: str, call: Invocation) -> Value:
        if name in _IDLE:
            return NOTHING
        if name in _FAILING:
            fail(it, call).incidental = not self.is_heard
        elif name.startswith("Skip") and name != "Skipped":
            skip_here(it, call.node)
            if it.at.uncertainty and it.scope.function and call.node in it.scope.function.body:
                stand_in(it, call.node, name)  # every subtest of a table skips, and says so
            return SKIPPED
        elif name == "Run":
            return run_subtest(it, call, [self])
        elif name == "Fuzz":
            stand_in(it, call.node, name)  # that no input makes it panic is enough
            it.log.traits.add(Trait.GENERATED)
            _fuzz(it, call.argument(0) or NOTHING, self)
        else:
            return foreign(it, call.of(External(f"t.{name}", "testing")), trusted=True)
        return NOTHING

    def escape(self, it: Interpreter) -> None:
        if self.is_heard:
            last = it.log.calls[-1] if it.log.calls else None
            is_here = last is not None and last.site.module is it.scope.module
            subject = last.callee.path if last else "t"
            it.gap(GapKind.CALL, subject, last.site.node if last and is_here else Nothing(0, 0))


def reporter_for(kind: str) -> Value:
    return _GOMEGA if kind.endswith(("Gomega", "WithT")) else Reporter()


def fail(it: Interpreter, call: Invocation) -> Check:
    noted = opaque_check(it, Relation.FAILS, call.args, call.node, call.callee.path)
    noted.form = Form.RUNNER_FAILURE
    return noted


def _fuzz(it: Interpreter, target: Value, reporter: Reporter) -> None:
    if type(target) is Closure:
        inputs = [Unknown(origin=PARAMETER) for _ in target.function.parameters[1:]]
        call_back(it, target, NOTHING, [reporter, *inputs])
    else:
        it.escape(target, PARAMETER)


def run_subtest(it: Interpreter, call: Invocation, args: list[Value]) -> Value:
    if runner := it.state(Subtests).runners.get(call.node):
        runner(Invocation(call.args[-1], args, {}, call.node))
    elif call.args:
        it.log.traits.add(Trait.PARAMETRISED)
        it.at.uncertainty += 1  # so that a subtest which skips leaves the others
        try:
            it.apply(Invocation(call.args[-1], args, {}, call.node))
        finally:
            it.at.uncertainty -= 1
    return Value(DEPENDENCY)


def poll(it: Interpreter, condition: Value, node: Node) -> Origin:
    """Reads a function that a library calls until it is satisfied. Returns where its answers come from."""
    if type(condition) is Closure:
        return call_back(it, condition, Unknown(origin=DEPENDENCY)).origin
    if condition.definition is not None and condition.definition.is_code:
        return it.apply(Invocation(condition, [], {}, node)).origin
    return condition.origin | it.escape(condition, DEPENDENCY)


@library.function("Test", of="testing/synctest")
def _in_a_bubble(it: Interpreter, call: Invocation) -> Value | None:
    return it.apply(Invocation(call.args[1], call.args[:1], {}, call.node)) if len(call.args) == 2 else None


@library.function("New*", of="go.uber.org/zap/zaptest github.com/go-logr/logr/testr github.com/neilotoole/slogt")
def _logger(it: Interpreter, call: Invocation) -> Value:
    """It only writes to `t`."""
    return foreign(it, Invocation(call.callee, [], {}, call.node), trusted=True)


@library.function("*")
def _assertion_by_name(it: Interpreter, call: Invocation) -> Value | None:
    """Of a library without a model: `assert.Equal(t, got, want)`, `qt.Assert(t, got, qt.Equals, want)`."""
    if not call.args[1:] or not isinstance(call.args[0], Reporter) or not _ASSERTS.search(call.callee.path):
        return None
    result = foreign(it, Invocation(call.callee, call.args[1:], {}, call.node, call.spread), trusted=True)
    opaque_check(it, Relation.OTHER, [result], call.node, call.callee.path)
    return result
