"""Methods that are put on a function's prototype, as the class that they make of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from scoring.syntax import nodes as n
from scoring.syntax.nodes import Binding, Node
from scoring.syntax.queries import dotted, last_name
from scoring.syntax.source import Parsed

_PROTOTYPE = ".prototype"


def classes_of_prototypes(parsed: Parsed) -> list[Node]:
    if _PROTOTYPE.encode() not in parsed.source.data:
        return []
    methods, bases = defaultdict[str, list[Node]](list), defaultdict[str, list[Node]](list)
    for statement in parsed.statements:
        for owner, method in _methods(statement):
            methods[owner].append(method)
        for owner, base in _bases(statement):
            bases[owner].append(base)
    return [_class(owner, bases[owner], own) for owner, own in methods.items()]


def _class(name: str, bases: list[Node], methods: list[Node]) -> Node:
    start, end = methods[0].start, methods[-1].end
    cls = n.Class(start, end, name, bases, lambda: n.Block(start, end, methods))
    cls.is_partial = True  # its constructor stands apart
    return _bound(n.EXTENSION + name, cls, cls)


def _bound(name: str, value: Node, at: Node) -> Node:
    return n.Assign(at.start, at.end, Binding.BLOCK, n.Name(at.start, at.end, name), value)


def _owner_of(prototype: Node) -> str:
    """`Cart` for `Cart.prototype`, and nothing for any other node."""
    owner, found, rest = dotted(prototype).partition(_PROTOTYPE) if type(prototype) is n.Member else ("", "", "")
    return owner if found and not rest and owner.isidentifier() else ""


def _methods(statement: Node) -> Iterator[tuple[str, Node]]:
    """`Cart.prototype.add = …`, `Cart.prototype = { … }` or `Object.assign(Cart.prototype, { … })`"""
    holder, *given = _parts(statement) or [statement]
    if type(holder) is n.Member and (owner := _owner_of(holder.base)) and type(given[0]) is n.Function:
        yield owner, _bound(holder.name, given[0], statement)
    elif owner := _owner_of(holder):
        entries = (entry for table in given if type(table) is n.Mapping for entry in table.entries)
        methods = (one for one in entries if type(one) is n.Pair and type(one.value) is n.Function)
        yield from ((owner, _bound(one.key, one.value, one)) for one in methods)


def _parts(statement: Node) -> Sequence[Node]:
    """What it adds to, and then what it adds."""
    if type(statement) is n.Assign and statement.value is not None:
        return statement.target, statement.value
    is_merge = type(statement) is n.Call and last_name(statement.callee) in ("assign", "extend")
    return statement.arguments if type(statement) is n.Call and is_merge and statement.arguments[1:] else ()


def _bases(statement: Node) -> Iterator[tuple[str, Node]]:
    """`inherits(Cart, Base)` or `Cart.prototype = Object.create(Base.prototype)`"""
    if type(statement) is n.Call and last_name(statement.callee) == "inherits" and len(statement.arguments) == 2:
        yield dotted(statement.arguments[0]), statement.arguments[1]
    elif type(statement) is n.Assign and type(made := statement.value) is n.Call and dotted(made) == "Object.create":
        bases = (one.base for one in made.arguments[:1] if type(one) is n.Member and _owner_of(one))
        yield from ((_owner_of(statement.target), base) for base in bases)
