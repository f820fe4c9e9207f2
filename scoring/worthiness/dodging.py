"""Checks that the product can dodge: it decides whether they run, or which of them."""

from itertools import dropwhile

from scoring.facts.events import Call, Check, Effect, Guard, Relation
from scoring.facts.origin import OBSERVED, PARAMETER, PRODUCT, RECORD
from scoring.facts.site import Site, enclosing
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Member, Result, Sort, Value, ancestry, chain, constant, is_computed_by
from scoring.report.prose import Prose, say
from scoring.syntax import nodes as n
from scoring.syntax.operators import Operator
from scoring.syntax.queries import holds, last_name
from scoring.worthiness import intent
from scoring.worthiness.queries import body_call_behind, to_product

_FROM_THE_PRODUCT = PRODUCT | OBSERVED
_MAY_FORCE = (Relation.FAILS, Relation.OTHER)  # a failure, where no error came


def behind_an_if(check: Check, test: TestFacts) -> Prose | None:
    if not check.guards or check.relation is Relation.FAILS or not check.subject.origin:
        return None
    if check.negated and check.relation is Relation.CONTAINS:  # what is not there holds nothing either
        return None
    has_rounds = _has_rounds(test)
    is_once = not check.repeated or _only_follows_on(check, test)
    guards = (guard for guard in check.guards if is_once or (guard.is_around_a_loop and not has_rounds))
    guard = next((guard for guard in guards if _on_result(guard, check, test)), None)
    if guard is None or intent.forbids_errors(test):
        return None
    return say(
        "runs for only one answer to {}, which the product decides; for the other the test passes unchecked. Assert "
        "the answer that you expect.",
        guard.site.text,
    )


def _only_follows_on(check: Check, test: TestFacts) -> bool:
    """Each function around it is handed to a `then`, which runs it once. An `if` in any other may be a filter."""
    if not check.direct or test.function is None:
        return False
    body = test.function.body
    around = list(dropwhile(lambda node: node not in body, enclosing(check.site)))
    thens = [node for node in around if type(node) is n.Call and last_name(node.callee) == "then"]
    continuations = [function for then in thens for function in then.arguments[:1]]
    repeaters = [node for node in around if isinstance(node, n.Function | n.Loop | n.Comprehension)]
    return bool(repeaters) and all(node in continuations for node in repeaters)


def _has_rounds(test: TestFacts) -> bool:
    return test.has(Trait.PARAMETRISED, Trait.GENERATED)


def _on_result(guard: Guard, check: Check, test: TestFacts) -> bool:
    condition = guard.condition
    if guard.either_way or guard.skips or not test.site.holds(guard.site):
        return False
    if _looks_at_what_was_rendered(condition, test):
        return True
    if not condition.origin & _FROM_THE_PRODUCT:  # `if send.called:` is the product's to decide as well
        return bool(condition.origin & check.origin & RECORD and to_product(test.body_calls))
    results = [value for value in ancestry(condition) if type(value) is Result]
    checked = ancestry(*check.values)
    whole = condition.base if type(condition) is Member and intent.HOW_IT_WENT.within(condition.name) else condition
    is_what_it_checks = type(whole) is Result and whole in checked and not whole.origin & PARAMETER
    if not is_what_it_checks and _is_about_circumstances(condition):
        return False
    owners = {owner for value in results for owner in (value.package, value.path.rpartition(".")[0])}
    if not owners.isdisjoint(test.idioms.file_systems):
        return False
    return any(map(_was_recorded, ancestry(condition))) or any(
        (
            (value.origin & OBSERVED or (value.origin & PRODUCT and value in checked))
            and not _only_prepares(value, guard, test)
        )
        or (value.origin & PRODUCT and _answers_the_test(value, guard, test))
        for value in results
    )


def _was_recorded(value: Value) -> bool:
    """The product wrote it into a library's object, as a handler does its status."""
    return type(value) is Member and bool(value.origin & OBSERVED & ~value.base.origin)


def _looks_at_what_was_rendered(condition: Value, test: TestFacts) -> bool:
    """`if (container.querySelector(".close"))`"""
    renders = any(call.effect is Effect.RENDER and call.definition for call in test.calls)
    return renders and condition.sort is Sort.NULLABLE and not condition.origin & PARAMETER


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
    """The test's parameters, or the platform. A page's `button.isEnabled()` is neither."""
    uses_a_row = any(part.origin & PARAMETER and type(part) is not Result for part in condition.parts())
    if uses_a_row or _is_a_column(condition):
        return True
    links = (link for part in (condition, *condition.parts()) for link in chain(part))
    return any(intent.PLATFORM.within(link.name) for link in links if not link.origin & OBSERVED)


def _is_a_column(value: Value) -> bool:
    """Of the test's table, which may well hold objects of the product's."""
    is_an_item = is_computed_by(value, Operator.ITEM) and bool(value.origin & PARAMETER)
    return is_an_item and not any(table.origin & PARAMETER for table in value.parts())


