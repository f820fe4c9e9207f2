"""gomock, and testify's `mock`, whether written by hand or by mockery. Their generated code is not followed."""

import sys
from collections.abc import Sequence

from scoring.facts.events import Check, Phase
from scoring.facts.origin import DEPENDENCY, MOCK, RECORD
from scoring.facts.values import External, Mock, Unknown, Value, constant, string_of
from scoring.languages.go.packages import is_test_file
from scoring.languages.typed.assertions import Played, note_called, note_count, stand_in
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Binding, Node
from scoring.tracing import mocks
from scoring.tracing.calls import foreign
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import Library
from scoring.tracing.values import NOTHING, Closure, Invocation, LocalClass

GOMOCK = ("go.uber.org/mock/gomock", "github.com/golang/mock/gomock")
TESTIFY_MOCK = "github.com/stretchr/testify/mock"
_RECORDS_ITS_CALL = (b".Called(", b".MethodCalled(", b"ctrl.Call(")
_AT_THE_END = sys.maxsize // 2  # the order of a check that is made when the test cleans up

library = Library(" ".join((*GOMOCK, TESTIFY_MOCK)))
library.inert()


class _Mocks:
    def __init__(self, it: Interpreter) -> None:
        self.types: dict[Value, LocalClass] = {}
        self.arguments: dict[Value, Sequence[Value]] = {}  # those that a method is expected to get


def _field_types(cls: LocalClass) -> list[str]:
    return [one.annotation or "" for one in cls.declared.values() if one.binding is Binding.FIELD]


def _is_gomock(cls: LocalClass | None) -> bool:
    return cls is not None and "*gomock.Controller" in _field_types(cls) and "EXPECT" in cls.declared


def is_embedded_tool(kind: str) -> bool:
    return kind in ("mock.Mock", "suite.Suite")


def mock_of(it: Interpreter, cls: LocalClass) -> Value | None:
    """None for a type that is no mere mock."""
    if cls.name.endswith("MockRecorder"):
        return NOTHING
    if not _is_gomock(cls) and _field_types(cls) != ["mock.Mock"]:
        return None
    mock = _new(it, cls.name)
    it.state(_Mocks).types[mock] = cls
    return mock


def _new(it: Interpreter, name: str) -> Mock:
    mock = mocks.new_mock(it, name)
    mocks.stub(it, mock, NOTHING)
    return mock


def built(it: Interpreter, kind: Value) -> Value | None:
    return _new(it, "mock") if kind.package == TESTIFY_MOCK and kind.name == "Mock" else None


def _declared(it: Interpreter, mock: Mock, name: str) -> tuple[n.Function, LocalClass] | None:
    cls = it.state(_Mocks).types.get(mock)
    function = cls.declared[name].value if cls and name in cls.declared else None
    return (function, cls) if cls and type(function) is n.Function else None


def read_member(it: Interpreter, mock: Mock, name: str, node: Node) -> Value:
    if name == "Mock":
        return mock
    if name != "EXPECT" and (found := _declared(it, mock, name)):
        function, cls = found
        text = cls.scope.module.source.data[function.start : function.end]
        if not any(sign in text for sign in _RECORDS_ITS_CALL):
            return Closure(function, cls.scope, mock)
    return mocks.mock_member(it, mock, name)


def is_the_subject(it: Interpreter, mock: Mock, title: str) -> bool:
    """The test is named after its type, or that is written by hand outside the test files."""
    cls = it.state(_Mocks).types.get(mock.parent or mock)
    if cls is None or cls.name in title:
        return cls is not None
    return not is_test_file(cls.scope.module.path) and b"generated" not in cls.scope.module.source.data[:2000]


def note_unexpected_calls(it: Interpreter, at: Node) -> None:
    """A mock that was told of no call fails the test at the first."""
    is_active = it.log.calls and it.log.calls[-1].phase is Phase.BODY
    mocked = [stub.mock for stub in it.log.stubs] if is_active or it.log.writes else []
    if silent := {one for one in mocked if one.parent is None} - {one.parent for one in mocked}:
        stand_in(it, at, "unexpected call", *silent)


def call_mock(it: Interpreter, call: Invocation) -> Value:
    method = call.callee
    assert isinstance(method, Mock)
    mock, name = method.parent, method.name
    if mock is None:
        return mocks.call_mock(it, call)
    if name == "EXPECT":
        return _Recorder(mock)
    if name == "On":
        return _Expectation(it, _named(it, mock, call.argument(0)), call.args[1:], None)
    if name.startswith("Assert") and _declared(it, mock, name) is None:
        _assert(it, mock, name, call)
        return Value(DEPENDENCY)
    return NOTHING if name == "Test" else mocks.call_mock(it, call)


