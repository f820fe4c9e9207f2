"""Reads the top level of a test file or a set-up file, and calls the hooks that it declares."""

from collections.abc import Iterable
from contextlib import suppress

from scoring.facts.values import Unknown, Value
from scoring.languages.javascript.libraries import mock_modules
from scoring.languages.javascript.runner import CONTEXT
from scoring.languages.javascript.semantics import SEMANTICS
from scoring.report import GapKind
from scoring.repository.modules import Module
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import name_of
from scoring.tracing.functions import call_back, follow
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.state import TooLong
from scoring.tracing.tracer import interpreter_for
from scoring.tracing.values import Closure, Invocation


def read_top_level(repository: Repository, module: Module) -> Interpreter:
    it = interpreter_for(repository, module, SEMANTICS)
    for statement in sorted(module.parsed.statements, key=lambda node: not mock_modules.is_hoisted(node)):
        is_loaded = type(statement) is n.Assign and statement.binding and name_of(statement.target) in it.scope.names
        if not is_loaded:
            it.log.steps = 0
            try:
                it.execute(statement)
            except (TooLong, RecursionError):
                it.gap(GapKind.BOUND, "the size of a suite", statement)
    return it


def read_exported_suites(it: Interpreter) -> None:
    """A function that declares tests may be called only from another file."""
    for closure in list(it.scope.names.values()):
        if type(closure) is Closure and closure.scope.module is it.module:
            with suppress(TooLong, RecursionError):
                call_back(it, closure, Unknown())


def call_hooks(it: Interpreter, hooks: Iterable[Value], given: Value, at: Node) -> None:
    for hook in hooks:
        call_as_runner(it, hook, [given], at)


def call_as_runner(it: Interpreter, function: Value, args: list[Value], at: Node, row: Value | None = None) -> None:
    if type(function) is Closure:
        follow(it, function.bound_to(CONTEXT), Invocation(function, args, {}, at, row or CONTEXT))
    else:
        it.apply(Invocation(function, [], {}, at))
