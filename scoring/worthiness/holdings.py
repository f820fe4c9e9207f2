"""What a constant or a new object holds, as far as the product's own text says.

The answer is a piece of that text, a value that the test handed in, or None where some logic lies on the way.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import Final, NamedTuple, TypeAlias

from scoring.facts.project import Project
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.facts.values import Collection, Literal, Own, Result, Value
from scoring.repository.code import own_path
from scoring.repository.modules import Definition, Module
from scoring.repository.storage import storage
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import (
    arguments_of,
    bound_names,
    dotted,
    holds,
    keywords_of,
    last_name,
    name_of,
    uncast,
    unkeyed,
    walk,
)
from scoring.worthiness import intent
from scoring.worthiness.declarations import is_fixed, leaves_as_it_is

MESSAGE: Final = "str()"  # the field that an error's text stands for
LEFT_OUT: Final = n.Literal(0, 0, None)  # an argument or a key that was not given
_GIVEN = n.Name(0, 0, "<given>")
_MOST_STEPS = 200  # for one question
_MOST_BASES = 8
_MOST_ARGUMENTS = 30
_FALLBACKS = (Operator.OR, Operator.COALESCE)

Path: TypeAlias = Sequence[str | int]  # the fields, keys and positions that are read, outermost first


class Code(NamedTuple):
    """A piece of the product's text, with what its parameters were given. None stands for what cannot be told."""

    node: Node
    module: Module
    given: "Mapping[str, Code | Value | None]" = MappingProxyType({})


Source: TypeAlias = Code | Value | None


class _Arguments(NamedTuple):
    in_order: Sequence[Source]
    by_name: Mapping[str, Source]


class Holdings:
    def __init__(self, test: TestFacts, project: Project) -> None:
        self._test, self._project = test, project
        self._constructor = test.site.module.language.constructors[0]
        self._steps_left = _MOST_STEPS
        self.last_read: Site | None = None  # where the product's text gave the answer

    def at(self, source: Source, path: Path) -> Node | Value | None:
        self._steps_left -= 1
        if source is None or self._steps_left < 0:
            return None
        if isinstance(source, Code):
            return self._in_code(source, path)
        if not path:
            return source
        if type(source) is Own:
            return self.declared(source.definition, path)
        if type(source) is Result and type(source.callee) is Own and source.instance_of:
            return self._field(source.instance_of, _Arguments(source.args, source.keywords), path)
        if type(source) is not Collection or not source.complete:
            return None
        key = path[0]
        held = source.entries.get(key) if isinstance(key, str) else dict(enumerate(source.items)).get(key)
        return self.at(held, path[1:]) if held else LEFT_OUT if source.is_map else None

    def declared(self, constant: Definition, path: Path) -> Node | Value | None:
        if not constant.node or not constant.module or not is_fixed(constant.top, self._test, self._project):
            return None
        return self.at(Code(constant.module.unfrozen(constant.node), constant.module), path)

    def _in_code(self, code: Code, path: Path) -> Node | Value | None:
        node = uncast(code.node)
        self.last_read = Site(code.module, node) if node.end else self.last_read
        if name_of(node) in code.given:
            return self.at(code.given[name_of(node)], path)
        if type(node) is n.Member and dotted(node).partition(".")[0] in code.given:
            return self.at(code._replace(node=node.base), (node.name, *path))
        if isinstance(node, n.Name | n.Member):
            return self._named(node, code.module, path)
        if type(node) is n.Operation and (options := _with_fallback(node)):
            first, fallback = (code._replace(node=option) for option in options)
            return self.at(fallback if _is_nothing(self.at(first, ())) else first, path)
        if not path:
            return _made_empty(node) or node
        return self._part_of(code._replace(node=node), path)

    def _named(self, name: n.Name | n.Member, module: Module, path: Path) -> Node | Value | None:
        """A class, and a member of an enumeration, stand for themselves."""
        named = None if holds(name, n.Call) else self._project.follow(module, dotted(name))
        if not isinstance(named, Definition) or named.name != name.name:
            return None
        return name if not path and (named.owner or named.is_class) else self.declared(named, path)

    def _part_of(self, code: Code, path: Path) -> Node | Value | None:
        node, key = code.node, path[0]
        if type(node) is n.Sequence and isinstance(key, int) and 0 <= key < len(node.items):
            return self.at(code._replace(node=node.items[key]), path[1:])
        if type(node) is n.Call:
            return self._made_in_code(code, node, path)
        if type(node) is not n.Mapping:
            return LEFT_OUT if node is LEFT_OUT else None
        for entry in reversed(node.entries):
            if type(entry) is n.Spread:
                if (spread := self.at(code._replace(node=entry.value), path)) is not LEFT_OUT:
                    return spread
            elif type(entry) is n.Pair and entry.key in (str(key), ""):
                return self.at(code._replace(node=entry.value), path[1:]) if entry.key else None
        return LEFT_OUT

    def _made_in_code(self, code: Code, call: n.Call, path: Path) -> Node | Value | None:
        cls = None if holds(call.callee, n.Call) else self._project.follow(code.module, dotted(call))
        if not isinstance(cls, Definition) or not cls.is_class or cls.name != last_name(call.callee):
            return None
        if any(type(one) is n.Spread for one in call.arguments):
            return None
        in_order = [code._replace(node=one) for one in call.arguments if type(one) is not n.Pair]
        by_name = {key: code._replace(node=one) for key, one in keywords_of(call).items()}
        return self._field(cls, _Arguments(in_order, by_name), path)

    def _field(self, cls: Definition, given: _Arguments, path: Path) -> Node | Value | None:
        name, project = str(path[0]), self._project
        member = project.member(cls, "__str__" if name == MESSAGE else name)
        if member and type(member.node) is n.Function and member.module:
            if member.is_function or len(member.node.body) != 1 or type(last := member.node.body[0]) is not n.Return:
                return None
            if behind := storage(member).returns_field:
                further = project.member(cls, behind)
                return None if further and further.is_code else self._field(cls, given, (behind, *path[1:]))
            return self.at(Code(last.value, member.module), path[1:]) if last.value else None
        is_managed = member and type(member.node) is n.Call and not _is_set_on_each(member)  # as by a descriptor
        if is_managed and member and not self._test.idioms.is_record(member.top, project):
            return None
        if project.member(cls, n.SETTER + name) or not leaves_as_it_is(name, cls, self._test, project):
            return None
        return self.at(self._set_by(cls, given, name, member), path[1:])

    def _set_by(self, cls: Definition, given: _Arguments, name: str, member: Definition | None) -> Source:
        """Goes up the bases, through each constructor, to the one that sets the field."""
        owner = cls
        for _ in range(_MOST_BASES):
            assert owner.module is not None
            if constructor := owner.members.get(self._constructor):
                constructor = constructor.taking(len(given.in_order))
                body = self._project.remember(
                    ("sets", cls, constructor), partial(_Constructor, constructor, cls, self._project)
                )
                if name in body.worked_on or body.hands_itself_on:
                    return None
                if name in body.fields:
                    return Code(body.fields[name], owner.module, body.bound(given))
                given = body.handed_up(given)
            elif self._test.idioms.is_record(owner, self._project):
                return _of_a_record(owner, given, member, self._project) if member else None
            base = next(
                (one for one in self._project.bases(owner) if isinstance(one, Definition) and one.is_class), None
            )
            if base is None or (member and member.owner is owner and _is_set_on_each(member)):
                break
            owner = base
        if member:
            return Code(member.node, member.module) if member.node and member.module else None
        return (
            given.in_order[0] if given.in_order and name in (MESSAGE, "message") and _extends_an_error(owner) else None
        )


