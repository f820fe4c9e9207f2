"""`unittest.mock`, `pytest-mock` and `monkeypatch`."""

from functools import lru_cache

from scoring.common.words import word_set
from scoring.facts.events import Certainty, Flaw, Relation
from scoring.facts.origin import MOCK
from scoring.facts.values import Collection, Literal, Member, Mock, Namespace, Sort, Unknown, Value, chain, string_of
from scoring.report import Edit
from scoring.repository.modules import Imported
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.tracing import mocks
from scoring.tracing.calls import note_call
from scoring.tracing.checks import flawed_check
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import ANY_OBJECT, ANYTHING, Library
from scoring.tracing.members import set_member
from scoring.tracing.names import imported
from scoring.tracing.state import Mode
from scoring.tracing.values import NOTHING, Closure, Invocation

ASSERTIONS = word_set(
    """assert_called assert_called_once assert_called_with assert_called_once_with assert_any_call assert_has_calls
    assert_not_called assert_awaited assert_awaited_once assert_awaited_with assert_awaited_once_with assert_any_await
    assert_has_awaits assert_not_awaited"""
)
MISSPELT = Value(path="misspelt")  # what a method that no mock has gives back; it is already noted

_FORGOT_PREFIX = frozenset(name.removeprefix("assert_") for name in ASSERTIONS) - {"called", "awaited"}
_NO_SUCH_FLAG = word_set("is_called was_called has_been_called have_been_called to_have_been_called")
_RECORDS = {
    **dict.fromkeys(("call_args", "await_args")),
    **dict.fromkeys(("called", "call_count", "await_count"), Sort.CALL_COUNT),
    **dict.fromkeys(("mock_calls", "method_calls", "call_args_list", "await_args_list"), Sort.CALL_LIST),
}
_SETTINGS = word_set("spec spec_set autospec name new new_callable create raising")
_MODULE = "mock fixture.mocker fixture.*_mocker"
_PATCH = "mock.patch fixture.mocker.patch fixture.*_mocker.patch"

library = Library("unittest mock pytest")
library.inert(of="mock")


def assertion_named(name: str) -> str | None:
    """For a mock's attribute that is asserted as if it were a flag."""
    name = "assert_called" if name in _NO_SUCH_FLAG else name
    return f"assert_{name}" if name in _FORGOT_PREFIX else name if name in ASSERTIONS else None


@library.member([*_RECORDS, "return_value"])
def _record(it: Interpreter, base: Value, name: str, node: Node) -> Value | None:
    if type(base) is not Mock:
        return None
    if name in _RECORDS:
        return mocks.record_of(base, name, _RECORDS[name])
    return base.returns if type(base.returns) is Mock else None


def configures(it: Interpreter, mock: Mock, name: str, value: Value) -> bool:
    if name not in ("return_value", "side_effect"):
        return False
    it.change(mock, "returns" if name == "return_value" else "implementation", value)
    mocks.tell(it, mock, value)
    return True


def _owner(method: Value) -> Value | None:
    return method.parent if type(method) is Mock else method.base if type(method) is Member else None


@library.function(" ".join(ASSERTIONS), of=ANYTHING)
def _assertion(it: Interpreter, call: Invocation) -> Value:
    callee, expected = call.callee, (*call.args, *call.keywords.values())
    noted = it.note_check(Relation.CALLED, _owner(callee) or callee, expected, call.node, callee.name)
    noted.negated = "_not_" in callee.name
    if type(noted.subject) is Member and noted.subject.name in ("call_args", "await_args"):
        noted.spoil_by_misuse(
            "is made on the record of a call, which takes any method for a further call. Assert on the mock."
        )
    if "_has_" in callee.name and type(wanted := call.node_of(0)) is n.Sequence and not wanted.items:
        noted.certainty = Certainty.ASKS_NOTHING
    return NOTHING


@library.function("[aA][sS]* " + " ".join(_FORGOT_PREFIX), of=ANY_OBJECT)
def _misspelt(it: Interpreter, call: Invocation) -> Value | None:
    owner, node = _owner(call.callee), call.node
    if owner is None or not (meant := _meant(call.callee)) or not it.in_test(node):
        return None
    noted, source = flawed_check(it, Flaw.MISSPELT, owner, node, meant), it.scope.module.source
    line = source.line_of(node.start)
    stands_alone = not source.text(source.start_of(line), node.start).strip()
    if (
        stands_alone
        and type(node) is n.Call
        and type(node.callee) is n.Member
        and source.line_of(node.callee.end) == line
    ):
        written = source.text(source.start_of(line), node.callee.end)
        noted.fix = Edit(
            line, line, (written.removesuffix(node.callee.name) + meant + source.line(line)[len(written) :],)
        )
    return MISSPELT


