"""Finds a file's test functions and their subtests, as `go test` and testify's suites would."""

import re
from collections.abc import Iterator

from scoring.common.classes import lazy, record
from scoring.repository.modules import Module
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import arguments_of, bound_names, dotted, name_of, string_in, walk

_NAME = re.compile(r"(Test|Benchmark|Fuzz|Example)(?![a-z])")
_PARAMETER = {"Test": "T", "Benchmark": "B", "Fuzz": "F"}
_HEADER = re.compile(r"func\s*(?:\([^)]*\)\s*)?\w+\s*\(\s*(?:(?:\w+\s*)?\*(?:\w+\.)?(\w+),?\s*)?\)")
_OUTPUT = re.compile(r"(//|/\*)\s*(unordered )?output:", re.I)
_HANDS_OVER_TO_A_RUNNER = re.compile(r"(^|\.)(RunSpecs\w*|suite\.Run|TestingT)$")
_WORD = re.compile(r"(?<![.\w])\w+")
_LITERAL_SUBTEST = re.compile(rb"\.Run\(\s*[\"`]")


class Case:
    """A test function or a subtest with a literal title."""

    def __init__(self, module: Module, title: str, node: Node, function: Node, parent: "Case | None" = None) -> None:
        self.module, self.title, self.node, self.parent = module, title, node, parent
        self.function = function if type(function) is n.Function else None

    @property
    def lineage(self) -> list["Case"]:
        return [*self.parent.lineage, self] if self.parent else [self]

    @lazy
    def subtests(self) -> list["Case"]:
        function = self.function
        if function is None or not _LITERAL_SUBTEST.search(self.module.source.data, function.start, function.end):
            return []
        runners = {*bound_names(*function.parameters), *self.module.language.receivers}
        return [
            Case(self.module, title, call, call.arguments[1], self)
            for call in walk(function, into_functions=False)
            if type(call) is n.Call and len(call.arguments) == 2 and _is_run_of(call, runners)
            if (title := string_in(call.arguments[0])) is not None
        ]

    @lazy
    def own_statements(self) -> list[Node]:
        """Those that do more than start a subtest."""
        started = {one.node for one in self.subtests}
        body = self.function.body if self.function else []
        return [one for one in body if one not in started and not dotted(one).endswith((".Parallel", ".Helper"))]

    @lazy
    def names(self) -> set[str]:
        return set(_WORD.findall(self.module.source.text(self.node.start, self.node.end)))

    @property
    def shares_its_function(self) -> bool:
        """`t.Run("a", same)` beside `t.Run("b", same)`."""
        if self.parent is None or self.function is not None:
            return False
        given = {one: name_of(arguments_of(one.node)[-1]) for one in self.parent.subtests}
        return bool(given[self]) and list(given.values()).count(given[self]) > 1

    def with_subtests(self) -> Iterator["Case"]:
        yield self
        for subtest in self.subtests:
            yield from subtest.with_subtests()


def _is_run_of(call: n.Call, runners: set[str]) -> bool:
    head, _, rest = dotted(call.callee).partition(".")
    return head in runners and rest in ("Run", "T.Run")


@record
class Collected:
    case: Case
    kind: str  # the word that its name starts with
    suite: str = ""  # the type that it is a method of


def collect_cases(module: Module) -> Iterator[Collected]:
    found = []
    for statement in module.parsed.statements:
        if type(statement) is n.Assign and type(cls := statement.value) is n.Class:
            embeds = bool(cls.bases) or name_of(statement.target) != cls.name  # or may, in another file
            found += [(member, cls.name, embeds) for member in cls.body.statements]
        else:
            found.append((statement, "", False))
    for statement, suite, embeds in sorted(found, key=lambda pair: pair[0].start):
        if type(statement) is n.Assign and type(function := statement.value) is n.Function:
            match = _NAME.match(function.name)
            if match and not function.returns and _is_run(module, function, match[1], bool(suite), embeds):
                yield Collected(Case(module, function.name, statement, function), match[1], suite)


def _is_run(module: Module, function: n.Function, kind: str, is_method: bool, embeds: bool) -> bool:
    taken = _HEADER.match(module.source.text(function.start, function.end))
    if taken is None:
        return False
    if is_method:
        return kind == "Test" and (taken[1] in ("T", "C") or (embeds and not taken[1]))
    if kind == "Example":  # one without output is compiled and not run
        return not taken[1] and any(
            _OUTPUT.match(text) for _, text in module.parsed.comments(function.start, function.end)
        )
    is_bootstrap = any(type(one) is n.Call and _HANDS_OVER_TO_A_RUNNER.search(dotted(one)) for one in function.body)
    return taken[1] == _PARAMETER[kind] and not is_bootstrap
