"""`if` as an assertion, and as the handler of a panic."""

import re

from scoring.facts.events import Check, Form, Relation
from scoring.facts.origin import AS_DATA, PRODUCT, UNKNOWN
from scoring.facts.values import Result, Value, ancestry, constant, is_computed_by
from scoring.languages.go.claims import claim
from scoring.languages.go.libraries.standard import RECOVERED
from scoring.languages.typed.assertions import truth
from scoring.syntax import nodes as n
from scoring.syntax.operators import Operator
from scoring.syntax.queries import arguments_of, dotted, holds, string_in, walk
from scoring.tracing import blocks
from scoring.tracing.error_handling import catch_only
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.state import Exit

_IF = "if"
_LOGS = (".Logf", ".Log")
_FAILS = (".Fatal", ".Fatalf", ".Errorf", ".Fail", ".FailNow")
_MISMATCH = re.compile(r"\bgot\b.*\b(want|expected)\b|\b(want|expected)\b.*\bgot\b|= %\S+ want\b", re.I)
_IS_TOLERATED = re.compile(
    r"//|\b(note|warn\w*|info|may|might|ok|okay|accept\w*|fine|known|retry\w*)\b|\)\W?\"|(got |as |\()expected", re.I
)


def branch(it: Interpreter, node: n.If) -> Exit | None:
    """`if got != want { t.Errorf(...) }` asserts that they are equal."""
    before, guards = len(it.log.checks), it.at.guards
    left = blocks.branch(it, node)
    checks = it.log.checks
    if len(checks) == before:
        _note_logged_mismatch(it, node)
        return left
    inside = checks[before:]
    for one in inside if node.otherwise.statements else ():
        if one.matcher == _IF and one.site.module is it.scope.module and one.site.node.start >= node.otherwise.start:
            one.guards = guards  # the branches of a chain check one thing together
    failures = [one for one in inside if _is_failure_in(one, node.then)]
    if failures and type(node.condition) is not n.Opaque and len(failures[0].guards) == len(guards) + 1:
        first = failures[0]
        del checks[before:]
        below, it.at.guards = it.at.guards, guards
        for noted in claim(it, truth(first.guards[-1].condition, False, node.condition), node, _IF):
            noted.order, noted.form = first.order, first.form
        it.at.guards = below
        checks += [one for one in inside if one not in failures]
    elif not guards and inside[-1].guards and _is_all_that_follows_a_panic(it, node, inside):
        catch_only(node.then.statements, it.site(node), inside)
    elif len(node.then.statements) == 1 and type(node.then.statements[0]) in (n.If, n.Block):
        for one in inside:
            if one.matcher == _IF and one.direct and len(one.guards) == len(guards) + 1 and _only_narrows(one):
                one.guards = guards
    return left


def _only_narrows(inner: Check) -> bool:
    """`if err == nil { if !isRoot { t.Error() } }` is one condition: the inner `if` asks nothing of that result."""
    asked = next((one for one in ancestry(inner.guards[-1].condition, limit=12) if type(one) is Result), None)
    return asked is not None and asked not in ancestry(*inner.values, limit=30)


def _is_failure_in(one: Check, block: n.Block) -> bool:
    return one.relation is Relation.FAILS and one.form is Form.RUNNER_FAILURE and one.site.node in block.statements


def _is_all_that_follows_a_panic(it: Interpreter, node: n.If, inside: list[Check]) -> bool:
    """`if r := recover(); r != nil {` describes the panic, and nothing from the `defer` on forces it."""
    condition = inside[-1].guards[0].condition
    if not is_computed_by(condition, Operator.NOT_EQUAL) or condition.parts()[0].path != RECOVERED:
        return False
    deferred, source = it.at.frames[-1].function, it.scope.module.source
    others = (one.anchor for one in it.log.checks if one not in inside and not one.incidental)
    return (
        constant(condition.parts()[1]) is None
        and it.in_test(node)
        and not (it.at.loops or it.log.gaps or node.otherwise.statements or holds(node, n.Return))
        and not source.text(node.end, deferred.end).strip("} \t\n")
        and "unexpected" not in it.site(node).text.lower()
        and all(one.origin & UNKNOWN for one in inside)
        and not any(at and at.node.start >= deferred.start for at in others)
    )


def _note_logged_mismatch(it: Interpreter, node: n.If) -> None:
    body = node.then.statements
    if len(body) != 1 or node.otherwise.statements or not dotted(body[0]).endswith(_LOGS) or not it.in_test(node):
        return
    message = string_in(next(iter(arguments_of(body[0])), None)) or ""
    is_a_mismatch = _MISMATCH.search(message) and not _IS_TOLERATED.search(it.site(node.then).text)
    if it.log.origin & PRODUCT and is_a_mismatch and not _is_checked_below(it, node):
        noted = it.note_check(Relation.OTHER, Value(it.log.origin & AS_DATA), (), node, _IF)
        noted.spoil_by_misuse("only logs the mismatch that it finds, so the test goes on and passes. Call t.Errorf.")


def _is_checked_below(it: Interpreter, node: n.If) -> bool:
    """The log may only explain the failure that the next line makes."""
    below = (one for one in walk(it.at.frames[-1].function) if one.start >= node.end and type(one) in (n.Call, n.If))
    following = min(below, key=lambda one: one.start, default=None)
    asked = {dotted(one) for one in node.condition.children()} - {""}
    if following is None or type(following) is n.If:
        return False
    return dotted(following).endswith(_FAILS) or (bool(asked) and asked <= set(map(dotted, arguments_of(following))))
