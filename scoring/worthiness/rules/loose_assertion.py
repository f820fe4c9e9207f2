"""The product works a value out, and the test checks only that there is one, or that it was handed on."""

from collections.abc import Iterator
from dataclasses import replace

from scoring.facts.events import Check, Relation
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import External, Member, Result, constant, is_computed_by, string_of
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
from scoring.worthiness.queries import mock_behind, patch_behind
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, always, finding

_IS_THERE = ((Relation.DEFINED, False), (Relation.NULL, True), (Relation.TRUTHY, False))


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    checks = [_as_a_type_check(check, test) for check in test.real_checks]
    if checks and all(map(_only_asks_for_something, checks)):
        makers = [_worked_out_by(check, context.project) for check in checks]
        if makers[0] and all(makers) and not _is_the_point(test):
            reason = say(
                "{} works a value out, and the test checks only that there is one, so any wrong value passes. Assert "
                "the value that you expect.",
                makers[0].full_name,
            )
            yield finding(test, checks[0], reason)
    elif len(checks) == 1 and (sender := _sent_unseen_by(checks[0], test, context.project)):
        reason = say(
            "{} works out what it hands to {}, and the test checks only that there was a call, so any wrong value "
            "passes. Assert the arguments.",
            sender.full_name,
            checks[0].subject.path,
        )
        yield finding(test, checks[0], reason)


def _is_the_point(test: TestFacts) -> bool:
    return intent.PRESENCE.within(test.title) or intent.SURVIVES.within(test.title) or intent.NO_ERROR.in_remarks(test)


def _as_a_type_check(check: Check, test: TestFacts) -> Check:
    """`Array.isArray(rows)` asks what `rows instanceof Array` does."""
    asked = check.subject
    if type(asked) is not Result or not asked.args or not test.idioms.asks_the_kind.fullmatch(asked.callee.path):
        return check
    is_affirmed = check.relation is Relation.TRUTHY or list(map(constant, check.expected)) == [True]
    kind = External(asked.callee.path.partition(".")[0], "")
    return replace(check, relation=Relation.INSTANCE, subject=asked.args[0], expected=[kind]) if is_affirmed else check


def _only_asks_for_something(check: Check) -> bool:
    if check.relation is Relation.INSTANCE or is_computed_by(check.subject, Operator.TYPE_OF):
        return not check.negated
    return (check.relation, check.negated) in _IS_THERE


def _worked_out_by(check: Check, project: Project) -> Definition | None:
    """A function that works its result out, never gives nothing, and gives the same each time."""
    subject = check.subject.parts()[0] if is_computed_by(check.subject, Operator.TYPE_OF) else check.subject
    made = subject.base if type(subject) is Member else subject
    definition = made.callee.definition if type(made) is Result else None
    if definition is None or not definition.is_function or (function := plain_function(definition)) is None:
        return None
    code = project.code(definition)
    is_its_own = made is subject or subject.name in code.names or subject.name in code.literals
    if not is_its_own or intent.UNPREDICTABLE.within(" ".join((definition.name, subject.name, *code.calls))):
        return None
    return definition if _is_no_news(check, function, code, is_whole=made is subject) else None


def _is_no_news(check: Check, function: Function, code: CodeFacts, *, is_whole: bool) -> bool:
    """Whether the function's code already shows what the check asks of its result, or of a member of that."""
    decides = code.branches or code.loops
    if is_whole and (decides or code.calls or code.arithmetic) and _is_given(check, function):
        return True
    if check.relation is Relation.INSTANCE and [kind.package for kind in check.expected] != [""]:
        return False
    if is_whole and always_works_out(function):
        return True
    may_give_nothing = code.handlers or any(held is None or held is UNDEFINED for held in code.literals)
    may_be_an_answer = check.relation is Relation.TRUTHY
    return bool(code.returns_value and code.arithmetic) and not (may_give_nothing or may_be_an_answer)


def _is_given(check: Check, function: Function) -> bool:
    """Whether all that the function can give passes the check. An empty value is false in any type."""
    kinds = result_kinds(function)
    if check.relation is Relation.INSTANCE or is_computed_by(check.subject, Operator.TYPE_OF):
        wanted = [string_of(kind) or kind.name for kind in check.expected]
        return wanted == [declared_result(function)] != [""] or kinds == set(map(kind_named, wanted)) != {Kind.UNKNOWN}
    if check.relation is Relation.TRUTHY:
        return False
    return kinds.isdisjoint((Kind.UNKNOWN, Kind.NOTHING))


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
