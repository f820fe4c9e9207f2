"""Routine code, which a maintainer would seldom write a test for. Nothing in it counts as evidence."""

import re

from tree_sitter import Node

from scoring.common.words import words
from scoring.proof.breaks import grammar as g
from scoring.proof.breaks.spared import is_never_broken, is_unobservable, is_wording

_CHORES = re.compile(
    r"\b(a?close|dispose|disconnect|terminate|kill|clean ?up|clear|unlink|rm|rmtree|rmdir|mkdir|makedirs|ensure dir"
    r"|join|delay|clear (timeout|interval)|remove (event |all )?listeners?|prevent default|stop propagation|focus)"
    r"( sync)?$"
)
_CHATTER = re.compile(
    r"\b(print|echo|secho|stderr write|(report|capture) (error|exception)|help( text)?)$"
    r"|\b(spinner|progress|pbar|telemetry|statsd|sentry|span)\b"
)
_TALKS_MORE = re.compile(r"[\w.?]*(debug|verbose)", re.I)
_LEVELS = re.compile(r"\b(debug|info|note|notice|warn|warning)$")
_SLEEPS = re.compile(r"new Promise\W+\w+\W+setTimeout\(")
_CATCHES_ALL = re.compile(r"except( \(?(Base)?Exception\b.*)?:|catch\b")
_QUOTES_THE_ERROR = re.compile(r"\b(e|ex|exc|err|error)\.message\b|(\b(str|String)\(|\{)(e|ex|exc|err|error)[)}]")
_WRONG_TYPE = re.compile(r"(raise|throw new) TypeError\b")
_BOILERPLATE = ("__hash__", "__ne__")
_DEFINITIONS = ("function_definition", "function_declaration", *g.CLASSES)
_JUMPS = ("continue_statement", "break_statement", "pass_statement")
_COMPOUND = ("if_statement", "elif_clause", "else_clause", "for_statement", "for_in_statement", "finally_clause")


def is_routine(node: Node) -> bool:
    """With all inside it: start-up, tidying, chatter, boilerplate, defences against a wrong type, and last resorts."""
    if node.type in g.CALLS:
        return node.parent is not None and g.returned_by(node.parent) == node and _is_a_chore(node, as_a_value=True)
    if done := g.performed(node):
        return _is_a_chore(done) if done.type in g.CALLS else bool(_SLEEPS.match(g.text(done)))
    if node.type in g.THROWS:
        return bool(_WRONG_TYPE.match(g.text(node)))
    if node.type in g.FUNCTIONS:
        return g.name_of(node) in _BOILERPLATE
    if node.type in ("except_clause", "catch_clause"):
        return _is_a_last_resort(node)
    if node.type == "try_statement":
        tried = g.statements_of(g.field(node, "body"))
        return _all_routine(tried) or (g.function_around(node) is None and any("import" in one.type for one in tried))
    if node.type in g.CLASSES:
        return bool(re.search(r"(Error|Exception)\b", g.text(node).partition("\n")[0]))
    if node.type == "if_statement" and g.function_around(node) is None:  # a script starts, unless it defines something
        return not any(part.type in _DEFINITIONS for part in g.walk(node))
    if node.type == "if_statement" and _TALKS_MORE.fullmatch(g.text(g.condition_of(node))):
        return g.field(node, "alternative") is None
    if node.type in _COMPOUND:
        return _all_routine([*g.statements_of(g.body_of(node)), *node.children_by_field_name("alternative")])
    return False


def _is_a_chore(call: Node, *, as_a_value: bool = False) -> bool:
    name, given = words(g.callee(call)), g.parts(g.field(call, "arguments"))
    if as_a_value and (name.endswith("join") or (call.parent and call.parent.type == "return_statement")):
        return False
    if name.endswith(("print", "echo")):  # what a command prints by itself is its result
        return not any(g.bare(one).type in (*g.CALLS, "identifier") for one in given[:1])
    if _LEVELS.search(name):
        return any(is_wording(one) or g.text(one) in ("msg", "message") for one in given)
    return bool(_CHORES.search(name) or _CHATTER.search(name) or is_unobservable(call))


def _is_idle(statement: Node) -> bool:
    wipes = (stored := g.field(g.performed(statement), "right")) is not None and stored.type in g.NOTHINGS
    return wipes or is_never_broken(statement) or is_routine(statement)


def _all_routine(statements: list[Node]) -> bool:
    return bool(statements) and all(map(_is_idle, statements))


def _is_a_last_resort(handler: Node) -> bool:
    """It passes the error on or skips it; or it takes any error, reports it and leaves."""
    *first, last = g.statements_of(g.body_of(handler)) or [handler]
    if last == handler or not all(_is_idle(one) or _QUOTES_THE_ERROR.search(g.text(one)) for one in first):
        return False
    if last.type in g.THROWS:
        return all(part.type == "identifier" for part in g.parts(last))
    reports = bool(first or _QUOTES_THE_ERROR.search(g.text(last)))
    return last.type in _JUMPS or (reports and bool(_CATCHES_ALL.match(g.text(handler))))
