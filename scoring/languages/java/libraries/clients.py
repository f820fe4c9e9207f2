"""MockMvc, WebTestClient and REST Assured; StepVerifier and Awaitility."""

import re
from collections.abc import Sequence
from http import HTTPStatus

from scoring.facts.events import Check, Effect, Form, Relation
from scoring.facts.origin import AS_DATA, DEPENDENCY, OBSERVED, WRITTEN
from scoring.facts.values import Collection, External, Literal, Member, Result, Unknown, Value, chain, string_of
from scoring.languages.java.libraries.assertions import claim, options_of
from scoring.languages.typed.assertions import Unfinished, claim_of
from scoring.syntax.nodes import Container, Node
from scoring.tracing import naming
from scoring.tracing.calls import foreign
from scoring.tracing.claims import Claim, Matcher, matchers
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import ANY_OBJECT, Library
from scoring.tracing.values import NOTHING, Invocation, item_of

_SPRING = "org.springframework.*"
_REST_ASSURED = "io.restassured io.restassured.*"
_VERBS = "get post put patch delete head options"
_STATUSES = {"is" + status.name.title().replace("_", ""): status.value for status in HTTPStatus}
_CLASS_OF_STATUS = re.compile(r"is(\d)xx")
_OF_A_FIELD = matchers(
    {"value": Matcher(Relation.EQUAL), "exists isNotEmpty": Matcher(Relation.SAME, negated=True, implied=None)}
)

library = Library(_SPRING)
library.effect(Effect.HTTP, "perform andDo andReturn exchange returnResult *ForEntity *ForObject")
library.effect(Effect.HTTP, f"{_VERBS} multipart", on="*RequestBuilders")
library.effect(Effect.HTTP, _VERBS, of=_REST_ASSURED)
library.may_check(of="org.springframework.restdocs* org.springframework.cloud.contract* org.springframework.modulith*")
library.may_check("*ApplicationContext *ContextRunner SpringApplication* run")  # that it starts may be the point
library.may_check("spec expect", of=_REST_ASSURED)
library.inert(of=f"{_SPRING} {_REST_ASSURED} org.awaitility org.awaitility.*")


def _note(it: Interpreter, call: Invocation, about: str, relation: Relation, *expected: Value) -> Value:
    result = foreign(it, call, trusted=True)
    subject = Member(result, about, result.origin | OBSERVED)
    it.note_check(relation, subject, expected, call.node, call.callee.name).form = Form.CHAINED
    return result


