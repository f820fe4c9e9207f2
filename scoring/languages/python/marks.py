"""What decorators and `pytestmark` say about a test."""

import re
from collections.abc import Iterator, Sequence

from scoring.common.classes import record
from scoring.facts.events import Relation, Unseen
from scoring.facts.origin import PARAMETER, PRODUCT, UNKNOWN
from scoring.facts.site import Site
from scoring.facts.switches import Switch, Turn
from scoring.facts.tests import Trait
from scoring.facts.values import Collection, Unknown, Value, constant, string_of
from scoring.languages.python.collection import Collected
from scoring.languages.python.fixtures import Fixtures
from scoring.report import GapKind
from scoring.repository.modules import Definition, Module, is_support_path
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import arguments_of, dotted, keywords_of, last_name, literal_of, string_in, unkeyed, walk
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.values import item_of

_IS_A_MARK = re.compile(r"\.mark\.|\.skip")
_ONLY_SETS_UP = re.compile(r"settings$|freeze_time$|^tag$|isolate_apps$|^skip|^requires?_")
_NAMES_A_CHECK = re.compile(r"^vcr$|raise|compare|snapshot|leak|limit_|expect|assert")
_A_CLASS = re.compile(r"[A-Z]+[a-z]")
_TRAITS = {
    "parametrize": Trait.PARAMETRISED,
    "skip": Trait.SKIPPED,
    "xfail": Trait.EXPECTS_FAILURE,
    "expectedFailure": Trait.EXPECTS_FAILURE,
    "given": Trait.GENERATED,
}
_TURNS = dict.fromkeys(("skip", "skipif", "skipIf", "skipUnless"), Turn.SKIP)
_TURNS |= dict.fromkeys(("xfail", "expectedFailure"), Turn.EXPECT_FAILURE)


@record
class Mark:
    site: Site
    path: str
    name: str
    arguments: list[Node]

    @property
    def trait(self) -> Trait | None:
        always_skips = self.name in ("skipif", "skipIf") and self.arguments and literal_of(self.arguments[0]) is True
        return Trait.SKIPPED if always_skips else _TRAITS.get(self.name)

    @property
    def switch(self) -> Switch | None:
        if self.name not in _TURNS:
            return None
        given = [node for node in arguments_of(self.site.node) if type(node) is not n.Pair or node.key == "condition"]
        condition = unkeyed(given[0]) if given and self.name != "skip" else None
        return Switch(_TURNS[self.name], self.site, condition, unless=self.name == "skipUnless")

    @property
    def fixtures(self) -> list[str]:
        return [name for node in self.arguments if (name := string_in(node))] if self.name == "usefixtures" else []

    @property
    def patches(self) -> bool:
        return type(self.site.node) is n.Call and "patch" in self.path.split(".")

    @property
    def injects_mock(self) -> bool:
        """`@patch` hands the test its mock, unless it was given one."""
        if not self.patches or "new" in keywords_of(self.site.node):
            return False
        positional = sum(type(node) is not n.Pair for node in arguments_of(self.site.node))
        return positional <= {"patch": 1, "object": 2}.get(self.name, -1)


def module_skips(module: Module) -> tuple[Switch, ...]:
    """`pytest.skip(..., allow_module_level=True)`."""
    if b"allow_module_level" not in module.source.data:
        return ()
    loose = (node for node in module.parsed.statements if type(node) is not n.Assign)
    calls = (node for node in walk(*loose, into_functions=False) if "allow_module_level" in keywords_of(node))
    return tuple(Switch(Turn.SKIP, Site(module, node)) for node in calls)


def marks_of(it: Interpreter, test: Collected) -> list[Mark]:
    """Innermost first, as that is the order in which patches become arguments."""
    return [_mark(it, module, node) for module, node in _written(it.module, test)]


