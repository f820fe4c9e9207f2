"""Promises, timers, and callbacks that finish after the call which was given them."""

import re

from scoring.facts.events import Check, Flaw, Form, Relation
from scoring.facts.origin import DEPENDENCY
from scoring.facts.tests import Trait
from scoring.facts.values import External, Literal, Member, Result, Sort, Unknown, Value
from scoring.report import GapKind
from scoring.repository.results import only_calls_later, plain_function, returned
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import arguments_of, dotted, last_name, name_of, walk
from scoring.tracing import naming
from scoring.tracing.calls import finds, foreign
from scoring.tracing.certainty import is_a_list
from scoring.tracing.error_handling import catch_only, holds_for_any, note_failure_taken, swallow
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import ANY_OBJECT, ANYTHING, LANGUAGE, TOP, Library
from scoring.tracing.values import Closure, Invocation, Promise, item_of, settled

_TIMER = re.compile(r"setTimeout|setImmediate|nextTick|requestAnimationFrame|queueMicrotask")
_LATER = re.compile(f"{_TIMER.pattern}|then|catch")
_CALLS_BACK = re.compile(r"(read|write|append)File|readdir|l?stat|access|mkdir|unlink|end")
_NOT_WAITED_FOR = (
    "runs after the test has ended: nothing waits for the callback on line {line}. Take done, and call it."
)

library = Library(LANGUAGE)


@library.function("then catch finally", of=ANY_OBJECT)
def _continuation(it: Interpreter, call: Invocation) -> Value | None:
    if type(call.callee) is External and call.callee.path == f"{call.callee.package}.catch":  # of `import("name")`
        return External(call.callee.path.removesuffix(".catch"), call.callee.package)
    if type(call.callee) is not Member:
        return None
    promise, log = call.callee.base, it.log
    earlier, outcome = promise.checks if type(promise) is Promise else [], item_of(settled(promise), origin=DEPENDENCY)
    start, origin = len(log.checks), outcome.origin
    for position, handler in enumerate(call.args):
        before, gaps = len(log.checks), len(log.gaps)
        takes_the_error = call.callee.name == "catch" or position == 1
        given = _error_of(outcome) if takes_the_error else outcome
        origin |= it.escape(handler, outcome.origin, given)
        if takes_the_error and handler.package == "" and handler.path.startswith("console."):
            _only_log(it, call, earlier)
        elif type(handler) is not Closure:
            if type(handler) is not Literal:
                it.gap(GapKind.CALL, handler.path or call.callee.name, call.node)
        elif takes_the_error and it.in_test(handler.function):
            if any(map(naming.tells_someone, walk(handler.function))) or _ends_with_a_value(handler.function):
                log.traits.add(Trait.RECORDS_ERRORS)
            if len(log.gaps) == gaps and _takes_a_failure_for_the_error(it, earlier, log.checks[before:], given):
                note_failure_taken(it.site(handler.function), *earlier, *log.checks[before:])
            elif earlier or before > start:
                if all(_is_a_bare_done(gap.site.node) for gap in log.gaps[gaps:]):
                    _swallow(it, call, handler.function, earlier, log.checks[before:])
            elif not naming.settles(call.node) and not _may_have_checked(it, call.node):
                catch_only(handler.function.body, it.site(handler.function), log.checks[before:])
    result = Result(call.callee, call.args, {}, origin)
    result.package = None
    continued = Promise(result, earlier + log.checks[start:], result)
    continued.is_continuation = True
    return continued


def _takes_a_failure_for_the_error(
    it: Interpreter, earlier: list[Check], in_handler: list[Check], error: Value
) -> bool:
    """`.then(() => { throw new Error("resolved") }).catch((error) => expect(error).toBeInstanceOf(Error))`"""
    is_forced = len(earlier) == 1 and earlier[0].relation is Relation.FAILS and earlier[0].direct
    throws = is_forced and (earlier[0].form is Form.THROW or naming.fails_by_throwing(earlier[0].site.node))
    return throws and bool(in_handler) and all(holds_for_any(error, check, it) for check in in_handler)


def _error_of(outcome: Value) -> Value:
    error = item_of(*outcome.parts(), origin=DEPENDENCY)
    error.sort = Sort.CAUGHT
    return error


def _ends_with_a_value(handler: n.Function) -> bool:
    return len(handler.body) > 1 and type(last := handler.body[-1]) is n.Return and last.value is not None


