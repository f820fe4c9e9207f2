"""Every assertion is true whatever the product does."""

from collections.abc import Iterator

from scoring.facts.events import Certainty, Check, Effect, Phase, Relation
from scoring.facts.origin import AS_DATA, PARAMETER, REAL
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Result, ancestry, constant
from scoring.report import Axis, Finding
from scoring.report.prose import Prose, join, say
from scoring.report.scores import Bearing, Reach
from scoring.repository.results import Kind, plain_function, result_kinds
from scoring.syntax import nodes as n
from scoring.syntax.queries import bound_names, declared_names, name_of, walk
from scoring.worthiness import intent
from scoring.worthiness.doubles import tries_its_own_double
from scoring.worthiness.queries import is_smoke_test, to_product
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, finding, place

_WHY = {
    Certainty.LITERALS: ("has only literals in {}", "Assert on what the product returned or did."),
    Certainty.WRITTEN: (
        "checks {}, which the test wrote itself and nothing can have changed",
        "Assert on what the product returned or did.",
    ),
    Certainty.SELF: ("compares {} with itself", "Compare it with the value that you expect."),
    Certainty.TUPLE: (
        "asserts {}, a sequence that is true because it is not empty",
        "Assert the condition itself, with any message outside the brackets.",
    ),
    Certainty.NEVER_NEGATIVE: (
        "checks that {} is not negative, which no length or count is",
        "Assert the number that you expect.",
    ),
    Certainty.ALTERNATIVE: (
        "asserts {}, where one alternative is always true",
        "Spell out each alternative as a full condition.",
    ),
    Certainty.FALLBACK: ("checks that {} is there, which its fallback always is", "Drop the fallback."),
    Certainty.NULL_IS_DEFINED: (
        "checks that {} is defined, but it is null where there is none, and null is defined too",
        "Assert that it is not null, or use a query that throws.",
    ),
    Certainty.PROMISE: ("checks {}, a promise, which exists whatever it settles to", "Await it first."),
    Certainty.LOCATOR: (
        "checks {}, a locator, which exists whether or not the element does",
        "Use a matcher that looks at the page, such as toBeVisible or to_be_visible.",
    ),
    Certainty.GENERATOR: (
        "asserts {}, a generator, which is true whatever it would yield",
        "Assert on what it yields, as with list(), all() or any().",
    ),
    Certainty.UNCALLED: ("asserts {} without calling it, and a function is always true", "Call it."),
    Certainty.TEXT: ("checks {}, a text that is never empty", "Compare it with the text that you expect."),
    Certainty.TYPE_NAME: ("checks {}, and every value has a type", "Compare it with the type that you expect."),
    Certainty.BOOLEAN: ("checks that {} is there, which false is too", "Assert that it is true."),
    Certainty.OPPOSITES: ("asserts {}, whose alternatives leave no case out", "Assert the one that you expect."),
    Certainty.NEVER_NULL: ("checks that {} is there, which it always is", "Assert what it holds."),
    Certainty.WRAPPER: ("checks {}, a wrapper, which is there even when nothing matches", "Assert its exists()."),
    Certainty.STARTS_AS_NULL: (
        "checks that {} is defined, but it starts as null, which is defined too",
        "Assert that the call throws.",
    ),
    Certainty.IN_PLACE: ("compares {}, which works in place and gives None, with another None", "Use sorted()."),
    Certainty.ANSWERS: ("asserts {}, a list, which is true whatever answers it holds", "Use all()."),
    Certainty.NO_CONDITION: ("asserts {}, a text and no condition", "Say what it should equal, or be found in."),
    Certainty.IMPORTED: (
        "checks that {} is there, though a failed import of it is let go",
        "Import it at the top of the file, and assert on what it does.",
    ),
    Certainty.ASKS_NOTHING: ("asks nothing of {} that any value could lack", "Say what it should hold."),
    Certainty.MOCK: ("checks that {} is there, a mock that the test made itself", "Assert how it was called."),
    Certainty.CONTAINER: ("checks that {} is there, which it is whatever was rendered", "Assert what the user sees."),
    Certainty.REORDERED: ("compares {} with itself, since a list is sorted or reversed in place", "Copy it first."),
    Certainty.ELEMENT: ("checks {}, an element that is never rendered", "Render it, and assert what the user sees."),
    Certainty.LIST: ("checks {}, a list, which exists even when it is empty", "Assert its length."),
}


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    if applies(test, context):
        first, *others = test.live_checks
        what, instead = explain(first, test)
        rest = " The other assertions are always true as well." if others else ""
        yield finding(test, first, join([what, say(f", so it passes whatever the product does.{rest} "), instead], ""))


def _only_tries_the_runner(test: TestFacts) -> bool:
    is_idle = not test.body_calls and all(one.certainty is Certainty.LITERALS for one in test.live_checks)
    return is_idle and intent.TRIES_THE_RUNNER.stated(test, suite=True)


def applies(test: TestFacts, context: Context) -> bool:
    checks = test.live_checks
    if not checks or test.real_checks or test.has(Trait.TESTS_FRAMEWORK):
        return False
    may_throw = any(
        one.phase is Phase.BODY and one.incidental and one.relation is Relation.FAILS for one in test.checks
    )
    return not may_throw and all(always_true(one, test, context) for one in checks) and not _is_only_a_marker(test)


