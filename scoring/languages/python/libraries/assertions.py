"""`assert`, and what the assertions of Python's libraries share."""

import re
from collections.abc import Sequence

from scoring.facts.events import Certainty, Check, Flaw, Form, Phase, Relation
from scoring.facts.origin import AS_DATA, DEPENDENCY
from scoring.facts.values import (
    Collection,
    Computed,
    Literal,
    Member,
    Mock,
    Own,
    Sort,
    Unknown,
    Value,
    ancestry,
    constant,
    is_computed_by,
    string_of,
)
from scoring.languages.python.libraries import mock
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import COMPARING, Operator
from scoring.syntax.queries import dotted, literal_of, name_of, string_in
from scoring.tracing import naming
from scoring.tracing.calls import foreign
from scoring.tracing.checks import check, flawed_check, note_likeness, opaque_check
from scoring.tracing.claims import Claim
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import ANY_OBJECT, Library
from scoring.tracing.state import Exit
from scoring.tracing.statements import give_back
from scoring.tracing.values import NOTHING, Invocation

_CATCHES_ASSERTIONS = frozenset({"Exception", "BaseException", "AssertionError"})
_COMPARES = re.compile(r"^(?!.*not).*(equal|close)", re.I)
_EXPECTED = re.compile(r"expected(?!.*(msg|message))")
_COUNTS = ("status_code", "count()", "status", "returncode", "exit_code")
_NEW_OBJECT = "compares by identity with an object that is made on the spot, so it always holds. Use !=."
_TYPES = ("int", "float", "str", "bytes", "bool", "list", "dict", "set", "tuple")
_QUESTIONS = ("is", "has", "can", "all", "any", "exists")

by_name = Library(ANY_OBJECT)


@by_name.function("assert_type reveal_type")
def _type_check(it: Interpreter, call: Invocation) -> Value:
    opaque_check(it, Relation.TYPE, call.args, call.node, call.callee.name)
    return NOTHING


@by_name.function("assert*")
def _any_assertion(it: Interpreter, call: Invocation) -> Value:
    result = foreign(it, call, trusted=True)
    noted = opaque_check(it, Relation.OTHER, call.args or [result], call.node, call.callee.name)
    if call.callee.package and _COMPARES.search(call.callee.name):  # one of the project's may be what is tested
        note_likeness(it, noted, call.node_of(0), call.node_of(1))
    return result


def assert_statement(it: Interpreter, node: n.Assert) -> None:
    if node.value is not None:
        claim, written = Claim(Relation.TRUTHY, it.evaluate(node.value), (), False, node.value), node.message
        message: Value | None = None
        if type(written) is n.Literal:
            is_message = isinstance(written.value, str) and not _is_the_text_of_an_error(claim.subject)
            message = None if is_message else Literal(written.value)
        elif written is not None and (
            _is_an_expected_value(node.value) or _is_a_list(written) or type(written) is n.Mapping
        ):
            message = it.evaluate(written)
        elif type(written) is n.Name:
            message = Value()  # only its name tells
        truth(it, claim, message, node, "assert")


def return_statement(it: Interpreter, node: n.Return) -> Exit | None:
    """A test passes whatever it returns."""
    left, frames, written = give_back(it, node), it.at.frames, node.value
    is_a_verdict = literal_of(written) is False or (type(written) is n.Operation and written.operator in COMPARING)
    if is_a_verdict and len(frames) == 1 and it.at.phase is Phase.BODY and it.in_test(node):
        flawed_check(it, Flaw.RETURNED, frames[0].returned[-1], node)
    return left


def _is_the_text_of_an_error(value: Value) -> bool:
    return value.path == "str()" and any(part.sort is Sort.ERROR_CATCHER for part in ancestry(value, limit=6))


def _is_a_list(node: Node) -> bool:
    return type(node) is n.Sequence and node.container is n.Container.LIST


def _is_against_a_new_object(node: Node | None) -> bool:
    other = node.operands[-1] if type(node) is n.Operation and node.operator is Operator.NOT_SAME else None
    return other is not None and (_is_a_list(other) or type(other) is n.Mapping)


def _is_an_expected_value(node: Node | None) -> bool:
    """Unlike `True`, which is filler, and `0` or `False`, which force a failure."""
    return type(node) is n.Literal and bool(node.value) and node.value is not True and node.value != 1


def truth(it: Interpreter, claim: Claim, message: Value | None, node: Node, matcher: str) -> None:
    subject = claim.subject
    if type(subject) is Mock and (meant := mock.assertion_named(subject.name)) and it.in_test(node):
        flawed_check(it, Flaw.NOT_CALLED if meant == subject.name else Flaw.MISSPELT, subject, node, meant)
    elif subject.sort is Sort.ERROR_CATCHER and is_not_entered(it, claim.subject_node):
        it.log.checks[-1].spoil(Flaw.NOT_ENTERED)
    elif subject is not mock.MISSPELT and not (type(subject) is Computed and mock.MISSPELT in subject.operands):
        for noted in check(it, claim, node, matcher):
            if noted.negated and noted.relation is Relation.SAME and _is_against_a_new_object(claim.subject_node):
                noted.spoil_by_misuse(_NEW_OBJECT)
            if not claim.negated:
                _note_slip(it, noted, claim, message)


