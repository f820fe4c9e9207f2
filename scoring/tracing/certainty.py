"""Whether a claim holds whatever the product does. The answer is a reason, or None for "no" and for "cannot tell"."""

import operator
from collections.abc import Callable
from typing import Any

from scoring.facts.events import EQUALITIES, Certainty, Relation
from scoring.facts.origin import REAL
from scoring.facts.values import (
    NOT_CONSTANT,
    Collection,
    Computed,
    Literal,
    Member,
    Mock,
    Own,
    Result,
    Sort,
    Value,
    chain,
    constant,
    is_computed_by,
)
from scoring.repository.results import Kind, only_counts, plain_function, result_kinds
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import holds, literal_of, name_of, string_in, walk
from scoring.syntax.shape import shape
from scoring.tracing.claims import Claim, claims_of, is_boolean, operand_nodes
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.own_files import LOOKS, was_just_written
from scoring.tracing.ranges import cover_the_line, leave_nothing_out
from scoring.tracing.stability import literals_hold
from scoring.tracing.values import Closure, Promise

_ALWAYS_TRUE: dict[Sort | None, Certainty] = {
    Sort.LOCATOR: Certainty.LOCATOR,
    Sort.GENERATOR: Certainty.GENERATOR,
    Sort.LIST: Certainty.LIST,
    Sort.CONTAINER: Certainty.CONTAINER,
    Sort.METHOD: Certainty.UNCALLED,
    Sort.ALWAYS_THERE: Certainty.NEVER_NULL,
}
_PASSES_ONLY: dict[Sort | None, tuple[Certainty, tuple[Relation, ...]]] = {
    Sort.NULLABLE: (Certainty.NULL_IS_DEFINED, (Relation.DEFINED,)),
    Sort.ANSWER: (Certainty.BOOLEAN, (Relation.DEFINED,)),  # a search's "no" may be null
    Sort.CALL_COUNT: (Certainty.BOOLEAN, (Relation.DEFINED, Relation.NULL)),
    Sort.CALL_LIST: (Certainty.LIST, (Relation.DEFINED, Relation.NULL)),
    Sort.NEVER_NULL: (Certainty.NEVER_NULL, (Relation.DEFINED, Relation.NULL)),
    Sort.WRAPPER: (Certainty.WRAPPER, (Relation.DEFINED, Relation.TRUTHY, Relation.NULL)),
}
_FOLDS: dict[Relation, Callable[[Any, Any], Any]] = {
    Relation.EQUAL: operator.eq,
    Relation.SAME: lambda left, right: None if isinstance(left, list | dict) else left == right,
    Relation.CONTAINS: lambda whole, part: part in whole if isinstance(whole, str | list | dict) else None,
    Relation.ABOVE: operator.gt,
    Relation.AT_LEAST: operator.ge,
    Relation.BELOW: operator.lt,
    Relation.AT_MOST: operator.le,
}
_FOLDS[Relation.HAS_MEMBER] = _FOLDS[Relation.CONTAINS]
_FOLDS[Relation.WITHIN] = lambda part, whole: _FOLDS[Relation.CONTAINS](whole, part)
# The relations that only ask for something to be there, each with the negation that makes it so.
_ASKS_FOR_SOMETHING = {Relation.NULL: True, Relation.TRUTHY: False, Relation.DEFINED: False}
_MATCH_ANYTHING = ("", n.Marker("/.*/"))


