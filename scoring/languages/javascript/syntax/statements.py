"""Lowers JavaScript and TypeScript statements, functions, classes and modules."""

import re
from functools import cache, partial

import tree_sitter_typescript
from tree_sitter import Language
from tree_sitter import Node as Syntax

from scoring.languages.javascript.syntax.common_js import as_export
from scoring.languages.javascript.syntax.disguises import DISGUISES
from scoring.languages.javascript.syntax.expressions import keyed, string_value, table
from scoring.syntax import nodes as n
from scoring.syntax.disguises import parse_leniently
from scoring.syntax.lowering import Lowerer, block, jump, keyword, literal, name, nothing, opaque, parts
from scoring.syntax.nodes import Binding, Node, Receiver
from scoring.syntax.queries import name_of
from scoring.syntax.source import Parsed, Source

# Most of a product file that is ever lowered is its imports, and most of those are as plain as this.
_PLAIN_IMPORT = re.compile(
    r"""import (type )?\{(?P<names>(\s*+\w++,)*+\s*+\w*+)\s*\} from ["'](?P<module>[\w@./~#-]+)["'];?"""
)
_DEFAULT = n.EXPORT + n.DEFAULT_EXPORT

table.on("expression_statement")(Lowerer.first)
table.on("empty_statement", "ambient_declaration", "function_signature", "hash_bang_line")(nothing)
table.on("debugger_statement")(nothing)
table.on("break_statement", "continue_statement")(jump)
table.on("return_statement")(keyword(n.Return))
table.on("throw_statement")(keyword(n.Raise))


@cache
def _grammar(plain_typescript: bool) -> Language:
    return Language(
        tree_sitter_typescript.language_typescript() if plain_typescript else tree_sitter_typescript.language_tsx()
    )


def parse(source: Source) -> Parsed:
    return parse_script(source, source.data, has_markup=not source.path.lower().endswith((".ts", ".mts", ".cts")))


def parse_script(source: Source, data: bytes, has_markup: bool) -> Parsed:
    # The TSX grammar also reads JavaScript and most Flow; only `<T>value` casts need the other.
    grammar = _grammar(plain_typescript=not has_markup)
    tree = parse_leniently(grammar, data, DISGUISES)
    return Parsed(source, tree, [as_export(node) for node in Lowerer(table, grammar, data).statements(tree.root_node)])


def _bind(label: str, value: Node, at: Syntax, binding: Binding = Binding.BLOCK) -> n.Assign:
    start, end = at.start_byte, at.end_byte
    return n.Assign(start, end, binding, n.Name(start, end, label), value)


def _block(lower: Lowerer, syntax: Syntax | None, at: Syntax) -> n.Block:
    if syntax is None:
        return block([], at, is_scope=True)
    node = lower.one(syntax)
    return block(node.statements if type(node) is n.Block else [node], syntax, is_scope=True)


@table.on("statement_block")
def _scoped(lower: Lowerer, syntax: Syntax) -> Node:
    return block(lower.statements(syntax), syntax, is_scope=True)


@table.on("ERROR", "else_clause", "finally_clause")
def _spliced(lower: Lowerer, syntax: Syntax) -> Node:
    return block(lower.statements(syntax), syntax)


@table.on("labeled_statement")
def _labelled(lower: Lowerer, syntax: Syntax) -> Node:
    return lower.field(syntax, "body")


@table.on("type_alias_declaration", "interface_declaration")
def _type(lower: Lowerer, syntax: Syntax) -> Node:
    declaration = opaque("type", [], syntax)
    # Only a test's signal reads this, and a test is inside a function.
    if declaration.end - declaration.start < 400 and not _is_at_top(syntax):
        declaration.declared_type = lower.squeezed(syntax)
    return declaration


def _is_at_top(syntax: Syntax) -> bool:
    return syntax.parent is None or syntax.parent.type in ("program", "export_statement")


