"""Lowers Go's files and what they declare. A type is a class, and its methods are its members."""

import re
from functools import cache, partial

from tree_sitter import Language, Parser
from tree_sitter import Node as Syntax

from scoring.languages.go.packages import package_name
from scoring.languages.go.syntax.expressions import table, type_name
from scoring.languages.go.syntax.statements import body_of
from scoring.languages.typed.depth import within_depth
from scoring.syntax import nodes as n
from scoring.syntax.lowering import Lowerer, block, opaque, parts
from scoring.syntax.nodes import Binding, Container, Node, Receiver
from scoring.syntax.queries import name_of, walk
from scoring.syntax.source import Parsed, Source

RECEIVER = "_self"  # every method's receiver gets this name
UNDERLYING = "underlying value"  # the one field of a type that is no struct
# Through a parameter of such a type a function can fail the test, whoever calls it.
REPORTER_TYPE = re.compile(r"\*?(testing\.(T|B|F|TB)|(\w+\.)?(TestingT|CollectT|GinkgoTInterface|Gomega|WithT))$")

_CALLED_WITH_A_VALUE = re.compile(
    rb'\bne(?=w\((?!\*?(?:\[|map\[|chan\b|func\b|struct\b|interface\b)[^{\n]*\n))|\bma(?=ke\(["`\d])'
)


@cache
def _grammar() -> Language:
    import tree_sitter_go  # choosing a repository's test files must not load it

    return Language(tree_sitter_go.language())


def parse(source: Source) -> Parsed:
    # The grammar wants a line break after the last declaration.
    tree = Parser(_grammar()).parse(data := source.data if source.data.endswith(b"\n") else source.data + b"\n")
    if tree.root_node.has_error:  # it takes `new` and `make` for keywords, which only a type may follow
        tree = Parser(_grammar()).parse(_CALLED_WITH_A_VALUE.sub(b"__", data))
    statements = Lowerer(table, _grammar(), data).statements(tree.root_node)
    return Parsed(source, tree, _with_methods_in_their_types(statements))


def _with_methods_in_their_types(statements: list[Node]) -> list[Node]:
    methods: dict[str, list[Node]] = {}
    rest: list[Node] = []
    for node in statements:
        if type(node) is n.Assign and type(node.target) is n.Member:
            methods.setdefault(name_of(node.target.base), []).append(node)
            node.target = n.Name(node.start, node.end, node.target.name)
        else:
            rest.append(node)
    for node in rest if methods else ():
        if type(node) is n.Assign and type(cls := node.value) is n.Class and cls.name in methods:
            cls.body.statements += methods.pop(cls.name)
    for label, added in methods.items():
        start, end = added[0].start, added[-1].end
        cls = n.Class(start, end, label, [], partial(n.Block, start, end, added))
        rest.append(n.Assign(start, end, Binding.BLOCK, n.Name(start, end, n.EXTENSION + label), cls))
    return sorted(rest, key=lambda node: node.start) if methods else rest


@table.on("import_spec")
def _import(lower: Lowerer, syntax: Syntax) -> Node:
    path, alias = lower.text(syntax.child_by_field_name("path"))[1:-1], lower.text(syntax.child_by_field_name("name"))
    local = n.EVERYTHING if alias == "." else alias or package_name(path)
    return n.Import(syntax.start_byte, syntax.end_byte, path, () if alias == "_" else ((n.EVERYTHING, local),))


@table.on("var_spec", "const_spec")
def _variables(lower: Lowerer, syntax: Syntax) -> Node:
    """A variable's annotation is its type, or empty where that is inferred. A constant has none."""
    start, end = syntax.start_byte, syntax.end_byte
    names = [lower.one(one) for one in syntax.children_by_field_name("name") if one.is_named]
    kind = type_name(lower, syntax.child_by_field_name("type")) if syntax.type == "var_spec" else None
    values: list[Node | None] = [*lower.each(syntax.child_by_field_name("value"))]
    if len(values) == 1 and len(names) > 1:
        names = [n.Sequence(start, end, Container.TUPLE, names)]
    values = values or [opaque("iota", [], syntax) if kind is None else None] * len(names)
    return block(
        [n.Assign(start, end, Binding.BLOCK, *pair, kind) for pair in zip(names, values, strict=False)], syntax
    )


@table.on("type_spec", "type_alias")
def _type(lower: Lowerer, syntax: Syntax) -> Node:
    start, end, kind = syntax.start_byte, syntax.end_byte, syntax.child_by_field_name("type")
    target = lower.field(syntax, "name")
    if syntax.type == "type_alias" or kind is None:
        return n.Assign(start, end, Binding.BLOCK, target, lower.field(syntax, "type"))
    cls = n.Class(start, end, name_of(target), [], partial(_members, lower, kind))
    embedded = (one for one in _entries(kind) if one.child_by_field_name("name") is None)
    cls.bases = [lower.first(one) for one in embedded if one.named_child_count and "|" not in lower.text(one)]
    return n.Assign(start, end, Binding.BLOCK, target, cls)


