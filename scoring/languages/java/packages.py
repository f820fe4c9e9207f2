"""Finds the file behind a class's name, in whichever module or source set it lies, and the files that hold tests."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from scoring.common.classes import lazy
from scoring.repository.files import Files, inside
from scoring.repository.language import Dependency, Located

TEST_FRAMEWORKS = re.compile(r"(org\.(junit|testng|assertj|hamcrest)|junit\.framework|com\.google\.common\.truth)\.")
JDK = "java"
_TEST_SOURCES = re.compile(r"(^|/)(src/(it|[\w-]*[tT]est[\w-]*)|(java)?tests?)/")
_NOT_COMPILED = re.compile(
    r"(^|/)(node_modules|src/[\w-]+/resources|src/main|(target|build)/generated[\w-]*"
    r"|src/it/.+/src/test)/"  # the last is in a sample project, which Maven's invoker builds
)
_NAMED_AS_A_TEST = re.compile(r"(Tests?|TestCase|IT|ITCase)\.java$")
_HAS_A_TEST = re.compile(r"@([\w.]*Test|TestFactory)\b|extends TestCase\b")
_PACKAGE = re.compile(r"^\s*package\s+([\w.]+)", re.M)
_ON_DEMAND = re.compile(r"^\s*import\s+([\w.]+)\.\*", re.M)
_CLASS_START = re.compile(r"(?:^|\.)(?=[A-Z])")


def select_tests(files: Files, paths: Iterable[str]) -> list[str]:
    """Gradle runs any class that has a test, whatever its name."""

    def holds_tests(path: str) -> bool:
        if _NOT_COMPILED.search(path) or not path.endswith(".java"):
            return False
        if not _TEST_SOURCES.search(path):
            return bool(_NAMED_AS_A_TEST.search(path)) and bool(_HAS_A_TEST.search(files.text(path)))
        return bool(_NAMED_AS_A_TEST.search(path) or _HAS_A_TEST.search(files.text(path)))

    return list(filter(holds_tests, paths))


def package_of(qualified: str) -> str:
    """The JDK counts as one package."""
    return JDK if qualified.startswith("java.") else _CLASS_START.split(qualified, 1)[0].removesuffix(".*")


class JavaResolver:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._resolve = cache(self._resolve_from)
        self._sees = cache(self._packages_seen_by)
        self._has_package = cache(self._find_package)

    def resolve(self, importer: str, specifier: str) -> Located | Dependency | None:
        """A specifier ends in the name that is imported, so a dependency's path leaves that out."""
        return self._resolve(importer.rpartition("/")[0], specifier)

    def _resolve_from(self, folder: str, specifier: str) -> Located | Dependency | None:
        words = specifier.split(".")  # a package's name may have capitals too
        for at in reversed(range(1, len(words))):
            if words[at] in self._files.by_stem and (path := self._file_of(".".join(words[:at]), words[at], folder)):
                return Located(path)
        is_known = specifier.startswith(("java.", "javax.")) or TEST_FRAMEWORKS.match(specifier)
        homes = (package_of(specifier), *(".".join(words[:at]) for at in range(min(3, len(words) - 1), len(words))))
        if not is_known and any(map(self._has_package, homes)):
            return None  # generated, or written in another language; or a whole package, which `declarers` searches
        return Dependency(package_of(specifier), specifier.rpartition(".")[0])

    def _file_of(self, package: str, name: str, folder: str) -> str | None:
        """Of several modules' classes of one name, the nearest."""
        ending = "/" + inside(package.replace(".", "/"), f"{name}.java")
        found = [path for path in self._files.by_stem.get(name, ()) if f"/{path}".endswith(ending)]
        return max(sorted(found), key=lambda path: len(posixpath.commonprefix([path, folder + "/"])), default=None)

    def _find_package(self, package: str) -> bool:
        ending = "/" + package.replace(".", "/")
        return "." in package and any(one.endswith(ending) for one in self._folders.get(package.rpartition(".")[2], ()))

    @lazy
    def _folders(self) -> dict[str, list[str]]:
        """By their own names."""
        found = defaultdict(list)
        for folder in self._files.by_folder:
            found[folder.rpartition("/")[2]].append(f"/{folder}")
        return found

    def under(self, folder: str, rest: str) -> Located | None:
        path = inside(folder, rest.replace(".", "/") + ".java")
        return Located(path) if path in self._files.paths else None

    def submodule(self, package: Located, name: str) -> Located | None:
        return None

    def is_project(self, package: str) -> bool:
        return self._has_package(package)

    def declarers(self, place: str, name: str) -> Sequence[str]:
        if name not in self._files.by_stem or not place.endswith(".java"):
            return ()
        folder = place.rpartition("/")[0]
        if (beside := inside(folder, f"{name}.java")) in self._files.paths:
            return [beside]
        return list(filter(None, (self._file_of(package, name, folder) for package in self._sees(place))))[:1]

    def _packages_seen_by(self, path: str) -> list[str]:
        text = self._files.text(path)
        return [own[1] if (own := _PACKAGE.search(text)) else "", *_ON_DEMAND.findall(text)]