def certainty(it: Interpreter, claim: Claim) -> Certainty | None:
    subject = claim.subject
    if not subject.origin and _folds(it, claim) is (not claim.negated):
        if _is_written_here(claim.subject_node) and _is_written_here(claim.expected_node):
            return Certainty.LITERALS
        asks_a_method = type(claim.subject_node) is n.Call and type(claim.subject_node.callee) is n.Member
        return Certainty.WRITTEN if not asks_a_method and literals_hold(it) else None
    if type(subject) is Result and subject.callee.name in LOOKS and _finds_its_own_file(it, claim, subject):
        return Certainty.WRITTEN
    if _ASKS_FOR_SOMETHING.get(claim.relation) is claim.negated:
        return _is_always_something(it, claim)
    if not claim.expected:
        return None
    if _excludes_only_the_negative(claim):
        return Certainty.NEVER_NEGATIVE if is_a_count(it, subject) else None
    if claim.negated:
        return None
    if claim.relation in EQUALITIES:
        other = claim.expected[0]
        if Sort.IN_PLACE in (subject.sort, other.sort) and subject.name == other.name:
            return Certainty.IN_PLACE
        if _is_reordering_of(subject, other) or _is_reordering_of(other, subject):
            return Certainty.REORDERED
        if _reads_back_a_name(it, claim):
            return Certainty.WRITTEN
        return Certainty.SELF if compares_with_itself(it, claim) else None
    return Certainty.ASKS_NOTHING if _asks_nothing(it, claim) else None


def _finds_its_own_file(it: Interpreter, claim: Claim, found: Result) -> bool:
    is_affirmed = claim.relation is Relation.TRUTHY or [*map(constant, claim.expected)] == [True]
    return is_affirmed and not claim.negated and was_just_written(it, found)


def _excludes_only_the_negative(claim: Claim) -> bool:
    bound = claim.expected[0]
    return type(bound) is Literal and bound.value in (0, -1) and cover_the_line([claim], of_a_count=True)


def _reads_back_a_name(it: Interpreter, claim: Claim) -> bool:
    """`row.kind` against `Kind.RYE`, where the test wrote that very name into its own record."""
    subject, written = claim.subject, claim.subject_node
    if type(subject) is not Own or type(written) is not n.Member or subject.definition.is_code:
        return False
    holder = it.scope.holder(name := name_of(written.base))
    record = holder.names[name] if holder and holder.function else None
    is_its_own = type(record) is Collection and record.is_as_written and literals_hold(it)
    return is_its_own and type(claim.expected[0]) is Own and claim.expected[0].definition is subject.definition


def _is_reordering_of(value: Value, original: Value) -> bool:
    if value.sort is not Sort.REORDERED or type(value) is not Result or type(value.callee) is not Member:
        return False
    return bool(original.origin & REAL) and value.callee.base is original


def _asks_nothing(it: Interpreter, claim: Claim) -> bool:
    relation, written = claim.relation, claim.expected_node
    if relation is Relation.INSTANCE:
        return name_of(written) == it.semantics.root_class
    if relation is Relation.MATCHES:
        return type(written) is n.Literal and written.value in _MATCH_ANYTHING
    return relation is Relation.CONTAINS and string_in(written) == "" and is_a(it, claim.subject, Kind.TEXT)


def is_a(it: Interpreter, value: Value, kind: Kind) -> bool:
    """Whether the product's function that made it makes nothing else."""
    function = plain_function(value.callee.definition) if type(value) is Result else None
    return function is not None and it.repository.remember(("kinds", function), lambda: result_kinds(function)) == {
        kind
    }


def is_a_list(it: Interpreter, value: Value) -> bool:
    if type(value) is Collection:
        return value.container is n.Container.LIST
    return value.sort in (Sort.LIST, Sort.CALL_LIST) or is_a(it, value, Kind.LIST)


def is_a_count(it: Interpreter, value: Value) -> bool:
    if type(value) is Computed:
        is_sum = value.operator is Operator.ADD and all(is_a_count(it, part) for part in value.operands)
        return is_sum or value.operator is Operator.LENGTH
    made_by = value.callee.definition if type(value) is Result else value.definition
    if made_by is None and type(value) is Result and type(value.callee) is Member:
        return value.sort is Sort.COUNT or value.callee.name in it.semantics.lengths
    function = plain_function(made_by)
    if function is None or (function.receiver is n.Receiver.GETTER) == (type(value) is Result):
        return value.sort is Sort.COUNT or (value.sort is Sort.CALL_COUNT and value.name.lower().endswith("count"))
    return only_counts(function, it.semantics.lengths)


