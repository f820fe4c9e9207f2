"""Simple statements, and what it means when a test throws a value away."""

import re
from collections.abc import Mapping

from scoring.facts.events import Flaw, Form, Phase, Relation
from scoring.facts.origin import MOCK, PRODUCT, REAL
from scoring.facts.values import Computed, Result, Sort, Unknown, Value, is_computed_by
from scoring.repository.modules import Imported
from scoring.repository.results import Kind, only_answers, plain_function, result_kinds
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Binding, Node
from scoring.syntax.operators import COMPARING, Operator
from scoring.syntax.queries import bound_names, last_name
from scoring.tracing import blocks, naming
from scoring.tracing.checks import flawed_check, prefixed, skip_here
from scoring.tracing.claims import is_boolean
from scoring.tracing.error_handling import attempt
from scoring.tracing.expressions import assignment
from scoring.tracing.functions import call_back
from scoring.tracing.interpreter import Execute, Interpreter
from scoring.tracing.names import imported
from scoring.tracing.state import Exit
from scoring.tracing.values import NOTHING, Closure, Promise

_GUARDS = (Relation.FAILS, Relation.FINDS)
_QUESTION = re.compile(r"(is|are|has)[_A-Z]")
_VARIABLE = re.compile(r"(?<![.\w])\w+")


def _assign(it: Interpreter, node: n.Assign) -> None:
    note_if_unused(it, assignment(it, node), node)


def note_if_unused(it: Interpreter, value: Value, node: n.Assign) -> None:
    """The checks of a function or a promise that is only put in a variable."""
    if type(value) is Closure and value.function is node.value and it.at.phase is Phase.BODY:
        if not value.function.decorators and _is_never_read(it, node):
            _note_never_called(it, value, node)
    elif type(value) is Promise and value.checks and not value.path and _is_never_read(it, node):
        _float(it, value, node)


def _is_never_read(it: Interpreter, node: n.Assign) -> bool:
    """The test's own function declares the variable, and never names it again."""
    if type(node.target) is not n.Name or not it.test or not it.in_test(node):
        return False
    is_local = node.binding is not Binding.EXISTING and len(it.at.frames) == 1
    text = it.test.text if is_local and it.at.unreachable_from is None else ""
    around = "\n".join([line for line in text.split("\n") if node.target.name in line])
    return _VARIABLE.findall(around).count(node.target.name) == 1 and "locals()" not in text and "vars()" not in text


def _note_never_called(it: Interpreter, closure: Closure, node: Node) -> None:
    """A function that the test writes, and never names again, checks nothing."""
    saved, it.log = it.log, it.log.copy()
    before = len(saved.checks)
    call_back(it, closure, Unknown())
    inner, saved.gaps, it.log = it.log.checks[before:], it.log.gaps, saved
    for check in inner:
        if check.direct and check.subject.origin and check.relation not in (*_GUARDS, Relation.TYPE):
            check.spoil(Flaw.NEVER_CALLED, it.site(node))
            saved.checks.append(check)


def give_back(it: Interpreter, node: n.Return) -> Exit:
    value = it.evaluate(node.values[0]) if node.values else NOTHING
    if it.at.frames:
        it.at.frames[-1].returned.append(value)
    return Exit.RETURNS


def _raise(it: Interpreter, node: n.Raise) -> Exit:
    error = it.evaluate(node.value) if node.value else NOTHING
    if naming.skips(error.path):
        skip_here(it, node)
    else:
        check = it.note_check(Relation.FAILS, error, (), node, "raise")
        check.form, check.incidental = Form.THROW, not it.at.guards or bool(it.at.callbacks)
    return Exit.RAISES


def _defer(it: Interpreter, node: n.Defer) -> None:
    for frame in it.at.frames[-1:]:
        frame.deferred = [*frame.deferred, (it.scope, node.value)]


def _import(it: Interpreter, node: n.Import) -> None:
    if it.scope.parent is None:
        return  # at the top of a file, names are resolved when they are used
    for name, local in node.names:
        value = imported(it, it.scope.module, Imported(node.module, name), local)
        it.bind(n.Name(node.start, node.end, local), it.touch(value), Binding.FUNCTION)
    if it.at.expecting_error:  # whether the import works is what is tested
        it.touch(Unknown())
        it.at.is_self_contained = False


def _outer(it: Interpreter, node: n.Outer) -> None:
    it.scope.outer_names += tuple(bound_names(*node.values))


def discard(it: Interpreter, node: Node) -> None:
    """An expression that stands as a statement."""
    log = it.log
    effects, calls = log.possible_checks() + len(log.writes), len(log.calls)
    value = it.expressions[type(node)](it, node)
    if value is NOTHING or not it.in_test(node):
        return
    did_nothing_else = log.possible_checks() + len(log.writes) == effects
    if did_nothing_else and type(node) is n.Call and _is_a_helpers_answer(it, value, node, calls):
        flawed_check(it, Flaw.DISCARDED_ANSWER, value, node)
        return
    if type(value) is Closure and value.function is node:
        _note_never_called(it, value, node)
    elif type(value) is Promise:
        is_a_call = type(node) is n.Call and type(node.callee) is not n.Function
        is_a_checking_property = type(node) is n.Member and not did_nothing_else
        if (is_a_call or is_a_checking_property) and _is_left_waiting(it, value, node):
            _float(it, value, node)
    elif not _may_be_there_to_raise(it, node) and not _may_be_a_callbacks_work(it, node):
        _discard_answer(it, value, node)


def _may_be_a_callbacks_work(it: Interpreter, node: Node) -> bool:
    """Its caller may time an operator, or want its error. Not so among assertions."""
    if not it.at.callbacks or type(node) is not n.Operation:
        return False
    return not any(type(other) is n.Assert for other in it.at.frames[-1].function.body)


