"""The routes, screens and commands that a test drives from outside."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from scoring.facts.events import Call, Effect, Phase
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.facts.values import Collection, Computed, Literal, Member, Mock, Result, Value, ancestry, chain, string_of
from scoring.repository.modules import Definition
from scoring.syntax import nodes as n
from scoring.syntax.operators import Operator
from scoring.syntax.queries import last_name, name_of, string_in, walk
from scoring.usefulness import clients
from scoring.usefulness import vocabulary as v

ANY = "*"
VISIT = "VISIT"
RUN = "RUN"
_PARAMETER = re.compile(r".*[{<\[(*].*|[:$].*|\d+|[0-9a-f-]{32,36}", re.IGNORECASE)
_ROUTE = re.compile(r"(?!application/|text/|multipart/)(?:/|\{\}/|https?://|[\w-]+/)\S*")  # no media type


@dataclass(frozen=True, slots=True)
class Endpoint:
    method: str  # an HTTP method, VISIT or RUN; empty for any method
    segments: tuple[str, ...]  # ANY for a parameter
    name: str = ""  # where a table of routes gives it one
    field: str = ""  # of a GraphQL operation

    @property
    def http_method(self) -> str:
        return "GET" if self.method == VISIT else self.method

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(segment for segment in self.segments if segment != ANY)

    @property
    def writes(self) -> bool:
        return self.method in ("POST", "PUT", "PATCH", "DELETE")

    def __str__(self) -> str:
        if self.method == RUN:
            return " ".join(self.segments)
        route = self.name or "/" + "/".join(self.segments)
        return route if self.method in (VISIT, "") else f"{self.method} {route}"


class Request(NamedTuple):
    endpoint: Endpoint
    call: Call

    @property
    def site(self) -> Site:
        return self.call.site


def segments_of(route: str) -> tuple[str, ...]:
    """Without host, query and an unknown base URL."""
    path = re.sub(r"^(?:\w+://[^/]*|\{\})|[?#].*|^\^|\$$", "", route.replace("(?P<", "(<").replace("/#/", "/"))
    return tuple(ANY if _PARAMETER.fullmatch(part) else part for part in path.split("/") if part)


def fits(pattern: Sequence[str], segments: Sequence[str]) -> bool:
    """Whether a route's pattern takes these segments. An unknown segment fits only a parameter."""
    return len(pattern) == len(segments) and all(
        want in (ANY, got) for want, got in zip(pattern, segments, strict=True)
    )


def requests_of(test: TestFacts, answered: Container[int]) -> list[Request]:
    """A client that no library model knows gives itself away by a route, and a status among the `answered` calls."""
    made = (call for call in test.calls if (call.effect or call.order in answered) and call.phase is not Phase.TEARDOWN)
    return [Request(endpoint, call) for call in made if not is_staged(call) and (endpoint := _endpoint(call))]


def is_staged(call: Call) -> bool:
    """It sets up a fake server, or builds an answer for one."""
    return call.callee.package in clients.FAKE_SERVERS or call.callee.name in clients.MESSAGES


def operations_of(test: TestFacts) -> list[Request]:
    """Whatever the client, the call that is first handed a GraphQL document sends it."""
    found: dict[Endpoint, Request] = {}
    for call in test.body_calls:
        only_parses = call.callee.name == clients.PARSES_A_DOCUMENT and len(call.given) == 1 and not call.effect
        if call.callee.name in clients.SENDS_A_DOCUMENT and type(call.callee) is not Mock and not only_parses:
            documents = (re.match(clients.OPERATION, text) for text in _documents(call, test))
            if sent := next(filter(None, documents), None):
                endpoint = Endpoint("POST" if sent[1] == "mutation" else "GET", ("graphql", sent[2]), field=sent[2])
                found.setdefault(endpoint, Request(endpoint, call))
    return list(found.values())


def _documents(call: Call, test: TestFacts) -> Iterator[str]:
    for value in ancestry(*call.given, limit=40):
        yield string_of(value) or _constant_text(value.definition)
    # A helper may pack the document in ways that are not followed, so the test's own text is read too.
    for node in walk(test.site.node) if call.effect is Effect.HTTP and call.anchor is not call.site else ():
        bound = test.site.module.bindings.get(name_of(node))
        yield string_in(node) or _constant_text(bound if isinstance(bound, Definition) else None)


def _constant_text(constant: Definition | None) -> str:
    """From inside its quotes, whatever function or tag wraps them."""
    if not (constant and constant.module and isinstance(node := constant.node, n.Call | n.Literal | n.Operation)):
        return ""
    return re.sub(r"""^[\w(\s]*["'`]+""", "", constant.module.source.text(node.start, node.end))


