"""The routes and commands that one file declares."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from scoring.facts.project import Project
from scoring.repository.modules import Definition, Module
from scoring.syntax import nodes as n
from scoring.syntax.queries import arguments_of, dotted, keywords_of, last_name, name_of, string_in, walk
from scoring.usefulness import frameworks as f
from scoring.usefulness.clients import METHODS
from scoring.usefulness.endpoints import ANY, RUN, Endpoint, segments_of

MAX_ROUTER_DEPTH = 10


class Route(NamedTuple):
    endpoint: Endpoint  # without a prefix that another file mounts it under
    handler: Definition


def declared_in(path: str, project: Project) -> list[Route]:
    module = project.module(path)
    if module is None or module.is_support:
        return []
    return project.remember(("routes", path), lambda: list(_Reader(module, project).routes()))


def decorated_routes(definition: Definition) -> list[Endpoint]:
    node = definition.node
    if not isinstance(node, n.Function | n.Class):
        return []
    found = [endpoint for decorator in node.decorators for endpoint in _decorated(decorator, definition)]
    return found or _written_above(definition, node)


def _written_above(member: Definition, node: n.Node) -> list[Endpoint]:
    """Not every front end keeps a method's decorators, so the text between it and the member before is read."""
    owner = member.owner.node if member.owner else None
    if type(owner) is not n.Class or member.module is None or getattr(node, "decorators", None):
        return []
    start = max((other.end for other in owner.body.statements if other.end <= node.start), default=owner.start)
    written = f.ANNOTATION.findall(member.module.source.text(start, node.start))
    return [Endpoint(verb.upper(), segments_of(label), member.name) for verb, label in written]


def serving(handler: Definition, method: str, project: Project) -> Definition:
    """Of a class, the member that answers this method."""
    names = (method.lower(), *f.CLASS_HANDLERS.get(method, ())) if handler.is_class else ()
    members = (project.member(handler, name) for name in names)
    return next((member for member in members if member and member.is_function), handler)


def _decorated(decorator: n.Node, definition: Definition) -> list[Endpoint]:
    verb, keywords = dotted(decorator).rpartition(".")[2], keywords_of(decorator)
    first = [argument for argument in arguments_of(decorator)[:1] if type(argument) is not n.Pair]
    label = string_in(next(iter(first), None))
    if verb == f.COMMAND:
        return [Endpoint(RUN, (label or definition.name.replace("_", "-"),))]
    if label is None and verb[:1].isupper():  # an annotation may leave its path out, or name it
        label = _first_text(*first, *(keywords[key] for key in f.PATH_KEYWORDS if key in keywords))
    method = _method(verb)
    if label is None or method is None or (verb == "patch" and "." in label and "/" not in label):  # a mock
        return []
    return [Endpoint(each, segments_of(label), definition.name) for each in _stated_methods(keywords) or [method]]


def _stated_methods(keywords: dict[str, n.Node]) -> list[str]:
    nodes = walk(*(keywords[key] for key in f.METHOD_KEYWORDS if key in keywords))
    return [method for node in nodes if (method := (string_in(node) or last_name(node)).upper()) in METHODS]


def _first_text(*nodes: n.Node) -> str:
    return next(filter(None, map(string_in, walk(*nodes))), "")


def _method(verb: str) -> str | None:
    found = f.ONE_METHOD.fullmatch(verb)
    return found[1].upper() if found else "" if verb in f.ANY_METHOD else None


