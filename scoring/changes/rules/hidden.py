"""`disabled-test` for a test that is no longer collected, though its code is still there."""

import re
from collections.abc import Sequence
from functools import partial

from scoring.changes.comparison import Comparison
from scoring.changes.demands.subjects import digest
from scoring.changes.excluded import Exclusion
from scoring.changes.flow import enclosing
from scoring.changes.marks import tokens
from scoring.changes.pairing import Before
from scoring.changes.rules.loss import MEND, Loss, opening, shortened
from scoring.facts.project import Project
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.report.changes import DISABLED, Place, Side
from scoring.report.prose import join, say
from scoring.repository.language import Located
from scoring.repository.modules import Module, is_support_path
from scoring.syntax import nodes as n
from scoring.syntax.queries import dotted, string_in, walk
from scoring.syntax.shape import shape

MOST_DATA_FILES = 40
_RUNNERS = frozenset({"it", "test"})
_COMMENT_MARKS = re.compile(r"^\s*(?:#+|//+|/\*+|\*+/?)|\*/", re.M)


def is_out_of_sight(gone: Before, comparison: Comparison) -> bool:
    """It may live on as data, in code that did not parse, or where tests are declared in an unknown way."""
    head, title = comparison.sides.head, gone.test.title
    for module in filter(None, map(head.module, comparison.homes)):
        is_titled, is_collected = title.encode() in module.source.data, module.path in comparison.paths
        is_shared = not is_collected and _is_imported(module, comparison)
        if is_titled and (module.parsed.errors or is_shared):
            return True
        if is_shared or (is_titled and (is_collected or module.path != gone.path)):
            unseen = head.remember(("uncollected", module), partial(_uncollected, module, comparison))
            if title in unseen or (is_shared and not _RUNNERS.isdisjoint(unseen.values())):
                return True
    return _became_data(gone.test, comparison)


def _became_data(old: TestFacts, comparison: Comparison) -> bool:
    """A long text of its own is new in a file of cases, or in another that serves the tests and has none."""
    sides = comparison.sides
    serving = (one for one in sides.changes if one.path and is_support_path(one.path))
    beside = [one for one in serving if one.path not in comparison.paths][:MOST_DATA_FILES]
    sides.prefetch(beside)
    written = {string_in(node) for node in walk(old.site.node)} - {old.title}
    texts = [text for text in written if text and len(tokens(text)) > 2]
    versions = ((sides.base.files.text(one.old_path or ""), sides.head.files.text(one.path or "")) for one in beside)
    return any(text in now and text not in was for was, now in versions for text in texts)


def is_carried_on(gone: Before, comparison: Comparison) -> bool:
    """It became the holder of subtests, or its class a base for others, which may be made as the module runs."""
    old, head = gone.test, comparison.sides.head
    if any(test.file == gone.path and test.full_name.startswith(f"{old.full_name}/") for test in comparison.added):
        return True
    module = head.module(gone.path) if gone.path and gone.path in comparison.paths else None
    kept = _idle_copy(old, module, head) if module else None
    return kept is not None and getattr(kept.node, "name", "") == old.title and not _is_uncalled(kept, old)


def _uncollected(module: Module, comparison: Comparison) -> dict[str, str]:
    """The titles of the calls that look like tests and are not known as such, each with the name that is called."""
    tests = comparison.sides.head.tests(module.path) if module.path in comparison.paths else []
    starts = {test.site.node.start for test in tests}
    calls = (node for node in walk(*module.parsed.statements) if type(node) is n.Call and node.start not in starts)
    titled = (node for node in calls if any(type(one) is n.Function for one in node.arguments[1:]))
    return {
        string_in(call.arguments[0]) or Site(module, call.arguments[0]).text.strip("`"): dotted(call).partition(".")[0]
        for call in titled
    }


def _is_imported(module: Module, comparison: Comparison) -> bool:
    """By a changed test file, which may run its tests."""
    head = comparison.sides.head

    def imported() -> set[object]:
        importers = filter(None, map(head.module, comparison.paths))
        return {head.locate(one, each.module) for one in importers for each in one.imports}

    return Located(module.path) in head.remember("imported by changed tests", imported)


def hidden(gone: Before, comparison: Comparison) -> Loss | None:
    old, path, head = gone.test, gone.path, comparison.sides.head
    if not path:
        return None
    is_titled = old.title in head.files.text(path)
    if path not in comparison.paths:
        reason = "The file has a name that the runner does not collect."
        return _loss(old, path, 1, old.file, path, reason) if is_titled else None
    if (module := head.module(path)) is None:
        return None
    if (renamed := _idle_copy(old, module, head)) and _is_uncalled(renamed, old):
        reason = "Renamed so that the runner no longer collects it."
        return _loss(old, path, renamed.line, opening(old.site), opening(renamed), reason)
    if is_titled and (line := _commented_out(old, module, head.tests(path))):
        after = module.source.line(line).strip()
        return _loss(old, path, line, opening(old.site), after, "Commented out, so it no longer runs.")
    return None


def left_out(old: TestFacts, exclusion: Exclusion, head: Project) -> Loss:
    after = head.files.text(exclusion.settings).split("\n")[exclusion.line - 1].strip()
    reason = "The runner's settings now leave this out."
    return _loss(old, exclusion.settings, exclusion.line, "", shortened([after]), reason)


def _loss(old: TestFacts, path: str, line: int, before: str, after: str, reason: str) -> Loss:
    at, rationale = Place(path, Side.HEAD, line, line), join([say(reason), MEND])
    return Loss(DISABLED, old, None, at, before, after, rationale, (reason,), cause=f"{path} {digest(reason)}")


def _idle_copy(old: TestFacts, module: Module, head: Project) -> Site | None:
    """A named function that has its body and is no test."""

    def by_body() -> dict[str, Site]:
        running = {test.function for test in head.tests(module.path)}
        functions = (node for node in walk(*module.parsed.statements, into_functions=False) if type(node) is n.Function)
        return {shape(*node.body): Site(module, node) for node in functions if node.name and node not in running}

    return head.remember(("idle", module), by_body).get(shape(*old.function.body)) if old.function else None


def _is_uncalled(function: Site, old: TestFacts) -> bool:
    """One that keeps the test's name has had its class renamed. To set a member of it is no use of it."""
    named = [node.name for node in (*enclosing(function), function.node) if isinstance(node, n.Class | n.Function)]
    renamed = next((name for name in reversed(named) if name != old.title), old.title)
    return len(re.findall(rf"\b{re.escape(renamed)}\b(?!\.\w+ *=[^=])".encode(), function.module.source.data)) == 1


def _squeezed(text: str) -> str:
    return "".join(_COMMENT_MARKS.sub("", text).split())


def _commented_out(old: TestFacts, module: Module, collected: Sequence[TestFacts]) -> int | None:
    """The line outside all tests that has the test's title, where one of its checks follows."""
    source, written = module.source, old.site.text.split("\n")
    first = _squeezed(next((line for line in written if old.title in line), written[0]))
    checks = [_squeezed((check.anchor or check.site).text) for check in old.real_checks]
    for match in re.finditer(re.escape(old.title.encode()), source.data):
        start = source.line_of(match.start())
        is_free = not any(test.site.node.start <= match.start() < test.site.node.end for test in collected)
        if is_free and first in _squeezed(source.line(start)):
            text = _squeezed("\n".join(source.line(line) for line in range(start, start + 2 * len(written))))
            if any(check in text for check in checks):
                return start
    return None
