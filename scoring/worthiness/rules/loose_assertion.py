"""The product works a value out, and the test checks only that there is one, or that it was handed on."""

from collections.abc import Iterator
from dataclasses import replace

from scoring.facts.events import EQUALITIES, Check, Effect, Relation
from scoring.facts.origin import OBSERVED, PRODUCT
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Collection, External, Member, Result, Value, chain, constant, is_computed_by, string_of
from scoring.report import Axis, Finding
from scoring.report.prose import say
from scoring.repository.code import CodeFacts
from scoring.repository.modules import Definition
from scoring.repository.results import (
    Kind,
    always_works_out,
    declared_result,
    hands_on_its_work,
    kind_named,
    plain_function,
    result_kinds,
)
from scoring.syntax.nodes import UNDEFINED, Function
from scoring.syntax.operators import Operator
from scoring.worthiness import intent
from scoring.worthiness.boundaries import is_boundary
from scoring.worthiness.queries import body_call_behind, mock_behind, patch_behind
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, always, finding

_IS_THERE = ((Relation.DEFINED, False), (Relation.NULL, True), (Relation.TRUTHY, False))


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    checks = [_as_a_type_check(check, test) for check in test.real_checks]
    if checks and all(map(_only_asks_for_something, checks)):
        if (loose := _accepting_any(checks, test, context.project)) and not _is_to_get_through(test):
            reason = say(
                "The test checks only that {} is there, or has a type, so any wrong value passes. Assert the value "
                "that you expect.",
                (loose.subject_site or loose.site).text,
            )
            yield finding(test, loose, reason)
    elif len(checks) == 1 and (sender := _sent_unseen_by(checks[0], test, context.project)):
        reason = say(
            "{} works out what it hands to {}, and the test checks only that there was a call, so any wrong value "
            "passes. Assert the arguments.",
            sender.full_name,
            checks[0].subject.path,
        )
        yield finding(test, checks[0], reason)


def _is_to_get_through(test: TestFacts) -> bool:
    return intent.SURVIVES.within(test.title) or intent.NO_ERROR.in_remarks(test)


def _accepting_any(checks: list[Check], test: TestFacts, project: Project) -> Check | None:
    """The first check that tells nothing, where the others tell no more or only ask for members of the same value."""
    loose = [check for check in checks if _tells_nothing(check, test, project)]
    wholes = {_asked_about(check) for check in loose}
    for check in checks:
        read = _asked_about(check)
        is_a_part = type(read) is Member and _is_read_from(read, wholes) and not intent.AN_ERROR.within(read.name)
        if check not in loose and read not in wholes and (not is_a_part or intent.is_named_after(test, read.name)):
            return None
        if check not in loose and check.relation is Relation.INSTANCE and not _wanted_types(check):
            return None  # which class it is may be the decision
    return next(iter(loose), None)


def _is_read_from(part: Value, wholes: set[Value]) -> bool:
    """By name alone: a search or a key may find nothing."""
    return part in wholes or (type(part) is Member and part.key is None and _is_read_from(part.base, wholes))


def _asked_about(check: Check) -> Value:
    return check.subject.parts()[0] if is_computed_by(check.subject, Operator.TYPE_OF) else check.subject


def _wanted_types(check: Check) -> list[str]:
    """The language's own, if the check asks for nothing else."""
    if is_computed_by(check.subject, Operator.TYPE_OF):
        return [name for name in map(string_of, check.expected) if name not in (None, "undefined", "function") and name]
    kinds = [kind for given in check.expected for kind in (given.parts() if type(given) is Collection else [given])]
    return [kind.name for kind in kinds] if all(kind.package == "" for kind in kinds) else []


def _as_a_type_check(check: Check, test: TestFacts) -> Check:
    """`Array.isArray(rows)`, `expect.any(Array)` and `type(rows) is list` ask what `instanceof` does."""
    asked, wanted = check.subject, check.expected[0] if check.expected and check.relation in EQUALITIES else None
    if type(wanted) is Result and wanted.path.endswith(("expect.any()", "expect.anything()")):
        return replace(check, relation=Relation.INSTANCE if wanted.args else Relation.DEFINED, expected=wanted.args)
    if wanted is not None and type(asked) is Result and asked.path == "type()" and asked.args:
        return (
            replace(check, relation=Relation.INSTANCE, subject=asked.args[0])
            if wanted.package == "" and type(wanted) is External
            else check
        )
    if type(asked) is not Result or not asked.args or not test.idioms.asks_the_kind.fullmatch(asked.callee.path):
        return check
    is_affirmed = check.relation is Relation.TRUTHY or list(map(constant, check.expected)) == [True]
    kind = External(asked.callee.path.partition(".")[0], "")
    return replace(check, relation=Relation.INSTANCE, subject=asked.args[0], expected=[kind]) if is_affirmed else check


def _only_asks_for_something(check: Check) -> bool:
    if check.relation is Relation.INSTANCE or is_computed_by(check.subject, Operator.TYPE_OF):
        return not check.negated
    return (check.relation, check.negated) in _IS_THERE or _is_not_negative(check)


