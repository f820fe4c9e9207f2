"""The classes of test code, and their instances."""

from collections.abc import Sequence

from scoring.facts.events import Phase, Unseen
from scoring.facts.origin import (
    AS_DATA,
    CALLABLE,
    DEPENDENCY,
    HELPER,
    MAYBE_PRODUCT,
    PRODUCT,
    REAL,
    UNKNOWN,
    WRITTEN,
    Origin,
)
from scoring.facts.site import Site
from scoring.facts.values import Collection, External, Literal, Member, Own, Result, Unknown, Value, origin_of
from scoring.report import GapKind
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node, Receiver
from scoring.syntax.queries import dotted, name_of, walk
from scoring.tracing.calls import foreign, note_call
from scoring.tracing.interpreter import Interpreter, Modelled
from scoring.tracing.stability import field_writers
from scoring.tracing.state import Mode
from scoring.tracing.values import NOTHING, Closure, Instance, Invocation, LocalClass, unsure


def define(it: Interpreter, node: n.Class) -> Value:
    written = [base for base in node.bases if type(base) is not n.Name or base.name != it.semantics.root_class]
    values = [it.evaluate(base.base if type(base) is n.Index else base) for base in written]
    bases = [value for value, base in zip(values, written, strict=True) if type(base) is not n.Pair]
    cls = LocalClass(node, it.scope, bases, origin_of(values) | CALLABLE)
    note_unlowered(it, cls)
    cls.origin |= UNKNOWN if node.decorates_members else WRITTEN
    if it.mode is not Mode.TESTING:
        cls.origin |= origin_of(map(it.evaluate, node.decorators))
        return cls
    _doubt_what_its_body_names(it, node)
    # Defining a class can be the very action under test.
    cls.origin |= decorate(it, cls, node.decorators)
    if not all(type(base) is LocalClass for base in bases):
        note_call(it, Invocation(bases[0], [cls], {}, node))
        it.escape(cls, cls.origin)
    return cls


def _doubt_what_its_body_names(it: Interpreter, node: n.Class) -> None:
    """Its members are read only when they are used, though their initialisers and decorators run before that."""
    scope = it.scope
    if not scope.sees_a_collection:
        return
    for name in sorted(scope.module.parsed.names(node.start, node.end)):
        if (holder := scope.holder(name)) and type(held := holder.names[name]) is Collection:
            it.escape(held, DEPENDENCY)


def note_unlowered(it: Interpreter, cls: LocalClass) -> None:
    """A part of its body that was not understood may have declared anything."""
    if cls.node.is_partial or any(type(statement) is n.Unlowered for statement in cls.node.body.statements):
        it.log.gaps.append(Unseen(GapKind.SYNTAX, f"class {cls.name}", Site(cls.scope.module, cls.node), False))
        cls.origin |= UNKNOWN


def decorate(it: Interpreter, value: Value, decorators: Sequence[Node]) -> Origin:
    calls = [Invocation(it.evaluate(decorator), [value], {}, decorator) for decorator in decorators]
    return origin_of(map(it.apply, calls))


def construct(it: Interpreter, call: Invocation) -> Value:
    cls = call.callee
    assert isinstance(cls, LocalClass)
    instance = Instance(cls, f"{cls.path}()", cls.origin & AS_DATA)
    constructor = it.module.language.constructors[0]
    has_constructor = cls.declarer_of(constructor) is not None
    if has_constructor:
        it.apply(call.of(inherited(it, instance, constructor, call.node)))
    instance.origin |= _implicit_members(it, instance)
    if any(map(_may_guard_any_field, cls.local_classes)):
        it.escape(instance, UNKNOWN)
    if cls.foreign_bases or not has_constructor:
        for base in cls.foreign_bases:
            instance.origin |= foreign(it, call.of(base), trusted=True).origin
        instance.origin |= origin_of([*call.args, *call.keywords.values()]) & AS_DATA
        if cls.foreign_bases or call.args or call.keywords:
            instance.origin |= it.escape(instance, instance.origin)
    return instance


def _may_guard_any_field(cls: LocalClass) -> bool:
    """Through a decorator, or a descriptor that its body imports."""
    return cls.node.decorates_members or any(type(one) is n.Import for one in cls.node.body.statements)


