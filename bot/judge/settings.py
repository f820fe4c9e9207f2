"""Which model the operator set up. Nothing here is ever read from an audited repository."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from urllib.parse import urlsplit

PREFIX = "TESTWORTH_JUDGE_"
DEFAULT_BUDGET = 100_000
DEFAULT_TIMEOUT = 60
HOSTED = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}


class JudgeSetupError(Exception):
    """The message names the setting to mend, and holds no secret."""


@dataclass(frozen=True, slots=True)
class JudgeSettings:
    provider: str
    model: str
    base_url: str = field(repr=False)
    api_key: str = field(repr=False)
    token_budget: int
    timeout_seconds: float  # for one answer
    allowed: tuple[str, ...] = ()  # accounts and repositories, in lower case; none means all

    def allows(self, repository: str) -> bool:
        name = repository.lower()
        return not self.allowed or name in self.allowed or name.partition("/")[0] in self.allowed


def read_settings(variables: Mapping[str, str]) -> JudgeSettings | None:
    """None where no model is named. The providers' own variables, such as OPENAI_API_KEY, play no part."""
    name, url, key, budget, timeout = (
        variables.get(PREFIX + suffix, "").strip()
        for suffix in ("MODEL", "BASE_URL", "API_KEY", "TOKEN_BUDGET", "TIMEOUT_SECONDS")
    )
    if not name:
        return None
    provider, _, model = name.partition(":")
    provider, model = provider.strip().lower(), model.strip()
    if provider not in HOSTED or not model:
        raise JudgeSetupError(f"{PREFIX}MODEL should be openai:NAME, for any compatible server, or anthropic:NAME")
    _check(url, key, budget, timeout)
    if not (find_spec("pydantic_ai") and find_spec(provider)):
        raise JudgeSetupError("the second judge needs the `judge` extra: install testworth[judge]")
    tokens = int(re.sub("[_,]", "", budget)) if budget else DEFAULT_BUDGET
    url = url.rstrip("/") or HOSTED[provider]
    allowed = _allowed(variables.get(PREFIX + "ALLOW", ""))
    return JudgeSettings(provider, model, url, key, tokens, float(timeout or DEFAULT_TIMEOUT), allowed)


def _check(url: str, key: str, budget: str, timeout: str) -> None:
    if not url and not key:
        raise JudgeSetupError(f"set {PREFIX}BASE_URL for a server of your own, or {PREFIX}API_KEY for a hosted model")
    if url and not _is_web_address(url):
        raise JudgeSetupError(f"{PREFIX}BASE_URL should be a URL that starts with http:// or https://")
    if not re.fullmatch(r"[!-~]*", key):
        raise JudgeSetupError(f"{PREFIX}API_KEY holds a space or a character outside ASCII")
    if budget and not re.fullmatch(r"[0-9][0-9_,]{0,14}", budget):
        raise JudgeSetupError(f"{PREFIX}TOKEN_BUDGET should be a whole number of tokens")
    if timeout and not (re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", timeout) and float(timeout)):
        raise JudgeSetupError(f"{PREFIX}TIMEOUT_SECONDS should be a number above 0")


def _allowed(text: str) -> tuple[str, ...]:
    names = tuple(name.removeprefix("@").removesuffix("/*") for name in re.split(r"[\s,]+", text.lower()) if name)
    if (text.strip() and not names) or not all(re.fullmatch(r"[\w-]+(/[\w.-]+)?", name) for name in names):
        raise JudgeSetupError(f"{PREFIX}ALLOW should list accounts and repositories, such as `acme, otto/shop`")
    return names


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
