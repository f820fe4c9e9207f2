"""Lowers Python statements, functions and classes."""

import re
from functools import partial

from tree_sitter import Node as Syntax

from scoring.languages.python.syntax.expressions import table
from scoring.syntax import nodes as n
from scoring.syntax.lowering import Lowerer, block, jump, keyword, nothing, only_evaluates, opaque, operation, parts
from scoring.syntax.nodes import Binding, Node, Receiver
from scoring.syntax.queries import dotted

_LAYOUT = re.compile(r"#.*|[\s,()'\"]")

table.on("pass_statement", "future_import_statement", "keyword_separator", "positional_separator")(nothing)
table.on("typed_parameter", "decorator", "if_clause")(Lowerer.first)
table.on("break_statement", "continue_statement")(jump)
table.on("return_statement")(keyword(n.Return))
table.on("raise_statement")(keyword(n.Raise))
table.on("assert_statement")(keyword(n.Assert))
table.on("global_statement", "nonlocal_statement")(keyword(n.Outer))
table.on("case_pattern", "class_pattern", "keyword_pattern", "dict_pattern", "union_pattern")(only_evaluates)
table.on("splat_pattern", "complex_pattern", "dotted_name", "as_pattern")(only_evaluates)
table.on("type_alias_statement", "generic_type", "type_parameter", "union_type", "member_type")(only_evaluates)


@table.on("block", "ERROR")
def _block(lower: Lowerer, syntax: Syntax) -> n.Block:
    return block(lower.statements(syntax), syntax)


def _body(lower: Lowerer, clause: Syntax | None, at: Syntax) -> n.Block:
    found = next((child for child in parts(clause) if child.type == "block"), None)
    return block([], at) if found is None else _block(lower, found)


@table.on("expression_statement")
def _expression(lower: Lowerer, syntax: Syntax) -> Node:
    values = lower.each(syntax)
    if len(values) != 1:
        return n.Sequence(syntax.start_byte, syntax.end_byte, n.Container.TUPLE, values)
    return nothing(lower, syntax) if type(values[0]) is n.Literal else values[0]  # a docstring is a comment


@table.on("assignment")
def _assignment(lower: Lowerer, syntax: Syntax) -> Node:
    right = syntax.child_by_field_name("right")
    if syntax.child_count == 3 and right is not None:
        return n.Assign(syntax.start_byte, syntax.end_byte, Binding.FUNCTION, lower.child(syntax, 0), lower.one(right))
    target, value = lower.field(syntax, "left"), None if right is None else lower.one(right)
    annotation = lower.squeezed(syntax.child_by_field_name("type"))
    return n.Assign(syntax.start_byte, syntax.end_byte, Binding.FUNCTION, target, value, annotation)


@table.on("augmented_assignment")
def _augmented(lower: Lowerer, syntax: Syntax) -> Node:
    target, symbol = lower.field(syntax, "left"), lower.text(syntax.child_by_field_name("operator"))
    changed = operation(symbol, [target, lower.field(syntax, "right")], syntax)
    return n.Assign(syntax.start_byte, syntax.end_byte, Binding.FUNCTION, target, changed)


@table.on("delete_statement")
def _delete(lower: Lowerer, syntax: Syntax) -> Node:
    return operation("delete", lower.each(syntax), syntax)


@table.on("default_parameter", "typed_default_parameter")
def _default(lower: Lowerer, syntax: Syntax) -> Node:
    return n.Default(syntax.start_byte, syntax.end_byte, lower.field(syntax, "name"), lower.field(syntax, "value"))


def _docstring(lower: Lowerer, body: Syntax | None) -> str:
    first = body.named_child(0) if body and body.named_child_count else None
    while first is not None and first.is_extra:
        first = first.next_named_sibling
    value = first.child(0) if first is not None and first.type == "expression_statement" else None
    return lower.text(first) if value is not None and value.type == "string" else ""


