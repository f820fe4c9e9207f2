"""`describe`, `it` and the hooks, of whichever runner. Reading them gives a file's suites and the tests in them."""

from dataclasses import field

from scoring.common.classes import record
from scoring.common.words import word_set
from scoring.facts.events import Unseen
from scoring.facts.origin import DEPENDENCY, HELPER, PARAMETER, UNKNOWN
from scoring.facts.site import Site
from scoring.facts.switches import Switch, Turn
from scoring.facts.tests import Trait
from scoring.facts.values import Collection, Computed, External, Literal, Own, Unknown, Value, constant
from scoring.languages.javascript.packages import GLOBALS, HANDING_OVER_ASSERTIONS, PLAYWRIGHT, RUNNERS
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
from scoring.tracing.values import NOTHING, Closure, Invocation, item_of

_SUITES = word_set("describe fdescribe xdescribe suite context xcontext")
_BEFORE = word_set("beforeEach beforeAll before setup")
_AFTER = word_set("afterEach afterAll after teardown")
NAMES = word_set("it fit xit test xtest specify") | _SUITES | _BEFORE | _AFTER
_TELLING_NAMES = ("it", "test", "describe")  # these are a runner's wherever they come from
_SKIPPING = word_set("skip todo fixme")
_FAILING = word_set("fails failing fail")
_TURNS = dict.fromkeys(_SKIPPING, Turn.SKIP) | dict.fromkeys(_FAILING, Turn.EXPECT_FAILURE) | {"only": Turn.FOCUS}
_CONDITIONAL = word_set("skipIf runIf if")
_MAKES_RUNNER = word_set("each for skipIf runIf if extend")
_SETTINGS = word_set("use configure slow setTimeout scoped")
_WHOLE_RUNNERS = word_set("ava tape tap qunit.module")
_CONTEXT = "context"

CONTEXT = External(_CONTEXT, GLOBALS, DEPENDENCY | UNKNOWN)  # what a runner hands to a test: `t`, `this` or `done`
_ASSERTING_CONTEXT = External(_CONTEXT, "tap", DEPENDENCY | UNKNOWN)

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
    runner: "Runner"
    body: Value | None
    suites: tuple[Suite, ...]
    switches: tuple[Switch, ...]


class Declarations:
    """Those of one file, so far."""

    def __init__(self, it: Interpreter) -> None:
        self.suites: tuple[Suite, ...] = (Suite(None),)
        self.tests: dict[int, Declared] = {}


class Runner(Modelled):
    """`it`, `describe` or a hook, with what was chained on to it."""

    def __init__(self, role: str, package: str | None, name: str) -> None:
        super().__init__(DEPENDENCY, name, package)
        self.role = role
        self.modifiers = frozenset({"skip"} if role.startswith("x") else {"only"} if role.startswith("f") else ())
        self.conditional: tuple[Switch, ...] = ()
        self.row: Value | None = None
        self.fixtures: dict[str, Value] = {}

    @property
    def context(self) -> Value:
        return _ASSERTING_CONTEXT if self.package in HANDING_OVER_ASSERTIONS else CONTEXT

    def then(self, name: str = "") -> "Runner":
        chained = Runner(name if name in NAMES else self.role, self.package, name)
        chained.modifiers, chained.row, chained.fixtures = self.modifiers | ({name} - {""}), self.row, self.fixtures
        chained.conditional = self.conditional
        return chained

    def member(self, it: Interpreter, name: str, node: Node) -> Value:
        return External(name, self.package) if name in ("expect", "mock") else self.then(name)

    def call(self, it: Interpreter, call: Invocation) -> Value:
        if self.name == "macro":
            return Unknown(self.name)
        if self.package == "uvu" and self.name in ("suite", "run"):
            return Runner("test", self.package, "test")
        if self.name in _CONDITIONAL and call.nodes:
            return self.skipping(Switch(Turn.SKIP, it.site(call.node), call.nodes[0], unless=self.name != "skipIf"))
        if self.name in _MAKES_RUNNER:
            return self._made_with(call.argument(0) or NOTHING)
        body = next((value for value in reversed(call.args) if type(value) is Closure), None)
        if it.mode is Mode.TESTING:
            return self._inside_test(it, call, body)
        self._outside_tests(it, call, body)
        return NOTHING

    def _outside_tests(self, it: Interpreter, call: Invocation, body: Closure | None) -> None:
        suite, first = it.state(Declarations).suites[-1], call.argument(0) or NOTHING
        suite.runner_calls.add(call.node)
        if self.role in _BEFORE or self.role in _AFTER:
            (suite.before if self.role in _BEFORE else suite.after).append(body or first)
        elif self.name in _SETTINGS:
            suite.has_own_state = True
        elif self.role in _SUITES:
            _describe(it, self, call, body, [_Parent(self)] if self.package == "qunit" else [])
        elif self.package == PLAYWRIGHT and self.name in ("skip", "fixme", "fail") and body in (None, first):
            if self.name != "fail" and _is_unconditional(call):
                suite.traits.add(Trait.SKIPPED)
            suite.switches += (Switch(_TURNS[self.name], it.site(call.node), call.node_of(0)),)
        elif body is not None and _only_holds_subtests(body.function):
            _describe(it, self, call, body, [_Parent(self)])
        elif call.args:
            _declare(it, self, call, body)

    def _made_with(self, given: Value) -> "Runner":
        made = self.then()
        if self.name == "extend" and type(given) is Collection:
            made.fixtures = self.fixtures | given.entries
        elif self.name in ("each", "for"):
            made.row = item_of(given, origin=PARAMETER)
        return made

    def _inside_test(self, it: Interpreter, call: Invocation, body: Closure | None) -> Value:
        if self.name in _SKIPPING and (_is_unconditional(call) or body is None):
            skip_here(it, call.node, None if _is_unconditional(call) else call.node_of(0) or call.node)
        elif self.name == "fail":
            it.gap(GapKind.CALL, "fail", call.node)
        elif body is not None:  # a step or a subtest
            return follow(it, body, Invocation(body, [], {}, call.node, CONTEXT))
        return Unknown(self.name, DEPENDENCY)

    def skipping(self, switch: Switch) -> "Runner":
        made = self.then()
        made.conditional += (switch,)
        return made

    def switches(self, it: Interpreter, call: Invocation) -> tuple[Switch, ...]:
        written = it.site(call.node.callee if type(call.node) is n.Call else call.node)
        found = [Switch(_TURNS[name], written) for name in sorted(self.modifiers & _TURNS.keys())]
        options = (entry for node in call.nodes if type(node) is n.Mapping for entry in node.entries)
        skips = (entry for entry in options if type(entry) is n.Pair and entry.key in _SKIPPING)
        return *self.conditional, *found, *[Switch(Turn.SKIP, it.site(entry), entry.value) for entry in skips]

    def traits(self, call: Invocation) -> set[Trait]:
        options = [value.entries.get(key) for value in call.args if type(value) is Collection for key in _SKIPPING]
        is_skipped = self.modifiers & _SKIPPING or any(type(given) is Literal and given.value for given in options)
        found = {Trait.SKIPPED: is_skipped, Trait.PARAMETRISED: self.row}
        return {trait for trait, holds in found.items() if holds}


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
    others = (path for path in called if path.removeprefix(f"{context}.") not in (*NAMES, "plan", "end"))
    return f"{context}.test" in called and not any(
        path.startswith((f"{context}.", "assert", "expect")) for path in others
    )


