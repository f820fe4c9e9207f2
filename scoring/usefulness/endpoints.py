"""The routes, screens and commands that a test drives from outside."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scoring.facts.events import Call, Effect, Phase
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.facts.values import Collection, Result, Value, ancestry, chain, string_of
from scoring.usefulness import vocabulary as v

ANY = "*"
VISIT = "VISIT"
RUN = "RUN"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_NAVIGATIONS = frozenset({"goto", "visit", "get", "url", "open"})
_OPENS = re.compile(r"^(?:visit|goto|render|mount|should|and|type|fill)$")
_PARAMETER = re.compile(r".*[{<\[(*].*|[:$].*|\d+|[0-9a-f-]{32,36}", re.IGNORECASE)
_LAUNCHERS = re.compile(r"(?:python[\d.]*|node|npx|npm|pnpm|yarn|uv|run|tsx|ts-node|sh|bash|manage\.py)")


@dataclass(frozen=True, slots=True)
class Endpoint:
    method: str  # an HTTP method, VISIT or RUN; empty for any method
    segments: tuple[str, ...]  # ANY for a parameter

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(segment for segment in self.segments if segment != ANY)

    @property
    def writes(self) -> bool:
        return self.method in ("POST", "PUT", "PATCH", "DELETE")

    def __str__(self) -> str:
        if self.method == RUN:
            return " ".join(self.segments)
        route = "/" + "/".join(self.segments)
        return route if self.method in (VISIT, "") else f"{self.method} {route}"


class Request(NamedTuple):
    endpoint: Endpoint
    site: Site
    in_body: bool


def segments_of(route: str) -> tuple[str, ...]:
    """Without host, query and an unknown base URL."""
    path = re.sub(r"^(?:\w+://[^/]*|\{\})|[?#].*|^\^|\$$", "", route.replace("(?P<", "(<").replace("/#/", "/"))
    return tuple(ANY if _PARAMETER.fullmatch(part) else part for part in path.split("/") if part)


def fits(pattern: Sequence[str], segments: Sequence[str]) -> bool:
    """Whether a route's pattern takes these segments. An unknown segment fits only a parameter."""
    return len(pattern) == len(segments) and all(
        want in (ANY, got) for want, got in zip(pattern, segments, strict=True)
    )


def requests_of(test: TestFacts) -> list[Request]:
    found: dict[Endpoint, Request] = {}
    for call in sorted((call for call in test.calls if call.effect), key=lambda call: call.phase is not Phase.BODY):
        if call.phase is not Phase.TEARDOWN and (endpoint := _endpoint(call)):
            found.setdefault(endpoint, Request(endpoint, call.site, call.phase is Phase.BODY))
    return list(found.values())


def _endpoint(call: Call) -> Endpoint | None:
    name = call.callee.name.removesuffix("()")
    if call.effect is Effect.PROCESS:
        words = [word for word in _command(call.args) if re.fullmatch(r"[A-Za-z][\w:.-]*", word)]
        words = [word for word in words if not _LAUNCHERS.fullmatch(word)]
        return Endpoint(RUN, tuple(words[:3])) if words else None
    method = name.upper() if name.upper() in METHODS else _stated_method(call)
    is_request = call.effect is Effect.HTTP or "request" in call.callee.path
    if not is_request and not (call.effect is Effect.BROWSER and name in _NAVIGATIONS):
        return None
    for argument in (*call.args[:2], *(_option(call, key) for key in ("url", "path"))):
        route = _route(argument) if argument else None
        if route is not None:
            return Endpoint(method if is_request else VISIT, segments_of(route))
    return None


def _route(value: Value) -> str | None:
    text = string_of(value)
    if text is not None:
        return text if re.match(r"/|\{\}/|https?://|[\w-]+/", text) and " " not in text else None
    if isinstance(value, Result) and value.callee.name in ("reverse", "url_for") and value.args:
        name = string_of(value.args[0])  # a route by its name
        return "/" + re.sub(r"[:.]", "/", name) if name else None
    return None


def _option(call: Call, key: str) -> Value | None:
    options = (argument.entries for argument in call.args if isinstance(argument, Collection))
    return next((entries[key] for entries in (call.keywords, *options) if key in entries), None)


def _stated_method(call: Call) -> str:
    stated = (string_of(value) or "" for value in (_option(call, "method"), *call.args[:1]) if value)
    return next((text.upper() for text in stated if text.upper() in METHODS), "GET")


def _command(arguments: Sequence[Value]) -> Iterator[str]:
    for argument in arguments:
        for value in argument.items if isinstance(argument, Collection) else [argument]:
            yield from (string_of(value) or "").split()


def labels_of(*values: Value) -> Iterator[str]:
    """The texts and selectors by which these elements were found, or that these values are."""
    for value in values:
        links = [link for link in chain(value) if isinstance(link, Result) and not _OPENS.search(link.callee.name)]
        given = [argument for link in reversed(links) for argument in (*link.args, *link.keywords.values())]
        for part in (value, *given):
            named = part.entries.get("name") if isinstance(part, Collection) else part
            if named and (text := string_of(named)) and text not in v.ROLES:
                yield text


def texts_in(*values: Value, limit: int = 40) -> Iterator[str]:
    """The strings that went into these values."""
    return filter(None, map(string_of, ancestry(*values, limit=limit)))
