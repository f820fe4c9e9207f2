"""Composes an interpreter, and reads a file's tests with it. Set-up that tests share is read once."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from scoring.common.classes import record
from scoring.facts.events import Certainty, Flaw, Phase
from scoring.facts.origin import PRODUCT, REAL, UNKNOWN
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Mock, Own, Value
from scoring.report import GapKind
from scoring.repository.modules import Definition, Module
from scoring.repository.repository import Repository
from scoring.syntax.nodes import Binding, Node, Nothing
from scoring.tracing import calls, classes, expressions, functions, mocks, statements
from scoring.tracing.escapes import ESCAPES
from scoring.tracing.interpreter import Interpreter, Semantics, Tables
from scoring.tracing.members import MEMBERS
from scoring.tracing.patterns import PATTERNS
from scoring.tracing.stability import saw_all_writers
from scoring.tracing.state import Log, Mode, Position, Seen, TooLong
from scoring.tracing.values import Closure, LocalClass

_MOST_ANCESTORS = 200
_CALLS = {
    Value: calls.call_other,
    Closure: functions.call_closure,
    LocalClass: classes.construct,
    Mock: mocks.call_mock,
}


class Stage(NamedTuple):
    """One part of a test's set-up. Neighbouring tests whose stages begin with the same keys share that work."""

    key: Hashable
    run: Callable[[], object]


@record
class _Checkpoint:
    key: Hashable
    log: Log
    seen: Seen
    changes: int
    reached: list[Definition]


def _node_types(root: type[Node] = Node) -> Iterator[type[Node]]:
    for kind in root.__subclasses__():
        yield kind
        yield from _node_types(kind)


def _bind_unknown(it: Interpreter, pattern: Node, value: Value, _: Binding) -> None:
    expressions.unknown(it, pattern)


@cache
def _compose(own: Tables) -> Tables:
    """A language's entries go before the core's, and a node that neither knows is a gap."""
    kinds = list(_node_types())
    return Tables(
        {**dict.fromkeys(kinds, expressions.unknown), **expressions.EXPRESSIONS, **own.expressions},
        {**dict.fromkeys(kinds, statements.discard), **statements.STATEMENTS, **own.statements},
        {**dict.fromkeys(kinds, _bind_unknown), **PATTERNS, **own.patterns},
        {**MEMBERS, **own.members},
        {**_CALLS, **own.calls},
        {**ESCAPES, **own.escapes},
    )


def interpreter_for(repository: Repository, module: Module, semantics: Semantics) -> Interpreter:
    return Interpreter(repository, module, semantics, _compose(semantics.tables))


class Tracer:
    """Use it in a `with` block, after which the file's values are as they were before it."""

    def __init__(self, it: Interpreter) -> None:
        self._it = it
        self._checkpoints = [_Checkpoint(None, Log(), Seen(), len(it.undo), [])]

    def __enter__(self) -> "Tracer":
        self._it.mode = Mode.TESTING
        return self

    def __exit__(self, *_: object) -> None:
        self._it.undo_to(self._checkpoints[0].changes)

    def trace(self, test: TestFacts, set_up: Sequence[Stage], run: Callable[[], object]) -> None:
        """`run` starts in the set-up phase, and calls `begin_body` and `end_body`."""
        it = self._it
        try:
            self._prepare(set_up)
            it.test = test.site
            it.at.loops = int(Trait.SHARED in test.traits)
            run()
            if not it.log.origin & REAL and not saw_all_writers(it, it.seen.followed | it.seen.called_back):
                it.log.origin |= UNKNOWN  # it reads a variable that another test may have set
        except (TooLong, RecursionError):
            test.leave_untraced(GapKind.BOUND, "the size of a test")
        self._hand_over(test)

    def summarise(self, run: Callable[[], object]) -> Log:
        """What some set-up does on its own."""
        try:
            self._prepare(())
            run()
        except (TooLong, RecursionError):
            self._it.gap(GapKind.BOUND, "the size of a test's set-up", Nothing(0, 0))
        return self._it.log

    def _prepare(self, stages: Sequence[Stage]) -> None:
        it, checkpoints, kept = self._it, self._checkpoints, 0
        while kept < min(len(stages), len(checkpoints) - 1) and checkpoints[kept + 1].key == stages[kept].key:
            kept += 1
        del checkpoints[kept + 1 :]
        it.undo_to(checkpoints[-1].changes)
        for stage in stages[kept:]:
            self._resume()
            stage.run()
            checkpoints.append(_Checkpoint(stage.key, it.log, it.seen, len(it.undo), self._reached()))
        self._resume()

    def _resume(self) -> None:
        it, last = self._it, self._checkpoints[-1]
        it.log, it.seen, it.at = last.log.copy(), last.seen.copy(), Position()
        it.test, it.scope = None, it.root(it.module)

    def _reached(self) -> list[Definition]:
        """What the body names, then what the set-up names, and then what those were made from."""
        named, body = self._it.seen.product, Phase.BODY
        values = [value for value, phase in named.items() if phase is body]
        found = dict.fromkeys([value.definition for value in values]) | dict.fromkeys(self._checkpoints[-1].reached)
        values += [value for value, phase in named.items() if phase is not body]
        seen, most = set(values), len(values) + _MOST_ANCESTORS
        for value in values:
            found[value.definition] = None
            for part in value.parts() if type(value) is not Own and len(values) < most else ():
                if part.origin & PRODUCT and part not in seen:
                    seen.add(part)
                    values.append(part)
        return list(filter(None, found))

    def _hand_over(self, test: TestFacts) -> None:
        log = self._it.log
        for check in log.checks:
            log.origin |= check.origin
        for check in log.checks[len(self._checkpoints[-1].log.checks) :] if log.counts_assertions else ():
            is_optional = check.deferred or check.guards or check.flaw is Flaw.ONLY_IN_CATCH
            if is_optional and check.certainty is Certainty.LITERALS:
                check.certainty = None
            check.guards = ()  # the test fails if it is not reached
            if check.flaw in (Flaw.ONLY_IN_CATCH, Flaw.NOT_AWAITED):
                check.flaw = None
        if log.counts_assertions:
            log.traits.add(Trait.COUNTS_CHECKS)
        test.checks, test.calls, test.writes, test.stubs = log.checks, log.calls, log.writes, log.stubs
        test.own_logic, test.origin, test.reached = log.own_logic, log.origin, self._reached()
        test.followed = (*self._it.seen.followed, *self._it.seen.called_back)
        test.patches += log.patches
        test.gaps += [*log.unresolved.values(), *log.gaps]
        test.traits |= log.traits
        test.switches += log.switches
        if not self._it.at.is_self_contained:
            test.traits.add(Trait.TAKES_FROM_OUTSIDE)


def begin_body(it: Interpreter) -> None:
    it.at.phase, it.at.is_self_contained, it.at.frames_around = Phase.BODY, True, len(it.at.frames)


def end_body(it: Interpreter) -> None:
    it.at.phase = Phase.TEARDOWN
