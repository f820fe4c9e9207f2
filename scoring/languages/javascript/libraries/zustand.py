"""Zustand's stores, which give back what they were last told."""

import re

from scoring.facts.origin import REAL
from scoring.facts.values import Collection, Literal, Member, Own, Result, Value
from scoring.repository.language import Dependency
from scoring.repository.modules import Definition
from scoring.repository.repository import Repository
from scoring.syntax.nodes import Call, Function, Mapping, Node, Pair, Return
from scoring.syntax.queries import dotted, name_of, walk
from scoring.tracing.calls import foreign
from scoring.tracing.interpreter import Interpreter, Modelled
from scoring.tracing.library import ANY_OBJECT, Library
from scoring.tracing.values import Invocation

_READ = re.compile(r"(?:getState\(\)|\.current)\.([\w.]+)$")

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
    told = _just_told(it, store) if type(store) is Own and _is_a_plain_store(store.definition, it.repository) else None
    return told and _State(foreign(it, call), told)


def plain_setters(store: Definition, repository: Repository) -> dict[str, str]:
    """Each action that only puts its one argument into the state, with the dotted path that it puts it at."""
    actions = walk(store.node) if store.node and _is_a_plain_store(store, repository) else ()
    paths = {one.key: _path_set_by(one.value) for one in actions if type(one) is Pair and type(one.value) is Function}
    return {name: path for name, path in paths.items() if path}


def path_read(value: Value) -> str:
    """Within the state, whether the store or its hook gave that."""
    match = _READ.search(value.path)
    return match[1] if match else ""


def _path_set_by(action: Function) -> str:
    """`(error) => set({ error })`, or `(error) => set((state) => ({ ui: { ...state.ui, error } }))`."""
    step = _only_expression(action)
    if len(action.parameters) != 1 or type(step) is not Call or name_of(step.callee) != "set" or not step.arguments:
        return ""
    change = step.arguments[0]
    return _path_of(name_of(action.parameters[0]), _only_expression(change) if type(change) is Function else change)


def _only_expression(function: Function) -> Node | None:
    only = function.body[0] if len(function.body) == 1 else None
    return only.value if type(only) is Return else only


def _path_of(name: str, written: Node | None) -> str:
    for entry in written.entries if type(written) is Mapping and name else ():
        if type(entry) is Pair and name_of(entry.value) == name:
            return entry.key
        if type(entry) is Pair and (inner := _path_of(name, entry.value)):
            return f"{entry.key}.{inner}"
    return ""


def _is_a_plain_store(store: Definition, repository: Repository) -> bool:
    """Nothing in its file listens to it, and so changes it in turn."""
    made, module = store.node, store.module
    if type(made) is not Call or module is None or b"subscribe" in module.source.data:
        return False
    maker = repository.follow(module, dotted(made))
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
