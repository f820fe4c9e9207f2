"""`with`, and the checks that it keeps from counting."""

from collections.abc import Sequence

from scoring.facts.events import EQUALITIES, Call, Check, Flaw, Form, Relation
from scoring.facts.origin import DEPENDENCY, MOCK, PRODUCT
from scoring.facts.site import Site
from scoring.facts.values import Computed, Member, Own, Result, Unknown, Value, constant, origin_of
from scoring.languages.python.libraries.assertions import catches
from scoring.report import GapKind
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.syntax.queries import arguments_of, bound_names, holds, name_of, walk
from scoring.tracing import naming
from scoring.tracing.blocks import run_block
from scoring.tracing.classes import inherited
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.state import Exit
from scoring.tracing.values import Instance, Invocation, settled, unsure

_SUBTESTS = (".subTest()", "subtests.test()")
_FAILURE_TAKEN = "cannot fail the test: line {line} takes a failed assertion for its error. Name the error."


def with_statement(it: Interpreter, node: n.With) -> Exit | None:
    log, at, managers = it.log, it.at, []
    checks_before, possible, replaced, yields = len(log.checks), log.possible_checks(), dict(it.replaced), _yields(it)
    for item in node.items:
        managers.append(it.evaluate(item.manager))
        it.bind(item.target, _enter(it, settled(managers[-1]), item), n.Binding.FUNCTION)
    opened, start = log.checks[checks_before:], len(log.checks)
    # A manager may stop an error, so that the lines after the one that raised it never run.
    may_check = log.possible_checks() > possible
    may_stop = may_check or any(m.origin & PRODUCT or "suppress" in m.path for m in managers)
    is_doubtful = may_stop and not may_check and not any(naming.may_catch(manager.path) for manager in managers)
    at.expecting_error += may_stop
    at.doubting_error += is_doubtful
    at.uncertainty += may_stop
    try:
        left = run_block(it, node.body)
    finally:
        at.expecting_error -= may_stop
        at.doubting_error -= is_doubtful
        at.uncertainty -= may_stop
    if len(log.checks) == start + 1 and not opened and _is_only_a_raise(node, log.checks[-1]):
        log.checks[-1].form, log.checks[-1].incidental = Form.THROW, True
    elif len(log.checks) > start and it.in_test(node):
        _judge_inner_checks(it, node, managers, opened, log.checks[start:])
    elif opened and len(node.body.statements) > 1 and it.in_test(node):
        _note_second_try(it, node, opened[-1])
    if at.expecting_error and any(manager.path.endswith(_SUBTESTS) for manager in managers):
        _report_to_the_runner(it, node, log.checks[start:])
    if _yields(it) == yields:  # a fixture's patch outlasts its own code
        for name in it.replaced:
            it.put(it.replaced, name, replaced.get(name, {}))
    return None if may_stop else left


def _is_only_a_raise(node: n.With, check: Check) -> bool:
    """`assert False` as a whole block is there to show what its manager does with an error."""
    return node.body.statements == [check.site.node] and constant(check.subject) is False and not check.negated


def _report_to_the_runner(it: Interpreter, node: n.With, inside: Sequence[Check]) -> None:
    """A subtest records its own failures and errors, so no handler around it sees them."""
    it.gap(GapKind.CALL, "subTest", node)
    for check in inside:
        if check.form is Form.ASSERTION:
            check.form = Form.RECORDED


def _yields(it: Interpreter) -> int:
    return len(it.at.frames[-1].yielded) if it.at.frames else 0


def _enter(it: Interpreter, manager: Value, node: Node) -> Value:
    if type(manager) is Computed and manager.operator is Operator.YIELDED:
        return manager.operands[0]
    if type(manager) is Instance:
        came_back = it.escape(manager, DEPENDENCY)
        methods = [inherited(it, manager, name, node) for name in ("__enter__", "__exit__")]
        return unsure(
            manager, came_back | origin_of(it.apply(Invocation(one, [], {}, node, Unknown())) for one in methods)
        )
    return manager


def _judge_inner_checks(
    it: Interpreter, node: n.With, managers: Sequence[Value], opened: Sequence[Check], inside: Sequence[Check]
) -> None:
    for raises in (check for check in opened if check.relation is Relation.RAISES):
        if any(naming.is_a_failure(value.path) for value in raises.values):
            for check in inside:
                check.incidental = True
        elif _takes_the_failure_too(it, node, raises, inside[-1]):
            inside[-1].incidental = False
            for check in (inside[-1], raises):
                check.spoil_by_misuse(_FAILURE_TAKEN, raises.site)
        elif cause := _failing_import(it, node, raises):
            for check in inside:
                if check.direct and check.relation is not Relation.FAILS and check.site.node.start >= cause.end:
                    check.flaw, check.flaw_site, check.incidental = Flaw.AFTER_RAISE, it.site(cause), False
        # Else the test raises the error itself, or a helper wants it only sometimes.
        elif type(node.body.statements[-1]) is not n.Raise and len(raises.guards) <= len(it.at.guards):
            _after_raise(it, node, raises, [check for check in inside if check.direct])
    for item, manager in zip(node.items, managers, strict=True):
        suppressed = arguments_of(item.manager) if manager.path == "contextlib.suppress()" else []
        # In a retry, only a pass gets as far as leaving the loop.
        if not suppressed or (it.at.loops and holds(node.body, n.Jump, n.Return)):
            continue
        for check in inside:
            if check.form is not Form.THROW and catches(suppressed, check):
                check.spoil(Flaw.SWALLOWED, it.site(node))


