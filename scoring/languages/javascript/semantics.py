"""How JavaScript runs, and the libraries that are modelled for it."""

import re

from scoring.common.words import word_set
from scoring.facts.origin import UNKNOWN
from scoring.facts.values import Collection, Computed, External, Literal, Mock, Namespace, Own, Result, Unknown, Value
from scoring.languages.javascript import elements, registration, runner
from scoring.languages.javascript.libraries import (
    browsers,
    containers,
    expect,
    inert,
    mock_functions,
    mock_modules,
    node,
    platform,
    predicates,
    promises,
    requests,
    supabase,
    tap,
    testing_library,
    zustand,
)
from scoring.report import GapKind
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import dotted
from scoring.tracing import members
from scoring.tracing.blocks import branch
from scoring.tracing.calls import call_other
from scoring.tracing.expressions import EXPRESSIONS
from scoring.tracing.interpreter import Interpreter, Semantics, Tables
from scoring.tracing.library import Catalogue
from scoring.tracing.state import Exit
from scoring.tracing.statements import discard
from scoring.tracing.values import Invocation, unsure


def _operation_statement(it: Interpreter, statement: n.Operation) -> Exit | None:
    """`ready && check()` is an `if`."""
    left = statement.operands[0] if statement.operands else None
    if statement.operator is Operator.ABOVE and type(left) is n.Operation and left.operator is Operator.BELOW:
        it.gap(GapKind.CALL, dotted(left.operands[0]), statement)  # how the grammar reads sql<Row>`...`
        return None
    if statement.operator is Operator.VOID and left is not None and dotted(left).startswith("expect."):
        discard(it, left)
        return None
    if statement.operator is not Operator.AND or type(statement.operands[-1]) is not n.Call:
        discard(it, statement)
        return None
    start, end, (condition, *rest) = statement.start, statement.end, statement.operands
    return branch(it, n.If(start, end, condition, n.Block(start, end, rest), n.Block(start, end, [])))


def _opaque(it: Interpreter, node: n.Opaque) -> Value:
    return External(node.label, "") if node.label == "import.meta" else EXPRESSIONS[n.Opaque](it, node)


def _external_member(it: Interpreter, base: External, name: str, at: Node) -> Value:
    if base.path == platform.GLOBAL_OBJECT:
        return platform.global_member(it, name)
    if base.origin & UNKNOWN and (kept := _kept_on_context(it, base, name)):
        return kept
    return runner.member_of_runner(it, base, name, at) or members.external_member(it, base, name, at)


def _kept_on_context(it: Interpreter, context: External, name: str) -> Value | None:
    """What a hook left on Mocha's `this` or AVA's `t.context`. Another test may have changed a plain value since."""
    for write in reversed(it.log.writes):
        if write.name == name and write.holder.path == context.path and type(write.holder) is External:
            return it.touch(unsure(write.value, UNKNOWN) if type(write.value) is Literal else write.value)
    return None


def _own_member(it: Interpreter, base: Own, name: str, at: Node) -> Value:
    return runner.member_of_runner(it, base, name, at) or members.own_member(it, base, name, at)


def _unplaced_member(it: Interpreter, base: Value, name: str, at: Node) -> Value:
    return runner.member_of_runner(it, base, name, at) or members.plain_member(it, base, name, at)


def _object_member(it: Interpreter, base: Collection, name: str, at: Node) -> Value:
    spread = base.items if base.is_map and name not in base.entries else ()
    if len(spread) == 1 and isinstance(spread[0], Result | External | Namespace):  # `{ ...render(ui), user }`
        return it.member(spread[0], name, at)
    if any(type(one) is External for one in spread):  # `{ ...sinon.assert, ...chai.assert }`
        return it.touch(Unknown(name))
    return members.collection_member(it, base, name, at)


def _call_choice(it: Interpreter, call: Invocation) -> Value:
    chosen = runner.as_runner(it, call.callee)
    return registration.call_runner(it, call.of(chosen)) if chosen else call_other(it, call)


def _on_discard(it: Interpreter, value: Value, at: Node) -> None:
    if browsers.is_answer(value) or testing_library.is_quiet_query(value, at):
        testing_library.note_discarded(it, value, at)
    promises.note_unread_outcomes(it, value, at)
    promises.note_unawaited_callback(it, value, at)
    requests.note_unsent(it, value, at)
    expect.note_unfinished_chain(it, value, at)


SEMANTICS = Semantics(
    tables=Tables(
        expressions={n.Element: elements.render, n.Opaque: _opaque},
        statements={n.Operation: _operation_statement},
        members={
            External: _external_member,
            Own: _own_member,
            Unknown: _unplaced_member,
            Computed: _unplaced_member,
            Collection: _object_member,
            Mock: mock_functions.member_of_mock,
        },
        calls={
            Mock: mock_functions.call_on_mock,
            Namespace: mock_modules.call_module,
            Computed: _call_choice,
            runner.Runner: registration.call_runner,
        },
    ),
    libraries=Catalogue(
        tap.library,
        registration.library,
        mock_modules.library,
        mock_functions.library,
        expect.library,
        node.library,
        requests.library,
        supabase.library,
        browsers.library,
        testing_library.library,
        promises.library,
        platform.library,
        containers.library,
        zustand.library,
        predicates.library,
        inert.library,
    ),
    global_value=platform.global_value,
    mutators=word_set(
        "push pop shift unshift splice sort reverse fill copyWithin add set delete clear append remove update"
    ),
    implicit_members=re.compile(r"to(String|JSON)$|valueOf$"),
    lengths=("length", "size"),
    receiver_name="this",
    empty_is_true=True,
    entries_are_members=True,
    has_block_scope=True,
    on_discard=_on_discard,
    may_finish_in_time=promises.may_finish_in_time,
)
