"""What a package's other test files say about whether, and how, its tests are run."""

import re
from collections.abc import Iterator
from functools import cache

from scoring.common.classes import lazy
from scoring.facts.events import Unseen
from scoring.facts.site import Site
from scoring.languages.go.packages import clause_of, is_test_file, sources_in
from scoring.report import GapKind
from scoring.report.prose import Prose, say
from scoring.repository.modules import is_support_path
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.queries import bound_names, dotted, literal_of, name_of, walk

_MAIN = re.compile(r"^func TestMain\(\w+ \*\w+\.M\)", re.M)
_BUILD_TAG = re.compile(r"//(go:| \+)build ")
_FOR_A_PLATFORM = re.compile(r"_(linux|windows|darwin|\w+bsd|plan9|solaris|aix|android|js|wasm|386|a(md|rm)(64)?)_test")
_TEST_FUNCTION = re.compile(r"^func Test", re.M)
_HOOK_OF_ALL_SPECS = re.compile(r"^var _ = (\w+\.)?(Just)?AfterEach\(", re.M)
_OUTSIDE_THE_STANDARD_LIBRARY = re.compile(r'^(?:import|\t)[\w. ]*"(?!github\.com/stretchr/)\w+\.\w', re.M)


def _rank(path: str) -> tuple[int, str]:
    """`cart_test.go` goes before `cart_extra_test.go`."""
    return len(path), path


def _lines_of(text: str) -> Iterator[str]:
    return (line for line in map(str.strip, text.split("\n")) if line and not line.startswith("//"))


class Package:
    def __init__(self, repository: Repository, folder: str) -> None:
        self._repository, self._folder = repository, folder
        read = {path: repository.files.read(path) for path in sources_in(repository.files, folder, tests=True)}
        self._texts = {path: data.decode() for path, data in read.items() if isinstance(data, bytes)}
        self._is_whole = len(self._texts) == len(read)
        self._squeezed = cache(lambda path: "\n".join(_lines_of(self._texts[path])))

    @lazy
    def _mains(self) -> list[tuple[Site, n.Function]]:
        modules = (self._repository.module(path) for path, text in self._texts.items() if "func TestMain(" in text)
        found = ((module, self._repository.lookup(module, "TestMain")) for module in modules if module)
        return [
            (Site(module, node), node)
            for module, main in found
            if _MAIN.search(self._texts[module.path]) and type(node := getattr(main, "node", None)) is n.Function
        ]

    @lazy
    def never_runs(self) -> tuple[Prose, Site] | None:
        for main, function in self._only_main:
            if set(bound_names(*function.parameters)).isdisjoint(map(name_of, walk(*function.body))):
                return say(f"TestMain, on line {main.line} of {{}}, does not call m.Run(). Call it.", main.file), main
        return None

    @lazy
    def is_unheard(self) -> tuple[Prose, Site] | None:
        """A TestMain that only returns has the result of `m.Run()` passed on for it."""
        for main, function in self._only_main:
            run = f"{next(bound_names(*function.parameters))}.Run"
            values = [
                one.value if type(one) is n.Assign and name_of(one.target) == "_" else one for one in function.body
            ]
            calls = [(dotted(one), *map(literal_of, one.arguments)) for one in values if type(one) is n.Call]
            if (run,) in calls and ("os.Exit", 0) in calls[calls.index((run,)) :] and main.text.count("Exit(") == 1:
                why = f"TestMain, on line {main.line} of {{}}, exits with 0 whatever m.Run() gives. Exit with that."
                return say(why, main.file), main
        return None

    @lazy
    def _only_main(self) -> list[tuple[Site, n.Function]]:
        """Twins for different platforms prove nothing."""
        if len(self._mains) != 1 or not self._is_whole or self._is_conditional(self._mains[0][0].file):
            return []
        return [] if self._mains[0][1].is_broken else self._mains

    def _is_conditional(self, path: str) -> bool:
        return bool(_FOR_A_PLATFORM.search(path) or _BUILD_TAG.search(self._texts.get(path, "")))

    @lazy
    def gaps(self) -> list[Unseen]:
        """Code that is handed `m` may check something around the tests, such as that no goroutine is left."""
        found = []
        for main, function in self._mains:
            taken = set(bound_names(*function.parameters))
            for call in walk(*function.body):
                if type(call) is n.Call and taken & set(map(name_of, call.arguments)):
                    found.append(Unseen(GapKind.CALL, dotted(call), Site(main.module, call), True))
        return found

    def earlier_copies(self, code: Site) -> list[str]:
        """The files before its own that have a function's body line for line, and are always built with it."""
        own, first, text = code.file, self._first_with_line, code.text.partition("\n")[2].rpartition("\n")[0]
        if not all(_rank(first.get(line, own)) < _rank(own) for line in _lines_of(text)):
            return []
        body = "\n".join(_lines_of(text))
        needed = [f'"{one.module}"' for one in code.module.imports if any(f"{x}." in body for _, x in one.names)]
        clause = clause_of(self._texts.get(own, ""))
        return [
            path
            for path, other in self._texts.items()
            if body and _rank(path) < _rank(own) and body in self._squeezed(path) and not self._is_conditional(path)
            if clause_of(other) == clause and all(one in other for one in needed) and not self._is_conditional(own)
        ]

    @lazy
    def _first_with_line(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for path in sorted(self._texts, key=_rank, reverse=True):
            found.update(dict.fromkeys(map(str.strip, self._texts[path].split("\n")), path))
        return found

    def ships(self, path: str) -> bool:
        return not is_test_file(path) and path.rpartition("/")[0] == self._folder

    def is_about_a_tool(self, path: str) -> bool:
        """`fakes_test.go` beside `fakes.go`, in a folder of test support."""
        subject = path.removesuffix("_test.go") + ".go"
        return subject in self._repository.files.paths and is_support_path(subject)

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
