"""Reads each test of a file with its hooks and fixtures."""

from collections.abc import Hashable
from functools import cache, partial

from scoring.facts.events import BLACK_BOX, Effect, Relation, Unseen
from scoring.facts.origin import PRODUCT
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Result, Unknown, Value
from scoring.languages.javascript.declaring import call_as_runner, call_hooks, read_exported_suites, read_top_level
from scoring.languages.javascript.doors import is_sealed
from scoring.languages.javascript.environment import environment_of
from scoring.languages.javascript.fixtures import Fixtures, argument_for
from scoring.languages.javascript.hosts import adds_its_matchers
from scoring.languages.javascript.idioms import IDIOMS
from scoring.languages.javascript.libraries.mock_modules import ModuleMocks
from scoring.languages.javascript.packages import RUNNERS
from scoring.languages.javascript.registration import Declarations, Declared
from scoring.report import GapKind
from scoring.repository.modules import Module
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.queries import arguments_of, dotted, name_of, walk
from scoring.syntax.shape import shape, signal
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.tracer import Stage, Tracer, begin_body, end_body
from scoring.tracing.values import Closure, Scope

_FROM_OUTSIDE = BLACK_BOX | {Effect.READ_FILE}


def collect(repository: Repository, module: Module) -> list[TestFacts]:
    it = read_top_level(repository, module)
    is_exported = not it.state(Declarations).tests  # so its caller may hand it the product
    if is_exported:
        read_exported_suites(it)
    declarations, mocked, around = it.state(Declarations), it.state(ModuleMocks), it.log
    if not declarations.tests:
        return []
    mocked.settle(it)
    declarations.suites[0].gaps = around.gaps
    environment = environment_of(repository, module)
    meets_it = any(call.callee.origin & PRODUCT or call.effect in _FROM_OUTSIDE for call in around.calls)
    traits = {Trait.PRODUCT_RUNS_AROUND} if meets_it else set()
    traits.update([Trait.TESTS_FRAMEWORK] if adds_its_matchers(around.calls) else [])
    tests = {_declare(declared, traits): declared for _, declared in sorted(declarations.tests.items())}
    sealed = cache(lambda: not is_exported and is_sealed(module, environment, repository))
    with Tracer(it) as tracer:
        for test, declared in tests.items():
            repository.work_on(module.path)
            test.patches, test.is_sealed = mocked.patches + around.patches, sealed
            known = len(mocked.patches)
            _trace(it, tracer, test, declared)
            test.patches += mocked.patches[known:]
            environment.surround(test, repository)
    return list(tests)


def _declare(declared: Declared, of_file: set[Trait]) -> TestFacts:
    site, title, suites = declared.site, declared.title, declared.suites
    names = tuple([suite.title for suite in suites if suite.title])
    traits = declared.traits.union(of_file, *[suite.traits for suite in suites])
    form = shape(site.node)
    test = TestFacts(title, " ".join((*names, title)), names, site, signal("", form), IDIOMS, traits)
    test.size = form.count("\0") + 1
    test.switches = (*[switch for suite in suites for switch in suite.switches], *declared.switches)
    test.gaps = [Unseen(gap.kind, gap.subject, gap.site, True) for suite in suites for gap in suite.gaps[:1]]
    test.gaps += declared.gaps
    if any(site.node.start <= start and end <= site.node.end for start, end in site.module.parsed.errors):
        test.leave_untraced(GapKind.SYNTAX, title)
    body = _own_function(declared.body)
    if body is not None and site.holds(code := Site(body.scope.module, body.function)):
        test.code, test.context = code, None if declared.macro else _context(declared, body)
    return test


def _own_function(body: Value | None) -> Closure | None:
    """Inside a library's wrapper, if there is one."""
    options = body.args if type(body) is Result else (body,)
    return next((value for value in options if type(value) is Closure), None)


def _context(declared: Declared, body: Closure) -> Hashable:
    node, runner = declared.site.node, declared.runner
    callee = node.callee if type(node) is n.Call else node
    is_plain = not runner.fixtures and runner.package in RUNNERS and name_of(callee) in ("it", "test")
    around = [suite for suite in declared.suites if suite.has_own_state]
    options = [one for one in arguments_of(node)[1:] if isinstance(one, n.Mapping | n.Literal)]  # such as a time limit
    return (
        *around,
        *declared.conditions,
        *_scopes_with_names(body.scope),
        "" if is_plain else shape(callee),
        shape(*options),
    )


def _scopes_with_names(scope: Scope | None) -> list[Scope]:
    found = []
    while scope is not None and scope.parent is not None:
        if len(scope.names) > ("this" in scope.names):
            found.append(scope)
        scope = scope.parent
    return found


def _trace(it: Interpreter, tracer: Tracer, test: TestFacts, declared: Declared) -> None:
    given, at = argument_for(declared.runner), test.site.node
    stages = [
        Stage(suite, partial(call_hooks, it, suite.before, given, at)) for suite in declared.suites if suite.before
    ]
    is_own = isinstance(given, Fixtures)  # its hooks make fixtures that are this test's alone

    def run() -> None:
        for stage in stages if is_own else ():
            stage.run()
        begin_body(it)
        it.log.counts_assertions |= declared.runner.habits.counts_assertions
        body = declared.body
        if type(body) is Result:  # the wrapper may check something of its own
            it.gap(GapKind.CALL, body.callee.path or dotted(at), at)
            body = _own_function(body)
        if declared.macro:
            call_as_runner(it, declared.macro[0], [given, *declared.macro[1:]], at)
        elif body is not None:
            call_as_runner(it, body, [] if declared.runner.row else [given], at, declared.runner.row)
        if test.function is not None and not declared.macro:
            _note_done(it, test.function, takes_rows=declared.runner.row is not None)
        end_body(it)
        for suite in declared.suites:
            call_hooks(it, suite.after, given, at)

    tracer.trace(test, [] if is_own else stages, run)


def _note_done(it: Interpreter, function: n.Function, takes_rows: bool) -> None:
    """A test that hands `done` on, or calls it from a callback, times out unless that happens."""
    name = name_of(function.parameters[-1]) if function.parameters else ""
    if not name or (takes_rows and name != "done"):
        return
    later = [node for node in function.body if type(node) is not n.Call or name_of(node.callee) != name]
    if any(name in map(name_of, node.children()) for node in walk(*later) if type(node) is n.Call):
        it.note_check(Relation.FINDS, Unknown(), (), function.parameters[-1], "done")
