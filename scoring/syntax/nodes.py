"""One tree for all languages. What a front end does not lower to these nodes stays in the tree as `Unlowered`."""

from collections import abc
from dataclasses import dataclass
from typing import Final, TypeAlias

from scoring.common.classes import Spelt, lazy, record
from scoring.syntax.operators import Operator

Nodes: TypeAlias = "abc.Sequence[Node]"

EXPORT: Final = "export "  # prefixes a name that only importers see
DEFAULT_EXPORT: Final = "default"
WHOLE_EXPORT: Final = "export ="  # a module that is one value
EVERYTHING: Final = "*"  # as an imported name, the whole module; as a local one, each name that it has
EXTENSION: Final = "methods of "  # prefixes the name of a class that only adds to one that is declared apart
ADDRESS: Final = "address of"  # the symbol of `&value`
SETTER: Final = "set "  # prefixes the name under which a class declares a setter


@dataclass(frozen=True, repr=False)
class Marker:
    """A literal that Python has no value for."""

    text: str

    def __repr__(self) -> str:
        return self.text


UNDEFINED: Final = Marker("undefined")


class Container(Spelt):
    LIST = "list"
    TUPLE = "tuple"
    SET = "set"
    MAP = "map"


class Binding(Spelt):
    """Where an assignment puts its name."""

    EXISTING = ""
    BLOCK = "let"
    FUNCTION = "var"
    HOISTED = "hoisted"
    FIELD = "field"  # on each instance of the class


class Receiver(Spelt):
    """What a function is given besides its arguments."""

    NONE = ""
    OWNER = "owner"  # the object that it was read from
    GETTER = "getter"  # the same, and reading it calls it


@record
class Node:
    start: int
    end: int

    def children(self) -> Nodes:
        return ()


@record
class Nothing(Node):
    """A part that the source leaves out."""


@record
class Literal(Node):
    value: object


@record
class Name(Node):
    name: str


@record
class Member(Node):
    base: Node
    name: str

    def children(self) -> Nodes:
        return (self.base,)


@record
class Index(Node):
    base: Node
    key: Node

    def children(self) -> Nodes:
        return self.base, self.key


@record
class Call(Node):
    callee: Node
    arguments: list[Node]  # a keyword argument is a Pair
    is_new: bool = False
    type_arguments: str | None = None

    def children(self) -> Nodes:
        return self.callee, *self.arguments


@record
class Pair(Node):
    key: str  # empty when it is computed
    value: Node
    computed_key: Node | None = None

    def children(self) -> Nodes:
        return (self.value,) if self.computed_key is None else (self.value, self.computed_key)


@record
class Wrapper(Node):
    """A node around one value."""

    value: Node

    def children(self) -> Nodes:
        return (self.value,)


@record
class Spread(Wrapper):
    of_keywords: bool = False


@record
class Await(Wrapper): ...


@record
class Cast(Wrapper):
    type: str


@record
class Defer(Wrapper):
    """Its statement runs when the function around it ends."""


@record
class Operation(Node):
    operator: Operator
    symbol: str
    operands: list[Node]

    def children(self) -> Nodes:
        return self.operands


@record
class Sequence(Node):
    container: Container
    items: list[Node]

    def children(self) -> Nodes:
        return self.items


@record
class Mapping(Node):
    entries: list[Pair | Spread]
    is_enum: bool = False

    def children(self) -> Nodes:
        return self.entries


@record
class Default(Node):
    target: Node
    value: Node

    def children(self) -> Nodes:
        return self.target, self.value


@record
class Element(Node):
    tag: Node
    props: Mapping
    content: list[Node]

    def children(self) -> Nodes:
        return self.tag, self.props, *self.content


@record
class Comprehension(Node):
    builds: str
    result: Node
    clauses: list[Node]  # Loops without a body, and conditions
    is_lazy: bool

    def children(self) -> Nodes:
        return self.result, *self.clauses


@record
class Opaque(Node):
    """Syntax that a front end knows to do nothing but evaluate its parts."""

    label: str
    parts: list[Node]
    declared_type: str | None = None

    def children(self) -> Nodes:
        return self.parts


