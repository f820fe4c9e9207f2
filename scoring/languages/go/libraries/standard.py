"""The built-in functions, the standard library and go-cmp."""

from collections.abc import Sequence
from http import HTTPStatus

from scoring.facts.events import Effect, Flaw, Form, Relation
from scoring.facts.origin import AS_DATA, DEPENDENCY, MAYBE_PRODUCT, OBSERVED, REAL, UNKNOWN, WRITTEN
from scoring.facts.values import External, Literal, Member, Unknown, Value, origin_of, string_of
from scoring.languages.typed.assertions import stand_in
from scoring.languages.typed.objects import typed_member
from scoring.languages.typed.paraphrases import answer_of
from scoring.syntax.nodes import Call, Node
from scoring.syntax.operators import Operator
from scoring.tracing.calls import foreign, note_call
from scoring.tracing.checks import flawed_check, opaque_check
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import ANY_LIBRARY, LANGUAGE, TOP, Library
from scoring.tracing.members import external_member, length
from scoring.tracing.values import NOTHING, Invocation, computed

RECOVERED = "recover()"
_CMP = "github.com/google/go-cmp/cmp"
_HTTP = "net/http net/http/httptest"
_STATUSES = {"Status" + status.name.title().replace("_", ""): status.value for status in HTTPStatus} | {"StatusOK": 200}

library = Library(LANGUAGE)
library.only_reads("cap min max print println", on=TOP)
library.effect(Effect.HTTP, "Get Head Post PostForm", on="http http.DefaultClient *Client()", of=_HTTP)
library.effect(Effect.HTTP, "NewRequest", of=_HTTP)
library.effect(Effect.HTTP, "ServeHTTP", of="*")
library.effect(Effect.PROCESS, "Command", of="os/exec")
library.effect(Effect.READ_FILE, "ReadFile", of="os io/ioutil")
library.inert(of="testing testing/* net/http/httptest go.uber.org/zap/*")
# A test framework may hold a `t` from earlier. No other library can fail a test that does not hand it one.
library.may_check(of="*test* *assert* *ginkgo* *gomega* *convey* *e2e* *check* *spec*")
library.inert(of=ANY_LIBRARY)


class Difference(Value):
    """What `cmp.Diff` gives: empty text where its sides are equal."""

    def __init__(self, sides: Sequence[Value], node: Node) -> None:
        super().__init__(origin_of(sides) & AS_DATA | DEPENDENCY, "cmp.Diff()")
        self.sides, self.node = sides, node

    def parts(self) -> Sequence[Value]:
        return self.sides


def read_from_library(it: Interpreter, base: External, name: str, node: Node) -> Value:
    if base.package == "net/http" and base.path == "http":
        if name in _STATUSES:
            return Literal(_STATUSES[name])
        if name.startswith("Method"):
            return Literal(name.removeprefix("Method").upper())
    return external_member(it, base, name, node)


def on_discard(it: Interpreter, value: Value, node: Node) -> None:
    if type(value) is Difference:
        flawed_check(it, Flaw.DISCARDED_COMPARISON, value, node)
    elif value.path in ("fmt.Errorf()", "errors.New()") and it.at.guards:
        noted = it.note_check(Relation.OTHER, it.at.guards[-1].condition, (), node, value.path)
        noted.spoil_by_misuse("makes an error with {} and drops it, so the test goes on and passes. Call t.Errorf.")


@library.member(["Code"])
def _status(it: Interpreter, base: Value, name: str, node: Node) -> Value | None:
    """A recorder holds the answer of whatever the test has run."""
    written_by = OBSERVED if it.log.origin & MAYBE_PRODUCT else WRITTEN
    return Member(base, "StatusCode", base.origin | written_by) if base.path == "httptest.NewRecorder()" else None


@library.function("len", on=TOP)
def _len(it: Interpreter, call: Invocation) -> Value | None:
    return length(call.args[0]) if len(call.args) == 1 else None


@library.function("int* uint* float* byte rune bool any error", on=TOP)
def _convert(it: Interpreter, call: Invocation) -> Value | None:
    return call.args[0] if len(call.args) == 1 else None


