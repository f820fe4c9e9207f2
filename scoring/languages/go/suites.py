"""Reads each test of a file with what runs around it."""

import re
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from scoring.facts.events import Call, Effect, Phase, Relation, Unseen
from scoring.facts.origin import AS_DATA, HELPER, MAYBE_PRODUCT, OBSERVED, PRODUCT, UNKNOWN, WRITTEN
from scoring.facts.site import Site
from scoring.facts.switches import Switch, Turn
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Literal, Unknown, Value
from scoring.languages.go import structs
from scoring.languages.go.collection import Case, Collected, collect_cases
from scoring.languages.go.idioms import IDIOMS
from scoring.languages.go.libraries.checkers import Checking
from scoring.languages.go.libraries.ginkgo import GINKGO, Spec, Specs
from scoring.languages.go.libraries.mocking import is_the_subject, note_unexpected_calls
from scoring.languages.go.libraries.testing import NAME_OF_THE_TEST, Reporter, Subtests
from scoring.languages.go.runs import Package
from scoring.languages.go.semantics import SEMANTICS
from scoring.languages.typed.objects import cell
from scoring.languages.typed.text import signal_and_size
from scoring.languages.typed.tools import spare_tests_of_tools
from scoring.report import GapKind
from scoring.report.prose import say
from scoring.repository.modules import Module
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.queries import name_of
from scoring.tracing.functions import follow
from scoring.tracing.interpreter import Interpreter, Modelled
from scoring.tracing.names import top_level
from scoring.tracing.state import TooLong
from scoring.tracing.tracer import Stage, Tracer, begin_body, end_body, interpreter_for
from scoring.tracing.values import Closure, Instance, Invocation, LocalClass

_SET_UP = ("SetupSuite", "SetUpSuite", "SetupTest", "SetUpTest", "BeforeTest")
_TEAR_DOWN = ("AfterTest", "TearDownTest")
_NEVER_BUILT = re.compile(rb"^//go:build ignore$", re.M)
_SUBTEST = "subtest"
_NOWHERE = n.Nothing(0, 0)


def collect(repository: Repository, module: Module) -> list[TestFacts]:
    folder = module.path.rpartition("/")[0]
    package = repository.remember(("go package", folder), lambda: Package(repository, folder))
    tests = [*_Functions(repository, module, package).tests(), *_specs(repository, module, package)]
    tag = _NEVER_BUILT.search(module.source.data)
    for test in tests:
        test.switches += (Switch(Turn.SKIP, Site(module, n.Nothing(*tag.span()))),) if tag else ()
        test.gaps += package.gaps
        test.never_runs = test.never_runs or package.never_runs
        test.is_unheard = package.is_unheard
        test.copied_from = package.earlier_copies(test.code) if test.context is not None and test.code else ()
        if test.context is not None and _may_differ_by_name(test):
            test.context = None
    spare_tests_of_tools(tests, partial(package.texts_beside, module.path))
    is_about_a_tool = package.is_about_a_tool(module.path)
    for test in tests:
        if not test.origin & PRODUCT and (is_about_a_tool or any(package.ships(one.site.file) for one in test.checks)):
            test.traits.add(Trait.TESTS_FRAMEWORK)  # a package of helpers tests them
        if not test.origin & (MAYBE_PRODUCT | HELPER) and any(map(_serves_a_handler, test.calls)):
            # Then its requests reach no running system.
            test.calls = [replace(one, effect=None) if one.effect is Effect.HTTP else one for one in test.calls]
    return sorted(tests, key=lambda test: test.site.node.start)


def _serves_a_handler(call: Call) -> bool:
    is_served = call.callee.path in ("httptest.NewServer", "httptest.NewTLSServer", "httptest.NewRecorder")
    return is_served and not any(type(one) is Literal for one in call.args)


def _may_differ_by_name(test: TestFacts) -> bool:
    """A golden file may be looked up by it, and one that waits for an environment may be picked by it."""
    paths = {call.callee.path for call in test.calls}
    if NAME_OF_THE_TEST in paths or (test.switches and "os.Getenv" in paths):
        return True
    return any(gap.kind is GapKind.CALL and not gap.in_set_up for gap in test.gaps)


def _only_sets_fields(case: Case) -> bool:
    """It notes that it ran, so its suite is the input of a test of some runner."""
    body = case.function.body if case.function else []
    return bool(body) and all(type(one) is n.Assign and type(one.target) is n.Member for one in body)


def _declare(site: Site, names: tuple[str, ...], separator: str, code: n.Function | None) -> TestFacts:
    signal, size = signal_and_size(site)
    test = TestFacts(names[-1], separator.join(names), names[:-1], site, signal, IDIOMS, set(), size=size)
    if code is not None and site.holds(own := Site(site.module, code)):
        test.code = own
    if any(site.node.start <= start and end <= site.node.end for start, end in site.module.parsed.errors):
        test.leave_untraced(GapKind.SYNTAX, test.title)
    return test