def code_of(lower: Lowerer, syntax: Syntax) -> n.Code:
    listed, inside = syntax.child_by_field_name("parameters"), syntax.child_by_field_name("body")
    parameters = [node for node in lower.each(listed) if type(node) is not n.Nothing]
    # Annotations and a bare `*` are behaviour to the frameworks that read them.
    signature = lower.text(listed)
    signature = _LAYOUT.sub("", signature) if _is_typed(signature) else ""
    types = signature if _is_typed(signature) else None
    if syntax.type == "lambda":
        value = lower.field(syntax, "body")
        return n.Code(parameters, n.Block(value.start, value.end, [n.Return(value.start, value.end, [value])]), types)
    body, result = block(lower.statements(inside), inside or syntax), syntax.child_by_field_name("return_type")
    return n.Code(parameters, body, types, _docstring(lower, inside), lower.text(result))


def _is_typed(signature: str) -> bool:
    return ":" in signature or "*" in signature or "/" in signature


@table.on("lambda")
def _function(lower: Lowerer, syntax: Syntax) -> n.Function:
    start, label = syntax.start_byte, lower.text(syntax.child_by_field_name("name"))
    function = n.Function(start, _code_end(lower, syntax), label, partial(code_of, lower, syntax))
    function.is_async = lower.data.startswith(b"async", start)
    function.is_broken = syntax.has_error
    function.receiver = Receiver.OWNER
    return function


def _code_end(lower: Lowerer, syntax: Syntax) -> int:
    """The grammar counts comments after a block's last statement into the block."""
    end = syntax.end_byte
    if lower.data.find(b"#", lower.data.rfind(b"\n", 0, end) + 1, end) < 0 and not syntax.has_error:
        return end
    while syntax.child_count and syntax.type != "string":
        last: Syntax | None = syntax.child(syntax.child_count - 1)
        while last is not None and last.type == "comment":
            last = last.prev_sibling
        if last is None:
            break
        syntax = last
    return syntax.end_byte


def _bind(defined: n.Function | n.Class) -> Node:
    start, end = defined.start, defined.end
    return n.Assign(start, end, Binding.FUNCTION, n.Name(start, end, defined.name), defined)


@table.on("function_definition")
def _function_definition(lower: Lowerer, syntax: Syntax) -> Node:
    return _bind(_function(lower, syntax))


@table.on("class_definition")
def _class(lower: Lowerer, syntax: Syntax) -> Node:
    label, bases = syntax.child_by_field_name("name"), syntax.child_by_field_name("superclasses")
    body = partial(_body, lower, syntax, syntax)
    return _bind(n.Class(syntax.start_byte, _code_end(lower, syntax), lower.text(label), lower.each(bases), body))


@table.on("decorated_definition")
def _decorated(lower: Lowerer, syntax: Syntax) -> Node:
    binding = lower.field(syntax, "definition")
    if type(binding) is not n.Assign or not isinstance(defined := binding.value, n.Function | n.Class):
        return binding
    defined.decorators = [lower.one(child) for child in parts(syntax) if child.type == "decorator"]
    binding.start = syntax.start_byte
    if isinstance(defined, n.Function):
        names = {dotted(decorator).rpartition(".")[2] for decorator in defined.decorators}
        if names & {"property", "cached_property"}:
            defined.receiver = Receiver.GETTER
        elif "staticmethod" in names:
            defined.receiver = Receiver.NONE
        elif names & {"setter", "deleter"}:
            binding.target = n.Name(defined.start, defined.end, n.SETTER + defined.name)
    return binding


def _branch(condition: Node, then: n.Block, otherwise: list[Node], at: Syntax) -> n.If:
    return n.If(at.start_byte, at.end_byte, condition, then, block(otherwise, at))


@table.on("if_statement")
def _if(lower: Lowerer, syntax: Syntax) -> Node:
    rest: list[Node] = []
    for clause in reversed([syntax, *syntax.children_by_field_name("alternative")]):
        body = _body(lower, clause, clause)
        is_else = clause.type == "else_clause"
        rest = body.statements if is_else else [_branch(lower.field(clause, "condition"), body, rest, clause)]
    return rest[0]


