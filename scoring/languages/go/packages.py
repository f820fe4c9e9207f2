"""Finds the folder behind an import, and the file of a package that declares a name, without parsing any."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from scoring.common.classes import lazy
from scoring.repository.files import NOT_FETCHED, Files, ancestors, inside
from scoring.repository.language import Dependency, Located

TEST_FRAMEWORKS = re.compile(
    r"testing$|github\.com/(stretchr/testify|onsi/(ginkgo|gomega)|golang/mock|frankban/quicktest|smartystreets/goconvey)\b"
    r"|go\.uber\.org/mock/|gopkg\.in/check\.|gotest\.tools\b"
)
_IGNORED = re.compile(r"(^|/)((vendor|testdata|node_modules)/|[._])")  # as by the `go` command
_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.M)
_CLAUSE = re.compile(r"^package\s+(\w+)", re.M)
_DOT_IMPORT = re.compile(r'\. "([^"\n]+)"')
_DECLARATION = re.compile(
    r"\n(?:func\s*(?:\(\s*(?:\w+[\s*]+|\*\s*)?(\w+)[^)]*\)\s*)?(\w+)"
    r"|(?:var|const|type)\b\s*(?=\((.*?)(?:\n\)|\Z)|(\w+(?:\s*,\s*\w+)*)))",
    re.S,
)
_IN_GROUP = re.compile(r"(?:^|\n)(?:\t| {0,4})(\w+(?:, *\w+)*)")
_DECORATION = re.compile(r"^go-|[-.]go$|\.v\d+$")


def select_tests(files: Files, paths: Iterable[str]) -> list[str]:
    return [path for path in paths if is_test_file(path) and not _IGNORED.search(path)]


def is_test_file(path: str) -> bool:
    return path.endswith("_test.go")


@lru_cache(maxsize=5_000)
def package_name(path: str) -> str:
    """By convention. Only its own files can say for certain."""
    *above, last = path.split("/")
    is_version = above and re.fullmatch(r"v([2-9]|\d\d+)", last)
    return _DECORATION.sub("", above[-1] if is_version else last).rpartition("-")[2]


def clause_of(text: str) -> str:
    """The name that a file gives its package."""
    return found[1] if (found := _CLAUSE.search(text)) else ""


def sources_in(files: Files, folder: str, tests: bool) -> list[str]:
    paths = [path for path in files.by_folder.get(folder, ()) if path.endswith(".go") and is_test_file(path) == tests]
    files.prefetch(paths)
    return paths


class _Index:
    """The names that some files of one folder declare."""

    def __init__(self, files: Files, paths: Sequence[str]) -> None:
        self.clauses: dict[str, str] = {}
        self.declarers: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            text = files.text(path)
            self.clauses[path] = clause_of(text)
            for name in set(_names_in(text)) - {"_"}:  # the blank identifier declares nothing
                self.declarers[name].append(path)

    @lazy
    def name(self) -> str:
        """A generator may lie beside a package's own files, as a `main` that no build includes."""
        names = [name for name in self.clauses.values() if not name.endswith("_test")]
        return next((name for name in names if name != "main"), "main")

    def find(self, name: str, package: str) -> list[str]:
        return [path for path in self.declarers.get(name, ()) if self.clauses[path] == package]


def _names_in(text: str) -> Iterator[str]:
    for owner, function, group, names in _DECLARATION.findall(text):
        if function:
            yield f"{owner}.{function}" if owner else function
        else:
            yield from re.findall(r"\w+", names or " ".join(_IN_GROUP.findall(group)))


class GoResolver:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._index = cache(lambda folder, tests: _Index(files, sources_in(files, folder, tests)))
        self._resolve = cache(self._resolve_from)
        self._declarers = cache(self._find_declarers)
        self._dot_imports = cache(self._find_dot_imports)

    @lazy
    def _modules(self) -> list[tuple[str, str]] | None:
        """The path and folder of each module. None until their files have arrived."""
        manifests = [path for path in self._files.named("go") if f"/{path}".endswith("/go.mod")]
        manifests = [path for path in manifests if not _IGNORED.search(path)]
        if NOT_FETCHED in [self._files.read(path) for path in manifests]:
            return None
        found = ((_MODULE.search(self._files.text(path)), path.rpartition("/")[0]) for path in manifests)
        return [(match[1], folder) for match, folder in found if match]

    def resolve(self, importer: str, specifier: str) -> Located | Dependency | None:
        return self._resolve(importer.rpartition("/")[0], specifier)

    def _resolve_from(self, folder: str, specifier: str) -> Located | Dependency | None:
        if specifier.startswith("."):
            return self.under(folder, specifier)
        if self._modules is None:
            return None
        around = (folder, *ancestors(folder))
        homes = [(name, home) for name, home in self._modules if f"{specifier}/".startswith(f"{name}/")]
        if homes:
            name, home = max(homes, key=lambda pair: (len(pair[0]), pair[1] in around))
            return self.under(home, specifier[len(name) + 1 :] or ".")
        found = None if self._modules or TEST_FRAMEWORKS.match(specifier) else self._without_modules(specifier)
        return found or Dependency(specifier, package_name(specifier))

    def _without_modules(self, specifier: str) -> Located | None:
        """Nothing says what such a repository is called, so any import that ends in one of its folders may be it."""
        host, *rest = specifier.split("/")
        if "." not in host:
            return None
        found = (self.under("", "/".join(rest[start:])) for start in range(1, min(len(rest), 3)))
        is_root = len(rest) <= 2 and self.name_of("") in specifier.rpartition("/")[2]
        return next(filter(None, found), Located("") if is_root else None)

    def under(self, folder: str, rest: str) -> Located | None:
        path = inside(folder, rest)
        return Located(path) if any(one.endswith(".go") for one in self._files.by_folder.get(path, ())) else None

    def submodule(self, package: Located, name: str) -> Located | None:
        return None

    def is_project(self, package: str) -> bool:
        return any(name == package for name, _ in self._modules or ())

    def name_of(self, folder: str) -> str:
        name: str = self._index(folder, False).name
        return name

    def declarers(self, place: str, name: str) -> Sequence[str]:
        return self._declarers(place, name)

    def _find_declarers(self, place: str, name: str) -> Sequence[str]:
        if not place.endswith(".go") or place not in self._files.paths:
            package = self.name_of(place)
            found: list[str] = self._index(place, False).find(name, package)
            return found or self._index(place, True).find(name, package)  # which may export it for tests
        folder, is_test = place.rpartition("/")[0], is_test_file(place)
        package = self._index(folder, is_test).clauses.get(place, "")
        found = self._index(folder, False).find(name, package)
        if is_test or ("." in name and not found):
            found += self._index(folder, True).find(name, package)
        if found or not name[:1].isupper() or "." in name:
            return found
        return [path for source in self._dot_imports(place) for path in self.declarers(source, name)]

    def _find_dot_imports(self, path: str) -> list[str]:
        header = self._files.text(path).partition("\nfunc ")[0]
        sources = (self.resolve(path, specifier) for specifier in _DOT_IMPORT.findall(header))
        return [source.path for source in sources if isinstance(source, Located)]
