"""The standard library, other than `unittest`."""

import sys

from scoring.facts.events import Effect, Relation
from scoring.facts.values import Computed, Literal, Member, Sort, Unknown, Value, ancestry, string_of
from scoring.syntax.nodes import Node
from scoring.syntax.operators import Operator
from scoring.tracing.calls import foreign
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import ANYTHING, Library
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
    if string_of(call.argument(0)) == "error":  # a warning now fails the test
        it.note_check(Relation.OTHER, Unknown(), (), call.node, call.callee.name)


@library.function("module_from_spec import_module", of="importlib")
def _load_by_name(it: Interpreter, call: Invocation) -> Value:
    """What it loads may be the project's."""
    foreign(it, call)
    return it.touch(Unknown(f"{call.callee.name}()"))


@library.member(("exists", "is_file", "is_dir", "is_symlink", "is_absolute"))
def _path_question(it: Interpreter, base: Value, name: str, node: Node) -> Value | None:
    if not _is_path(base):
        return None
    method = Member(base, name, base.origin)
    method.sort = Sort.METHOD
    return method


def _is_path(value: Value) -> bool:
    """Only a path is divided by a string."""
    if type(value) is Computed and value.operator is Operator.DIVIDE:
        divisors = ancestry(value.operands[-1], limit=4)
        return any(type(part) is Literal and isinstance(part.value, str) for part in divisors)
    return type(value) is not Member and value.path in ("pathlib.Path()", "fixture.tmp_path")
