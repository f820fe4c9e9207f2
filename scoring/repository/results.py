"""What a function of the product can give back, or hand on, as far as its own text shows."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from enum import Enum, auto

from scoring.common.words import word_set
from scoring.repository.modules import Definition
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import ARITHMETIC_SYMBOLS, COMPARING, Operator
from scoring.syntax.queries import (
    bound_names,
    dotted,
    holds,
    keywords_of,
    last_name,
    literal_of,
    name_of,
    pointee,
    uncast,
    unkeyed,
    walk,
)

_MOST_HOPS = 3
_A_RECORD = 3  # keyword arguments
_ONE_TYPE = re.compile(r"(Promise<)?(\w+\.)*(?P<name>\w+)(\[[^|]*\]|<[^|]*>)?(?(1)>)", re.S)
_LEAVES_ROOM = re.compile(
    r"Optional|Union|Any|any|unknown|object|None|null|void|undefined|Promise|Maybe\w*|Nullable"
    r"|ReactNode|infer"
)


class Kind(Enum):
    """What a value is, as far as its code shows."""

    UNKNOWN = auto()
    NOTHING = auto()
    ANSWER = auto()
    NUMBER = auto()
    TEXT = auto()
    LIST = auto()
    MAP = auto()
    OBJECT = auto()
    SOMETHING = auto()  # any but nothing


def _by_name(**names: str) -> dict[str, Kind]:
    return {name: Kind[kind] for kind, listed in names.items() for name in listed.split()}


_OF_TYPES = _by_name(
    ANSWER="bool boolean Boolean",
    NUMBER="int float number Number",
    TEXT="str string String",
    LIST="list List Array",
    MAP="dict Dict Record",
)
# What the languages' own functions and methods make.
_OF_CALLS = _OF_TYPES | _by_name(
    ANSWER="isinstance hasattr any all startswith endswith includes startsWith endsWith isArray",
    NUMBER="len round abs sum floor ceil",
    TEXT="strip lower upper dumps trim toFixed toString toLowerCase toUpperCase",
    LIST="sorted split",
)
_ONLY_LOOK = _OF_CALLS.keys() | word_set("tuple zip enumerate range min max keys values items entries every some")
_DEEPEST_LOOK = 2  # calls
_OF_LITERALS = {bool: Kind.ANSWER, int: Kind.NUMBER, float: Kind.NUMBER, str: Kind.TEXT}


def returned(function: n.Function) -> list[Node]:
    """The value of each of its own `return`s."""
    found = (node for node in walk(function, into_functions=False) if type(node) is n.Return)
    return [uncast(node.value) if node.value else n.Nothing(node.start, node.end) for node in found]


def results_of(function: n.Function) -> list[Node]:
    """The same, with all that a local variable is given in its place."""
    return [value for node in returned(function) for value in _values_of(node, function)]


def called_for_its_results(function: n.Function) -> set[str]:
    """What it calls to make each thing that it gives. Empty unless all come straight from calls."""
    results = list(map(pointee, results_of(function)))
    is_direct = all(type(node) is n.Call and not holds(node.callee, n.Call) for node in results)
    return set(map(dotted, results)) if is_direct else set()


def plain_function(definition: Definition | None) -> n.Function | None:
    """One with no decorator that could change what it gives."""
    node = definition and definition.node
    if type(node) is not n.Function:
        return None
    wrappers = [one for one in node.decorators if name_of(one) not in ("staticmethod", "classmethod")]
    return node if len(wrappers) <= (node.receiver is n.Receiver.GETTER) else None


def declared_result(function: n.Function) -> str:
    """The one type that it says it gives, less its arguments. Empty where that leaves room for another, or for none."""
    match = _ONE_TYPE.fullmatch(re.sub(r"\w+\[\]", "Array", function.code.result_type.strip("'\"")))
    return "" if not match or len(match["name"]) < 3 or _LEAVES_ROOM.fullmatch(match["name"]) else match["name"]


def kind_named(type_name: str) -> Kind:
    return _OF_TYPES.get(type_name, Kind.UNKNOWN)


def result_kinds(function: n.Function) -> set[Kind]:
    """Its declared type speaks for the results that its code does not show."""
    if any(type(node) is n.Yield for node in walk(function, into_functions=False)):
        return {Kind.OBJECT}
    declared = declared_result(function)
    kinds = {kind for node in returned(function) for kind in _kinds(node, function)}
    if declared and Kind.NOTHING not in kinds:
        shown: set[Kind] = {Kind.SOMETHING if kind is Kind.UNKNOWN else kind for kind in kinds}
        return {_OF_TYPES[declared]} if declared in _OF_TYPES else shown or {Kind.UNKNOWN}
    return kinds if _always_leaves(function.body) else kinds | {Kind.NOTHING}


def _always_leaves(body: Sequence[Node]) -> bool:
    last = body[-1] if body else None
    if type(last) is n.If:
        return _always_leaves(last.then.statements) and _always_leaves(last.otherwise.statements)
    if type(last) is n.Try:
        return all(_always_leaves(block.statements) for block in (last.body, *(one.body for one in last.handlers)))
    if isinstance(last, n.With | n.Block):
        return _always_leaves(last.statements if isinstance(last, n.Block) else last.body.statements)
    return isinstance(last, n.Return | n.Raise)


def _kinds(node: Node, function: n.Function, hops: int = _MOST_HOPS) -> set[Kind]:
    options = _assigned(function, node.name) if type(node) is n.Name and hops else []
    if type(node) is n.Operation and node.operator in (Operator.CONDITIONAL, Operator.AND, Operator.OR):
        options = node.operands[node.operator is Operator.CONDITIONAL :]
    changed = [one for one in options if type(one) is not n.Operation or one.operator is not Operator.UPDATE]
    return {kind for one in changed for kind in _kinds(uncast(one), function, max(hops - 1, 0))} or {_kind(node)}


def _kind(node: Node) -> Kind:
    if isinstance(node, n.Literal | n.Nothing):
        value = literal_of(node)
        return Kind.NOTHING if value is None or value is n.UNDEFINED else _OF_LITERALS.get(type(value), Kind.SOMETHING)
    if type(node) is n.Operation:
        if node.operator in COMPARING or node.operator is Operator.NOT:
            return Kind.ANSWER
        if node.operator is Operator.INTERPOLATE:
            return Kind.TEXT
        return Kind.SOMETHING if node.symbol in ARITHMETIC_SYMBOLS else Kind.UNKNOWN
    if type(node) is n.Call:
        name = last_name(node.callee)
        return _OF_CALLS.get(name, Kind.OBJECT if node.is_new or name[:1].isupper() else Kind.UNKNOWN)
    if type(node) is n.Sequence:
        return Kind.LIST if node.container is n.Container.LIST else Kind.SOMETHING
    if type(node) is n.Comprehension:
        return Kind.LIST if "list" in node.builds else Kind.SOMETHING
    return Kind.MAP if type(node) is n.Mapping else Kind.UNKNOWN


def is_something(node: Node) -> bool:
    return _kind(node) not in (Kind.UNKNOWN, Kind.NOTHING)


def only_answers(code: Definition) -> bool:
    """It gives a yes or a no, and does nothing else."""
    function = plain_function(code)
    return function is not None and result_kinds(function) == {Kind.ANSWER} and _only_looks(code, frozenset())


def _only_looks(code: Definition, callers: frozenset[Definition]) -> bool:
    """So do the methods of its own class that it calls."""
    function, siblings = plain_function(code), code.owner.members if code.owner else {}
    if function is None or code.module is None or code in callers or len(callers) > _DEEPEST_LOOK:
        return False
    for node in walk(function):
        is_call = type(node) is n.Call and last_name(node.callee) not in _ONLY_LOOK
        if type(node) is n.Call and dotted(node.callee).rpartition(".")[0] in code.module.language.receivers:
            sibling = siblings.get(last_name(node.callee))
            is_call = sibling is None or not _only_looks(sibling, callers | {code})
        is_a_write = type(node) is n.Assign and not _declares_a_local(node)
        is_a_write |= type(node) is n.Operation and node.operator is Operator.DELETE
        if is_call or is_a_write or isinstance(node, n.Outer | n.Raise | n.Assert | n.Unlowered):
            return False
    return True


def _declares_a_local(node: n.Assign) -> bool:
    is_an_update = type(node.value) is n.Operation and node.value.operator is Operator.UPDATE  # perhaps in place
    return type(node.target) is n.Name and node.binding is not n.Binding.EXISTING and not is_an_update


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
    is_data = _always(function, lambda node: all(map(_is_data, _values_of(node, function))))
    return is_data and any(_is_worked_out(value, function) for value in results_of(function))


def constant_keys(function: n.Function) -> set[str]:
    """The keys that are spelt out in every record that it gives, where it gives nothing else."""
    results = returned(function)
    if not all(isinstance(node, n.Mapping | n.Name) for node in results):
        return set()
    made = results_of(function)
    keys = [
        {one.key for one in node.entries if type(one) is n.Pair} if type(node) is n.Mapping else set() for node in made
    ]
    return set.intersection(*keys) if keys and _always_leaves(function.body) else set()


def hands_on_its_work(function: n.Function, callee: str) -> bool:
    """It calls a function of this name with something that it worked out, or a record that it put together."""
    calls = [node for node in walk(function) if type(node) is n.Call and last_name(node.callee) == callee]
    if any(len(keywords_of(call)) >= _A_RECORD for call in calls):
        return True
    parts = (part for call in calls for given in call.arguments for part in _behind(unkeyed(given), function))
    return any(_computes(part) or _puts_together(part) for part in parts)


def _puts_together(node: Node) -> bool:
    return (type(node) is n.Mapping and len(node.entries) > 1) or (type(node) is n.Call and bool(node.arguments))


def only_calls_later(function: n.Function, position: int, waits: Callable[[str], object]) -> bool:
    """Each use of the parameter is among the arguments of a call that `waits`, by its name."""
    name = name_of(function.parameters[position]) if position < len(function.parameters) else ""
    waiting = (node for node in walk(function) if type(node) is n.Call and waits(last_name(node.callee)))
    later = {node for call in waiting for node in walk(*call.arguments)}
    uses = [node for node in walk(*function.body) if name and name_of(node) == name]
    return bool(uses) and later.issuperset(uses)


def response_makers(definition: Definition) -> list[str]:
    """The function that each `return` calls. Empty unless all call one, and none says anything like a status."""
    results = returned(definition.node) if type(definition.node) is n.Function else []
    is_plain = all(type(node) is n.Call and not any(map(_may_be_a_status, walk(node))) for node in results)
    return list(map(dotted, results)) if is_plain else []


def _may_be_a_status(node: Node) -> bool:
    name = node.key if type(node) is n.Pair else last_name(node)
    return "status" in name.lower() or literal_of(node) in range(100, 600) or type(node) is n.Spread


def _always(function: n.Function, is_so: Callable[[Node], bool]) -> bool:
    results = returned(function)
    return bool(results) and _always_leaves(function.body) and all(map(is_so, results))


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