def for_one_outcome(check: Check, test: TestFacts) -> Prose | None:
    """`if (saved.ok) { ... } else { ... }`, or `try` and `catch`, with checks on both sides."""
    if check.repeated or check.relation is Relation.FAILS or _has_rounds(test):
        return None
    guards = (*(guard for guard in check.guards if guard.either_way), *_early_exits(check, test))
    for guard in guards:
        if test.site.holds(guard.site) and _tells_success(guard.condition, test):
            return say(
                "runs for one answer to {}, and other checks accept the other, so the test passes on success and on "
                "failure. Assert the one that you expect.",
                guard.site.text,
            )
    if handler := _handler_that_also_passes(check, test):
        return say(
            f"stands on one of two paths: line {handler.line} accepts an error in place of the result, so the test "
            "passes on success and on failure. Assert the one that you expect."
        )
    return None


def _early_exits(check: Check, test: TestFacts) -> list[Guard]:
    """`if (!saved.ok) { ...; return; }` around or above the check. What follows that stands for its `else`."""
    body = test.function.body if test.function else []
    exits = {
        node.condition: node
        for node in body
        if type(node) is n.If and any(type(last) is n.Return for last in node.then.statements[-1:])
    }
    stated = [one for one in test.real_checks if one.direct] if exits and check.direct else []
    if not stated or any(one.relation is Relation.FAILS for one in stated):
        return []
    guards = (guard for one in stated for guard in one.guards[:1] if guard.site.node in exits and not guard.skips)
    above = (guard for guard in guards if guard.site.node.start < check.site.node.start)
    return [guard for guard in above if exits[guard.site.node].end <= stated[-1].site.node.start]


def _handler_that_also_passes(check: Check, test: TestFacts) -> Site | None:
    """The `try` around the check looks at a result, and its one handler describes an error."""
    body, module = test.function.body if test.function else [], test.site.module
    around = next((node for node in body if type(node) is n.Try and Site(module, node).holds(check.site)), None)
    if type(around) is not n.Try or len(around.handlers) != 1 or holds(around, n.Raise):
        return None
    handler, tried = Site(module, around.handlers[0]), Site(module, around.body)
    of_the_error = [one for one in test.real_checks if handler.holds(one.site)]
    of_the_result = [one for one in test.real_checks if tried.holds(one.site)]
    describes = all(
        one.negated == (one.relation is Relation.NULL)
        and any(link.sort is Sort.CAUGHT for link in ancestry(*one.values))
        for one in of_the_error
    )
    looks = all(one.relation not in _MAY_FORCE and one.origin & _FROM_THE_PRODUCT for one in of_the_result)
    is_on_a_path = check in of_the_error or check in of_the_result
    return handler if of_the_error and of_the_result and describes and looks and is_on_a_path else None


def _tells_success(condition: Value, test: TestFacts) -> bool:
    asked = (part for part in ancestry(condition, limit=4) if type(part) is Member and type(part.base) is Result)
    flags = (part for part in asked if intent.HOW_IT_WENT.within(part.name) and part.origin & _FROM_THE_PRODUCT)
    return any(type(flag.base) is Result and body_call_behind(flag.base, test) for flag in flags)


def for_each_result(check: Check, test: TestFacts) -> Prose | None:
    """`for row in search("rye"): assert ...`, where nothing says that there are any."""
    if check.relation is Relation.FAILS or check.negated:
        return None
    rows = _gone_over(check, test)
    if rows is not None and rows.sort is Sort.CALL_LIST:
        return say("is made for each of {}, so it passes when there is no call. Assert the calls.", rows.path)
    if _has_rounds(test):
        return None
    made = next((link for link in chain(rows) if type(link) is Result), None) if rows else None
    call = body_call_behind(made, test) if type(made) is Result else None
    if call is None or not (call.callee.origin & PRODUCT or call.effect) or not call.given:
        return None
    # Only a selection is likely to come out empty. The check repeats its criterion, or the title or test says so.
    is_criterion = any(value in call.given for value in check.expected) or intent.SELECTS.within(test.title)
    is_criterion = is_criterion or (call.definition is not None and intent.GATHERS.within(call.callee.name))
    if not is_criterion and not _picks_among(call, check):
        return None
    return say(
        "is made of each item that {} gives, so it passes when that gives none. Assert which they are.", call.site.text
    )


def _picks_among(call: Call, check: Check) -> bool:
    """The test narrows what the product gave, with a filter or an `if`."""
    narrows = intent.PICKS.within(call.callee.name) or any(not guard.either_way for guard in check.guards)
    is_a_table = call.definition is None and not any(type(link) is Result for link in chain(call.callee))
    return narrows and not is_a_table


def _gone_over(check: Check, test: TestFacts) -> Value | None:
    subject = check.subject
    if type(subject) is Result and (check.relation is Relation.TRUTHY or list(map(constant, check.expected)) == [True]):
        if type(subject.callee) is Member and subject.callee.name == "every":
            return subject.callee.base
        if subject.path == "all()" and subject.args and len(subject.args[0].parts()) == 2:
            return subject.args[0].parts()[1]
    if not check.repeated:
        return None
    item = next((link for link in chain(subject) if is_computed_by(link, Operator.ITEM)), None)
    rows = item.parts()[0] if item and item.parts() else None
    # Any other callback than that of `forEach` is given one value.
    visited = [part for call in test.body_calls if call.callee.name == "forEach" for part in call.callee.parts()[:1]]
    return rows if not check.deferred or rows in visited else None
