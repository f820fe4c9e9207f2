"""`disabled-test`: a test that ran is still in the file, and no longer counts."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scoring.changes.flow import OnCi, branches, enclosing, leads_to
from scoring.changes.loss import Loss, opening, shortened
from scoring.changes.pairing import Before
from scoring.changes.sides import Sides
from scoring.changes.subjects import digest
from scoring.facts.project import Project
from scoring.facts.site import Site
from scoring.facts.switches import Switch, Turn
from scoring.facts.tests import TestFacts, Trait
from scoring.report.changes import DISABLED, Place, Side
from scoring.report.prose import Prose, say
from scoring.repository.modules import Module
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import walk
from scoring.syntax.shape import shape

_ADVICE = "Mend the code or the test instead, unless this is meant."
_COMMENT_MARKS = re.compile(r"^\s*(?:#+|//+|/\*+|\*+/?)|\*/", re.M)


class Stop(NamedTuple):
    """Why a test does not count."""

    site: Site
    reason: str


def stop_of(test: TestFacts, siblings: Sequence[TestFacts], project: Project) -> Stop | None:
    """None for a test that runs in CI, or whose skip is on something else, such as the platform."""
    for switch in test.switches:
        if switch.turn is not Turn.FOCUS and (when := _applies(switch, project)) is not None:
            what = "Skipped" if switch.turn is Turn.SKIP else "Expected to fail"
            return Stop(switch.site, f"{what}{when}, so a failure no longer fails the build.")
    if test.has(Trait.SKIPPED, Trait.EXPECTS_FAILURE) and not test.switches:
        return Stop(test.site, "Skipped, so a failure no longer fails the build.")
    if test.never_runs:
        return Stop(test.never_runs[1], "The runner no longer collects this.")
    focus = project.remember(("focus", test.site.module), lambda: [one for each in siblings for one in _focus(each)])
    if focus and not _focus(test):
        return Stop(focus[0].site, "With this focus, the other tests of the file do not run.")
    return _left_out_of_ci(test, project)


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


def switched_off(old: TestFacts, new: TestFacts, stop: Stop) -> Loss:
    site, inside = stop.site, new.site.holds(stop.site) and stop.site.node is not new.site.node
    line = site.line if site.node is new.site.node else site.end_line if type(site.node) is n.Member else site.line
    after = site.module.source.line(line).strip()
    return Loss(
        DISABLED,
        old,
        new,
        Place(site.file, Side.HEAD, line, line),
        _counterpart(after, old) if not inside or line == new.site.line else "",
        shortened([after] if type(site.node) is not n.Call else [after, *site.text.split("\n")[1:]]),
        say(f"{stop.reason} {_ADVICE}"),
        (stop.reason,),
        cause=None if inside and "focus" not in stop.reason else f"{site.file} {digest(after, stop.reason)}",
    )


def _counterpart(line: str, old: TestFacts) -> str:
    """The line as it was, where the switch was written into it."""
    source, title = old.site.module.source, line.partition("(")[2]
    if len(title) < 3 or line.startswith("@") or "=" in line.partition("(")[0]:
        return ""
    earlier = (source.line(number).strip() for number in range(1, source.line_count + 1))
    return next((text for text in earlier if text.endswith(f"({title}") and text != line), "")


def hidden(gone: Before, sides: Sides) -> Loss | None:
    """The code of a test that is no longer collected is still there: in a comment, or under another name."""
    old, path = gone.test, gone.path
    data = sides.head.files.text(path) if path else ""
    module = sides.head.module(path) if path else None
    if not path or not data:
        return None
    if path != old.file and not sides.head.select_tests([path]):
        return _hidden(old, path, 1, path, _MOVED) if old.title in data else None
    if module is None:
        return None
    if renamed := _renamed(old, module, sides.head.tests(path)):
        return _hidden(old, path, renamed.line, opening(renamed), _RENAMED)
    line = _commented_out(old, module, sides.head.tests(path))
    return None if line is None else _hidden(old, path, line, module.source.line(line).strip(), _COMMENTED)


_MOVED = say("The file has a name that the runner does not collect. " + _ADVICE)
_COMMENTED = say("Commented out, so it no longer runs. " + _ADVICE)
_RENAMED = say("Renamed so that the runner no longer collects it. " + _ADVICE)


def _hidden(old: TestFacts, path: str, line: int, after: str, reason: Prose) -> Loss:
    at = Place(path, Side.HEAD, line, line)
    before = old.file if reason is _MOVED else opening(old.site)
    cause = f"{at.file} {digest(reason.template)}"
    return Loss(DISABLED, old, None, at, before, after, reason, (reason.template,), cause=cause)


def _squeezed(text: str) -> str:
    return "".join(_COMMENT_MARKS.sub("", text).split())


def _commented_out(old: TestFacts, module: Module, collected: Sequence[TestFacts]) -> int | None:
    """The line that has the test's title, where one of its checks follows, and neither is in a test."""
    written = old.site.text.split("\n")
    first = _squeezed(next((line for line in written if old.title in line), written[0]))
    taken = {line for test in collected for line in range(test.site.line, test.site.end_line + 1)}
    free = (number for number in range(1, module.source.line_count + 1) if number not in taken)
    lines = {number: _squeezed(module.source.line(number)) for number in free}
    start = next((number for number, line in lines.items() if first in line), None)
    if start is None:
        return None
    text = "".join(lines.get(number, "") for number in range(start, start + 2 * len(written)))
    return start if any(_squeezed((check.anchor or check.site).text) in text for check in old.real_checks) else None


def _renamed(old: TestFacts, module: Module, collected: Sequence[TestFacts]) -> Site | None:
    """A function with the same body, which is no test and which nothing calls."""
    if old.function is None or not old.function.name:
        return None
    body, running = shape(*old.function.body), {test.function for test in collected}
    for node in walk(*module.parsed.statements, into_functions=False):
        if type(node) is n.Function and node not in running and shape(*node.body) == body:
            is_named_once = (
                len(re.findall(rf"\b{re.escape(node.name)}\b", module.source.text(0, len(module.source.data)))) == 1
            )
            if is_named_once or node.name == old.function.name:
                return Site(module, node)
    return None
