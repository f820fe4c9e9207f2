"""Calls into code that is not followed: the product, a dependency, or something unknown. They are only noted."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from scoring.facts.events import BLACK_BOX, Call, Effect, Relation
from scoring.facts.origin import (
    AS_DATA,
    CALLABLE,
    DEPENDENCY,
    MAYBE_PRODUCT,
    OBSERVED,
    PARAMETER,
    PRODUCT,
    UNKNOWN,
    WRITTEN,
    Origin,
)
from scoring.facts.site import Site
from scoring.facts.values import (
    Collection,
    Computed,
    External,
    Literal,
    Member,
    Mock,
    Namespace,
    Own,
    Result,
    Sort,
    Unknown,
    Value,
    chain,
    is_computed_by,
    string_of,
)
from scoring.report import GapKind
from scoring.repository.repository import Repository
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import dotted
from scoring.tracing import naming
from scoring.tracing.claims import is_boolean
from scoring.tracing.interpreter import Interpreter, Meaning, Modelled
from scoring.tracing.names import note_unresolved
from scoring.tracing.state import Mode
from scoring.tracing.values import Invocation, LocalClass, either

_BEYOND_CHANGE = frozenset({Literal, Own, External, Unknown, Mock, Namespace})


def call_other(it: Interpreter, call: Invocation) -> Value:
    """The library models have the first word."""
    callee = call.callee
    if isinstance(callee, Modelled) and (played := callee.call(it, call)) is not None:
        return played
    if type(callee) is Computed and callee.operator is Operator.EITHER and (classes := _local_classes(callee)):
        return either(*(it.apply(call.of(cls)) for cls in classes))
    meaning = it.semantics.libraries.meaning(callee)
    for model in meaning.models:
        if (played := model(it, call)) is not None:
            return played
    result = foreign(it, call, meaning=meaning)
    if type(callee) is Own and _judges_the_products_work(it, call):
        it.note_check(Relation.OTHER, call.args[0], call.args[1:], call.node, callee.name)
    elif type(callee) is Own and call.args and type(call.args[0]) is Computed and _guards_a_condition(it, call):
        it.note_check(Relation.FINDS, call.args[0], (), call.node, callee.name)
    return result


def _guards_a_condition(it: Interpreter, call: Invocation) -> bool:
    """As the product's own `invariant(total === 3)` does."""
    condition, guard = call.args[0], call.callee.definition
    is_about_the_product = is_boolean(condition) and condition.origin & PRODUCT and not it.at.expecting_error
    return bool(is_about_the_product and guard and it.repository.code(guard).raises)


def _judges_the_products_work(it: Interpreter, call: Invocation) -> bool:
    """A library may ship `assert_same` for its users' tests. Where an error is expected, that is what is tested."""
    if len(call.args) < 2 or not call.callee.name.lstrip("_").startswith("assert") or it.at.expecting_error:
        return False
    return any(value.origin & PRODUCT and type(value) is not Own for value in call.args[:2])


def _local_classes(choice: Value) -> list[Value]:
    """Its options, where the branches of a helper each define a class of one name."""
    options = [choice]
    for option in options:
        options += option.parts() if is_computed_by(option, Operator.EITHER) else ()
    options = [option for option in options if not is_computed_by(option, Operator.EITHER)]
    return options if all(type(option) is LocalClass for option in options) else []


def note_call(it: Interpreter, call: Invocation, effect: Effect | None = None) -> Call:
    log, at, callee, args, keywords = it.log, it.at, call.callee, call.args, call.keywords
    log.order += 1
    log.origin |= callee.origin
    site, definition = Site(it.scope.module, call.node), callee.definition
    if definition is not None and definition.is_overloaded:
        definition = definition.taking(len(args))
    given = [*args, *keywords.values()] if keywords else args
    noted = Call(callee, definition, args, keywords, given, site, it.anchor(site), at.phase, log.order, effect)
    if at.uncertainty or at.callbacks:
        noted.deferred, noted.conditional = at.callbacks > 0, at.uncertainty > 0
    if at.unreachable_from is None:
        log.calls.append(noted)
    return noted


def foreign(
    it: Interpreter,
    call: Invocation,
    effect: Effect | None = None,
    trusted: bool = False,
    meaning: Meaning | None = None,
) -> Result:
    """`trusted` says that the caller has accounted for whatever this call may check."""
    callee = call.callee
    source, meaning = callee.origin, meaning or it.semantics.libraries.meaning(callee)
    effect = effect or meaning.effect or (Effect.HTTP if callee.name in naming.HTTP_VERBS and _has_url(call) else None)
    noted = note_call(it, call, effect)
    given, held = [*noted.given, call.spread] if call.spread else noted.given, source & AS_DATA
    for value in given:
        held |= value.origin
    origin = held & AS_DATA | (OBSERVED if effect in BLACK_BOX else WRITTEN if source & MAYBE_PRODUCT else DEPENDENCY)
    if source & CALLABLE and (type(callee) is not Member or _is_an_entry(callee)):
        origin |= UNKNOWN  # one of the test's own functions, and it is not known which
    if not trusted and (callee.package is not None or source & (PRODUCT | UNKNOWN | CALLABLE) != PRODUCT):
        _note_what_it_may_check(it, call, meaning)
    if not meaning.only_reads and (given or type(callee) is Member):
        origin = _hand_over(it, callee, given, origin, bool(held & CALLABLE), call.node)
    it.log.origin |= origin
    result = Result(callee, call.args, call.keywords, origin, noted.order)
    if meaning.answers and callee.definition is None:
        result.sort = Sort.ANSWER
    return result


