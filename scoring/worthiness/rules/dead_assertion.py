"""A check that was meant to count does not."""

from collections.abc import Iterator

from scoring.facts.events import Certainty, Check, Flaw, Phase
from scoring.facts.tests import TestFacts, Trait
from scoring.report import Axis, Finding
from scoring.report.prose import Prose, join, say
from scoring.worthiness.excuses import is_as_meant, may_do_no_harm
from scoring.worthiness.leftovers import idle_mock, unused_expectation
from scoring.worthiness.missed_patch import missed_patch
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
        if dead.phase is not Phase.BODY or dead.anchor is None or dead.incidental or is_as_meant(dead, test):
            continue
        cause = dead.flaw_site or dead.site
        is_filler = dead.certainty is Certainty.LITERALS and (dead.flaw is not Flaw.ONLY_IN_CATCH or test.live_checks)
        if dead.flaw is not None and not is_filler:
            at = cause if dead.flaw is Flaw.NOT_AWAITED else dead
            is_a_helpers = dead.flaw in (Flaw.NO_MATCHER, Flaw.NOT_CALLED) and not dead.direct
            shared = f"{dead.site.file} {dead.site.line} checks nothing" if is_a_helpers else None  # one repair
            made = finding(test, at, _explain(dead, dead.flaw, test), fix=dead.fix, cause=shared)
            found.setdefault((dead.flaw.name, cause.line), advised_if(may_do_no_harm(dead, test), made))
        elif _is_true_by_mistake(dead, test, context):
            what, instead = tautology.explain(dead, test)
            reason = join([what, say(", so it cannot fail. "), instead], "")
            made = finding(test, dead, reason)
            found.setdefault((dead.certainty, dead.site.line), advised_if(may_do_no_harm(dead, test), made))
    return found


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
