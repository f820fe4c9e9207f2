"""An earlier test does the same and checks as much, or a child component's suite already proves it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise

from scoring.facts.events import Call, Check, Effect
from scoring.facts.origin import CALLABLE, PRODUCT, REAL
from scoring.facts.site import enclosing
from scoring.facts.steps import Step
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Collection, Literal, Result, Value, chain
from scoring.report import Axis, Finding, Verdict
from scoring.report.prose import join, say
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import dotted, holds, walk
from scoring.worthiness.intent import ONLY_READS, RUNS_TWICE_ON_PURPOSE, calls_named, documented_call, reports_named
from scoring.worthiness.rule import ALL_UNFOLLOWED_CODE, Context, Rule, advised_if, finding, place
from scoring.worthiness.rules import composition
from scoring.worthiness.turns import differs_each_turn

_WRITING_REQUESTS = ("post", "put", "patch", "delete", "del")


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    if not test.live_checks or test.context is None or test.has(Trait.SHARED, Trait.OVERRIDES) or _is_a_prop(test):
        return
    project = context.project
    earlier = project.about(test.file, "look-alikes", lambda: _LookAlikes(project.tests(test.file))).twin_of(
        test, context
    )
    earlier = earlier or _twin_elsewhere(test, context)
    if earlier is None:
        yield from composition.check(test, context)
        return
    if differs_each_turn(test, project):
        return
    advice = say(
        "has the same set-up and steps, and makes all of these assertions. "
        "Delete this one, or change whichever of the two does not test what its title says."
    )
    reason = join([say("{} on", earlier.title), place(test, earlier.site), advice])
    cited = [earlier.site.evidence, *(one.site.evidence for one in earlier.live_checks[-1:])]
    found = finding(test, test.site, reason, proposes=Verdict.DELETE, citations=cited)
    yield advised_if(_documents_something_else(test, earlier), found)


def _is_a_prop(test: TestFacts) -> bool:
    """A placeholder, or input for a test of the runner. What it stands for is not in its code."""
    if test.has(Trait.TESTS_FRAMEWORK):
        return not test.origin & PRODUCT
    return not test.origin and not test.calls


def _documents_something_else(test: TestFacts, other: TestFacts) -> bool:
    """It may single out one claim of a longer test, be a case of two subjects, or stand for a bug report too."""
    is_a_part = len(other.live_checks) > len(test.live_checks)
    ours, theirs = calls_named(test), calls_named(other)
    is_of_another_call = bool(ours - theirs and theirs - ours)
    return (
        is_a_part or is_of_another_call or test.suite != other.suite or bool(reports_named(test) - reports_named(other))
    )


def _twin_elsewhere(test: TestFacts, context: Context) -> TestFacts | None:
    if not test.copied_from or test.has(Trait.SHARES_STATE) or RUNS_TWICE_ON_PURPOSE.stated(test):
        return None
    others = (other for path in test.copied_from for other in context.project.tests(path))
    return next((other for other in others if _repeats(test, other, context) and _may_be_cited(other, context)), None)


class _LookAlikes:
    """A file's tests by their marks. A twin has all the marks of a test, so only those with its rarest are compared."""

    def __init__(self, tests: list[TestFacts]) -> None:
        self._tests, self._positions = tests, {test: position for position, test in enumerate(tests)}
        by_mark = defaultdict[Hashable, list[TestFacts]](list)
        self._marks = {test: _marks(test) for test in tests}
        groups = {test: [by_mark[mark] for mark in marks] for test, marks in self._marks.items()}
        for test, own in groups.items():
            for group in own:
                group.append(test)
        self._with_rarest = {test: min(own, key=len) for test, own in groups.items()}
        self._stays_before = {0: 0}

    def twin_of(self, test: TestFacts, context: Context) -> TestFacts | None:
        group, position = self._with_rarest.get(test, [test]), self._positions.get(test, 0)
        if not group or self._positions.get(group[0], 0) >= position:
            return None
        marks = self._marks[test]
        if not any(other is not test and marks <= self._marks[other] for other in group):
            return None
        if RUNS_TWICE_ON_PURPOSE.stated(test):
            return None
        # The same steps are another test when they meet state that the tests in between left.
        if any(_may_change_what_is_shared(call, test) for call in test.body_calls):
            return None
        if test.has(Trait.SHARES_STATE) or test.is_black_box:
            neighbour = self._last_that_stays(position, context)
            is_alike = marks <= self._marks[neighbour] and _repeats(test, neighbour, context)
            return neighbour if is_alike and _may_be_cited(neighbour, context) else None
        at = 0
        while at < len(group) and self._positions[other := group[at]] < position:
            if not (marks <= self._marks[other] and _repeats(test, other, context)):
                at += 1
            elif _may_be_cited(other, context):
                return other
            else:
                del group[at]  # it is no use to the later ones either
        return None

    def _last_that_stays(self, position: int, context: Context) -> TestFacts:
        """Else a clean-up would make twins of tests that the audit had kept."""
        known = self._stays_before
        for at in range(len(known) - 1, position):  # forwards, since each verdict asks for those before it
            known[at + 1] = known[at] if context.goes(self._tests[at]) else at
        return self._tests[known[position]]


