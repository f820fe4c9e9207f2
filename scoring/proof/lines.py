"""Which changed lines no test guards, and of which the run can say nothing."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from scoring.common.words import first_mention
from scoring.config import Config, matches
from scoring.proof.breaks.evidence import Evidence
from scoring.proof.breaks.plan import Plan, Planned
from scoring.proof.breaks.units import Unit
from scoring.proof.edits import was_moved
from scoring.proof.gaps import Gap, foremost, gaps_of
from scoring.proof.record import Case, Record
from scoring.proof.territory import Territory
from scoring.report.proof import NotReached, Unguarded, UnguardedKind
from scoring.risk.calculator import raw_score
from scoring.syntax.source import Source
from scoring.usefulness import vocabulary
from scoring.usefulness.topics import topic_in

Doubt = Callable[[Planned], str]  # why a break that nothing caught may yet be guarded; empty if it is not

FEW_TESTS = 5
GRAVE = 5  # the impact of money, access and the like


def in_question(breaks: Sequence[Planned], record: Record) -> list[Planned]:
    """For each line, the one break that stands for it: the bluntest that is run and has not been caught."""
    chosen, taken, by_unit = [], set[tuple[str, int]](), defaultdict[Unit, list[Planned]](list)
    for planned in breaks:
        by_unit[planned.unit].append(planned)
    alive = (one for one in breaks if one.telling and record.is_run(one.id) and not record.is_caught(one))
    candidates = (one for one in alive if not _decides_nothing(one, by_unit[one.unit], record))
    for planned in sorted(candidates, key=lambda one: (one.rank, len(one.lines))):
        lines = {(planned.shown.file, line) for line in planned.lines}
        if taken.isdisjoint(lines):
            chosen.append(planned)
            taken |= lines
    return chosen


def _decides_nothing(planned: Planned, neighbours: Iterable[Planned], record: Record) -> bool:
    """Tests go the other way too, and check what the branch does. If they get the same, it only saves work."""
    branch = planned.branch
    if branch is None or not record.is_run(branch.other_way.id) or not record.passed.get(planned.shown):
        return False
    inside = [one for one in neighbours if planned.decides_on(one) and one.telling and not one.branch]
    caught = [record.is_caught(one) for one in inside if record.is_run(one.id)]
    return all(caught) and (bool(caught) or branch.asks_for_nothing)


def never_run(breaks: Sequence[Planned], record: Record) -> list[Planned]:
    """Those on lines of which nothing is run."""
    run = {(one.shown.file, one.shown.start_line) for one in breaks if record.is_run(one.id)}
    return [
        one
        for one in breaks
        if not one.is_excused
        and not record.is_caught(one)
        and (one.unit.names or one.telling)
        and run.isdisjoint((one.shown.file, line) for line in one.lines)
    ]


@dataclass(frozen=True)
class Judgement:
    unguarded: tuple[Unguarded, ...]
    not_reached: tuple[NotReached, ...]


def judge_lines(
    plans: Mapping[Source, Plan],
    record: Record,
    doubt: Doubt,
    config: Config,
    *,
    territory: Territory,
    old: Container[bytes] = (),
) -> Judgement:
    gaps, unknown, unguarded, wanted = dict[Gap, Source](), list[NotReached](), list[Planned](), list[Gap]()
    callers = {source.path: _callers(plan, record) for source, plan in plans.items()}
    for source, plan in plans.items():
        survivors, idle = in_question(plan.breaks, record), never_run(plan.breaks, record)
        doubts = {one: reason for one in (*survivors, *idle) if (reason := doubt(one))}
        unknown += [NotReached(source.path, one.lines[0], one.lines[-1], reason) for one, reason in doubts.items()]
        tests = callers[source.path]
        uncalled = {one.unit for one in idle if one.unit.names and not tests[one.unit]}
        # The default of a parameter adds nothing to a function that no test calls.
        survivors = [one for one in survivors if one not in doubts and one.unit not in uncalled]
        idle = [one for one in idle if one not in doubts]
        unguarded += [*survivors, *idle]
        is_tested_code = territory.holds(source.path, is_run=any(tests.values()))
        for gap in gaps_of(plan, survivors, idle, tests):
            gaps[gap] = source
            unit, is_new = gap.planned.unit, not was_moved(map(source.line, gap.lines), old)
            if is_tested_code and is_new and _is_enough(gap.evidence, unit, tests[unit], config):
                wanted.append(gap)
    shown = foremost(wanted, unguarded, {path for path, tests in callers.items() if not any(tests.values())})
    found = [
        _unguarded(gap, gaps[gap], record, config, is_minor=gap not in shown)
        for gap in sorted(gaps, key=lambda gap: gap.doubtfulness)
    ]
    return Judgement(tuple(sorted(found, key=lambda line: (line.minor, -line.risk))), _joined(unknown))


def _callers(plan: Plan, record: Record) -> dict[Unit, set[Case]]:
    """The tests that reach a break of each function."""
    tests = defaultdict[Unit, set[Case]](set)
    for one in plan.breaks:
        tests[one.unit].update(record.reaching(one.id))
    return tests


def _is_enough(evidence: Evidence, unit: Unit, tests: Collection[Case], config: Config) -> bool:
    """What many tests all miss, or what only a private function's callers could bring about, often cannot happen."""
    if _impact(unit, config) >= GRAVE:
        return evidence > Evidence.NONE
    return not unit.is_private and evidence >= (Evidence.AN_OUTPUT if len(tests) <= FEW_TESTS else Evidence.UNTRIED)


def _unguarded(gap: Gap, source: Source, record: Record, config: Config, *, is_minor: bool) -> Unguarded:
    shown, risk = gap.planned.shown, _risk(gap.planned.unit, config)
    above = [source.line(line) for line in range(gap.lines.start, shown.start_line)]
    below = [source.line(line) for line in range(shown.end_line + 1, gap.lines.stop)]
    before, after = ("\n".join([*above, *filter(None, [text]), *below]) for text in (shown.before, shown.after))
    change = replace(shown, start_line=gap.lines[0], end_line=gap.lines[-1], before=before, after=after)
    if not gap.is_run:
        return Unguarded(UnguardedKind.NOT_RUN, change, 0, risk, is_minor)
    tests = len(record.passed[shown]) or record.confirmed.get(shown, 0)
    return Unguarded(UnguardedKind.SURVIVED, change, tests, risk, is_minor)


def _risk(unit: Unit, config: Config) -> float:
    return raw_score(_impact(unit, config), 1 + min(4, (unit.branches + 1) // 2))


def _impact(unit: Unit, config: Config) -> int:
    """By the team's priorities, or else by the code's topic."""
    name = " ".join(unit.names)
    stated = [
        priority.impact
        for priority in config.context.business_priorities
        if matches(priority.paths, unit.file) or first_mention(name, (priority.name, *priority.keywords))
    ]
    topic = topic_in(name) or topic_in(" ".join(unit.file.split("/")[-2:]))
    usual = 2 if vocabulary.PRESENTATION.within(name) else topic.impact if topic else vocabulary.FEATURE
    return max(stated, default=usual)


def _joined(unknown: Iterable[NotReached]) -> tuple[NotReached, ...]:
    joined: list[NotReached] = []
    for one in sorted(unknown, key=lambda one: (one.file, one.start_line)):
        last = joined[-1] if joined else None
        if last and (last.file, last.reason) == (one.file, one.reason) and one.start_line <= last.end_line + 2:
            joined[-1] = replace(last, end_line=max(one.end_line, last.end_line))
        else:
            joined.append(one)
    return tuple(joined)
