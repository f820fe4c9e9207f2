"""From impact, complexity and red flags to a level that cites its rules."""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.config.risk_standard import RedFlag, RiskStandard, cite_owasp
from scoring.report.prose import Prose, join, say
from scoring.report.scores import Risk
from scoring.risk.calculator import BAND_STARTS, raw_score, severity_of


@dataclass(frozen=True, slots=True)
class RaisedFlag:
    flag: RedFlag
    evidence: Prose

    @property
    def floor(self) -> float:
        return BAND_STARTS[self.flag.level]


def rate(impact: int, complexity: int, standard: RiskStandard, raised: Sequence[RaisedFlag] = ()) -> Risk:
    computed = raw_score(impact, complexity)
    score = max([computed, *(flag.floor for flag in raised)])
    level = severity_of(score)
    sentences = [say(f"(0.7 x impact {impact} + 0.3 x complexity {complexity}) x 2 = {computed}.")]
    references = [standard.cite(standard.levels.of(level))]
    reached = computed
    for each in sorted(raised, key=lambda each: -each.floor):
        effect = f"lifts the score to {each.floor}" if each.floor > reached else "is already met"
        reached = max(reached, each.floor)
        ending = say(f"): its floor of {each.flag.level} {effect}.")
        sentences.append(join([say("Red flag {} (", each.flag.name), each.evidence, ending], ""))
        references += [standard.cite(each.flag), *map(cite_owasp, each.flag.owasp)]
    sentences.append(say(f"{score} is {level} under {{}}.", standard.levels.of(level).id))
    return Risk(score, level, tuple(dict.fromkeys(references)), join(sentences))
