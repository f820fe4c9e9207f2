"""The settings of JavaScript's test runners, as far as they are plain data."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from scoring.languages.javascript.manifests import read_json, strings, table
from scoring.languages.javascript.syntax.statements import parse
from scoring.repository.files import Files, inside
from scoring.syntax import nodes as n
from scoring.syntax.queries import dotted, last_name, string_in, walk
from scoring.syntax.source import Source

_CONFIG_FILE = re.compile(
    r"(?P<runner>jest|vitest|vite|playwright|cypress|ava|karma)"
    r"([.-]([\w.-]+\.)?(conf|config|workspace|projects)(\.[\w-]+)+|(?<=jest)[.-][\w-]+\.json)"
    r"|\.(?P<rc>mocha)rc\.(c?js|jsonc?|ya?ml)|package\.json"
)
_TAKES_PATHS = re.compile(r"(?<![\w-])(?:_?mocha|tape?|ava|node\s+--test)\s+([^&|;<>]*)")
_OPTION = re.compile(r"(?<!\S)(--(require|import|file|config|ignore|exclude|opts|reporter)\s+|-[rR]\s+|-)\S+")
_LOADS_A_FILE = re.compile(r"""(?<!\S)(?:--(?:require|import|file)|-r)[\s=]+["']?((?:\.|tests?|src|lib)/[^\s"']*)""")
_MOCHA_OPTIONS = "test/mocha.opts"
_CONFIG_STEM = re.compile(r"((jest|vitest|vite|playwright|cypress|ava|karma)(-.*)?|package|)")
# Karma lists the product's files among the tests, or one file that imports them all.
_KARMA_FILES = {"files": ("tests/**", "spec/**")}


class Keys(NamedTuple):
    """What one runner calls its settings."""

    root: tuple[str, ...] = ()
    globs: tuple[str, ...] = ()
    regexes: tuple[str, ...] = ()
    ignored_globs: tuple[str, ...] = ()
    ignored_regexes: tuple[str, ...] = ()
    set_up: tuple[str, ...] = ()


_VITEST = Keys(("dir", "root"), ("include",), ignored_globs=("exclude",), set_up=("setupFiles",))
KEYS = {
    "jest": Keys(
        root=("rootDir",),
        globs=("testMatch",),
        regexes=("testRegex",),
        ignored_regexes=("testPathIgnorePatterns", "modulePathIgnorePatterns"),
        set_up=("setupFiles", "setupFilesAfterEnv"),
    ),
    "vitest": _VITEST,
    "vite": _VITEST,
    "playwright": Keys(("testDir",), ("testMatch",), ignored_globs=("testIgnore",)),
    "cypress": Keys(globs=("specPattern",), ignored_globs=("excludeSpecPattern",), set_up=("supportFile",)),
    "mocha": Keys(globs=("spec",), ignored_globs=("ignore", "exclude"), set_up=("require", "file")),
    "ava": Keys(globs=("files",), set_up=("require",)),
    "karma": Keys(globs=("files",)),
}


class Regex(str):
    """A regular expression, where a setting takes globs too."""


Values = Mapping[str, Sequence[str | None]]  # None stands for a value that is computed


class Section(NamedTuple):
    """One runner's settings, or those of one of its projects."""

    config: str
    runner: str
    values: Values

    def given(self, keys: Sequence[str]) -> list[str | None]:
        return [value for key in keys for value in self.values.get(key, ())]

    @property
    def root(self) -> str:
        return inside(self.config.rpartition("/")[0], next(filter(None, self.given(KEYS[self.runner].root)), "."))


class RunnerSettings:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._configs: dict[str, list[tuple[str, str]]] = {}
        for path in (
            path for stem in sorted(filter(_CONFIG_STEM.fullmatch, files.by_stem)) for path in files.named(stem)
        ):
            folder, _, name = path.rpartition("/")
            if match := _CONFIG_FILE.fullmatch(name):
                self._configs.setdefault(folder, []).append((path, match["runner"] or match["rc"]))
        self.in_folder = cache(self._in_folder)

    def _in_folder(self, folder: str) -> list[Section]:
        return [section for config, runner in self._configs.get(folder, ()) for section in self._read(config, runner)]

    def set_up_in(self, folder: str) -> list[tuple[str, str | None]]:
        """Each set-up file or package, with a file in the folder from which it is named."""
        found = [
            (inside(one.root, "_") if "<rootDir>" in (value or "") else one.config, value and without_root(value))
            for one in self.in_folder(folder)
            for value in one.given(KEYS[one.runner].set_up)
        ]
        options = self._files.text(inside(folder, _MOCHA_OPTIONS))
        found += [(inside(folder, "_"), path) for path in _LOADS_A_FILE.findall(options)]
        # Create React App loads this one with no setting.
        by_default = (inside(folder, f"src/setupTests.{extension}") for extension in ("js", "ts"))
        return found + [("", path) for path in by_default if path in self._files.paths]

    def _read(self, config: str, runner: str | None) -> list[Section]:
        if runner == "karma":
            return [Section(config, runner, _KARMA_FILES)]
        text = self._files.text(config)
        if runner is None:
            data = read_json(text)
            sections = [Section(config, key, values) for key in KEYS if key in data for values in _in_data(data[key])]
            commands = [one for script in strings(data.get("scripts")) for one in _TAKES_PATHS.findall(script)]
            named = [glob for command in commands for glob in _named_in(command)]
            loaded = [path for command in commands for path in _LOADS_A_FILE.findall(command)]
            given = {"spec": named, "require": loaded}
            return [*sections, Section(config, "mocha", given)] if named or loaded else sections
        if config.endswith((".json", ".jsonc", ".yml", ".yaml")):
            found = list(_in_data(read_json(text) if ".json" in config[-6:] else _read_yaml(text)))
        else:
            found = list(_in_script(config, text, runner))
        return [Section(config, runner, values) for values in found or [{}] * (runner != "vite")]


def without_root(path: str) -> str:
    return path.removeprefix("<rootDir>/")


def _named_in(command: str) -> list[str]:
    """The test files and folders on the command line of a runner that takes them there."""
    words = (one.strip("'\"") for one in _OPTION.sub(" ", command).split())
    return [word for word in words if re.search("test|spec", word)]


def _read_yaml(text: str) -> object:
    """Only texts and lists of them, so that aliases are never expanded."""
    import yaml

    try:
        data = table(yaml.safe_load(text))
    except (yaml.YAMLError, ValueError, RecursionError):
        return None
    listed = {key: value if isinstance(value, list) else [value] for key, value in data.items()}
    return {key: [item for item in items if isinstance(item, str)] for key, items in listed.items()}


def _in_data(data: Any) -> Iterator[Values]:
    projects = table(data).get("projects")
    for section in (data, *(projects if isinstance(projects, list) else ())):
        if isinstance(section, dict):
            yield {key: strings(value) for key, value in section.items()}


def _in_script(config: str, text: str, runner: str) -> Iterator[Values]:
    keys = {key for kind in KEYS[runner] for key in kind}
    nodes = list(walk(*parse(Source(config, text.encode())).statements)) if any(key in text for key in keys) else []
    if runner.startswith("vite"):  # `include` elsewhere is about coverage or bundling
        nodes = [node.value for node in nodes if type(node) is n.Pair and node.key == "test"]
    amended = defaultdict[str, list[str | None]](list)
    for key, value in (one for node in nodes for one in _amendments(node) if one[0] in keys):
        amended[key] += _values(value)
    if amended:
        yield amended
    outer_root: dict[str, Sequence[str | None]] = {}
    for node in nodes:
        entries = [one for one in node.entries if type(one) is n.Pair] if type(node) is n.Mapping else []
        if values := {one.key: _values(one.value) for one in entries if one.key in keys}:
            yield outer_root | values
            if not outer_root and "testDir" in values:  # projects inherit it
                outer_root = {"testDir": values["testDir"]}


def _amendments(node: n.Node) -> Iterator[tuple[str, n.Node]]:
    """`config.key = value` and `config.key.push(value)`, on settings that come from elsewhere."""
    if type(node) is n.Assign and type(node.target) is n.Member and node.value is not None:
        yield node.target.name, node.value
    elif type(node) is n.Call and type(node.callee) is n.Member and node.callee.name == "push":
        yield last_name(node.callee.base), n.Sequence(node.start, node.end, n.Container.LIST, node.arguments)


def _values(node: n.Node) -> list[str | None]:
    items = node.items if type(node) is n.Sequence else [node]
    return [path_in(item) for item in items if type(item) is not n.Literal or isinstance(item.value, str | n.Marker)]


def path_in(node: n.Node) -> str | None:
    """A string, or strings that `path.join` and its like put together from the file's own folder."""
    if type(node) is n.Call and dotted(node).rpartition(".")[2] in ("resolve", "join", "fileURLToPath", "URL"):
        return "/".join(filter(None, map(path_in, node.arguments))) or None
    if type(node) is n.Literal and isinstance(node.value, n.Marker) and node.value.text.startswith("/"):
        return Regex(node.value.text[1:].rpartition("/")[0])
    return string_in(node)
