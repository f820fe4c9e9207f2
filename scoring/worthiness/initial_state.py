"""What a class's own text says that a new object holds."""

from collections import Counter
from typing import NamedTuple

from scoring.facts.events import EQUALITIES, Call, Check, Relation
from scoring.facts.origin import MAYBE_PRODUCT
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import (
    NOT_CONSTANT,
    Collection,
    Literal,
    Member,
    Own,
    Result,
    Value,
    chain,
    constant,
    is_computed_by,
)
from scoring.repository.code import own_path
from scoring.repository.modules import Definition, Module
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import bound_names, dotted, last_name, name_of, uncast, unkeyed, walk
from scoring.worthiness import intent
from scoring.worthiness.declarations import only_keeps
from scoring.worthiness.shapes import Ask, shape_of

READS_BACK = (*EQUALITIES, Relation.NULL)


class Restated(NamedTuple):
    cls: Definition
    has_defaults: bool  # beside what the test gave it


def restated_state(test: TestFacts, project: Project) -> Restated | None:
    """The test makes an object, and compares its fields with what it gave, or with what the class spells out."""
    made = _new_object(test)
    if made is None or made.instance_of is None:
        return None
    repeated = list[Node | Value]()
    for check in test.real_checks:
        if held := _repeated_by(check, made, test, project):
            repeated.append(held)
        elif not _only_asks_for_a_field(check, made, test):
            return None
    return Restated(made.instance_of, any(isinstance(held, Node) for held in repeated)) if repeated else None


def _new_object(test: TestFacts) -> Result | None:
    first = test.real_checks[0].subject if test.real_checks else Value()
    links = chain(first.args[0] if type(first) is Result and first.path == "str()" and first.args else first)
    made = next((link for link in links if type(link) is Result), None)
    return made if type(made) is Result and made.instance_of and is_untouched(made, test) else None


def _repeated_by(check: Check, made: Result, test: TestFacts, project: Project) -> Node | Value | None:
    is_size = is_computed_by(check.subject, Operator.LENGTH)
    field = check.subject.parts()[0] if is_size else check.subject
    if check.negated or check.relation not in READS_BACK or made.instance_of is None:
        return None
    if _is_its_message(field, made):
        return made.args[0] if is_expected(check, made.args[0]) else None
    if type(field) is not Member or field.base is not made or field.key is not None:
        return None
    if given := _given_as(field.name, made, test, project):
        is_same = _has_size(given, check) if is_size else is_expected(check, given)
        is_same = is_same and not _is_on_a_limit(given, field.definition, project)
        return given if is_same and only_keeps(field.name, made.instance_of, test, project) else None
    held = initial_field(made, field.name, test, project)
    if isinstance(held, Value):
        return held if not is_size and is_expected(check, held) else None
    return held if held and _spells_out(held, check, is_size) else None


def _has_size(given: Value, check: Check) -> bool:
    return type(given) is Collection and [len(given.parts())] == list(map(constant, check.expected))


def _spells_out(held: Node, check: Check, is_size: bool) -> bool:
    expected = [constant(one) for one in check.expected] or [None]
    if type(held) is n.Literal:
        return not is_size and expected == [held.value]
    if type(held) is n.Member:  # of an enum
        return not is_size and [dotted(held)] == [one.path for one in check.expected if type(one) is Own]
    return isinstance(held, n.Sequence | n.Mapping) and not held.children() and expected in ([0], [[]], [{}])


def _given_as(name: str, made: Result, test: TestFacts, project: Project) -> Value | None:
    """What the test gave under this name: as an argument, or as one of the options."""
    cls = made.instance_of
    constructor = _constructor_of(made, test, project)
    if constructor or cls is None:
        names = project.code(constructor).parameters if constructor else ()
    else:
        names = () if project.bases(cls) else tuple(key for key, one in cls.members.items() if not one.is_code)
    options = (one.entries.get(name) for one in made.args if type(one) is Collection)
    return (dict(zip(names, made.args, strict=False)) | made.keywords).get(name) or next(filter(None, options), None)


def _constructor_of(made: Result, test: TestFacts, project: Project) -> Definition | None:
    found = made.instance_of and project.member(made.instance_of, test.site.module.language.constructors[0])
    return found.taking(len(made.args)) if found else None


def _is_on_a_limit(given: Value, field: Definition | None, project: Project) -> bool:
    return field is not None and type(field.node) is n.Call and constant(given) in project.code(field).literals


def _is_its_message(field: Value, made: Result) -> bool:
    is_read = type(field) is Member and field.base is made and field.name == "message"
    is_shown = type(field) is Result and field.path == "str()" and list(field.args) == [made]
    return (is_read or is_shown) and bool(made.args) and intent.AN_ERROR.within(made.callee.name)


def _only_asks_for_a_field(check: Check, made: Result, test: TestFacts) -> bool:
    shape = shape_of(check, test)
    if shape is None or shape.ask not in (Ask.DEFINED, Ask.THERE, Ask.TYPE, Ask.MEMBER):
        return False
    if shape.ask is Ask.MEMBER or (shape.ask is Ask.TYPE and not shape.wants_a_plain_type):
        return shape.value is made and check.relation is not Relation.CONTAINS
    return shape.value is made or (type(shape.value) is Member and shape.value.base is made)


