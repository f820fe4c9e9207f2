"""Lowers Java statements."""

from tree_sitter import Node as Syntax

from scoring.languages.java.syntax.expressions import table, type_name
from scoring.syntax import nodes as n
from scoring.syntax.lowering import Lowerer, block, jump, keyword, nothing, opaque, operation, parts
from scoring.syntax.nodes import Binding, Node

_SWITCHED = "switched value"  # no identifier, so that it hides none
_HOLDS_STATEMENTS = ("block", "constructor_body", "switch_block_statement_group", "labeled_statement", "if_statement")

table.on("package_declaration", "module_declaration", ";")(nothing)
table.on("expression_statement")(Lowerer.first)
table.on("break_statement", "continue_statement")(jump)
table.on("return_statement", "yield_statement")(keyword(n.Return))
table.on("throw_statement")(keyword(n.Raise))
table.on("assert_statement")(keyword(n.Assert))
table.on("labeled_statement")(lambda lower, syntax: lower.one(syntax.children[-1]))
table.on("synchronized_statement")(lambda lower, syntax: lower.field(syntax, "body"))


@table.on("block", "constructor_body")
def _block(lower: Lowerer, syntax: Syntax) -> n.Block:
    return block(lower.statements(syntax), syntax, is_scope=True)


def _body(lower: Lowerer, syntax: Syntax | None, at: Syntax) -> n.Block:
    if syntax is None:
        return n.Block(at.end_byte, at.end_byte, [])
    return _block(lower, syntax) if syntax.type == "block" else block([lower.one(syntax)], syntax)


def variables(lower: Lowerer, syntax: Syntax, binding: Binding) -> list[n.Assign]:
    start, end, kind = syntax.start_byte, syntax.end_byte, type_name(lower, syntax.child_by_field_name("type"))
    found = []
    for declarator in syntax.children_by_field_name("declarator") or [syntax]:
        value = declarator.child_by_field_name("value")
        found.append(n.Assign(start, end, binding, lower.field(declarator, "name"), value and lower.one(value), kind))
    return found


@table.on("local_variable_declaration")
def _local(lower: Lowerer, syntax: Syntax) -> Node:
    found = variables(lower, syntax, Binding.BLOCK)
    return found[0] if len(found) == 1 else block([*found], syntax)


@table.on("if_statement")
def _if(lower: Lowerer, syntax: Syntax) -> Node:
    then, otherwise = (_body(lower, syntax.child_by_field_name(one), syntax) for one in ("consequence", "alternative"))
    return n.If(syntax.start_byte, syntax.end_byte, lower.field(syntax, "condition"), then, otherwise)


@table.on("enhanced_for_statement")
def _for_each(lower: Lowerer, syntax: Syntax) -> Node:
    target, source = lower.field(syntax, "name"), lower.field(syntax, "value")
    body = _body(lower, syntax.child_by_field_name("body"), syntax)
    return n.Loop(syntax.start_byte, syntax.end_byte, "for", target, source, body)


@table.on("for_statement", "while_statement", "do_statement")
def _loop(lower: Lowerer, syntax: Syntax) -> Node:
    body, condition = _body(lower, syntax.child_by_field_name("body"), syntax), lower.field(syntax, "condition")
    body.statements += [lower.one(one) for one in syntax.children_by_field_name("update") if one.is_named]
    loop = n.Loop(syntax.start_byte, syntax.end_byte, "while", nothing(lower, syntax), condition, body)
    first = [lower.one(one) for one in syntax.children_by_field_name("init") if one.is_named]
    return block([*first, loop], syntax, is_scope=True) if first else loop


@table.on("try_statement", "try_with_resources_statement")
def _try(lower: Lowerer, syntax: Syntax) -> Node:
    body, clauses = _body(lower, syntax.child_by_field_name("body"), syntax), parts(syntax)
    for resource in reversed(parts(syntax.child_by_field_name("resources"))):
        declared = variables(lower, resource, Binding.BLOCK) if resource.child_by_field_name("value") else []
        held = declared[0].target if declared else lower.first(resource)
        close = n.Call(held.start, held.end, n.Member(held.start, held.end, held, "close"), [])
        body.statements = [*declared, *body.statements, close]
    handlers = [_handler(lower, clause) for clause in clauses if clause.type == "catch_clause"]
    final = next((parts(clause)[-1] for clause in clauses if clause.type == "finally_clause" and parts(clause)), None)
    ending = _body(lower, final, syntax)
    return n.Try(syntax.start_byte, syntax.end_byte, body, _body(lower, None, syntax), ending, handlers)


def _handler(lower: Lowerer, clause: Syntax) -> n.Handler:
    taken = parts(clause)[0] if parts(clause) else clause
    types = [kind for listed in parts(taken) if listed.type == "catch_type" for kind in lower.each(listed)]
    body = _body(lower, clause.child_by_field_name("body"), clause)
    return n.Handler(clause.start_byte, clause.end_byte, types, lower.field(taken, "name"), body)


@table.on("switch_expression")
def _switch(lower: Lowerer, syntax: Syntax) -> Node:
    """A chain of `if`s. One that gives a value stands in a function that is called at once."""
    value, gives = lower.field(syntax, "condition"), syntax.parent and syntax.parent.type not in _HOLDS_STATEMENTS
    variable, rest = n.Name(value.start, value.end, _SWITCHED), block([], syntax)
    cases = [_case(lower, one, variable, bool(gives)) for one in parts(syntax.child_by_field_name("body"))]
    for condition, body in sorted(cases, key=lambda case: (case[0] is not None, -case[1].start)):
        branch = n.If(body.start, body.end, condition, body, rest) if condition else None
        rest = n.Block(body.start, syntax.end_byte, [branch]) if branch else body
    whole = block([n.Assign(value.start, value.end, Binding.BLOCK, variable, value), rest], syntax, is_scope=True)
    if not gives:
        return whole
    return n.Call(whole.start, whole.end, n.Function(whole.start, whole.end, "", lambda: n.Code([], whole)), [])


def _statements_of(lower: Lowerer, case: Syntax, gives: bool) -> list[Node]:
    written = [one for one in parts(case) if one.type != "switch_label"]
    statements = [lower.one(one) for one in written]
    if gives and case.type == "switch_rule" and [one.type for one in written] == ["expression_statement"]:
        return [n.Return(statements[0].start, statements[0].end, statements)]
    if len(statements) == 1 and type(statements[0]) is n.Block:
        statements = statements[0].statements
    ends_in_break = statements and lower.data[statements[-1].start : statements[-1].end].rstrip(b"; ") == b"break"
    return statements[:-1] if ends_in_break else statements


def _case(lower: Lowerer, case: Syntax, value: Node, gives: bool) -> tuple[Node | None, n.Block]:
    """No condition for the default."""
    labels = [one for label in parts(case) if label.type == "switch_label" for one in parts(label)]
    statements = _statements_of(lower, case, gives)
    for pattern in (one for label in labels if label.type == "pattern" for one in parts(label)):
        if pattern.type == "type_pattern":
            statements.insert(0, n.Assign(value.start, value.end, Binding.BLOCK, lower.one(parts(pattern)[-1]), value))
    # A label may be the constant of an enum, which only its type can tell.
    options = [operation("==", [value, opaque(lower.text(label), [], label)], label) for label in labels]
    condition = operation("or", options, case) if options[1:] else next(iter(options), None)
    return condition, block(statements, case, is_scope=True)
