"""Zustand's stores, which give back what they were last told."""

from scoring.facts.origin import REAL
from scoring.facts.values import Collection, Literal, Member, Own, Result, Value
from scoring.repository.language import Dependency
from scoring.syntax.nodes import Call, Node
from scoring.syntax.queries import dotted
from scoring.tracing.calls import foreign
from scoring.tracing.interpreter import Interpreter, Modelled
from scoring.tracing.library import ANY_OBJECT, Library
from scoring.tracing.values import Invocation

library = Library("zustand")


class _State(Modelled):
    def __init__(self, state: Result, told: Collection) -> None:
        super().__init__(state.origin, state.path)
        self._state, self._told = state, told

    def member(self, it: Interpreter, name: str, node: Node) -> Value:
        written = self._told.entries.get(name)
        return written if type(written) is Literal else it.member(self._state, name, node)

    def parts(self) -> tuple[Value, ...]:
        return (self._state,)


@library.function("getState", of=ANY_OBJECT)
def _get_state(it: Interpreter, call: Invocation) -> Value | None:
    store = call.callee.base if type(call.callee) is Member else None
    told = _just_told(it, store) if type(store) is Own and _is_a_plain_store(it, store) else None
    return told and _State(foreign(it, call), told)


def _is_a_plain_store(it: Interpreter, store: Own) -> bool:
    """Nothing in its file listens to it, and so changes it in turn."""
    made, module = store.definition.node, store.definition.module
    if type(made) is not Call or module is None or b"subscribe" in module.source.data:
        return False
    maker = it.repository.follow(module, dotted(made))
    return isinstance(maker, Dependency) and maker.package == "zustand"


def _just_told(it: Interpreter, store: Own) -> Collection | None:
    """What `setState` was given, if nothing of the product's has run since."""
    for call in () if it.at.uncertainty else reversed(it.log.calls):
        holder = call.callee.base if type(call.callee) is Member else None
        is_on_the_store = holder is not None and holder.definition is store.definition
        if is_on_the_store and call.callee.name == "setState":
            told = call.args[0] if call.args and not call.conditional else None
            return told if type(told) is Collection and told.complete else None
        if (call.callee.origin & REAL or call.effect) and not (is_on_the_store and call.callee.name == "getState"):
            return None
    return None
