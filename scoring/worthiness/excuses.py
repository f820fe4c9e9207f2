"""Why a check that does not count may be no fault: it is meant that way, or nothing is lost by it."""

from scoring.facts.events import Certainty, Check, Effect, Flaw, Relation
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Member, Own, Result, Sort, Unknown, ancestry, chain, constant, is_computed_by
from scoring.syntax.nodes import Await, Function, Name, Return
from scoring.syntax.operators import Operator
from scoring.syntax.queries import dotted, walk
from scoring.syntax.shape import shape
from scoring.worthiness import intent
from scoring.worthiness.queries import body_call_behind

_ERRORS = (Sort.CAUGHT, Sort.ERROR_CATCHER)
_OF_A_QUERY = (Certainty.NULL_IS_DEFINED, Certainty.WRAPPER)


def may_do_no_harm(dead: Check, test: TestFacts) -> bool:
    """A later check may well fail where no error came, and a count's sign may be one end of a range."""
    is_followed = any(check.order > dead.order for check in test.real_checks)
    if dead.flaw is Flaw.ONLY_IN_CATCH:
        return not intent.promises_an_error(test) and (is_followed or intent.allows_either_outcome(test))
    if dead.flaw is Flaw.SWALLOWED:
        return is_followed and (not dead.direct or dead.deferred or dead.relation is Relation.FAILS)
    if dead.flaw is Flaw.AFTER_RAISE:
        return _declares_its_error(test) or _only_wants_a_variable(dead)
    if dead.flaw in (Flaw.NO_MATCHER, Flaw.DISCARDED_QUERY):
        return _is_asked_again(dead, test)
    if dead.flaw is Flaw.NOT_AWAITED:
        return _runs_at_once(dead, test)
    if dead.flaw is Flaw.RETURNED:
        return _is_run_by_its_own_file(test)
    is_idle = dead.certainty is Certainty.NEVER_NEGATIVE or _only_uses_up_an_object(dead)
    return dead.flaw is None and is_idle and bool(test.real_checks)


def _only_wants_a_variable(dead: Check) -> bool:
    """That it is not null, which says nothing of an error or of what that left."""
    is_a_variable = dead.subject_site is not None and type(dead.subject_site.node) is Name
    return is_a_variable and dead.relation is Relation.NULL and dead.negated


def _is_asked_again(dead: Check, test: TestFacts) -> bool:
    """The next check calls the same method of the same object, so this line is a step or a leftover."""
    following = next((check.subject for check in test.real_checks if check.order > dead.order), None)
    if type(dead.subject) is not Result or type(following) is not Result:
        return False
    asked, again = dead.subject.callee, following.callee
    is_the_same = (
        type(asked) is Member and type(again) is Member and (asked.base, asked.name) == (again.base, again.name)
    )
    return is_the_same and list(map(constant, following.args)) in ([], list(map(constant, dead.subject.args)))


def _runs_at_once(dead: Check, test: TestFacts) -> bool:
    """An async helper runs as far as its first `await` before it returns, so its failure is at least heard."""
    helper = next((one for one in test.followed if one.is_async and Site(dead.site.module, one).holds(dead.site)), None)
    if helper is None or dead.direct or dead.deferred or helper is test.function:
        return False
    return not any(type(node) is Await and node.start < dead.site.node.end for node in walk(helper))


def _is_run_by_its_own_file(test: TestFacts) -> bool:
    """As a script's `main` does, which makes its exit status of what the tests return."""
    module, node = test.site.module, test.site.node
    below = module.parsed.names(node.end, len(module.source.data))
    return test.function is not None and test.function.name in below and "exit" in below


def _only_uses_up_an_object(idle: Check) -> bool:
    """`expect(agent).toBe(agent)` keeps a linter quiet about an object that is made for its effect."""
    is_a_variable = idle.subject_site is not None and type(idle.subject_site.node) is Name
    is_made = type(idle.subject) is Result and idle.subject.instance_of is not None
    return idle.certainty is Certainty.SELF and idle.relation is Relation.SAME and is_a_variable and is_made


