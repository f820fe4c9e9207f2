"""Finds a file's tests as pytest and unittest would."""

from collections.abc import Iterator
from typing import NamedTuple

from scoring.facts.values import External, Own, Value
from scoring.languages.python.discovery import Patterns, is_named
from scoring.languages.python.fixtures import as_fixture
from scoring.repository.language import Dependency, Located
from scoring.repository.modules import Module
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import declarations, dotted, literal_of
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.names import top_level
from scoring.tracing.values import LocalClass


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
        statements = self._it.module.parsed.statements
        switched = (one.target for one in statements if type(one) is n.Assign and literal_of(one.value) is False)
        off = {dotted(target) for target in switched}
        found = () if "__test__" in off else self._in_body(statements, (), self._patterns.functions)
        return [
            one for one in found if f"{(one.classes[0].node if one.classes else one.function).name}.__test__" not in off
        ]

    def _in_body(
        self, body: list[Node], classes: tuple[LocalClass, ...], prefixes: tuple[str, ...]
    ) -> Iterator[Collected]:
        declared, unconditional = declarations(body), set(body)
        last = dict(declared)
        for name, statement in declared:
            value, later = statement.value, last[name]
            if later is not statement and not unconditional.issuperset((statement, later)):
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
        is_case, switch_holder = any(map(self._may_be_test_case, cls.foreign_bases)), cls.declarer_of("__test__")
        switch = literal_of(switch_holder.declared["__test__"].value) if switch_holder else None
        by_name = is_named(cls.node.name, self._patterns.classes) and not cls.declarer_of("__init__")
        if switch is False or not (is_case or by_name or switch):
            return
        for holder in cls.local_classes:
            holder.is_suite = True
        prefixes, classes = ("test",) if is_case else self._patterns.functions, (*outer, cls)
        yield from self._in_body(cls.node.body.statements, classes, prefixes)
        for holder in cls.local_classes[1:]:
            for name, statement in holder.declared.items():
                if (function := self._test_function(name, statement.value, prefixes)) and cls.declarer_of(
                    name
                ) is holder:
                    yield Collected(statement, function, holder.scope.module, classes, holder)

    def _may_be_test_case(self, base: Value) -> bool:
        if type(base) is Own:
            further = self._it.repository.bases(base.definition)
            paths = [one.path for one in further if isinstance(one, Dependency | Located)]
            return any("TestCase" in name for name in (base.name, *paths))
        return "TestCase" in base.name if type(base) is External else "Test" in base.name or base.name.endswith("Case")
