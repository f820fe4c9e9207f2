"""A check that was meant to count does not."""

from collections.abc import Iterator

from scoring.facts.events import Certainty, Check, Flaw, Phase, Relation
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Member, Own, Result, Sort, Unknown, ancestry, chain, is_computed_by
from scoring.report import Axis, Finding
from scoring.report.prose import Prose, join, say
from scoring.syntax.nodes import Function, Return
from scoring.syntax.operators import Operator
from scoring.syntax.queries import dotted
from scoring.syntax.shape import shape
from scoring.worthiness import intent
from scoring.worthiness.leftovers import idle_mock, unused_expectation
from scoring.worthiness.missed_patch import missed_patch
from scoring.worthiness.queries import body_call_behind
from scoring.worthiness.rule import ALL_UNFOLLOWED_CODE, Context, Rule, advised_if, finding, place
from scoring.worthiness.rules import tautology

MAX_FINDINGS = 5
# A literal beside sound checks is filler, or a check of the set-up.
_DELIBERATE = (
    Certainty.LITERALS,
    Certainty.WRITTEN,
    Certainty.TEXT,
    Certainty.IMPORTED,
    Certainty.MOCK,
    Certainty.CONTAINER,
)
_ERRORS = (Sort.CAUGHT, Sort.ERROR_CATCHER)
_NEVER_A_FRAMEWORKS_INPUT = (Flaw.NO_MATCHER, Flaw.ONLY_IN_CATCH, Flaw.NOT_AWAITED)
# Each follows "The check on line 3". `{line}` is that of the cause, and `{}` quotes the check or its matcher.
_WHY = {
    Flaw.UNREACHABLE: "never runs, because line {line} returns first. Remove the return, or skip the test openly.",
    Flaw.SWALLOWED: "cannot fail the test: line {line} catches the failure and drops it. Move it out of there.",
    Flaw.ONLY_IN_CATCH: (
        "runs only if an error is thrown, and nothing fails the test when none is. Assert that the call throws, or "
        "else what it gives."
    ),
    Flaw.AFTER_RAISE: "never runs, because line {line} raises first. Check it once the error is caught, or drop it.",
    Flaw.IN_FOR_EACH: "is in an async callback that its loop does not wait for, so the test ends first. Use for...of.",
    Flaw.IN_TIMER: "runs after the test has ended: nothing waits for the timer on line {line}. Await the delay.",
    Flaw.IN_THREAD: "fails only the thread that line {line} makes, not the test. Use a future, and read its result.",
    Flaw.IN_EMPTY_LOOP: "never runs: nothing fills the list that line {line} goes over. Fill it first.",
    Flaw.HALF_COMPARED: "compares on one side of its else only; the other is a bare value. Bracket the expected value.",
    Flaw.NOT_ENTERED: "makes {} and never enters it, so nothing has to raise. Put the call in a with block.",
    Flaw.NEVER_CALLED: "never runs: nothing calls the function on line {line}. Call it, or move the check out.",
    Flaw.NO_MATCHER: "has no matcher: {} on its own compares nothing. Add one.",
    Flaw.NOT_CALLED: "names {} without calling it, so nothing is checked. Add the call.",
    Flaw.MISSPELT: "uses a name that is no assertion, so it checks nothing. It should be {}.",
    Flaw.VALUE_AS_MESSAGE: (
        "only checks that the first value in {} is true; the second is the failure message. Compare them."
    ),
    Flaw.DISCARDED_COMPARISON: "works out {} and throws the answer away. Assert it.",
    Flaw.RETURNED: "is {}, but a test passes whatever it returns. Assert it, or let the error out.",
    Flaw.DISCARDED_ANSWER: "asks {} and throws the answer away; that does not throw when it is no. Assert it.",
    Flaw.DISCARDED_QUERY: (
        "asks {} and throws the answer away; that does not throw when it finds nothing. Assert on it."
    ),
}


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    if test.shadowed_by is not None:
        reason = say(f"It never runs: line {test.shadowed_by.line} defines the same name again. Rename one of the two.")
        yield finding(test, test.site, reason, citations=[test.shadowed_by.evidence])
    elif idle := test.never_runs or test.is_unheard:
        why, cause = idle
        opening = say("It never runs:" if test.never_runs else "It cannot fail the run:")
        cited = [] if test.site.holds(cause) else [cause.evidence]
        shared = f"{cause.file} {cause.line} never runs"  # one repair mends all the tests that it keeps from running
        yield finding(test, test.site, join([opening, why]), citations=cited, cause=shared)
    elif Trait.NEVER_AWAITED in test.traits:
        reason = say(
            "Its body never runs: unittest's TestCase does not await a coroutine. Use IsolatedAsyncioTestCase."
        )
        yield finding(test, test.site, reason)
    elif missed := missed_patch(test, context.project) or idle_mock(test):
        yield missed
    elif suspects := _suspects(test):
        yield from list(_by_cause(suspects, test, context).values())[:MAX_FINDINGS]
    elif unused := unused_expectation(test):
        yield unused


