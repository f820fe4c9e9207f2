"""Evaluates expressions to values."""

from collections.abc import Mapping

from scoring.facts.origin import DEPENDENCY, MAYBE_PRODUCT, UNKNOWN, WRITTEN
from scoring.facts.values import Collection, Computed, Literal, Mock, Result, Sort, Unknown, Value, origin_of
from scoring.report import GapKind
from scoring.repository.language import Located
from scoring.repository.modules import Definition, Imported, is_support_path
from scoring.repository.results import Kind
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Binding, Container, Node, Receiver
from scoring.syntax.operators import CHOOSING, COMPARING, Operator
from scoring.syntax.queries import dotted, last_name, name_of
from scoring.tracing import classes
from scoring.tracing.certainty import is_a
from scoring.tracing.claims import is_boolean
from scoring.tracing.interpreter import Evaluate, Interpreter
from scoring.tracing.members import item
from scoring.tracing.mocks import name_if_unnamed
from scoring.tracing.names import read
from scoring.tracing.values import NOTHING, Closure, Invocation, Promise, computed, either, item_of, settled

# What any other operator gives is the language's work.
_LOGICAL = COMPARING | CHOOSING | {Operator.NOT, Operator.INTERPOLATE, Operator.TYPE_OF, Operator.VOID}


def _member(it: Interpreter, node: n.Member) -> Value:
    base = node.base
    return it.member(it.expressions[type(base)](it, base), node.name, node)


def _call(it: Interpreter, node: n.Call) -> Value:
    table, callee = it.expressions, node.callee
    call = Invocation(table[type(callee)](it, callee), [], {}, node)
    call.nodes = node.arguments
    for argument in node.arguments:
        if type(argument) is n.Pair:
            call.keywords[argument.key] = it.evaluate(argument.value)
        elif type(argument) is n.Spread:
            _spread_into(call, it.evaluate(argument.value))
        elif call.spread is None:
            call.args.append(table[type(argument)](it, argument))
        else:
            call.spread = either(call.spread, it.evaluate(argument))
    if call.keywords and call.nodes:
        call.nodes = call.nodes[: len(call.args)]
    return it.apply(call)


def _spread_into(call: Invocation, value: Value) -> None:
    if type(value) is Collection and value.is_as_written and call.spread is None:
        call.args += value.items
        call.keywords |= value.entries
        call.nodes = ()
    else:
        call.spread = item_of(value, *([call.spread] if call.spread else []))
        call.nodes = call.nodes[: len(call.args)]


def _operation(it: Interpreter, node: n.Operation) -> Value:
    operator = node.operator
    if operator in CHOOSING:
        return _choice(it, node)
    operands = [it.evaluate(operand) for operand in node.operands]
    if operator is Operator.UPDATE:  # `items += [x]` changes the list in place
        it.escape_all(operands, origin_of(operands))
    elif operator is Operator.DELETE:
        holders = [target.base for target in node.operands if isinstance(target, n.Member | n.Index)]
        it.escape_all(map(it.evaluate, holders), DEPENDENCY)
    if operator in _LOGICAL:
        return Computed(operator, operands, origin_of(operands), node)
    origin = origin_of(operands) | DEPENDENCY
    if origin & MAYBE_PRODUCT and it.semantics.operators_are_calls:
        it.escape_all([operand for operand in operands if type(operand) in (Collection, Closure)], origin)
    return Computed(operator, operands, origin, node)


def _choice(it: Interpreter, node: n.Operation) -> Value:
    operands = [it.evaluate(operand) for operand in node.operands[:1]]
    it.at.uncertainty += 1
    try:
        operands += map(it.evaluate, node.operands[1:])
    finally:
        it.at.uncertainty -= 1
    if node.operator is Operator.CONDITIONAL:
        return Computed(Operator.EITHER, operands[1:], origin_of(operands), node)
    return Computed(node.operator, operands, origin_of(operands), node)


def _sequence(it: Interpreter, node: n.Sequence) -> Value:
    made, table = Collection(node.container, [], {}, WRITTEN), it.expressions
    for written in node.items:
        if type(written) is n.Spread:
            value: Value = item_of(it.evaluate(written.value), origin=DEPENDENCY)
            made.complete = False
        else:
            value = table[type(written)](it, written)
        made.items.append(value)
        made.origin |= value.origin
    return made


def mapping(it: Interpreter, node: n.Mapping) -> Collection:
    made, table = Collection(Container.MAP, [], {}, WRITTEN), it.expressions
    for entry in node.entries:
        value = table[type(entry.value)](it, entry.value)
        made.origin |= value.origin
        if type(entry) is n.Pair and entry.key:
            if type(value) is Closure and it.semantics.receiver_name and value.function.receiver is not Receiver.NONE:
                value.receiver = made
                made.touched = True  # a method may change its own object
            made.entries[entry.key] = value
        elif type(entry) is n.Spread and type(value) is Collection and value.is_as_written:
            made.entries |= value.entries
        else:
            made.items += [value, *map(it.evaluate, entry.children()[1:])]
            made.origin |= origin_of(made.items)
            made.complete, made.touched = False, True
    return made