def _note_status(it: Interpreter, call: Invocation, name: str, given: Value | None) -> Value:
    codes: list[Value] = [Literal(_STATUSES[name])] if name in _STATUSES else options_of(given or Unknown())
    if hundreds := _CLASS_OF_STATUS.match(name):
        codes = [Literal(code) for code in _STATUSES.values() if code // 100 == int(hundreds[1])]
    if codes[1:]:
        return _note(it, call, "status", Relation.WITHIN, Collection(Container.LIST, codes, {}, WRITTEN))
    return _note(
        it, call, "status", Relation.EQUAL if codes else Relation.OTHER, *codes or [given or External(name, "")]
    )


@library.function("andExpect")
def _and_expect(it: Interpreter, call: Invocation) -> Value:
    matcher = call.argument(0) or Unknown()
    if type(matcher) is Result and ".status()." in matcher.path:
        return _note_status(it, call, matcher.callee.name, next(iter(matcher.args), None))
    if type(matcher) is not Result or (about_a_field := _of_a_field(call.callee, matcher)) is None:
        return _note(it, call, "response", Relation.OTHER, matcher)
    result = foreign(it, call, trusted=True)
    claim(it, about_a_field, call.node, matcher.callee.name)
    return result


@library.function("andExpectAll")
def _and_expect_all(it: Interpreter, call: Invocation) -> Value | None:
    results = [_and_expect(it, Invocation(call.callee, [matcher], {}, call.node)) for matcher in call.args]
    return results[-1] if results else None


def _of_a_field(and_expect: Value, matcher: Result) -> Claim | None:
    """`jsonPath("$.total").value(5)`, or only `.exists()`."""
    place = next((link for link in chain(matcher) if type(link) is Result and link.name == "jsonPath()"), None)
    path = string_of(place.args[0]) if place and len(place.args) == 1 else None
    known = _OF_A_FIELD.get(matcher.callee.name)
    if path is None or known is None or any(one.package for one in matcher.args):
        return None
    response = next((link for link in chain(and_expect) if not link.name.startswith("and")), and_expect)
    field = Member(response, path.removeprefix("$."), response.origin | OBSERVED)
    return claim_of(known, field, None, matcher.args, None)


@library.function("is*", on="*.expectStatus()")
def _web_status(it: Interpreter, call: Invocation) -> Value:
    return _note_status(it, call, call.callee.name, call.argument(0))


@library.function("expectStatus expectHeader expectCookie")
@library.function("jsonPath xpath", on="*.expectBody*")
@library.function("assertThat", of=_REST_ASSURED)
def _about_a_part(it: Interpreter, call: Invocation) -> Value:
    """It checks nothing by itself."""
    return foreign(it, call, trusted=True)


@library.function("*", on="*.expectStatus() *.expectHeader() *.expectCookie() *.expectBody*")
def _web_assertion(it: Interpreter, call: Invocation) -> Value:
    return _note(it, call, "response", Relation.OTHER, *call.args)


@library.function("uri")
def _uri(it: Interpreter, call: Invocation) -> Value | None:
    """`client.post().uri("/orders")` is that request."""
    verb = next((link for link in chain(call.callee) if link.name in naming.HTTP_VERBS), None)
    return verb and foreign(it, call.of(verb), Effect.HTTP)


@library.function("statusCode statusLine body content contentType header* cookie* time spec", of=_REST_ASSURED)
def _rest_assured(it: Interpreter, call: Invocation) -> Value | None:
    before = [link.name for link in chain(call.callee) if link.name in ("then", "expect", "extract", "when", "log")]
    if (
        not call.args
        or not ({"then", "expect"} & {*before} or "Validatable" in call.callee.path)
        or "extract" in before
    ):
        return None
    if call.callee.name == "statusCode":
        return _note_status(it, call, "status", call.args[0])
    return _note(it, call, "response", Relation.OTHER, *call.args)


@library.function("create withVirtualTime", on="*StepVerifier", of="reactor.test")
def _step_verifier(it: Interpreter, call: Invocation) -> Value:
    return _Steps(call, item_of(*call.args[:1], origin=it.escape_all(call.args, DEPENDENCY)))


@library.function("as", of=ANY_OBJECT)
def _as(it: Interpreter, call: Invocation) -> Value | None:
    """`flux.as(StepVerifier::create)`"""
    if type(call.callee) is not Member or [one.path for one in call.args] != ["reactor.test.StepVerifier.create"]:
        return None
    return _Steps(call, item_of(call.callee.base, origin=it.escape(call.callee.base, DEPENDENCY)))


class _Steps(Unfinished):
    steps: Sequence[Check] = ()

    def invoke(self, it: Interpreter, name: str, call: Invocation) -> Value:
        it.escape_all(call.args, self.subject.origin, self.subject)
        if name.startswith(("verify", "expect")):
            relation = (
                Relation.RAISES if "Error" in name else Relation.EQUAL if name == "expectNext" else Relation.OTHER
            )
            noted = it.note_check(relation, self.subject, call.args, call.node, name)
            noted.incidental = not self.is_finished
            self.steps = [*self.steps, noted]
        if name.startswith("verify"):
            self.is_finished = True
            for noted in self.steps:
                noted.incidental = False
        return self

    def dropped(self, it: Interpreter, statement: Node) -> None:
        noted = it.note_check(Relation.OTHER, self.subject, (), statement, "StepVerifier")
        noted.spoil_by_misuse("never subscribes, so none of its steps is checked. End it with verify().")


@library.function("await with given waitAtMost", on="*Awaitility", of="org.awaitility com.jayway.awaitility")
def _await(it: Interpreter, call: Invocation) -> Value:
    return _Waiting(call, Unknown())


class _Waiting(Unfinished):
    def invoke(self, it: Interpreter, name: str, call: Invocation) -> Value:
        came_back = it.escape_all(call.args, DEPENDENCY)
        if not name.startswith("until"):
            return self
        if name == "untilAsserted" and len(call.args) == 1:
            return NOTHING
        subject = Unknown("condition", (came_back | it.log.origin) & AS_DATA)
        it.note_check(Relation.OTHER, subject, call.args[1:], call.node, name)
        return subject

    def dropped(self, it: Interpreter, statement: Node) -> None:
        noted = it.note_check(Relation.OTHER, self.subject, (), statement, "await")
        noted.spoil_by_misuse(
            "has no condition, so {} neither waits nor checks. End it with until() or untilAsserted()."
        )
