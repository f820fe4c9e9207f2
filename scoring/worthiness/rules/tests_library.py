"""No code of this repository is exercised: only a dependency, the language, or logic written in the test file."""

import re
from collections.abc import Iterator, Sequence

from scoring.facts.events import Call, Check, Effect, Phase, Relation
from scoring.facts.origin import (
    CALLABLE,
    HELPER,
    MAYBE_PRODUCT,
    MOCK,
    PARAMETER,
    PRODUCT,
    REAL,
    UNKNOWN,
)
from scoring.facts.project import Project
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Collection, Computed, Literal, Member, Result, Value, ancestry, chain, string_of
from scoring.report import Axis, Finding, GapKind, Verdict
from scoring.report.prose import Prose, say
from scoring.report.scores import Bearing, Reach
from scoring.repository.files import file_stem
from scoring.repository.modules import Module
from scoring.syntax.nodes import Function, Import
from scoring.worthiness.doubles import tries_its_own_double
from scoring.worthiness.intent import (
    CANARY,
    DRIVES_A_PROJECT,
    EDGE_OF_THE_SYSTEM,
    EXTENDS_A_LIBRARY,
    NUMBER_LIMITS,
    OF_THE_SURROUNDINGS,
    REJECTED_BY_TYPES,
    TRIES_THE_RUNNER,
    TYPE_LEVEL,
    UNPREDICTABLE,
    UNUSED_ON_PURPOSE,
    WAITS,
    checks_its_own_tool,
    tries_an_import,
    tries_its_types,
)
from scoring.worthiness.queries import to_product
from scoring.worthiness.rule import UNFOLLOWED_CODE, Context, Rule, Tolerance, advised_if, finding
from scoring.worthiness.tools import checks_a_checker, checks_shared_data, is_named_for_a_helper

_SETTINGS = re.compile(r"config\.\w+$|\.(ya?ml|toml|ini|cfg)$")
_FILE_NAME = re.compile(r"[\w{}*./-]*\.([a-z]\w+)?")  # or a pattern of them; a build may make the file
_NO_RELATION = (Relation.OTHER, Relation.SNAPSHOT, Relation.TYPE)


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    if test.real_checks and (reason := _why_nothing_of_ours_runs(test, context.project)):
        # In a mature library such a test is most often a canary, whether or not it says so.
        is_mature = test.idioms.is_in_a_stable_library(test.file, context.project)
        may_be_meant = is_mature or checks_shared_data(test, context.project)
        yield advised_if(may_be_meant, finding(test, test.real_checks[0], reason, proposes=Verdict.DELETE))


def _why_nothing_of_ours_runs(test: TestFacts, project: Project) -> Prose | None:
    checks = test.real_checks
    if _only_fills_in_records(test, project):
        return say(
            "It only fills in {} and works on that itself, which runs none of this repository's code, "
            "so a change to the product cannot fail it. Call the product, or delete the test.",
            test.reached[0].top.name,
        )
    if checks[0].origin & (PRODUCT | HELPER) or test.has(Trait.TESTS_FRAMEWORK):
        return None
    if any(_always_fails(one) and not one.guards for one in checks):
        return None  # it stands for work that is still to do
    if _has_no_way_to_the_product(test):
        return None if _is_on_purpose(test, project) else _explain_sealed(test)
    if checks[0].origin & UNKNOWN or any(guard.condition.origin & REAL for one in checks for guard in one.guards):
        return None  # a forced failure is about its condition
    if _only_does_sums(test):
        calls: Sequence[Call] = test.body_calls
    elif _touches_nothing_of_ours(test):
        calls = test.calls
    else:
        return None
    given = [value for call in calls for value in (call.callee, *call.given)]
    values = ancestry(*(value for one in checks for value in one.values), *given)
    is_spared = _is_on_purpose(test, project) or _may_reach_project(test, values, calls, project)
    return None if is_spared else _explain(test, values)


