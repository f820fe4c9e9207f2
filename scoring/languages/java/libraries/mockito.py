"""Mockito, and its BDD forms."""

import re

from scoring.facts.events import Relation
from scoring.facts.origin import MOCK, RECORD, UNKNOWN
from scoring.facts.values import Literal, Mock, Own, Patch, Result, Unknown, Value, constant
from scoring.languages.typed.assertions import Played, Unfinished, note_called, note_count
from scoring.languages.typed.objects import supplied
from scoring.syntax.nodes import Node
from scoring.tracing import mocks
from scoring.tracing.calls import foreign, mark
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import Library
from scoring.tracing.values import NOTHING, Closure, Instance, Invocation

# Beside these, `atLeast(0)` lets a call pass, or collects its arguments.
_NEEDS_LEAVE = re.compile(rb"NoMore|inOrder|capture\(")
_STATIC = "*Mockito *lenient()"

library = Library("org.mockito org.mockito.*")
library.inert()


@library.function("mock")
def _mock(it: Interpreter, call: Invocation) -> Value:
    """With settings or a default answer, real code may run."""
    if all(one.name.startswith("RETURNS_") or type(one) is Literal for one in call.args[1:]):
        return mocks.new_mock(it)
    it.escape_all(call.args[1:], MOCK)
    return supplied(it, call.args[0])


@library.function("spy")
def _spy(it: Interpreter, call: Invocation) -> Value:
    """A spy stands for the object itself."""
    real = call.argument(0) or Unknown()
    if type(real) is Instance:
        it.escape(real, UNKNOWN)
    return real if isinstance(real, Result | Instance) else supplied(it, real)


@library.function("eq")
def _eq(it: Interpreter, call: Invocation) -> Value | None:
    return call.argument(0)


@library.function("initMocks openMocks")
def _open_mocks(it: Interpreter, call: Invocation) -> Value:
    return foreign(it, Invocation(call.callee, [], {}, call.node))


@library.function("forClass captor", on="*ArgumentCaptor")
@library.function("mockStatic mockConstruction*")
def _recorder(it: Interpreter, call: Invocation) -> Value:
    return mark(it, foreign(it, call), UNKNOWN)


@library.function("when", on="*.mockStatic()")
def _when_static(it: Interpreter, call: Invocation) -> Value | None:
    """`prices.when(() -> Prices.of(any()))` replaces that method until `prices` is closed."""
    before, made = len(it.log.calls), call.callee.parts()[0]
    it.escape_all(call.args, MOCK)
    named = it.log.calls[-1].callee if it.log.calls[before:] else None
    del it.log.calls[max(before, len(it.log.calls) - 1) :]
    if type(named) is Mock:
        return _Stubbing(named)
    method = mocks.new_mock(it, named.path if named else mocks.UNNAMED)
    if type(named) is Own and type(made) is Result and len(made.args) == 1:  # else the real one may answer
        mocks.replace_member(it, made.args[0], named.name, method, call.node)
    return _Stubbing(method)


@library.function("close reset", on="*.mockStatic()")
def _close_static(it: Interpreter, call: Invocation) -> None:
    mocks.restore(it)


def _method_of(it: Interpreter, owner: Value, name: str, node: Node) -> Mock:
    """Of a spy, a patch of the real method that lets it run."""
    if type(owner) is Mock and type(found := mocks.mock_member(it, owner, name)) is Mock:
        return found
    for patch in it.log.patches:
        if patch.holder is owner and patch.name == name and patch.mock is not None:
            return patch.mock
    method = mocks.new_mock(it, name)
    with it.aside(it.scope):
        target = it.member(owner, name, node) if type(owner) is Result else Unknown(name)
    method.patch, method.passthrough = Patch(name, target, owner, it.site(node), method), True
    it.log.patches.append(method.patch)
    return method


@library.function("when given", on=_STATIC)
def _when(it: Interpreter, call: Invocation) -> Value:
    """The call inside it only names the method."""
    last = it.log.calls[-1] if it.log.calls else None
    if last is not None and last.site.node is call.node_of(0) and type(last.callee) is Mock:
        it.log.calls.pop()
        return _Stubbing(last.callee)
    return _Stubbing(mocks.new_mock(it))


