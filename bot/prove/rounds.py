"""The three rounds of a run. Each writes its switches into the copy, and starts the runners on it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial

from bot.prove import CannotProve
from bot.prove.campaign import Campaign
from bot.prove.copy import Copy
from bot.prove.trials import Trials
from scoring.facts.project import Project
from scoring.proof.breaks.spared import is_built
from scoring.proof.change import Planner, breaks_for
from scoring.proof.lines import in_question, never_run
from scoring.proof.record import LEFT_OUT
from scoring.proof.runs import Ending, Suite
from scoring.proof.subjects import Subject, match_cases
from scoring.proof.suites import module_name, speaks

LINES_SHARE = 0.8  # of the budget, while changed tests still wait for breaks of unchanged code
_BUILD_FOLDERS = frozenset({"dist", "build", "lib", "out"})
_BUILT = 0  # the probe at the end of each file that a build made


class Rounds:
    def __init__(
        self,
        project: Project,
        planner: Planner,
        suites: Mapping[Suite, Collection[str]],
        copy: Copy,
        trials: Trials,
        settings: Mapping[str, object],
    ) -> None:
        """`suites` gives each suite's test files, as far as reading tells."""
        self._project, self._planner, self._suites, self._copy = project, planner, suites, copy
        self._trials, self._record, self._settings = trials, trials.record, settings
        self._clock, self._campaign = trials.bench.clock, Campaign(trials, planner.nearness)
        self._listed: dict[Suite, list[str]] = {}
        self.problems: dict[Suite, str] = {}

    def break_changed_lines(self, subjects: Sequence[Subject]) -> None:
        """The likely test files come first. The others are run only for what those leave unguarded."""
        breaks, record = self._planner.breaks, self._record
        self._begin(self._with_builds_probed(self._planner.with_changed_lines_broken()))
        for files in self._suites.values():
            record.unrun |= dict.fromkeys(files, Ending.OUT_OF_TIME)
        samples = list({one.unit: one for one in breaks}.values())

        def nearness(file: str) -> int:
            return max(self._planner.nearness(file, one) for one in samples)

        for is_near in (True, False):
            if not is_near and not in_question(breaks, record) and not never_run(breaks, record):
                return
            for suite, known in self._suites.items():
                if is_near and not any(map(nearness, known)):
                    continue
                files = [file for file in self._open(suite) if record.unrun.get(file) is Ending.OUT_OF_TIME]
                self._measure(suite, sorted(filter(nearness, files) if is_near else files, key=nearness, reverse=True))
            match_cases(subjects, record, self._project)
            for subject in subjects:
                subject.breaks = breaks_for(subject, breaks, record)
            self._campaign.try_lines(breaks, subjects)
            self._campaign.try_tests(subjects)
            self._clock.share = LINES_SHARE if any(subject.tries_left for subject in subjects) else 1
        self._campaign.confirm(breaks, self._loads)

    def break_what_tests_run(self, subjects: Sequence[Subject]) -> None:
        self._clock.share, record = 1, self._record
        measured = {case.file for case in record.cases.values()}
        waiting = {one.report.file for one in subjects} - measured
        waiting = {file for file in waiting if record.unrun.get(file, Ending.OUT_OF_TIME) is Ending.OUT_OF_TIME}
        subjects = [one for one in subjects if one.tries_left or one.report.file in waiting]
        record.unrun |= dict.fromkeys(waiting, Ending.OUT_OF_TIME)
        if not subjects or self._clock.is_late():
            return
        self._begin(self._planner.with_functions_probed(subjects), subjects)
        self._measure_subjects(subjects, waiting)
        subjects = [one for one in subjects if one.tries_left]
        if self._clock.is_late():
            return
        breaks, files = self._planner.plan_tests(subjects, record)
        if breaks:
            self._begin(files, subjects)
            self._measure_subjects(subjects, ())
        for subject in subjects:
            subject.breaks, subject.is_planned = breaks_for(subject, breaks, record), not self._clock.is_late()
        self._campaign.try_tests(subjects)
        self._campaign.confirm_blindness(subjects)

    def unused_files(self) -> dict[str, str]:
        """The changed files that no test could be shown to use, each with the reason."""
        found = {}
        for source in self._planner.plans:
            if not any(speaks(suite, source.path) and suite not in self.problems for suite in self._suites):
                found[source.path] = "none of the tests that ran is in its language"
            elif self._record.is_run(_BUILT) and not self._record.is_run(self._planner.loaded[source.path]):
                found[source.path] = "the tests load a build's output, which breaks of the source do not reach"
        return found

    def _measure_subjects(self, subjects: Sequence[Subject], new_files: Collection[str]) -> None:
        """A test that seems to run nothing runs once more, alone, since another may have filled a cache for it."""
        known = [case for subject in subjects for case in subject.cases if case.counts]
        before = {case: len(case.reached) for case in known}
        files = {subject.report.file for subject in subjects}
        for suite in self._suites:
            if not files.isdisjoint(self._suites[suite]):
                self._measure(suite, [file for file in self._open(suite) if file in new_files])
        self._trials.measure_again(known)
        match_cases(subjects, self._record, self._project)
        for subject in subjects:
            own = {probe.switch.id for probe in subject.probes}
            if all(len(case.reached) == before.get(case) or case.reached <= own for case in subject.cases):
                self._trials.measure_again([case for case in subject.cases if case.counts])

    def _begin(self, files: Mapping[str, bytes], only: Sequence[Subject] | None = None) -> None:
        wanted = {subject.report.file for subject in only or ()}
        modules = {module_name(self._project.files, path): path for path in files if path.endswith(".py")}
        settings = {}
        for suite in self._suites:
            listed = [file for file in self._listed.get(suite, ()) if file in wanted]
            settings[suite] = {**self._settings, "modules": modules, "files": listed or None}
        self._trials.bench.reset(settings)
        self._listed = {}
        self._copy.rewrite(files)

    def _open(self, suite: Suite) -> list[str]:
        """The test files that its runner finds, less those of another suite."""
        if suite not in self._listed and suite not in self.problems and not self._clock.is_late():
            record, known = self._record, self._suites[suite]
            try:
                run = self._trials.bench.open(suite)
            except CannotProve as error:
                self.problems[suite] = str(error)
                record.unrun |= dict.fromkeys(known, str(error))
                return []
            if run.ending is Ending.OUT_OF_TIME:
                return []
            foreign = {file for other, files in self._suites.items() if other != suite for file in files}
            self._listed[suite] = [file for file in run.files if file not in foreign]
            for file in set(known).difference(run.files):
                if record.unrun.get(file) is Ending.OUT_OF_TIME:
                    record.unrun[file] = LEFT_OUT
            record.unrun |= {file: Ending.OUT_OF_TIME for file in self._listed[suite] if file not in known}
            record.note_start(run)
        return self._listed.get(suite, [])

    def _measure(self, suite: Suite, files: Sequence[str]) -> None:
        """One after another, since nothing is known yet of what they share, unless the user has said."""
        is_safe = self._trials.bench.is_vouched_for
        size = 1 if not suite.forks else 10 if is_safe else max(1, len(files))
        tasks = [partial(self._trials.measure, suite, files[at : at + size]) for at in range(0, len(files), size)]
        self._trials.each("Running the tests unbroken", tasks, alone=not is_safe)

    def _loads(self, test_file: str, path: str) -> bool:
        probe = self._planner.loaded[path]
        return self._record.around(test_file, probe) or any(
            case.file == test_file or case.suite.forks for case in self._record.reaching(probe)
        )

    def _with_builds_probed(self, files: dict[str, bytes]) -> dict[str, bytes]:
        def scripts(paths: Iterable[str]) -> list[str]:
            in_builds = (path for path in paths if not _BUILD_FOLDERS.isdisjoint(path.split("/")))
            return [path for path in in_builds if path.endswith((".js", ".cjs", ".mjs"))]

        known, probe = self._project.files, f"\n;globalThis.__tw__?.({_BUILT});\n".encode()
        checked_out = [path for path in scripts(known.paths) if (self._copy.original / path).is_file()]
        committed = [path for path in checked_out if is_built(path, known.text(path).encode())]
        paths = (*scripts(self._copy.ignored), *committed)
        return files | {path: (files.get(path) or (self._copy.original / path).read_bytes()) + probe for path in paths}
