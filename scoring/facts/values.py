"""The values that a test works with. Each is a small graph: `Result(Member(Own(Cart), "total"), ...)`.

An audit makes millions of these, so each constructor sets its own slots and calls no other.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import auto
from typing import Final

from scoring.common.classes import Numbered, record
from scoring.facts.origin import DEPENDENCY, MOCK, PRODUCT, UNKNOWN, WRITTEN, Origin
from scoring.facts.site import Site
from scoring.repository.modules import Definition
from scoring.repository.repository import Repository
from scoring.syntax.nodes import Container, Node
from scoring.syntax.operators import Operator

NOT_CONSTANT: Final = object()
_PATH_LIMIT = 200


class Sort(Numbered):
    """What a library's documentation says of a value."""

    NULLABLE = auto()  # an element or null, never undefined
    LOCATOR = auto()
    GENERATOR = auto()
    LIST = auto()  # true even when empty
    METHOD = auto()
    NEVER_NULL = auto()
    ALWAYS_THERE = auto()  # never null, and true as well
    CONTAINER = auto()  # what a component is rendered into, which is there whatever it shows
    WRAPPER = auto()  # an object, even where its query found nothing
    IN_PLACE = auto()  # the nothing that a method gives after changing its object
    REORDERED = auto()  # the very list that a method has just changed
    ANSWER = auto()  # a yes or a no, from a call that does nothing else
    COUNT = auto()  # never negative
    ANSWERS = auto()  # a list of booleans
    CAUGHT = auto()  # an error, in its handler
    ERROR_CATCHER = auto()  # checks nothing until a block is run inside it
    CALL_COUNT = auto()  # whether, or how often, a mock was called
    CALL_LIST = auto()


class Value:
    __slots__ = ("definition", "name", "origin", "package", "path", "sort")

    def __init__(self, origin: Origin = WRITTEN, path: str = "", package: str | None = None) -> None:
        self.origin = origin
        self.path = path  # how it was reached, such as `supertest().get().expect`
        self.name = path.rpartition(".")[2]
        self.package = package  # the dependency at the start of that path; empty for the language
        self.sort: Sort | None = None
        self.definition: Definition | None = None  # the product's declaration of it

    def rename(self, name: str) -> None:
        self.path = self.name = name

    def parts(self) -> Sequence["Value"]:
        return ()

    def literals(self) -> list[object]:
        """Those that it was made from, or that its code holds."""
        return [value.value for value in ancestry(self) if type(value) is Literal]


class Unknown(Value):
    __slots__ = ("specifier",)

    def __init__(self, path: str = "", origin: Origin = UNKNOWN, specifier: str = "") -> None:
        Value.__init__(self, origin, path)
        self.specifier = specifier  # of the import that led nowhere


class External(Value):
    """Something that a dependency or the language declares."""

    __slots__ = ()

    def __init__(self, path: str, package: str | None, origin: Origin = DEPENDENCY) -> None:
        self.origin, self.path, self.package = origin, path, package
        self.name = path.rpartition(".")[2]
        self.sort = self.definition = None


class Literal(Value):
    __slots__ = ("value",)

    def __init__(self, value: object) -> None:
        self.value = value
        self.origin = WRITTEN
        self.path = self.name = ""
        self.package = self.sort = self.definition = None


class Collection(Value):
    """A list, tuple, set or map that the test wrote. Once `touched`, other code may have changed it."""

    __slots__ = ("complete", "container", "entries", "items", "touched")

    def __init__(self, container: Container, items: list[Value], entries: dict[str, Value], origin: Origin) -> None:
        self.container, self.items, self.entries = container, items, entries
        self.complete, self.touched, self.origin = True, False, origin
        self.path = self.name = ""
        self.package = self.sort = self.definition = None

    @property
    def is_map(self) -> bool:
        return self.container is Container.MAP

    @property
    def is_as_written(self) -> bool:
        return self.complete and not self.touched

    def parts(self) -> Sequence[Value]:
        return [*self.items, *self.entries.values()] if self.entries else self.items


class Own(Value):
    """Something that the product declares."""

    __slots__ = ("reexported",)
    definition: Definition

    def __init__(self, definition: Definition, reexported: bool = False) -> None:
        self.origin, self.path, self.definition = PRODUCT, definition.full_name, definition
        self.name = self.path.rpartition(".")[2]
        self.reexported = reexported  # imported through another file than its own
        self.package = self.sort = None


class Namespace(Value):
    """A whole module of this repository."""

    __slots__ = ("file",)

    def __init__(self, file: str, name: str, origin: Origin) -> None:
        Value.__init__(self, origin, name)
        self.file = file


class Member(Value):
    __slots__ = ("base", "key")

    def __init__(self, base: Value, name: str, origin: Origin, key: Value | None = None) -> None:
        self.base, self.name, self.origin = base, name, origin
        self.key = key  # for `base[key]`
        self.path = f"{base.path[-_PATH_LIMIT:]}.{name}"
        self.package = base.package
        self.sort = self.definition = None

    def parts(self) -> Sequence[Value]:
        return (self.base,) if self.key is None else (self.base, self.key)


