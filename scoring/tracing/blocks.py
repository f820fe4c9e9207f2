"""Blocks, branches and loops."""

from scoring.facts.events import Flaw, Guard
from scoring.facts.origin import REAL
from scoring.facts.values import Collection, Value
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Binding
from scoring.syntax.queries import is_plain_return
from scoring.tracing.functions import run_statements
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.stability import doubt_what_it_writes, literals_hold
from scoring.tracing.state import Exit
from scoring.tracing.values import item_of


def run_block(it: Interpreter, block: n.Block) -> Exit | None:
    if not block.is_scope or not block.statements:
        return run_statements(it, block.statements)
    saved = it.scope
    it.scope = saved.inner(it.at.uncertainty, is_block=True)
    try:
        return run_statements(it, block.statements)
    finally:
        it.scope = saved


def run_uncertain(it: Interpreter, block: n.Block, *guard: Guard) -> Exit | None:
    """A block that may not run, or not to its end."""
    at, guards = it.at, it.at.guards
    at.uncertainty += 1
    at.guards += guard
    try:
        return run_block(it, block)
    finally:
        at.uncertainty -= 1
        at.guards = guards


def branch(it: Interpreter, node: n.If) -> Exit | None:
    if is_plain_return(node):
        return run_block(it, node.then)
    guard = Guard(it.evaluate(node.condition), it.site(node.condition))
    exits, checked, start = [], [], len(it.log.checks)
    for block in (node.then, node.otherwise):
        before, switches = it.log.possible_checks(), it.log.switches
        exits.append(run_uncertain(it, block, guard) if block.statements else None)
        checked.append(it.log.possible_checks() != before)
        guard.skips |= it.log.switches != switches
    guard.either_way = all(checked)
    guard.is_around_a_loop = not (it.at.loops or it.at.callbacks) and any(one.repeated for one in it.log.checks[start:])
    if None not in exits:
        return exits[0]
    if (Exit.RETURNS, False) in zip(exits, checked, strict=True):
        it.at.guards += (guard,)  # an early return puts the rest of the function behind the condition
    return None


def loop(it: Interpreter, node: n.Loop) -> None:
    source, saved, at, guards = it.evaluate(node.source), it.scope, it.at, it.at.guards
    before, is_idle = len(it.log.checks), _never_runs(it, node, source)
    at.loops += 1
    at.uncertainty += 1
    if it.semantics.has_block_scope:
        it.scope = saved.inner(saved.uncertainty, is_block=True)
    try:
        # The body is read once, so a variable that it changes must stand for all its values from the start.
        doubt_what_it_writes(it, node.body, it.scope, source.origin & REAL)
        it.bind(node.target, item_of(source), Binding.BLOCK if it.semantics.has_block_scope else Binding.FUNCTION)
        run_block(it, node.body)
    finally:
        it.scope, at.guards = saved, guards
        at.loops -= 1
        at.uncertainty -= 1
    for check in it.log.checks[before:] if is_idle else ():
        check.spoil(Flaw.IN_EMPTY_LOOP, it.site(node))


def _never_runs(it: Interpreter, node: n.Loop, source: Value) -> bool:
    """It goes over a list that the test made empty, and that nothing has had in hand since."""
    is_empty = type(source) is Collection and source.is_as_written and not source.parts() and not source.origin
    if not is_empty or it.at.uncertainty or not it.in_test(node):
        return False
    if type(node.source) is not n.Name:
        return type(node.source) is n.Sequence
    holder = it.scope.holder(node.source.name)
    return holder is not None and holder.function is it.scope.function and len(it.at.frames) == 1 and literals_hold(it)
