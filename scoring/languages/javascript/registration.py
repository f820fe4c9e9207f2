"""What calling `describe`, `it` or a hook does. Reading those calls gives a file's suites and the tests in them."""

from collections.abc import Sequence
from dataclasses import field

from scoring.common.classes import record
from scoring.common.words import word_set
from scoring.facts.events import Unseen
from scoring.facts.origin import DEPENDENCY
from scoring.facts.site import Site
from scoring.facts.switches import Switch, Turn
from scoring.facts.tests import Trait
from scoring.facts.values import Collection, Literal, Unknown, Value, constant
from scoring.languages.javascript.packages import GLOBALS, RUNNERS
from scoring.languages.javascript.runner import (
    AFTER,
    BEFORE,
    CONTEXT,
    FAILING,
    NAMES,
    SKIPPING,
    SUITES,
    TURNS,
    Runner,
    as_runner,
)
from scoring.report import GapKind
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import arguments_of, dotted, name_of, string_in, walk
from scoring.tracing.checks import skip_here
from scoring.tracing.functions import follow
from scoring.tracing.interpreter import Interpreter, Modelled
from scoring.tracing.library import ANYTHING, TOP, Library
from scoring.tracing.state import Mode
from scoring.tracing.values import NOTHING, Closure, Invocation

_CONDITIONAL = word_set("skipIf runIf if")
_MAKES_RUNNER = _CONDITIONAL | word_set("each for extend")
_SETTINGS = word_set("use configure slow setTimeout scoped")
_DECLARES_IN_TAP = word_set("test only skip todo")  # its other methods assert, outside any test
_MANAGES_A_SUITE = word_set("plan end autoend teardown tearDown setTimeout comment")
_ONLY_LABELS = word_set("tags timeout disableTimeout retry pin")
_NESTED = "never runs: line {line} declares a test inside another one. Make the outer one a describe."
_CONTEXT = CONTEXT.path

library = Library(" ".join(RUNNERS))
library.inert("timeout slow retries diagnostic after mock log comment teardown", on=f"{_CONTEXT} {_CONTEXT}.*")
library.may_check(on=f"{_CONTEXT} {_CONTEXT}.*")
library.may_check(_CONTEXT)
library.inert()


@record
class Suite:
    title: str | None
    traits: set[Trait] = field(default_factory=set)
    switches: tuple[Switch, ...] = ()
    has_own_state: bool = False
    before: list[Value] = field(default_factory=list)
    after: list[Value] = field(default_factory=list)
    gaps: list[Unseen] = field(default_factory=list)  # in its own code, where something may have added a hook
    runner_calls: set[Node] = field(default_factory=set)


@record
class Declared:
    site: Site
    title: str
    traits: set[Trait]
    runner: Runner
    body: Value | None
    suites: tuple[Suite, ...]
    switches: tuple[Switch, ...]
    macro: Sequence[Value] = ()  # the function that the runner calls in the body's place, and its further arguments
    conditions: tuple[Node, ...] = ()  # the callbacks and branches around it, where other code may set it up
    gaps: tuple[Unseen, ...] = ()  # in what is chained on to it


class Declarations:
    """Those of one file, so far."""

    def __init__(self, it: Interpreter) -> None:
        self.suites: tuple[Suite, ...] = (Suite(None),)
        self.tests: dict[int, Declared] = {}


def call_runner(it: Interpreter, call: Invocation) -> Value:
    runner, first = call.callee, call.argument(0) or NOTHING
    assert isinstance(runner, Runner)
    if runner.name == "macro":
        return _function_of(first)
    if runner.habits.suites_are_runners and runner.name in ("suite", "run"):
        return Runner("test", runner.package, "test")
    if runner.name in _CONDITIONAL and call.nodes:
        return runner.skipping(Switch(Turn.SKIP, it.site(call.node), call.nodes[0], unless=runner.name != "skipIf"))
    if runner.name in _MAKES_RUNNER:
        return runner.made_with(first)
    body = next((value for value in reversed(call.args) if type(value) is Closure), None)
    if it.mode is Mode.TESTING:
        return _inside_test(it, runner, call, body)
    _outside_tests(it, runner, call, body)
    declared = it.state(Declarations).tests.get(call.node.start) if runner.habits.is_set_by_chain else None
    return _Chain(declared) if declared else NOTHING


