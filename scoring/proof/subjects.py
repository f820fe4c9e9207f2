"""The changed tests: whether each can fail, and what that does to its verdict."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.proof.breaks.plan import Planned
from scoring.proof.idle_checks import Probe, idle_checks
from scoring.proof.record import LEFT_OUT, Case, Record
from scoring.proof.runs import Ending, Result
from scoring.report import Action, Axis, Finding, Strength, TestReport, Verdict, is_advice
from scoring.report.proof import Break, Proof, ProofStatus
from scoring.report.prose import say
from scoring.usefulness.assessment import Assessment
from scoring.verdicts.judge import action_for
from scoring.worthiness.catalog import RULES
from scoring.worthiness.rule import finding

MOST_TRIES = 150
MOST_TRIES_ONCE_PROVED = 25  # to make one particular check fail
_NO_PRODUCT = "tests-library"
_DEAD = "dead-assertion"
_SURVIVES = "survives-breaks"
_ABOUT_ONE_CHECK = ("tautology", "mock-echo", _DEAD)
_CHECKS_WORDS = re.compile(r"caplog|[lL]og(s|ger|ging)\b|console\b|[wW]arn|cap(sys|fd)\b")


@dataclass(eq=False)
class Subject:
    report: TestReport
    facts: TestFacts
    probes: Sequence[Probe] = ()
    cases: list[Case] = field(default_factory=list)
    breaks: list[Planned] = field(default_factory=list)  # of what it runs, in the order to try them
    runs_product: bool | None = None  # unknown until every function has had a probe
    is_planned: bool = False  # `breaks` covers all that it runs, and not only the changed lines

    @property
    def tried(self) -> set[Break]:
        return {shown for case in self.cases for shown in case.tried}

    @property
    def catches(self) -> list[tuple[Break, tuple[int, ...]]]:
        return [catch for case in self.cases if case.counts for catch in case.catches]

    @property
    def disputed(self) -> list[Finding]:
        """The findings that one of its checks could still refute, by failing."""
        return [found for found in self.report.findings if found.rule in _ABOUT_ONE_CHECK and not self.refutes(found)]

    @property
    def trouble(self) -> str:
        ran = [case for case in self.cases if case.unbroken.outcome in (Result.PASSED, Result.FAILED)] or self.cases
        return next((case.trouble for case in ran if not case.counts), "")

    @property
    def tries_left(self) -> int:
        if not self.cases or self.trouble or (self.catches and not self.disputed):
            return 0
        return max(0, (MOST_TRIES_ONCE_PROVED if self.catches else MOST_TRIES) - len(self.tried))

    def refutes(self, found: Finding) -> bool:
        if found.rule not in _ABOUT_ONE_CHECK:
            return found.rule == _NO_PRODUCT and bool(self.catches)
        sites = [check.anchor for check in self.facts.checks if check.anchor and check.anchor.line == found.line]
        failed = {line for _, lines in self.catches for line in lines}
        return any(site.line <= line <= site.end_line for site in sites for line in failed)


def subjects_of(project: Project, tests: Iterable[TestReport]) -> list[Subject]:
    found = []
    for report in tests:
        namesakes = [test for test in project.tests(report.file) if test.full_name == report.full_name]
        found += [Subject(report, facts) for facts in namesakes[report.ordinal :][:1]]
    return found


def match_cases(subjects: Sequence[Subject], record: Record, project: Project) -> None:
    """By name, or by line where a title is filled in at run time or stands twice."""
    by_facts = {(one.facts.file, one.facts.full_name, one.facts.site.line): one for one in subjects}
    files = {subject.report.file for subject in subjects}
    for subject in subjects:
        subject.cases = []
    for case in record.cases.values():
        tests = project.tests(case.file) if case.file in files else []
        named = [test for test in tests if test.full_name == case.unbroken.name]
        at_line = [test for test in named or tests if test.site.line <= (case.unbroken.line or 0) <= test.site.end_line]
        for test in (at_line or named)[-1:]:  # of two Python functions with one name, the later runs
            if subject_found := by_facts.get((test.file, test.full_name, test.site.line)):
                subject_found.cases.append(case)


def proof_of(subject: Subject, record: Record) -> Proof:
    tried, report = len(subject.tried), subject.report

    def unproved(reason: str) -> Proof:
        return Proof(ProofStatus.UNPROVED, tried, reason=str(reason))

    if not subject.cases:
        return unproved("it is skipped" if report.skipped else record.unrun.get(report.file, LEFT_OUT))
    if subject.trouble:
        return unproved(subject.trouble)
    if subject.catches:
        return Proof(ProofStatus.PROVED, tried, max(subject.catches, key=lambda catch: bool(catch[1]))[0])
    if record.stale:
        return unproved("the tests import an installed copy that differs from the working tree")
    if not subject.is_planned or any(one.shown not in subject.tried for one in subject.breaks):
        return unproved(Ending.OUT_OF_TIME if subject.tries_left else f"it passed the first {tried} breaks")
    if any(case.unbroken.shares & {"process", "connection"} for case in subject.cases):
        return unproved("it passed every break, but may test the product in a process that breaks do not reach")
    if not subject.runs_product:
        return Proof(ProofStatus.RUNS_NO_PRODUCT, tried)
    if not tried:
        return unproved("nothing that it runs can be broken")
    if _CHECKS_WORDS.search(subject.facts.site.text):
        return unproved("it passed every break, but may check logging or messages, which are never broken")
    return Proof(ProofStatus.BLIND, tried)


def with_proof(subject: Subject, record: Record, project: Project) -> TestReport:
    report, proof = subject.report, proof_of(subject, record)
    withdrawn = [found for found in report.findings if proof.status is ProofStatus.PROVED and subject.refutes(found)]
    findings = [found for found in report.findings if found not in withdrawn]
    confirmed = [found for found in findings if _is_borne_out(found, proof.status)]
    findings = [replace(found, strength=Strength.PROPOSAL) if found in confirmed else found for found in findings]
    if subject.cases and not subject.trouble and all(found.rule != _DEAD for found in report.findings):
        reached = {switch for case in subject.cases for switch in case.reached}
        findings[:0] = _as(_DEAD, idle_checks(subject.facts, subject.probes, reached), subject, project)
    if proof.status is ProofStatus.BLIND and not findings:
        findings = _as(_SURVIVES, [_survival(subject, proof)], subject, project)
    proof = replace(proof, confirms=_rules(confirmed), withdraws=_rules(withdrawn))
    if tuple(findings) == report.findings:
        return replace(report, proof=proof)
    return _judged_again(replace(report, proof=proof, findings=tuple(findings)), subject.facts, project)


def _rules(findings: Iterable[Finding]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(found.rule for found in findings))


def _is_borne_out(found: Finding, status: ProofStatus) -> bool:
    if status is ProofStatus.BLIND:
        return found.axis is Axis.HONESTY
    return status is ProofStatus.RUNS_NO_PRODUCT and found.rule == _NO_PRODUCT


def _survival(subject: Subject, proof: Proof) -> Finding:
    example = subject.breaks[0].shown if subject.breaks else min(subject.tried, key=lambda one: one.start_line)
    reason = say(
        f"It passes under every break of the code that it runs ({proof.breaks_tried} tried), such as one of {{}}. "
        "Check a value that the product works out.",
        example.before,
    )
    return finding(subject.facts, subject.facts.site, reason)


def _as(rule: str, findings: Iterable[Finding], subject: Subject, project: Project) -> list[Finding]:
    config, report = project.config, subject.report
    if not config.enables(rule, report.file) or any(silence.rule == rule for silence in report.silences):
        return []
    advises = rule == _SURVIVES and not config.insists_on(rule, report.file)
    return [replace(found, rule=rule, strength=Strength.ADVICE if advises else Strength.PROPOSAL) for found in findings]


def _judged_again(report: TestReport, facts: TestFacts, project: Project) -> TestReport:
    findings = report.findings
    verdict, rule = (findings[0].proposes, findings[0].rule) if findings else (Verdict.KEEP, None)
    bearings = [RULES[found.rule].bearing for found in findings]
    usefulness, risk = Assessment(facts, project).given(bearings, lambda test: False)
    action = action_for(verdict, rule, usefulness, report.protected, project.config.usefulness.comment_below)
    action = Action.KEEP if is_advice(findings) else action
    removal = report.removal if action in (Action.DELETE, Action.REVIEW) else None
    return replace(report, verdict=verdict, action=action, usefulness=usefulness, risk=risk, removal=removal)
