"""AssertJ and Truth, and the soft assertions of AssertJ and TestNG."""

import re
from collections.abc import Sequence

from scoring.facts.events import Check, Relation
from scoring.facts.origin import DEPENDENCY, WRITTEN
from scoring.facts.site import Site
from scoring.facts.values import Computed, External, Mock, Result, Unknown, Value, origin_of
from scoring.languages.java.libraries.assertions import claim, thrown_by
from scoring.languages.typed import paraphrases
from scoring.languages.typed.assertions import Played, Size, Unfinished, claim_of, one_of
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import last_name
from scoring.tracing.checks import opaque_check
from scoring.tracing.claims import Claim, Matcher, matchers
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import Library
from scoring.tracing.values import NOTHING, Closure, Invocation, item_of

ASSERTJ = "org.assertj.core.api"
_MATCHERS = matchers(
    {
        "isEqualTo isEqualByComparingTo": Matcher(Relation.EQUAL),
        "isNotEqualTo": Matcher(Relation.EQUAL, negated=True),
        "isSameAs isSameInstanceAs": Matcher(Relation.SAME),
        "isNotSameAs isNotSameInstanceAs": Matcher(Relation.SAME, negated=True),
        "isTrue": Matcher(Relation.TRUTHY),
        "isFalse": Matcher(Relation.TRUTHY, negated=True),
        "isNull": Matcher(Relation.SAME, implied=None),
        "isNotNull": Matcher(Relation.SAME, negated=True, implied=None),
        "isZero": Matcher(Relation.EQUAL, implied=0),
        "isPositive": Matcher(Relation.ABOVE, implied=0),
        "isNotNegative": Matcher(Relation.AT_LEAST, implied=0),
        "isEmpty isNotPresent": Matcher(Relation.EQUAL, implied=Size(0)),
        "isNotEmpty isNotBlank isPresent": Matcher(Relation.ABOVE, implied=Size(0)),
        "hasSize": Matcher(Relation.EQUAL, implied=Size()),
        "hasSizeGreaterThan": Matcher(Relation.ABOVE, implied=Size()),
        "hasSizeGreaterThanOrEqualTo": Matcher(Relation.AT_LEAST, implied=Size()),
        "contains containsKey hasValue": Matcher(Relation.CONTAINS),
        "doesNotContain doesNotContainKey": Matcher(Relation.CONTAINS, negated=True),
        "isInstanceOf": Matcher(Relation.INSTANCE),
        "isGreaterThan": Matcher(Relation.ABOVE),
        "isGreaterThanOrEqualTo isAtLeast": Matcher(Relation.AT_LEAST),
        "isLessThan": Matcher(Relation.BELOW),
        "isLessThanOrEqualTo isAtMost": Matcher(Relation.AT_MOST),
    }
)
_PARAPHRASES: dict[str, paraphrases.Paraphrase] = {
    "contains": paraphrases.among_others,
    "containsEntry": paraphrases.entry,
    "containsExactly": paraphrases.in_order,
    "containsExactlyInAnyOrder": paraphrases.in_any_order,
    "endsWith": paraphrases.ending_with,
    "hasMessage": paraphrases.of_its("getMessage", Relation.EQUAL),
    "hasMessageContaining": paraphrases.of_its("getMessage", Relation.CONTAINS),
    "isBetween": paraphrases.between,
    "startsWith": paraphrases.starting_with,
}
_DESCRIBES = re.compile(r"as$|describedAs|withFailMessage|overridingErrorMessage|withRepresentation|named$|in[A-Z]")
_NARROWS = re.compile(r"filteredOn|(flatE|e)xtracting$|has(Message|Cause)That")
_A_QUESTION = re.compile(r"equals|contains|startsWith|endsWith|is[A-Z]")
_ASK_AN_ITERATOR = ("hasNext", "isExhausted")
_CONFIGURES = re.compile(r"using|ignoring|comparing|with(Strict|Comparator|Equals)|isWithin|isNotWithin")

library = Library("org.assertj.* com.google.common.truth com.google.common.truth.*")
library.inert(on="*Assertions *InstanceOfAssertFactories *Offset *Tuple *Percentage")
library.inert("Condition")
library.inert(of="org.assertj.core.internal org.assertj.core.util org.assertj.core.data")


