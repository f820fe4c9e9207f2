"""What a package's other test files say about whether, and how, its tests are run."""

import re

from scoring.common.classes import lazy
from scoring.facts.events import Unseen
from scoring.facts.site import Site
from scoring.languages.go.packages import sources_in
from scoring.report import GapKind
from scoring.report.prose import Prose, say
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.queries import bound_names, dotted, name_of, walk

_MAIN = re.compile(r"^func TestMain\(\w+ \*\w+\.M\)", re.M)
_TEST_FUNCTION = re.compile(r"^func Test", re.M)
_HOOK_OF_ALL_SPECS = re.compile(r"^var _ = (\w+\.)?(Just)?AfterEach\(", re.M)
_OUTSIDE_THE_STANDARD_LIBRARY = re.compile(r'^(?:import|\t)[\w. ]*"(?!github\.com/stretchr/)\w+\.\w', re.M)


class Package:
    def __init__(self, repository: Repository, folder: str) -> None:
        self._repository, self._folder = repository, folder
        read = {path: repository.files.read(path) for path in sources_in(repository.files, folder, tests=True)}
        self._texts = {path: data.decode() for path, data in read.items() if isinstance(data, bytes)}
        self._is_whole = len(self._texts) == len(read)

    @lazy
    def _mains(self) -> list[Site]:
        modules = (self._repository.module(path) for path, text in self._texts.items() if "func TestMain(" in text)
        found = ((module, self._repository.lookup(module, "TestMain")) for module in modules if module)
        return [
            Site(module, node)
            for module, main in found
            if _MAIN.search(self._texts[module.path]) and type(node := getattr(main, "node", None)) is n.Function
        ]

    @lazy
    def never_runs(self) -> tuple[Prose, Site] | None:
        """Twins for different platforms prove nothing."""
        if len(self._mains) != 1 or not self._is_whole or "//go:build" in self._texts[self._mains[0].file]:
            return None
        main = self._mains[0]
        assert isinstance(main.node, n.Function)
        if main.node.is_broken or set(bound_names(*main.node.parameters)) & set(map(name_of, walk(*main.node.body))):
            return None
        return say(f"TestMain, on line {main.line} of {{}}, does not call m.Run(). Call it.", main.file), main

    @lazy
    def gaps(self) -> list[Unseen]:
        """Code that is handed `m` may check something around the tests, such as that no goroutine is left."""
        found = []
        for main in self._mains:
            assert isinstance(main.node, n.Function)
            taken = set(bound_names(*main.node.parameters))
            for call in walk(*main.node.body):
                if type(call) is n.Call and taken & set(map(name_of, call.arguments)):
                    found.append(Unseen(GapKind.CALL, dotted(call), Site(main.module, call), True))
        return found

    def texts_beside(self, path: str) -> list[str]:
        return [text for other, text in self._texts.items() if other != path]

    def has_hooks_outside(self, path: str) -> bool:
        return any(other != path for other in self._with_hooks)

    @lazy
    def _with_hooks(self) -> list[str]:
        return [path for path, text in self._texts.items() if "AfterEach(" in text and _HOOK_OF_ALL_SPECS.search(text)]

    @lazy
    def runs_no_specs(self) -> bool:
        """A test function may leave the call of RunSpecs to a helper."""
        files = self._repository.files
        if not self._is_whole or any("RunSpecs" in text for text in self._texts.values()):
            return False
        if any(
            _TEST_FUNCTION.search(one) and _OUTSIDE_THE_STANDARD_LIBRARY.search(one) for one in self._texts.values()
        ):
            return False
        return not any("RunSpecs" in files.text(path) for path in sources_in(files, self._folder, tests=False))

    def runner_of(self, suite: str) -> str | None:
        """The test function that names a suite's type."""
        mention = re.compile(rf"(?:new\(|&|, ){re.escape(suite)}\b")
        for text in self._texts.values():
            for found in mention.finditer(text):
                start = text.rfind("\nfunc ", 0, found.start())
                if around := re.match(r"\nfunc (Test\w*)\(", text[start : start + 200]):
                    return around[1]
        return None

    def never_makes(self, suite: str) -> bool:
        """Its type is named only where it and its methods are declared."""
        name = re.escape(suite)
        others = re.compile(rf"^(?!\s*(//|type {name}\b|func \(\w* ?\*?{name}\))).*\b{name}\b", re.M)
        return self._is_whole and not any(suite in text and others.search(text) for text in self._texts.values())
