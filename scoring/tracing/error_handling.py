"""`try`, and the two ways in which a handler keeps a check from counting."""

from collections.abc import Sequence

from scoring.facts.events import Call, Certainty, Check, Flaw, Form, Relation
from scoring.facts.origin import DEPENDENCY, REAL
from scoring.facts.site import Site
from scoring.facts.tests import Trait
from scoring.facts.values import Literal, Sort, Unknown, Value, origin_of
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Binding, Node
from scoring.syntax.queries import bound_names, dotted, name_of, walk
from scoring.tracing import naming
from scoring.tracing.blocks import run_block, run_uncertain
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.stability import written_names
from scoring.tracing.state import Exit

_PRESENCE = (Relation.NULL, Relation.DEFINED, Relation.TRUTHY)
_FAILURE_TAKEN = (
    "cannot fail the test: line {line} catches the failure too, and is content with any error. Assert that the call "
    "throws, and which error."
)


def attempt(it: Interpreter, node: n.Try) -> Exit | None:
    log, at = it.log, it.at
    checks_before, calls_before, possible = len(log.checks), len(log.calls), log.possible_checks()
    at.expecting_error += bool(node.handlers)
    try:
        exits = [run_uncertain(it, node.body) if node.handlers else run_block(it, node.body)]
    finally:
        at.expecting_error -= bool(node.handlers)
    tried, called = _thrown(log.checks[checks_before:]), log.calls[calls_before:]
    run_uncertain(it, node.otherwise)
    # In a loop, only some rounds may be meant to get as far as the handler.
    needs_no_error = log.possible_checks() == possible and not (at.loops and at.expecting_error) and _may_throw(called)
    error = Unknown("error", origin_of([call.callee for call in called]) | DEPENDENCY)
    error.sort = Sort.CAUGHT
    for handler in node.handlers:
        start, gaps = len(log.checks), len(log.gaps)
        exits.append(_run_handler(it, handler, error))
        in_handler, is_in_test = log.checks[start:], it.in_test(node)
        if is_in_test:
            caught = [check for check in tried if it.semantics.catches(handler.types, check)]
            is_read = len(log.gaps) == gaps or _only_says_done(handler.body.statements)
            is_lost = is_read and not _still_shows(it, node, tried, in_handler)
            if is_lost and _lose_failures(it, node, handler, error, caught, in_handler) and not in_handler:
                _note_caught(it, node, called)
                _note_imported(it, node, handler, tried)
            tried = [check for check in tried if check not in caught]
        # After a handler's `return`, the lines below the `try` can fail the test.
        if (
            needs_no_error
            and (is_in_test or _only_tries_a_callback(it, node))
            and not _returns(handler.body.statements)
        ):
            catch_only(handler.body.statements, it.site(handler), in_handler)
    is_unforced = any(one.flaw is Flaw.ONLY_IN_CATCH for one in log.checks[checks_before:])
    if is_unforced and _sets_what_is_read_later(it, node, node.start):
        log.traits.add(Trait.RECORDS_ERRORS)
    _return_past_failures(it, node, log.checks[checks_before:])
    return run_block(it, node.final) or (None if None in exits else exits[0])


def _only_tries_a_callback(it: Interpreter, node: n.Try) -> bool:
    """It is all of a helper that the test calls, and runs just the function that this is given."""
    helper = it.at.frames[-1].function if len(it.at.frames) == 2 and not it.at.callbacks else None
    if helper is None or helper.body != [node] or len(node.body.statements) != 1 or node.otherwise.statements:
        return False
    calls = [part for part in walk(*node.body.statements) if type(part) is n.Call]
    return len(calls) == 1 and name_of(calls[0].callee) in bound_names(*helper.parameters)


def _thrown(checks: Sequence[Check]) -> list[Check]:
    return [check for check in checks if check.form is not Form.RECORDED]


