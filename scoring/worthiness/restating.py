"""Checks whose answer stands in a declaration, or in what the test has just handed to a constructor."""

from typing import NamedTuple

from scoring.facts.events import EQUALITIES, Call, Check, Relation
from scoring.facts.origin import MAYBE_PRODUCT, PARAMETER, REAL
from scoring.facts.project import Project
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.facts.values import (
    NOT_CONSTANT,
    Collection,
    Computed,
    Literal,
    Member,
    Own,
    Result,
    Value,
    ancestry,
    chain,
    constant,
    is_computed_by,
)
from scoring.repository.modules import Definition
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import ARITHMETIC_SYMBOLS, Operator
from scoring.syntax.queries import last_name, literal_of, walk
from scoring.worthiness.holdings import LEFT_OUT, MESSAGE, Holdings, Path
from scoring.worthiness.queries import key_got
from scoring.worthiness.shapes import Ask, shape_of

READS_BACK = (*EQUALITIES, Relation.NULL)
_LOOKS_INTO = (Relation.CONTAINS, Relation.HAS_MEMBER)


class Reading(NamedTuple):
    """How a value was taken from a constant or a new object."""

    root: Own | Result
    path: Path
    is_whole: bool  # as against its size, or a listing of it


class Restated(NamedTuple):
    of: Definition  # the constant, or the object's class
    is_given: bool = False  # the test handed it in
    field: str = ""  # of the object
    written: Site | None = None  # where the field gets its value


def restated(test: TestFacts, project: Project) -> list[Restated]:
    """What the checks repeat; nothing if one of them does more than that, or than ask what kind of thing is there."""
    found = list[Restated]()
    for check in test.real_checks:
        shape = shape_of(check, test)
        asks_for_a_shape = shape is not None and shape.ask not in (Ask.A_CALL, Ask.NO_ERROR)
        reading = _reading(shape.value if shape and asks_for_a_shape else check.subject, test)
        if reading is None or check.repeated or check.guards:
            return []
        root, holdings = reading.root, Holdings(test, project)
        made_by = root.instance_of if isinstance(root, Result) else root.definition
        held = (
            holdings.at(root, reading.path)
            if isinstance(root, Result)
            else holdings.declared(root.definition, reading.path)
        )
        is_settled = held and held is not root and _is_settled(check, held, reading, asks_for_a_shape)
        if made_by and is_settled and not _is_on_a_limit(check, project):
            field = str(reading.path[0]) if isinstance(root, Result) and reading.path else ""
            found.append(Restated(made_by, isinstance(held, Value), field, holdings.last_read if field else None))
        elif shape is None or not _only_asks_for_a_field(shape.ask, reading, shape.wants_a_plain_type, check):
            return []
    return found


def _reading(value: Value, test: TestFacts) -> Reading | None:
    path, is_whole = list[str | int](), True
    while type(value) is not Own:
        if type(value) is Result and value.instance_of and type(value.callee) is Own:
            return Reading(value, path[::-1], is_whole) if is_untouched(value, test) else None
        step = _step(value, test)
        if step is None or (step[1] is None and path):
            return None
        value, key = step
        path += [] if key is None else [key]
        is_whole = is_whole and key is not None
    is_idle = not test.writes and all(_only_lists(call, test) for call in test.body_calls)
    return Reading(value, path[::-1], is_whole) if is_idle else None


def _step(value: Value, test: TestFacts) -> tuple[Value, str | int | None] | None:
    """What a value was read from, and by which key. A size and a listing have none."""
    if is_computed_by(value, Operator.LENGTH):
        return value.parts()[0], None
    if type(value) is Member:
        key = value.name if value.key is None else constant(value.key)
        if value.name == "size" and value.definition is None:
            return value.base, None
        return (value.base, key) if isinstance(key, str | int) else None
    if type(value) is not Result:
        return None
    if len(value.args) == 1 and (value.path == "str()" or test.idioms.lists_members.match(value.callee.path)):
        return value.args[0], MESSAGE if value.path == "str()" else None
    if type(value.callee) is not Member or value.callee.definition:
        return None
    if key := key_got(value):
        return value.callee.base, key
    return (value.callee.base, None) if value.callee.name in ("keys", "values") else None


