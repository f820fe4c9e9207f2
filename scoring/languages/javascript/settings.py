"""The settings of JavaScript's test runners, as far as they are plain data."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from scoring.languages.javascript.manifests import read_json, strings, table
from scoring.languages.javascript.syntax.statements import parse
from scoring.repository.files import Files, inside
from scoring.syntax import nodes as n
from scoring.syntax.queries import dotted, string_in, walk
from scoring.syntax.source import Source

_CONFIG_FILE = re.compile(
    r"(jest|vitest|vite|playwright|cypress)\.([\w.-]+\.)?config\.\w+|\.mocharc\.(c?js|jsonc?)|package\.json"
)
_STEMS = ("jest", "vitest", "vite", "playwright", "cypress", "", "package")
GLOB_KEYS = ("testMatch", "specPattern", "spec")
_SET_UP_KEYS = ("setupFiles", "setupFilesAfterEnv", "require", "file", "supportFile")
_KEYS = (*GLOB_KEYS, "testRegex", *_SET_UP_KEYS)

Setting = tuple[str, Sequence[str | None]]  # None stands for a value that is computed


class RunnerSettings:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._configs: dict[str, list[str]] = {}
        for path in (path for stem in _STEMS for path in files.named(stem)):
            folder, _, name = path.rpartition("/")
            if _CONFIG_FILE.fullmatch(name):
                self._configs.setdefault(folder, []).append(path)
        self.in_folder = cache(self._in_folder)

    def _in_folder(self, folder: str) -> list[tuple[str, Setting]]:
        return [(config, setting) for config in self._configs.get(folder, ()) for setting in self._read(config)]

    def set_up_in(self, folder: str) -> list[tuple[str, str | None]]:
        """Each set-up file or package, with the file that names it."""
        found = [
            (config, value and value.removeprefix("<rootDir>/"))
            for config, (key, values) in self.in_folder(folder)
            if key in _SET_UP_KEYS
            and (key.startswith(("setup", "support")) or "mocha" in config or config.endswith("package.json"))
            for value in values
        ]
        # Create React App loads this one with no setting.
        by_default = (inside(folder, f"src/setupTests.{extension}") for extension in ("js", "ts"))
        return found + [("", path) for path in by_default if path in self._files.paths]

    def _read(self, config: str) -> Iterator[Setting]:
        text = self._files.text(config)
        if config.endswith((".json", ".jsonc")):
            data = read_json(text)
            sections = (
                [table(data.get("jest")), table(data.get("mocha"))] if config.endswith("package.json") else [data]
            )
            yield from ((key, strings(value)) for section in sections for key, value in section.items())
        elif any(key in text for key in (*_KEYS, "include")):
            yield from _in_script(config, text)


def _in_script(config: str, text: str) -> Iterator[Setting]:
    for node in walk(*parse(Source(config, text.encode())).statements):
        if type(node) is n.Pair and node.key == "test":  # Vitest; `include` elsewhere is about coverage or bundling
            entries = (entry for entry in node.value.children() if type(entry) is n.Pair and entry.key == "include")
            yield from (("testMatch", _values(entry.value)) for entry in entries)
        elif type(node) is n.Pair and node.key in _KEYS:
            yield node.key, _values(node.value)


def _values(node: n.Node) -> list[str | None]:
    items = node.items if type(node) is n.Sequence else [node]
    return [_path(item) for item in items if type(item) is not n.Literal or isinstance(item.value, str)]


def _path(node: n.Node) -> str | None:
    """A string, or strings that `path.join` and its like put together from the file's own folder."""
    if type(node) is n.Call and dotted(node).rpartition(".")[2] in ("resolve", "join", "fileURLToPath", "URL"):
        return "/".join(filter(None, map(_path, node.arguments))) or None
    return string_in(node)
