"""Checks that run only if the product calls back."""

from collections.abc import Iterator

from scoring.facts.events import Check, Relation
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts, Trait
from scoring.report.prose import Prose, say
from scoring.syntax import nodes as n
from scoring.syntax.queries import bound_names, last_name, walk
from scoring.worthiness import intent


def in_a_listener(check: Check, test: TestFacts) -> Prose | None:
    """`bus.on("saved", (row) => expect(...))`, where nothing waits for the event or counts it."""
    if not check.deferred or not check.direct or check.relation is Relation.FAILS or test.has(Trait.COUNTS_CHECKS):
        return None
    for name, function in _named_functions(test):
        listener = Site(test.site.module, function)
        is_in_one = listener.holds(check.site) and intent.LISTENS.within(name)
        if is_in_one and _only_checks(function, test) and not intent.tries_its_types(test):
            return say(
                f"stands in the function on line {listener.line}, and nothing fails the test if the product never "
                "calls that. Record what it is given, and assert on that afterwards."
            )
    return None


def _named_functions(test: TestFacts) -> Iterator[tuple[str, n.Function]]:
    """Each by what it is assigned to, or by the method that it is handed to."""
    for node in walk(*test.function.body) if test.function else ():
        if type(node) is n.Call and type(node.callee) is n.Member:
            yield from ((last_name(node.callee), one) for one in node.arguments if type(one) is n.Function)
        elif type(node) is n.Pair and type(node.value) is n.Function:
            yield node.key, node.value
        elif type(node) is n.Assign and type(node.value) is n.Function:
            yield last_name(node.target), node.value


def _only_checks(listener: n.Function, test: TestFacts) -> bool:
    """It leaves no trace that the rest of the test could wait for."""
    stated = [one.site for one in test.checks]
    steps = (node.value if type(node) is n.Return and node.value else node for node in listener.body)
    return all(
        any(site.holds(Site(site.module, node)) for site in stated)
        or (type(node) is n.Assign and node.binding is not n.Binding.EXISTING and any(bound_names(node.target)))
        for node in steps
    )
