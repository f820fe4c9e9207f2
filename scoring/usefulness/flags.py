"""A test's risk, with the red flags that the code under test raises."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from scoring.common.words import first_mention
from scoring.config.risk_standard import RiskStandard
from scoring.facts.project import Project
from scoring.report.prose import say
from scoring.report.scores import Risk, Usefulness
from scoring.risk.rating import RaisedFlag, rate
from scoring.usefulness.exercise import Exercise
from scoring.usefulness.expectation import Outcome
from scoring.usefulness.footprint import Footprint

_Evidence = tuple[tuple[str, str], ...]  # the text that is searched, and how it is quoted


def risk_of(scores: Usefulness, exercise: Exercise, subjects: Sequence[Footprint]) -> Risk:
    """Flags go by the names of that code and of its parameters, the routes that the test drives, and a refusal."""
    project, evidence = exercise.project, list[tuple[str, str]]()
    for subject in subjects:
        evidence += subject.once(_flagged_names, project)
    for request in exercise.requests:
        evidence += _flagged(project, str(request.endpoint))
    if exercise.expectation.outcome is Outcome.REFUSAL:
        evidence.append(("access denied", exercise.expectation.evidence))
    inputs = (scores.impact, scores.probability, tuple(evidence))
    return project.remember(("risk", id(project.config.risk_standard), inputs), lambda: _rate(*inputs, project))


def _flagged_names(subject: Footprint, project: Project) -> _Evidence:
    return _flagged(project, subject.name, *subject.code.parameters)


def _flagged(project: Project, *texts: str) -> _Evidence:
    standard = project.config.risk_standard
    raises_a_flag = project.remember(("flags", id(standard)), lambda: _finder_of(standard))
    return tuple((text, text) for text in texts if raises_a_flag(text))


def _finder_of(standard: RiskStandard) -> Callable[[str], str | None]:
    """Many tests name the same route or parameter."""
    return cache(partial(first_mention, keywords=sum((flag.keywords for flag in standard.flags), ())))


def _rate(impact: int, probability: int, evidence: _Evidence, project: Project) -> Risk:
    standard = project.config.risk_standard
    raised: dict[str, RaisedFlag] = {}
    for text, quote in evidence:
        for flag in standard.flags:
            if first_mention(text, flag.keywords):
                raised.setdefault(flag.name + flag.id, RaisedFlag(flag, say("{}", quote)))
    return rate(impact, probability, standard, list(raised.values()))
