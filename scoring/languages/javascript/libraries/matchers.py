"""What the matchers of Jest, Vitest, Chai and `assert` claim."""

import re

from scoring.facts.events import Certainty, Check, Relation
from scoring.facts.origin import CALLABLE, DEPENDENCY
from scoring.facts.values import Literal, Result, constant
from scoring.repository.results import plain_function
from scoring.syntax.nodes import UNDEFINED, Call, Function, Mapping, Member, Node, Return, Sequence
from scoring.syntax.operators import Operator
from scoring.syntax.queries import arguments_of, dotted
from scoring.tracing.checks import check, note_likeness
from scoring.tracing.claims import NO_VALUE, Claim, Matcher, matchers
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.values import Closure, Invocation, computed

MATCHERS = matchers(
    {
        "toBe equal equals eq strictEqual": Matcher(Relation.SAME),
        "notEqual notStrictEqual": Matcher(Relation.SAME, negated=True),
        "toEqual toStrictEqual eql eqls deepEqual deepStrictEqual": Matcher(Relation.EQUAL),
        "notDeepEqual notDeepStrictEqual": Matcher(Relation.EQUAL, negated=True),
        "toBeTruthy ok isOk": Matcher(Relation.TRUTHY),
        "toBeFalsy notOk isNotOk ifError": Matcher(Relation.TRUTHY, negated=True),
        "true isTrue toBeTrue": Matcher(Relation.SAME, implied=True),
        "false isFalse toBeFalse": Matcher(Relation.SAME, implied=False),
        "toBeNull null isNull": Matcher(Relation.NULL),
        "exist exists isNotNull": Matcher(Relation.NULL, negated=True),
        "toBeDefined isDefined": Matcher(Relation.DEFINED),
        "toBeUndefined undefined isUndefined": Matcher(Relation.SAME, implied=UNDEFINED),
        "toContain toContainEqual include includes contain contains": Matcher(Relation.CONTAINS),
        "toBeOneOf oneOf": Matcher(Relation.WITHIN),
        "toMatch match matches": Matcher(Relation.MATCHES),
        "toBeGreaterThan above gt greaterThan isAbove": Matcher(Relation.ABOVE),
        "toBeGreaterThanOrEqual least gte isAtLeast": Matcher(Relation.AT_LEAST),
        "toBeLessThan below lt lessThan isBelow": Matcher(Relation.BELOW),
        "toBeLessThanOrEqual most lte isAtMost": Matcher(Relation.AT_MOST),
        "toBeInstanceOf instanceOf instanceof": Matcher(Relation.INSTANCE),
        "toHaveProperty property": Matcher(Relation.HAS_MEMBER),
        "toThrow toThrowError throw throws rejects rejectedWith": Matcher(Relation.RAISES),
        "doesNotThrow doesNotReject": Matcher(Relation.RAISES, negated=True),
        "notCalled": Matcher(Relation.CALLED, negated=True),
    }
)
_ABOUT_CALLS = re.compile(r"(toHaveBeen|toBe|last|nth)(Last|Nth)?Called|called|callCount")
_OF_A_TYPE = re.compile(r"(?:is|toBe)(String|Number|Boolean|Function|Object|Array)|typeOf|toBeTypeOf")
_TAKES_ONE = (Relation.SAME, Relation.EQUAL, Relation.CONTAINS)
_LIKENESSES = ("toBeCloseTo", "toMatchObject", "closeTo")
_NEVER_THROWS = "is given an async function, which never throws: it rejects. Await the call instead."
_POSITIONS = ("indexOf", "lastIndexOf", "findIndex")
_NOT_FOUND_IS_TRUE = "takes a position for an answer: it is -1 where nothing is found, and -1 is true. Compare it."
_ASKS_A_SPY = re.compile(r"(always|never)?[cC]alled(Once)?(With(Exactly|Match|New)?|Before|After|On)")
_QUESTION_NOT_ASKED = "names a method of the spy without calling it, and a function is always true. Call it."
_RETRIES = "toPass"


