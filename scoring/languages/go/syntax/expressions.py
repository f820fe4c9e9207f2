"""Lowers Go expressions and types."""

from tree_sitter import Node as Syntax

from scoring.languages.typed.text import number_in, unescaped
from scoring.syntax import nodes as n
from scoring.syntax.lowering import Lowerer, Table, literal, name, opaque, operation, parts
from scoring.syntax.nodes import Container, Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import string_in

table = Table()

POINTEE, RECEIVE = "pointee of", "<-"
_UNARY = {"!": "not", "&": n.ADDRESS, "*": POINTEE}
_LOGICAL = {"&&": "and", "||": "or"}
_WRAPPED_TYPES = ("pointer_type", "parenthesized_type", "generic_type")
_NAMED_TYPES = ("type_identifier", "qualified_type")

table.on("identifier", "type_identifier", "field_identifier", "blank_identifier", "package_identifier")(name)
table.on("parenthesized_expression", "literal_element", "type_instantiation_expression", *_WRAPPED_TYPES)(Lowerer.first)
table.on("true")(lambda _, syntax: literal(True, syntax))
table.on("false")(lambda _, syntax: literal(False, syntax))
table.on("nil")(lambda _, syntax: literal(None, syntax))


def type_name(lower: Lowerer, syntax: Syntax | None) -> str:
    """A dotted name, after a star for a pointer. For a type without one, the grammar's word for its kind."""
    star = "*" if syntax is not None and syntax.type == "pointer_type" else ""
    syntax = _unwrapped(syntax)
    if syntax is None:
        return ""
    return star + (lower.text(syntax) if syntax.type in _NAMED_TYPES else f"<{syntax.type}>")


def _unwrapped(syntax: Syntax | None) -> Syntax | None:
    while syntax is not None and syntax.type in _WRAPPED_TYPES:
        syntax = syntax.named_child(0) if syntax.named_child_count else None
    return syntax


@table.on("iota", "slice_type", "array_type", "map_type", "channel_type", "function_type", "struct_type")
@table.on("interface_type")
def _unnamed(lower: Lowerer, syntax: Syntax) -> Node:
    return opaque(syntax.type, [], syntax)


@table.on("int_literal", "float_literal", "imaginary_literal")
def _number(lower: Lowerer, syntax: Syntax) -> Node:
    return literal(number_in(lower.text(syntax)), syntax)


@table.on("interpreted_string_literal")
def _string(lower: Lowerer, syntax: Syntax) -> Node:
    start, end = syntax.start_byte, syntax.end_byte
    return n.Literal(start, end, unescaped(lower.data[start:end].decode()[1:-1]))


@table.on("raw_string_literal")
def _raw_string(lower: Lowerer, syntax: Syntax) -> Node:
    return literal(lower.text(syntax)[1:-1], syntax)


@table.on("rune_literal")
def _rune(lower: Lowerer, syntax: Syntax) -> Node:
    text = unescaped(lower.text(syntax)[1:-1])
    return literal(ord(text) if len(text) == 1 else n.Marker(text), syntax)


@table.on("selector_expression", "qualified_type")
def _selector(lower: Lowerer, syntax: Syntax) -> Node:
    start, end = syntax.start_byte, syntax.end_byte
    head, _, label = lower.data[start:end].decode().partition(".") if end - start < 80 else ("", "", "")
    if head.isidentifier() and label.isidentifier():  # most are this plain, and need no look at their children
        return n.Member(start, end, n.Name(start, start + len(head.encode()), head), label)
    return n.Member(start, end, lower.first(syntax), lower.text(syntax.child(syntax.child_count - 1)))


@table.on("call_expression")
def _call(lower: Lowerer, syntax: Syntax) -> Node:
    children = syntax.children
    return n.Call(syntax.start_byte, syntax.end_byte, lower.one(children[0]), lower.each(children[-1]))


@table.on("variadic_argument")
def _spread(lower: Lowerer, syntax: Syntax) -> Node:
    return n.Spread(syntax.start_byte, syntax.end_byte, lower.first(syntax))


@table.on("type_conversion_expression")
def _conversion(lower: Lowerer, syntax: Syntax) -> Node:
    """The grammar also takes the call of a generic function for one."""
    kind = lower.field(syntax, "type")
    callee = n.Name(kind.start, kind.end, "make") if type(kind) is n.Opaque else kind
    return n.Call(syntax.start_byte, syntax.end_byte, callee, [lower.field(syntax, "operand")])