def as_runner(it: Interpreter, value: Value) -> Runner | None:
    if isinstance(value, Runner):
        return value
    if type(value) is Computed and value.operator in (Operator.EITHER, Operator.OR):  # `ci ? it.skip : it`
        options = [runner for option in value.operands if (runner := as_runner(it, option))]
        plain = min(options, key=lambda runner: len(runner.modifiers), default=None)
        skips = ["skip" in runner.modifiers for runner in options]
        if plain and sorted(skips) == [False, True] and value.node and not value.origin & HELPER:
            return plain.skipping(Switch(Turn.SKIP, it.site(value.node), value.node.children()[0], unless=skips[1]))
        return plain
    name = value.name
    if type(value) is External and value.package in HANDING_OVER_ASSERTIONS and value.path in _WHOLE_RUNNERS:
        return Runner("describe" if name == "module" else "test", value.package, "test")
    if name in NAMES and isinstance(value, External | Unknown | Own) and value.path.count(".") < 2:
        is_sure = value.package in RUNNERS and not value.origin & UNKNOWN
        if is_sure or (name in _TELLING_NAMES and value.package != "" and it.mode is not Mode.TESTING):
            return Runner(name, value.package, name)
    return None


def member_of_runner(it: Interpreter, base: Value, name: str, node: Node) -> Value | None:
    runner = (
        as_runner(it, base) if base.name in NAMES or base.path in _WHOLE_RUNNERS or type(base) is Computed else None
    )
    return runner and runner.member(it, name, node)


@library.function(" ".join(NAMES), of=ANYTHING)
@library.function("ava tape tap module")
def _call(it: Interpreter, call: Invocation) -> Value | None:
    runner = as_runner(it, call.callee)
    return runner and runner.call(it, call)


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
def _plan(it: Interpreter, call: Invocation) -> None:
    it.log.counts_assertions = True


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
        Trait.OVERRIDES: runner.package == "ava" and len(call.args) > 2,  # a macro, which may do the checking
        Trait.EXPECTS_FAILURE: runner.modifiers & _FAILING,
        Trait.PARAMETRISED: it.at.uncertainty,
        Trait.SHARED: site.node is not call.node and type(arguments[-1]) is not n.Function,
    }
    traits = runner.traits(call) | {trait for trait, holds in found.items() if holds}
    declarations.tests[site.node.start] = Declared(
        site, _title(it, arguments[0]), traits, runner, given, declarations.suites, runner.switches(it, call)
    )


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
