"""Finds pytest's fixtures, in the class, the module, each `conftest.py` above it and their plugins, and reads them."""

from collections.abc import Mapping, Sequence
from typing import TypeGuard

from scoring.common.classes import record
from scoring.common.words import word_set
from scoring.facts.events import Unseen
from scoring.facts.origin import DEPENDENCY, PARAMETER, PRODUCT, UNKNOWN
from scoring.facts.site import Site
from scoring.facts.tests import Trait
from scoring.facts.values import Collection, Computed, External, Unknown, Value
from scoring.languages.python.plugins import plugins_for
from scoring.report import GapKind
from scoring.repository.language import Located
from scoring.repository.modules import Definition, Imported, Module, is_support_path
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import bound_names, dotted, keywords_of, literal_of, string_in
from scoring.tracing.functions import follow
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.names import from_helper
from scoring.tracing.values import Closure, Instance, Invocation, LocalClass, unsure

_MAX_STAR_DEPTH = 3
# Those of pytest and of its best-known plugins that check nothing.
_INERT = word_set(
    """tmp_path tmpdir tmp_path_factory tmpdir_factory capsys capfd capsysbinary caplog recwarn monkeypatch mocker
    class_mocker module_mocker session_mocker request pytestconfig cache db transactional_db settings client
    admin_client async_client rf admin_user django_user_model mailoutbox event_loop subtests
    doctest_namespace record_property capfdbinary freezer time_machine faker anyio_backend unused_tcp_port"""
)


@record
class Fixture:
    name: str
    function: n.Function
    module: Module
    is_automatic: bool
    has_wide_scope: bool
    holder: LocalClass | None


def as_fixture(node: Node | None, module: Module, holder: LocalClass | None = None) -> Fixture | None:
    if type(node) is n.Function:
        for decorator in node.decorators:
            if dotted(decorator).endswith("fixture"):
                settings = keywords_of(decorator)
                name, is_automatic = string_in(settings.get("name")) or node.name, literal_of(settings.get("autouse"))
                return Fixture(name, node, module, is_automatic is True, "scope" in settings, holder)
    return None


def declared_in(repository: Repository, module: Module) -> Mapping[str, Fixture]:
    return repository.about(module.path, ("fixtures", module), lambda: _fixtures_of(repository, module, 0))


def _fixtures_of(repository: Repository, module: Module, depth: int) -> dict[str, Fixture]:
    found: dict[str, Fixture] = {}
    for specifier in module.stars if depth < _MAX_STAR_DEPTH else ():
        source = repository.locate(module, specifier)
        if isinstance(source, Located) and (other := repository.module(source.path)):
            found |= _fixtures_of(repository, other, depth + 1)
    for binding in module.bindings.values():
        target = repository.imported(module, binding) if _may_be_fixture(binding, module, repository) else binding
        if isinstance(target, Definition) and target.module and (fixture := as_fixture(target.node, target.module)):
            found[fixture.name] = fixture
    return found


def _may_be_fixture(binding: object, module: Module, repository: Repository) -> TypeGuard[Imported]:
    """A name that is imported from test support. Product code is not parsed to find out."""
    source = repository.locate(module, binding.specifier) if isinstance(binding, Imported) else None
    return isinstance(source, Located) and is_support_path(source.path)


