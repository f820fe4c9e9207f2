"""Libraries that reach the product from outside: over HTTP, in a browser, or as a command."""

from scoring.facts.events import Effect, Relation
from scoring.facts.values import Value
from scoring.tracing.calls import foreign
from scoring.tracing.checks import opaque_check
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import ANY_LIBRARY, Library
from scoring.tracing.values import Invocation

_VERBS = "get post put patch delete head"

library = Library(ANY_LIBRARY)
library.effect(Effect.BROWSER, of="playwright selenium")
library.effect(Effect.PROCESS, of="pexpect")
library.effect(Effect.PROCESS, "invoke", on="*CliRunner()")
library.effect(Effect.PROCESS, "*call_command")
library.effect(Effect.HTTP, f"{_VERBS} request urlopen", of="requests httpx aiohttp")
library.effect(Effect.HTTP, f"{_VERBS} request urlopen", on="urllib.request*", of="urllib")
library.effect(Effect.HTTP, f"{_VERBS} options", on="*[cC]lient *[cC]lient()")


@library.function("expect", of="playwright")
def _expect(it: Interpreter, call: Invocation) -> Value:
    return foreign(it, call, trusted=True)


@library.function("to_* not_to_*", on="*expect()", of="playwright")
def _on_the_page(it: Interpreter, call: Invocation) -> Value:
    seen = foreign(it, call, trusted=True)
    opaque_check(it, Relation.OTHER, [seen, *call.args], call.node, call.callee.name)
    return seen