def _sets_what_is_read_later(it: Interpreter, node: n.Try, after: int) -> bool:
    """A check of that can tell whether the block got past that offset."""
    below = it.scope.module.parsed.names(node.end, it.test.node.end) if it.test else set()
    return not below.isdisjoint(written_names(it, (one for one in node.body.statements if one.start >= after)))


def _lose_failures(
    it: Interpreter, node: n.Try, handler: n.Handler, error: Value, caught: list[Check], in_handler: list[Check]
) -> bool:
    """Spoils the checks whose failure ends in this handler, and says whether it drops the error."""
    if _takes_a_failure_for_the_error(caught, in_handler, error, it):
        note_failure_taken(it.site(handler), *caught, *in_handler)
    body = handler.body.statements
    if body and type(body[-1]) is n.Return and not body[-1].values and _is_all_that_is_left(it, node):
        body = body[:-1]
    return swallow(body, name_of(handler.target), it.site(handler), caught, in_handler)


def note_failure_taken(handler: Site, *checks: Check) -> None:
    for check in checks:
        check.incidental = False
        check.spoil_by_misuse(_FAILURE_TAKEN, handler)


def _is_all_that_is_left(it: Interpreter, node: n.Try) -> bool:
    return (
        len(it.at.frames) == 1 and it.at.frames[0].function.body[-1] is node and not it.at.frames[0].function.parameters
    )


def _return_past_failures(it: Interpreter, node: n.Try, checks: Sequence[Check]) -> None:
    """A `return` in `finally` drops any error."""
    if it.in_test(node) and any(type(last) is n.Return for last in node.final.statements[-1:]):
        for check in filter(_is_stated, _thrown(checks)):
            check.spoil(Flaw.SWALLOWED, it.site(node.final.statements[-1]))


def _takes_a_failure_for_the_error(
    caught: Sequence[Check], in_handler: Sequence[Check], error: Value, it: Interpreter
) -> bool:
    """`try { act(); expect(true).toBe(false) } catch (e) { expect(e).toBeDefined() }`"""
    stated = [one for one in caught if one.direct and one.relation is not Relation.FINDS and not one.deferred]
    tells_the_runner = not it.semantics.fail_throws and any(one.site.text.startswith("fail") for one in stated)
    if not stated or len(stated) < len(caught) or not in_handler or tells_the_runner:
        return False
    return all(holds_for_any(error, check, it) for check in in_handler)


def holds_for_any(error: Value, check: Check, it: Interpreter) -> bool:
    subject = check.subject
    if check.relation is Relation.INSTANCE and not check.negated:
        return subject is error and all(kind.path in (*it.semantics.any_error, "Error") for kind in check.expected)
    is_its_text = error in subject.parts() and subject.name in ("message", "str()")
    asks_for_something = check.negated == (check.relation is Relation.NULL) and check.relation in _PRESENCE
    return asks_for_something and (subject is error or is_its_text)


def _note_caught(it: Interpreter, node: n.Try, called: Sequence[Call]) -> None:
    types = node.handlers[0].types
    takes_all = not types or any(dotted(one) in it.semantics.any_error for one in types)
    for call in called if len(node.handlers) == 1 else ():
        call.may_raise, call.caught = True, call.caught or takes_all


def _note_imported(it: Interpreter, node: n.Try, handler: n.Handler, tried: Sequence[Check]) -> None:
    """A name whose import may fail unnoticed is either there, or never asked for."""
    if any(dotted(caught) in it.semantics.import_errors for caught in handler.types):
        imports = (one for one in node.body.statements if type(one) is n.Import)
        names = {local for one in imports for _, local in one.names}
        for check in tried:
            is_about_one = check.subject_site is not None and name_of(check.subject_site.node) in names
            if is_about_one and (check.relation, check.negated) in ((Relation.NULL, True), (Relation.TRUTHY, False)):
                check.certainty = None if check.subject.name.isupper() else Certainty.IMPORTED


def _may_throw(calls: Sequence[Call]) -> bool:
    return any(call.callee.origin & REAL or call.effect for call in calls)