def _entries(kind: Syntax) -> list[Syntax]:
    if kind.type == "struct_type":
        return [field for listed in parts(kind) for field in parts(listed)]
    return parts(kind) if kind.type == "interface_type" else []


def _members(lower: Lowerer, kind: Syntax) -> n.Block:
    """The fields of a struct. An embedded one is named after its type."""
    fields = []
    if kind.type != "struct_type":
        fields.append((UNDERLYING, type_name(lower, kind), kind))
    for entry in _entries(kind) if kind.type == "struct_type" else ():
        held = type_name(lower, entry.child_by_field_name("type"))
        names = [lower.text(one) for one in entry.children_by_field_name("name")]
        star = "*" if not names and lower.text(entry).startswith("*") else ""
        fields += [(label, star + held, entry) for label in names or [held.rpartition(".")[2]]]
    return block(
        [
            n.Assign(at.start_byte, at.end_byte, Binding.FIELD, n.Name(at.start_byte, at.end_byte, label), None, held)
            for label, held, at in fields
        ],
        kind,
    )


def _parameters(lower: Lowerer, listed: Syntax | None) -> list[Node]:
    found: list[Node] = []
    for declared in parts(listed):
        start, end, kind = declared.start_byte, declared.end_byte, lower.text(declared.child_by_field_name("type"))
        for name in [lower.one(one) for one in declared.children_by_field_name("name")] or [n.Name(start, end, "_")]:
            if declared.type == "variadic_parameter_declaration":
                found.append(n.Spread(start, end, name))
            else:
                found.append(n.Cast(start, end, name, kind) if REPORTER_TYPE.match(kind) else name)
    return found


def _named_results(lower: Lowerer, result: Syntax | None) -> list[n.Assign]:
    listed = parts(result) if result is not None and result.type == "parameter_list" else []
    return [
        n.Assign(one.start_byte, one.end_byte, Binding.BLOCK, lower.one(one), None, type_name(lower, kind))
        for declared in listed
        for kind in declared.children_by_field_name("type")
        for one in declared.children_by_field_name("name")
    ]


def _code(lower: Lowerer, syntax: Syntax, receiver: str) -> n.Code:
    inside = syntax.child_by_field_name("body")
    body = body_of(lower, inside, syntax)
    body.is_scope = False
    if inside is None:  # written in assembly, or linked from elsewhere
        body.statements.append(n.Unlowered(body.start, body.end, "a function without a body", []))
    if results := _named_results(lower, syntax.child_by_field_name("result")):
        names = [one.target for one in results]
        returned = names[0] if len(names) == 1 else n.Sequence(names[0].start, names[-1].end, Container.TUPLE, names)
        for node in walk(body, into_functions=False):
            if type(node) is n.Return and not node.values:
                node.values.append(returned)
        body.statements[:0] = results
    for node in walk(body) if receiver else ():
        if type(node) is n.Name and node.name == receiver:
            node.name = RECEIVER
    return n.Code(_parameters(lower, syntax.child_by_field_name("parameters")), body)


@table.on("func_literal")
def _function(lower: Lowerer, syntax: Syntax, label: str = "", receiver: str = "") -> n.Function:
    function = n.Function(
        syntax.start_byte, syntax.end_byte, label, partial(within_depth, syntax, _code, lower, syntax, receiver)
    )
    function.is_broken = syntax.has_error
    return function


@table.on("function_declaration", "method_declaration")
def _declared_function(lower: Lowerer, syntax: Syntax) -> Node:
    start, end, target = syntax.start_byte, syntax.end_byte, lower.field(syntax, "name")
    label, own = lower.text(syntax.child_by_field_name("name")), parts(syntax.child_by_field_name("receiver"))
    function = _function(lower, syntax, label, lower.text(own[0].child_by_field_name("name")) if own else "")
    if (result := syntax.child_by_field_name("result")) is not None:
        listed = [one.child_by_field_name("type") for one in parts(result)] if result.type == "parameter_list" else []
        function.returns = tuple(type_name(lower, one) for one in listed or [result])
    if own:
        function.receiver = Receiver.OWNER
        owner = type_name(lower, own[0].child_by_field_name("type")).lstrip("*")
        target = n.Member(start, end, n.Name(start, end, owner), label)
    return n.Assign(start, end, Binding.BLOCK, target, function)