class _Functions:
    """The tests of `go test` itself, and the methods of suites."""

    def __init__(self, repository: Repository, module: Module, package: Package) -> None:
        self._module, self._package = module, package
        self._it = interpreter_for(repository, module, SEMANTICS)
        self._suites: dict[str, Value] = {}

    def tests(self) -> list[TestFacts]:
        tests = []
        with Tracer(self._it) as tracer:
            for found in collect_cases(self._module):
                for case in found.case.with_subtests():
                    if not case.subtests or case.own_statements:
                        self._it.repository.work_on(self._module.path)
                        test = self._trace(tracer, found, case)
                        tests += [test] if not case.subtests or _checks_for_itself(test, case) else []
        return tests

    def _trace(self, tracer: Tracer, found: Collected, case: Case) -> TestFacts:
        suite, lineage = found.suite, case.lineage
        runner = (self._package.runner_of(suite) or suite,) if suite else ()
        test = _declare(Site(self._module, case.node), (*runner, *[one.title for one in lineage]), "/", case.function)
        if case.parent and test.is_empty:  # what its parent checks is no work of its own
            return test
        receiver = self._suite(suite) if suite else None
        stages = [Stage(suite, partial(self._call_hooks, receiver, _SET_UP))] if suite else []
        tracer.trace(test, stages, partial(self._run, found, case, receiver))
        with_state = [one for one in lineage[:-1] if one.own_statements]
        if not case.subtests and found.kind in ("Test", "Fuzz") and not (with_state and _shares_the_product(test)):
            test.context = suite, found.kind, *with_state
        test.traits.update([Trait.SHARES_STATE] if with_state else [])
        test.traits.update([Trait.SHARED] if case.shares_its_function else [])
        test.traits.update([Trait.ON_REQUEST] if found.kind == "Benchmark" or self._is_a_child_process(test) else [])
        if "Mock" in test.full_name and any(is_the_subject(self._it, stub.mock, test.full_name) for stub in test.stubs):
            test.traits.add(Trait.TESTS_FRAMEWORK)
        if suite and not test.origin & PRODUCT and _only_sets_fields(case):
            test.traits.add(Trait.TESTS_FRAMEWORK)
        if runner == (suite,) and self._package.never_makes(suite) and (declared := self._declaration(suite)):
            test.never_runs = say("no test function runs the suite {}. Add one that does.", suite), declared
        return test

    def _is_a_child_process(self, test: TestFacts) -> bool:
        """Another test starts the binary with `-test.run=TestHelper`, and checks how that ends."""
        return not test.real_checks and f'-test.run={test.title}"'.encode() in self._module.source.data

    def _suite(self, name: str) -> Value:
        if name not in self._suites:
            cls = top_level(self._it, self._module, name)
            self._suites[name] = (
                Instance(cls, name, WRITTEN, is_suite=True) if type(cls) is LocalClass else Unknown(name)
            )
            if type(cls) is LocalClass:
                cls.is_suite = True
        return self._suites[name]

    def _declaration(self, suite: str) -> Site | None:
        made = self._suite(suite)
        return Site(made.of.scope.module, made.of.node) if type(made) is Instance and made.of.node.bases else None

    def _call_hooks(self, suite: Value | None, names: tuple[str, ...]) -> None:
        for name in names:
            hook = structs.method_of(self._it, suite, name, _NOWHERE) if type(suite) is Instance else None
            if type(hook) is Closure:
                given: list[Value] = [Checking()] if len(hook.function.parameters) == 1 else []  # as gocheck's get
                follow(self._it, hook, Invocation(hook, given, {}, _NOWHERE, Unknown()))

    def _run(self, found: Collected, case: Case, receiver: Value | None) -> None:
        it, function, lineage = self._it, found.case.function, case.lineage
        assert function is not None
        runners = it.state(Subtests).runners = {}
        for around in lineage:
            runners.update({one.node: partial(self._pass_over, one) for one in around.subtests})
        runners.update({one.node: partial(self._enter, is_target=one is case) for one in lineage[1:]})
        closure = Closure(function, it.root(self._module), receiver)
        call = Invocation(closure, [Checking() if found.suite else Reporter()], {}, found.case.node)
        if case is found.case:
            self._enter(call, is_target=True)
        else:
            follow(it, closure, call)
        if it.at.phase is Phase.SETUP:
            it.gap(GapKind.SYNTAX, "a subtest that is not reached", case.node)
        if found.kind == "Example":
            it.at.phase = Phase.BODY
            it.note_check(Relation.SNAPSHOT, Value(it.log.origin & AS_DATA | UNKNOWN), (), case.node, "Output")
        elif found.kind == "Benchmark":
            it.at.phase = Phase.BODY
            it.note_check(Relation.OTHER, it.touch(Unknown(origin=OBSERVED | UNKNOWN)), (), case.node, "benchmark")
        end_body(it)
        self._call_hooks(receiver, _TEAR_DOWN)

    def _enter(self, call: Invocation, is_target: bool) -> None:
        it, at = self._it, self._it.at
        around = at.guards, at.uncertainty
        if is_target:
            begin_body(it)
            at.guards, at.uncertainty = (), 0
        if type(call.callee) is Closure:
            follow(it, call.callee, call)
        else:
            it.apply(call)
        if is_target:
            note_unexpected_calls(it, call.node)
            end_body(it)
            at.guards, at.uncertainty = around

    def _pass_over(self, other: Case, call: Invocation) -> None:
        """Another subtest is judged on its own, but may have changed the variables that it shares with this one."""
        it = self._it
        if it.at.phase is Phase.TEARDOWN:
            return
        if it.at.phase is Phase.BODY:
            it.note_check(Relation.OTHER, it.touch(Unknown()), (), other.node, _SUBTEST)
        scope = it.scope
        while scope.parent is not None:
            for name in other.names.intersection(scope.names) if other.parent and other.parent.own_statements else ():
                _may_have_changed(it, scope.names, name)
            scope = scope.parent


