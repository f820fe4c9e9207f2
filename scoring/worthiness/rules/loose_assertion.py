"""The product works a value out, and the test checks only that there is one, or that it was handed on."""

from collections.abc import Iterator

from scoring.facts.events import Check, Effect, Relation
from scoring.facts.origin import OBSERVED, PRODUCT
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Computed, Member, Result, Value, chain, is_computed_by, string_of
from scoring.report import Axis, Finding
from scoring.report.prose import Prose, say
from scoring.repository.modules import Definition
from scoring.repository.results import (
    Kind,
    always_works_out,
    constant_keys,
    declared_result,
    hands_on_its_work,
    is_something,
    kind_named,
    plain_function,
    result_kinds,
)
from scoring.syntax.nodes import UNDEFINED, Function, Node
from scoring.syntax.operators import Operator
from scoring.worthiness import intent
from scoring.worthiness.boundaries import is_boundary
from scoring.worthiness.declarations import only_makes_an_object
from scoring.worthiness.dodging import behind_an_if
from scoring.worthiness.initial_state import initial_field, is_untouched
from scoring.worthiness.queries import body_call_behind, mock_behind, patch_behind, to_product
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, always, finding
from scoring.worthiness.shapes import Ask, Shape, shape_of

_MORE_THAN_A_STAMP = 8  # statements; so much code gives more than an id or a time


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    if loose := _accepting_any(_shapes(test), test, context.project):
        yield finding(test, loose.check, _explain(loose, test, context.project))


def _explain(loose: Shape, test: TestFacts, project: Project) -> Prose:
    if loose.ask is Ask.NO_ERROR:
        return say("The test checks only that nothing is thrown, so any wrong outcome passes. Assert the outcome.")
    if loose.ask is Ask.A_CALL and (sender := _sent_unseen_by(loose.check, test, project)):
        return say(
            "{} works out what it hands to {}, and the test checks only that there was a call, so any wrong value "
            "passes. Assert the arguments.",
            sender.full_name,
            loose.value.path,
        )
    return say(
        "The test checks only that {} is there, or has a type, so any wrong value passes. Assert the value that you "
        "expect.",
        (loose.check.subject_site or loose.check.site).text,
    )


def _shapes(test: TestFacts) -> list[Shape]:
    """What the checks ask for; nothing if one asks for more. A check that the product can dodge adds nothing."""
    shapes = list[Shape]()
    for check in test.real_checks:
        if shapes and behind_an_if(check, test) and not _is_narrowing(check, shapes):
            continue
        if (shape := shape_of(check, test)) is None:
            return []
        shapes.append(shape)
    return shapes


def _is_narrowing(check: Check, earlier: list[Shape]) -> bool:
    """Its `if` asks about the very value that the test has already checked."""
    conditions = [guard.condition for guard in check.guards]
    asked = [part for one in conditions for part in (one.parts() if type(one) is Computed else [one])]
    asked += [part for one in asked if is_computed_by(one, Operator.TYPE_OF) for part in one.parts()]
    return any(shape.value is part or shape.value.path == part.path != "" for shape in earlier for part in asked)


def _accepting_any(shapes: list[Shape], test: TestFacts, project: Project) -> Shape | None:
    """The first check that tells nothing, where the others tell no more or only ask for members of the same value."""
    loose = [shape for shape in shapes if _tells_nothing(shape, test, project)]
    if not loose or _is_to_get_through(loose[0], test):
        return None
    is_all = all(shape in loose or _adds_little(shape, loose, test) for shape in shapes)
    return loose[0] if is_all else None


def _is_to_get_through(loose: Shape, test: TestFacts) -> bool:
    if loose.ask is Ask.A_CALL:
        return False
    return intent.GETS_THROUGH.within(test.title) or intent.NO_ERROR.in_remarks(test)


def _adds_little(shape: Shape, loose: list[Shape], test: TestFacts) -> bool:
    value, wholes = shape.value, {one.value for one in loose}
    if shape.ask in (Ask.NO_ERROR, Ask.A_CALL):
        return shape.ask is Ask.NO_ERROR or any(one.ask is Ask.A_CALL for one in loose)
    if shape.ask in (Ask.DEFINED, Ask.THERE) and any(_is_read_from(whole, {value}) for whole in wholes):
        return True  # it only leads up to a loose check
    if shape.ask is Ask.TYPE and not shape.wants_a_plain_type:
        return False  # which class it is may be the decision
    if shape.ask is Ask.NOT_EMPTY:
        return _kinds_asked_of(value, loose) == {Kind.TEXT}
    if shape.ask is Ask.MEMBER:
        is_a_key = shape.check.relation is Relation.HAS_MEMBER
        return is_a_key and _is_read_from(value, wholes) and not _may_be_the_point(shape.names[0], test)
    if shape.ask is Ask.TRUE and value not in wholes:
        return False  # a field that is true may be the answer
    return value in wholes or (_is_read_from(value, wholes) and not _may_be_the_point(value.name, test))


