"""Lowers JavaScript and TypeScript expressions."""

import html
import re
from collections.abc import Iterable

from tree_sitter import Node as Syntax

from scoring.syntax import nodes as n
from scoring.syntax.lowering import (
    Lowerer,
    Table,
    keyword,
    literal,
    name,
    named_children,
    number,
    only_evaluates,
    operation,
    parts,
)
from scoring.syntax.nodes import Binding, Node
from scoring.syntax.queries import name_of, string_in, walk

table = Table()

_SYMBOLS = {"===": "is", "!==": "is not", "&&": "and", "||": "or", "!": "not"}
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": n.UNDEFINED}
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.S)
_PLAIN_KEY = re.compile(rb"\w+(?=:)")
_PLAIN_PROP = re.compile(rb"\w+(?==)")
_OPENING, _CLOSING = b"()"
_SHORT_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "\0", "b": "\b", "f": "\f", "v": "\v", "\n": ""}

table.on("identifier", "this", "super", "import", "type_identifier", "shorthand_property_identifier_pattern")(name)
table.on("number")(number)
table.on("parenthesized_expression", "non_null_expression", "jsx_expression", "computed_property_name")(Lowerer.first)
table.on("yield_expression")(keyword(n.Yield))
table.on("sequence_expression", "meta_property", "jsx_namespace_name", "private_property_identifier")(only_evaluates)
table.on("instantiation_expression", "type_arguments")(only_evaluates)
table.on("object_type", "property_signature", "type_annotation", "predefined_type", "property_identifier")(
    only_evaluates
)


def _character(match: re.Match[str]) -> str:
    code = match[1] or match[2] or match[3]
    return chr(int(code, 16)) if code else _SHORT_ESCAPES.get(match[4], match[4])


def _unescape(raw: str) -> str:
    if "\\" not in raw:
        return raw
    # Two escapes may spell one character, as a surrogate pair.
    return _ESCAPE.sub(_character, raw).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def string_value(lower: Lowerer, syntax: Syntax | None) -> str:
    return _unescape(lower.text(syntax)[1:-1])


@table.on(*_CONSTANTS)
def _constant(_: Lowerer, syntax: Syntax) -> Node:
    return literal(_CONSTANTS[syntax.type], syntax)


@table.on("string")
def _string(lower: Lowerer, syntax: Syntax) -> Node:
    start, end = syntax.start_byte, syntax.end_byte
    text = lower.data[start:end].decode()[1:-1]
    return n.Literal(start, end, _unescape(text) if "\\" in text else text)


@table.on("regex")
def _regex(lower: Lowerer, syntax: Syntax) -> Node:
    return literal(n.Marker(lower.text(syntax)), syntax)


@table.on("template_string")
def _template(lower: Lowerer, syntax: Syntax) -> Node:
    written = parts(syntax)
    if not any(piece.type == "template_substitution" for piece in written):
        return _string(lower, syntax)
    pieces = [
        lower.first(piece) if piece.type == "template_substitution" else literal(_unescape(lower.text(piece)), piece)
        for piece in written
    ]
    return operation("text", pieces, syntax)


@table.on("member_expression", "nested_identifier")
def _member(lower: Lowerer, syntax: Syntax) -> Node:
    return lower.member(syntax, "property")


@table.on("subscript_expression")
def _subscript(lower: Lowerer, syntax: Syntax) -> Node:
    return n.Index(syntax.start_byte, syntax.end_byte, lower.field(syntax, "object"), lower.field(syntax, "index"))


def _arguments(lower: Lowerer, given: Syntax | None) -> list[Node]:
    is_tagged = given is not None and lower.data.startswith(b"`", given.start_byte)
    return [lower.one(given)] if given is not None and is_tagged else lower.each(given)


@table.on("call_expression")
def _call(lower: Lowerer, syntax: Syntax) -> Node:
    end = syntax.end_byte
    if syntax.child_count != 2 or lower.data[end - 1] != _CLOSING:  # it has type arguments, or is a template's tag
        return _call_of(lower, syntax, lower.field(syntax, "function"), is_new=False)
    arguments = [] if lower.data[end - 2] == _OPENING else lower.each(syntax.child(1))
    return n.Call(syntax.start_byte, end, lower.child(syntax, 0), arguments)


