"""`require`, dynamic `import`, and the modules that `vi.mock` and `jest.mock` replace."""

from scoring.facts.origin import MOCK, UNKNOWN
from scoring.facts.site import Site
from scoring.facts.values import Collection, Literal, Mock, Namespace, Patch, Unknown, Value, string_of
from scoring.repository.files import file_stem
from scoring.repository.modules import Imported
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import dotted, string_in
from scoring.tracing.calls import foreign
from scoring.tracing.interpreter import Interpreter, Modelled
from scoring.tracing.library import ANY_LIBRARY, LANGUAGE, TOP, Library
from scoring.tracing.mocks import name_if_unnamed
from scoring.tracing.names import imported, note_unresolved, really_imported
from scoring.tracing.state import Mode
from scoring.tracing.values import Closure, Invocation, settled

_DEEPEST_STAND_IN = 3

library = Library(ANY_LIBRARY)


def is_hoisted(statement: Node) -> bool:
    """`vi.mock` takes effect before the imports above it."""
    path = dotted(statement) if type(statement) is n.Call else ""
    return path.startswith(("vi.mock", "jest.mock")) and ".mocked" not in path


class ModuleMocks:
    """Those of one file."""

    def __init__(self, it: Interpreter) -> None:
        self.patches: list[Patch] = []

    def settle(self, it: Interpreter) -> None:
        """What a factory names is replaced for every test, whether or not the file imports it."""
        for mocked in list(it.replaced_modules.values()):
            made = mocked.made(it) if isinstance(mocked, MockedModule) else None
            for name in made.entries if type(made) is Collection else ():
                mocked.member(it, name, n.Nothing(0, 0))


class _Original(Modelled):
    """What a factory calls to get the real module."""

    def __init__(self, module: Value) -> None:
        super().__init__()
        self._module = module

    def call(self, it: Interpreter, call: Invocation) -> Value:
        return self._module


class MockedModule(Modelled):
    def __init__(self, stem: str, specifier: str, site: Site, factory: Closure | None) -> None:
        super().__init__(MOCK, stem)
        self._specifier, self._site, self._factory = specifier, site, factory
        self._exports: dict[str, Value] = {}
        self._made: Value | None = None

    def call(self, it: Interpreter, call: Invocation) -> Value:
        return call_module(it, call)

    def made(self, it: Interpreter) -> Value:
        if self._made is None:
            self._made = Unknown()  # while the factory is read
            with it.aside(it.root(it.module)):
                actual = _actual(it, self._specifier)
                if self._factory is None:
                    self._made = self._patched(it, n.EVERYTHING, actual, Mock(actual.path))
                else:
                    self._made = settled(it.apply(Invocation(self._factory, [_Original(actual)], {}, self._site.node)))
        return self._made

    def member(self, it: Interpreter, name: str, node: Node) -> Value:
        if name not in self._exports:
            given = self._given(self.made(it), name)
            with it.aside(it.root(it.module)):
                actual = _actual(it, self._specifier, name)
                self._exports[name] = actual if given is None else self._patched(it, name, actual, given)
        return self._exports[name]

    def _given(self, made: Value, name: str) -> Value | None:
        """None for an export that the factory leaves as it is."""
        is_default = name == n.DEFAULT_EXPORT
        if self._factory is None:
            return Mock(name)
        if type(made) is Collection:
            return made.entries.get(name) or (made if is_default and made.complete else None)
        return made if is_default and isinstance(made, Mock | Closure) else Unknown(name)

    def _patched(self, it: Interpreter, name: str, actual: Value, given: Value) -> Value:
        patch = Patch(name, actual, _actual(it, self._specifier), self._site, whole_module=True)
        stand_in = _stand_in(given, name, patch, 0)
        patch.mock = stand_in if type(stand_in) is Mock else None
        it.state(ModuleMocks).patches.append(patch)
        return stand_in


def _stand_in(given: Value, name: str, patch: Patch, depth: int) -> Value:
    if type(given) is Closure:
        mock = Mock(name)
        mock.patch, mock.implementation = patch, given
        return mock
    if type(given) is Mock:
        given.patch = given.patch or patch
        name_if_unnamed(given, name)
    elif type(given) is Collection and depth < _DEEPEST_STAND_IN:
        given.entries = {key: _stand_in(held, key, patch, depth + 1) for key, held in given.entries.items()}
        given.origin |= MOCK
        given.touched = True
    return Value(MOCK, name) if type(given) is Literal else given


def _actual(it: Interpreter, specifier: str, name: str = n.EVERYTHING) -> Value:
    return really_imported(it, it.module, Imported(specifier, name), specifier.rpartition("/")[2])


def call_module(it: Interpreter, call: Invocation) -> Value:
    """A module that is one function."""
    call = call.of(it.member(call.callee, n.DEFAULT_EXPORT, call.node))
    return foreign(it, call) if isinstance(call.callee, MockedModule | Namespace) else it.apply(call)


@library.function("require import", on=TOP, of=LANGUAGE)
@library.function("importActual requireActual importMock requireMock", on="vi jest")
def _require(it: Interpreter, call: Invocation) -> Value:
    specifier, module = string_of(call.argument(0)), it.scope.module
    if specifier is None or "{}" in specifier:
        return it.touch(Unknown("import"))
    if call.callee.name.endswith("Actual") and module is it.module:
        value = _actual(it, specifier)
    else:
        value = imported(it, module, Imported(specifier, n.EVERYTHING), specifier.rpartition("/")[2])
    note_unresolved(it, value, call.node)
    return it.touch(value)


@library.function("mock doMock unstable_mockModule", on="vi jest")
def _mock(it: Interpreter, call: Invocation) -> Value:
    named, factory = call.node_of(0), call.argument(1)
    while type(named) is n.Call and named.arguments:  # `vi.mock(import("./a"))`
        named = named.arguments[0]
    specifier = string_in(named)
    if specifier is None or it.scope.module is not it.module:
        return call.callee
    stem = file_stem(specifier)
    if it.mode is Mode.TESTING or not isinstance(factory, Closure | None):
        it.log.origin |= UNKNOWN  # for one test only, or a spy on the whole module
    elif factory or not any("__mocks__/" in path for path in it.repository.files.named(stem)):  # which may do anything
        key = it.repository.locate(it.module, specifier) or specifier
        it.replaced_modules[key] = MockedModule(stem, specifier, it.site(call.node), factory)
    return call.callee


@library.function("unmock doUnmock dontMock", on="vi jest")
def _unmock(it: Interpreter, call: Invocation) -> Value:
    specifier = string_of(call.argument(0)) or ""
    it.replaced_modules.pop(it.repository.locate(it.scope.module, specifier) or specifier, None)
    return call.callee
