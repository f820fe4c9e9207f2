"""Finds the file behind an import: relative ones, flat and `src/` layouts, monorepos and namespace packages."""

import re
import sys
from functools import cache, lru_cache
from itertools import chain
from posixpath import commonpath

from scoring.common.words import word_set
from scoring.languages.python.search_path import added_endings
from scoring.languages.python.settings import settings_for
from scoring.repository.files import Files, ancestors, inside, is_vendored
from scoring.repository.language import Dependency, Located
from scoring.repository.modules import is_support_path

TEST_FRAMEWORKS = re.compile(
    r"(pytest(_asyncio|_mock|_django)?|unittest|mock|django\.test|rest_framework\.test|twisted\.trial(?!\.(?!unittest)))\b"
)
# Dependencies even where no manifest says so.
WELL_KNOWN_PACKAGES = word_set(
    """pytest _pytest mock django flask werkzeug jinja2 click typer fastapi starlette pydantic sqlalchemy sqlmodel
    alembic requests httpx aiohttp numpy pandas yaml babel dateutil pytz freezegun hypothesis pytest_asyncio pytest_mock
    typing_extensions rest_framework playwright selenium redis boto3 twisted attr attrs"""
)
_MANIFEST = re.compile(
    r"(^|/)(pyproject\.toml|setup\.(py|cfg)|Pipfile|[\w-]*requirements[\w-]*(/[\w-]+)?\.txt|environment[\w-]*\.ya?ml)$"
)
_MOST_MANIFESTS = 12
_PREFIX = re.compile(r"^(py(thon-)?|django-)")


