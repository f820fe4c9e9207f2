"""Testing Library and the other ways to render and drive a component."""

from scoring.facts.events import Effect, Flaw
from scoring.facts.origin import AS_DATA, OBSERVED, WRITTEN
from scoring.facts.values import Collection, Member, Namespace, Own, Sort, Value, is_computed_by
from scoring.languages.javascript.packages import GLOBALS
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import COMPARING
from scoring.syntax.queries import last_name, walk
from scoring.tracing.calls import finds, foreign, mark, note_call
from scoring.tracing.checks import flawed_check
from scoring.tracing.functions import call_back
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import ANY_LIBRARY, ANY_OBJECT, ANYTHING, Library
from scoring.tracing.state import Mode
from scoring.tracing.values import NOTHING, Closure, Invocation, Promise

_QUERIES = " ".join(
    f"{verb}{many}By{what}"
    for verb in ("get", "find", "query")
    for many in ("", "All")
    for what in ("Role", "Text", "LabelText", "PlaceholderText", "AltText", "DisplayValue", "Title", "TestId")
)
_EVENTS = "click dblclick trigger simulate dispatchEvent focus blur submit setValue play run press fill on[A-Z]?*"
_WRAPPERS = ("mount()", "shallowMount()", "shallow()", "at()", "first()", "last()", "dive()")
_DRIVERS = "fireEvent userEvent user-event Simulate"

library = Library("*testing-library* react-test-renderer @vue/test-utils enzyme")
library.inert()
library.effect(Effect.RENDER, "render mount shallow shallowMount", of=ANY_LIBRARY)
library.no_effect("setup", of=ANYTHING)
library.effect(Effect.INTERACT, of="@testing-library/user-event")
library.effect(Effect.INTERACT, _DRIVERS, of=ANY_OBJECT)
library.effect(Effect.INTERACT, on=" ".join(f"{one} {one}.* *.{one}.*" for one in _DRIVERS.split()), of=ANY_OBJECT)
library.effect(Effect.INTERACT, _EVENTS, on="*", of=ANY_OBJECT)


@library.function(_QUERIES, of=ANYTHING)
def _query(it: Interpreter, call: Invocation) -> Value:
    name, is_certain = call.callee.name, "testing-library" in (call.callee.package or "")
    result = foreign(it, call, trusted=is_certain)
    if name.startswith("query"):
        return mark(it, result, OBSERVED, (Sort.LIST if "All" in name else Sort.NULLABLE) if is_certain else None)
    finds(it, result, call)
    return Promise(result, it.log.checks[-1:], result) if name.startswith("find") and is_certain else result


@library.function("render mount shallowMount", of=ANY_LIBRARY)
def _render_by_name(it: Interpreter, call: Invocation) -> None:
    """Vue and Svelte take the component and its props where React takes an element."""
    component, options = call.argument(0), call.argument(1)
    if type(component) is Own and not component.definition.is_class:
        given = options.entries.get("props", options) if type(options) is Collection else None
        note_call(
            it, Invocation(component, [], given.entries if type(given) is Collection else {}, call.node), Effect.RENDER
        )


@library.member(["container", "baseElement"])
def _container(it: Interpreter, base: Value, name: str, node: Node) -> Value | None:
    if base.name != "render()" or "testing-library" not in (base.package or ""):
        return None
    container = Member(base, name, base.origin)
    container.sort = Sort.CONTAINER
    return container


@library.function("find findComponent findAll findAllComponents", of="@vue/test-utils enzyme")
def _find(it: Interpreter, call: Invocation) -> Value | None:
    holder = call.callee.base if type(call.callee) is Member else NOTHING
    is_wrapper = holder.sort is Sort.WRAPPER or holder.name in _WRAPPERS
    is_of_a_list = type(call.argument(0)) is Closure
    return mark(it, foreign(it, call), WRITTEN, Sort.WRAPPER) if is_wrapper and not is_of_a_list else None


@library.function("waitFor waitForElementToBeRemoved waitUntil", of=ANY_LIBRARY)
def _wait(it: Interpreter, call: Invocation) -> Value | None:
    before, possible, condition = len(it.log.checks), it.log.possible_checks(), call.argument(0)
    if call.callee.name == "waitUntil" and type(condition) is not Closure:
        return None  # a service worker's takes a promise, and waits for nothing
    answer: Value = NOTHING
    if type(condition) is Closure and it.mode is not Mode.LOADING:
        it.seen.escaped.add((condition.function, condition.scope))
        answer = call_back(it, condition, NOTHING)
    result = mark(it, foreign(it, call, trusted=True), answer.origin & AS_DATA)
    if call.callee.name != "waitFor" or not _ignores_the_answer(call.callee.package or ""):
        finds(it, result, call)
    elif it.log.possible_checks() == possible and it.in_test(call.node) and _stands_alone(it, call.node):
        # `waitFor` retries until its callback stops throwing, and ignores what that returns.
        if answer.sort is Sort.NULLABLE:
            note_discarded(it, answer, call.node)
        elif is_computed_by(answer, *COMPARING):
            flawed_check(it, Flaw.DISCARDED_COMPARISON, answer, call.node)
    return Promise(result, it.log.checks[before:], result)


def _ignores_the_answer(package: str) -> bool:
    """Other libraries have a `waitFor` that polls until it is true."""
    return "testing-library" in package or "storybook" in package or package in ("vitest", GLOBALS)


def _stands_alone(it: Interpreter, call: Node) -> bool:
    """No variable takes what it gives."""
    assigned = (node.value for node in walk(it.test.node) if type(node) is n.Assign) if it.test else ()
    return not any(type(value) is n.Await and value.value is call for value in assigned)


@library.function("composeStories", of=ANYTHING)
def _compose_stories(it: Interpreter, call: Invocation) -> None:
    if call.args and type(call.args[0]) is Namespace:
        call.args.append(it.member(call.args[0], n.DEFAULT_EXPORT, call.node))  # which names the component


def is_quiet_query(value: Value, node: Node) -> bool:
    """One that does not throw when it finds nothing. A helper that ends by returning one is called for its work."""
    called = node.value if type(node) is n.Await else node
    is_the_query = type(called) is n.Call and f"{last_name(called.callee)}()" == value.name
    return is_the_query and value.sort in (Sort.NULLABLE, Sort.LIST, Sort.LOCATOR)


def note_discarded(it: Interpreter, answer: Value, node: Node) -> None:
    flawed_check(it, Flaw.DISCARDED_QUERY, answer, node)
