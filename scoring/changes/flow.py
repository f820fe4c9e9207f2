"""The branches around a piece of code, and what their conditions come to when `CI` is set."""

import re
from collections.abc import Iterator

from scoring.facts.events import Check, Guard
from scoring.facts.site import Site
from scoring.repository.modules import Definition, Module
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import dotted, last_name, string_in, uncast

_CI_VARIABLE = re.compile(r"CI|GITHUB_ACTIONS|CONTINUOUS_INTEGRATION")
_CI_FLAG = re.compile(r"_*(is|in|on)?_?ci", re.I)
_CONVERSIONS = frozenset({"bool", "Boolean", "str", "String", "lower", "toLowerCase", "strip"})
_AS_SET = ("true", "1", True)
_EQUAL, _UNEQUAL = (Operator.EQUAL, Operator.SAME), (Operator.NOT_EQUAL, Operator.NOT_SAME)
_MOST_HOPS = 12


def enclosing(site: Site) -> list[Node]:
    """The nodes that hold a site, outermost first."""
    path: list[Node] = []
    options: n.Nodes = site.module.parsed.statements
    while site.node not in options and (holders := [one for one in options if _holds(one, site.node)]):
        path.append(min(holders, key=lambda one: (not one.children(), one.end - one.start)))  # an absent part is empty
        options = path[-1].children()
    return path


def _holds(outer: Node, inner: Node) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def branches(site: Site) -> Iterator[tuple[Node, bool]]:
    """Each condition that a site stands behind, with the answer that leads to it."""
    for node in enclosing(site):
        if type(node) is n.If and not _holds(node.condition, site.node):
            yield node.condition, _holds(node.then, site.node)


def leads_to(guard: Guard, check: Check) -> bool:
    """The answer to a guard's condition with which a check is reached."""
    branch = next((node for node in reversed(enclosing(guard.site)) if type(node) is n.If), None)
    if branch is None:
        return True
    for site in (check.site, check.anchor):
        if site is not None and site.module is guard.site.module and _holds(branch, site.node):
            return _holds(branch.then, site.node)
    return not any(type(node) is n.Return for node in branch.then.statements)


class OnCi:
    """Works a condition out from its literals and from `CI` being set. None where it needs more than that."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self.read_ci = False

    def answer(self, module: Module, node: Node, hops: int = 0) -> bool | None:
        node = uncast(node)
        if hops > _MOST_HOPS:
            return None
        if _reads_ci(node):
            self.read_ci = True
            return True
        if type(node) is n.Literal:  # a string may be a reason, or code for the runner to evaluate
            return None if isinstance(node.value, str) else bool(node.value) and node.value is not n.UNDEFINED
        if type(node) is n.Operation:
            return self._operation(module, node, hops + 1)
        if type(node) is n.Call and last_name(node.callee) in _CONVERSIONS:
            return self.answer(module, node.callee.base if type(node.callee) is n.Member else _only(node), hops + 1)
        return self._named(module, node, hops + 1)

    def _named(self, module: Module, node: Node, hops: int) -> bool | None:
        found = self._repository.follow(module, dotted(node)) if isinstance(node, n.Name | n.Member) else None
        if isinstance(found, Definition) and found.module and found.node and not found.is_code:
            # A constant may be a setting that the test reads, so only the name of CI is taken from one.
            inner = OnCi(self._repository)
            answer = inner.answer(found.module, found.node, hops)
            self.read_ci |= inner.read_ci
            return answer if inner.read_ci else None
        if _CI_FLAG.fullmatch(last_name(node.callee if type(node) is n.Call else node)):
            self.read_ci = True
            return True
        return None

    def _operation(self, module: Module, node: n.Operation, hops: int) -> bool | None:
        operator, answers = node.operator, [self.answer(module, operand, hops) for operand in node.operands]
        if operator is Operator.NOT:
            return None if answers[0] is None else not answers[0]
        if operator in (Operator.AND, Operator.OR):
            decisive = operator is Operator.OR
            return decisive if decisive in answers else None if None in answers else not decisive
        if operator in (Operator.IN, Operator.NOT_IN, Operator.HAS_MEMBER):
            is_there = _is_ci_among(node, answers[0])
            self.read_ci |= is_there
            return operator is not Operator.NOT_IN if is_there else None
        other = node.operands[-1]
        if operator in (*_EQUAL, *_UNEQUAL) and answers[0] and type(other) is n.Literal and self.read_ci:
            return (other.value in _AS_SET) == (operator in _EQUAL)
        return None


def _only(call: n.Call) -> Node:
    return call.arguments[0] if call.arguments else n.Nothing(0, 0)


def _is_ci_among(node: n.Operation, first: bool | None) -> bool:
    """`"CI" in environ`, or `ci in ("1", "true")`."""
    whole = node.operands[-1]
    if type(whole) is n.Sequence:
        return bool(first) and any(string_in(item) in _AS_SET for item in whole.items)
    return any(_CI_VARIABLE.fullmatch(string_in(operand) or "") for operand in node.operands)


def _reads_ci(node: Node) -> bool:
    if type(node) is n.Member:
        holder, name = node.base, node.name
    elif type(node) is n.Index:
        holder, name = node.base, string_in(node.key) or ""
    elif type(node) is n.Call:
        holder, name = node.callee, string_in(_only(node)) or ""
    else:
        return False
    return bool(_CI_VARIABLE.fullmatch(name)) and "env" in dotted(holder).lower()


def ends_a_try(check: Check) -> bool:
    """It is the last of several lines whose error a handler catches."""
    tried = (node.body.statements for node in enclosing(check.site) if type(node) is n.Try and node.handlers)
    return any(body[1:] and body[-1] is check.site.node for body in tried)
