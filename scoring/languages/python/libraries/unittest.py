"""The methods of `TestCase`, whoever's subclass they are read from."""

import re

from scoring.facts.events import Flaw, Relation
from scoring.facts.values import External, Literal, Result, Sort, Unknown, Value
from scoring.languages.python.libraries.assertions import expect_error, is_not_entered, truth
from scoring.languages.python.libraries.mock import ASSERTIONS as MOCK_ASSERTIONS
from scoring.languages.python.libraries.threads import note_unread_future
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.tracing.checks import check, flawed_check, opaque_check, skip_here
from scoring.tracing.claims import NO_VALUE, Claim, Matcher, matchers
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import ANY_LIBRARY, ANY_OBJECT, Library
from scoring.tracing.values import NOTHING, Invocation

_ASSERTIONS = matchers(
    {
        "True _": Matcher(Relation.TRUTHY),
        "False": Matcher(Relation.TRUTHY, negated=True),
        "Equal Equals ListEqual DictEqual SetEqual TupleEqual SequenceEqual MultiLineEqual": Matcher(Relation.EQUAL),
        "NotEqual NotEquals": Matcher(Relation.EQUAL, negated=True),
        "Is": Matcher(Relation.SAME),
        "IsNot": Matcher(Relation.SAME, negated=True),
        "IsNone": Matcher(Relation.SAME, implied=None),
        "IsNotNone": Matcher(Relation.SAME, negated=True, implied=None),
        "In": Matcher(Relation.WITHIN),
        "NotIn": Matcher(Relation.WITHIN, negated=True),
        "Greater": Matcher(Relation.ABOVE),
        "GreaterEqual": Matcher(Relation.AT_LEAST),
        "Less": Matcher(Relation.BELOW),
        "LessEqual": Matcher(Relation.AT_MOST),
        "IsInstance": Matcher(Relation.INSTANCE),
        "NotIsInstance": Matcher(Relation.INSTANCE, negated=True),
        "Regex": Matcher(Relation.MATCHES),
    },
    prefix="assert",
)
_OWN_MEMBER = re.compile(
    r"(add|do|enter)\w*(cleanup|context|func)|_test|assert|fail|(async)?(setUp|tearDown)"
    r"|(id|longMessage|maxDiff|run|shortDescription|skipTest|subTest)$",
    re.I,
)

library = Library(ANY_OBJECT)
library.inert(
    "subTest addCleanup addClassCleanup settings modify_settings setUp tearDown setUpClass enterContext id",
    on="*TestCase",
    of=ANY_LIBRARY,
)
library.may_check(on="*TestCase", of=ANY_LIBRARY)


@library.function(" ".join(_ASSERTIONS))
def _assertion(it: Interpreter, call: Invocation) -> Value:
    name = call.callee.name
    relation, negated, implied = _ASSERTIONS[name]
    subject, at = call.argument(0, "first") or call.spread or Unknown(), call.node_of(0)
    if relation is Relation.TRUTHY:
        truth(it, Claim(relation, subject, (), negated, at), call.argument(1), call.node, name)
    elif implied is not NO_VALUE:
        check(it, Claim(relation, subject, (Literal(implied),), negated, at), call.node, name)
    else:
        expected = call.argument(1, "second") or call.spread or Unknown()
        check(it, Claim(relation, subject, (expected,), negated, at, call.node_of(1)), call.node, name)
    return NOTHING


@library.function("assertRaises*")
def _raises(it: Interpreter, call: Invocation) -> Value:
    return expect_error(it, call, call.callee.name)


@library.function("skipTest")
def _skip(it: Interpreter, call: Invocation) -> Value:
    skip_here(it, call.node)
    return NOTHING


@library.function("fail")
def _fail(it: Interpreter, call: Invocation) -> Value | None:
    if type(call.callee) is not External and not call.callee.path.startswith("self."):
        return None
    opaque_check(it, Relation.FAILS, call.args, call.node, "fail")
    return NOTHING


def may_inherit(base: Value, name: str) -> bool:
    """Any other member was put there by code that is not followed: a constructor, a fixture or another test."""
    return base.package != "unittest" or bool(_OWN_MEMBER.match(name))


def on_discard(it: Interpreter, value: Value, node: Node) -> None:
    """An assertion that is named and not called, or an expected error with nothing to raise it."""
    if type(node) is n.Member and (value.name in MOCK_ASSERTIONS or value.name in _ASSERTIONS):
        flawed_check(it, Flaw.NOT_CALLED, value, node, value.name)
    elif type(value) is Result and value.callee.package == "" and value.callee.path == "AssertionError":
        it.note_check(Relation.FAILS, value, (), node, "").spoil_by_misuse("makes {} and never raises it. Add raise.")
    elif type(value) is Result and value.package == "concurrent" and value.callee.name == "submit":
        note_unread_future(it, value, node)
    elif type(node) is n.Member and value.path == "pytest.fail":
        flawed_check(it, Flaw.NOT_CALLED, value, node, value.name)
    elif value.path == "pytest.approx()" and type(node) is n.Call:
        flawed_check(it, Flaw.DISCARDED_COMPARISON, value, node)
    elif (value.sort is Sort.ERROR_CATCHER or value.path == "pytest.warns()") and is_not_entered(it, node):
        it.log.checks[-1].spoil(Flaw.NOT_ENTERED)