def _is_only_a_marker(test: TestFacts) -> bool:
    """The test's point is that it compiles, or that the call gets through."""
    if all(check.certainty is Certainty.CONTAINER for check in test.live_checks):  # as good as a bare render
        return not intent.promises_an_outcome(test) or intent.denies_errors(test)
    is_filler = all(check.certainty is Certainty.LITERALS for check in test.live_checks)
    acts = bool(to_product(test.body_calls))
    is_about_types = is_filler or intent.TYPE_LEVEL.stated(test) or (intent.is_in_a_type_suite(test) and acts)
    is_compiled = test.states_types or (is_filler and test.function is not None and len(test.function.body) > 1)
    if is_about_types and is_compiled and intent.is_for_a_type_checker(test):
        return True
    return is_filler and (test.has(Trait.OVERRIDES) or (acts and intent.denies_errors(test)))


def _may_be_a_marker(test: TestFacts) -> bool:
    """Of a call that has to get through, or of a declaration that has to compile."""
    if intent.TYPE_LEVEL.within(test.title) or (test.states_types and intent.CONFORMS.within(test.title)):
        return True
    if intent.tries_its_types(test):
        return not any(check.origin & AS_DATA for check in test.live_checks)
    if Effect.RENDER in test.effects and intent.forbids_errors(test):
        return True
    has_steps = test.function is not None and len(test.function.body) > 1 and bool(test.origin & REAL)
    acts = has_steps or bool(to_product(test.body_calls)) or intent.tries_an_import(test)
    says_so = acts and intent.SURVIVES.within(test.title)
    return all(map(_only_marks, test.live_checks)) and (says_so or is_smoke_test(test))


def _only_marks(check: Check) -> bool:
    """`assertTrue(true)`, that a null is still null, or that a call gave what its kind of result always is."""
    if check.certainty in (Certainty.NEVER_NEGATIVE, Certainty.CONTAINER):
        return True
    if check.certainty is Certainty.WRITTEN and list(map(constant, check.values)) == [None, None]:
        return True
    is_its_result = type(check.subject) is Result and check.subject.callee.definition is not None
    return check.certainty is Certainty.LITERALS or (check.certainty is Certainty.NEVER_NULL and is_its_result)


def always_true(check: Check, test: TestFacts, context: Context) -> bool:
    """A certainty that is not the very point of the test."""
    if check.certainty is Certainty.PROMISE:
        return not intent.PROMISES.stated(test)
    if check.certainty is Certainty.MOCK and test.reached:  # a class that is final cannot be mocked
        return not intent.A_DOUBLE.within(test.title)
    if check.certainty is not Certainty.SELF:
        return check.certainty is not None
    if test.real_checks and _may_try_its_own_equality(check, test):
        return False
    rows = ancestry(check.subject, limit=12) if check.subject.origin & PARAMETER else [check.subject]
    classes = filter(None, (value.instance_of for value in rows if type(value) is Result))
    has_equality = any(context.project.member(cls, name) for cls in classes for name in test.idioms.equality_methods)
    # `a == a` beside `a != b` is a table of equalities.
    unequal = (other.values for other in test.checks if other.negated and other.relation is Relation.EQUAL)
    return not (
        has_equality or intent.EQUALITY.stated(test, suite=True) or any(check.subject in one for one in unequal)
    )


def _may_try_its_own_equality(check: Check, test: TestFacts) -> bool:
    """Where a class can decide what `==` means: the value's class is not known, and no other variable was meant."""
    subject, written = check.subject, check.subject_site.node if check.subject_site else None
    if not test.idioms.overloads_operators or type(written) is n.Member or test.function is None:
        return False
    if check.relation is Relation.SAME or _replaces_a_parameter(name_of(written), test.function):
        return False
    function = plain_function(subject.callee.definition) if type(subject) is Result else None
    if not subject.origin & REAL or (function and result_kinds(function).isdisjoint((Kind.UNKNOWN, Kind.OBJECT))):
        return False
    name = name_of(written)
    others = set(declared_names(test.function)) - {name}
    return not any(
        one.startswith("expected") or (name and one.rstrip("_0123456789") == name.rstrip("_0123456789"))
        for one in others
    )


def _replaces_a_parameter(name: str, function: n.Function) -> bool:
    """The value that it was given is then the other one that was meant."""
    assigned = (node.target for node in walk(function, into_functions=False) if type(node) is n.Assign)
    return name in bound_names(*function.parameters) and name in bound_names(*assigned)


def explain(check: Check, test: TestFacts) -> tuple[Prose, Prose]:
    """What the check does, and what to do instead."""
    assert check.certainty is not None
    what, instead = _WHY[check.certainty]
    subject = check.subject_site if check.certainty is not Certainty.LITERALS else None
    quoted = subject if subject and check.site.holds(subject) else check.site
    return join([say("The assertion on"), place(test, check.site), say(what, quoted.text)]), say(instead)


RULE = Rule(
    "tautology",
    Axis.HONESTY,
    "this test cannot fail",
    _check,
    OUTSIDE_THE_BODY,
    cannot_fail=True,
    deleted_beside_a_twin=True,
    bearing=Bearing(Reach.ONLY_BY_CALLING),
    only_advises=lambda test: _may_be_a_marker(test) or _only_tries_the_runner(test) or tries_its_own_double(test),
)