def _kinds_asked_of(value: Value, shapes: list[Shape]) -> set[Kind]:
    return {kind_named(name) for one in shapes if one.value is value and one.ask is Ask.TYPE for name in one.names}


def _may_be_the_point(field: str, test: TestFacts) -> bool:
    return intent.AN_ERROR.within(field) or intent.is_named_after(test, field) or intent.A_SHAPE.within(test.title)


def _is_read_from(part: Value, wholes: set[Value]) -> bool:
    """By name alone: a search or a key may find nothing."""
    if part in wholes:
        return True
    if type(part) is Member:
        return (part.key is None or bool(string_of(part.key))) and _is_read_from(part.base, wholes)
    return is_computed_by(part, Operator.ITEM) and any(_is_read_from(whole, wholes) for whole in part.parts())


def _tells_nothing(shape: Shape, test: TestFacts, project: Project) -> bool:
    value = shape.value
    if shape.ask is Ask.A_CALL:
        return _sent_unseen_by(shape.check, test, project) is not None
    is_given_its_input = type(value) is Result and bool(value.args) and intent.CONVERTS.within(value.name)
    if not value.origin & (PRODUCT | OBSERVED) or (intent.UNPREDICTABLE.within(value.name) and not is_given_its_input):
        return False
    if shape.ask is Ask.NO_ERROR:
        return intent.promises_an_outcome(test) and not _may_only_be_accepted(test)
    made = next((link for link in chain(value) if type(link) is Result), None)
    if type(made) is not Result:
        return False
    if shape.ask is Ask.NOT_NEGATIVE:
        return intent.COUNTS.within(value.path[len(made.path) :] or value.name) and not intent.A_RANGE.stated(test)
    if not shape.wanted and (call := body_call_behind(made, test)) and call.effect is Effect.HTTP:
        return _is_any_response(value, made)
    return _follows_from_the_code(shape, made, test, project)


def _follows_from_the_code(shape: Shape, made: Result, test: TestFacts, project: Project) -> bool:
    """Whatever the function or class that made the value works out, it has this shape."""
    value, maker = shape.value, made.callee.definition
    if maker is not None and maker.is_class and _takes_any_object(shape, made, test, project):
        return True
    if maker is not None and shape.ask is not Ask.MEMBER and _may_be_unpredictable(shape, maker, project):
        return False
    if shape.ask is Ask.TYPE:
        return _has_no_other_type(shape, maker if made is value else None, test, project)
    if maker is None or maker.is_class:
        return False
    if made is value:
        return _takes_any_result(shape, maker, test, project)
    return _takes_any_part(shape, made, maker, test, project)


def _may_only_be_accepted(test: TestFacts) -> bool:
    """A validator, a parser and a command answer by throwing."""
    answers = (one.effect is Effect.PROCESS or intent.leads_with_a_check(one.callee.name) for one in test.body_calls)
    return any(answers) or intent.says_it_survives(test) or intent.ODD_CASE.within(test.title)


def _is_any_response(subject: Value, response: Result) -> bool:
    """An error is a response too, and has a status."""
    is_its_status = type(subject) is Member and subject.base is response and subject.name.startswith("status")
    return subject is response or is_its_status


def _takes_any_object(shape: Shape, made: Result, test: TestFacts, project: Project) -> bool:
    """A constructor gives an object of its class, or throws. One that cannot throw is for `type-only`."""
    if intent.ODD_CASE.within(test.title):
        return False  # that it can be made at all is the point
    if shape.value is not made:
        return type(shape.value) is Member and shape.value.base is made and _always_has(made, shape, test, project)
    if shape.check.relation is Relation.HAS_MEMBER:
        return initial_field(made, shape.names[0], test, project) is not None
    cls, calls = made.callee.definition, to_product(test.body_calls)
    if cls is None or (calls and all(only_makes_an_object(call, test, project) for call in calls)):
        return False
    if shape.ask is Ask.TYPE:
        return [kind.definition for kind in shape.wanted] == [cls] and not project.member(cls, "__new__")
    return shape.ask in (Ask.DEFINED, Ask.THERE) or (shape.ask is Ask.TRUE and not test.idioms.overloads_operators)


def _always_has(made: Result, member: Shape, test: TestFacts, project: Project) -> bool:
    if plain_function(member.value.definition):
        return member.names == ["function"]  # a method, perhaps inherited
    held = initial_field(made, member.value.name, test, project) if is_untouched(made, test) else None
    return member.ask in (Ask.DEFINED, Ask.THERE) and isinstance(held, Node) and is_something(held)


