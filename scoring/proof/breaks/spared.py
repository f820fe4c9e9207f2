"""Code that is never broken, and code whose breaks are never held against the tests."""

import re

from tree_sitter import Node

from scoring.common.words import words
from scoring.proof.breaks import grammar as g

_NOT_CODE = frozenset(
    {
        *("import_statement", "import_from_statement", "future_import_statement", "import_attribute", "comment"),
        *("type_annotation", "type_arguments", "type_parameters", "type_alias_declaration", "type_alias_statement"),
        *(
            "interface_declaration",
            "function_signature",
            "method_signature",
            "ambient_declaration",
            "enum_declaration",
            "literal_type",
            "case_pattern",
        ),
    }
)
_LOGS = re.compile(
    r"(^|\.)(console\.\w+|warnings\.warn\w*|(_*|\w+_)(log|logger|debug|warn|trace)(_(?!(in|out)$)\w+)?"
    r"|(log|debug)(Error|Warn|Warning|Info|Debug|Message|Log)|(log|\w*_log|\w*logger|logging)(\(.*\))?\.\w+"
    r"|log\.(debug|info|warn|warning|error)|(get|create)_?logger|traceback\.print_\w+)$",
    re.I,
)
_ARITHMETIC_LOG = re.compile(r"(^|\.)(math|np|numpy|torch|jnp)\.log", re.I)
_TYPES_AND_IMPORTS = re.compile(r"(typing\.|t\.)?(TypeVar|ParamSpec|NewType|TypedDict)|require|import|__import__")
_TRANSLATES = re.compile(r"_|gettext(_lazy)?|ngettext|(i18n\.|\$)?t")
_ERROR = re.compile(r"(Error|Exception|Warning)$")
_MESSAGE = re.compile(r"\b(msg|message|detail|description|help|help text|hint|verbose name|doc|placeholder)s?$")
_ONLY_TYPES = re.compile(r"(\w+\.)?TYPE_CHECKING|import\.meta\.vitest")
_ENVIRONMENT = re.compile(
    r"sys\.(platform|version)|os\.name|platform\.\w+\(|process\??\.(platform|version|env\.NODE_ENV)|__DEV__|__name__ =="
    r"|require\.main|import\.meta\.(main|hot|env)|typeof (window|document|process|navigator|global\w*)\b"
    r"|typeof [A-Z]\w+ [!=]|^!?(Object|Array|Symbol|Error|Reflect|Intl)\.\w+$|\bconsole\.\w+"
    r"|\b_?(IS_?|is_?)?(WIN|WINDOWS|Windows|PYPY|PY\d+\w*)\b"
)
_LEFT_OUT = re.compile(
    rb"pragma:? no ?(cover|mutate|branch)|(istanbul|[cv]8) ignore|Stryker disable|testworth: *ignore\[unguarded", re.I
)
_FOR_ELSEWHERE = re.compile(rb"\b(python|node(\.js)?) ?[<>]=? ?\d|\b(on|for) windows\b", re.I)
_UNFINISHED = re.compile(r"(raise|return) (NotImplemented|AssertionError)|(typing\.)?assert_never\(|assertNever\(")
_TOOLING = re.compile(
    r"(^|/)(docs?|examples?|samples?|scripts?|benchmarks?|bench|migrations|alembic|vendor|_vendor|generated|\.\w+)/"
    r"|(^|/)(setup|noxfile|manage|fabfile|wsgi|asgi|_?_?version_?_?)\.\w+$|_pb2\w*\.py$|\.(min|gen|generated)\.\w+$"
)
_BUILT = re.compile(r"((?!src/|lib/|app/)[^/]+/)*(dist|build|out)/.*\.[cm]?js")
_COMPILED = re.compile(rb'^(//# sourceMappingURL=|Object\.defineProperty\(exports, "__esModule")', re.M)
_TIDYING = re.compile(r"\b(sleep|flush|unref|gc collect|set prototype of|capture stack trace|freeze)$")
_SETTINGS = re.compile(r"[./](config|setup|workspace)\.[cm]?[jt]s$|(^|/)\.\w+rc\.[cm]?js$|\.d\.[cm]?ts$")


def is_tooling(path: str) -> bool:
    """It may be broken to prove a test, but nobody expects tests for it."""
    return bool(_TOOLING.search(path))


def is_built(path: str, content: bytes) -> bool:
    """A compiler's or a bundler's output, which some projects commit."""
    return path.endswith((".js", ".cjs", ".mjs")) and bool(_BUILT.fullmatch(path) or _COMPILED.search(content))


def is_settings(path: str) -> bool:
    return bool(_SETTINGS.search(path))


def depends_on_environment(condition: Node | None) -> bool:
    return bool(_ENVIRONMENT.search(g.text(condition)))


def is_unobservable(call: Node) -> bool:
    return bool(_TIDYING.search(words(g.callee(call))))


def is_wording(node: Node) -> bool:
    """Text with a space in it, however it is put together."""
    while True:
        node = g.bare(node)
        if node.type in g.STRINGS:
            return " " in g.text(node)
        if node.type in g.TERNARIES:
            return all(
                _is_a_message(part) for part in g.parts(node) if g.bare(part) != g.bare(g.condition_of(node) or node)
            )
        if (found := g.operation(node)) and found[1].type in ("+", "%"):
            if found[2].type in g.STRINGS and " " in g.text(found[2]):
                return True
            node = found[0]
        elif node.type in g.CALLS and (receiver := g.field(g.field(node, "function"), "object")):
            if not g.callee(node).endswith(".format"):
                return False
            node = receiver
        else:
            return node.type in g.CALLS and bool(_TRANSLATES.fullmatch(g.callee(node)))


