"""What the product's declarations settle, with none of its code run."""

from scoring.facts.events import Call
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.repository.modules import Definition
from scoring.syntax.nodes import Class
from scoring.syntax.queries import name_of


def is_fixed(top: Definition, test: TestFacts, project: Project) -> bool:
    """A class's attribute may be a default that its base acts on, and a lower-case global may be state."""
    if top.module is None or top.name in top.module.rebound or test.idioms.is_reassigned(top):
        return False
    if top.is_class:
        return not project.bases(top) or test.idioms.is_enumeration(top, project)
    return top.name[:1].isupper()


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
    if type(cls.node) is not Class or cls.members or cls.node.decorators or len(cls.node.bases) != 1 or not depth:
        return False
    [base] = project.bases(cls) or [None]
    if isinstance(base, Definition):
        return is_hollow_error(base, project, depth - 1)
    return base is None and name_of(cls.node.bases[0]) == "Exception"
