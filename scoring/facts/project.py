"""A repository together with the facts about its tests."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial

from scoring.common.classes import record
from scoring.config import Config
from scoring.facts.idioms import Idioms
from scoring.facts.steps import Step, steps_of
from scoring.facts.tests import TestFacts, Trait
from scoring.repository.files import Files
from scoring.repository.language import Dependency, Language
from scoring.repository.modules import Definition, Imported, Module
from scoring.repository.repository import Repository
from scoring.snapshot import Unreadable
from scoring.syntax.nodes import Assign, Class, Function, Node
from scoring.syntax.queries import declared_names, name_of, walk

ByFile = Mapping[str, Sequence[TestFacts]]

_TESTS_BETWEEN_SIGNS_OF_LIFE = 20


@record
class FrontEnd:
    """All that the engine has of one language."""

    language: Language
    idioms: Idioms
    collect: Callable[[Repository, Module], list[TestFacts]]
    is_offered: Callable[[Definition, Repository], bool] = lambda definition, repository: False  # by a library's entry
    extends_its_host: Callable[[Module, Repository], bool] = lambda test_file, repository: False  # by its manifest


def _language(front_ends: Mapping[str, Callable[[], FrontEnd]], ending: str) -> Language | None:
    return front_ends[ending]().language if ending in front_ends else None


class Project(Repository):
    def __init__(
        self,
        files: Files,
        front_ends: Mapping[str, Callable[[], FrontEnd]],
        config: Config,
        parsing: Callable[[str], None],
    ) -> None:
        super().__init__(files, cache(partial(_language, front_ends)), config, parsing)
        self._front_ends = front_ends

    def front_end(self, module: Module) -> FrontEnd:
        return self._front_ends[module.path.rpartition(".")[2].lower()]()

    def tests(self, path: str) -> list[TestFacts]:
        return self.about(path, "tests", lambda: self._collect(self.module(path)))

    def tests_in(self, path: str, data: bytes | Unreadable) -> list[TestFacts]:
        """The tests of another version of a file, read against this version of everything else."""
        return self._collect(self.parse(path, data))

    def _collect(self, module: Module | Unreadable | None) -> list[TestFacts]:
        if not isinstance(module, Module):
            return []
        front_end = self.front_end(module)
        tests = front_end.collect(self, module)
        is_project = self.resolver(module.language).is_project
        if tests and (any(map(is_project, front_end.idioms.frameworks)) or front_end.extends_its_host(module, self)):
            for test in tests:
                test.traits.add(Trait.TESTS_FRAMEWORK)
        return tests

    def in_turn(self, tests: ByFile) -> Iterator[TestFacts]:
        """Each of them, while its file is the one to blame for a crash."""
        for path, own in tests.items():
            for start in range(0, len(own), _TESTS_BETWEEN_SIGNS_OF_LIFE):
                self.work_on(path)
                yield from own[start : start + _TESTS_BETWEEN_SIGNS_OF_LIFE]

    def steps(self, test: TestFacts) -> tuple[Step, ...]:
        return self.about(test.file, ("steps", test), lambda: steps_of(test))

    def mentions_own_code(self, test: TestFacts) -> bool:
        """Even where it is not followed: in an annotation, or a callback or method that only a library would call."""
        module, spans = test.site.module, [test.site.node]
        # Another file of a package may well use the name of one of the test's variables.
        seen = set(declared_names(test.function) if test.function and module.language.packages_span_files else ())
        for span in spans:
            for name in (
                module.parsed.names(span.start, span.end, with_types=module.language.packages_span_files) - seen
            ):
                seen.add(name)
                binding = module.bindings.get(name)
                if binding is None and module.language.packages_span_files:
                    if self.lookup(module, name):
                        return True
                    spans += self._inner_classes(module).get(name, ())
                if isinstance(binding, Imported) and not self.is_dependency(module, binding.specifier):
                    return True
                is_loaded = (
                    span is not test.site.node and type(span) is Assign and not isinstance(span.value, Function | Class)
                )
                if is_loaded and test.idioms.ambient.match(
                    binding.specifier if isinstance(binding, Imported) else name
                ):
                    return True  # as the repository's data files are, when the test file loads
                if isinstance(binding, Definition) and binding.statement and not test.idioms.is_fixture(binding):
                    spans.append(binding.statement)
        return False

    def _inner_classes(self, module: Module) -> dict[str, list[Node]]:
        """Those in other classes and in functions, by name. A library that is handed one may run what it names."""

        def find() -> dict[str, list[Node]]:
            found = defaultdict[str, list[Node]](list)
            for node in walk(*module.parsed.statements):
                if type(node) is Assign and type(node.value) is Class:
                    found[name_of(node.target)].append(node)
            return found

        return self.about(module.path, "inner classes", find)

    def is_dependency(self, importer: Module, specifier: str) -> bool:
        return isinstance(self.locate(importer, specifier), Dependency)
