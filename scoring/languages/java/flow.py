"""The expressions and statements that are Java's own: calls, method references, declarations and `try`."""

import re
from collections.abc import Sequence

from scoring.common.words import word_set
from scoring.facts.events import Call, Certainty, Check, Flaw, Form, Guard, Phase, Relation
from scoring.facts.origin import AS_DATA, CALLABLE, PRODUCT, UNKNOWN
from scoring.facts.values import Literal, Member, Mock, Own, Result, Unknown, Value, constant
from scoring.languages.java import classes, names
from scoring.languages.java.syntax.declarations import ABSTRACT, FIELD
from scoring.languages.java.syntax.expressions import REFERENCE, VOID
from scoring.languages.typed.assertions import call_statement, stand_in, truth
from scoring.languages.typed.helpers import is_a_repeat, is_too_deep, pass_over
from scoring.languages.typed.objects import class_named, class_of, declared_types, typed_member
from scoring.report import GapKind
from scoring.repository.modules import Definition
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Binding, Node
from scoring.syntax.queries import last_name, name_of
from scoring.tracing import error_handling, members, naming, statements
from scoring.tracing.checks import check
from scoring.tracing.expressions import EXPRESSIONS, assignment
from scoring.tracing.functions import call_closure
from scoring.tracing.interpreter import Interpreter, Modelled
from scoring.tracing.state import Exit
from scoring.tracing.values import NOTHING, Closure, Instance, Invocation, LocalClass, likeliest, unsure

_CATCHES_FAILURES = word_set("Throwable Error AssertionError")
_THE_FUNCTION_ITSELF = re.compile(r"(apply|get)(As[A-Z]\w+)?|accept|test|run|call|execute|compare")
_OF_A_BAD_CALL = re.compile(r"(Illegal(Argument|State)|NullPointer|\w*OutOfBounds|UnsupportedOperation)Exception")
_LOOKS_UP = re.compile(r"\.(get|find|look[uU]p|require|resolve)([A-Z]\w*)?\b")
_DISARMED = re.compile(r"//\s*(\w+\.)?fail\(")  # the error no longer comes, and the test says so
_TOLERATED = re.compile(r"allowed|tolerated|acceptable|permitted|possible|optional")
_EXPECTED = re.compile(r"expected|should (throw|fail)", re.I)


def call(it: Interpreter, node: n.Call) -> Value:
    written, table = node.callee, it.expressions
    if node.is_new:
        callee = table[type(written)](it, written)
    elif type(written) is n.Member:
        callee = _method(it, table[type(written.base)](it, written.base), written)
    else:
        callee = names.method_named(it, written) if type(written) is n.Name else it.evaluate(written)
    made = Invocation(callee, [table[type(one)](it, one) for one in node.arguments], {}, node)
    made.nodes = node.arguments
    if type(callee) is Closure:
        made.callee = classes.inherited_overload(it, callee, made) or callee
    result = it.apply(made)
    if (
        type(callee) is Closure
        and callee.receiver in it.seen.escaped
        and type(result) is Literal
        and result is not NOTHING
    ):
        return it.touch(unsure(result, UNKNOWN))  # it may have been stubbed, or given a proxy
    return result


def call_helper(it: Interpreter, call: Invocation) -> Value:
    helper = call.callee
    assert isinstance(helper, Closure)
    if it.at.phase is not Phase.SETUP and (is_too_deep(it, helper) or is_a_repeat(it, helper, call)):
        pass_over(it, call)
        return classes.set_elsewhere(it, helper.scope, next(iter(helper.function.returns), ""))
    return call_closure(it, call)


def _method(it: Interpreter, base: Value, node: n.Member) -> Value:
    base = likeliest(base)
    if type(base) is Instance or type(base) is LocalClass:
        return classes.method_of(base, node.name) or classes.from_foreign_base(it, base, node.name)
    if isinstance(base, Closure | _Reference):
        if _THE_FUNCTION_ITSELF.fullmatch(node.name):
            return base
        # It may be a default method of the interface that the function stands for.
        return it.touch(Member(base, node.name, UNKNOWN | base.origin & AS_DATA | it.escape(base, UNKNOWN)))
    return it.member(base, node.name, node)


def cast(it: Interpreter, node: n.Cast) -> Value:
    method = node.value
    if node.type != REFERENCE or type(method) is not n.Member:
        return it.evaluate(method)
    base = it.evaluate(method.base)
    return _Reference(base if method.name == "new" else _method(it, base, method), node)


