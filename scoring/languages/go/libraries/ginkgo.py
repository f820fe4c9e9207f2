"""Ginkgo's containers, specs and hooks, and Gomega's assertions."""

import re
from dataclasses import field

from scoring.common.classes import record
from scoring.common.words import word_set
from scoring.facts.events import Certainty, Relation
from scoring.facts.origin import AS_DATA, DEPENDENCY, PARAMETER
from scoring.facts.site import Site
from scoring.facts.switches import Switch, Turn
from scoring.facts.values import Computed, External, Literal, Result, Unknown, Value, constant
from scoring.languages.go.claims import claim
from scoring.languages.go.libraries.testing import Reporter, fail, poll
from scoring.languages.typed import paraphrases
from scoring.languages.typed.assertions import (
    SKIPPED,
    Size,
    Unfinished,
    claim_of,
    one_of,
    run_expecting_error,
    truth,
)
from scoring.syntax.nodes import Node
from scoring.syntax.operators import COMPARISONS
from scoring.syntax.queries import arguments_of, string_in
from scoring.tracing.checks import check, skip_here
from scoring.tracing.claims import Claim, Matcher, matchers
from scoring.tracing.functions import follow
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import Library
from scoring.tracing.state import Mode
from scoring.tracing.values import NOTHING, Closure, Invocation, item_of

GINKGO, GOMEGA = "github.com/onsi/ginkgo", "github.com/onsi/gomega"
_CONTAINERS = "Describe Context When"
_SPECS = "It Specify"
_TABLES = "DescribeTable DescribeTableSubtree"
_BEFORE = "BeforeEach BeforeAll BeforeSuite JustBeforeEach"
_AFTER = "AfterEach AfterAll JustAfterEach"
_OF_GOMEGA = re.compile(
    r"(Expect|Ω|Eventually|Consistently|Be|Have|Contain|Satisfy|SetDefault|Gomega|Panic)(?![a-z])|InterceptGomega"
    r"|(And|Or|Not|Succeed|Receive|ConsistOf|With(Transform|T)|New(Gomega)?WithT|NewGomega|StopTrying|TryAgainAfter"
    r"|Match(Error|Regexp|JSON|XML|YAML)|Register(FailHandler|TestingT))$"
)


def _with_prefixes(names: str) -> str:
    return " ".join(prefix + name for name in names.split() for prefix in ("", "F", "P", "X"))


GINKGO_NAMES = word_set(
    f"""{_with_prefixes(f"{_CONTAINERS} {_SPECS} {_TABLES} Entry")} {_BEFORE} {_AFTER} AfterSuite By Fail Skip RunSpecs
    DeferCleanup GinkgoT GinkgoTB GinkgoRecover GinkgoHelper GinkgoWriter Pending Focus Ordered Serial Label"""
)
_MATCHERS = matchers(
    {
        "Equal BeEquivalentTo BeComparableTo MatchJSON MatchYAML": Matcher(Relation.EQUAL),
        "BeIdenticalTo": Matcher(Relation.SAME),
        "BeTrue BeTrueBecause": Matcher(Relation.TRUTHY),
        "BeFalse BeFalseBecause": Matcher(Relation.TRUTHY, negated=True),
        "BeNil Succeed": Matcher(Relation.SAME, implied=None),
        "HaveOccurred": Matcher(Relation.SAME, negated=True, implied=None),
        "BeEmpty": Matcher(Relation.EQUAL, implied=Size(0)),
        "HaveLen": Matcher(Relation.EQUAL, implied=Size()),
        "ContainSubstring": Matcher(Relation.CONTAINS),
        "MatchRegexp": Matcher(Relation.MATCHES),
        "MatchError": Matcher(Relation.RAISES),
    }
)
_PARAPHRASES: dict[str, paraphrases.Paraphrase] = {
    "ConsistOf": paraphrases.in_any_order,
    "HaveExactElements": paraphrases.in_order,
    "HaveKeyWithValue": paraphrases.entry,
    "HavePrefix": paraphrases.starting_with,
    "HaveSuffix": paraphrases.ending_with,
    **dict.fromkeys(("ContainElement", "ContainElements", "HaveKey"), paraphrases.among_others),
}
_POSITIVE, _NEGATIVE = ("To", "Should"), ("ToNot", "NotTo", "ShouldNot")

