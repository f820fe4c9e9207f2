"""Requests to GitHub, with its failures sorted into those that pass and those that do not."""

import time
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

import httpx
from githubkit import GitHub
from githubkit.cache import MemCacheStrategy
from githubkit.exception import RequestError, RequestFailed

from bot.metrics import GITHUB_REQUESTS
from handlers.ports import Refused, TryLater

TIMEOUT_SECONDS = 30
PAGE_SIZE = 100
PAGE_LIMIT = 50

Client = GitHub[Any]


class RateLimited(TryLater):
    pass


class ServerError(TryLater):
    """`status` is None where there was no answer."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status

    @property
    def may_have_landed(self) -> bool:
        return self.status != 503


_ssl_context = cache(httpx.create_ssl_context)  # making one takes longer than a request


def new_client(api_url: str, auth: Any = None) -> Client:
    """githubkit's retry would repeat a write whose reply was lost, and its cache hides a 304. Both are ours to do."""
    return GitHub(
        auth,
        base_url=api_url,
        user_agent="testworth",
        timeout=TIMEOUT_SECONDS,
        ssl_verify=_ssl_context(),
        auto_retry=False,
        http_cache=False,
        cache_strategy=MemCacheStrategy(),
    )


def send(
    client: Client, method: str, path: str, body: object = None, headers: Mapping[str, str] | None = None
) -> httpx.Response:
    """No API version is named, so every server, however old, answers with the one that they all have."""
    try:
        response = client.request(method, path, json=body, headers=dict(headers or {})).raw_response
    except RequestFailed as failure:
        response = failure.response.raw_response
    except RequestError as error:
        GITHUB_REQUESTS.labels(method, "none").inc()
        raise ServerError(f"GitHub did not answer ({type(error.__cause__).__name__})") from None
    GITHUB_REQUESTS.labels(method, response.status_code).inc()
    if response.is_error:
        raise _failure(response)
    return response


def decode(response: httpx.Response) -> Any:
    try:
        return response.json()
    except ValueError:
        raise TryLater("GitHub's answer was not JSON") from None


def pages(get: Callable[[str], tuple[Any, str | None]], path: str, most: int = PAGE_LIMIT) -> Iterator[Any]:
    """`get` returns a page and the query of the next. Only the query is followed, so a token never leaves the host."""
    base, _, query = path.partition("?")
    following: str | None = f"{query}&per_page={PAGE_SIZE}".lstrip("&")
    for _page in range(most):
        items, following = get(f"{base}?{following}")
        yield from items
        if not following:
            return


def next_query(response: httpx.Response) -> str | None:
    return response.links.get("next", {}).get("url", "").partition("?")[2] or None


def limit_wait(headers: httpx.Headers) -> float:
    if (seconds := headers.get("retry-after", "")).isdigit():
        return float(seconds)
    if headers.get("x-ratelimit-remaining") == "0" and (reset := headers.get("x-ratelimit-reset", "")).isdigit():
        return min(max(int(reset) - time.time(), 1), 3_600)
    return 60


def _message(response: httpx.Response) -> str:
    try:
        answer = response.json()
        details = (each.get("message") if isinstance(each, dict) else each for each in answer.get("errors") or ())
        return ": ".join(map(str, [answer["message"], *filter(None, details)]))[:200]
    except (ValueError, KeyError, TypeError, AttributeError):
        return response.reason_phrase


def _failure(response: httpx.Response) -> Exception:
    status, headers = response.status_code, response.headers
    said_so = any(sign in response.text.lower() for sign in ("rate limit", "abuse detection", "submitted too quickly"))
    spent = "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0"
    if status == 429 or (status in (403, 422) and said_so) or (status == 403 and spent):
        return RateLimited("GitHub's rate limit was reached", limit_wait(headers))
    reason = f"GitHub answered {status} ({_message(response)})"
    return ServerError(reason, status) if status >= 500 or status == 408 else Refused(reason, status)