def _is_written_here(node: Node | None) -> bool:
    return node is None or not holds(node, n.Name)


def _known(value: Value) -> object:
    plain = constant(value)
    return NOT_CONSTANT if isinstance(plain, n.Marker) and plain is not n.UNDEFINED else plain


def _folds(it: Interpreter, claim: Claim) -> bool | None:
    subject, relation = _known(claim.subject), claim.relation
    if subject is NOT_CONSTANT:
        return None
    if relation is Relation.TRUTHY:
        is_object = it.semantics.empty_is_true and isinstance(subject, list | dict)
        return subject is not n.UNDEFINED and (bool(subject) or is_object)
    if relation in (Relation.NULL, Relation.DEFINED):
        return subject is None if relation is Relation.NULL else subject is not n.UNDEFINED
    expected = _known(claim.expected[0]) if len(claim.expected) == 1 else NOT_CONSTANT
    if expected is NOT_CONSTANT or relation not in _FOLDS:
        return None
    try:
        answer: bool | None = _FOLDS[relation](subject, expected)
    except TypeError:
        return None
    return answer


def _is_always_something(it: Interpreter, claim: Claim) -> Certainty | None:
    subject, node, asks_for_truth = claim.subject, claim.subject_node, claim.relation is Relation.TRUTHY
    if asks_for_truth and type(node) is n.Sequence and node.items and type(node.items[0]) is not n.Spread:
        return Certainty.TUPLE
    if type(node) is n.Element:
        return Certainty.ELEMENT
    if type(subject) is Computed:
        return _of_operator(it, subject, claim.relation)
    if type(subject) is Collection and (it.semantics.empty_is_true or not asks_for_truth):
        return Certainty.WRITTEN if not subject.origin & REAL and literals_hold(it) else None
    if type(subject) is Member and subject.sort is Sort.CALL_LIST and it.semantics.empty_is_true:
        return Certainty.LIST
    if subject.sort in _PASSES_ONLY:
        reason, relations = _PASSES_ONLY[subject.sort]
        return reason if claim.relation in relations else None
    return _of_object(subject, node, asks_for_truth) or _ALWAYS_TRUE.get(subject.sort)


def _of_operator(it: Interpreter, subject: Computed, relation: Relation) -> Certainty | None:
    if subject.operator is Operator.OR and relation is Relation.TRUTHY:
        return _of_alternatives(it, subject)
    if subject.operator in (Operator.OR, Operator.COALESCE):
        return Certainty.FALLBACK if relation is not Relation.TRUTHY and _ends_in_something(subject) else None
    if subject.operator is Operator.LENGTH and relation is Relation.TRUTHY and is_boolean(subject.operands[0]):
        return Certainty.ANSWERS  # `len(rows == 3)`
    if subject.sort is Sort.GENERATOR:
        return Certainty.GENERATOR
    if subject.sort is Sort.ANSWERS and relation is Relation.TRUTHY:
        return Certainty.ANSWERS
    if subject.operator is Operator.EITHER and relation is Relation.DEFINED and _is_null_or_caught(subject):
        return Certainty.STARTS_AS_NULL
    if subject.operator is Operator.TYPE_OF:
        return Certainty.TYPE_NAME
    if subject.operator is Operator.INTERPOLATE:
        return Certainty.TEXT if any(type(part) is Literal and part.value for part in subject.operands) else None
    # Where there is no `undefined`, a class can make a comparison give anything, and that may be what is tested.
    has_plain_answers = it.semantics.empty_is_true and relation is not Relation.TRUTHY
    return Certainty.BOOLEAN if has_plain_answers and is_boolean(subject) else None


