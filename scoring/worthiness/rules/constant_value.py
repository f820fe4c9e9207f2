"""It restates a constant or an enum member."""

from collections.abc import Iterator

from scoring.facts.events import EQUALITIES, Check, Relation
from scoring.facts.origin import DEPENDENCY, PRODUCT
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import (
    Collection,
    Literal,
    Member,
    Own,
    Result,
    Value,
    ancestry,
    chain,
    is_computed_by,
    string_of,
)
from scoring.report import Axis, Finding, Verdict
from scoring.report.prose import say
from scoring.report.scores import Bearing
from scoring.repository.code import CodeKind
from scoring.repository.modules import Definition
from scoring.syntax.nodes import Mapping, Sequence
from scoring.syntax.operators import Operator
from scoring.worthiness.declarations import advised_if_promised
from scoring.worthiness.intent import (
    A_KNOB,
    A_PROMISED_DEFAULT,
    FIXED_ELSEWHERE,
    SOMEONE_ELSE_DEPENDS,
    SPEAKS_A_PROTOCOL,
    is_named_for_others,
    says_others_depend,
)
from scoring.worthiness.restating import Restated, restated
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, finding

_INTRODUCTION = 300  # characters
_LISTING = (*EQUALITIES, Relation.CONTAINS, Relation.HAS_MEMBER)
_PINS = (*_LISTING, Relation.ABOVE, Relation.AT_LEAST)


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    project = context.project
    found = [*map(Restated, _of_enums(test, project))] or [one for one in restated(test, project) if not one.is_given]
    if found and not _is_relied_on([one.of for one in found], test, project):
        declared, _, field, written = found[0]
        cited = written or declared
        reason = say(
            f"It repeats what line {cited.line} of {{}} says of {{}}, so it fails only when someone changes that "
            "on purpose. Delete it, or test the behaviour that depends on the value.",
            cited.file,
            f"{declared.full_name}.{field}" if field.isidentifier() else declared.full_name,
        )
        first = next((one for one in test.real_checks if not _only_says_it_is_there(one)), test.real_checks[0])
        yield advised_if_promised(finding(test, first, reason, proposes=Verdict.DELETE), test, project)


def _is_relied_on(declared: list[Definition], test: TestFacts, project: Project) -> bool:
    """The names of a class and of its suite say what it is for, and not who depends on its defaults."""
    if any(type(link) is Result and link.instance_of for link in chain(test.real_checks[-1].subject)):
        return A_PROMISED_DEFAULT.stated(test)
    if all(A_KNOB.within(one.top.name) for one in declared) and not _expects_a_text(test.real_checks):
        is_fixed_elsewhere = FIXED_ELSEWHERE.within(test.file) or any(map(_is_fixed_elsewhere, declared))
        is_promised = any(A_PROMISED_DEFAULT.within(one.full_name) for one in declared)
        return (
            is_promised
            or A_PROMISED_DEFAULT.stated(test, suite=True)
            or is_fixed_elsewhere
            or _speaks_a_protocol(project)
        )
    is_said = says_others_depend(test, [one.top.name for one in declared]) or FIXED_ELSEWHERE.within(test.file)
    return is_said or any(map(_others_depend_on, declared)) or _speaks_a_protocol(project)


def _speaks_a_protocol(project: Project) -> bool:
    """By the first words of its README. The constants of such a project are set by someone else."""

    def find() -> bool:
        text = project.files.text("README.md") or project.files.text("README.rst")
        prose = [line for line in text.splitlines() if line[:1].isalpha()]
        return SPEAKS_A_PROTOCOL.within(" ".join(prose)[:_INTRODUCTION])

    return project.remember("speaks a protocol", find)


def _others_depend_on(definition: Definition) -> bool:
    return is_named_for_others(definition.full_name) or _is_fixed_elsewhere(definition)


