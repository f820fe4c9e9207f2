"""Every assertion is optional, accepts the failure too, or only searches the product's source text."""

from collections.abc import Iterator

from scoring.facts.events import EQUALITIES, Check, Guard, Relation
from scoring.facts.origin import OBSERVED, PARAMETER, PRODUCT
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import (
    Collection,
    Computed,
    Member,
    Result,
    Value,
    ancestry,
    chain,
    constant,
    is_computed_by,
)
from scoring.report import Axis, Finding
from scoring.report.prose import Prose, join, say
from scoring.repository.modules import Definition
from scoring.repository.results import response_makers
from scoring.syntax.operators import Operator
from scoring.worthiness import intent
from scoring.worthiness.queries import body_call_behind, status_in, to_product
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, finding, place
from scoring.worthiness.source_search import search_of_source

_FROM_THE_PRODUCT = PRODUCT | OBSERVED


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    # A query or wait that throws is a check of its own, but one that only leads up to the weak one does not save it.
    checks, reasons = test.real_checks, []
    searches = search_of_source(test, context.project)
    for one in checks:
        reason = _optional(one, test) or _accepts_both(one, test) or _same_on_failure(one, test, context.project)
        reason = reason or searches
        if reason is None or one.relation is Relation.TYPE:
            return
        reasons.append(reason)
    if checks:
        yield finding(test, checks[0], join([say("The assertion on"), place(test, checks[0].site), reasons[0]]))


def _optional(check: Check, test: TestFacts) -> Prose | None:
    if not check.guards or check.relation is Relation.FAILS or not check.subject.origin:
        return None
    if check.negated and check.relation is Relation.CONTAINS:  # what is not there holds nothing either
        return None
    has_rounds = test.has(Trait.PARAMETRISED, Trait.GENERATED)
    guards = (guard for guard in check.guards if not check.repeated or (guard.is_around_a_loop and not has_rounds))
    guard = next((guard for guard in guards if _on_result(guard, check, test)), None)
    if guard is None or intent.forbids_errors(test):
        return None
    return say(
        "runs only when {} allows it, which the product decides; otherwise the test passes unchecked. Assert that "
        "condition too.",
        guard.site.text,
    )


def _on_result(guard: Guard, check: Check, test: TestFacts) -> bool:
    condition = guard.condition
    if guard.either_way or not test.site.holds(guard.site) or not condition.origin & _FROM_THE_PRODUCT:
        return False
    results = [value for value in ancestry(condition) if type(value) is Result]
    checked = ancestry(*check.values)
    is_what_it_checks = type(condition) is Result and condition in checked and not condition.origin & PARAMETER
    if not is_what_it_checks and _is_about_circumstances(condition):
        return False
    if any(value.package in test.idioms.file_systems for value in results):
        return False
    return any(
        value.origin & OBSERVED
        or (value.origin & PRODUCT and value in checked and not _only_prepares(value, guard, test))
        or (value.origin & PRODUCT and _answers_the_test(value, guard, test))
        for value in results
    )


def _only_prepares(result: Result, guard: Guard, test: TestFacts) -> bool:
    """The set-up made it, and the test acts only once it has asked about it: the condition stands for a skip."""
    acts = [call.anchor for call in to_product(test.body_calls) if call.anchor and not guard.site.holds(call.anchor)]
    is_from_set_up = body_call_behind(result, test) is None
    return is_from_set_up and bool(acts) and acts[0].node.start > guard.site.node.start


def _answers_the_test(result: Result, guard: Guard, test: TestFacts) -> bool:
    """The product was run on the test's own input. A call inside the condition may ask about the circumstances."""
    made = (call for call in test.body_calls if call.order == result.order and call.definition)
    return (
        any(not guard.site.holds(call.site) for call in made)
        and bool(result.args)
        and not intent.A_QUESTION.within(result.callee.name)
    )


def _is_about_circumstances(condition: Value) -> bool:
    """The test's parameters, or the platform."""
    if any(part.origin & PARAMETER and type(part) is not Result for part in condition.parts()):
        return True
    return any(intent.PLATFORM.within(link.name) for part in (condition, *condition.parts()) for link in chain(part))


def _accepts_both(check: Check, test: TestFacts) -> Prose | None:
    if _compares_summaries(check, test):
        return say("compares only whether each array is true throughout, so unequal arrays pass. Compare the arrays.")
    if _accepts_nothing_too(check, test):
        return say("also passes when the product gives nothing at all. Assert the result that you expect.")
    if _only_rules_out_a_crash(check) and not intent.denies_errors(test) and not intent.ODD_CASE.within(test.title):
        return say("accepts both 200 and 404, so it passes on success and on failure. Assert the one that you expect.")
    subject, accepted = _alternatives(check)
    if subject is None:
        return None
    if _is_either_answer(accepted):
        return say("accepts both true and false, so it passes whatever the answer is. Assert the one that you expect.")
    both = _success_and_failure(subject.name, [code for code in map(status_in, accepted) if code is not None])
    if both is None:
        return None
    good, bad = both
    return say(
        f"accepts both {good} and {bad}, so it passes on success and on failure. Assert the one that you expect."
    )


