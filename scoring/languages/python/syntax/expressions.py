"""Lowers Python expressions."""

import re
import unicodedata

from tree_sitter import Node as Syntax

from scoring.syntax import nodes as n
from scoring.syntax.lowering import (
    Lowerer,
    Table,
    block,
    keyword,
    literal,
    name,
    nothing,
    number,
    opaque,
    operation,
    parts,
)
from scoring.syntax.nodes import Container, Node
from scoring.syntax.queries import string_in

table = Table()

_CONSTANTS = {"true": True, "false": False, "none": None, "ellipsis": n.Marker("...")}
_SEQUENCES = {"list": Container.LIST, "list_pattern": Container.LIST, "set": Container.SET} | dict.fromkeys(
    ("tuple", "tuple_pattern", "pattern_list", "expression_list"), Container.TUPLE
)
_ESCAPE = re.compile(
    r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U000([0-9a-fA-F]{5})|N\{([^}]+)\}|([0-7]{1,3}|.))", re.S
)
_SHORT_ESCAPES = dict(zip("abfnrtv\\'\"", "\a\b\f\n\r\t\v\\'\"", strict=True)) | {"\n": ""}

table.on("identifier")(name)
table.on("integer", "float")(number)
table.on("parenthesized_expression", "as_pattern_target", "type")(Lowerer.first)
table.on("yield")(keyword(n.Yield))


def _character(match: re.Match[str]) -> str:
    if code := match[1] or match[2] or match[3]:
        return chr(int(code, 16))
    if match[5]:
        return chr(int(match[5], 8)) if match[5][0] in "01234567" else _SHORT_ESCAPES.get(match[5], match[0])
    try:
        return unicodedata.lookup(match[4])
    except KeyError:
        return match[0]


@table.on(*_CONSTANTS)
def _constant(_: Lowerer, syntax: Syntax) -> Node:
    return literal(_CONSTANTS[syntax.type], syntax)


@table.on("string")
def _string(lower: Lowerer, syntax: Syntax) -> Node:
    start, end = syntax.start_byte, syntax.end_byte
    written = lower.data[start:end].decode()
    if written[:1] not in "'\"" or "\\" in written or syntax.has_error:
        return _joined(lower, [syntax], syntax)
    return n.Literal(start, end, written[3:-3] if written.startswith(('"""', "'''")) else written[1:-1])


@table.on("concatenated_string")
def _concatenated(lower: Lowerer, syntax: Syntax) -> Node:
    return _joined(lower, parts(syntax), syntax)


def _joined(lower: Lowerer, strings: list[Syntax], at: Syntax) -> Node:
    pieces: list[Node] = []
    prefix = ""
    for part in (part for string in strings for part in string.named_children):
        if part.type == "string_start":
            prefix = lower.text(part).lower()
        elif part.type == "interpolation":
            value, *formats = parts(part) or [part]
            pieces += [lower.one(value), *(opaque(lower.text(spec), [], spec) for spec in formats)]
        elif part.type == "string_content":
            _add_text(pieces, lower.text(part) if "r" in prefix else _ESCAPE.sub(_character, lower.text(part)), part)
    texts = [str(piece.value) for piece in pieces if type(piece) is n.Literal]
    if len(texts) < len(pieces):
        return operation("text", pieces, at)
    return literal("".join(texts).encode("latin-1", "replace") if "b" in prefix else "".join(texts), at)


def _add_text(pieces: list[Node], text: str, at: Syntax) -> None:
    last = pieces[-1] if pieces else None
    if type(last) is n.Literal and isinstance(last.value, str):
        last.value += text
    else:
        pieces.append(literal(text, at))


@table.on("attribute")
def _attribute(lower: Lowerer, syntax: Syntax) -> Node:
    return lower.member(syntax, "attribute")


@table.on("subscript")
def _subscript(lower: Lowerer, syntax: Syntax) -> Node:
    start, end, (value, *keys) = syntax.start_byte, syntax.end_byte, lower.each(syntax)
    return n.Index(start, end, value, keys[0] if len(keys) == 1 else n.Sequence(start, end, Container.TUPLE, keys))