def _is_fixed_elsewhere(definition: Definition) -> bool:
    """By its name, or by what its file says at its head and around it."""
    if definition.module is None:
        return True
    source = definition.module.source
    lines = {1, 2, 3, *range(definition.top.line - 1, definition.top.line + 2), definition.line}
    return FIXED_ELSEWHERE.within(" ".join((definition.file, *map(source.line, sorted(lines)))))


def _may_be_pinned_on_purpose(test: TestFacts) -> bool:
    """A default is behaviour too. A text may be stored or sent, and the repository cannot show that it is not."""
    checks = [one for one in test.real_checks if not _only_says_it_is_there(one)]
    is_a_part = any(type(link) is Member and link.name != "value" for one in checks for link in chain(one.subject))
    is_a_default = any(type(link) is Member and link.definition for one in checks for link in chain(one.subject))
    only_pins = bool(checks) and all(one.relation in _PINS and not one.negated for one in checks)
    may_be_relied_on = SOMEONE_ELSE_DEPENDS.stated(test, suite=True) or any(map(_others_depend_on, test.reached))
    is_a_table = any(isinstance(one.node, Mapping | Sequence) and not one.is_class for one in test.reached[:1])
    is_a_table |= any(type(value) is Collection for one in checks for value in one.expected)
    is_of_a_text = _expects_a_text(checks) or any(string_of(value) for call in test.body_calls for value in call.args)
    return may_be_relied_on or is_a_part or is_a_default or is_a_table or is_of_a_text or not only_pins


def _expects_a_text(checks: list[Check]) -> bool:
    held = ancestry(*(value for one in checks for value in one.expected), limit=60)
    return any(type(value) is Literal and isinstance(value.value, str) for value in held)


def _is_plain_enum(definition: Definition | None, test: TestFacts, project: Project) -> bool:
    if definition is None or not definition.is_class or not test.idioms.is_enumeration(definition, project):
        return False
    return all(project.code(member).kind is CodeKind.CONSTANT for member in definition.members.values())


def _of_enums(test: TestFacts, project: Project) -> list[Definition]:
    """Nothing if a check or a call is about more than an enumeration's own members."""
    if test.writes or not test.reached or not _is_plain_enum(test.reached[0].top, test, project):
        return []
    calls = (call for call in test.body_calls if not test.idioms.lists_members.match(call.callee.path))
    found = [enum for one in test.real_checks if (enum := _of_an_enum(one, test, project))]
    is_idle = all(_is_plain_enum(call.definition, test, project) for call in calls)
    return found if is_idle and len(found) == len(test.real_checks) else []


def _of_an_enum(check: Check, test: TestFacts, project: Project) -> Definition | None:
    """Its size, its members or their names, against what the test spells out."""
    is_of_members = all(type(value) is Own for value in check.values)
    if (check.negated or check.relation not in _LISTING) and not is_of_members:
        return None
    named = {value.definition for value in ancestry(*check.values, limit=60) if type(value) is Own}
    owners = {one.top for one in named}
    is_spelt_out = all(map(_is_spelt_out, ancestry(*check.expected, limit=60)))
    if len(owners) != 1 or not is_spelt_out or check.origin & ~(PRODUCT | DEPENDENCY):
        return None
    owner = owners.pop()
    is_one_value = len(named) == 1 and check.relation in EQUALITIES
    return (named.pop() if is_one_value else owner) if _is_plain_enum(owner, test, project) else None


def _is_spelt_out(value: Value) -> bool:
    return isinstance(value, Literal | Collection | Own) or is_computed_by(value, Operator.ITEM)


def _only_says_it_is_there(check: Check) -> bool:
    asks = (check.relation, check.negated)
    return type(check.subject) is Own and asks in ((Relation.DEFINED, False), (Relation.NULL, True))


RULE = Rule(
    "constant-value",
    Axis.WORTHINESS,
    "this test restates a constant",
    _check,
    OUTSIDE_THE_BODY,
    only_advises=lambda test: test.idioms.pins_constants or _may_be_pinned_on_purpose(test),
    bearing=Bearing(restates="it only restates a constant"),
)
