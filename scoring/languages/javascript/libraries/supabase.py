"""Supabase's client, which answers a query with `{ data, error }`."""

from scoring.facts.values import Member, Result, Sort, Value
from scoring.syntax.nodes import Node
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import Library

_PACKAGE = "@supabase/supabase-js"

library = Library(_PACKAGE)


@library.member(("error",))
def _error(it: Interpreter, base: Value, name: str, node: Node) -> Value | None:
    """It is null when all went well."""
    if type(base) is not Result or base.package != _PACKAGE:
        return None
    error = Member(base, name, base.origin)
    error.sort = Sort.NULLABLE
    return error