class Pending:
    """The checks of soft assertions that nobody has collected yet."""

    def __init__(self, it: Interpreter) -> None:
        self.checks: list[tuple[Soft, Check]] = []

    def settle(self) -> None:
        """When the test has ended."""
        for soft, noted in self.checks:
            why = "is only collected by the soft assertions of line {line}, and nothing reports them. Call assertAll()."
            noted.spoil_by_misuse(why, soft.site)
        self.checks = []


class Soft(Played):
    def __init__(self, package: str, site: Site | None = None) -> None:
        super().__init__(WRITTEN, "softly", package)
        self.site = site  # None where something else reports its failures

    def invoke(self, it: Interpreter, name: str, call: Invocation) -> Value:
        if name in ("assertAll", "errorsCollected", "assertionErrorsCollected", "wasSuccess", "close"):
            self.collect(it)
            return it.touch(Unknown(name)) if name != "assertAll" else NOTHING
        before, owner = len(it.log.checks), "Assertions" if self.package == ASSERTJ else "SoftAssert"
        result = it.apply(call.of(External(f"{self.package}.{owner}.{name}", self.package)))
        if isinstance(result, _Subject):
            result.soft = self
        self.keep(it, before)
        return result

    def keep(self, it: Interpreter, since: int) -> None:
        it.state(Pending).checks += [(self, noted) for noted in it.log.checks[since:] if self.site]

    def collect(self, it: Interpreter) -> None:
        pending = it.state(Pending)
        pending.checks = [pair for pair in pending.checks if pair[0] is not self]

    def escape(self, it: Interpreter) -> None:
        it.change(self, "site", None)
        self.collect(it)
        if it.test is not None and it.scope.module is it.test.module:
            it.note_check(Relation.OTHER, Unknown(), (), it.test.node, "softly").incidental = True


@library.function("SoftAssertions BDDSoftAssertions")
@library.function("SoftAssert", of="org.testng.asserts")
def _soft(it: Interpreter, call: Invocation) -> Value:
    return Soft(call.callee.package or ASSERTJ, it.site(call.node))


@library.function("AutoCloseable*SoftAssertions JUnit*SoftAssertions")
def _collected(it: Interpreter, call: Invocation) -> Value:
    return Soft(ASSERTJ)


@library.function("assertSoftly thenSoftly")
def _softly(it: Interpreter, call: Invocation) -> Value | None:
    return it.apply(Invocation(call.args[0], [Soft(ASSERTJ)], {}, call.node)) if len(call.args) == 1 else None


@library.function("catchThrowable* catch*Exception")
def _catch(it: Interpreter, call: Invocation) -> Value | None:
    code = next((one for one in call.args if one.definition is None and one.package is None), None)
    return code and thrown_by(it, code, (), call.node)


@library.function("assertThatThrownBy thenThrownBy assertThatCode thenCode")
def _thrown_by(it: Interpreter, call: Invocation) -> Value:
    made = _Subject(call, thrown_by(it, call.argument(0) or Unknown(), (), call.node), None)
    if call.callee.name.endswith("By"):
        made.raised, made.is_finished = it.note_check(Relation.RAISES, made.subject, (), call.node, made.name), True
    return made


@library.function("assertThat* then* assertWithMessage assertAbout")
def _entry(it: Interpreter, call: Invocation) -> Value | None:
    name = call.callee.name
    if name == "then" and type(call.argument(0)) is Mock:  # Mockito's, where both are imported
        return it.apply(call.of(External("org.mockito.BDDMockito.then", "org.mockito")))
    if "Exception" in name or name in ("assertWithMessage", "assertAbout"):
        made = _Subject(call, Unknown(), None)
        made.error = call.args[:1] if name.endswith("OfType") else [External(name.removeprefix("assertThat"), "java")]
        return made
    return _Subject(call, call.argument(0) or call.spread or Unknown(), call.node_of(0)) if len(call.args) < 2 else None


def _only_asks(code: Value) -> bool:
    """`satisfies` takes a consumer, though a predicate compiles there too."""
    body = code.function.body if type(code) is Closure else []
    answer = body[0].value if len(body) == 1 and type(body[0]) is n.Return else None
    return type(answer) is n.Call and bool(_A_QUESTION.match(last_name(answer.callee)))


