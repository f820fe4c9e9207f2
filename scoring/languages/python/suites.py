"""Reads each test of a file with its set-up, fixtures and decorators."""

import re
from collections import Counter
from collections.abc import Hashable
from functools import partial

from scoring.facts.origin import HELPER, MAYBE_PRODUCT, UNKNOWN, WRITTEN
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Unknown
from scoring.languages.python import marks
from scoring.languages.python.collection import Collected, Collector
from scoring.languages.python.discovery import patterns_in
from scoring.languages.python.environment import environment_of
from scoring.languages.python.fixtures import Fixtures, as_fixture, requests
from scoring.languages.python.idioms import IDIOMS
from scoring.languages.python.library_bases import hand_to_library_base
from scoring.languages.python.marks import Mark
from scoring.languages.python.semantics import SEMANTICS
from scoring.languages.python.top_level import acting_in, doubt_changed_variables, runs_the_product
from scoring.report import GapKind
from scoring.repository.modules import Module
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.queries import bound_names, name_of
from scoring.syntax.shape import shape, signal
from scoring.tracing.classes import inherited, note_unlowered
from scoring.tracing.functions import follow
from scoring.tracing.names import top_level
from scoring.tracing.tracer import Stage, Tracer, begin_body, end_body, interpreter_for
from scoring.tracing.values import Closure, Instance, Invocation, LocalClass

_MODULE_SET_UP = ("setUpModule", "setup_module", "setup_function")
_SET_UP = ("setUpClass", "setup_class", "setUpTestData", "setup", "setup_method", "setUp", "asyncSetUp")
_TEAR_DOWN = ("tearDown", "asyncTearDown", "teardown_method", "teardown")


def collect(repository: Repository, module: Module) -> list[TestFacts]:
    return _File(repository, module).tests()


class _Suite:
    """What the tests of one class share."""

    def __init__(self, cls: LocalClass) -> None:
        self.instance = Instance(cls, "self", WRITTEN, is_suite=True)
        self.set_up = [name for name in _SET_UP if cls.declarer_of(name)]
        self.tear_down = [name for name in _TEAR_DOWN if cls.declarer_of(name)]
        others = [one for one in cls.node.body.statements if not _is_named_test(one)]
        self.context = tuple(shape(*nodes) for nodes in (cls.node.bases, cls.node.decorators, others))


def _is_named_test(statement: n.Node) -> bool:
    return type(statement) is n.Assign and name_of(statement.target).startswith("test")


