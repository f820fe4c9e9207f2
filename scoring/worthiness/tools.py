"""Tests of the functions and tables with which other tests judge the product."""

from scoring.facts.events import Effect
from scoring.facts.origin import HELPER, OBSERVED, PRODUCT, RECORD
from scoring.facts.project import Project
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.repository.files import file_stem
from scoring.syntax.nodes import Function


def checks_a_checker(test: TestFacts, project: Project) -> bool:
    """Another test judges the product with a function that this one runs."""
    helpers = [site for site in (*test.own_logic, *(check.site for check in test.checks)) if not test.site.holds(site)]
    names = {site.node.name for site in helpers if type(site.node) is Function}
    names &= _names_in(test)
    return any(_judges_with(other, helpers, names) for other in (project.tests(test.file) if helpers else ()))


def _judges_with(test: TestFacts, helpers: list[Site], names: set[str]) -> bool:
    guarded = (check for check in test.checks if any(one.condition.origin & PRODUCT for one in check.guards))
    if any(helper.holds(check.site) for check in guarded for helper in helpers):
        return True
    if not names or not _looks_at_ours(test):
        return False
    used = {function.name for function in test.followed}
    return bool(names & used or names & _names_in(test))


def checks_shared_data(test: TestFacts, project: Project) -> bool:
    """It reads a table or a pattern of its file with which other tests judge the product."""
    tables = {name for name in _names_in(test) & test.site.module.bindings.keys() if name.isupper()}
    others = (one for one in (project.tests(test.file) if tables else ()) if one is not test and _looks_at_ours(one))
    return any(tables & _names_in(one) for one in others)


def _looks_at_ours(test: TestFacts) -> bool:
    reads_outside = not test.effects.isdisjoint((Effect.READ_FILE, Effect.PROCESS))
    return reads_outside or any(check.origin & (PRODUCT | OBSERVED | RECORD) for check in test.real_checks)


def is_named_for_a_helper(test: TestFacts) -> bool:
    """`shots.test.js` runs the `shots.js` that it imports."""
    imported = (one.module for one in test.site.module.imports if one.module.startswith("."))
    return bool(test.origin & HELPER) and file_stem(test.file) in map(file_stem, imported)


def _names_in(test: TestFacts) -> set[str]:
    return test.site.module.parsed.names(test.site.node.start, test.site.node.end)
