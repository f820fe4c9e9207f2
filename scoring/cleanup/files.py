"""Carries out one file's order, and checks the result before it offers it."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from scoring.cleanup import Cleaned, Order, cuts, leftovers, repairs_of
from scoring.cleanup.draft import Draft
from scoring.cleanup.outside import Outside
from scoring.cleanup.suites import Plan, Planner
from scoring.facts.project import Project
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.report import Edit, TestReport
from scoring.repository.modules import Module
from scoring.syntax.nodes import EVERYTHING
from scoring.syntax.queries import bound_names
from scoring.syntax.source import normalise

_SHARES_LINES = "it shares its lines with other code"
_CHANGED = "its file changed after the audit"


class _Declined(Exception):
    """The whole file stays as it is. The message says why."""


def clean(project: Project, order: Order, raw: bytes) -> Cleaned:
    project.work_on(order.path)
    try:
        return _Cleaner(project, order, raw).run()
    except _Declined as reason:
        declined = tuple((test, str(reason)) for test in (*order.repairs, *order.deletions))
        return Cleaned(raw, raw, Order(order.path), declined)
    finally:
        project.finish_file(order.path)


class _Cleaner:
    def __init__(self, project: Project, order: Order, raw: bytes) -> None:
        self._project, self._order, self._raw, module = project, order, raw, project.load(order.path)
        if not isinstance(module, Module):
            raise _Declined(module.reason)
        if normalise(raw) != module.source.data:
            raise _Declined(_CHANGED)
        try:
            self._draft = Draft(raw)
        except ValueError:
            raise _Declined("its file's encoding could not be kept") from None
        self._module, self._outside = module, Outside(project, module)
        self._tests = project.tests(order.path)
        self._declined: list[tuple[TestReport, str]] = []

    def run(self) -> Cleaned:
        order = self._order
        repaired, going = self._find(order.repairs), self._find(order.deletions)
        plan, edits = self._plan(going)
        done = Order(order.path, order.repairs, tuple(going.values()))
        if plan.takes_the_file:
            return Cleaned(self._raw, None, done, tuple(self._declined))
        self._draft.apply(edits + list(self._repairs(edits)))
        module = self._clear_leftovers(going) if going else self._parse()
        self._verify(module, going, repaired)
        is_empty = bool(going) and _holds_only_its_package(module) and not self._outside.needs_the_file()
        return Cleaned(self._raw, None if is_empty else self._draft.encoded(), done, tuple(self._declined))

    def _find(self, reports: Sequence[TestReport]) -> dict[TestFacts, TestReport]:
        tests = {(test.site.line, test.full_name, test.signal): test for test in self._tests}
        try:
            return {tests[report.start_line, report.full_name, report.signal]: report for report in reports}
        except KeyError:
            raise _Declined(_CHANGED) from None

    def _plan(self, going: dict[TestFacts, TestReport]) -> tuple[Plan, list[Edit]]:
        """Takes out of `going` the tests that have to stay."""
        while going:
            plan = Planner(self._project, self._module, going, self._outside).plan()
            statements = [Site(self._module, node) for node in plan.statements]
            edits = cuts.of_statements(statements)
            cut = [site for site, edit in zip(statements, edits, strict=True) if edit]
            nodes = {site.node for site in cut}
            uncut = (
                test for test in going if test.site.node not in nodes and not any(each.holds(test.site) for each in cut)
            )
            kept = plan.kept or ({} if plan.takes_the_file else dict.fromkeys(uncut, _SHARES_LINES))
            if not kept:
                return plan, list(dict.fromkeys(filter(None, edits)))
            self._declined += [(going.pop(test), reason) for test, reason in kept.items()]
        return Plan(), []

    def _repairs(self, deletions: Sequence[Edit]) -> Iterator[Edit]:
        """One to a line. Another audit finds what is still to do."""
        taken = {line for edit in deletions for line in range(edit.start_line, edit.end_line + 1)}
        for edit in (edit for test in self._order.repairs for edit in repairs_of(test)):
            if taken.isdisjoint(lines := range(edit.start_line, edit.end_line + 1)):
                taken.update(lines)
                yield edit

    def _parse(self) -> Module:
        module = self._project.parse(self._order.path, normalise(self._draft.encoded()))
        if not isinstance(module, Module) or len(module.parsed.errors) > len(self._module.parsed.errors):
            raise _Declined("its file would no longer parse")
        return module

    def _clear_leftovers(self, going: Collection[TestFacts]) -> Module:
        # An imported fixture is named as a parameter, and other fixtures may need it without this file naming it.
        fixtures = {name for test in going if test.function for name in bound_names(*test.function.parameters)}
        names, module = leftovers.used_names(self._module) - fixtures, self._parse()
        while edits := leftovers.unused_helpers(
            module, names, [test.site for test in self._tests_of(module)], self._outside
        ):
            self._draft.apply(edits)
            module = self._parse()
        unused = [(local, None) for local in leftovers.unused_imports(module, names, self._outside)]
        stars = [(EVERYTHING, one) for one in sorted(self._unused_stars(module) - self._unused_stars(self._module))]
        for local, specifier in (*unused, *stars):
            if edit := leftovers.without_import(module, local, specifier):
                expected = _imported(module) - Counter([local])
                self._draft.apply([edit])
                module = self._parse()
                if _imported(module) != expected:
                    raise _Declined("an import that it leaves unused could not be taken out")
        return module

    def _unused_stars(self, module: Module) -> set[str]:
        return set(module.language.tidying.unused_stars(module.parsed, self._project.resolver(module.language)))

    def _tests_of(self, module: Module) -> list[TestFacts]:
        return self._project.front_end(module).collect(self._project, module)

    def _verify(self, module: Module, gone: Collection[TestFacts], repaired: Collection[TestFacts]) -> None:
        expected, found = [test for test in self._tests if test not in gone], self._tests_of(module)
        if [test.full_name for test in expected] != [test.full_name for test in found] or any(
            old.signal != new.signal for old, new in zip(expected, found, strict=True) if old not in repaired
        ):
            raise _Declined("the edit would change other tests of its file")


def _imported(module: Module) -> Counter[str]:
    return Counter(local for one in module.imports for _, local in one.names)


def _holds_only_its_package(module: Module) -> bool:
    statements = [each for each in module.parsed.tree.root_node.named_children if not each.is_extra]
    return module.language.packages_span_files and all("package" in each.type for each in statements)