@table.on("slice")
def _slice(lower: Lowerer, syntax: Syntax) -> Node:
    bounds = [lower.one(c) if c.is_named else nothing(lower, c) for c in syntax.children if not c.is_extra]
    return operation("slice", bounds, syntax)


@table.on("call")
def _call(lower: Lowerer, syntax: Syntax) -> Node:
    given = syntax.child(syntax.child_count - 1)
    arguments = lower.each(given) if given is None or given.type == "argument_list" else [lower.one(given)]
    return n.Call(syntax.start_byte, syntax.end_byte, lower.child(syntax, 0), arguments)


@table.on("keyword_argument")
def _keyword(lower: Lowerer, syntax: Syntax) -> Node:
    key = lower.text(syntax.child_by_field_name("name"))
    return n.Pair(syntax.start_byte, syntax.end_byte, key, lower.field(syntax, "value"))


@table.on("pair")
def _pair(lower: Lowerer, syntax: Syntax) -> Node:
    key, value = lower.field(syntax, "key"), lower.field(syntax, "value")
    text = string_in(key) or ""
    return n.Pair(syntax.start_byte, syntax.end_byte, text, value, None if text else key)


@table.on("list_splat", "list_splat_pattern", "dictionary_splat", "dictionary_splat_pattern")
def _splat(lower: Lowerer, syntax: Syntax) -> Node:
    return n.Spread(syntax.start_byte, syntax.end_byte, lower.first(syntax), not syntax.type.startswith("list"))


@table.on(*_SEQUENCES)
def _sequence(lower: Lowerer, syntax: Syntax) -> Node:
    return n.Sequence(syntax.start_byte, syntax.end_byte, _SEQUENCES[syntax.type], lower.each(syntax))


@table.on("dictionary")
def _dictionary(lower: Lowerer, syntax: Syntax) -> Node:
    entries = [
        node if isinstance(node, n.Pair | n.Spread) else n.Spread(node.start, node.end, node)
        for node in lower.each(syntax)
        if type(node) is not n.Block  # a syntax error
    ]
    return n.Mapping(syntax.start_byte, syntax.end_byte, entries)


@table.on("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")
def _comprehension(lower: Lowerer, syntax: Syntax) -> Node:
    builds, (result, *clauses) = syntax.type.split("_")[0], lower.each(syntax)
    return n.Comprehension(syntax.start_byte, syntax.end_byte, builds, result, clauses, builds == "generator")


@table.on("for_in_clause")
def _for_clause(lower: Lowerer, syntax: Syntax) -> Node:
    target, source = lower.field(syntax, "left"), lower.field(syntax, "right")
    return n.Loop(syntax.start_byte, syntax.end_byte, "for", target, source, block([], syntax))


@table.on("comparison_operator")
def _comparison(lower: Lowerer, syntax: Syntax) -> Node:
    operands = lower.each(syntax)
    symbols = [" ".join(lower.text(symbol).split()) for symbol in syntax.children_by_field_name("operators")]
    links = [
        operation(symbol, [left, right], syntax)
        for symbol, left, right in zip(symbols, operands, operands[1:], strict=False)
    ]
    return links[0] if len(links) == 1 else operation("and", links, syntax)


@table.on("binary_operator", "boolean_operator", "unary_operator", "not_operator")
def _operator(lower: Lowerer, syntax: Syntax) -> Node:
    return operation(lower.text(syntax.child_by_field_name("operator")) or "not", lower.each(syntax), syntax)


@table.on("conditional_expression")
def _conditional(lower: Lowerer, syntax: Syntax) -> Node:
    written = lower.each(syntax)
    return operation("if", [*written[1:2], *written[:1], *written[2:]], syntax)


@table.on("named_expression")
def _named(lower: Lowerer, syntax: Syntax) -> Node:
    target, value = lower.field(syntax, "name"), lower.field(syntax, "value")
    return n.Assign(syntax.start_byte, syntax.end_byte, n.Binding.FUNCTION, target, value)


@table.on("await")
def _await(lower: Lowerer, syntax: Syntax) -> Node:
    return n.Await(syntax.start_byte, syntax.end_byte, lower.first(syntax))
