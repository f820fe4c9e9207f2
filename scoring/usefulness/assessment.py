"""A test's usefulness and risk."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from scoring.common.classes import lazy
from scoring.facts.events import Effect
from scoring.facts.origin import HELPER, PRODUCT, REAL, UNKNOWN
from scoring.facts.project import ByFile, Project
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
from scoring.usefulness.wording import Wording, wording_of

_NO_PRODUCT = Level(1, say("it reaches no product code"))
_UNKNOWN = say("the code under test could not be resolved, so only the test itself was read")


class Assessment:
    """What a test's code says of its scores. Its findings may then overrule that."""

    def __init__(self, test: TestFacts, project: Project) -> None:
        self._exercise = Exercise(test, project)

    def given(self, bearings: Sequence[Bearing], stands: Callable[[TestFacts], bool]) -> tuple[Usefulness, Risk]:
        """`bearings` are those of the rules that the test breaks. Only a test that `stands` may be cited as cover."""
        exercise = self._exercise
        subjects: Sequence[Footprint]
        if access_rules := rules_file(exercise):
            subjects = []
            impact = Level(v.ACCESS.impact, say("it exercises the access rules in {}", access_rules))
            probability = Level(w.BLACK_BOX_LEAST, say("the rules run in their real engine"))
        elif _misses_the_product(exercise, {bearing.reach for bearing in bearings}):
            subjects = exercise.meant_for
            impact, probability = _of_missed_code(exercise, subjects)
        else:
            subjects = exercise.subjects
            impact, probability = self._of_reached_code(bearings)
        scores = Usefulness(
            impact.value, probability.value, impact.reason, probability.reason, known=impact.reason is not _UNKNOWN
        )
        if not bearings and has_end_to_end_tests(exercise.project) and scores.decision != Decision.KEEP:
            from scoring.usefulness.cover import find_cover

            scores = replace(scores, covered_by=find_cover(exercise, stands))
        return scores, risk_of(scores, exercise, subjects)

    def _of_reached_code(self, bearings: Sequence[Bearing]) -> tuple[Level, Level]:
        test = self._exercise.test
        if self._subjects is None:
            if Effect.READ_FILE in test.effects and not test.origin & REAL and not self._exercise.subjects:
                return Level(2, say("it inspects files, and runs no product code")), Level(2, say("files can drift"))
        elif idle := next((bearing for bearing in bearings if bearing.restates), None):
            return self._stated or Level(idle.impact, say(idle.restates)), Level(1, say("no logic runs"))
        return self._impact, self._probability

    @lazy
    def _stated(self) -> Level | None:
        return stated_impact(self._exercise, self._exercise.subjects, self._exercise.project.config)

    @lazy
    def _subjects(self) -> Sequence[Footprint] | None:
        """None where the code under test is not known."""
        exercise, subjects = self._exercise, self._exercise.subjects
        if exercise.is_black_box:
            return subjects
        only_prepares = not self._stated and exercise.unfollowed and exercise.only_prepares_with(subjects)
        is_unseen = not subjects or (only_prepares and apparent_impact(exercise, subjects).value <= v.FEATURE)
        return None if is_unseen else subjects

    @lazy
    def _wording(self) -> Wording:
        return wording_of(self._exercise, self._subjects or ())

    @lazy
    def _impact(self) -> Level:
        if self._subjects is None:
            return weighed(Level(v.FEATURE, _UNKNOWN), self._exercise, self._wording)._replace(reason=_UNKNOWN)
        return self._stated or impact_of(self._exercise, self._subjects, self._wording)

    @lazy
    def _probability(self) -> Level:
        return probability_of(self._exercise, self._subjects or (), self._wording, self._impact)


def assessments(tests: ByFile, project: Project) -> dict[TestFacts, Assessment]:
    """With as much worked out as can be before the findings, one step after the other."""
    found = {test: Assessment(test, project) for test in project.in_turn(tests)}
    for step in ("_subjects", "_wording", "_impact", "_probability"):
        for test in project.in_turn(tests):
            getattr(found[test], step)
    return found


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
    return Effect.READ_FILE not in test.effects and not test.origin & REAL


def _of_missed_code(exercise: Exercise, meant_for: Sequence[Footprint]) -> tuple[Level, Level]:
    if not meant_for:
        return _NO_PRODUCT, Level(1, say("nothing of the product runs"))
    wording = wording_of(exercise, meant_for)
    impact = stated_impact(exercise, meant_for, exercise.project.config) or impact_of(exercise, meant_for, wording)
    impact = impact._replace(reason=join([say("it misses the code that it was meant for, where"), impact.reason]))
    if impact.value <= v.FEATURE:
        return impact, Level(1, say("nothing of the product runs"))
    return impact, probability_of(exercise, meant_for, wording, impact)
