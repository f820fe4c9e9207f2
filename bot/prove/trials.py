"""Runs the tests unbroken, and then under breaks, and writes down what happens."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from bot.prove.bench import Bench
from scoring.proof.breaks.plan import Planned
from scoring.proof.record import LEFT_OUT, Case, Record
from scoring.proof.runs import Ending, Job, Result, Run, Suite

_FIRST_SUSPECTS = 3
_LIKELY_CULPRITS = 10

OnProgress = Callable[[str, int, int], None]


def jobs_for(cases: Iterable[Case]) -> list[list[Case]]:
    """A fork runs tests of any files; the other runners take one file at a time. The first test's job comes first."""
    groups: dict[tuple[Suite, str], list[Case]] = {}
    for case in cases:
        groups.setdefault((case.suite, "" if case.suite.forks else case.file), []).append(case)
    return list(groups.values())


def job_of(cases: Sequence[Case], breaks: Iterable[Planned] = (), *, fresh: bool = False, stop: bool = False) -> Job:
    files, tests = tuple(dict.fromkeys(case.file for case in cases)), tuple(case.id for case in cases)
    return Job(cases[0].suite, files, tests, breaks=tuple(one.id for one in breaks), fresh=fresh, stop=stop)


class Trials:
    def __init__(self, bench: Bench, record: Record, on_progress: OnProgress) -> None:
        self.bench, self.record, self._on_progress = bench, record, on_progress
        self._steady = set[Case]()
        self._loads_alone = set[str]()

    def each(self, label: str, tasks: Sequence[Callable[[], object]], *, alone: bool = False) -> None:
        done = list[object]()

        def work(task: Callable[[], object]) -> None:
            self._on_progress(label, len(done), len(tasks))
            done.append(task())

        self.bench.each(tasks, work, alone=alone)

    def measure(self, suite: Suite, files: Sequence[str]) -> None:
        """Every test of these files, unbroken. One that hangs or crashes is left out, and the rest go on."""
        remaining, seen, with_results = list(files), list[str](), set[str]()
        while remaining:
            run = self.bench.run(Job(suite, tuple(remaining), without=tuple(seen)))
            seen += [turn.test for turn in run.turns]
            finished = len(remaining) if run.ending is Ending.DONE else 0
            finished = finished or (remaining.index(run.turns[-1].file) if run.turns else 0)
            with_results |= {turn.file for turn in run.turns}
            for file in remaining[:finished]:
                self.record.unrun[file] = LEFT_OUT
                if file in with_results:
                    del self.record.unrun[file]
            self.record.note_unbroken(suite, run)
            remaining = remaining[finished:]
            if run.ending is Ending.OUT_OF_TIME:
                return
            if remaining and not run.was_cut_short:
                self.record.unrun[remaining.pop(0)] = f"outside any test, {run.ending}"

    def measure_again(self, cases: Sequence[Case]) -> None:
        for group in jobs_for(cases):
            self.record.note_unbroken(group[0].suite, self.bench.run(job_of(group)))

    def attempt(self, planned: Planned, cases: Sequence[Case], *, fresh: bool = False) -> None:
        """Tries one break on these tests, in order, up to the first that catches it."""
        for group in jobs_for(cases):
            while group := [case for case in group if case.counts]:
                run = self._run(job_of(group, [planned], fresh=fresh, stop=True))
                cleared = {turn.test for turn in run.turns if turn.outcome is not Result.FAILED}
                for case in group:
                    if case.id in cleared:
                        self.record.note_pass(planned, case)
                if not (group := [case for case in group if case.id not in cleared]):
                    break
                # It failed, or else had no turn, because the product no longer loads.
                suspect = self.record.cases[run.failure.test] if run.failure else group[0]
                is_steady = run.ending is not Ending.OUT_OF_TIME and self._is_steady(suspect, fresh)
                if is_steady:
                    self.record.note_catch(planned, run.failure, group)
                if is_steady or suspect.counts:
                    return
                if planned.id in suspect.reached:
                    self.record.unsettled[planned.shown] = suspect.doubt

    def _is_steady(self, case: Case, fresh: bool) -> bool:
        """A failure under a break counts only if the test passes by itself without one."""
        needs_loading = fresh and case.suite.forks and case.file not in self._loads_alone
        if case.counts and (case not in self._steady or needs_loading):
            self._steady.discard(case)
            run = self.bench.run(job_of([case], fresh=needs_loading))
            self.record.note_unbroken(case.suite, run)
            if run.turns:
                self._steady.add(case)
                self._loads_alone.update([case.file] if needs_loading and case.counts else [])
            elif run.ending is not Ending.OUT_OF_TIME:
                case.unsteady = "it does not run without the other tests"
        return case.counts and case in self._steady

    def _run(self, job: Job) -> Run:
        run = self.bench.run(job)
        self.record.note_broken(run)
        if run.all_shares:  # broken code may have left something behind
            self._steady.clear()
        return run

    def confirm(self, survivors: Sequence[Planned], cases: Sequence[Case]) -> None:
        """Runs these tests with all the survivors on at once, from the start of a process.

        Coverage misses a test that gets a value from a cache, a shared fixture or a constant. Here it fails, and the
        survivors are halved until the one that it catches is found.
        """
        suspects = list[Case]()

        def run_all(group: Sequence[Case]) -> None:
            suspects.extend(self._failing(survivors, group))

        self.each("Confirming survivors", [partial(run_all, group) for group in jobs_for(cases)])
        for case in suspects[:_FIRST_SUSPECTS]:  # one that is flaky would fail with every half
            self._is_steady(case, self._act_on_import(survivors))
        on_import = [one for one in survivors if self.record.acts_outside_tests(one.id)]
        groups = [*([one] for one in on_import), [one for one in survivors if one not in on_import]]
        self.narrow(groups if 0 < len(on_import) <= _LIKELY_CULPRITS else _halves(survivors), suspects)
        if not self.bench.clock.is_late():
            self.record.confirmed |= {one.shown: len(cases) for one in survivors}

    def _act_on_import(self, breaks: Iterable[Planned]) -> bool:
        return any(self.record.acts_outside_tests(one.id) for one in breaks)

    def _failing(self, breaks: Sequence[Planned], cases: Sequence[Case]) -> list[Case]:
        jobs = [job_of(group, breaks, fresh=self._act_on_import(breaks)) for group in jobs_for(cases)]
        turns = [turn for job in jobs for turn in self._run(job).turns]
        cleared = {turn.test for turn in turns if turn.outcome is not Result.FAILED}
        return [case for case in cases if case.id not in cleared]

    def narrow(self, groups: Iterable[Sequence[Planned]], suspects: Sequence[Case]) -> None:
        """Finds, by halving, the breaks of each group that one of these tests catches in a process of its own."""
        for group in groups:
            suspects = [case for case in suspects if case.counts]
            if not suspects or self.bench.clock.is_late():
                return
            if len(group) == 1:
                self.attempt(
                    group[0], self.record.likeliest_first(group[0], suspects), fresh=self._act_on_import(group)
                )
            elif group:
                self.narrow(_halves(group), self._failing(group, suspects))


def _halves(breaks: Sequence[Planned]) -> list[Sequence[Planned]]:
    return [breaks[: len(breaks) // 2], breaks[len(breaks) // 2 :]]