def _may_change_what_is_shared(call: Call, test: TestFacts) -> bool:
    """A request that writes, or a command to what outlives the test. Made again, it meets what it left."""
    if call.effect is Effect.HTTP:
        return call.callee.name in _WRITING_REQUESTS
    if not call.callee.origin & REAL or call.effect or ONLY_READS.within(call.callee.name):
        return False
    holder = next((link for link in chain(call.callee) if type(link) is Result), None)
    makers = test.body_calls if test.has(Trait.SET_UP_ONCE) else test.calls
    if type(holder) is Result and any(one.callee is holder.callee for one in makers):
        return False  # it was made for this test
    waits = test.function is not None and (test.function.is_async or holds(test.site.node, n.Return) or call.deferred)
    if test.has(Trait.SET_UP_ONCE) and (waits or any(value.origin & CALLABLE for value in call.given)):
        return True  # as on a database or a server, which the suite has started
    method = call.definition.node if call.definition else None
    changes = waits or test.discards(call) or (method is not None and _changes_its_object(method))
    return holder is not None and test.has(Trait.SHARES_STATE, Trait.SET_UP_ONCE) and changes


def _changes_its_object(method: Node) -> bool:
    """It assigns to a field, or calls a method of one."""
    assigned = (one.target for one in walk(method) if type(one) is n.Assign)
    called = (one.children()[0] for one in walk(method) if type(one) is n.Call)
    return any(type(one) is not n.Name for one in assigned) or any(dotted(one).count(".") > 1 for one in called)


def _marks(test: TestFacts) -> set[Hashable]:
    """Cheap to compute: its set-up with what it does, and that with each of its checks."""
    checked = [one for one in test.checks if one.anchor is one.site]
    actions: list[Hashable] = [test.context]
    in_checks: list[Hashable] = []
    for call in test.calls:
        if call.anchor:
            at, mark = call.anchor.node.start, (call.callee.name, *map(_gist, call.given))
            for check in checked:
                if check.site.node.start <= at < check.site.node.end:
                    in_checks.append(mark)
                    break
            else:
                actions.append((call.callee.path, mark))
    outline = hash(tuple(actions))
    return {(outline, mark) for mark in (None, *in_checks, *map(_mark_of, checked))}


def _mark_of(check: Check) -> Hashable:
    return check.relation, check.subject.definition, *map(_gist, check.expected)


def _gist(value: Value) -> Hashable:
    if type(value) is Collection:
        return *value.entries, *[part.value for part in value.parts() if type(part) is Literal]
    return value.value if type(value) is Literal else value.definition


def _repeats(test: TestFacts, other: TestFacts, context: Context) -> bool:
    ours, theirs = (one.function.body if one.function else [] for one in (test, other))
    if test.context != other.context or not 0 < len(ours) <= len(theirs):
        return False
    if len({documented_call(test), documented_call(other)} - {None}) == 2:
        return False  # a setter and its getter may each have the same example
    is_alike = _within(context.project.steps(test), context.project.steps(other))
    return is_alike and set(_branches_around(other)) <= set(_branches_around(test))  # else only this one may run


def _branches_around(test: TestFacts) -> Iterator[Node]:
    way_down = pairwise([*enclosing(test.site), test.site.node])
    return (node for around, node in way_down if type(around) is n.If)


def _within(steps: tuple[Step, ...], others: tuple[Step, ...]) -> bool:
    """The same steps in the same order, with nothing but further checks between them."""
    remaining = list(reversed(steps))
    for other in others:
        if remaining and other == remaining[-1]:
            remaining.pop()
        elif not other.only_checks or (remaining and other.calls):
            return False
    return not remaining


def _may_be_cited(test: TestFacts, context: Context) -> bool:
    return not test.has(Trait.SHARED) and not RUNS_TWICE_ON_PURPOSE.stated(test) and context.stands(test)


RULE = Rule(
    "redundant",
    Axis.WORTHINESS,
    "another test already proves this",
    _check,
    ALL_UNFOLLOWED_CODE,  # twins have the same gaps
    proves_a_twin=True,
    asks_for_verdicts=True,
)
