"""Struct literals, zero values, fields and methods."""

from scoring.common.words import word_set
from scoring.facts.origin import AS_DATA, CALLABLE, DEPENDENCY, HELPER, UNKNOWN, WRITTEN
from scoring.facts.values import Collection, Literal, Member, Own, Result, Unknown, Value, origin_of
from scoring.languages.go.claims import Written
from scoring.languages.go.libraries import mocking, testify
from scoring.languages.go.libraries.testing import Reporter, reporter_for
from scoring.languages.go.syntax.declarations import REPORTER_TYPE, UNDERLYING
from scoring.languages.typed.objects import cell, class_of, supplied, typed_member
from scoring.repository.modules import Definition
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Binding, Container, Node
from scoring.syntax.queries import last_name
from scoring.tracing import classes
from scoring.tracing.calls import note_call
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.names import top_level
from scoring.tracing.values import Closure, Instance, Invocation, LocalClass, Scope, unsure

NUMBERS = word_set("int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr byte rune float32 float64")
_ZEROS: dict[str, object] = {**dict.fromkeys(NUMBERS, 0), "string": "", "bool": False, "error": None, "any": None}
_NEVER_NIL = ("<struct_type>", "<array_type>")


def define(it: Interpreter, node: n.Class) -> Value:
    """What a struct embeds is a field of it, and no base."""
    return LocalClass(node, it.scope, [], CALLABLE)


def type_named(it: Interpreter, scope: Scope, name: str) -> Value:
    head, _, rest = name.lstrip("*").partition(".")
    holder = scope.holder(head)
    found = holder.names[head] if holder else top_level(it, scope.module, head)
    return it.member(found, rest, n.Nothing(0, 0)) if rest else found


def zero(it: Interpreter, scope: Scope, kind: str, at: Node) -> Value:
    if kind in _ZEROS:
        return Literal(_ZEROS[kind])
    if kind.startswith(("*", "<")):
        return cell() if kind in _NEVER_NIL else Literal(None)
    return build(it, Invocation(it.touch(type_named(it, scope, kind)), [], {}, at), is_written=False)


def set_elsewhere(it: Interpreter, scope: Scope, kind: str) -> Value:
    """A variable that code which was not read may have set."""
    if REPORTER_TYPE.match(kind):
        return reporter_for(kind)
    if not kind or kind in _ZEROS or "<" in kind:
        return it.touch(Unknown())
    found = type_named(it, scope, kind)
    if type(found) is not LocalClass:
        return supplied(it, found)
    made = mocking.mock_of(it, found) or Instance(found, found.path, UNKNOWN)
    if type(made) is Instance:
        made.touched = True
    return it.touch(made)


def build(it: Interpreter, call: Invocation, is_written: bool = True) -> Value:
    """`T{...}`, `new(T)` or the zero value of T."""
    kind = call.callee
    if type(kind) is LocalClass:
        return mocking.mock_of(it, kind) or _instance(it, kind, call)
    if kind.path == "testing.T" and kind.package == "testing":
        return Reporter(is_heard=False)
    if kind.package and (played := mocking.built(it, kind) or testify.built(kind)):
        return played
    names = kind.definition.members if call.args and kind.definition else ()
    fields = dict(zip([*names, *map(str, range(len(call.args)))], call.args, strict=False)) | call.keywords
    is_own = it.scope.module is it.module  # another file's helper may be the very thing under test
    if not is_own:
        fields = {name: unsure(one, HELPER) if type(one) is Literal else one for name, one in fields.items()}
    origin = (kind.origin | origin_of(fields.values())) & AS_DATA
    order = note_call(it, Invocation(kind, [], fields, call.node)).order if is_written and type(kind) is Own else 0
    made = Result(kind, (), fields, origin, order)
    if order and is_own:
        it.state(Written).by[made] = it.test
    return it.touch(made)


def _instance(it: Interpreter, cls: LocalClass, call: Invocation) -> Value:
    if UNDERLYING in cls.declared:
        origin = origin_of([*call.args, *call.keywords.values()])
        held = Collection(Container.MAP if call.keywords else Container.LIST, call.args, call.keywords, origin)
        held.complete = False
        return convert(it, Invocation(cls, [held], {}, call.node))
    made = Instance(cls, f"{cls.path}()", WRITTEN)
    made.fields = dict(zip(cls.declared, call.args, strict=False)) | call.keywords
    made.origin = origin_of(made.fields.values())
    for name in _embedded(cls):
        made.origin |= read_field(it, made, name, call.node).origin
    return made


