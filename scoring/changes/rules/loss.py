"""What the three rules find, before it is scored and named for the report."""

from collections.abc import Iterable
from textwrap import dedent

from scoring.common.classes import record
from scoring.facts.site import Site, enclosing
from scoring.facts.tests import TestFacts
from scoring.report.changes import Place, Side
from scoring.report.prose import Prose, say
from scoring.syntax.nodes import Assign, Class, Function
from scoring.syntax.queries import name_of, walk

RESTORE = say("Put it back, unless this is meant.")
MEND = say("Mend the code or the test instead, unless this is meant.")
MOST_LINES, LONGEST_LINE = 12, 200


@record
class Loss:
    rule: str
    old: TestFacts
    new: TestFacts | None  # None for a test that is gone
    at: Place
    before: str
    after: str
    rationale: Prose
    essence: tuple[str, ...]  # what a decision on it is about besides the test, without layout
    now_passes: Prose | None = None
    cause: str | None = None


def place(site: Site, side: Side) -> Place:
    return Place(site.file, side, site.line, site.end_line)


def opening(site: Site) -> str:
    return site.evidence.quote


def quote(sites: Iterable[Site]) -> str:
    """Whole lines, each once."""
    lines: dict[tuple[str, int], str] = {}
    for site in sites:
        numbers = [line for line in range(site.line, site.end_line + 1) if (site.file, line) not in lines]
        text = dedent("\n".join(site.module.source.line(line) for line in numbers[: MOST_LINES + 1]))
        lines |= {(site.file, line): written for line, written in zip(numbers, text.split("\n"), strict=False)}
    return shortened(list(lines.values()))


def edited_values(
    before: list[Site], old: TestFacts, after: list[Site], new: TestFacts
) -> tuple[list[Site], list[Site]]:
    """On each side, the declarations that these checks name and that differ between the two."""
    was, now = _declarations(before, old), _declarations(after, new)
    edited = [name for name in was if name in now and was[name].shape != now[name].shape]
    return [was[name] for name in edited], [now[name] for name in edited]


def _declarations(checks: list[Site], test: TestFacts) -> dict[str, Site]:
    module = test.site.module
    named = {name_of(node) for check in checks for node in walk(check.node)} - {""}
    around = (node for holder in enclosing(test.site) for node in holder.children())
    assigned = (node for node in (*module.parsed.statements, *around, *walk(test.site.node)) if type(node) is Assign)
    values = (node for node in assigned if not isinstance(node.value, Function | Class))
    return {name_of(node.target): Site(module, node) for node in values if name_of(node.target) in named}


def shortened(lines: list[str]) -> str:
    shown = [line.rstrip()[:LONGEST_LINE] for line in lines[:MOST_LINES]]
    return "\n".join([*shown, "…"] if len(lines) > MOST_LINES else shown)
