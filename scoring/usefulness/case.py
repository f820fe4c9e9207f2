"""What kind of case a test tries. Its title and its place may claim one, and count only where code bears them out."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from scoring.facts.events import EQUALITIES, Effect
from scoring.facts.values import Result, ancestry, constant, string_of
from scoring.report.prose import Prose, say
from scoring.syntax.nodes import UNDEFINED
from scoring.usefulness import vocabulary as v
from scoring.usefulness import weights as w
from scoring.usefulness.exercise import Exercise
from scoring.usefulness.expectation import Outcome, finds_nothing
from scoring.usefulness.footprint import Footprint
from scoring.usefulness.terms import Lexicon, Terms
from scoring.usefulness.topics import mentions, place_of, telling_names


class Sign(NamedTuple):
    weight: w.Weight
    reason: Prose
    most: int = 4  # the impact that it can raise a test to


class Case(NamedTuple):
    exercise: Exercise
    subjects: Sequence[Footprint]
    signs: Sequence[Sign]

    @property
    def is_slight(self) -> bool:
        """Something other than its brevity speaks against it."""
        return any(sign.weight.impact < 0 for sign in self.signs)


_KEEPS_OUT = Sign(w.KEEPS_OUT, say("the test is about who or what is trusted, and expects a no"), most=5)
_TURNS_AWAY = Sign(w.TURNS_AWAY, say("the test is about what is allowed or turned away"))
_CHANGES = Sign(w.CHANGES, say("it changes something"))
_DECIDES = Sign(w.DECIDES, say("other code relies on its verdict"))
_ALGORITHM = Sign(w.ALGORITHM, say("it parses, searches or computes"))
_TANGLE = Sign(w.TANGLE, say("the case turns on timing, repetition or precision"))
FROM_OUTSIDE = Sign(w.FROM_OUTSIDE, say("it runs the product from outside"))
_EDGE = Sign(w.EDGE_CASE, say("the test tries only a failure or an empty case"))
_LOOKS = Sign(w.LOOKS, say("the test is about what is shown or logged"))
_MARKUP = Sign(w.MARKUP, say("the test checks classes, styles or attributes"))
_PERIPHERY = Sign(w.PERIPHERY, say("it is tooling, logging or documentation"))
_DECLARED = Sign(w.DECLARED, say("the test is about fields, types or defaults"))

_CLAIMS = Lexicon((v.TURNING_AWAY, v.WHO_ASKS, v.LOOKS, v.LOGGED_IN, v.DECLARED, v.TANGLES, v.EDGE_CASES))


def case_of(exercise: Exercise, subjects: Sequence[Footprint]) -> Case:
    test = exercise.test
    claims, signs = _CLAIMS.found_in(test.title), _themes(exercise, subjects)
    is_on_screen = Effect.RENDER in test.effects or exercise.is_about_an_interface
    signs += _of_the_stakes(exercise, claims, signs, is_on_screen)
    signs += _of_the_surface(exercise, subjects, claims, is_on_screen)
    signs += _of_the_work(exercise, subjects, claims)
    return Case(exercise, subjects, signs + [FROM_OUTSIDE] * exercise.is_black_box)


def _themes(exercise: Exercise, subjects: Sequence[Footprint]) -> list[Sign]:
    """Topics that the test's title or its place names, in a field that the code speaks of too."""
    test, signs = exercise.test, list[Sign]()
    in_title, in_place = _fields_of(test.title), _fields_of(test.file, *test.suite)
    if not in_title and not in_place:
        return signs
    names = [name for subject in subjects for name in subject.once(_telling)]
    names += [str(request.endpoint) for request in exercise.requests]
    names += [call.callee.name for call in exercise.written] + [check.subject.name for check in exercise.checks]
    in_code = [(is_sure, topic, name) for name in names for topic, is_sure in mentions(name).items()]
    for fields, weight in ((in_title, w.THEME_IN_TITLE), (in_place, w.THEME)):
        if borne_out := [each for each in in_code if each[1].field in fields]:
            _, topic, name = max(borne_out, key=itemgetter(0))
            signs.append(Sign(weight, say(f"the test is about code that {topic.does} ({{}})", name), topic.impact))
    return signs


