"""Joins unguarded lines into gaps, and picks those that a review shows. The others are minor."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

from scoring.proof.breaks.plan import MOST_LINES_SHOWN, Plan, Planned, Unit, Weight
from scoring.proof.record import Record

# The likeliest to be worth a test first, after lines that no test runs.
_EVIDENCE = ("returned-value", "arithmetic", "dropped-step", "declared-bound", "condition", "argument", "dropped-call")
_NOT_RUN, _WEAK = -1, len(_EVIDENCE)


@dataclass(frozen=True)
class Gap:
    """Lines that one test would guard, and the break that stands for them."""

    planned: Planned
    lines: range
    is_minor: bool  # on its own merits
    is_run: bool = False

    @property
    def doubtfulness(self) -> int:
        operator = self.planned.shown.operator
        return _NOT_RUN if not self.is_run else _EVIDENCE.index(operator) if operator in _EVIDENCE else _WEAK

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
        Gap(one, one.lines, one.weight is Weight.MINOR or _is_redundant(one, survivors, record), is_run=True)
        for one in survivors
    ]
    return sorted([*gaps, *_stretches(idle, barriers)], key=lambda gap: gap.lines.start)


def _is_redundant(survivor: Planned, survivors: Sequence[Planned], record: Record) -> bool:
    """Tests take the condition both ways, and miss nothing in its branch. Then it mostly makes no difference."""
    is_taken_both_ways = survivor.branch is not None and record.is_run(survivor.branch.other_way.id)
    return is_taken_both_ways and not any(survivor.decides_on(one) and one.place is Weight.FULL for one in survivors)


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
        Gap(min(group, key=lambda one: (-one.weight, one.rank)), lines, not any(map(_is_worth_running, group)))
        for lines, group in groups
    ]


def _is_worth_running(idle: Planned) -> bool:
    return idle.place is Weight.FULL and idle.does_work


def foremost(gaps: Iterable[Gap], untested_files: Container[str], uncalled: Container[Unit]) -> set[Gap]:
    """The best evidence of each function, or file whose changes no test runs. Its test mostly closes the rest."""
    ranked = sorted((gap for gap in gaps if not gap.is_minor), key=lambda gap: gap.doubtfulness)
    chosen, said = list[Gap](), set[Unit | str]()
    for gap in ranked:
        unit = gap.planned.unit
        subject = unit.file if unit.file in untested_files else unit
        is_outdone = gap.doubtfulness == _WEAK > ranked[0].doubtfulness
        if is_outdone or not said.isdisjoint((subject, gap.gist)):
            continue
        if not any(_leads_to(gap, other, uncalled) or _leads_to(other, gap, uncalled) for other in chosen):
            chosen.append(gap)
            said |= {subject, gap.gist}
    return set(chosen)


def _leads_to(caller: Gap, gap: Gap, uncalled: Container[Unit]) -> bool:
    """It calls the function of the other, so that one test closes both."""
    unit, shown = gap.planned.unit, caller.planned.shown
    if not caller.is_run:
        is_one_cause = unit in uncalled
    elif shown.operator == "argument":  # no test gives it the value that would take the other branch there
        is_one_cause = not gap.is_run or gap.planned.branch is not None
    else:
        is_one_cause = shown.operator == "dropped-call"
    return is_one_cause and any(f"{name}(" in shown.before for name in unit.names[-1:])
