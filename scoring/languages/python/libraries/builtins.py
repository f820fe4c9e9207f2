"""Python's built-in functions."""

import builtins

from scoring.facts.events import Effect
from scoring.facts.origin import UNKNOWN, WRITTEN
from scoring.facts.values import Collection, Computed, External, Member, Sort, Unknown, Value, origin_of, string_of
from scoring.report import GapKind
from scoring.repository.results import Kind
from scoring.syntax.nodes import Comprehension, Container, Node, Operation
from scoring.syntax.operators import COMPARING, Operator
from scoring.tracing.calls import foreign, mark
from scoring.tracing.certainty import is_a, is_a_count
from scoring.tracing.claims import is_boolean
from scoring.tracing.classes import Parent
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.library import ANY_OBJECT, LANGUAGE, TOP, Library
from scoring.tracing.members import length, set_member
from scoring.tracing.values import NOTHING, Invocation, computed

_GLOBALS = {name: External(name, "") for name in (*dir(builtins), "__file__")}
_QUESTIONS = {"isinstance": Operator.INSTANCE_OF, "hasattr": Operator.HAS_MEMBER}

library = Library(LANGUAGE)
library.inert()
library.only_reads("print len str repr isinstance type bool id hash range sum any all format int float hasattr", on=TOP)
library.effect(Effect.READ_FILE, "open", on=TOP)


def global_value(it: Interpreter, name: str) -> Value:
    return _GLOBALS.get(name) or Unknown(name)


def _named(value: Value) -> str | None:
    name = string_of(value)
    return None if name is None or "{}" in name else name


@library.function("super", on=TOP)
def _super(it: Interpreter, call: Invocation) -> Value:
    return Parent(path="super")


@library.function("len", on=TOP)
def _len(it: Interpreter, call: Invocation) -> Value | None:
    return length(call.args[0]) if len(call.args) == 1 else None


@library.function("sum", on=TOP)
def _sum(it: Interpreter, call: Invocation) -> Value | None:
    terms = call.args[0] if len(call.args) == 1 and type(call.node_of(0)) is Comprehension else None
    return mark(it, foreign(it, call), WRITTEN, Sort.COUNT) if terms and is_a_count(it, terms.parts()[0]) else None


@library.function("all any", on=TOP)
def _of_comparisons(it: Interpreter, call: Invocation) -> Value | None:
    """Of anything else, it may be there to run a generator to its end."""
    written = call.node_of(0)
    compares = (
        type(written) is Comprehension and type(written.result) is Operation and written.result.operator in COMPARING
    )
    return mark(it, foreign(it, call), WRITTEN, Sort.ANSWER) if compares else None


@library.function("all any", on="numpy", of="numpy")
def _of_an_array(it: Interpreter, call: Invocation) -> Value | None:
    """NumPy takes a generator for one true item."""
    given = call.argument(0) or NOTHING
    if given.sort is Sort.GENERATOR:
        return mark(it, foreign(it, call), WRITTEN, Sort.GENERATOR)
    compares = is_boolean(given) or given.sort in (Sort.ANSWER, Sort.ANSWERS)
    return mark(it, foreign(it, call), WRITTEN, Sort.ANSWER) if compares else None


@library.function("isinstance hasattr", on=TOP)
def _question(it: Interpreter, call: Invocation) -> Value | None:
    return computed(_QUESTIONS[call.callee.name], *call.args, node=call.node) if len(call.args) == 2 else None


@library.function("map filter zip enumerate", on=TOP)
def _iterator(it: Interpreter, call: Invocation) -> Value:
    return mark(it, foreign(it, call), WRITTEN, Sort.GENERATOR)


@library.function("list set", on=TOP)
def _empty(it: Interpreter, call: Invocation) -> Value | None:
    container = Container.SET if call.callee.name == "set" else Container.LIST
    return None if call.args or call.spread else Collection(container, [], {}, WRITTEN)


@library.function("str repr", on=TOP)
def _text(it: Interpreter, call: Invocation) -> Value:
    return mark(it, foreign(it, call), WRITTEN, Sort.NEVER_NULL)


@library.function("type", on=TOP)
def _type(it: Interpreter, call: Invocation) -> Value:
    return mark(it, foreign(it, call), WRITTEN, Sort.ALWAYS_THERE)


@library.member(("all", "any"))
def _summary(it: Interpreter, base: Value, name: str, node: Node) -> Value | None:
    """What a comparison of arrays has."""
    if type(base) is not Computed or base.operator not in COMPARING:
        return None
    method = Member(base, name, base.origin)
    method.sort = Sort.METHOD
    return method


@library.function("sort reverse", of=ANY_OBJECT)
def _sort(it: Interpreter, call: Invocation) -> Value | None:
    holder = call.callee.base if type(call.callee) is Member else NOTHING
    is_list = type(holder) is Collection or holder.path in ("list()", "sorted()") or is_a(it, holder, Kind.LIST)
    return mark(it, foreign(it, call), WRITTEN, Sort.IN_PLACE) if is_list else None


@library.function("getattr", on=TOP)
def _getattr(it: Interpreter, call: Invocation) -> Value:
    if len(call.args) == 2 and (name := _named(call.args[1])):
        return it.member(call.args[0], name, call.node)
    return Unknown("getattr()", UNKNOWN | foreign(it, call).origin)


@library.function("setattr", on=TOP)
def _setattr(it: Interpreter, call: Invocation) -> Value | None:
    if len(call.args) == 3 and (name := _named(call.args[1])):
        set_member(it, call.args[0], name, call.args[2], call.node)
        return NOTHING
    return None


@library.function("dict", on=TOP)
def _dict(it: Interpreter, call: Invocation) -> Value | None:
    is_spelt_out = not call.args and call.spread is None
    return Collection(Container.MAP, [], call.keywords, origin_of(call.keywords.values())) if is_spelt_out else None


@library.function("*", of="timeit cProfile profile pdb bdb trace code")
def _runs_a_text(it: Interpreter, call: Invocation) -> Value | None:
    is_given_one = any(string_of(value) is not None for value in (*call.args, *call.keywords.values()))
    return _dynamic(it, call) if is_given_one else None


@library.function("exec eval __import__ globals locals", on=TOP)
def _dynamic(it: Interpreter, call: Invocation) -> Value:
    it.escape_all([*call.args, *call.keywords.values()], UNKNOWN)
    it.gap(GapKind.CALL, call.callee.name, call.node)
    return it.touch(Unknown(f"{call.callee.path}()"))
