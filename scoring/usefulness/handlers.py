"""Finding the code behind a route or a command from file names, without reading the whole repository."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial

from scoring.common.words import stems
from scoring.facts.project import Project
from scoring.repository.code import Decorator
from scoring.repository.files import is_vendored
from scoring.repository.modules import Definition, Module, is_support_path
from scoring.syntax import nodes as n
from scoring.syntax.queries import dotted, string_in, walk
from scoring.usefulness.endpoints import ANY, METHODS, RUN, VISIT, Endpoint, fits, segments_of

MAX_FILES_SEARCHED = 40
MAX_FILES_PARSED = 3
_EXTENSIONS = (".py", ".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs")
_SOURCE = r"\.(?:[cm]?[jt]sx?|py)$"
# Next.js's two routers, SvelteKit and Remix.
_ROUTED_FILE = re.compile(
    rf"(?:^|/)(?:app/((?:.*/)?)(?:route|page)|routes/((?:.*/)?)\+server|pages/(.+)|app/routes/(.+?)(?:/route)?){_SOURCE}"
)
_ROUTING_FILE = re.compile(r"route|controller|\bviews?\b|\burls\b|endpoint|\bapi\b|handler|command|\bcli\b", re.I)
_ENTRY_FILE = re.compile(rf"(?:^|/)(?:app|main|server|routes|router|urls|views|api|cli|__main__){_SOURCE}")
_SAMPLES = re.compile(r"(?:^|/)(?:examples?|docs?|samples?|demos?|scripts)/")
_BASE = r"api|v\d+|\*"
_DECLARATION = re.compile(
    r"""(?:\.(?:get|post|put|patch|delete|all|route|use)\(|path\(|prefix=|Controller\()\s*r?["'`]\^?([^"'`\n]{0,200})"""
    r"""|\.command\(\s*(?:["']([\w-]+)|[^\n]{0,200}\n(?:[^\n]{0,200}\n){0,20}?\s*(?:async )?def (\w+))"""
)
_ANY_METHOD = frozenset({"route", "all", "api_route", "path", "re_path", "url", "add_url_rule"})


class _Index:
    def __init__(self, paths: frozenset[str]) -> None:
        self.routed: dict[int, list[tuple[tuple[str, ...], str]]] = defaultdict(list)
        self.by_word: dict[str, list[str]] = defaultdict(list)
        self.entries: list[str] = []
        sources = (path for path in paths if path.endswith(_EXTENSIONS))
        for path in sorted(sources, key=lambda path: (path.count("/"), path)):
            if is_support_path(path) or is_vendored(path) or _SAMPLES.search(path):
                continue
            if (pattern := route_of_file(path)) is not None:
                self.routed[len(pattern)].append((pattern, path))
                continue
            if _ENTRY_FILE.search(path):
                self.entries.append(path)
            for word in set(stems(_own_name(path))):
                self.by_word[word].append(path)
        # Files that routes are usually declared in come first.
        self.entries.sort(key=lambda path: not _ROUTING_FILE.search(path))
        for named in self.by_word.values():
            named.sort(key=lambda path: not _ROUTING_FILE.search(path))


_index_of = lru_cache(maxsize=2)(_Index)


def _own_name(path: str) -> str:
    """A file's name, with its folder where the name alone says nothing."""
    return " ".join(
        path.rpartition(".")[0].split("/")[-2 if re.search(r"/(index|__init__|urls|views|rout\w+)\.", path) else -1 :]
    )


def route_of_file(path: str) -> tuple[str, ...] | None:
    """The route that a file serves by its place."""
    found = _ROUTED_FILE.search(path)
    if not found or path.endswith(".py"):
        return None
    route = next(group for group in found.groups() if group is not None)
    parts = re.split(r"[/.]" if found[4] else "/", route)
    kept = (part.rstrip("+_") for part in parts if not re.fullmatch(r"\(.*\)|@.*|_.*|index", part))
    return segments_of("/" + "/".join(kept))


def handler_of(endpoint: Endpoint, project: Project) -> Definition | None:
    return project.remember(("handler", endpoint), lambda: _find(endpoint, project))


def _find(endpoint: Endpoint, project: Project) -> Definition | None:
    index = _index_of(project.files.paths)
    if endpoint.method != RUN:
        placed = [pair for pair in index.routed.get(len(endpoint.segments), ()) if fits(pair[0], endpoint.segments)]
        # A catch-all fits everything, which proves nothing.
        placed = [pair for pair in placed if set(pair[0]) != {ANY}]
        for _, path in sorted(placed, key=lambda pair: pair[0].count(ANY))[:2]:
            if handler := _exported(project.module(path), endpoint, project):
                return handler
    if endpoint.method == VISIT:
        return None
    named = [path for word in endpoint.words[::-1] for stem in stems(word) for path in index.by_word.get(stem, ())[:2]]
    for candidates in (named, index.entries) if endpoint.words else ():
        matches = [
            (len(declared.words), len(declared.segments), handler)
            for path in _likely(endpoint, list(dict.fromkeys(candidates))[:MAX_FILES_SEARCHED], project)
            for declared, handler in declared_in(path, project)
            if _serves(declared, endpoint, path, project)
        ]
        if matches:
            return max(matches, key=lambda match: match[:2])[2]
    return None


def _likely(endpoint: Endpoint, paths: list[str], project: Project) -> list[str]:
    """Reading a file is cheap and parsing it is not, so its text must first show a sign of this endpoint."""
    signs = {path: project.remember(("signs", path), partial(_signs, path, project)) for path in paths}
    wanted = {word.replace("-", "_") for word in endpoint.words if not re.fullmatch(_BASE, word)}
    stemmed = set(stems(" ".join(wanted)))
    found = {path: len(wanted & signs[path]) + (not stemmed.isdisjoint(stems(_own_name(path)))) for path in paths}
    return sorted((path for path in paths if signs[path] and found[path]), key=lambda path: -found[path])[
        :MAX_FILES_PARSED
    ]


def _signs(path: str, project: Project) -> set[str]:
    """The words of what look like routes and commands in a file's text."""
    labels = _DECLARATION.findall(project.files.text(path))
    return {word for label in labels for word in "/".join(label).replace("-", "_").split("/")}


def _exported(module: Module | None, endpoint: Endpoint, project: Project) -> Definition | None:
    names = (
        ["default"]
        if endpoint.method == VISIT
        else [endpoint.method, "action" if endpoint.writes else "loader", "default"]
    )
    for key in (prefix + name for name in names for prefix in (n.EXPORT, "")):
        if module and key in module.bindings and isinstance(found := project.lookup(module, key), Definition):
            return found
    return None


def _serves(declared: Endpoint, asked: Endpoint, path: str, project: Project) -> bool:
    """A declared route may be mounted under a prefix, which the file's name or text must then account for."""
    if (declared.method == RUN) != (asked.method == RUN) or declared.method not in ("", asked.method):
        return False
    if asked.method == RUN:
        return declared.segments[0] in asked.segments[:2]
    cut = len(asked.segments) - len(declared.segments)
    if cut < 0 or not fits(declared.segments, asked.segments[cut:]):
        return False
    prefix = [word for word in asked.segments[:cut] if not re.fullmatch(_BASE, word)]
    if not prefix:
        return bool(declared.words) or not asked.segments
    mount = re.compile(rf"""(?:prefix=|Controller\()["'][^"']*\b{re.escape(prefix[-1])}/?["']""")
    return set(stems(prefix[-1])) <= set(stems(_own_name(path))) or bool(mount.search(project.files.text(path)))


def declared_in(path: str, project: Project) -> list[tuple[Endpoint, Definition]]:
    return project.remember(("routes", path), lambda: list(_declared(path, project)))


def _declared(path: str, project: Project) -> Iterator[tuple[Endpoint, Definition]]:
    module = project.module(path)
    if module is None or module.is_support:
        return
    # One walk finds routes at the top level, in classes and in factories alike.
    known = {id(found.node): found for found in project.definitions(path)}
    for node in walk(*module.parsed.statements):
        if isinstance(node, n.Function) and node.decorators:
            handler = known.get(id(node)) or Definition(module, path, node.name, node, node)
            yield from ((endpoint, handler) for endpoint in decorated_routes(handler, project))
        elif type(node) is n.Call and node.arguments[1:] and (route := string_in(node.arguments[0])) is not None:
            endpoint = _registered(dotted(node), route)
            target = [argument for argument in node.arguments[1:] if type(argument) is not n.Pair][-1:]
            if endpoint and target and (found := _handler(target[0], str(endpoint), module, project)):
                yield endpoint, found


def _handler(node: n.Node, label: str, module: Module, project: Project) -> Definition | None:
    if inline := next((part for part in walk(node) if isinstance(part, n.Function)), None):
        return Definition(module, module.path, label, inline, inline)
    head, *rest = dotted(node).split(".")
    if head in module.language.receivers and rest:
        members = (owner.members.get(rest[0]) for owner in project.definitions(module.path) if owner.is_class)
        return next(filter(None, members), None)
    found = project.follow(module, dotted(node)) if head in module.bindings else None
    return found if isinstance(found, Definition) and (found.is_function or found.is_class) else None


def _registered(callee: str, label: str) -> Endpoint | None:
    verb = callee.rpartition(".")[2]
    if verb.upper() in METHODS and (label.startswith("/") or not label):
        return Endpoint(verb.upper(), segments_of(label))
    return Endpoint("", segments_of(label)) if verb in _ANY_METHOD else None


def decorated_routes(definition: Definition, project: Project) -> list[Endpoint]:
    def declared(decorator: Decorator) -> Endpoint | None:
        if decorator.callee.rpartition(".")[2] == "command":
            return Endpoint(RUN, (decorator.label or definition.name.replace("_", "-"),))
        return _registered(decorator.callee, decorator.label) if decorator.label is not None else None

    return list(filter(None, map(declared, project.code(definition).decorators)))
