"""Leaving findings out of a report, as `--rule`, `--findings-only` and a baseline do."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from bot.formats import Outcome
from handlers.proposals import proposals_of
from scoring.config import Config
from scoring.report import Action, Report, TestReport, Verdict, is_advice
from scoring.report.changes import ChangeFinding

_SIGNAL_DIGITS = 12


class Mark(NamedTuple):
    """A finding, named by nothing that moves with lines or layout."""

    file: str
    test: str
    rule: str
    signal: str


def marks(outcome: Outcome) -> list[Mark]:
    report = outcome.report
    of_tests = [_mark(test, rule) for test in report.tests for rule in _rules(test, outcome.config)]
    return of_tests + [_mark(finding, finding.rule) for finding in report.changes]


def only(outcome: Outcome, wanted: Callable[[Mark], bool], *, sound_tests: bool) -> Outcome:
    """A test goes with the last of its findings."""
    report = outcome.report
    tests = [_with_only(test, wanted, outcome.config) for test in report.tests]
    narrowed = replace(
        report,
        tests=tuple(test for test in tests if test and (sound_tests or not test.is_unquestioned)),
        changes=tuple(finding for finding in report.changes if wanted(_mark(finding, finding.rule))),
    )
    return replace(outcome, report=narrowed, whole=outcome.whole or report)


def of_rules(outcome: Outcome, rules: tuple[str, ...]) -> Outcome:
    outcome = only(outcome, lambda mark: mark.rule in rules, sound_tests=False)
    return replace(outcome, report=replace(outcome.report, removed=(), newly_skipped=(), new_silences=(), bare=()))


def _mark(about: TestReport | ChangeFinding, rule: str) -> Mark:
    return Mark(about.file, about.full_name, rule, about.signal.rpartition(":")[2][:_SIGNAL_DIGITS])


def _rules(test: TestReport, config: Config) -> list[str]:
    if test.findings or test.is_unquestioned:
        return [finding.rule for finding in test.findings]
    return [proposal.rule for proposal in proposals_of(Report((test,)), config)]


def _with_only(test: TestReport, wanted: Callable[[Mark], bool], config: Config) -> TestReport | None:
    if not test.findings:
        return test if all(wanted(_mark(test, rule)) for rule in _rules(test, config)) else None
    findings = tuple(finding for finding in test.findings if wanted(_mark(test, finding.rule)))
    if not findings:
        return None
    if findings[0].proposes is not test.verdict:  # the case for its verdict is left out, and that never earns a delete
        test = replace(test, verdict=Verdict.FIX, action=Action.FIX, removal=None)
    return replace(test, findings=findings, action=Action.KEEP if is_advice(findings) else test.action)
