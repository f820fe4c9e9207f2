"""Playwright's pages, locators and assertions."""

from scoring.common.words import word_set
from scoring.facts.events import Relation
from scoring.facts.origin import WRITTEN
from scoring.facts.values import Member, Sort, Value
from scoring.tracing.calls import finds, foreign, mark
from scoring.tracing.checks import opaque_check
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import Library
from scoring.tracing.values import Invocation

_QUESTIONS = "is_visible is_hidden is_enabled is_disabled is_checked is_editable"
_LOCATOR_STEPS = word_set("nth filter and_ or_")
_IDLE = word_set(
    """goto title reload content screenshot wait_for_timeout wait_for_load_state set_viewport_size close on once route
    count all go_back go_forward pause add_init_script query_selector query_selector_all set_default_timeout"""
)

library = Library("playwright")
library.answers(_QUESTIONS)


@library.function("expect")
def _expect(it: Interpreter, call: Invocation) -> Value:
    return foreign(it, call, trusted=True)


@library.function("to_* not_to_*", on="*expect()")
def _on_the_page(it: Interpreter, call: Invocation) -> Value:
    seen = foreign(it, call, trusted=True)
    opaque_check(it, Relation.OTHER, [seen, *call.args], call.node, call.callee.name)
    return seen


@library.function("*", on="*.page *.page.* *.new_page() *.new_page().*")
def _step(it: Interpreter, call: Invocation) -> Value:
    callee, name, result = call.callee, call.callee.name, foreign(it, call, trusted=True)
    on_locator = type(callee) is Member and callee.base.sort is Sort.LOCATOR
    if name == "locator" or name.startswith("get_by_") or (on_locator and name in _LOCATOR_STEPS):
        return mark(it, result, WRITTEN, Sort.LOCATOR)
    if name not in _IDLE and result.sort is not Sort.ANSWER:
        finds(it, result, call)
        it.log.checks[-1].incidental = not name.startswith(("wait_for", "expect_"))
    return result
