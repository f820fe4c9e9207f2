"""The standard library, other than `unittest`."""

import sys
from collections.abc import Sequence

from scoring.facts.events import Effect, Form, Phase, Relation
from scoring.facts.origin import WRITTEN
from scoring.facts.values import Computed, Literal, Member, Sort, Unknown, Value, ancestry, constant, string_of
from scoring.report import GapKind
from scoring.repository.language import Located
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.tracing.calls import foreign, mark
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import ANY_OBJECT, ANYTHING, Library
from scoring.tracing.names import value_of
from scoring.tracing.values import Invocation

library = Library(" ".join(sys.stdlib_module_names - {"doctest"}))
library.inert()
library.effect(Effect.PROCESS, of="subprocess runpy multiprocessing")
library.effect(Effect.PROCESS, "system popen", on="os")
library.effect(Effect.PROCESS, "create_subprocess*")
library.effect(Effect.READ_FILE, "getsource", on="inspect")
library.effect(Effect.READ_FILE, "read_text read_bytes", of=ANYTHING)


@library.function("*", of="warnings")
def _warnings(it: Interpreter, call: Invocation) -> None:
    if string_of(call.argument(0, "action")) == "error":  # a warning now fails the test
        it.note_check(Relation.OTHER, Unknown(), (), call.node, call.callee.name)


@library.function("exit", on="sys")
def _exit(it: Interpreter, call: Invocation) -> None:
    if it.at.guards and it.in_test(call.node) and constant(call.argument(0) or Literal(0)):  # as a script fails
        it.note_check(Relation.FAILS, Unknown(), (), call.node, "exit").form = Form.RUNNER_FAILURE


@library.function("module_from_spec import_module", of="importlib")
def _load_by_name(it: Interpreter, call: Invocation) -> Value:
    """What it loads may be the project's."""
    foreign(it, call)
    name = f"{call.callee.name}()"
    script = _file_named_in(it, call.args) if call.callee.name == "module_from_spec" else None
    if script and it.at.phase is Phase.BODY:  # that it loads may be the point of the test
        it.gap(GapKind.CALL, name, call.node)
    return it.touch(value_of(it, script, name))


def _file_named_in(it: Interpreter, values: Sequence[Value]) -> Located | None:
    """The one file of the repository that the written parts of a path fit best."""
    parts = {part for text in filter(None, map(string_of, ancestry(*values))) for part in text.split("/")}
    names = [part for part in parts if part.endswith(".py")]
    paths = it.repository.files.named(names[0].partition(".")[0]) if len(names) == 1 else []
    fits = {path: len(parts.intersection(path.split("/"))) for path in paths if f"/{path}".endswith(f"/{names[0]}")}
    best = [path for path, fit in fits.items() if fit == max(fits.values())]
    return Located(best[0]) if len(best) == 1 else None


@library.member(("exists", "is_file", "is_dir", "is_symlink", "is_absolute"))
def _path_question(it: Interpreter, base: Value, name: str, node: Node) -> Value | None:
    if not _is_path(base):
        return None
    method = Member(base, name, base.origin)
    method.sort = Sort.METHOD
    return method


@library.function("glob rglob iterdir", of=ANY_OBJECT)
def _listing(it: Interpreter, call: Invocation) -> Value | None:
    is_of_a_path = type(call.callee) is Member and _is_path(call.callee.base)
    return mark(it, foreign(it, call), WRITTEN, Sort.GENERATOR) if is_of_a_path else None


def _is_path(value: Value) -> bool:
    """Only a path is divided by a string."""
    if type(value) is Computed and value.operator is Operator.DIVIDE:
        divisors = ancestry(value.operands[-1], limit=4)
        return any(type(part) is Literal and isinstance(part.value, str) for part in divisors)
    return type(value) is not Member and value.path in ("pathlib.Path()", "fixture.tmp_path")
