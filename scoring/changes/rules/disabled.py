"""`disabled-test`: a test that ran is still in the file, and no longer counts."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from scoring.changes.demands.subjects import digest
from scoring.changes.flow import OnCi, branches, enclosing, leads_to
from scoring.changes.rules.loss import MEND, Loss, quote, shortened
from scoring.facts.events import BLACK_BOX, Effect
from scoring.facts.origin import PRODUCT
from scoring.facts.project import Project
from scoring.facts.site import Site
from scoring.facts.switches import Switch, Turn
from scoring.facts.tests import TestFacts, Trait
from scoring.report.changes import DISABLED, Place, Side
from scoring.report.prose import join, say
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import bound_names, literal_of, name_of, walk

_FOCUSED = "With this focus, the other tests of the file do not run."
_REQUESTS = BLACK_BOX - {Effect.PROCESS}  # a process may be a tool that the test needs
_MAY_NAME_CI = re.compile(rb"CI|Ci\b|_ci\b|\bci\b|GITHUB_ACTIONS|CONTINUOUS_INTEGRATION")


class Stop(NamedTuple):
    """Why a test does not count."""

    site: Site
    reason: str


def stop_of(test: TestFacts, siblings: Sequence[TestFacts], project: Project) -> Stop | None:
    """None for a test that runs in CI, or whose skip is on something else, such as the platform."""
    for switch in test.switches:
        when = project.remember(("applies", switch), partial(_applies, switch, project))
        if switch.turn is not Turn.FOCUS and when is not None:
            what = "Skipped" if switch.turn is Turn.SKIP else "Expected to fail"
            return Stop(switch.site, f"{what}{when}, so a failure no longer fails the build.")
    if test.has(Trait.SKIPPED, Trait.EXPECTS_FAILURE) and not test.switches:
        return Stop(test.site, "Skipped, so a failure no longer fails the build.")
    if test.never_runs:
        return Stop(test.never_runs[1], "The runner no longer collects this.")
    focus = project.remember(("focus", test.site.module), lambda: [one for each in siblings for one in _focus(each)])
    if focus and not _focus(test):
        return Stop(focus[0].site, _FOCUSED)
    module = test.site.module
    never = (node for node, needed in branches(test.site) if literal_of(node) is (not needed))
    if condition := next(never, None):
        return Stop(Site(module, condition), "Declared behind a condition that never holds, so it no longer runs.")
    may_name_ci = project.remember(("names CI", module), lambda: bool(_MAY_NAME_CI.search(module.source.data)))
    return _left_out_of_ci(test, project) if may_name_ci else None


def _focus(test: TestFacts) -> list[Switch]:
    return [switch for switch in test.switches if switch.turn is Turn.FOCUS]


def _applies(switch: Switch, project: Project) -> str | None:
    """When it does, in words."""
    around = list(branches(switch.site))
    conditions = around + ([(switch.condition, not switch.unless)] if switch.condition else [])
    if any(isinstance(node, n.Handler | n.Loop) for node in _within_its_function(switch.site)):
        return None
    on_ci = OnCi(project)
    if any(on_ci.answer(switch.site.module, condition) is not needed for condition, needed in conditions):
        return None
    if on_ci.read_ci:
        return " whenever CI is set"
    return "" if switch.is_reached or around else None


def _within_its_function(site: Site) -> Iterator[Node]:
    for node in reversed(enclosing(site)):
        if type(node) is n.Function:
            return
        yield node


def _left_out_of_ci(test: TestFacts, project: Project) -> Stop | None:
    """It is declared, or checks anything, only behind a condition that CI fails."""
    checks = test.real_checks
    shared = [guard for guard in checks[0].guards if all(guard in one.guards for one in checks)] if checks else []
    conditions = [(guard.site, leads_to(guard, checks[0])) for guard in shared]
    conditions += [(Site(test.site.module, node), needed) for node, needed in branches(test.site)]
    for site, needed in conditions:
        on_ci = OnCi(project)
        if on_ci.answer(site.module, site.node) is (not needed) and on_ci.read_ci:
            return Stop(site, "Left out whenever CI is set, so a failure no longer fails the build.")
    return None


def new_escape(old: TestFacts, new: TestFacts) -> Stop | None:
    """A skip on what the product has just given, which turns the test's failure into a skip."""
    return None if any(_escapes(old)) else next(_escapes(new), None)


def _escapes(test: TestFacts) -> Iterator[Stop]:
    for switch in (one for one in test.switches if one.turn is Turn.SKIP and test.site.holds(one.site)):
        conditions = [*(condition for condition, _ in branches(switch.site)), *filter(None, [switch.condition])]
        if not _results(test, switch.site).isdisjoint(map(name_of, walk(*conditions))):
            yield Stop(switch.site, "Skipped whenever the product gives a certain result, right or wrong.")


def _results(test: TestFacts, skip: Site) -> set[str]:
    """The variables that take what the product gives before a skip, and that the test checks."""
    earlier = (call for call in test.body_calls if call.site.line <= skip.line)
    calls = [call.site for call in earlier if call.callee.origin & PRODUCT or call.effect in _REQUESTS]
    assigned = (Site(test.site.module, node) for node in walk(test.site.node) if type(node) is n.Assign)
    taking = (site.node for site in assigned if site.node is not test.site.node and any(map(site.holds, calls)))
    checked = {name_of(node) for check in test.real_checks for node in walk((check.anchor or check.site).node)}
    return {name for node in taking for name in bound_names(node.children()[0])} & checked


def switched_off(old: TestFacts, new: TestFacts, stop: Stop) -> Loss:
    site = stop.site
    is_its_own = new.site.holds(site) and site.node is not new.site.node and stop.reason is not _FOCUSED
    line = site.end_line if type(site.node) is n.Member else site.line  # `it` may stand a line above `.skip`
    after = site.module.source.line(line).strip()
    return Loss(
        DISABLED,
        old,
        new,
        Place(site.file, Side.HEAD, line, line),
        _counterpart(after, old) if not is_its_own or line == new.site.line else "",
        quote([site]) if type(site.node) is n.Call and site.node is not new.site.node else shortened([after]),
        join([say(stop.reason), MEND]),
        (stop.reason,),
        cause=None if is_its_own or site.node is new.site.node else f"{site.file} {digest(after, stop.reason)}",
    )


def _counterpart(line: str, old: TestFacts) -> str:
    """The line as it was, where the switch was written into it."""
    source, title = old.site.module.source, line.partition("(")[2]
    if len(title) < 3 or line.startswith("@") or "=" in line.partition("(")[0]:
        return ""
    earlier = (source.line(number).strip() for number in range(1, source.line_count + 1))
    return next((text for text in earlier if text.endswith(f"({title}") and text != line), "")
