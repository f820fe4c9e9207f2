"""`expect` chains, of Jest, Vitest, Playwright, Chai and expect.js, and `should` chains."""

import re
from functools import lru_cache

from scoring.common.classes import record
from scoring.common.words import word_set
from scoring.facts.events import Certainty, Check, Flaw, Form, Phase, Relation
from scoring.facts.origin import CALLABLE, DEPENDENCY, WRITTEN
from scoring.facts.values import Collection, External, Own, Result, Sort, Unknown, Value, is_computed_by, string_of
from scoring.languages.javascript.libraries import matchers
from scoring.languages.javascript.libraries.matchers import MATCHERS
from scoring.languages.javascript.packages import GLOBALS, PLAYWRIGHT, TEST_PACKAGES
from scoring.report import GapKind
from scoring.repository.results import plain_function
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import last_name, literal_of
from scoring.tracing.calls import foreign
from scoring.tracing.checks import flawed_check, opaque_check
from scoring.tracing.claims import Claim
from scoring.tracing.interpreter import Interpreter, Modelled
from scoring.tracing.library import ANY_OBJECT, ANYTHING, Library
from scoring.tracing.members import length
from scoring.tracing.values import NOTHING, Invocation, Promise, settled

_CHAI_LINKS = word_set(
    "to be been is that which and has have with at of same but does still also deep nested own ordered any all itself"
)
_CHAI_PROPERTIES = word_set("ok true false null undefined exist")
_CHAI_METHODS = word_set(
    "equal equals eq eql throw throws above below match instanceOf instanceof property calledWith length lengthOf a an"
)
_OF_OTHER_LIBRARIES = {"truthy": "ok", "falsy": "not.ok", "defined": "not.undefined"}
_CHANGES_SUBJECT = word_set("property length lengthOf keys members")
_THROWS = word_set("throw throws toThrow toThrowError")
_POLL = "poll"
_SETTLED = word_set("rejected fulfilled")
_ASYNC_LINKS = _SETTLED | word_set(f"resolves rejects eventually rejectedWith become {_POLL}")
_LEADS_ON = _CHAI_LINKS | _ASYNC_LINKS | MATCHERS.keys() | {"not"}
_KEEPS_SUBJECT = (_LEADS_ON | {"a", "an"}) - _CHANGES_SUBJECT - word_set("throw throws rejectedWith")
_WEB_FIRST = re.compile(
    r"toBe(Attached|Checked|Disabled|Editable|Empty|Enabled|Focused|Hidden|InViewport|Visible|OK)$|toPass$"
    r"|toContain(Text|Class)$|toHave(Accessible\w+|Attribute|Class|Count|CSS|Id|JSProperty|Role|Screenshot|Text|Title"
    r"|URL|Values?)$"
)
_JASMINE = re.compile(r'"(karma-)?jasmine(-core|-node)?"\s*:')
_EXPECT_JS = "expect.js"
_SHOULD_JS = re.compile(r'"should"\s*:\s*"\D*([7-9]|\d\d)\.')  # from that version on, its properties are methods
_CHAI = re.compile(r'"chai"\s*:')
_EXPECTS = "expect expect.extend() expect.configure()"

library = Library(ANYTHING)
library.inert(of="expect")


@record
class _Opened:
    """One `expect(...)`, and how far its chain got."""

    node: Node
    subject: Value
    subject_node: Node | None
    is_soft: bool = False  # a failure is noted, and the test goes on
    unfinished: Check | None = None  # stands for it until a matcher runs

    def close(self, it: Interpreter) -> None:
        checks = it.log.checks
        if checks and checks[-1] is self.unfinished:
            checks.pop()
        elif self.unfinished is not None and self.unfinished in checks:
            checks.remove(self.unfinished)
        self.unfinished = None


