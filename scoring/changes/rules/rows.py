"""`weakened-test` for a table that lost rows and gained none, or whose rows were switched off."""

from collections.abc import Iterator

from scoring.changes.comparison import Comparison
from scoring.changes.demands.subjects import digest
from scoring.changes.demands.terms import Terms, terms_of
from scoring.changes.marks import marks_of
from scoring.changes.product.features import Fate, Features
from scoring.changes.rules.loss import MEND, RESTORE, Loss, place, quote, shortened
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Value
from scoring.report.changes import WEAKENED, Side
from scoring.report.prose import join, say
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import arguments_of, bound_names, dotted, keywords_of, last_name, name_of, walk
from scoring.syntax.shape import shape


def lost_rows(old: Terms, new: Terms, comparison: Comparison, features: Features) -> Loss | None:
    rows = _missed(old, new, comparison, features)
    sites = [site for row in rows.values() if (site := _written(row, old.test))]
    if not sites and not (rows and new.test.has(Trait.PARAMETRISED) and any(row.literals() for row in rows.values())):
        return None  # a list that a helper goes over is no table of cases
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
        join([say(f"The table lost {count}, and the code for that is still here."), RESTORE]),
        tuple(sorted(rows)),
        say("It now passes whatever the code does for {}.", sites[0].text if sites else before[0]),
        f"{old.test.file} {digest(*sorted(rows))}" if is_shared else None,
    )


def _missed(old: Terms, new: Terms, comparison: Comparison, features: Features) -> dict[str, Value]:
    """The rows that are gone, less those that went with their feature or to another test."""
    # Whatever stands in a table's place cannot be compared with it, and a row names too little to be traced far.
    if not new.rows or features.is_sweeping or comparison.reshuffles:
        return {}
    staying, gone = marks_of(new.rows.values()), (pair for pair in old.rows.items() if pair[0] not in new.rows)
    rows = {name: row for name, row in gone if features.fate(old.test, (), [row], staying).fate is Fate.REMAINS}
    others = [test for test in comparison.fresh if test is not new.test and test.counts] if rows else []
    gained = [_literals_of(test, comparison) for test in others]
    return {name: row for name, row in rows.items() if not any(_literals(row) <= held for held in gained)}


def muted_rows(old: TestFacts, new: TestFacts) -> Loss | None:
    """Rows that ran, and that now carry a mark of their own which skips them or lets them fail."""
    had = {shape(*_cells(row.node)): row for row in _listed_rows(old) if not _is_muted(row.node)}
    muted = [row for row in _listed_rows(new) if _is_muted(row.node) and shape(*_cells(row.node)) in had]
    if not muted:
        return None
    before = [had[shape(*_cells(row.node))] for row in muted]
    reason = join([say("A row of the table is now skipped, or expected to fail."), MEND])
    essence = tuple(row.shape for row in muted)
    return Loss(WEAKENED, old, new, place(muted[0], Side.HEAD), quote(before), quote(muted), reason, essence)


def passed_over(old: Terms, new: Terms) -> Loss | None:
    """A new `if` that picks rows of the same table by a value that they spell out, and leaves or skips."""
    test = new.test
    if not old.rows or old.rows.keys() != new.rows.keys():
        return None
    had = {shape(one.condition) for one in walk(old.test.site.node) if type(one) is n.If}
    for site in _ways_past(test):
        condition = site.node.children()[0]
        if shape(condition) not in had and _picks_rows(condition, new):
            reason = join([say("Some rows of the table are now passed over."), MEND])
            return Loss(WEAKENED, old.test, test, place(site, Side.HEAD), "", quote([site]), reason, (site.shape,))
    return None


def _ways_past(test: TestFacts) -> Iterator[Site]:
    """Each `if` ahead of a check that does nothing but leave or skip."""
    skips = {one.site.node for one in test.switches}
    last = max(((one.anchor or one.site).node.start for one in test.real_checks), default=0)
    for node in walk(test.site.node):
        steps = node.then.statements if type(node) is n.If and node.end <= last else []
        if len(steps) == 1 and (isinstance(steps[0], n.Return | n.Jump) or steps[0] in skips):
            yield Site(test.site.module, node)


def _picks_rows(condition: Node, terms: Terms) -> bool:
    """It has a value that the table spells out, and names nothing but the variables of tests and loops."""
    nodes, parts = list(walk(*terms.test.site.module.parsed.statements)), list(walk(condition))
    cells = [one.target for one in nodes if type(one) is n.Loop]
    cells += terms.test.function.parameters if terms.test.function else []
    spelt = {repr(value) for row in terms.rows.values() for value in row.literals()}
    is_plain = set(map(name_of, parts)) <= {"", *bound_names(*cells)}
    return is_plain and any(type(one) is n.Literal and repr(one.value) in spelt for one in parts)


def _listed_rows(test: TestFacts) -> Iterator[Site]:
    tables = (
        node for decorator in (test.function.decorators if test.function else ()) for node in arguments_of(decorator)
    )
    return (Site(test.site.module, row) for table in tables if type(table) is n.Sequence for row in table.items)


def _cells(row: Node) -> list[Node]:
    if type(row) is n.Call and last_name(row.callee) == "param":
        return [cell for cell in row.arguments if type(cell) is not n.Pair]
    return row.items if type(row) is n.Sequence else [row]


def _is_muted(row: Node) -> bool:
    """By a mark with no condition."""
    given = keywords_of(row).get("marks")
    marks = given.items if type(given) is n.Sequence else [given] if given else []
    named = ((dotted(mark).rpartition(".")[2], arguments_of(mark)) for mark in marks)
    return any(name == "skip" or (name == "xfail" and all(type(one) is n.Pair for one in said)) for name, said in named)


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
            literals = sorted(repr(part.value) for part in walk(*_cells(item)) if type(part) is n.Literal)
            if literals == wanted and (wanted or (row.name and Site(module, item).text.endswith(row.name))):
                return Site(module, item)
    return None
