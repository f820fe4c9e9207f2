"""Lowers Java expressions, types and annotations."""

from textwrap import dedent

from tree_sitter import Node as Syntax

from scoring.common.words import word_set
from scoring.languages.typed.text import number_in, unescaped
from scoring.syntax import nodes as n
from scoring.syntax.lowering import Lowerer, Table, literal, name, opaque, operation, parts
from scoring.syntax.nodes import Binding, Container, Node

table = Table()

THIS, SUPER, CONSTRUCTOR = "this", "super", "<init>"
REFERENCE = "::"  # the type of the cast that marks a method which is named and not called
NEW_ARRAY = "new array"
ENUM_CONSTANT = "enum"  # the type of the cast around a constant's name
VOID = ("void",)
# A lambda that is given to one of these may be an expression, but nobody gets its value.
_TAKE_A_CONSUMER = word_set(
    """forEach ifPresent assertAll assertSoftly satisfies allSatisfy anySatisfy hasValueSatisfying untilAsserted
    assertNext consumeNextWith dynamicTest"""
)
_SYMBOLS = {"&&": "and", "||": "or", "!": "not"}
_UNNAMED_TYPES = ("array_type", "integral_type", "floating_point_type", "boolean_type", "void_type")

table.on("identifier", "type_identifier", "this", "super", "underscore_pattern")(name)
table.on("parenthesized_expression", "generic_type", "dimensions_expr")(Lowerer.first)
table.on("true")(lambda _, syntax: literal(True, syntax))
table.on("false")(lambda _, syntax: literal(False, syntax))
table.on("null_literal")(lambda _, syntax: literal(None, syntax))
table.on("annotated_type")(lambda lower, syntax: lower.one(parts(syntax)[-1]))
table.on(*_UNNAMED_TYPES, "record_pattern")(lambda lower, syntax: opaque(syntax.type, [], syntax))


def type_name(lower: Lowerer, syntax: Syntax | None) -> str:
    """Without its arguments."""
    written = lower.text(syntax)
    if "<" not in written and "@" not in written:
        return written
    return written.partition("<")[0].split()[-1] + "[]" * written.endswith("]")


@table.on("decimal_integer_literal", "hex_integer_literal", "octal_integer_literal", "binary_integer_literal")
def _integer(lower: Lowerer, syntax: Syntax) -> Node:
    return literal(number_in(lower.text(syntax).rstrip("lL")), syntax)


@table.on("decimal_floating_point_literal", "hex_floating_point_literal")
def _float(lower: Lowerer, syntax: Syntax) -> Node:
    return literal(number_in(lower.text(syntax).rstrip("fFdD")), syntax)


class Character(str):
    """`'a'` is not `"a"`: each picks its own overload."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"(char) {super().__repr__()}"


@table.on("character_literal")
def _character(lower: Lowerer, syntax: Syntax) -> Node:
    return literal(Character(unescaped(lower.text(syntax)[1:-1])), syntax)


@table.on("string_literal")
def _string(lower: Lowerer, syntax: Syntax) -> Node:
    start, end = syntax.start_byte, syntax.end_byte
    written = lower.data[start:end].decode()
    text = dedent(written[3:-3].partition("\n")[2]) if written.startswith('"""') else written[1:-1]
    return n.Literal(start, end, unescaped(text))


@table.on("field_access", "scoped_identifier", "scoped_type_identifier", "class_literal")
def _member(lower: Lowerer, syntax: Syntax) -> Node:
    label = lower.text(syntax.child(syntax.child_count - 1))
    return n.Member(syntax.start_byte, syntax.end_byte, lower.first(syntax), label)


@table.on("method_invocation")
def _call(lower: Lowerer, syntax: Syntax) -> Node:
    start, children = syntax.start_byte, syntax.children
    label = children[-2] if not children[-2].is_extra else syntax.child_by_field_name("name") or children[-2]
    end, text = label.end_byte, lower.text(label)
    callee = (
        n.Name(start, end, text) if label.start_byte == start else n.Member(start, end, lower.one(children[0]), text)
    )
    arguments = lower.each(children[-1])
    for one in arguments if text in _TAKE_A_CONSUMER else ():
        if type(one) is n.Function:
            one.returns = VOID
    return n.Call(start, syntax.end_byte, callee, arguments)


