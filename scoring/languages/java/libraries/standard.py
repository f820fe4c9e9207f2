"""The JDK, and the libraries that are known to check nothing."""

import re

from scoring.common.words import word_set
from scoring.facts.events import Check, Effect, Flaw, Guard, Relation
from scoring.facts.values import Literal, Member, Mock, Own, Result, Value, chain, is_computed_by
from scoring.languages.java.packages import JDK
from scoring.languages.typed.assertions import Unfinished
from scoring.languages.typed.objects import cell, class_of, declared_types
from scoring.repository.modules import Definition
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import dotted
from scoring.tracing.calls import foreign
from scoring.tracing.checks import flawed_check
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import ANY_DEPENDENCY, ANY_OBJECT, LANGUAGE, UNPLACED, Library
from scoring.tracing.members import length
from scoring.tracing.values import NOTHING, Closure, Invocation, LocalClass, computed, item_of

_QUESTIONS = word_set("equals equalsIgnoreCase contains containsKey startsWith endsWith matches isEmpty isPresent")
_ONLY_ANSWER = word_set("String Integer Long Boolean BigDecimal List Set Map Collection Optional")
_AWAIT_A_MATCHER = word_set("expectStatus expectHeader expectCookie jsonPath xpath assertThat")
_OF_MOCK_MVC = "org.springframework.test.web.servlet.result"
_A_MATCHERS_ANSWER = ("org.hamcrest", "matches")
_IN_A_DROPPED_FUTURE = "fails only the future that line {line} drops. Call get() on it."
_PUBLISHERS = ("Mono", "Flux")
_LAZY = word_set("map flatMap filter peek doOnNext doOnSuccess doOnError")
_ENDS_A_STREAM = re.compile(r"\.(find\w+|reduce|m(in|ax)|collect|toList|block\w*)\(\)")

library = Library(JDK)
library.effect(Effect.HTTP, "send sendAsync", on="*HttpClient*")
library.effect(Effect.HTTP, "openConnection")
library.effect(Effect.PROCESS, "ProcessBuilder")
library.effect(Effect.READ_FILE, "readString readAllLines readAllBytes", on="*Files")
library.only_reads("println print printf")
library.inert(
    of=f"""{JDK} {LANGUAGE} javax.* jakarta.* org.slf4j* org.apache.commons.* org.apache.logging.* org.apache.log4j*
    com.fasterxml.jackson.* com.google.gson* com.google.protobuf* com.google.common.base com.google.common.collect
    com.google.common.io com.google.common.util.* org.json org.joda.* org.w3c.* org.xml.* reactor.core.* io.netty.*
    okhttp3* okio org.apache.http* io.vavr* ch.qos.logback.*
    com.google.common.primitives io.micrometer.core.instrument*"""
)


@library.function("make", of=LANGUAGE)
def _new_array(it: Interpreter, call: Invocation) -> Value:
    return cell(*call.args)


@library.function("getLogger getLog", of=ANY_DEPENDENCY)
def _logger(it: Interpreter, call: Invocation) -> Value:
    """It takes only the name of a class."""
    return foreign(
        it, Invocation(call.callee, [one for one in call.args if type(one) is not LocalClass], {}, call.node)
    )


@library.function("printStackTrace", of=ANY_OBJECT)
def _print_error(it: Interpreter, call: Invocation) -> Value | None:
    return None if call.args or call.callee.definition else NOTHING


@library.function("size length", of=ANY_OBJECT)
def _size(it: Interpreter, call: Invocation) -> Value | None:
    callee = call.callee
    is_plain = type(callee) is Member and not call.args and callee.definition is None and type(callee.base) is not Mock
    return length(callee.parts()[0]) if is_plain else None


@library.member(["length"])
def _array_length(it: Interpreter, base: Value, name: str, node: Node) -> Value | None:
    is_called = it.scope.module.source.data.startswith(b"(", node.end)
    return length(base) if not is_called and class_of(it.repository, base) is None else None


@library.function("equals deepEquals", on="java.util.Objects java.util.Arrays")
def _equal(it: Interpreter, call: Invocation) -> Value | None:
    return computed(Operator.EQUAL, *call.args, node=call.node) if len(call.args) == 2 else None


@library.function("build", of=UNPLACED)
def _lombok_builder(it: Interpreter, call: Invocation) -> Value | None:
    """`Item.builder().name("a").build()` calls the constructor that takes every field."""
    *links, cls = chain(call.callee)
    steps = [link for link in links if type(link) is Result]
    if type(cls) is not Own or not steps or steps[-1].name != "builder()" or not _has_plain_builder(cls.definition):
        return None
    if any(len(step.args) != 1 for step in steps[:-1]):
        return None
    return it.apply(Invocation(cls, [], {step.callee.name: step.args[0] for step in reversed(steps[:-1])}, call.node))


def _has_plain_builder(cls: Definition) -> bool:
    text = cls.module.source.data if cls.module and type(cls.node) is n.Class else b""
    is_marked = type(cls.node) is n.Class and "Builder" in map(dotted, cls.node.decorators) and b"lombok" in text
    return is_marked and b"@Singular" not in text and not {"builder", f"{cls.name}Builder"} & cls.members.keys()