@library.function("reject", on="Promise")
@library.function("exit", on="process")
def _gives_up(it: Interpreter, call: Invocation) -> None:
    """Behind a condition, these stand for a `throw`."""
    if it.at.guards and it.in_test(call.node):
        check = it.note_check(Relation.FAILS, Unknown(), (), call.node, call.callee.name)
        check.form, check.incidental = Form.THROW, True


@library.function("all", on="Promise")
def _all(it: Interpreter, call: Invocation) -> Value | None:
    """The checks of its promises count only if it is waited for itself."""
    promises = call.args[0].parts() if call.args and type(call.node_of(0)) is n.Sequence else ()
    checks = [check for one in promises if type(one) is Promise and not one.is_awaited for check in one.checks]
    if not checks:
        return None
    result = foreign(it, call)
    return Promise(result, checks, result)


def _is_a_bare_done(node: Node) -> bool:
    return type(node) is n.Call and not node.arguments and name_of(node.callee) == "done"


def _may_have_checked(it: Interpreter, chain: Node) -> bool:
    """A link has a named handler, or calls something that was not followed. Either may fail the test."""
    links = [node for node in walk(chain, into_functions=False) if type(node) is n.Call]
    if any(last_name(link.callee) in ("throw", "thenThrow") for link in links):  # Bluebird's, which always reject
        return True
    handlers = (one for link in links if last_name(link.callee) == "then" for one in arguments_of(link)[:1])
    is_named = any(not isinstance(handler, n.Function | n.Literal) for handler in handlers)
    earlier = it.site(chain.children()[0])
    return is_named or any(gap.in_callback and earlier.holds(gap.site) for gap in it.log.gaps)


def _swallow(
    it: Interpreter, call: Invocation, handler: n.Function, earlier: list[Check], in_handler: list[Check]
) -> None:
    """`.catch((error) => log(error))`, as the `catch` block that it stands for."""
    times_out = naming.settles(call.node) and not naming.settles(handler)  # the failure skips a `done`
    follows_a_handler = "catch" in dotted(call.node).split(".")[:-1]  # which has had the failure first
    if handler not in call.nodes or it.log.counts_assertions or times_out or follows_a_handler:
        return
    error = name_of(next(iter(handler.parameters), None))
    if error and error in map(name_of, returned(handler)) and not _is_the_last_word(it, call.node):
        return  # the error is then the promise's value, for the lines below to look at
    body = [node.value if type(node) is n.Return and node.value else node for node in handler.body]
    stated = _stated(earlier)
    if not any(check.matcher.startswith("to") for check in stated):  # which Jasmine notes, and does not throw
        body = [node for node in body if not _is_a_bare_done(node)]
    swallow(body, error, it.site(handler), stated, in_handler)


def _is_the_last_word(it: Interpreter, chain: Node) -> bool:
    last = it.at.frames[0].function.body[-1] if len(it.at.frames) == 1 else None
    return last is chain or (isinstance(last, n.Await | n.Return) and last.value is chain)


def _only_log(it: Interpreter, call: Invocation, earlier: list[Check]) -> None:
    """`.catch(console.error)`"""
    if it.in_test(call.node) and not it.log.counts_assertions and not naming.settles(call.node):
        swallow((), "", it.site(call.nodes[-1] if call.nodes else call.node), _stated(earlier), ())


def _stated(checks: list[Check]) -> list[Check]:
    stated = [check for check in checks if check.direct and check.relation is not Relation.FINDS]
    return [check for check in stated if not naming.settles(check.site.node)]  # `done.fail()` throws nothing


@library.function("forEach map", of=ANYTHING)
def _for_each(it: Interpreter, call: Invocation) -> Value | None:
    callback = call.argument(0)
    if type(callback) is not Closure:
        return None
    if callback.function.is_async:
        return _left_behind(it, call, Flaw.IN_FOR_EACH)
    if not _ends_the_test(it, call.node):
        return None
    before = len(it.log.checks)
    it.at.iterating += 1
    try:
        result = foreign(it, call)
    finally:
        it.at.iterating -= 1
    if any(map(_is_an_async_assertion, returned(callback.function))):  # which the loop drops
        for check in it.log.checks[before:]:
            check.spoil(Flaw.IN_FOR_EACH, it.site(call.node))
    return result


def _is_an_async_assertion(node: Node) -> bool:
    return dotted(node).startswith(("expect.resolves.", "expect.rejects."))


