"""What there is to break and to run for one change, read from its files."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import count

from scoring.config import matches
from scoring.facts.project import Project
from scoring.proof.breaks.grammar import dialect_of
from scoring.proof.breaks.plan import Plan, Planned, entries, plan
from scoring.proof.breaks.spared import is_settings
from scoring.proof.breaks.switches import Switch, switched
from scoring.proof.doubts import names_in_file, stem_of
from scoring.proof.idle_checks import probes
from scoring.proof.record import Record
from scoring.proof.subjects import Subject
from scoring.proof.suites import foreign_language, refusal
from scoring.report.proof import NotReached
from scoring.repository.files import is_vendored
from scoring.repository.modules import Module, is_support_path
from scoring.snapshot import Unreadable
from scoring.syntax.source import Source


class Planner:
    """Hands out the instrumented files of each of a run's three rounds.

    The first breaks the changed lines. For a changed test that none of those proves, the second finds the functions
    that it runs, and the third breaks them.
    """

    def __init__(self, project: Project, test_files: Collection[str], subjects: Sequence[Subject]) -> None:
        self._project, self._test_files, self._subjects = project, test_files, subjects
        self._ids = count(1)
        self.plans: dict[Source, Plan] = {}
        self.unreadable: list[NotReached] = []
        self.loaded = defaultdict[str, int](lambda: next(self._ids))  # each product file's own probe
        self._functions: dict[int, tuple[str, range]] = {}
        for subject in subjects:
            subject.probes = probes(subject.facts, self._ids) if dialect_of(subject.report.file) else ()

    @property
    def breaks(self) -> list[Planned]:
        return [one for planned in self.plans.values() for one in planned.breaks]

    def may_be_product(self, path: str) -> bool:
        is_code = dialect_of(path) or foreign_language(path)
        is_other = is_support_path(path) or is_vendored(path) or is_settings(path)
        return bool(is_code) and not is_other and not self._is_a_test_file(path)

    def _is_a_test_file(self, path: str) -> bool:
        """With `python_files = *.py`, pytest looks for tests in the whole product."""
        if path not in self._test_files or not path.endswith(".py"):
            return path in self._test_files
        return matches(self._project.config.tests.include, path) or bool(self._project.tests(path))

    def plan_lines(self, changed: Mapping[str, Collection[int]]) -> None:
        for path, lines in changed.items():
            module = self._product(path)
            if isinstance(module, Module) and (planned := plan(module, lines, self._ids)).breaks:
                self.plans[module.source] = planned
            elif isinstance(module, str) and lines:
                self.unreadable.append(NotReached(path, min(lines), max(lines), module))

    def with_changed_lines_broken(self) -> dict[str, bytes]:
        return self._files(
            {source: [s for one in found.breaks for s in one.switches] for source, found in self.plans.items()}
        )

    def with_functions_probed(self, subjects: Iterable[Subject]) -> dict[str, bytes]:
        dialects = {dialect_of(subject.report.file) for subject in subjects}
        switches: dict[Source, list[Switch]] = {}
        for path in sorted(self._project.files.paths):
            module = self._product(path) if dialect_of(path) in dialects and self.may_be_product(path) else None
            if isinstance(module, Module):
                found = list(entries(module, self._ids))
                self._functions |= {switch.id: (path, lines) for switch, lines in found}
                switches[module.source] = [switch for switch, _ in found]
        return self._files(switches)

    def functions_run(self, subject: Subject, record: Record) -> list[tuple[str, range]]:
        reached = set(record.hooks.get(subject.report.file, ())).union(*(case.reached for case in subject.cases))
        return [self._functions[switch] for switch in reached if switch in self._functions]

    def plan_tests(self, subjects: Iterable[Subject], record: Record) -> tuple[list[Planned], dict[str, bytes]]:
        """Breaks of all that these tests run, and of the declarations that they name."""
        lines = defaultdict[str, set[int]](set)
        for subject in subjects:
            functions = self.functions_run(subject, record)
            subject.runs_product = bool(functions)
            for path, span in (*functions, *_named(subject)):
                lines[path].update(span)
        modules = [module for path in sorted(lines) if isinstance(module := self._product(path), Module)]
        plans = {module.source: plan(module, lines[module.path], self._ids).breaks for module in modules}
        switches = {source: [one.switch for one in breaks] for source, breaks in plans.items()}
        return [one for breaks in plans.values() for one in breaks], self._files(switches)

    def nearness(self, test_file: str, planned: Planned) -> int:
        """How likely the file is to hold a test that catches the break; 0 where nothing says so."""
        mentioned = names_in_file(self._project, test_file)
        stem = stem_of(planned.shown.file)
        return (
            4 * (stem.strip("_") in test_file.rpartition("/")[2])
            + 2 * (test_file in self._changed_tests)
            + 2 * (not mentioned.isdisjoint(planned.unit.names[:1]))
            + (stem in mentioned)
        )

    @cached_property
    def _changed_tests(self) -> Container[str]:
        return {subject.report.file for subject in self._subjects}

    def _product(self, path: str) -> Module | str | None:
        """Or why it cannot be broken; None for what only supports the tests."""
        if language := foreign_language(path):
            return refusal(language)
        module = self._project.load(path)
        if isinstance(module, Unreadable):
            return f"it was not read: {module.reason}"
        if errors := module.parsed.errors:
            return f"it has syntax on line {module.source.line_of(errors[0][0])} that testworth cannot read"
        return None if module.is_support else module

    def _files(self, switches: Mapping[Source, Iterable[Switch]]) -> dict[str, bytes]:
        files = {source.path: switched(source, found, self.loaded[source.path]) for source, found in switches.items()}
        checks = defaultdict[str, list[Switch]](list)
        sources = {subject.report.file: subject.facts.site.module.source for subject in self._subjects}
        for subject in self._subjects:
            checks[subject.report.file] += [probe.switch for probe in subject.probes]
        return files | {path: switched(sources[path], found) for path, found in checks.items() if found}


def _named(subject: Subject) -> list[tuple[str, range]]:
    spans = []
    for definition in subject.facts.reached:
        if definition.module and (node := definition.statement or definition.node):
            line_of = definition.module.source.line_of
            spans.append((definition.file, range(line_of(node.start), line_of(node.end) + 1)))
    return spans


def breaks_for(subject: Subject, breaks: Iterable[Planned], record: Record) -> list[Planned]:
    """Those that it runs, first in the code that it names; then those that act on what it names as that loads."""
    named, file = _named(subject), subject.report.file
    reached = set[int]().union(*(case.reached for case in subject.cases))

    def is_named(one: Planned) -> bool:
        return any(one.shown.file == path and one.shown.start_line in lines for path, lines in named)

    def unlikeliness(one: Planned) -> tuple[bool, bool, bool, int]:
        return one.id not in reached, not is_named(one), not record.is_caught(one), one.rank

    hooks = record.hooks.get(file, ())
    found = (
        one for one in breaks if one.id in reached or one.id in hooks or (record.around(file, one.id) and is_named(one))
    )
    return sorted(found, key=unlikeliness)
