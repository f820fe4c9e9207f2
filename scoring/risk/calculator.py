"""The one risk formula, and its bands."""

from scoring.report.scores import Severity

BAND_STARTS = {Severity.LOW: 0.0, Severity.MEDIUM: 4.0, Severity.HIGH: 7.0, Severity.CRITICAL: 9.0}
FAILURE_PROBABILITIES = ("Low", "Medium-Low", "Medium", "Medium-High", "High")


def raw_score(impact: float, complexity: float) -> float:
    for name, value in (("impact", impact), ("complexity", complexity)):
        if not 1 <= value <= 5:
            raise ValueError(f"{name} must be from 1 to 5, not {value:g}")
    return round((7 * impact + 3 * complexity) / 5, 1)  # (0.7 x impact + 0.3 x complexity) x 2, without float drift


def severity_of(score: float) -> Severity:
    return next(level for level, start in reversed(BAND_STARTS.items()) if score >= start)


def probability_of_failure(complexity: int) -> str:
    return FAILURE_PROBABILITIES[complexity - 1]