def _only_lists(call: Call, test: TestFacts) -> bool:
    is_a_look_up = type(call.callee) is Member and not call.definition and call.callee.name in ("get", "keys", "values")
    idioms, path = test.idioms, call.callee.path
    only_asks = idioms.lists_members.match(path) or idioms.asks_the_kind.fullmatch(path)
    return (is_a_look_up and not call.effect) or bool(only_asks)


def _is_settled(check: Check, held: Node | Value, reading: Reading, asks_for_a_shape: bool) -> bool:
    """A bound, and that something is not among the items, state a policy which the declaration has to meet."""
    if isinstance(held, Value):
        if reading.is_whole and is_expected(check, held):
            return True
        is_its_size = not reading.is_whole and type(held) is Collection and _wants(check, len(held.parts()))
        return is_its_size or (check.relation is Relation.TRUTHY and constant(held) is (not check.negated))
    if any(value.origin & REAL for value in check.expected):
        return _names_the_same(check, held)
    if _is_a_sum(held) or any(map(_is_worked_out_from_numbers, check.expected)):
        is_a_number = _is_a_sum(held) or type(literal_of(held)) in (int, float)
        wants_a_number = all(_is_worked_out_from_numbers(one) or type(one) is Literal for one in check.expected)
        return is_a_number and wants_a_number and check.relation in EQUALITIES and not check.negated
    if type(held) is n.Literal:
        return reading.is_whole and _is_of_a_literal(check, held, asks_for_a_shape, reading)
    if not isinstance(held, n.Sequence | n.Mapping) or not _is_spelt_out(held):
        return False
    if not held.children():  # of a constant, that is state which the product fills
        is_empty = (check.relation, check.negated) == (Relation.TRUTHY, True) or _wants(check, 0, [], {})
        return is_empty and type(reading.root) is Result
    is_listed = check.relation in (*EQUALITIES, *_LOOKS_INTO) or check.matcher == "toMatchObject"
    if any(value.package or value.origin & PARAMETER for value in ancestry(*check.expected)):
        return False  # a second source
    if check.negated or not is_listed:
        return not check.negated and asks_for_a_shape
    # What the declaration lacks, some code has put there.
    declared = [part.key if type(part) is n.Pair else literal_of(part) for part in walk(held)]
    wanted = (literal for value in check.expected for literal in value.literals())
    return _wants(check, len(held.children())) or all(one in declared for one in wanted)


def _is_of_a_literal(check: Check, held: n.Literal, asks_for_a_shape: bool, reading: Reading) -> bool:
    if held is LEFT_OUT or held.value is None or held.value is n.UNDEFINED:
        asks_for_nothing = (check.relation, check.negated) in ((Relation.NULL, False), (Relation.DEFINED, True))
        return asks_for_nothing and (held is not LEFT_OUT or type(reading.root) is Result)
    if isinstance(held.value, bytes | n.Marker) or check.relation in _LOOKS_INTO:  # what a text holds may be a rule
        return False
    is_its_truth = check.relation is Relation.TRUTHY and bool(held.value) != check.negated
    is_its_sign = asks_for_a_shape and check.relation in (Relation.ABOVE, Relation.AT_LEAST)
    return is_its_truth or is_its_sign or _wants(check, held.value) or (asks_for_a_shape and _is_a_part(reading))


def _is_a_part(reading: Reading) -> bool:
    return type(reading.root) is Own and (bool(reading.path) or reading.root.definition.owner is not None)


def _wants(check: Check, *options: object) -> bool:
    return (
        check.relation in EQUALITIES and not check.negated and any(constant(one) in options for one in check.expected)
    )


def _is_spelt_out(table: Node) -> bool:
    plain = n.Literal | n.Sequence | n.Mapping | n.Pair | n.Cast | n.Name | n.Member
    return all(isinstance(part, plain) or _is_a_sum(part) for part in walk(table))