class Expectation(Modelled):
    __slots__ = ("links", "opened")

    def __init__(self, opened: _Opened, package: str | None, name: str, links: tuple[str, ...]) -> None:
        self.opened, self.links, self.package = opened, links, package
        self.origin, self.path, self.name = CALLABLE if name in links else WRITTEN, name, name
        self.sort = self.definition = None

    def escape(self, it: Interpreter) -> None:
        self.opened.close(it)
        it.gap(GapKind.CALL, "expect", self.opened.node)

    def item(self, it: Interpreter, node: Node) -> Value:
        return self.member(it, "[]", node)

    def member(self, it: Interpreter, name: str, node: Node) -> Value:
        opened, linked = self.opened, Expectation(self.opened, self.package, name, (*self.links, name))
        if name in _THROWS and "not" in self.links and _has_already_run(opened):
            opened.close(it)
            it.note_check(Relation.RAISES, opened.subject, (), node, name).negated = True
        elif _is_jest_matcher(name):
            self._await_call(it, name, node)
        elif name in _CHAI_PROPERTIES or (name.startswith("called") and "With" not in name):
            linked.call(it, Invocation(linked, [], {}, node))
        elif name in _SETTLED:
            return linked.call(it, Invocation(linked, [], {}, node))
        elif name in _CHAI_METHODS:
            self._blame_missing_call(name, node)
        elif opened.unfinished is not None and (meant := _meant(name)):
            opened.close(it)
            flawed_check(it, Flaw.MISSPELT, opened.subject, node, meant)
        elif name not in _LEADS_ON:  # a plugin's property, which checks when it is read
            opened.close(it)
            it.note_check(Relation.OTHER, opened.subject, (), node, name)
        return linked

    def _await_call(self, it: Interpreter, name: str, node: Node) -> None:
        if self.opened.unfinished is None and len(self.links) < 3 and it.in_test(node):
            self.opened.unfinished = flawed_check(it, Flaw.NOT_CALLED, self.opened.subject, node)
        self._blame_missing_call(name, node)

    def _blame_missing_call(self, name: str, node: Node) -> None:
        unfinished = self.opened.unfinished
        if unfinished is not None and unfinished.flaw is not Flaw.UNREACHABLE:
            unfinished.flaw, unfinished.matcher, unfinished.site.node = Flaw.NOT_CALLED, name, node

    def call(self, it: Interpreter, call: Invocation) -> Value:
        opened, name, subject = self.opened, self.name, self.opened.subject
        opened.close(it)
        is_async = not _ASYNC_LINKS.isdisjoint(self.links) or (self.package == PLAYWRIGHT and _WEB_FIRST.match(name))
        if type(subject) is Promise:
            # One that is compared as it stands is never waited for, so its own query proves nothing.
            for inner in () if is_async else subject.checks:
                inner.incidental = True
            subject = settled(subject) if is_async else subject
        written = None if is_async else opened.subject_node  # that is the promise, and the claim is about its value
        claim = Claim(Relation.OTHER, subject, call.args, self.links.count("not") % 2 == 1, written, call.node_of(0))
        checks = matchers.record(it, self._meaning(claim), call, name)
        for check in checks if opened.is_soft else ():
            check.form = Form.RECORDED
        for check in checks if is_async else ():  # whatever it asks of the value, the promise has to settle that way
            check.certainty = None if check.certainty is Certainty.ASKS_NOTHING else check.certainty
        if is_async and self.package != "bun:test":  # whose matchers block until the promise settles
            return Promise(NOTHING, checks, NOTHING)
        return NOTHING if _is_jest_matcher(name) else self

    def _meaning(self, claim: Claim) -> Claim:
        name, links = self.name, self.links
        if "rejects" in links or "rejected" in links:
            return claim._replace(relation=Relation.RAISES, negated=False)
        if name in ("toHaveLength", "lengthOf", "length"):
            return claim._replace(relation=Relation.EQUAL, subject=length(claim.subject))
        if name == "toBeInTheDocument" and claim.subject.sort in (Sort.ALWAYS_THERE, Sort.CONTAINER):
            return claim._replace(relation=Relation.TRUTHY)
        if name == "exist" and claim.subject.sort is Sort.WRAPPER:
            return claim  # a plugin makes that a real check
        if name == "be" and claim.expected and _KEEPS_SUBJECT.issuperset(links):
            return matchers.by_name(claim, "toBe")
        if name in ("a", "an"):
            return matchers.by_name(claim, "typeOf")
        if _KEEPS_SUBJECT.issuperset(links[:-1]) and (name == "property" or name not in _CHANGES_SUBJECT):
            return matchers.by_name(claim, name, deep="deep" in links)
        return claim._replace(subject_node=None)  # an earlier link may have moved on to a part of it


def _has_already_run(opened: _Opened) -> bool:
    """`expect(save()).not.toThrow` needs no call of its matcher: an error has ended the test by then."""
    if type(opened.subject_node) is n.Await:
        return True
    made_by = plain_function(opened.subject.callee.definition) if type(opened.subject) is Result else None
    return type(opened.subject_node) is n.Call and type(opened.subject) is Result and not (made_by and made_by.is_async)


def _is_jest_matcher(name: str) -> bool:
    return name[:2] == "to" and name[2:3].isupper()


@lru_cache(maxsize=1000)
def _meant(name: str) -> str | None:
    """The matcher that a name only differs from in letter case, or the Chai property whose letters it has."""
    if name in _LEADS_ON:
        return None
    recased = (known for known in MATCHERS if known.startswith("to") and known.lower() == name.lower())
    shuffled = (known for known in _CHAI_PROPERTIES if sorted(known) == sorted(name))
    return _OF_OTHER_LIBRARIES.get(name) or next(recased, None) or next(shuffled, None)


def _is_a_name(callee: Value) -> bool:
    """As against a method of some object, such as supertest's `expect`."""
    return isinstance(callee, External | Unknown | Own) or callee.name.endswith("()")


