"""REVIEW's question: does an end-to-end test already cover this? Without proof, the answer is no."""

import re
from collections.abc import Callable
from functools import partial

from scoring.common.words import stems
from scoring.facts.events import Relation
from scoring.facts.tests import TestFacts, Trait
from scoring.report.scores import Cover
from scoring.usefulness import vocabulary as v
from scoring.usefulness.clients import FAKES_THE_SERVER
from scoring.usefulness.end_to_end import files_that_mention, is_end_to_end
from scoring.usefulness.endpoints import RUN, VISIT, Endpoint, Request
from scoring.usefulness.exercise import Exercise
from scoring.usefulness.expectation import Outcome
from scoring.usefulness.footprint import Footprint
from scoring.usefulness.handlers import handler_of, route_of_file
from scoring.usefulness.routes import decorated_routes


def find_cover(exercise: Exercise, stands: Callable[[TestFacts], bool]) -> Cover | None:
    test, project = exercise.test, exercise.project
    # Two end-to-end tests must never excuse each other, and one run does not stand for a table of cases.
    if is_end_to_end(test.file) or test.has(Trait.SKIPPED, Trait.PARAMETRISED):
        return None
    key = _key(exercise)
    texts = exercise.sought_texts if not exercise.requests and key and exercise.subjects[0].is_interface else None
    if not key or texts == frozenset():
        return None
    for path in files_that_mention(key, texts or frozenset(), project):
        for candidate in project.tests(path):
            other = project.about(path, ("witness", candidate), partial(_witness, candidate, exercise))
            if other and (request := _proof(exercise, other, key)) and stands(candidate):
                site = request.site if request.site.file == path else candidate.site
                return Cover(path, candidate.full_name, site.line, site.evidence.quote)
    return None


def _key(exercise: Exercise) -> tuple[str, ...]:
    """The words that a covering test's route or command would hold, in order."""
    if exercise.requests:
        return stems(" ".join(exercise.requests[-1].endpoint.words[-1:]))
    if not exercise.subjects:
        return ()
    subject = exercise.subjects[0]
    declared = decorated_routes(subject.definition)
    route = declared[0] if declared else Endpoint("", route_of_file(subject.definition.file) or ())
    return stems(route.words[-1]) if route.words else _name_words(subject)


def _name_words(subject: Footprint) -> tuple[str, ...]:
    return tuple(word for word in stems(subject.definition.name) if not v.LAYOUT.within(word))


def _witness(test: TestFacts, asking: Exercise) -> Exercise | None:
    """A test can vouch for another when it runs, drives the real product, and checks something that could fail."""
    if not test.counts or test.shadowed_by or not test.is_black_box:
        return None
    if test.patches or any(re.search(FAKES_THE_SERVER, call.callee.path) for call in test.calls):
        return None
    if any(check.flaw for check in test.checks):
        return None
    can_fail = any(
        check.certainty is None and not check.guards and check.relation is not Relation.FINDS and check.origin
        for check in test.live_checks
    )
    return Exercise(test, asking.project) if can_fail else None


def _proof(exercise: Exercise, other: Exercise, key: tuple[str, ...]) -> Request | None:
    ours, theirs = exercise.expectation, other.expectation
    # A test that checks no status still stands for a plain success.
    if ours.outcome is not theirs.outcome or not ours.statuses <= (theirs.statuses or {200, 201, 204}):
        return None
    if ours.outcome is not Outcome.SUCCESS and not (ours.statuses & theirs.statuses or ours.texts & theirs.texts):
        return None
    if exercise.requests:
        proofs = [_same_route(request.endpoint, other) for request in exercise.requests]
        return proofs[-1] if all(proofs) else None
    near = (request for request in other.requests if set(key) <= set(stems(" ".join(request.endpoint.words))))
    return next((request for request in near if _leads_to(request.endpoint, exercise, other)), None)


def _same_route(ours: Endpoint, other: Exercise) -> Request | None:
    def is_same(theirs: Endpoint) -> bool:
        # A command that is run in process lacks the program's name.
        shapes = (theirs.segments, theirs.segments[1:]) if ours.method == RUN else (theirs.segments,)
        return theirs.method == ours.method and ours.segments in shapes

    return next((request for request in other.requests if is_same(request.endpoint)), None)


def _leads_to(endpoint: Endpoint, exercise: Exercise, other: Exercise) -> bool:
    subject, project = exercise.subjects[0], exercise.project
    if subject.is_interface:
        # A screen has many states, so the other test must look for all the text that this one does.
        same_state = exercise.sought_texts <= other.sought_texts and len(other.actions) >= len(exercise.actions)
        return endpoint.method == VISIT and same_state
    handler = handler_of(endpoint, project, other.test.file)
    if handler is None or (endpoint.method == VISIT and not other.actions):
        return False
    # The key made sure that a subject which is not the handler is named after the route.
    is_used = _name_words(subject) == _key(exercise) and subject.definition in project.references(handler)[0]
    return handler is subject.definition or is_used
