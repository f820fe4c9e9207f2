"""Playwright, Cypress and the other ways to drive a browser."""

from scoring.common.words import word_set
from scoring.facts.events import Effect, Form, Relation
from scoring.facts.origin import WRITTEN
from scoring.facts.values import External, Member, Sort, Value, constant
from scoring.languages.javascript.packages import PLAYWRIGHT
from scoring.tracing.calls import finds, foreign, mark
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import Library
from scoring.tracing.values import Invocation, Promise

_DRIVERS = f"{PLAYWRIGHT} playwright playwright-core puppeteer selenium-webdriver webdriverio"
_LOCATOR_STEPS = word_set("first last nth filter and or")
_QUESTIONS = word_set("isVisible isHidden isEnabled isDisabled isChecked isEditable")
_READINGS = word_set("textContent innerText getAttribute inputValue")
_IDLE = word_set(
    """goto title url reload content screenshot waitForTimeout waitForLoadState setViewportSize close newPage newContext
    on once route count all context goBack goForward pause addInitScript"""
)
_CYPRESS_IDLE = word_set(
    "visit log viewport intercept reload clearCookies clearLocalStorage screenshot url title then as"
)

library = Library(f"{_DRIVERS} cypress")
library.inert()
library.no_effect(on="*expect*")
library.effect(Effect.HTTP, on="*.request *.request.*")
library.effect(Effect.BROWSER)


@library.function("*", of=_DRIVERS)
def _driver(it: Interpreter, call: Invocation) -> Value:
    callee, name = call.callee, call.callee.name
    if not any(f".{holder}." in f".{callee.path}" for holder in ("page", "newPage()")):
        return foreign(it, call)
    result = foreign(it, call, trusted=True)
    on_locator = type(callee) is Member and callee.base.sort is Sort.LOCATOR
    if name in ("locator", "frameLocator") or name.startswith("getBy") or (on_locator and name in _LOCATOR_STEPS):
        return mark(it, result, WRITTEN, Sort.LOCATOR if callee.package == PLAYWRIGHT else None)
    if name in _QUESTIONS or (on_locator and name == "count"):
        return Promise(mark(it, result, WRITTEN, Sort.COUNT if name == "count" else None), [], result)
    is_reading = name in _READINGS or callee.path.endswith("()")
    if name not in _IDLE and (on_locator or type(callee) is External or is_reading):
        finds(it, result, call)
        it.log.checks[-1].incidental = not name.startswith("waitFor")  # a step towards what is checked
    return result


@library.function("*", of="cypress")
def _cypress(it: Interpreter, call: Invocation) -> Value:
    name, result = call.callee.name, foreign(it, call, trusted=True)
    if name in ("should", "and"):
        it.note_check(Relation.OTHER, result, call.args, call.node, name).form = Form.CHAINED
    elif name not in _CYPRESS_IDLE and not _cannot_miss(call):  # a query, an action or the project's own command
        finds(it, result, call)
    return result


def _cannot_miss(call: Invocation) -> bool:
    """`cy.wait(500)` only sleeps, and `cy.get("body")` finds any page."""
    given = constant(call.args[0]) if len(call.args) == 1 else None
    return type(given) is int if call.callee.name == "wait" else (call.callee.name, given) == ("get", "body")


def is_answer(value: Value) -> bool:
    """To a question about the page, which does not throw when the answer is no."""
    return value.package == PLAYWRIGHT and value.name.removesuffix("()") in _QUESTIONS