library = Library(f"{GINKGO} {GINKGO}/*")
library.inert()
library.inert(of=f"{GOMEGA} {GOMEGA}/gbytes {GOMEGA}/gstruct {GOMEGA}/gexec")


@record
class Group:
    title: str | None
    switches: list[Switch] = field(default_factory=list)
    before: list[Value] = field(default_factory=list)
    just_before: list[Value] = field(default_factory=list)
    after: list[Value] = field(default_factory=list)


@record
class Spec:
    site: Site
    title: str
    groups: tuple[Group, ...]
    switches: list[Switch]
    body: Value | None
    rows: Value | None


class Specs:
    """Those of one file, so far."""

    def __init__(self, it: Interpreter) -> None:
        self.groups: tuple[Group, ...] = (Group(None),)
        self.found: dict[int, Spec] = {}


def _title(it: Interpreter, call: Invocation) -> str:
    written = call.node_of(0)
    text = string_in(written)
    return it.site(written).text if text is None and written else text or ""


def _switches(it: Interpreter, call: Invocation) -> list[Switch]:
    marks = {call.callee.name[0], *(one.name for one in call.args if type(one) is External)}
    turn = Turn.SKIP if marks & {"P", "X", "Pending"} else Turn.FOCUS if marks & {"F", "Focus"} else None
    return [Switch(turn, it.site(call.node))] if turn else []


def _body(call: Invocation) -> Value | None:
    given = [one for one in call.args[1:] if type(one) is not Literal and not (one.package or "").startswith(GINKGO)]
    return next((one for one in given if type(one) is Closure), given[0] if given else None)


def _rows(call: Invocation) -> Value | None:
    entries = [*call.args[2:], *filter(None, [call.spread])]
    return item_of(*entries, origin=PARAMETER) if "Table" in call.callee.name else None


@library.function(_with_prefixes(f"{_CONTAINERS} DescribeTableSubtree"))
def _container(it: Interpreter, call: Invocation) -> Value:
    specs, body = it.state(Specs), _body(call)
    if it.mode is Mode.DECLARING and type(body) is Closure:
        around = specs.groups
        specs.groups = (*around, Group(_title(it, call), _switches(it, call)))
        it.suite_functions.add(body.function)
        try:
            follow(it, body, Invocation(body, [], {}, call.node, _rows(call)))
        finally:
            specs.groups = around
    return NOTHING


@library.function(_with_prefixes(f"{_SPECS} DescribeTable"))
def _spec(it: Interpreter, call: Invocation) -> Value:
    specs, site = it.state(Specs), it.site(call.node)
    if it.mode is Mode.DECLARING and site.module is it.module:
        spec = Spec(site, _title(it, call), specs.groups, _switches(it, call), _body(call), _rows(call))
        specs.found.setdefault(call.node.start, spec)
    return NOTHING


@library.function(_with_prefixes("Entry"))
def _entry(it: Interpreter, call: Invocation) -> Value:
    return item_of(*call.args[1:], origin=PARAMETER)


@library.function(f"{_BEFORE} {_AFTER}")
def _hook(it: Interpreter, call: Invocation) -> Value:
    group, name = it.state(Specs).groups[-1], call.callee.name
    if it.mode is Mode.DECLARING:
        hooks = group.after if "After" in name else group.just_before if name.startswith("Just") else group.before
        hooks += call.args[:1]
    return NOTHING


@library.function("Fail")
def _fail(it: Interpreter, call: Invocation) -> Value:
    fail(it, call)
    return NOTHING


@library.function("Skip")
def _skip(it: Interpreter, call: Invocation) -> Value:
    skip_here(it, call.node)
    return SKIPPED


@library.function("GinkgoT GinkgoTB")
def _reporter(it: Interpreter, call: Invocation) -> Value:
    return Reporter()


@library.function("NewWithT NewGomegaWithT RegisterTestingT", of=GOMEGA)
def _gomega(it: Interpreter, call: Invocation) -> Value:
    return External("gomega", GOMEGA)


