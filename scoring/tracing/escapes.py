"""What becomes of a value that is handed to code which is not followed: that code may change it, or call it."""

from collections.abc import Mapping

from scoring.facts.origin import AS_DATA, MOCK, REAL, WRITTEN, Origin
from scoring.facts.values import Collection, Computed, Member, Result, Unknown, Value
from scoring.syntax.operators import COMPARING, Operator
from scoring.tracing.classes import class_member
from scoring.tracing.functions import call_back
from scoring.tracing.interpreter import Escape, Interpreter
from scoring.tracing.stability import doubt_what_it_writes
from scoring.tracing.state import Mode
from scoring.tracing.values import Closure, Instance, LocalClass

_ACTS = REAL | MOCK
_MOST_RESULTS_DEEP = 2  # below that, the closures of one function count as one
_IS_AN_OPERAND = frozenset(
    {Operator.EITHER, Operator.ITEM, Operator.OR, Operator.AND, Operator.COALESCE, Operator.YIELDED}
)
_KEEPS_NOTHING = COMPARING | {Operator.LENGTH, Operator.INTERPOLATE, Operator.TYPE_OF, Operator.NOT}
_HAS_PARTS = frozenset({Collection, Instance, Computed, Result})


def _closure(it: Interpreter, closure: Closure, origin: Origin, given: Value | None) -> Origin:
    if it.mode is Mode.LOADING:
        if origin & REAL and closure.scope.function:  # it is not read, and may change the variables around it
            doubt_what_it_writes(it, closure.function, closure.scope, origin & REAL)
        return WRITTEN
    # Each method of a builder may return a new builder, without end.
    at = it.at
    key = (closure.function, closure.scope if at.results_deep < _MOST_RESULTS_DEEP else None)
    if key in it.seen.escaped:
        return WRITTEN
    it.seen.escaped.add(key)
    returned = call_back(it, closure, given or Unknown(origin=origin))
    at.results_deep += 1
    came_back = it.escape(returned, origin, given) if type(returned) is Closure or origin & _ACTS else WRITTEN
    at.results_deep -= 1
    return (returned.origin | came_back) & AS_DATA


def _container(it: Interpreter, value: Collection | Instance, origin: Origin, given: Value | None) -> Origin:
    widened = value.origin | origin
    if value.touched and widened == value.origin and value in it.seen.escaped:
        return WRITTEN
    it.seen.escaped.add(value)
    it.undo += (value, "touched", value.touched), (value, "origin", value.origin)
    value.touched, value.origin = True, widened
    held = value.fields.values() if type(value) is Instance and value.is_suite else value.parts()
    return it.escape_all(list(held), origin, given)


def _member(it: Interpreter, part: Member, origin: Origin, given: Value | None) -> Origin:
    """A part that was handed out may be changed in place."""
    whole = part.base
    while type(whole) is Member:
        whole = whole.base
    return it.escape(whole, origin, given) if type(whole) in _HAS_PARTS else WRITTEN


def _computed(it: Interpreter, value: Computed, origin: Origin, given: Value | None) -> Origin:
    if value.operator in _IS_AN_OPERAND:
        return it.escape_all(value.operands, origin, given)
    return WRITTEN if value.operator in _KEEPS_NOTHING else _derived(it, value, origin, given)


def _derived(it: Interpreter, made: Value, origin: Origin, given: Value | None) -> Origin:
    """A shallow copy, a look-up or a join still holds the objects that it was made from."""
    if made.origin & _ACTS or not origin & REAL or made in it.seen.escaped:
        return WRITTEN
    it.seen.escaped.add(made)
    return it.escape_all(made.parts(), origin, given)


def _class(it: Interpreter, cls: LocalClass, origin: Origin, _: Value | None) -> Origin:
    if cls in it.seen.escaped or cls.is_suite:  # only the runner calls a test case's methods
        return cls.origin & AS_DATA
    it.seen.escaped.add(cls)
    receiver, came_back = Instance(cls, cls.path, cls.origin | origin), WRITTEN
    receiver.touched = True
    for name in cls.declared:
        member = it.touch(class_member(it, cls, name))
        if type(member) is not Closure:
            came_back |= it.escape(member, origin) | member.origin
        elif cls.scope.module is it.module:
            came_back |= it.escape(member.bound_to(receiver), origin) | member.origin
    came_back = (came_back | it.escape_all(cls.bases, origin)) & AS_DATA
    it.change(cls, "origin", cls.origin | came_back)
    return came_back


ESCAPES: Mapping[type[Value], Escape] = {
    Closure: _closure,
    Collection: _container,
    Instance: _container,
    Member: _member,
    Computed: _computed,
    Result: _derived,
    LocalClass: _class,
}
