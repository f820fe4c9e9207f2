"""The aliases that are written out in a folder's settings for a runner, as patterns like tsconfig's `paths`."""

import re
from collections.abc import Iterator

from scoring.languages.javascript.manifests import read_json, strings, table
from scoring.languages.javascript.settings import path_in, without_root
from scoring.languages.javascript.syntax.statements import parse
from scoring.repository.files import Files, inside
from scoring.syntax import nodes as n
from scoring.syntax.queries import string_in, walk
from scoring.syntax.source import Source

_ENDINGS = ("ts", "js", "mts", "mjs", "cjs")
_MAPPED = re.compile(r"\^?(?P<start>[\w@~#$/-]+)(?P<rest>\(\.[*+]\))?\$?")  # a name, or all that starts with one


def vite_aliases(files: Files, folder: str) -> dict[str, str]:
    patterns = dict[str, str]()
    for aliases in _settings(files, folder, ("vite", "vitest"), "alias"):
        for name, target in _entries(aliases):
            if name and (path := path_in(target)):
                name, path = name.rstrip("/"), f"./{path.strip('/')}"  # a leading slash is the project's root
                patterns |= {name: path, f"{name}/*": f"{path}/*"}
    return patterns


def jest_aliases(files: Files, folder: str) -> dict[str, list[str]]:
    """`modulePaths`, and the entries of `moduleNameMapper` that only move a folder."""
    manifest = files.text(inside(folder, "package.json"))
    declared = table(read_json(manifest).get("jest")) if '"jest"' in manifest else {}
    roots = strings(declared.get("modulePaths"))
    roots += [
        path_in(one) or "" for node in _settings(files, folder, ("jest",), "modulePaths") for one in node.children()
    ]
    mapped = [(name, to) for name, given in table(declared.get("moduleNameMapper")).items() for to in strings(given)]
    for mapper in _settings(files, folder, ("jest",), "moduleNameMapper"):
        mapped += [(name, to) for name, target in _entries(mapper) if name and (to := string_in(target))]
    patterns = {"*": [f"{_from_the_root(root)}/*" for root in roots if root]}
    for name, target in mapped:
        if (match := _MAPPED.fullmatch(name.replace("\\", ""))) and match["rest"] and target.endswith("$1"):
            patterns[f"{match['start']}*"] = [_from_the_root(target.removesuffix("$1") + "*")]
    return patterns


def _from_the_root(path: str) -> str:
    return "." if path == "<rootDir>" else without_root(path).rstrip("/")


def _settings(files: Files, folder: str, tools: tuple[str, ...], key: str) -> Iterator[n.Node]:
    for config in (inside(folder, f"{tool}.config.{ending}") for tool in tools for ending in _ENDINGS):
        if config in files.paths and key in (text := files.text(config)):
            nodes = walk(*parse(Source(config, text.encode())).statements)
            yield from (node.value for node in nodes if type(node) is n.Pair and node.key == key)


def _entries(aliases: n.Node) -> Iterator[tuple[str | None, n.Node]]:
    """`{ name: target }`, or `[{ find: name, replacement: target }]`"""
    for entry in aliases.children():
        if type(entry) is n.Pair:
            yield entry.key, entry.value
        elif "replacement" in (parts := {one.key: one.value for one in entry.children() if type(one) is n.Pair}):
            yield string_in(parts.get("find")), parts["replacement"]