@table.on("lexical_declaration", "variable_declaration")
def _declaration(lower: Lowerer, syntax: Syntax) -> Node:
    binding = Binding.BLOCK if syntax.type == "lexical_declaration" else Binding.FUNCTION
    start, end = syntax.start_byte, syntax.end_byte
    declared: list[Node] = []
    for one in parts(syntax):
        written = one.child_by_field_name("value")
        target, value = lower.field(one, "name"), None if written is None else lower.one(written)
        annotation = (
            lower.squeezed(one.child_by_field_name("type")) if one.child_count != 3 or written is None else None
        )
        declared.append(n.Assign(start, end, binding, target, value, annotation))
    return n.Block(start, end, declared)


@table.on("required_parameter", "optional_parameter")
def _parameter(lower: Lowerer, syntax: Syntax) -> Node:
    pattern, default = lower.field(syntax, "pattern"), syntax.child_by_field_name("value")
    return pattern if default is None else n.Default(syntax.start_byte, syntax.end_byte, pattern, lower.one(default))


def _parameter_fields(lower: Lowerer, parameters: list[Syntax]) -> list[Node]:
    """`constructor(private x)` stores `this.x`."""
    stores: list[Node] = []
    for parameter in parameters:
        if any(child.type in ("accessibility_modifier", "readonly") for child in parameter.children):
            start, end, given = parameter.start_byte, parameter.end_byte, lower.field(parameter, "pattern")
            target = n.Member(start, end, n.Name(start, end, "this"), name_of(given))
            stores.append(n.Assign(start, end, Binding.EXISTING, target, given))
    return stores


def _code(lower: Lowerer, syntax: Syntax, label: str) -> n.Code:
    body = syntax.child_by_field_name("body")
    if body is None or body.type == "statement_block":
        statements = lower.statements(body)
    else:
        statements = [n.Return(body.start_byte, body.end_byte, [lower.one(body)])]
    if lower.data.startswith((b"() =>", b"async () =>"), syntax.start_byte):
        return n.Code([], block(statements, body or syntax))
    single = syntax.child_by_field_name("parameter")
    written = [single] if single is not None else parts(syntax.child_by_field_name("parameters"))
    result = lower.text(syntax.child_by_field_name("return_type")).lstrip(": ")
    if not written:
        return n.Code([], block(statements, body or syntax), result_type=result)
    parameters = [node for node in map(lower.one, written) if name_of(node) != "this"]
    if label == "constructor":
        statements = _parameter_fields(lower, written) + statements
    types = [lower.squeezed(part.child_by_field_name("type")) for part in written if part.child_count > 1]
    return n.Code(parameters, block(statements, body or syntax), " ".join(filter(None, types)) or None, "", result)


@table.on("arrow_function")
def _arrow(lower: Lowerer, syntax: Syntax) -> Node:
    function = n.Function(syntax.start_byte, syntax.end_byte, "", partial(_code, lower, syntax, ""))
    function.is_async = lower.data.startswith(b"async", function.start) and syntax.children[0].type == "async"
    function.is_broken = syntax.has_error
    return function


@table.on("function_expression", "generator_function", "method_definition")
def _function(lower: Lowerer, syntax: Syntax) -> n.Function:
    kind, label = syntax.type, lower.text(syntax.child_by_field_name("name"))
    function = n.Function(syntax.start_byte, syntax.end_byte, label, partial(_code, lower, syntax, label))
    leading = syntax.children[:3] if kind == "method_definition" else [syntax.child(0)]
    words = [child.type for child in leading if child is not None]
    function.is_async = "async" in words
    function.is_broken = syntax.has_error
    function.receiver = Receiver.GETTER if "get" in words else Receiver.OWNER
    return function


@table.on("function_declaration", "generator_function_declaration")
def _function_declaration(lower: Lowerer, syntax: Syntax) -> Node:
    function = _function(lower, syntax)
    return _bind(function.name, function, syntax, Binding.HOISTED)


