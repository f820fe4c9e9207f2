"""The globals of the language, the browser and the runners."""

import re
from functools import lru_cache

from scoring.common.words import word_set
from scoring.facts.events import Flaw
from scoring.facts.origin import HELPER, REAL, UNKNOWN, WRITTEN
from scoring.facts.values import Collection, External, Literal, Member, Namespace, Own, Sort, Unknown, Value
from scoring.languages.javascript.packages import GLOBALS
from scoring.languages.javascript.runner import NAMES as RUNNER_NAMES
from scoring.repository.results import returned
from scoring.syntax.nodes import DEFAULT_EXPORT, Function, Node, Operation
from scoring.syntax.operators import COMPARING, Operator
from scoring.tracing.calls import foreign, mark
from scoring.tracing.certainty import is_a_list
from scoring.tracing.checks import flawed_check
from scoring.tracing.classes import Parent
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import ANY_OBJECT, LANGUAGE, TOP, UNPLACED, Library
from scoring.tracing.members import length
from scoring.tracing.values import NOTHING, Invocation, computed

GLOBAL_OBJECT = "globalThis"

GLOBAL_OBJECTS = word_set("globalThis global window")
_OF_THE_LANGUAGE = GLOBAL_OBJECTS | word_set(
    """AbortController AbortSignal Array ArrayBuffer BigInt Blob Boolean Buffer CustomEvent DataView Date Error Event
    EventTarget File FormData Function Headers Infinity Intl JSON Map Math NaN Number Object Promise Proxy RangeError
    Reflect RegExp Request Response Set String Symbol SyntaxError TextDecoder TextEncoder TypeError URL URLSearchParams
    Uint8Array WeakMap WeakRef WeakSet atob btoa clearInterval clearTimeout console crypto decodeURI decodeURIComponent
    document encodeURI encodeURIComponent fetch isFinite isNaN localStorage location navigator parseFloat parseInt
    performance process queueMicrotask requestAnimationFrame sessionStorage setImmediate setInterval setTimeout
    structuredClone require import __dirname __filename HTMLElement HTMLInputElement Element Node KeyboardEvent
    MouseEvent dispatchEvent getComputedStyle history SharedArrayBuffer Atomics FinalizationRegistry DOMParser gc"""
)
_OF_THE_RUNNERS = RUNNER_NAMES | word_set("expect assert vi jest sinon chai spyOn fail pending expectTypeOf assertType")
_PLATFORM_CLASS = re.compile(r"[A-Z]\w+(Event|Array|Error|Exception|Reader|Stream|Observer|Element)$")
_DOM_QUERIES = dict.fromkeys(("querySelector", "getElementById", "getAttribute"), Sort.NULLABLE) | dict.fromkeys(
    ("querySelectorAll", "getElementsByClassName", "getElementsByTagName"), Sort.LIST
)

library = Library(LANGUAGE)
library.inert()
library.only_reads("*", on="console")
library.only_reads("stringify isArray keys", on="JSON Array Object")
library.only_reads("String Number Boolean", on=TOP)


def global_value(it: Interpreter, name: str) -> Value:
    if name in it.replaced and (replacement := it.replaced[name].get(GLOBAL_OBJECT)):
        return replacement
    if name == "exports":
        return _own_exports(it)
    return _known_global(name) or (Parent(path=name) if name == "super" else Unknown(name))


def is_a_known_global(name: str) -> bool:
    known = _known_global(name)
    return known is not None and known.package in ("", GLOBALS)


@lru_cache(maxsize=1000)
def _known_global(name: str) -> Value | None:
    if name in _OF_THE_LANGUAGE or _PLATFORM_CLASS.match(name):
        return External(GLOBAL_OBJECT if name in GLOBAL_OBJECTS else name, "")
    if name in ("cy", "Cypress"):
        return External(name, "cypress")
    if name == "QUnit":
        return External("qunit", "qunit")
    return External(name, GLOBALS) if name in _OF_THE_RUNNERS else None


def global_member(it: Interpreter, name: str) -> Value:
    return global_value(it, name) if name in _OF_THE_LANGUAGE or name in _OF_THE_RUNNERS else Unknown(f"window.{name}")


def _own_exports(it: Interpreter) -> Value:
    return Namespace(it.scope.module.path, "exports", HELPER)


@library.member(["exports"])
def _exports(it: Interpreter, base: Value, name: str, node: Node) -> Value | None:
    return _own_exports(it) if type(base) is Unknown and base.path == "module" else None


