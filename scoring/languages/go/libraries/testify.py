"""testify's `assert`, `require` and `suite`."""

import re

from scoring.facts.events import Certainty, Relation
from scoring.facts.origin import AS_DATA, DEPENDENCY, UNKNOWN, WRITTEN
from scoring.facts.values import Collection, External, Literal, Mock, Own, Value, origin_of
from scoring.languages.go.claims import claim
from scoring.languages.go.libraries.testing import Reporter, fail, poll, run_subtest
from scoring.languages.typed.assertions import Played, Size, claim_of, run_expecting_error
from scoring.languages.typed.guards import drop_idle_guards
from scoring.languages.typed.paraphrases import among_others, in_any_order
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import last_name
from scoring.tracing.checks import opaque_check
from scoring.tracing.claims import NO_VALUE, Claim, Matcher, matchers
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import Library
from scoring.tracing.values import NOTHING, Instance, Invocation, computed

TESTIFY = "github.com/stretchr/testify"
# The expected value comes first in these.
_COMPARISONS = matchers(
    {
        "Equal EqualValues Exactly JSONEq YAMLEq InDelta InEpsilon": Matcher(Relation.EQUAL),
        "NotEqual NotEqualValues": Matcher(Relation.EQUAL, negated=True),
        "Same": Matcher(Relation.SAME),
        "NotSame": Matcher(Relation.SAME, negated=True),
        "Regexp": Matcher(Relation.MATCHES),
        "NotRegexp": Matcher(Relation.MATCHES, negated=True),
    }
)
_ASSERTIONS = _COMPARISONS | matchers(
    {
        "True": Matcher(Relation.TRUTHY),
        "False": Matcher(Relation.TRUTHY, negated=True),
        "Nil NoError": Matcher(Relation.SAME, implied=None),
        "NotNil": Matcher(Relation.SAME, negated=True, implied=None),
        "Zero": Matcher(Relation.EQUAL, implied=0),
        "NotZero": Matcher(Relation.EQUAL, negated=True, implied=0),
        "Empty": Matcher(Relation.EQUAL, implied=Size(0)),
        "NotEmpty": Matcher(Relation.ABOVE, implied=Size(0)),
        "Len": Matcher(Relation.EQUAL, implied=Size()),
        "Contains": Matcher(Relation.CONTAINS),
        "NotContains": Matcher(Relation.CONTAINS, negated=True),
        "Greater": Matcher(Relation.ABOVE),
        "GreaterOrEqual": Matcher(Relation.AT_LEAST),
        "Less": Matcher(Relation.BELOW),
        "LessOrEqual": Matcher(Relation.AT_MOST),
        "Positive": Matcher(Relation.ABOVE, implied=0),
        "Negative": Matcher(Relation.BELOW, implied=0),
        "NotErrorIs": Matcher(Relation.SAME, negated=True),
        "ErrorIs ErrorAs EqualError ErrorContains": Matcher(Relation.RAISES),
    }
)
_REFLEXIVE = ("ErrorIs", "ElementsMatch", "Subset", "EqualExportedValues", "GreaterOrEqual", "LessOrEqual")
_OF_LISTS = {"ElementsMatch": in_any_order, "Subset": among_others}
_POLLING = ("Eventually", "Never", "Condition")
_AN_ERROR = re.compile(r"[Ee]rr[A-Z]|EOF$")

library = Library(f"{TESTIFY}/assert {TESTIFY}/require")
library.inert(of=f"{TESTIFY}/suite")


class Assertions(Played):
    """What `assert.New(t)` gives, and what a suite embeds."""

    def __init__(self, reporter: Value, path: str = "assert") -> None:
        super().__init__(WRITTEN, path, f"{TESTIFY}/assert")
        self.reporter = reporter

    def member(self, it: Interpreter, name: str, node: Node) -> Value | None:
        return self if name in ("Assertions", "Suite") else super().member(it, name, node)

    def invoke(self, it: Interpreter, name: str, call: Invocation) -> Value:
        if name in ("Require", "Assert"):
            return self
        if name in ("T", "SetT", "SetS"):
            return self.reporter
        if name == "Run":
            return run_subtest(it, call, [])
        return _assert(it, name, self.reporter, call)

    def escape(self, it: Interpreter) -> None:
        it.escape(self.reporter, DEPENDENCY)


def built(kind: Value) -> Value | None:
    return Assertions(Reporter(), "suite") if kind.package == f"{TESTIFY}/suite" and kind.name == "Suite" else None


@library.function("New")
def _new(it: Interpreter, call: Invocation) -> Value:
    return Assertions(call.argument(0) or NOTHING)


@library.function("ObjectsAreEqual ObjectsAreEqualValues")
def _are_equal(it: Interpreter, call: Invocation) -> Value:
    return computed(Operator.EQUAL, *call.args, node=call.node)


