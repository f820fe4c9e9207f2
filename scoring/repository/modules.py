"""A parsed file's top-level names, and whether it is product code or test support."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from scoring.common.classes import lazy
from scoring.repository.files import file_stem
from scoring.repository.language import Language
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import arguments_of, bound_names, dotted, last_name, name_of, string_in, uncast, walk
from scoring.syntax.source import Parsed

_SUPPORT_FOLDER = re.compile(
    r"(^|/)(\.?(tests?|testing|e2e|cypress|playwright|storybook)|__\w*(test|mock|fixture)\w*__|[\w.-]+[-_](tests?|e2e)"
    r"|tests?[-_]?(util|helper|support|lib|setup)\w*)/|^specs?/",
    re.I,
)
_SUPPORT_FILE = re.compile(
    r"^(conftest|tests?|test_.*|.*_tests?|setup[-_.]?tests?|[\w-]*test[-_]?(util|helper)s?)\.\w+$"
    r"|\.(test|spec|cy|e2e(-spec)?|stories|story|mocks?|fixtures?)\.\w+$",
    re.I,
)


class Imported(NamedTuple):
    specifier: str
    name: str  # or `EVERYTHING`


class Definition:
    """A function, class or value that a file declares, or a member of one."""

    def __init__(
        self,
        module: "Module | None",  # None for an asset
        file: str,
        name: str,
        node: Node | None = None,  # the value
        statement: Node | None = None,
        owner: "Definition | None" = None,
    ) -> None:
        self.module, self.file, self.name = module, file, name
        self.node, self.statement, self.owner = node, statement, owner
        self.full_name: str = f"{owner.full_name}.{name}" if owner else name
        self.is_class = type(node) is n.Class
        self.is_overloaded = type(node) is n.Function and bool(node.overloads)

    @lazy
    def members(self) -> dict[str, "Definition"]:
        """What a class or an object literal declares itself."""
        node, found = self.node and self.module and self.module.unfrozen(self.node), {}
        for entry in node.body.statements if type(node) is n.Class else node.entries if type(node) is n.Mapping else ():
            if isinstance(entry, n.Pair | n.Assign):
                name = entry.key if isinstance(entry, n.Pair) else name_of(entry.target)
                found[name] = Definition(self.module, self.file, name, entry.value and uncast(entry.value), entry, self)
        found.pop("", None)
        return found

    @property
    def line(self) -> int:
        at = self.statement or self.node
        return self.module.source.line_of(at.start) if self.module and at else 1

    @property
    def top(self) -> "Definition":
        return self.owner.top if self.owner else self

    @property
    def is_code(self) -> bool:
        return type(self.node) is n.Function

    @property
    def is_function(self) -> bool:
        return type(self.node) is n.Function and self.node.receiver is not n.Receiver.GETTER

    @property
    def is_declared_private(self) -> bool:
        return type(self.statement) is n.Assign and self.statement.annotation == "private"

    def taking(self, count: int) -> "Definition":
        """The overload that a call with so many arguments runs."""
        return self._overloads.get(self.node.taking(count), self) if type(self.node) is n.Function else self

    @lazy
    def _overloads(self) -> dict[Node, "Definition"]:
        others = self.node.overloads if type(self.node) is n.Function else ()
        return {
            other: self
            if other is self.node
            else Definition(self.module, self.file, self.name, other, other, self.owner)
            for other in others
        }


def is_support_path(path: str) -> bool:
    folder, slash, name = path.rpartition("/")
    return _is_support_folder(folder + slash) or _is_support_file(name)


@lru_cache(maxsize=10_000)
def _is_support_folder(folder: str) -> bool:
    """A sample project among the tests, as in `e2e/with-vite/src/`, has a product of its own."""
    if not _SUPPORT_FOLDER.search(folder):
        return False
    project, found, inner = folder.rpartition("/src/")
    is_a_project = found and not _SUPPORT_FOLDER.search(f"{project.rpartition('/')[2]}/")
    return not is_a_project or bool(_SUPPORT_FOLDER.search(inner))


@lru_cache(maxsize=10_000)
def _is_support_file(name: str) -> bool:
    return bool(_SUPPORT_FILE.search(name))


class Module:
    def __init__(self, parsed: Parsed, language: Language) -> None:
        self.parsed = parsed
        self.source = parsed.source
        self.path = parsed.source.path
        self.language = language
        self.bindings: dict[str, Definition | Imported] = {}
        self.rebound: set[str] = set()
        self.stars: list[str] = []
        self.imports: list[n.Import] = []
        self.unlowered: list[n.Unlowered] = []  # top-level statements, which may declare anything
        self._index(parsed.statements, fallback=False)
        self._index(language.declared_apart(parsed), fallback=False)

    @lazy
    def is_support(self) -> bool:
        frameworks = self.language.test_frameworks
        return is_support_path(self.path) or any(frameworks.match(one.module) for one in self.imports)

    @property
    def line_of_a_test_call(self) -> int | None:
        """Of the first call that looks like `it("title", () => ...)`, whatever `it` is or is read from."""
        for node in walk(*self.parsed.statements) if self.language.test_calls else ():
            is_named_so = type(node) is n.Call and last_name(node.callee) in self.language.test_calls
            given = arguments_of(node) if is_named_so else []
            if given[1:] and string_in(given[0]) and type(given[-1]) is n.Function:
                return self.source.line_of(node.start)
        return None

    def unfrozen(self, node: Node) -> Node:
        if type(node) is n.Call and len(node.arguments) == 1 and dotted(node) in self.language.freezers:
            return uncast(node.arguments[0])
        return node

    def _index(self, statements: Iterable[Node], fallback: bool) -> None:
        for statement in statements:
            for node in self.language.declared_by(statement):
                if type(node) is n.Import:
                    self._index_import(node, fallback)
                elif type(node) is n.Assign:
                    self._index_assignment(node, fallback)
                elif type(node) is n.Unlowered:
                    self.unlowered.append(node)
                elif isinstance(node, _COMPOUND) and not (type(node) is n.Block and node.is_scope):
                    self._index(node.children(), fallback or type(node) is n.Handler)

    def _index_import(self, node: n.Import, fallback: bool) -> None:
        self.imports.append(node)
        for name, local in node.names:
            if local == n.EVERYTHING:
                self.stars.append(node.module)
            else:
                self._bind(local, Imported(node.module, name), fallback)

    def _index_assignment(self, node: n.Assign, fallback: bool) -> None:
        if type(node.target) is n.Name:
            self._define(node.target.name, node.value and uncast(node.value), node, fallback)
        else:
            for local in bound_names(node.target):
                self._define(local, None, node, fallback)

    def _define(self, name: str, value: Node | None, statement: Node, fallback: bool) -> None:
        shown = name.removeprefix(n.EXPORT).removeprefix(n.EXTENSION)
        if name == n.WHOLE_EXPORT or shown == n.DEFAULT_EXPORT:
            shown = file_stem(self.path)
        self._bind(name, Definition(self, self.path, shown, value, statement), fallback)

    def _bind(self, name: str, binding: Definition | Imported, fallback: bool) -> None:
        if name in self.bindings:
            self.rebound.add(name)
            if fallback:
                return
        self.bindings[name] = binding


_COMPOUND = (n.If, n.Try, n.With, n.Block, n.Handler)
