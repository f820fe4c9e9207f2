"""Why a break that no test caught may still be guarded. Not reached is never unguarded."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from scoring.facts.project import Project
from scoring.facts.tests import TestFacts, Trait
from scoring.proof.breaks import grammar as g
from scoring.proof.breaks.grammar import Dialect, dialect_of
from scoring.proof.breaks.plan import Planned
from scoring.proof.breaks.units import Unit
from scoring.proof.record import LEFT_OUT, Case, Record
from scoring.proof.runs import Ending, Result
from scoring.repository.language import Located
from scoring.repository.modules import Definition, Imported, Module

_LEAST_OUTAGE = 3  # tests, and a fifth of the suite


def stem_of(path: str) -> str:
    folder, _, name = path.rpartition("/")
    stem = name.partition(".")[0]
    return folder.rpartition("/")[2] if stem in ("__init__", "__main__", "index") and folder else stem


def names_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text)) | set(re.findall(r"\w+(?:-\w+)+", text))


def names_in_file(project: Project, path: str) -> set[str]:
    return project.about(path, "names", lambda: names_in(project.files.text(path)))


class Doubts:
    def __init__(self, project: Project, record: Record, breaks: Sequence[Planned], files: Mapping[str, str]) -> None:
        """`files` are the product files that the tests could not be shown to use, each with the reason."""
        self._project, self._record, self._files = project, record, files
        self._switches = defaultdict[Unit, set[int]](set)
        for planned in breaks:
            self._switches[planned.unit].add(planned.id)
        self._about: dict[Unit, str] = {}

    def __call__(self, planned: Planned) -> str:
        record, file = self._record, planned.shown.file
        if file in record.stale:
            return "the tests import an installed copy of this file that differs from it; install it again"
        if planned.id in record.early:
            return "it runs while pytest loads its plugins, before it can be broken"
        if reason := self._files.get(file) or record.unsettled.get(planned.shown):
            return reason
        if planned.unit not in self._about:
            self._about[planned.unit] = self._of_unit(planned.unit)
        if reason := self._about[planned.unit]:
            return reason
        if not record.is_run(planned.id):
            return self._never_started.get(dialect_of(file), "")
        if planned.shown not in record.confirmed:
            return Ending.OUT_OF_TIME
        return "" if planned.id in record.met else "it runs in a process that was started before it could be broken"

    def _of_unit(self, unit: Unit) -> str:
        unrun = {file: why for file, why in self._record.unrun.items() if dialect_of(file) is dialect_of(unit.file)}
        if late := sum(why == Ending.OUT_OF_TIME for why in unrun.values()):
            return f"time ran out with {late} test {'file' if late == 1 else 'files'} still to run"
        for case in self._troubled:
            if (unit.names and self._switches[unit] & case.reached) or self._was_heading_for(case, unit):
                return case.doubt
        for file, why in unrun.items():
            # The settings may leave a file out for good reason, so that has to name the very function.
            names = (_called_as(unit.names),) if why == LEFT_OUT else (*unit.names, stem_of(unit.file))
            is_on_its_way = file in self._record.broken and self._may_lead_to(file, unit.file)
            is_a_helper = why == LEFT_OUT and not self._project.tests(file)
            if is_on_its_way or not (is_a_helper or names_in_file(self._project, file).isdisjoint(names)):
                return f"a test in {file} may guard it, but {why}"
        return self._outage(unrun)

    def _may_lead_to(self, test_file: str, file: str) -> bool:
        """It names a function of the file, or uses code that imports the file, however indirectly."""
        project = self._project
        if not names_in_file(project, test_file).isdisjoint(self._mentions_in(file)):
            return True
        return file in project.about(test_file, "files behind", lambda: _files_behind(project, test_file))

    def _outage(self, unrun: Mapping[str, str]) -> str:
        """So much is out of order that any line might be guarded by it."""
        failing = [case.trouble for case in self._troubled if case.fails and not case.unbroken.lines]
        is_widespread = len(failing) + len(self._record.broken) >= max(_LEAST_OUTAGE, len(self._record.cases) / 5)
        examples = [*failing, *unrun.values()] if is_widespread or not self._record.cases else []
        return f"too much of the suite does not run; for one, {examples[0]}" if examples else ""

    @cached_property
    def _troubled(self) -> list[Case]:
        cases = self._record.cases.values()
        return [case for case in cases if not case.counts and case.unbroken.outcome is not Result.EXPECTED_TO_FAIL]

    @cached_property
    def _never_started(self) -> dict[Dialect | None, str]:
        """A test that drives the product from outside, and fails to start it, might have run any line."""
        idle = (case for case in self._troubled if case.fails and not case.reached and not case.unsteady)
        lost = (case for case in idle if any(test.is_black_box for test in self._tests_of(case)))
        return {dialect_of(case.file): case.doubt for case in lost}

    def _tests_of(self, case: Case) -> list[TestFacts]:
        name, line = case.unbroken.name, case.unbroken.line or 0
        tests = self._project.tests(case.file)
        return [test for test in tests if test.full_name == name or test.site.line <= line <= test.site.end_line]

    def _was_heading_for(self, case: Case, unit: Unit) -> bool:
        """It stopped short of its checks, as a test does that lacks its database."""
        if case.unsteady or case.unbroken.lines:
            return False
        if not (tests := self._tests_of(case)):
            return case.fails and not names_in_file(self._project, case.file).isdisjoint(unit.names)
        is_in_the_file = any(other.file == unit.file and case.reached & ids for other, ids in self._switches.items())
        for test in (test for test in tests if not test.has(Trait.SKIPPED)):
            named, used = names_in(test.site.text), {one.name for one in test.reached if one.file == unit.file}
            if not (used or is_in_the_file):
                is_on_its_way = not named.isdisjoint(unit.names)
            elif case.fails or not unit.names:
                is_on_its_way = True
            else:  # many a suite skips some test for good, so that speaks only for what it would call
                is_on_its_way = _called_as(unit.names) in self._led_to(named | used, unit.file)
            if is_on_its_way:
                return True
        return False

    def _led_to(self, names: set[str], file: str) -> set[str]:
        """These names, and all that the file's functions of such a name mention in turn."""
        mentions, found, due = self._mentions_in(file), set(names), list(names)
        while due:
            due += (new := mentions.get(due.pop(), set()) - found)
            found |= new
        return found

    def _mentions_in(self, file: str) -> dict[str, set[str]]:
        return self._project.about(file, "mentions", lambda: _mentions(self._project.module(file)))


def _called_as(names: Sequence[str]) -> str:
    """A constructor or another special method is run by whatever names its class."""
    return next((name for name in reversed(names) if not re.fullmatch(r"__\w+__|constructor", name)), "")


def _files_behind(project: Project, test_file: str) -> set[str]:
    """From where each name is defined, since a package's index imports nearly everything."""
    found = {one.file for test in project.tests(test_file) for one in test.reached}
    due = list(found)
    while due:
        if module := project.module(due.pop()):
            targets = [project.imported(module, one) for one in module.bindings.values() if isinstance(one, Imported)]
            files = {one.file for one in targets if isinstance(one, Definition)}
            due += (new := (files | {one.path for one in targets if isinstance(one, Located)}) - found)
            found |= new
    return found


def _mentions(module: Module | None) -> dict[str, set[str]]:
    found = defaultdict[str, set[str]](set)
    for node in g.walk(module.parsed.tree.root_node) if module else ():
        if node.type in g.FUNCTIONS:
            owners = [g.name_of(outer) for outer in g.ancestors(node) if outer.type in g.CLASSES]
            found[_called_as([*owners[:1], g.name_of(node)])] |= names_in(g.text(node))
    return found
