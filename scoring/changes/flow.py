"""The branches around a piece of code."""

from collections.abc import Iterator
from itertools import takewhile

from scoring.facts.events import Check, Guard
from scoring.facts.site import Site, enclosing
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import spans


def branches(site: Site) -> Iterator[tuple[Node, bool]]:
    """Each condition that a site stands behind, with the answer that leads to it."""
    for node in enclosing(site):
        if type(node) is n.If and not spans(node.condition, site.node):
            yield node.condition, spans(node.then, site.node)


def returns_before(site: Site) -> Iterator[tuple[Node, bool]]:
    """Each `return` of the blocks around a site that comes before it, as a condition that must not hold."""
    for block in (node for node in enclosing(site) if type(node) is n.Block):
        for node in takewhile(lambda one: one.end <= site.node.start, block.statements):
            if type(node) is n.Return and not node.values:
                yield n.Literal(node.start, node.end, True), False
            elif type(node) is n.If and any(type(one) is n.Return for one in node.then.statements):
                yield node.condition, False


def leads_to(guard: Guard, check: Check) -> bool:
    """The answer to a guard's condition with which a check is reached."""
    branch = next((node for node in reversed(enclosing(guard.site)) if type(node) is n.If), None)
    if branch is None:
        return True
    for site in (check.site, check.anchor):
        if site is not None and site.module is guard.site.module and spans(branch, site.node):
            return spans(branch.then, site.node)
    return not any(type(node) is n.Return for node in branch.then.statements)


def ends_a_try(check: Check) -> bool:
    """It is the last of several lines whose error a handler catches."""
    tried = (node.body.statements for node in enclosing(check.site) if type(node) is n.Try and node.handlers)
    return any(body[1:] and body[-1] is check.site.node for body in tried)