class Result(Value):
    """What a call to code that is not followed gave back. Rendering an element is such a call."""

    __slots__ = ("args", "callee", "declared_type", "keywords", "order", "stub")

    def __init__(
        self, callee: Value, args: Sequence[Value], keywords: dict[str, Value], origin: Origin, order: int = 0
    ) -> None:
        self.callee, self.args, self.keywords = callee, args, keywords
        self.origin, self.order, self.package = origin, order, callee.package
        self.path, self.name = callee.path + "()", callee.name + "()"
        self.sort = self.definition = None
        self.stub: Value | None = None  # what a mock was told to return
        self.declared_type: Definition | None = None

    @property
    def instance_of(self) -> Definition | None:
        made_by = self.declared_type or self.callee.definition
        return made_by if made_by is not None and made_by.is_class else None

    def parts(self) -> Sequence[Value]:
        return (self.callee, *self.args, *self.keywords.values())


class Computed(Value):
    """An operator's result."""

    __slots__ = ("node", "operands", "operator")

    def __init__(self, operator: Operator, operands: Sequence[Value], origin: Origin, node: Node | None = None) -> None:
        self.operator, self.operands = operator, operands
        self.origin, self.node = origin, node
        self.path = self.name = ""
        self.package = self.sort = self.definition = None

    def parts(self) -> Sequence[Value]:
        return self.operands


class Mock(Value):
    __slots__ = ("children", "implementation", "once", "parent", "passthrough", "patch", "returns")

    def __init__(self, path: str, origin: Origin = MOCK, parent: "Mock | None" = None) -> None:
        Value.__init__(self, origin, path)
        self.parent = parent
        self.patch: Patch | None = parent.patch if parent else None  # None for one that the test hands over itself
        self.passthrough: bool = parent.passthrough if parent else False  # a spy: the real code still runs
        self.once: tuple[int, ...] = ()  # when a spy was given each single answer; after them it calls through again
        self.children: dict[str, Value] = {}
        self.returns: Value | None = None
        self.implementation: Value | None = None


@record
class Patch:
    """A mock put in the place of something real."""

    name: str
    target: Value  # what was there
    holder: Value  # the object or module that it was a member of
    site: Site
    mock: Mock | None = None
    whole_module: bool = False


def origin_of(values: Iterable[Value]) -> Origin:
    origin = WRITTEN
    for value in values:
        origin |= value.origin
    return origin


def is_computed_by(value: Value, *operators: Operator) -> bool:
    return type(value) is Computed and value.operator in operators


def constant(value: Value, depth: int = 0) -> object:
    """The plain Python value of one that the test spelt out, or NOT_CONSTANT."""
    if type(value) is Literal:
        return value.value
    if type(value) is not Collection or not value.is_as_written or depth > 8:
        return NOT_CONSTANT
    held = [part.value if type(part) is Literal else constant(part, depth + 1) for part in value.parts()]
    if NOT_CONSTANT in held:
        return NOT_CONSTANT
    return dict(zip(value.entries, held, strict=True)) if value.is_map else held


_JOINERS = {Operator.INTERPOLATE: "", Operator.ADD: "", Operator.DIVIDE: "/"}


def string_of(value: Value | None) -> str | None:
    """A string's text, with `{}` for each part that is not known."""
    if type(value) is Literal:
        return value.value if type(value.value) is str else None
    if type(value) is Computed and value.operator in _JOINERS:
        pieces = [string_of(operand) for operand in value.operands]
        if any(piece is not None for piece in pieces):
            return _JOINERS[value.operator].join("{}" if piece is None else piece for piece in pieces)
    return None


def ancestry(*values: Value, limit: int = 300) -> list[Value]:
    """These values and those that they were made from, nearest first."""
    seen, found = set(values), list(values)
    for value in found:
        if type(value) is not Literal:
            if len(found) >= limit:
                return found[: max(limit, len(values))]
            for part in value.parts():
                if part not in seen:
                    seen.add(part)
                    found.append(part)
    return found[: max(limit, len(values))]


_READS_ITS_OPERAND = (Operator.LENGTH, Operator.ITEM, Operator.TYPE_OF)


def chain(value: Value) -> Iterator[Value]:
    """A value, the one that it was read from or returned by, and so on, leaving arguments aside."""
    while True:
        yield value
        if type(value) is Member:
            value = value.base
        elif type(value) is Result:
            value = value.callee
        elif type(value) is Computed and value.operator in _READS_ITS_OPERAND and value.operands:
            value = value.operands[0]
        else:
            return


def class_of(made: Result, repository: Repository) -> Definition | None:
    """Of what a constructor or a factory of the product's gave."""
    maker = made.callee.definition
    return made.instance_of or (maker and repository.class_made_by(maker))
