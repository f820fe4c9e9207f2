"""The assertions of JUnit, TestNG and Hamcrest, and what Java's other assertion libraries share with them."""

from collections.abc import Sequence

from scoring.facts.events import Certainty, Check, Flaw, Relation
from scoring.facts.origin import AS_DATA, DEPENDENCY, REAL, UNKNOWN
from scoring.facts.site import Site
from scoring.facts.switches import Switch, Turn
from scoring.facts.tests import Trait
from scoring.facts.values import (
    Computed,
    Literal,
    Member,
    Mock,
    Own,
    Result,
    Unknown,
    Value,
    constant,
    string_of,
)
from scoring.languages.java.classes import PRIMITIVES
from scoring.languages.java.packages import JDK
from scoring.languages.typed import paraphrases
from scoring.languages.typed.assertions import (
    Size,
    assert_that,
    claim_of,
    one_of,
    run_expecting_error,
)
from scoring.languages.typed.objects import class_of, declared_types
from scoring.repository.storage import storage
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import arguments_of, holds, last_name, name_of, string_in
from scoring.tracing import naming
from scoring.tracing.calls import foreign
from scoring.tracing.checks import opaque_check
from scoring.tracing.claims import NO_VALUE, Claim, Matcher, matchers
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import ANY_DEPENDENCY, TOP, UNPLACED, Library
from scoring.tracing.members import length
from scoring.tracing.values import NOTHING, Closure, Instance, Invocation

JUNIT_4 = ("org.junit", "junit.framework")
_JUNIT = "org.junit org.junit.* junit.* org.testng org.testng.*"
_PLAIN_TYPES = (*PRIMITIVES, "String", "Integer", "Long", "Boolean", "Double", "BigDecimal", "UUID")
_SAYS_EMPTY = {"isEmpty": True, "isPresent": False}
_ASSERTIONS = matchers(
    {
        "True": Matcher(Relation.TRUTHY),
        "False": Matcher(Relation.TRUTHY, negated=True),
        "Null": Matcher(Relation.SAME, implied=None),
        "NotNull": Matcher(Relation.SAME, negated=True, implied=None),
        "Equals ArrayEquals IterableEquals": Matcher(Relation.EQUAL),
        "NotEquals": Matcher(Relation.EQUAL, negated=True),
        "Same": Matcher(Relation.SAME),
        "NotSame": Matcher(Relation.SAME, negated=True),
        "InstanceOf": Matcher(Relation.INSTANCE),
    },
    prefix="assert",
)
_HAMCREST = matchers(
    {
        "is equalTo closeTo": Matcher(Relation.EQUAL),
        "sameInstance theInstance": Matcher(Relation.SAME),
        "nullValue": Matcher(Relation.SAME, implied=None),
        "notNullValue": Matcher(Relation.SAME, negated=True, implied=None),
        "hasSize": Matcher(Relation.EQUAL, implied=Size()),
        "empty": Matcher(Relation.EQUAL, implied=Size(0)),
        "containsString": Matcher(Relation.CONTAINS),
        "instanceOf isA": Matcher(Relation.INSTANCE),
        "greaterThan": Matcher(Relation.ABOVE),
        "greaterThanOrEqualTo": Matcher(Relation.AT_LEAST),
        "lessThan": Matcher(Relation.BELOW),
        "lessThanOrEqualTo": Matcher(Relation.AT_MOST),
    }
)
_PARAPHRASES: dict[str, paraphrases.Paraphrase] = {
    "contains": paraphrases.in_order,
    "containsInAnyOrder": paraphrases.in_any_order,
    "endsWith": paraphrases.ending_with,
    "hasEntry": paraphrases.entry,
    "startsWith": paraphrases.starting_with,
    **dict.fromkeys(("hasItem", "hasItems", "hasKey"), paraphrases.among_others),
}

library = Library(_JUNIT)
library.inert(of=f"{_JUNIT} org.hamcrest org.hamcrest.*")
by_name = Library(ANY_DEPENDENCY)


def claim(it: Interpreter, made: Claim, node: Node, word: str) -> list[Check]:
    if made.relation is Relation.EQUAL and not made.negated and _is_no_mocks_answer(made):
        made.subject.origin |= UNKNOWN
    checks = assert_that(it, _plainly(made), node, word, PRIMITIVES)
    for noted in checks:
        if noted.certainty and _can_fail_after_all(it, noted, made):
            noted.certainty = None
        elif noted.relation is Relation.NULL and noted.negated and noted.certainty is None:
            _note_presence(noted)
    return checks