def is_expected(check: Check, stored: Value | None) -> bool:
    """The check wants the very value that was stored."""
    if stored is None or check.negated or check.relation not in READS_BACK:
        return False
    if constant(stored) == "":  # that nothing is accepted as a value is a decision
        return False
    if check.relation is Relation.NULL:
        return type(stored) is Literal and stored.value is None
    is_same_constant = constant(stored) is not NOT_CONSTANT and [constant(stored)] == [*map(constant, check.expected)]
    is_same_name = type(stored) is Own and [stored.definition] == [value.definition for value in check.expected]
    return is_same_constant or is_same_name or any(_is_made_alike(stored, one) for one in check.expected)


def _is_made_alike(value: Value, other: Value) -> bool:
    """As two of `Decimal("1.50")` are."""
    if type(value) is not Result or type(other) is not Result or value.package is None or value.keywords:
        return value is other
    given = list(map(constant, value.args))
    is_spelt_out = bool(given) and NOT_CONSTANT not in given and given == list(map(constant, other.args))
    return value is other or (value.path == other.path and is_spelt_out)


def is_untouched(made: Result, test: TestFacts) -> bool:
    """A constructor made it for this test, and no code of the product's has run since."""
    calls = [call for call in test.calls if call.order >= made.order]
    if type(made.callee) is not Own or not calls or calls[0].callee is not made.callee:
        return False
    if any(call.effect or call.callee.origin & MAYBE_PRODUCT or _is_sent_away(made, call, test) for call in calls[1:]):
        return False
    is_entered = any(type(node) is n.Managed and calls[0].site.node in node.children() for node in walk(test.site.node))
    return not is_entered and not any(made in chain(write.holder) for write in test.writes)


def _is_sent_away(made: Result, call: Call, test: TestFacts) -> bool:
    """As to a database, from which it is then read."""
    return bool(call.callee.package) and call.callee.package not in test.idioms.runners and made in call.given


def initial_field(made: Result, name: str, test: TestFacts, project: Project) -> Node | Value | None:
    """The class's code for the field, or the argument that the test gave for it."""
    cls = made.instance_of
    if cls is None:
        return None
    constructor = _constructor_of(made, test, project)
    if constructor is None and test.idioms.is_record(cls, project):
        is_default = not _given_as(name, made, test, project) and only_keeps(name, cls, test, project)
        return _default_of(cls.members.get(name)) if is_default else None
    if constructor is None or name not in project.code(constructor).names:
        return _declared_value(cls, name, project) if name not in made.keywords else None
    node = project.remember(("initial fields", constructor), lambda: _assigned_once(constructor)).get(name)
    parameters = project.code(constructor).parameters
    if node is None or name_of(node) not in parameters or type(constructor.node) is not n.Function:
        return node
    given = dict(zip(parameters, made.args, strict=False)) | made.keywords
    defaults = {name_of(one.target): one.value for one in constructor.node.parameters if type(one) is n.Default}
    return given.get(name_of(node)) or defaults.get(name_of(node))


def _default_of(field: Definition | None) -> Node | None:
    node = field.node if field else None
    if type(node) is not n.Call or last_name(node.callee).lower() != "field":
        return node
    notes = {one.key if type(one) is n.Pair else "default": unkeyed(one) for one in node.arguments}
    is_empty = name_of(notes.get("default_factory")) in ("list", "dict")
    return n.Mapping(node.start, node.end, []) if is_empty else notes.get("default")


def _declared_value(cls: Definition, name: str, project: Project) -> Node | None:
    """An attribute of the class, or a getter that is one `return`. A library's base may fill any field itself."""
    member = cls.members.get(name)
    node = member.node if member else None
    if type(node) is n.Function:
        is_getter = node.receiver is n.Receiver.GETTER and len(node.body) == 1
        return node.body[0].value if is_getter and type(node.body[0]) is n.Return else None
    is_all_ours = all(isinstance(base, Definition) for base in project.bases(cls))
    return node if is_all_ours and not project.code(cls).decorators else None


def _assigned_once(constructor: Definition) -> dict[str, Node]:
    """On a line of its own, and named nowhere else."""
    function, module = constructor.node, constructor.module
    if type(function) is not n.Function or module is None or function.decorators:
        return {}
    parts = list(walk(*function.body))
    fields = _named_once(parts, module)
    rebound = {name for part in parts if type(part) is n.Assign for name in bound_names(part.target)}
    assigned = [(own_path(one.target, module), one.value) for one in function.body if type(one) is n.Assign]
    found = {path.removeprefix("self."): uncast(value) for path, value in assigned if value and path in fields}
    setters = constructor.top.members
    return {
        name: node for name, node in found.items() if name_of(node) not in rebound and n.SETTER + name not in setters
    }


def _named_once(parts: list[Node], module: Module) -> set[str]:
    """The fields that this code names once, as `self.name`. None where other code may get at the object."""
    uses = Counter(own_path(part, module) for part in parts if isinstance(part, n.Member | n.Name))
    fields = {path for path in uses if path.startswith("self.") and path.count(".") == 1}
    hands_itself_on = uses["self"] > sum(uses[path] for path in fields)
    if hands_itself_on or fields.intersection(own_path(part.callee, module) for part in parts if type(part) is n.Call):
        return set()
    return {path for path in fields if uses[path] == 1}