@table.on("new_expression")
def _new(lower: Lowerer, syntax: Syntax) -> Node:
    return _call_of(lower, syntax, lower.field(syntax, "constructor"), is_new=True)


def _call_of(lower: Lowerer, syntax: Syntax, callee: Node, is_new: bool) -> Node:
    start, end = syntax.start_byte, syntax.end_byte
    arguments = _arguments(lower, syntax.child_by_field_name("arguments"))
    types = lower.squeezed(syntax.child_by_field_name("type_arguments"))
    if types and type(callee) is n.Await:  # the grammar reads `await f<T>(1)` as `(await f)<T>(1)`
        return n.Await(start, end, n.Call(callee.value.start, end, callee.value, arguments, False, types))
    return n.Call(start, end, callee, arguments, is_new, types)


@table.on("await_expression")
def _await(lower: Lowerer, syntax: Syntax) -> Node:
    return n.Await(syntax.start_byte, syntax.end_byte, lower.first(syntax))


@table.on("as_expression", "satisfies_expression", "type_assertion")
def _cast(lower: Lowerer, syntax: Syntax) -> Node:
    value, *types = parts(syntax)[:: -1 if syntax.type == "type_assertion" else 1]
    written = lower.squeezed(types[0]) or "" if types else "const"
    return n.Cast(syntax.start_byte, syntax.end_byte, lower.one(value), written)


def _operation(lower: Lowerer, syntax: Syntax, operands: list[Node]) -> Node:
    symbol = lower.text(syntax.child_by_field_name("operator"))
    return operation(_SYMBOLS.get(symbol, symbol), operands, syntax)


@table.on("binary_expression")
def _binary(lower: Lowerer, syntax: Syntax) -> Node:
    return _operation(lower, syntax, [lower.field(syntax, "left"), lower.field(syntax, "right")])


@table.on("unary_expression")
def _unary(lower: Lowerer, syntax: Syntax) -> Node:
    return _operation(lower, syntax, [lower.field(syntax, "argument")])


@table.on("ternary_expression")
def _ternary(lower: Lowerer, syntax: Syntax) -> Node:
    return operation("if", [lower.field(syntax, part) for part in ("condition", "consequence", "alternative")], syntax)


@table.on("assignment_expression")
def _assignment(lower: Lowerer, syntax: Syntax) -> Node:
    target, value = lower.field(syntax, "left"), lower.field(syntax, "right")
    return n.Assign(syntax.start_byte, syntax.end_byte, Binding.EXISTING, target, value)


@table.on("augmented_assignment_expression", "update_expression")
def _update(lower: Lowerer, syntax: Syntax) -> Node:
    operands = lower.each(syntax)
    changed = _operation(lower, syntax, operands)
    # The target stands in the tree twice, which would double with each update nested inside it.
    if not operands or any(type(node) is n.Assign for node in walk(operands[0], into_functions=False)):
        return changed
    return n.Assign(syntax.start_byte, syntax.end_byte, Binding.EXISTING, operands[0], changed)


@table.on("array", "array_pattern")
def _array(lower: Lowerer, syntax: Syntax) -> Node:
    items: list[Node] = []
    expecting = True
    for child in syntax.children:
        if child.is_named and not child.is_extra:
            items.append(lower.one(child))
            expecting = False
        elif child.type == ",":
            if expecting:
                items.append(literal(n.UNDEFINED, child))
            expecting = True
    return n.Sequence(syntax.start_byte, syntax.end_byte, n.Container.LIST, items)


@table.on("spread_element", "rest_pattern")
def _spread(lower: Lowerer, syntax: Syntax) -> Node:
    return n.Spread(syntax.start_byte, syntax.end_byte, lower.first(syntax))


@table.on("assignment_pattern", "object_assignment_pattern")
def _default(lower: Lowerer, syntax: Syntax) -> Node:
    return n.Default(syntax.start_byte, syntax.end_byte, lower.field(syntax, "left"), lower.field(syntax, "right"))


