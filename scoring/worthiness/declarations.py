"""What the product's declarations settle, with none of its code run."""

import re

from scoring.facts.events import Call
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.repository.modules import Definition, Module
from scoring.repository.storage import storage
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import holds, last_name, name_of, walk

_CHANGED = r"(\[.*\]|\.\w+) *[-+|]?=(?!=)|\.(append|extend|insert|add|update|setdefault|push|unshift)\("


def is_fixed(top: Definition, test: TestFacts, project: Project) -> bool:
    """A class's attribute may be a default that its base acts on, and a lower-case global may be state."""
    if top.module is None or top.name in top.module.rebound or test.idioms.is_reassigned(top):
        return False
    if top.is_class:
        return not is_reworked(top, project) and (not project.bases(top) or test.idioms.is_enumeration(top, project))
    return top.name[:1].isupper() and not _is_filled_later(top, top.module)


def is_reworked(cls: Definition, project: Project) -> bool:
    """Code of the product's has a say in what the class or its instances hold, beyond what its members spell out."""
    if type(cls.node) is not n.Class or cls.module is None:
        return False
    decorators = (project.follow(cls.module, name) for name in project.code(cls).decorators)
    constructor = cls.members.get(cls.module.language.constructors[0])
    swaps_itself = constructor is not None and project.code(constructor).returns_value
    has_more = cls.node.is_partial or cls.node.decorates_members
    return has_more or swaps_itself or any(isinstance(one, Definition) for one in decorators)


def _is_filled_later(table: Definition, module: Module) -> bool:
    """As a registry is: it starts empty, or its own file adds to it."""
    if not isinstance(table.node, n.Sequence | n.Mapping):
        return False
    change = rf"\b{re.escape(table.name)}({_CHANGED})".encode()
    return not table.node.children() or re.search(change, module.source.data) is not None


def only_makes_an_object(call: Call, test: TestFacts, project: Project) -> bool:
    """It calls a constructor that has no way to fail."""
    cls = call.definition
    if cls is None or not cls.is_class or not test.idioms.is_plain_class(cls, project):
        return False
    code = project.code(cls)
    is_checked = bool(call.given) and bool(project.bases(cls))  # as a model's arguments are
    return not (code.calls or code.raises or code.asserts or code.branches or is_checked)


def is_hollow_error(cls: Definition, project: Project, depth: int = 4) -> bool:
    """An error class that is only a name. Callers rely on catching any narrower built-in error as its base."""
    if type(cls.node) is not n.Class or cls.members or cls.node.decorators or len(cls.node.bases) != 1 or not depth:
        return False
    [base] = project.bases(cls) or [None]
    if isinstance(base, Definition):
        return is_hollow_error(base, project, depth - 1)
    return base is None and name_of(cls.node.bases[0]) == "Exception"


def only_keeps(name: str, cls: Definition, test: TestFacts, project: Project) -> bool:
    """The class has a field of this name, and neither converts nor validates it."""
    owners, keeps = [cls], False
    for owner in owners:
        bases = project.bases(owner)
        is_a_record = test.idioms.is_record(owner, project)
        if not owner.is_class or not (is_a_record or all(isinstance(base, Definition | None) for base in bases)):
            return False  # a library's base may do anything
        owners += [base for base in bases if isinstance(base, Definition) and base not in owners]
        for member in owner.members.values():
            if _works_on(member, name, test, project):
                return False
            keeps |= member.name == name or (_is_a_constructor(member, test) and bool(_assignments(member, name)))
    return keeps


def _is_a_constructor(member: Definition, test: TestFacts) -> bool:
    return member.name in test.site.module.language.constructors


def _works_on(member: Definition, name: str, test: TestFacts, project: Project) -> bool:
    if test.idioms.checks_fields(member):
        code = project.code(member)
        is_handed_on = any(call.startswith("self.") for call in code.calls)
        return is_handed_on or name in code.names or name in code.literals or "*" in code.literals
    if _is_a_constructor(member, test) and member.node:
        sources = _with_their_variables(_assignments(member, name), member.node)
        made = (part for part in walk(*sources) if type(part) is n.Call)
        refusals = (one.condition for one in walk(member.node) if type(one) is n.If and holds(one, n.Raise))
        return name in map(last_name, walk(*made, *refusals))
    return member.name.removeprefix(n.SETTER) == name and member.is_code and not storage(member).returns_field


def _with_their_variables(values: list[Node], function: Node) -> list[Node]:
    """The values, and whatever the function puts in the variables that they read."""
    stores = [(name_of(one.target), one.value) for one in walk(function) if type(one) is n.Assign and one.value]
    found = list(values)
    for value in found:
        read = {part.name for part in walk(value) if type(part) is n.Name}
        found += [stored for variable, stored in stores if variable in read]
        stores = [store for store in stores if store[0] not in read]
    return found


def _assignments(function: Definition, name: str) -> list[Node]:
    found = (node for node in walk(function.node) if type(node) is n.Assign) if function.node else ()
    fields = (one for one in found if type(one.target) is n.Member and one.target.name in (name, f"_{name}"))
    return [one.value for one in fields if one.value]