def by_name(claim: Claim, name: str, deep: bool = False) -> Claim:
    _, subject, expected, negated, subject_node, expected_node = claim
    if matcher := MATCHERS.get(name):
        if matcher.implied is not NO_VALUE:
            expected, expected_node = (Literal(matcher.implied),), None
        elif matcher.relation in _TAKES_ONE:
            expected = expected[:1]
        relation = Relation.EQUAL if deep and matcher.relation is Relation.SAME else matcher.relation
        return Claim(relation, subject, expected, negated != matcher.negated, subject_node, expected_node)
    if typed := _OF_A_TYPE.fullmatch(name):
        wanted = (Literal(typed[1].lower()),) if typed[1] else expected[:1]
        return Claim(Relation.EQUAL, computed(Operator.TYPE_OF, subject), wanted, negated, subject_node, expected_node)
    if _ABOUT_CALLS.match(name):
        never = name.endswith(("Times", "Count")) and 0 in map(constant, expected)
        return Claim(Relation.CALLED, subject, expected, negated != never, subject_node, expected_node)
    return claim._replace(relation=Relation.SNAPSHOT) if "Snapshot" in name or "Screenshot" in name else claim


def record(it: Interpreter, claim: Claim, call: Invocation, name: str) -> list[Check]:
    """Notes the claim, and calls the functions that its matcher would."""
    misuse, before = _misuse(claim, name, call.callee.package), len(it.log.calls)
    if claim.relation is Relation.RAISES or name == _RETRIES or name.startswith("toThrow"):
        claim = _after_calling_subject(it, claim, name)
        if claim.negated and "Reject" not in name and _only_starts_a_promise(it, claim, before):
            misuse = misuse or _NEVER_THROWS
    for value in call.args:
        if (
            value.origin & CALLABLE
            and type(value) is not Result
            and claim.relation in (Relation.OTHER, Relation.RAISES)
        ):
            it.escape(value, claim.subject.origin)
    checks = check(it, claim, call.node, name)
    if name in _LIKENESSES:
        note_likeness(it, checks[0], claim.subject_node, claim.expected_node)
    if not claim.negated and _asks_for_no_part(name, claim.expected_node):
        checks[0].certainty = Certainty.ASKS_NOTHING
    for noted in checks:
        if why := misuse or _taken_for_an_answer(noted):
            noted.spoil_by_misuse(why)
    return checks


def _taken_for_an_answer(noted: Check) -> str:
    """It asks for the truth of something that is true where the answer is no."""
    subject, written = noted.subject, noted.subject_site and noted.subject_site.node
    if noted.relation is not Relation.TRUTHY or noted.negated:
        return ""
    if type(written) is Call and type(subject) is Result and subject.callee.definition is None:
        return _NOT_FOUND_IS_TRUE if subject.callee.name in _POSITIONS and subject.origin else ""
    return _QUESTION_NOT_ASKED if type(written) is Member and _ASKS_A_SPY.fullmatch(written.name) else ""


def _asks_for_no_part(name: str, wanted: Node | None) -> bool:
    if type(wanted) is Mapping:
        return name == "toMatchObject" and not wanted.entries
    given = arguments_of(wanted)
    is_empty = len(given) == 1 and isinstance(given[0], Sequence | Mapping) and not given[0].children()
    return is_empty and wanted is not None and dotted(wanted) in ("expect.arrayContaining", "expect.objectContaining")


def _misuse(claim: Claim, name: str, package: str | None) -> str:
    subject = claim.subject
    if not claim.negated:
        return ""
    is_by_identity = name in ("toBe", "notStrictEqual") or (package == "chai" and claim.relation is Relation.SAME)
    is_by_identity = is_by_identity or (name == "toContain" and package in ("vitest", "@jest/globals"))
    if is_by_identity and isinstance(claim.expected_node, Mapping | Sequence):
        return "compares by identity with an object that is made on the spot, so it always holds. Compare deeply."
    if name in ("toThrow", "toThrowError") and type(claim.subject_node) is Function and type(subject) is Closure:
        return _NEVER_THROWS if subject.function.is_async else ""
    return ""


def _only_starts_a_promise(it: Interpreter, claim: Claim, before: int) -> bool:
    """`() => save(row)`, of an async function of the product's."""
    calls, written = it.log.calls[before:], claim.subject_node
    function = plain_function(calls[0].definition) if len(calls) == 1 else None
    is_all = type(written) is Function and [type(node) for node in written.body] == [Return]
    return is_all and function is not None and function.is_async


def _after_calling_subject(it: Interpreter, claim: Claim, name: str) -> Claim:
    before = len(it.log.checks)
    it.at.expecting_error += 1
    came_back = it.escape(claim.subject, DEPENDENCY)
    it.at.expecting_error -= 1
    for inner in () if name == _RETRIES else it.log.checks[before:]:
        inner.incidental = True
    raised = computed(Operator.OTHER, claim.subject, origin=came_back | it.log.origin)
    return claim._replace(relation=Relation.OTHER if name == _RETRIES else Relation.RAISES, subject=raised)