def on_discard(it: Interpreter, value: Value, node: Node) -> None:
    name, package, types = value.name[:-2], value.package or "", _declared_types_behind(value)
    if (name in _QUESTIONS and types[1:] and types[1] in _ONLY_ANSWER) or (package, name) == _A_MATCHERS_ANSWER:
        flawed_check(it, Flaw.DISCARDED_ANSWER, value, node)
    elif name in _AWAIT_A_MATCHER and package.startswith(("org.springframework", "io.restassured")):
        flawed_check(it, Flaw.NO_MATCHER, value, node)
    elif package == _OF_MOCK_MVC and ".match(" not in value.path and "Handlers" not in value.path:
        noted = it.note_check(Relation.OTHER, value, (), node, name)
        noted.spoil_by_misuse("makes the matcher {} and gives it no response. Hand it to andExpect.")
    elif value.path == "java.lang.AssertionError()" and it.at.guards:
        noted = it.note_check(Relation.OTHER, it.at.guards[-1].condition, (), node, name)
        noted.spoil_by_misuse("makes an error with {} and drops it, so the test goes on and passes. Throw it.")
    elif type(node) is n.Call and node.arguments:
        _note_lost_checks(it, value, types[-1], node)


def _note_lost_checks(it: Interpreter, value: Value, source: str, node: n.Call) -> None:
    """Those in a function that a dropped stream, subscription or future was given."""
    name, site = value.name[:-2], it.site(node)
    is_a_stream = ".stream()" in value.path or ".Stream." in value.path or source in ("Stream", *_PUBLISHERS)
    if is_a_stream and name in _LAZY and not _ENDS_A_STREAM.search(value.path):
        why = "never runs: nothing consumes the stream of line {line}. Collect it, or subscribe."
        lost = [noted for noted in it.log.checks if noted.deferred and site.holds(noted.site)]
    elif name == "subscribe" and source in _PUBLISHERS and len(node.arguments) == 1:
        why = "cannot fail the test: the subscriber of line {line} only logs it. Use StepVerifier."
        lost = _last_checks(it, node.arguments[0])
    elif name.startswith(("thenAccept", "thenRun", "whenComplete")) and source.startswith("Completable"):
        why, lost = _IN_A_DROPPED_FUTURE, _last_checks(it, node.arguments[0])
    else:
        return
    for noted in lost:
        noted.spoil_by_misuse(why, site)


def _declared_types_behind(value: Value) -> list[str]:
    """What each call of a chain is declared to give, from the last back to the first that the product declares."""
    found = []
    for link in chain(value):
        if type(link) is Result:
            declared = declared_types(link.callee.definition) if link.callee.definition else ()
            found.append(declared[0] if len(declared) == 1 else "")
            if link.callee.definition:
                break
    return found or [""]


@library.function("ifPresent", of=ANY_OBJECT)
def _if_present(it: Interpreter, call: Invocation) -> Value | None:
    """It is an `if`. A helper that gives either a value or none only narrows a type."""
    callee, node = call.callee, call.node
    if type(callee) is not Member or callee.definition or [type(one) for one in call.args] != [Closure]:
        return None
    around = it.at.guards
    if not is_computed_by(callee.base, Operator.EITHER):
        it.at.guards += (Guard(callee.base, it.site(node.children()[0])),)
    it.at.uncertainty += 1
    try:
        it.apply(Invocation(call.args[0], [item_of(callee.base)], {}, node))
    finally:
        it.at.guards = around
        it.at.uncertainty -= 1
    return NOTHING


def _last_checks(it: Interpreter, task: Node | None, since: int = 0) -> list[Check]:
    """Those that end a task. The test may notice when a line after one never runs."""
    body = task.body if type(task) is n.Function else []
    while body and type(body[-1]) is n.Try and not body[-1].handlers:
        body = body[-1].body.statements
    found: list[Check] = []
    for statement in reversed(body):
        made = statement.value if type(statement) is n.Return else statement
        if not (own := [one for one in it.log.checks[since:] if one.site.node is made]):
            break
        found += own
    return found


@library.function("submit runAsync execute Thread")
def _in_another_thread(it: Interpreter, call: Invocation) -> Value | None:
    name, before, data = call.callee.name, len(it.log.checks), it.module.source.data
    is_known = name in ("runAsync", "Thread") or "Executors.new" in call.callee.path
    if not is_known or not it.in_test(call.node):
        return None
    result = foreign(it, call)
    task = next((one for one in call.args if type(one) is not Literal), None)
    checks = _last_checks(it, task.function if type(task) is Closure else None, before)
    if checks and name in ("submit", "runAsync"):
        return _Future(call, result, checks)
    if b"UncaughtException" not in data and b"awaitility" not in data:  # either would pass the failure on
        _lose(it, checks, call.node)
    return result


def _lose(it: Interpreter, checks: list[Check], node: Node) -> None:
    for noted in checks:
        noted.spoil(Flaw.IN_THREAD, it.site(node))


class _Future(Unfinished):
    def __init__(self, call: Invocation, result: Result, checks: list[Check]) -> None:
        super().__init__(call, result)
        self.checks = checks

    def member(self, it: Interpreter, name: str, node: Node) -> Value:
        return it.member(self.subject, name, node)

    def escape(self, it: Interpreter) -> None:
        """Whoever has it may read its result."""

    def dropped(self, it: Interpreter, statement: Node) -> None:
        for noted in self.checks:
            noted.spoil_by_misuse(_IN_A_DROPPED_FUTURE, it.site(statement))