def keyed(lower: Lowerer, key: Syntax | None, value: Node, at: Syntax) -> n.Pair:
    text = lower.text(key)
    if key is not None and not text.isidentifier():
        if key.type == "computed_property_name":
            return n.Pair(at.start_byte, at.end_byte, "", value, lower.one(key))
        text = _unescape(text[1:-1]) if key.type == "string" else text
    return n.Pair(at.start_byte, at.end_byte, text, value)


@table.on("pair", "pair_pattern")
def _pair(lower: Lowerer, syntax: Syntax) -> Node:
    start, end, value = syntax.start_byte, syntax.end_byte, lower.field(syntax, "value")
    if plain := _PLAIN_KEY.match(lower.data, start, end):
        return n.Pair(start, end, plain[0].decode(), value)
    return keyed(lower, syntax.child_by_field_name("key"), value, syntax)


@table.on("jsx_attribute")
def _attribute(lower: Lowerer, syntax: Syntax) -> Node:
    start, end = syntax.start_byte, syntax.end_byte
    if syntax.child_count == 3 and (plain := _PLAIN_PROP.match(lower.data, start, end)):
        return n.Pair(start, end, plain[0].decode(), lower.child(syntax, 2))
    key, *value = parts(syntax)
    return keyed(lower, key, lower.one(value[0]) if value else literal(True, syntax), syntax)


table.on("shorthand_property_identifier")(name)
_KEY_FIELDS = {"method_definition": "name", "object_assignment_pattern": "left"}


def _entries(lower: Lowerer, written: Iterable[Syntax], at: Syntax) -> n.Mapping:
    entries: list[n.Pair | n.Spread] = []
    for syntax in written:
        if not syntax.is_extra or syntax.is_error:
            node = lower.one(syntax)
            entries.append(node if type(node) is n.Pair or type(node) is n.Spread else _entry(lower, node, syntax))
    return n.Mapping(at.start_byte, at.end_byte, entries)


def _entry(lower: Lowerer, value: Node, syntax: Syntax) -> n.Pair | n.Spread:
    kind = syntax.type
    if kind in _KEY_FIELDS:
        return keyed(lower, syntax.child_by_field_name(_KEY_FIELDS[kind]), value, syntax)
    if kind.startswith("shorthand"):
        return n.Pair(value.start, value.end, name_of(value), value)
    return n.Spread(syntax.start_byte, syntax.end_byte, value)


@table.on("object", "object_pattern")
def _object(lower: Lowerer, syntax: Syntax) -> Node:
    return _entries(lower, named_children(syntax), syntax)


@table.on("jsx_text", "html_character_reference")
def _jsx_text(lower: Lowerer, syntax: Syntax) -> Node:
    return literal(" ".join(html.unescape(lower.text(syntax)).split()), syntax)


def _content(lower: Lowerer, element: Syntax) -> list[Node]:
    """Neighbouring text is joined and white space folded, as a formatter may wrap it anywhere."""
    kept: list[Node] = []
    for child in map(lower.one, parts(element)[1:-1]):
        text, last = string_in(child), kept[-1] if kept else None
        if text is not None and not text.strip():
            continue
        if text is not None and type(last) is n.Literal and isinstance(last.value, str):
            last.value = f"{last.value} {text}"
        elif type(child) is not n.Nothing:
            kept.append(child)
    return kept


@table.on("jsx_element", "jsx_self_closing_element")
def _element(lower: Lowerer, syntax: Syntax) -> Node:
    open_tag = syntax.child_by_field_name("open_tag")
    opening = open_tag or syntax
    tag = lower.field(opening, "name")
    if tag.name[:1].islower() if type(tag) is n.Name else type(tag) in (n.Nothing, n.Opaque):
        tag = literal(tag.label if type(tag) is n.Opaque else name_of(tag), opening)
    props = _entries(lower, opening.children_by_field_name("attribute"), opening)
    return n.Element(
        syntax.start_byte, syntax.end_byte, tag, props, [] if open_tag is None else _content(lower, syntax)
    )
