"""Libraries that reach the product from outside: over HTTP, in a browser, or as a command."""

from scoring.facts.events import Effect
from scoring.tracing.library import ANY_LIBRARY, Library

_VERBS = "get post put patch delete head"

library = Library(ANY_LIBRARY)
library.effect(Effect.BROWSER, of="playwright selenium")
library.effect(Effect.PROCESS, of="pexpect")
library.effect(Effect.PROCESS, "invoke", on="*CliRunner()")
library.effect(Effect.PROCESS, "*call_command")
library.effect(Effect.HTTP, f"{_VERBS} request urlopen", of="requests httpx aiohttp")
library.effect(Effect.HTTP, f"{_VERBS} request urlopen", on="urllib.request*", of="urllib")
library.effect(Effect.HTTP, f"{_VERBS} options", on="*[cC]lient *[cC]lient()")