def _is_on_purpose(test: TestFacts, project: Project) -> bool:
    is_said = REJECTED_BY_TYPES.in_remarks(test) or _is_a_canary(test) or checks_its_own_tool(test)
    return is_said or tries_an_import(test) or checks_a_checker(test, project) or is_named_for_a_helper(test)


def _has_no_way_to_the_product(test: TestFacts) -> bool:
    """Nor is it about a helper in another file, a matcher, the process or a server at some address."""
    if test.origin & PRODUCT or any(one.origin & HELPER or _may_be_own_matcher(one, test) for one in test.real_checks):
        return False
    if _may_compile_to_ours(test) or not test.is_sealed():
        return False
    used = ancestry(*(value for one in test.real_checks for value in one.values))
    return not any(one.path.startswith("process") for one in used) and not any(map(_calls_an_address, test.calls))


def _calls_an_address(call: Call) -> bool:
    """As against a server that the test has built, or the function that it builds one from."""
    if call.effect is not Effect.HTTP or not call.args or call.callee.parts():
        return False
    target = call.args[0]
    return not target.origin & CALLABLE and not (type(target) is Result and target.package)


def _explain_sealed(test: TestFacts) -> Prose:
    if test.own_logic or not test.origin & (REAL | MOCK):
        return _explain(test, ancestry(*(value for one in test.real_checks for value in one.values)))
    return say(
        "Its file imports none of this repository's code, and it runs only what the tests themselves define, so a "
        "change to the product cannot fail it. Import the real code, or delete the test."
    )


def _always_fails(check: Check) -> bool:
    """`expect(true).toBe(false)`. Were it true, it would be no real check."""
    return all(type(value) is Literal and isinstance(value.value, bool) for value in check.values)


def _only_fills_in_records(test: TestFacts, project: Project) -> bool:
    return (
        test.only_builds_records
        and not (test.origin & (MOCK | HELPER) or test.gaps or test.has(Trait.TESTS_FRAMEWORK))
        and all(test.idioms.is_bare_record(one.top, project) for one in test.reached)
        and not any(one.relation in (*_NO_RELATION, Relation.INSTANCE) for one in test.checks)
        and not (CANARY.stated(test, suite=True) or checks_a_checker(test, project))
    )


def _is_a_canary(test: TestFacts) -> bool:
    """It says so, or it gives no input of its own, and so can only be asking about the machine that it runs on."""
    asked = ancestry(*(one.subject for one in test.real_checks))
    if _only_works_on_literals(asked, test):  # which says nothing of any tool, whatever its suite is about
        is_of_the_language = OF_THE_SURROUNDINGS.within(test.title) and not test.own_logic
        return bool(test.body_calls) and (CANARY.stated(test) or is_of_the_language)
    if _only_reads_its_own_data(test):
        return False
    if CANARY.stated(test, suite=True):
        return True
    if test.own_logic:
        return False
    has_input = any(not value.origin for value in asked) or any(call.given for call in test.calls)
    reads_a_setting = all(one.expected and type(one.subject) is not Computed for one in test.real_checks)
    return (reads_a_setting and not has_input) or OF_THE_SURROUNDINGS.stated(test, suite=True)


def _only_reads_its_own_data(test: TestFacts) -> bool:
    """It checks what it spelt out and handed to nobody, though a time or an id may stand in that."""
    if any(call.given and call.callee.package is not None for call in test.body_calls):
        return False
    expected = (value for one in test.real_checks for value in one.expected)
    are_its_own = all(isinstance(one.subject, Literal | Collection) for one in test.real_checks)
    return are_its_own and not any(value.origin and value.package != "" for value in expected)


def _only_works_on_literals(asked: list[Value], test: TestFacts) -> bool:
    """With operators, and the methods of texts and lists."""
    values = (*asked, *(call.callee for call in test.body_calls))
    return not any(value.package is not None or value.origin & (REAL | MOCK) for value in values)


