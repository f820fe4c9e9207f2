"""Nothing in the test, or in what it calls, checks anything."""

from collections.abc import Iterator

from scoring.facts.events import Call, Check, Effect, Form, Phase, Relation
from scoring.facts.origin import PRODUCT, REAL
from scoring.facts.project import Project
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Member, Result, ancestry
from scoring.report import Axis, Finding, GapKind
from scoring.report.prose import say
from scoring.repository.code import CodeKind
from scoring.repository.results import returned
from scoring.syntax.nodes import Assert, Assign, Await, Class, Function, Import, Mapping, Node, Return, Sequence
from scoring.syntax.queries import holds, last_name, name_of, walk
from scoring.worthiness import intent
from scoring.worthiness.queries import is_smoke_test, to_product
from scoring.worthiness.rule import Context, Rule, Tolerance, advised_if, finding

_IDLE = (None, Effect.READ_FILE)


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    # Where one body runs as several tests, a subclass may supply the checking.
    if test.live_checks or test.ambient_checks or test.has(Trait.SHARED, Trait.OVERRIDES):
        return
    if test.has(Trait.TESTS_FRAMEWORK) and not test.origin & PRODUCT:
        return
    if test.is_empty:
        is_meant = test.idioms.runnable_example.search(test.docstring) or intent.ON_PURPOSE.in_remarks(test)
        is_a_stand_in = f".{test.title}(".encode() in test.site.module.source.data  # which other tests call
        if not _leaves_it_to_the_set_up(test) and not is_meant and not is_a_stand_in:
            reason = say(
                "The body is empty, so it passes whatever the product does. Write the test, or skip it openly."
            )
            yield advised_if(_only_holds_a_place(test, context.project), finding(test, test.site, reason))
    elif dropped := _only_calls_that_it_drops(test):
        reason = say(
            "It checks nothing, and drops whatever {} raises, so it cannot fail. Let the error out, or assert it.",
            dropped.site.text,
        )
        yield finding(test, dropped, reason)
    elif unforced := _error_that_nothing_forces(test):
        reason = say(
            "Its title promises an error, but it passes whether or not {} raises one. Assert that it does.",
            unforced.site.text,
        )
        yield finding(test, unforced, reason)
    elif idle := _ends_by_looking_on(test):
        reason = say(
            "It acts on the page and ends with {}, which checks nothing. Assert what the title promises.", idle.text
        )
        yield finding(test, idle, reason)
    elif not _needs_no_assertion(test, context.project):
        yield from _report(test, context.project)


def _only_holds_a_place(test: TestFacts, project: Project) -> bool:
    """It promises nothing, and keeps its file from being refused for having no test."""
    return intent.HOLDS_A_PLACE.within(test.title or "none") and len(project.tests(test.file)) == 1


def _only_calls_that_it_drops(test: TestFacts) -> Call | None:
    acting = [call for call in test.body_calls if call.callee.origin & REAL or call.effect]
    calls = [call for call in acting if not (call.definition and call.definition.is_class)] or acting
    is_reported = any(check.flaw or check.phase is Phase.TEARDOWN for check in test.checks)
    if not calls or is_reported or not all(call.caught for call in calls):
        return None
    return None if intent.TYPE_LEVEL.stated(test) or intent.is_for_a_type_checker(test) else calls[-1]


def _error_that_nothing_forces(test: TestFacts) -> Call | None:
    if test.checks or not intent.promises_an_error(test) or intent.TYPE_LEVEL.stated(test):
        return None
    return next((call for call in reversed(to_product(test.body_calls)) if call.may_raise and call.anchor), None)


def _ends_by_looking_on(test: TestFacts) -> Site | None:
    """Its steps throw without their targets. A pause or a picture after the last shows that more was to come of it."""
    are_steps = all(check.relation is Relation.FINDS and check.incidental for check in test.checks)
    last = test.body_calls[-1] if test.checks and test.body_calls and are_steps else None
    if last is None or last.effect is not Effect.BROWSER or not intent.LOOKS_ON.within(last.callee.name):
        return None
    is_for_people = intent.LOOKS_ON.within(f"{test.full_name} {test.file}") or intent.says_it_survives(test)
    return last.anchor if intent.promises_an_outcome(test) and not is_for_people else None


