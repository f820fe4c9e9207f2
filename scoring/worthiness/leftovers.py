"""Things that a test makes for a check, and then leaves out of it."""

from scoring.facts.events import Relation
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.facts.values import Mock
from scoring.report import Finding
from scoring.report.prose import say
from scoring.syntax import nodes as n
from scoring.syntax.queries import declared_names, dotted, name_of, walk
from scoring.worthiness import intent
from scoring.worthiness.queries import mock_behind
from scoring.worthiness.rule import finding


def idle_mock(test: TestFacts) -> Finding | None:
    """A mock that is handed to nobody, so that "was not called" cannot fail."""
    for check in test.live_checks:
        mock = mock_behind(check.subject) if check.relation is Relation.CALLED and check.negated else None
        while mock is not None and mock.parent is not None:
            mock = mock.parent
        if mock is not None and check.direct and _is_only_checked(mock, test):
            reason = say(
                "The test hands {} to nothing, so nothing could call it, and this check cannot fail. Give it to the "
                "code under test.",
                mock.path,
            )
            return finding(test, check, reason)
    return None


def _is_only_checked(mock: Mock, test: TestFacts) -> bool:
    body = test.function.body if test.function and mock.patch is None and not mock.passthrough else ()
    made = [node for node in body if type(node) is n.Assign and name_of(node.target) == mock.path]
    if len(made) != 1 or type(made[0].value) is not n.Call or made[0].value.arguments:
        return False
    if not intent.MAKES_A_MOCK.within(dotted(made[0].value)) or _is_shared(made[0], test):
        return False
    checked = (check.site.node for check in test.checks if check.direct and check.relation is Relation.CALLED)
    idle = {made[0].target, *walk(*checked)}
    return idle.issuperset(node for node in walk(*body) if name_of(node) == mock.path)


def unused_expectation(test: TestFacts) -> Finding | None:
    """After its last check, the test spells out what it expects, and compares nothing with that."""
    body = test.function.body if test.function and test.real_checks else ()
    while body and type(last := body[-1]) is n.With:
        body = last.body.statements
    for position in reversed(range(len(body))):
        node = body[position]
        if type(node) is not n.Assign:
            break
        name = name_of(node.target)
        later = map(name_of, walk(*body[position + 1 :]))
        is_for_the_compiler = node.annotation is not None and isinstance(node.value, n.Name | n.Member | n.Index)
        if intent.AN_EXPECTATION.within(name) and not (name in later or is_for_the_compiler or _is_shared(node, test)):
            reason = say("It sets {} and never compares anything with it. Add the assertion.", name)
            return finding(test, Site(test.site.module, node), reason)
    return None


def _is_shared(assignment: n.Assign, test: TestFacts) -> bool:
    """Its variable may be one that a hook reads."""
    name = name_of(assignment.target)
    return test.function is None or name not in declared_names(test.function)