class _Chain(Modelled):
    """`test("title", body).skip(onWindows).throws("full")`"""

    def __init__(self, declared: Declared, name: str = "test") -> None:
        super().__init__(DEPENDENCY, name)
        self._declared = declared

    def member(self, it: Interpreter, name: str, node: Node) -> Value:
        return _Chain(self._declared, name)

    def call(self, it: Interpreter, call: Invocation) -> Value:
        declared = self._declared
        if self.name == "skip" and _is_unconditional(call):
            declared.traits.add(Trait.SKIPPED)
        if self.name not in _ONLY_LABELS:
            unseen = Unseen(GapKind.CALL, self.name, it.site(call.node), in_set_up=False)
            declared.gaps, declared.conditions = (*declared.gaps, unseen), (*declared.conditions, call.node)
        return self


def _outside_tests(it: Interpreter, runner: Runner, call: Invocation, body: Closure | None) -> None:
    suite, first = it.state(Declarations).suites[-1], call.argument(0) or NOTHING
    suite.runner_calls.add(call.node)
    if runner.role in BEFORE or runner.role in AFTER:
        (suite.before if runner.role in BEFORE else suite.after).append(body or first)
        if runner.role in ("before", "beforeAll"):
            suite.traits.add(Trait.SET_UP_ONCE)
    elif runner.name in _SETTINGS:
        suite.has_own_state = True
    elif runner.role in SUITES:
        _describe(it, runner, call, body, [_Parent(runner)] if runner.habits.hands_over_hooks else [])
    elif runner.habits.skips_by_statement and runner.name in ("skip", "fixme", "fail") and body in (None, first):
        suite.switches += (Switch(TURNS[runner.name], it.site(call.node), call.node_of(0)),)
        if runner.name != "fail" and _is_unconditional(call):
            suite.traits.add(Trait.SKIPPED)
    elif body is not None and _only_holds_subtests(body.function):
        _describe(it, runner, call, body, [_Parent(runner)])
    elif call.args and (runner.package != "tap" or runner.name in _DECLARES_IN_TAP):
        _declare(it, runner, call, body)


def _inside_test(it: Interpreter, runner: Runner, call: Invocation, body: Closure | None) -> Value:
    if runner.name in SKIPPING and (_is_unconditional(call) or body is None):
        skip_here(it, call.node, None if _is_unconditional(call) else call.node_of(0) or call.node)
    elif runner.name == "fail":
        it.gap(GapKind.CALL, "fail", call.node)
    elif body is not None:  # a step or a subtest
        before, result = len(it.log.checks), follow(it, body, Invocation(body, [], {}, call.node, CONTEXT))
        for check in it.log.checks[before:] if _is_nested_by_mistake(it, call) else ():
            check.spoil_by_misuse(_NESTED, it.site(call.node))
        return result
    return Unknown(runner.name, DEPENDENCY)


def _is_nested_by_mistake(it: Interpreter, call: Invocation) -> bool:
    """No runner whose `it` is a global has subtests."""
    is_global = dotted(call.node) == "it" and "it" not in it.module.bindings and it.scope.holder("it") is None
    return is_global and it.in_test(call.node)


