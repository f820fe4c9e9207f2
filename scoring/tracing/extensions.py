"""Project code that was put inside a library or the language, where a test runs it without naming it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import field

from scoring.common.classes import record
from scoring.facts.events import Unseen
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.facts.values import ancestry
from scoring.report import GapKind
from scoring.repository.language import Dependency, Located
from scoring.repository.modules import Definition, Imported, Module
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import dotted, string_in, walk

MAX_LOADED_FILES = 60
MAX_HOPS = 3
_PROTOTYPE = "prototype"


@record
class _Extensions:
    """Where loaded code may have put something of the project's inside a library or the language."""

    packages: dict[str, Site] = field(default_factory=dict)
    methods: dict[str, Site] = field(default_factory=dict)


def extensions_used(set_up: Sequence[Module], repository: Repository, test: TestFacts) -> list[Unseen]:
    idioms, own = test.idioms, test.site.module
    used = ancestry(
        *(value for one in test.real_checks for value in one.values), *(one.callee for one in test.body_calls)
    )
    packages = sorted({value.package for value in used if value.package} - {*idioms.runners, *idioms.standard_library})
    if not packages and not (idioms.has_open_builtins and test.body_calls):
        return []
    around = repository.remember(("extensions", *set_up), lambda: _extensions(set_up, repository, is_set_up=True))
    nearby = repository.about(own.path, ("extensions", own), lambda: _extensions([own], repository, is_set_up=False))
    sites = [found.packages.get(package) for found in (around, nearby) for package in packages]
    sites += [found.methods.get(value.name) for found in (around, nearby) for value in used]
    return [Unseen(GapKind.SET_UP, site.file, site, True) for site in dict.fromkeys(sites) if site]


def _extensions(roots: Sequence[Module], repository: Repository, is_set_up: bool) -> _Extensions:
    """Set-up may call a function that installs something. What a test calls itself has been traced already."""
    found, level, seen = _Extensions(), list(roots), {module.path for module in roots}
    for hops in range(MAX_HOPS + 1):
        for module in level:
            _add_extensions(found, module, repository, into_functions=is_set_up and hops <= 1)
        imported = dict.fromkeys(path for module in level if hops < MAX_HOPS for path in _loaded_by(module, repository))
        paths = [path for path in imported if path not in seen][: max(0, MAX_LOADED_FILES - len(seen))]
        seen.update(paths)
        repository.files.prefetch(paths)
        level = list(filter(None, map(repository.module, paths)))
    return found


def _loaded_by(module: Module, repository: Repository) -> Iterator[str]:
    resolver = repository.resolver(module.language)
    inner = [node for node in walk(*module.parsed.statements) if type(node) is n.Import] if module.is_support else []
    for node in dict.fromkeys([*module.imports, *inner]):
        for specifier in dict.fromkeys((node.module, node.loads or node.module)):
            yield from _packages_above(specifier, module, repository)
            if isinstance(source := repository.locate(module, specifier), Located):
                submodules = [resolver.submodule(source, name) for name, _ in node.names]
                yield from (one.path for one in (source, *submodules) if one and one.path in repository.files.paths)


def _packages_above(specifier: str, importer: Module, repository: Repository) -> Iterator[str]:
    """Importing `shop.cart` runs `shop` first."""
    names = specifier.split(".")[:-1] if importer.language.import_separator == "." else []
    for count in range(1, len(names) + 1) if all(names) else ():
        source = repository.locate(importer, ".".join(names[:count]))
        if isinstance(source, Located) and source.path in repository.files.paths:
            yield source.path


def _add_extensions(found: _Extensions, module: Module, repository: Repository, into_functions: bool) -> None:
    for node in _done_for_effect(module, into_functions):
        head, *rest = dotted(node).split(".")
        if library := _library_behind(head, module, repository):
            host = re.split("[-_]", library)[0]  # one that helps to extend another is named after it
            for package in (library, host):
                found.packages.setdefault(package, Site(module, node))
        elif type(node) is n.Member and _PROTOTYPE in rest:
            found.methods.setdefault(node.name, Site(module, node))
        elif type(node) is n.Call and node.arguments[1:] and dotted(node.arguments[0]).endswith(_PROTOTYPE):
            keys = [entry.key for entry in node.arguments[1].children() if type(entry) is n.Pair]
            found.methods.update(dict.fromkeys(keys or [string_in(node.arguments[1]) or ""], Site(module, node)))
    found.methods.pop("", None)


def _library_behind(name: str, module: Module, repository: Repository) -> str | None:
    """An import that leads nowhere may be a library that no manifest declares."""
    binding = module.bindings.get(name)
    if not isinstance(binding, Imported):
        return None
    source = repository.locate(module, binding.specifier)
    if source is None:
        return binding.specifier.partition(module.language.import_separator)[0]
    return source.package if isinstance(source, Dependency) else None


def _done_for_effect(module: Module, into_functions: bool) -> Iterator[Node]:
    """The decorators of top-level code, the calls whose result nobody takes, and the members that are assigned."""
    for binding in module.bindings.values():
        if isinstance(binding, Definition) and isinstance(binding.node, n.Function | n.Class):
            yield from binding.node.decorators
    for node in walk(n.Block(0, 0, module.parsed.statements), into_functions=into_functions):
        if type(node) is n.Block:
            yield from (one for one in node.statements if type(one) is n.Call and one.arguments)
        elif type(node) is n.Assign and type(node.target) is n.Member:
            yield node.target
