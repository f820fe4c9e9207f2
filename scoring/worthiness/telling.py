"""What a check of a value's shape tells of the outcome.

Mostly too little. It is the outcome itself where the product decides on the shape: a search may find nothing, a field
may be there only on failure, and a title may say that this is what the test is about.
"""

import re
from enum import Enum, auto
from typing import NamedTuple

from scoring.facts.events import Effect, Relation
from scoring.facts.origin import OBSERVED, PRODUCT
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Member, Result, Value, ancestry, chain, is_computed_by, string_of
from scoring.repository.modules import Definition
from scoring.repository.results import (
    Kind,
    always_works_out,
    constant_keys,
    declared_result,
    is_something,
    kind_named,
    plain_function,
    result_kinds,
    results_of,
)
from scoring.syntax import nodes as n
from scoring.syntax.nodes import UNDEFINED, Function, Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import last_name
from scoring.worthiness import intent
from scoring.worthiness.declarations import only_makes_an_object
from scoring.worthiness.holdings import Holdings
from scoring.worthiness.queries import body_call_behind, key_got, to_product
from scoring.worthiness.restating import is_untouched
from scoring.worthiness.shapes import Ask, Shape

_MORE_THAN_A_STAMP = 8  # statements; so much code gives more than an id or a time
_A_LAYOUT = 3  # keys; fewer may be the outcome
_MAY_BE_NULL = re.compile(rb"\b(None|null|nil|undefined|Optional|get|getattr|find)\b|\?[.:]")
_PRESENCE = (Ask.DEFINED, Ask.THERE)


class Tells(Enum):
    THE_OUTCOME = auto()  # or may do so
    TOO_LITTLE = auto()  # where there was a value to assert
    NOTHING = auto()  # and no more could be asked, or it only leads up to another check


class Reading(NamedTuple):
    """How a value was taken from what the product made, with no search on the way."""

    made: Result
    fields: tuple[str, ...]  # an item's is empty

    @property
    def name(self) -> str:
        return next(filter(None, reversed(self.fields)), self.made.callee.name)


def what_it_tells(shape: Shape, shapes: list[Shape], test: TestFacts, project: Project) -> Tells:
    if _wants_an_error(shape, test):
        return Tells.THE_OUTCOME
    if _only_lists_keys(shape, shapes, test):
        return Tells.TOO_LITTLE
    if _only_lists_what_a_hook_gives(shape, shapes, test):
        return Tells.TOO_LITTLE
    reading = _reading(shape.value, test)
    if reading is None:
        return Tells.THE_OUTCOME
    if _is_too_little(shape, reading, shapes, test, project):
        return Tells.NOTHING if _is_unpredictable(shape, reading, project) else Tells.TOO_LITTLE
    is_a_step = shape.ask in (*_PRESENCE, Ask.TRUE, Ask.SOME) and any(_goes_further(other, shape) for other in shapes)
    return Tells.NOTHING if is_a_step else Tells.THE_OUTCOME


def _wants_an_error(shape: Shape, test: TestFacts) -> bool:
    """Where a call gives its error back, asking for one is what expecting a throw is elsewhere."""
    if not test.idioms.returns_errors or shape.ask not in _PRESENCE:
        return False
    function = plain_function(shape.value.callee.definition) if type(shape.value) is Result else None
    declared = function.returns[:1] if function else ()
    return shape.text in test.idioms.error_names or any(map(intent.AN_ERROR.within, declared))


def _only_lists_keys(shape: Shape, shapes: list[Shape], test: TestFacts) -> bool:
    """It goes over the layout of a result."""
    if shape.ask is not Ask.MEMBER or not shape.value.origin & (PRODUCT | OBSERVED):
        return False
    keys = [key for one in _asked(shape, shapes, Ask.MEMBER) for key in one.names]
    is_a_result = any(type(link) is Result and not link.instance_of for link in chain(shape.value))
    is_a_layout = len(keys) >= _A_LAYOUT and shape.check.relation is Relation.HAS_MEMBER and is_a_result
    return is_a_layout and not any(intent.quotes(test, key) for key in keys)


