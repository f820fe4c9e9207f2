"""What Go's types and literals settle about a check, whichever library or `if` makes it."""

from scoring.facts.events import Certainty, Check, Relation
from scoring.facts.origin import HELPER, REAL
from scoring.facts.site import Site
from scoring.facts.values import Computed, External, Literal, Own, Result, Value, constant
from scoring.languages.typed.assertions import assert_that
from scoring.languages.typed.objects import is_declared_as
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.shape import shape
from scoring.tracing.claims import Claim
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.values import identity

_UNSIGNED = ("uint", "uint8", "uint16", "uint32", "uint64", "byte")
_NEVER_NIL = (*_UNSIGNED, "string", "bool", "int", "int32", "int64", "float32", "float64")


class Written:
    """The literals of the product's structs."""

    def __init__(self, it: Interpreter) -> None:
        self.by: dict[Value, Site | None] = {}  # the test that wrote each
        self.read_at: dict[Node, Value] = {}  # the fields that were read while they were still as written


def claim(it: Interpreter, made: Claim, node: Node, word: str) -> list[Check]:
    checks = assert_that(it, made, node, word, _NEVER_NIL)
    for noted in checks:
        if noted.certainty is Certainty.WRITTEN and any(frame.deferred for frame in it.at.frames[:-1]):
            noted.certainty = None  # a panic may come before it is written
        else:
            noted.certainty = noted.certainty or _certainty(it, noted)
    return checks


def _certainty(it: Interpreter, noted: Check) -> Certainty | None:
    subject, relation = noted.subject, noted.relation
    if noted.negated:
        return Certainty.WRITTEN if relation is Relation.NULL and _is_a_literal(it, subject) else None
    if relation is Relation.AT_LEAST and constant(noted.expected[0]) == 0 and is_declared_as(subject, _UNSIGNED):
        return Certainty.NEVER_NEGATIVE
    node = noted.subject_site and noted.subject_site.node
    if (
        relation is not Relation.EQUAL
        or type(node) is not n.Member
        or it.state(Written).read_at.get(node) is not subject
    ):
        return None
    return Certainty.WRITTEN if subject is noted.expected[0] or _is_same_constant(subject, noted.expected[0]) else None


def _is_a_literal(it: Interpreter, value: Value) -> bool:
    """Of one of the product's structs. An empty one that was handed on may be there to be replaced."""
    if type(value) is not Result or type(value.callee) is not Own or value.origin & HELPER:
        return False
    is_empty = value.order > 0 and value.callee.definition.is_class and not value.args
    return bool(value.keywords) or (is_empty and value not in it.seen.escaped)


def _is_same_constant(one: Value, other: Value) -> bool:
    if type(one) is Computed and type(other) is Computed and one.node and other.node and not one.origin & REAL:
        is_spelt_out = all(isinstance(part, Literal | External) for part in (*one.operands, *other.operands))
        return is_spelt_out and shape(one.node) == shape(other.node)
    return isinstance(one, Own | External) and identity(one) == identity(other)
