"""What kind of case a test tries. Its title and its place may claim one, and count only where code bears them out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from scoring.facts.events import EQUALITIES, Check, Effect, Relation
from scoring.facts.values import Result, Value, ancestry, constant, string_of
from scoring.report.prose import Prose, say
from scoring.repository.code import CodeKind
from scoring.usefulness import vocabulary as v
from scoring.usefulness import weights as w
from scoring.usefulness.exercise import Exercise, is_empty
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


class _Mention(NamedTuple):
    is_sure: bool
    topic: v.Topic
    name: str


_KEEPS_OUT = Sign(w.KEEPS_OUT, say("the test is about who or what is trusted, and expects a no"), most=5)
_TURNS_AWAY = Sign(w.TURNS_AWAY, say("the test is about what is allowed or turned away"))
_CHANGES = Sign(w.CHANGES, say("it changes something"))
_DECIDES = Sign(w.DECIDES, say("other code relies on its verdict"))
_ALGORITHM = Sign(w.ALGORITHM, say("it parses, searches or computes"))
_TANGLE = Sign(w.TANGLE, say("the case turns on timing, repetition or precision"))
FROM_OUTSIDE = Sign(w.FROM_OUTSIDE, say("it runs the product from outside"))
_INTEGRATION = Sign(w.INTEGRATION, say("it is an integration test with no mock"))
_REAL_DATA = Sign(w.REAL_DATA, say("the test stores real rows"))
_SHARED_CHECKS = Sign(w.SHARED_CHECKS, say("a helper makes further checks"))
_EDGE = Sign(w.EDGE_CASE, say("the test tries only a failure or an empty case"))
_LOOKS = Sign(w.LOOKS, say("the test is about how something is shown"))
_LOGS = Sign(w.LOGS, say("the test is about what is logged or printed"))
_MARKUP = Sign(w.MARKUP, say("the test checks classes, styles or attributes"))
_IDLE = Sign(w.IDLE_SCREEN, say("the test only renders"))
_PERIPHERY = Sign(w.PERIPHERY, say("it is tooling, logging or documentation"))
_LOOSE = Sign(w.LOOSE, say("the test pins no value"))
_ONLY_BUILDS = Sign(w.ONLY_BUILDS, say("the test only builds or reads an object"))
_DECLARED = Sign(w.DECLARED, say("the test is about fields, types or defaults"))

_CLAIMS = Lexicon((v.TURNING_AWAY, v.WHO_ASKS, v.LOOKS, v.LOGS, v.DECLARED, v.TANGLES, v.EDGE_CASES))
_PRESENCE = (Relation.DEFINED, Relation.INSTANCE, Relation.HAS_MEMBER, Relation.TYPE, Relation.AT_LEAST)


def case_of(exercise: Exercise, subjects: Sequence[Footprint]) -> Case:
    test = exercise.test
    claims, signs = _CLAIMS.found_in(test.title), _themes(exercise, subjects)
    is_on_screen = Effect.RENDER in test.effects or exercise.is_about_an_interface
    signs += _of_the_stakes(exercise, claims, signs, is_on_screen)
    signs += _of_the_surface(exercise, subjects, claims, is_on_screen)
    signs += _of_the_work(exercise, subjects, claims)
    signs += _of_the_depth(exercise, subjects, claims)
    return Case(exercise, subjects, signs)


def _themes(exercise: Exercise, subjects: Sequence[Footprint]) -> list[Sign]:
    """Topics that the test's title or its place names, in a field that the code speaks of too."""
    test = exercise.test
    in_title, in_place = mentions(test.title), _topics_of_place(test.file, test.suite)
    if not in_title and not in_place:
        return []
    names = [name for subject in subjects for name in subject.once(_telling)]
    names += [str(request.endpoint) for request in exercise.requests]
    names += [call.callee.name for call in exercise.written] + [check.subject.name for check in exercise.checks]
    in_code = [_Mention(is_sure, topic, name) for name in names for topic, is_sure in mentions(name).items()]
    found: dict[w.Weight, Sign] = {}
    for claimed, weight in ((in_title, w.THEME_IN_TITLE), (in_place, w.THEME)):
        fields = {topic.field for topic in claimed}
        if borne_out := [each for each in in_code if each.topic.field in fields]:
            _, topic, name = max(borne_out, key=lambda each: (each.is_sure, each.topic in claimed))
            is_sure = any(is_sure and other.field == topic.field for other, is_sure in claimed.items())
            reason = say(f"the test is about code that {topic.does} ({{}})", name)
            sign = Sign(weight, reason, topic.impact) if is_sure else Sign(w.HINTED_THEME, reason)
            found[sign.weight] = sign
    return list(found.values())


