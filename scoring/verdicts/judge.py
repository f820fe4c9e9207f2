"""The one place where findings and scores become a verdict and an action."""

import re

from scoring.common.classes import record
from scoring.facts.project import ByFile, Project
from scoring.facts.tests import TestFacts, Trait
from scoring.report import Action, Silence, TestReport, Verdict, is_advice
from scoring.report.scores import Decision, Usefulness
from scoring.usefulness.assessment import Assessment, assessments
from scoring.worthiness.catalog import RULES
from scoring.worthiness.judging import judge, screen
from scoring.worthiness.protection import is_protected
from scoring.worthiness.rule import Context, Rule

_SILENCE = re.compile(r"testworth:\s*ignore\[([^\]\n]*)\][ \t:]*([^\n]*)", re.I)


def silences(test: TestFacts) -> tuple[Silence, ...]:
    if not test.site.module.source.mentions_testworth:
        return ()
    return tuple(
        Silence(rule.strip().lower(), match[2].removesuffix("*/").strip(), line)
        for line, text in test.comments
        for match in _SILENCE.finditer(text)
        for rule in match[1].split(",")
    )


def action_for(
    verdict: Verdict, rule: str | None, usefulness: Usefulness, protected: bool, below: int | None
) -> Action:
    if verdict is Verdict.FIX:
        return Action.FIX
    if verdict is Verdict.DELETE:
        has_twin = rule is not None and RULES[rule].proves_a_twin
        return Action.FIX if usefulness.decision is Decision.KEEP and not has_twin else Action.DELETE
    is_covered = usefulness.covered_by is not None and usefulness.decision is not Decision.KEEP
    return Action.REVIEW if (is_covered or usefulness.score < (below or 0)) and not protected else Action.KEEP


def action_if_confirmed(test: TestReport) -> Action:
    """Advice leaves a test's action at `keep`. This is what it would ask for."""
    if not is_advice(test.findings):
        return test.action
    return action_for(test.verdict, test.findings[0].rule, test.usefulness, test.protected, None)


@record
class _Groundwork:
    """What is known of a test whatever the verdicts on the others."""

    rules: list[Rule]  # that may object to it
    protected: bool
    assessment: Assessment


class Judge:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._groundwork: dict[TestFacts, _Groundwork] = {}
        self._reports: dict[TestFacts, TestReport] = {}
        self._judging: set[TestFacts] = set()

    @property
    def context(self) -> Context:
        """Not kept, since a cycle would leave all the tests to the garbage collector."""
        return Context(self._project, self._stands, self._goes)

    def prepare(self, tests: ByFile) -> None:
        """Takes each step for all these tests before the next. A step is faster while its code is in the cache."""
        project = self._project
        rules, assessed = screen(tests, self.context), assessments(tests, project)
        for test in project.in_turn(tests):
            self._groundwork[test] = _Groundwork(rules[test], is_protected(test), assessed[test])

    def report(self, test: TestFacts) -> TestReport:
        if test not in self._reports:
            if test not in self._groundwork:
                self.prepare({test.file: [test]})
            self._judging.add(test)
            try:
                self._reports[test] = self._judge(test, self._groundwork[test])
            finally:
                self._judging.discard(test)
        return self._reports[test]

    def _stands(self, test: TestFacts) -> bool:
        """A test whose own verdict is still open justifies nothing, so two tests never justify each other."""
        if test in self._judging or not test.counts:
            return False
        report = self.report(test)
        return report.is_unquestioned and not report.silences

    def _goes(self, test: TestFacts) -> bool:
        return test not in self._judging and self.report(test).action is Action.DELETE

    def _judge(self, test: TestFacts, known: _Groundwork) -> TestReport:
        silenced, protected, skipped = silences(test), known.protected, Trait.SKIPPED in test.traits
        rules = [rule for rule in known.rules if all(rule.id != silence.rule for silence in silenced)]
        findings, gaps = judge(test, rules, self.context, protected)
        verdict, rule = (findings[0].proposes, findings[0].rule) if findings else (Verdict.KEEP, None)
        usefulness, risk = known.assessment.given([RULES[found.rule].bearing for found in findings], self._stands)
        below = self._project.config.usefulness.comment_below
        action = action_for(verdict, rule, usefulness, protected or skipped, below)
        return TestReport(
            file=test.file,
            full_name=test.full_name,
            ordinal=0,
            start_line=test.site.line,
            end_line=test.site.end_line,
            signal=test.signal,
            verdict=verdict,
            action=Action.KEEP if is_advice(findings) else action,
            findings=findings,
            usefulness=usefulness,
            risk=risk,
            protected=protected,
            skipped=skipped,
            silences=silenced,
            gaps=gaps,
            judged=test.counts and not test.has(Trait.BORROWED),
        )
