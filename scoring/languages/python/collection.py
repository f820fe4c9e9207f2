"""Finds a file's tests as pytest and unittest would."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scoring.facts.values import External, Own, Value
from scoring.languages.python.discovery import Patterns, is_named
from scoring.languages.python.fixtures import as_fixture
from scoring.languages.python.top_level import run_on_import
from scoring.repository.language import Dependency, Located
from scoring.repository.modules import Module
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import declarations, dotted, literal_of, name_of, walk
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.names import top_level
from scoring.tracing.values import LocalClass

_A_LIBRARYS_CASE = re.compile(r"TestCase|TestBase$|test\w*\..*Case$")
_CONSTRUCTS = re.compile(r"(Exception|Error|Enum|BaseModel|NamedTuple|TypedDict)$")  # the names of such bases


class Collected(NamedTuple):
    statement: Node
    function: n.Function
    module: Module
    classes: tuple[LocalClass, ...]  # around it, outermost first
    holder: LocalClass | None  # the class that declares it, which may be a base
    shadowed_by: Node | None = None


class Collector:
    def __init__(self, it: Interpreter, patterns: Patterns) -> None:
        self._it, self._patterns = it, patterns

    def in_file(self) -> list[Collected]:
        statements = run_on_import(self._it.module)
        off = {name for one in statements for name in _taken_out_by(one)}
        found = () if "" in off else self._in_body(statements, (), self._patterns.functions)
        return [one for one in found if (one.classes[0].node if one.classes else one.function).name not in off]

    def _in_body(
        self, body: list[Node], classes: tuple[LocalClass, ...], prefixes: tuple[str, ...]
    ) -> Iterator[Collected]:
        declared = declarations(body)
        last = dict(declared)
        for name, statement in declared:
            value, later = statement.value, last[name]
            if later is not statement and not _run_together({statement, later}, body):
                continue  # one of several versions under an `if`
            # Unlike `test_x = wrap(test_x)`, a second definition loses the first.
            shadow = later if later is not statement and type(later.value) is type(value) else None
            if function := self._test_function(name, value, prefixes):
                yield Collected(statement, function, self._it.module, classes, classes[-1] if classes else None, shadow)
            elif (
                type(value) is n.Class and type(cls := self._class(name, value, bool(classes or shadow))) is LocalClass
            ):
                yield from (
                    found._replace(shadowed_by=shadow) if shadow else found for found in self._in_class(cls, classes)
                )

    def _class(self, name: str, node: n.Class, is_hidden: bool) -> Value:
        it = self._it
        with it.aside(it.root(it.module)):
            return it.evaluate(node) if is_hidden else top_level(it, it.module, name)

    def _test_function(self, name: str, node: Node | None, prefixes: tuple[str, ...]) -> n.Function | None:
        if type(node) is not n.Function or not node.name or not is_named(name, prefixes):
            return None
        return None if node.receiver is n.Receiver.GETTER or as_fixture(node, self._it.module) else node

    def _in_class(self, cls: LocalClass, outer: tuple[LocalClass, ...]) -> Iterator[Collected]:
        is_case, switch_holder = self._is_test_case(cls), cls.declarer_of("__test__")
        switch = literal_of(switch_holder.declared["__test__"].value) if switch_holder else None
        by_name = is_named(cls.node.name, self._patterns.classes) and not _has_a_constructor(cls)
        if switch is False or not (is_case or by_name or switch):
            return
        for holder in cls.local_classes:
            holder.is_suite = True
        prefixes, classes = ("test",) if is_case else self._patterns.functions, (*outer, cls)
        yield from self._in_body(cls.node.body.statements, classes, prefixes)
        for holder in cls.local_classes[1:]:
            for name, statement in holder.declared.items():
                function = self._test_function(name, statement.value, prefixes)
                if function and cls.declarer_of(name) is holder:
                    yield Collected(statement, function, holder.scope.module, classes, holder)

    def _is_test_case(self, cls: LocalClass) -> bool:
        """A base of the tests' own that is named as one tells what its library's class is."""
        is_named_so = any("TestCase" in base.node.name for base in cls.local_classes[1:])
        return any(self._may_be_test_case(base) or (is_named_so and "Test" in base.name) for base in cls.foreign_bases)

    def _may_be_test_case(self, base: Value) -> bool:
        if type(base) is Own:
            further = self._it.repository.bases(base.definition)
            paths = [one.path for one in further if isinstance(one, Dependency | Located)]
            return "TestCase" in base.name or any(map(_A_LIBRARYS_CASE.search, paths))
        if type(base) is External:
            return bool(_A_LIBRARYS_CASE.search(base.path))
        return "Test" in base.name or base.name.endswith("Case")


def _run_together(statements: set[Node], body: list[Node]) -> bool:
    blocks = (node.statements for node in walk(*body, into_functions=False) if type(node) is n.Block)
    return statements.issubset(body) or any(map(statements.issubset, blocks))


def _has_a_constructor(cls: LocalClass) -> bool:
    """pytest leaves such a class out, with a warning."""
    if cls.declarer_of("__init__") or cls.declarer_of("__new__"):
        return True
    decorators = (dotted(one) for holder in cls.local_classes for one in holder.node.decorators)
    is_data = any(name.endswith("dataclass") for name in decorators)
    return is_data or any(_CONSTRUCTS.search(base.name) for base in cls.foreign_bases)


def _taken_out_by(statement: Node) -> list[str]:
    """The names in `del x` and `x.__test__ = False`, and the empty one for the whole module."""
    if type(statement) is n.Operation and statement.operator is Operator.DELETE:
        listed = (item for one in statement.operands for item in (one.items if type(one) is n.Sequence else [one]))
        return list(filter(None, map(name_of, listed)))
    if type(statement) is not n.Assign or literal_of(statement.value) is not False:
        return []
    holder, _, name = dotted(statement.target).rpartition(".")
    return [holder] if name == "__test__" else []