class _Subject(Unfinished):
    def __init__(self, call: Invocation, subject: Value, node: Node | None) -> None:
        super().__init__(call, subject)
        self.node = node
        self.is_plain = True  # its matchers still mean what their names say, of the value that it was given
        self.soft: Soft | None = None
        self.error: list[Value] = []
        self.raised: Check | None = None

    def invoke(self, it: Interpreter, name: str, call: Invocation) -> Value:
        before = len(it.log.checks)
        if name == "that":
            self.subject, self.node = call.argument(0) or Unknown(), call.node_of(0)
        elif _CONFIGURES.match(name):
            self.is_plain = False
            it.escape_all(call.args, self.subject.origin)
        elif _NARROWS.match(name):
            self._narrow(it, call, call.args)
        elif not _DESCRIBES.match(name):
            self._match(it, name, call)
            self.is_finished = True
        if self.soft is not None:
            self.soft.keep(it, before)
        return self

    def _match(self, it: Interpreter, name: str, call: Invocation) -> None:
        args, known = call.args, _MATCHERS.get(name)
        if name == "isThrownBy":
            self.subject = thrown_by(it, call.argument(0) or Unknown(), self.error, call.node)
            noted = it.note_check(Relation.RAISES, self.subject, self.error, call.node, name)
            noted.negated = self.name.endswith("NoException")
        elif name == "doesNotThrowAnyException":
            it.note_check(Relation.RAISES, self.subject, (), call.node, name).negated = True
        elif self.raised is not None and not self.raised.expected and name.endswith("InstanceOf"):
            self.raised.expected = args
        elif name == "isCloseTo" and len(args) == 2 and type(args[1]) is Result and args[1].args:
            claim(it, Claim(Relation.EQUAL, self.subject, (args[0], args[1].args[0])), call.node, name)
        elif name in ("isIn", "isAnyOf") and self.is_plain and args[1:] and not origin_of(args):
            claim(it, one_of(self.subject, args, False, self.node), call.node, name)
        elif known and self.is_plain and len(args) < 2:
            claim(it, claim_of(known, self.subject, self.node, args, call.node_of(0)), call.node, name)
        elif plainer := self._paraphrased(name, args):
            for made in plainer:
                claim(it, made, call.node, name)
        else:
            self._match_opaquely(it, name, call)

    def _paraphrased(self, name: str, args: list[Value]) -> list[Claim]:
        """Truth's `containsExactly` takes any order."""
        name += "InAnyOrder" if name == "containsExactly" and self.package != ASSERTJ else ""
        return _PARAPHRASES[name](self.subject, args) if name in _PARAPHRASES and self.is_plain and args else []

    def _narrow(self, it: Interpreter, call: Invocation, picked_by: Sequence[Value] = ()) -> None:
        """After this link, the chain may be about a part of the value."""
        came_back = it.escape_all(call.args, self.subject.origin | DEPENDENCY, item_of(self.subject))
        part = Computed(Operator.ITEM, (self.subject, *picked_by), self.subject.origin | came_back)
        self.subject, self.node, self.is_plain = part, None, False

    def _match_opaquely(self, it: Interpreter, name: str, call: Invocation) -> None:
        if name in _ASK_AN_ITERATOR:  # which may move it on
            it.apply(Invocation(it.member(self.subject, "hasNext", call.node), [], {}, call.node))
        args, before = call.args, it.log.possible_checks()
        self._narrow(it, call)
        is_idle = "satisf" in name.lower() and it.log.possible_checks() == before
        relation = Relation.EQUAL if name == "isEqualTo" and args else Relation.OTHER
        noted = opaque_check(it, relation, [self.subject, *args], call.node, name)
        noted.negated = name.startswith(("isNot", "doesNot", "hasNo", "hasMessageNot", "none"))
        if is_idle and args and all(map(_only_asks, args)):
            noted.spoil_by_misuse("is given a function whose answer is thrown away. Assert inside it, or use matches.")

    def escape(self, it: Interpreter) -> None:
        if not self.is_finished:
            super().escape(it)
