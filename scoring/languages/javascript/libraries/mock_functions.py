"""Mock functions and spies, of Vitest, Jest, Sinon, Cypress and node:test."""

import re

from scoring.facts.events import Relation
from scoring.facts.origin import MOCK, REAL, RECORD
from scoring.facts.values import Member, Mock, Sort, Value, string_of
from scoring.languages.javascript.libraries.mock_modules import MockedModule
from scoring.languages.javascript.libraries.platform import GLOBAL_OBJECT
from scoring.syntax.nodes import Node
from scoring.tracing import mocks
from scoring.tracing.checks import opaque_check
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import ANY_LIBRARY, TOP, Library
from scoring.tracing.members import set_member
from scoring.tracing.values import NOTHING, Invocation, likeliest

_MAKERS = "vi jest sinon sinon.createSandbox() mock cy"
_RETURNS = re.compile(r"mock(Return|Resolved|Rejected)Value|(returns|resolves|rejects|throws)$")
_IMPLEMENTS = re.compile(r"mockImplementation|callsFake$")
_SETTINGS = re.compile(
    r"mock[A-Z]|(withArgs|on(First|Second|Third)?Call|restore|reset\w*|callThrough|returnsThis|yields)$"
)
_COUNTS = ("called", "notCalled", "callCount")
_RECORDS = re.compile(r"mock$|(first|second|third|last)Call$|getCalls?$|args$")

library = Library(ANY_LIBRARY)


def member_of_mock(it: Interpreter, mock: Mock, name: str, node: Node) -> Value:
    if name.startswith(_COUNTS):
        return mocks.record_of(mock, name, Sort.CALL_COUNT)
    return mocks.record_of(mock, name) if _RECORDS.match(name) else mocks.mock_member(it, mock, name)


@library.member(["calls", "callCount"])
def _call_record(it: Interpreter, base: Value, name: str, node: Node) -> Value | None:
    if not base.origin & RECORD:
        return None
    found = Member(base, name, base.origin)
    found.sort = Sort.CALL_LIST if name == "calls" else Sort.CALL_COUNT
    return found


def call_on_mock(it: Interpreter, call: Invocation) -> Value:
    method = call.callee
    assert isinstance(method, Mock)
    return (method.parent and _configure(it, method.parent, method.name, call)) or _call(it, method, call)


def _call(it: Interpreter, mock: Mock, call: Invocation) -> Value:
    """A spy's single answers run out, and the product may have used them up."""
    if not mock.once:
        return mocks.call_mock(it, call)
    since = (one for one in it.log.calls if one.order > mock.once[0])
    may_be_spent = bool(it.at.loops or it.at.callbacks) or any(one.callee.origin & REAL for one in since)
    it.change(mock, "passthrough", may_be_spent)
    answer = mocks.call_mock(it, call)
    it.change(mock, "once", () if may_be_spent else mock.once[1:])
    it.change(mock, "passthrough", not mock.once)
    return answer


def _configure(it: Interpreter, mock: Mock, name: str, call: Invocation) -> Value | None:
    given = call.argument(0) or NOTHING
    if _RETURNS.match(name):
        it.change(mock, "returns", given)
        it.change(mock, "implementation", None)
    elif _IMPLEMENTS.match(name):
        it.change(mock, "implementation", given)
    else:
        if name in ("mockRestore", "restore") and mock.patch and not mock.patch.whole_module:
            mocks.restore(it, mock.patch.name)
        return mock if _SETTINGS.match(name) else None
    is_single = name.endswith("Once") and (mock.passthrough or mock.once)
    if is_single or mock.once:
        it.change(mock, "once", (*mock.once, it.log.order) if is_single else ())
    mocks.tell(it, mock, given)
    return mock


@library.function("fn spy stub fake createStubInstance spyOn method", on=_MAKERS)
def _new(it: Interpreter, call: Invocation) -> Value:
    name = call.callee.name
    if name in ("spyOn", "method") or (name in ("spy", "stub") and len(call.args) >= 2):
        return _spy(it, call, passthrough=name != "stub")
    return mocks.new_mock(it, implementation=None if name == "createStubInstance" else call.argument(0))


@library.function("spyOn", on=TOP)
def _jasmine_spy(it: Interpreter, call: Invocation) -> Value:
    return _spy(it, call, passthrough=False)


def _spy(it: Interpreter, call: Invocation, passthrough: bool) -> Value:
    holder, name = call.argument(0), string_of(call.argument(1))
    mock = mocks.new_mock(it, name or mocks.UNNAMED)
    mock.passthrough = passthrough
    if holder is not None and name:
        it.escape(holder, MOCK)
        if (
            isinstance(likeliest(holder), MockedModule | Mock)
            and type(held := it.member(holder, name, call.node)) is Mock
        ):
            return held
        mocks.replace_member(it, holder, name, mock, call.node)
    return mock


@library.function("mocked", on="vi jest")
def _mocked(it: Interpreter, call: Invocation) -> Value | None:
    return call.argument(0)


@library.function("hoisted", on="vi jest")
def _hoisted(it: Interpreter, call: Invocation) -> Value | None:
    return it.apply(Invocation(call.args[0], [], {}, call.node)) if call.args else None


@library.function("stubGlobal", on="vi jest")
def _stub_global(it: Interpreter, call: Invocation) -> Value | None:
    if len(call.args) < 2:
        return None
    set_member(it, it.semantics.global_value(it, GLOBAL_OBJECT), string_of(call.args[0]) or "", call.args[1], call.node)
    return call.callee


@library.function("restoreAllMocks unstubAllGlobals", on="vi jest")
def _restore_all(it: Interpreter, call: Invocation) -> Value:
    mocks.restore(it)
    return call.callee


@library.function("*", on="*.assert *.assert.*", of="sinon")
def _sinon_assertion(it: Interpreter, call: Invocation) -> Value:
    name = call.callee.name
    opaque_check(it, Relation.CALLED, call.args, call.node, name).negated = name.startswith(("not", "never"))
    return NOTHING
