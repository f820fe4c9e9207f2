"""Checks that ask for a value's shape, however they are spelt, and say nothing of what it holds."""

from enum import Enum, auto
from typing import NamedTuple

from scoring.facts.events import EQUALITIES, Check, Relation
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.facts.values import Collection, Computed, External, Result, Value, constant, is_computed_by, string_of
from scoring.repository.results import Kind, kind_named
from scoring.syntax.nodes import Call
from scoring.syntax.operators import Operator
from scoring.syntax.queries import arguments_of
from scoring.worthiness import intent


class Ask(Enum):
    DEFINED = auto()  # null will do
    THERE = auto()
    TRUE = auto()
    TYPE = auto()
    MEMBER = auto()  # or a part, if the value is a text or a list
    NOT_NEGATIVE = auto()
    SOME = auto()  # not empty, or above zero
    AT_MOST_ALL = auto()  # a share that is at most 1, or 100
    NO_ERROR = auto()
    A_CALL = auto()  # with any arguments


class Shape(NamedTuple):
    check: Check
    ask: Ask
    value: Value
    wanted: tuple[Value, ...] = ()  # the types, or the member's name

    @property
    def names(self) -> list[str]:
        return [string_of(one) or one.name for one in self.wanted]

    @property
    def text(self) -> str:
        """Of the value, less what asks for its type."""
        site = self.check.subject_site or self.check.site
        node, asked = site.node, self.check.subject
        is_wrapped = (type(asked) is Computed and asked.node is node) or (type(asked) is Result and type(node) is Call)
        if self.ask is Ask.TYPE and is_wrapped and self.value in asked.parts():
            node = (arguments_of(node) or node.children())[0]
        return Site(site.module, node).text

    @property
    def wants_a_function(self) -> bool:
        return self.names in (["function"], ["callable"])

    @property
    def wants_a_plain_type(self) -> bool:
        """One of the language's own types for data."""
        is_built_in = all(one.package == "" or string_of(one) for one in self.wanted)
        return is_built_in and any(kind_named(name) is not Kind.UNKNOWN or name == "object" for name in self.names)


_BARE = {
    (Relation.DEFINED, False): Ask.DEFINED,
    (Relation.NULL, True): Ask.THERE,
    (Relation.TRUTHY, False): Ask.TRUE,
    (Relation.RAISES, True): Ask.NO_ERROR,
}


def shape_of(check: Check, test: TestFacts) -> Shape | None:
    subject, relation = check.subject, check.relation
    if not check.negated and (typed := _type_asked(check, test)):
        value, types = typed
        options = (one for given in types for one in (given.parts() if type(given) is Collection else [given]))
        return Shape(check, Ask.TYPE if types else Ask.DEFINED, value, tuple(options))
    if ask := _BARE.get((relation, check.negated)):
        return Shape(check, ask, subject)
    if relation is Relation.CALLED and not check.negated:
        is_bare = not intent.ABOUT_ARGUMENTS.within(f"{check.matcher} {subject.name}")
        return Shape(check, Ask.A_CALL, subject) if is_bare else None
    if relation in EQUALITIES and check.negated and list(map(constant, check.expected)) == [""]:
        return Shape(check, Ask.TRUE, subject)
    if check.negated or len(check.expected) != 1:
        return None
    if relation in (Relation.HAS_MEMBER, Relation.CONTAINS):
        names = each_of(check.expected[0])
        return Shape(check, Ask.MEMBER, subject, names) if all(map(string_of, names)) else None
    bound = relation, constant(check.expected[0])
    if bound in ((Relation.AT_MOST, 1), (Relation.AT_MOST, 100)):
        return Shape(check, Ask.AT_MOST_ALL, subject)
    if bound in ((Relation.ABOVE, 0), (Relation.AT_LEAST, 1)):
        return Shape(check, Ask.SOME, subject.parts()[0] if is_computed_by(subject, Operator.LENGTH) else subject)
    return Shape(check, Ask.NOT_NEGATIVE, subject) if bound == (Relation.AT_LEAST, 0) else None


def each_of(value: Value) -> tuple[Value, ...]:
    """The value, or all that it stands for in a loop or a table that the test wrote."""
    rows = value.parts()[0] if is_computed_by(value, Operator.ITEM) and len(value.parts()) == 1 else None
    return (*rows.items,) if type(rows) is Collection and rows.complete and rows.items else (value,)


def _type_asked(check: Check, test: TestFacts) -> tuple[Value, list[Value]] | None:
    """`typeof`, `Array.isArray(rows)`, `expect.any(Array)` and `type(rows) is list` ask what `instanceof` does."""
    asked, wanted = check.subject, check.expected[0] if check.expected and check.relation in EQUALITIES else None
    if check.relation is Relation.INSTANCE:
        return asked, [*check.expected]
    if type(wanted) is Result and wanted.path.endswith(("expect.any()", "expect.anything()")):
        return asked, [*wanted.args]
    if wanted is not None and is_computed_by(asked, Operator.TYPE_OF):
        return (asked.parts()[0], [wanted]) if string_of(wanted) not in (None, "undefined") else None
    if type(asked) is not Result or not asked.args:
        return None
    if asked.path == "type()":
        return (asked.args[0], [wanted]) if type(wanted) is External and wanted.package == "" else None
    is_affirmed = check.relation is Relation.TRUTHY or (wanted is not None and constant(wanted) is True)
    return _kind_affirmed(asked, test) if is_affirmed else None


def _kind_affirmed(answer: Result, test: TestFacts) -> tuple[Value, list[Value]] | None:
    if test.idioms.asks_the_kind.fullmatch(answer.callee.path):
        return answer.args[0], [External(answer.callee.path.partition(".")[0], "")]
    each = next(iter(answer.args[0].parts()), None) if answer.path == "all()" else None
    if each is not None and is_computed_by(each, Operator.INSTANCE_OF):
        return each.parts()[0], [each.parts()[1]]
    return None
