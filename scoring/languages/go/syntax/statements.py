"""Lowers Go statements."""

from tree_sitter import Node as Syntax

from scoring.languages.go.syntax.expressions import table
from scoring.syntax import nodes as n
from scoring.syntax.lowering import Lowerer, block, jump, keyword, literal, nothing, opaque, operation, parts
from scoring.syntax.nodes import Binding, Node
from scoring.syntax.queries import name_of

GO, SEND = "go", "send"
_SWITCHED = "switched value"  # no identifier, so that it hides none

table.on("empty_statement", "fallthrough_statement", "label_name", "package_clause")(nothing)
table.on("expression_statement")(Lowerer.first)
table.on("break_statement", "continue_statement")(jump)
table.on("return_statement")(keyword(n.Return))


def body_of(lower: Lowerer, holder: Syntax | None, at: Syntax) -> n.Block:
    """That of a block or a case."""
    listed = next((child for child in parts(holder) if child.type == "statement_list"), None)
    return block(lower.statements(listed), holder or at, is_scope=True)


@table.on("block")
def _block(lower: Lowerer, syntax: Syntax) -> Node:
    return body_of(lower, syntax, syntax)


@table.on("labeled_statement", "var_declaration", "var_spec_list", "const_declaration", "type_declaration")
@table.on("import_declaration", "import_spec_list", "statement_list")
def _several(lower: Lowerer, syntax: Syntax) -> Node:
    statements = lower.statements(syntax)
    if len(statements) == 1 and syntax.type.endswith("_declaration") and len(parts(syntax)) == 1:
        only = statements[0]
        only.start = syntax.start_byte if only.end == syntax.end_byte and type(only) is n.Assign else only.start
    return block(statements, syntax)


@table.on("short_var_declaration", "assignment_statement", "receive_statement")
def _assignment(lower: Lowerer, syntax: Syntax) -> Node:
    target, value = lower.field(syntax, "left"), lower.field(syntax, "right")
    if type(target) is n.Nothing:
        return value
    symbol = next(child.type for child in syntax.children if not child.is_named)
    if symbol not in ("=", ":="):
        value = operation(symbol[:-1], [target, value], syntax)
    binding = Binding.BLOCK if symbol == ":=" else Binding.EXISTING
    return n.Assign(syntax.start_byte, syntax.end_byte, binding, target, value)


@table.on("inc_statement", "dec_statement")
def _step(lower: Lowerer, syntax: Syntax) -> Node:
    target = lower.first(syntax)
    changed = operation("+" if syntax.type == "inc_statement" else "-", [target, literal(1, syntax)], syntax)
    return n.Assign(syntax.start_byte, syntax.end_byte, Binding.EXISTING, target, changed)


@table.on("send_statement")
def _send(lower: Lowerer, syntax: Syntax) -> Node:
    return operation(SEND, lower.each(syntax), syntax)


@table.on("go_statement")
def _go(lower: Lowerer, syntax: Syntax) -> Node:
    return operation(GO, lower.each(syntax), syntax)


@table.on("defer_statement")
def _defer(lower: Lowerer, syntax: Syntax) -> Node:
    return n.Defer(syntax.start_byte, syntax.end_byte, lower.first(syntax))


def _after(lower: Lowerer, holder: Syntax, statements: list[Node], at: Syntax) -> Node:
    """What a statement declares before it starts is its own."""
    first = holder.child_by_field_name("initializer")
    if first is None and len(statements) == 1:
        return statements[0]
    return block([lower.one(first), *statements] if first else statements, at, is_scope=True)


@table.on("if_statement")
def _if(lower: Lowerer, syntax: Syntax) -> Node:
    start, end, other = syntax.start_byte, syntax.end_byte, syntax.child_by_field_name("alternative")
    if other is None:
        otherwise = n.Block(end, end, [])
    else:
        otherwise = body_of(lower, other, other) if other.type == "block" else block([lower.one(other)], other)
    then = body_of(lower, syntax.child_by_field_name("consequence"), syntax)
    return _after(lower, syntax, [n.If(start, end, lower.field(syntax, "condition"), then, otherwise)], syntax)


@table.on("for_statement")
def _for(lower: Lowerer, syntax: Syntax) -> Node:
    start, end, body = syntax.start_byte, syntax.end_byte, body_of(lower, syntax.child_by_field_name("body"), syntax)
    clause, nobody = parts(syntax)[0], nothing(lower, syntax)
    if clause.type == "range_clause":
        target = lower.field(clause, "left")
        if type(target) is n.Sequence and name_of(target.items[0]) == "_":
            target = target.items[-1]
        return n.Loop(start, end, "for", target, lower.field(clause, "right"), body)
    if clause.type != "for_clause":
        return n.Loop(start, end, "while", nobody, nobody if clause.type == "block" else lower.one(clause), body)
    if update := clause.child_by_field_name("update"):
        body.statements.append(lower.one(update))
    return _after(lower, clause, [n.Loop(start, end, "while", nobody, lower.field(clause, "condition"), body)], syntax)


@table.on("expression_switch_statement", "type_switch_statement", "select_statement")
def _switch(lower: Lowerer, syntax: Syntax) -> Node:
    """A chain of `if`s."""
    value, alias = lower.field(syntax, "value"), syntax.child_by_field_name("alias")
    before: list[Node] = []
    if alias is not None or not isinstance(value, n.Name | n.Nothing):
        variable = lower.one(alias) if alias else n.Name(value.start, value.end, _SWITCHED)
        before, value = [n.Assign(value.start, value.end, Binding.BLOCK, variable, value)], variable
    cases = [one for one in parts(syntax) if one.type.endswith("_case")]
    rest = block([], syntax)
    for case in sorted(cases, key=lambda one: (one.type != "default_case", -one.start_byte)):
        body = body_of(lower, case, case)
        if body.statements and lower.data[body.statements[-1].start : body.statements[-1].end] == b"break":
            body.statements.pop()
        if communication := case.child_by_field_name("communication"):
            body.statements.insert(0, lower.one(communication))
        if case.type != "default_case":
            branch = n.If(case.start_byte, case.end_byte, _condition(lower, case, value), body, rest)
            body = n.Block(case.start_byte, syntax.end_byte, [branch])
        rest = body
    return _after(lower, syntax, [*before, rest], syntax)


def _condition(lower: Lowerer, case: Syntax, value: Node) -> Node:
    listed = case.child_by_field_name("value")
    if listed is None:
        return opaque(case.type, [value], case)
    options = lower.each(listed)
    if type(value) is not n.Nothing:
        options = [operation("==", [value, option], listed) for option in options]
    return options[0] if len(options) == 1 else operation("or", options, listed)
