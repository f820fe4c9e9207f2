"""The breaks of some lines of one file."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from tree_sitter import Node

from scoring.proof.breaks import grammar as g
from scoring.proof.breaks.evidence import Evidence, does_work, if_it_survives, is_a_case
from scoring.proof.breaks.operators import OPERATORS, Swap
from scoring.proof.breaks.routine import is_routine
from scoring.proof.breaks.spared import is_built, is_excused, is_never_broken, is_tooling
from scoring.proof.breaks.switches import Form, Switch
from scoring.proof.breaks.units import Unit
from scoring.report.proof import Break
from scoring.repository.modules import Module
from scoring.syntax.source import Source

MOST_LINES_SHOWN = 15
_LONGEST_COPY = 2000  # bytes of an expression, which is written out once more for each break inside it
_DEEPEST = 60  # Python refuses more than 200 nested brackets


class _Place(IntEnum):
    EXCUSED = auto()
    ROUTINE = auto()
    ORDINARY = auto()


@dataclass(frozen=True)
class Branch:
    """What a break that fixes a condition decides on."""

    span: range  # of bytes
    last_line: int
    other_way: Switch  # notes that the condition came out as the break does not have it
    asks_for_nothing: bool  # as `is None` does


@dataclass(frozen=True, eq=False)
class Planned:
    switch: Switch
    shown: Break
    unit: Unit
    rank: int  # of its operator
    is_excused: bool  # nobody expects a test even to run it
    telling: bool  # or else it only serves to prove a test, or to stand for a line that none runs
    branch: Branch | None
    if_it_survives: Evidence = Evidence.NONE
    is_a_case: bool = False
    does_work: bool = False

    @property
    def id(self) -> int:
        return self.switch.id

    @property
    def switches(self) -> tuple[Switch, ...]:
        return (self.switch, self.branch.other_way) if self.branch else (self.switch,)

    @property
    def lines(self) -> range:
        return range(self.shown.start_line, self.shown.end_line + 1)

    def decides_on(self, other: "Planned") -> bool:
        """It fixes the condition of a branch that holds the other."""
        at = other.switch.start
        return self.branch is not None and at in self.branch.span and not self.switch.start <= at < self.switch.end


@dataclass(frozen=True)
class Plan:
    breaks: tuple[Planned, ...]
    spared: frozenset[int]  # lines on which a statement starts that has not changed, or is never broken


def plan(module: Module, lines: Container[int], ids: Iterator[int]) -> Plan:
    source, found, spared = module.source, dict[Break, Planned](), set[int]()
    place = _Place.EXCUSED if is_tooling(module.path) or is_built(module.path, source.data) else _Place.ORDINARY
    stack = [(module.parsed.tree.root_node, Unit(module.path), place, 0)]
    while stack:
        node, unit, place, depth = stack.pop()
        first = node.start_point.row + 1
        if node.type.endswith("statement") and first not in lines:
            spared.add(first)
        if depth > _DEEPEST or not any(line in lines for line in range(first, node.end_point.row + 2)):
            continue
        if is_never_broken(node):
            spared.update([first] if node.type.endswith("statement") else [])
            continue
        if is_excused(node, source.line(first).encode(), source.line(first - 1).encode()):
            place = _Place.EXCUSED
        elif place is _Place.ORDINARY and is_routine(node):
            place = _Place.ROUTINE
        unit = unit.at(node)
        for planned in _breaks_of(node, source, unit, place, ids):
            if any(line in lines for line in planned.lines):
                found.setdefault(replace(planned.shown, operator=""), planned)
        if node.type not in g.STRINGS:
            stack += [(child, unit, place, depth + 1) for child in reversed(node.named_children)]
    return Plan(tuple(found.values()), frozenset(spared))


def _breaks_of(node: Node, source: Source, unit: Unit, place: _Place, ids: Iterator[int]) -> Iterator[Planned]:
    dialect = g.dialect_of(source.path) or g.JAVASCRIPT
    for rank, (name, operator) in enumerate(OPERATORS):
        for swap in operator(node, dialect):
            if switch := _switch(swap, source, dialect, ids):
                shown = _shown(swap, name, source, dialect)
                is_excused = place is _Place.EXCUSED or shown.end_line - shown.start_line >= MOST_LINES_SHOWN
                branch = _branch(swap, switch, dialect, ids)
                planned = Planned(switch, shown, unit, rank, is_excused, swap.telling and not is_excused, branch)
                yield _with_evidence(planned, swap) if place is _Place.ORDINARY else planned


def _with_evidence(planned: Planned, swap: Swap) -> Planned:
    """Outside a function, only a declared bound has any: the rest is set-up, which a test could only repeat."""
    operator = planned.shown.operator
    if g.function_around(swap.node) is None and operator != "declared-bound":
        return planned
    survives = if_it_survives(operator, swap)
    return replace(planned, if_it_survives=survives, is_a_case=is_a_case(swap), does_work=does_work(swap))


def _branch(swap: Swap, switch: Switch, dialect: g.Dialect, ids: Iterator[int]) -> Branch | None:
    if swap.branch is None:
        return None
    form = Form.PROBED_TRUE if swap.text == dialect.false else Form.PROBED_FALSE
    span = range(swap.branch.start_byte, swap.branch.end_byte)
    other_way = Switch(next(ids), form, switch.start, switch.end)
    return Branch(
        span, swap.branch.end_point.row + 1, other_way, any(part.type in g.NOTHINGS for part in g.walk(swap.node))
    )


def _span(swap: Swap) -> tuple[int, int]:
    return swap.span or (swap.node.start_byte, g.end_of(swap.node))


def _is_dropped(swap: Swap) -> bool:
    return swap.node.type.endswith("_statement")


def _shown(swap: Swap, operator: str, source: Source, dialect: g.Dialect) -> Break:
    (start, end), text = _span(swap), swap.text
    if _is_dropped(swap):
        holder = swap.node.parent
        is_in_a_list = holder is not None and holder.type in (*g.BLOCKS, "program", "switch_case", "switch_default")
        text = "pass" if dialect is g.PYTHON else "" if is_in_a_list else "{}"
    first, last = source.line_of(start), source.line_of(max(start, end - 1))
    begin, stop = source.start_of(first), source.start_of(last + 1) - 1
    after = source.text(begin, start) + text + source.text(end, stop)
    return Break(source.path, first, last, source.text(begin, stop), after if after.strip() else "", operator)


def _switch(swap: Swap, source: Source, dialect: g.Dialect, ids: Iterator[int]) -> Switch | None:
    node, (start, end) = swap.node, _span(swap)
    if _is_dropped(swap):
        if dialect is g.PYTHON and not _has_its_line(node, source):
            return None
        return Switch(next(ids), Form.STATEMENT, start, end)
    if is_never_broken(node) or (swap.span is not None and node.end_byte - node.start_byte > _LONGEST_COPY):
        return None
    if node.type == "shorthand_property_identifier":
        return Switch(next(ids), Form.SHORTHAND, start, end, dialect.nothing)
    broken = source.text(node.start_byte, start) + swap.text + source.text(end, g.end_of(node))
    form = Form.LEADING if dialect is g.JAVASCRIPT and _leads_a_statement(node) else Form.EXPRESSION
    return Switch(next(ids), form, node.start_byte, g.end_of(node), broken)


def _has_its_line(statement: Node, source: Source) -> bool:
    """Only then can an `if` be put before it."""
    before = source.text(source.start_of(source.line_of(statement.start_byte)), statement.start_byte)
    following = statement.next_sibling
    return not before.strip() and (following is None or following.type != ";")


def _leads_a_statement(node: Node) -> bool:
    statement = next((outer for outer in g.ancestors(node) if outer.type.endswith("_statement")), None)
    return statement is not None and statement.start_byte == node.start_byte


def entries(module: Module, ids: Iterator[int]) -> Iterator[tuple[Switch, range]]:
    """A probe at the start of each function, with the function's lines."""
    for node in g.walk(module.parsed.tree.root_node):
        body = g.field(node, "body") if node.type in g.FUNCTIONS else None
        if body is None:
            continue
        lines = range(node.start_point.row + 1, node.end_point.row + 2)
        if body.type not in g.BLOCKS:
            yield Switch(next(ids), Form.PROBED_VALUE, body.start_byte, g.end_of(body)), lines
        elif first := next((one for one in g.parts(body) if not g.is_a_string(one)), None):
            starts_its_line = body.type == "block" and _has_its_line(first, module.source)
            form = Form.PROBED_LINE if starts_its_line else Form.PROBED_STATEMENT
            yield Switch(next(ids), form, first.start_byte, first.start_byte), lines