class _Reference(Modelled):
    """`Type::method`. Whoever is handed it calls it."""

    def __init__(self, method: Value, node: Node) -> None:
        super().__init__(method.origin | CALLABLE, method.path)
        self.method, self.node = method, node

    def call(self, it: Interpreter, call: Invocation) -> Value:
        return it.apply(call.of(self.method))

    def escape(self, it: Interpreter) -> None:
        if self not in it.seen.escaped:
            it.seen.escaped.add(self)
            it.at.callbacks += 1
            it.at.uncertainty += 1
            try:
                it.apply(Invocation(self.method, [], {}, self.node, Unknown(origin=it.log.origin & PRODUCT)))
            finally:
                it.at.callbacks -= 1
                it.at.uncertainty -= 1


def opaque(it: Interpreter, node: n.Opaque) -> Value:
    if node.label != ABSTRACT:
        return EXPRESSIONS[n.Opaque](it, node)
    it.gap(GapKind.CALL, it.scope.function.name if it.scope.function else ABSTRACT, node)
    return it.touch(Unknown())


def field(it: Interpreter, node: n.Member) -> Value:
    """A class may have a method of the same name."""
    base = it.expressions[type(node.base)](it, node.base)
    found = it.member(base, node.name, node)
    is_a_method = found.definition is not None and found.definition.is_function
    return it.member(base, node.name + FIELD, node) if is_a_method else found


def read_from_product(it: Interpreter, base: Own, name: str, node: Node) -> Value:
    if name == "class":
        return base
    return members.own_member(it, base, name, node) if base.definition.is_class else typed_member(it, base, name, node)


def declare(it: Interpreter, node: n.Assign) -> None:
    value = assignment(it, node)
    statements.note_if_unused(it, value, node)
    is_cast = type(node.value) is n.Cast and value.origin & PRODUCT
    if is_cast and it.at.frames and node in it.at.frames[0].function.body[-1:]:
        stand_in(it, node, "cast", value)  # which is all that the line is for
    if type(value) is Result and node.annotation and value.origin & PRODUCT and not class_of(it.repository, value):
        value.declared_type = class_named(it.repository, it.scope.module, node.annotation)


def bind_field(it: Interpreter, target: n.Member, value: Value, _: Binding) -> None:
    base = likeliest(it.evaluate(target.base))
    if type(base) is Instance or type(base) is LocalClass:
        classes.write_field(it, base, target.name, value)
    else:
        members.set_member(it, base, target.name, value, target)


def call_and_drop(it: Interpreter, node: n.Call) -> Exit | None:
    """A result that is dropped may have been looked up only so that it throws where that is missing."""
    left, function = call_statement(it, node), it.scope.function
    last = it.log.calls[-1] if it.log.calls else None
    if function and last and last.site.node is node and last.callee.origin & PRODUCT:
        in_a_check = naming.may_check(function.name) and not it.in_test(node)
        if in_a_check or (last.phase is Phase.BODY and _LOOKS_UP.search(last.callee.path)):
            source = last.definition
            gives = source is None or declared_types(source) != VOID
            if gives and (in_a_check or (source and _may_refuse(it.repository, source))):
                stand_in(it, node, last.callee.name, last.callee)
    return left


def _may_refuse(repository: Repository, method: Definition, hops: int = 1) -> bool:
    code, owner = repository.code(method), method.owner
    if code.raises or any(name.endswith("orElseThrow") for name in code.calls):
        return True
    others = (owner.members.get(name.removeprefix("self.")) for name in code.calls) if owner and hops else ()
    return any(one and _may_refuse(repository, one, hops - 1) for one in others)


def give_back(it: Interpreter, node: n.Return) -> Exit:
    function = it.scope.function
    if function is None or function.returns != VOID or type(node.value) is not n.Call:
        return statements.give_back(it, node)
    call_statement(it, node.value)
    return Exit.RETURNS


def assert_statement(it: Interpreter, node: n.Assert) -> None:
    if node.value is not None:
        check(it, truth(it.evaluate(node.value), True, node.value), node, "assert")


def catches(error_types: Sequence[Node], failed: Check) -> bool:
    """A failed assertion is an `Error`, which `catch (Exception)` lets through."""
    caught = set(map(last_name, error_types))
    if failed.form is Form.THROW and "Error" not in failed.subject.name:
        return not caught.isdisjoint({"Throwable", "Exception", "RuntimeException", failed.subject.name[:-2]})
    return not caught.isdisjoint(_CATCHES_FAILURES)


def attempt(it: Interpreter, node: n.Try) -> Exit | None:
    """`try { parse(null); } catch (IllegalArgumentException expected) {}` lacks its `fail()`."""
    checks, gaps, calls = len(it.log.checks), len(it.log.gaps), len(it.log.calls)
    left = error_handling.attempt(it, node)
    if len(it.log.gaps) == gaps and it.in_test(node):
        _note_described_error(it, node, it.log.checks[checks:])
    _spare_what_may_still_fail(it, node, it.log.checks[checks:])
    _note_either_outcome(it, node, it.log.checks[checks:], it.log.calls[calls:])
    if len(it.log.checks) == checks and len(it.log.gaps) == gaps and _only_awaits_an_error(it, node):
        tried = [one for one in it.log.calls[calls:] if one.callee.origin & PRODUCT and type(one.callee) is not Mock]
        if tried:
            noted = it.note_check(Relation.RAISES, tried[-1].callee, (), node.handlers[0], "catch")
            noted.spoil_by_misuse(
                "catches the error that it expects, but nothing fails the test if none is thrown. Use assertThrows."
            )
    return left