def _endpoint(call: Call) -> Endpoint | None:
    name = call.callee.name.removesuffix("()")
    if call.effect is Effect.PROCESS:
        return _command_line(call)
    is_request = call.effect in (Effect.HTTP, None) or "request" in call.callee.path
    if not is_request and not (call.effect is Effect.BROWSER and name.lower() in clients.NAVIGATIONS):
        return None
    method = VISIT if not is_request else name.upper() if name.upper() in clients.METHODS else _stated_method(call)
    for argument in (*call.args[:3], *(_option(call, key) for key in ("url", "path"))):
        if argument and (found := address_in(argument)):
            is_a_host = not found.segments and "//" in (string_of(argument) or "") and "." not in call.callee.path
            return None if is_a_host else replace(found, method=method)
    return None


def _command_line(call: Call) -> Endpoint | None:
    words = [word for word in _command(call.args) if re.fullmatch(r"[A-Za-z][\w:.-]*", word)]
    words = [word for word in words if not re.fullmatch(clients.LAUNCHERS, word)]
    return Endpoint(RUN, tuple(words[:3])) if words else None


def address_in(value: Value, depth: int = 0) -> Endpoint | None:
    """The route that a value spells out, names, or takes from a module of routes."""
    text = (_spelt_out(value) or "").partition("?")[0]
    segments = segments_of(text)
    if _ROUTE.fullmatch(text) and segments != (ANY,) and (segments or not isinstance(value, Computed)):
        return Endpoint("", segments)
    if isinstance(value, Result) and value.callee.name in clients.BY_NAME and value.args:
        name = max(texts_in(value.args[0]), key=len, default=None)
        return Endpoint("", tuple(re.split(r"[:.]", name)), name.rpartition(":")[2]) if name else None
    return _address_inside(value, depth) if isinstance(value, Computed | Result) and depth < 3 else None


def _spelt_out(value: Value) -> str | None:
    if isinstance(value, Computed) and value.operator in (Operator.ADD, Operator.INTERPOLATE):
        return "".join("{}" if (piece := _spelt_out(operand)) is None else piece for operand in value.operands)
    declared = (value.callee if isinstance(value, Result) else value).definition
    return _route_written_in(declared.node) if declared and declared.node else string_of(value)


def _address_inside(value: Value, depth: int) -> Endpoint | None:
    """A base URL may stand before it, or a function fill in its parameters."""
    parts = value.parts()
    templates = [part.base for part in parts[:1] if isinstance(part, Member) and part.name in clients.FILLS_IN]
    found = [address for part in (*templates, *parts) if (address := address_in(part, depth + 1))]
    is_root = bool(found) or (string_of(value) or "").startswith(("{}/", "/", "http"))
    return next((address for address in found if address.words), Endpoint("", ()) if is_root else None)


def _route_written_in(node: n.Node) -> str | None:
    """For a constant, or a function that only builds one."""
    if type(node) is n.Function:
        last = node.body[-1] if len(node.body) == 1 else None
        return _route_written_in(last.values[0]) if type(last) is n.Return and last.values else None
    pieces = [string_in(piece) for piece in (node.operands if type(node) is n.Operation else [node])]
    text = "".join("{}" if piece is None else piece for piece in pieces)
    return text if _ROUTE.fullmatch(text) else None


def _option(call: Call, key: str) -> Value | None:
    options = (argument.entries for argument in call.args if isinstance(argument, Collection))
    return next((entries[key] for entries in (call.keywords, *options) if key in entries), None)


def _stated_method(call: Call) -> str:
    stated = (string_of(value) or value.name for value in (_option(call, "method"), *call.args[:2]) if value)
    # A helper may pick the client's method by a name that the test gives it.
    passed = (string_in(node) or "" for node in (walk(call.anchor.node) if call.anchor else ()))
    verb = [last_name(call.anchor.node.callee)] if call.anchor and type(call.anchor.node) is n.Call else []
    named = (text.upper().removeprefix("METHOD") for text in (*stated, *verb, *passed))
    return next((method for method in named if method in clients.METHODS), "GET")


def _command(arguments: Sequence[Value]) -> Iterator[str]:
    for argument in arguments:
        for value in argument.items if isinstance(argument, Collection) else [argument]:
            yield from (string_of(value) or "").split()


def labels_of(*values: Value) -> Iterator[str]:
    """The texts and selectors by which these elements were found, or that these values are."""
    for value in values:
        links = [link for link in chain(value) if isinstance(link, Result) and link.callee.name not in clients.OPENS]
        given = [argument for link in reversed(links) for argument in (*link.args, *link.keywords.values())]
        for part in (value, *given):
            named = part.entries.get("name") if isinstance(part, Collection) else part
            if named and (text := string_of(named) or pattern_of(named)) and text not in v.ROLES:
                yield text


def pattern_of(value: Value) -> str | None:
    marker = value.value if isinstance(value, Literal) else None
    return marker.text if isinstance(marker, n.Marker) and marker.text.startswith("/") else None


def texts_in(*values: Value, limit: int = 40) -> Iterator[str]:
    """The strings that went into these values."""
    return filter(None, map(string_of, ancestry(*values, limit=limit)))
