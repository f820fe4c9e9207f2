"""Runs the rules on a test. This is the one place that holds a rule to the gaps that it tolerates."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from scoring.facts.events import Unseen
from scoring.facts.origin import HELPER, MAYBE_PRODUCT, OBSERVED, PRODUCT, RECORD
from scoring.facts.project import ByFile
from scoring.facts.tests import TestFacts, Trait
from scoring.report import Finding, Gap, GapKind, Verdict
from scoring.worthiness.catalog import RULES, STRUCTURAL_RULES
from scoring.worthiness.rule import Context, Rule
from scoring.worthiness.twin import as_deletion

MOST_GAPS_SHOWN = 3


class Judgement(NamedTuple):
    findings: tuple[Finding, ...] = ()  # the one that decides the verdict comes first
    gaps: tuple[Gap, ...] = ()  # where they kept the test from being judged


def screen(tests: ByFile, context: Context) -> defaultdict[TestFacts, list[Rule]]:
    """For each test, the rules that may object to it."""
    project, suspicions = context.project, defaultdict[TestFacts, list[Rule]](list)
    judged = {path: list(filter(_is_judged, own)) for path, own in tests.items()}
    for rule in STRUCTURAL_RULES:
        wanted = {path: own for path, own in judged.items() if project.config.enables(rule.id, path)}
        for test in project.in_turn(wanted):
            if rule.asks_for_verdicts or any(rule.check(test, context)):
                suspicions[test].append(rule)
    return suspicions


def judge(test: TestFacts, rules: Iterable[Rule], context: Context, protected: bool) -> Judgement:
    if test.has(Trait.UNTRACED) and not test.has(Trait.SKIPPED):
        return Judgement(gaps=_shown(test.gaps))
    if not _is_judged(test):
        return Judgement()
    findings, withheld_by = list[Finding](), list[Unseen]()
    for rule in rules:
        found = list(rule.check(test, context))
        if found and (obstacles := rule.tolerates.obstacles(test)):
            withheld_by += obstacles
        elif found:
            stamped = (rule.stamp(one, test, context.project.config) for one in found)
            findings += (one for one in stamped if _holds(one, context) and _is_allowed(one, test, protected))
    if not findings:
        return Judgement(gaps=_shown(withheld_by or _leaving_it_in_the_dark(test)))
    if RULES[findings[0].rule].deleted_beside_a_twin:
        deletion = as_deletion(test, findings[0], context)
        findings[0] = deletion if _holds(deletion, context) and _is_allowed(deletion, test, protected) else findings[0]
    if test.has(Trait.SHARED):  # code that runs as several tests is mended once
        findings = [replace(one, cause=one.cause or f"{test.file} {test.signal}") for one in findings]
    return Judgement(tuple(findings))


def _is_judged(test: TestFacts) -> bool:
    # In a test framework's own repository, a test that calls nothing is input for a test of the runner.
    is_input = test.has(Trait.TESTS_FRAMEWORK) and not test.origin & (MAYBE_PRODUCT | HELPER)
    return test.counts and not test.has(Trait.BORROWED) and not is_input


def _holds(found: Finding, context: Context) -> bool:
    return all(map(context.project.files.holds, (found.evidence, *found.citations)))


def _is_allowed(found: Finding, test: TestFacts, protected: bool) -> bool:
    may_delete = not test.has(Trait.SHARED) and (not protected or RULES[found.rule].proves_a_twin)
    return found.proposes is not Verdict.DELETE or may_delete


def _leaving_it_in_the_dark(test: TestFacts) -> list[Unseen]:
    """No rule objects to a test that was not seen at all. It counts as judged once a check is seen to be real."""
    if any(check.origin & (PRODUCT | OBSERVED | RECORD) for check in test.real_checks):
        return []
    is_lost = not test.origin & (PRODUCT | OBSERVED)
    return [gap for gap in test.gaps if (gap.kind is GapKind.IMPORT and is_lost) or not gap.in_set_up]


def _shown(gaps: Iterable[Unseen]) -> tuple[Gap, ...]:
    """An import that leads nowhere explains the calls that then cannot be followed, so it goes first."""
    distinct: dict[tuple[GapKind, str], Unseen] = {}
    for gap in sorted(gaps, key=lambda gap: gap.kind is not GapKind.IMPORT):
        distinct.setdefault((gap.kind, gap.subject), gap)
    return tuple(
        Gap(gap.kind, gap.subject[:200], gap.site.evidence) for gap in list(distinct.values())[:MOST_GAPS_SHOWN]
    )