def _is_no_mocks_answer(made: Claim) -> bool:
    """A method that was told nothing gives a zero or a null, unless it is final and so runs for real."""
    method = made.subject.callee if type(made.subject) is Result else None
    is_untold = type(method) is Mock and method.returns is None
    return is_untold and any(type(one) is Literal and one.value for one in made.expected)


def _can_fail_after_all(it: Interpreter, noted: Check, made: Claim) -> bool:
    subject = noted.subject
    if noted.certainty is Certainty.NEVER_NEGATIVE:  # a field that is named `size` may hold -1
        getter = subject.callee.definition if type(subject) is Result else None
        return getter is not None and storage(getter).returns_field is not None
    if noted.certainty is not Certainty.SELF:
        return False
    names = {name_of(made.subject_node), name_of(made.expected_node)}
    if len(names) == 2 and not all(map(it.scope.holder, names)):  # `before = field; run(); assertSame(before, field)`
        return True
    return noted.relation is Relation.EQUAL and ("Comparing" in noted.matcher or _may_define_equals(it, subject))


def _plainly(made: Claim) -> Claim:
    """`assertFalse(stops.isEmpty())` is about a size."""
    asked, wanted = made.subject, made.expected[0] if len(made.expected) == 1 else None
    if made.relation is not Relation.EQUAL or not asked.origin & REAL:
        return made
    method, answer = asked.callee if type(asked) is Result else None, wanted and constant(wanted)
    if type(method) is not Member or method.name not in _SAYS_EMPTY or method.definition or type(answer) is not bool:
        return made
    is_empty = (answer == _SAYS_EMPTY[method.name]) != made.negated
    return Claim(Relation.EQUAL if is_empty else Relation.ABOVE, length(method.base), (Literal(0),))


def _note_presence(noted: Check) -> None:
    subject = noted.subject
    if type(subject) is Mock and subject.parent is None:
        noted.certainty = Certainty.WRITTEN
    elif (
        type(subject) is Result and subject.order and type(subject.callee) is Own and subject.callee.definition.is_class
    ):
        noted.incidental = True  # `new` gives no null, so this only marks that the constructor got through


def _may_define_equals(it: Interpreter, value: Value) -> bool:
    """Then a comparison with itself runs the project's code."""
    if not value.origin & REAL or type(value) is Computed:
        return type(value) is Instance or bool(value.origin & REAL)
    source = value.callee.definition if type(value) is Result else value.definition
    if source is not None and (types := declared_types(source)) and all(one in _PLAIN_TYPES for one in types):
        return False
    cls = class_of(it.repository, value)
    return cls is None or bool(it.repository.bases(cls)) or "equals" in cls.members


def _without_message(call: Invocation, count: int) -> list[int] | None:
    """The positions of the values, and then of a tolerance. None where a message cannot be told from one."""
    args, places = call.args, list(range(len(call.args)))
    if len(args) <= count:
        return places if len(args) == count else None
    if call.callee.package not in JUNIT_4 and not call.callee.path.startswith("org.testng.AssertJUnit"):
        return places[: count + (count == 2 and type(constant(args[count])) in (int, float))]
    if count == 1 or len(args) == 4 or string_of(args[0]) is not None:
        return places[1:]
    return places if type(constant(args[-1])) is float and type(constant(args[0])) in (int, float) else None


@library.function(" ".join(_ASSERTIONS))
def assert_statically(it: Interpreter, call: Invocation) -> Value:
    name, args = call.callee.name, call.args
    matcher = _ASSERTIONS[name]
    count = 1 if matcher.relation is Relation.TRUTHY or matcher.implied is not NO_VALUE else 2
    places = _without_message(call, count)
    if places is None:
        opaque_check(it, Relation.OTHER, args[::-1] or [call.spread or Unknown()], call.node, name)
        return NOTHING
    if count == 2 and not call.callee.path.startswith(("org.testng.Assert.", "org.testng.asserts")):
        places[:2] = places[1], places[0]  # the expected value comes first
    subject, *others = places
    given, written = [args[at] for at in others], call.node_of(others[0]) if others else None
    for noted in claim(it, claim_of(matcher, args[subject], call.node_of(subject), given, written), call.node, name):
        if name == "assertNotNull" and len(args) == 2 and _is_a_message(it, call, subject):
            noted.certainty = None
            noted.spoil_by_misuse("has its arguments the wrong way round, so {} only checks its message. Swap them.")
    return args[subject] if name == "assertInstanceOf" else NOTHING