class Fixtures:
    """Those of the test in hand."""

    def __init__(self, it: Interpreter) -> None:
        self._it = it
        self.providers = [it.module, *plugins_for(it.repository, it.module).modules]
        self._given: dict[str, Value] = {}  # the test's parameters, and its fixtures so far
        self._by_class: dict[LocalClass, dict[str, Fixture]] = {}
        self._provided: dict[str, list[Fixture]] = {}
        self._making: list[n.Function] = []
        self.instance: Instance | None = None
        self._in_class: Mapping[str, Fixture] = {}

    def enter(self, instance: Instance | None) -> None:
        """From here on, fixtures are found as a test of this class finds them."""
        self.instance, self._in_class = instance, self._of_class(instance.of) if instance else {}

    def _of_class(self, cls: LocalClass) -> dict[str, Fixture]:
        if cls not in self._by_class:
            members = (
                (member, holder) for holder in reversed(cls.local_classes) for member in holder.declared.values()
            )
            found = (as_fixture(member.value, holder.scope.module, holder) for member, holder in members)
            self._by_class[cls] = {fixture.name: fixture for fixture in found if fixture}
        return self._by_class[cls]

    def automatic(self) -> list[Fixture]:
        """Those of the class and the file."""
        nearby = {**declared_in(self._it.repository, self._it.module), **self._in_class}
        return [fixture for fixture in nearby.values() if fixture.is_automatic]

    def give(self, name: str, value: Value) -> None:
        self._it.put(self._given, name, value)

    def find(self, name: str) -> Fixture | None:
        """The nearest of that name, other than one that is asking for the fixture it overrides."""
        return next((one for one in self._named(name) if one.function not in self._making), None)

    def _named(self, name: str) -> list[Fixture]:
        if name not in self._provided:
            self._provided[name] = self._from_providers(name)
        return [self._in_class[name], *self._provided[name]] if name in self._in_class else self._provided[name]

    def _from_providers(self, name: str) -> list[Fixture]:
        repository, candidates = self._it.repository, []
        for provider in self.providers:
            candidates.append(declared_in(repository, provider).get(name))
            target = repository.lookup(provider, name) if isinstance(provider.bindings.get(name), Imported) else None
            if isinstance(target, Definition) and target.module:
                candidates.append(as_fixture(target.node, target.module))
        return list(filter(None, candidates))

    def involved(self, wanted: Sequence[str]) -> set[str]:
        """The names of these fixtures and of the automatic ones, and every name that they ask for in turn."""
        names, pending = set[str](), [*filter(None, map(self.find, wanted)), *self.automatic()]
        for fixture in pending:
            asked = {fixture.name, *bound_names(*fixture.function.parameters)} - names
            names |= asked
            pending += [one for name in asked for one in self._named(name)]
        return names

    def value(self, name: str, asked_at: Site) -> Value:
        if name not in self._given:
            if fixture := self.find(name):
                self.give(name, self.make(fixture))
            elif name in _INERT:
                self.give(
                    name,
                    External(f"fixture.{name}", "pytest", DEPENDENCY | UNKNOWN if name == "request" else DEPENDENCY),
                )
            elif name == "page" and any(b"playwright" in module.source.data for module in self.providers):
                self.give(name, External("playwright.page", "playwright", DEPENDENCY))
            else:
                self.give(name, Unknown(name))
                self._it.log.gaps.append(Unseen(GapKind.CALL, name, asked_at, in_set_up=bool(self._making)))
        return self._it.touch(self._given[name])

    def make(self, fixture: Fixture) -> Value:
        it = self._it
        closure = Closure(fixture.function, it.root(fixture.module), self.instance if fixture.holder else None)
        if fixture.holder is not None:
            it.owners[fixture.function] = fixture.holder
        self._making.append(fixture.function)
        try:
            value = follow(it, closure, self.call(closure, fixture.function))
        finally:
            self._making.pop()
        if type(value) is Computed and value.operator is Operator.YIELDED:
            value = value.operands[0]
        if fixture.has_wide_scope:
            it.log.traits.update([Trait.SHARES_STATE, *[Trait.SET_UP_ONCE] * bool(value.origin & PRODUCT)])
        # A wider scope shares the value between tests, and a subclass or folder may override the fixture.
        if fixture.has_wide_scope or fixture.holder is not None:
            if type(value) is Collection:
                it.escape(value, PARAMETER)
            elif not value.origin:
                value = unsure(value, PARAMETER)
        return value if fixture.module is it.module else from_helper(it, value)

    def call(self, closure: Closure, node: Node, injected: Sequence[Value] = ()) -> Invocation:
        """With a fixture for each parameter that is left."""
        module, wanted = closure.scope.module, requests(closure, len(injected))
        return Invocation(
            closure, list(injected), {one.name: self.value(one.name, Site(module, one)) for one in wanted}, node
        )


def requests(closure: Closure, injected: int = 0) -> list[n.Name]:
    skipped = injected + (closure.receiver is not None and bool(closure.function.receiver))
    return [parameter for parameter in closure.function.parameters[skipped:] if type(parameter) is n.Name]
