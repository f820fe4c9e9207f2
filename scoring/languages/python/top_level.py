"""A test file's statements that declare nothing. They are not read, so what they may change is not known."""

from scoring.facts.origin import MAYBE_PRODUCT, PRODUCT, UNKNOWN
from scoring.facts.values import Collection, Computed, Literal, Result
from scoring.repository.modules import Definition, Module
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import arguments_of, dotted, name_of, string_in, unkeyed, walk
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.names import top_level
from scoring.tracing.values import Instance, unsure


def run_on_import(module: Module) -> list[Node]:
    return [statement for statement in module.parsed.statements if not _is_for_scripts(statement)]


def _is_for_scripts(statement: Node) -> bool:
    """`if __name__ == "__main__":`"""
    condition = statement.condition if type(statement) is n.If and not statement.otherwise.statements else None
    if type(condition) is not n.Operation or condition.operator is not Operator.EQUAL:
        return False
    return "__main__" in map(string_in, condition.operands)


def runs_the_product(it: Interpreter) -> bool:
    """As `monkey.patch_all()` does, after which a library may be the product in disguise."""
    calls = (call for one in run_on_import(it.module) for call in acting_in(one) if type(call) is n.Call)
    heads = {dotted(call).partition(".")[0] for call in calls} & it.module.bindings.keys()
    return any(top_level(it, it.module, name).origin & PRODUCT for name in sorted(heads))


def doubt_changed_variables(it: Interpreter) -> None:
    """`cases = []`, and then a loop or a call that fills it from the product."""
    for name in _variables_in_use(it.module):
        value = top_level(it, it.module, name)
        if isinstance(value, Literal | Collection | Result | Computed | Instance) and not value.origin & MAYBE_PRODUCT:
            it.scope.names[name] = unsure(value, UNKNOWN)


def _variables_in_use(module: Module) -> list[str]:
    """Those that such statements name, themselves or through the file's functions."""
    code = [statement for one in run_on_import(module) for statement in acting_in(one)]
    code += _handed_over(module)
    used: dict[str, Definition] = {}
    for part in code:
        for name in map(name_of, walk(part)):
            if name not in used and isinstance(bound := module.bindings.get(name), Definition):
                used[name] = bound
                code += [bound.node] if isinstance(bound.node, n.Function | n.Name) else []
    return [name for name, bound in used.items() if not bound.is_code and not bound.is_class]


def _handed_over(module: Module) -> list[Node]:
    """`heard` in `bus = Bus(heard)`, where it is declared empty."""
    declared = {name: one.node for name, one in module.bindings.items() if isinstance(one, Definition)}
    empty = {
        name for name, node in declared.items() if isinstance(node, n.Sequence | n.Mapping) and not node.children()
    }
    return [
        given for node in declared.values() for given in map(unkeyed, arguments_of(node)) if name_of(given) in empty
    ]


def acting_in(statement: Node) -> list[Node]:
    """Its simple statements and loops, less the declarations."""
    if type(statement) is n.Block:
        return [part for inner in statement.statements for part in acting_in(inner)]
    if isinstance(statement, n.If | n.Try | n.With):
        return [part for block in statement.children() if type(block) is n.Block for part in acting_in(block)]
    declares = type(statement) is n.Import or (type(statement) is n.Assign and type(statement.target) is n.Name)
    return [] if declares else [statement]