def _is_not_negative(check: Check) -> bool:
    return check.relation is Relation.AT_LEAST and not check.negated and list(map(constant, check.expected)) == [0]


def _tells_nothing(check: Check, test: TestFacts, project: Project) -> bool:
    subject = _asked_about(check)
    made = next((link for link in chain(subject) if type(link) is Result), None)
    if type(made) is not Result or not subject.origin & (PRODUCT | OBSERVED):
        return False
    if intent.UNPREDICTABLE.within(subject.name):
        return False
    if _is_not_negative(check):
        return intent.COUNTS.within(subject.name) and not intent.A_RANGE.stated(test)
    if not check.expected and (call := body_call_behind(made, test)) and call.effect is Effect.HTTP:
        return _is_any_response(subject, made)
    return _takes_any_result(check, made, test, project)


def _is_any_response(subject: Value, response: Result) -> bool:
    """An error is a response too, and has a status."""
    is_its_status = type(subject) is Member and subject.base is response and subject.name.startswith("status")
    return subject is response or is_its_status


def _takes_any_result(check: Check, made: Result, test: TestFacts, project: Project) -> bool:
    maker, is_whole = made.callee.definition, made is _asked_about(check)
    if maker is not None and maker.is_class and is_whole:
        return _takes_any_object(check, made, test)
    if maker is not None and _may_be_unpredictable(check, maker, project):
        return False
    function = plain_function(maker)
    if check.expected:
        return _has_no_other_type(check, test, function if is_whole else None)
    if maker is None or function is None or intent.PRESENCE.within(test.title):
        return False
    code = project.code(maker)
    if not is_whole:
        return _is_a_part_that_it_works_out(check, made, code)
    computes = any((code.branches, code.loops, code.calls, code.arithmetic))
    return always_works_out(function) or (computes and _is_never_nothing(check, function))


def _takes_any_object(check: Check, made: Result, test: TestFacts) -> bool:
    is_its_class = [kind.definition for kind in check.expected] in ([], [made.callee.definition])
    is_the_point = body_call_behind(made, test) is not None and intent.PRESENCE.within(test.title)
    return is_its_class and intent.promises_an_outcome(test) and not is_the_point


def _is_a_part_that_it_works_out(check: Check, made: Result, code: CodeFacts) -> bool:
    part = _asked_about(check)
    is_its_own = part.parts()[0] is made and (part.name in code.names or part.name in code.literals)
    may_give_nothing = code.handlers or any(held is None or held is UNDEFINED for held in code.literals)
    return is_its_own and bool(code.arithmetic) and not may_give_nothing and check.relation is not Relation.TRUTHY


def _may_be_unpredictable(check: Check, maker: Definition, project: Project) -> bool:
    """A list, a record or an answer has something to assert, whatever ids and times it holds."""
    function = plain_function(maker)
    kinds = (
        {*map(kind_named, _wanted_types(check))} if check.expected else result_kinds(function) if function else set()
    )
    is_structured = bool(kinds) and kinds <= {Kind.LIST, Kind.MAP, Kind.ANSWER}
    return not is_structured and intent.UNPREDICTABLE.within(" ".join(project.code(maker).calls))


def _is_never_nothing(check: Check, function: Function) -> bool:
    """An empty list, a zero and a "no" are false, so asking for truth tells something of those."""
    kinds = result_kinds(function)
    if check.relation is Relation.TRUTHY:
        return kinds <= {Kind.OBJECT, Kind.TEXT}
    return kinds.isdisjoint((Kind.UNKNOWN, Kind.NOTHING))


def _has_no_other_type(check: Check, test: TestFacts, function: Function | None) -> bool:
    """The function declares that type. Or it is one of the language's, and neither title nor code makes it a choice."""
    names = [string_of(kind) or kind.name for kind in check.expected]
    kinds = result_kinds(function) if function else {Kind.UNKNOWN}
    if function and (declared := declared_result(function)) and not intent.PRESENCE.within(test.title):
        return names == [declared] or kinds == set(map(kind_named, names))
    is_a_choice = Kind.NOTHING in kinds or len(kinds - {Kind.UNKNOWN, Kind.SOMETHING}) > 1
    is_plain = any(kind_named(name) is not Kind.UNKNOWN for name in _wanted_types(check))
    is_plain = is_plain or all(kind.package in test.idioms.array_libraries for kind in check.expected)
    is_the_point = intent.A_TYPE.stated(test, suite=True) or intent.PRESENCE.within(test.title)
    return is_plain and not is_a_choice and not is_the_point and not test.has(Trait.PARAMETRISED)


def _sent_unseen_by(check: Check, test: TestFacts, project: Project) -> Definition | None:
    """The function that calls a boundary with values which it worked out, and which the check does not look at."""
    if check.relation is not Relation.CALLED or check.negated or not _only_counts(check):
        return None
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


def _only_counts(check: Check) -> bool:
    return not intent.ABOUT_ARGUMENTS.within(f"{check.matcher} {check.subject.name}")


RULE = Rule(
    "loose-assertion",
    Axis.HONESTY,
    "this test accepts any value",
    _check,
    OUTSIDE_THE_BODY,
    only_advises=always,
)
