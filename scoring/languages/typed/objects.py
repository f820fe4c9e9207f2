"""Objects that are not followed: which class's methods they have, and what handing one on does to it."""

import re
from collections.abc import Collection, Mapping

from scoring.facts.origin import DEPENDENCY, MOCK, REAL, UNKNOWN, WRITTEN, Origin
from scoring.facts.values import External, Member, Own, Result, Value, is_computed_by, origin_of
from scoring.repository.modules import Definition, Module
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import dotted, name_of, walk
from scoring.tracing.interpreter import Interpreter

_MAKE = External("make", "")
_INTERFACE = re.compile(rb"[^{]*\binterface\b")


def cell(*held: Value) -> Result:
    """Storage whose content is not tracked, only who may have filled it."""
    return Result(_MAKE, held, {}, origin_of(held) | DEPENDENCY)


def supplied(it: Interpreter, kind: Value, origin: Origin = UNKNOWN) -> Value:
    """An object of some type, made by code that was not read: a container, an initialiser, another test."""
    return it.touch(Result(kind, (), {}, kind.origin if type(kind) is Own else origin))


def escape_result(it: Interpreter, made: Result, origin: Origin, given: Value | None) -> Origin:
    """Buffers, recorders and lists are filled by whoever is handed them."""
    before, widened = made.origin, made.origin | (origin & REAL)
    if widened == before and made in it.seen.escaped:
        return WRITTEN
    it.seen.escaped.add(made)
    if widened != before:
        it.change(made, "origin", widened)
    if made.keywords:  # a struct literal holds its fields
        return it.escape_all(made.keywords.values(), origin, given)
    return it.escape_all(made.parts(), origin, given) if origin & REAL and not before & (REAL | MOCK) else WRITTEN


def declared_types(definition: Definition) -> tuple[str, ...]:
    """Of a variable or field, or of a function's first result in each of its overloads."""
    node, statement = definition.node, definition.statement
    if type(node) is n.Function:
        return tuple(dict.fromkeys(one.returns[0] if one.returns else "" for one in node.overloads or (node,)))
    if type(statement) is n.Assign and statement.annotation:
        return (statement.annotation,)
    return (dotted(node),) if type(node) is n.Call and node.is_new else ()


def is_declared_as(value: Value, types: Collection[str]) -> bool:
    """It is the result of one of the product's functions, and that has one of these types."""
    source = value.callee.definition if type(value) is Result else None
    declared = declared_types(source) if source is not None and source.is_code else ()
    return bool(declared) and all(name in types for name in declared)


def class_of(repository: Repository, value: Value) -> Definition | None:
    if is_computed_by(value, Operator.EITHER):
        options = {class_of(repository, one) for one in value.parts() if one.origin}
        return options.pop() if len(options) == 1 else None
    if type(value) is Result:
        if found := value.instance_of:
            return found
        if value.stub is not None:
            return class_of(repository, value.stub)
        value = value.callee
    source = value.definition
    if source is None or source.is_class:
        return source
    return repository.remember(("class of", source), lambda: _declared_class(repository, source))


def _declared_class(repository: Repository, source: Definition) -> Definition | None:
    names = declared_types(source)
    if len(names) != 1 or not names[0] or source.module is None:
        return None
    around = source.owner
    while around is not None:  # a nested class is named without the one around it
        if (nested := around.members.get(names[0])) and nested.is_class:
            return nested
        around = around.owner
    found = class_named(repository, source.module, names[0])
    return _only_class_made(repository, source) or found if found and is_interface(found) else found


def class_named(repository: Repository, module: Module, name: str) -> Definition | None:
    found = repository.follow(module, name.lstrip("*"))
    return found if isinstance(found, Definition) and found.is_class else None


def is_interface(cls: Definition) -> bool:
    return bool(cls.module and cls.node and _INTERFACE.match(cls.module.source.data, cls.node.start, cls.node.end))


def _only_class_made(repository: Repository, factory: Definition) -> Definition | None:
    """A function that is declared to give an interface may always make the same class."""
    function, module = factory.node, factory.module
    if type(function) is not n.Function or function.overloads or module is None:
        return None
    nodes = list(walk(function, into_functions=False))
    variables = {name_of(one.target): one.value for one in nodes if type(one) is n.Assign and one.value}
    names = set()
    for given in (one.value for one in nodes if type(one) is n.Return and one.value):
        if type(made := _first_result(given, variables)) is not n.Literal:
            names.add(dotted(made) if type(made) is n.Call and made.is_new else "")
    return class_named(repository, module, names.pop()) if len(names) == 1 and all(names) else None


def _first_result(returned: Node, variables: Mapping[str, Node]) -> Node:
    """As it was written, behind a variable or an `&`."""
    first = returned.items[0] if type(returned) is n.Sequence and returned.items else returned
    made = variables.get(first.name, first) if type(first) is n.Name else first
    return made.operands[0] if type(made) is n.Operation and len(made.operands) == 1 else made


def typed_member(it: Interpreter, base: Value, name: str, node: Node) -> Value:
    found = Member(base, name, base.origin)
    owner = class_of(it.repository, base) if base.origin & REAL else None
    if owner is not None and (definition := it.repository.member(owner, name)):
        found.definition = definition
        it.touch(found)
    return found