def _may_be_there_to_raise(it: Interpreter, node: Node) -> bool:
    """Comparing a field, or with a literal, states an outcome. Only a block that plainly wants an error excuses it."""
    is_equality = type(node) is n.Operation and node.operator in (Operator.EQUAL, Operator.SAME)
    sides = node.children() if is_equality else ()
    states_an_outcome = bool(sides) and (type(sides[0]) is n.Member or type(sides[-1]) is n.Literal)
    return it.at.expecting_error > (it.at.doubting_error if states_an_outcome else 0)


def _is_a_helpers_answer(it: Interpreter, value: Value, node: n.Call, calls_before: int) -> bool:
    """A function of the tests' own only compared what it was handed: nothing of the product's ran in it."""
    if type(value) is not Computed or not _is_an_answer(value) or it.at.expecting_error or it.at.callbacks:
        return False
    site = it.site(node)
    inside = (call for call in it.log.calls[calls_before:] if not site.holds(call.site))
    is_idle = all(call.callee.package is not None and not call.effect for call in inside)
    return is_idle and bool(value.origin & PRODUCT) and type(node.callee) is n.Name and value.node is not node


def _is_an_answer(value: Value) -> bool:
    if is_computed_by(value, Operator.AND, Operator.EITHER):
        return all(map(_is_an_answer, value.parts()))
    return is_boolean(value) or value.sort is Sort.ANSWER


def _discard_answer(it: Interpreter, value: Value, node: Node) -> None:
    is_answer = type(value) is Computed and value.operator in COMPARING and value.node is node
    operands = value.parts()[-1:] if is_computed_by(value, Operator.IN) else value.parts()
    if is_answer and all(type(operand) is Result and operand.instance_of for operand in operands):
        return  # that runs the product's own operator, which may be the point
    if is_answer or _is_comparison(node.items[0] if type(node) is n.Sequence and node.items else node):
        check, word = flawed_check(it, Flaw.DISCARDED_COMPARISON, value, node), it.semantics.assert_word
        check.fix = prefixed(it, node, word) if word and value.origin != MOCK else None  # that may be a slip for `=`
    elif value.sort is Sort.CALL_COUNT or (type(value) is Result and value.callee.sort is Sort.CALL_COUNT):
        flawed_check(it, Flaw.DISCARDED_QUERY, value, node)
    elif type(value) is Result and not it.at.callbacks and _is_only_an_answer(it, value, node):
        check, word = flawed_check(it, Flaw.DISCARDED_ANSWER, value, node), it.semantics.assert_word
        check.fix = prefixed(it, node, word) if word else None
    else:
        it.semantics.on_discard(it, value, node)


def _is_only_an_answer(it: Interpreter, value: Result, node: Node) -> bool:
    callee = value.callee
    if type(node) is not n.Call or last_name(node.callee) != callee.name:
        return False  # a helper that ends by returning one is called for its work
    if value.sort is Sort.ANSWER or callee.sort is Sort.METHOD:
        return bool(value.origin & REAL)
    code, function = callee.definition, plain_function(callee.definition)
    if code is None or function is None or it.log.origin & MOCK:  # a mock's members may count how often they are read
        return False
    return _is_a_question(it, value, function) or it.repository.remember(
        ("only answers", function), lambda: only_answers(code)
    )


def _is_a_question(it: Interpreter, asked: Result, function: n.Function) -> bool:
    """`is_balanced(tree)`, of what the product made. A method may well keep its answer, as a form's does."""
    definition = asked.callee.definition
    if definition is None or definition.owner is not None or not _QUESTION.match(definition.name):
        return False
    code = it.repository.code(definition)
    is_about_a_result = any(type(value) is Result and value.origin & PRODUCT for value in asked.args)
    return is_about_a_result and not code.raises and not code.asserts and Kind.NOTHING not in result_kinds(function)


def _is_comparison(node: Node) -> bool:
    if type(node) is n.Operation and node.operator in (Operator.NOT, Operator.AND):
        return all(map(_is_comparison, node.operands))
    return type(node) is n.Operation and node.operator in COMPARING


def _is_left_waiting(it: Interpreter, promise: Promise, node: Node) -> bool:
    at = it.at
    is_background_work = at.callbacks > at.iterating and promise.package is None and promise.path
    if is_background_work or (at.expecting_error and not promise.path) or naming.settles(node):
        return False
    # A helper that drives the product may be left running on purpose, while the test waits for its effect.
    is_helper = promise.package is None and promise.path and "." not in promise.path
    only_guards = all(check.relation in _GUARDS or check.guards for check in promise.checks)
    is_last = bool(at.frames) and at.frames[0].function.body[-1] is node
    return not (is_helper and only_guards and not is_last) and not it.semantics.may_finish_in_time(it, promise, node)


def _float(it: Interpreter, promise: Promise, node: Node) -> None:
    """Nobody waits for this promise, so the test ends before its checks are made."""
    may_await = type(node) is not n.Assign and any(frame.function.is_async for frame in it.at.frames[-1:])
    for check in promise.checks:
        if check.flaw is None and not check.incidental and check.relation is not Relation.TYPE:
            check.spoil(Flaw.NOT_AWAITED, it.site(node))
            check.fix = prefixed(it, node, "await") if may_await else None


STATEMENTS: Mapping[type[Node], Execute] = {
    n.Assign: _assign,
    n.Block: blocks.run_block,
    n.Defer: _defer,
    n.If: blocks.branch,
    n.Import: _import,
    n.Jump: lambda it, node: Exit.JUMPS,
    n.Loop: blocks.loop,
    n.Nothing: lambda it, node: None,
    n.Outer: _outer,
    n.Raise: _raise,
    n.Return: give_back,
    n.Try: attempt,
}