def _shares_the_product(subtest: TestFacts) -> bool:
    """What its parent made is not made anew for it, so the same steps may meet what their twin left."""
    return any(call.phase is Phase.SETUP and call.callee.origin & PRODUCT for call in subtest.calls)


def _may_have_changed(it: Interpreter, names: dict[str, Value], name: str) -> None:
    value = names[name]
    if type(value) is Literal:
        it.put(names, name, cell(value, Unknown()))
    elif not isinstance(value, Closure | Modelled) and value not in it.seen.escaped:
        it.escape(value, UNKNOWN if not value.origin & PRODUCT else PRODUCT)


def _checks_for_itself(test: TestFacts, case: Case) -> bool:
    """More than that its set-up went well: it checks after a subtest, or runs a table as well."""
    first = case.subtests[0].node.start
    own = (one for one in test.checks if one.matcher != _SUBTEST and one.anchor and not one.incidental)
    return any(
        one.flaw or (one.anchor and one.anchor.node.start > first and one.relation is not Relation.NULL) for one in own
    ) or (test.has(Trait.PARAMETRISED) and len(test.checks) + len(test.gaps) > len(case.subtests))


def _specs(repository: Repository, module: Module, package: Package) -> list[TestFacts]:
    if not any(one.module.startswith(GINKGO) for one in module.imports):
        return []
    it = interpreter_for(repository, module, SEMANTICS)
    for statement in module.parsed.statements:
        if type(statement) is n.Assign and statement.value and name_of(statement.target) in ("_", "init"):
            it.log.steps = 0
            with suppress(TooLong):
                if type(value := it.evaluate(statement.value)) is Closure:
                    it.apply(Invocation(value, [], {}, statement))
    around, tests = it.log, []
    gaps = [Unseen(gap.kind, gap.subject, gap.site, True) for gap in around.gaps[:1]]
    with Tracer(it) as tracer:
        for spec in it.state(Specs).found.values():
            repository.work_on(module.path)
            tests.append(test := _trace_spec(it, tracer, spec))
            test.gaps += gaps
            test.traits.update([Trait.PRODUCT_RUNS_AROUND] if around.origin & PRODUCT else [])
            if package.has_hooks_outside(module.path):
                test.gaps.append(Unseen(GapKind.SET_UP, "AfterEach", test.site, True))
            if package.runs_no_specs:
                why = say("no test function of its package calls RunSpecs. Add one, as `ginkgo bootstrap` does.")
                test.never_runs = why, Site(module, module.imports[0])
    return tests


def _trace_spec(it: Interpreter, tracer: Tracer, spec: Spec) -> TestFacts:
    body, groups, at = spec.body, spec.groups, spec.site.node
    names = (*[group.title for group in groups if group.title], spec.title)
    test = _declare(spec.site, names, " ", body.function if type(body) is Closure else None)
    switches = [*(switch for group in groups for switch in group.switches), *spec.switches]
    if body is None or any(switch.turn is Turn.SKIP for switch in switches):
        test.traits.add(Trait.SKIPPED)
    if spec.rows is not None:
        test.traits.add(Trait.PARAMETRISED)
        if not spec.rows.parts():
            test.never_runs = say("the table has no Entry. Add some."), spec.site

    def call(functions: list[Value], given: Value | None = None) -> None:
        for function in functions:
            made = Invocation(function, [], {}, at, given or Unknown())
            if type(function) is Closure and function.scope.module is it.module:
                follow(it, function, made)  # a hook is no helper, and so no copy of any logic
            else:
                it.apply(made)

    def run() -> None:
        call([hook for group in groups for hook in group.just_before])
        begin_body(it)
        call([body] if body else [], spec.rows)
        note_unexpected_calls(it, at)
        end_body(it)
        call([hook for group in reversed(groups) for hook in group.after])

    tracer.trace(test, [Stage(group, partial(call, group.before)) for group in groups if group.before], run)
    test.switches = (*switches, *test.switches)
    test.context = _context(spec) if test.code and not test.has(Trait.PARAMETRISED, Trait.SHARES_STATE) else None
    return test


def _context(spec: Spec) -> Hashable:
    assert isinstance(spec.body, Closure)
    scope, scopes = spec.body.scope, []
    while scope.parent is not None:
        scopes += [scope] if scope.names else []
        scope = scope.parent
    return *[group for group in spec.groups if group.before or group.just_before or group.after], *scopes