@lru_cache(maxsize=256)
def _fields_of(*texts: str) -> set[str]:
    return {topic.field for text in texts for topic, is_sure in mentions(text).items() if is_sure}


def _telling(subject: Footprint) -> list[str]:
    """For each topic, the first name that surely speaks of it and the first that hints at it."""
    first: dict[object, str] = {}
    for name in (subject.name, *subject.once(telling_names), place_of(subject)):
        for mention in mentions(name).items():
            first.setdefault(mention, name)
    return list(first.values())


def _of_the_stakes(exercise: Exercise, claims: set[Terms], themes: list[Sign], is_on_screen: bool) -> list[Sign]:
    signs = []
    is_refused = exercise.expectation.outcome is Outcome.REFUSAL
    if not is_on_screen and (is_refused or (v.WHO_ASKS in claims and _expects_a_no(exercise))):
        signs.append(_KEEPS_OUT)
    if v.TURNING_AWAY in claims and (themes or _expects_a_no(exercise)):
        signs.append(_TURNS_AWAY)
    return signs


def _of_the_surface(
    exercise: Exercise, subjects: Sequence[Footprint], claims: set[Terms], is_on_screen: bool
) -> Iterator[Sign]:
    """What a fault would only make look wrong."""
    test, checks = exercise.test, exercise.checks
    if v.LOOKS in claims and v.LOGGED_IN not in claims:
        in_code = any(subject.once(_shows_something) for subject in subjects)
        in_checks = any(v.LOOKS.within(check.subject.path[-40:]) for check in checks)
        if is_on_screen or exercise.is_black_box or in_code or in_checks:
            yield _LOOKS
    is_seen = is_on_screen or Effect.BROWSER in test.effects
    if is_seen and any(v.MARKUP.within(check.matcher) or v.MARKUP.within(check.subject.name) for check in checks):
        yield _MARKUP
    if v.PERIPHERY.within(test.file) and (not subjects or any(map(_is_peripheral, subjects))):
        yield _PERIPHERY
    if v.DECLARED in claims and _only_looks_something_up(exercise):
        yield _DECLARED


def _is_peripheral(subject: Footprint) -> bool:
    return bool(v.PERIPHERY.within(f"{subject.definition.file} {subject.name}"))


def _only_looks_something_up(exercise: Exercise) -> bool:
    results = (type(check.subject) is Result and check.relation in EQUALITIES for check in exercise.checks)
    is_brief = len(exercise.test.body_calls) <= w.USUAL_STEPS and exercise.expectation.outcome is Outcome.SUCCESS
    return is_brief and not all(results)


def _shows_something(subject: Footprint) -> bool:
    return any(map(v.LOOKS.within, (subject.name, *subject.names)))


def _of_the_work(exercise: Exercise, subjects: Sequence[Footprint], claims: set[Terms]) -> Iterator[Sign]:
    """What the code does in this case."""
    test = exercise.test
    if v.EDGE_CASES in claims and _tries_an_edge(exercise):
        yield _EDGE
    elif exercise.expectation.outcome is Outcome.SUCCESS and _changes_something(exercise, subjects):
        yield _CHANGES
    deciding = [subject for subject in subjects if subject.logic]
    if any(re.match(v.VERDICT_NAME, subject.definition.name) for subject in deciding):
        yield _DECIDES
    is_seen = Effect.BROWSER in test.effects or exercise.is_about_an_interface
    if not is_seen and (deciding or exercise.is_black_box or not subjects):
        if any(v.ALGORITHMS.within(subject.name) for subject in deciding) or _is_of_algorithms(test.file, test.suite):
            yield _ALGORITHM
        if v.TANGLES in claims:
            yield _TANGLE


@lru_cache(maxsize=256)
def _is_of_algorithms(file: str, suite: tuple[str, ...]) -> bool:
    return any(map(v.ALGORITHMS.within, (file.rpartition("/")[2], *suite)))


def _changes_something(exercise: Exercise, subjects: Sequence[Footprint]) -> bool:
    if any(request.endpoint.writes for request in exercise.requests):
        return True
    changing = (subject for subject in subjects if subject.writes or v.CHANGES.within(subject.definition.name))
    return not all(map(exercise.only_hands_over, changing))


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