def _declares_its_error(test: TestFacts) -> bool:
    """In an annotation, or to a rule. The test then checks what it is for, and a later line is only left over."""
    start = test.function.code.body.start if test.function else 0
    expected = (one for one in test.checks if one.relation is Relation.RAISES and test.site.holds(one.site))
    return any(one.site.node.start < start or one.matcher == "expect" for one in expected)


def is_as_meant(dead: Check, test: TestFacts) -> bool:
    if dead.flaw is Flaw.ONLY_IN_CATCH:
        return test.has(Trait.GENERATED) or intent.forbids_errors(test) or _may_be_forced(dead, test)
    if dead.flaw in (None, Flaw.VALUE_AS_MESSAGE, Flaw.NO_MATCHER) and _guards_a_stronger_check(dead, test):
        return True
    if dead.flaw is Flaw.SWALLOWED and not dead.direct:  # a shared step is meant to fail, and what follows is checked
        return any(check.order > dead.order for check in test.real_checks) and not _calls_an_assertion(dead)
    if dead.flaw is Flaw.NEVER_CALLED:
        return intent.is_for_a_type_checker(test) or (bool(test.real_checks) and _is_in_a_spare_helper(dead))
    if dead.flaw is None:
        return bool(test.real_checks) and _is_true_on_purpose(dead, test)
    if dead.flaw is Flaw.AFTER_RAISE:  # that the call which raises gave nothing is the same demand over again
        return dead.relation is Relation.NULL and not dead.negated and _is_the_cause(dead, test)
    if dead.flaw is Flaw.RETURNED:  # before any check, it stands for a skip
        return bool(test.real_checks and dead.guards and dead.order < test.real_checks[0].order)
    if dead.flaw is Flaw.DISCARDED_ANSWER:
        return _may_be_asked_for_its_run(dead, test)
    return dead.flaw is Flaw.DISCARDED_COMPARISON and (_is_only_shown(dead, test) or _is_there_to_run(dead, test))


def _calls_an_assertion(dead: Check) -> bool:
    return dead.anchor is not None and intent.leads_with_a_check(dotted(dead.anchor.node).rpartition(".")[2])


def _is_there_to_run(dead: Check, test: TestFacts) -> bool:
    """`a < b; a > b` tries the operators, and a look-up that is made twice in a row tries a cache."""
    twins = [one for one in test.checks if one.flaw is dead.flaw and one is not dead]
    others = (
        one.site for one in twins if one.site.shape != dead.site.shape or abs(one.site.line - dead.site.line) == 1
    )
    operands = set(map(shape, dead.site.node.children()))
    return test.idioms.overloads_operators and any(set(map(shape, one.node.children())) == operands for one in others)


def _is_true_on_purpose(idle: Check, test: TestFacts) -> bool:
    takes_any_size = idle.certainty is Certainty.NEVER_NEGATIVE and intent.COPES.within(test.title)
    return takes_any_size or intent.tries_its_types(test) or _only_has_to_get_through(idle) or _is_then_used(idle, test)


def _is_the_cause(dead: Check, test: TestFacts) -> bool:
    call = body_call_behind(dead.subject, test) if type(dead.subject) is Result else None
    return call is not None and dead.flaw_site is not None and dead.flaw_site.holds(call.site)


def _only_has_to_get_through(idle: Check) -> bool:
    """`str(x) is not None` runs the product's code for it. An error's text has none."""
    is_there = idle.certainty is Certainty.NEVER_NULL and idle.relation is Relation.NULL
    return is_there and not any(one.sort in _ERRORS for one in ancestry(idle.subject, limit=6))


