"""The classes of test code: their fields, their overloaded methods, and their instances."""

import re
from collections.abc import Sequence

from scoring.facts.origin import AS_DATA, CALLABLE, DEPENDENCY, HELPER, REAL, UNKNOWN, WRITTEN, Origin
from scoring.facts.tests import Trait
from scoring.facts.values import Collection, External, Literal, Member, Own, Result, Unknown, Value, origin_of
from scoring.languages.java.packages import JDK
from scoring.languages.java.syntax.declarations import FIELD, INITIALISER, STATIC_INITIALISER
from scoring.languages.java.syntax.expressions import CONSTRUCTOR, ENUM_CONSTANT, THIS, Character
from scoring.languages.typed.objects import is_interface, supplied
from scoring.report import GapKind
from scoring.repository.modules import Definition
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Binding, Node
from scoring.syntax.queries import dotted, name_of
from scoring.tracing.calls import foreign
from scoring.tracing.interpreter import Interpreter, Modelled
from scoring.tracing.values import NOTHING, Closure, Instance, Invocation, LocalClass, Scope, either, unsure

OUTER = "outer instance"  # the field through which an inner class reaches it
PRIMITIVES = ("int", "long", "short", "byte", "char", "boolean", "double", "float")
_MOST_OVERLOADS = 4
_MAY_FAIL = re.compile(rb"\b(assert\w*|fail|verify\w*)\s*\(")
_TAKES = {str: "String", bool: "boolean", **dict.fromkeys((int, Character), "char int long short byte double float")}
Holder = Instance | LocalClass


def define(it: Interpreter, node: n.Class) -> Value:
    """In its own scope `this` is the class, until a method binds it to an instance."""
    bases, scope = [it.evaluate(base) for base in node.bases], it.scope.inner()
    cls = scope.names[THIS] = LocalClass(node, scope, bases, origin_of(bases) | CALLABLE)
    if scope.module is not it.module:
        cls.origin |= HELPER
    return cls


def class_of(holder: Holder) -> LocalClass:
    return holder.of if isinstance(holder, Instance) else holder


def field_of(cls: LocalClass, name: str) -> tuple[LocalClass, n.Assign] | None:
    """Or a nested class."""
    for holder in cls.local_classes:
        declared = holder.declared.get(name)
        if declared is not None and declared.annotation is None and type(declared.value) is n.Function:
            declared = holder.declared.get(name + FIELD)
        if declared is not None:
            return holder, declared
    return None


def type_named(it: Interpreter, scope: Scope, name: str) -> Value:
    if name in ("", "void", *PRIMITIVES) or name.endswith(("]", "...")):
        return Unknown(name)
    head, *rest = name.split(".")
    written: Node = n.Name(0, 0, head)
    for part in rest:
        written = n.Member(0, 0, written, part)
    with it.aside(scope):
        return it.evaluate(written)


def set_elsewhere(it: Interpreter, scope: Scope, kind: str | None) -> Value:
    """A value of a type, which a container, a runner or code that was not read has made."""
    found = type_named(it, scope, kind or "")
    if type(found) is Own and is_interface(found.definition):
        found = Own(_implementation(it.repository, found.definition))
    if type(found) is not LocalClass:
        return it.touch(Unknown()) if type(found) is Unknown else supplied(it, found)
    made = Instance(found, found.path, found.origin & AS_DATA | UNKNOWN)
    made.touched = True
    return it.touch(made)


def _implementation(repository: Repository, interface: Definition) -> Definition:
    """The one class that is named after it by convention, or else the interface itself."""
    names = (f"{interface.name}Impl", f"Default{interface.name}")
    paths = [path for name in names for path in repository.files.named(name) if path.endswith(".java")]
    module = repository.module(paths[0]) if len(paths) == 1 else None
    found = (one for one in repository.definitions(module.path) if one.name in names) if module else ()
    is_product = module is not None and not module.is_support
    return next((one for one in found if is_product and interface in repository.bases(one)), interface)


def read_field(it: Interpreter, base: Holder, name: str, node: Node) -> Value:
    cls = class_of(base)
    if name == "class":
        return base
    if name == THIS:  # `Outer.this`
        return receiver_for(it, cls)
    declared = field_of(cls, name)
    if declared is None:
        return from_foreign_base(it, base, name)
    holder, field = declared
    if type(base) is Instance and field.binding is Binding.FIELD:
        found, is_changed = base.fields.get(name), base.touched
        if found is None:
            it.put(base.fields, name, found := set_elsewhere(it, holder.scope, field.annotation))
    else:
        found, is_changed = _static(it, holder, name, field), STATIC_INITIALISER in holder.declared
        if type(found) is Result or type(found) is Instance:
            it.log.traits.add(Trait.SHARES_STATE)
        is_filled = (
            type(found) is Result and found.package == JDK and type(field.value) is n.Call and field.value.is_new
        )
        if is_filled or (is_changed and type(found) is not LocalClass and type(field.value) is not n.Literal):
            it.log.origin |= UNKNOWN  # by another test, or as the class loads
    if type(found) is not LocalClass:
        it.at.is_self_contained = False
    if type(found) is Collection:
        it.escape(found, WRITTEN)
    elif type(found) is Literal and type(field.value) is not n.Literal:
        return unsure(found, base.origin & AS_DATA if is_changed else WRITTEN)
    return it.touch(found if holder.scope.module is it.module or type(found) is not Literal else unsure(found, HELPER))