def _success_and_failure(name: str, codes: list[int]) -> tuple[int, int] | None:
    if intent.EXIT_STATUS.within(name) and {0, 1} <= set(codes):
        return 0, 1
    good, bad = [code for code in codes if 200 <= code < 300], [code for code in codes if 400 <= code < 600]
    return (good[0], bad[0]) if good and bad and "status" in name.lower() else None


def _compares_summaries(check: Check, test: TestFacts) -> bool:
    """`a.all() == b.all()`"""
    sides = [value for value in check.values if type(value) is Result and value.name == "all()" and not value.args]
    is_equality = check.relation in EQUALITIES and not check.negated and len(sides) == 2
    return is_equality and any(side.package in test.idioms.array_libraries for side in sides)


def _accepts_nothing_too(check: Check, test: TestFacts) -> bool:
    """`found is None or isinstance(found, dict)`, `found === null || found.title === "Rye"`"""
    if check.negated or check.relation is not Relation.TRUTHY or not is_computed_by(check.subject, Operator.OR):
        return False
    asked = [one for one in check.subject.parts() if type(one) is Computed and len(one.operands) == 2]
    nothing = next((one for one in asked if _is_equality(one) and constant(one.operands[1]) is None), None)
    if nothing is None or len(asked) != 2 or check.repeated or not nothing.operands[0].origin & PRODUCT:
        return False
    [other] = [one for one in asked if one is not nothing]
    return nothing.operands[0] in chain(other.operands[0]) and _wants_a_type_or_a_value(other, test)


def _wants_a_type_or_a_value(asked: Computed, test: TestFacts) -> bool:
    subject, wanted = asked.operands
    if asked.operator is Operator.INSTANCE_OF or is_computed_by(subject, Operator.TYPE_OF):
        return True
    is_a_value = isinstance(held := constant(wanted), str | int | float) and bool(held)
    return _is_equality(asked) and is_a_value and not intent.EITHER.within(test.title)


def _is_equality(value: Computed) -> bool:
    return value.operator in (Operator.EQUAL, Operator.SAME)


def _only_rules_out_a_crash(check: Check) -> bool:
    is_below = check.relation is Relation.BELOW and not check.negated
    rules_out = is_below or (check.relation in EQUALITIES and check.negated)
    return rules_out and check.subject.name.startswith("status") and list(map(status_in, check.expected)) == [500]


def _alternatives(check: Check) -> tuple[Value | None, list[Value]]:
    """A value, and those of which the check asks it to be any one."""
    if check.relation is Relation.WITHIN and not check.negated:
        return check.subject, list(check.expected[0].parts()) if type(check.expected[0]) is Collection else []
    if type(check.subject) is not Computed or check.relation is not Relation.TRUTHY or check.negated:
        return None, []
    options = [check.subject]
    for option in options:
        options += [one for one in option.operands if type(one) is Computed and option.operator is Operator.OR]
    compared = [one.operands for one in options if _is_equality(one)]
    first = compared[0][0] if compared[1:] else None
    return first, [right for left, right in compared if first and (left is first or left.path == first.path != "")]


def _same_on_failure(check: Check, test: TestFacts, project: Project) -> Prose | None:
    subject = check.subject
    if type(subject) is not Member or not subject.name.startswith("status") or type(subject.base) is not Result:
        return None
    view = subject.base.callee.definition
    if (
        view is None
        or check.relation not in EQUALITIES
        or check.negated
        or list(map(status_in, check.expected)) != [200]
    ):
        return None
    if (
        not _answers_errors_alike(view, test, project)
        or intent.ODD_CASE.within(test.title)
        or intent.denies_errors(test)
    ):
        return None
    return say(
        "wants 200, which {} also answers when it catches an error, so it passes on success and on failure. Assert "
        "on the body.",
        view.full_name,
    )


def _answers_errors_alike(view: Definition, test: TestFacts, project: Project) -> bool:
    def is_always_200(definition: Definition, hops: int) -> bool:
        makers = response_makers(definition)
        for maker in (one for one in makers if not test.idioms.plain_response.fullmatch(one)):
            helper = project.follow(definition.module, maker) if definition.module and hops else None
            if not isinstance(helper, Definition) or not is_always_200(helper, hops - 1):
                return False
        return bool(makers)

    return project.code(view).handlers > 0 and not project.code(view).raises and is_always_200(view, hops=1)


def _is_loose_on_purpose(test: TestFacts) -> bool:
    """It says that it only rules out a crash. Or it asks that a field be true or false, which tells its type."""
    if intent.NO_ERROR.stated(test):
        return True
    asked = [_alternatives(check) for check in test.real_checks]
    return all(_is_either_answer(accepted) and not _is_an_answer(subject) for subject, accepted in asked)


def _is_an_answer(value: Value | None) -> bool:
    """Of a function of the product's, as against a field or a setting."""
    return type(value) is Result and value.callee.definition is not None


def _is_either_answer(accepted: list[Value]) -> bool:
    return {repr(constant(value)) for value in accepted} - {"None"} == {"True", "False"}


RULE = Rule(
    "weak-assertion",
    Axis.HONESTY,
    "this test also passes when the code is wrong",
    _check,
    OUTSIDE_THE_BODY,
    only_advises=_is_loose_on_purpose,
)
