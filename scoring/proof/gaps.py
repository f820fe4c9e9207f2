"""Joins unguarded lines into gaps. One that adds little to another is minor, so that a review says it once."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from scoring.proof.breaks.plan import MOST_LINES_SHOWN, Plan, Planned, Unit, Weight
from scoring.proof.record import Record

_GIVES_NOTHING = re.compile(r"""return (""|''|\[]|\{}|self|this)\W*$""")
_FINE_GRAINED = ("constant", "dropped-operand")


@dataclass(frozen=True)
class Gap:
    """Lines that one test would guard, and the break that stands for them."""

    planned: Planned
    lines: range
    is_minor: bool
    is_run: bool = False

    @property
    def is_fine_grained(self) -> bool:
        return self.is_run and self.planned.shown.operator in _FINE_GRAINED

    @property
    def gist(self) -> str:
        """The same for one line that was written in several places, or for one call with other arguments."""
        shown = self.planned.shown
        if len(self.lines) > len(self.planned.lines):
            return f"{shown.file}:{shown.start_line}"
        return "".join((shown.before.partition("(")[0] if shown.operator == "dropped-call" else shown.before).split())


def gaps_of(plan: Plan, survivors: Sequence[Planned], idle: Sequence[Planned], record: Record) -> list[Gap]:
    """`idle` are the breaks that no test runs. In the order of the file."""
    taken = {line for one in survivors for line in one.lines}
    idle = [one for one in idle if taken.isdisjoint(one.lines)]
    barriers = {*plan.spared, *(one.lines[0] for one in plan.breaks)} - {line for one in idle for line in one.lines}
    gaps = [
        Gap(one, one.lines, one.weight is Weight.MINOR or _is_taken_both_ways(one, record), is_run=True)
        for one in survivors
    ]
    run = {one.lines[0] for one in plan.breaks if record.is_run(one.id)}
    gaps = sorted([*gaps, *_first_of_each(_stretches(idle, barriers), run)], key=lambda gap: gap.lines.start)
    by_unit = defaultdict[Unit, list[Gap]](list)
    for gap in gaps:
        by_unit[gap.planned.unit].append(gap)
    return [replace(gap, is_minor=gap.is_minor or _adds_little(gap, by_unit[gap.planned.unit])) for gap in gaps]


def _is_taken_both_ways(survivor: Planned, record: Record) -> bool:
    """Then the branch mostly makes no difference. Where it does and goes unchecked, a break inside it survives too."""
    return survivor.branch is not None and record.is_run(survivor.branch.other_way.id)


def _stretches(idle: Sequence[Planned], barriers: set[int]) -> list[Gap]:
    """Neighbouring lines of one function that no test runs are one gap."""
    groups: list[tuple[range, list[Planned]]] = []
    for one in sorted(idle, key=lambda one: one.lines[0]):
        lines, group = groups[-1] if groups else (range(0), [])
        between = range(lines.stop, one.lines[0])
        is_near = one.lines[-1] - lines.start < MOST_LINES_SHOWN and barriers.isdisjoint(between)
        if group and (one.lines[0] in lines or (is_near and one.unit == group[0].unit)):
            groups[-1] = (range(lines.start, max(lines.stop, one.lines.stop)), [*group, one])
        else:
            groups.append((one.lines, [one]))
    return [
        Gap(min(group, key=lambda one: (-one.weight, one.rank)), lines, not _is_worth_running(group))
        for lines, group in groups
    ]


def _first_of_each(stretches: Sequence[Gap], run: set[int]) -> Iterator[Gap]:
    """Where no changed line is run between two stretches of a function, the first of its own says it all."""
    repeats, told = Counter(gap.gist for gap in stretches), list[Gap]()
    for gap in stretches:
        if any(_runs_on(first, gap, run) for first in told[-1:]):
            yield replace(gap, is_minor=True)
        else:
            told += [gap] * (not gap.is_minor and repeats[gap.gist] == 1)
            yield gap


def _runs_on(first: Gap, then: Gap, run: set[int]) -> bool:
    return first.planned.unit.overlaps(then.planned.unit) and run.isdisjoint(range(first.lines.stop, then.lines.start))


def _is_worth_running(stretch: Sequence[Planned]) -> bool:
    """It does something, or gives an answer. A lone assignment or condition does neither."""
    places = [one for one in stretch if one.place is Weight.FULL]
    answers = any(
        one.shown.operator == "returned-value" and not _GIVES_NOTHING.search(one.shown.before) for one in places
    )
    acts = any(one.weight is Weight.FULL and not one.branch for one in places)
    return answers or acts or len({one.lines[0] for one in places}) > 2


def _adds_little(gap: Gap, neighbours: Sequence[Gap]) -> bool:
    """The test for another gap of its function would mostly close it too."""
    if not gap.is_run:
        return False
    if any(_is_the_way_to(gap, other) for other in neighbours):
        return True
    others = [other for other in neighbours if not other.is_minor]
    if gap.is_fine_grained and not all(other.is_fine_grained for other in others):
        return True
    earlier = [other for other in others if other.is_run and other.lines.start < gap.lines.start]
    return any(other.planned.shown.operator == gap.planned.shown.operator for other in earlier)


def _is_the_way_to(gap: Gap, other: Gap) -> bool:
    """The lines that no test runs are in its branch, or right below it."""
    branch = gap.planned.branch
    if branch is None or other.is_run:
        return False
    return gap.planned.decides_on(other.planned) or 0 <= other.lines.start - branch.last_line <= 2
