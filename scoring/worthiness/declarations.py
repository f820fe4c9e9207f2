"""What the product's declarations settle, with none of its code run."""

import re

from scoring.facts.events import Call
from scoring.facts.origin import MAYBE_PRODUCT
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.report import Finding
from scoring.repository.modules import Definition, Module
from scoring.syntax import nodes as n
from scoring.syntax.queries import literal_of, name_of
from scoring.worthiness.intent import says_it_pins
from scoring.worthiness.rule import advised_if

_A_TABLE = 3  # entries
_CHANGED = r"(\[.*\]|\.\w+) *[-+|]?=(?!=)|\.(append|extend|insert|add|update|setdefault|push|unshift)\("


def is_fixed(top: Definition, test: TestFacts, project: Project) -> bool:
    """A class's attribute may be a default that its base acts on, and a lower-case global may be state."""
    if top.module is None or top.name in top.module.rebound or test.idioms.is_reassigned(top):
        return False
    if top.is_class:
        return not is_reworked(top, project) and (not project.bases(top) or test.idioms.is_enumeration(top, project))
    return (top.name.lstrip("_")[:1].isupper() or _is_a_table_of_texts(top, test)) and not _is_filled_later(
        top, top.module
    )


def _is_a_table_of_texts(top: Definition, test: TestFacts) -> bool:
    """State starts at zero, null or empty. No code of the product's runs that could have changed this one."""
    entries = top.node.entries if type(top.node) is n.Mapping else []
    is_filled = len(entries) >= _A_TABLE and all(literal_of(entry.value) for entry in entries)
    return is_filled and not any(call.callee.origin & MAYBE_PRODUCT for call in test.calls)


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


def advised_if_promised(found: Finding, test: TestFacts, project: Project) -> Finding:
    """What a stable library declares is its promise to callers. Other owners may say that they pin one on purpose."""
    public = (one for one in test.reached[:1] if not one.top.name.startswith("_"))
    is_promised = any(test.idioms.is_in_a_stable_library(one.file, project) for one in public)
    return advised_if(is_promised or says_it_pins(test), found)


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


def leaves_as_it_is(name: str, cls: Definition, test: TestFacts, project: Project) -> bool:
    """No validator of the class works on the field, and it has no base in a library, which may do anything."""
    owners = [cls]
    for owner in owners:
        bases = project.bases(owner)
        is_a_record = test.idioms.is_record(owner, project)
        is_ours = all(isinstance(base, Definition | None) or base.path == "abc.ABC" for base in bases)
        if (
            not owner.is_class
            or test.idioms.intercepts_fields(owner)
            or is_reworked(owner, project)
            or not (is_a_record or (is_ours and not project.code(owner).decorators))
        ):
            return False
        owners += [
            base
            for base in bases
            if isinstance(base, Definition) and base not in owners and (base.is_class or not is_a_record)
        ]
        for code in map(project.code, filter(test.idioms.checks_fields, owner.members.values())):
            if {name, "*"} & {*code.names, *code.literals} or any(call.startswith("self.") for call in code.calls):
                return False
    return True