class _File:
    def __init__(self, repository: Repository, module: Module) -> None:
        self._repository, self._module = repository, module
        self._it = interpreter_for(repository, module, SEMANTICS)
        self._suites: dict[LocalClass, _Suite] = {}
        self._skips = marks.module_skips(module)

    def tests(self) -> list[TestFacts]:
        repository, module, folder = self._repository, self._module, self._module.path.rpartition("/")[0]
        patterns = repository.remember(("test names", folder), lambda: patterns_in(repository.files, folder))
        collected = Collector(self._it, patterns).in_file()
        if not collected:
            return []
        runs, environment = Counter(one.function for one in collected), environment_of(repository, module)
        doubt_changed_variables(self._it)
        tests = [self._declare(one, is_repeated=one.holder is not None and runs[one.function] > 1) for one in collected]
        around = [Trait.PRODUCT_RUNS_AROUND] if runs_the_product(self._it) else []
        with Tracer(self._it) as tracer:
            for one, test in zip(collected, tests, strict=True):
                repository.work_on(module.path)
                test.traits.update(around)
                self._trace(tracer, test, one)
                environment.surround(test, repository)
        return sorted(tests, key=lambda test: test.site.node.start)

    def _suite(self, cls: LocalClass) -> _Suite:
        if cls not in self._suites:
            self._suites[cls] = _Suite(cls)
        return self._suites[cls]

    def _declare(self, found: Collected, is_repeated: bool) -> TestFacts:
        function, classes, module = found.function, found.classes, self._module
        names, site = tuple([cls.node.name for cls in classes]), Site(module, found.statement)
        traits = _traits_in_class(found) if classes else set()
        if found.module is not module:  # its code is in another file, so it stands at its class's name
            site.node = n.Nothing(classes[-1].node.start, classes[-1].node.start + 1)
            traits.add(Trait.BORROWED)
        if is_repeated or (not classes and self._is_only_named_like_a_test(found)):
            traits.add(Trait.SHARED)
        title, code, form = function.name, Site(found.module, function), shape(function)
        test = TestFacts(title, "::".join((*names, title)), names, site, signal(title, form), IDIOMS, traits, code)
        test.size = form.count("\0") + 1
        test.shadowed_by = Site(module, found.shadowed_by) if found.shadowed_by else None
        if function.is_broken:
            test.leave_untraced(GapKind.SYNTAX, title)
        return test

    def _is_only_named_like_a_test(self, found: Collected) -> bool:
        """An empty function that the file also uses."""
        if found.function.body or found.shadowed_by:
            return False
        return len(re.findall(rf"\b{re.escape(found.function.name)}\b".encode(), self._module.source.data)) > 1

    def _trace(self, tracer: Tracer, test: TestFacts, found: Collected) -> None:
        it, fixtures = self._it, self._it.state(Fixtures)
        suite = self._suite(found.classes[-1]) if found.classes else None
        closure = Closure(found.function, it.root(found.module), suite.instance if suite else None)
        if found.holder is not None:
            it.owners[found.function] = found.holder
        applied = marks.marks_of(it, found)
        test.traits.update([trait for mark in applied if (trait := mark.trait)])
        test.switches = (*self._skips, *[switch for mark in applied if (switch := mark.switch)])
        fixtures.enter(suite.instance if suite else None)
        wanted = [name for mark in applied for name in mark.fixtures]
        wanted += [one.name for one in requests(closure, sum([mark.injects_mock for mark in applied]))]
        stages = [Stage(suite, partial(self._set_up, suite))]
        stages += [Stage(name, partial(fixtures.value, name, test.site)) for name in wanted if fixtures.find(name)]
        # A fixture that asks for one of the test's parameters is this test's alone.
        is_own = Trait.PARAMETRISED in test.traits and marks.may_give(applied, fixtures.involved(wanted))
        run = partial(self._run, test, closure, suite, applied, stages if is_own else [])
        tracer.trace(test, [] if is_own else stages, run)
        test.context = self._context(test, found)

    def _context(self, test: TestFacts, found: Collected) -> Hashable:
        """None where a plugin, or the test itself, may look up a recording or a golden file by the test's name."""
        function = found.function
        meets_a_plugin = test.origin & UNKNOWN and any(
            gap.kind is GapKind.CALL or not gap.in_set_up for gap in test.gaps
        )
        if meets_a_plugin or "request" in bound_names(*function.parameters):
            return None
        around = [self._suite(cls).context for cls in found.classes]
        return *around, shape(*function.decorators), shape(*function.parameters), function.code.parameter_types

    def _set_up(self, suite: _Suite | None) -> None:
        it, fixtures, at = self._it, self._it.state(Fixtures), n.Nothing(0, 0)
        for name in _MODULE_SET_UP:
            if name in self._module.bindings:
                it.apply(Invocation(top_level(it, self._module, name), [], {}, at, Unknown()))
        for fixture in fixtures.automatic():
            fixtures.value(fixture.name, Site(fixture.module, fixture.function))
        if suite is not None:
            # A base that is not followed may check anything, or set the product to work.
            it.log.origin |= suite.instance.of.origin & (MAYBE_PRODUCT | HELPER)
            for holder in suite.instance.of.local_classes:
                note_unlowered(it, holder)
                it.log.origin |= UNKNOWN if acting_in(holder.node.body) else WRITTEN
            hand_to_library_base(it, suite.instance)
            self._call_methods(suite.instance, suite.set_up, at)

    def _run(
        self, test: TestFacts, closure: Closure, suite: _Suite | None, applied: list[Mark], stages: list[Stage]
    ) -> None:
        it, fixtures = self._it, self._it.state(Fixtures)
        for mark in applied:
            marks.apply(it, mark)
        for stage in stages:
            stage.run()
        injected = []
        for mark in applied:
            for name in mark.fixtures:
                fixtures.value(name, mark.site)
            if mark.patches:
                injected += [marks.evaluate(it, mark, mark.site.node)][: mark.injects_mock]
        call = fixtures.call(closure, test.site.node, injected)
        begin_body(it)
        follow(it, closure, call)
        end_body(it)
        if suite is not None:
            self._call_methods(suite.instance, suite.tear_down, test.site.node)

    def _call_methods(self, instance: Instance, names: list[str], at: n.Node) -> None:
        for name in names:
            method = inherited(self._it, instance, name, at)
            if type(method) is Closure and as_fixture(method.function, self._module) is None:
                follow(self._it, method, Invocation(method, [], {}, at, Unknown()))


def _traits_in_class(found: Collected) -> set[Trait]:
    cls, function, traits = found.classes[-1], found.function, set[Trait]()
    if found.holder is not cls:
        traits.add(Trait.SHARED)
    if cls.declarer_of("setUpClass") or cls.declarer_of("setup_class"):
        traits.add(Trait.SET_UP_ONCE)
    for base in (*cls.local_classes[1:], *cls.foreign_bases):
        if function.name in base.declared if type(base) is LocalClass else type(base) is Unknown:
            traits.add(Trait.OVERRIDES)
    if function.is_async and not function.decorators and not any(one.node.decorators for one in found.classes):
        bases = [base.path for base in (*cls.local_classes[1:], *cls.foreign_bases)]
        traits.update([Trait.NEVER_AWAITED] if bases == ["unittest.TestCase"] else [])
    return traits
