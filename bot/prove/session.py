"""From an audit's report to one that also says what running the tests showed."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.formats import Outcome
from bot.local.audits import Request, base_of
from bot.local.repository import Repository
from bot.local.selection import select
from bot.prove import CannotProve, runners
from bot.prove.bench import Bench, Clock
from bot.prove.copy import Copy
from bot.prove.rounds import Rounds
from bot.prove.scratch import scratch_folder
from bot.prove.trials import OnProgress, Trials
from scoring.audit import find_test_files, open_project
from scoring.proof.breaks.grammar import dialect_of
from scoring.proof.change import Planner
from scoring.proof.doubts import Doubts
from scoring.proof.edits import changed_lines, old_lines
from scoring.proof.lines import Judgement, judge_lines
from scoring.proof.record import LEFT_OUT, Record
from scoring.proof.runs import Ending, Suite
from scoring.proof.subjects import subjects_of, with_proof
from scoring.proof.suites import may_reach, speaks, suite_of
from scoring.proof.territory import Territory
from scoring.report.proof import ProofRun
from scoring.repository.files import Files

MOST_PROBLEMS = 10


@dataclass(frozen=True)
class Options:
    command: Sequence[str] = ()
    jobs: int | None = None
    network: bool = False


class Session:
    def __init__(self, repository: Repository, request: Request, audited: Outcome, options: Options) -> None:
        self._repository, self._request, self._audited, self._options = repository, request, audited, options
        self._project = open_project(audited.snapshot, audited.config)
        self._subjects = subjects_of(self._project, audited.report.tests)
        self._test_files = {*find_test_files(audited.snapshot, audited.config), *(t.file for t in audited.report.tests)}
        self._problems: list[str] = []
        self._old_lines = set[bytes]()
        self.record = Record()
        self.planner = Planner(self._project, self._test_files, self._subjects)

    def prove(self, clock: Clock, on_progress: OnProgress) -> Outcome:
        repository, record, planner = self._repository, self.record, self.planner
        planner.plan_lines(self._changed_lines())
        suites, command = self._suites()
        lines = self._run(suites, command, clock, on_progress) if suites else self._judge_lines({})
        proved = {id(subject.report): with_proof(subject, record, self._project) for subject in self._subjects}
        telling, head = [one for one in planner.breaks if one.telling], repository.find("HEAD")
        run = ProofRun(
            head=head,
            dirty=bool(repository.changes(head, repository.working_tree())),
            runners=tuple(sorted({suite.runner.value for suite in suites})),
            breaks=len(telling),
            caught=sum(map(record.is_caught, telling)),
            not_reached=(*planner.unreadable, *lines.not_reached),
            problems=tuple(self._problems[:MOST_PROBLEMS]),
        )
        report = self._audited.report
        tests = tuple(proved.get(id(test), test) for test in report.tests)
        return replace(self._audited, report=replace(report, tests=tests, unguarded=lines.unguarded, proof_run=run))

    def _changed_lines(self) -> dict[str, Collection[int]]:
        repository, request, files = self._repository, self._request, self._project.files
        tree = repository.working_tree()
        base = None if request.everything else base_of(repository, tree, request.base)[0]
        changes, earlier = repository.changes(base, tree), Files(repository.before(base), {})
        selection = select(repository, tree, request.paths, {change.old_path for change in changes if change.old_path})
        found, versions = dict[str, Collection[int]](), []
        for change in changes:
            path = change.path or change.old_path or ""
            if self.planner.may_be_product(path) and (change.old_path or path in selection):
                read = earlier.read(change.old_path) if change.old_path else b""
                old, new = read if isinstance(read, bytes) else b"", files.read(path) if change.path else b""
                versions.append((old, new if isinstance(new, bytes) else old))
                if change.path and path in selection:
                    found[path] = changed_lines(self._project, path, old, new) if isinstance(new, bytes) else {1}
        self._old_lines = old_lines(versions)
        return dict(sorted(found.items()))

    def _suites(self) -> tuple[dict[Suite, list[str]], Sequence[str]]:
        """Those that hold a changed test, or may reach a changed line, each with its test files."""
        files, tested = self._project.files, {subject.report.file for subject in self._subjects}
        broken = [source.path for source in self.planner.plans]
        ordered, chosen, command = sorted(self._test_files), None, self._options.command
        if command:
            folder = "/".join(self._repository.folder.relative_to(self._repository.root).parts)
            chosen, command = runners.spelt_out(command, files, folder)
        found, refused = defaultdict[Suite, list[str]](list, {chosen: []} if chosen else {}), dict[str, str]()
        for path in ordered:
            suite = chosen if chosen and speaks(chosen, path) else suite_of(files, path)
            if isinstance(suite, str):
                refused[path] = suite
            elif chosen in (None, suite):
                found[suite].append(path)
        suites = {
            suite: paths
            for suite, paths in found.items()
            if not tested.isdisjoint(paths) or may_reach(files, suite, paths, broken)
        }
        self._refuse(refused, tested, broken, is_all=not suites)
        return suites, command

    def _refuse(self, refused: dict[str, str], tested: set[str], broken: Sequence[str], *, is_all: bool) -> None:
        """`refused` are the test files of other runners, each with the reason."""
        dialects = set(map(dialect_of, broken))
        reasons = [why for path, why in refused.items() if path in tested or dialect_of(path) in dialects]
        reasons += [one.reason for one in self.planner.unreadable if dialect_of(one.file) is None]
        if reasons and is_all:
            raise CannotProve(reasons[0])
        self.record.unrun |= refused
        self._problems += dict.fromkeys(why for path, why in refused.items() if path in tested)

    def _run(
        self, suites: dict[Suite, list[str]], command: Sequence[str], clock: Clock, on_progress: OnProgress
    ) -> Judgement:
        files, original = self._project.files, self._repository.root
        with scratch_folder() as scratch:
            on_progress("Copying the working tree", 0, 1)
            copy = Copy(original, scratch / "tree" / (original.name or "root"))
            copy.fill(files.paths)
            launch = partial(runners.launch, command=command, files=files, copy=copy, home=runners.install(scratch))
            bench = Bench(launch, scratch, clock, self._options.jobs)
            places = {"original": original, "copy": copy.root, "cache": scratch / "cache"}
            settings = {"network": self._options.network, **{name: str(path) for name, path in places.items()}}
            rounds = Rounds(
                self._project, self.planner, suites, copy, Trials(bench, self.record, on_progress), settings
            )
            try:
                if self.planner.breaks:
                    rounds.break_changed_lines(self._subjects)
                lines = self._judge_lines(rounds.unused_files())
                rounds.break_what_tests_run(self._subjects)
            finally:
                bench.reset({})
        if rounds.problems and not self.record.cases:
            raise CannotProve(next(iter(rounds.problems.values())))
        self._problems += [*rounds.problems.values(), *self._troubles(clock)]
        return lines

    def _judge_lines(self, unused: dict[str, str]) -> Judgement:
        if self._options.command:  # the user chose the tests, so the others raise no doubt
            self.record.unrun = {file: why for file, why in self.record.unrun.items() if why != LEFT_OUT}
        doubts = Doubts(self._project, self.record, self.planner.breaks, unused)
        plans, config, territory = self.planner.plans, self._audited.config, Territory(self._project, self._test_files)
        return judge_lines(plans, self.record, doubts, config, territory=territory, old=self._old_lines)

    def _troubles(self, clock: Clock) -> list[str]:
        found = []
        if clock.is_interrupted:
            found.append("the run was interrupted")
        elif clock.has_run_out:
            found.append(f"{Ending.OUT_OF_TIME}; raise --budget, or name fewer tests in a command after `--`")
        if failing := [case for case in self.record.cases.values() if case.fails]:
            first = failing[0].unbroken
            found.append(
                f"{len(failing)} of {len(self.record.cases)} tests fail unbroken, "
                f"such as {first.name} in {first.file}: {first.message}"
            )
        by_cause = defaultdict[str, list[str]](list)
        for file, message in self.record.broken.items():
            by_cause[message].append(file)
        for message, (file, *others) in by_cause.items():
            found.append(f"{file} {f'and {len(others)} more do' if others else 'does'} not load: {message}")
        return found
