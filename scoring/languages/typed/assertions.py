"""What the models of assertion libraries share."""

from collections.abc import Collection, Sequence

from scoring.facts.events import Certainty, Check, Flaw, Relation
from scoring.facts.origin import AS_DATA, DEPENDENCY, MOCK
from scoring.facts.values import (
    Computed,
    Literal,
    Mock,
    Result,
    Sort,
    Unknown,
    Value,
    origin_of,
)
from scoring.languages.typed.guards import drop_idle_guards
from scoring.languages.typed.objects import is_declared_as
from scoring.languages.typed.paraphrases import listed
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import COMPARING, Operator
from scoring.syntax.queries import last_name
from scoring.syntax.shape import shape
from scoring.tracing.checks import check, flawed_check
from scoring.tracing.claims import NO_VALUE, Claim, Matcher, is_boolean
from scoring.tracing.interpreter import Interpreter, Modelled
from scoring.tracing.members import length
from scoring.tracing.state import Exit
from scoring.tracing.values import NOTHING, Closure, Invocation

SKIPPED = Value(path="skipped")  # what a call gives that ends the test there
_CONVERTS_FIRST = ("JSON", "YAML", "MatchJSON", "MatchYAML", "EqualValues")  # which can fail
_MAY_BE_NAN = ("float", "double", "float32", "float64")
_OPPOSITES = {
    Operator.AND: Operator.OR,
    Operator.EQUAL: Operator.NOT_EQUAL,
    Operator.NOT_EQUAL: Operator.EQUAL,
    Operator.ABOVE: Operator.AT_MOST,
    Operator.AT_MOST: Operator.ABOVE,
    Operator.BELOW: Operator.AT_LEAST,
    Operator.AT_LEAST: Operator.BELOW,
}


class Played(Modelled):
    """An object all of whose members are methods that its model plays."""

    def member(self, it: Interpreter, name: str, node: Node) -> Value | None:
        return _Method(self, name)

    def invoke(self, it: Interpreter, name: str, call: Invocation) -> Value:
        raise NotImplementedError


class _Method(Modelled):
    def __init__(self, owner: Played, name: str) -> None:
        self.owner, self.origin, self.package = owner, owner.origin, owner.package
        self.path, self.name = f"{owner.name}.{name}", name
        self.sort = self.definition = None

    def call(self, it: Interpreter, call: Invocation) -> Value:
        return self.owner.invoke(it, self.name, call)

    def escape(self, it: Interpreter) -> None:
        self.owner.escape(it)


class Unfinished(Played):
    """A chain of calls that checks nothing until its last link."""

    def __init__(self, call: Invocation, subject: Value) -> None:
        super().__init__(DEPENDENCY, call.callee.name, call.callee.package)
        self.start, self.subject = call.node, subject
        self.is_finished = False

    def dropped(self, it: Interpreter, statement: Node) -> None:
        flawed_check(it, Flaw.NO_MATCHER, self.subject, statement)

    def escape(self, it: Interpreter) -> None:
        it.note_check(Relation.OTHER, self.subject, (), self.start, self.name)  # whoever has it may finish it


def one_of(subject: Value, options: Sequence[Value], negated: bool, node: Node | None) -> Claim:
    return Claim(Relation.WITHIN, subject, (listed(options),), negated, node)


def call_statement(it: Interpreter, node: n.Call) -> Exit | None:
    value = it.evaluate(node)
    if value is NOTHING:
        return None
    if isinstance(value, Unfinished):
        if not value.is_finished and _starts_chain(value.start, node):
            value.dropped(it, node)
    elif value is SKIPPED:
        return Exit.RAISES if it.at.uncertainty else None
    elif it.in_test(node) and not it.at.expecting_error:
        _note_dropped(it, value, node)
    return None


def _note_dropped(it: Interpreter, value: Value, node: n.Call) -> None:
    if type(value) is Computed and value.node is node and value.operator in COMPARING:
        flawed_check(it, Flaw.DISCARDED_COMPARISON, value, node)
    elif value.name == f"{last_name(node.callee)}()":  # and not what a helper passes on
        it.semantics.on_discard(it, value, node)


def _starts_chain(start: Node, last: Node) -> bool:
    """A chain that is kept in a variable may be finished later."""
    while last is not start and type(last) is n.Call and type(last.callee) is n.Member:
        last = last.callee.base
    return last is start


def truth(subject: Value, holds: bool, node: Node | None) -> Claim:
    """Only a boolean can be asserted, so to be true is to equal `true`."""
    if type(subject) is not Computed:
        return Claim(Relation.EQUAL, subject, (Literal(holds),), False, node)
    opposite = None if holds else _opposite(subject)
    return Claim(Relation.TRUTHY, opposite or subject, (), not holds and opposite is None, node)