@library.function("*")
def _function(it: Interpreter, call: Invocation) -> Value | None:
    callee = call.callee
    if type(callee) is not External or callee.path.count(".") != 1:  # a method, as of a field that was set elsewhere
        return None if "AnError" in callee.path else Assertions(Reporter()).invoke(it, callee.name, call)
    rest = Invocation(callee, call.args[1:], {}, call.node, call.spread)
    rest.nodes = call.nodes[1:]
    return _assert(it, callee.name, call.args[0], rest) if call.args else None


def _assert(it: Interpreter, name: str, reporter: Value, call: Invocation) -> Value:
    before = len(it.log.checks)
    _note(it, name[:-1] if name.endswith("f") else name, call)
    if isinstance(reporter, Instance | Mock) or (type(reporter) is Reporter and not reporter.is_heard):
        it.escape(reporter, UNKNOWN)
        is_lost = type(reporter) is Reporter and _nobody_asks(it, call.node)
        for noted in it.log.checks[before:]:
            noted.incidental = not is_lost
            noted.spoil_by_misuse("reports to a T that the test made itself, and that no runner reads. Give it t.")
    return Value(origin_of(call.args) & AS_DATA)


def _nobody_asks(it: Interpreter, node: Node) -> bool:
    """Neither for the assertion's answer, nor whether its T has failed."""
    if not it.in_test(node) or not it.at.frames:
        return False
    function, data = it.at.frames[0].function, it.scope.module.source.data
    return node in it.at.frames[-1].function.body and data.find(b".Failed(", function.start, function.end) < 0


def _note(it: Interpreter, name: str, call: Invocation) -> None:
    args, node = call.args, call.node
    if name in ("Fail", "FailNow"):
        fail(it, call)
    elif not args or (call.spread is not None and not args[1:]):
        opaque_check(it, Relation.OTHER, [*args, *filter(None, [call.spread])], node, name)
    elif name in _REFLEXIVE and args[1:] and args[0] is args[1]:
        claim(it, Claim(Relation.EQUAL, args[0], args[1:2], False, call.node_of(0), call.node_of(1)), node, name)
    elif name in _ASSERTIONS:
        _compare(it, name, call)
    elif plainer := _paraphrased(name, args):
        for made in plainer:
            claim(it, made, node, name)
    elif name == "Error":
        noted = it.note_check(Relation.RAISES, args[0], (), node, name)
        noted.certainty = Certainty.WRITTEN if args[0].path in ("errors.New()", "fmt.Errorf()") else None
        drop_idle_guards(noted)
        _note_error_as_message(it, call)
    elif name.startswith("Panics"):
        given = args[:1] if name != "Panics" and args[1:] else []
        it.note_check(Relation.RAISES, run_expecting_error(it, args[len(given)], node), given, node, name)
    elif name == "EventuallyWithT":
        poll(it, args[0], node)
    elif name in (*_POLLING, "NotPanics"):
        it.note_check(Relation.OTHER, Value(poll(it, args[0], node) | it.log.origin & AS_DATA), (), node, name)
    else:
        it.escape_all(args, DEPENDENCY)
        opaque_check(it, Relation.OTHER, [one for one in args if not _is_message(one, args)], node, name)


def _paraphrased(name: str, args: list[Value]) -> list[Claim]:
    """A comparison of lists, one of which the test spells out."""
    if name not in _OF_LISTS or not args[1:]:
        return []
    subject, items = args[:2] if type(args[1]) is Collection or name == "Subset" else args[1::-1]
    is_spelt_out = type(items) is Collection and items.is_as_written and not items.is_map
    return _OF_LISTS[name](subject, items.parts()) if is_spelt_out and subject.origin else []


def _is_message(value: Value, args: list[Value]) -> bool:
    return value is args[-1] and len(args) > 2 and type(value) is Literal and isinstance(value.value, str)


def _compare(it: Interpreter, name: str, call: Invocation) -> None:
    matcher, args = _ASSERTIONS[name], call.args
    subject, other = (1, 0) if name in _COMPARISONS and args[1:] else (0, 1)
    given = args[other : other + 1] + (args[2:3] if name.startswith("In") else [])
    if name == "ErrorAs":
        it.escape_all(given, args[0].origin)
    has_other = matcher.implied is NO_VALUE or isinstance(matcher.implied, Size)
    made = claim_of(matcher, args[subject], call.node_of(subject), given, call.node_of(other) if has_other else None)
    claim(it, made, call.node, name)


def _note_error_as_message(it: Interpreter, call: Invocation) -> None:
    written = call.node_of(1)
    if len(call.args) != 2 or type(call.args[1]) not in (Own, External) or not _AN_ERROR.match(last_name(written)):
        return
    around, source = it.at.frames[-1].function if it.at.frames else n.Nothing(0, 0), it.scope.module.source
    if source.text(around.start, around.end).count(last_name(written)) == 1:  # or another line may compare it
        noted = it.note_check(Relation.OTHER, call.args[0], (), call.node, "Error")
        noted.spoil_by_misuse("accepts any error: the last value in {} is only the failure message. Use ErrorIs.")
