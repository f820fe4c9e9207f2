"""The red flags that the code under test raises."""

from collections.abc import Sequence

from scoring.common.words import first_mention
from scoring.config.risk_standard import RedFlag, RiskStandard
from scoring.report.prose import say
from scoring.risk.rating import RaisedFlag
from scoring.usefulness.exercise import Exercise
from scoring.usefulness.expectation import Outcome
from scoring.usefulness.footprint import Footprint


def raised_flags(exercise: Exercise, subjects: Sequence[Footprint], standard: RiskStandard) -> list[RaisedFlag]:
    """By the names of that code and of its parameters, the routes that the test drives, and a refusal."""
    names = [name for subject in subjects for name in (subject.name, *subject.code.parameters)]
    names += [str(request.endpoint) for request in exercise.requests]
    evidence = {name: name for name in names}
    if exercise.expectation.outcome is Outcome.REFUSAL:
        evidence["access denied"] = exercise.expectation.evidence
    flags_of = exercise.project.remember(("flags", id(standard)), dict[str, list[RedFlag]])
    raised: dict[str, RaisedFlag] = {}
    for text, quote in evidence.items():
        if text not in flags_of:
            flags_of[text] = [flag for flag in standard.flags if first_mention(text, flag.keywords)]
        for flag in flags_of[text]:
            raised.setdefault(flag.name + flag.id, RaisedFlag(flag, say("{}", quote)))
    return list(raised.values())
