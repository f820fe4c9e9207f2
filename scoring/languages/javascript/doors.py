"""Whether a test file has any door to the product: an import, a global, a loader, a file or a connection.

Tracing follows one test, and loses its way in a large pasted class. This reads the whole file's text instead, so what
it finds holds for the code that was not followed too.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import field
from fnmatch import fnmatchcase

from scoring.common.classes import record
from scoring.common.words import word_set
from scoring.languages.javascript.libraries import inert
from scoring.languages.javascript.libraries.platform import GLOBAL_OBJECTS, is_a_known_global
from scoring.languages.javascript.manifests import manifest_in, package_folder, table
from scoring.repository.language import Dependency, Located
from scoring.repository.modules import Module, is_support_path
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.queries import bound_names, dotted, last_name, name_of, string_in, uncast, walk
from scoring.tracing.environment import Environment

_MOST_FILES = 12
_ISOLATING_RUNNERS = ("jest", "vitest", "node:test", "bun:test")  # these load nothing but test files and their set-up
_OTHER_RUNNERS = re.compile(r"karma|testem|@web/test-runner|vitest-pool-workers")
_IN_A_TEST_FOLDER = re.compile(r"(^|/)(tests?|__tests__|__mocks__)/")
_A_DECORATOR = re.compile(rb"(^|[({,;])\s*@\w", re.M)
_IMPORTERS = word_set("require import")
_PAST_ANY_MOCK = word_set("requireActual importActual unmock doUnmock dontMock")
_OF_THE_PAGE = GLOBAL_OBJECTS | word_set(
    "document localStorage sessionStorage location history navigator @vue/test-utils"
)
_WAYS_OUT = word_set("eval Function fetch")
_ALSO_OF_THE_LANGUAGE = word_set(
    """this super arguments undefined module exports React alert confirm screen self Image Storage DOMException DOMRect
    NodeFilter CSS Text addEventListener removeEventListener cancelAnimationFrame clearImmediate matchMedia
    innerWidth innerHeight outerWidth outerHeight devicePixelRatio scrollX scrollY scrollTo getSelection"""
)


def is_sealed(test_file: Module, environment: Environment, repository: Repository) -> bool:
    own = _reach([test_file], repository) if _runs_in_isolation(test_file, repository) else None
    if own is None:
        return False
    around = None if environment.unread else _reach(environment.modules, repository, are_set_up=True)
    if around is not None and around.wanted <= around.supplied:
        return own.wanted <= own.supplied | around.supplied
    return own.wanted <= own.supplied and not own.uses_the_page  # into which the set-up may have put the product


@record
class _Reach:
    """What some files and their helpers take from the globals, and add to them."""

    wanted: set[str] = field(default_factory=set)
    supplied: set[str] = field(default_factory=set)
    uses_the_page: bool = False


def _reach(roots: Sequence[Module], repository: Repository, are_set_up: bool = False) -> _Reach | None:
    """None where an import may lead to the product."""
    modules, found = list(roots), _Reach()
    for module in modules:
        text = _Text(module)
        found.wanted |= {name for name in text.globals_read if not _is_harmless(name)}
        found.supplied |= text.globals_set
        found.uses_the_page |= not _OF_THE_PAGE.isdisjoint(text.globals_read | text.imports)
        for specifier in text.imports:
            source = specifier and repository.locate(module, specifier)
            if isinstance(source, Dependency) and _stays_inside(source, are_set_up and specifier in text.bare):
                continue
            helper = repository.module(source.path) if isinstance(source, Located) else None
            if helper is None or not _is_a_helper(helper.path) or len(modules) > _MOST_FILES:
                return None
            modules += [] if helper in modules else [helper]
    return found


def _is_a_helper(path: str) -> bool:
    return bool(_IN_A_TEST_FOLDER.search(path)) and is_support_path(path)


def _runs_in_isolation(test_file: Module, repository: Repository) -> bool:
    """In a page, the product's scripts are there with no import."""
    folder = package_folder(test_file.path, repository.files)
    manifest = {} if folder is None else manifest_in(folder, repository.files)
    listed = [*table(manifest.get("dependencies")), *table(manifest.get("devDependencies"))]
    imported = [one.module for one in test_file.imports]
    is_isolating = any(runner in listed or runner in imported for runner in _ISOLATING_RUNNERS)
    return is_isolating and not any(map(_OTHER_RUNNERS.search, listed))