def _suspects(test: TestFacts) -> list[Check]:
    found = [check for check in test.checks if check.flaw or check.certainty]
    is_input = (
        found and test.has(Trait.TESTS_FRAMEWORK) and not any(one.flaw in _NEVER_A_FRAMEWORKS_INPUT for one in found)
    )
    return [] if is_input else found


def _by_cause(suspects: list[Check], test: TestFacts, context: Context) -> dict[object, Finding]:
    found: dict[object, Finding] = {}
    for dead in suspects:
        if dead.phase is not Phase.BODY or dead.anchor is None or dead.incidental or _is_as_meant(dead, test):
            continue
        cause = dead.flaw_site or dead.site
        is_filler = dead.certainty is Certainty.LITERALS and (dead.flaw is not Flaw.ONLY_IN_CATCH or test.live_checks)
        if dead.flaw is not None and not is_filler:
            at = cause if dead.flaw is Flaw.NOT_AWAITED else dead
            made = finding(test, at, _explain(dead, dead.flaw, test), fix=dead.fix)
            found.setdefault((dead.flaw.name, cause.line), advised_if(_may_do_no_harm(dead, test), made))
        elif _is_true_by_mistake(dead, test, context):
            what, instead = tautology.explain(dead, test)
            reason = join([what, say(", so it cannot fail. "), instead], "")
            made = finding(test, dead, reason)
            found.setdefault((dead.certainty, dead.site.line), advised_if(_may_do_no_harm(dead, test), made))
    return found


def _may_do_no_harm(dead: Check, test: TestFacts) -> bool:
    """A later check may well fail where no error came, and a count's sign may be one end of a range."""
    is_followed = any(check.order > dead.order for check in test.real_checks)
    if dead.flaw is Flaw.ONLY_IN_CATCH:
        return not intent.promises_an_error(test) and (is_followed or intent.allows_either_outcome(test))
    if dead.flaw is Flaw.SWALLOWED:
        return is_followed and not dead.direct
    if dead.flaw is Flaw.AFTER_RAISE:
        return _declares_its_error(test)
    return dead.flaw is None and dead.certainty is Certainty.NEVER_NEGATIVE and bool(test.real_checks)


def _declares_its_error(test: TestFacts) -> bool:
    """In an annotation. The test then checks what it is for, and a line after the throw is only left over."""
    start = test.function.code.body.start if test.function else 0
    expected = (one.site for one in test.checks if one.relation is Relation.RAISES)
    return any(test.site.holds(site) and site.node.start < start for site in expected)


def _is_as_meant(dead: Check, test: TestFacts) -> bool:
    if dead.flaw is Flaw.ONLY_IN_CATCH:
        return test.has(Trait.GENERATED) or intent.forbids_errors(test) or _may_be_forced(dead, test)
    if dead.flaw in (None, Flaw.VALUE_AS_MESSAGE, Flaw.NO_MATCHER) and _guards_a_stronger_check(dead, test):
        return True
    if dead.flaw is Flaw.SWALLOWED and not dead.direct:  # a shared step is meant to fail, and what follows is checked
        return any(check.order > dead.order for check in test.real_checks) and not _calls_an_assertion(dead)
    if dead.flaw is Flaw.NEVER_CALLED:
        return intent.is_for_a_type_checker(test) or (bool(test.real_checks) and _is_in_a_spare_helper(dead))
    if dead.flaw is None:
        return bool(test.real_checks) and _is_true_on_purpose(dead, test)
    if dead.flaw is Flaw.AFTER_RAISE:  # that the call which raises gave nothing is the same demand over again
        return dead.relation is Relation.NULL and not dead.negated and _is_the_cause(dead, test)
    if dead.flaw is Flaw.RETURNED:  # before any check, it stands for a skip
        return bool(test.real_checks and dead.guards and dead.order < test.real_checks[0].order)
    if dead.flaw is Flaw.DISCARDED_ANSWER:
        return _may_be_asked_for_its_run(dead, test)
    return dead.flaw is Flaw.DISCARDED_COMPARISON and (_is_only_shown(dead, test) or _tries_each_operator(dead, test))


def _calls_an_assertion(dead: Check) -> bool:
    return dead.anchor is not None and intent.leads_with_a_check(dotted(dead.anchor.node).rpartition(".")[2])


def _tries_each_operator(dead: Check, test: TestFacts) -> bool:
    """`a < b; a > b`, or `a == 1` and then `1 == a`, is there to run the operators."""
    others = (one.site for one in test.checks if one.flaw is dead.flaw and one.site.shape != dead.site.shape)
    operands = set(map(shape, dead.site.node.children()))
    return test.idioms.overloads_operators and any(set(map(shape, one.node.children())) == operands for one in others)


def _is_true_on_purpose(idle: Check, test: TestFacts) -> bool:
    takes_any_size = idle.certainty is Certainty.NEVER_NEGATIVE and intent.COPES.within(test.title)
    return takes_any_size or intent.tries_its_types(test) or _only_has_to_get_through(idle) or _is_then_used(idle, test)