def _implicit_members(it: Interpreter, instance: Instance) -> Origin:
    """They run with no call to be seen, so what they do to the product shows in the object."""
    origin, before = WRITTEN, len(it.log.calls)
    for holder in instance.of.local_classes:
        for name in filter(it.semantics.implicit_members.match, holder.declared):
            member = it.touch(class_member(it, holder, name))
            called = member.bound_to(instance) if type(member) is Closure else member
            origin |= member.origin | it.escape(called, DEPENDENCY)
    return (origin | origin_of(call.callee for call in it.log.calls[before:]) & MAYBE_PRODUCT) & AS_DATA


def class_member(it: Interpreter, holder: LocalClass, name: str) -> Value:
    if name not in holder.members:
        holder.members[name] = Unknown(name)  # while it is evaluated
        value, scope = holder.declared[name].value, holder.scope.inner()
        if value is not None and type(value) is not n.Function:  # a class body sees its own names; a method does not
            siblings = set(map(name_of, walk(value))) & holder.declared.keys()
            scope.names = {sibling: class_member(it, holder, sibling) for sibling in siblings - {name}}
        with it.aside(scope):
            made = NOTHING if value is None else it.evaluate(value)
        if type(made) is Closure:
            it.owners.update(dict.fromkeys((made.function, *made.function.overloads), holder))
            if holder.node.decorates_members:
                made.wrapped, made.origin = True, made.origin | UNKNOWN
            elif _is_shown_to_its_base(it, holder):
                made.wrapped, made.origin = True, made.origin | PRODUCT
        holder.members[name] = made
    return holder.members[name]


def _is_shown_to_its_base(it: Interpreter, cls: LocalClass) -> bool:
    """A base of the product's is told of each subclass, and may wrap its methods."""
    hook, bases = it.semantics.subclass_hook, () if cls.is_suite else cls.foreign_bases
    return bool(hook) and any(type(base) is Own and it.repository.member(base.definition, hook) for base in bases)


def read_member(it: Interpreter, base: Instance | LocalClass, name: str, node: Node) -> Value:
    found = (base.fields.get(name) or _initial_field(it, base, name)) if type(base) is Instance else None
    at = it.at
    if found is None or type(base) is not Instance:
        found = inherited(it, base, name, node)
        if at.is_self_contained and at.phase is Phase.BODY:
            at.is_self_contained = type(found) is Closure or type(found) is External
        return found
    if at.phase is Phase.BODY:
        at.is_self_contained = False
    if type(found) is Literal and base.touched:
        return Member(base, name, base.origin)
    if type(found) is Literal and not base.is_suite and base.of.scope.module is not it.module:
        return it.touch(unsure(found, HELPER))  # that other file may be the very thing under test
    if (type(found) is Literal or type(found) is Collection) and base.is_suite and _changed_unseen(it, base, name):
        it.escape(found, UNKNOWN)
        return found if type(found) is Collection else it.touch(Member(base, name, UNKNOWN))
    return it.touch(found)


def _initial_field(it: Interpreter, instance: Instance, name: str) -> Value | None:
    """Read on first use, since a field's initialiser may need what the constructor stores."""
    receiver = it.semantics.receiver_name
    holder = instance.of.declarer_of(name) if receiver else None
    if receiver is None or holder is None or holder.declared[name].binding is not n.Binding.FIELD:
        return None
    saved, it.scope, initial = it.scope, holder.scope.inner(), holder.declared[name].value
    it.scope.names[receiver] = instance
    it.put(instance.fields, name, Unknown(name))
    try:
        if initial is not None and type(initial) is not n.Nothing:
            instance.fields[name] = it.evaluate(initial)
    finally:
        it.scope = saved
    if instance.touched:
        it.escape(instance.fields[name], instance.origin)
    return instance.fields[name]


def _changed_unseen(it: Interpreter, suite: Instance, name: str) -> bool:
    """Whether a base class's code, which is not followed, may have changed a test's own field or had it changed."""
    if any(call.callee.path.startswith(f"{suite.path}.") for call in it.log.calls):
        return True
    writers = (field_writers(it, holder.node).get(name, ()) for holder in suite.of.local_classes)
    return not all(map(it.seen.followed.issuperset, writers))


