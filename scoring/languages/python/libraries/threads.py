"""`threading`. A failed check ends only the thread that made it."""

from scoring.facts.events import Flaw
from scoring.facts.values import Result, Value
from scoring.languages.python.settings import settings_for
from scoring.syntax.nodes import Assert, Assign, Loop, Node, With
from scoring.tracing.calls import foreign
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import Library
from scoring.tracing.values import Closure, Invocation

library = Library("threading")


@library.function("Thread Timer")
def _thread(it: Interpreter, call: Invocation) -> Value:
    target, before, result = (
        call.keywords.get("target") or call.argument(1, "function"),
        len(it.log.checks),
        foreign(it, call),
    )
    if type(target) is not Closure or not target.function.body or not it.in_test(call.node) or _fails_the_test(it):
        return result
    # Only a last statement that is itself the check: the test may notice when a line after one never runs.
    last = _last_step(target.function.body)
    for check in it.log.checks[before:]:
        if check.site.node is last:
            check.spoil(Flaw.IN_THREAD, it.site(call.node))
    return result


def _last_step(body: list[Node]) -> Node:
    """Inside a block or a loop that is no more than a frame around it."""
    last = body[-1]
    inner = last.body.statements if isinstance(last, Loop | With) else []
    is_a_frame = type(last) is With or all(isinstance(one, Assert | Assign) for one in inner)
    return _last_step(inner) if inner and is_a_frame else last


def note_unread_future(it: Interpreter, future: Result, node: Node) -> None:
    """A pool keeps a failure in the future, which the test has thrown away."""
    target = future.args[0] if future.args else None
    last = target.function.body[-1:] if type(target) is Closure else []
    for check in it.log.checks:
        if check.deferred and check.site.node in last:
            check.spoil(Flaw.IN_THREAD, it.site(node))


def _fails_the_test(it: Interpreter) -> bool:
    """pytest warns of such a failure, and can be told to make that warning an error."""
    settings = settings_for(it.repository.files, it.module.path.rpartition("/")[0])
    given = (*settings.listed("filterwarnings"), *settings.listed("addopts"))
    data = it.module.source.data
    return any(one.removeprefix("-W").startswith("error") for one in given) or b"excepthook" in data or b"error" in data
