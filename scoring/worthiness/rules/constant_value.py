"""It restates a constant or an enum member."""

from collections.abc import Iterator

from scoring.facts.events import EQUALITIES, Call, Check, Relation
from scoring.facts.origin import DEPENDENCY, PRODUCT
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import (
    NOT_CONSTANT,
    Collection,
    Literal,
    Member,
    Own,
    Result,
    ancestry,
    chain,
    constant,
    is_computed_by,
)
from scoring.report import Axis, Finding, Verdict
from scoring.report.prose import say
from scoring.report.scores import Bearing
from scoring.repository.code import CodeKind
from scoring.repository.modules import Definition
from scoring.syntax.operators import Operator
from scoring.worthiness.declarations import is_fixed
from scoring.worthiness.initial_state import restated_state
from scoring.worthiness.intent import FIXED_ELSEWHERE, SOMEONE_ELSE_DEPENDS, SPEAKS_A_PROTOCOL
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, finding

_INTRODUCTION = 300  # characters
_LISTING = (*EQUALITIES, Relation.CONTAINS, Relation.HAS_MEMBER)


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    checks = [one for one in test.real_checks if not _only_says_it_is_there(one)]
    restated = _declarations(checks, test, context.project) if checks and not test.writes else []
    if not restated or SOMEONE_ELSE_DEPENDS.stated(test, suite=True):
        return
    if not any(map(_others_depend_on, restated)) and not _speaks_a_protocol(context.project):
        reason = say(
            f"It repeats what line {restated[0].line} of {{}} says of {{}}, so it fails only when someone changes that "
            "on purpose. Delete it, or test the behaviour that depends on the value.",
            restated[0].file,
            restated[0].full_name,
        )
        yield finding(test, checks[0], reason, proposes=Verdict.DELETE)


def _declarations(checks: list[Check], test: TestFacts, project: Project) -> list[Definition]:
    """What the checks repeat; nothing if one of them does more."""
    if all(_only_lists(call, test, project) for call in test.body_calls):
        restated = [found for one in checks if (found := _restated(one, test, project))]
        if len(restated) == len(checks):
            return restated
    state = restated_state(test, project)
    return [state.cls] if state and state.has_defaults else []


def _speaks_a_protocol(project: Project) -> bool:
    """By the first words of its README. The constants of such a project are set by someone else."""

    def find() -> bool:
        text = project.files.text("README.md") or project.files.text("README.rst")
        prose = [line for line in text.splitlines() if line[:1].isalpha()]
        return SPEAKS_A_PROTOCOL.within(" ".join(prose)[:_INTRODUCTION])

    return project.remember("speaks a protocol", find)


def _others_depend_on(definition: Definition) -> bool:
    """By its name, or by what its file says at its head and around it."""
    if SOMEONE_ELSE_DEPENDS.within(definition.full_name) or definition.module is None:
        return True
    source = definition.module.source
    lines = {1, 2, 3, *range(definition.top.line - 1, definition.top.line + 2), definition.line}
    return FIXED_ELSEWHERE.within(" ".join((definition.file, *map(source.line, sorted(lines)))))


def _only_lists(call: Call, test: TestFacts, project: Project) -> bool:
    return bool(test.idioms.lists_members.match(call.callee.path)) or _is_plain_enum(call.definition, test, project)


def _may_be_pinned_on_purpose(test: TestFacts) -> bool:
    """A default is behaviour too. A text may be stored or sent, and the repository cannot show that it is not."""
    is_a_default = any(
        type(link) is Member and _is_a_field(link) for one in test.real_checks for link in chain(one.subject)
    )
    held = ancestry(*(value for one in test.real_checks for value in one.expected), limit=60)
    return is_a_default or any(type(value) is Literal and isinstance(value.value, str) for value in held)


def _is_a_field(read: Member) -> bool:
    return read.definition is not None or (type(read.base) is Result and read.base.instance_of is not None)


def _is_plain_enum(definition: Definition | None, test: TestFacts, project: Project) -> bool:
    if definition is None or not definition.is_class or not test.idioms.is_enumeration(definition, project):
        return False
    return all(project.code(member).kind is CodeKind.CONSTANT for member in definition.members.values())


def _of_an_enum(check: Check, test: TestFacts, project: Project) -> Definition | None:
    """Its size, its members or their names, against what the test spells out."""
    if check.negated or check.relation not in _LISTING or len(check.expected) != 1:
        return None
    behind = ancestry(*check.values, limit=60)
    owners = {value.definition.top for value in behind if type(value) is Own}
    is_spelt_out = all(isinstance(value, Literal | Collection | Own) for value in ancestry(*check.expected, limit=60))
    if len(owners) != 1 or not is_spelt_out or check.origin & ~(PRODUCT | DEPENDENCY):
        return None
    return next((owner for owner in owners if _is_plain_enum(owner, test, project)), None)


def _only_says_it_is_there(check: Check) -> bool:
    asks = (check.relation, check.negated)
    return type(check.subject) is Own and asks in ((Relation.DEFINED, False), (Relation.NULL, True))


def _restated(check: Check, test: TestFacts, project: Project) -> Definition | None:
    definition = _pinned(check, test)
    if definition is None or definition.is_class:
        return _of_an_enum(check, test, project)
    expected, code = constant(check.expected[0]), project.code(definition)
    # An empty collection is state, which the product fills.
    if expected is NOT_CONSTANT or isinstance(expected, bytes) or expected in ([], {}):
        return None
    if code.kind is not CodeKind.CONSTANT or code.arithmetic or not is_fixed(definition.top, test, project):
        return None
    if check.relation is Relation.CONTAINS:  # of a list; what a text holds may be a rule about it
        return definition if expected in code.literals and len(code.literals) > 1 else None
    if isinstance(expected, list | dict):  # what the declaration lacks, some code has put there
        declared = (*code.literals, *code.names)
        return definition if all(one in declared for one in check.expected[0].literals()) else None
    is_its_size = is_computed_by(check.subject, Operator.LENGTH)
    return definition if _is_about_sign(check) or code.literals == [expected] or is_its_size else None


def _pinned(check: Check, test: TestFacts) -> Definition | None:
    subject = check.subject
    if is_computed_by(subject, Operator.LENGTH) and check.relation in EQUALITIES:
        subject = subject.parts()[0]
    if type(subject) is Member and subject.name == "value":  # of an enum member
        subject = subject.base
    elif type(subject) is Result and test.idioms.lists_members.match(subject.callee.path) and len(subject.args) == 1:
        subject = subject.args[0]
    pins = check.relation in (*EQUALITIES, Relation.CONTAINS) or _is_about_sign(check)
    is_plain = pins and not check.negated and not check.repeated and len(check.expected) == 1
    return subject.definition if is_plain and type(subject) is Own else None


def _is_about_sign(check: Check) -> bool:
    """Any other bound states a policy that the constant has to meet."""
    return check.relation in (Relation.ABOVE, Relation.AT_LEAST) and list(map(constant, check.expected)) == [0]


RULE = Rule(
    "constant-value",
    Axis.WORTHINESS,
    "this test restates a constant",
    _check,
    OUTSIDE_THE_BODY,
    only_advises=lambda test: test.idioms.pins_constants or _may_be_pinned_on_purpose(test),
    bearing=Bearing(restates="it only restates a constant"),
)
