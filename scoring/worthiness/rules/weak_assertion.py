"""Every assertion is optional, accepts the failure too, or only searches the product's source text."""

from collections.abc import Iterator
from itertools import dropwhile

from scoring.facts.events import EQUALITIES, Check, Effect, Guard, Relation
from scoring.facts.origin import OBSERVED, PARAMETER, PRODUCT
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import (
    Collection,
    Computed,
    Member,
    Own,
    Result,
    Value,
    ancestry,
    chain,
    constant,
    is_computed_by,
    string_of,
)
from scoring.report import Axis, Finding
from scoring.report.prose import Prose, join, say
from scoring.repository.modules import Definition
from scoring.repository.results import response_makers
from scoring.syntax.operators import Operator
from scoring.syntax.queries import dotted
from scoring.worthiness import intent
from scoring.worthiness.dodging import behind_an_if, for_each_result, for_one_outcome
from scoring.worthiness.listeners import in_a_listener
from scoring.worthiness.queries import status_in
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, advised_if, finding, place
from scoring.worthiness.source_search import search_of_source, the_searches

_OF_THE_MOMENT = {429, 503}  # a rate limit, or a service that is not up
_WHOLE_PAGE = ("document.body.textContent", "document.body.innerHTML")
_ASKS_FOR_ANY = {("toBeVisible", False), ("toBeTruthy", False), ("toBeDefined", False), ("toBeEmpty", True)}


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    checks, reasons = list(dropwhile(lambda one: _only_leads_up(one, test), test.real_checks)), []
    searches = search_of_source(test, context.project)
    for one in checks:
        reason = behind_an_if(one, test) or _may_be_dodged(one, test)
        reason = reason or _accepts_both(one, test) or _same_on_failure(one, test, context.project) or searches
        if reason is None or one.relation is Relation.TYPE:
            return
        reasons.append(reason)
    if checks:
        first = next(iter(the_searches(checks, test)), checks[0]) if searches else checks[0]
        found = finding(test, first, join([say("The assertion on"), place(test, first.site), reasons[0]]))
        # Whoever searches source text has most often chosen to, for want of a way to run it.
        yield advised_if(searches is not None or len(checks) < len(test.real_checks), found)


def _may_be_dodged(check: Check, test: TestFacts) -> Prose | None:
    """In a way that only draws advice."""
    return for_one_outcome(check, test) or for_each_result(check, test) or in_a_listener(check, test)


def _only_leads_up(check: Check, test: TestFacts) -> bool:
    """It can fail, but it only waits for the page, or finds where to look for what an `if` then asks about."""
    if not check.direct and Effect.BROWSER in test.effects and check.anchor and not check.guards:
        return intent.OPENS_A_PAGE.within(dotted(check.anchor.node).rpartition(".")[2])
    if check.relation is not Relation.FINDS or check.guards:
        return False
    asked = (guard.condition for one in test.real_checks for guard in one.guards)
    return intent.WAITS_TO_LOAD.within(check.subject.name) or any(check.subject in chain(one) for one in asked)


def _accepts_both(check: Check, test: TestFacts) -> Prose | None:
    if _compares_summaries(check, test):
        return say("compares only whether each array is true throughout, so unequal arrays pass. Compare the arrays.")
    if _accepts_nothing_too(check, test):
        return say("also passes when the product gives nothing at all. Assert the result that you expect.")
    if _only_rules_out_a_crash(check) and not intent.denies_errors(test) and not intent.ODD_CASE.within(test.title):
        return say("accepts both 200 and 404, so it passes on success and on failure. Assert the one that you expect.")
    if _only_rules_out_a_missing_route(check):
        return say("accepts both 200 and 500, so it passes on success and on failure. Assert the one that you expect.")
    if _only_wants_a_page(check):
        return say("asks only for a page, which an error page is too. Assert what the user should see on it.")
    if _takes_any_status(check):
        return say(
            "accepts every status from 200 up, and no other check rules out a failure. Assert the one that you expect."
        )
    subject, accepted = _alternatives(check)
    if subject is None:
        return None
    if _is_either_answer(accepted):
        return say("accepts both true and false, so it passes whatever the answer is. Assert the one that you expect.")
    texts = [one.name if one.definition else string_of(one) or "" for one in accepted]  # an enum's member, or a text
    if any(map(intent.A_SUCCESS.within, texts)) and any(map(intent.A_FAILURE.within, texts)):
        return say("accepts both a success and an error, so it passes either way. Assert the one that you expect.")
    both = _success_and_failure(subject.name, [code for code in map(status_in, accepted) if code is not None])
    if both is None:
        return None
    good, bad = both
    outcomes = "a refusal and on a crash" if good >= 400 else "success and on failure"
    return say(f"accepts both {good} and {bad}, so it passes on {outcomes}. Assert the one that you expect.")


def _success_and_failure(name: str, codes: list[int]) -> tuple[int, int] | None:
    if intent.EXIT_STATUS.within(name) and {0, 1} <= set(codes):
        return 0, 1
    good, bad = [code for code in codes if 200 <= code < 300], [code for code in codes if 400 <= code < 600]
    if not good and 500 in bad:  # a refusal is then the success, and a crash the failure
        good, bad = [code for code in codes if 300 <= code < 500], [500]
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
    [other], answer = [one for one in asked if one is not nothing], nothing.operands[0]
    is_of_the_answer = answer in chain(other.operands[0]) and not _asks_the_machine(answer)
    return is_of_the_answer and _wants_a_type_or_a_value(other, test)


