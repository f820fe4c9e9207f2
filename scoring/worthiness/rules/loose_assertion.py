"""The product works a value out, and the test checks only that there is one, or that it was handed on."""

from collections.abc import Iterator

from scoring.facts.events import Check, Effect
from scoring.facts.origin import OBSERVED, PRODUCT
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import Computed, constant, is_computed_by
from scoring.report import Axis, Finding
from scoring.report.prose import Prose, say
from scoring.repository.modules import Definition
from scoring.repository.results import hands_on_its_work, plain_function
from scoring.syntax.operators import Operator
from scoring.worthiness import intent
from scoring.worthiness.boundaries import is_boundary
from scoring.worthiness.dodging import behind_an_if
from scoring.worthiness.queries import mock_behind, patch_behind
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, always, finding
from scoring.worthiness.rules import type_only
from scoring.worthiness.shapes import Ask, Shape, shape_of
from scoring.worthiness.telling import Tells, what_it_tells

_ASKS = {Ask.SOME: "is above zero", Ask.NOT_NEGATIVE: "is not negative", Ask.MEMBER: "has certain keys"}


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    shapes, loose = _shapes(test), list[Shape]()
    for shape in shapes:
        tells = _weigh(shape, shapes, test, context.project)
        if tells is Tells.THE_OUTCOME:
            return
        if tells is Tells.TOO_LITTLE:
            loose.append(shape)
    if loose and not _is_to_get_through(loose[0], test) and not any(type_only.RULE.check(test, context)):
        yield finding(test, loose[0].check, _explain(loose[0], test, context.project))


def _weigh(shape: Shape, shapes: list[Shape], test: TestFacts, project: Project) -> Tells:
    if shape.ask is Ask.NO_ERROR:
        runs_the_product = shape.value.origin & (PRODUCT | OBSERVED)
        is_loose = runs_the_product and intent.promises_an_outcome(test) and not _may_only_be_accepted(test)
        return Tells.TOO_LITTLE if is_loose else Tells.NOTHING
    if shape.ask is not Ask.A_CALL:
        return what_it_tells(shape, shapes, test, project)
    if _sent_unseen_by(shape.check, test, project):
        return Tells.TOO_LITTLE
    others = (one.check for one in shapes if one.ask is Ask.A_CALL and one is not shape)
    return Tells.NOTHING if any(_sent_unseen_by(check, test, project) for check in others) else Tells.THE_OUTCOME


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
        f"The test checks only that {{}} {_ASKS.get(loose.ask, 'is there, or has a type')}, so any wrong value passes. "
        "Assert the value that you expect.",
        loose.text,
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


def _is_to_get_through(loose: Shape, test: TestFacts) -> bool:
    if loose.ask is Ask.A_CALL:
        return False
    return intent.GETS_THROUGH.within(test.title) or intent.NO_ERROR.in_remarks(test)


def _may_only_be_accepted(test: TestFacts) -> bool:
    """A validator, a parser and a command answer by throwing."""
    answers = (one.effect is Effect.PROCESS or intent.leads_with_a_check(one.callee.name) for one in test.body_calls)
    return any(answers) or intent.says_it_survives(test)


def _sent_unseen_by(check: Check, test: TestFacts, project: Project) -> Definition | None:
    """The function that calls a boundary with values which it worked out, and which the check does not look at."""
    mock, patch = mock_behind(check.subject), patch_behind(check, test)
    if (
        mock is None
        or intent.LOGGING.within(f"{patch.holder.path if patch else ''} {mock.path}")
        or intent.HOW_OFTEN.stated(test)
        or any(constant(count) != 1 for count in check.expected)  # how many there are is an outcome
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
