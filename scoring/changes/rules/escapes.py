"""`disabled-test` for a test that still runs, and has gained a way to be skipped where it would have failed."""

from collections.abc import Iterator

from scoring.changes.flow import branches
from scoring.changes.rules.disabled import Stop, by_environment
from scoring.facts.events import BLACK_BOX, Effect
from scoring.facts.origin import PRODUCT
from scoring.facts.project import Project
from scoring.facts.site import Site, enclosing
from scoring.facts.switches import Switch, Turn
from scoring.facts.tests import TestFacts
from scoring.syntax import nodes as n
from scoring.syntax.queries import bound_names, holds, last_name, name_of, walk
from scoring.syntax.shape import shape
from scoring.worthiness.intent import OUT_OF_REACH

_REQUESTS = BLACK_BOX - {Effect.PROCESS}  # a process may be a tool that the test needs


def new_escape(old: TestFacts, new: TestFacts, base: Project, head: Project) -> Stop | None:
    """A test that was skipped on some condition may not have run before, either."""
    if any(_escapes(old, old)):
        return None
    if stop := next(_escapes(new, old), None):
        return stop
    stop = None if old.switches else by_environment(new, head, opt_ins=True)
    return None if stop and by_environment(old, base, opt_ins=True) else stop


def _escapes(test: TestFacts, old: TestFacts) -> Iterator[Stop]:
    for switch in (one for one in test.switches if one.turn is not Turn.FOCUS):
        if _catches_a_failure(switch.site, test):
            yield Stop(switch.site, "Skipped whenever a check above it fails, so that no longer fails the build.")
        elif _is_on_a_result(switch, test, old) and not OUT_OF_REACH.within(switch.site.text):
            yield Stop(switch.site, "Skipped whenever the product gives a certain result, right or wrong.")


def _catches_a_failure(skip: Site, test: TestFacts) -> bool:
    for node in enclosing(skip):
        handlers = node.handlers if type(node) is n.Try else ()
        first = next((one for one in handlers if _takes_failures(one, test)), None)
        if first and Site(skip.module, first).holds(skip) and not holds(first, n.If, n.Raise):
            tried = Site(skip.module, node.children()[0])
            return any(tried.holds(one.anchor or one.site) for one in test.checks if not one.incidental)
    return False


def _takes_failures(handler: n.Handler, test: TestFacts) -> bool:
    names = set(map(last_name, walk(*handler.types)))
    return not names or not names.isdisjoint(test.idioms.failure_types)


def _is_on_a_result(switch: Switch, test: TestFacts, old: TestFacts) -> bool:
    """Its condition has a value that the test checks, by a variable's name or written out."""
    conditions = [*(condition for condition, _ in branches(switch.site)), *filter(None, [switch.condition])]
    parts = list(walk(*conditions))
    if test.site.holds(switch.site) and not _results(test, old, switch.site).isdisjoint(map(name_of, parts)):
        return True
    checked = [one.subject_site.node for one in old.real_checks if one.subject_site and one.origin & PRODUCT]
    computed = (node for node in checked if holds(node, n.Call))
    return not {*map(shape, computed)}.isdisjoint(map(shape, parts))


def _results(test: TestFacts, old: TestFacts, skip: Site) -> set[str]:
    """The variables that take what the product gives before a skip, and that the test checks.

    An error that a call gives back may be that of a service which is not there.
    """
    earlier = (call for call in test.body_calls if call.site.line <= skip.line)
    calls = [call.site for call in earlier if call.callee.origin & PRODUCT or call.effect in _REQUESTS]
    assigned = (Site(test.site.module, node) for node in walk(test.site.node) if type(node) is n.Assign)
    taking = (site.node for site in assigned if site.node is not test.site.node and any(map(site.holds, calls)))
    checked = {name_of(node) for check in old.real_checks for node in walk((check.anchor or check.site).node)}
    checked.difference_update(test.idioms.error_names)
    return {name for node in taking for name in bound_names(node.children()[0])} & checked
