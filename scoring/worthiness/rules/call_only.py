"""Its only assertions are that a collaborator inside the project, which the test replaced, was called."""

from collections.abc import Iterator

from scoring.facts.events import Check, Relation
from scoring.facts.origin import PRODUCT
from scoring.facts.tests import TestFacts
from scoring.facts.values import Patch, Result, ancestry
from scoring.report import Axis, Finding
from scoring.report.prose import say
from scoring.worthiness.boundaries import is_boundary
from scoring.worthiness.queries import mock_behind, patch_behind
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, always, finding

_MORE_THAN_A_WRAPPER = 12  # statements


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    checks = test.real_checks
    if not checks or checks[0].relation is not Relation.CALLED or not test.origin & PRODUCT:
        return
    # That something was not called is often all there is to see of a guard or a cache.
    if any(one.relation is not Relation.CALLED or one.negated for one in checks):
        return
    patches = [patch for one in checks if (patch := patch_behind(one, test)) and _is_inside(patch, one, context)]
    if len(patches) == len(checks) and not any(_was_handed_in(patch, test) for patch in patches):
        reason = say(
            "It only checks that {} was called, a part of this project that the test replaced. That passes when the "
            "outcome is wrong, and fails on a harmless refactoring. Assert the result, or the effect that a caller "
            "sees.",
            patches[0].target.path,
        )
        yield finding(test, checks[0], reason, citations=[patches[0].site.evidence])


def _was_handed_in(patch: Patch, test: TestFacts) -> bool:
    calls = (call for call in test.calls if call.effect is None and call.callee.origin & PRODUCT)
    return type(patch.holder) is Result and any(patch.holder in ancestry(*call.given, limit=20) for call in calls)


def _is_inside(patch: Patch, check: Check, context: Context) -> bool:
    definition = patch.target.definition
    if definition is None or not definition.is_function or mock_behind(check.subject) is not patch.mock:
        return False
    # Code with much logic of its own is no mere wrapper of the database or the network that it ends at.
    is_large = context.project.code(definition).statements >= _MORE_THAN_A_WRAPPER
    return not is_boundary(patch, context.project, through_code=bool(check.expected) or not is_large)


RULE = Rule(
    "call-only",
    Axis.HONESTY,
    "this test only checks that an internal call happened",
    _check,
    OUTSIDE_THE_BODY,
    only_advises=always,
)
