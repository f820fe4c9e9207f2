"""What people are told about the tests that could not be judged."""

from collections import Counter
from collections.abc import Sequence

from scoring.report import Gap, GapKind, TestReport
from scoring.report.prose import Prose, join, say

# A cause is named once it silences this much of an audit.
LEAST_TESTS = 5
LEAST_SHARE = 0.1
MOST_NOTICES = 3

_CAUSES = {
    GapKind.SYNTAX: "the syntax {} was not understood",
    GapKind.IMPORT: "the import {} could not be resolved",
    GapKind.CALL: "the code behind {} was not found",
    GapKind.DEPENDENCY: "the library {} may check something",
    GapKind.SET_UP: "the runner's set-up in {} could not be ruled out",
    GapKind.BOUND: "the limit on {} was reached",
}
_REMEDIES = {
    GapKind.IMPORT: (
        "If that is the project's own code, give its folder under imports in .github/testworth.yml. If it is a "
        "library, declare it as a dependency."
    ),
    GapKind.CALL: "If it asserts, list it under assertion_helpers in .github/testworth.yml.",
    GapKind.DEPENDENCY: "If it checks nothing, list it under inert_libraries in .github/testworth.yml.",
}


def cause(gap: Gap) -> Prose:
    return say(_CAUSES[gap.kind], gap.subject)


def notices(tests: Sequence[TestReport]) -> list[Prose]:
    """One for each cause that kept much of the audit from being judged."""
    firsts = {(gap.kind, gap.subject): gap for test in reversed(tests) for gap in test.gaps[:1]}
    counts = Counter((gap.kind, gap.subject) for test in tests for gap in test.gaps[:1])
    least = max(LEAST_TESTS, LEAST_SHARE * len(tests))
    return [
        _notice(firsts[key], count, len(tests)) for key, count in counts.most_common(MOST_NOTICES) if count >= least
    ]


def _notice(gap: Gap, count: int, total: int) -> Prose:
    opening = say(f"{count:,} of {total:,} tests were not judged, because")
    place = say(f"(first at {{}}). {_REMEDIES.get(gap.kind, '')}".strip(), f"{gap.evidence.file}:{gap.evidence.line}")
    return join([opening, cause(gap), place])