def is_not_entered(it: Interpreter, node: Node | None) -> bool:
    """The last check is this call, which expects an error or a warning, and is given nothing to run."""
    if type(node) is not n.Call or not node.arguments or not it.log.checks or it.log.checks[-1].site.node is not node:
        return False
    error, *rest = node.arguments
    return type(error) is not n.Spread and not any(map(_may_be_callable, rest))


def _may_be_callable(argument: Node) -> bool:
    return type(argument) is not n.Literal and not (type(argument) is n.Pair and argument.key in ("match", "msg"))


def _note_slip(it: Interpreter, noted: Check, claim: Claim, message: Value | None) -> None:
    written = claim.subject_node
    if _is_an_expected_value(written):
        if message is not None and message.origin:
            noted.certainty = None
            noted.spoil(Flaw.VALUE_AS_MESSAGE)
        elif string_of(claim.subject) and not noted.guards:
            noted.certainty = Certainty.NO_CONDITION
    elif message is not None and _was_meant_as_value(it, claim.subject, message, noted.site.node):
        noted.spoil(Flaw.VALUE_AS_MESSAGE)
    elif noted.certainty is Certainty.LITERALS and noted.subject_site and string_in(noted.subject_site.node):
        is_one_of_several = type(written) is n.Operation and written.operator is Operator.AND  # `"a" and "b" in text`
        noted.certainty = Certainty.NO_CONDITION if is_one_of_several else noted.certainty
    elif type(written) is n.Operation and written.operator is Operator.CONDITIONAL:
        _, then, otherwise = written.operands
        compares = type(then) is n.Operation and then.operator in (Operator.EQUAL, Operator.SAME)
        if compares and (_is_an_expected_value(otherwise) or _names_a_value(claim.subject.parts()[-1])):
            noted.spoil(Flaw.HALF_COMPARED)


def _names_a_value(value: Value) -> bool:
    """A variable that holds a number or a text, or a member of the product's enumeration."""
    held = constant(value)
    return (type(held) in (int, float, str) and held not in (0, 1, "")) or (
        type(value) is Own and value.name.isupper() and value.definition.owner is not None
    )


def _was_meant_as_value(it: Interpreter, subject: Value, message: Value, at: Node) -> bool:
    """`assertTrue(count, 3)` passes for any count but 0. `assertTrue(form.is_valid(), form.errors)` is as meant."""
    if is_computed_by(subject, *COMPARING, Operator.NOT, Operator.AND, Operator.OR):
        return False
    if type(message) is Literal and not isinstance(message.value, str):
        return message.value is not True and message.value is not None and bool(subject.origin)
    is_a_class = (type(message) is Own and message.definition.is_class) or (
        message.package == "" and message.path in _TYPES
    )
    if is_a_class or subject.path == "type()":
        return bool(subject.origin)
    is_question = subject.name.lstrip("_").startswith(_QUESTIONS) or subject.sort is Sort.ANSWER
    if _ends_in_its_own_expectation(it, at):
        return not is_question
    if type(message) is Collection:
        return not is_question and not message.origin and bool(subject.origin)
    if (text := string_of(message)) is not None:
        return type(message) is Literal and not is_question and _may_be_its_text(subject, text)
    is_count = is_computed_by(subject, Operator.LENGTH) or subject.name in _COUNTS
    return is_count and message.name.isupper()


def _ends_in_its_own_expectation(it: Interpreter, assertion: Node) -> bool:
    """Its last part is a variable named as an expected value, which was made for this line alone."""
    name = name_of(assertion.children()[-1])
    return bool(_EXPECTED.match(name) and it.test and it.in_test(assertion) and it.test.text.count(name) == 2)


def _may_be_its_text(subject: Value, text: str) -> bool:
    is_data = type(subject) is Member or subject.path in ("str()", "repr()")
    return is_data and (" " not in text or (_is_the_text_of_an_error(subject) and not naming.reads_as_a_message(text)))


def expect_error(it: Interpreter, call: Invocation, matcher: str, form: Form = Form.ASSERTION) -> Value:
    """`raises(Error)` for a block, or `raises(Error, function, *arguments)`."""
    first = 2 if matcher.endswith(("Regex", "Regexp", "Message")) else 1  # a text comes between the two
    position = next((at for at, value in enumerate(call.args) if at >= first and type(value) is not Literal), None)
    if position is not None:
        before = len(it.log.checks)
        it.at.expecting_error += 1
        it.apply(Invocation(call.args[position], call.args[position + 1 :], call.keywords, call.node))
        it.at.expecting_error -= 1
        for inner in it.log.checks[before:]:
            inner.incidental = True
    caught = Unknown("raised", it.log.origin & AS_DATA | DEPENDENCY)
    caught.sort = Sort.ERROR_CATCHER
    wanted = [*call.args[:2], *call.keywords.values()] if position is None else call.args[:position]
    it.note_check(Relation.RAISES, caught, wanted, call.node, matcher).form = form
    return caught


def catches(error_types: Sequence[Node], failed: Check) -> bool:
    names = set(map(dotted, error_types)) or {"BaseException"}
    return "BaseException" in names if failed.form is Form.RUNNER_FAILURE else not names.isdisjoint(_CATCHES_ASSERTIONS)
