"""Questions about a piece of the tree."""

from collections.abc import Iterable, Iterator

from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node


def walk(*roots: Node, into_functions: bool = True) -> Iterator[Node]:
    """In source order. A function among the roots is always entered."""
    stack = list(reversed(roots))
    while stack:
        node = stack.pop()
        yield node
        kind = type(node)
        if kind is not n.Name and kind is not n.Literal and (into_functions or kind is not n.Function or node in roots):
            stack += node.children()[::-1]


def holds(root: Node, *kinds: type[Node]) -> bool:
    return any(isinstance(node, kinds) for node in walk(root))


def spans(outer: Node, inner: Node) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def pointee(node: Node) -> Node:
    """Less the `&` before it."""
    return node.operands[0] if type(node) is n.Operation and node.symbol == n.ADDRESS else node


def dotted(node: Node) -> str:
    """`a.b.c` for a chain of members and calls, with an empty head when it does not start at a name."""
    tail = ""
    while True:
        if type(node) is n.Member:
            tail = f".{node.name}{tail}"
            node = node.base
        elif type(node) is n.Name:
            return node.name + tail
        elif type(node) is n.Call:
            node = node.callee
        elif isinstance(node, n.Cast | n.Await):
            node = node.value
        else:
            return tail


def name_of(node: Node | None) -> str:
    """A variable's name, and the empty string for any other node."""
    return node.name if type(node) is n.Name else ""


def last_name(node: Node | None) -> str:
    """`b` for both `b` and `a.b`."""
    return node.name if type(node) is n.Name or type(node) is n.Member else ""


def literal_of(node: Node | None) -> object:
    return node.value if type(node) is n.Literal else None


def string_in(node: Node | None) -> str | None:
    return node.value if type(node) is n.Literal and isinstance(node.value, str) else None


def is_plain_return(statement: Node) -> bool:
    """`if (true) return;` is one too. It is written where the compiler refuses code that is never reached."""
    if type(statement) is n.If and literal_of(statement.condition) is True:
        return [type(one) for one in statement.then.statements] == [n.Return]
    return type(statement) is n.Return


def uncast(node: Node) -> Node:
    while type(node) is n.Cast:
        node = node.value
    return node


def arguments_of(node: Node | None) -> list[Node]:
    """Empty for anything but a call."""
    return node.arguments if type(node) is n.Call else []


def keywords_of(node: Node) -> dict[str, Node]:
    return {argument.key: argument.value for argument in arguments_of(node) if type(argument) is n.Pair}


def unkeyed(node: Node) -> Node:
    return node.value if type(node) is n.Pair else node


def bound_names(*patterns: Node) -> Iterator[str]:
    for pattern in patterns:
        if type(pattern) is n.Name:
            yield pattern.name
        elif isinstance(pattern, n.Default):
            yield from bound_names(pattern.target)
        elif isinstance(pattern, n.Pair | n.Spread | n.Cast):
            yield from bound_names(pattern.value)
        elif isinstance(pattern, n.Sequence | n.Mapping):
            yield from bound_names(*pattern.children())


def declared_names(function: n.Function) -> list[str]:
    """A function's parameters and locals, in the order in which they first appear."""
    targets, outer = list(function.parameters), set[str]()
    for node in walk(function, into_functions=False):
        if isinstance(node, _BINDING) and (type(node) is not n.Assign or node.binding is not n.Binding.EXISTING):
            targets.append(node.target)
        elif type(node) is n.Outer:
            outer.update(bound_names(*node.values))
    return [name for name in dict.fromkeys(bound_names(*targets)) if name not in outer]


_BINDING = (n.Assign, n.Loop, n.Handler, n.Managed)


def declarations(statements: Iterable[Node]) -> list[tuple[str, n.Assign]]:
    """The names that a class or module body assigns, those under a condition included."""
    found = []
    for node in statements:
        if type(node) is n.Assign:
            if type(node.target) is n.Name:
                found.append((node.target.name, node))
        elif isinstance(node, n.If | n.Try | n.With | n.Block):
            found += declarations(node.children())
    return found