def _is_then_used(idle: Check, test: TestFacts) -> bool:
    """A later step acts on what the query found, and throws if that is nothing."""
    later = (call for call in test.body_calls if call.order > idle.order and "?." not in call.site.text)
    later = (call for call in later if idle.certainty is not Certainty.WRAPPER or call.effect is Effect.INTERACT)
    used = (value for call in later for value in (*call.given, *chain(call.callee)))
    written_to = (write.holder for write in test.writes if write.order > idle.order)
    return idle.certainty in _OF_A_QUERY and idle.subject in (*used, *written_to)


def _may_be_asked_for_its_run(dead: Check, test: TestFacts) -> bool:
    """A function that is given nothing answers about the machine, so a test cannot know what to expect."""
    asked = dead.subject
    takes_nothing = type(asked) is Result and type(asked.callee) is Own and not asked.args and not asked.keywords
    is_stated = _is_only_shown(dead, test) or intent.denies_errors_of(dead.site.line, test)
    return is_stated or takes_nothing or intent.is_for_a_type_checker(test)


def _is_in_a_spare_helper(dead: Check) -> bool:
    """The function is there for the value that it gives, or expects nothing of its own."""
    function = dead.flaw_site.node.children()[-1] if dead.flaw_site else None
    if type(function) is not Function:
        return False
    only_compares = len(dead.values) > 1 and all(type(value) is Unknown for value in dead.values)
    return only_compares or (len(function.body) > 1 and type(function.body[-1]) is Return)


def _may_be_forced(dead: Check, test: TestFacts) -> bool:
    """An earlier check may have shown that it throws, or a later one need what another handler recorded."""
    if any(check.relation is Relation.RAISES and check.order < dead.order for check in test.real_checks):
        return True
    return test.has(Trait.RECORDS_ERRORS) and any(check.order > dead.order for check in test.real_checks)


def _guards_a_stronger_check(dead: Check, test: TestFacts) -> bool:
    """The next check fails in the very case that this one was for, so nothing is lost."""
    if any(check.site.node is dead.site.node and not check.negated for check in test.real_checks):
        if dead.certainty in (Certainty.SELF, Certainty.NEVER_NEGATIVE):  # `a.b == a.b == 1`, `0 <= len(a) <= 2`
            return True
    elif dead.certainty is Certainty.SELF:
        return False
    following = next((check for check in test.real_checks if check.order > dead.order), None)
    if following and dead.certainty is Certainty.NEVER_NEGATIVE and _pins_what_was_counted(following, dead):
        return True
    if following is None or following.negated or (dead.expected and dead.certainty is not Certainty.ASKS_NOTHING):
        return False
    if is_computed_by(dead.subject, Operator.TYPE_OF):
        return any(link.path == dead.subject.parts()[0].path for link in chain(following.subject))
    if dead.flaw is Flaw.NO_MATCHER:  # reading a member throws where the value is missing
        return type(following.subject) is Member and following.subject.base is dead.subject
    return dead.flaw is None and dead.subject in ancestry(*following.values, limit=20)


def _pins_what_was_counted(check: Check, count: Check) -> bool:
    """`len(rows) >= 0`, and then `sorted(rows) == [...]`."""
    is_exact = check.relation is Relation.EQUAL and not check.negated and count.flaw is None
    whole = check.subject.args if type(check.subject) is Result and check.subject.package == "" else [check.subject]
    return is_exact and is_computed_by(count.subject, Operator.LENGTH) and count.subject.parts()[0] in whole


def _is_only_shown(dead: Check, test: TestFacts) -> bool:
    """A benchmark times a comparison, a type checker rejects one, and an example states its answer in a comment."""
    remarks = dict(test.comments)
    above, beside = remarks.get(dead.site.line - 1, ""), remarks.get(dead.site.end_line, "")
    return (
        intent.REJECTED_BY_TYPES.within(above)
        or intent.AN_ANSWER.within(beside)
        or intent.BENCHMARK.stated(test, suite=True)
    )