def _is_a_message(it: Interpreter, call: Invocation, at: int) -> bool:
    """A helper's variable may hold a text for this test only."""
    is_written_so = type(call.node_of(at)) is not n.Name or it.in_test(call.node)
    return bool(is_written_so and string_of(call.args[at]) and call.args[1 - at].origin & REAL)


@library.function("fail failBecause* shouldHaveThrown", of=f"{_JUNIT} org.assertj.*")
@library.function("fail", on=TOP, of=UNPLACED)  # of a base that was not found
def _fail(it: Interpreter, call: Invocation) -> Value:
    opaque_check(it, Relation.FAILS, call.args, call.node, "fail")
    return NOTHING


def thrown_by(it: Interpreter, code: Value, expected: Sequence[Value], node: Node) -> Value:
    before = len(it.log.checks)
    thrown = run_expecting_error(it, code, node)
    if type(code) is Closure and expected:
        spoil_after_the_throw(it, code.function, it.log.checks[before:], expected[0])
    return thrown


def spoil_after_the_throw(it: Interpreter, function: n.Function, checks: Sequence[Check], error: Value) -> None:
    """The checks that follow the last call which could throw that error."""
    may_be_a_checks = naming.is_a_failure(error.name) or error.name.startswith(("NullPointer", "Throwable", "Error"))
    is_known = any(noted.relation is Relation.FAILS for noted in checks)  # that the end is not to be reached
    if may_be_a_checks or is_known or it.log.gaps or error.package not in (JDK, None):
        return
    thrower = _last_that_may_throw(it, function)
    later = [statement for statement in function.body if thrower and statement.start >= thrower.node.end]
    checked = {noted.site.node for noted in checks}
    if any(holds(one, n.Cast) or holds(one, n.Loop) or holds(one, n.Index) for one in later if one not in checked):
        return  # these throw without a call
    for noted in checks:
        if noted.site.node in later and noted.relation is not Relation.NULL and noted.certainty is None:
            noted.incidental = False
            noted.spoil(Flaw.AFTER_RAISE, thrower)


def _last_that_may_throw(it: Interpreter, function: n.Function) -> Site | None:
    """None where that call lies in a helper."""
    for made in reversed(it.log.calls):
        is_of_a_test_library = not made.callee.origin & REAL and (made.callee.package or "").startswith("org.")
        if made.anchor and function.start <= made.anchor.node.start < function.end and not is_of_a_test_library:
            return made.site if made.anchor is made.site else None
    return None


@library.function("assertThrows assertThrowsExactly expectThrows")
def _throws(it: Interpreter, call: Invocation) -> Value | None:
    args = call.args[1:] if string_of(call.argument(0)) is not None else call.args
    if not args:
        return None
    expected = args[:1] if args[1:] else []
    before = len(it.log.checks)
    thrown = thrown_by(it, args[len(expected)], expected, call.node)
    noted = it.note_check(Relation.RAISES, thrown, expected, call.node, call.callee.name)
    if expected and _only_throws(args[1], expected[0]):
        del it.log.checks[before:-1]
        noted.certainty = Certainty.WRITTEN
    return thrown


def _only_throws(code: Value, error: Value) -> bool:
    body = code.function.body if type(code) is Closure else []
    made = body[0].value if len(body) == 1 and type(body[0]) is n.Raise else None
    return (
        type(made) is n.Call
        and made.is_new
        and last_name(made.callee) == error.name
        and all(map(string_in, made.arguments))
    )


@library.function("assertDoesNotThrow assertTimeout assertTimeoutPreemptively")
def _gets_through(it: Interpreter, call: Invocation) -> Value:
    code = call.argument(int(call.callee.name != "assertDoesNotThrow")) or Unknown()
    result = it.apply(Invocation(code, [], {}, call.node))
    thrown = Unknown("thrown", it.log.origin & AS_DATA | DEPENDENCY)
    it.note_check(Relation.RAISES, thrown, (), call.node, call.callee.name).negated = True
    return result


