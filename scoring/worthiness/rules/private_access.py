"""The test relies on state or modules that no consumer can see."""

from collections.abc import Iterator

from scoring.facts.events import Check, Effect, Relation
from scoring.facts.origin import MOCK, PRODUCT, RECORD
from scoring.facts.tests import TestFacts
from scoring.facts.values import Member, Result, chain, class_of, string_of
from scoring.report import Axis, Finding
from scoring.report.prose import say
from scoring.worthiness import intent
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, always, finding


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    checks = test.real_checks
    if Effect.BROWSER in test.effects:
        return
    hidden = (
        [_hidden_state(one, test, context) for one in checks]
        if checks and _hidden_state(checks[0], test, context)
        else []
    )
    if hidden and all(hidden) and not _is_the_subject(test, set(hidden)):
        reason = say(
            "Every assertion is on {}, which no caller can see, so the test can pass while the behaviour is broken. "
            "Assert through the public interface.",
            hidden[0],
        )
        yield finding(test, checks[0], reason)
    elif Effect.RENDER in test.effects:
        yield from _hidden_module(test)


def _hidden_state(check: Check, test: TestFacts, context: Context) -> str:
    """The name of what it looks at, or nothing when a caller could see that too."""
    if check.relation is Relation.CALLED or check.origin & RECORD or ".mock." in f".{check.subject.path}.":
        return ""  # a private handle on a stand-in, which shows what went out
    if field := _read_by_reflection(check, test):
        return field
    called, read = None, ""
    for link in chain(check.subject):
        if test.idioms.is_component_state(link):
            return "" if read in test.idioms.exposed_names(test.site.module, context.project) else link.name
        read = link.name
        if type(link) is Result:
            if not intent.LOOKS_INSIDE.within(link.callee.name):
                return ""  # a private handle on something that others can see, such as a file
            called = link.callee
        elif type(link) is Member and link is not called and _is_private_field(link, test, context):
            return "" if _may_hold_a_mock(link, check, test) else link.name
    return ""


def _read_by_reflection(check: Check, test: TestFacts) -> str:
    """`ReflectionTestUtils.getField(cart, "items")`, or `get` on a declared field."""
    read = check.subject
    if type(read) is not Result or not read.args or not read.args[0].origin & PRODUCT or check.origin & MOCK:
        return ""
    is_a_handle = type(read.callee) is Member and read.callee.name == "get"
    lookup = read.callee.parts()[0] if is_a_handle else read
    if type(lookup) is not Result or lookup.callee.definition or len(lookup.args) != 2 - is_a_handle:
        return ""
    return (test.idioms.reads_private.fullmatch(lookup.callee.name) and string_of(lookup.args[-1])) or ""


def _may_hold_a_mock(field: Member, check: Check, test: TestFacts) -> bool:
    """The check reads a member of it, or the test has put one there. Any object that was given a mock may hold it."""
    reads_further = any(
        type(link) is Member and link.key is None and link.base is field for link in chain(check.subject)
    )
    is_replaced = any(write.name == field.name and write.value.origin & MOCK for write in test.writes)
    return bool(check.origin & MOCK) and (reads_further or is_replaced)


def _is_private_field(field: Member, test: TestFacts, context: Context) -> bool:
    if type(field.base) is not Result:
        return False
    if field.definition is not None and field.definition.is_declared_private:
        return True
    owner = class_of(field.base, context.project)
    if owner is None or not test.idioms.private_name.match(field.name):
        return False
    name = field.name.removeprefix(f"_{owner.name}")
    return any(name in context.project.code(part).names for part in (owner, *owner.members.values()))


def _is_the_subject(test: TestFacts, names: set[str]) -> bool:
    """A test of a private function may look at private state, and so may one that is named after that state."""
    calls_private = any(
        call.definition and (test.idioms.private_name.match(call.callee.name) or call.definition.is_declared_private)
        for call in test.body_calls
    )
    says_so = any(map(intent.PRIVATE_PARTS.within, (*test.suite[-1:], test.title)))
    return calls_private or says_so or any(intent.quotes(test, name) for name in names)


def _hidden_module(test: TestFacts) -> Iterator[Finding]:
    is_hidden = test.idioms.hidden_module.search
    files = {call.definition.file for call in test.calls if call.definition}
    if not any(map(is_hidden, files)):
        return
    rendered = [call.definition.file for call in test.calls if call.effect is Effect.RENDER and call.definition]
    for call in test.calls if rendered and not any(map(is_hidden, (test.file, *rendered))) else ():
        used = call.definition
        if used and call.anchor and is_hidden(used.file) and not intent.SEEDING.within(f"{used.file} {used.name}"):
            reason = say(
                "This component test calls {} from {}, which the component's users cannot import. Give the component "
                "its data directly, and test that module on its own.",
                used.name,
                used.file,
            )
            yield finding(test, call, reason)
            return


RULE = Rule(
    "private-access",
    Axis.HONESTY,
    "this test relies on what no caller can see",
    _check,
    OUTSIDE_THE_BODY,
    only_advises=always,
)