def _failing_import(it: Interpreter, node: n.With, raises: Check) -> Node | None:
    """Only an import raises that error, so the block ends at its last one, if not before."""
    if not raises.direct or not all(value.path in it.semantics.import_errors for value in raises.expected[:1]):
        return None
    imports = [one for one in walk(node.body, into_functions=False) if type(one) is n.Import]
    return imports[-1] if imports and raises.expected else None


def _takes_the_failure_too(it: Interpreter, node: n.With, raises: Check, last: Check) -> bool:
    """`assert False` ends a block that wants any error."""
    wants_any = len(raises.expected) == 1 and raises.expected[0].path in it.semantics.any_error
    is_forced = constant(last.subject) is False and not last.negated and last.site.node is node.body.statements[-1]
    return wants_any and raises.direct and is_forced and last.relation is Relation.TRUTHY


def _after_raise(it: Interpreter, node: n.With, raises: Check, inside: Sequence[Check]) -> None:
    """Checks that end a block which must raise, below the line that raises."""
    statements, calls = node.body.statements, [call for call in it.log.calls if call.anchor]
    acting = [one for one in statements if not any(it.site(one).holds(check.site) for check in inside)]
    cause = it.site(acting[-1]) if acting else None
    if cause is None or not any(call.anchor and cause.holds(call.anchor) for call in calls):
        return
    trailing = [check for check in inside if check.site.node.start >= cause.node.end]
    blamed = _likeliest_to_raise([it.site(one) for one in acting], calls) or cause
    error_names = set(bound_names(*(item.target for item in node.items)))
    if not any(_may_raise(check, raises, cause.node, error_names, calls) for check in trailing):
        for check in trailing:
            if check.relation is not Relation.FAILS and constant(check.subject) not in (False, 0):
                check.flaw, check.flaw_site = Flaw.AFTER_RAISE, blamed


def _likeliest_to_raise(steps: Sequence[Site], calls: Sequence[Call]) -> Site | None:
    """The last that does more than make objects."""
    acts = [call.anchor for call in calls if call.anchor and not (call.definition and call.definition.is_class)]
    return next((step for step in reversed(steps) if any(map(step.holds, acts))), None)


def _note_second_try(it: Interpreter, node: n.With, raises: Check) -> None:
    """A block that must raise hands one function several inputs. The first ends it, or is never checked."""
    calls = [call for call in it.log.calls if call.site.node in node.body.statements]
    if raises.relation is not Relation.RAISES or not raises.direct or len(calls) < len(node.body.statements):
        return
    firsts = [first for call in calls for first in arguments_of(call.site.node)[:1]]
    inputs = {it.site(first).shape for first in firsts if not holds(first, n.Name)}
    is_one_function = all(type(call.callee) is Own and call.definition is calls[0].definition for call in calls)
    function = calls[0].definition if is_one_function and len(inputs) == len(calls) else None
    if function and it.repository.code(function).raises:
        why = (
            "shares its block with line {line}, and the first call to raise ends it. Give each call a block of its own."
        )
        noted = it.note_check(Relation.RAISES, calls[1].callee, (), calls[1].site.node, raises.matcher)
        noted.spoil_by_misuse(why, calls[0].site)


def _may_raise(check: Check, raises: Check, cause: Node, error_names: set[str], calls: Sequence[Call]) -> bool:
    """Whether the check itself could be the line that is meant to raise."""
    is_about_a_mock = check.subject.origin & MOCK and not (
        type(check.subject) is Result and check.subject.callee.definition
    )
    if is_about_a_mock or not error_names.isdisjoint(map(name_of, walk(check.site.node))):
        return False
    made = (call.callee for call in calls if call.anchor and check.site.holds(call.anchor))
    if any(callee.path != "str" or callee.origin != DEPENDENCY for callee in made):
        return True
    if check.relation is Relation.TRUTHY and type(check.subject) is Result and check.subject.instance_of:
        return True  # its class may work out its truth
    reads_member = check.subject_site is not None and type(check.subject_site.node) is n.Member
    reads = reads_member or type(check.subject) is Member or holds(check.site.node, n.Index)
    if [value.path for value in raises.expected] in (["SystemExit"], ["ImportError"]):
        return False  # reading a member ends no program, and imports nothing
    if type(cause) is n.Assign:
        return reads or check.relation not in (*EQUALITIES, Relation.NULL)
    is_expected = any(naming.is_raised_by_reading(value.path) for value in raises.values)
    return reads and (is_expected or check.relation is Relation.TRUTHY)