@table.on("match_statement")
def _match(lower: Lowerer, syntax: Syntax) -> Node:
    statements: list[Node] = [opaque("match", [lower.field(syntax, "subject")], syntax)]
    for case in parts(syntax.child_by_field_name("body")):
        patterns = opaque("case", [lower.one(part) for part in parts(case) if part.type != "block"], case)
        statements.append(_branch(patterns, _body(lower, case, case), [], case))
    return block(statements, syntax)


@table.on("for_statement", "while_statement")
def _loop(lower: Lowerer, syntax: Syntax) -> Node:
    word = syntax.type.removesuffix("_statement")
    target, source = lower.field(syntax, "left"), lower.field(syntax, "right" if word == "for" else "condition")
    loop = n.Loop(syntax.start_byte, syntax.end_byte, word, target, source, _body(lower, syntax, syntax))
    finished = syntax.child_by_field_name("alternative")
    if finished is None:
        return loop
    return block(
        [loop, _branch(opaque("no break", [], finished), _body(lower, finished, syntax), [], finished)], syntax
    )


def _aliased(lower: Lowerer, syntax: Syntax | None, at: Syntax) -> tuple[Node, Node]:
    """The two sides of `value as target`."""
    while syntax is not None and syntax.type == "parenthesized_expression" and parts(syntax):
        syntax = parts(syntax)[0]
    if syntax is None:
        return nothing(lower, at), nothing(lower, at)
    if syntax.type == "as_pattern":
        return lower.first(syntax), lower.field(syntax, "alias")
    return lower.one(syntax), nothing(lower, syntax)


def _handler(lower: Lowerer, clause: Syntax) -> n.Handler:
    caught, target = _aliased(lower, clause.child_by_field_name("value"), clause)
    types = list(caught.children()) if isinstance(caught, n.Sequence | n.Nothing) else [caught]
    return n.Handler(clause.start_byte, clause.end_byte, types, target, _body(lower, clause, clause))


@table.on("try_statement")
def _try(lower: Lowerer, syntax: Syntax) -> Node:
    clauses = {clause.type: clause for clause in parts(syntax)}
    body, otherwise, final = (
        _body(lower, clause, syntax) for clause in (syntax, clauses.get("else_clause"), clauses.get("finally_clause"))
    )
    handlers = [_handler(lower, clause) for clause in parts(syntax) if clause.type.startswith("except")]
    return n.Try(syntax.start_byte, syntax.end_byte, body, otherwise, final, handlers)


@table.on("with_statement")
def _with(lower: Lowerer, syntax: Syntax) -> Node:
    items = [item for clause in parts(syntax) if clause.type == "with_clause" for item in parts(clause)]
    values = [item.child_by_field_name("value") for item in items]
    if len(values) == 1 and values[0] is not None and values[0].type == "tuple":  # `with (a, b):`
        values = [*parts(values[0])]
    start, end = syntax.start_byte, syntax.end_byte
    managed = [n.Managed(start, end, *_aliased(lower, value, syntax)) for value in values]
    return n.With(start, end, _body(lower, syntax, syntax), managed)


def _imported(lower: Lowerer, syntax: Syntax) -> list[tuple[str, str]]:
    return [
        (lower.text(one.child_by_field_name("name") or one), lower.text(one.child_by_field_name("alias")))
        for one in syntax.children_by_field_name("name")
    ]


@table.on("import_statement")
def _import(lower: Lowerer, syntax: Syntax) -> Node:
    imports: list[Node] = []
    for module, alias in _imported(lower, syntax):
        bound = module if alias else module.partition(".")[0]  # `import a.b` binds `a`
        imports.append(n.Import(syntax.start_byte, syntax.end_byte, bound, ((n.EVERYTHING, alias or bound),), module))
    return block(imports, syntax)


@table.on("import_from_statement")
def _import_from(lower: Lowerer, syntax: Syntax) -> Node:
    names = tuple((original, alias or original) for original, alias in _imported(lower, syntax))
    module = "".join(lower.text(syntax.child_by_field_name("module_name")).split())
    return n.Import(syntax.start_byte, syntax.end_byte, module, names or ((n.EVERYTHING, n.EVERYTHING),))
