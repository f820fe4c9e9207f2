"""Which of a test's requests it is about. The others only set its scene: they install, sign in and make data."""

from collections.abc import Container, Sequence

from scoring.facts.events import BLACK_BOX, Call, Check, Effect, Phase
from scoring.facts.origin import OBSERVED, PRODUCT
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.facts.values import Mock, Result, ancestry, chain
from scoring.usefulness import vocabulary as v
from scoring.usefulness.endpoints import VISIT, Endpoint, Request, is_staged, operations_of, requests_of
from scoring.usefulness.expectation import expects_a_refusal


def aimed_requests(test: TestFacts, checks: Sequence[Check], speaks_graphql: bool) -> list[Request]:
    if speaks_graphql and (operations := operations_of(test)):
        return operations
    answered = _answered(checks)
    if not answered and not (test.is_black_box and acts_from_outside(test)):
        return []
    every = requests_of(test, answered)
    in_body = [request for request in every if request.call.phase is Phase.BODY]
    if Effect.BROWSER in test.effects:
        entrances = {each.call.anchor for each in every if _signs_in(each) and each.endpoint.writes}
        aimed = [each for each in in_body or every if _is_own(each) or not _sets_the_scene(each, entrances)] or in_body
    else:
        aimed = _written_or_checked(test, every, checks) or _last_made(test, in_body or every)
    first_of_each: dict[Endpoint, Request] = {}
    for request in aimed:
        first_of_each.setdefault(request.endpoint, request)
    return list(first_of_each.values())


def acts_from_outside(test: TestFacts) -> bool:
    """A sign-in or a migration in its set-up does not make a black box of a test that calls the product itself."""
    own = (call for call in test.body_calls if call.callee.origin == PRODUCT and not v.LOOKUPS.within(call.callee.name))
    calls = test.body_calls if any(own) and not any(one.origin & OBSERVED for one in test.live_checks) else test.calls
    return any(call.effect in BLACK_BOX and not is_staged(call) for call in calls)


def _answered(checks: Sequence[Check]) -> set[int]:
    """The calls whose result has a status that is checked."""
    statuses = [check.subject for check in checks if check.subject.name in v.STATUS_FIELDS]
    calls = [link for status in statuses for link in chain(status) if type(link) is Result]
    return {call.order for call in calls if call.callee.definition is None and not isinstance(call.callee, Mock)}


def is_entrance(text: str) -> bool:
    return v.ENTRANCES.within(text)


def _signs_in(request: Request) -> bool:
    return is_entrance(str(request.endpoint))


def _is_own(request: Request) -> bool:
    return request.call.anchor is request.site


def _sets_the_scene(request: Request, entrances: Container[Site | None]) -> bool:
    return _signs_in(request) or (request.call.anchor in entrances and request.endpoint.method != VISIT)


def outcome_checks(test: TestFacts, checks: Sequence[Check], requests: Sequence[Request]) -> list[Check]:
    """What a helper checks while it sets the scene, or before its own last request, says nothing of the outcome.

    Where helpers make every check, one that expects a refusal counts wherever it stands.
    """
    start = min((request.call.order for request in requests), default=0)
    delegates = not any(check.direct for check in checks)
    last = {call.anchor and call.anchor.node: call.order for call in test.body_calls if call.effect is Effect.HTTP}
    return [
        check
        for check in checks
        if check.direct
        or check.order >= max(start, last.get(check.anchor and check.anchor.node, 0))
        or (delegates and expects_a_refusal(check))
    ]


def _written_or_checked(test: TestFacts, requests: list[Request], checks: Sequence[Check]) -> list[Request]:
    orders, checked = {request.call.order for request in requests}, set[int]()
    is_in_doubt = len(requests) > 1 or not all(map(_is_own, requests))
    for check in [check for check in checks if check.direct] if is_in_doubt else ():
        # Of the responses that a value came from, the earlier ones only supplied an id or a token.
        sources = [link.order for link in ancestry(check.subject, limit=40) if type(link) is Result]
        if sent := orders.intersection(sources):
            checked.add(max(sent))
    written = [each for each in requests if _is_own(each) or each.call.order in checked]
    if any(request.call.phase is Phase.BODY for request in written) or not _product_calls(test):
        return [each for each in written if each.call.order in checked or not _signs_in(each)] or written
    return []


def _last_made(test: TestFacts, requests: list[Request]) -> list[Request]:
    """Those of the last helper that makes any, unless the test goes on to call the product itself."""
    if not requests or any(call.order > requests[-1].call.order for call in _product_calls(test)):
        return []
    last = requests[-1].call
    if last.phase is not Phase.BODY:
        return [request for request in requests[-1:] if not _signs_in(request)]
    made = [request for request in requests if request.call.anchor is last.anchor]
    return [request for request in made if not _signs_in(request)] or made


def _product_calls(test: TestFacts) -> list[Call]:
    """Reading a row back, to see what a request did, is none."""
    return [
        call
        for call in test.body_calls
        if call.definition and call.definition.is_function and test.site.holds(call.site)
        if not (call.definition.owner and v.LOOKUPS.within(call.definition.name))
    ]
