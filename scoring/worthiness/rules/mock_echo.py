"""The test only asserts what it told a mock to return or do, with no product code in between."""

import re
from collections.abc import Iterator

from scoring.facts.events import Call, Check, Effect, Form, Phase, Relation
from scoring.facts.origin import HELPER, MAYBE_PRODUCT, MOCK, OBSERVED, REAL, RECORD, UNKNOWN
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Collection, Member, Mock, Own, Result, ancestry, chain
from scoring.report import Axis, Finding
from scoring.report.prose import say
from scoring.report.scores import Bearing, Reach
from scoring.repository.modules import Definition
from scoring.repository.storage import fields_filled, storage
from scoring.syntax.nodes import Function
from scoring.worthiness.queries import mock_behind
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, finding

_ANY_CALL = re.compile("toHaveBeenCalled|toBeCalled|assert_called")


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    checks = test.real_checks
    if not checks or not test.origin & MOCK or test.has(Trait.TESTS_FRAMEWORK, Trait.SHARED) or test.is_black_box:
        return
    mock = mock_behind(checks[0].subject)
    echoes = all(one.subject.origin & MOCK and not one.origin & REAL and _echoes(one, test) for one in checks)
    echoes = echoes or (all(_hands_back(one, test) for one in checks) and _only_handles_data(test))
    # A pasted copy that only uses a mock is for `tests-library`.
    if echoes and (mock or not test.own_logic) and _involves_a_mock(checks[0], test):
        reason = say(
            "It asserts on {}, a mock, and no product code runs between setting that up and checking it. "
            "Call the code that uses the mock, and assert on what that does.",
            mock.path if mock and mock.path[:1].isidentifier() else (checks[0].subject_site or checks[0].site).text,
        )
        yield finding(test, checks[0], reason)
    elif not test.origin & MAYBE_PRODUCT and (shown := _rendered_stand_in(test)):
        reason = say(
            "It renders {}, which this file replaces with a mock, so it only sees its own stand-in. Render the "
            "real one.",
            shown.path,
        )
        yield finding(test, checks[0], reason)


def _involves_a_mock(check: Check, test: TestFacts) -> bool:
    """An error, or a missing field of a record, may only have a mock nearby."""
    if check.relation is Relation.RAISES:
        return any(type(call.callee) is Mock for call in test.body_calls)
    is_missing = type(check.subject) is Member and type(check.subject.base) is Collection
    return check.form is not Form.THROW and not (is_missing and not check.expected)


def _hands_back(check: Check, test: TestFacts) -> bool:
    """It is about what a mock gave the test itself, which may be one of the product's records or errors."""
    if check.relation is Relation.CALLED:
        return not check.negated and _calls_it_itself(check, test, [])
    answer = next((link for link in chain(check.subject) if type(link) is Result and type(link.callee) is Mock), None)
    is_told = answer is not None and any(stub.mock is answer.callee and stub.phase is Phase.BODY for stub in test.stubs)
    return is_told and not any(value.origin & (UNKNOWN | OBSERVED) for value in check.values)


def _only_handles_data(test: TestFacts) -> bool:
    """Of the product, its body runs only constructors that at most keep a mock, and accessors."""

    def is_plain(call: Call) -> bool:
        if call.definition is None:
            return False
        if any(value.origin & MOCK for value in call.given):
            return _only_keeps_what_it_gets(call.definition, test)
        if any(patch.target.definition in call.definition.members.values() for patch in test.patches):
            return False  # its constructor may wrap the mock, or call it
        kept = storage(call.definition)
        return call.definition.is_class or kept.only_stores or kept.returns_field is not None

    return all(is_plain(call) for call in test.body_calls if _may_act(call, test))


def _only_keeps_what_it_gets(maker: Definition, test: TestFacts) -> bool:
    names = test.site.module.language.constructors
    constructors = [maker.members[name] for name in names if name in maker.members]
    if constructors:
        return all(storage(one).only_stores for one in constructors)
    return type(maker.node) is Function and 0 < len(maker.node.parameters) == len(fields_filled(maker))


def _rendered_stand_in(test: TestFacts) -> Mock | None:
    mocks = (call.callee for call in test.calls if type(call.callee) is Mock and call.anchor)
    own = (mock for mock in mocks if mock.patch and mock.patch.whole_module and type(mock.patch.target) is Own)
    return next(own, None) if Effect.RENDER in test.effects else None


def _echoes(check: Check, test: TestFacts) -> bool:
    acting = [call for call in test.calls if call.order < check.order and _may_act(call, test)]
    if check.relation is Relation.CALLED or check.subject.origin & RECORD:
        return not check.negated and _calls_it_itself(check, test, acting)
    if not acting and not test.origin & HELPER and not any(write.holder.origin & REAL for write in test.writes):
        if any(type(value) is Own for value in check.values):
            return False
        if not test.reached or _is_the_tests_alone(check, test):
            return True
    return _is_the_stubbed_answer(check, acting)


def _is_the_tests_alone(check: Check, test: TestFacts) -> bool:
    """It stands in for nothing, and of the product the test names only classes, as for a `spec`."""
    mocks = [one for one in ancestry(check.subject, limit=20) if type(one) is Mock]
    return not test.patches and not any(one.patch for one in mocks) and all(one.is_class for one in test.reached)


def _calls_it_itself(check: Check, test: TestFacts, acting: list[Call]) -> bool:
    """Set-up elsewhere may have called the mock, so the test must be seen to do so."""
    mock = mock_behind(check.subject)
    if check.relation is Relation.CALLED and any(type(link) is Result for link in chain(check.subject)) and acting:
        return False  # the test only fetched the stand-in that the product had used
    own = [call for call in test.calls if call.callee is mock and not call.deferred and call.anchor]
    own = [call for call in own if call.site.module is test.site.module]  # another file may be what is tested
    # A call of its own that is sure to be made satisfies "was called", whatever came before.
    is_enough = check.relation is Relation.CALLED and _ANY_CALL.fullmatch(check.matcher)
    since = max((call.order for call in own if is_enough and not call.conditional), default=0)
    return bool(own) and not any(call.phase is Phase.BODY and call.order > since for call in acting)


def _is_the_stubbed_answer(check: Check, acting: list[Call]) -> bool:
    behind = ancestry(check.subject, limit=40)
    answer = next((one for one in behind if type(one) is Result and type(one.callee) is Mock), None)
    if answer is None or answer.stub is None or any(call.order > answer.order for call in acting):
        return False
    in_body = [call for call in acting if call.phase is Phase.BODY]
    if any(value.origin & MOCK for call in in_body for value in (call.callee, *call.args)):
        return False  # the product had the mock in hand, and may have put something of its own in it
    return not answer.stub.origin & ~MOCK or not in_body


def _may_act(call: Call, test: TestFacts) -> bool:
    callee = call.callee
    is_active_library = callee.package and callee.package not in test.idioms.passive_packages
    return type(callee) is not Mock and bool(callee.origin & REAL or call.effect or is_active_library)


RULE = Rule(
    "mock-echo",
    Axis.HONESTY,
    "this test only checks its own mock",
    _check,
    OUTSIDE_THE_BODY,
    cannot_fail=True,
    bearing=Bearing(Reach.ONLY_FROM_OUTSIDE),
)
