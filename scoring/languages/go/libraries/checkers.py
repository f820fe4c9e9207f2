"""gocheck and quicktest, which both write a check as `c.Assert(got, Checker, want)`."""

from scoring.facts.events import Relation
from scoring.facts.origin import AS_DATA, DEPENDENCY
from scoring.facts.values import External, Result, Value, origin_of
from scoring.languages.go.claims import claim
from scoring.languages.go.libraries.testing import Reporter
from scoring.languages.typed.assertions import Size, claim_of
from scoring.tracing.checks import opaque_check
from scoring.tracing.claims import NO_VALUE, Matcher, matchers
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import Library
from scoring.tracing.values import Invocation

GOCHECK, QUICKTEST = "gopkg.in/check.v1", "github.com/frankban/quicktest"
_CHECKERS = matchers(
    {
        "Equals DeepEquals": Matcher(Relation.EQUAL),
        "IsNil": Matcher(Relation.SAME, implied=None),
        "NotNil IsNotNil": Matcher(Relation.SAME, negated=True, implied=None),
        "IsTrue": Matcher(Relation.TRUTHY),
        "IsFalse": Matcher(Relation.TRUTHY, negated=True),
        "HasLen": Matcher(Relation.EQUAL, implied=Size()),
        "Contains": Matcher(Relation.CONTAINS),
        "ErrorMatches ErrorIs": Matcher(Relation.RAISES),
    }
)

library = Library(QUICKTEST)
library.inert("Commentf Not", of=f"{GOCHECK} {QUICKTEST}")


class Checking(Reporter):
    """Their `C`, which does all that a `T` does."""

    def invoke(self, it: Interpreter, name: str, call: Invocation) -> Value:
        if name in ("Assert", "Check"):
            return _assert(it, call, 0)
        return super().invoke(it, "Name" if name == "TestName" else name, call)


@library.function("New")
def _new(it: Interpreter, call: Invocation) -> Value | None:
    return Checking() if _is_heard(call) else None


@library.function("Assert Check")
def _function(it: Interpreter, call: Invocation) -> Value | None:
    return _assert(it, call, 1) if _is_heard(call) else None


def _is_heard(call: Invocation) -> bool:
    given = call.argument(0)
    return isinstance(given, Reporter) and given.is_heard


def _assert(it: Interpreter, call: Invocation, first: int) -> Value:
    """`first` is the position of the value that is checked."""
    args = [one for one in call.args[first:] if one.name != "Commentf()"]
    if args[1:] and call.spread is None and (matcher := _matcher_of(args[1])):
        wanted = call.node_of(first + 2) if args[2:] and matcher.implied is NO_VALUE else None
        claim(it, claim_of(matcher, args[0], call.node_of(first), args[2:3], wanted), call.node, args[1].name)
    else:
        it.escape_all(args, DEPENDENCY | origin_of(args[1:2]))
        opaque_check(it, Relation.OTHER, args, call.node, call.callee.name)
    return Value(origin_of(args) & AS_DATA)


def _matcher_of(checker: Value) -> Matcher | None:
    if checker.package not in (GOCHECK, QUICKTEST):
        return None
    if type(checker) is Result and checker.callee.name == "Not" and checker.args:
        denied = _matcher_of(checker.args[0])
        return (
            denied._replace(negated=not denied.negated) if denied and denied.relation is not Relation.RAISES else None
        )
    return _CHECKERS.get(checker.name) if type(checker) is External else None