def _is_an_entry(member: Member) -> bool:
    """Of a table's row, as against a method of a list that holds functions."""
    return member.key is not None or is_computed_by(member.base, Operator.ITEM)


def mark(it: Interpreter, result: Result, origin: Origin, sort: Sort | None = None) -> Result:
    """Adds what a model knows of a result."""
    result.sort = sort
    result.origin |= origin
    it.log.origin |= origin
    return result


def finds(it: Interpreter, result: Result, call: Invocation) -> Result:
    """For a call that throws unless its target is there."""
    it.note_check(Relation.FINDS, mark(it, result, OBSERVED), call.args, call.node, call.callee.name)
    return result


def _has_url(call: Invocation) -> bool:
    address = string_of(call.args[0]) if call.args and "." in call.callee.path else None
    return address is not None and address.removeprefix("{}").startswith(("/", "http://", "https://"))


def _note_what_it_may_check(it: Interpreter, call: Invocation, meaning: Meaning) -> None:
    callee, package = call.callee, call.callee.package
    # No literal can be called, so code that was not read, such as another test, has put a function in its place.
    is_lost = bool(callee.origin & UNKNOWN and package is None) or type(callee) is Literal
    is_lost |= callee.origin & (PARAMETER | PRODUCT) == PARAMETER and type(callee) is Computed  # a row of a table
    if is_lost or (callee.origin & CALLABLE and callee.name not in it.semantics.mutators):
        *_, source = chain(callee)
        note_unresolved(it, source, call.node)
        it.gap(GapKind.CALL, source.path or dotted(call.node).lstrip(".") or callee.path, call.node)
    elif package is None:
        if not callee.origin & PRODUCT and naming.may_check(callee.name):
            it.gap(GapKind.CALL, callee.path, call.node)
    elif naming.may_check(callee.name):
        it.gap(GapKind.CALL, callee.path, call.node)
    elif not is_inert(it.repository, package, meaning):
        if callee.origin & UNKNOWN:  # a runner handed it over, and it may be anybody's
            it.gap(GapKind.CALL, dotted(call.node), call.node)
        else:
            it.gap(GapKind.DEPENDENCY, package, call.node)


def is_inert(repository: Repository, package: str, meaning: Meaning) -> bool:
    return meaning.is_inert or any(fnmatchcase(package, glob) for glob in repository.config.inert_libraries)


def _hand_over(
    it: Interpreter, callee: Value, given: Sequence[Value], origin: Origin, holds_functions: bool, at: Node
) -> Origin:
    """Lets the arguments and the receiver escape. Returns the origin with what their callbacks added."""
    receiver = callee.base if type(callee) is Member else None
    is_plain = (type(receiver) is Collection or type(receiver) is Literal) and _only_looks(it, callee, given)
    checks_before = len(it.log.checks)
    passed = Computed(Operator.ITEM, (receiver or callee,), origin) if holds_functions else None
    for value in _with_what_a_tag_gets(given, at):
        if type(value) not in _BEYOND_CHANGE and (not is_plain or value.origin & CALLABLE):
            origin |= it.escape(value, origin, passed)
        elif type(value) is External and naming.is_an_assertion(value.path):  # for the callee to call
            it.gap(GapKind.CALL, value.path, at)
    if receiver is not None and (not is_plain or (receiver.origin & CALLABLE and given)):
        origin |= it.escape(receiver, origin)
    if it.mode is not Mode.TESTING and (
        len(it.log.checks) > checks_before or (it.mode is Mode.LOADING and holds_functions)
    ):
        origin |= CALLABLE  # what is made outside a test from a function that checks may check when a test calls it
    return origin


def _with_what_a_tag_gets(given: Sequence[Value], call: Node) -> Sequence[Value]:
    """A template's tag, which has no closing bracket, is handed the parts themselves and not their text."""
    last = given[-1] if given else None
    if type(last) is not Computed or last.operator is not Operator.INTERPOLATE:
        return given
    return last.parts() if last.node is not None and last.node.end == call.end else given


def _only_looks(it: Interpreter, method: Value, given: Sequence[Value]) -> bool:
    """As most methods of a built-in value do, though not `items.forEach(change)`."""
    return method.name not in it.semantics.mutators and not any(type(value) is Own for value in given)