class _Constructor:
    """The fields that it sets in one plain line, and those that it does more with."""

    def __init__(self, constructor: Definition, cls: Definition, project: Project) -> None:
        function, module = constructor.node, constructor.module
        assert module is not None
        self._module = module
        self._parameters = function.parameters if type(function) is n.Function else []
        body = function.body if type(function) is n.Function and not function.decorators else []
        lines = [one for one in body if type(one) is n.Assign and one.value and self._field(one.target)]
        self.fields = {self._field(one.target): one.children()[1] for one in lines}
        parts = list(walk(*body))
        changed = _changed_in(body)
        named = [self._field(part) for part in walk(*changed)]
        self.worked_on = {name for name in named if name not in self.fields or named.count(name) > 1}
        helpers = [name for name in named if name in self.worked_on]
        for name in helpers:  # and those that they call
            helper = project.member(cls, name)
            further = {
                self._field(part)
                for part in walk(*_changed_in(helper.node.children() if helper and helper.node else ()))
            }
            helpers += further - self.worked_on
            self.worked_on |= further
        made = (one for one in body if isinstance(one, n.Call | n.Loop) and not _only_names_its_object(one))
        given = (name_of(one) for call in walk(*made) for one in arguments_of(call))
        self.hands_itself_on = any(name in module.language.receivers for name in given)
        self._up = next((one for one in body if type(one) is n.Call and dotted(one).startswith("super")), None)
        checks = [one.condition for one in parts if type(one) is n.If and holds(one, n.Raise)]
        checks += [one for one in body if isinstance(one, n.Assert | n.Call) and one is not self._up]
        checked = {last_name(part) for part in walk(*checks) if not intent.LOGGING.within(dotted(part))}
        self.worked_on |= checked & self.fields.keys()
        self._unsure = checked.union(bound_names(*changed)) - {""}
        # A local variable that is set in one plain line, and then only handed on, holds what that line says.
        mentions = [name_of(part) for part in parts]
        plain = (one for one in body if type(one) is n.Assign and type(one.value) is n.Call)
        self._locals = {
            name: one.children()[1]
            for one in plain
            if (name := name_of(one.target)) and mentions.count(name) == 2 and name not in checked
        }

    def _field(self, node: Node) -> str:
        return node.name if type(node) is n.Member and own_path(node, self._module) == f"self.{node.name}" else ""

    def bound(self, given: _Arguments) -> dict[str, Source]:
        """A parameter that is checked or assigned to, and a local variable, hold what cannot be told."""
        scope, receivers = dict[str, Source](), self._module.language.receivers
        parameters = [one for one in self._parameters if name_of(one) not in receivers]
        for position, parameter in enumerate(parameters):
            by_position = given.in_order[position] if position < len(given.in_order) else Code(LEFT_OUT, self._module)
            self._bind(parameter, given.by_name.get(next(bound_names(parameter), ""), by_position), scope)
        scope |= dict.fromkeys(self._unsure - set(self._module.bindings))
        return scope | {name: Code(value, self._module, scope) for name, value in self._locals.items()}

    def _bind(self, pattern: Node, source: Source, scope: dict[str, Source]) -> None:
        """A default is read as `given ?? default`, and a part of a pattern as `given.key`."""
        if type(pattern) is n.Default:
            either = n.Operation(0, 0, Operator.COALESCE, "??", [_GIVEN, pattern.value])
            self._bind(pattern.target, Code(either, self._module, {_GIVEN.name: source}), scope)
        elif type(pattern) is n.Mapping:
            for entry in pattern.entries:
                part = (
                    Code(n.Member(0, 0, _GIVEN, entry.key), self._module, {_GIVEN.name: source})
                    if type(entry) is n.Pair
                    else None
                )
                self._bind(entry.value, part, scope)
        else:
            scope |= dict.fromkeys(bound_names(pattern), source if type(pattern) is n.Name else None)

    def handed_up(self, given: _Arguments) -> _Arguments:
        scope, written = self.bound(given), arguments_of(self._up)
        if any(type(one) is n.Spread and not one.of_keywords for one in written):
            return _Arguments([None] * _MOST_ARGUMENTS, {})
        own = set(bound_names(*self._parameters))
        passes_the_rest = any(type(one) is n.Spread for one in written)
        rest = {key: value for key, value in given.by_name.items() if passes_the_rest and key not in own}
        return _Arguments(
            [Code(one, self._module, scope) for one in written if not isinstance(one, n.Pair | n.Spread)],
            rest | {one.key: Code(one.value, self._module, scope) for one in written if type(one) is n.Pair},
        )