def _class_member(lower: Lowerer, syntax: Syntax) -> Node | None:
    label = lower.text(syntax.child_by_field_name("name"))
    words = {child.type for child in syntax.children[:3]}
    if syntax.type == "method_definition":
        node = _bind(n.SETTER + label if "set" in words else label, lower.one(syntax), syntax)
    elif syntax.type == "public_field_definition":
        node = _bind(label, lower.field(syntax, "value"), syntax, Binding.BLOCK if "static" in words else Binding.FIELD)
    else:
        return None
    node.annotation = next((lower.text(c) for c in syntax.children[:2] if c.type == "accessibility_modifier"), None)
    return node


def _class_body(lower: Lowerer, syntax: Syntax) -> n.Block:
    members = (_class_member(lower, child) for child in parts(syntax.child_by_field_name("body")))
    return block([member for member in members if member], syntax)


@table.on("class")
def _class(lower: Lowerer, syntax: Syntax) -> n.Class:
    heritage = [clause for child in parts(syntax) if child.type == "class_heritage" for clause in parts(child)]
    bases = [lower.field(clause, "value") for clause in heritage if clause.type == "extends_clause"]
    label = lower.text(syntax.child_by_field_name("name"))
    node = n.Class(syntax.start_byte, syntax.end_byte, label, bases, partial(_class_body, lower, syntax))
    node.decorators = [lower.first(child) for child in syntax.children_by_field_name("decorator")]
    members = parts(syntax.child_by_field_name("body"))
    node.is_partial = any(child.type == "class_static_block" for child in members)
    node.decorates_members = any(lower.data.startswith(b"@", child.start_byte) for child in members)
    return node


@table.on("class_declaration", "abstract_class_declaration")
def _class_declaration(lower: Lowerer, syntax: Syntax) -> Node:
    node = _class(lower, syntax)
    return _bind(node.name, node, syntax)


@table.on("enum_declaration")
def _enum(lower: Lowerer, syntax: Syntax) -> Node:
    members: list[n.Pair | n.Spread] = [
        keyed(lower, member.child_by_field_name("name"), lower.field(member, "value"), member)
        if member.type == "enum_assignment"
        else keyed(lower, member, literal(position, member), member)
        for position, member in enumerate(parts(syntax.child_by_field_name("body")))
    ]
    label = lower.text(syntax.child_by_field_name("name"))
    return _bind(label, n.Mapping(syntax.start_byte, syntax.end_byte, members, is_enum=True), syntax)


@table.on("if_statement")
def _if(lower: Lowerer, syntax: Syntax) -> Node:
    then = _block(lower, syntax.child_by_field_name("consequence"), syntax)
    otherwise = _block(lower, next(iter(parts(syntax.child_by_field_name("alternative"))), None), syntax)
    return n.If(syntax.start_byte, syntax.end_byte, lower.field(syntax, "condition"), then, otherwise)


@table.on("switch_statement")
def _switch(lower: Lowerer, syntax: Syntax) -> Node:
    statements: list[Node] = [opaque("switch", [lower.field(syntax, "value")], syntax)]
    for case in parts(syntax.child_by_field_name("body")):
        body = [lower.one(statement) for statement in case.children_by_field_name("body") if not statement.is_extra]
        taken = block([node for node in body if type(node) is not n.Jump], case, is_scope=True)
        condition = opaque("case", [lower.field(case, "value")], case)
        statements.append(n.If(case.start_byte, case.end_byte, condition, taken, _block(lower, None, case)))
    return block(statements, syntax, is_scope=True)


@table.on("for_in_statement")
def _for_each(lower: Lowerer, syntax: Syntax) -> Node:
    target, source = lower.field(syntax, "left"), lower.field(syntax, "right")
    body = _block(lower, syntax.child_by_field_name("body"), syntax)
    return n.Loop(syntax.start_byte, syntax.end_byte, "for", target, source, body)


@table.on("for_statement", "while_statement", "do_statement")
def _while(lower: Lowerer, syntax: Syntax) -> Node:
    body, step = _block(lower, syntax.child_by_field_name("body"), syntax), lower.field(syntax, "increment")
    if type(step) is not n.Nothing:  # first, so that the body sees a counter that has no one value
        body.statements = [step, *body.statements]
    condition = lower.field(syntax, "condition")
    loop = n.Loop(syntax.start_byte, syntax.end_byte, "while", nothing(lower, syntax), condition, body)
    return block([lower.field(syntax, "initializer"), loop], syntax, is_scope=True)