def _report(test: TestFacts, project: Project) -> Iterator[Finding]:
    acting = (call for call in test.calls if call.callee.origin & PRODUCT or call.effect not in _IDLE)
    if own := [call.anchor for call in acting if call.anchor]:
        reason = say(
            "It ends with {} and checks nothing, so it passes whatever comes of that. Assert the result or the effect; "
            "if the point is that nothing is thrown, say so in the title.",
            own[-1].text,
        )
        yield finding(test, own[-1], reason)
    elif not test.origin & PRODUCT or _only_prints(test):
        reason = say("Nothing in it, or in the helpers that it calls, checks anything. Assert what the title promises.")
        # A library may run what the test only names, as in an annotation.
        may_run_it = bool(test.body_calls) and not _only_prints(test) and project.mentions_own_code(test)
        is_a_note = (_only_prints(test) or not test.body_calls) and intent.ON_PURPOSE.within(test.site.text)
        is_meant = is_a_note or (may_run_it and not intent.promises_an_outcome(test))
        is_meant = is_meant or intent.TYPE_LEVEL.within(test.title)
        yield advised_if(is_meant, finding(test, test.site, reason))


def _leaves_it_to_the_set_up(test: TestFacts) -> bool:
    if any(check.form is not Form.THROW and check.relation is not Relation.FINDS for check in test.checks):
        return True
    says_no_more = intent.says_it_survives(test) and not test.docstring and not intent.promises_an_outcome(test)
    return bool(test.calls) and (intent.denies_errors(test) or says_no_more)


def _needs_no_assertion(test: TestFacts, project: Project) -> bool:
    if any(map(_may_stand_in, test.checks)) or _has_an_assertion_that_was_not_read(test):
        return True
    if test.has(Trait.ON_REQUEST) or _gives_back_a_function(test) or _stands_for_a_hook(test):
        return True
    if (Effect.RENDER in test.effects and Effect.INTERACT not in test.effects) or intent.is_for_a_type_checker(test):
        return True
    if _waits_for_its_answer(test) or _leaves_it_to_a_declaration(test, project) or intent.tries_an_import(test):
        return True
    if intent.has_an_assertion_in_a_comment(test):
        return False
    runs_something = bool(test.calls or test.origin & REAL) and not _only_prints(test)
    return runs_something and (intent.says_it_survives(test) or _shows_it_survives(test, project))


def _has_an_assertion_that_was_not_read(test: TestFacts) -> bool:
    """The language runs some code with no call to be seen: a class's body, a setter or a decorator."""
    holders = (node for node in walk(test.site.node) if isinstance(node, Class | Mapping))
    inside = walk(*holders) if not test.checks else ()
    return any(type(node) is Assert or intent.ASSERTS.within(last_name(node)) for node in inside)


def _stands_for_a_hook(test: TestFacts) -> bool:
    """It is named for no more than a stage, and works on what the tests around it share."""
    return test.has(Trait.SHARES_STATE) and intent.A_STAGE.within(test.title)


def _waits_for_its_answer(test: TestFacts) -> bool:
    """Its title says that one comes, and the test times out otherwise."""
    last = test.function.body[-1] if test.function and test.function.body else None
    return isinstance(last, Await | Return) and intent.ANSWERS_LATER.within(test.title)


def _leaves_it_to_a_declaration(test: TestFacts, project: Project) -> bool:
    """Defining a class runs the product code in its body, and a type checker reads annotations. Neither is traced."""
    if not test.body_calls and test.function and all(map(_is_left_to_the_compiler, test.function.body)):
        return bool(test.origin & PRODUCT) or project.mentions_own_code(test)
    declares = holds(test.site.node, Class) or intent.TYPES.within(test.title)
    return declares and not test.origin & PRODUCT and project.mentions_own_code(test)


def _is_left_to_the_compiler(statement: Node) -> bool:
    """`_ = map[Key]bool{}`"""
    return type(statement) is Assign and name_of(statement.target) == "_"


def _gives_back_a_function(test: TestFacts) -> bool:
    """Which is then the test, for whatever runs it."""
    return test.function is not None and any(type(node) is Function for node in returned(test.function))


def _only_prints(test: TestFacts) -> bool:
    calls = test.body_calls
    plain = ("", *test.idioms.pure_packages)
    is_idle = all(call.callee.package in plain and intent.LOGGING.within(call.callee.path) for call in calls)
    return bool(calls) and is_idle and not test.has(Trait.TAKES_FROM_OUTSIDE) and not holds(test.site.node, Import)


def _may_stand_in(check: Check) -> bool:
    """For an assertion. A step that throws without its target does not, where the test first asks if that is there."""
    is_optional_step = check.relation is Relation.FINDS and check.incidental and check.direct and check.guards
    return not is_optional_step and (check.phase is not Phase.SETUP or check.form is not Form.THROW)


