"""The product works a value out, and the test checks only that there is one."""

from collections.abc import Iterator

from scoring.facts.events import Check, Relation
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import Member, Result, is_computed_by
from scoring.report import Axis, Finding
from scoring.report.prose import say
from scoring.repository.modules import Definition
from scoring.syntax.nodes import UNDEFINED
from scoring.syntax.operators import Operator
from scoring.worthiness import intent
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, always, finding


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    checks = test.real_checks
    if not checks or not all(map(_only_asks_for_something, checks)):
        return
    makers = [_worked_out_by(check, context.project) for check in checks]
    if makers[0] and all(makers) and not intent.PRESENCE.stated(test) and not intent.says_it_survives(test):
        reason = say(
            "{} works a value out, and the test checks only that there is one, so any wrong value passes. Assert the "
            "value that you expect.",
            makers[0].full_name,
        )
        yield finding(test, checks[0], reason)


def _only_asks_for_something(check: Check) -> bool:
    if check.relation is Relation.INSTANCE:
        return not check.negated and [kind.package for kind in check.expected] == [""]
    if is_computed_by(check.subject, Operator.TYPE_OF):
        return not check.negated
    return (check.relation, check.negated) in ((Relation.DEFINED, False), (Relation.NULL, True))


def _worked_out_by(check: Check, project: Project) -> Definition | None:
    """A function that does sums, never gives nothing, and gives the same each time."""
    subject = check.subject.parts()[0] if is_computed_by(check.subject, Operator.TYPE_OF) else check.subject
    made = subject.base if type(subject) is Member else subject
    function = made.callee.definition if type(made) is Result else None
    if function is None or not function.is_function:
        return None
    code = project.code(function)
    may_give_nothing = code.handlers or any(held is None or held is UNDEFINED for held in code.literals)
    is_its_own = made is subject or subject.name in code.names or subject.name in code.literals
    is_steady = not intent.UNPREDICTABLE.within(" ".join((function.name, subject.name, *code.calls)))
    return (
        function
        if code.returns_value and code.arithmetic and is_its_own and is_steady and not may_give_nothing
        else None
    )


RULE = Rule(
    "loose-assertion",
    Axis.HONESTY,
    "this test accepts any value",
    _check,
    OUTSIDE_THE_BODY,
    only_advises=always,
)
