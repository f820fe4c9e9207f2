"""The order of the trials: the likeliest test first, and no more of them than an answer needs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from bot.prove.sweeps import sweep
from bot.prove.trials import Trials
from scoring.proof.breaks.plan import Planned
from scoring.proof.lines import in_question
from scoring.proof.record import Case
from scoring.proof.subjects import Subject

# A break that acts on import may matter to any test. So many files get it alone; the rest meet it when it is confirmed.
LIKELIEST_FILES = 2
SLOW_SECONDS = 0.5  # such a test gains nothing from a sweep, and is asked only about what the others leave
LEAST_SHARE_SECONDS = 5  # of one test file's work, before it is shared among cores

Nearness = Callable[[str, Planned], int]  # of a test file to a break


class Campaign:
    def __init__(self, trials: Trials, nearness: Nearness) -> None:
        self._trials, self._record, self._nearness = trials, trials.record, nearness
        self._clock = trials.bench.clock

    def try_lines(self, breaks: Sequence[Planned], subjects: Sequence[Subject] = ()) -> None:
        """Until each line has a break that survives the tests measured so far, or has none left."""
        self._sweep([one for one in breaks if one.telling and not self._record.is_caught(one)], subjects)
        tried = set[Planned]()
        while not self._clock.is_late() and (
            due := [one for one in in_question(breaks, self._record) if one not in tried]
        ):
            tried.update(due)
            self._trials.each("Trying breaks", [partial(self._try, one) for one in due])

    def confirm(self, breaks: Sequence[Planned], loads: Callable[[str, str], bool]) -> None:
        """`loads` says whether a test file loads a product file."""
        record = self._record
        while not self._clock.is_late():
            self.try_lines(breaks)
            survivors = [one for one in in_question(breaks, record) if one.shown not in record.confirmed]
            survivors = [one for one in survivors if one.shown not in record.unsettled]
            if not survivors:
                return
            files, switches = {one.shown.file for one in survivors}, {one.id for one in survivors}
            tests = {case.file for case in record.cases.values()}
            relevant = {test for test in tests if any(loads(test, file) for file in files)}
            cases = [case for case in record.cases.values() if case.file in relevant or case.reached & switches]
            self._trials.confirm(survivors, [case for case in cases if case.counts])

    def try_tests(self, subjects: Sequence[Subject]) -> None:
        self._sweep([], subjects)
        self._trials.each("Proving tests", [partial(self._prove, one) for one in subjects if one.tries_left])

    def confirm_blindness(self, subjects: Sequence[Subject]) -> None:
        """In a sweep, a test may have passed on what an earlier turn left behind."""
        for subject in subjects:
            breaks = {(one.shown.file, one.lines[0]): one for one in reversed(subject.breaks) if one.telling}
            if subject.tries_left and not subject.catches and breaks:
                self._trials.narrow([list(breaks.values())], subject.cases)
            subject.is_planned &= not self._clock.is_late()

    def _sweep(self, breaks: Sequence[Planned], subjects: Sequence[Subject]) -> None:
        record = self._record
        of_case = {case: subject for subject in subjects if subject.tries_left for case in subject.cases}
        reaching = [case for one in breaks for case in record.reaching(one.id) if one.shown not in case.tried]
        by_file = defaultdict[str, list[Case]](list)
        for case in dict.fromkeys((*of_case, *reaching)):
            if case.can_be_swept and case.unbroken.seconds - case.unbroken.set_up < SLOW_SECONDS:
                by_file[case.file].append(case)
        bench, tasks = self._trials.bench, []
        for cases in by_file.values():
            seconds = sum(case.unbroken.seconds for case in reaching if case.file == cases[0].file)
            shares = max(1, min(bench.cores // len(by_file), int(seconds / LEAST_SHARE_SECONDS)))
            tasks += [
                partial(sweep, bench, record, cases, breaks[share::shares], {} if share else of_case)
                for share in range(shares)
            ]
        self._trials.each("Trying breaks", tasks)

    def _try(self, planned: Planned) -> None:
        record = self._record
        reaching = [case for case in record.reaching(planned.id) if case.counts]
        cases = reaching or self._near(planned)
        untried = record.likeliest_first(planned, [case for case in cases if planned.shown not in case.tried])
        self._trials.attempt(planned, untried, fresh=not reaching)

    def _near(self, planned: Planned) -> list[Case]:
        cases = [one for one in list(self._record.cases.values()) if self._record.around(one.file, planned.id)]
        files = sorted(dict.fromkeys(case.file for case in cases), key=lambda file: -self._nearness(file, planned))
        return [case for case in cases if case.file in files[:LIKELIEST_FILES]]

    def _prove(self, subject: Subject) -> None:
        for planned in subject.breaks:
            if not subject.tries_left or self._clock.is_late():
                return
            reaching = [case for case in subject.cases if planned.id in case.reached]
            cases = [case for case in reaching or subject.cases if planned.shown not in case.tried]
            self._trials.attempt(planned, cases, fresh=not reaching)