def _shows_it_survives(test: TestFacts, project: Project) -> bool:
    """Whether its point is only that the call gets through, judged by what it does rather than by what it says."""
    calls = test.body_calls
    if test.reads_for_effect or _unpacks_one(test) or any(_checks_by_raising(call, test, project) for call in calls):
        return True
    if calls and test.discards(calls[-1]) and _consumes_the_result(calls[-1]):
        return True
    faked = ancestry(*(stub.told for stub in test.stubs if stub.phase is Phase.BODY), limit=20)
    if any(intent.AN_ERROR.within(value.name) for value in faked):
        return True
    last = next((call for call in reversed(to_product(calls)) if call.anchor), None)
    is_enough = last and _is_enough_to_call(last, test, project)
    return is_enough if isinstance(is_enough, bool) else not test.is_black_box and intent.ODD_CASE.within(test.title)


def _unpacks_one(test: TestFacts) -> bool:
    targets = (node.target for node in test.discarded if type(node) is Assign and test.idioms.unpacking_counts)
    return any(type(target) is Sequence and len(target.items) == 1 for target in targets)


def _is_enough_to_call(last: Call, test: TestFacts, project: Project) -> bool | None:
    """None where the code does not tell."""
    code, is_discarded = project.code(last.definition) if last.definition else None, test.discards(last)
    may_be_a_validator = code is None and not intent.STARTS_IT.within(last.callee.name)  # since it cannot be read
    if _is_a_step_for_the_next_test(last, test, project):
        return True
    if is_discarded and last.effect is None and (may_be_a_validator or intent.SETTLES.within(last.callee.name)):
        return True
    if code is None:
        return None
    if code.returns_value:
        return None if is_discarded else False
    may_refuse = code.raises and not last.may_raise and not intent.OUTCOME.within(test.title)
    return True if code.kind is CodeKind.CLASS or may_refuse or not code.statements else None  # it has nothing to show


def _is_a_step_for_the_next_test(last: Call, test: TestFacts, project: Project) -> bool:
    """It acts on an object that outlives it, and the test below checks that very object."""
    if not test.has(Trait.SHARES_STATE) or type(last.callee) is not Member or last.effect:
        return False
    shared = last.callee.base
    is_made_for_it = type(shared) is not Result or any(call.callee is shared.callee for call in test.calls)
    below = next((one for one in project.tests(test.file) if one.site.line > test.site.line), None)
    if is_made_for_it or below is None or below.suite != test.suite:
        return False
    return any(shared in ancestry(check.subject, limit=20) for check in below.real_checks)


def _consumes_the_result(last: Call) -> bool:
    """`json.loads(report())` on a line of its own is there to raise if the result is unfit."""
    callee = last.callee
    if callee.package is None or last.effect or callee.origin & PRODUCT or intent.ONLY_SHOWS.within(callee.path):
        return False
    return any(value.origin & PRODUCT for value in last.args)


def _checks_by_raising(call: Call, test: TestFacts, project: Project) -> bool:
    callee, code = call.callee, project.code(call.definition) if call.definition else None
    if call.may_raise:
        return False
    if test.idioms.raises_on_failure.match(callee.path) or (call.effect is Effect.PROCESS and "check" in call.keywords):
        return True
    only_answers = code is not None and not code.raises and call.anchor is call.site and not test.discards(call)
    if code and code.returns_value and (test.idioms.returns_errors or (only_answers and not code.asserts)):
        return False
    if intent.is_a_validator(callee.name) and callee.package != "" and call.effect is not Effect.BROWSER:
        return True
    if intent.PARSER.within(callee.name) and callee.origin & PRODUCT and call.args and test.discards(call):
        return True
    return code is not None and (code.asserts > 0 or any(map(intent.AN_ASSERTION.within, code.calls)))


def _may_run_it_through_a_library(test: TestFacts) -> bool:
    """One that the project extends, or a container, which builds what the project's settings name."""
    idioms = test.idioms
    idle = (None, "", *idioms.runners, *idioms.standard_library, *idioms.pure_packages, *idioms.file_systems)
    asked = [call.callee for call in test.body_calls if not call.caught and call.callee.package not in idle]
    if test.origin & PRODUCT or not asked:
        return False
    is_extended = not test.effects and bool(test.find_extensions(test))
    return is_extended or any(idioms.ambient.match(callee.path) for callee in asked)


RULE = Rule(
    "no-assertion",
    Axis.HONESTY,
    "this test checks nothing",
    _check,
    Tolerance(anywhere=frozenset({GapKind.IMPORT})),  # a value that is only read checks nothing
    cannot_fail=True,
    deleted_beside_a_twin=True,
    only_advises=lambda test: is_smoke_test(test) or _may_run_it_through_a_library(test),
)