def _only_lists_what_a_hook_gives(shape: Shape, shapes: list[Shape], test: TestFacts) -> bool:
    """It calls none of that, and waits for nothing to arrive."""
    if test.idioms.state_read(shape.value) is None or len(to_product(test.body_calls)) != 1:
        return False
    if shape.ask is Ask.TYPE:
        return shape.wants_a_plain_type or shape.wants_a_function
    is_typed = any(one.ask is Ask.TYPE for one in shapes)
    is_a_list = len(shapes) >= _A_LAYOUT and not any(one.deferred for one in test.checks)
    return shape.ask is Ask.DEFINED and (is_typed or is_a_list)


def _goes_further(other: Shape, shape: Shape) -> bool:
    links = list(chain(other.value))
    at = next((at for at, link in enumerate(links) if _is_same(link, shape.value)), None)
    return at is not None and (at > 0 or (shape.ask in _PRESENCE and other.ask not in _PRESENCE))


def _is_same(value: Value, other: Value) -> bool:
    if type(value) is Member and type(other) is Member:
        return value.name == other.name and _is_same(value.base, other.base)
    return value is other


def _reading(value: Value, test: TestFacts) -> Reading | None:
    fields: tuple[str, ...] = ()
    while value.origin & (PRODUCT | OBSERVED):
        if type(value) is Member and (value.key is None or not value.key.origin):
            fields = (value.name if value.key is None else string_of(value.key) or "", *fields)
            value = value.base
        elif is_computed_by(value, Operator.ITEM) and len(value.parts()) == 1:
            value, fields = value.parts()[0], ("", *fields)
        elif type(value) is not Result:
            return None
        elif type(value.callee) is Member and (key := key_got(value)):
            value, fields = value.callee.base, (key, *fields)
        elif value.callee.definition is None and value.args and intent.AWAITS.within(value.callee.path):
            value = value.args[0]
        elif value.callee.definition is None and intent.SAME_DATA.within(value.callee.path):
            value, fields = (value.args or value.callee.parts() or [Value()])[0], ("", *fields)
        else:
            return Reading(value, fields) if _is_the_products_work(value, test) else None
    return None


def _is_the_products_work(made: Result, test: TestFacts) -> bool:
    """As against a search that the test makes of that, or of the screen."""
    callee = made.callee
    if callee.definition or _is_a_response(made, test):
        return True
    is_a_method = callee.origin & PRODUCT and callee.package is None and not callee.origin & OBSERVED
    return bool(is_a_method) and not intent.PICKS.within(callee.name)


def _is_a_response(made: Result, test: TestFacts) -> bool:
    call = body_call_behind(made, test)
    return call is not None and call.effect in (Effect.HTTP, Effect.PROCESS) and "json()" not in made.path


def _is_too_little(shape: Shape, reading: Reading, shapes: list[Shape], test: TestFacts, project: Project) -> bool:
    made, maker = reading.made, reading.made.callee.definition
    if maker and maker.is_class and _takes_any_object(shape, made, test, project):
        return True
    if shape.ask is not Ask.NOT_NEGATIVE and _is_filled_later(reading, test):
        return False
    if shape.ask is Ask.TYPE:
        return _is_an_uncalled_action(shape, reading, test) or _has_no_other_type(shape, reading, test, project)
    if shape.ask in (Ask.NOT_NEGATIVE, Ask.AT_MOST_ALL):
        return not intent.A_RANGE.stated(test) and _is_an_amount(shape, reading, shapes)
    if maker and maker.is_class:
        return shape.ask in _PRESENCE and len(reading.fields) == 1 and _has_only_been_made(reading, test)
    if shape.ask is Ask.MEMBER:
        is_any_key = _is_a_key(shape, reading, shapes, project) and not _may_be_the_point(shape.names[0], test)
        return is_any_key or _only_wants_a_report(shape, reading, project)
    if shape.ask is Ask.SOME:
        is_a_text = _asked_to_be(Kind.TEXT, shape, shapes) or _kinds(reading, project) == {Kind.TEXT}
        return is_a_text or not _any_will_do(shape, reading, shapes, test)
    if not reading.fields:
        is_loose = _takes_any_result(shape, maker, test, project) if maker else _is_a_response(made, test)
        return is_loose or _is_only_defined(shape, reading, test, project)
    if shape.ask is Ask.TRUE:  # a field that is true may be the answer
        return _asked_to_be(Kind.TEXT, shape, shapes)
    return not _may_be_left_out(shape, reading, test, project)