@table.on("explicit_constructor_invocation")
def _other_constructor(lower: Lowerer, syntax: Syntax) -> Node:
    whose, given = lower.field(syntax, "constructor"), lower.each(syntax.child_by_field_name("arguments"))
    return n.Call(syntax.start_byte, syntax.end_byte, n.Member(whose.start, whose.end, whose, CONSTRUCTOR), given)


@table.on("method_reference")
def _reference(lower: Lowerer, syntax: Syntax) -> Node:
    method = _member(lower, syntax)
    return n.Cast(method.start, method.end, method, REFERENCE)


@table.on("array_access")
def _index(lower: Lowerer, syntax: Syntax) -> Node:
    return n.Index(syntax.start_byte, syntax.end_byte, lower.field(syntax, "array"), lower.field(syntax, "index"))


@table.on("array_initializer", "element_value_array_initializer")
def _array(lower: Lowerer, syntax: Syntax) -> Node:
    return n.Sequence(syntax.start_byte, syntax.end_byte, Container.LIST, lower.each(syntax))


@table.on("array_creation_expression")
def _new_array(lower: Lowerer, syntax: Syntax) -> Node:
    if written := syntax.child_by_field_name("value"):
        return n.Sequence(syntax.start_byte, syntax.end_byte, Container.LIST, lower.each(written))
    sizes = [lower.one(one) for one in parts(syntax) if one.type == "dimensions_expr"]
    return n.Call(syntax.start_byte, syntax.end_byte, n.Name(syntax.start_byte, syntax.start_byte, NEW_ARRAY), sizes)


@table.on("cast_expression")
def _cast(lower: Lowerer, syntax: Syntax) -> Node:
    kind = type_name(lower, syntax.child_by_field_name("type"))
    return n.Cast(syntax.start_byte, syntax.end_byte, lower.field(syntax, "value"), kind)


@table.on("unary_expression", "binary_expression")
def _operator(lower: Lowerer, syntax: Syntax) -> Node:
    symbol = lower.text(syntax.child_by_field_name("operator"))
    return operation(_SYMBOLS.get(symbol, symbol), lower.each(syntax), syntax)


@table.on("ternary_expression")
def _conditional(lower: Lowerer, syntax: Syntax) -> Node:
    return operation("if", lower.each(syntax), syntax)


@table.on("instanceof_expression")
def _instance_of(lower: Lowerer, syntax: Syntax) -> Node:
    value = lower.field(syntax, "left")
    if bound := syntax.child_by_field_name("name"):
        value = n.Assign(value.start, value.end, Binding.BLOCK, lower.one(bound), value)
    return operation("instanceof", [value, lower.field(syntax, "right")], syntax)


@table.on("assignment_expression")
def _assignment(lower: Lowerer, syntax: Syntax) -> Node:
    target, value = lower.field(syntax, "left"), lower.field(syntax, "right")
    if symbol := lower.text(syntax.child_by_field_name("operator"))[:-1]:
        value = operation(symbol, [target, value], syntax)
    return n.Assign(syntax.start_byte, syntax.end_byte, Binding.EXISTING, target, value)


@table.on("update_expression")
def _step(lower: Lowerer, syntax: Syntax) -> Node:
    target = lower.first(syntax)
    changed = operation("+" if "++" in lower.text(syntax) else "-", [target, literal(1, syntax)], syntax)
    return n.Assign(syntax.start_byte, syntax.end_byte, Binding.EXISTING, target, changed)


@table.on("marker_annotation")
def _marker(lower: Lowerer, syntax: Syntax) -> Node:
    named = lower.first(syntax)
    named.start = syntax.start_byte
    return named


@table.on("annotation")
def _annotation(lower: Lowerer, syntax: Syntax) -> Node:
    given = lower.each(syntax.child_by_field_name("arguments"))
    return n.Call(syntax.start_byte, syntax.end_byte, lower.first(syntax), given)


@table.on("element_value_pair")
def _pair(lower: Lowerer, syntax: Syntax) -> Node:
    key = lower.text(syntax.child_by_field_name("key"))
    return n.Pair(syntax.start_byte, syntax.end_byte, key, lower.field(syntax, "value"))
