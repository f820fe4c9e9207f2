"""What other files may need of a test file."""

from scoring.common.classes import lazy
from scoring.repository.language import Located
from scoring.repository.modules import Module, is_support_path
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.queries import string_in, walk

_PACKAGE_FILES = ("__init__", "conftest", "index")


class Outside:
    def __init__(self, repository: Repository, module: Module) -> None:
        self._repository, self._module = repository, module
        self._folder, _, name = module.path.rpartition("/")
        self._stem = name.rpartition(".")[0]
        # Only test code is searched, and anything may use a file that is not just that.
        self._is_open = not is_support_path(module.path) or self._stem in _PACKAGE_FILES

    def needs_the_file(self) -> bool:
        return self._is_open or bool(self._importers)

    def needs(self, name: str) -> bool:
        return self._is_open or self.names(name)

    def names(self, name: str) -> bool:
        """Whether the code of a file that can see this one's names has that name in it."""
        return self._is_named_in([*self._importers, *self._package], name)

    def takes_import(self, name: str) -> bool:
        """Whether another file may get from this one a name that it only imports."""
        return not self._module.language.packages_span_files and self._is_named_in(self._importers, name)

    def _is_named_in(self, paths: list[str], name: str) -> bool:
        word = name.encode()
        return any(
            module is None
            or any(
                module.source.data[token.start_byte : token.end_byte] == word
                for token in module.parsed.tokens(0, len(module.source.data))
            )
            for module in (self._repository.module(path) for path in paths if word in self._others[path])
        )

    @lazy
    def _others(self) -> dict[str, bytes]:
        repository, module = self._repository, self._module
        paths = (path for path in repository.files.paths if path != module.path and is_support_path(path))
        texts = {path: repository.files.read(path) for path in paths if repository.language(path) is module.language}
        return {path: text for path, text in texts.items() if isinstance(text, bytes)}

    @lazy
    def _package(self) -> list[str]:
        if not self._module.language.packages_span_files:
            return []
        return [path for path in self._others if path.rpartition("/")[0] == self._folder]

    @lazy
    def _importers(self) -> list[str]:
        stem = self._stem.encode()
        return [path for path, text in self._others.items() if stem in text and self._is_imported_by(path)]

    def _is_imported_by(self, path: str) -> bool:
        repository, ours = self._repository, Located(self._module.path)
        other, separator = repository.module(path), self._module.language.import_separator
        if other is None:
            return True
        for node in walk(*other.parsed.statements):
            if type(node) is n.Import:
                source = repository.locate(other, node.loads or node.module)
                named = (repository.within(source, name) for name, _ in node.names if name == self._stem)
                if source == ours or ours in named:
                    return True
            elif (
                separator in (text := string_in(node) or "")
                and self._stem in text
                and repository.locate(other, text) == ours
            ):
                return True  # as `require` and a list of plugins name it
        return False
