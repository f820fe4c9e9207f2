"""How likely the code that a test exercises is to break."""

from collections.abc import Sequence
from math import log2
from typing import NamedTuple

from scoring.common.words import first_mention
from scoring.config import Config
from scoring.facts.events import BLACK_BOX, Effect
from scoring.report.prose import Prose, join, say
from scoring.usefulness import vocabulary as v
from scoring.usefulness import weights as w
from scoring.usefulness.case import Case
from scoring.usefulness.exercise import Exercise
from scoring.usefulness.expectation import Outcome
from scoring.usefulness.footprint import Footprint
from scoring.usefulness.impact import Level
from scoring.usefulness.topics import topics_of


class _Hazards(NamedTuple):
    """What there is to go wrong in one piece of code, as far as the test runs it for real."""

    points: float
    least: int
    reason: Prose


_UNREAD = _Hazards(w.UNREAD_CODE, 2, say("no branches or layers could be read"))


def probability_of(case: Case, config: Config) -> Level:
    exercise, subjects, signs = case
    hazards = [_in_this_test(subject, exercise) for subject in subjects] or [_UNREAD]
    points, _, reason = max(hazards, key=lambda each: each.points)
    least, scene = max([each.least for each in hazards]), exercise.scene
    points += scene.points(w.BREADTH_FOR_PROBABILITY) + sum([sign.weight.probability for sign in signs])
    how = str(scene)
    if exercise.is_black_box:
        points, least, how = points + w.BLACK_BOX, max(least, w.BLACK_BOX_LEAST), f"{how} through {_way_in(exercise)}"
    if exercise.runs_concurrently:
        points, how = points + w.AT_ONCE, f"{how}, several at once"
    level = Level(max(least, w.level(points, w.PROBABILITY_FROM)), Prose(f"{reason.template}; {how}", reason.quotes))
    if not config.context.stability:
        return level
    unstable = [name for name, state in config.context.stability.items() if state == "unstable"]
    places = [f"{subject.definition.file} {subject.name}" for subject in subjects]
    places += [str(request.endpoint) for request in exercise.requests]
    if level.value < 5 and (name := next(filter(None, (first_mention(place, unstable) for place in places)), None)):
        return Level(level.value + 1, join([level.reason, say("and {} is marked unstable", name)], ", "))
    return level


def _in_this_test(code: Footprint, exercise: Exercise) -> _Hazards:
    if exercise.only_stores(code):
        return code.once(_of_plain_code)
    if exercise.only_hands_over(code):
        return _Hazards(w.PLAIN_CODE, 2 if topics_of(code) else 1, say("{} only hands the call to a mock", code.name))
    outcome = exercise.expectation.outcome
    early_exit = outcome is Outcome.MINOR_ERROR or exercise.gives_nothing_to(code) or exercise.gets_nothing_from(code)
    early_exit |= bool(code.writes) and exercise.only_reads  # the form is shown, and not submitted
    collaborators, layers = len(exercise.unmocked(code.collaborators)), tuple(exercise.unmocked(code.layers))
    return code.once(_of_code, collaborators, layers, code.is_interface and not exercise.actions, early_exit)


def _of_plain_code(code: Footprint) -> _Hazards:
    return _Hazards(w.PLAIN_CODE, 1, say("{} only stores or returns values", code.name))


def _of_code(
    code: Footprint, collaborators: int, layers: tuple[str, ...], undriven: bool, early_exit: bool
) -> _Hazards:
    calculates = code.arithmetic >= w.CALCULATION_OPERATORS
    points = (
        w.ANY_CODE
        + w.PER_DOUBLING_OF_STATEMENTS * log2(1 + min(code.statements, w.MOST_STATEMENTS))
        + w.PER_DOUBLING_OF_BRANCHES * log2(1 + min(code.logic, w.MOST_BRANCHES))
        + w.HARD_LAYER * (not v.HARD_LAYERS.isdisjoint(layers))
        + w.ARITHMETIC * calculates
        + w.UNDRIVEN * undriven
        + w.EARLY_EXIT * early_exit
    )
    facts = [
        _count(code.statements, "statement", "statements"),
        _count(code.logic, "branch", "branches") or "no branches",
        _count(collaborators, "unmocked collaborator", "unmocked collaborators"),
        "arithmetic" * calculates,
    ]
    text = "{} has " + _listed([fact for fact in facts if fact])
    text += f", and involves {_listed(layers)}" if layers else ""
    text += ", but is only rendered" if undriven else ", but takes an early exit" if early_exit else ""
    least = 2 if early_exit or code.is_interface else _least_for(code, calculates)
    return _Hazards(points, least, say(text, code.name))


def _least_for(code: Footprint, calculates: bool) -> int:
    """However short its test, a sum of money or a sign-in is never simple logic."""
    topics = topics_of(code)
    if calculates and code.logic >= w.CALCULATION_BRANCHES and any(found.topic is v.MONEY for found in topics):
        return 4 if code.logic >= w.INTRICATE_BRANCHES and len(code.collaborators) > 1 else 3
    is_flow = bool(code.logic or code.collaborators) and any(found.named and found.topic.is_flow for found in topics)
    is_intricate = bool(topics) and (code.logic >= w.INTRICATE_BRANCHES or "cryptography" in code.layers)
    return 3 if is_flow or is_intricate or code.logic >= w.NEVER_SIMPLE_BRANCHES else 2


def _way_in(exercise: Exercise) -> str:
    effects = exercise.test.effects
    if Effect.BROWSER in effects:
        return "a browser"
    return "a process" if effects & BLACK_BOX == {Effect.PROCESS} else "HTTP"


def _count(number: int, one: str, many: str) -> str:
    return f"{number} {one if number == 1 else many}" if number else ""


def _listed(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"