def _is_an_uncalled_action(shape: Shape, reading: Reading, test: TestFacts) -> bool:
    is_a_function = any(reading.fields) and shape.wants_a_function
    return is_a_function and not intent.PUBLIC_CONTRACT.in_titles(test) and not intent.ODD_CASE.within(test.title)


def _is_an_amount(shape: Shape, reading: Reading, shapes: list[Shape]) -> bool:
    """A count, a score or a share. The sign of any other number may be the outcome, as that of a comparison is."""
    if _asked(shape, shapes, Ask.AT_MOST_ALL):
        return bool(_asked(shape, shapes, Ask.NOT_NEGATIVE, Ask.SOME))
    return not intent.HAS_A_SIGN.within(reading.name) and (any(reading.fields) or intent.COUNTS.within(reading.name))


def _has_only_been_made(reading: Reading, test: TestFacts) -> bool:
    is_up_to_the_input = reading.made.parts()[1:] or test.patches
    is_always_set = not _may_be_null(reading.name, reading.made.callee.definition)
    return is_untouched(reading.made, test) and (not is_up_to_the_input or is_always_set)


def _any_will_do(shape: Shape, reading: Reading, shapes: list[Shape], test: TestFacts) -> bool:
    """One complaint is enough to refuse an input. With no input, the test may not know what else is stored."""
    if not reading.fields and not reading.made.parts()[1:]:
        return True
    if intent.ANY_WILL_DO.within(test.title) or intent.A_COMPLAINT.within(f"{reading.name} {shape.text}"):
        return True
    return shape.value is shape.check.subject and not _is_an_amount(shape, reading, shapes)


def _is_filled_later(reading: Reading, test: TestFacts) -> bool:
    """The test goes on to act on the object or on its input, so anything in the field shows an effect."""
    made = reading.made
    later = (call for call in test.body_calls if call.order > made.order) if any(reading.fields) else ()
    return any(
        (call.definition and made in ancestry(call.callee, *call.given, limit=20))
        or not set(call.callee.parts()).isdisjoint(made.args)
        for call in later
    )


def _may_be_left_out(shape: Shape, reading: Reading, test: TestFacts, project: Project) -> bool:
    """The title may say so. Null is an answer too, and a key may come from the input."""
    name, maker = reading.name, reading.made.callee.definition
    code = project.code(maker) if maker else None
    is_its_own = code is not None and any(reading.fields) and (name in code.names or name in code.literals)
    if _may_be_the_point(name, test) and (
        intent.PRESENCE.within(test.title) or intent.A_COMPLAINT.within(name) or not is_its_own
    ):
        return True
    if shape.ask is Ask.DEFINED and (type(shape.value) is not Member or shape.value.key is None):
        return False
    if code is None or not is_its_own:
        return True
    is_doubtful = bool(code.handlers) or any(held is None or held is UNDEFINED for held in code.literals)
    return is_doubtful and _may_be_null(name, maker)


def _may_be_null(field: str, maker: Definition | None) -> bool:
    """Its maker's file has null, a look-up or an optional type on a line with it."""
    if maker is None or maker.module is None:
        return True
    lines = re.findall(rf"^.*\b{re.escape(field)}\b.*".encode(), maker.module.source.data, re.M)
    return not lines or any(map(_MAY_BE_NULL.search, lines))