def _opposite(value: Value) -> Value | None:
    """Where `a != 1 && a != 2` is false, `a == 1 || a == 2` is true."""
    if type(value) is not Computed or value.operator not in _OPPOSITES:
        return None
    operands = list(filter(None, map(_opposite, value.operands))) if value.operator is Operator.AND else value.operands
    is_whole = len(operands) == len(value.operands)
    return Computed(_OPPOSITES[value.operator], operands, value.origin, value.node) if is_whole else None


class Size:
    """As the value that a `Matcher` implies: the claim is about its subject's length."""

    def __init__(self, implied: object = NO_VALUE) -> None:
        self.implied = implied


def claim_of(
    matcher: Matcher, subject: Value, node: Node | None, given: Sequence[Value], given_node: Node | None
) -> Claim:
    relation, negated, implied = matcher
    if relation is Relation.TRUTHY:
        return truth(subject, not negated, node)
    if isinstance(implied, Size):
        subject, implied = length(subject), implied.implied
    if implied is not NO_VALUE:
        return Claim(relation, subject, (Literal(implied),), negated, node)
    return Claim(relation, subject, given or (Unknown(),), negated, node, given_node)


def assert_that(it: Interpreter, claim: Claim, node: Node, word: str, never_null: Collection[str]) -> list[Check]:
    """`never_null` has the language's types that have no null."""
    checks = check(it, claim, node, word)
    for noted in checks:
        if noted.relation is Relation.NULL and noted.negated and _is_never_null(noted.subject, never_null):
            noted.certainty = Certainty.NEVER_NULL
        if noted.relation is Relation.TRUTHY and not noted.negated and _is_either_way(claim.subject_node):
            noted.certainty = Certainty.OPPOSITES
        if noted.certainty is Certainty.SELF and (
            word.startswith(_CONVERTS_FIRST) or is_declared_as(noted.subject, _MAY_BE_NAN)
        ):
            noted.certainty = None
        if noted.relation is Relation.EQUAL and noted.expected[1:]:  # a tolerance follows the value
            noted.relation, noted.matcher = Relation.OTHER, "closeTo"
        drop_idle_guards(noted)
    return checks


def _is_never_null(value: Value, types: Collection[str]) -> bool:
    if type(value) is Computed:
        return is_boolean(value) or value.operator is Operator.LENGTH
    return is_declared_as(value, types)


def _is_either_way(node: Node | None) -> bool:
    """`cart.isEmpty() || !cart.isEmpty()`"""
    if type(node) is not n.Operation or node.operator is not Operator.OR:
        return False
    denied = [one.operands[0] for one in node.operands if type(one) is n.Operation and one.operator is Operator.NOT]
    return len(denied) == 1 and shape(denied[0]) in map(shape, node.operands)


def note_called(it: Interpreter, method: Value, args: Sequence[Value], node: Node) -> Check:
    """Arguments that all match anything leave only the call itself to be checked."""
    is_any = bool(args) and all(one.package and one.name.lower().startswith("any") for one in args)
    return it.note_check(Relation.CALLED, method, () if is_any else args, node, "called" if is_any else "called with")


def note_count(it: Interpreter, called: Check, times: Value) -> None:
    """Exactly how often that call must come."""
    counted = it.note_check(Relation.CALLED, called.subject, (times,), called.site.node, "calledTimes")
    counted.order = max(counted.order, called.order)


def stand_in(it: Interpreter, node: Node, word: str, *values: Value) -> None:
    """Something here can fail the test, though it is no assertion that a rule could weigh."""
    noted = it.note_check(Relation.OTHER, Value(origin_of(values) & AS_DATA), (), node, word)
    noted.incidental = True


def run_expecting_error(it: Interpreter, code: Value, node: Node) -> Value:
    """Calls a function that is meant to throw, and gives the error."""
    before, calls = len(it.log.checks), len(it.log.calls)
    it.at.expecting_error += 1
    it.at.uncertainty += 1
    try:
        it.apply(Invocation(code, [], {}, node))
    finally:
        it.at.expecting_error -= 1
        it.at.uncertainty -= 1
    for inner in it.log.checks[before:]:
        inner.incidental, inner.flaw = True, None
    if type(code) is Closure:  # it only wraps the call, and is no copy of any logic
        it.log.own_logic[:] = [site for site in it.log.own_logic if site.node is not code.function]
    made = it.log.calls[calls:]
    if len(made) == 1 and type(mock := made[0].callee) is Mock and mock.returns is not None:
        thrown = Result(mock, made[0].args, {}, MOCK, made[0].order)
        thrown.stub = NOTHING
        return thrown
    error = Unknown("thrown", it.log.origin & AS_DATA | DEPENDENCY)
    error.sort = Sort.CAUGHT
    return error
