"""Finding the code behind a route or a command from file names, without reading the whole repository."""

import re
from collections import defaultdict
from functools import lru_cache, partial

from scoring.common.words import stems
from scoring.facts.project import Project
from scoring.repository.files import is_vendored
from scoring.repository.modules import Definition, Module, is_support_path
from scoring.syntax import nodes as n
from scoring.usefulness import frameworks as f
from scoring.usefulness.endpoints import ANY, RUN, VISIT, Endpoint, fits, segments_of
from scoring.usefulness.resolvers import resolver_of
from scoring.usefulness.routes import Route, declared_in, serving

MAX_FILES_SEARCHED = 40
MAX_FILES_FOR_A_WORD = 4
MAX_FILES_PARSED = 3
_SAMPLES = re.compile(r"(?:^|/)(?:examples?|docs?|samples?|demos?|scripts|migrations)/")
_BASE = re.compile(r"api|v\d+|\*")


class _Index:
    def __init__(self, paths: frozenset[str]) -> None:
        self.routed: dict[int, list[tuple[tuple[str, ...], str]]] = defaultdict(list)
        self.by_word: dict[str, list[str]] = defaultdict(list)
        self.entries: list[str] = []
        self.others: list[str] = []  # among routes, whatever their names
        sources = (path for path in paths if f.SOURCE.search(path))
        for path in sorted(sources, key=lambda path: (path.count("/"), path)):
            if is_support_path(path) or is_vendored(path) or _SAMPLES.search(path.partition(f.PACKAGE_ROOT)[0]):
                continue
            if (pattern := route_of_file(path)) is not None:
                self.routed[len(pattern)].append((pattern, path))
                continue
            if f.ENTRY_FILE.search(path):
                self.entries.append(path)
            elif f.ROUTING_FOLDER.search(path):
                self.others.append(path)
            for word in set(stems(_own_name(path))):
                self.by_word[word].append(path)
        # Files that routes are usually declared in come first.
        self.entries.sort(key=lambda path: not f.ROUTING_FILE.search(path))
        for named in self.by_word.values():
            named.sort(key=lambda path: (not f.ROUTING_FILE.search(path), len(set(stems(_own_name(path))))))


_index_of = lru_cache(maxsize=2)(_Index)


def _own_name(path: str) -> str:
    """A file's name, with its folder where the name alone says nothing."""
    return " ".join(path.rpartition(".")[0].split("/")[-2 if f.NAMED_BY_ITS_FOLDER.search(path) else -1 :])


def route_of_file(path: str) -> tuple[str, ...] | None:
    """The route that a file serves by its place."""
    found = f.ROUTED_FILE.search(path)
    if not found:
        return None
    route = next(group for group in found.groups() if group is not None)
    parts = re.split(r"[/.]" if found[4] else "/", route)
    kept = (part.rstrip("+_") for part in parts if not re.fullmatch(r"\(.*\)|@.*|_.*|index", part))
    return segments_of("/" + "/".join(kept))


def handler_of(endpoint: Endpoint, project: Project, test_file: str) -> Definition | None:
    """Modules give their routes the same names and tails. Of those that fit equally, the test's neighbour is meant."""
    found, near = project.remember(("handler", endpoint), lambda: _find(endpoint, project)), set(stems(test_file))
    return max(found, key=lambda handler: len(near.intersection(stems(handler.file))), default=None)


def _find(endpoint: Endpoint, project: Project) -> list[Definition]:
    index = _index_of(project.files.paths)
    if endpoint.field:
        return list(filter(None, [resolver_of(endpoint.field, index.by_word, project)]))
    if endpoint.method != RUN and (placed := _by_its_place(endpoint, index, project)):
        return [placed]
    words = [stem for word in endpoint.words[::-1] if not _BASE.fullmatch(word) for stem in stems(word)]
    named = [path for word in words for path in index.by_word.get(word, ())[:MAX_FILES_FOR_A_WORD]]
    for candidates in (named, index.entries, index.others) if endpoint.words else ():
        fit = {
            route: _closeness(route, words)
            for path in _likely(endpoint, list(dict.fromkeys(candidates))[:MAX_FILES_SEARCHED], project)
            for route in declared_in(path, project)
            if _serves(route.endpoint, endpoint, path, project)
        }
        if best := max(fit.values(), default=None):
            return [serving(route.handler, endpoint.http_method, project) for route in fit if fit[route] == best]
    return []


def _closeness(route: Route, asked: list[str]) -> tuple[int, ...]:
    spelt = stems(" ".join((route.handler.file, *route.endpoint.words)))
    return len(set(asked).intersection(spelt)), len(route.endpoint.words), len(route.endpoint.segments)


def _by_its_place(endpoint: Endpoint, index: _Index, project: Project) -> Definition | None:
    placed = [pair for pair in index.routed.get(len(endpoint.segments), ()) if fits(pair[0], endpoint.segments)]
    # A catch-all fits everything, which proves nothing.
    placed = sorted((pair for pair in placed if set(pair[0]) != {ANY}), key=lambda pair: pair[0].count(ANY))
    return next(filter(None, (_exported(project.module(path), endpoint, project) for _, path in placed[:2])), None)


def _likely(endpoint: Endpoint, paths: list[str], project: Project) -> list[str]:
    """Reading a file is cheap and parsing it is not, so its text must first show a sign of this endpoint."""
    signs = {path: _signs(path, project) for path in paths}
    words = [word for word in endpoint.words if not _BASE.fullmatch(word)]
    stemmed = set(stems(" ".join(words)))
    wanted = set(map(_plain, (*words, endpoint.name, endpoint.name.rpartition("-")[0]))) - {""}
    found = {path: len(wanted & signs[path]) + (not stemmed.isdisjoint(stems(_own_name(path)))) for path in paths}
    likely = [path for path in paths if signs[path] and found[path]]
    return sorted(likely, key=lambda path: -found[path])[:MAX_FILES_PARSED]


def _signs(path: str, project: Project) -> set[str]:
    """The words of what look like routes and commands in a file's text."""

    def read() -> set[str]:
        labels = ("/".join(label) for label in f.DECLARATION.findall(project.files.text(path)))
        return {word for label in labels for word in re.split("[/ ]", _plain(label))} | _mounts(path, project)

    return project.remember(("signs", path), read)


def _mounts(path: str, project: Project) -> set[str]:
    labels = project.remember(("mounts", path), partial(f.MOUNT.findall, project.files.text(path)))
    return {_plain(word) for label in labels for word in segments_of(label) if word != ANY}


def _plain(word: str) -> str:
    return word.replace("-", "").replace("_", "")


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
    if (declared.method == RUN) != (asked.method == RUN) or declared.method not in ("", asked.http_method):
        return False
    if asked.method == RUN:
        return declared.segments[0] in asked.segments[:2]
    if asked.name:
        return declared.name in (asked.name, asked.name.rpartition(".")[2])
    cut = len(asked.segments) - len(declared.segments)
    if cut < 0 or not fits(declared.segments, asked.segments[cut:]):
        return False
    # A declared route may be mounted under a prefix, which the file's path or text must then account for.
    prefix = [word for word in asked.segments[:cut] if not _BASE.fullmatch(word)]
    if not prefix:
        return bool(declared.words) or not asked.segments
    if declared.words:
        return any(_plain(word) in _signs(path, project) or _is_named(word, path) for word in prefix)
    return _is_named(prefix[-1], _own_name(path)) or _plain(prefix[-1]) in _mounts(path, project)


def _is_named(word: str, name: str) -> bool:
    return set(stems(word)) <= set(stems(name))
