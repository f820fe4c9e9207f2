"""What kind of case a test tries. Its title and its place may claim one, and count only where code bears them out."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scoring.facts.events import Effect
from scoring.facts.values import Value, ancestry, string_of
from scoring.report.prose import Prose, say
from scoring.repository.code import CodeKind
from scoring.syntax import nodes as n
from scoring.syntax.queries import walk
from scoring.usefulness import vocabulary as v
from scoring.usefulness import weights as w
from scoring.usefulness.exercise import Exercise, is_empty
from scoring.usefulness.expectation import Outcome, finds_nothing
from scoring.usefulness.footprint import Footprint
from scoring.usefulness.topics import mentions, telling_names


class Sign(NamedTuple):
    weight: w.Weight
    reason: Prose
    most: int = 4  # the impact that it can raise a test to


class Case(NamedTuple):
    exercise: Exercise
    subjects: Sequence[Footprint]
    signs: Sequence[Sign]


_LOOKS = Sign(w.LOOKS, say("the test is about how something is shown"))
_EDGE = Sign(w.EDGE_CASE, say("the test tries only a failure or an empty case"))
_PERIPHERY = Sign(w.PERIPHERY, say("it is tooling, logging or documentation"))
_SCREEN = Sign(w.SCREEN, say("the test stays on one screen"))
_ONLY_BUILDS = Sign(w.ONLY_BUILDS, say("the test only builds an object"))
_INTEGRATION = Sign(w.INTEGRATION, say("it is an integration test with no mock"))
_WRITES = Sign(w.WRITES, say("it changes stored data"))
_LETS_IN = Sign(w.LETS_IN, say("the outcome depends on who asks"))
_WHO_SEES = Sign(w.WHO_SEES, say("the test is about who can see something"))
_DECIDES = Sign(w.DECIDES, say("other code relies on its verdict"))
_RULES_OUT = Sign(w.RULES_OUT, say("the test proves that something is ruled out"))
_DELICATE = Sign(w.DELICATE, say("it involves concurrency, cryptography, time zones or other processes"))
_KEEPS_OUT = Sign(w.KEEPS_OUT, say("the test expects someone to be turned away or told nothing"), most=5)


def case_of(exercise: Exercise, subjects: Sequence[Footprint]) -> Case:
    test, signs = exercise.test, _theme(exercise, subjects)
    is_on_screen = Effect.RENDER in test.effects or exercise.is_about_an_interface
    signs += [_SCREEN] if is_on_screen else _of_who_asks(exercise, subjects, has_theme=bool(signs))
    if v.PRESENTATION.within(test.title) and any(map(v.PRESENTATION.within, _every_name(exercise, subjects))):
        signs.append(_LOOKS)
    if v.EDGE_CASES.within(test.title) and _tries_an_edge(exercise):
        signs.append(_EDGE)
    if v.PERIPHERY.within(test.file) and (not subjects or any(subject.once(_is_peripheral) for subject in subjects)):
        signs.append(_PERIPHERY)
    if not test.patches and re.search(v.INTEGRATION, test.file):
        signs.append(_INTEGRATION)
    return Case(exercise, subjects, [*signs, *_of_the_work(exercise, subjects), *_of_the_stakes(exercise, subjects)])


def _of_who_asks(exercise: Exercise, subjects: Sequence[Footprint], has_theme: bool) -> list[Sign]:
    title, signs = exercise.test.title, []
    if v.WHO_ASKS.within(title):
        signs += [_KEEPS_OUT] if _expects_a_no(exercise) else [_LETS_IN] if has_theme or exercise.is_black_box else []
    if v.VISIBILITY.within(title) and any(map(v.VISIBILITY.within, _every_name(exercise, subjects))):
        signs.append(_WHO_SEES)
    return signs


def _of_the_stakes(exercise: Exercise, subjects: Sequence[Footprint]) -> Iterator[Sign]:
    """Where a fault makes no noise: a wrong yes, a row too many, a race."""
    if any(subject.logic and re.match(v.VERDICT_NAME, subject.definition.name) for subject in subjects):
        yield _DECIDES
    if exercise.checks and all(map(finds_nothing, exercise.checks)):
        yield _RULES_OUT
    if any(not v.HARD_LAYERS.isdisjoint(subject.layers) for subject in subjects):
        yield _DELICATE


def _of_the_work(exercise: Exercise, subjects: Sequence[Footprint]) -> list[Sign]:
    if exercise.expectation.outcome is Outcome.MINOR_ERROR:
        return []
    if exercise.requests:
        return [_WRITES] if any(request.endpoint.writes for request in exercise.requests) else []
    if subjects and all(subject.code.kind is CodeKind.CLASS for subject in subjects):
        return [_ONLY_BUILDS]
    return [_WRITES] if any(subject.writes for subject in subjects) else []


def _theme(exercise: Exercise, subjects: Sequence[Footprint]) -> list[Sign]:
    """The gravest topic that both the test's names and the code speak of."""
    test, claimed = exercise.test, dict[v.Topic, w.Weight]()
    for text in (test.file, *test.suite, test.title):
        for topic, is_sure in mentions(text).items():
            is_sure |= claimed.get(topic) is w.THEME
            claimed[topic] = w.HINTED_THEME if not is_sure else w.THEME_IN_TITLE if text is test.title else w.THEME
    evidence: dict[v.Topic, str] = {}
    for name in _names(exercise, subjects) if claimed else ():
        for topic, is_sure in mentions(name).items():
            if topic in claimed and (topic not in evidence or is_sure > mentions(evidence[topic])[topic]):
                evidence[topic] = name
    if not evidence:
        return []
    topic = max(evidence, key=lambda topic: (claimed[topic], topic.impact))
    theme = Sign(claimed[topic], say(f"the test is about code that {topic.does} ({{}})", evidence[topic]), topic.impact)
    if v.TURNING_AWAY.within(test.title):
        return [theme, theme._replace(weight=w.GUARDS_A_THEME, most=5 if _expects_a_no(exercise) else 4)]
    return [theme]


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


def _every_name(exercise: Exercise, subjects: Sequence[Footprint]) -> Iterator[str]:
    for subject in subjects:
        yield from subject.names
    yield from _names(exercise, subjects)


def _names(exercise: Exercise, subjects: Sequence[Footprint]) -> Iterator[str]:
    """Of the code under test, of the routes that lead there, and of what the test's body uses."""
    for subject in subjects:
        yield subject.name
        yield from subject.once(telling_names)
        yield "/".join(subject.definition.file.split("/")[-2:])
    yield from (str(request.endpoint) for request in exercise.requests)
    code = exercise.test.function
    for node in walk(*code.body) if code else ():
        if type(node) is n.Name or type(node) is n.Member:
            yield node.name
        elif type(node) is n.Pair:
            yield node.key