def _is_a_sum(node: Node) -> bool:
    """`24 * 60 * 60`"""
    if type(node) is not n.Operation or node.symbol not in ARITHMETIC_SYMBOLS:
        return False
    return all(type(literal_of(part)) in (int, float) or _is_a_sum(part) for part in node.operands)


def _is_worked_out_from_numbers(value: Value) -> bool:
    return type(value) is Computed and value.node is not None and _is_a_sum(value.node)


def _names_the_same(check: Check, held: Node) -> bool:
    """The declaration and the test both name one member of an enumeration, or one class."""
    names = {
        one.name for one in check.expected if type(one) is Own and (one.definition.owner or one.definition.is_class)
    }
    if check.negated or not names:
        return False
    if check.relation is Relation.CONTAINS:
        return type(held) is n.Sequence and names <= set(map(last_name, held.items))
    return check.relation in EQUALITIES and names == {last_name(held)}


def _is_on_a_limit(check: Check, project: Project) -> bool:
    field = check.subject.definition if type(check.subject) is Member else None
    limits = (one for one in walk(field.node) if type(one) is n.Pair) if field and type(field.node) is n.Call else ()
    return any(
        one.key != "default" and type(one.value) is n.Literal and _wants(check, one.value.value) for one in limits
    )


def _only_asks_for_a_field(ask: Ask, reading: Reading, is_plain: bool, check: Check) -> bool:
    if ask is Ask.MEMBER or (ask is Ask.TYPE and not is_plain):
        return not reading.path and check.relation is not Relation.CONTAINS
    return ask in (Ask.DEFINED, Ask.THERE, Ask.TYPE) and len(reading.path) < 2


def is_expected(check: Check, stored: Value | None) -> bool:
    """The check wants the very value that was stored."""
    if stored is None or check.negated or check.relation not in READS_BACK:
        return False
    if constant(stored) == "":  # that nothing is accepted as a value is a decision
        return False
    if check.relation is Relation.NULL:
        return type(stored) is Literal and stored.value is None
    return any(_is_alike(stored, one) for one in check.expected)


def _is_alike(value: Value, other: Value) -> bool:
    """As two of `Decimal("1.50")` are, and two of `[1]` though the product has had one in hand."""
    if value is other or type(value) is not type(other):
        return value is other
    if type(value) is Literal or type(value) is Own:
        return constant(value) == constant(other) and value.definition is other.definition
    if type(value) is Member and type(other) is Member:  # `Size.BIG.value`
        return value.name == other.name == "value" and type(value.base) is Own and _is_alike(value.base, other.base)
    if type(value) is Collection and type(other) is Collection:
        ours, theirs = value.parts(), other.parts()
        is_laid_out_alike = value.complete and list(value.entries) == list(other.entries) and len(ours) == len(theirs)
        return is_laid_out_alike and all(map(_is_alike, ours, theirs))
    if type(value) is not Result or type(other) is not Result or value.package is None or value.keywords:
        return False
    given = list(map(constant, value.args))
    return (
        value.path == other.path and bool(given) and NOT_CONSTANT not in given and given == [*map(constant, other.args)]
    )


def is_untouched(made: Result, test: TestFacts) -> bool:
    """A constructor made it for this test, and no code of the product's that could reach it has run since."""
    calls = [call for call in test.calls if call.order >= made.order]
    if type(made.callee) is not Own or not calls or calls[0].callee is not made.callee:
        return False
    if any(_may_act_on(made, call, test) for call in calls[1:]):
        return False
    if any(type(node) is n.Operation for node in test.discarded):  # `key in made` is there for its effect
        return False
    is_entered = any(type(node) is n.Managed and calls[0].site.node in node.children() for node in walk(test.site.node))
    return not is_entered and not any(made in chain(write.holder) for write in test.writes)


def _may_act_on(made: Result, call: Call, test: TestFacts) -> bool:
    """A library may send it away, as to a database, from which it is then read."""
    if call.effect or call.callee.origin & MAYBE_PRODUCT:
        return True
    return bool(call.callee.package) and call.callee.package not in test.idioms.runners and made in call.given