@lru_cache(maxsize=256)
def _topics_of_place(file: str, suite: tuple[str, ...]) -> Mapping[v.Topic, bool]:
    pairs = [pair for text in (file, *suite) for pair in mentions(text).items()]
    return dict(sorted(pairs, key=itemgetter(1)))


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
    checks, sees_output = exercise.checks, is_on_screen or exercise.is_black_box
    for terms, sign in ((v.LOOKS, _LOOKS), (v.LOGS, _LOGS)):
        if terms in claims and (sees_output or _speaks_of(terms, exercise, subjects)):
            yield sign
    if is_on_screen or Effect.BROWSER in exercise.test.effects:
        if any(v.MARKUP.within(check.matcher) or v.MARKUP.within(check.subject.name) for check in checks):
            yield _MARKUP
        if is_on_screen and not exercise.actions:
            yield _IDLE
    if v.PERIPHERY.within(exercise.test.file) and (not subjects or any(one.once(_is_peripheral) for one in subjects)):
        yield _PERIPHERY


def _of_the_work(exercise: Exercise, subjects: Sequence[Footprint], claims: set[Terms]) -> Iterator[Sign]:
    """What the code does in this case."""
    test = exercise.test
    if v.EDGE_CASES in claims and _tries_an_edge(exercise):
        yield _EDGE
    elif exercise.expectation.outcome is Outcome.SUCCESS and _changes_something(exercise, subjects):
        yield _CHANGES
    deciding = [subject for subject in subjects if subject.logic]
    if any(subject.once(_gives_a_verdict) for subject in deciding):
        yield _DECIDES
    is_seen = Effect.BROWSER in test.effects or exercise.is_about_an_interface
    if not is_seen and (deciding or exercise.is_black_box or not subjects):
        if any(v.ALGORITHMS.within(subject.name) for subject in deciding) or _is_of_algorithms(test.file, test.suite):
            yield _ALGORITHM
        if v.TANGLES in claims or exercise.runs_concurrently:
            yield _TANGLE


def _of_the_depth(exercise: Exercise, subjects: Sequence[Footprint], claims: set[Terms]) -> Iterator[Sign]:
    """How far the test goes."""
    test, checks = exercise.test, exercise.checks
    if exercise.is_black_box:
        yield FROM_OUTSIDE
    elif exercise.has_real_data:
        yield _REAL_DATA
    elif exercise.scene.steps <= w.FEW_STEPS and not (exercise.unfollowed or any(map(_runs, subjects))):
        yield _ONLY_BUILDS
    if v.DECLARED in claims and len(test.body_calls) <= w.USUAL_STEPS and not all(map(_checks_a_result, checks)):
        yield _DECLARED
    if not test.patches and _is_among_integration_tests(test.file):
        yield _INTEGRATION
    if all(map(_is_loose, checks)) and (checks or not test.gaps):
        yield _LOOSE
    elif not all(check.direct for check in checks):
        yield _SHARED_CHECKS


@lru_cache(maxsize=256)
def _is_of_algorithms(file: str, suite: tuple[str, ...]) -> bool:
    return any(map(v.ALGORITHMS.within, (file.rpartition("/")[2], *suite)))


@lru_cache(maxsize=256)
def _is_among_integration_tests(file: str) -> bool:
    return bool(re.search(v.INTEGRATION, file))


def _runs(subject: Footprint) -> bool:
    return subject.code.kind in (CodeKind.FUNCTION, CodeKind.COMPONENT)


def _changes_something(exercise: Exercise, subjects: Sequence[Footprint]) -> bool:
    if any(request.endpoint.writes for request in exercise.requests):
        return True
    return any(subject.once(_changes) and not exercise.only_hands_over(subject) for subject in subjects)


def _changes(subject: Footprint) -> bool:
    return bool(subject.writes) or v.CHANGES.within(subject.definition.name)


def _gives_a_verdict(subject: Footprint) -> bool:
    return bool(re.match(v.VERDICT_NAME, subject.definition.name))


def _speaks_of(terms: Terms, exercise: Exercise, subjects: Sequence[Footprint]) -> bool:
    checked = (check.subject.path[-40:] for check in exercise.checks)
    return any(subject.once(_has_a_name_of, terms) for subject in subjects) or any(map(terms.within, checked))


def _has_a_name_of(subject: Footprint, terms: Terms) -> bool:
    return any(map(terms.within, (subject.name, *subject.names)))


def _checks_a_result(check: Check) -> bool:
    return type(check.subject) is Result and check.relation in EQUALITIES


def _is_loose(check: Check) -> bool:
    if check.relation in _PRESENCE:
        return not check.negated
    if check.relation is Relation.ABOVE:
        return bool(check.expected) and constant(check.expected[0]) == 0
    if check.relation is Relation.WITHIN:
        return check.subject.name in v.STATUS_FIELDS
    return check.relation is Relation.NULL and check.negated


def _expects_a_no(exercise: Exercise) -> bool:
    fails = exercise.expectation.outcome is not Outcome.SUCCESS
    return fails or any(check.negated or finds_nothing(check) for check in exercise.checks)


def _tries_an_edge(exercise: Exercise) -> bool:
    if _expects_a_no(exercise):
        return True
    values = [value for call in exercise.written for value in call.given]
    values += [value for check in exercise.checks for value in check.expected]
    return any(map(_is_an_edge, ancestry(*values, limit=30)))


def _is_an_edge(value: Value) -> bool:
    return is_empty(value) or v.EDGE_CASES.within((string_of(value) or value.name)[:80])


def _is_peripheral(subject: Footprint) -> bool:
    return v.PERIPHERY.within(subject.definition.file) or v.PERIPHERY.within(subject.name)
