"""Tries many breaks in one process, since loading a test file or its fixtures costs far more than a test does.

One turn may leave state behind for the next. So a failure counts only if the test then passes unbroken, a pass only
if the break was reached, and what a sweep cannot settle gets a process of its own.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from bot.prove.bench import Bench
from scoring.proof.breaks.plan import Planned
from scoring.proof.record import Case, Record
from scoring.proof.runs import Job, Result, Run, Sweep
from scoring.proof.subjects import Subject


def sweep(
    bench: Bench, record: Record, cases: Sequence[Case], breaks: Sequence[Planned], subjects: Mapping[Case, Subject]
) -> None:
    """`cases` are of one file. `breaks` need a test to catch them, and `subjects` need a break to catch."""
    by_id = {one.id: one for one in (*breaks, *(one for subject in subjects.values() for one in subject.breaks))}
    cases = _most_varied_first(cases)
    while True:
        still_open = [one for one in breaks if not record.is_caught(one)]
        unproved = {case: subjects[case] for case in cases if case in subjects and subjects[case].tries_left}
        tries = {
            case.id: wanted
            for case in cases
            if case.counts and case.can_be_swept and (wanted := _tries(case, still_open, unproved.get(case)))
        }
        if not tries:
            return
        until = {case.id: "always" if subject.disputed else "once" for case, subject in unproved.items()}
        job = Job(cases[0].suite, (cases[0].file,), sweep=Sweep(tries, [one.id for one in still_open], until))
        run = bench.run(job)
        record.note_broken(run)
        culprit = _note(run, record, by_id)
        if culprit is None:
            return
        culprit.can_be_swept = False


def _most_varied_first(cases: Sequence[Case]) -> list[Case]:
    """Rows of a table that take the same path through the code mostly catch the same breaks."""
    earlier, place = Counter[frozenset[int]](), {}
    for case in cases:
        place[case] = (earlier[path := frozenset(case.reached)], round(case.unbroken.seconds, 1))
        earlier[path] += 1
    return sorted(cases, key=place.__getitem__)


def _tries(case: Case, breaks: Sequence[Planned], subject: Subject | None) -> list[int]:
    own = [one for one in subject.breaks if one.shown not in subject.tried][: subject.tries_left] if subject else []
    return [one.id for one in dict.fromkeys((*breaks, *own)) if one.id in case.reached and one.shown not in case.tried]


def _note(run: Run, record: Record, by_id: Mapping[int, Planned]) -> Case | None:
    """Returns the test at which the sweep ended early."""
    for turn, following in zip(run.turns, [*run.turns[1:], None], strict=False):
        case = record.cases[turn.test]
        if not turn.breaks:
            continue
        if turn.outcome is not Result.FAILED:
            if turn.met:  # or it was answered from a cache that an earlier turn filled
                record.note_pass(by_id[turn.breaks[0]], case)
        elif following and following.test == turn.test and following.outcome is Result.PASSED and turn.met:
            record.note_catch(by_id[turn.breaks[0]], turn)
        elif following is None or following.outcome is not Result.PASSED:
            return case
    return None
