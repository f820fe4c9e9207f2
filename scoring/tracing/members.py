"""Reading and writing members and items."""

from collections.abc import Mapping

from scoring.facts.events import Write
from scoring.facts.origin import WRITTEN
from scoring.facts.values import (
    Collection,
    Computed,
    External,
    Literal,
    Member,
    Mock,
    Namespace,
    Own,
    Result,
    Unknown,
    Value,
    class_of,
    constant,
)
from scoring.repository.language import Located
from scoring.syntax.nodes import Container, Node
from scoring.syntax.operators import Operator
from scoring.tracing import classes, mocks, naming
from scoring.tracing.interpreter import Interpreter, Modelled, ReadMember
from scoring.tracing.names import exported
from scoring.tracing.values import NOTHING, Closure, Instance, LocalClass, computed, either, likeliest, unsure

_KEEPS_IDENTITY = (Closure, Mock, Instance, LocalClass, Namespace, External, Own)
_ANY_KEY = "[]"


def plain_member(it: Interpreter, base: Value, name: str, node: Node) -> Value:
    found = Member(base, name, base.origin)
    owner = class_of(base, it.repository) if type(base) is Result else base.definition
    if owner is not None and (definition := it.repository.member(owner, name)):
        found.definition = definition
        it.touch(found)
    return found


def own_member(it: Interpreter, base: Own, name: str, node: Node) -> Value:
    definition = it.repository.member(base.definition, name)
    if definition is None:
        return Member(base, name, base.origin)
    is_elsewhere = definition.owner is None and definition.file != base.definition.file
    return it.touch(Own(definition, base.reexported or is_elsewhere))


def external_member(it: Interpreter, base: External, name: str, node: Node) -> Value:
    return (it.log.writes and _just_written(it, base, name)) or External(
        f"{base.path}.{name}", base.package, base.origin
    )


def collection_member(it: Interpreter, base: Collection, name: str, node: Node) -> Value:
    return (it.semantics.entries_are_members and _entry(base, name)) or Member(base, name, base.origin)


def _namespace_member(it: Interpreter, base: Namespace, name: str, node: Node) -> Value:
    return it.touch(exported(it, Located(base.file), name, name))


def _just_written(it: Interpreter, holder: External, name: str) -> Value | None:
    """What the test put in the environment, as long as nothing has been called since."""
    if holder.name in naming.ENVIRONMENTS and not it.at.uncertainty:
        since = it.log.calls[-1].order if it.log.calls else 0
        for write in reversed(it.log.writes):
            if write.order > since and write.name == name and write.holder.path == holder.path:
                return write.value if type(write.value) is Literal else None
    return None


def _entry(collection: Collection, key: str) -> Value | None:
    """A function, a library's object or a nested table stays what it is, whoever else has seen its holder."""
    entry = collection.entries.get(key)
    if not collection.touched or isinstance(entry, (*_KEEPS_IDENTITY, Result, Member)):
        return entry
    return entry if type(entry) is Collection and entry.touched else None


def item(it: Interpreter, base: Value, key: Value, node: Node) -> Value:
    wanted, found = key.value if type(key) is Literal else None, None
    if isinstance(wanted, str):
        found = _named_item(it, base, wanted, node)
    elif isinstance(wanted, int):
        if type(base) is Collection and base.complete and -len(base.items) <= wanted < len(base.items):
            held = base.items[wanted]
            found = held if not base.touched or isinstance(held, _KEEPS_IDENTITY) else None
    elif isinstance(base, Modelled):
        found = base.item(it, node)
    return found or Member(base, wanted if isinstance(wanted, str) else _ANY_KEY, base.origin | key.origin, key)


def _named_item(it: Interpreter, base: Value, name: str, node: Node) -> Value | None:
    is_declared = type(base) is Own and not base.definition.is_class and name in base.definition.members
    if it.semantics.entries_are_members or is_declared:
        return it.member(base, name, node)
    if type(base) is Collection:
        return _entry(base, name)
    return _just_written(it, base, name) if type(base) is External else None


def length(value: Value) -> Value:
    if type(value) is Collection and value.is_as_written and value.container is not Container.SET:
        return Literal(len(value.items or value.entries))
    known = constant(value)
    return Literal(len(known)) if isinstance(known, str) and known.isascii() else computed(Operator.LENGTH, value)


def set_member(it: Interpreter, base: Value, name: str, value: Value, node: Node) -> None:
    base = likeliest(base)
    if type(base) is Instance:
        _set_field(it, base, name, value)
    elif type(base) is LocalClass:
        _store(it, base.members, name, value)
    elif type(base) is Mock:
        _set_on_mock(it, base, name, value)
    elif type(base) is Collection:
        it.put(base.entries, name, value)
        it.change(base, "origin", base.origin | value.origin)
        if base.touched or it.at.uncertainty:
            it.escape(base, WRITTEN)
    else:
        _note_write(it, base, name, value)
        it.escape(value, base.origin)
        if type(value) is Mock:
            mocks.replace_member(it, base, name, value, node)
        elif name in it.replaced:
            mocks.restore(it, name)


def set_item(it: Interpreter, base: Value, key: Value, value: Value, node: Node) -> None:
    name = key.value if type(key) is Literal else None
    if isinstance(name, str) and name and not isinstance(base, Instance | LocalClass | Mock):
        set_member(it, base, name, value, node)
    else:
        _note_write(it, base, _ANY_KEY, value)
        it.escape(base, value.origin | key.origin)
        it.escape(value, base.origin)


def _note_write(it: Interpreter, holder: Value, name: str, value: Value) -> None:
    it.log.order += 1
    it.log.writes.append(Write(holder, name, value, it.log.order))


def _set_field(it: Interpreter, instance: Instance, name: str, value: Value) -> None:
    if intercepted := classes.intercepts(it, instance, name):
        it.escape_all((instance, value), intercepted)
        it.put(instance.fields, name, unsure(value, intercepted))
    else:
        _store(it, instance.fields, name, value)
        if instance.touched:
            it.escape(value, instance.origin)


def _set_on_mock(it: Interpreter, mock: Mock, name: str, value: Value) -> None:
    if not it.semantics.configures_mock(it, mock, name, value):
        _store(it, mock.children, name, value)
        mocks.stub(it, mock, value)
        it.escape(value, mock.origin)
    if type(value) is Mock and value.patch is None:
        it.change(value, "patch", mock.patch)


def _store(it: Interpreter, table: dict[str, Value], name: str, value: Value) -> None:
    held = table.get(name)
    may_not_run = it.at.uncertainty and held and (it.at.callbacks or isinstance(held, Literal | Collection))
    it.put(table, name, either(held or NOTHING, value) if may_not_run else value)


MEMBERS: Mapping[type[Value], ReadMember] = dict.fromkeys((Value, Result, Member, Computed, Unknown), plain_member) | {
    Own: own_member,
    External: external_member,
    Collection: collection_member,
    Namespace: _namespace_member,
    Instance: classes.read_member,
    LocalClass: classes.read_member,
    Mock: mocks.mock_member,
}