@table.on("try_statement")
def _try(lower: Lowerer, syntax: Syntax) -> Node:
    last, handlers = syntax.child_by_field_name("finalizer"), []
    if catch := syntax.child_by_field_name("handler"):
        caught = _block(lower, catch.child_by_field_name("body"), catch)
        handlers.append(n.Handler(catch.start_byte, catch.end_byte, [], lower.field(catch, "parameter"), caught))
    body = _block(lower, syntax.child_by_field_name("body"), syntax)
    final = _block(lower, last and last.child_by_field_name("body"), syntax)
    return n.Try(syntax.start_byte, syntax.end_byte, body, _block(lower, None, syntax), final, handlers)


def _specifiers(lower: Lowerer, clause: Syntax) -> list[tuple[str, str]]:
    named = []
    for one in parts(clause):
        original = alias = lower.text(one)
        if not original.isidentifier():
            original = lower.text(one.child_by_field_name("name"))
            alias = lower.text(one.child_by_field_name("alias")) or original
        named.append((original, alias))
    return named


@table.on("import_statement")
def _import(lower: Lowerer, syntax: Syntax) -> Node:
    if plain := _PLAIN_IMPORT.fullmatch(lower.text(syntax)):
        listed = [(word, word) for word in plain["names"].replace(",", " ").split()]
        return n.Import(syntax.start_byte, syntax.end_byte, plain["module"], tuple(listed))
    source, names = syntax.child_by_field_name("source"), []
    for clause in parts(syntax):
        if clause.type == "import_require_clause":
            source, names = clause.child_by_field_name("source"), [(n.EVERYTHING, lower.text(clause.named_child(0)))]
        for part in parts(clause) if clause.type == "import_clause" else ():
            if part.type == "named_imports":
                names += _specifiers(lower, part)
            elif part.type == "identifier":
                names.append((n.DEFAULT_EXPORT, lower.text(part)))
            elif part.type == "namespace_import":
                names.append((n.EVERYTHING, lower.text(part.named_child(0))))
    return n.Import(syntax.start_byte, syntax.end_byte, string_value(lower, source), tuple(names))


def _passed_on(lower: Lowerer, clause: Syntax | None) -> list[tuple[str, str]]:
    if clause is None:
        return [(n.EVERYTHING, n.EVERYTHING)]
    if clause.type == "namespace_export":
        return [(n.EVERYTHING, n.EXPORT + lower.text(clause.named_child(0)))]
    return [(original, n.EXPORT + alias) for original, alias in _specifiers(lower, clause)]


@table.on("export_statement")
def _export(lower: Lowerer, syntax: Syntax) -> Node:
    start, end = syntax.start_byte, syntax.end_byte
    if lower.data.startswith(b"export const ", start):
        return lower.field(syntax, "declaration")
    children, is_default = parts(syntax), any(child.type == "default" for child in syntax.children)
    if declaration := syntax.child_by_field_name("declaration"):
        declared, label = lower.one(declaration), declaration.child_by_field_name("name")
        return (
            block([declared, _bind(_DEFAULT, name(lower, label), syntax)], syntax) if is_default and label else declared
        )
    clause = next((child for child in children if child.type in ("export_clause", "namespace_export")), None)
    if source := syntax.child_by_field_name("source"):
        return n.Import(start, end, string_value(lower, source), tuple(_passed_on(lower, clause)))
    if clause is not None:
        renamed = [(original, alias) for original, alias in _specifiers(lower, clause) if original != alias]
        return block([_bind(n.EXPORT + alias, n.Name(start, end, own), syntax) for own, alias in renamed], syntax)
    value = lower.one(children[-1]) if children else nothing(lower, syntax)
    return _bind(_DEFAULT if is_default else n.WHOLE_EXPORT, value, syntax)
