"""One question to the model, through pydantic-ai. The model gets no tools, and a question never raises."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import pydantic_ai
from pydantic_ai import Agent, NativeOutput, PromptedOutput
from pydantic_ai.exceptions import (
    ModelConnectionError,
    ModelContextWindowExceededError,
    ModelHTTPError,
    ModelTimeoutError,
    UnexpectedModelBehavior,
)
from pydantic_ai.models import Model
from pydantic_ai.output import OutputSpec
from pydantic_ai.settings import ModelSettings
from pydantic_ai.usage import RunUsage

from bot.judge.settings import HOSTED, JudgeSettings
from scoring.second_judge.answer import Answer
from scoring.second_judge.budget import LONGEST_ANSWER
from scoring.second_judge.prompt import INSTRUCTIONS

pydantic_ai.BANNER_ENABLED = False  # it would write to our standard error, and then look online for a newer release

_NO_KEY = "none"  # a local server wants none, and given none the providers' libraries look for their own variables
_REJECTED = (400, 422)
_BUSY = (429, 500, 502, 503, 529)
_LONGEST_PAUSE = 15  # seconds; the whole audit waits meanwhile
_CAP = ModelSettings(max_tokens=LONGEST_ANSWER)  # in chat completions this goes out as `max_completion_tokens`,
_OLDER_CAP = ModelSettings(extra_body={"max_tokens": LONGEST_ANSWER})  # which Ollama and DeepSeek ignore in silence


@dataclass(frozen=True, slots=True)
class Failure:
    """`reason` is in our words: a server's own can quote the code or the key."""

    reason: str
    lasting: bool = True  # the next question would fare no better


@dataclass(frozen=True, slots=True)
class Reply:
    result: Answer | Failure
    tokens: int | None  # None where it is not known


class Client:
    def __init__(self, model: Model, cap: ModelSettings = _CAP) -> None:
        self._agent, self._cap = Agent(model, instructions=INSTRUCTIONS, retries=0), cap
        self._agent.instrument = False
        self._enforces_schema = bool(model.profile.get("supports_json_schema_output"))

    async def ask(self, prompt: str, seconds: float) -> Reply:
        usage = RunUsage()
        try:
            async with asyncio.timeout(seconds):
                return Reply(await self._patiently(prompt, usage, seconds), usage.total_tokens or None)
        except (TimeoutError, ModelTimeoutError):
            return Reply(Failure("the model did not answer in time"), None)
        except ModelHTTPError as error:
            return Reply(_refusal(error), 0)
        except ModelConnectionError:
            return Reply(Failure("the model's server could not be reached"), 0)
        except UnexpectedModelBehavior:
            return Reply(Failure("an answer was not in the form asked for", lasting=False), usage.total_tokens or None)
        except Exception as error:  # whatever a server sends, the structural audit must survive it
            return Reply(Failure(f"the server's reply could not be read ({type(error).__name__})"), None)

    async def _patiently(self, prompt: str, usage: RunUsage, seconds: float) -> Answer:
        """The providers' own retries wait up to two minutes, and repeat a request that may have been paid for."""
        try:
            return await self._answer(prompt, usage)
        except ModelHTTPError as error:
            pause = 0.5 if error.retry_after is None else error.retry_after
            if self._cap is _OLDER_CAP and _wants_the_newer_cap(error):
                self._cap, pause = _CAP, 0
            elif error.status_code not in _BUSY or pause > min(_LONGEST_PAUSE, seconds / 2):
                raise
        await asyncio.sleep(pause)
        return await self._answer(prompt, usage)

    async def _answer(self, prompt: str, usage: RunUsage) -> Answer:
        """Not every compatible server takes a schema. For one that does not, the prompt carries it."""
        if self._enforces_schema:
            try:
                return await self._run(prompt, NativeOutput(Answer), usage)
            except ModelHTTPError as error:
                if error.status_code not in _REJECTED or _too_long(error) or _wants_the_newer_cap(error):
                    raise
        answer = await self._run(prompt, PromptedOutput(Answer), usage)
        self._enforces_schema = False  # only now, since the refusal may have had another cause
        return answer

    async def _run(self, prompt: str, form: OutputSpec[Answer], usage: RunUsage) -> Answer:
        return (await self._agent.run(prompt, output_type=form, model_settings=self._cap, usage=usage)).output


def _wants_the_newer_cap(error: ModelHTTPError) -> bool:
    """OpenAI's reasoning models say so, behind Azure or a gateway."""
    return error.status_code in _REJECTED and "max_completion_tokens" in str(error.body)


def _too_long(error: ModelHTTPError) -> bool:
    """pydantic-ai knows how the hosted providers say it, but not how llama.cpp does."""
    return isinstance(error, ModelContextWindowExceededError) or "exceed_context_size" in str(error.body)


def _refusal(error: ModelHTTPError) -> Failure:
    if _too_long(error):
        return Failure("a question was too long for the model's context", lasting=False)
    status = error.status_code
    meanings = {401: "refused the key", 403: "refused the key", 404: "knows no such model or path"}
    meaning = "is at its rate limit" if status == 429 else meanings.get(status, "answered with an error")
    return Failure(f"the model's server {meaning} (HTTP {status})", lasting=status not in (*_REJECTED, 413))


@asynccontextmanager
async def connect(settings: JudgeSettings) -> AsyncIterator[Client]:
    """No redirect is followed, so code goes to the address that the operator named and nowhere else.

    Both libraries take headers from variables of their own, which can replace the key, and have no switch for that.
    """
    url, key = settings.base_url, settings.api_key or _NO_KEY
    if settings.provider == "anthropic":
        import anthropic
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        transport = anthropic.DefaultAsyncHttpxClient(follow_redirects=False)
        async with anthropic.AsyncAnthropic(base_url=url, api_key=key, max_retries=0, http_client=transport) as api:
            api._custom_headers = {}
            yield Client(AnthropicModel(settings.model, provider=AnthropicProvider(anthropic_client=api)))
    else:
        import openai
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.providers.openai import OpenAIProvider

        session = openai.DefaultAsyncHttpxClient(follow_redirects=False)
        async with openai.AsyncOpenAI(base_url=url, api_key=key, max_retries=0, http_client=session) as chat:
            chat._custom_headers, chat.organization, chat.project = {}, None, None
            model = OpenAIChatModel(settings.model, provider=OpenAIProvider(openai_client=chat))
            yield Client(model, _CAP if url == HOSTED["openai"] else _OLDER_CAP)