def _asked_to_be(kind: Kind, shape: Shape, shapes: list[Shape]) -> bool:
    return {kind_named(name) for one in _asked(shape, shapes, Ask.TYPE) for name in one.names} == {kind}


def _asked(shape: Shape, shapes: list[Shape], *asks: Ask) -> list[Shape]:
    """Of the same value."""
    return [one for one in shapes if one.ask in asks and (_is_same(one.value, shape.value) or one.text == shape.text)]


def _is_a_key(shape: Shape, reading: Reading, shapes: list[Shape], project: Project) -> bool:
    """`"total" in row` may also look for a part of a text, an item, or a key that comes from the input."""
    if shape.check.relation is Relation.HAS_MEMBER:
        return True
    maker, keys = (
        reading.made.callee.definition,
        [key for one in _asked(shape, shapes, Ask.MEMBER) for key in one.names],
    )
    if keys[1:] and all(map(str.isidentifier, keys)) and _kinds(reading, project).isdisjoint((Kind.TEXT, Kind.LIST)):
        # One key may be the outcome. Several are the layout of a record, where the code or a response has them.
        return set(keys) <= project.code(maker).names.keys() if maker else shape.value.name == "json()"
    function = None if reading.fields else plain_function(maker)
    return bool(function and shape.names[0] in project.remember(("keys", function), lambda: constant_keys(function)))


def _only_wants_a_report(shape: Shape, reading: Reading, project: Project) -> bool:
    """`"success" in result` holds for a failure too, unless that is a text."""
    is_a_text = intent.MAKES_TEXT.within(reading.made.callee.name) or Kind.TEXT in _kinds(reading, project)
    return shape.names == ["success"] and not any(reading.fields) and not is_a_text


def _may_be_the_point(field: str, test: TestFacts) -> bool:
    return intent.A_COMPLAINT.within(field) or intent.is_named_after(test, field) or intent.A_SHAPE.within(test.title)


def _takes_any_object(shape: Shape, made: Result, test: TestFacts, project: Project) -> bool:
    """A constructor gives an object of its class, or throws. One that cannot throw is for `type-only`."""
    if intent.ODD_CASE.within(test.title):
        return False  # that it can be made at all is the point
    if shape.value is not made:
        return type(shape.value) is Member and shape.value.base is made and _always_has(made, shape, test, project)
    if shape.check.relation is Relation.HAS_MEMBER:
        members = (made.instance_of and project.member(made.instance_of, name) for name in shape.names)
        return all(map(plain_function, members)) or Holdings(test, project).at(made, shape.names[:1]) is not None
    cls, calls = made.callee.definition, to_product(test.body_calls)
    if cls is None or (calls and all(only_makes_an_object(call, test, project) for call in calls)):
        return False
    if shape.ask is Ask.TYPE:
        return [kind.definition for kind in shape.wanted] == [cls] and not project.member(cls, "__new__")
    return shape.ask in _PRESENCE or (shape.ask is Ask.TRUE and not test.idioms.overloads_operators)


def _always_has(made: Result, member: Shape, test: TestFacts, project: Project) -> bool:
    if plain_function(member.value.definition):
        return member.wants_a_function  # a method, perhaps inherited
    held = Holdings(test, project).at(made, [member.value.name]) if is_untouched(made, test) else None
    return member.ask in _PRESENCE and isinstance(held, Node) and is_something(held)


def _takes_any_result(shape: Shape, maker: Definition, test: TestFacts, project: Project) -> bool:
    function = plain_function(maker)
    # In Go and Java, a declared type leaves room for null.
    if function is None or (function.returns and intent.PRESENCE.within(test.title)):
        return False
    kinds, code = _kinds_of(function, project), project.code(maker)
    computes = any((code.branches, code.loops, code.calls, code.arithmetic))
    # An empty list, a zero and a "no" are false, so asking for truth tells something of those.
    holds = (
        kinds <= {Kind.OBJECT, Kind.TEXT} if shape.ask is Ask.TRUE else kinds.isdisjoint((Kind.UNKNOWN, Kind.NOTHING))
    )
    return (computes and holds) or project.remember(("works out", function), lambda: always_works_out(function))


