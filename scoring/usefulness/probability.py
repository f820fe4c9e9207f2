"""How likely the code that a test exercises is to break."""

from collections.abc import Sequence
from math import log2
from operator import attrgetter
from typing import NamedTuple

from scoring.common.words import first_mention
from scoring.config import Config
from scoring.facts.events import BLACK_BOX, Effect
from scoring.report.prose import join, say
from scoring.repository.modules import Definition
from scoring.usefulness import vocabulary as v
from scoring.usefulness.exercise import Exercise
from scoring.usefulness.expectation import Outcome
from scoring.usefulness.footprint import Footprint
from scoring.usefulness.impact import Level
from scoring.usefulness.topics import topics_of


class Hazards(NamedTuple):
    """What there is to go wrong in one piece of code, as far as the test runs it for real."""

    name: str
    logic: int
    collaborators: int
    layers: tuple[str, ...]
    asynchronous: bool
    arithmetic: bool
    interface: bool
    undriven: bool
    early_exit: bool
    steps: int
    plain: bool
    flow: bool
    real_data: bool
    at_once: bool

    def points(self, weights: v.Weights) -> float:
        return (
            weights.per_doubling_of_branches * log2(1 + self.logic)
            + weights.per_doubling_of_collaborators * log2(1 + self.collaborators)
            + weights.per_layer * len(self.layers)
            + weights.asynchronous * self.asynchronous
            + weights.arithmetic * self.arithmetic
            + weights.per_doubling_of_steps * log2(max(1, self.steps))
            + weights.at_once * self.at_once
            + weights.interface * self.interface
            + weights.undriven * self.undriven
            + weights.early_exit * self.early_exit
        )

    def level(self, weights: v.Weights) -> int:
        points = self.points(weights)
        level = 2 + sum(points >= bar for bar in (weights.level_3, weights.level_4, weights.level_5))
        return 1 if self.plain else max(level, v.FLOW_PROBABILITY * self.flow, v.CRUD_PROBABILITY * self.real_data)


def _of_subject(code: Footprint, exercise: Exercise) -> Level:
    outcome = exercise.expectation.outcome
    early_exit = outcome is Outcome.MINOR_ERROR or exercise.gives_nothing_to(code) or exercise.gets_nothing_from(code)
    early_exit |= bool(code.writes) and exercise.only_reads  # the form is shown, and not submitted
    stores = bool(code.writes) or "a database" in code.layers
    return code.once(
        _under_circumstances,
        len(exercise.unmocked(code.collaborators)),
        tuple(exercise.unmocked(code.layers)),
        code.is_interface and not exercise.actions,
        early_exit,
        len(exercise.subjects),
        exercise.only_stores(code),
        exercise.runs_concurrently,
        stores and code.logic > 1 and not early_exit and exercise.has_real_data,
    )


def _under_circumstances(
    code: Footprint,
    collaborators: int,
    layers: tuple[str, ...],
    undriven: bool,
    early_exit: bool,
    steps: int,
    plain: bool,
    at_once: bool,
    real_data: bool,
) -> Level:
    is_flow = any(found.named and found.topic.is_flow for found in topics_of(code))
    return _of_code(
        Hazards(
            name=code.name,
            logic=code.logic,
            collaborators=collaborators,
            layers=layers,
            asynchronous=code.awaits > 0,
            arithmetic=code.arithmetic >= v.CALCULATION_OPERATORS,
            interface=code.is_interface,
            undriven=undriven,
            early_exit=early_exit,
            steps=steps,
            plain=plain,
            flow=is_flow and bool(code.logic or code.collaborators) and not (early_exit or code.is_interface),
            at_once=at_once,
            real_data=real_data,
        )
    )


def probability_of(exercise: Exercise, subjects: Sequence[Footprint], config: Config) -> Level:
    levels = [_of_subject(subject, exercise) for subject in subjects]
    if exercise.is_black_box:
        levels.append(_from_outside(exercise))
    level = max(levels, key=attrgetter("value"))
    if not config.context.stability:
        return level
    unstable = [name for name, state in config.context.stability.items() if state == "unstable"]
    places = [f"{subject.definition.file} {subject.name}" for subject in subjects]
    places += [str(request.endpoint) for request in exercise.requests]
    if level.value < 5 and (name := next(filter(None, (first_mention(place, unstable) for place in places)), None)):
        return Level(level.value + 1, join([level.reason, say("and {} is marked unstable", name)], ", "))
    return level


def _of_code(hazards: Hazards) -> Level:
    if hazards.plain:
        return Level(1, say("{} only stores or returns values", hazards.name))
    facts = [
        _count(hazards.logic, "branch", "branches") if hazards.logic else "no branches",
        _count(hazards.collaborators, "unmocked collaborator", "unmocked collaborators"),
        "arithmetic" * hazards.arithmetic,
        "asynchronous steps" * hazards.asynchronous,
    ]
    text = "{} has " + _listed([fact for fact in facts if fact])
    if hazards.layers:
        text += f", and involves {_listed(hazards.layers)}"
    if hazards.flow:
        text += ", in a flow of a settled pattern"
    if hazards.real_data:
        text += ", on stored rows"
    if hazards.at_once:
        text += ", with several calls at once"
    if hazards.undriven:
        text += ", but the test only renders it"
    if hazards.early_exit:
        text += ", but the test takes an early exit"
    return Level(hazards.level(v.WEIGHTS), say(text, hazards.name))


def _from_outside(exercise: Exercise) -> Level:
    effects = exercise.test.effects
    way = (
        "a browser" if Effect.BROWSER in effects else "a process" if effects & BLACK_BOX == {Effect.PROCESS} else "HTTP"
    )
    steps = len(exercise.steps) + len(exercise.requests)
    # An end-to-end runner that prepares or reads the product's data itself talks to a real server and database.
    remote = any(call.effect and v.END_TO_END_RUNNERS.within(call.callee.package or "") for call in exercise.calls)
    seed = _data_access(exercise) if remote else None
    reason = say(f"it crosses the real layers through {way}" + (f", in {steps} steps" if steps > 1 else ""))
    if seed:
        reason = join([reason, say("and shares the product's data through {}", seed.full_name)], ", ")
    return Level(v.BLACK_BOX_PROBABILITY + bool(seed or steps >= v.LONG_FLOW_ACTIONS), reason)


def _data_access(exercise: Exercise) -> Definition | None:
    named = exercise.test.reached
    return next((found for found in named if v.SCENERY.within(found.name) or v.STORES.within(found.name)), None)


def _count(number: int, one: str, many: str) -> str:
    return f"{number} {one if number == 1 else many}" if number else ""


def _listed(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"
