"""Lowers Java's files, classes and methods."""

from functools import cache, partial
from typing import NamedTuple

from tree_sitter import Language
from tree_sitter import Node as Syntax

from scoring.common.words import word_set
from scoring.languages.java.syntax import generated
from scoring.languages.java.syntax.expressions import CONSTRUCTOR, ENUM_CONSTANT, table, type_name
from scoring.languages.java.syntax.statements import variables
from scoring.languages.typed.depth import too_deep, within_depth
from scoring.repository.files import file_stem
from scoring.syntax import nodes as n
from scoring.syntax.disguises import Disguise, parse_leniently
from scoring.syntax.lowering import Lowerer, block, opaque, parts
from scoring.syntax.nodes import Binding, Node, Receiver
from scoring.syntax.queries import dotted, name_of
from scoring.syntax.source import Parsed, Source

INITIALISER, STATIC_INITIALISER = "<initialiser>", "<static initialiser>"
FIELD = " field"  # follows the name of a field that a method has too
ABSTRACT = "abstract"  # what a method without a body gives
_ONLY_FOR_THE_COMPILER = word_set("Override SuppressWarnings SafeVarargs Deprecated Nullable NonNull Nonnull NotNull")
_DISGUISES = (Disguise(rb"[(,]\s*(?P<hide>final)\b"),)  # in the pattern of a record
_CLASSES = ("class", "interface", "enum", "record", "annotation_type")


@cache
def _grammar() -> Language:
    import tree_sitter_java  # choosing a repository's test files must not load it

    return Language(tree_sitter_java.language())


def parse(source: Source) -> Parsed:
    tree = parse_leniently(_grammar(), source.data, _DISGUISES)
    statements = Lowerer(table, _grammar(), source.data).statements(tree.root_node)
    main, end = file_stem(source.path), len(source.data)
    if any(type(one) is n.Assign and name_of(one.target) == main for one in statements):
        # Its nested classes and static members can be imported from the file.
        statements.append(n.Assign(end, end, Binding.BLOCK, n.Name(end, end, n.WHOLE_EXPORT), n.Name(end, end, main)))
    return Parsed(source, tree, statements)


def has_broken_declarations(parsed: Parsed) -> bool:
    """An error outside the bodies of methods may have cost a class an annotation, a field or a hook."""
    for start, end in parsed.errors:
        around = parsed.tree.root_node.descendant_for_byte_range(start, end)
        while around is not None and around.type not in ("block", "constructor_body"):
            around = around.parent
        if around is None:
            return True
    return False


class Header(NamedTuple):
    """What stands before a declaration's name, of which the tree keeps only a part."""

    words: frozenset[str]  # its modifiers, and `interface` for one
    annotations: tuple[str, ...]  # by their last names
    text: str


def header_of(parsed: Parsed, declaration: Node) -> Header:
    syntax = parsed.tree.root_node.descendant_for_byte_range(declaration.start, declaration.end)
    first = syntax.child(0) if syntax and syntax.child_count else None
    listed = first.children if first and first.type == "modifiers" else []
    names = (one.child_by_field_name("name") for one in listed if one.type.endswith("annotation"))
    return Header(
        frozenset([one.type for one in listed] + [syntax.type.removesuffix("_declaration") if syntax else ""]),
        tuple([parsed.source.text(one.start_byte, one.end_byte).rpartition(".")[2] for one in names if one]),
        parsed.source.text(first.start_byte, first.end_byte) if first and listed else "",
    )


def annotations_of_parameters(parsed: Parsed, method: Node) -> list[Node]:
    """Only their places. They may say where each argument comes from."""
    syntax = parsed.tree.root_node.descendant_for_byte_range(method.start, method.end)
    listed = syntax.child_by_field_name("parameters") if syntax else None
    marks = (part for one in (listed.children if listed else ()) for part in one.children if part.type == "modifiers")
    return [n.Nothing(one.start_byte, one.end_byte) for one in marks if b"@" in (one.text or b"")]