def _touches_nothing_of_ours(test: TestFacts) -> bool:
    if test.origin & (MAYBE_PRODUCT | HELPER) or test.has(Trait.PRODUCT_RUNS_AROUND):
        return False
    # A library that is not modelled may do anything, unless what it gives back is the very thing that is checked.
    checked = {value.package for value in ancestry(*(one.subject for one in test.real_checks))}
    unmodelled = [gap.subject for gap in test.gaps if not gap.in_set_up]
    if unmodelled and (not checked.issuperset(unmodelled) or _may_be_a_client(test, unmodelled)):
        return False
    if any(map(DRIVES_A_PROJECT.within, unmodelled)):
        return False
    if _is_about_mocks(test) or _may_compile_to_ours(test):
        return False
    return test.effects <= {Effect.RENDER, Effect.INTERACT}


def _may_compile_to_ours(test: TestFacts) -> bool:
    """Markup that no library renders may be for the project's own runtime."""
    return test.has_markup and not any(call.callee.package for call in test.calls if call.effect is Effect.RENDER)


def _may_be_a_client(test: TestFacts, packages: list[str]) -> bool:
    """Of a server that this repository runs."""
    used = " ".join(call.callee.path for call in test.calls if call.callee.package in packages)
    return bool(test.function and test.function.is_async) or EDGE_OF_THE_SYSTEM.within(used) or WAITS.within(used)


def _is_about_mocks(test: TestFacts) -> bool:
    """The product may have called a stand-in while it was imported. Mocks alone are for `mock-echo`."""
    if test.own_logic or not any(one.origin & MOCK for one in test.real_checks):
        return False
    return bool(test.patches) or all(call.callee.origin & MOCK for call in test.body_calls)


def _only_does_sums(test: TestFacts) -> bool:
    """The set-up runs the product, but the body works on its own values with the language's own functions."""
    if (
        test.has(Trait.TAKES_FROM_OUTSIDE, Trait.SHARED)
        or _reads_the_clock(test)
        or any(one.phase is Phase.TEARDOWN for one in test.checks)
    ):
        return False
    if test.has_markup or any(one.origin & (REAL | MOCK) for one in test.live_checks):
        return False
    if any(EXTENDS_A_LIBRARY.within(call.callee.name) for call in to_product(test.calls)):
        return False
    return all(_is_pure(call, test) and not call.effect and not call.callee.origin & REAL for call in test.body_calls)


def _reads_the_clock(test: TestFacts) -> bool:
    """Which the product may have set, where it runs around the test."""
    return test.has(Trait.PRODUCT_RUNS_AROUND) and any(UNPREDICTABLE.within(one.callee.name) for one in test.body_calls)


def _is_pure(call: Call, test: TestFacts) -> bool:
    return not call.callee.package or call.callee.package in test.idioms.pure_packages


def _may_reach_project(test: TestFacts, values: list[Value], calls: Sequence[Call], project: Project) -> bool:
    """By some way that leaves no trace in where its values come from."""
    module = test.site.module
    return (
        any(_may_be_own_matcher(one, test) for one in test.live_checks)
        or any(map(_is_read_from_a_row, values))
        or any(value.package is not None and test.idioms.ambient.match(value.path) for value in values)
        or any(
            _is_for_its_effect(one, module) and not project.is_dependency(module, one.module) for one in module.imports
        )
        or _names_project(values, test, project)
        or any(_may_load_project(call, test, project) for call in calls)
        or project.mentions_own_code(test)
    )


def _is_for_its_effect(one: Import, module: Module) -> bool:
    """It binds no name, or a linter is told that it is unused on purpose."""
    return not one.names or UNUSED_ON_PURPOSE.within(module.source.line(module.source.line_of(one.start)))


def _is_read_from_a_row(value: Value) -> bool:
    """Rows that have fields within fields are objects, which a library may have gathered from the project."""
    *reads, row = chain(value)
    return len(reads) > 1 and all(type(read) is Member for read in reads) and bool(row.origin & PARAMETER)


def _may_be_own_matcher(check: Check, test: TestFacts) -> bool:
    return check.relation in _NO_RELATION and not test.idioms.standard_matcher.match(check.matcher)


