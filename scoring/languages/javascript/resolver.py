"""Finds the file behind an import: relative paths, tsconfig, a runner's aliases, package manifests and workspaces."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from scoring.languages.javascript.aliases import jest_aliases, vite_aliases
from scoring.languages.javascript.manifests import read_json, strings, table
from scoring.languages.javascript.packages import NODE_MODULES, TEST_PACKAGES
from scoring.repository.files import Files, ancestors, inside
from scoring.repository.language import Dependency, Located
from scoring.repository.modules import is_support_path

EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs")
MAX_MANIFESTS = 400
_ENDINGS = ("", *EXTENSIONS, *(f"/index{extension}" for extension in EXTENSIONS), ".json")
_COMPILED_ENDING = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_BUILD_FOLDER = re.compile(r"^(\./)?(dist|build|lib|out|es|esm|cjs)/((esm?|cjs|src|lib|types)/)?")
_FLAVOUR = re.compile(r"(\.(esm?|cjs|umd|min))+(?=\.[cm]?js$)")  # of a bundle
_SOURCE_ALIAS = re.compile(r"^((@|~|~~|\$lib)/|[@~])")
_CONDITIONS = ("node", "import", "require", "default")
_DEPENDENCY_TABLES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


class JavaScriptResolver:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._json = cache(lambda path: read_json(files.text(path)))
        self._resolve = cache(self._resolve_from)
        self._aliases = cache(self._read_aliases)
        self._runners_aliases = cache(lambda folder: vite_aliases(files, folder) | jest_aliases(files, folder))
        self._workspace = cache(self._find_workspace)

    def resolve(self, importer: str, specifier: str) -> Located | Dependency | None:
        return self._resolve(importer.rpartition("/")[0], specifier.partition("?")[0])

    def under(self, folder: str, rest: str) -> Located | None:
        path = inside(folder, rest)
        return self._file(path) or self._entry(path, "")

    def submodule(self, package: Located, name: str) -> Located | None:
        return None

    def is_project(self, package: str) -> bool:
        return self._workspace(package, False) is not None

    def _resolve_from(self, folder: str, specifier: str) -> Located | Dependency | None:
        if specifier.startswith("."):
            path = inside(folder, specifier)
            return self._file(path) or self._entry(path, "") or self._in_other_root(folder, path) or self._unbuilt(path)
        bare = specifier.removeprefix("node:")
        package = "/".join(bare.split("/")[: 2 if bare.startswith("@") else 1])
        if bare != specifier or package in TEST_PACKAGES:
            return Dependency(package, bare)
        homes = [folder, *ancestors(folder)]
        manifests = [(home, self._json(inside(home, "package.json"))) for home in homes]
        if found := next(filter(None, map(self._file, self._aliased(homes, manifests, specifier))), None):
            return found
        if package in NODE_MODULES:
            return Dependency(package, bare)
        return self._package(manifests, package, specifier)

    def _package(
        self, manifests: list[tuple[str, dict[str, Any]]], package: str, specifier: str
    ) -> Located | Dependency | None:
        versions = [table(manifest.get(key)).get(package) for _, manifest in manifests for key in _DEPENDENCY_TABLES]
        version = next((str(version) for version in versions if version is not None), None)
        is_local = version is not None and version.startswith(("workspace:", "file:", "link:", "*"))
        home = next((home for home, manifest in manifests if manifest.get("name") == package), None)
        if home is not None or (home := self._workspace(package, is_local)) is not None:
            return self._entry(home, specifier[len(package) :]) or Located(home)
        if version is not None or package.startswith("@testing-library/"):
            return None if is_local and version != "*" else Dependency(package, specifier)
        return self._guess(manifests, specifier)

    def _in_other_root(self, folder: str, path: str) -> Located | None:
        """tsconfig's `rootDirs` are merged into one folder."""
        configs = (inside(home, "tsconfig.json") for home in (folder, *ancestors(folder)))
        nearest = next((config for config in configs if config in self._files.paths), None)
        home, listed = self._options(nearest, 0).get("rootDirs", ("", [])) if nearest else ("", [])
        roots = [inside(home, root) for root in strings(listed)]
        rests = [path[len(root) + 1 :] for root in roots if path.startswith(f"{root}/")]
        return next(filter(None, (self._file(inside(root, rest)) for rest in rests for root in roots)), None)

    def _unbuilt(self, path: str) -> Located | None:
        """The source of a file in a build folder that is not in the repository."""
        home = next((folder for folder in ancestors(path) if folder in self._files.folders), "")
        sources = (inside(home, source) for source in _sources_of(path[len(home) :].lstrip("/")))
        return next(filter(None, map(self._file, sources)), None)

    def _file(self, path: str) -> Located | None:
        paths = self._files.paths
        for stem in dict.fromkeys((path, _COMPILED_ENDING.sub("", path))):
            for ending in _ENDINGS:
                if (candidate := (stem + ending).lstrip("/")) in paths and not candidate.endswith(".d.ts"):
                    return Located(candidate)
        return None

    def _aliased(self, homes: list[str], manifests: list[tuple[str, dict[str, Any]]], specifier: str) -> Iterator[str]:
        if specifier.startswith("#"):
            for home, manifest in manifests:
                targets = _expand(table(manifest.get("imports")), specifier)
                yield from (inside(home, path) for one in targets for path in (one, *_sources_of(one)))
        for home in homes:
            for name in ("tsconfig.json", "jsconfig.json"):
                for base, paths in self._aliases(inside(home, name)):
                    yield from (_placed(target, base, home) for target in _expand(paths, specifier))
            yield from (inside(home, target) for target in _expand(self._runners_aliases(home), specifier))

    def _read_aliases(self, path: str) -> list[tuple[str, dict[str, Any]]]:
        """A tsconfig's `paths` and `baseUrl`, and those of the projects that it refers to."""
        if path not in self._files.paths:
            return []
        references = self._json(path).get("references")
        folder, found = path.rpartition("/")[0], []
        referred = (
            [inside(folder, str(table(one).get("path"))) for one in references] if isinstance(references, list) else []
        )
        for config in [path, *(other for other in referred if other.endswith(".json"))]:
            options = self._options(config, 0)
            home, paths = options.get("paths", ("", {}))
            if "baseUrl" in options:
                home = _placed(str(options["baseUrl"][1]), options["baseUrl"][0], folder)
                found += [(home, table(paths)), (home, {"*": "*"})]
            else:
                found.append((home, table(paths)))
        return found

    def _options(self, path: str, depth: int) -> dict[str, tuple[str, Any]]:
        """Each compiler option with the folder of the file that set it."""
        config, folder = self._json(path), path.rpartition("/")[0]
        options: dict[str, tuple[str, Any]] = {}
        for parent in strings(config.get("extends"))[:4] if depth < 6 else ():
            if parent.startswith("."):
                extended = inside(folder, parent)
            else:
                package = "/".join(parent.split("/")[: 2 if parent.startswith("@") else 1])
                extended = inside(
                    self._workspace(package, False) or "node_modules", parent[len(package) + 1 :] or "tsconfig"
                )
            options |= self._options(extended if extended.endswith(".json") else f"{extended}.json", depth + 1)
        return options | {key: (folder, value) for key, value in table(config.get("compilerOptions")).items()}

    def _find_workspace(self, package: str, is_certain: bool) -> str | None:
        """A folder is nearly always named after its package, so the others are read only when it must be here."""
        manifests = [path for path in self._files.named("package") if path.endswith("package.json")]
        short = package.rpartition("/")[2]
        likely = [
            p for p in manifests if (name := p.split("/")[-2:][0]) in short or name.endswith(short) or "/" not in p
        ]
        for group in (likely, manifests[:MAX_MANIFESTS] if is_certain else []):
            candidates = [path for path in group if is_certain or package != short or not is_support_path(path)]
            self._files.prefetch(candidates)
            if found := next((path for path in candidates if self._json(path).get("name") == package), None):
                return found.rpartition("/")[0]
        return None

    def _entry(self, home: str, subpath: str) -> Located | None:
        """A package's entry, taken back from its build folder to the source."""
        manifest = self._json(inside(home, "package.json"))
        exports = manifest.get("exports")
        if not any(key.startswith(".") for key in table(exports)):
            exports = {".": exports}
        targets = _expand(table(exports), f".{subpath}")
        if subpath:
            targets += [f".{subpath}", f"src{subpath}"]
        elif manifest:
            targets += [
                *(text for key in ("source", "module", "main") for text in strings(manifest.get(key))),
                "src",
                ".",
                *(f"src/{stem}" for name in strings(manifest.get("name")) for stem in (name, name.capitalize())),
            ]
        candidates = (inside(home, path) for target in targets for path in _sources_of(target))
        return next(filter(None, map(self._file, candidates)), None)

    def _guess(self, manifests: list[tuple[str, dict[str, Any]]], specifier: str) -> Located | None:
        """An alias that a bundler's script works out nearly always stands for the package's source folder."""
        rest = _SOURCE_ALIAS.sub("", specifier)
        homes = [home for home, manifest in manifests if manifest][:1] if "/" in specifier else []
        candidates = (inside(home, f"{root}{rest}") for home in homes for root in ("src/", "", "app/", "src/lib/"))
        return next(filter(None, map(self._file, candidates)), None)