@table.on("type_assertion_expression")
def _type_assertion(lower: Lowerer, syntax: Syntax) -> Node:
    kind = type_name(lower, syntax.child_by_field_name("type"))
    return n.Cast(syntax.start_byte, syntax.end_byte, lower.field(syntax, "operand"), kind)


@table.on("index_expression")
def _index(lower: Lowerer, syntax: Syntax) -> Node:
    return n.Index(syntax.start_byte, syntax.end_byte, lower.field(syntax, "operand"), lower.field(syntax, "index"))


@table.on("slice_expression")
def _slice(lower: Lowerer, syntax: Syntax) -> Node:
    return operation("slice", lower.each(syntax), syntax)


@table.on("unary_expression")
def _unary(lower: Lowerer, syntax: Syntax) -> Node:
    symbol = lower.text(syntax.child(0))
    return operation(_UNARY.get(symbol, symbol), [lower.field(syntax, "operand")], syntax)


@table.on("binary_expression")
def _binary(lower: Lowerer, syntax: Syntax) -> Node:
    symbol = lower.text(syntax.child_by_field_name("operator"))
    return operation(_LOGICAL.get(symbol, symbol), lower.each(syntax), syntax)


@table.on("expression_list")
def _list(lower: Lowerer, syntax: Syntax) -> Node:
    items = lower.each(syntax)
    return items[0] if len(items) == 1 else n.Sequence(syntax.start_byte, syntax.end_byte, Container.TUPLE, items)


@table.on("composite_literal")
def _composite(lower: Lowerer, syntax: Syntax) -> Node:
    made = _elements(lower, syntax.child_by_field_name("body") or syntax, syntax.child_by_field_name("type"))
    made.start = syntax.start_byte
    return made


@table.on("literal_value")
def _untyped(lower: Lowerer, syntax: Syntax) -> Node:
    return _elements(lower, syntax, None)


def _elements(lower: Lowerer, syntax: Syntax, kind: Syntax | None) -> Node:
    """A literal of a named type is a call of that type. The elements of a list or map may leave their type out."""
    start, end, kind = syntax.start_byte, syntax.end_byte, _unwrapped(kind)
    form = kind.type if kind is not None else ""
    inner = kind and (kind.child_by_field_name("element") or kind.child_by_field_name("value"))
    items = [_element(lower, one, inner, by_field=inner is None) for one in parts(syntax)]
    if kind is not None and form in _NAMED_TYPES:
        return n.Call(start, end, lower.one(kind), items, is_new=True)
    if form == "struct_type" and items and type(items[0]) is not n.Pair:
        items = [n.Pair(one.start, one.end, key, one) for key, one in zip(_fields(lower, kind), items, strict=False)]
    pairs = [one for one in items if type(one) is n.Pair]
    if form in ("struct_type", "map_type") or (not form and pairs):
        return n.Mapping(start, end, [*pairs])
    if pairs or form == "array_type":  # its length is not that of what is written
        return n.Operation(start, end, Operator.OTHER, "array", [n.Sequence(start, end, Container.LIST, items)])
    return n.Sequence(start, end, Container.LIST, items)


def _element(lower: Lowerer, syntax: Syntax, kind: Syntax | None, by_field: bool) -> Node:
    if syntax.type != "keyed_element":
        return _value(lower, syntax, kind)
    children = syntax.children
    start, end, label = syntax.start_byte, syntax.end_byte, lower.text(children[0])
    value = _value(lower, children[-1], kind)
    if by_field and label.isidentifier():
        return n.Pair(start, end, label, value)
    key = lower.one(children[0])
    text = string_in(key) or ""
    return n.Pair(start, end, text, value, None if text else key)


def _value(lower: Lowerer, element: Syntax, kind: Syntax | None) -> Node:
    held = element.child(0) if element.type == "literal_element" and element.child_count else None
    if held is None:
        return lower.one(element)
    return _elements(lower, held, kind) if kind is not None and held.type == "literal_value" else lower.one(held)


def _fields(lower: Lowerer, struct: Syntax | None) -> list[str]:
    declared = [field for listed in parts(struct) for field in parts(listed)]
    return [lower.text(one) for field in declared for one in field.children_by_field_name("name") or [field]]