def inherited(it: Interpreter, base: Instance | LocalClass, name: str, node: Node, skipping: int = 0) -> Value:
    """A member of a class or its bases, leaving out so many of them."""
    cls = base.of if isinstance(base, Instance) else base
    for holder in cls.local_classes[skipping:] if skipping else cls.local_classes:
        if name in holder.members or name in holder.declared:
            found = class_member(it, holder, name)
            if type(found) is Closure:
                return _bound(it, found, base, node)
            if type(found) is Literal or type(found) is Collection:  # a subclass, a base or another test may set it
                it.escape(found, WRITTEN)
                return unsure(found, base.origin & MAYBE_PRODUCT)
            if type(found) is Result and found.instance_of and type(base) is Instance and not base.is_suite:
                _read_through_descriptor(it, found, base, node)
            return it.touch(found)
    return _from_foreign_base(it, base, cls.foreign_bases, name)


def _read_through_descriptor(it: Interpreter, held: Result, instance: Instance, node: Node) -> None:
    """An object of the product's that a class holds may be told of each read, and is then given the instance."""
    hook = it.semantics.descriptor_hook
    if hook and held.instance_of and it.repository.member(held.instance_of, hook):
        foreign(it, Invocation(it.member(held, hook, node), [instance], {}, node))


def _from_foreign_base(it: Interpreter, base: Instance | LocalClass, holders: list[Value], name: str) -> Value:
    for holder in holders:
        if type(holder) is Own and (definition := it.repository.member(holder.definition, name)):
            found = Member(base, name, PRODUCT)
            found.definition = definition
            return it.touch(found)
    if type(base) is Instance and base.is_suite:
        if len(holders) == 1 and type(holders[0]) is External and it.semantics.may_inherit(holders[0], name):
            return External(f"{holders[0].path}.{name}", holders[0].package)
        return it.touch(Unknown(f"{base.path}.{name}"))
    origin = it.escape(base, DEPENDENCY) if holders else UNKNOWN
    found = Member(base, name, origin | base.origin)
    found.package = holders[0].package if holders else None
    return found


def _bound(it: Interpreter, method: Closure, base: Instance | LocalClass, node: Node) -> Value:
    function = method.function
    takes_class = bool(function.decorators) and it.semantics.class_method in set(map(dotted, function.decorators))
    takes_it_as_argument = function.receiver is Receiver.OWNER and it.semantics.receiver_name is None
    if type(base) is LocalClass and takes_it_as_argument and not takes_class:
        return method
    bound = method.bound_to(base.of if takes_class and type(base) is Instance else base)
    return it.apply(Invocation(bound, [], {}, node)) if function.receiver is Receiver.GETTER else bound


def intercepts(it: Interpreter, instance: Instance, name: str) -> Origin:
    """The origin of a descriptor or setter that decides what an assignment stores."""
    origin = WRITTEN
    for holder in () if instance.is_suite else instance.of.local_classes:
        if n.SETTER + name in holder.declared or it.semantics.write_hook in holder.declared:
            origin |= UNKNOWN
        if name in holder.declared:
            declared = holder.declared[name].value
            is_decorated = type(declared) is n.Function and declared.decorators
            origin |= UNKNOWN if is_decorated else class_member(it, holder, name).origin & REAL
    return origin


class Parent(Modelled):
    """`super`, inside a method that is being followed."""

    def member(self, it: Interpreter, name: str, node: Node) -> Value:
        function = next((frame.function for frame in reversed(it.at.frames) if frame.function in it.owners), None)
        if function is None:
            return Unknown(name)
        own = it.semantics.receiver_name or name_of(next(iter(function.parameters), None))
        receiver = holder.names[own] if (holder := it.scope.holder(own)) else None
        if not isinstance(receiver, Instance | LocalClass):
            return Unknown(name)
        classes, owner = (
            (receiver.of if isinstance(receiver, Instance) else receiver).local_classes,
            it.owners[function],
        )
        if owner not in classes:
            return Unknown(name)
        position = classes.index(owner) + 1
        if name == it.module.language.constructors[0] and not any(name in one.declared for one in classes[position:]):
            return _ForeignConstructor(receiver.origin)
        return inherited(it, receiver, name, node, skipping=position)

    def call(self, it: Interpreter, call: Invocation) -> Value:
        return it.apply(call.of(self.member(it, it.module.language.constructors[0], call.node)))


class _ForeignConstructor(Modelled):
    def call(self, it: Interpreter, call: Invocation) -> Value:
        return Value(it.escape_all(call.args, self.origin))