def note_unread_outcomes(it: Interpreter, value: Value, node: Node) -> None:
    """`Promise.allSettled` never rejects, so a failure shows only to code that reads what it gives."""
    if type(value) is Result and value.path == "Promise.allSettled()" and value.args and _ends_the_test(it, node):
        promises = (item for item in value.args[0].parts() if type(item) is Promise and not item.is_awaited)
        mapped = [one for one in it.log.checks if one.deferred and it.site(node).holds(one.site)]
        stated = (check for promise in promises for check in promise.checks if check.direct or _is_sure(check))
        for check in (*mapped, *stated):
            if check.form is not Form.RECORDED:
                check.spoil(Flaw.SWALLOWED, it.site(node))


def _is_sure(check: Check) -> bool:
    """As against a helper's guard of its own work."""
    return check.relation not in (Relation.FAILS, Relation.FINDS) and not check.guards


def note_unawaited_callback(it: Interpreter, value: Value, node: Node) -> None:
    """The test's last line hands a callback to something that calls it later, and nothing makes the runner wait."""
    if type(value) is not Result or not value.args or type(callback := value.args[-1]) is not Closure:
        return
    if not _ends_the_test(it, node) or _may_call_done(it) or type(node) is not n.Call or it.replaced or it.log.patches:
        return
    function, callee = plain_function(value.callee.definition), value.callee
    is_of_node = callee.package in ("fs", "supertest") and _CALLS_BACK.fullmatch(callee.name)
    if is_of_node or (function and only_calls_later(function, len(value.args) - 1, _LATER.fullmatch)):
        for check in it.log.checks:
            if check.deferred and it.site(callback.function).holds(check.site):
                check.spoil_by_misuse(_NOT_WAITED_FOR, it.site(node))


@library.function("setTimeout setImmediate", on=TOP)
def _timer(it: Interpreter, call: Invocation) -> Value | None:
    is_left = type(call.argument(0)) is Closure and not _may_call_done(it)
    return _left_behind(it, call, Flaw.IN_TIMER) if is_left else None


@library.function("Promise", on=TOP)
def _new_promise(it: Interpreter, call: Invocation) -> Value | None:
    """Unless it only sleeps, it waits for something to happen."""
    executor = call.node_of(0)
    if executor is None or any(_TIMER.match(last_name(part)) for part in walk(executor)):
        return None
    return finds(it, foreign(it, call), call)


def _left_behind(it: Interpreter, call: Invocation, flaw: Flaw) -> Value:
    before, result = len(it.log.checks), foreign(it, call)
    is_last = _ends_the_test(it, call.node)
    if flaw is Flaw.IN_FOR_EACH:
        is_last = is_last or _is_awaited_in_vain(it, call) or _is_never_waited_after(it, call.node)
    for check in it.log.checks[before:] if is_last else ():
        check.spoil(flaw, it.site(call.node))
    return result


def _is_awaited_in_vain(it: Interpreter, loop: Invocation) -> bool:
    """An array's `map` gives a list to wait for, and its `forEach` nothing. Those of a stream or a cursor do wait."""
    last = it.at.frames[0].function.body[-1] if it.at.frames else None
    is_awaited = type(last) is n.Await and last.value is loop.node and _ends_the_test(it, last)
    return is_awaited and type(loop.callee) is Member and is_a_list(it, loop.callee.base)


def _is_never_waited_after(it: Interpreter, node: Node) -> bool:
    body = it.at.frames[0].function.body if len(it.at.frames) == 1 and not _may_call_done(it) else []
    rest = walk(*body[body.index(node) + 1 :]) if node in body else None
    return rest is not None and not any(isinstance(part, n.Await | n.Return) for part in rest)


def _may_call_done(it: Interpreter) -> bool:
    return any(frame.function.parameters for frame in it.at.frames[:1])


def _ends_the_test(it: Interpreter, node: Node) -> bool:
    """Otherwise a callback may still be called while the test waits for something else."""
    frames = it.at.frames
    return it.in_test(node) and len(frames) == 1 and frames[0].function.body[-1] is node


def may_finish_in_time(it: Interpreter, promise: Promise, node: Node) -> bool:
    if promise.is_continuation:
        return not _ends_the_test(it, node) or _may_call_done(it)
    # A helper that only starts the work, in a test that ends when some callback says so.
    test = it.at.frames[0].function if _may_call_done(it) and promise.package is None and promise.path else None
    return test is not None and naming.settles(test) and not any(map(_is_a_bare_done, test.body))