@library.function("Expect Ω ExpectWithOffset Eventually* Consistently*", of=GOMEGA)
def _expect(it: Interpreter, call: Invocation) -> Value:
    at = int(call.callee.name.endswith("WithOffset") or (call.args[1:] != [] and call.args[0].package == "context"))
    return _Expectation(call, call.argument(at) or call.spread or Unknown(), call.node_of(at))


class _Expectation(Unfinished):
    def __init__(self, call: Invocation, subject: Value, node: Node | None) -> None:
        super().__init__(call, subject)
        self.node, self.polls = node, call.callee.name.startswith(("Eventually", "Consistently"))

    def invoke(self, it: Interpreter, name: str, call: Invocation) -> Value:
        if name not in (*_POSITIVE, *_NEGATIVE):
            if name == "Error":
                self.subject, self.node = item_of(self.subject), None
            return self
        matcher, written, negated = call.argument(0) or Unknown(), call.node_of(0), name in _NEGATIVE
        while matcher.name == "Not()" and type(matcher) is Result and matcher.args and arguments_of(written):
            matcher, written, negated = matcher.args[0], arguments_of(written)[0], not negated
        if self.polls:
            subject = Value((poll(it, self.subject, self.start) | it.log.origin) & AS_DATA, self.subject.path)
            it.note_check(Relation.OTHER, subject, (matcher,), call.node, name).negated = negated
        elif type(matcher) is Result and matcher.package == GOMEGA:
            self._match(it, matcher, arguments_of(written), negated, call.node)
        else:
            it.escape(self.subject, matcher.origin)
            it.note_check(Relation.OTHER, self.subject, (matcher,), call.node, name).negated = negated
        it.escape(matcher, self.subject.origin)  # `Receive(&x)` fills x
        return Value(DEPENDENCY)

    def _match(self, it: Interpreter, matcher: Result, nodes: list[Node], negated: bool, at: Node) -> None:
        name, subject, args = matcher.callee.name, self.subject, matcher.args
        operator = COMPARISONS.get(str(constant(args[0]))) if name == "BeNumerically" and len(args) == 2 else None
        if operator is not None:
            compared = Computed(operator, (subject, args[1]), subject.origin | args[1].origin)
            for noted in check(it, truth(compared, not negated, self.node), at, name):
                if noted.certainty is Certainty.LITERALS:  # its operands have no nodes, and may be variables
                    noted.certainty = None
        elif name in _MATCHERS:
            known = _MATCHERS[name]
            known = known._replace(negated=known.negated != negated)
            claim(it, claim_of(known, subject, self.node, args[:1], next(iter(nodes), None)), at, name)
        elif options := _options(matcher):
            claim(it, one_of(subject, options, negated, self.node), at, name)
        elif not negated and (plainer := _paraphrased(matcher, subject)):
            for made in plainer:
                claim(it, made, at, name)
        elif name.startswith("Panic"):
            thrown = run_expecting_error(it, subject, at)
            it.note_check(Relation.RAISES, thrown, args, at, name).negated = negated
        else:
            it.escape(subject, DEPENDENCY)
            it.note_check(Relation.OTHER, subject, args, at, name).negated = negated


def _paraphrased(matcher: Result, subject: Value) -> list[Claim]:
    """Any other argument than a literal may be a matcher itself."""
    paraphrase = _PARAPHRASES.get(matcher.callee.name)
    is_plain = all(type(one) is Literal for one in matcher.args)
    return paraphrase(subject, matcher.args) if paraphrase and is_plain else []


def _options(matcher: Value) -> list[Value]:
    """The values that a matcher accepts, where it spells them out."""
    if type(matcher) is not Result or matcher.package != GOMEGA:
        return []
    name, args = matcher.callee.name, matcher.args
    if name in ("Or", "SatisfyAny"):
        found = list(map(_options, args))
        return [one for listed in found for one in listed] if all(found) else []
    if name in ("BeTrue", "BeFalse"):
        return [Literal(name == "BeTrue")]
    return list(args) if name in ("Equal", "BeElementOf") and all(type(one) is Literal for one in args) else []


def is_of_gomega(name: str) -> bool:
    """A file that takes all its names may have others: from another package, or from code that was not read."""
    return name in _MATCHERS or _OF_GOMEGA.match(name) is not None
