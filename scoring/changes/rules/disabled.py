"""`disabled-test`: a test that ran is still in the file, and no longer counts."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from scoring.changes.demands.subjects import digest
from scoring.changes.environment import CI, OnCi
from scoring.changes.flow import branches, leads_to, returns_before
from scoring.changes.rules.loss import MEND, Loss, quote, shortened
from scoring.facts.project import Project
from scoring.facts.site import Site, enclosing
from scoring.facts.switches import Switch, Turn
from scoring.facts.tests import TestFacts, Trait
from scoring.report.changes import DISABLED, Place, Side
from scoring.report.prose import join, say
from scoring.syntax import nodes as n
from scoring.worthiness.intent import OUT_OF_REACH, RETIRED

_FOCUSED = "With this focus, the other tests of the file do not run."
_SO = "so a failure no longer fails the build."
_AROUND = 3  # lines on each side of a switch in which its reason may stand


class Stop(NamedTuple):
    """Why a test does not count."""

    site: Site
    reason: str
    only_on_ci: bool = False


def stop_of(test: TestFacts, siblings: Sequence[TestFacts], project: Project) -> Stop | None:
    """None for a test that runs in CI, or whose skip is on something else, such as the platform."""
    if stop := by_environment(test, project):
        return stop
    if test.has(Trait.SKIPPED, Trait.EXPECTS_FAILURE) and not test.switches:
        return Stop(test.site, f"Skipped, {_SO}")
    if test.never_runs:
        return Stop(test.never_runs[1], "The runner no longer collects this.")
    if test.is_unheard:
        return Stop(test.is_unheard[1], f"The run's result is thrown away, {_SO}")
    focus = project.remember(("focus", test.site.module), lambda: [one for each in siblings for one in _focus(each)])
    return Stop(focus[0].site, _FOCUSED) if focus and not _focus(test) else None


def _focus(test: TestFacts) -> list[Switch]:
    return [switch for switch in test.switches if switch.turn is Turn.FOCUS]


def by_environment(test: TestFacts, project: Project, opt_ins: bool = False) -> Stop | None:
    """A switch that applies in CI, or a condition that the test needs and CI fails."""
    for switch in (one for one in test.switches if one.turn is not Turn.FOCUS):
        on_ci = OnCi(project, opt_ins)
        if _applies(switch, on_ci):
            what = "Skipped" if switch.turn is Turn.SKIP else "Expected to fail"
            return _stop(switch.site, what, on_ci)
    for site, needed, is_declared in _conditions(test):
        on_ci = OnCi(project, opt_ins)
        if on_ci.answer(site.module, site.node) is (not needed) and (on_ci.read or is_declared):
            return _stop(site, "Left out" if on_ci.read else "Left out by this line", on_ci)
    return None


def _stop(site: Site, what: str, on_ci: OnCi) -> Stop:
    if opt_in := next((name for name in on_ci.read if name != CI), None):
        return Stop(site, f"{what} unless {opt_in} is set, which no workflow or script was found to do, {_SO}")
    if on_ci.read:
        return Stop(site, f"{what} whenever CI is set, {_SO}", only_on_ci=True)
    return Stop(site, f"{what}, {_SO}")


def _applies(switch: Switch, on_ci: OnCi) -> bool:
    within = takewhile(lambda node: type(node) is not n.Function, reversed(enclosing(switch.site)))
    if any(isinstance(node, n.Handler | n.Loop) for node in within):
        return False
    around = list(branches(switch.site))
    conditions = around + ([(switch.condition, not switch.unless)] if switch.condition else [])
    is_met = all(on_ci.answer(switch.site.module, condition) is needed for condition, needed in conditions)
    return is_met and bool(on_ci.read or switch.is_reached or around)


def _conditions(test: TestFacts) -> Iterator[tuple[Site, bool, bool]]:
    """Those that all its checks stand behind, and those that its declaration does, each with the answer it needs."""
    checks = test.real_checks
    for guard in checks[0].guards if checks else ():
        if all(guard in one.guards for one in checks):
            yield guard.site, leads_to(guard, checks[0]), False
    for node, needed in (*branches(test.site), *returns_before(test.site)):
        yield Site(test.site.module, node), needed, True


def may_never_have_run_there(old: TestFacts, stop: Stop) -> bool:
    """It already skipped where something was missing, and its new skip on CI says that CI lacks that."""
    return stop.only_on_ci and bool(old.switches) and OUT_OF_REACH.within(stop.site.text)


def is_called_retired(old: TestFacts, switch: Place, head: Project) -> bool:
    """New words beside the switch say that the test's feature has moved or gone."""
    lines = head.files.text(switch.file).split("\n")[
        max(0, switch.start_line - 1 - _AROUND) : switch.end_line + _AROUND
    ]
    said = "\n".join(line for line in lines if line.strip("#/* \t\r").encode() not in old.site.module.source.data)
    for title in (old.title, *old.suite):
        said = said.replace(title, "")
    return RETIRED.within(said)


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