def _is_the_cause(dead: Check, test: TestFacts) -> bool:
    call = body_call_behind(dead.subject, test) if type(dead.subject) is Result else None
    return call is not None and dead.flaw_site is not None and dead.flaw_site.holds(call.site)


def _only_has_to_get_through(idle: Check) -> bool:
    """`str(x) is not None` runs the product's code for it. An error's text has none."""
    is_there = idle.certainty is Certainty.NEVER_NULL and idle.relation is Relation.NULL
    return is_there and not any(one.sort in _ERRORS for one in ancestry(idle.subject, limit=6))


def _is_then_used(idle: Check, test: TestFacts) -> bool:
    """A later step acts on what the query found, and throws if that is null."""
    later = (call for call in test.body_calls if call.order > idle.order and "?." not in call.site.text)
    used = (value for call in later for value in (*call.given, *chain(call.callee)))
    written_to = (write.holder for write in test.writes if write.order > idle.order)
    return idle.certainty is Certainty.NULL_IS_DEFINED and idle.subject in (*used, *written_to)


def _may_be_asked_for_its_run(dead: Check, test: TestFacts) -> bool:
    """A function that is given nothing answers about the machine, so a test cannot know what to expect."""
    asked = dead.subject
    takes_nothing = type(asked) is Result and type(asked.callee) is Own and not asked.args and not asked.keywords
    is_stated = _is_only_shown(dead, test) or intent.denies_errors_of(dead.site.line, test)
    return is_stated or takes_nothing or intent.is_for_a_type_checker(test)


def _is_in_a_spare_helper(dead: Check) -> bool:
    """The function is there for the value that it gives, or expects nothing of its own."""
    function = dead.flaw_site.node.children()[-1] if dead.flaw_site else None
    if type(function) is not Function:
        return False
    only_compares = len(dead.values) > 1 and all(type(value) is Unknown for value in dead.values)
    return only_compares or (len(function.body) > 1 and type(function.body[-1]) is Return)


def _may_be_forced(dead: Check, test: TestFacts) -> bool:
    """An earlier check may have shown that it throws, or a later one need what another handler recorded."""
    if any(check.relation is Relation.RAISES and check.order < dead.order for check in test.real_checks):
        return True
    return test.has(Trait.RECORDS_ERRORS) and any(check.order > dead.order for check in test.real_checks)


def _guards_a_stronger_check(dead: Check, test: TestFacts) -> bool:
    """The next check fails in the very case that this one was for, so nothing is lost."""
    if any(check.site.node is dead.site.node and not check.negated for check in test.real_checks):
        if dead.certainty in (Certainty.SELF, Certainty.NEVER_NEGATIVE):  # `a.b == a.b == 1`, `0 <= len(a) <= 2`
            return True
    elif dead.certainty is Certainty.SELF:
        return False
    following = next((check for check in test.real_checks if check.order > dead.order), None)
    if following is None or following.negated or (dead.expected and dead.certainty is not Certainty.ASKS_NOTHING):
        return False
    if is_computed_by(dead.subject, Operator.TYPE_OF):
        return any(link.path == dead.subject.parts()[0].path for link in chain(following.subject))
    if dead.flaw is Flaw.NO_MATCHER:  # reading a member throws where the value is missing
        return type(following.subject) is Member and following.subject.base is dead.subject
    return dead.flaw is None and dead.subject in ancestry(*following.values, limit=20)


def _is_only_shown(dead: Check, test: TestFacts) -> bool:
    """A benchmark times a comparison, a type checker rejects one, and an example states its answer in a comment."""
    remarks = dict(test.comments)
    above, beside = remarks.get(dead.site.line - 1, ""), remarks.get(dead.site.end_line, "")
    return (
        intent.REJECTED_BY_TYPES.within(above)
        or intent.AN_ANSWER.within(beside)
        or intent.BENCHMARK.stated(test, suite=True)
    )


def _is_true_by_mistake(dead: Check, test: TestFacts, context: Context) -> bool:
    if dead.certainty is None or dead.certainty in _DELIBERATE or not dead.direct or dead.flaw is not None:
        return False
    is_reported = tautology.applies(test, context) and not tautology.RULE.tolerates.obstacles(test)
    return tautology.always_true(dead, test, context) and not is_reported


def _explain(dead: Check, flaw: Flaw, test: TestFacts) -> Prose:
    cause = dead.flaw_site or dead.site
    if flaw is Flaw.NOT_AWAITED:
        return say(
            f"Nothing waits for {{}} on line {cause.line}, so the test can end before it checks anything. Await it.",
            cause.text,
        )
    why = (dead.misuse or _WHY[flaw]).replace("{line}", str(cause.line))
    quoted = dead.matcher if flaw in (Flaw.NOT_CALLED, Flaw.MISSPELT) else dead.site.text
    return join([say("The check on"), place(test, dead.site), say(why, *[quoted] * why.count("{}"))])


RULE = Rule(
    "dead-assertion", Axis.HONESTY, "a check here does not count", _check, ALL_UNFOLLOWED_CODE, cannot_fail=True
)
