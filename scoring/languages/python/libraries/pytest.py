"""pytest's own functions."""

from scoring.facts.events import Form, Relation
from scoring.facts.origin import UNKNOWN, WRITTEN
from scoring.facts.values import Collection, Member, Sort, Unknown, Value, string_of
from scoring.languages.python.fixtures import Fixtures
from scoring.languages.python.libraries.assertions import expect_error
from scoring.syntax.nodes import Container, Node
from scoring.tracing.calls import foreign, mark
from scoring.tracing.checks import opaque_check, skip_here
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import UNPLACED, Library
from scoring.tracing.values import NOTHING, Invocation

library = Library("pytest")
library.inert()


@library.function("raises RaisesGroup", on="pytest")
def _raises(it: Interpreter, call: Invocation) -> Value:
    return expect_error(it, call, call.callee.path, Form.RUNNER_FAILURE)


@library.function("warns deprecated_call fail exit", on="pytest")
def _fails(it: Interpreter, call: Invocation) -> Value:
    always, result = call.callee.name in ("fail", "exit"), foreign(it, call, trusted=True)
    relation = Relation.FAILS if always else Relation.OTHER
    it.note_check(relation, Unknown(), call.args, call.node, call.callee.path).form = Form.RUNNER_FAILURE
    return NOTHING if always else mark(it, result, UNKNOWN)


@library.function("match", on="raised", of=UNPLACED)
def _match(it: Interpreter, call: Invocation) -> Value | None:
    if type(call.callee) is not Member or call.callee.base.sort is not Sort.ERROR_CATCHER:
        return None
    opaque_check(it, Relation.MATCHES, [call.callee.base, *call.args], call.node, "match")
    return NOTHING


@library.function("approx", on="pytest")
def _approx(it: Interpreter, call: Invocation) -> Value:
    return mark(it, foreign(it, call), WRITTEN, Sort.ALWAYS_THERE)


@library.function("skip xfail", on="pytest")
def _skip(it: Interpreter, call: Invocation) -> Value:
    skip_here(it, call.node)
    return NOTHING


@library.function("importorskip", on="pytest")
def _import_or_skip(it: Interpreter, call: Invocation) -> Value:
    return Unknown("importorskip")


@library.function("param", on="pytest")
def _param(it: Interpreter, call: Invocation) -> Value:
    return Collection(Container.TUPLE, call.args, {}, call.args[0].origin if call.args else WRITTEN)


@library.member(["cls", "instance"])
def _test_case(it: Interpreter, base: Value, name: str, node: Node) -> Value | None:
    instance = it.state(Fixtures).instance if base.path == "fixture.request" else None
    return instance.of if instance and name == "cls" else instance


@library.function("getfixturevalue", on="fixture.request")
def _fixture_by_name(it: Interpreter, call: Invocation) -> Value:
    name = string_of(call.argument(0))
    return (
        it.state(Fixtures).value(name, it.site(call.node))
        if name and "{}" not in name
        else it.touch(Unknown("fixture"))
    )