def _is_a_message(node: Node) -> bool:
    is_a_name = node.type in ("identifier", *g.MEMBERS)
    return bool(re.search(r"\b(msg|message)\b", words(g.text(node)))) if is_a_name else is_wording(node)


def is_never_broken(node: Node) -> bool:
    """Logging, the wording of messages, types, docstrings and imports, with all that is inside them."""
    if node.type in _NOT_CODE or _only_logs(node) or _ONLY_TYPES.fullmatch(g.text(g.condition_of(node))):
        return True
    if node.type in g.CALLS and _TYPES_AND_IMPORTS.fullmatch(g.callee(node)):
        return True
    if node.type == "function_definition" and _is_only_a_signature(node):
        return True
    holder = node.parent
    if holder is not None and holder.type == "type":  # only a call in an annotation can declare a bound
        return b"(" not in (node.text or b"")
    if _MESSAGE.search(words(g.label(node))) and any(part.type in g.STRINGS for part in g.walk(node)):
        return g.bare(node).type not in (*g.CALLS, *g.COLLECTIONS, *g.FUNCTIONS, "new_expression") or is_wording(node)
    return _describes_an_error(node) or (node.type not in g.STRINGS and is_wording(node))


def _is_only_a_signature(function: Node) -> bool:
    """An overload, or a method of a protocol or an abstract class."""
    done = (g.performed(statement) or statement for statement in g.parts(g.field(function, "body")))
    return all(one.type in ("ellipsis", "pass_statement", "string") for one in done)


def _only_logs(node: Node) -> bool:
    if node.type in g.CALLS:
        name = g.callee(node)
        return bool(_LOGS.search(name)) and not _ARITHMETIC_LOG.search(name)
    if done := g.performed(node):
        return _only_logs(done) or _feeds_only_logs(done)
    if node.type == "lexical_declaration":
        return all(map(_feeds_only_logs, g.parts(node)))
    if node.type in ("if_statement", "elif_clause", "else_clause", "for_statement", "for_in_statement"):
        inside = [*g.statements_of(g.body_of(node)), *node.children_by_field_name("alternative")]
        return bool(inside) and all(map(_only_logs, inside))
    return False


def _feeds_only_logs(assignment: Node) -> bool:
    """A local variable that is read only by what is never broken."""
    name = g.field(assignment, "left") or g.field(assignment, "name")
    function = g.function_around(assignment) if name is not None and name.type == "identifier" else None
    if name is None or function is None or not _may_log(function):
        return False
    uses = [node for node in g.walk(function) if "identifier" in node.type and node.text == name.text and node != name]
    return bool(uses) and all(any(_is_report(outer) for outer in g.ancestors(use)) for use in uses)


def _may_log(function: Node) -> bool:
    return bool(re.search(rb"log|console|warn|raise|throw", function.text or b"", re.I))


def _is_report(node: Node) -> bool:
    if node.type in g.STRINGS:
        return any(outer.type in g.THROWS for outer in g.ancestors(node))
    return node.type in g.CALLS and _only_logs(node)


def _describes_an_error(node: Node) -> bool:
    """An argument of an error, unless it is a number such as a status."""
    arguments = node.parent
    if arguments is None or arguments.type not in ("argument_list", "arguments") or arguments.parent is None:
        return False
    call = arguments.parent
    is_error = _ERROR.search(g.callee(call)) or (call.parent is not None and call.parent.type in g.THROWS)
    return bool(is_error) and (g.field(node, "value") or node).type not in g.NUMBERS


def _remark_after(statement: Node) -> bytes:
    """Where a formatter leaves the comment of a statement that it wraps."""
    after = statement.next_sibling
    is_remark = after is not None and after.type == "comment" and after.start_point.row == statement.end_point.row
    return (after.text or b"") if after and is_remark else b""


def is_excused(node: Node, line: bytes, line_above: bytes) -> bool:
    """Code that a team has no reason to test, or has said that it will not."""
    if node.type.endswith(("statement", "definition", "declaration", "clause")):
        is_remark_above = line_above.lstrip().startswith((b"#", b"//", b"/*"))
        if _LEFT_OUT.search(line) or (
            is_remark_above and (_LEFT_OUT.search(line_above) or _FOR_ELSEWHERE.search(line_above))
        ):
            return True
        if node.type in (*g.THROWS, "return_statement", "expression_statement") and _LEFT_OUT.search(
            _remark_after(node)
        ):
            return True
        if node.type == "assert_statement" or _UNFINISHED.match(g.text(node)[:40]):
            return True
    if node.type == "except_clause":
        return b"ImportError" in line or b"ModuleNotFoundError" in line or b"KeyboardInterrupt" in line
    if node.type == "function_definition":
        return "repr" in words(g.name_of(node)).split()
    if (done := g.performed(node)) and done.type in g.CALLS and g.callee(done).rpartition(".")[2] in ("print", "echo"):
        return all(map(is_wording, g.parts(g.field(done, "arguments"))[:1]))
    is_a_comparison = node.type in ("comparison_operator", "binary_expression")
    return depends_on_environment(node if is_a_comparison else g.condition_of(node)) or g.label(node).startswith("__")