class _Reader:
    def __init__(self, module: Module, project: Project) -> None:
        self._module, self._project = module, project
        tops = project.definitions(module.path)
        self._members = [member for owner in tops if owner.is_class for member in owner.members.values()]
        self._locals: dict[str, n.Node] = {}
        self._groups: list[tuple[n.Node, tuple[str, ...]]] = []  # classes and blocks that hold routes
        self._known = {id(found.node): found for found in (*tops, *self._members)}

    def routes(self) -> Iterator[Route]:
        for node in self._nodes():
            if isinstance(node, n.Function | n.Class) and (node.decorators or id(node) in self._known):
                yield from self._declared(node)
            elif type(node) is n.Assign and type(node.value) is n.Call:
                self._locals[name_of(node.target)] = node.value
            elif type(node) is n.Call and node.arguments:
                yield from (self._mounted(route, node) for route in self._registered(node))
                if last_name(node.callee) in f.GROUPS and type(node.arguments[-1]) is n.Function:
                    self._groups.append((node, segments_of(string_in(node.arguments[0]) or "")))

    def _nodes(self) -> Iterator[n.Node]:
        """At the top level, in classes and in factories alike. A body that shows no sign of a route is not lowered."""
        stack, source = self._module.parsed.statements[::-1], self._module.source
        while stack:
            yield (node := stack.pop())
            if type(node) is not n.Function or f.REGISTRATION.search(source.text(node.start, node.end)):
                stack += node.children()[::-1]

    def _declared(self, node: n.Function | n.Class) -> Iterator[Route]:
        handler = self._definition(node, node.name)
        endpoints = decorated_routes(handler)
        if endpoints and handler.is_class and any(map(decorated_routes, handler.members.values())):
            self._groups.append((node, endpoints[0].segments))
            return
        router = next((each for each in node.decorators if _method(dotted(each).rpartition(".")[2]) is not None), node)
        yield from (self._mounted(Route(endpoint, handler), router) for endpoint in endpoints)

    def _mounted(self, route: Route, at: n.Node) -> Route:
        """Under the prefixes that this file gives it: of a class or a block around it, and of its router."""
        around = (prefix for group, prefix in self._groups if group.start <= at.start and at.end <= group.end)
        prefix = tuple(segment for prefix in around for segment in prefix) + self._prefix_of(at)
        return route._replace(endpoint=replace(route.endpoint, segments=prefix + route.endpoint.segments))

    def _prefix_of(self, node: n.Node, depth: int = 0) -> tuple[str, ...]:
        if depth > MAX_ROUTER_DEPTH:
            return ()
        if type(node) is n.Name and node.name in self._locals:
            return self._prefix_of(self._locals[node.name], depth + 1)
        if type(node) is not n.Call:
            return ()
        options = [pair for given in node.arguments for pair in (given, *getattr(given, "entries", ()))]
        labels = [pair.value for pair in options if type(pair) is n.Pair and pair.key in f.PREFIX_KEYWORDS]
        labels += node.arguments[:1] if depth and last_name(node.callee) in f.GROUPS else []
        outer = self._prefix_of(node.callee.base, depth + 1) if type(node.callee) is n.Member else ()
        return outer + segments_of(string_in(next(iter(labels), None)) or "")

    def _registered(self, call: n.Call) -> Iterator[Route]:
        verb, given = last_name(call.callee), [argument for argument in call.arguments if type(argument) is not n.Pair]
        given += [node for key, node in keywords_of(call).items() if key in f.REGISTRATION_KEYWORDS]
        if verb in f.HANDLER_FIRST:
            verb, given = "route", given[1::-1]
        method, label = _method(verb), _label(call, given)
        if label is None or (method is None and verb != f.RESOURCE):
            return
        if method and label[:1] not in ("", "/") and not f.ROUTERS.search(dotted(call.callee)):
            return  # a dictionary has a `get` too
        if (stated := label.partition(" "))[0] in METHODS:
            method, label = stated[0], stated[2]
        name = next(filter(None, (string_in(keywords_of(call).get(key)) for key in f.NAMING_KEYWORDS)), "")
        endpoint = Endpoint(method or "", segments_of(label), name)
        if handler := self._handler(given[-1], str(endpoint)):
            yield from self._resource(endpoint, handler) if method is None else [Route(endpoint, handler)]

    def _resource(self, base: Endpoint, owner: Definition) -> Iterator[Route]:
        if not owner.is_class:
            return
        name = base.name or owner.name.removesuffix(f.RESOURCE_SUFFIX).lower()
        for method, kind, action in f.RESOURCE_ACTIONS:
            handler = self._project.member(owner, action) or serving(owner, method, self._project)
            yield Route(Endpoint(method, base.segments + (ANY,) * (kind == "detail"), f"{name}-{kind}"), handler)
        for action, member in owner.members.items():
            if type(member.node) is n.Function and f.EXTRA_ACTION in map(dotted, member.node.decorators):
                for tail in ((action,), (ANY, action)):
                    yield Route(Endpoint("", base.segments + tail, f"{name}-{action.replace('_', '-')}"), member)

    def _handler(self, node: n.Node, label: str) -> Definition | None:
        if inline := next((part for part in walk(node) if isinstance(part, n.Function)), None):
            is_group = any(type(part) is n.Call and _looks_registered(part) for part in walk(inline))
            return None if is_group else self._definition(inline, label)
        # A guard may wrap it: `login_required(edit)`.
        named = (self._named(dotted(part)) for part in (*arguments_of(node)[-1:], node))
        return next(filter(None, named), None)

    def _named(self, path: str) -> Definition | None:
        head, _, rest = path.partition(".")
        found = self._project.follow(self._module, path) if head else None
        if isinstance(found, Definition) and type(found.node) is n.Call and found.module:
            made_from = self._project.follow(found.module, dotted(found.node))  # `edit = EditView.as_view()`
            found = made_from if isinstance(made_from, Definition) and made_from.is_class else found
        if isinstance(found, Definition) and (found.is_function or found.is_class or _wraps_a_function(found)):
            return found
        own = (member for member in self._members if rest and path.endswith(f".{member.name}"))
        return self._of_a_local(head, rest) or next(own, None)

    def _of_a_local(self, variable: str, name: str) -> Definition | None:
        """A method of a controller that the same function builds, itself or through a constructor."""
        made = self._project.follow(self._module, dotted(self._locals[variable])) if variable in self._locals else None
        if isinstance(made, Definition) and type(made.node) is n.Function and made.module and made.node.returns:
            made = self._project.follow(made.module, made.node.returns[0])
        return self._project.member(made, name) if isinstance(made, Definition) and made.is_class else None

    def _definition(self, node: n.Node, name: str) -> Definition:
        return self._known.get(id(node)) or Definition(self._module, self._module.path, name, node, node)


def _label(call: n.Call, given: list[n.Node]) -> str | None:
    """The path of `get("/a", handler)`, or of `route("/a").get(handler)`."""
    if given[1:] and (label := string_in(given[0])) is not None:
        return label
    link = call.callee.base if given and type(call.callee) is n.Member else None
    while type(link) is n.Call and type(link.callee) is n.Member:
        if link.callee.name in f.ANY_METHOD and link.arguments:
            return string_in(link.arguments[0])
        link = link.callee.base
    return None


def _looks_registered(call: n.Call) -> bool:
    given = call.arguments
    takes_a_handler = len(given) > 1 and isinstance(given[-1], n.Name | n.Member | n.Function)
    return takes_a_handler and bool(_method(last_name(call.callee))) and bool(re.match("/", string_in(given[0]) or ""))


def _wraps_a_function(found: Definition) -> bool:
    return any(isinstance(argument, n.Function) for argument in arguments_of(found.node))
