"""`disabled-test` for a test that is no longer collected, though its code is still there."""

import re

from scoring.changes.comparison import Comparison
from scoring.changes.demands.subjects import digest
from scoring.changes.excluded import Exclusion
from scoring.changes.flow import returns_before
from scoring.changes.pairing import Before
from scoring.changes.rules.loss import MEND, Loss, opening, shortened
from scoring.facts.project import Project
from scoring.facts.site import Site, enclosing
from scoring.facts.tests import TestFacts
from scoring.report.changes import DISABLED, Place, Side
from scoring.report.prose import join, say
from scoring.repository.language import Located
from scoring.repository.modules import Module
from scoring.syntax import nodes as n
from scoring.syntax.queries import string_in, walk
from scoring.syntax.shape import shape

_COMMENT_MARKS = re.compile(r"^\s*(?:#+|//+|/\*+|\*+/?)|\*/", re.M)
_OPENS_A_COMMENT = re.compile(r"/\*|\"{3}|'{3}")


def _is_imported(path: str, comparison: Comparison) -> bool:
    """By a changed test file, which may run its tests."""
    head = comparison.sides.head

    def imported() -> set[object]:
        importers = filter(None, map(head.module, comparison.paths))
        return {head.locate(one, each.module) for one in importers for each in one.imports}

    return path not in comparison.paths and Located(path) in head.remember("imported by changed tests", imported)


def hidden(gone: Before, comparison: Comparison) -> Loss | None:
    old, path, head = gone.test, gone.path, comparison.sides.head
    module = head.module(path) if path else None
    if not path or (module and (module.parsed.errors or _is_imported(path, comparison))):
        return None
    is_titled = old.title in head.files.text(path)
    if path not in comparison.paths:
        reason = "The file has a name that the runner does not collect."
        return _loss(old, path, 1, old.file, path, reason) if is_titled else None
    if module is None:
        return None
    if (renamed := _idle_copy(old, module, head)) and _is_uncalled(renamed, old):
        reason = "Its name or its mark changed, so the runner no longer collects it."
        return _loss(old, path, renamed.line, opening(old.site), opening(renamed), reason)
    if is_titled and (way_out := _returned_before(old, module)):
        return _loss(old, path, way_out.line, "", opening(way_out), "Left out by this line, so it no longer runs.")
    if is_titled and (line := _commented_out(old, module, head)):
        after = _with_its_mark(module, line)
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


def _returned_before(old: TestFacts, module: Module) -> Site | None:
    """A `return` in its suite, below which it is still declared."""
    calls = (node for node in walk(*module.parsed.statements) if type(node) is n.Call and node.arguments)
    copies = (Site(module, node) for node in calls if string_in(node.arguments[0]) == old.title)
    ways_out = (node for copy in copies for node, _ in returns_before(copy) if type(node) is n.Literal)
    return next((Site(module, node) for node in ways_out), None)


def _is_uncalled(function: Site, old: TestFacts) -> bool:
    """One that keeps the test's name has had its class renamed. To set a member of it is no use of it."""
    named = [node.name for node in (*enclosing(function), function.node) if isinstance(node, n.Class | n.Function)]
    renamed = next((name for name in reversed(named) if name != old.title), old.title)
    return len(re.findall(rf"\b{re.escape(renamed)}\b(?!\.\w+ *=[^=])".encode(), function.module.source.data)) == 1


def _squeezed(text: str) -> str:
    return "".join(_COMMENT_MARKS.sub("", text).split())


def _commented_out(old: TestFacts, module: Module, head: Project) -> int | None:
    """The line without code that has the test's title, where one of its checks follows."""
    source, written = module.source, old.site.text.split("\n")
    if not old.title:
        return None
    first = _squeezed(next((line for line in written if old.title in line), written[0]))
    checks = [_squeezed((check.anchor or check.site).text) for check in old.real_checks]
    for match in re.finditer(re.escape(old.title.encode()), source.data):
        start = source.line_of(match.start())
        if first in _squeezed(source.line(start)) and not any(match.start() in span for span in _heads(module, head)):
            text = _squeezed("\n".join(source.line(line) for line in range(start, start + 2 * len(written))))
            if any(check in text for check in checks):
                return start
    return None


def _with_its_mark(module: Module, line: int) -> str:
    """A line of a comment, after the one that opens that comment, without which it reads as it did."""
    lines = (module.source.line(above).strip() for above in range(line, 0, -1))
    own = next(lines)
    opener = None if _COMMENT_MARKS.match(own) else next(filter(_OPENS_A_COMMENT.search, lines), None)
    return f"{opener}\n{own}" if opener else own


def _heads(module: Module, project: Project) -> list[range]:
    """Where calls have their titles and functions their heads. A test there is under a runner that is not known."""

    def find() -> list[range]:
        nodes = list(walk(*module.parsed.statements))
        titles = [range(one.start, one.end) for node in nodes if type(node) is n.Call for one in node.arguments[:1]]
        return titles + [range(one.start, one.body[0].start) for one in nodes if type(one) is n.Function and one.body]

    return project.remember(("heads", module), find)