def _written(module: Module, test: Collected) -> Iterator[tuple[Module, Node]]:
    for decorator in reversed(test.function.decorators):
        yield test.module, decorator
    for cls in reversed(test.classes):
        for holder in cls.local_classes:
            for decorator in reversed(holder.node.decorators):
                if holder is test.holder or holder is cls or "patch" not in dotted(decorator):
                    yield holder.scope.module, decorator
            if "pytestmark" in holder.declared:
                yield from _listed(holder.scope.module, holder.declared["pytestmark"].value)
    if isinstance(marked := module.bindings.get("pytestmark"), Definition):
        yield from _listed(module, marked.node)


def _listed(module: Module, value: Node | None) -> list[tuple[Module, Node]]:
    return [(module, node) for node in (value.items if type(value) is n.Sequence else [value] if value else [])]


def _mark(it: Interpreter, module: Module, node: Node) -> Mark:
    alias = it.repository.lookup(module, node.name) if type(node) is n.Name else None
    if isinstance(alias, Definition) and alias.node and alias.module and _IS_A_MARK.search(dotted(alias.node)):
        module, node = alias.module, alias.node
    path = dotted(node)
    return Mark(Site(module, node), path, path.rpartition(".")[2], list(map(unkeyed, arguments_of(node))))


def may_give(applied: Sequence[Mark], names: set[str]) -> bool:
    """Whether a table may have a column with one of these names."""
    headings = [node for mark in applied if mark.name == "parametrize" for node in mark.arguments[:1]]
    written = [string_in(one) for node in headings for one in (node.items if type(node) is n.Sequence else [node])]
    return bool(names) and any(not text or names.intersection(text.replace(",", " ").split()) for text in written)


def evaluate(it: Interpreter, mark: Mark, node: Node) -> Value:
    saved, it.scope = it.scope, it.root(mark.site.module).inner()
    try:
        return it.evaluate(node)
    finally:
        it.scope = saved


def apply(it: Interpreter, mark: Mark) -> None:
    """Everything but its patch and the fixtures that it asks for."""
    if mark.name == "parametrize" and len(mark.arguments) >= 2:
        _parametrise(it, mark)
    elif mark.name == "timeout" or (mark.name == "filterwarnings" and _makes_errors(mark)):
        it.note_check(Relation.OTHER, Unknown(), (), mark.site.node, mark.name).site.module = mark.site.module
    elif _may_have_a_plugin_check(mark) or _is_not_known(it, mark):
        it.log.origin |= UNKNOWN
        evaluate(it, mark, mark.site.node)
        it.log.gaps.append(Unseen(GapKind.CALL, f"@{mark.path}", mark.site, in_set_up=False))
    elif _ONLY_SETS_UP.search(mark.name):
        found = it.repository.follow(mark.site.module, mark.path)
        if isinstance(found, Definition) and not is_support_path(found.file):
            it.log.origin |= PRODUCT  # this repository is the decorator's home
            it.log.traits.add(Trait.PRODUCT_RUNS_AROUND)


def _is_not_known(it: Interpreter, mark: Mark) -> bool:
    return not (it.semantics.is_transparent(mark.site.node) or _ONLY_SETS_UP.search(mark.name))


def _may_have_a_plugin_check(mark: Mark) -> bool:
    """Most marks are labels, or settings. One that is named for a check, or is given a class, tells what to expect."""
    if "mark" not in mark.path.split(".") or mark.name in _TURNS:
        return False
    is_given_a_class = any(_A_CLASS.match(last_name(node)) for node in arguments_of(mark.site.node))
    return is_given_a_class or bool(_NAMES_A_CHECK.search(mark.name))


def _makes_errors(mark: Mark) -> bool:
    return any((string_in(node) or "").startswith("error") for node in mark.arguments)


def _parametrise(it: Interpreter, mark: Mark) -> None:
    names, table = (evaluate(it, mark, argument) for argument in mark.arguments[:2])
    listed = constant(names) if type(names) is Collection else (string_of(names) or "").split(",")
    if isinstance(listed, list) and "indirect" not in keywords_of(mark.site.node):
        for name in listed:
            it.state(Fixtures).give(str(name).strip(), item_of(table, origin=PARAMETER))
