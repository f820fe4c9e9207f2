"""The kinds of break. Each is a function of one syntax node, and a row of `OPERATORS`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tree_sitter import Node

from scoring.common.words import word_set, words
from scoring.proof.breaks import grammar as g
from scoring.proof.breaks.spared import is_unobservable, is_wording


@dataclass(frozen=True)
class Swap:
    """`text` takes the place of `span`, which lies in `node`: a whole expression, or a statement that is dropped."""

    node: Node
    text: str
    span: tuple[int, int] | None = None  # all of the node
    telling: bool = True  # False where the break often changes nothing that matters: it only serves to prove a test
    branch: Node | None = None  # the statement or expression whose condition it fixes


Operator = Callable[[Node, g.Dialect], Iterator[Swap]]

_EDGES = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_ARITHMETIC = {"+": "-", "-": "+", "*": "/", "/": "*", "//": "*", "%": "*", "<<": ">>", ">>": "<<"}
_TUNING = re.compile(
    r"\b(time ?out|delay|sleep|wait|interval|ttl|backoff|jitter|buffer|buf|chunk|cached?|maxsize|r?split|maxsplit"
    r"|pool|workers|indent|stacklevel|padding|encoding|verbose|debug|flush|exist ok|parents|recursive|slots|frozen|zip$"
    r"|configurable|enumerable|writable|class name|style)s?\b"
)
_OUT_OF_SIGHT = re.compile(
    r"\b(cached?|cacheable|memo|memoi[sz]ed|verbose|debug)\b"
)  # changes speed or chatter, not results
_LOWER_BOUND = re.compile(r"(.* )?(ge|gte?|min|minimum)( (length|value|items|size|date))?( validator)?")
_UPPER_BOUND = re.compile(r"(.* )?(le|lte?|max|maximum)( (length|value|items|size|date|digits))?( validator)?")
_OF_BUILT_IN_VALUES = word_set(
    "get pop join split rsplit strip lstrip rstrip replace startswith endswith startsWith endsWith format encode "
    "decode setdefault index count find includes indexOf slice substring has map filter reduce forEach some every "
    "sort test match bind call apply then catch"
)
_LOCAL_LIBRARIES = word_set("Object Array Math JSON Number String Promise Reflect Symbol re math os path t typing")
_PLUMBING = word_set(
    "self this cls ctx context options opts config kwargs args logger log signal loop client session conn connection db"
)
_LARGE_TABLE = 6


def _at(node: Node) -> tuple[int, int]:
    return node.start_byte, node.end_byte


def _is_tuning(value: Node) -> bool:
    """A setting such as a time-out, or one of many rows of data, which a test could only repeat."""
    for node in (value, *g.ancestors(value)):
        if node.type.endswith("statement") or node.type in g.FUNCTIONS:
            break
        is_given = value.type in (*g.NUMBERS, *g.BOOLEANS) or node != value
        name = g.callee(node).rpartition(".")[2] if node.type in g.CALLS and is_given else ""
        is_table = node != value and node.type in g.COLLECTIONS and node.named_child_count > _LARGE_TABLE
        if _TUNING.search(f"{words(g.label(node))} {words(name)}") or node.type == "jsx_attribute":
            return True
        if is_table and g.function_around(node) is None:
            return True
    return False


def _is_computed(value: Node) -> bool:
    kind = g.bare(value).type
    is_spread = "splat" in kind or kind == "spread_element"
    return not is_spread and kind not in (*g.NUMBERS, *g.BOOLEANS, *g.NOTHINGS, *g.STRINGS, *g.FUNCTIONS, "yield")


def _is_truth(value: Node) -> bool:
    value = g.bare(value)
    if value.type in ("comparison_operator", "not_operator"):
        return True
    sign = g.text(g.field(value, "operator"))
    if sign in ("and", "or", "&&", "||"):
        return _is_truth(g.parts(value)[-1])
    return sign in (*_EDGES, "==", "===", "!=", "!==", "!", "instanceof", "in")


def _fields(value: Node) -> list[Node]:
    """The computed values of a literal object, dictionary or tuple."""
    value = g.bare(value)
    if value.type not in (*g.COLLECTIONS, "expression_list"):
        return []
    found = (g.field(entry, "value") if entry.type == "pair" else entry for entry in g.parts(value))
    return [node for node in found if node is not None and _is_computed(node)]


def _emptied(value: Node, dialect: g.Dialect, *, telling: bool = True) -> Swap:
    key = f"{g.text(value)}: " if value.type == "shorthand_property_identifier" else ""
    return Swap(value, key + dialect.nothing, telling=telling and not _is_tuning(value))


def dropped_raise(node: Node, dialect: g.Dialect) -> Iterator[Swap]:
    if node.type in g.THROWS:
        yield Swap(node, "")


def dropped_call(node: Node, dialect: g.Dialect) -> Iterator[Swap]:
    done = g.performed(node)
    if done is not None and done.type in g.CALLS and g.callee(done) != "super":
        yield Swap(node, "", telling=not is_unobservable(done))


def dropped_step(node: Node, dialect: g.Dialect) -> Iterator[Swap]:
    """A change of state, or a jump."""
    done = g.performed(node)
    if node.type == "continue_statement" or node.type == "delete_statement":
        yield Swap(node, "")
    elif node.type == "break_statement":  # leaving a loop early is often only faster
        yield Swap(node, "", telling=False)
    elif node.type == "return_statement" and not g.parts(node):
        yield Swap(node, "", telling=False)  # the condition around it says the same
    elif done is not None and g.function_around(node) is not None:
        target = g.field(done, "left")
        if done.type in g.UPDATES:
            yield Swap(node, "")
        elif done.type in g.ASSIGNMENTS and target is not None and target.type.startswith(("subscript", *g.MEMBERS)):
            is_plain = g.name_of(g.function_around(node) or node) in ("__init__", "constructor")
            yield Swap(node, "", telling=not is_plain and not _OUT_OF_SIGHT.search(words(g.text(target))))


def returned_value(node: Node, dialect: g.Dialect) -> Iterator[Swap]:
    value = g.returned_by(node)
    if value is None or _is_truth(value):
        return
    inner = g.bare(value)
    if inner.type in g.STRINGS:
        yield Swap(value, '""' if len(g.text(inner)) > 2 else '"x"', telling=not is_wording(inner))
    elif _is_computed(value):
        says_nothing = inner.type in g.COLLECTIONS and not g.parts(inner)
        only_acts = node.type != "return_statement" and inner.type in (*g.CALLS, *g.ASSIGNMENTS)
        says_nothing |= g.text(inner) in ("self", "this")
        yield _emptied(value, dialect, telling=not says_nothing and not (only_acts and _is_tuning(node)))
        yield from (_emptied(one, dialect) for one in _fields(value))


def condition(node: Node, dialect: g.Dialect) -> Iterator[Swap]:
    test = g.condition_of(node)
    if test is not None and test.type not in g.BOOLEANS:
        telling = not _OUT_OF_SIGHT.search(words(g.text(test))) and not _binds(test)
        yield Swap(test, dialect.false, telling=telling, branch=node)
        if node.type not in ("while_statement", "do_statement"):
            yield Swap(test, dialect.true, telling=telling and not _only_spares_work(node, test), branch=node)
    elif _is_truth(node) and node == g.bare(node) and _stands_as_a_value(node):
        yield from (Swap(node, answer) for answer in (dialect.false, dialect.true))


def _binds(test: Node) -> bool:
    return any(part.type in ("named_expression", "assignment_expression") for part in g.walk(test))


def _stands_as_a_value(node: Node) -> bool:
    outer = next(one for one in g.ancestors(node) if one.type != "parenthesized_expression")
    if outer.type in (*g.BINARIES, "not_operator", "unary_expression", "for_statement", "expression_statement"):
        return False
    test = g.condition_of(outer)
    return test is None or g.bare(test) != node


def _only_spares_work(branch: Node, test: Node) -> bool:
    """`if rows:` around a loop over them, or `if self._index is None:` around working it out."""
    inside = g.statements_of(g.field(branch, "consequence"))
    target = g.text(g.field(g.performed(inside[-1]), "left")) if inside else ""
    if re.search(r"\.[_#]", target) and re.search(rf"{re.escape(target)}(?![.\w])", g.text(test)):
        return True
    source = g.field(inside[0], "right") if len(inside) == 1 and inside[0].type.startswith("for_") else None
    return source is not None and g.text(source).partition(".")[0] in g.text(test)


def dropped_operand(node: Node, dialect: g.Dialect) -> Iterator[Swap]:
    found = g.operation(node)
    if found is None or found[1].type not in g.LOGICAL:
        return
    left, sign, right = found
    is_fallback = sign.type in ("or", "||", "??") and not _is_computed(right)
    is_fallback |= g.bare(right).type in g.COLLECTIONS
    # One of several conditions, or one beside a call, mostly follows from the others.
    is_tangled = sign.type in ("and", "&&") and (
        _joins(node.parent) or any(_joins(side) or side.type in g.CALLS for side in (g.bare(left), g.bare(right)))
    )
    telling = not (is_fallback or is_tangled or _binds(node) or _is_tuning(node))
    yield Swap(node, "", (left.end_byte, right.end_byte), telling)
    guards_the_rest = g.text(left).removeprefix("not ").strip("!(").partition(" ")[0] in g.text(right)
    is_for_types = guards_the_rest and not any(edge in g.text(left) for edge in ("<", ">", '"', "'"))
    yield Swap(node, "", (left.start_byte, right.start_byte), not (is_for_types or is_tangled or _binds(node)))


def _joins(node: Node | None) -> bool:
    found = g.operation(node) if node is not None else None
    return found is not None and found[1].type in g.LOGICAL


def arithmetic(node: Node, dialect: g.Dialect) -> Iterator[Swap]:
    found = g.operation(node)
    if found is not None and found[1].type in _ARITHMETIC:
        left, sign, right = found
        if not {g.bare(left).type, g.bare(right).type} & {*g.STRINGS, *g.COLLECTIONS}:
            is_idle = g.text(right) in (("0",) if sign.type in "+-" else ("1", "1.0"))
            is_idle |= right.type in g.NUMBERS and not _is_computed(left) and _is_tuning(node)
            yield Swap(node, _ARITHMETIC[sign.type], _at(sign), not is_idle)


def boundary(node: Node, dialect: g.Dialect) -> Iterator[Swap]:
    for sign in node.children if node.type in g.BINARIES else ():
        if sign.type in _EDGES:
            yield Swap(node, _EDGES[sign.type], _at(sign), not _edge_is_moot(node))


def _edge_is_moot(comparison: Node) -> bool:
    """Where the two sides are equal, either branch gives the same (`if x > top: top = x`), or no test can make them."""
    sides = {g.text(side) for side in g.parts(comparison)}
    if re.search(r"\b(time|now|elapsed|monotonic|random|deadline)\b", words(g.text(comparison))):
        return True
    branch = next(one for one in g.ancestors(comparison) if one.type != "parenthesized_expression")
    if branch.type in g.TERNARIES:
        return sides <= {g.text(part) for part in g.parts(branch)}
    for statement in g.statements_of(g.field(branch, "consequence"))[:1]:
        done = g.performed(statement)
        if done is not None and done.type in g.ASSIGNMENTS:
            return sides == {g.text(g.field(done, "left")), g.text(g.field(done, "right"))}
        later = g.returned_by(branch.next_named_sibling) if branch.next_named_sibling else None
        return sides == {g.text(g.returned_by(statement)), g.text(later)}
    return False


def argument(node: Node, dialect: g.Dialect) -> Iterator[Swap]:
    if node.type in g.CALLS and is_outward(node):
        arguments, is_declared = g.field(node, "arguments"), g.callee(node).endswith(".add_argument")
        for given in g.parts(arguments) if arguments and arguments.type in ("argument_list", "arguments") else ():
            value = (given.type == "keyword_argument" and g.field(given, "value")) or given
            for one in (_fields(value) or [value]) if _is_computed(value) else ():
                if not is_wording(one):
                    yield _emptied(one, dialect, telling=g.text(one) not in _PLUMBING and not is_declared)


def is_outward(call: Node) -> bool:
    """Made for its effect, waited for, or made on a collaborator that the code was given."""
    function, (root, *rest) = g.function_around(call), g.callee(call).split(".")
    if function is None or call.parent is None or root in _LOCAL_LIBRARIES or root.startswith("super"):
        return False
    if [root, *rest][-1].startswith(("_", "#")):
        return False
    if rest and rest[-1] in _OF_BUILT_IN_VALUES and not call.parent.type.startswith("await"):
        return False
    if call.parent.type in ("expression_statement", "await", "await_expression"):
        return True
    if root in ("self", "this", "cls"):
        return len(rest) > 1
    sends = bool(rest and re.fullmatch(r"post|put|patch|delete|request|send\w*", rest[-1]))
    return sends or root in _names_in(g.field(function, "parameters") or g.field(function, "parameter"))


def _names_in(parameters: Node | None) -> Iterator[str]:
    """Not those of their types: `str(x)` calls no collaborator."""
    if parameters is not None and parameters.type not in ("type", "type_annotation"):
        yield from [g.text(parameters)] * ("identifier" in parameters.type)
        for part in g.parts(parameters):
            yield from _names_in(part)


def _bound_side(value: Node) -> int:
    """Which way loosens a declared limit; 0 where the value is none."""
    holder = value.parent
    if holder is None:
        return 0
    name = g.label(value) if holder.type in ("keyword_argument", "pair") else ""
    if holder.type in ("argument_list", "arguments") and holder.parent is not None and g.parts(holder)[0] == value:
        called = g.callee(holder.parent)
        is_the_function = called in ("min", "max") or called.rpartition(".")[0] in ("Math", "np")
        name = "" if is_the_function else called.rpartition(".")[2]
    return -1 if _LOWER_BOUND.fullmatch(words(name)) else 1 if _UPPER_BOUND.fullmatch(words(name)) else 0


def _number(node: Node) -> int | float | None:
    spelling = g.text(node).replace("_", "") if node.type in (*g.NUMBERS, "unary_operator", "unary_expression") else ""
    if node.parent is not None and node.parent.type.startswith("unary_") and _number(node.parent) is not None:
        return None  # it is broken with its sign
    if re.fullmatch(r"-?(0|[1-9]\d{0,14})", spelling):
        return int(spelling)
    return float(spelling) if re.fullmatch(r"-?\d{0,14}\.\d+", spelling) else None


def declared_bound(node: Node, dialect: g.Dialect) -> Iterator[Swap]:
    is_named = node.type == "identifier" and g.text(node).isupper()
    if (is_named or _number(node) is not None) and (side := _bound_side(node)):
        for step in (side, -side):
            moved = f"{g.text(node)} {'+' if step > 0 else '-'} 1" if is_named else _plus(_number(node) or 0, step)
            yield Swap(node, moved, telling=step == side and not _is_tuning(node))


def _plus(number: float, step: int) -> str:
    return str(round(number + step, 12))


def constant(node: Node, dialect: g.Dialect) -> Iterator[Swap]:
    holder, number = node.parent, _number(node)
    if holder is None or node in (g.field(holder, "key"), g.field(holder, "name")):
        return
    if node.type in g.BOOLEANS and (test := g.condition_of(holder)) != node:
        is_option = holder.type in ("keyword_argument", "pair") and g.function_around(node) is None
        is_endless = holder.type == "parenthesized_expression" and test is None
        flipped = dialect.false if node.type == "true" else dialect.true
        is_option |= holder.type in g.COLLECTIONS
        yield Swap(node, flipped, telling=not (is_option or is_endless or _is_tuning(node)))
    elif number is not None and not _bound_side(node):
        sign = g.operation(holder)
        has_a_boundary = holder.type == "comparison_operator" or (sign is not None and sign[1].type in _EDGES)
        yield Swap(node, _plus(number, 1), telling=not has_a_boundary and not _is_tuning(node))
    elif node.type == "string" and holder.type in g.TERNARIES and re.fullmatch(r"""["'][\w.-]+["']""", g.text(node)):
        yield Swap(node, '""', telling=not _is_tuning(node))


def assigned_value(node: Node, dialect: g.Dialect) -> Iterator[Swap]:
    """So that every statement has some break. One this blunt is nearly always caught by a crash."""
    is_variable = node.type in (*g.ASSIGNMENTS, "variable_declarator", "public_field_definition")
    value = (g.field(node, "right") or g.field(node, "value")) if is_variable else None
    if value is None or is_wording(value) or value.type in (*g.ASSIGNMENTS, *g.UPDATES):
        return
    is_import = "require(" in g.text(value) or re.match(r"(module\.)?exports\b", g.text(node))
    is_a_type = "TypeAlias" in g.text(g.field(node, "type"))
    if (_is_computed(value) or value.type == "string") and not is_import and not is_a_type:
        yield _emptied(value, dialect, telling=False)


# The bluntest first: it is the likeliest to prove a test, and says most where it survives.
OPERATORS: tuple[tuple[str, Operator], ...] = (
    ("dropped-raise", dropped_raise),
    ("dropped-call", dropped_call),
    ("arithmetic", arithmetic),
    ("returned-value", returned_value),
    ("condition", condition),
    ("dropped-step", dropped_step),
    ("argument", argument),
    ("boundary", boundary),
    ("dropped-operand", dropped_operand),
    ("declared-bound", declared_bound),
    ("constant", constant),
    ("assigned-value", assigned_value),
)
