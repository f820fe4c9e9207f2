"""The statements and operators that are Go's own: pointers, channels and several values."""

from collections.abc import Mapping

from scoring.facts.events import Relation
from scoring.facts.origin import DEPENDENCY, HELPER, MOCK, PRODUCT, REAL, UNKNOWN, WRITTEN
from scoring.facts.values import Collection, Computed, Literal, Mock, Own, Result, Value, constant, origin_of
from scoring.languages.go import structs
from scoring.languages.go.libraries.standard import Difference
from scoring.languages.go.libraries.testing import reporter_for
from scoring.languages.go.syntax.expressions import POINTEE, RECEIVE
from scoring.languages.go.syntax.statements import GO, SEND
from scoring.languages.typed.assertions import stand_in
from scoring.languages.typed.helpers import is_too_deep, pass_over
from scoring.languages.typed.objects import cell, class_of
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Binding, Container, Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import dotted, name_of
from scoring.tracing.expressions import EXPRESSIONS, assignment
from scoring.tracing.functions import call_closure
from scoring.tracing.interpreter import Evaluate, Interpreter, Modelled
from scoring.tracing.members import item, set_member
from scoring.tracing.values import NOTHING, Closure, Instance, Invocation, either, item_of, likeliest, unsure

_CORE_CALL, _CORE_OPERATION = EXPRESSIONS[n.Call], EXPRESSIONS[n.Operation]
_HAS_IDENTITY = (Result, Instance, Mock, Modelled, Own)
_UNTYPED = ("", "any", "string", "bool", *structs.NUMBERS)


def call(it: Interpreter, node: n.Call) -> Value:
    if not node.is_new:
        if it.seen.aliases and type(node.callee) is n.Member:
            _may_differ(it, node.callee)
        result = _CORE_CALL(it, node)
        if node.arguments and type(last := node.arguments[-1]) is n.Spread and type(last.value) is n.Name:
            it.escape(it.evaluate(last.value), result.origin)  # `f(items...)` hands over the slice itself
        return result
    made = Invocation(it.evaluate(node.callee), [], {}, node)
    for position, one in enumerate(node.arguments):
        if type(one) is not n.Pair:
            made.args.append(it.evaluate(one))
        elif one.computed_key is None:
            made.keywords[one.key] = it.evaluate(one.value)
        else:
            made.keywords[str(position)] = item_of(it.evaluate(one.computed_key), it.evaluate(one.value))
    return structs.build(it, made)


def _may_differ(it: Interpreter, changed: Node) -> None:
    """`b := a` copies a struct, so a change to one leaves the other as it was."""
    variable = dotted(changed).partition(".")[0]
    it.seen.aliases -= {names for names in it.seen.aliases if variable in names}


def call_helper(it: Interpreter, call: Invocation) -> Value:
    helper = call.callee
    assert isinstance(helper, Closure)
    if is_too_deep(it, helper):
        pass_over(it, call)
        return structs.set_elsewhere(it, it.root(helper.scope.module), next(iter(helper.function.returns), ""))
    made = call_closure(it, call)
    if type(made) is Mock:
        made.origin = MOCK  # wherever its generated code lies
    elif type(made) is Result and made.keywords and helper.receiver and helper.scope.module is not it.module:
        it.escape(made, HELPER)  # what a fake of another file gives back may be the very thing under test
    return made


def index(it: Interpreter, node: n.Index) -> Value:
    base = it.evaluate(node.base)
    if type(base) is Closure or (type(base) is Own and base.definition.is_code):  # a generic function
        return base
    key = it.evaluate(node.key)
    return item(it, base, key, node) if type(base) is Collection else item(it, base, unsure(key), node)


def operation(it: Interpreter, node: n.Operation) -> Value:
    own = _OPERATIONS.get(node.symbol)
    if own is not None:
        return own(it, node)
    value = _CORE_OPERATION(it, node)
    if node.operator in (Operator.EQUAL, Operator.NOT_EQUAL) and type(value) is Computed:
        left, right = value.operands[0], value.operands[-1]
        if type(left) is Difference and constant(right) == "":
            return Computed(node.operator, left.sides, value.origin, left.node)
    return value


def _address(it: Interpreter, node: n.Operation) -> Value:
    """Whoever gets the pointer may change the variable, so from here on both stand for one cell."""
    target = node.operands[0]
    value = it.evaluate(target)
    _may_differ(it, target)
    if isinstance(value, _HAS_IDENTITY) or type(target) not in (n.Name, n.Member, n.Index) or value.origin & REAL:
        return value
    held = cell(value)
    held.declared_type = class_of(it.repository, value)
    if type(target) is n.Name:
        it.put((it.scope.holder(target.name) or it.root(it.scope.module)).names, target.name, held)
    else:
        it.escape(it.evaluate(target.children()[0]), UNKNOWN)
    return held


def _receive(it: Interpreter, node: n.Operation) -> Value:
    channel = it.evaluate(node.operands[0])
    if channel.package != "time":
        stand_in(it, node, RECEIVE, channel)  # the test times out if nothing comes
    return item_of(channel, origin=DEPENDENCY)


