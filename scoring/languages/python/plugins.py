"""The modules that pytest loads before a test file: each `conftest.py` above it, and the project's own plugins."""

import re
from functools import partial

from scoring.common.classes import record
from scoring.repository.files import ancestors, inside
from scoring.repository.language import Located
from scoring.repository.modules import Definition, Module
from scoring.repository.repository import Repository
from scoring.syntax.queries import string_in, walk

_SETTINGS_FILES = ("pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py")
_OPTION = re.compile(r"""(?<![\w-])-p["',\s]+([A-Za-z_][\w.]*)(?![\w.:])""")
_ADDED_OPTIONS = re.compile(r"^addopts\b.*(?:\n[ \t\"'\]].*)*", re.M)
_ENTRY_POINT = re.compile(r"""pytest11\W[^\w]*[\w-]+["']?\s*=\s*["']?([A-Za-z_][\w.]*)""")


@record
class Plugins:
    modules: list[Module]  # the nearest first
    unread: list[str]


def plugins_for(repository: Repository, module: Module) -> Plugins:
    folder = module.path.rpartition("/")[0]
    if "pytest_plugins" in module.bindings:
        return _find(repository, module, [module])
    return repository.remember(("plugins", folder), lambda: _find(repository, module, []))


def is_a_plugin(test_file: Module, repository: Repository) -> bool:
    """The project calls itself one. Many others offer a fixture or two on the side."""
    folders = ancestors(test_file.path)
    return any(
        repository.remember(("is a plugin", one), partial(_calls_itself_a_plugin, repository, one)) for one in folders
    )


def _calls_itself_a_plugin(repository: Repository, folder: str) -> bool:
    text = _settings_in(repository, folder)
    return "Framework :: Pytest" in text and "pytest11" in text


def _settings_in(repository: Repository, folder: str) -> str:
    return "\n".join(repository.files.text(inside(folder, name)) for name in _SETTINGS_FILES)


def _find(repository: Repository, module: Module, naming: list[Module]) -> Plugins:
    found, folders = Plugins([], []), ancestors(module.path)
    conftests = [path for folder in folders if (path := inside(folder, "conftest.py")) in repository.files.paths]
    repository.files.prefetch(conftests)
    for one in naming:
        _add_listed(found, repository, one)
    for path in conftests:
        _add(found, repository, path)
    for folder in folders:
        for name in repository.remember(("plugins in settings", folder), partial(_in_settings, repository, folder)):
            _add_named(found, repository, module, name)
    return found


def _in_settings(repository: Repository, folder: str) -> list[str]:
    text = _settings_in(repository, folder)
    return _OPTION.findall("\n".join(_ADDED_OPTIONS.findall(text))) + _ENTRY_POINT.findall(text)


def _add(found: Plugins, repository: Repository, path: str) -> None:
    module = repository.module(path)
    if module is None or module.parsed.errors:
        found.unread.append(path)
    if module is not None and module not in found.modules:
        found.modules.append(module)
        _add_listed(found, repository, module)


def _add_listed(found: Plugins, repository: Repository, module: Module) -> None:
    listed = module.bindings.get("pytest_plugins")
    for node in walk(listed.node) if isinstance(listed, Definition) and listed.node else ():
        if name := string_in(node):
            _add_named(found, repository, module, name)


def _add_named(found: Plugins, repository: Repository, importer: Module, name: str) -> None:
    source = repository.locate(importer, name)
    if isinstance(source, Located):
        if source.path in repository.files.paths:
            _add(found, repository, source.path)
    elif source is None and "pytest" not in name:
        found.unread.append(name)
