"""A table that lost rows, and gained none."""

from scoring.changes.comparison import Comparison
from scoring.changes.features import Features, marks_of
from scoring.changes.loss import Loss, place, shortened
from scoring.changes.subjects import digest
from scoring.changes.terms import Terms, terms_of
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.facts.values import Value, ancestry
from scoring.report.changes import WEAKENED, Side
from scoring.report.prose import say
from scoring.syntax import nodes as n
from scoring.syntax.queries import walk


def lost_rows(old: Terms, new: Terms, comparison: Comparison, features: Features) -> Loss | None:
    if not new.rows:  # whatever stands in the table's place cannot be compared with it
        return None
    staying = marks_of(new.rows.values())
    rows = {name: row for name, row in old.rows.items() if name not in new.rows}
    rows = {name: row for name, row in rows.items() if not _is_excused(row, staying, old.test, features)}
    others = [test for test in comparison.fresh if test is not new.test and test.counts] if rows else []
    gained = [_literals_of(test, comparison) for test in others]
    rows = {name: row for name, row in rows.items() if not any(_literals(row) <= held for held in gained)}
    sites = [site for row in rows.values() if (site := _written(row, old.test))]
    if not rows or (not sites and all(map(_is_unwritten, rows.values()))):
        return None
    count = "a row" if len(rows) == 1 else f"{len(rows)} rows"
    before = [line for site in sites for line in site.text.split("\n")] or list(rows)
    is_shared = not any(old.test.site.holds(site) for site in sites)
    return Loss(
        WEAKENED,
        old.test,
        new.test,
        place(sites[0], Side.BASE) if sites else place(new.test.site, Side.HEAD),
        shortened(before),
        "",
        say(f"The table lost {count}, and the code for that is still here. Put it back, unless this is meant."),
        tuple(sorted(rows)),
        say("It now passes whatever the code does for {}.", sites[0].text if sites else before[0]),
        f"{old.test.file} {digest(*sorted(rows))}" if is_shared else None,
    )


def _is_unwritten(row: Value) -> bool:
    return not row.literals() and not row.name


def _is_excused(row: Value, staying: set[str], test: TestFacts, features: Features) -> bool:
    used = (value.definition for value in ancestry(row) if value.definition)
    return features.lost_code(used) or features.went(marks_of([row]) - staying, test)


def _literals(row: Value) -> set[str]:
    return {*map(repr, row.literals()), *marks_of([row])}


def _literals_of(test: TestFacts, comparison: Comparison) -> set[str]:
    """Those that a test has gained."""

    def held(one: TestFacts, rows: dict[str, Value]) -> set[str]:
        values = [*rows.values(), *(value for call in one.calls for value in call.given)]
        values += [value for check in one.checks for value in check.values]
        return set().union(*map(_literals, values))

    old = comparison.was.get(test)
    now = held(test, terms_of(test, comparison.sides.head).rows)
    return now if old is None or now - held(old, terms_of(old, comparison.sides.base).rows) else set()


def _written(row: Value, test: TestFacts) -> Site | None:
    """The item of a list that has this row's literals, looked for in the test and then in the rest of its file."""
    module, wanted = test.site.module, sorted(map(repr, row.literals()))
    around = test.function.decorators if test.function else []
    for node in walk(*around, test.site.node, *module.parsed.statements):
        for item in node.items if type(node) is n.Sequence else ():
            parts = item.arguments if type(item) is n.Call and "param" in Site(module, item.callee).text else [item]
            given = (part for one in parts if type(one) is not n.Pair for part in walk(one))
            literals = sorted(repr(part.value) for part in given if type(part) is n.Literal)
            if literals == wanted and (wanted or (row.name and Site(module, item).text.endswith(row.name))):
                return Site(module, item)
    return None