def _of_alternatives(it: Interpreter, subject: Computed) -> Certainty | None:
    is_whole = leave_nothing_out(subject, lambda value: is_a_count(it, value))
    return _one_always_holds(it, subject) or (Certainty.OPPOSITES if is_whole else None)


def _ends_in_something(choice: Computed) -> bool:
    last = operand_nodes(choice)[-1]
    return isinstance(last, n.Sequence | n.Mapping) or literal_of(last) not in (None, n.UNDEFINED)


def _is_null_or_caught(variable: Computed) -> bool:
    others = [option for option in variable.operands if constant(option) is not None]
    return 0 < len(others) < len(variable.operands) and all(option.sort is Sort.CAUGHT for option in others)


def _of_object(subject: Value, node: Node | None, asks_for_truth: bool) -> Certainty | None:
    if type(subject) is Promise:
        return Certainty.PROMISE if subject.package is not None or subject.is_continuation else None
    if type(subject) is Closure:
        return Certainty.UNCALLED if type(node) is n.Function else None
    if type(subject) is Result and type(node) is n.Call and (called := plain_function(subject.callee.definition)):
        if any(type(part) is n.Yield for part in walk(called, into_functions=False)):
            return Certainty.GENERATOR
        return Certainty.PROMISE if called.is_async else None
    if type(subject) is Mock:
        return Certainty.MOCK if type(node) is n.Name and node.name == subject.path and not subject.patch else None
    if asks_for_truth and type(subject) is Member and type(subject.base) is Result:
        return Certainty.UNCALLED if _lacks_only_its_brackets(subject) else None
    return None


def _lacks_only_its_brackets(read: Member) -> bool:
    """Of a method that needs arguments or gives nothing, a test can only have meant that it is there."""
    method = plain_function(read.definition)
    if method is None or method.receiver is n.Receiver.GETTER or not read.definition or not read.definition.module:
        return False
    needed = {name_of(one) for one in method.parameters} - {"", *read.definition.module.language.receivers}
    return not needed and result_kinds(method) != {Kind.NOTHING}


def _one_always_holds(it: Interpreter, value: Computed) -> Certainty | None:
    for operand, node in zip(value.operands, operand_nodes(value), strict=True):
        reasons = [certainty(it, part) for part in claims_of(Claim(Relation.TRUTHY, operand, subject_node=node))]
        # A variable that happens to be true here is a switch, as in `assert ok or optional`.
        if all(reason not in (None, Certainty.WRITTEN) for reason in reasons):
            return Certainty.ALTERNATIVE
    return None


def compares_with_itself(it: Interpreter, claim: Claim) -> bool:
    left, right = claim.subject_node, claim.expected_node
    if left is None or right is None or type(left) is not type(right):
        return False
    if type(left) is n.Name:
        names = frozenset((left.name, name_of(right)))
        return len(names) == 1 or (names in it.seen.aliases and tuple(claim.expected) == (claim.subject,))
    # A property read twice may be computed twice, so `a.b is a.b` tests a cache. A method is bound anew each time.
    is_code = claim.subject.definition is not None and claim.subject.definition.is_code
    is_data = type(claim.subject) is Member and claim.relation is Relation.EQUAL and not is_code
    is_plain = is_computed_by(claim.subject, Operator.LENGTH) or isinstance(claim.subject, Collection | Literal)
    if not isinstance(left, n.Member | n.Index) or not (is_data or is_plain):
        return False
    if claim.subject.path != claim.expected[0].path or shape(left) != shape(right) or holds(left, n.Call):
        return False
    return is_plain or not _may_be_made_up(it, claim.subject)


def _may_be_made_up(it: Interpreter, read: Value) -> bool:
    """Nothing declares it, and the object came from a file in which a class answers for any member."""
    links, hook = list(chain(read)), it.semantics.read_hook
    makers = (link.definition.module for link in links if link.definition and link.definition.module)
    is_declared = all(link.definition for link in links if type(link) is Member)
    return hook is not None and not is_declared and any(hook.encode() in module.source.data for module in makers)
