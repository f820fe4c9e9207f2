"""Follows the functions of test code."""

from scoring.facts.events import Phase
from scoring.facts.origin import AS_DATA, DEPENDENCY, HELPER, PRODUCT, REAL, UNKNOWN, WRITTEN
from scoring.facts.site import Site
from scoring.facts.values import Collection, Computed, Literal, Unknown, Value, origin_of
from scoring.report import GapKind
from scoring.repository.modules import is_support_path
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Binding, Container, Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import is_plain_return, name_of
from scoring.tracing.calls import note_call
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.names import from_helper
from scoring.tracing.state import Exit, Frame, Mode, TooLong
from scoring.tracing.values import NOTHING, Closure, Invocation, Promise, Scope, computed, either, settled, unsure

MAX_DEPTH = 12
MAX_LOADING_DEPTH = 3
MAX_BYTES_BEFORE_REPEATS_STOP = 40_000  # from here on, a helper's helper is read only once for a test
MAX_BYTES_FOLLOWED = 2_000_000  # of code, for one test; a function counts each time that it is called


def call_closure(it: Interpreter, call: Invocation) -> Value:
    closure, log, at = call.callee, it.log, it.at
    assert isinstance(closure, Closure)
    if it.mode is Mode.LOADING and len(at.frames) > MAX_LOADING_DEPTH:
        return Unknown(closure.path)
    checks_before, calls_before = len(log.checks), len(log.calls)
    log.origin |= closure.origin
    is_gated = False  # its decorator is the product's, and decides whether it runs
    if closure.wrapped and at.phase is Phase.BODY:
        at.is_self_contained, is_gated = False, bool(closure.origin & PRODUCT)
        if is_gated:
            note_call(it, call.of(Value(PRODUCT, closure.path)))
    at.uncertainty += is_gated
    result = follow(it, closure, call)
    at.uncertainty -= is_gated
    if closure.function.is_async or (type(result) is Computed and result.operator is Operator.YIELDED):
        # It was read as if it ran at once, but whoever holds its result decides when it runs, and whether.
        it.seen.followed.discard(closure.function)
        it.seen.called_back.add(closure.function)
    if type(result) is Literal and result.value is True:  # "it got through" is an answer of the product's
        acted = origin_of([made.callee for made in log.calls[calls_before:]]) & REAL
        result = unsure(result, acted) if acted else result
    if closure.scope.module is not it.module:
        result = from_helper(it, result)
        if not is_support_path(closure.scope.module.path):  # a product for testers, which must leave its input alone
            it.escape_all([given for given in call.args if type(given) is Collection], HELPER)
    elif len(log.checks) == checks_before and result.origin & AS_DATA in (WRITTEN, DEPENDENCY):
        log.own_logic.append(Site(it.module, closure.function))
    if closure.wrapped:
        return computed(Operator.OTHER, result, origin=closure.origin & AS_DATA)
    if closure.function.is_async:
        return Promise(settled(result), log.checks[checks_before:], Value(result.origin, closure.path))
    return result


def call_back(it: Interpreter, closure: Closure, given: Value, args: list[Value] | None = None) -> Value:
    """Reads a function that other code calls: at some time, any number of times, with arguments like `given`."""
    at = it.at
    at.callbacks += 1
    at.uncertainty += 1
    try:
        return follow(it, closure, Invocation(closure, args or [], {}, closure.function, given))
    finally:
        at.callbacks -= 1
        at.uncertainty -= 1


def follow(it: Interpreter, closure: Closure, call: Invocation) -> Value:
    at, function = it.at, closure.function
    if function.overloads:
        function = function.taking(len(call.args) + (it.semantics.receiver_name is None and bool(closure.receiver)))
    if not _may_follow(it, function, call.node):
        it.escape_all(call.args, UNKNOWN)
        return Unknown(closure.path)
    (it.seen.called_back if at.callbacks else it.seen.followed).add(function)
    scope, guards = it.scope, at.guards
    site = Site((closure.scope if call.node is function else scope).module, call.node)
    frame = Frame(function, site, it.anchor(site) if it.test and call.node is not it.test.node else None, [], [])
    it.scope = Scope(closure.scope.module, closure.scope, function, at.uncertainty)
    at.frames.append(frame)
    try:
        code = function.code
        if code.parameters or it.semantics.receiver_name:
            _bind_parameters(it, function, closure.receiver, call)
        run_statements(it, code.body.statements, look_past_return=it.in_test(function))
        for around, statement in reversed(frame.deferred):
            it.scope, at.guards = around, guards
            it.execute(statement)
    finally:
        at.frames.pop()
        it.scope, at.guards = scope, guards
    if frame.deferred:  # which may set a named result
        frame.returned = [unsure(one, it.log.origin & REAL) if type(one) is Literal else one for one in frame.returned]
    if frame.yielded:
        return computed(Operator.YIELDED, either(*frame.yielded))
    return either(*frame.returned) if frame.returned else NOTHING