@library.member(["prototype"])
def _prototype(it: Interpreter, base: Value, name: str, node: Node) -> Value | None:
    """It has the methods of its class, which may be all that a module exports."""
    cls = it.member(base, DEFAULT_EXPORT, node) if type(base) is Namespace else base
    if type(cls) is not Own:
        return None
    shared = Member(cls, name, cls.origin)
    shared.definition = cls.definition
    return shared


@library.member(["length"])
def _length(it: Interpreter, base: Value, name: str, node: Node) -> Value:
    return length(base)


@library.member(["body", "documentElement"])
def _body(it: Interpreter, base: Value, name: str, node: Node) -> Value | None:
    if base.path != "document" or base.package != "":
        return None
    body = External(f"document.{name}", "")
    body.sort = Sort.ALWAYS_THERE
    return body


@library.function("assert", on="console")
def _console_assert(it: Interpreter, call: Invocation) -> Value | None:
    if not call.args or not it.in_test(call.node):
        return None
    flawed_check(it, Flaw.DISCARDED_COMPARISON, call.args[0], call.node)  # it only prints
    return NOTHING


@library.function("includes", of=ANY_OBJECT)
def _includes(it: Interpreter, call: Invocation) -> Value | None:
    """Asking a list that the test wrote is a choice among its items."""
    options = call.callee.base if type(call.callee) is Member else None
    if type(options) is Collection and not options.touched and len(call.args) == 1 and call.args[0].origin & REAL:
        return computed(Operator.IN, call.args[0], options)
    return None


@library.function("filter", of=ANY_OBJECT)
def _filter(it: Interpreter, call: Invocation) -> Value | None:
    holder = call.callee.base if type(call.callee) is Member else NOTHING
    return mark(it, foreign(it, call), WRITTEN, Sort.LIST) if is_a_list(it, holder) else None


@library.function("filter map some every", of=ANY_OBJECT)
def _over_items(it: Interpreter, call: Invocation) -> Value | None:
    """Given a function that compares, they are the methods of a list, or work as those do."""
    written = call.node_of(0)
    results = returned(written) if type(written) is Function and len(written.body) == 1 else []
    compares = bool(results) and all(type(one) is Operation and one.operator in COMPARING for one in results)
    if not compares or not _is_surely_called(it, call):
        return None
    return mark(
        it, foreign(it, call), WRITTEN, Sort.ANSWER if call.callee.name in ("some", "every") else Sort.ALWAYS_THERE
    )


@library.function("sort reverse", of=f"{LANGUAGE} {UNPLACED}")
def _reorder(it: Interpreter, call: Invocation) -> Value | None:
    """A list is given a function or nothing. A query is given the fields to sort by."""
    is_of_a_list = not any(isinstance(value, Collection | Literal) for value in call.args)
    if not is_of_a_list or not _is_surely_called(it, call):
        return None
    return mark(it, foreign(it, call), WRITTEN, Sort.REORDERED)


@library.function("Function", on=TOP)
@library.function("run* Script compileFunction", of="vm")
def _runs_a_text(it: Interpreter, call: Invocation) -> Value:
    """Which may be the product's code, or call it."""
    return it.touch(Unknown(f"{call.callee.path}()", UNKNOWN | foreign(it, call).origin))


@library.function("String Boolean", on=TOP)
def _conversion(it: Interpreter, call: Invocation) -> Value:
    return mark(it, foreign(it, call), WRITTEN, Sort.NEVER_NULL)


@library.function("keys values entries", on="Object")
def _listing(it: Interpreter, call: Invocation) -> Value:
    """It throws where a member is missing, so a check of its result does say that there is one."""
    return mark(it, foreign(it, call), WRITTEN, None if type(call.argument(0)) is Member else Sort.ALWAYS_THERE)


def _is_surely_called(it: Interpreter, call: Invocation) -> bool:
    """It is no method of the product's, and no `?.` can skip it."""
    callee, written = call.callee, next(iter(call.node.children()), call.node)
    return isinstance(callee, Member | External) and not callee.definition and "?." not in it.site(written).text


@library.function(" ".join(_DOM_QUERIES), of=ANY_OBJECT)
def _dom_query(it: Interpreter, call: Invocation) -> Value | None:
    is_a_query = len(call.args) == 1 and _is_surely_called(it, call)
    return mark(it, foreign(it, call), WRITTEN, _DOM_QUERIES[call.callee.name]) if is_a_query else None