def _is_only_defined(shape: Shape, reading: Reading, test: TestFacts, project: Project) -> bool:
    """Null passes too. Of a call that works on the test's input, looks nothing up, and is not seen to give nothing."""
    made, name = reading.made, reading.made.callee.name
    if shape.ask not in _PRESENCE or not made.parts()[1:] or body_call_behind(made, test) is None:
        return False
    if shape.ask is Ask.THERE and not _never_gives_null(made.callee.definition, project):
        return False
    if intent.LOOKS_UP.within(name) or intent.PRESENCE.within(test.title) or intent.ODD_CASE.within(test.title):
        return False
    return Kind.NOTHING not in _kinds(reading, project) and not intent.is_for_a_type_checker(test)


def _never_gives_null(maker: Definition | None, project: Project) -> bool:
    """Nothing in its code or its declared type says that it may, and it hands on no look-up's answer."""
    function = maker and maker.node
    if type(function) is not Function or Kind.NOTHING in _kinds_of(function, project):
        return False
    if function.code.result_type and function.code.result_type not in ("Any", "any"):
        return bool(declared_result(function))
    return not any(_is_looked_up(result) for result in results_of(function))


def _is_looked_up(result: Node) -> bool:
    is_only_read = isinstance(result, n.Name | n.Index | n.Member)
    return is_only_read or (type(result) is n.Call and intent.LOOKS_UP.within(last_name(result.callee)))


def _kinds(reading: Reading, project: Project) -> set[Kind]:
    return _kinds_of(None if reading.fields else plain_function(reading.made.callee.definition), project)


def _kinds_of(function: Function | None, project: Project) -> set[Kind]:
    return project.remember(("kinds", function), lambda: result_kinds(function)) if function else {Kind.UNKNOWN}


def _is_unpredictable(shape: Shape, reading: Reading, project: Project) -> bool:
    """A list, a record or an answer has something to assert, whatever ids and times it holds."""
    made, maker = reading.made, reading.made.callee.definition
    name = shape.names[0] if shape.ask is Ask.MEMBER else reading.name
    names = name if any(reading.fields) or shape.ask is not Ask.SOME else f"{name} {shape.text}"
    if made.args and intent.CONVERTS.within(name):
        return False
    if intent.UNPREDICTABLE.within(names):
        return True
    if maker is None or maker.is_class or shape.ask is Ask.MEMBER:
        return False
    code = project.code(maker)
    if code.statements >= _MORE_THAN_A_STAMP or not intent.UNPREDICTABLE.within(" ".join(code.calls)):
        return False
    kinds = {*map(kind_named, shape.names)} if shape.ask is Ask.TYPE else _kinds_of(plain_function(maker), project)
    return not kinds.isdisjoint((Kind.UNKNOWN, Kind.NOTHING, Kind.NUMBER, Kind.TEXT))


def _has_no_other_type(shape: Shape, reading: Reading, test: TestFacts, project: Project) -> bool:
    """The function declares that type. Or it is one of the language's, and neither title nor code makes it a choice."""
    function = None if reading.fields else plain_function(reading.made.callee.definition)
    if function and (declared := declared_result(function)):
        return shape.names == [declared] or shape.wants_a_plain_type
    kinds = _kinds_of(function, project)
    is_a_choice = Kind.NOTHING in kinds or len(kinds - {Kind.UNKNOWN, Kind.SOMETHING}) > 1
    is_plain = shape.wants_a_plain_type or all(kind.package in test.idioms.array_libraries for kind in shape.wanted)
    is_the_point = intent.speaks_of_its_type(test, reading.made.callee.name) or intent.PRESENCE.within(test.title)
    return is_plain and not is_a_choice and not is_the_point and not test.has(Trait.PARAMETRISED)
