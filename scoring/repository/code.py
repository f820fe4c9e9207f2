"""What a piece of product code does. It is summarised from its own text, never followed step by step."""

from collections.abc import Callable
from dataclasses import field
from enum import auto
from typing import Any

from scoring.common.classes import Numbered, lazy, record
from scoring.repository.modules import Definition, Module
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import ARITHMETIC_SYMBOLS, CHOOSING
from scoring.syntax.queries import bound_names, dotted, name_of, walk

_LONGEST_EXIT = 4  # statements


class CodeKind(Numbered):
    FUNCTION = auto()
    COMPONENT = auto()
    CLASS = auto()
    CONSTANT = auto()  # spelt out in literals
    VALUE = auto()
    UNKNOWN = auto()


class Branch:
    """An `if` or a handler that ends in `raise` or `return`, with the names and literals of its condition and body."""

    def __init__(self, module: Module, at: Node, telling: list[Node]) -> None:
        self._module, self._at, self._telling = module, at, telling

    @property
    def line(self) -> int:
        return self._module.source.line_of(self._at.start)

    @lazy
    def names(self) -> list[str]:
        return [part.name for part in walk(*self._telling) if type(part) is n.Name or type(part) is n.Member]

    @lazy
    def literals(self) -> list[object]:
        return [part.value for part in walk(*self._telling) if type(part) is n.Literal]


@record
class CodeFacts:
    kind: CodeKind
    parameters: tuple[str, ...] = ()
    returns_value: bool = False
    statements: int = 0
    branches: int = 0
    loops: int = 0
    handlers: int = 0
    raises: int = 0
    asserts: int = 0
    arithmetic: int = 0
    names: dict[str, None] = field(default_factory=dict)  # variables, members and keys, as written
    literals: list[object] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)  # dotted, with `self` for the receiver
    references: list[str] = field(default_factory=list)  # dotted; `Repository.references` follows them
    decorators: list[str] = field(default_factory=list)
    exits: list[Branch] = field(default_factory=list)
    renders: list[str] = field(default_factory=list)  # components and tags
    props: list[str] = field(default_factory=list)  # those that it sets on what it renders


def own_path(node: Node, module: Module) -> str:
    path = dotted(node)
    head, dot, rest = path.partition(".")
    return f"self{dot}{rest}" if head in module.language.receivers else path


def summarise(definition: Definition) -> CodeFacts:
    """A class is summarised without its methods, other than the constructor: each is a definition of its own."""
    node = definition.node or definition.statement
    if node is None or definition.module is None:
        return CodeFacts(CodeKind.UNKNOWN)
    try:
        return _Reader(definition.module).read(node)
    except RecursionError:
        return CodeFacts(CodeKind.UNKNOWN)


def _is_spelt_out(node: Node) -> bool:
    return all(
        isinstance(part, n.Literal | n.Sequence | n.Mapping | n.Pair | n.Cast)
        or (type(part) is n.Operation and part.symbol in ARITHMETIC_SYMBOLS)
        for part in walk(node)
    )


class _Reader:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.facts = CodeFacts(CodeKind.VALUE)
        self.references: dict[str, None] = {}
        self.inner_function_end = 0

    def read(self, node: Node) -> CodeFacts:
        facts, roots, decorators = self.facts, [node], []
        if type(node) is n.Function:
            facts.kind, roots, decorators = CodeKind.FUNCTION, list(node.children()), node.decorators
            receivers = self.module.language.receivers
            facts.parameters = tuple(name for name in bound_names(*node.parameters) if name not in receivers)
        elif type(node) is n.Class:
            facts.kind, decorators = CodeKind.CLASS, node.decorators
            roots = [*node.bases, *filter(self._belongs_to_class, node.body.statements)]
        elif _is_spelt_out(self.module.unfrozen(node)):
            facts.kind = CodeKind.CONSTANT
        facts.decorators = [own_path(decorator, self.module) for decorator in decorators]
        self._count([*roots, *decorators])
        facts.references = [path for path in self.references if path.partition(".")[0] not in facts.parameters]
        if facts.renders and facts.kind in (CodeKind.FUNCTION, CodeKind.VALUE):
            facts.kind = CodeKind.COMPONENT
        return facts

    def _belongs_to_class(self, member: Node) -> bool:
        if type(member) is not n.Assign or type(member.value) is not n.Function:
            return True
        return name_of(member.target) in self.module.language.constructors

    def _count(self, stack: list[Node]) -> None:
        names, references, literals = self.facts.names, self.references, self.facts.literals
        stack.reverse()
        while stack:
            node = stack.pop()
            if type(node) is n.Name:
                names[node.name] = references[node.name] = None
            elif type(node) is n.Literal:
                literals.append(node.value)
            elif type(node) is n.Member:
                base: Node = node
                while type(base) is n.Member:
                    names[base.name], base = None, base.base
                if type(base) is n.Name:
                    names[base.name] = references[own_path(node, self.module)] = None
                else:
                    stack.append(base)
            else:
                if note := _NOTES.get(type(node)):
                    note(self, node)
                stack += node.children()[::-1]

    def call(self, node: n.Call) -> None:
        self.facts.calls.append(own_path(node.callee, self.module))

    def pair(self, node: n.Pair) -> None:
        self.facts.names[node.key] = None

    def block(self, node: n.Block) -> None:
        self.facts.statements += len(node.statements)

    def operation(self, node: n.Operation) -> None:
        self.facts.branches += node.operator in CHOOSING
        self.facts.arithmetic += node.symbol in ARITHMETIC_SYMBOLS

    def branch(self, node: n.If) -> None:
        self.facts.branches += 1
        self._exit([node.condition], node.then.statements, node)

    def handler(self, node: n.Handler) -> None:
        self.facts.handlers += 1
        self._exit(node.types, node.body.statements, node)

    def element(self, node: n.Element) -> None:
        self.facts.renders.append(
            str(node.tag.value) if type(node.tag) is n.Literal else own_path(node.tag, self.module)
        )
        self.facts.props += [prop.key for prop in node.props.entries if type(prop) is n.Pair]

    def returned(self, node: n.Return) -> None:
        if node.values and node.start >= self.inner_function_end and self.facts.kind is CodeKind.FUNCTION:
            self.facts.returns_value = True

    def function(self, node: n.Function) -> None:
        self.inner_function_end = max(self.inner_function_end, node.end)

    def _exit(self, conditions: list[Node], body: list[Node], at: Node) -> None:
        if 0 < len(body) <= _LONGEST_EXIT and isinstance(body[-1], n.Raise | n.Return):
            self.facts.exits.append(Branch(self.module, at, [*conditions, body[-1]]))


def _counter(name: str) -> Callable[[_Reader, Node], None]:
    return lambda reader, _: setattr(reader.facts, name, getattr(reader.facts, name) + 1)


_NOTES: dict[type[Node], Callable[[_Reader, Any], None]] = {
    n.Assert: _counter("asserts"),
    n.Block: _Reader.block,
    n.Call: _Reader.call,
    n.Element: _Reader.element,
    n.Function: _Reader.function,
    n.Handler: _Reader.handler,
    n.If: _Reader.branch,
    n.Loop: _counter("loops"),
    n.Operation: _Reader.operation,
    n.Pair: _Reader.pair,
    n.Raise: _counter("raises"),
    n.Return: _Reader.returned,
}