def _only_names_its_object(statement: Node) -> bool:
    """As the lines do that make a subclass of JavaScript's `Error` work."""
    return dotted(statement).startswith(("super", "Error.", "Object.setPrototypeOf"))


def _changed_in(code: Sequence[Node]) -> list[Node]:
    """What is assigned to, and what is called, which may be a method that changes its object."""
    return [one.children()[0] for one in walk(*code) if isinstance(one, n.Assign | n.Call)]


def _of_a_record(cls: Definition, given: _Arguments, field: Definition, project: Project) -> Source:
    names = [] if project.bases(cls) else [key for key, one in cls.members.items() if not one.is_code]
    by_name = dict(zip(names, given.in_order, strict=False)) | dict(given.by_name)
    if field.name in by_name or len(given.in_order) > len(names):
        return by_name.get(field.name)
    node = field.node
    if type(node) is n.Call and last_name(node.callee).lower() == "field":
        notes = {one.key if type(one) is n.Pair else "default": unkeyed(one) for one in node.arguments}
        factory = notes.get("default_factory")
        node = n.Call(node.start, node.end, factory, []) if type(factory) is n.Name else notes.get("default")
    return Code(node, field.module) if node and field.module else None


def _with_fallback(node: n.Operation) -> Sequence[Node]:
    """`given or default`, `given ?? default`, `given if given is not None else default`"""
    if node.operator is Operator.CONDITIONAL:
        condition, *options = node.operands
        asked = condition.operands if type(condition) is n.Operation else [condition]
        is_about_presence = all(type(one) is n.Literal and one.value in (None, n.UNDEFINED) for one in asked[1:])
        options.sort(key=lambda option: dotted(option) != dotted(asked[0]))
        return options if is_about_presence and dotted(options[0]) == dotted(asked[0]) != "" else ()
    return node.operands if node.operator in _FALLBACKS and len(node.operands) == 2 else ()


def _is_nothing(held: Node | Value | None) -> bool:
    return isinstance(held, n.Literal | Literal) and held.value in (None, n.UNDEFINED)


def _made_empty(node: Node) -> Node | None:
    is_empty = type(node) is n.Call and not node.arguments and dotted(node).lower() in ("list", "dict", "set", "map")
    return n.Mapping(node.start, node.end, []) if is_empty else None


def _is_set_on_each(member: Definition) -> bool:
    return type(member.statement) is n.Assign and member.statement.binding is n.Binding.FIELD and bool(member.node)


def _extends_an_error(cls: Definition) -> bool:
    return type(cls.node) is n.Class and any(intent.AN_ERROR.within(last_name(base)) for base in cls.node.bases)
