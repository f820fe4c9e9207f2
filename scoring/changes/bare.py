"""The risky functions that a change adds or alters, and that no test reaches."""

import re

from scoring.changes.reach import may_be_reached
from scoring.changes.sides import Sides, changed_definitions, text_of
from scoring.facts.origin import PRODUCT
from scoring.facts.project import Project
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.report.changes import BareFunction
from scoring.report.scores import Bearing, Risk, Severity
from scoring.repository.modules import Definition
from scoring.syntax import nodes as n
from scoring.usefulness.assessment import Assessment
from scoring.usefulness.end_to_end import has_end_to_end_tests

MOST_FILES, MOST_RATED, MOST_FOLLOWED = 60, 100, 10
_NOT_SHIPPED = re.compile(r"(^|/)(examples?|samples?|demos?|docs?|scripts?|migrations?|benchmarks?|vendor|dist|build)/")


def bare_functions(sides: Sides) -> tuple[BareFunction, ...]:
    head = sides.head
    code = [one for one in sides.sources if head.language(one.path or "") and not _NOT_SHIPPED.search(one.path or "")]
    if not code or has_end_to_end_tests(head):
        return ()
    changed = (pair for change in code[:MOST_FILES] for pair in changed_definitions(sides, change))
    functions = [(old is None, new, test) for old, new in changed if (test := _test_of(new, head))][:MOST_RATED]
    rated = [(risk_of(test, head), is_new, function) for is_new, function, test in functions]
    risky = [one for one in rated if one[0].severity_level in (Severity.HIGH, Severity.CRITICAL)]
    return tuple(
        BareFunction(function.file, function.full_name, function.line, risk, is_new)
        for risk, is_new, function in sorted(risky, key=lambda one: -one[0].raw_score)[:MOST_FOLLOWED]
        if not (is_new and _was_moved(function, sides)) and not may_be_reached(function, is_new, sides)
    )


def _test_of(function: Definition, project: Project) -> TestFacts | None:
    """One that would call it and do nothing else, so that the function is rated as its tests would be."""
    module, node = function.module, function.node
    if module is None or module.is_support or type(node) is not n.Function or not node.body:
        return None
    idioms = project.front_end(module).idioms
    return TestFacts("", "", (), Site(module, node), "", idioms, set(), reached=[function], origin=PRODUCT)


def risk_of(test: TestFacts, project: Project) -> Risk:
    # With a bearing, no end-to-end cover is looked for.
    return Assessment(test, project).given([Bearing()], lambda other: False)[1]


def _was_moved(function: Definition, sides: Sides) -> bool:
    text = text_of(function)
    code = (change.old_path for change in sides.sources if change.old_path and sides.head.language(change.old_path))
    return any(text in sides.base.files.text(path) for path in code)
