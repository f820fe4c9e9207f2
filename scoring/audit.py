"""The engine's entry points. The App, the command line and the tests all call these."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Protocol, TypeVar

from scoring.config import Config, matches
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts, Trait
from scoring.languages.registry import FRONT_ENDS
from scoring.report import Action, Grip, Report, SkippedFile, foreign, merge
from scoring.repository.files import Files
from scoring.repository.modules import Module
from scoring.snapshot import Change, Snapshot, Unreadable
from scoring.verdicts.judge import Judge, action_if_confirmed
from scoring.verdicts.removal import removals

T = TypeVar("T")

MAX_ROUNDS = 20
BARE_ROUNDS = 2  # advice is not worth more requests
_GROUP_BYTES = 120_000
_NONE: Mapping[str, str] = MappingProxyType({})


class Observer(Protocol):
    def parsing(self, path: str) -> None:
        """Work on this file begins. After a crash or a stall, the last path named is the culprit."""

    def finished(self, path: str) -> None:
        """A test file is done."""


class _Unobserved:
    def parsing(self, path: str) -> None: ...

    def finished(self, path: str) -> None: ...


def open_project(
    snapshot: Snapshot, config: Config, observer: Observer | None = None, avoid: Mapping[str, str] = _NONE
) -> Project:
    return Project(Files(snapshot, avoid), FRONT_ENDS, config, (observer or _Unobserved()).parsing)


def in_rounds(project: Project, work: Callable[[], T]) -> T:
    """Does the work again for as long as it asked for files that a remote snapshot has since supplied."""
    project.files.fetch_missing()
    for _ in range(MAX_ROUNDS):
        result = work()
        if not project.files.fetch_missing():
            break
        project.start_round()
    return result


def find_test_files(snapshot: Snapshot, config: Config) -> list[str]:
    project = open_project(snapshot, config)
    return in_rounds(project, lambda: _test_files(project, snapshot.paths))


def _test_files(project: Project, paths: Collection[str]) -> list[str]:
    settings = project.config.tests
    included = [path for path in paths if matches(settings.include, path) and project.language(path)]
    return sorted(path for path in {*project.select_tests(paths), *included} if not matches(settings.ignore, path))


def audit(
    snapshot: Snapshot,
    files: Sequence[str],
    config: Config,
    *,
    observer: Observer | None = None,
    avoid: Mapping[str, str] = _NONE,
) -> Report:
    """Every test of these files. `avoid` gives the files that must not be parsed, each with the reason."""
    return audit_in(open_project(snapshot, config, observer, avoid), files, observer=observer, avoid=avoid)


def audit_in(
    project: Project, files: Sequence[str], *, observer: Observer | None = None, avoid: Mapping[str, str] = _NONE
) -> Report:
    """The same in a project that is already open, so that several batches of files share what is parsed."""
    watcher = observer or _Unobserved()
    project.parsing = watcher.parsing
    project.files.prefetch(files)

    def work() -> Report:
        reports = []
        for group in _groups(project, files):
            reports += _reports_on(project, group)
            for path in group:
                project.finish_file(path)
            for path in group:  # only now, since an observer may free what they left
                watcher.finished(path)
        return merge(reports)

    return _with_avoided(in_rounds(project, work), avoid)


def _groups(project: Project, files: Sequence[str]) -> Iterator[list[str]]:
    """Enough tests to make each step of judging worth its start, and few enough to hold in memory."""
    group, size = [], 0
    for path in files:
        group.append(path)
        size += _size_of(project, path)
        if size >= _GROUP_BYTES:
            yield group
            group, size = [], 0
    yield group


def _size_of(project: Project, path: str) -> int:
    """Parses it too, while the grammar is in the cache from the file before."""
    project.work_on(path)
    module = project.load(path)
    return len(module.source.data) if isinstance(module, Module) else 0


def audit_change(
    head: Snapshot,
    base: Snapshot,
    changes: Sequence[Change],
    config: Config,
    *,
    always: Collection[str] = (),
    observer: Observer | None = None,
    avoid: Mapping[str, str] = _NONE,
) -> Report:
    """The tests that these changes add or alter, and what the changes do to the suite.

    Files in `always` count as test files whatever their names.
    """
    from scoring.changes import comparison, grip, pairing
    from scoring.changes.sides import Sides

    project, watcher = open_project(head, config, observer, avoid), observer or _Unobserved()
    sides = Sides(project, base, changes, FRONT_ENDS, avoid)
    named = {path for change in changes for path in (change.path, change.old_path) if path}

    def compared() -> comparison.Comparison:
        return project.remember(
            "comparison", lambda: comparison.Comparison(sides, {*_test_files(project, named), *always})
        )

    def of_the_tests() -> Report:
        both = compared()
        found = pairing.difference(both.before, both.after, both.was)
        grips = {test: grip.grip_of(test) for test in found.changed}
        report = merge(_reports_on(project, both.paths, grips))
        for path in both.paths:
            watcher.finished(path)
        return replace(
            report, removed=found.removed, newly_skipped=found.newly_skipped, new_silences=found.new_silences
        )

    def of_the_change() -> Report:
        from scoring.changes.findings import findings_in

        return Report(changes=findings_in(compared()))

    def of_the_code() -> Report:
        from scoring.changes.bare import bare_functions

        return Report(bare=bare_functions(sides))

    # One after the other, so that no search starts from a test whose imports have yet to arrive.
    parts = [sides.in_rounds(of_the_tests, MAX_ROUNDS)]
    parts += [sides.in_rounds(of_the_change, MAX_ROUNDS)] if compared().may_ease else []
    parts += [sides.in_rounds(of_the_code, BARE_ROUNDS)] if sides.sources else []
    return _with_avoided(merge([*parts, _foreign_tests(project, changes)]), avoid)


def _foreign_tests(project: Project, changes: Sequence[Change]) -> Report:
    unread = (change.path for change in changes if change.path and not project.language(change.path))
    tests = (path for path in unread if foreign.looks_like_a_test(path))
    ignored = project.config.tests.ignore
    return Report(skipped=tuple(SkippedFile(path, foreign.REASON) for path in tests if not matches(ignored, path)))


def _with_avoided(report: Report, avoid: Mapping[str, str]) -> Report:
    return merge([report, Report(skipped=tuple(SkippedFile(path, reason) for path, reason in avoid.items()))])


def _reports_on(project: Project, paths: Iterable[str], only: Mapping[TestFacts, Grip] | None = None) -> list[Report]:
    """For a change, `only` has the tests to report on, each with its grip."""
    judge, chosen = Judge(project), dict[str, list[TestFacts]]()
    for path in paths:
        project.work_on(path)
        chosen[path] = [test for test in project.tests(path) if only is None or test in only]
    judge.prepare(chosen)
    return [_report_on(project, path, judge, only) for path in chosen]


def _report_on(project: Project, path: str, judge: Judge, only: Mapping[TestFacts, Grip] | None) -> Report:
    project.work_on(path)
    module = project.load(path)
    if isinstance(module, Unreadable):
        return Report(skipped=(SkippedFile(path, module.reason),))
    tests, seen = project.tests(path), Counter[str]()
    reports = {test: judge.report(test) for test in project.in_turn({path: tests}) if only is None or test in only}
    for test in tests:
        if test in reports and (seen[test.full_name] or only):
            reports[test] = replace(reports[test], ordinal=seen[test.full_name], grip=only[test] if only else None)
        seen[test.full_name] += 1
    going = [
        test
        for test, report in reports.items()
        if action_if_confirmed(report) in (Action.DELETE, Action.REVIEW) and not test.has(Trait.SHARED)
    ]
    for test, removal in zip(going, removals([test.site for test in going]), strict=True):
        reports[test] = replace(reports[test], removal=removal)
    return Report(tuple(reports.values()), _unjudged(module, tests, reports))


def _unjudged(module: Module, tests: list[TestFacts], reported: Collection[TestFacts]) -> tuple[SkippedFile, ...]:
    """Says what was left out. A syntax error in a test that this audit does not cover is none of its business."""
    errors = [start for start, _ in module.parsed.errors]
    spans = [test.site.node for test in tests if test not in reported]
    errors = [start for start in errors if not any(span.start <= start <= span.end for span in spans)]
    if errors:
        reason = f"a syntax error on line {module.source.line_of(errors[0])}; any test that it touches was not judged"
    elif too_long := [test for test in reported if test.has(Trait.UNTRACED)]:
        reason = f"the test on line {too_long[0].site.line} is too large to follow, and was not judged"
    elif not tests and (line := module.line_of_a_test_call):
        reason = f"line {line} seems to declare a test, but its runner was not recognised"
    else:
        return ()
    return (SkippedFile(module.path, reason),)