def _named(it: Interpreter, mock: Mock, name: Value | None) -> Mock:
    method = mocks.mock_member(it, mock, string_of(name) or "method")
    return method if type(method) is Mock else mock


def _assert(it: Interpreter, mock: Mock, name: str, call: Invocation) -> None:
    if not call.args[1:] and (expected := [one for one in it.log.stubs if one.mock.parent is mock]):
        for method, args in {one.mock: it.state(_Mocks).arguments.get(one.mock, ()) for one in expected}.items():
            note_called(it, method, args, call.node)
        return
    method = _named(it, mock, call.args[1]) if call.args[1:] else mock
    noted = note_called(it, method, call.args[2:], call.node)
    noted.matcher = "calledTimes" if name == "AssertNumberOfCalls" else noted.matcher
    noted.negated = name == "AssertNotCalled" or (
        name == "AssertNumberOfCalls" and list(map(constant, call.args[2:])) == [0]
    )
    if it.at.callbacks:
        noted.order += _AT_THE_END
    found = _declared(it, mock, method.name) if name == "AssertNotCalled" and len(call.args) == 2 else None
    is_stubbed = bool(found) and any(one.mock is method for one in it.log.stubs)  # else any call of it panics
    if found and is_stubbed and call.spread is None and any(type(one) is not n.Spread for one in found[0].parameters):
        noted.spoil_by_misuse(
            "gives no arguments for a method that takes some, so {} matches no call and always passes. Add "
            "mock.Anything for each, or use AssertNumberOfCalls."
        )


class _Recorder(Played):
    """What `EXPECT()` gives."""

    def __init__(self, mock: Mock) -> None:
        super().__init__(MOCK, mock.path)
        self.mock = mock

    def invoke(self, it: Interpreter, name: str, call: Invocation) -> Value:
        child, noted = mocks.mock_member(it, self.mock, name), None
        method = child if type(child) is Mock else self.mock
        if _is_gomock(it.state(_Mocks).types.get(self.mock)):
            noted = note_called(it, method, call.args, call.node)
            noted.order += _AT_THE_END
        return _Expectation(it, method, call.args, noted)


class _Expectation(Played):
    def __init__(self, it: Interpreter, method: Mock, args: list[Value], noted: Check | None) -> None:
        super().__init__(MOCK, method.path)
        self.method, self.noted = method, noted
        mocks.stub(it, method, NOTHING)
        it.put(it.state(_Mocks).arguments, method, args)

    def invoke(self, it: Interpreter, name: str, call: Invocation) -> Value:
        count = constant(call.args[0]) if call.args else None
        if name == "On" and self.method.parent is not None:
            return _Expectation(it, _named(it, self.method.parent, call.argument(0)), call.args[1:], None)
        if name in ("Return", "Do", "DoAndReturn", "Run", "RunAndReturn", "SetArg"):
            for told in call.args:
                mocks.tell(it, self.method, told)
            if name == "Return" and call.args:
                it.change(self.method, "returns", call.args[0])
        elif self.noted is None or self.noted not in it.log.checks[-20:]:
            if name in ("Once", "Twice", "Times", "NotBefore"):
                stand_in(it, call.node, name, self.method)  # one call too many panics
        elif name == "AnyTimes" or (name == "MinTimes" and count == 0):
            self.noted.incidental = True
            if not self.noted.expected:
                it.log.checks.remove(self.noted)  # it accepts whatever happens
        elif name in ("Times", "MaxTimes"):
            self.noted.negated = count == 0
            if name == "Times" and count != 0 and call.args:
                note_count(it, self.noted, call.args[0])
        return self


@library.function("NewController WithContext")
def _controller(it: Interpreter, call: Invocation) -> Value:
    """It fails the test only over what its mocks are told."""
    return External("gomock.Controller", call.callee.package)


@library.function("AssertExpectationsForObjects")
def _assert_for_objects(it: Interpreter, call: Invocation) -> Value:
    for mock in call.args[1:] or [Unknown()]:
        note_called(it, mock, (), call.node)
    return Value(DEPENDENCY)


@library.function("MatchedBy Cond")
def _matched_by(it: Interpreter, call: Invocation) -> Value:
    it.escape_all(call.args, MOCK | RECORD)
    return foreign(it, call)