def convert(it: Interpreter, call: Invocation) -> Value:
    """To a type of the test's own."""
    cls, value = call.callee, call.argument(0) or cell()
    assert isinstance(cls, LocalClass)
    if len(cls.declared) == 1 and type(value) is not Literal and not _has_methods_elsewhere(it, cls):
        return value
    made = Instance(cls, f"{cls.path}()", value.origin & AS_DATA)
    made.fields[UNDERLYING], made.touched = value, True
    made.origin |= it.escape(value, DEPENDENCY)
    return made


def _has_methods_elsewhere(it: Interpreter, cls: LocalClass) -> bool:
    return cls.scope.parent is None and cls.scope.module is not it.module


def _embedded(cls: LocalClass) -> list[str]:
    return [name for name in map(last_name, cls.node.bases) if name in cls.declared]


def read_field(it: Interpreter, base: Instance, name: str, node: Node) -> Value:
    found = base.fields.get(name)
    if found is None:
        declared = base.of.declared.get(name)
        if declared is None or declared.binding is not Binding.FIELD:
            return method_of(it, base, name, node) or _promoted(it, base, name, node)
        kind = declared.annotation or ""
        is_unsure = (base.touched or base.is_suite) and not mocking.is_embedded_tool(kind)
        found = set_elsewhere(it, base.of.scope, kind) if is_unsure else zero(it, base.of.scope, kind, node)
        if type(found) is Unknown and not base.is_suite:
            return Member(base, name, base.origin & AS_DATA)
        it.put(base.fields, name, found)
    it.at.is_self_contained = False
    if base.is_suite and isinstance(found, Literal | Collection):  # the suite's other tests share it
        it.escape(found, UNKNOWN)
        return it.touch(found if type(found) is Collection else Member(base, name, UNKNOWN))
    return Member(base, name, base.origin & AS_DATA) if type(found) is Literal and base.touched else it.touch(found)


def method_of(it: Interpreter, base: Instance, name: str, node: Node) -> Value | None:
    """Its type's own, or one that it takes from an embedded struct of the test's."""
    cls, module = base.of, base.of.scope.module
    if name in cls.declared:
        return classes.inherited(it, base, name, node)
    if cls.scope.parent is None:
        wanted, holder = f"{cls.name}.{name}", n.EXTENSION + cls.name
        parts = it.repository.declared_in_package(module.language, module.path, wanted, holder)
        if found := [part.members[name] for part in parts if name in part.members]:
            return Unknown(name) if found[1:] else _closure(it, found[0], base)
    for embedded in _embedded(cls):
        inner = read_field(it, base, embedded, node)
        if type(inner) is Instance and inner.of is not cls:
            inner.is_suite |= base.is_suite
            is_field = name in inner.of.declared
            if method := read_field(it, inner, name, node) if is_field else method_of(it, inner, name, node):
                return method
    return None


def _promoted(it: Interpreter, base: Instance, name: str, node: Node) -> Value:
    """From the one embedded value that may have it."""
    held = [read_field(it, base, embedded, node) for embedded in _embedded(base.of)]
    held = [one for one in held if type(one) is not Instance or (one.of is not base.of and _embedded(one.of))]
    for one in held:
        if (cls := class_of(it.repository, one)) and it.repository.member(cls, name):
            held = [one]
    if len(held) == 1:
        return it.member(held[0], name, node)
    return Member(base, name, base.origin | UNKNOWN)


def _closure(it: Interpreter, method: Definition, receiver: Value) -> Value:
    if type(method.node) is not n.Function or method.module is None:
        return Unknown(method.name)
    return Closure(method.node, it.root(method.module), receiver)


def read_from_result(it: Interpreter, base: Value, name: str, node: Node) -> Value:
    """A field of a literal is what the test wrote, until anything else has had the struct in hand."""
    if type(base) is Result and name in base.keywords and _is_as_written(it, base):
        it.put(it.state(Written).read_at, node, base.keywords[name])
        return it.touch(base.keywords[name])
    found = typed_member(it, base, name, node)
    method = found.definition
    if method is not None and method.is_code and method.module is not None and method.module.is_support:
        return _closure(it, method, base)  # a test file may add methods to the product's types
    return found


def _is_as_written(it: Interpreter, struct: Result) -> bool:
    if struct in it.seen.escaped or it.at.loops or it.at.callbacks or it.test is None:
        return False
    return it.state(Written).by.get(struct) is it.test and all(write.order < struct.order for write in it.log.writes)


def read_from_nil(it: Interpreter, base: Literal, name: str, node: Node) -> Value:
    """The test would panic here, so something that was not seen has set it."""
    return it.touch(Unknown(name)) if base.value is None else Member(base, name, base.origin)