def _modifiers(lower: Lowerer, syntax: Syntax) -> tuple[list[str], list[Node]]:
    """Its keywords, and its annotations."""
    first = syntax.child(0) if syntax.child_count else None
    if first is None or first.type != "modifiers":
        return [], []
    written = lower.text(first)
    if "@" not in written:
        return written.split(), []
    words = [one.type for one in first.children if not one.is_named]
    return words, [one for one in lower.each(first) if dotted(one) not in _ONLY_FOR_THE_COMPILER]


@table.on("import_declaration")
def _import(lower: Lowerer, syntax: Syntax) -> Node:
    path = lower.text(syntax).rstrip("; \n").split()[-1]
    last = path.rpartition(".")[2]
    return n.Import(syntax.start_byte, syntax.end_byte, path, ((last, last),))


@table.on(*(f"{kind}_declaration" for kind in _CLASSES))
def _class(lower: Lowerer, syntax: Syntax) -> Node:
    start, end, target = syntax.start_byte, syntax.end_byte, lower.field(syntax, "name")
    named = (one for one in parts(syntax) if one.type in ("superclass", "super_interfaces", "extends_interfaces"))
    listed = [one for clause in named for one in parts(clause)]
    bases = [base for one in listed for base in (lower.each(one) if one.type == "type_list" else [lower.one(one)])]
    cls = n.Class(start, end, name_of(target), bases, partial(_members, lower, syntax))
    cls.decorators = _modifiers(lower, syntax)[1]
    return n.Assign(start, end, Binding.BLOCK, target, cls)


@table.on("object_creation_expression")
def _new(lower: Lowerer, syntax: Syntax) -> Node:
    start, end, kind = syntax.start_byte, syntax.end_byte, lower.field(syntax, "type")
    if (last := syntax.child(syntax.child_count - 1)) and last.type == "class_body":
        kind = n.Class(start, end, "", [kind], partial(_members, lower, syntax))
    return n.Call(start, end, kind, lower.each(syntax.child_by_field_name("arguments")), is_new=True)


def _members(lower: Lowerer, declaration: Syntax) -> n.Block:
    inside = declaration.child_by_field_name("body") or declaration.children[-1]
    listed = [
        one for part in parts(inside) for one in (parts(part) if part.type == "enum_body_declarations" else [part])
    ]
    members: list[Node] = []
    for one in listed:
        try:
            members += _member(lower, one, declaration)
        except RecursionError:
            members.append(too_deep(one))
    components = parts(declaration.child_by_field_name("parameters"))
    fields = [field for one in components for field in variables(lower, one, Binding.FIELD)]
    if declaration.type == "record_declaration":
        members = [*fields, *generated.of_record(fields, members), *members]
    elif b"import lombok" in lower.data:
        members = [*generated.by_lombok(lower.data, _modifiers(lower, declaration)[1], members), *members]
    _tell_namesakes_apart([one for one in members if type(one) is n.Assign])
    return block(members, inside)


def _member(lower: Lowerer, syntax: Syntax, declaration: Syntax) -> list[Node]:
    start, end, kind = syntax.start_byte, syntax.end_byte, syntax.type
    if kind in ("field_declaration", "constant_declaration"):
        words = _modifiers(lower, syntax)[0] if kind == "field_declaration" else ["static", "final"]
        fields = variables(lower, syntax, Binding.BLOCK if "static" in words else Binding.FIELD)
        for field in fields:
            if type(field.value) is n.Literal and "final" not in words:  # it only starts so
                starts = n.Opaque(field.value.start, field.value.end, "variable", [field.value])
                field.value = None if field.value.value is None else starts
        return [*fields]
    if kind == "enum_constant":
        own = lower.field(declaration, "name")
        target, given = lower.field(syntax, "name"), lower.each(syntax.child_by_field_name("arguments"))
        made: Node = n.Opaque(start, end, "constant", given)
        if not given and syntax.child_by_field_name("body") is None:
            made = n.Cast(start, end, n.Literal(start, end, n.Marker(name_of(target))), ENUM_CONSTANT)
        return [n.Assign(start, end, Binding.BLOCK, target, made, name_of(own))]
    if kind in ("block", "static_initializer"):
        label, inside = (INITIALISER, syntax) if kind == "block" else (STATIC_INITIALISER, parts(syntax)[-1])
        function = n.Function(start, end, label, partial(within_depth, syntax, _initialiser, lower, inside))
        function.receiver = Receiver.OWNER
        return [n.Assign(start, end, Binding.BLOCK, n.Name(start, end, label), function)]
    return [lower.one(syntax)]