def _static(it: Interpreter, holder: LocalClass, name: str, field: n.Assign) -> Value:
    key = name + FIELD
    if key not in holder.members:
        holder.members[key] = Unknown(name)  # while it is evaluated
        with it.aside(holder.scope):
            is_set_later = field.value is None or type(field.value) is n.Opaque or _is_enum_constant(field.value)
            made = it.evaluate(field.value) if field.value and not is_set_later else None
            if made is not None and not made.origin & REAL and (ran := it.log.origin & REAL):
                made = unsure(made, ran)  # the product may have picked among a helper's literals
            holder.members[key] = made or set_elsewhere(it, holder.scope, field.annotation)
    return holder.members[key]


def _is_enum_constant(value: Node) -> bool:
    return type(value) is n.Cast and value.type == ENUM_CONSTANT


def write_field(it: Interpreter, base: Holder, name: str, value: Value) -> None:
    declared = field_of(class_of(base), name)
    if declared is None:
        it.escape(value, base.origin | UNKNOWN)
        return
    holder, field = declared
    is_own = type(base) is Instance and field.binding is Binding.FIELD
    table, key = (base.fields, name) if type(base) is Instance and is_own else (holder.members, name + FIELD)
    it.put(table, key, either(table.get(key, NOTHING), value) if it.at.uncertainty else value)
    if type(base) is Instance and base.touched:
        it.escape(value, base.origin)


def receiver_for(it: Interpreter, cls: LocalClass) -> Holder:
    """The instance of an enclosing class that the running code can reach, or else the class."""
    scope: Scope | None = it.scope
    while scope is not None:
        held = scope.names.get(THIS)
        while type(held) is Instance:
            if cls in held.of.local_classes:
                return held
            held = held.fields.get(OUTER)
        scope = scope.parent
    return cls


def from_foreign_base(it: Interpreter, base: Holder, name: str) -> Value:
    bases = class_of(base).foreign_bases
    for holder in bases:
        if type(holder) is Own and (definition := it.repository.member(holder.definition, name)):
            found = Member(base, name, holder.origin)
            found.definition = definition
            return it.touch(found)
    if type(base) is Instance and base.is_suite:
        is_of_a_library = len(bases) == 1 and type(bases[0]) is External
        return it.touch(External(f"{bases[0].path}.{name}", bases[0].package) if is_of_a_library else Unknown(name))
    found = Member(base, name, base.origin & AS_DATA | (DEPENDENCY if bases else UNKNOWN))
    found.package = next((holder.package for holder in bases if holder.package), None)
    return found


def method_of(base: Holder, name: str, among: Sequence[LocalClass] | None = None) -> Value | None:
    found: dict[str | None, Closure] = {}
    declarers = [one for one in (class_of(base).local_classes if among is None else among) if name in one.declared]
    for holder in declarers[:1] if name == CONSTRUCTOR else declarers:
        last = holder.declared[name].value
        if type(last) is n.Function and last.name:
            if not last.overloads and len(declarers) == 1:
                return Closure(last, holder.scope, base)
            for function in last.overloads or (last,):
                found.setdefault(function.code.parameter_types, Closure(function, holder.scope, base))
    return _Overloads(name, list(found.values())) if found else None


class _Overloads(Modelled):
    """Without the types of the arguments, each overload that they may fit is read."""

    def __init__(self, name: str, options: list[Closure]) -> None:
        super().__init__(CALLABLE, name)
        self.options = options

    def call(self, it: Interpreter, call: Invocation) -> Value:
        running = [frame.function for frame in it.at.frames]
        options = [one for one in self.options if _takes(one.function, call)]
        exact = [one for one in options if not (one.function.code.parameter_types or "").endswith("...")]
        options = [one for one in exact if one.function not in running] or options
        if len(options) == 1:
            return it.apply(call.of(options[0]))
        if not options or len(options) > _MOST_OVERLOADS:
            it.gap(GapKind.CALL, self.name, call.node)
            return Unknown(self.name, UNKNOWN | it.escape_all(call.args, UNKNOWN))
        before = len(it.log.checks)
        it.at.uncertainty += 1
        try:
            return either(*[it.apply(call.of(one)) for one in options])
        finally:
            it.at.uncertainty -= 1
            for noted in it.log.checks[before:]:
                noted.certainty = noted.flaw = None

    def escape(self, it: Interpreter) -> None:
        it.escape_all(self.options, UNKNOWN)


