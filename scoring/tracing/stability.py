"""Which functions of a file may change each variable. A literal is only trusted if the test has read them all."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from scoring.facts.origin import DEPENDENCY, Origin
from scoring.repository.modules import Module
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Function, Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import bound_names, declarations, declared_names, dotted, name_of, walk
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.state import Variable
from scoring.tracing.values import Scope, unsure


def literals_hold(it: Interpreter) -> bool:
    """Whether what was read as literals cannot have been changed by code that was not read in order."""
    if it.at.loops or it.at.callbacks:
        return not it.seen.plain_reads
    return saw_all_writers(it, it.seen.followed)


def saw_all_writers(it: Interpreter, followed: Collection[Function]) -> bool:
    if not it.seen.plain_reads:
        return True
    writers = it.state(_Writers).by_variable
    found = (writer for variable in it.seen.plain_reads for writer in writers.get(variable, ()))
    return all(writer in followed or writer in it.suite_functions for writer in found)


def field_writers(it: Interpreter, cls: n.Class) -> Mapping[str, set[Function]]:
    """For each field of a test case, its methods other than tests that set or change it."""

    def find() -> Mapping[str, set[Function]]:
        writers = defaultdict(set)
        for name, member in declarations(cls.body.statements):
            if type(member.value) is Function and not name.startswith("test"):
                for target in _targets(it, walk(member.value)):
                    head, _, rest = dotted(target).partition(".")
                    writers[rest.partition(".")[0] if head in it.module.language.receivers else head].add(member.value)
        return writers

    return it.repository.about(it.module.path, ("field writers", cls), find)


def doubt_what_it_writes(it: Interpreter, code: Node, scope: Scope, origin: Origin) -> None:
    """For code that runs any number of times. `origin` is that of whatever decides how often."""
    written = written_names(it, walk(code, into_functions=False))
    for name in it.repository.about(it.module.path, ("written", code), lambda: list(written)):
        if (holder := scope.holder(name)) and not holder.names[name].origin:
            it.escape(holder.names[name], DEPENDENCY)
            it.put(holder.names, name, unsure(holder.names[name], origin))


def written_names(it: Interpreter, code: Iterator[Node]) -> Iterator[str]:
    """The variables that these nodes rebind, or whose values they change."""
    for target in _targets(it, code):
        while isinstance(target, n.Member | n.Index | n.Cast):
            target = target.value if isinstance(target, n.Cast) else target.base
        if type(target) is n.Name:
            yield target.name


def _targets(it: Interpreter, code: Iterator[Node]) -> Iterator[Node]:
    for node in code:
        if type(node) is n.Assign:
            yield node.target
        elif type(node) is n.Call:
            if type(node.callee) is n.Member and node.callee.name in it.semantics.mutators:
                yield node.callee
        elif type(node) is n.Operation and node.operator is Operator.DELETE:
            yield from node.operands[:1]


class _Writers:
    def __init__(self, it: Interpreter) -> None:
        self.by_variable: dict[Variable, set[Function | None]] = defaultdict(set)
        pending: list[tuple[n.Nodes, Function | None, dict[str, Function]]] = [(it.module.parsed.statements, None, {})]
        while pending:
            statements, function, declared_in = pending.pop()
            for node in walk(n.Block(0, 0, list(statements)), into_functions=False):
                if type(node) is Function:
                    pending.append((node.children(), node, declared_in | dict.fromkeys(declared_names(node), node)))
                elif isinstance(node, n.Assign | n.Call | n.Operation):
                    for name in _changed_by(it, node):
                        owner = declared_in.get(name)
                        if owner is not function or (function is None and not _declares(node, it.module)):
                            self.by_variable[owner, name].add(function)


def _changed_by(it: Interpreter, node: Node) -> list[str]:
    return [*written_names(it, iter([node])), *(bound_names(node.target) if type(node) is n.Assign else ())]


def _declares(node: Node, module: Module) -> bool:
    return type(node) is n.Assign and type(node.target) is n.Name and name_of(node.target) not in module.rebound
