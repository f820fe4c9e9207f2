"""The object that a Playwright test, or one of an extended runner, takes its fixtures from."""

from scoring.common.words import word_set
from scoring.facts.events import Phase
from scoring.facts.origin import PARAMETER
from scoring.facts.values import Collection, External, Unknown, Value
from scoring.languages.javascript.packages import PLAYWRIGHT
from scoring.languages.javascript.runner import CONTEXT, Runner
from scoring.syntax.nodes import Node
from scoring.tracing.functions import follow
from scoring.tracing.interpreter import Interpreter, Modelled
from scoring.tracing.values import NOTHING, Closure, Invocation, unsure

_OF_THE_BROWSER = word_set("page request browser context browserName baseURL isMobile")
_RENAMED = {"context": "browserContext"}  # to a runner, `context` is a suite


def argument_for(runner: Runner) -> Value:
    has_fixtures = runner.package == PLAYWRIGHT or (runner.fixtures and runner.context is CONTEXT)
    return Fixtures(runner) if has_fixtures else runner.context


class Fixtures(Modelled):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self.made: dict[str, Value] = {}

    def member(self, it: Interpreter, name: str, node: Node) -> Value:
        if name not in self.made:
            self.made[name] = self._built_in(name)
            maker = self._runner.fixtures.get(name)
            if type(maker) is Collection and not maker.is_map and len(maker.items) == 2:  # with its options
                maker = maker.items[0] if type(maker.items[0]) is Closure else Unknown(name)
            if type(maker) is Closure:
                phase, it.at.phase = it.at.phase, Phase.SETUP
                follow(it, maker, Invocation(maker, [self, _Use(self, name)], {}, node, Unknown()))
                it.at.phase = phase
            elif maker is not None:
                self.made[name] = unsure(maker, PARAMETER)
        return it.touch(self.made[name])

    def _built_in(self, name: str) -> Value:
        package = self._runner.package
        if package == PLAYWRIGHT and name in _OF_THE_BROWSER:
            return External(f"playwright.{_RENAMED.get(name, name)}", package)
        return External(name, package) if name == "expect" else Unknown(name)


class _Use(Modelled):
    """What a fixture calls to hand over its value."""

    def __init__(self, fixtures: Fixtures, name: str) -> None:
        super().__init__()
        self._fixtures, self._fixture_name = fixtures, name

    def call(self, it: Interpreter, call: Invocation) -> Value:
        self._fixtures.made[self._fixture_name] = call.argument(0) or NOTHING
        return NOTHING