@library.function("panic", on=TOP)
@library.function("Fatal* Panic*", of="log")
@library.function("Exit", of="os")
def _abort(it: Interpreter, call: Invocation) -> Value:
    noted = opaque_check(it, Relation.FAILS, call.args, call.node, call.callee.name)
    noted.form, noted.incidental = Form.THROW, not it.at.guards or bool(it.at.callbacks) or call.callee.name == "Exit"
    return NOTHING


@library.function("recover", on=TOP)
def _recover(it: Interpreter, call: Invocation) -> Value:
    """Where the test has checked nothing else, it drops the panics of the calls after its `defer`."""
    if it.log.possible_checks() or not it.in_test(call.node) or len(it.at.frames) < 2:
        stand_in(it, call.node, "recover")
    else:
        start, end = call.node.end, it.at.frames[-2].function.end
        for made in it.log.calls:
            made.caught = made.may_raise = bool(made.anchor and start < made.anchor.node.start < end)
    return it.touch(Unknown(RECOVERED, UNKNOWN | it.log.origin & AS_DATA))


@library.function("Go Wait", of="sync golang.org/x/sync/errgroup")
def _concurrently(it: Interpreter, call: Invocation) -> None:
    stand_in(it, call.node, call.callee.name)  # the race detector judges it, or it never ends


@library.function("DeepEqual", on="reflect", of="reflect")
@library.function("Equal", on="bytes slices maps cmp", of=f"bytes slices maps {_CMP}")
def _equal(it: Interpreter, call: Invocation) -> Value | None:
    return computed(Operator.EQUAL, *call.args, node=call.node) if len(call.args) == 2 else None


@library.function("Diff", of=_CMP)
def _diff(it: Interpreter, call: Invocation) -> Value | None:
    """Options loosen the comparison, which a value meets with itself all the same."""
    sides = call.args[:2]
    if len(call.args) == 2:
        return Difference(sides, call.node)
    if len(sides) < 2 or sides[0] is not sides[1] or not call.nodes:
        return None
    return Difference(sides, Call(call.node.start, call.node.end, call.nodes[0], list(call.nodes[:2])))


@library.function("Is", on="errors", of="errors")
def _is_error(it: Interpreter, call: Invocation) -> Value | None:
    return computed(Operator.SAME, *call.args, node=call.node) if len(call.args) == 2 else None


@library.function("Contains", on="strings slices", of="strings slices")
def _contains(it: Interpreter, call: Invocation) -> Value | None:
    if len(call.args) != 2:
        return None
    found = computed(Operator.IN, *reversed(call.args))
    return found if found.origin else None


@library.function("HasPrefix HasSuffix", on="strings", of="strings")
def _has_affix(it: Interpreter, call: Invocation) -> Value | None:
    if len(call.args) != 2 or not call.args[0].origin & REAL:
        return None
    return answer_of(call.args[0], "startsWith" if call.callee.name == "HasPrefix" else "endsWith", call.args[1])


@library.function("Sprintf", of="fmt")
def _format(it: Interpreter, call: Invocation) -> Value | None:
    """A route is often written so."""
    pattern = string_of(call.argument(0)) or ""
    if not pattern.startswith(("/", "%s/", "%v/", "http")):
        return None
    pieces = [Literal(piece[1:] if at else piece) for at, piece in enumerate(pattern.split("%"))]
    hole = computed(Operator.OTHER, *call.args[1:], origin=DEPENDENCY)
    return computed(Operator.ADD, *[part for piece in pieces for part in (hole, piece)][1:], origin=hole.origin)


@library.function("Marshal MarshalIndent Unmarshal", of="encoding/json")
def _encode(it: Interpreter, call: Invocation) -> None:
    """The library calls a type's own method for this, where it has one."""
    decodes = call.callee.name == "Unmarshal"
    if subject := call.argument(decodes):
        method = typed_member(it, subject, "UnmarshalJSON" if decodes else "MarshalJSON", call.node)
        if method.definition is not None:
            note_call(it, Invocation(method, call.args[:decodes], {}, call.node))


@library.function("NewRequestWithContext", of=_HTTP)
@library.function("CommandContext", of="os/exec")
def _with_context(it: Interpreter, call: Invocation) -> Value:
    effect = Effect.PROCESS if call.callee.package == "os/exec" else Effect.HTTP
    return foreign(it, Invocation(call.callee, call.args[1:], {}, call.node, call.spread), effect)