class PythonResolver:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._resolve = cache(self._resolve_from)
        self._declared = cache(self._read_manifests)
        self._holders = cache(self._find_holders)
        self._added = cache(lambda path: added_endings(files.text(path)))
        self._import_path = cache(lambda folder: settings_for(files, folder).paths("pythonpath"))

    def resolve(self, importer: str, specifier: str) -> Located | Dependency | None:
        found, top = self._resolve(importer.rpartition("/")[0], specifier), specifier.partition(".")[0]
        is_ambiguous = top and type(found) is not Dependency and len(self._holders(top)) > 1
        return (self._on_added_path(importer, specifier) if is_ambiguous else None) or found

    def _on_added_path(self, importer: str, specifier: str) -> Located | None:
        """Of several modules with one name, that whose folder the file or a test's conftest puts on `sys.path`."""
        conftests = (inside(folder, "conftest.py") for folder in ancestors(importer) if is_support_path(importer))
        for ending in chain.from_iterable(map(self._added, (importer, *conftests))):
            fitting = [home for home in self._holders(specifier.partition(".")[0]) if f"/{home}".endswith(ending)]
            if fitting:
                return self.under(max(fitting, key=lambda home: len(commonpath([home, importer]))), specifier)
        return None

    def under(self, folder: str, rest: str) -> Located | None:
        return self._module(inside(folder, rest.replace(".", "/")))

    def submodule(self, package: Located, name: str) -> Located | None:
        folder = package.path.removesuffix("__init__.py").rstrip("/")
        return None if folder in self._files.paths else self._module(inside(folder, name))

    def is_project(self, package: str) -> bool:
        return any(not is_support_path(f"{home}/") for home in self._homes(package))

    def _module(self, path: str) -> Located | None:
        for candidate in (inside(path, "__init__.py"), f"{path}.py"):
            if candidate in self._files.paths:
                return Located(candidate)
        return Located(path) if path in self._files.folders else None

    def _resolve_from(self, folder: str, specifier: str) -> Located | Dependency | None:
        dotted = specifier.lstrip(".")
        relative = dotted.replace(".", "/")
        if dots := len(specifier) - len(dotted):
            return self._module(inside(folder, "../" * (dots - 1) + relative))
        top = dotted.partition(".")[0]
        if top in sys.stdlib_module_names or TEST_FRAMEWORKS.match(dotted):
            return Dependency(top, dotted)
        is_known = top in WELL_KNOWN_PACKAGES
        is_declared = is_known or top.lower() in self._declared(folder)
        for root in self._roots(folder, top, is_known):
            found = self._module(inside(root, relative))
            # A folder named like a library, such as `alembic/` or `redis/`, does not hide it unless it is a package.
            if found and (found.path.endswith(".py") or not is_declared or self._is_package(inside(root, top))):
                return found
            if found and not is_known and self._holds_code(found.path):
                return found
        if not is_known and "." in dotted and (part := self._in_a_spread_namespace(relative)):
            return part
        if is_declared:
            is_own = not is_known and (
                self._homes(top) or self._is_namespace_near(folder, top) or self._is_compiled_here(top)
            )
            return None if is_own else Dependency(top, dotted)
        # Set-up may put a package itself on the path, which makes those inside it top-level.
        holders = self._holders(top)
        return self._module(inside(holders[0], relative)) if len(holders) == 1 else None

    def _in_a_spread_namespace(self, relative: str) -> Located | None:
        """Each project of a monorepo may keep a part of one namespace under its own `src/`."""
        namespace, _, name = relative.rpartition("/")
        found = [folder for folder in self._holders(name) if folder.endswith(f"/src/{namespace}")]
        return self._module(inside(found[0], name)) if len(found) == 1 else None

    def _is_compiled_here(self, top: str) -> bool:
        return any(path.endswith((".pyx", ".c", ".cc", ".cpp", ".rs")) for path in self._files.named(top))

    def _is_namespace_near(self, folder: str, top: str) -> bool:
        return any(self._holds_code(inside(home, top)) for home in (folder, *ancestors(folder)))

    def _roots(self, folder: str, top: str, is_known: bool) -> list[str]:
        nearby = [folder, *ancestors(folder)]
        roots = [inside(home, below) for home in nearby if not self._is_package(home) for below in ("", "src", "lib")]
        return [*self._import_path(folder), *roots, *(() if is_known else (*self._homes(top), *nearby))]

    def _holds_code(self, folder: str) -> bool:
        """As a namespace package does. A folder of tests may well be named after the library that they use."""
        packages = (path for path in self._files.by_stem.get("__init__", ()) if path.startswith(f"{folder}/"))
        paths = chain(self._files.by_folder.get(folder, ()), packages)
        return not is_support_path(f"{folder}/") and any(path.endswith(".py") for path in paths)

    def _is_package(self, folder: str) -> bool:
        return bool(folder) and inside(folder, "__init__.py") in self._files.paths

    def _homes(self, top: str) -> list[str]:
        """Folders anywhere in the repository from which this top-level name could be imported."""
        return [folder for folder in self._holders(top) if not self._is_package(folder)]

    def _find_holders(self, name: str) -> list[str]:
        packages = [p for p in self._files.by_stem.get("__init__", ()) if f"/{p}".endswith(f"/{name}/__init__.py")]
        modules = [path for path in self._files.named(name) if path.endswith(f"{name}.py")]
        folders = [ancestors(path)[1] for path in packages] + [ancestors(path)[0] for path in modules]
        return sorted((folder for folder in folders if not is_vendored(folder)), key=lambda one: (len(one), one))

    def _read_manifests(self, folder: str) -> frozenset[str]:
        """Every word of the files that list dependencies: `python-dateutil` declares `dateutil`, and `PyJWT` `jwt`."""
        places = (place for home in (folder, *ancestors(folder)) for place in (home, inside(home, "requirements")))
        paths = [path for place in places for path in self._files.by_folder.get(place, ()) if _MANIFEST.search(path)]
        return frozenset().union(*[_names_in(self._files.text(path)) for path in paths[:_MOST_MANIFESTS]])


@lru_cache(maxsize=64)
def _names_in(manifest: str) -> frozenset[str]:
    names = set(re.findall(r"[a-z][\w-]+", manifest.lower()))
    return frozenset(form for name in names for form in (name.replace("-", "_"), _PREFIX.sub("", name)))