def _sources_of(built: str) -> tuple[str, ...]:
    return _BUILD_FOLDER.sub("src/", _FLAVOUR.sub("", built)), built, _BUILD_FOLDER.sub("lib/", built)


def _placed(path: str, base: str, config_folder: str) -> str:
    """`${configDir}` is the folder of the tsconfig in use, whichever one it inherits the option from."""
    rest = path.removeprefix("${configDir}")
    return inside(base, path) if rest == path else inside(config_folder, f".{rest}")


def _targets(setting: object) -> list[str]:
    """Those under the conditions that Node sets come first. Any other may still lead to the source."""
    if not isinstance(setting, dict):
        return strings(setting)
    return [
        target for key in sorted(setting, key=lambda key: key not in _CONDITIONS) for target in _targets(setting[key])
    ]


def _expand(patterns: dict[str, Any], specifier: str) -> list[str]:
    """The targets of the patterns that match, the most specific first."""
    targets = _targets(patterns.get(specifier))
    for pattern in sorted((key for key in patterns if "*" in key), key=lambda key: -key.index("*")):
        before, _, after = pattern.partition("*")
        if specifier.startswith(before) and specifier.endswith(after):
            middle = specifier[len(before) : len(specifier) - len(after)]
            targets += [target.replace("*", middle) for target in _targets(patterns[pattern])]
    return targets