def _run_handler(it: Interpreter, handler: n.Handler, error: Unknown) -> Exit | None:
    it.at.uncertainty += 1
    for caught in handler.types:
        it.evaluate(caught)
    it.bind(handler.target, error, Binding.FUNCTION)
    it.at.uncertainty -= 1
    return run_uncertain(it, handler.body)


def _still_shows(it: Interpreter, node: n.Try, tried: Sequence[Check], in_handler: Sequence[Check]) -> bool:
    """A failure that is caught may be retried, or skip an `else`, a count, `done` or the rest of a callback."""
    miscounts = it.log.counts_assertions and in_handler
    ends_in_a_check = any(check.site.node in node.body.statements[-1:] for check in tried)
    ends_by_throwing = ends_in_a_check and it.semantics.fail_throws
    settles = not ends_by_throwing and naming.ends_by_settling(node.body, it.scope.imports)
    retries = it.at.loops and not (ends_in_a_check and it.test and not any(map(_may_end_a_retry, walk(it.test.node))))
    stated = [check.anchor.node.end for check in tried if check.anchor]
    is_counted = bool(stated) and _sets_what_is_read_later(it, node, max(stated))
    stops_answering = it.at.callbacks > it.at.iterating and bool(tried) and not ends_in_a_check
    return bool(retries or node.otherwise.statements or miscounts or settles or is_counted or stops_answering)


def _may_end_a_retry(node: Node) -> bool:
    return isinstance(node, n.Jump | n.Return) or (type(node) is n.Loop and node.word == "while")


def _is_stated(check: Check) -> bool:
    return check.flaw is None and check.form is not Form.THROW and check.relation is not Relation.FINDS


def _returns(body: Sequence[Node]) -> bool:
    return any(type(node) is n.Return for node in walk(*body))


def _leaves_a_trace(body: Sequence[Node]) -> bool:
    """Whether later code could tell that the handler ran."""
    return any(
        isinstance(node, n.Raise | n.Jump)
        or (type(node) is n.Assign and node.binding is not Binding.BLOCK and not naming.only_logs(node.children()[-1]))
        or naming.tells_someone(node)
        for node in walk(*body)
    )


def swallow(body: Sequence[Node], error: str, site: Site, tried: Sequence[Check], in_handler: Sequence[Check]) -> bool:
    """Whether a handler does nothing about what it catches. If so, the checks that it guards do not count."""
    # A `return` says "it failed, as it should"; the lines below then fail the test.
    is_heard = (_leaves_a_trace(body) or _returns(body)) and not _only_says_done(body)
    if is_heard or any(check.certainty is None for check in in_handler):
        return False
    calls = (node for node in walk(*body) if type(node) is n.Call and not naming.only_logs(node))
    if error and any(error in map(name_of, walk(*call.arguments)) for call in calls):
        return False
    for check in _thrown(tried):
        if _is_stated(check):
            check.spoil(Flaw.SWALLOWED, site)
        else:
            check.incidental = True
    return True


def _only_says_done(body: Sequence[Node]) -> bool:
    """With no error, which passes the test."""
    return len(body) == 1 and type(body[0]) is n.Call and name_of(body[0].callee) == "done" and not body[0].arguments


def catch_only(body: Sequence[Node], site: Site, in_handler: Sequence[Check]) -> None:
    """Checks of an error that nothing requires to happen."""
    skips = any(type(node) is n.Call and naming.skips(dotted(node)) for node in walk(*body))
    if not skips and not _leaves_a_trace(body) and not any(map(_forbids_error, in_handler)):
        for check in filter(_is_stated, in_handler):
            check.spoil(Flaw.ONLY_IN_CATCH, site)


def _forbids_error(check: Check) -> bool:
    """`fail()`, `expect(error).toBeUndefined()` and the like are there to stop an error, not to describe one."""
    if check.relation is Relation.FAILS or type(check.subject) is Literal:
        return check.certainty is None
    return check.negated != (check.relation is Relation.NULL)
