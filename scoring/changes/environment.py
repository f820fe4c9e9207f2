"""What a condition comes to in an ordinary run of CI: `CI` is set, and no variable that asks for more tests is."""

import re

from scoring.facts.project import Project
from scoring.facts.site import Site, enclosing
from scoring.repository.modules import Definition, Module
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import arguments_of, bound_names, dotted, last_name, literal_of, name_of, string_in, uncast

CI = "CI"
_CI_VARIABLE = re.compile(r"CI|GITHUB_ACTIONS|CONTINUOUS_INTEGRATION")
_CI_FLAG = re.compile(r"_*(is|in|on)?_?ci", re.I)
# Any other variable may say where a service is or how to sign in to it, which is an optional dependency.
_OPT_IN = re.compile(r"(\w+_)?(RUN|ENABLE|INCLUDE)_\w+|\w+_TESTS|(\w+_)?(SLOW|FLAKY|INTEGRATION|E2E)(_TEST)?")
_SETS_VARIABLES = re.compile(
    r"^\.(github/workflows|circleci)/|^(scripts/)?[^/]+\.(sh|ya?ml|toml|ini|cfg|gradle|kts)$"
    r"|^(package\.json|pom\.xml|Makefile|[jJ]ustfile|Jenkinsfile|noxfile\.py|[\w.]+\.config\.\w+)$"
    r"|(^|/)conftest\.py$"
)
_CONVERSIONS = frozenset({"bool", "Boolean", "str", "String", "lower", "toLowerCase", "strip", "parseBoolean"})
_AS_SET, _AS_UNSET = ("true", "1", True), ("", None, n.UNDEFINED)
_EQUAL, _UNEQUAL = (Operator.EQUAL, Operator.SAME), (Operator.NOT_EQUAL, Operator.NOT_SAME)
_MOST_HOPS, _MOST_SETTINGS = 12, 40


class OnCi:
    def __init__(self, project: Project, opt_ins: bool = False) -> None:
        self._project, self._opt_ins = project, opt_ins
        self.read: list[str] = []  # the variables that the answers rest on

    def answer(self, module: Module, node: Node, hops: int = 0) -> bool | None:
        """None where it needs more than literals and those variables."""
        node = uncast(node)
        if hops > _MOST_HOPS:
            return None
        if name := _variable(node):
            is_off = string_in(_last(node)) in (None, name, "", "0", "false")  # by default
            return self._is_set(name, module) if is_off or name == CI else None
        if type(node) is n.Literal:  # a string may be a reason, or code for the runner to evaluate
            return None if isinstance(node.value, str) else bool(node.value) and node.value is not n.UNDEFINED
        if type(node) is n.Operation:
            return self._operation(module, node.operator, node.operands, hops + 1)
        if type(node) is n.Call and type(node.callee) is n.Member and node.callee.name.startswith("equals"):
            return self._operation(module, Operator.EQUAL, [node.callee.base, _last(node)], hops + 1)
        if type(node) is n.Call and last_name(node.callee) in _CONVERSIONS:
            is_a_method = type(node.callee) is n.Member and not node.arguments
            return self.answer(module, node.callee.children()[0] if is_a_method else _last(node), hops + 1)
        return self._named(module, node, hops + 1)

    def _is_set(self, name: str, module: Module) -> bool | None:
        if _CI_VARIABLE.fullmatch(name):
            self.read.append(CI)
            return True
        if self._opt_ins and _OPT_IN.fullmatch(name) and not _may_be_set(name, module, self._project):
            self.read.append(name)
            return False
        return None

    def _named(self, module: Module, node: Node, hops: int) -> bool | None:
        found = self._project.follow(module, dotted(node)) if isinstance(node, n.Name | n.Member) else None
        if isinstance(found, Definition) and found.module and found.node and not found.is_code:
            # A constant may be a setting that the test reads, unless this file has it and assigns it once.
            before, answer = len(self.read), self.answer(found.module, found.node, hops)
            assigned = re.findall(rf"\b{re.escape(found.name)}\b *(?::[^=\n]+)?=[^=]".encode(), module.source.data)
            return answer if self.read[before:] or (found.module is module and len(assigned) == 1) else None
        if (read := _read_into(module, node)) is not None:
            return self.answer(module, read, hops)
        is_ci = _CI_FLAG.fullmatch(last_name(node.callee if type(node) is n.Call else node))
        return self._is_set(CI, module) if is_ci else None

    def _operation(self, module: Module, operator: Operator, operands: list[Node], hops: int) -> bool | None:
        before, answers = len(self.read), [self.answer(module, operand, hops) for operand in operands]
        if operator is Operator.NOT:
            return None if answers[0] is None else not answers[0]
        if operator in (Operator.AND, Operator.OR):
            decisive = operator is Operator.OR
            return decisive if decisive in answers else None if None in answers else not decisive
        is_negated = operator in (*_UNEQUAL, Operator.NOT_IN)
        if operator not in (*_EQUAL, *_UNEQUAL, Operator.IN, Operator.NOT_IN, Operator.HAS_MEMBER):
            return None
        if any("env" in dotted(one).lower() and not _variable(one) for one in operands) and not self.read[before:]:
            holds = self._is_set("".join(string_in(one) or "" for one in operands), module)  # `"CI" in environ`
        else:
            at = type(operands[0]) is n.Literal
            holds = _is_among(answers[at], operands[not at]) if self.read[before:] else None
        return None if holds is None else holds != is_negated


def _is_among(is_set: bool | None, written: Node) -> bool | None:
    """Whether a variable equals a literal, or one in a list."""
    items = written.items if type(written) is n.Sequence else [written]
    if is_set is None or any(type(one) is not n.Literal for one in items):
        return None
    values = list(map(literal_of, items))
    if is_set:
        return any(one in _AS_SET for one in values)
    # What else an unset variable equals depends on its default.
    return True if any(one in _AS_UNSET for one in values) else False if set(values) & {*_AS_SET} else None


def _last(node: Node) -> Node:
    return [n.Nothing(0, 0), *arguments_of(node)][-1]


def _variable(node: Node) -> str:
    """The name of the environment's variable that it reads."""
    if type(node) is n.Member:
        holder, name = node.base, node.name if node.name.isupper() else ""
    elif type(node) is n.Index:
        holder, name = node.base, string_in(node.key) or ""
    elif type(node) is n.Call and node.arguments:
        holder, name = node.callee, string_in(node.arguments[0]) or ""
    else:
        return ""
    return name if name.isupper() and "env" in dotted(holder).lower() else ""


def _read_into(module: Module, name: Node) -> Node | None:
    """The read of a variable that a local name was last given, as in Go's `_, ok := os.LookupEnv(…)`."""
    blocks = (node for node in enclosing(Site(module, name)) if type(node) is n.Block) if type(name) is n.Name else ()
    earlier = (one for block in blocks for one in block.statements if type(one) is n.Assign and one.end <= name.start)
    given = [one.value for one in earlier if name_of(name) in bound_names(one.target)]
    return next((value for value in given[-1:] if value and _variable(value)), None)


def _may_be_set(name: str, module: Module, project: Project) -> bool:
    """By the test's own file, a workflow, a script or a runner's settings."""
    settings = sorted(filter(_SETS_VARIABLES.search, project.files.paths))
    assignment = rf"""{name}['"]?\]? = |(?i:set|stub)\w*\(.{name}"""
    if len(settings) > _MOST_SETTINGS or re.search(assignment.encode(), module.source.data):
        return True
    project.files.prefetch(settings)
    return any(name in project.files.text(path) for path in settings)
