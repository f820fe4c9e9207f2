"""`describe`, `it` and the hooks, of whichever runner, as values. `registration` says what calling them does."""

from typing import NamedTuple

from scoring.common.words import word_set
from scoring.facts.origin import DEPENDENCY, HELPER, PARAMETER, UNKNOWN
from scoring.facts.switches import Switch, Turn
from scoring.facts.tests import Trait
from scoring.facts.values import Collection, Computed, External, Literal, Own, Unknown, Value
from scoring.languages.javascript.packages import GLOBALS, HANDING_OVER_ASSERTIONS, PLAYWRIGHT, RUNNERS
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.tracing.interpreter import Interpreter, Modelled
from scoring.tracing.state import Mode
from scoring.tracing.values import Invocation, item_of

SUITES = word_set("describe fdescribe xdescribe suite context xcontext")
BEFORE = word_set("beforeEach beforeAll before setup")
AFTER = word_set("afterEach afterAll after teardown")
NAMES = word_set("it fit xit test xtest specify") | SUITES | BEFORE | AFTER
SKIPPING = word_set("skip todo fixme")
FAILING = word_set("fails failing fail")
TURNS = dict.fromkeys(SKIPPING, Turn.SKIP) | dict.fromkeys(FAILING, Turn.EXPECT_FAILURE) | {"only": Turn.FOCUS}
_TELLING_NAMES = ("it", "test", "describe")  # these are a runner's wherever they come from
_WHOLE_RUNNERS = word_set("ava tape tap qunit.module")

CONTEXT = External("context", GLOBALS, DEPENDENCY | UNKNOWN)  # what a runner hands to a test: `t`, `this` or `done`
_ASSERTING_CONTEXT = External(CONTEXT.path, "tap", DEPENDENCY | UNKNOWN)


class Habits(NamedTuple):
    """Where one runner differs from Jest."""

    counts_assertions: bool = False  # it fails a test that makes none
    has_macros: bool = False  # a test's first function is called with the arguments that follow it
    hands_over_hooks: bool = False  # to a suite's function
    suites_are_runners: bool = False  # `suite()` gives what declares its tests
    skips_by_statement: bool = False  # `test.skip()` among the tests is about all of them
    is_set_by_chain: bool = False  # `test(...).skip()`, and `test.group` for a suite


_USUAL = Habits()
_HABITS: dict[str | None, Habits] = {
    "ava": Habits(counts_assertions=True, has_macros=True),
    "qunit": Habits(counts_assertions=True, hands_over_hooks=True),
    "uvu": Habits(suites_are_runners=True),
    "@japa/runner": Habits(is_set_by_chain=True),
    PLAYWRIGHT: Habits(skips_by_statement=True),
}


class Runner(Modelled):
    """`it`, `describe` or a hook, with what was chained on to it."""

    def __init__(self, role: str, package: str | None, name: str) -> None:
        super().__init__(DEPENDENCY, name, package)
        self.role, self.habits = role, _HABITS.get(package, _USUAL)
        self.modifiers = frozenset({"skip"} if role.startswith("x") else {"only"} if role.startswith("f") else ())
        self.conditional: tuple[Switch, ...] = ()
        self.row: Value | None = None
        self.fixtures: dict[str, Value] = {}

    @property
    def context(self) -> Value:
        return _ASSERTING_CONTEXT if self.package in HANDING_OVER_ASSERTIONS else CONTEXT

    def member(self, it: Interpreter, name: str, node: Node) -> Value:
        return External(name, self.package) if name in ("expect", "mock") else self.then(name)

    def then(self, name: str = "") -> "Runner":
        is_a_group = name == "group" and self.habits.is_set_by_chain
        role = "describe" if is_a_group else name if name in NAMES else self.role
        chained = Runner(role, self.package, name)
        chained.modifiers, chained.row, chained.fixtures = self.modifiers | ({name} - {""}), self.row, self.fixtures
        chained.conditional = self.conditional
        return chained

    def made_with(self, given: Value) -> "Runner":
        made = self.then()
        if self.name == "extend" and type(given) is Collection:
            made.fixtures = self.fixtures | given.entries
        elif self.name in ("each", "for"):
            made.row = item_of(given, origin=PARAMETER)
        return made

    def skipping(self, switch: Switch) -> "Runner":
        made = self.then()
        made.conditional += (switch,)
        return made

    def switches(self, it: Interpreter, call: Invocation) -> tuple[Switch, ...]:
        written = it.site(call.node.callee if type(call.node) is n.Call else call.node)
        found = [Switch(TURNS[name], written) for name in sorted(self.modifiers & TURNS.keys())]
        options = (entry for node in call.nodes if type(node) is n.Mapping for entry in node.entries)
        skips = (entry for entry in options if type(entry) is n.Pair and entry.key in SKIPPING)
        return *self.conditional, *found, *[Switch(Turn.SKIP, it.site(entry), entry.value) for entry in skips]

    def traits(self, call: Invocation) -> set[Trait]:
        options = [value.entries.get(key) for value in call.args if type(value) is Collection for key in SKIPPING]
        is_skipped = self.modifiers & SKIPPING or any(type(given) is Literal and given.value for given in options)
        found = {Trait.SKIPPED: is_skipped, Trait.PARAMETRISED: self.row}
        return {trait for trait, holds in found.items() if holds}


def as_runner(it: Interpreter, value: Value) -> Runner | None:
    if isinstance(value, Runner):
        return value
    if type(value) is Computed and value.operator in (Operator.EITHER, Operator.OR):
        return _chosen(it, value)
    name = value.name
    if type(value) is External and value.package in HANDING_OVER_ASSERTIONS and value.path in _WHOLE_RUNNERS:
        return Runner("describe" if name == "module" else "test", value.package, "test")
    if name in NAMES and value.package == "@hapi/lab":  # whose `script()` makes them
        return Runner(name, value.package, name)
    if name in NAMES and isinstance(value, External | Unknown | Own) and value.path.count(".") < 2:
        is_sure = value.package in RUNNERS and not value.origin & UNKNOWN
        if is_sure or (name in _TELLING_NAMES and value.package != "" and it.mode is not Mode.TESTING):
            return Runner(name, value.package, name)
    return None


def _chosen(it: Interpreter, choice: Computed) -> Runner | None:
    """`ci ? it.skip : it`"""
    options = [runner for option in choice.operands if (runner := as_runner(it, option))]
    plain = min(options, key=lambda runner: len(runner.modifiers), default=None)
    skips = ["skip" in runner.modifiers for runner in options]
    if plain and sorted(skips) == [False, True] and choice.node and not choice.origin & HELPER:
        return plain.skipping(Switch(Turn.SKIP, it.site(choice.node), choice.node.children()[0], unless=skips[1]))
    return plain


def member_of_runner(it: Interpreter, base: Value, name: str, node: Node) -> Value | None:
    may_be_one = base.name in NAMES or base.path in _WHOLE_RUNNERS or type(base) is Computed
    runner = as_runner(it, base) if may_be_one else None
    return runner and runner.member(it, name, node)