@library.function("do[A-Z]* will*", on=_STATIC)
def _do(it: Interpreter, call: Invocation) -> Value:
    return _Stubbing(None).invoke(it, call.callee.name, call)


class _Stubbing(Played):
    """Its answers may come before or after the method that they are for."""

    def __init__(self, method: Mock | None) -> None:
        super().__init__(MOCK, "stubbing")
        self.method = method
        self.answers: list[tuple[str, Value]] = []

    def invoke(self, it: Interpreter, name: str, call: Invocation) -> Value:
        if name == "getMock":
            return (self.method and self.method.parent) or Unknown()
        if self.method is None and name in ("when", "given"):
            return _Naming(call.argument(0) or Unknown(), self)
        self.answers.append((name, call.argument(0) or NOTHING))
        self.tell(it)
        return self

    def tell(self, it: Interpreter) -> None:
        while self.method is not None and self.answers:
            name, told = self.answers.pop(0)
            mocks.tell(it, self.method, told)
            if name.endswith("RealMethod"):
                it.change(self.method, "passthrough", True)
            else:
                is_plain = name.endswith("Return") and type(told) is not Closure
                it.change(self.method, "returns", told if is_plain else Unknown())


class _Naming(Played):
    def __init__(self, owner: Value, stubbing: _Stubbing) -> None:
        super().__init__(MOCK, "stubbing")
        self.owner, self.stubbing = owner, stubbing

    def invoke(self, it: Interpreter, name: str, call: Invocation) -> Value:
        self.stubbing.method = method = _method_of(it, self.owner, name, call.node)
        real = method.patch and method.patch.target.definition
        if real and not real.is_overloaded and not call.args:  # so every call of it meets this answer
            mocks.replace_member(it, self.owner, name, method, call.node)
        self.stubbing.tell(it)
        return NOTHING


@library.function("verify then")
def _verify(it: Interpreter, call: Invocation) -> Value | None:
    subject = call.argument(0)
    if subject is None or "MockedStatic" in call.callee.path or "mockStatic" in call.callee.path:
        return None
    if (written := call.node_of(0)) and it.site(written).text.endswith(".class"):
        return None  # of a static mock, whose method is named on the next line
    return _Verifying(call, subject) if call.callee.name == "verify" or call.callee.path.count("(") == 0 else None


@library.function("verifyNo* verifyZeroInteractions")
def _verify_nothing(it: Interpreter, call: Invocation) -> Value:
    for mock in call.args or [Unknown()]:
        it.note_check(Relation.CALLED, mock, (), call.node, call.callee.name).negated = True
    return NOTHING


def _is_never(mode: Value) -> bool:
    return type(mode) is Result and (mode.name == "never()" or list(map(constant, mode.args)) == [0])


class _Verifying(Unfinished):
    def __init__(self, call: Invocation, subject: Value) -> None:
        super().__init__(call, subject)
        self.modes, self.awaits_should = call.args[1:], call.callee.name == "then"

    def invoke(self, it: Interpreter, name: str, call: Invocation) -> Value:
        if self.awaits_should and name == "should":
            self.modes, self.awaits_should = call.args, False
            return self
        method = self.subject if self.awaits_should else _method_of(it, self.subject, name, call.node)
        it.escape_all(call.args, MOCK | RECORD)
        noted = note_called(it, method, call.args, call.node)
        noted.negated = self.awaits_should or any(map(_is_never, self.modes))
        mode = next(iter(self.modes), None)
        if mode is not None and mode.name == "atLeast()" and noted.negated:
            noted.spoil_by_misuse("asks for at least no call, so {} always passes. Use never(), or a real count.")
            noted.incidental = not it.in_test(call.node) or bool(_NEEDS_LEAVE.search(it.scope.module.source.data))
        elif not noted.negated and (mode is None or (type(mode) is Result and mode.name == "times()" and mode.args)):
            note_count(it, noted, mode.args[0] if type(mode) is Result else Literal(1))
        return NOTHING

    def dropped(self, it: Interpreter, statement: Node) -> None:
        noted = it.note_check(Relation.CALLED, self.subject, (), statement, self.name)
        noted.spoil_by_misuse("names no method, so {} verifies nothing. Call the one that you expect on its result.")
