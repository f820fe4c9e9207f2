"""It checks at run time only what a declaration already says."""

from collections.abc import Iterator

from scoring.facts.events import EQUALITIES, Check, Relation
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import (
    Collection,
    Computed,
    Literal,
    Member,
    Namespace,
    Own,
    Result,
    Value,
    ancestry,
    chain,
    constant,
    is_computed_by,
    string_of,
)
from scoring.report import Axis, Finding, Verdict
from scoring.report.prose import say
from scoring.report.scores import Bearing
from scoring.repository.code import CodeKind
from scoring.syntax.operators import Operator
from scoring.worthiness.intent import PUBLIC_CONTRACT
from scoring.worthiness.queries import to_product
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, finding


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    if not test.real_checks or test.writes or to_product(test.body_calls):
        return
    declared = [_declared(one, test, context.project) for one in test.real_checks]
    if all(declared) and not PUBLIC_CONTRACT.in_titles(test):
        reason = say(
            "It checks only what the declaration of {} already says, and runs none of its code. Call it and assert the "
            "outcome, or delete the test.",
            declared[0] or "",
        )
        yield finding(test, test.real_checks[0], reason, proposes=Verdict.DELETE)


def _declared(check: Check, test: TestFacts, project: Project) -> str | None:
    """The name whose declaration makes this check true."""
    subject, relation = check.subject, check.relation
    if check.negated != (relation is Relation.NULL):
        return None
    if any(link.name == test.idioms.annotations_member for link in chain(subject)):
        return _annotated(subject, test, project)
    if type(subject) is Computed and subject.operator is Operator.TYPE_OF and relation in EQUALITIES:
        return _typed(check, subject.operands[0], test, project)
    if relation is Relation.HAS_MEMBER and isinstance(subject, Own | Namespace) and len(check.expected) == 1:
        return _declared_member(subject, string_of(check.expected[0]) or "", test, project)
    asked_about = _subclass(check, test, project) or _inspected(check, test) or _asked_about(check, test)
    return _plain(asked_about, test, project) if asked_about else None


def _declared_member(holder: Own | Namespace, name: str, test: TestFacts, project: Project) -> str | None:
    if isinstance(holder, Own):
        member = holder.definition.members.get(name)
        return member.full_name if member and _plain(holder, test, project) else None
    return next((_plain(Own(one), test, project) for one in project.definitions(holder.file) if one.name == name), None)


def _asked_about(check: Check, test: TestFacts) -> Value | None:
    """The value of which the check only asks whether it is there, or of what kind it is."""
    subject, relation = check.subject, check.relation
    if type(subject) is Result and test.idioms.asks_the_kind.fullmatch(subject.callee.path) and subject.args:
        return subject.args[0] if relation is Relation.TRUTHY or list(map(constant, check.expected)) == [True] else None
    is_of_built_in_type = relation is Relation.INSTANCE and [kind.package for kind in check.expected] == [""]
    return subject if is_of_built_in_type or relation in (Relation.DEFINED, Relation.NULL, Relation.TRUTHY) else None


def _subclass(check: Check, test: TestFacts, project: Project) -> Value | None:
    """A class of which the check asks for a base that it names itself. Callers rely on catching a built-in error."""
    subject = check.subject
    if type(subject) is not Result or not test.idioms.asks_for_a_base.fullmatch(subject.callee.path):
        return None
    if check.relation is not Relation.TRUTHY or len(subject.args) != 2:
        return None
    cls, base = subject.args
    is_named = base.path == "Exception" if base.package == "" else base.definition is not None
    declared = project.bases(cls.definition) if cls.definition and is_named else []
    return cls if declared == [base.definition] else None


def _inspected(check: Check, test: TestFacts) -> Value | None:
    """The one function or class whose parameters or fields the check compares with what the test spells out."""
    behind = ancestry(*check.values, limit=30)
    own = {value.definition: value for value in behind if type(value) is Own}
    reads = any(test.idioms.reads_declaration.fullmatch(value.path) for value in behind)
    is_spelt_out = not any(value.origin for value in check.expected) and not check.repeated
    return next(iter(own.values())) if reads and is_spelt_out and len(own) == 1 else None


def _annotated(subject: Value, test: TestFacts, project: Project) -> str | None:
    *reads, owner = chain(subject)
    is_direct = reads and type(reads[-1]) is Member and reads[-1].name == test.idioms.annotations_member
    if not is_direct or type(owner) is not Own or any(type(link) is Result for link in reads):
        return None
    return None if any(project.bases(owner.definition)) else owner.path


def _typed(check: Check, typed: Value, test: TestFacts, project: Project) -> str | None:
    parts = ancestry(typed)
    if not typed.origin and all(
        isinstance(one, Literal | Collection) or is_computed_by(one, Operator.ITEM) for one in parts
    ):
        return check.subject_site.text.removeprefix("typeof ") if check.subject_site else None
    return _plain(typed, test, project)


def _plain(value: Value, test: TestFacts, project: Project) -> str | None:
    """Something that the test imports from the file that declares it, so no public entry is at stake."""
    if type(value) is not Own or value.reexported or test.idioms.entry_file.search(value.definition.file):
        return None
    declared, code = value.definition, project.code(value.definition)
    is_code = (declared.is_function or declared.is_class) and not code.decorators
    is_constant = code.kind is CodeKind.CONSTANT and declared.owner is None and declared.name.isupper()
    return declared.full_name if is_code or is_constant else None


RULE = Rule(
    "type-only",
    Axis.WORTHINESS,
    "this test restates a declaration",
    _check,
    OUTSIDE_THE_BODY,
    bearing=Bearing(restates="it only restates a declaration", impact=1),
)
