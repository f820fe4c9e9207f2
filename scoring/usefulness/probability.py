"""How likely the code that a test exercises is to break."""

from collections.abc import Sequence
from math import log2
from operator import mul
from typing import NamedTuple

from scoring.common.words import first_mention
from scoring.facts.events import BLACK_BOX, Effect
from scoring.report.prose import Prose, join, say
from scoring.usefulness import vocabulary as v
from scoring.usefulness import weights as w
from scoring.usefulness.exercise import Exercise
from scoring.usefulness.expectation import Outcome
from scoring.usefulness.footprint import Footprint
from scoring.usefulness.impact import Level
from scoring.usefulness.topics import topics_of
from scoring.usefulness.word_points import PROBABILITY
from scoring.usefulness.wording import Wording


class Signals(NamedTuple):
    """Each has fitted points. A count stands as its doublings."""

    any_test: float
    steps: float
    size: float
    variety: float
    black_box: float
    helpers_check: float
    goes_further: float
    statements: float
    branches: float
    collaborators: float


class _Hazards(NamedTuple):
    """What there is to go wrong in one piece of code, as far as the test runs it for real."""

    doublings: tuple[float, float, float]  # of its statements, branches and collaborators
    least: int
    reason: Prose


_NONE = (0.0, 0.0, 0.0)
_UNREAD = _Hazards(_NONE, 1, say("no branches or layers could be read"))
_USUAL = _UNREAD._replace(doublings=w.USUAL_DOUBLINGS)  # a black box has its own points for what is behind it
_ROUNDED = {
    1: say("it is rounded up, as the impact is on the low side"),
    -1: say("it is rounded down, as the impact is on the high side"),
}
_POINTS = [PROBABILITY.get(signal, 0) for signal in Signals._fields]  # a new one has none until the next fit


def probability_of(exercise: Exercise, subjects: Sequence[Footprint], wording: Wording, impact: Level) -> Level:
    """Rounded apart, two levels often err the same way, and their product doubly. So this one evens out the impact."""
    hazards = hazards_of(exercise, subjects)
    least, how = hazards.least if wording.bears_out else min(hazards.least, 2), str(exercise.scene)
    if exercise.is_black_box:
        least, how = max(least, w.BLACK_BOX_LEAST), f"{how} through {_way_in(exercise)}"
    signals = signals_of(exercise, hazards, wording)
    plain = sum(map(mul, signals, _POINTS))
    worded = plain + wording.points.imag
    evened = worded + max(-w.MOST_CARRIED, min(impact.remainder, w.MOST_CARRIED))
    before, own, value = [max(least, w.level(points, w.PROBABILITY_FROM)) for points in (plain, worded, evened)]
    reasons = [hazards.reason, Prose(f"{how}, and leaves its checks to helpers" if signals.helpers_check else how)]
    if own != before != value:
        reasons.append(wording.reason(*((1j, "fragile code") if own > before else (-1j, "settled code"))))
    if own != value != before:
        reasons.append(_ROUNDED[value - own])
    level = Level(value, join(reasons, "; "))
    return _raised_if_unstable(level, exercise, subjects) if exercise.project.config.context.stability else level


def hazards_of(exercise: Exercise, subjects: Sequence[Footprint]) -> _Hazards:
    """Of several pieces of code, the most intricate."""
    if len(subjects) < 2:
        return _in_this_test(subjects[0], exercise) if subjects else _UNREAD if exercise.is_black_box else _USUAL
    return max([_in_this_test(code, exercise) for code in subjects], key=lambda each: (each.least, sum(each.doublings)))


def signals_of(exercise: Exercise, hazards: _Hazards, wording: Wording) -> Signals:
    helpers_check = bool(exercise.checks) and not any(check.direct for check in exercise.checks)
    kind = exercise.is_black_box, helpers_check, wording.goes_further
    return Signals(1, *exercise.scene.doublings, wording.variety, *kind, *hazards.doublings)


def _raised_if_unstable(level: Level, exercise: Exercise, subjects: Sequence[Footprint]) -> Level:
    unstable = [name for name, state in exercise.project.config.context.stability.items() if state == "unstable"]
    places = [f"{subject.definition.file} {subject.name}" for subject in subjects]
    places += [str(request.endpoint) for request in exercise.requests]
    if level.value < 5 and (name := next(filter(None, (first_mention(place, unstable) for place in places)), None)):
        return Level(level.value + 1, join([level.reason, say("and {} is marked unstable", name)], ", "))
    return level


def _in_this_test(code: Footprint, exercise: Exercise) -> _Hazards:
    if exercise.only_stores(code):
        return _Hazards(_NONE, 1, say("{} only stores or returns values", code.name))
    is_cut_short = exercise.expectation.outcome is Outcome.MINOR_ERROR
    return code.once(_of_code, len(exercise.unmocked(code.collaborators)), is_cut_short)


def _of_code(code: Footprint, collaborators: int, is_cut_short: bool) -> _Hazards:
    calculates = code.arithmetic >= w.CALCULATION_OPERATORS
    branches = 0 if code.is_interface else code.logic  # a component's only choose what is shown
    doublings = (
        log2(1 + min(code.statements, w.MOST_STATEMENTS)),
        log2(1 + min(branches, w.MOST_BRANCHES)),
        log2(1 + min(collaborators, w.MOST_COLLABORATORS)),
    )
    facts = [
        _count(code.statements, "statement", "statements"),
        _count(code.logic, "branch", "branches") or "no branches",
        _count(collaborators, "unmocked collaborator", "unmocked collaborators"),
        "arithmetic" * calculates,
    ]
    least = 0 if is_cut_short or code.is_interface else _least_for(code, calculates)
    reason = say("{} has " + _listed([fact for fact in facts if fact]), code.name)
    return _Hazards(doublings, least or 1 + (branches > 1), reason)


def _least_for(code: Footprint, calculates: bool) -> int:
    """However short its test, a sum of money or a sign-in is never simple logic."""
    topics = topics_of(code)
    if calculates and code.logic >= w.CALCULATION_BRANCHES and any(found.topic is v.MONEY for found in topics):
        return 4 if code.logic >= w.INTRICATE_BRANCHES and len(code.collaborators) > 1 else 3
    is_flow = bool(code.logic or code.collaborators) and any(found.named and found.topic.is_flow for found in topics)
    return 3 if is_flow else 0


def _way_in(exercise: Exercise) -> str:
    effects = exercise.test.effects
    if Effect.BROWSER in effects:
        return "a browser"
    return "a process" if effects & BLACK_BOX == {Effect.PROCESS} else "HTTP"


def _count(number: int, one: str, many: str) -> str:
    return f"{number} {one if number == 1 else many}" if number else ""


def _listed(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"
