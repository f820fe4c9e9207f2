"""What a function of the product can give back, or hand on, as far as its own text shows."""

import re
from collections.abc import Callable, Collection, Iterator

from scoring.repository.modules import Definition
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import ARITHMETIC_SYMBOLS, COMPARING, Operator
from scoring.syntax.queries import bound_names, dotted, last_name, literal_of, name_of, uncast, unkeyed, walk

_MOST_HOPS = 3
_ONE_TYPE = re.compile(r"(Promise<)?(?P<name>\w+)(\[[^|]*\]|<[^|]*>)?(?(1)>)", re.S)
_LEAVES_ROOM = re.compile(r"Optional|Union|Any|any|unknown|object|None|null|void|undefined|Promise|Maybe\w*|Nullable")


def returned(function: n.Function) -> list[Node]:
    """The value of each of its own `return`s."""
    found = (node for node in walk(function, into_functions=False) if type(node) is n.Return)
    return [uncast(node.value) if node.value else n.Nothing(node.start, node.end) for node in found]


def plain_function(definition: Definition | None) -> n.Function | None:
    """One with no decorator that could change what it gives."""
    node = definition and definition.node
    return node if type(node) is n.Function and len(node.decorators) <= (node.receiver is n.Receiver.GETTER) else None


def declared_result(function: n.Function) -> str:
    """The one type that it says it gives, less its arguments. Empty where that leaves room for another, or for none."""
    match = _ONE_TYPE.fullmatch(re.sub(r"\w+\[\]", "Array", function.code.result_type.strip("'\"")))
    return "" if not match or len(match["name"]) < 3 or _LEAVES_ROOM.fullmatch(match["name"]) else match["name"]


def only_answers(function: n.Function) -> bool:
    """It gives a yes or a no, and does nothing else."""
    is_idle = not any(isinstance(node, n.Call | n.Assign | n.Raise | n.Assert | n.Unlowered) for node in walk(function))
    return is_idle and _always(function, _is_an_answer)


def only_counts(function: n.Function, lengths: Collection[str]) -> bool:
    """What it gives is a length, or a counter that only goes up. `lengths` names the functions and members for one."""

    def counts(node: Node, variable: str = "") -> bool:
        if type(node) is n.Operation:
            steps = [one for one in node.operands if name_of(one) != variable]
            return node.symbol in ("+", "+=", "++") and all(map(counts, steps))
        if type(node) is n.Name:
            values = _assigned(function, node.name) if not variable else []
            return bool(values) and all(counts(value, node.name) for value in values)
        written = literal_of(node)
        return written >= 0 if type(written) is int else _name_read(node) in lengths

    return _always(function, counts) and not all(type(node) is n.Literal for node in returned(function))


def always_works_out(function: n.Function) -> bool:
    """Each thing that it gives is a record, a text or a number, and some of it is worked out."""
    made = [value for node in returned(function) for value in _values_of(node, function)]
    is_data = _always(function, lambda node: all(map(_is_data, _values_of(node, function))))
    return is_data and any(_is_worked_out(value, function) for value in made)


def hands_on_its_work(function: n.Function, callee: str) -> bool:
    """It calls a function of this name with something that it worked out."""
    calls = (node for node in walk(function) if type(node) is n.Call and last_name(node.callee) == callee)
    return any(_is_worked_out(unkeyed(given), function) for call in calls for given in call.arguments)


def response_makers(definition: Definition) -> list[str]:
    """The function that each `return` calls. Empty unless all call one, and none says anything like a status."""
    results = returned(definition.node) if type(definition.node) is n.Function else []
    is_plain = all(type(node) is n.Call and not any(map(_may_be_a_status, walk(node))) for node in results)
    return list(map(dotted, results)) if is_plain else []


def _may_be_a_status(node: Node) -> bool:
    name = node.key if type(node) is n.Pair else last_name(node)
    return "status" in name.lower() or literal_of(node) in range(100, 600) or type(node) is n.Spread


def _always(function: n.Function, holds: Callable[[Node], bool]) -> bool:
    ends_in_return = bool(function.body) and type(function.body[-1]) is n.Return
    return ends_in_return and all(map(holds, returned(function)))


def _is_an_answer(node: Node) -> bool:
    if type(node) is not n.Operation:
        return isinstance(literal_of(node), bool)
    joins = node.operator in (Operator.AND, Operator.OR)
    return all(map(_is_an_answer, node.operands)) if joins else node.operator in (*COMPARING, Operator.NOT)


def _name_read(node: Node) -> str:
    return last_name(node.callee) if type(node) is n.Call else node.name if type(node) is n.Member else ""


def _assigned(function: n.Function, name: str) -> list[Node]:
    """All that a local variable is given; nothing where one of those cannot be told."""
    binders = [
        node
        for node in walk(function)
        if isinstance(node, n.Assign | n.Loop | n.Managed | n.Handler) and name in bound_names(node.target)
    ]
    values = [node.value for node in binders if type(node) is n.Assign and node.value and type(node.target) is n.Name]
    return values if len(values) == len(binders) and name not in bound_names(*function.parameters) else []


def _values_of(node: Node, function: n.Function) -> list[Node]:
    return (type(node) is n.Name and _assigned(function, node.name)) or [node]


def _is_data(node: Node) -> bool:
    if type(node) is n.Call:  # as `round(price * rate)` is
        return any(map(_computes, node.arguments))
    return _computes(node) or (type(node) is n.Mapping and bool(node.entries)) or type(literal_of(node)) in (int, str)


def _computes(node: Node) -> bool:
    return type(node) is n.Operation and (node.symbol in ARITHMETIC_SYMBOLS or node.operator is Operator.INTERPOLATE)


def _is_worked_out(node: Node, function: n.Function) -> bool:
    return any(map(_computes, _behind(node, function)))


def _behind(node: Node, function: n.Function) -> Iterator[Node]:
    """Its parts, and those of the local variables among them."""
    level, seen = [node], set[str]()
    for _ in range(_MOST_HOPS):
        parts = list(walk(*level, into_functions=False))
        yield from parts
        names = set(map(name_of, parts)) - seen - {""}
        seen |= names
        level = [value for name in names for value in _assigned(function, name)]