@library.function("assertAll")
def _all(it: Interpreter, call: Invocation) -> Value | None:
    groups = [one for one in call.args if string_of(one) is None]
    if not groups or not all(type(one) is Closure for one in groups):
        return None
    for group in groups:
        it.apply(Invocation(group, [], {}, call.node))
    return NOTHING


@library.function("expect expectMessage expectCause", on="*ExpectedException*")
def _expected_exception(it: Interpreter, call: Invocation) -> Value:
    it.note_check(Relation.RAISES, it.touch(Unknown("thrown")), call.args, call.node, call.callee.name)
    it.at.expecting_error = 1
    return NOTHING


@library.function("assumeTrue assumeFalse abort")
def _assume(it: Interpreter, call: Invocation) -> Value:
    at = len(call.args) - 1 if call.callee.package in JUNIT_4 else 0
    name, is_reached = call.callee.name, not it.at.uncertainty and not it.at.guards
    condition = call.node_of(at) if name != "abort" and call.args else None
    it.log.switches += (Switch(Turn.SKIP, it.site(call.node), condition, name == "assumeTrue", is_reached),)
    if is_reached and (condition is None or constant(call.args[at]) is (name == "assumeFalse")):
        it.log.traits.add(Trait.SKIPPED)
    return NOTHING


@library.function("assertThat checkThat", of=f"{_JUNIT} org.hamcrest org.assertj.*")
def _hamcrest(it: Interpreter, call: Invocation) -> Value | None:
    if len(call.args) < 2:
        return None
    subject, matcher, written, negated = call.args[-2], call.args[-1], call.nodes[-1] if call.nodes else None, False
    at = call.node_of(len(call.args) - 2)
    while _is_matcher(matcher, "is", "not") and _is_matcher(matcher.parts()[-1]) and arguments_of(written):
        matcher, written, negated = matcher.parts()[-1], arguments_of(written)[0], negated != (matcher.name == "not()")
    claims = _claims_of(matcher, written, Claim(Relation.OTHER, subject, (), negated, at))
    for made in claims:
        claim(it, made, call.node, "assertThat")
    if not claims:
        it.escape_all(call.args, subject.origin)
        it.note_check(Relation.OTHER, subject, (matcher,), call.node, "assertThat").negated = negated
    return NOTHING


def _claims_of(matcher: Value, written: Node | None, about: Claim) -> list[Claim]:
    """Empty for a matcher that is not understood."""
    subject, negated, at = about.subject, about.negated, about.subject_node
    if (options := options_of(matcher))[1:]:
        return [one_of(subject, options, negated, at)]
    if type(matcher) is not Result or not _is_matcher(matcher) or any(map(_is_matcher, matcher.args)):
        return []
    if known := _HAMCREST.get(matcher.callee.name):
        known = known._replace(negated=known.negated != negated)
        return [claim_of(known, subject, at, matcher.args, next(iter(arguments_of(written)), None))]
    paraphrase = _PARAPHRASES.get(matcher.callee.name)
    return paraphrase(subject, matcher.args) if paraphrase and not negated else []


def options_of(matcher: Value) -> list[Value]:
    """The values that a matcher accepts, where it spells them out."""
    if type(matcher) is not Result or not _is_matcher(matcher, "is", "equalTo", "anyOf", "oneOf", "isOneOf"):
        return [matcher] if type(matcher) is Literal else []
    found = list(map(options_of, matcher.args))
    return [one for listed in found for one in listed] if all(found) else []


def _is_matcher(value: Value, *names: str) -> bool:
    is_made = type(value) is Result and (value.package or "").startswith("org.hamcrest")
    return is_made and (not names or value.name[:-2] in names)


@by_name.function("assert* verify* expect* andExpect* should* checkThat checkSucceeds addError failWith*")
def _any_assertion(it: Interpreter, call: Invocation) -> Value | None:
    """Of a library without a model."""
    if call.callee.package == JDK:
        return None
    result = foreign(it, call, trusted=True)
    subject = result if result.origin & REAL else Value(result.origin | it.log.origin & REAL)
    it.note_check(
        Relation.OTHER, subject, [one for one in call.args if type(one) is Literal], call.node, call.callee.name
    )
    return result