def _send(it: Interpreter, node: n.Operation) -> Value:
    values = [it.evaluate(operand) for operand in node.operands]
    it.escape_all(values, origin_of(values))
    return NOTHING


def _go(it: Interpreter, node: n.Operation) -> Value:
    stand_in(it, node, GO)  # the race detector judges it
    before = len(it.log.checks)
    it.at.callbacks += 1
    it.at.uncertainty += 1
    try:
        it.evaluate(node.operands[0])
    finally:
        it.at.callbacks -= 1
        it.at.uncertainty -= 1
    for noted in it.log.checks[before:] if _ends_the_test(it, node) else ():
        noted.spoil_by_misuse("is in a goroutine that the test ends without waiting for. Wait for it.", it.site(node))
    return NOTHING


def _ends_the_test(it: Interpreter, node: Node) -> bool:
    """Nothing follows that could wait: no line, deferred call or tear-down."""
    if len(it.at.frames) != 1 or not it.in_test(node) or it.log.gaps or not it.at.frames[0].function.name:
        return False
    frame = it.at.frames[0]
    cleans_up = frame.deferred or any(call.callee.name.endswith("Cleanup") for call in it.log.calls)
    return frame.function.body[-1] is node and frame.function.receiver is n.Receiver.NONE and not cleans_up


def _slice(it: Interpreter, node: n.Operation) -> Value:
    """It shares its items with the whole."""
    return cell(*map(it.evaluate, node.operands))


_OPERATIONS: Mapping[str, Evaluate] = {
    n.ADDRESS: _address,
    POINTEE: lambda it, node: it.evaluate(node.operands[0]),
    RECEIVE: _receive,
    SEND: _send,
    GO: _go,
    "slice": _slice,
    "array": _slice,
}


def declare(it: Interpreter, node: n.Assign) -> None:
    kind = node.annotation
    if kind is None:
        value = assignment(it, node)
        first = node.target.items[0] if type(node.target) is n.Sequence else node.target
        if type(node.value) is n.Cast and name_of(first) == "_":  # its methods decide that, or else it panics
            it.note_check(Relation.INSTANCE, value, (), node, "ok").incidental = True
        elif type(value) is Result and value.keywords and it.scope.holder(name_of(first)) is it.root(it.scope.module):
            it.escape(value, WRITTEN)  # into a variable of the package, where the product may find it
        return
    is_global = it.scope.parent is None
    if node.value is not None:
        value = it.evaluate(node.value)
        if is_global and type(value) is Literal:
            value = unsure(value, UNKNOWN)  # any file of the package may change it
        elif kind not in _UNTYPED and not is_global:
            noted = it.note_check(Relation.TYPE, value, (), node, "var")  # the compiler makes it
            is_own = value.origin & PRODUCT and not kind.endswith(value.name.removesuffix("()"))
            noted.incidental = name_of(node.target) != "_" and not is_own
    elif is_global:
        value = structs.set_elsewhere(it, it.scope, kind)
    else:
        value = structs.zero(it, it.scope, kind, node)
    it.bind(node.target, value, node.binding)


def bind_several(it: Interpreter, pattern: n.Sequence, value: Value, binding: Binding) -> None:
    for position, target in enumerate(pattern.items):
        if name_of(target) != "_":
            it.bind(target, _part(it, value, position, len(pattern.items), target), binding)


def _part(it: Interpreter, value: Value, position: int, count: int, at: Node) -> Value:
    """A call of the product stands for its first result as well."""
    if type(value) is Collection and value.container is Container.TUPLE and len(value.items) == count:
        held = value.items[position]
        return unsure(held, value.origin) if value.touched and type(held) is Literal else held
    if type(value) is Computed and value.operator is Operator.EITHER:
        return either(*(_part(it, option, position, count, at) for option in value.operands))
    if position == 0:
        return value
    if type(value) is Result:
        return item(it, value, Literal(position), at)
    return item_of(value, origin=WRITTEN if value.origin else DEPENDENCY)


def bind_field(it: Interpreter, target: n.Member, value: Value, _: Binding) -> None:
    base = likeliest(it.evaluate(target.base))
    _may_differ(it, target)
    if type(base) is Instance and it.at.uncertainty:
        it.member(base, target.name, target)  # so that it may still hold its zero value
    elif type(value) is Literal and type(base) is Result and it.scope.module is not it.module:
        value = unsure(value, HELPER)  # another file's builder may be the very thing under test
    set_member(it, base, target.name, value, target)


def bind_pointee(it: Interpreter, target: n.Operation, value: Value, _: Binding) -> None:
    both = it.evaluate(target), value
    it.escape_all(both, origin_of(both))


def bind_reporter(it: Interpreter, parameter: n.Cast, value: Value, binding: Binding) -> None:
    """A fake that the test hands over stays a fake."""
    is_known = isinstance(value, Instance | Mock | Modelled)
    it.bind(parameter.value, value if is_known else reporter_for(parameter.type), binding)