@record
class Unlowered(Opaque):
    """Syntax that a front end does not know. It may do anything."""


@record
class Assign(Node):
    binding: Binding
    target: Node
    value: Node | None
    annotation: str | None = None  # a type; for a class's member in some languages, its visibility

    def children(self) -> Nodes:
        return (self.target,) if self.value is None else (self.target, self.value)


@record
class Block(Node):
    statements: list[Node]  # a bare expression is one
    is_scope: bool = False

    def children(self) -> Nodes:
        return self.statements


@record
class Keyword(Node):
    """A word with the values that follow it."""

    values: list[Node]

    @property
    def value(self) -> Node | None:
        return self.values[0] if self.values else None

    def children(self) -> Nodes:
        return self.values


class Return(Keyword):
    __slots__ = ()


class Raise(Keyword):
    __slots__ = ()


class Yield(Keyword):
    __slots__ = ()


class Outer(Keyword):
    """Its names belong to an enclosing scope."""

    __slots__ = ()


class Assert(Keyword):
    __slots__ = ()

    @property
    def message(self) -> Node | None:
        return self.values[1] if len(self.values) > 1 else None


@record
class Jump(Node):
    word: str


@record
class If(Node):
    condition: Node
    then: Block
    otherwise: Block

    def children(self) -> Nodes:
        return self.condition, self.then, self.otherwise


@record
class Loop(Node):
    word: str
    target: Node
    source: Node  # what it goes through, or its condition
    body: Block

    def children(self) -> Nodes:
        return self.target, self.source, self.body


@record
class Handler(Node):
    types: list[Node]
    target: Node
    body: Block

    def children(self) -> Nodes:
        return *self.types, self.target, self.body


@record
class Try(Node):
    body: Block
    otherwise: Block
    final: Block
    handlers: list[Handler]

    def children(self) -> Nodes:
        return self.body, self.otherwise, self.final, *self.handlers


@record
class Managed(Node):
    manager: Node
    target: Node

    def children(self) -> Nodes:
        return self.manager, self.target


@record
class With(Node):
    body: Block
    items: list[Managed]

    def children(self) -> Nodes:
        return self.body, *self.items


@record
class Import(Node):
    module: str
    names: tuple[tuple[str, str], ...]  # imported, local
    loads: str = ""  # where that is a submodule of the module that it binds


@record
class Code:
    """The inside of a function."""

    parameters: list[Node]
    body: Block
    parameter_types: str | None = None
    docstring: str = ""
    result_type: str = ""  # as written


class Function(Node):
    """Its inside is lowered on first use, since most are never read."""

    overloads: abc.Sequence["Function"] = ()  # all those of its name, where a language keeps several
    returns: abc.Sequence[str] = ()  # the dotted names of its results' types, where a language declares them

    def __init__(self, start: int, end: int, name: str, load: abc.Callable[[], Code]) -> None:
        self.start, self.end, self.name, self.load = start, end, name, load
        self.is_async = self.is_broken = False
        self.receiver = Receiver.NONE
        self.decorators: list[Node] = []

    def taking(self, count: int) -> "Function":
        """The overload for so many arguments. Where that does not tell them apart, the first of them."""
        return next((other for other in self.overloads if len(other.parameters) == count), self)

    @lazy
    def code(self) -> Code:
        code = self.load()
        del self.load  # it holds the parser's tree
        return code

    @property
    def parameters(self) -> list[Node]:
        return self.code.parameters

    @property
    def body(self) -> list[Node]:
        return self.code.body.statements

    def children(self) -> Nodes:
        return *self.code.parameters, self.code.body


class Class(Node):
    """Its body is lowered on first use too."""

    def __init__(self, start: int, end: int, name: str, bases: list[Node], load: abc.Callable[[], Block]) -> None:
        self.start, self.end, self.name, self.bases, self._load = start, end, name, bases, load
        self.decorators: list[Node] = []
        self.is_partial = False  # it has code that its lowered body lacks
        self.decorates_members = False  # where its lowered body lacks those decorators

    @lazy
    def body(self) -> Block:
        body = self._load()
        del self._load
        return body

    def children(self) -> Nodes:
        return *self.bases, self.body, *self.decorators
