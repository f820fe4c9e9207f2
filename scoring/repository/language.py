"""What it takes to read a language's files and to follow its imports."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from scoring.common.classes import record
from scoring.repository.files import Files
from scoring.snapshot import Unreadable
from scoring.syntax.nodes import Node
from scoring.syntax.source import Parsed, Source

if TYPE_CHECKING:
    import tree_sitter


class Located(NamedTuple):
    """A module of this repository: a file, or a folder that is a package without one."""

    path: str


class Dependency(NamedTuple):
    package: str  # empty for the language's own globals
    path: str  # dotted, from the package down


class Resolver(Protocol):
    def resolve(self, importer: str, specifier: str) -> Located | Dependency | None:
        """None when it cannot tell."""

    def under(self, folder: str, rest: str) -> Located | None:
        """The module that the rest of a specifier names, once the config has placed its start."""

    def submodule(self, package: Located, name: str) -> Located | None: ...

    def is_project(self, package: str) -> bool:
        """Whether this repository is the home of a package, as a test framework's own repository is."""


class PackageResolver(Resolver, Protocol):
    """That of a language whose packages span files."""

    def declarers(self, place: str, name: str) -> Sequence[str]:
        """The files that may declare a name which a file sees without naming it in an import, or which a folder has.

        `Type.method` asks for a method that is declared apart from its type.
        """


class Tidying(NamedTuple):
    """What `fix` must know to clear away what a deleted test leaves behind."""

    hooks: str = ""  # a pattern for the dotted names of calls that only prepare tests, and go with the last of them
    implied_uses: tuple[tuple[str, str], ...] = ()  # a name, and the grammar's name for syntax that uses it unseen
    strings_name_things: bool = False  # as a quoted annotation or a fixture's name does
    rejects_unused: bool = False  # an unused import or local variable does not compile
    unused_stars: Callable[[Parsed, Resolver], Iterable[str]] = lambda file, resolver: ()  # where those do not either
    empty_files_fail: bool = False  # a runner fails a file that has no test
    entry_points: str = ""  # a pattern for functions that the runner calls although they are not tests


@record
class Language:
    name: str
    parse: Callable[[Source], Parsed | Unreadable]
    resolver: Callable[[Files], Resolver]
    select_tests: Callable[[Files, Iterable[str]], list[str]]
    test_frameworks: re.Pattern[str]  # a module that imports one of these is test support, wherever it lives
    import_separator: str
    star_import: bytes  # text that a file holds when it passes on all the names of another
    stars_bind_names: bool  # a star import also lets its own file use them
    receivers: tuple[str, ...]  # what a method calls its object
    constructors: tuple[str, ...]  # the one that takes the arguments comes first
    freezers: tuple[str, ...]  # functions that only make their argument immutable
    line_comment: str
    statement_lists: tuple[str, ...]  # the grammar's names for nodes from which a statement can be taken out
    empty_block: str = ""  # what must stand in a block that has nothing else
    packages_span_files: bool = False  # they share their top-level names, which a `PackageResolver` finds
    receiver_is_implicit: bool = False  # a method names its class's members without it
    declared_by: Callable[[Node], Iterable[Node]] = lambda statement: (statement,)  # for imports written as calls
    declared_apart: Callable[[Parsed], Sequence[Node]] = lambda parsed: ()  # what several statements make together
    test_calls: tuple[str, ...] = ()  # the usual names of the functions that declare a test by its title
    words_of_token: Callable[["tree_sitter.Node", str], list[str] | None] = lambda token, text: None  # if not its text
    shed_tree: Callable[[Parsed], bool] = lambda parsed: False  # frees the parser's tree, if it can
    tidying: Tidying = Tidying()
