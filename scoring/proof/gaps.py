"""Joins unguarded lines into gaps, weighs the evidence for each, and picks those that a review shows."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass

from scoring.proof.breaks.evidence import Evidence
from scoring.proof.breaks.plan import MOST_LINES_SHOWN, Plan, Planned
from scoring.proof.breaks.units import Unit
from scoring.proof.record import Case

MUCH_WORK = 3  # breaks that call, compute, decide or store


@dataclass(frozen=True)
class Gap:
    """Lines that one test would guard, and the break that stands for them."""

    planned: Planned
    lines: range
    evidence: Evidence
    is_run: bool = False

    @property
    def doubtfulness(self) -> tuple[int, bool, int]:
        return -self.evidence, self.is_run, self.planned.rank if self.is_run else 0

    @property
    def gist(self) -> str:
        """The same for one line that was written in several places, or for one call with other arguments."""
        shown = self.planned.shown
        if len(self.lines) > len(self.planned.lines):
            return f"{shown.file}:{shown.start_line}"
        return "".join((shown.before.partition("(")[0] if shown.operator == "dropped-call" else shown.before).split())


def gaps_of(
    plan: Plan, survivors: Sequence[Planned], idle: Sequence[Planned], callers: Mapping[Unit, set[Case]]
) -> list[Gap]:
    """`idle` are the breaks that no test runs. In the order of the file."""
    taken = {line for one in survivors for line in one.lines}
    idle = [one for one in idle if taken.isdisjoint(one.lines)]
    barriers = {*plan.spared, *(one.lines[0] for one in plan.breaks)} - {line for one in idle for line in one.lines}
    gaps = [Gap(one, one.lines, one.if_it_survives, is_run=True) for one in survivors]
    is_tested = any(callers.values())
    for lines, group in _stretches(idle, barriers):
        leading = min(group, key=lambda one: (not one.telling, -one.if_it_survives, one.rank))
        is_left_out = is_tested and not callers[leading.unit]
        gaps.append(Gap(leading, lines, _for_a_stretch(group, is_tested, is_left_out)))
    return sorted(gaps, key=lambda gap: gap.lines.start)


def _for_a_stretch(group: Sequence[Planned], is_tested: bool, is_left_out: bool) -> Evidence:
    """`is_left_out`: no test calls its function. A file that none runs may be out of reach: only size counts."""
    work = sum(one.does_work for one in group)
    is_a_case = is_tested and any(one.is_a_case for one in group)
    if work >= (1 if is_left_out or is_a_case else MUCH_WORK):
        return Evidence.UNTRIED
    return Evidence.AN_OUTPUT if is_a_case else Evidence.NONE


def _stretches(idle: Sequence[Planned], barriers: set[int]) -> list[tuple[range, list[Planned]]]:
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
    return groups


def foremost(gaps: Iterable[Gap], unguarded: Iterable[Planned], untested_files: Container[str]) -> set[Gap]:
    """The best evidence of each function, or file whose changes no test runs. Its test mostly closes the rest."""
    calls = defaultdict[Unit, set[str]](set)
    for one in unguarded:
        calls[one.unit].update(re.findall(r"(\w+)\(", one.shown.before))

    def leads_to(caller: Unit, unit: Unit) -> bool:
        is_around = bool(caller.names) and (caller.file, caller.names) == (unit.file, unit.names[:-1])
        return is_around or not calls[caller].isdisjoint(unit.names[-1:])

    chosen, said = list[Gap](), set[Unit | str]()
    for gap in sorted(gaps, key=lambda gap: gap.doubtfulness):
        unit = gap.planned.unit
        subject = unit.file if unit.file in untested_files else unit
        others = (other.planned.unit for other in chosen)
        if said.isdisjoint((subject, gap.gist)) and not any(leads_to(unit, o) or leads_to(o, unit) for o in others):
            chosen.append(gap)
            said |= {subject, gap.gist}
    return set(chosen)
