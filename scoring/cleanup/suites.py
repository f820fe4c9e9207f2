"""What goes with a set of tests: each suite, and the file, in which nothing but set-up would be left."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from scoring.cleanup.outside import Outside
from scoring.common.classes import lazy
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.repository.modules import Definition, Module
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import bound_names, dotted, holds, last_name, name_of, walk

_COMPOUND = (n.Block, n.If, n.Loop, n.Try, n.With, n.Handler)
_PLAIN_BASE = re.compile(r"object|\w*TestCase")

NAMED = "other code of its file names it"
NESTED = "it holds, or stands inside, a test that stays"
INHERITED = "another file uses its class"
LAST_OF_A_SUITE = "it is the last test of a suite that holds other code, which may declare tests"
LAST_OF_A_FILE = "it is the last test of a file that cannot go, and a runner fails a file with none"
LEAVES_A_VARIABLE = "it would leave a variable unused, which does not compile"


@dataclass
class Plan:
    statements: list[Node] = field(default_factory=list)  # each test, or the outermost suite that goes with it
    kept: dict[TestFacts, str] = field(default_factory=dict)  # why; with any, the rest must be planned again
    takes_the_file: bool = False


class Planner:
    def __init__(self, project: Project, module: Module, going: Collection[TestFacts], outside: Outside) -> None:
        self._project, self._module, self._outside = project, module, outside
        self._going = {test.site.node: test for test in sorted(going, key=lambda test: test.site.node.start)}
        self._nodes = list(self._going)
        self._staying = [test for test in project.tests(module.path) if test not in going]
        self._suites_staying = {name for test in self._staying for name in test.suite}
        self._nodes_staying = {test.site.node for test in self._staying if test.site.module is module}
        self._starts_staying = sorted(node.start for node in self._nodes_staying)
        self._plan = Plan()

    def plan(self) -> Plan:
        top, language, plan = self._module.parsed.statements, self._module.language, self._plan
        reached = {node for statement in top for node in self._going_in(statement)}
        # A language may declare a method apart from its class.
        for statement in (*top, *(node for node in self._nodes if node not in reached)):
            self._visit(statement)
        if language.tidying.rejects_unused:
            self._keep_variables_used(top)
        if not self._staying and not language.packages_span_files:
            plan.takes_the_file = all(map(self._is_spent, top)) and not self._outside.needs_the_file()
            if not plan.takes_the_file and language.tidying.empty_files_fail and not plan.kept:
                plan.kept[self._going[self._nodes[-1]]] = LAST_OF_A_FILE
        return plan

    def _going_in(self, node: Node) -> list[Node]:
        first, last = (bisect_left(self._nodes, at, key=lambda each: each.start) for at in (node.start, node.end))
        return self._nodes[first:last]

    def _visit(self, statement: Node) -> None:
        inside = self._going_in(statement)
        if not inside:
            return
        name = _name(statement)
        if statement in self._going and name and self._is_named_elsewhere(statement):
            self._plan.kept[self._going[statement]] = NAMED
        elif statement in self._going and self._holds_a_test_that_stays(statement, ""):
            self._plan.kept[self._going[statement]] = NESTED
        elif statement in self._nodes_staying:
            self._plan.kept.update((self._going[node], NESTED) for node in inside)
        elif statement in self._going:
            self._plan.statements.append(statement)
        elif name in self._module.bindings and self._outside.names(name):
            self._plan.kept.update((self._going[node], INHERITED) for node in inside)
        elif self._holds_a_test_that_stays(statement, name) or (name and self._may_pass_on_tests(statement)):
            for inner in _statements_in(statement):
                self._visit(inner)
        elif self._is_spent(statement):
            self._plan.statements.append(statement)
        else:
            self._plan.kept[self._going[inside[-1]]] = LAST_OF_A_SUITE

    def _holds_a_test_that_stays(self, statement: Node, name: str) -> bool:
        first, last = (bisect_left(self._starts_staying, at) for at in (statement.start, statement.end))
        return first < last or bool(name and name in self._suites_staying)

    def _may_pass_on_tests(self, statement: Node) -> bool:
        """A class that another one extends, or that has a base whose tests are unknown, stays without its own."""
        value = statement.children()[-1]
        bases = [base for base in value.bases if type(base) is not n.Pair] if type(value) is n.Class else []
        return self._is_named_elsewhere(statement) or not all(map(self._is_known_base, bases))

    def _is_named_elsewhere(self, statement: Node) -> bool:
        name = _name(statement)
        outside = [at for at in self._words.get(name, ()) if not statement.start <= at < statement.end]
        return len(outside) > self._declared[name] - (statement in self._going)

    @lazy
    def _words(self) -> dict[str, list[int]]:
        source, found = self._module.source, defaultdict(list)
        for token in self._module.parsed.tokens(0, len(source.data)):
            found[source.text(token.start_byte, token.end_byte)].append(token.start_byte)
        return found

    @lazy
    def _declared(self) -> Counter[str]:
        """Tests of different classes may have one name."""
        return Counter(map(_name, {*self._going, *self._nodes_staying}))

    def _is_known_base(self, base: Node) -> bool:
        found = self._project.follow(self._module, dotted(base))
        return isinstance(found, Definition) or bool(_PLAIN_BASE.fullmatch(last_name(base)))

    def _is_spent(self, statement: Node) -> bool:
        """It goes, or it does nothing but prepare tests."""
        if statement in self._going:
            return True
        if self._going_in(statement) or isinstance(statement, _COMPOUND):
            return all(map(self._is_spent, _statements_in(statement)))
        call = statement.value if type(statement) is n.Await else statement
        if type(call) is n.Call:
            return bool(re.fullmatch(self._module.language.tidying.hooks or "(?!)", dotted(call)))
        if isinstance(statement, n.Assign | n.Import):
            return not self._may_bind_tests(statement)
        return type(statement) is n.Defer or not holds(statement, n.Call, n.Unlowered)

    def _may_bind_tests(self, statement: n.Assign | n.Import) -> bool:
        """Where a runner collects by name, it also takes what is imported or made by a library."""
        pattern = self._module.language.tidying.entry_points
        if not pattern:
            return False
        if isinstance(statement, n.Import):
            unused = (local for _, local in statement.names if len(self._words.get(local, ())) == 1)
            return any(local == n.EVERYTHING or re.fullmatch(pattern, local) for local in unused)
        value = statement.value
        is_a_fixture = type(value) is n.Function and bool(value.decorators)
        is_data = isinstance(value, n.Literal | n.Sequence | n.Mapping)
        return bool(re.fullmatch(pattern, _name(statement))) and not (is_a_fixture or is_data)

    def _keep_variables_used(self, top: Sequence[Node]) -> None:
        gone = set(self._plan.statements)
        for statement in (each for each in top if each not in gone and self._going_in(each)):
            declared, read = _variables(statement, gone)
            unread = declared - read - set(bound_names(*statement.children()[:1]))
            for node in self._going_in(statement):
                if not unread.isdisjoint(map(name_of, walk(node))):
                    self._plan.kept[self._going[node]] = LEAVES_A_VARIABLE


def _name(statement: Node) -> str:
    name = name_of(statement.target) if type(statement) is n.Assign else ""
    return "" if name == "_" else name


def _statements_in(node: Node) -> Iterator[Node]:
    """Those of its outermost blocks."""
    if type(node) is n.Block:
        yield from node.statements
    else:
        for child in node.children():
            yield from _statements_in(child)


def _variables(root: Node, gone: Collection[Node]) -> tuple[set[str], set[str]]:
    """Those that what stays of it declares, and those that it reads."""
    declared, read, stack = set[str](), set[str](), [root]
    while stack:
        node = stack.pop()
        children = () if node in gone else node.children()
        if isinstance(node, n.Assign | n.Loop) and isinstance(node.target, n.Name | n.Sequence) and children:
            if type(node) is n.Loop or (type(node) is n.Assign and node.binding is not n.Binding.EXISTING):
                declared.update(bound_names(node.target))
            children = children[1:]
        read.add(name_of(node))
        stack += children
    return declared - {"_"}, read