def _asks_the_machine(answer: Value) -> bool:
    """A function was given no input, so the test cannot know what to expect."""
    return type(answer) is Result and type(answer.callee) is Own and not answer.args and not answer.keywords


def _wants_a_type_or_a_value(asked: Computed, test: TestFacts) -> bool:
    subject, wanted = asked.operands
    if asked.operator is Operator.INSTANCE_OF or is_computed_by(subject, Operator.TYPE_OF):
        return True
    is_a_value = bool(constant(wanted))  # as one that is not spelt out is
    return _is_equality(asked) and is_a_value and not intent.EITHER.within(test.title)


def _is_equality(value: Computed) -> bool:
    return value.operator in (Operator.EQUAL, Operator.SAME)


def _compares_status_with(status: int, check: Check) -> bool:
    return check.subject.name.startswith("status") and list(map(status_in, check.expected)) == [status]


def _only_rules_out_a_crash(check: Check) -> bool:
    is_below = check.relation is Relation.BELOW and not check.negated
    rules_out = is_below or (check.relation in EQUALITIES and check.negated)
    return rules_out and _compares_status_with(500, check)


def _only_rules_out_a_missing_route(check: Check) -> bool:
    rules_out = check.relation in EQUALITIES and check.negated
    return rules_out and _compares_status_with(404, check)


def _only_wants_a_page(check: Check) -> bool:
    """That the browser has a body, with any text in it."""
    if check.expected or (check.matcher, check.negated) not in _ASKS_FOR_ANY:
        return False
    if not check.origin & OBSERVED:
        return check.subject.path in _WHOLE_PAGE
    queries = [link for link in chain(check.subject) if type(link) is Result and link.args]
    return [string_of(one.args[0]) for one in queries] in (["body"], ["html"])


def _takes_any_status(check: Check) -> bool:
    is_a_floor = check.relation is Relation.AT_LEAST and not check.negated
    return is_a_floor and _compares_status_with(200, check)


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
    """It says how little it rules out. Or it asks that a field be true or false, which tells its type."""
    if intent.NO_ERROR.stated(test):
        return True
    if intent.allows_either_outcome(test) and not any(map(_lists_statuses, test.real_checks)):
        return True
    if any(_may_be_dodged(one, test) for one in test.real_checks):
        return True
    sure_to_run = (one for one in test.real_checks if not one.guards)
    if any(
        _only_wants_a_page(one) or _only_rules_out_a_missing_route(one) or _accepts_nothing_too(one, test)
        for one in sure_to_run
    ):
        return True
    if any(_may_be_a_fair_condition(guard, one, test) for one in test.real_checks for guard in one.guards[:1]):
        return True
    asked = [_alternatives(check) for check in test.real_checks]
    if any(map(_only_fails_by_circumstance, (accepted for _, accepted in asked))):
        return True
    return all(_is_either_answer(accepted) and not _is_an_answer(subject) for subject, accepted in asked)


def _only_fails_by_circumstance(accepted: list[Value]) -> bool:
    failures = {code for code in map(status_in, accepted) if code is not None and code >= 400}
    return bool(failures) and failures <= _OF_THE_MOMENT


def _lists_statuses(check: Check) -> bool:
    """A request's answer is the test's to arrange, so no comment excuses a doubt about it."""
    return any((status_in(one) or 0) >= 400 for one in _alternatives(check)[1])


def _may_be_a_fair_condition(guard: Guard, check: Check, test: TestFacts) -> bool:
    """Unless the test asks for its own result, unexplained, and checks that only if it is there."""
    condition = guard.condition
    is_explained = intent.ONLY_IF.within(test.title) or intent.VARIES.stated_of(guard.site.line, test)
    checked = ancestry(*check.values)
    is_of_the_result = any(type(one) is Result and one in checked for one in ancestry(condition))
    parts = condition.operands if type(condition) is Computed else (condition,)
    asked = {part.path for part in parts if type(part) is Member}
    only_narrows = any(call.callee.path in asked for call in test.body_calls)  # `if (store.read) store.read()`
    is_up_to_others = bool(condition.origin & PARAMETER) or _depends_on_the_machine(condition)
    # `if key in counts: assert counts[key] == 0` wants none, in either of two forms.
    wants_none = is_computed_by(condition, Operator.IN) and list(map(constant, check.expected)) in ([0], [None], [[]])
    return is_explained or not is_of_the_result or only_narrows or is_up_to_others or (wants_none and not check.negated)


def _depends_on_the_machine(condition: Value) -> bool:
    answers = [one for one in ancestry(condition) if type(one) is Result and one.callee.definition]
    return bool(answers) and all(_asks_the_machine(one) and not one.instance_of for one in answers)


def _is_an_answer(value: Value | None) -> bool:
    """Of a function of the product's to some input, as against a field or a setting."""
    return type(value) is Result and value.callee.definition is not None and not _asks_the_machine(value)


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
