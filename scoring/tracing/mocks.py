"""Mocks, whichever library makes them."""

from scoring.facts.events import Stub
from scoring.facts.origin import CALLABLE, MOCK, RECORD, WRITTEN
from scoring.facts.values import Member, Mock, Patch, Result, Sort, Unknown, Value
from scoring.syntax.nodes import Node
from scoring.tracing.calls import foreign, note_call
from scoring.tracing.functions import call_closure
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.values import Closure, Invocation, identity, likeliest, settled, unsure

UNNAMED = "()"


def new_mock(it: Interpreter, name: str = UNNAMED, implementation: Value | None = None) -> Mock:
    mock = Mock(name)
    it.log.origin |= MOCK
    it.seen.own_mocks.add(mock)
    if implementation is not None:
        mock.implementation = implementation
        tell(it, mock, implementation)
    return mock


def name_if_unnamed(value: Value, name: str) -> None:
    if not value.path.strip(UNNAMED):
        value.rename(name)


def stub(it: Interpreter, mock: Mock, told: Value) -> None:
    """Notes that a mock was told what to do, which also stops a spy from calling through."""
    it.log.stubs.append(Stub(mock, told, it.at.phase))
    if mock.passthrough:
        it.change(mock, "passthrough", False)


def tell(it: Interpreter, mock: Mock, told: Value) -> None:
    """The same for what it returns or runs, which its caller gets hold of."""
    stub(it, mock, told)
    it.escape(told, MOCK, Unknown(origin=MOCK | RECORD))


def record_of(mock: Mock, name: str, sort: Sort | None = None) -> Value:
    """What a mock remembers of its calls."""
    found = Member(mock, name, MOCK | RECORD)
    found.sort = sort
    return found


def mock_member(it: Interpreter, mock: Mock, name: str, _: Node | None = None) -> Value:
    if name not in mock.children:
        child = Mock(f"{mock.path}.{name}", mock.origin, mock)
        it.seen.own_mocks.add(child)
        it.put(mock.children, name, child)
    held = mock.children[name]
    return held if type(held) is Mock or type(held) is Closure else unsure(held, MOCK)


def call_mock(it: Interpreter, call: Invocation) -> Value:
    mock = call.callee
    assert isinstance(mock, Mock)
    if mock.passthrough:
        real = mock.patch.target if mock.patch and mock.parent is None else Unknown()
        return foreign(it, call.of(Unknown() if isinstance(real, Mock | Closure) else real))
    if (given := mock.implementation) and given.definition and given.definition.is_function:
        note_call(it, call)
        return foreign(it, call.of(given))  # it was told to run the product's own code
    order, answer = note_call(it, call).order, mock.implementation or mock.returns
    if type(mock.implementation) is Closure:
        answer = call_closure(it, call.of(mock.implementation))
    answer = answer and settled(answer)
    if type(answer) is Mock:
        return answer
    result = Result(
        mock, call.args, {}, (mock.origin | (answer.origin if answer else WRITTEN)) & ~(CALLABLE | RECORD), order
    )
    result.stub = answer
    it.log.origin |= result.origin
    return result


def replace_member(it: Interpreter, holder: Value, name: str, mock: Mock, node: Node) -> None:
    """Puts a mock in the place of `holder.name`."""
    holder = likeliest(holder)
    with it.aside(it.scope):  # naming a thing in order to replace it does not exercise it
        target = it.member(holder, name, node)
    if type(target) is Mock:
        it.change(mock, "patch", target.patch)
    elif mock.patch is None:
        patch = Patch(name, target, holder, it.site(node), mock)
        it.change(mock, "patch", patch)
        it.log.patches.append(patch)
    it.put(it.replaced, name, it.replaced.get(name, {}) | {identity(holder): mock})


def restore(it: Interpreter, name: str | None = None) -> None:
    """Puts back the members of this name, or all of them."""
    for replaced in list(it.replaced) if name is None else [name]:
        it.put(it.replaced, replaced, {})
