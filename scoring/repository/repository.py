"""Follows names across a repository's files, lazily."""

from collections.abc import Callable, Iterator, Sequence
from typing import cast

from scoring.config import Config
from scoring.repository.code import CodeFacts, summarise
from scoring.repository.files import NOT_FETCHED, Files
from scoring.repository.language import Dependency, Language, Located, PackageResolver
from scoring.repository.modules import Definition, Imported, Module
from scoring.repository.results import called_for_its_results, plain_function
from scoring.repository.shelf import Languages, Shelf
from scoring.syntax import nodes as n
from scoring.syntax.queries import dotted, name_of

Target = Definition | Located | Dependency | None
_Exports = dict[tuple[str, str], Target]
_Members = dict[tuple[Definition, str], Definition | None]

MAX_HOPS = 24
MAX_BARREL_FILES = 400


class Repository(Shelf):
    def __init__(self, files: Files, languages: Languages, config: Config, parsing: Callable[[str], None]) -> None:
        super().__init__(files, languages, parsing)
        self.config = config
        self._placed = sorted(config.imports.items(), key=lambda entry: -len(entry[0]))

    def definitions(self, path: str) -> list[Definition]:
        module = self.module(path)
        return [found for found in module.bindings.values() if isinstance(found, Definition)] if module else []

    def code(self, definition: Definition) -> CodeFacts:
        return self.remember(definition, lambda: summarise(definition))

    def locate(self, module: Module, specifier: str) -> Located | Dependency | None:
        resolver, separator = self.resolver(module.language), module.language.import_separator
        for start, folder in self._placed:
            rest = f"{specifier}{separator}".removeprefix(start.rstrip("*").rstrip(separator) + separator)
            if len(rest) <= len(specifier) and (found := resolver.under(folder.rstrip("*"), rest[:-1])):
                return found
        return resolver.resolve(module.path, specifier)

    def lookup(self, module: Module, name: str, hops: int = 0) -> Target:
        """What a top-level name of a module stands for."""
        binding = module.bindings.get(name)
        if binding is None:
            if module.language.packages_span_files:
                return self._in_package(module.language, module.path, name)
            return self._through_stars(module, name, hops) if module.language.stars_bind_names else None
        if isinstance(binding, Imported):
            return self.imported(module, binding, hops + 1)
        aliased = name_of(binding.node)
        if aliased and aliased != name and aliased in module.bindings and hops < MAX_HOPS:
            return self.lookup(module, aliased, hops + 1)
        return binding

    def imported(self, module: Module, binding: Imported, hops: int = 0) -> Target:
        source = self.locate(module, binding.specifier)
        return source if binding.name == n.EVERYTHING else self.within(source, binding.name, hops)

    def within(self, target: Target, name: str, hops: int = 0) -> Target:
        if isinstance(target, Dependency):
            return target if name == n.DEFAULT_EXPORT else Dependency(target.package, f"{target.path}.{name}")
        if isinstance(target, Definition):
            return self.member(target, name)
        if target is None or hops > MAX_HOPS:
            return None
        exports, key = self.remember("exports", _Exports), (target.path, name)
        if key not in exports:
            exports[key] = None  # ends an import cycle
            try:
                found = self._export(target, name, hops)
            finally:
                del exports[key]
            if hops and found is None:  # cut short by a cycle or the limit, a search that starts here may find it
                return None
            exports[key] = found
        return exports[key]

    def _export(self, target: Located, name: str, hops: int) -> Target:
        module = self.module(target.path)
        found: Target = None
        if module is not None:
            bound = _exported_as(module, name)
            found = self.lookup(module, bound, hops) if bound else self._through_stars(module, name, hops)
            if found is None and n.WHOLE_EXPORT in module.bindings:
                whole = self.lookup(module, n.WHOLE_EXPORT, hops + 1)
                found = whole if name == n.DEFAULT_EXPORT else self.within(whole, name, hops + 1)
            if found is None and name == n.DEFAULT_EXPORT and not module.language.stars_bind_names:
                return target
        elif target.path in self.files.paths and self.language(target.path) is None:
            return Definition(None, target.path, name)
        else:
            spanning = (language for language in self.resolvers if language.packages_span_files)
            found = next(filter(None, (self._in_package(language, target.path, name) for language in spanning)), None)
        submodules = (resolver.submodule(target, name) for resolver in self.resolvers.values())
        return found or next(filter(None, submodules), None)

    def _in_package(self, language: Language, place: str, name: str) -> Definition | None:
        """Of twins for different platforms any stands for the product's code, and none for a helper or a value."""
        found = self.declared_in_package(language, place, name, name)
        is_ambiguous = found[1:] and any(
            not (one.is_code or one.is_class) or (one.module and one.module.is_support) for one in found
        )
        return found[0] if found and not is_ambiguous else None

    def declared_in_package(self, language: Language, place: str, name: str, bound_as: str) -> list[Definition]:
        paths = cast(PackageResolver, self.resolver(language)).declarers(place, name)
        bindings = [module.bindings.get(bound_as) for module in map(self.module, paths) if module]
        return [binding for binding in bindings if isinstance(binding, Definition)]

    def _may_supply(self, paths: Sequence[str], name: bytes, star: bytes) -> Iterator[Module]:
        """Reading a file is cheap and parsing it is not."""
        has_stars = self.remember("has stars", dict[str, bool])
        for path in paths:
            if isinstance(data := self.files.read(path), bytes):
                if path not in has_stars:
                    has_stars[path] = star in data
                if (has_stars[path] or name in data) and (module := self.module(path)):
                    yield module

    def _through_stars(self, module: Module, name: str, hops: int) -> Target:
        if not module.stars or name == n.DEFAULT_EXPORT or hops > MAX_HOPS:
            return None
        # A barrel can fan out to hundreds of files; the one named after the export nearly always holds it.
        folder = module.path.rpartition("/")[0]
        named = () if module.language.stars_bind_names else self.files.named(name)
        namesakes = [path for path in named if path.startswith(folder) and path.rpartition("/")[2].count(".") == 1]
        if len(namesakes) == 1 and namesakes[0] != module.path:
            namesake = self.module(namesakes[0])
            if namesake is None and self.files.read(namesakes[0]) is NOT_FETCHED:
                return None
            if namesake is not None and isinstance(namesake.bindings.get(name), Definition):
                return self.lookup(namesake, name, hops + 1)
        return self._search_stars(module, name, hops)

    def _search_stars(self, module: Module, name: str, hops: int) -> Target:
        queue, seen, outside = [module], {module.path}, list[Target]()
        for barrel in queue:
            sources = [self.locate(barrel, specifier) for specifier in barrel.stars]
            outside += [source for source in sources if not isinstance(source, Located)]
            paths = [source.path for source in sources if isinstance(source, Located) and source.path not in seen]
            paths = [path for path in paths if path in self.files.paths][: max(0, MAX_BARREL_FILES - len(seen))]
            seen.update(paths)
            for inner in self._may_supply(paths, name.encode(), module.language.star_import):
                if bound := _exported_as(inner, name):
                    return self.lookup(inner, bound, hops + 1)
                queue.append(inner)
        # A library whose names are passed on may supply it; where stars bind names, it may as well be a builtin.
        return self.within(outside[0], name) if len(outside) == 1 and not module.language.stars_bind_names else None

    def follow(self, module: Module, path: str) -> Target:
        """A dotted name as that module's code would see it, as far down as it can be followed."""
        head, *rest = path.split(".")
        target = self.lookup(module, head)
        for name in rest:
            inner = self.within(target, name)
            if inner is None:
                break
            target = inner
        return target

    def bases(self, definition: Definition) -> list[Target]:
        if definition.module is None or type(definition.node) is not n.Class:
            return []
        written = [base.base if type(base) is n.Index else base for base in definition.node.bases]
        return [self.follow(definition.module, dotted(base)) for base in written if type(base) is not n.Pair]

    def member(self, definition: Definition, name: str) -> Definition | None:
        """A member of a class, its bases or an object literal, or of the class that a value is an instance of."""
        known = self.remember("members", _Members)
        key = (definition, name)
        if key not in known:
            known[key] = None  # ends an inheritance cycle
            known[key] = self._find_member(definition, name)
        return known[key]

    def _find_member(self, definition: Definition, name: str) -> Definition | None:
        found, node, module = definition.members.get(name), definition.node, definition.module
        if module is None:
            return None
        if found is not None:
            is_alias = type(found.node) is n.Name and not definition.is_class
            aliased = self.lookup(module, name_of(found.node)) if is_alias else None
            return aliased if isinstance(aliased, Definition) else found
        holders = [*self.bases(definition), _class_behind(definition)]
        if definition.is_class and module.language.packages_span_files:
            parts = self.declared_in_package(
                module.language, module.path, f"{definition.name}.{name}", n.EXTENSION + definition.name
            )
            if apart := next((part.members[name] for part in parts if name in part.members), None):
                return apart
            if module.bindings.get(n.EXTENSION + definition.name) is definition:
                holders = [self.lookup(module, definition.name)]
        if type(node) is n.Call and type(node.callee) is n.Name:
            made_by = self.lookup(module, node.callee.name)
            holders = [made_by] if isinstance(made_by, Definition) and made_by.is_class else []
        inherited = (self.member(holder, name) for holder in holders if isinstance(holder, Definition))
        return next(filter(None, inherited), None)

    def class_made_by(self, factory: Definition) -> Definition | None:
        """The one that a function is the constructor of, or whose new object each of its `return`s gives."""
        return self.remember(("makes", factory), lambda: _class_behind(factory) or self._class_made_by(factory))

    def _class_made_by(self, factory: Definition) -> Definition | None:
        function, module = plain_function(factory), factory.module
        names = called_for_its_results(function) if function else set()
        if len(names) != 1 or module is None:
            return None
        name = names.pop()
        made = factory.owner if name in ("cls", "this") else self.follow(module, name)
        return made if isinstance(made, Definition) and made.is_class and name.endswith((made.name, "cls")) else None

    def references(self, definition: Definition) -> tuple[list[Definition], list[Dependency]]:
        """The definitions and the dependencies that a definition's code names."""
        return self.remember(("references", definition), lambda: self._references(definition))

    def _implicit_member(self, code: Definition, name: str) -> Definition | None:
        is_implicit = code.module is not None and code.module.language.receiver_is_implicit
        return self.member(code.owner, name) if is_implicit and code.owner else None

    def _references(self, definition: Definition) -> tuple[list[Definition], list[Dependency]]:
        targets: dict[Target, None] = {}
        for path in self.code(definition).references if definition.module else ():
            head, *rest = path.split(".")
            if head == "self" and definition.owner and rest:
                targets[self.member(definition.owner, rest[0])] = None
            elif own := self._implicit_member(definition, head):
                targets[own] = None
            elif (module := definition.module) and (head in module.bindings or module.language.packages_span_files):
                targets[self.follow(module, path)] = None
        return (
            [target for target in targets if isinstance(target, Definition) and target is not definition],
            [target for target in targets if isinstance(target, Dependency)],
        )


def _class_behind(constructor: Definition) -> Definition | None:
    """Of a function that its file gives methods."""
    module = constructor.module if constructor.is_code and not constructor.owner else None
    found = module and module.bindings.get(n.EXTENSION + constructor.name)
    return found if isinstance(found, Definition) else None


def _exported_as(module: Module, name: str) -> str | None:
    return next((key for key in (n.EXPORT + name, name) if key in module.bindings), None)
