"""NumPy's switch that makes an overflow or a division by zero fail the test."""

from scoring.facts.events import Relation
from scoring.facts.values import Unknown, string_of
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import Library
from scoring.tracing.values import Invocation

library = Library("numpy")


@library.function("errstate seterr")
def _float_errors(it: Interpreter, call: Invocation) -> None:
    if "raise" in map(string_of, call.keywords.values()):
        it.note_check(Relation.OTHER, Unknown(), (), call.node, call.callee.name)