def inherited_overload(it: Interpreter, method: Closure, call: Invocation) -> Value | None:
    """Where the arguments do not fit the class's own method, a base that is not followed has another of its name."""
    base, function = method.receiver, method.function
    if type(base) is not Instance or not base.of.foreign_bases or not function.name or _takes(function, call):
        return None
    return from_foreign_base(it, base, function.name)


def _takes(function: n.Function, call: Invocation) -> bool:
    types = (
        function.code.parameter_types.split(",") if function.code.parameter_types else [""] * len(function.parameters)
    )
    fits = len(call.args) >= len(types) - 1 if types[-1:] == ["..."] else len(call.args) == len(types)
    return call.spread is not None or (fits and all(map(_may_be, call.args, types)))


def _may_be(value: Value, kind: str) -> bool:
    kind = kind.rpartition(" ")[2]
    if kind not in PRIMITIVES and kind != "String":
        return True
    if type(value) is Literal:
        return kind in _TAKES.get(type(value.value), "String double float").split()
    return not isinstance(value, Closure | Instance | Collection)


def construct(it: Interpreter, call: Invocation) -> Value:
    cls = call.callee
    assert isinstance(cls, LocalClass)
    made = Instance(cls, f"{cls.path}()", cls.origin & AS_DATA)
    around = cls.scope.parent.names.get(THIS) if cls.scope.parent else None
    if type(around) is LocalClass and type(outer := receiver_for(it, around)) is Instance:
        made.fields[OUTER] = outer
    initialise(it, made, call)
    made.origin |= origin_of([*call.args, *made.fields.values()]) & AS_DATA
    for base in cls.foreign_bases:
        made.origin |= foreign(it, call.of(base), trusted=True).origin
    if any(base.package != "java" for base in cls.foreign_bases):
        made.origin |= it.escape(made, made.origin)
    return made


def initialise(it: Interpreter, made: Instance, call: Invocation) -> None:
    """Its fields, and then its constructors."""
    building = it.state(_Building).classes
    if made.of in building:  # a field holds another of its kind
        made.touched = True
        return
    building.add(made.of)
    try:
        for holder in reversed(made.of.local_classes):
            _initialise_fields(it, made, holder)
    finally:
        building.discard(made.of)
    chain = [one for one in made.of.local_classes if CONSTRUCTOR in one.declared]
    for holder in reversed(chain[1:]):
        if not _calls_super(chain[chain.index(holder) - 1]) and (method := method_of(made, CONSTRUCTOR, [holder])):
            it.apply(Invocation(method, [], {}, call.node))
    if method := method_of(made, CONSTRUCTOR, chain):
        it.apply(call.of(method))


class _Building:
    def __init__(self, it: Interpreter) -> None:
        self.classes: set[LocalClass] = set()


def _calls_super(cls: LocalClass) -> bool:
    last = cls.declared[CONSTRUCTOR].value
    functions = last.overloads or (last,) if type(last) is n.Function else ()
    return any(dotted(first) == f"super.{CONSTRUCTOR}" for function in functions for first in function.body[:1])


def _initialise_fields(it: Interpreter, made: Instance, holder: LocalClass) -> None:
    saved, it.scope = it.scope, holder.scope.inner()
    it.scope.names[THIS] = made
    try:
        for member in holder.node.body.statements:
            if type(member) is not n.Assign or (value := member.value) is None:
                continue
            if member.binding is Binding.FIELD:
                it.put(made.fields, name_of(member.target).removesuffix(FIELD), it.evaluate(value))
            elif type(value) is n.Function and value.name == INITIALISER:
                it.apply(Invocation(Closure(value, holder.scope, made), [], {}, value))
    finally:
        it.scope = saved


def escape_class(it: Interpreter, cls: LocalClass, origin: Origin, _: Value | None) -> Origin:
    """Whoever has an instance may call any of its methods."""
    if cls in it.seen.escaped or cls.is_suite:
        return cls.origin & AS_DATA
    it.seen.escaped.add(cls)
    receiver, came_back = Instance(cls, cls.path, (cls.origin | origin) & AS_DATA), WRITTEN
    receiver.touched = True
    for holder in cls.local_classes:
        module = holder.scope.module
        if module is not it.module:
            if _MAY_FAIL.search(module.source.data, holder.node.start, holder.node.end):
                it.gap(GapKind.CALL, holder.name, n.Nothing(0, 0))
            continue
        for member in holder.node.body.statements:
            function = member.value if type(member) is n.Assign else None
            has_body = module.source.data[member.end - 1 : member.end] == b"}"
            if type(function) is n.Function and function.name.isidentifier() and has_body and not holder.is_suite:
                came_back |= it.escape(Closure(function, holder.scope, receiver), origin)
    return (came_back | cls.origin) & AS_DATA