def _may_follow(it: Interpreter, function: n.Function, at: Node) -> bool:
    for frame in it.at.frames:
        if frame.function is function:
            return False  # it is being read already
    if function.is_broken and it.mode is Mode.TESTING:
        it.gap(GapKind.SYNTAX, function.name, at)
        return False
    if len(it.at.frames) >= MAX_DEPTH:
        it.gap(GapKind.BOUND, "the depth of helpers", at)
        return False
    if (
        it.log.steps > MAX_BYTES_BEFORE_REPEATS_STOP
        and it.scope.module is not it.module
        and function in it.seen.followed
    ):
        it.gap(GapKind.BOUND, "the repeats of helpers", at)
        return False
    if function not in it.suite_functions:
        it.log.steps += function.end - function.start
        if it.log.steps > MAX_BYTES_FOLLOWED:
            raise TooLong
    return True


def _bind_parameters(it: Interpreter, function: n.Function, receiver: Value | None, call: Invocation) -> None:
    names, args, keywords = it.scope.names, call.args[::-1], call.keywords and dict(call.keywords)
    if function.receiver:
        if it.semantics.receiver_name:
            names[it.semantics.receiver_name] = receiver or Unknown(it.semantics.receiver_name)
        elif receiver is not None:
            args.append(receiver)
    for parameter in function.code.parameters:
        if type(parameter) is n.Name:
            given = keywords.pop(parameter.name, None) if keywords else None
            names[parameter.name] = given or (args.pop() if args else call.spread or NOTHING)
        elif type(parameter) is n.Spread:
            rest = _rest(parameter, args[::-1], keywords, call.spread)
            is_filled_unseen = len(it.at.frames) == 1 and bool(function.decorators)  # by a test's decorator
            it.bind(parameter, Unknown(name_of(parameter.value)) if is_filled_unseen else rest, Binding.BLOCK)
            args = []
        else:
            it.bind(parameter, _argument_for(it, parameter, args, keywords, call.spread), Binding.BLOCK)


def _argument_for(
    it: Interpreter, pattern: Node, args: list[Value], keywords: dict[str, Value], spread: Value | None
) -> Value:
    name = name_of(pattern.target) if type(pattern) is n.Default else ""
    given = keywords.pop(name, None) or (args.pop() if args else None)
    if given is None and spread is not None and type(pattern) is n.Default:
        return either(spread, it.evaluate(pattern.value))
    return given or spread or NOTHING


def _rest(parameter: n.Spread, args: list[Value], keywords: dict[str, Value], spread: Value | None) -> Value:
    origin = spread.origin if spread else WRITTEN
    if parameter.of_keywords:
        rest = Collection(Container.MAP, [], dict(keywords), origin | origin_of(keywords.values()))
    else:
        rest = Collection(Container.LIST, args, {}, origin | origin_of(args))
    rest.complete = spread is None
    return rest


def run_statements(it: Interpreter, statements: list[Node], look_past_return: bool = False) -> Exit | None:
    if it.semantics.has_block_scope:
        for statement in statements:
            if type(statement) is n.Assign and statement.binding is Binding.HOISTED:
                it.execute(statement)
    table = it.statements
    for statement in statements:
        if (left := table[type(statement)](it, statement)) is not None:
            if look_past_return and is_plain_return(statement) and statement is not statements[-1]:
                _run_unreachable(it, statements[statements.index(statement) + 1 :], statement)
            return left
    return None


def _run_unreachable(it: Interpreter, statements: list[Node], cause: Node) -> None:
    saved = it.at.unreachable_from
    it.at.unreachable_from = saved or it.site(cause)
    try:
        for statement in statements:
            it.execute(statement)
    finally:
        it.at.unreachable_from = saved
