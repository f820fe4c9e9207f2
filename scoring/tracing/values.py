"""The values that only test code has, and the scopes that hold them."""

from collections.abc import Hashable

from scoring.facts.events import Check
from scoring.facts.origin import CALLABLE, WRITTEN, Origin
from scoring.facts.values import Collection, Computed, External, Literal, Member, Namespace, Own, Value
from scoring.repository.modules import Imported, Module
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import declarations, walk

NOTHING = Literal(n.UNDEFINED)
_OPTIONS = (Operator.EITHER, Operator.OR, Operator.COALESCE)


class Scope:
    __slots__ = ("function", "is_block", "module", "names", "outer_names", "parent", "uncertainty")

    def __init__(
        self, module: Module, parent: "Scope | None" = None, function: n.Function | None = None, uncertainty: int = 0
    ) -> None:
        self.module, self.parent = module, parent
        self.function = function  # the innermost one around it
        self.uncertainty = uncertainty  # how many branches, loops and callbacks deep it began
        self.is_block = False
        self.names: dict[str, Value] = {}
        self.outer_names: tuple[str, ...] = ()

    def inner(self, uncertainty: int = 0, is_block: bool = False) -> "Scope":
        scope = Scope(self.module, self, self.function, uncertainty)
        scope.is_block = is_block
        return scope

    def holder(self, name: str) -> "Scope | None":
        scope: Scope | None = self
        while scope is not None and name not in scope.names:
            scope = scope.parent
        return scope

    @property
    def sees_a_collection(self) -> bool:
        return Collection in map(type, self.names.values()) or bool(self.parent and self.parent.sees_a_collection)

    def imports(self, name: str) -> bool:
        holder = self.holder(name)
        if holder is None or holder.function is None:
            return type(self.module.bindings.get(name)) is Imported
        imports = (node for node in walk(holder.function, into_functions=False) if type(node) is n.Import)
        return any(local == name for node in imports for _, local in node.names)


class Closure(Value):
    __slots__ = ("function", "receiver", "scope", "wrapped")

    def __init__(self, function: n.Function, scope: Scope, receiver: Value | None = None) -> None:
        self.function, self.scope, self.receiver = function, scope, receiver
        self.origin, self.path, self.name = CALLABLE, function.name, function.name
        self.package = self.sort = self.definition = None
        self.wrapped = False  # by a decorator that may change what it returns

    def bound_to(self, receiver: Value | None) -> "Closure":
        bound = Closure(self.function, self.scope, receiver)
        bound.origin, bound.path, bound.name, bound.wrapped = self.origin, self.path, self.name, self.wrapped
        return bound

    def literals(self) -> list[object]:
        return [node.value for node in walk(self.function.code.body) if type(node) is n.Literal]


class LocalClass(Value):
    __slots__ = ("bases", "declared", "foreign_bases", "is_suite", "local_classes", "members", "node", "scope")

    def __init__(self, node: n.Class, scope: Scope, bases: list[Value], origin: Origin) -> None:
        Value.__init__(self, origin, node.name)
        self.node, self.scope, self.bases = node, scope, bases
        self.declared = dict(declarations(node.body.statements))
        self.members: dict[str, Value] = {}
        self.is_suite = False
        order: list[Value] = [self]
        for base in bases:
            inherited = [*base.local_classes, *base.foreign_bases] if isinstance(base, LocalClass) else [base]
            order = [known for known in order if known not in inherited] + inherited
        # Itself and its bases, in the order in which members are looked up.
        self.local_classes: list[LocalClass] = [known for known in order if isinstance(known, LocalClass)]
        self.foreign_bases: list[Value] = [known for known in order if not isinstance(known, LocalClass)]

    def declarer_of(self, name: str) -> "LocalClass | None":
        for holder in self.local_classes:
            if name in holder.declared:
                return holder
        return None

    def parts(self) -> tuple[Value, ...]:
        return () if self.is_suite else (*self.bases, *self.members.values())


class Instance(Value):
    __slots__ = ("fields", "is_suite", "of", "touched")

    def __init__(self, of: LocalClass, path: str, origin: Origin, is_suite: bool = False) -> None:
        Value.__init__(self, origin, path)
        self.of = of
        self.is_suite = is_suite  # a test's own `self`
        self.fields: dict[str, Value] = {}
        self.touched = False

    def parts(self) -> tuple[Value, ...]:
        return () if self.is_suite else (self.of, *self.fields.values())


class Promise(Value):
    """Its checks count only if someone waits for it."""

    __slots__ = ("checks", "is_awaited", "is_continuation", "value")

    def __init__(self, value: Value, checks: list[Check], like: Value) -> None:
        self.value, self.checks, self.is_continuation, self.is_awaited = value, checks, False, False
        self.origin, self.path, self.name, self.package = like.origin, like.path, like.name, like.package
        self.sort = self.definition = None

    def parts(self) -> tuple[Value, ...]:
        return (self.value,)


class Invocation:
    """A call that is about to be made."""

    __slots__ = ("args", "callee", "keywords", "node", "nodes", "spread")

    def __init__(
        self, callee: Value, args: list[Value], keywords: dict[str, Value], node: Node, spread: Value | None = None
    ) -> None:
        self.callee, self.args, self.keywords, self.node = callee, args, keywords, node
        self.spread = spread  # stands for arguments that cannot be counted
        self.nodes: n.Nodes = ()  # of `args`, where they are known

    def of(self, callee: Value) -> "Invocation":
        """The same arguments for another function."""
        call = Invocation(callee, self.args, self.keywords, self.node, self.spread)
        call.nodes = self.nodes
        return call

    def argument(self, position: int, keyword: str = "") -> Value | None:
        return self.args[position] if position < len(self.args) else self.keywords.get(keyword)

    def node_of(self, position: int) -> Node | None:
        return self.nodes[position] if position < len(self.nodes) else None


def computed(operator: Operator, *operands: Value, origin: Origin = WRITTEN, node: Node | None = None) -> Computed:
    for operand in operands:
        origin |= operand.origin
    return Computed(operator, operands, origin, node)


def item_of(*wholes: Value, origin: Origin = WRITTEN) -> Computed:
    return computed(Operator.ITEM, *wholes, origin=origin)


def unsure(value: Value, origin: Origin = WRITTEN) -> Computed:
    """The value, unless something with that origin has put another in its place."""
    return Computed(Operator.EITHER, (value,), value.origin | origin)


def either(*options: Value) -> Value:
    distinct = options if len(options) == 1 else tuple(dict.fromkeys(options))
    return distinct[0] if len(distinct) == 1 else computed(Operator.EITHER, *distinct)


def settled(value: Value) -> Value:
    if type(value) is not Promise:
        return value
    value.is_awaited = True
    return value.value


def likeliest(value: Value) -> Value:
    """Of `x or None`, the x: nobody calls the other or reads its members."""
    if type(value) is Computed and value.operator in _OPTIONS:
        real = [option for option in map(likeliest, value.operands) if type(option) is not Literal]
        if len(real) == 1 and type(real[0]) is not Collection:
            return real[0]
    return value


def identity(value: Value) -> Hashable:
    """Equal for two reads of the same thing."""
    if type(value) is Member:
        return identity(value.base), value.name
    if type(value) is Own:
        return value.definition
    if type(value) is Namespace:
        return value.file
    return value.path if type(value) is External else value