class _Parent(Modelled):
    """The `t` of a test that only holds subtests."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(DEPENDENCY, _CONTEXT)
        self._runner = runner

    def member(self, it: Interpreter, name: str, node: Node) -> Value:
        if name in NAMES and name != "teardown":
            return Runner(name, self._runner.package, name)
        return it.member(self._runner.context, name, node)


def _only_holds_subtests(function: n.Function) -> bool:
    context = name_of(function.parameters[0]) if function.parameters else ""
    if not context:
        return False
    called = [dotted(node) for node in walk(function.code.body, into_functions=False) if type(node) is n.Call]
    others = (path for path in called if path.removeprefix(f"{context}.") not in (*NAMES, *_MANAGES_A_SUITE))
    return f"{context}.test" in called and not any(
        path.startswith((f"{context}.", "assert", "expect")) for path in others
    )


@library.function(" ".join(NAMES), of=ANYTHING)
@library.function("ava tape tap module")
def _call(it: Interpreter, call: Invocation) -> Value | None:
    runner = as_runner(it, call.callee)
    return runner and call_runner(it, call.of(runner))


@library.function("mergeTests", of=ANYTHING)
def _merge(it: Interpreter, call: Invocation) -> Value | None:
    runners = [runner for value in call.args if (runner := as_runner(it, value))]
    if not runners:
        return None
    merged = runners[0].then()
    merged.fixtures = {name: maker for runner in runners for name, maker in runner.fixtures.items()}
    return merged


@library.function("skip todo", on=_CONTEXT, of=GLOBALS)
@library.function("pending", on=TOP, of=GLOBALS)
def _skip(it: Interpreter, call: Invocation) -> Value:
    skip_here(it, call.node)
    return NOTHING


@library.function("plan expect", on=_CONTEXT, of="tap")
@library.function("plan", on=_CONTEXT)
def _plan(it: Interpreter, call: Invocation) -> Value:
    it.log.counts_assertions = True
    return NOTHING


def _is_unconditional(call: Invocation) -> bool:
    return not call.args or constant(call.args[0]) is True


def _describe(it: Interpreter, runner: Runner, call: Invocation, body: Closure | None, args: list[Value]) -> None:
    if body is None:
        return
    declarations, log, arguments = it.state(Declarations), it.log, arguments_of(_declaring_call(it, call).node)
    suite = Suite(_title(it, arguments[0]) if len(arguments) > 1 else None, runner.traits(call))
    suite.switches = runner.switches(it, call)
    outer, steps, gaps = declarations.suites, log.steps, len(log.gaps)
    declarations.suites, log.steps = (*outer, suite), 0
    it.suite_functions.add(body.function)
    try:
        follow(it, body, Invocation(body, args, {}, call.node, runner.row))
    finally:
        declarations.suites, log.steps = outer, steps
        suite.gaps, log.gaps[gaps:] = log.gaps[gaps:], []
    acts = any(type(node) is not n.Assign and node not in suite.runner_calls for node in body.function.body)
    suite.has_own_state |= acts or runner.row is not None or bool(suite.before or suite.after)


def _declare(it: Interpreter, runner: Runner, call: Invocation, body: Closure | None) -> None:
    declarations, site = it.state(Declarations), _declaring_call(it, call)
    arguments = arguments_of(site.node)
    if site.module is not it.module or not arguments:
        return
    if earlier := declarations.tests.get(site.node.start):
        earlier.traits.add(Trait.SHARED)
        return
    given = body or next((value for value in call.args[1:] if not isinstance(value, Literal | Collection)), None)
    found = {
        Trait.SKIPPED: given is None,
        Trait.EXPECTS_FAILURE: runner.modifiers & FAILING,
        Trait.PARAMETRISED: it.at.uncertainty,
        Trait.SHARED: site.node is not call.node and type(arguments[-1]) is not n.Function,
    }
    traits = runner.traits(call) | {trait for trait, holds in found.items() if holds}
    macro = [_function_of(call.args[1]), *call.args[2:]] if runner.habits.has_macros and call.args[2:] else ()
    title, switches = _title(it, arguments[0]), runner.switches(it, call)
    declarations.tests[site.node.start] = Declared(
        site, title, traits, runner, given, declarations.suites, switches, macro, _conditions(it, site)
    )


def _conditions(it: Interpreter, test: Site) -> tuple[Node, ...]:
    """As in `onTheWeb(() => { it(...) })`, where that function is not followed, or adds no suite."""
    functions = (frame.function for frame in it.at.frames if frame.function not in it.suite_functions)
    around = [node for node in functions if Site(it.module, node).holds(test)]
    return *around, *(guard.site.node for guard in it.at.guards)


def _function_of(macro: Value) -> Value:
    return macro.entries.get("exec", Unknown("macro")) if type(macro) is Collection else macro


def _declaring_call(it: Interpreter, call: Invocation) -> Site:
    """For `myTest("title", () => {})`, that call rather than the `it` inside the wrapper."""
    own = it.site(call.node)
    for frame in reversed(it.at.frames):
        if frame.function in it.suite_functions:
            break
        arguments = arguments_of(frame.call.node)
        is_titled = frame.call.module is it.module and arguments and _is_title(arguments[0])
        if is_titled and (type(arguments[-1]) is n.Function or own.module is not it.module):
            return frame.call
    return own


def _is_title(node: Node) -> bool:
    is_text = type(node) is n.Operation and node.operator in (Operator.INTERPOLATE, Operator.ADD)
    return is_text or string_in(node) is not None


def _title(it: Interpreter, node: Node) -> str:
    if (text := string_in(node)) is not None:
        return text
    if type(node) is n.Operation and node.operator is Operator.ADD and all(map(_is_title, node.operands)):
        return "".join(_title(it, part) for part in node.operands)
    written = it.module.source.text(node.start, node.end)
    return written[1:-1] if written.startswith("`") else " ".join(written.split())