def _spare_what_may_still_fail(it: Interpreter, node: n.Try, checks: list[Check]) -> None:
    for noted in checks:
        if noted.flaw is Flaw.ONLY_IN_CATCH and (it.at.loops or it.at.callbacks):
            noted.flaw = None  # only some rounds may be meant to throw
        elif noted.flaw is Flaw.ONLY_IN_CATCH and all(_TOLERATED.match(name_of(one.target)) for one in node.handlers):
            noted.flaw = None  # its name says that the error need not come
        elif noted.flaw is Flaw.SWALLOWED and it.at.callbacks and node.body.statements:
            last = it.site(node.body.statements[-1])
            if not any(last.holds(one.anchor or one.site) for one in checks):
                noted.flaw = None  # the test may wait for the line that a failure skips
        elif noted.certainty is Certainty.WRITTEN and noted.site.node in node.final.statements:
            noted.certainty = None  # an error may come before it is written


def spare_what_sets_the_scene(checks: list[Check], calls: list[Call]) -> None:
    """A `try` may only lead up to the lines below it.

    A later check that something is absent may be what fails when no error has stopped the call. And a helper whose
    failure is dropped may only be run for what it leaves behind.
    """
    last = max((one.order for one in checks if one.flaw is None and one.direct and _wants_nothing(one)), default=0)
    for noted in checks:
        if noted.flaw is Flaw.ONLY_IN_CATCH and noted.order < last:
            noted.flaw = None
        elif noted.flaw is Flaw.SWALLOWED and not noted.direct and (handler := noted.flaw_site):
            acts = (one.anchor for one in calls if one.callee.origin & PRODUCT)
            noted.incidental = any(at and at.node.start >= handler.node.end for at in acts)


def _wants_nothing(noted: Check) -> bool:
    if noted.relation is Relation.CALLED and noted.negated:
        return True
    is_zero = noted.relation is Relation.EQUAL and list(map(constant, noted.expected)) == [0]
    return (noted.relation is Relation.NULL or is_zero) and not noted.negated


def _note_described_error(it: Interpreter, node: n.Try, checks: list[Check]) -> None:
    """What is denied of an error that is named `expected` describes it, and does not forbid it."""
    for handler in node.handlers:
        body = handler.body.statements
        is_only_denied = all(one.site.node in body and one.negated for one in checks) and len(checks) == len(body)
        if is_only_denied and _EXPECTED.match(name_of(handler.target)):
            for noted in checks:
                noted.spoil(Flaw.ONLY_IN_CATCH, it.site(handler))


def _note_either_outcome(it: Interpreter, node: n.Try, checks: list[Check], calls: list[Call]) -> None:
    """With `catch (Exception e) { assertTrue(true); }` the product may throw instead of meeting the checks."""
    first = next((one for one in calls if one.callee.origin & PRODUCT and one.anchor), None)
    for handler in node.handlers if first and first.anchor else ():
        inside = [one for one in checks if one.site.node in handler.body.statements]
        is_filler = len(inside) == len(handler.body.statements) > 0 and all(one.certainty for one in inside)
        if is_filler and "Exception" in map(last_name, handler.types) and first and first.anchor:
            for noted in checks:
                noted.guards += (Guard(noted.subject, first.anchor),) if noted.order > first.order else ()


def _only_awaits_an_error(it: Interpreter, node: n.Try) -> bool:
    """Where other lines follow, the error may only be the scene for what they check."""
    body = it.at.frames[0].function.body if len(it.at.frames) == 1 and it.in_test(node) else []
    if node not in body or len(node.handlers) != 1 or node.handlers[0].body.statements or node.final.statements:
        return False
    handler = node.handlers[0]
    remark = it.site(handler.body).text.strip("{} \t\n")
    is_meant = _EXPECTED.search(f"{name_of(handler.target)} {remark}") and not re.search(
        r"\b(may|might|if|or)\b", remark
    )
    is_plain = not remark and not name_of(handler.target).startswith("ignor")
    is_specific = not any(last_name(one) in ("Exception", "Throwable") for one in handler.types)
    is_awaited = is_meant or (is_plain and all(_OF_A_BAD_CALL.fullmatch(last_name(one)) for one in handler.types))
    is_awaited = is_awaited and not _DISARMED.search(it.site(node).text)
    return bool(is_specific and is_awaited) and all(type(one) is n.Try for one in body[body.index(node) :])