def _names_project(values: list[Value], test: TestFacts, project: Project) -> bool:
    """A string such as `shop.plugins` lets a library load the project."""
    heads = {match[0] for text in map(string_of, values) if (match := re.match(r"[A-Za-z_]\w{2,}", text or ""))}
    return any(map(project.resolver(test.site.module.language).is_project, sorted(heads)[:10]))


def _may_load_project(call: Call, test: TestFacts, project: Project) -> bool:
    """A tool that the repository has settings for, or that is given a file's name, may be running that repository."""
    package, files = call.callee.package, project.files
    if not package or package in test.idioms.runners or _is_pure(call, test):
        return False
    if "_" in package and project.resolver(test.site.module.language).is_project(package.partition("_")[0]):
        return True  # a plugin, which is built on the project
    tools = {package.lstrip("@").partition("/")[0], package.rpartition("/")[2]}
    if any(_SETTINGS.search(path) for tool in tools for stem in (tool, f"{tool}-config") for path in files.named(stem)):
        return True
    if call.effect is not None or package.startswith(test.idioms.screen_libraries):
        return False  # its texts are what the screen shows
    texts = list(filter(None, map(string_of, call.given)))
    stems = (file_stem(text) for text in texts)
    return any(map(_FILE_NAME.fullmatch, texts)) or any(stem[3:] and files.named(stem) for stem in stems)


def _explain(test: TestFacts, values: list[Value]) -> Prose:
    if copy := _copied_logic(test):
        return say(
            f"It runs only a function written in the test file, on line {copy.line}, so a change to the "
            "product cannot fail it. Import the real one, or delete the test."
        )
    ending = (
        "and none of this repository's code, so a change to the product cannot fail it. Call the product, or delete "
        "the test."
    )
    package = next((one.package for one in values if one.package and one.package not in test.idioms.runners), None)
    return say(f"It exercises {{}} {ending}", package) if package else say(f"It exercises the language itself {ending}")


def _copied_logic(test: TestFacts) -> Site | None:
    """The longest function of its file that its own code holds or names, and so no stub of its set-up's."""
    module, text = test.site.module, test.site.text
    own = (site for site in test.own_logic if site.module is module)
    used = (site for site in own if test.site.holds(site) or _named_on_its_line(site, text))
    return max(used, key=lambda site: site.node.end - site.node.start, default=None)


def _named_on_its_line(function: Site, text: str) -> bool:
    declared = re.search(r"(\w+)\s*[=(:<]", function.module.source.line(function.line))
    name = function.node.name if type(function.node) is Function and function.node.name else declared and declared[1]
    return bool(name and re.search(rf"\b{re.escape(name)}\b", text))


def _may_be_meant(test: TestFacts) -> bool:
    if TYPE_LEVEL.stated(test):
        return True
    if test.own_logic:
        return tries_its_own_double(test)
    if any(gap.kind is GapKind.DEPENDENCY and not gap.in_set_up for gap in test.gaps) and not test.is_sealed():
        return True  # nothing shows that such a library does not load the project
    pins_defaults = test.only_builds_records and not any(call.given for call in test.calls if call.definition)
    return (
        pins_defaults
        or TRIES_THE_RUNNER.within(test.file.rpartition("/")[2])
        or tries_its_types(test)
        or _shows_how_numbers_are_held(test)
    )


def _shows_how_numbers_are_held(test: TestFacts) -> bool:
    """A note of what the product assumes about overflow or bits."""
    values = ancestry(*(value for one in test.real_checks for value in one.values))
    return any(value.package is not None and NUMBER_LIMITS.within(value.name) for value in values)


RULE = Rule(
    "tests-library",
    Axis.WORTHINESS,
    "this test runs none of this repository's code",
    _check,
    # The library may be what is tested, and a body that only does sums is idle whatever its set-up calls.
    Tolerance(frozenset({GapKind.DEPENDENCY}), frozenset({GapKind.IMPORT, GapKind.CALL}), UNFOLLOWED_CODE),
    bearing=Bearing(Reach.NEVER),
    only_advises=_may_be_meant,
)