def _initialiser(lower: Lowerer, inside: Syntax) -> n.Code:
    return n.Code([], block(lower.statements(inside), inside))


def _tell_namesakes_apart(members: list[n.Assign]) -> None:
    """The last method of a name stands for all its overloads."""
    methods: dict[str, list[n.Function]] = {}
    for member in members:
        if type(member.value) is n.Function and member.value.name:
            methods.setdefault(member.value.name, []).append(member.value)
    for namesakes in methods.values():
        if namesakes[1:]:
            namesakes[-1].overloads = namesakes[::-1]
    for member in members:
        if type(member.target) is n.Name and member.annotation is not None and member.target.name in methods:
            member.target.name += FIELD


@table.on("method_declaration", "constructor_declaration", "compact_constructor_declaration")
@table.on("annotation_type_element_declaration")
def _method(lower: Lowerer, syntax: Syntax) -> Node:
    start, end, result = syntax.start_byte, syntax.end_byte, syntax.child_by_field_name("type")
    label = lower.text(syntax.child_by_field_name("name")) if result else CONSTRUCTOR
    function = n.Function(start, end, label, partial(within_depth, syntax, _code, lower, syntax))
    words, function.decorators = _modifiers(lower, syntax)
    function.receiver = Receiver.NONE if "static" in words else Receiver.OWNER
    function.returns, function.is_broken = (type_name(lower, result),), syntax.has_error
    return n.Assign(start, end, Binding.BLOCK, n.Name(start, end, label), function)


@table.on("lambda_expression")
def _lambda(lower: Lowerer, syntax: Syntax) -> Node:
    return n.Function(syntax.start_byte, syntax.end_byte, "", partial(within_depth, syntax, _code, lower, syntax))


def _code(lower: Lowerer, syntax: Syntax) -> n.Code:
    """Its parameters' types are separated by commas. Each follows the names of its annotations."""
    listed, inside = syntax.child_by_field_name("parameters"), syntax.child_by_field_name("body")
    if syntax.type == "compact_constructor_declaration" and syntax.parent and syntax.parent.parent:
        listed = syntax.parent.parent.child_by_field_name("parameters")
    declared = [listed] if listed and listed.type == "identifier" else parts(listed)
    typed = [_parameter(lower, one) for one in declared if one.type != "receiver_parameter"]
    parameters, types = [one for one, _ in typed], ",".join([kind for _, kind in typed])
    if inside is None:
        body = block([n.Return(syntax.start_byte, syntax.end_byte, [opaque(ABSTRACT, [], syntax)])], syntax)
    elif inside.type in ("block", "constructor_body"):
        body = block(lower.statements(inside), inside)
    else:
        value = lower.one(inside)
        body = n.Block(value.start, value.end, [n.Return(value.start, value.end, [value])])
    if syntax.type != "lambda_expression" and len(body.statements) == 1:
        generated.name_the_receiver(body.statements[0], parameters, partial(_declares_field, lower, syntax))
    return n.Code(parameters, body, types)


def _declares_field(lower: Lowerer, method: Syntax, name: str) -> bool:
    fields = (one for one in parts(method.parent) if one.type == "field_declaration" and name in lower.text(one))
    return any(
        lower.text(declarator.child_by_field_name("name")) == name and "static" not in _modifiers(lower, field)[0]
        for field in fields
        for declarator in field.children_by_field_name("declarator")
    )


def _parameter(lower: Lowerer, syntax: Syntax) -> tuple[Node, str]:
    if syntax.type == "spread_parameter":
        return n.Spread(syntax.start_byte, syntax.end_byte, lower.field(parts(syntax)[-1], "name")), "..."
    if syntax.type != "formal_parameter":
        return lower.one(syntax), ""
    marks = [dotted(one) for one in _modifiers(lower, syntax)[1]]
    return lower.field(syntax, "name"), " ".join([*marks, type_name(lower, syntax.child_by_field_name("type"))])