def _meant(method: Value) -> str | None:
    """The assertion that a mock's method was meant to be."""
    name = method.name
    if name in _FORGOT_PREFIX and (type(method) is Mock or (name.endswith("_with") and not _is_fluent(method))):
        return f"assert_{name}"
    is_configured = type(method) is Mock and (method.returns or method.implementation)
    if not name.lower().startswith("as") or method.definition or is_configured:
        return None
    # On something that may not be a mock, only a slip of a letter or two is taken for one.
    return _nearest_assertion(name.lower(), 0.8 if type(method) is Mock else 0.96)


def _is_fluent(method: Value) -> bool:
    """Fluent assertions have `f.when.called_with(...)` and `expect(f).called_with(...)`."""
    return any(link.name in ("when", "expect") for link in chain(method))


@lru_cache(maxsize=1000)
def _nearest_assertion(name: str, likeness: float) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(name, sorted(ASSERTIONS), 1, likeness)), None)


def call_on_mock(it: Interpreter, call: Invocation) -> Value:
    mock = call.callee
    assert isinstance(mock, Mock)
    if mock.name in ASSERTIONS:
        return _assertion(it, call)
    if mock.parent is not None and (played := _misspelt(it, call) or _control(it, mock.parent, call)):
        return played
    if mock.returns is None and mock.implementation is None and not mock.passthrough:
        note_call(it, call)
        return mocks.mock_member(it, mock, "return_value")
    return mocks.call_mock(it, call)


def _control(it: Interpreter, mock: Mock, call: Invocation) -> Value | None:
    name = call.callee.name
    if name in ("start", "stop") and mock.patch and mock.patch.mock is mock:
        if name == "stop":
            mocks.restore(it, mock.patch.name)
        return mock
    if name in ("reset_mock", "configure_mock", "attach_mock"):
        _configure(it, mock, call)
        return NOTHING
    return None


@library.function(
    "Mock MagicMock AsyncMock NonCallableMock NonCallableMagicMock PropertyMock create_autospec mock_open stub",
    on=_MODULE,
)
def _new(it: Interpreter, call: Invocation) -> Value:
    return _configure(it, mocks.new_mock(it), call)


@library.function("patch", on=_MODULE)
def _patch_by_path(it: Interpreter, call: Invocation) -> Value:
    return _patch(it, call.args[:1], call, call.argument(1, "new"))


@library.function("object", on=_PATCH)
@library.function("spy", on=_MODULE)
def _patch_object(it: Interpreter, call: Invocation) -> Value:
    mock = _patch(it, call.args[:2], call, call.argument(2, "new"))
    mock.passthrough |= call.callee.name == "spy"
    return mock


@library.function("setattr", on="fixture.monkeypatch")
def _monkeypatch(it: Interpreter, call: Invocation) -> Value | None:
    if len(call.args) < 2:
        return None
    _patch(it, call.args[:-1], call, call.args[-1])
    return NOTHING


@library.function("stopall", on=f"{_MODULE} {_PATCH}")
def _stop_all(it: Interpreter, call: Invocation) -> None:
    mocks.restore(it)


def _configure(it: Interpreter, mock: Mock, call: Invocation) -> Mock:
    for key, value in call.keywords.items():
        if key == "wraps":
            mock.passthrough = True
            it.escape(value, MOCK)
        elif key not in _SETTINGS:
            set_member(it, mock, key, value, call.node)
    return mock


def _patch(it: Interpreter, target: list[Value], call: Invocation, new: Value | None) -> Mock:
    holder_path, _, name = ((string_of(target[-1]) if target else None) or "").rpartition(".")
    if type(new) is Mock:
        mock = new
    else:
        mock = _configure(it, mocks.new_mock(it, name, new if type(new) is Closure else None), call)
        if new is not None and type(new) is not Closure:
            it.escape(new, MOCK)
            mock.passthrough = not isinstance(new, Literal | Collection)  # a fake that may do real work
    mocks.name_if_unnamed(mock, name)
    holder = target[0] if len(target) == 2 else _import_path(it, holder_path, call.node)
    it.escape(holder, MOCK)
    # One that is made as the file loads, such as a class's decorator, is not in force for the file's other tests.
    if name and "{}" not in name and it.mode is not Mode.LOADING:
        mocks.replace_member(it, holder, name, mock, call.node)
    return mock


def _import_path(it: Interpreter, path: str, node: Node) -> Value:
    if not path or "{}" in path:
        return Unknown(path)
    parts, module = path.split("."), it.scope.module
    with it.aside(it.scope):
        value = imported(it, module, Imported(parts[0], n.EVERYTHING), parts[0])
        for count, part in enumerate(parts[1:], 2):
            # `a.b` names the submodule even where the package has since bound `b` to something else.
            submodule = Imported(".".join(parts[:count]), n.EVERYTHING)
            inner = imported(it, module, submodule, part) if type(value) is Namespace else None
            value = inner if type(inner) is Namespace else it.member(value, part, node)
    return value
