"""What kind of case a test tries. Its title and its place may claim one, and count only where code bears them out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scoring.facts.events import Effect
from scoring.facts.values import ancestry, constant, string_of
from scoring.report.prose import Prose, say
from scoring.syntax.nodes import UNDEFINED
from scoring.usefulness import vocabulary as v
from scoring.usefulness import weights as w
from scoring.usefulness.exercise import Exercise
from scoring.usefulness.expectation import Outcome, finds_nothing
from scoring.usefulness.footprint import Footprint
from scoring.usefulness.terms import Lexicon
from scoring.usefulness.wording import Wording, wording_of


class Sign(NamedTuple):
    weight: w.Weight
    reason: Prose


class Case(NamedTuple):
    exercise: Exercise
    subjects: Sequence[Footprint]
    signs: Sequence[Sign]
    wording: Wording
    points: w.Weight  # of its scene, its signs and its words
    is_slight: bool  # something other than its brevity, or the mere words of a title, speaks against it


KEEPS_OUT = Sign(w.KEEPS_OUT, say("the test is about who or what is trusted, and expects a no"))
FROM_OUTSIDE = Sign(w.FROM_OUTSIDE, say("it runs the product from outside"))
_SHARED_CHECKS = Sign(w.SHARED_CHECKS, say("a helper checks more than the test shows"))
_EDGE = Sign(w.EDGE_CASE, say("the test tries only a failure or an empty case"))
_LOOKS = Sign(w.LOOKS, say("the test is about what is shown or logged"))

_CLAIMS = Lexicon((v.WHO_ASKS, v.LOOKS, v.LOGGED_IN, v.EDGE_CASES))


def case_of(exercise: Exercise, subjects: Sequence[Footprint]) -> Case:
    signs, wording = list(_signs(exercise, subjects)), wording_of(exercise, subjects)
    shown = [wording.of_code, *[sign.weight for sign in signs]]
    points = w.Weight(*map(sum, zip(exercise.scene.weight, wording.of_claims, *shown, strict=True)))
    return Case(exercise, subjects, signs, wording, points, sum([each.impact for each in shown]) < w.SLIGHT_BELOW)


def _signs(exercise: Exercise, subjects: Sequence[Footprint]) -> Iterator[Sign]:
    claims = _CLAIMS.found_in(exercise.test.title)
    is_on_screen = Effect.RENDER in exercise.test.effects or exercise.is_about_an_interface
    is_refused = exercise.expectation.outcome is Outcome.REFUSAL
    if not is_on_screen and (is_refused or (v.WHO_ASKS in claims and _expects_a_no(exercise))):
        yield KEEPS_OUT
    if v.LOOKS in claims and v.LOGGED_IN not in claims and (is_on_screen or _checks_looks(exercise, subjects)):
        yield _LOOKS
    if v.EDGE_CASES in claims and _tries_an_edge(exercise):
        yield _EDGE
    if not all(check.direct for check in exercise.checks):
        yield _SHARED_CHECKS
    if exercise.is_black_box:
        yield FROM_OUTSIDE


def _checks_looks(exercise: Exercise, subjects: Sequence[Footprint]) -> bool:
    if exercise.is_black_box or any(subject.once(_shows_something) for subject in subjects):
        return True
    return any(v.LOOKS.within(check.subject.path[-40:]) for check in exercise.checks)


def _shows_something(subject: Footprint) -> bool:
    return any(map(v.LOOKS.within, (subject.name, *subject.names)))


def _expects_a_no(exercise: Exercise) -> bool:
    fails = exercise.expectation.outcome is not Outcome.SUCCESS
    return fails or any(check.negated or finds_nothing(check) for check in exercise.checks)


def _tries_an_edge(exercise: Exercise) -> bool:
    if _expects_a_no(exercise):
        return True
    values = [value for call in exercise.written for value in call.given]
    values += [value for check in exercise.checks for value in check.expected]
    return any(
        constant(value) in (None, UNDEFINED, "", [], {}) or v.EDGE_CASES.within((string_of(value) or value.name)[:80])
        for value in ancestry(*values, limit=30)
    )