def _stays_inside(library: Dependency, only_sets_up: bool) -> bool:
    return only_sets_up or any(fnmatchcase(name, glob) for glob in inert.SELF_CONTAINED for name in library[:2])


class _Text:
    """What one file takes from outside itself. An import that cannot be told has no specifier."""

    def __init__(self, module: Module) -> None:
        nodes = list(walk(*module.parsed.statements))
        calls = [node for node in nodes if type(node) is n.Call]
        named = {node.name for node in nodes if type(node) is n.Name and not node.name.startswith(n.EXPORT)}
        written = [node for node in nodes if type(node) is n.Import]
        used = _in_use(written, module, named) if module.path.endswith(("ts", "tsx")) else written
        loaded = {*(one.module for one in used), *(_first(call) for call in calls if dotted(call) in _IMPORTERS)}
        self.bare = {one.module for one in module.imports if not one.names}
        self.imports = loaded - {_first(call) for call in calls if _replaces_a_module(call)}
        self.imports |= {_first(call) for call in calls if last_name(call.callee) in _PAST_ANY_MOCK}
        if module.parsed.errors or any(map(_may_load_anything, nodes)):
            self.imports.add(None)
        free = named - {local for one in written for _, local in one.names} - set(_declared(nodes))
        on_the_global = set(filter(None, map(_global_member, nodes)))
        self.globals_read = free | on_the_global
        self.globals_set = set(filter(None, _globals_set(nodes)))


def _first(call: n.Call) -> str | None:
    return string_in(call.arguments[0]) if call.arguments else None


def _in_use(imports: list[n.Import], module: Module, named: set[str]) -> list[n.Import]:
    """TypeScript drops an import whose names stand only in types. The tree leaves out the decorators of members."""
    if _A_DECORATOR.search(module.source.data):
        return imports
    return [one for one in imports if not one.names or any(_is_used(local, named) for _, local in one.names)]


def _is_used(local: str, named: set[str]) -> bool:
    return local in named or not local.isidentifier()  # as one that is passed on is not


def _replaces_a_module(call: n.Call) -> bool:
    """Wholly: an automatic mock keeps the module's constants, and a factory's parameter gives the original."""
    factory = call.arguments[-1] if dotted(call) in ("vi.mock", "jest.mock") and _first(call) else None
    return type(factory) is n.Function and not factory.parameters


def _may_load_anything(node: n.Node) -> bool:
    is_on_require = type(node) is n.Member and name_of(node.base) == "require"
    return is_on_require or type(node) is n.Unlowered or (type(node) is n.Opaque and node.label == "import.meta")


def _is_harmless(name: str) -> bool:
    return name not in _WAYS_OUT and (name in _ALSO_OF_THE_LANGUAGE or is_a_known_global(name))


def _declared(nodes: list[n.Node]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, n.Function | n.Class):
            yield node.name
        if type(node) is n.Function:
            yield from bound_names(*node.parameters)
        elif isinstance(node, n.Assign | n.Loop | n.Handler):
            yield from bound_names(node.target)


def _global_member(node: n.Node) -> str:
    return node.name if type(node) is n.Member and name_of(uncast(node.base)) in GLOBAL_OBJECTS else ""


def _globals_set(nodes: list[n.Node]) -> Iterator[str | None]:
    for node in nodes:
        if type(node) is n.Assign:
            yield _global_member(node.target)
        elif type(node) is n.Call and last_name(node.callee) in ("stubGlobal", "defineProperty"):
            yield from map(string_in, node.arguments[:2])