def _function(it: Interpreter, node: n.Function) -> Value:
    closure = Closure(node, it.scope)
    if node.decorators and (wrappers := [one for one in node.decorators if not _is_transparent(it, one)]):
        closure.wrapped = True
        closure.origin |= classes.decorate(it, closure, wrappers)
    return closure


def _is_transparent(it: Interpreter, decorator: Node) -> bool:
    """The product may have a decorator of its own with a well-known name, or pass one on."""
    if not it.semantics.is_transparent(decorator):
        return False
    module = it.scope.module
    binding = module.bindings.get(name_of(decorator))
    source = it.repository.locate(module, binding.specifier) if isinstance(binding, Imported) else None
    if isinstance(source, Located) and not is_support_path(source.path):
        return False
    found = it.repository.follow(module, dotted(decorator))
    return not (isinstance(found, Definition) and found.module and not found.module.is_support)


def _yield(it: Interpreter, node: n.Yield) -> Value:
    value = it.evaluate(node.value) if node.value else NOTHING
    if it.at.frames:
        it.at.frames[-1].yielded.append(value)
    return value.value if type(value) is Promise else computed(Operator.OTHER, value, origin=DEPENDENCY)


def _comprehension(it: Interpreter, node: n.Comprehension) -> Value:
    saved, at = it.scope, it.at
    at.loops += 1
    at.uncertainty += 1
    it.scope = saved.inner(at.uncertainty, is_block=True)
    try:
        sources = []
        for clause in node.clauses:
            sources.append(it.evaluate(clause.source if type(clause) is n.Loop else clause))
            if type(clause) is n.Loop:
                it.bind(clause.target, item_of(sources[-1]), Binding.BLOCK)
        each = it.evaluate(node.result)
        made = computed(Operator.OTHER, each, *sources, origin=DEPENDENCY)
    finally:
        it.scope = saved
        at.loops -= 1
        at.uncertainty -= 1
    gives_answers = (
        (type(each) is Computed and is_boolean(each)) or each.sort is Sort.ANSWER or is_a(it, each, Kind.ANSWER)
    )
    made.sort = Sort.GENERATOR if node.is_lazy else Sort.ANSWERS if gives_answers and not sources[1:] else None
    return made


def _is_a_local(it: Interpreter, name: str) -> bool:
    holder = it.scope.holder(name)
    return holder is not None and holder.function is not None


def assignment(it: Interpreter, node: n.Assign) -> Value:
    target, written = node.target, node.value
    if written is None:  # `let x;` makes a variable, and `x: int` does not
        if it.semantics.has_block_scope:
            it.bind(target, NOTHING, node.binding)
        return NOTHING
    value = it.expressions[type(written)](it, written)
    if type(value) is Result:
        # Other code may set a global anew, and a copy is then what puts it back.
        if type(written) is n.Name and type(target) is n.Name and _is_a_local(it, written.name):
            it.seen.aliases.add(frozenset((target.name, written.name)))
    elif type(value) is Closure or type(value) is Mock:
        name_if_unnamed(value, last_name(target))
    it.tables.patterns[type(target)](it, target, value, node.binding)
    return value


def _parts(it: Interpreter, node: Node) -> Value:
    values = [it.evaluate(part) for part in node.children() if type(part) is not n.Nothing]
    return computed(Operator.OTHER, *values, origin=DEPENDENCY if values else WRITTEN)


def unknown(it: Interpreter, node: Node) -> Value:
    """Syntax that the front end did not lower, or that this language gives no meaning where it stands."""
    it.gap(GapKind.SYNTAX, node.label if isinstance(node, n.Opaque) else type(node).__name__.lower(), node)
    return it.touch(Unknown(origin=UNKNOWN))


EXPRESSIONS: Mapping[type[Node], Evaluate] = {
    n.Name: read,
    n.Literal: lambda it, node: Literal(node.value),
    n.Member: _member,
    n.Index: lambda it, node: item(it, it.evaluate(node.base), it.evaluate(node.key), node),
    n.Call: _call,
    n.Operation: _operation,
    n.Sequence: _sequence,
    n.Mapping: mapping,
    n.Function: _function,
    n.Class: classes.define,
    n.Await: lambda it, node: settled(it.evaluate(node.value)),
    n.Yield: _yield,
    n.Comprehension: _comprehension,
    n.Assign: assignment,
    n.Cast: lambda it, node: it.evaluate(node.value),
    **dict.fromkeys((n.Opaque, n.Nothing, n.Pair, n.Spread), _parts),
}
