"""What the breaks need to know of tree-sitter's Python and TypeScript grammars."""

from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

CALLS = ("call", "call_expression")
MEMBERS = ("attribute", "member_expression")
NUMBERS = ("integer", "float", "number")
STRINGS = ("string", "concatenated_string", "template_string")
BOOLEANS = ("true", "false")
NOTHINGS = ("none", "null", "undefined")
BINARIES = ("binary_operator", "boolean_operator", "comparison_operator", "binary_expression")
LOGICAL = ("and", "or", "&&", "||", "??")
TERNARIES = ("conditional_expression", "ternary_expression")
COLLECTIONS = ("list", "tuple", "set", "dictionary", "array", "object")
BLOCKS = ("block", "statement_block")
THROWS = ("raise_statement", "throw_statement")
ASSIGNMENTS = ("assignment", "assignment_expression")
UPDATES = ("augmented_assignment", "augmented_assignment_expression", "update_expression")
CLASSES = ("class_definition", "class_declaration", "abstract_class_declaration")
FUNCTIONS = (
    "function_definition",
    "lambda",
    "function_declaration",
    "function_expression",
    "generator_function",
    "generator_function_declaration",
    "arrow_function",
    "method_definition",
)
_WRAPPERS = ("parenthesized_expression", "await", "await_expression", "as_expression", "non_null_expression")
_NAME_FIELDS = {
    "keyword_argument": "name",
    "default_parameter": "name",
    "typed_default_parameter": "name",
    "variable_declarator": "name",
    "public_field_definition": "name",
    "required_parameter": "pattern",
    "pair": "key",
    "assignment": "left",
    "assignment_expression": "left",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
}


@dataclass(frozen=True)
class Dialect:
    true: str
    false: str
    nothing: str


PYTHON = Dialect("True", "False", "None")
JAVASCRIPT = Dialect("true", "false", "undefined")
_DIALECTS = {"py": PYTHON, **dict.fromkeys(("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"), JAVASCRIPT)}


def dialect_of(path: str) -> Dialect | None:
    return _DIALECTS.get(path.rpartition(".")[2].lower())


def has_markup(path: str) -> bool:
    return path.lower().endswith((".jsx", ".tsx"))


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra] if node else []


def end_of(node: Node) -> int:
    """Less a comment that the grammar counts to a statement without a semicolon."""
    while inner := [child for child in node.children if not child.is_extra and child.end_byte > child.start_byte]:
        node = inner[-1]
    return node.end_byte


def walk(root: Node) -> Iterator[Node]:
    stack = [root]
    while stack:
        yield (node := stack.pop())
        stack += reversed(node.named_children)


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent is not None:
        yield (node := node.parent)


def function_around(node: Node) -> Node | None:
    return next((outer for outer in ancestors(node) if outer.type in FUNCTIONS), None)


def bare(node: Node) -> Node:
    """Without brackets, `await` and casts."""
    while node.type in _WRAPPERS and parts(node):
        node = parts(node)[0]
    return node


def statements_of(body: Node | None) -> list[Node]:
    return parts(body) if body is None or body.type in BLOCKS else [body]


def body_of(compound: Node) -> Node | None:
    """Of a branch, a loop or a handler."""
    return field(compound, "consequence") or field(compound, "body") or next(reversed(parts(compound)), None)


def is_a_string(statement: Node) -> bool:
    """A docstring or a directive."""
    done = performed(statement)
    return done is not None and done.type in STRINGS


def performed(statement: Node) -> Node | None:
    """The expression that makes up a statement."""
    return bare(parts(statement)[0]) if statement.type == "expression_statement" and parts(statement) else None


def operation(node: Node) -> tuple[Node, Node, Node] | None:
    """The left side, the operator and the right side. A chain of comparisons has no single one."""
    if node.type not in BINARIES:
        return None
    found = [child for child in node.children if not child.is_extra]
    return (found[0], found[1], found[2]) if len(found) == 3 else None


def condition_of(node: Node) -> Node | None:
    if node.type in ("conditional_expression", "if_clause"):
        found = parts(node)[node.type == "conditional_expression"]
    elif node.type in ("if_statement", "elif_clause", "while_statement", "do_statement", "ternary_expression"):
        found = field(node, "condition") or node
    else:
        return None
    return parts(found)[0] if found.type == "parenthesized_expression" else found


def returned_by(node: Node) -> Node | None:
    if node.type == "return_statement":
        return next(iter(parts(node)), None)
    body = field(node, "body") if node.type in ("arrow_function", "lambda") else None
    return None if body is None or body.type in BLOCKS else body


def callee(call: Node) -> str:
    return "".join(text(field(call, "function") or field(call, "constructor")).split()).replace("?.", ".")


def label(value: Node) -> str:
    """The keyword, key, parameter or variable that a value is given to."""
    holder = value.parent
    if holder is None or holder.type not in _NAME_FIELDS:
        return ""
    name = field(holder, _NAME_FIELDS[holder.type])
    return "" if name == value else text(name).strip("'\"")


def name_of(definition: Node) -> str:
    return text(field(definition, "name")) or label(definition)