@library.function("expect")
@library.function("js", on="expect", of=_EXPECT_JS)
@library.function("extend() configure()", on="expect")
@library.function("soft poll element", on=_EXPECTS)
def _expect(it: Interpreter, call: Invocation) -> Value | None:
    callee, written = call.callee, call.node_of(0)
    if not _is_a_name(callee):
        return None
    subject = call.args[0] if call.args else call.spread or NOTHING
    if len(call.args) > 1 and callee.name == "expect" and callee.package not in TEST_PACKAGES and _names_matcher(call):
        result = foreign(it, call)
        it.note_check(Relation.OTHER, Unknown(), call.args, call.node, "expect")
        return result
    if isinstance(subject, Expectation):
        subject.opened.close(it)
    if callee.name == _POLL:
        subject = Unknown(origin=it.escape(subject, DEPENDENCY) | it.log.origin)
    opened = _Opened(call.node, subject, written, _is_soft(it, callee))
    if _is_run_by_the_test(it, call.node) and not _needs_no_matcher(it, subject, written):
        opened.unfinished = flawed_check(it, Flaw.NO_MATCHER, subject, call.node, "expect")
    return Expectation(opened, callee.package, "expect", (_POLL,) if callee.name in (_POLL, "element") else ())


def _is_run_by_the_test(it: Interpreter, node: Node) -> bool:
    """It is written there, or in a helper of the same file."""
    return it.in_test(node) or (it.test is not None and it.at.phase is Phase.BODY and it.scope.module is it.module)


def _is_soft(it: Interpreter, expect: Value) -> bool:
    """Jasmine's never throws, and looks just like Jest's."""
    if type(expect) is External and expect.package == GLOBALS and expect.name == "expect":
        return it.repository.about(it.module.path, "under Jasmine", lambda: _depends_on(it, _JASMINE))
    options = expect.args if type(expect) is Result else ()
    return expect.name == "soft" or any(type(one) is Collection and "soft" in one.entries for one in options)


def _depends_on(it: Interpreter, entry: re.Pattern[str]) -> bool:
    return any(map(entry.search, it.repository.files.texts_above(it.module.path, "package.json")))


def _names_matcher(call: Invocation) -> bool:
    """`expect(total, "to be", 2)`, where other libraries take only a message."""
    return len(call.args) > 2 or bool(re.match(r"(not |to |was |when |\{\})", string_of(call.args[1]) or ""))


def _needs_no_matcher(it: Interpreter, subject: Value, written: Node | None) -> bool:
    """A query that throws has done the checking, or a helper that checks or gives nothing. `true` is filler."""
    last = it.log.checks[-1] if it.log.checks else None
    was_found = last is not None and last.subject is subject and last.relation is Relation.FINDS
    was_checked = isinstance(subject, Expectation) and bool(subject.links)
    in_a_helper = last is not None and last.anchor is not None and not last.direct and last.anchor.node is written
    return (
        was_found
        or was_checked
        or in_a_helper
        or (_is_nothing(subject) and type(written) is n.Call)
        or literal_of(written) is True
    )


def _is_nothing(value: Value) -> bool:
    return value is NOTHING or (is_computed_by(value, Operator.EITHER) and all(map(_is_nothing, value.parts())))


@library.member(["should"])
def _should(it: Interpreter, base: Value, name: str, node: Node) -> Value | None:
    if base.package == "cypress" or type(base) is External:
        return None
    return Expectation(_Opened(node, base, next(iter(node.children()), None)), None, name, ())


def note_unfinished_chain(it: Interpreter, chain: Value, node: Node) -> None:
    """`total.should.equal;`, and `total.should.be.ok;` in a library where that is a method too."""
    if not isinstance(chain, Expectation) or type(node) is not n.Member:
        return
    noted = [one for one in it.log.checks[-1:] if it.site(node).holds(one.site)]
    if chain.name in _CHAI_METHODS and not noted:
        flawed_check(it, Flaw.NOT_CALLED, chain.opened.subject, node, chain.name)
    elif chain.name in ("ok", "true", "false") and noted and _has_no_checking_properties(it, chain):
        noted[0].spoil_by_misuse(
            "ends in a property, which checks nothing in expect.js or should.js. End it in a call."
        )


def _has_no_checking_properties(it: Interpreter, chain: Expectation) -> bool:
    def uses_should_js() -> bool:
        return _depends_on(it, _SHOULD_JS) and not _depends_on(it, _CHAI)

    is_of_should = last_name(chain.opened.node) == "should"
    return chain.package == _EXPECT_JS or (
        is_of_should and it.repository.about(it.module.path, "should.js", uses_should_js)
    )


@library.function("assertions hasAssertions", on="expect")
def _count(it: Interpreter, call: Invocation) -> Value:
    it.log.counts_assertions = True
    return NOTHING


@library.function("fail unreachable", on="expect assert assert/strict should should()", of=ANY_OBJECT)
@library.function("fail unreachable", of=GLOBALS)
def _fail(it: Interpreter, call: Invocation) -> Value | None:
    if not _is_a_name(call.callee) and call.callee.package != "chai":
        return None
    opaque_check(it, Relation.FAILS, call.args, call.node, call.callee.name)
    return NOTHING


@library.function("expectTypeOf assertType expectType expectError expectAssignable expectNotAssignable", of=ANY_OBJECT)
def _type_check(it: Interpreter, call: Invocation) -> Value:
    opaque_check(it, Relation.TYPE, call.args, call.node, call.callee.name)
    return foreign(it, call, trusted=True)
