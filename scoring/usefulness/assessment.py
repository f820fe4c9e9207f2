"""A test's usefulness and risk."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from scoring.config import Config
from scoring.facts.events import Effect
from scoring.facts.origin import HELPER, OBSERVED, PRODUCT, UNKNOWN
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.report.prose import join, say
from scoring.report.scores import Bearing, Decision, Reach, Risk, Usefulness
from scoring.usefulness import vocabulary as v
from scoring.usefulness import weights as w
from scoring.usefulness.access import rules_file
from scoring.usefulness.end_to_end import has_end_to_end_tests
from scoring.usefulness.exercise import Exercise
from scoring.usefulness.flags import risk_of
from scoring.usefulness.footprint import Footprint
from scoring.usefulness.impact import Level, apparent_impact, impact_of, stated_impact, weighed
from scoring.usefulness.probability import probability_of
from scoring.usefulness.wording import wording_of

_NO_PRODUCT = Level(1, say("it reaches no product code"))
_UNKNOWN = say("the code under test could not be resolved, so only the test itself was read")


def assess(
    test: TestFacts, project: Project, bearings: Sequence[Bearing], stands: Callable[[TestFacts], bool]
) -> tuple[Usefulness, Risk]:
    """`bearings` are those of the rules that the test breaks. Only a test that `stands` may be cited as cover."""
    exercise, config = Exercise(test, project), project.config
    subjects: Sequence[Footprint]
    if access_rules := rules_file(exercise):
        subjects = []
        impact = Level(v.ACCESS.impact, say("it exercises the access rules in {}", access_rules))
        probability = Level(w.BLACK_BOX_LEAST, say("the rules run in their real engine"))
    elif _misses_the_product(exercise, {bearing.reach for bearing in bearings}):
        subjects = exercise.meant_for
        impact, probability = _of_missed_code(exercise, subjects, config)
    else:
        subjects = exercise.subjects
        impact, probability = _of_reached_code(exercise, subjects, config, bearings)
    scores = Usefulness(
        impact.value, probability.value, impact.reason, probability.reason, known=impact.reason is not _UNKNOWN
    )
    if not bearings and has_end_to_end_tests(project) and scores.decision != Decision.KEEP:
        from scoring.usefulness.cover import find_cover

        scores = replace(scores, covered_by=find_cover(exercise, stands))
    return scores, risk_of(scores, exercise, subjects)


def _misses_the_product(exercise: Exercise, reaches: Collection[Reach]) -> bool:
    test = exercise.test
    if Reach.NEVER in reaches or exercise.is_black_box:
        return Reach.NEVER in reaches
    if Reach.ONLY_FROM_OUTSIDE in reaches:
        return True
    if Reach.ONLY_BY_CALLING in reaches and not any(
        call.callee.origin & (PRODUCT | UNKNOWN | HELPER) for call in exercise.calls
    ):
        return True
    if exercise.subjects or any(call.callee.name in v.RUNS_BY_NAME for call in exercise.calls):
        return False
    return Effect.READ_FILE not in test.effects and not test.origin & (PRODUCT | UNKNOWN | HELPER | OBSERVED)


def _of_missed_code(exercise: Exercise, meant_for: Sequence[Footprint], config: Config) -> tuple[Level, Level]:
    if not meant_for:
        return _NO_PRODUCT, Level(1, say("nothing of the product runs"))
    wording = wording_of(exercise, meant_for)
    impact = stated_impact(exercise, meant_for, config) or impact_of(exercise, meant_for, wording)
    impact = Level(impact.value, join([say("it misses the code that it was meant for, where"), impact.reason]))
    if impact.value <= v.FEATURE:
        return impact, Level(1, say("nothing of the product runs"))
    return impact, probability_of(exercise, meant_for, wording)


def _of_unknown_code(exercise: Exercise) -> tuple[Level, Level]:
    wording = wording_of(exercise, ())
    impact = weighed(Level(v.FEATURE, _UNKNOWN), exercise, wording)
    return Level(impact.value, _UNKNOWN), probability_of(exercise, (), wording)


def _of_reached_code(
    exercise: Exercise, subjects: Sequence[Footprint], config: Config, bearings: Sequence[Bearing]
) -> tuple[Level, Level]:
    stated = stated_impact(exercise, subjects, config)
    if not subjects and not exercise.is_black_box:
        if Effect.READ_FILE in exercise.test.effects and not exercise.test.origin & PRODUCT:
            return Level(2, say("it inspects files, and runs no product code")), Level(2, say("files can drift"))
        return _of_unknown_code(exercise)
    is_unseen = (
        not stated and not exercise.is_black_box and exercise.unfollowed and exercise.only_prepares_with(subjects)
    )
    if is_unseen and apparent_impact(exercise, subjects).value <= v.FEATURE:
        return _of_unknown_code(exercise)
    if idle := next((bearing for bearing in bearings if bearing.restates), None):
        return stated or Level(idle.impact, say(idle.restates)), Level(1, say("no logic runs"))
    wording = wording_of(exercise, subjects)
    return stated or impact_of(exercise, subjects, wording), probability_of(exercise, subjects, wording)