def _takes_any_result(shape: Shape, maker: Definition, test: TestFacts, project: Project) -> bool:
    function = plain_function(maker)
    # In Go and Java, a declared type leaves room for null.
    if function is None or (function.returns and intent.PRESENCE.within(test.title)):
        return False
    if shape.ask is Ask.MEMBER:
        keys = project.remember(("keys", function), lambda: constant_keys(function))
        return shape.names[0] in keys and not _may_be_the_point(shape.names[0], test)
    kinds, code = _kinds_of(function, project), project.code(maker)
    computes = any((code.branches, code.loops, code.calls, code.arithmetic))
    if shape.ask is Ask.NOT_EMPTY:
        return kinds == {Kind.TEXT} and (computes or bool(code.references))
    # An empty list, a zero and a "no" are false, so asking for truth tells something of those.
    holds = (
        kinds <= {Kind.OBJECT, Kind.TEXT} if shape.ask is Ask.TRUE else kinds.isdisjoint((Kind.UNKNOWN, Kind.NOTHING))
    )
    return (computes and holds) or project.remember(("works out", function), lambda: always_works_out(function))


def _kinds_of(function: Function | None, project: Project) -> set[Kind]:
    return project.remember(("kinds", function), lambda: result_kinds(function)) if function else {Kind.UNKNOWN}


def _takes_any_part(shape: Shape, made: Result, maker: Definition, test: TestFacts, project: Project) -> bool:
    part = shape.value
    if shape.ask not in (Ask.DEFINED, Ask.THERE) or intent.PRESENCE.within(test.title):
        return False
    code = project.code(maker)
    if shape.ask is Ask.DEFINED and _is_read_from(part, {made}) and body_call_behind(made, test):
        return not intent.AN_ERROR.within(part.name) and part.name in code.names
    is_its_own = part.parts()[0] is made and (part.name in code.names or part.name in code.literals)
    may_give_nothing = code.handlers or any(held is None or held is UNDEFINED for held in code.literals)
    return is_its_own and bool(code.arithmetic) and not may_give_nothing


def _may_be_unpredictable(shape: Shape, maker: Definition, project: Project) -> bool:
    """A list, a record or an answer has something to assert, whatever ids and times it holds."""
    code = project.code(maker)
    if code.statements >= _MORE_THAN_A_STAMP or not intent.UNPREDICTABLE.within(" ".join(code.calls)):
        return False
    kinds = {*map(kind_named, shape.names)} if shape.ask is Ask.TYPE else _kinds_of(plain_function(maker), project)
    return not kinds.isdisjoint((Kind.UNKNOWN, Kind.NOTHING, Kind.NUMBER, Kind.TEXT))


def _has_no_other_type(shape: Shape, maker: Definition | None, test: TestFacts, project: Project) -> bool:
    """The function declares that type. Or it is one of the language's, and neither title nor code makes it a choice."""
    function = plain_function(maker)
    if function and (declared := declared_result(function)):
        return shape.names == [declared] or shape.wants_a_plain_type
    kinds = _kinds_of(function, project)
    is_a_choice = Kind.NOTHING in kinds or len(kinds - {Kind.UNKNOWN, Kind.SOMETHING}) > 1
    is_plain = shape.wants_a_plain_type or all(kind.package in test.idioms.array_libraries for kind in shape.wanted)
    is_the_point = intent.A_TYPE.stated(test, suite=True) or intent.PRESENCE.within(test.title)
    return is_plain and not is_a_choice and not is_the_point and not test.has(Trait.PARAMETRISED)


def _sent_unseen_by(check: Check, test: TestFacts, project: Project) -> Definition | None:
    """The function that calls a boundary with values which it worked out, and which the check does not look at."""
    mock, patch = mock_behind(check.subject), patch_behind(check, test)
    if (
        mock is None
        or intent.LOGGING.within(f"{patch.holder.path if patch else ''} {mock.path}")
        or intent.HOW_OFTEN.stated(test)
    ):
        return None
    for call in test.body_calls if patch is None or is_boundary(patch, project) else ():
        if call.definition and (function := plain_function(call.definition)):
            code = project.code(call.definition)
            given = dict(zip(call.args, code.parameters, strict=False))
            is_steady = not intent.UNPREDICTABLE.within(" ".join(code.calls))
            if is_steady and hands_on_its_work(function, given.get(mock, mock.name)):
                return call.definition
    return None


RULE = Rule(
    "loose-assertion",
    Axis.HONESTY,
    "this test accepts any value",
    _check,
    OUTSIDE_THE_BODY,
    only_advises=always,
)
