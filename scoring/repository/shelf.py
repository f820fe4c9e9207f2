"""Parses files on demand, and keeps them and what was concluded from them for as long as memory allows."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from scoring.repository.files import NOT_FETCHED, Files
from scoring.repository.language import Language, Resolver
from scoring.repository.modules import Module
from scoring.snapshot import Unreadable
from scoring.syntax.source import Source

T = TypeVar("T")
Languages = Callable[[str], Language | None]  # by a file's ending

_PARSED_BYTES_KEPT = 5_000_000  # a tree and its lowered form take some forty times its text
_PARSED_BYTES_KEPT_WHOLE = 300_000


class Shelf:
    def __init__(self, files: Files, languages: Languages, parsing: Callable[[str], None]) -> None:
        self.files = files
        self.parsing = parsing
        self._languages = languages
        self._modules: dict[str, Module | Unreadable] = {}
        self._weights: dict[str, int] = {}  # what each adds to the parsed bytes
        self._parsed_bytes = 0
        self._in_hand = ""
        self.start_round()

    def start_round(self) -> None:
        """Forgets conclusions, which may have been drawn while files were missing, and keeps what is parsed."""
        self.resolvers: dict[Language, Resolver] = {}
        self._memo: dict[object, Any] = {}

    def finish_file(self, path: str) -> None:
        """Frees memory between test files: definitions from before and after may not be the same objects."""
        self._memo.pop(("about", path), None)
        self._modules.pop(path, None)
        self._parsed_bytes -= self._weights.pop(path, 0)
        if self._parsed_bytes > _PARSED_BYTES_KEPT:
            self._modules.clear()
            self._weights.clear()
            self._parsed_bytes = 0
            self.files.forget()
            self._memo = {}

    def remember(self, key: object, compute: Callable[[], T]) -> T:
        """A cache that lasts as long as the definitions do."""
        found: T
        try:
            found = self._memo[key]
        except KeyError:
            pass
        else:
            return found
        found = self._memo[key] = compute()
        return found

    def about(self, path: str, key: object, compute: Callable[[], T]) -> T:
        """The same for what concerns the tests of one file, which is dropped when that file is finished."""
        known: dict[object, Any] = self.remember(("about", path), dict)
        if key not in known:
            known[key] = compute()
        found: T = known[key]
        return found

    def language(self, path: str) -> Language | None:
        return self._languages(path.rpartition(".")[2].lower()) if "." in path else None

    def resolver(self, language: Language) -> Resolver:
        if language not in self.resolvers:
            self.resolvers[language] = language.resolver(self.files)
        return self.resolvers[language]

    def load(self, path: str) -> Module | Unreadable:
        if path not in self._modules:
            loaded = self.parse(path, self.files.read(path) if self.language(path) else b"")
            if loaded is NOT_FETCHED:
                return loaded
            self._modules[path] = loaded
        return self._modules[path]

    def module(self, path: str) -> Module | None:
        loaded = self.load(path) if path in self.files.paths else None
        return loaded if isinstance(loaded, Module) else None

    def parse(self, path: str, data: bytes | Unreadable) -> Module | Unreadable:
        language = self.language(path)
        if language is None:
            return Unreadable("not in a language that testworth reads")
        if isinstance(data, Unreadable):
            return data
        self.parsing(path)
        try:
            parsed = language.parse(Source(path, data))
            return parsed if isinstance(parsed, Unreadable) else self._shelved(Module(parsed, language))
        except RecursionError:
            return Unreadable("nested too deeply")
        finally:
            self.parsing(self._in_hand or path)

    def _shelved(self, module: Module) -> Module:
        """Few functions of an imported file are read, so in a large audit such trees are not worth their memory."""
        size, is_crowded = len(module.source.data), self._parsed_bytes > _PARSED_BYTES_KEPT_WHOLE
        is_shed = is_crowded and module.path != self._in_hand and module.language.shed_tree(module.parsed)
        self._weights[module.path] = weight = size // 4 if is_shed else size
        self._parsed_bytes += weight
        return module

    def work_on(self, path: str) -> None:
        """Names the test file that is to blame if the work from here on crashes or stalls."""
        self._in_hand = path
        self.parsing(path)

    def select_tests(self, paths: Iterable[str]) -> list[str]:
        """Those of these paths that a test runner would run."""
        by_language = defaultdict(list)
        for path in paths:
            by_language[self.language(path)].append(path)
        return sorted(path for one, own in by_language.items() if one for path in one.select_tests(self.files, own))
