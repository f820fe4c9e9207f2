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
from scoring.usefulness.case import FROM_OUTSIDE, Case, Sign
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
    exercise, subjects = case.exercise, case.subjects
    hazards = hazards_of(case)
    points, _, reason = max(hazards, key=lambda each: each.points)
    least = max([each.least for each in hazards])
    if case.is_slight:
        least = min(least, 1 + any(subject.logic > 1 and not subject.is_interface for subject in subjects))
    how = str(exercise.scene)
    if exercise.is_black_box:
        least, how = max(least, w.BLACK_BOX_LEAST), f"{how} through {_way_in(exercise)}"
    points += case.points.probability
    value = max(least, w.level(points, w.PROBABILITY_FROM))
    telling = [sign.reason for sign in case.signs if _is_worth_telling(sign)]
    if moved := value - max(least, w.level(points - case.wording.weight.probability, w.PROBABILITY_FROM)):
        telling.insert(0, case.wording.reason(*((1j, "fragile code") if moved > 0 else (-1j, "settled code"))))
    level = Level(value, join([reason, Prose(how), *telling[:2]], "; "))
    return _raised_if_unstable(level, case, config) if config.context.stability else level


def hazards_of(case: Case) -> list[_Hazards]:
    return [_in_this_test(subject, case.exercise) for subject in case.subjects] or [_UNREAD]


def _is_worth_telling(sign: Sign) -> bool:
    return abs(sign.weight.probability) >= w.WORTH_TELLING and sign is not FROM_OUTSIDE


def _raised_if_unstable(level: Level, case: Case, config: Config) -> Level:
    exercise, subjects = case.exercise, case.subjects
    unstable = [name for name, state in config.context.stability.items() if state == "unstable"]
    places = [f"{subject.definition.file} {subject.name}" for subject in subjects]
    places += [str(request.endpoint) for request in exercise.requests]
    if level.value < 5 and (name := next(filter(None, (first_mention(place, unstable) for place in places)), None)):
        return Level(level.value + 1, join([level.reason, say("and {} is marked unstable", name)], ", "))
    return level


def _in_this_test(code: Footprint, exercise: Exercise) -> _Hazards:
    if exercise.only_stores(code):
        return _Hazards(w.ANY_CODE, 1, say("{} only stores or returns values", code.name))
    if exercise.only_hands_over(code):
        return _Hazards(w.ANY_CODE, 2 if topics_of(code) else 1, say("{} only hands the call to a mock", code.name))
    collaborators, layers = len(exercise.unmocked(code.collaborators)), tuple(exercise.unmocked(code.layers))
    return code.once(_of_code, collaborators, layers, exercise.expectation.outcome is Outcome.MINOR_ERROR)


def _of_code(code: Footprint, collaborators: int, layers: tuple[str, ...], early_exit: bool) -> _Hazards:
    calculates = code.arithmetic >= w.CALCULATION_OPERATORS
    points = w.ANY_CODE + w.PER_DOUBLING_OF_STATEMENTS * log2(1 + min(code.statements, w.MOST_STATEMENTS))
    points += w.PER_DOUBLING_OF_COLLABORATORS * log2(1 + min(collaborators, w.MOST_COLLABORATORS))
    points += w.HARD_LAYER * (not v.HARD_LAYERS.isdisjoint(layers))
    if not code.is_interface:  # whose branches and loops only choose what is shown
        points += w.PER_DOUBLING_OF_BRANCHES * log2(1 + min(code.logic, w.MOST_BRANCHES))
    facts = [
        _count(code.statements, "statement", "statements"),
        _count(code.logic, "branch", "branches") or "no branches",
        _count(collaborators, "unmocked collaborator", "unmocked collaborators"),
        "arithmetic" * calculates,
    ]
    text = "{} has " + _listed([fact for fact in facts if fact])
    text += f", and involves {_listed(layers)}" if layers else ""
    least = 2 if early_exit or code.is_interface else _least_for(code, calculates)
    return _Hazards(points, least, say(text, code.name))


def _least_for(code: Footprint, calculates: bool) -> int:
    """However short its test, a sum of money or a sign-in is never simple logic."""
    topics = topics_of(code)
    if calculates and code.logic >= w.CALCULATION_BRANCHES and any(found.topic is v.MONEY for found in topics):
        return 4 if code.logic >= w.INTRICATE_BRANCHES and len(code.collaborators) > 1 else 3
    is_flow = bool(code.logic or code.collaborators) and any(found.named and found.topic.is_flow for found in topics)
    return 3 if is_flow or code.logic >= w.NEVER_SIMPLE_BRANCHES else 2


def _way_in(exercise: Exercise) -> str:
    effects = exercise.test.effects
    if Effect.BROWSER in effects:
        return "a browser"
    return "a process" if effects & BLACK_BOX == {Effect.PROCESS} else "HTTP"


def _count(number: int, one: str, many: str) -> str:
    return f"{number} {one if number == 1 else many}" if number else ""


def _listed(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"
