"""What a name stands for: a variable, a declaration of some file, an import or a global."""

from scoring.facts.events import Phase, Unseen
from scoring.facts.origin import HELPER, MOCK, PRODUCT, REAL
from scoring.facts.tests import Trait
from scoring.facts.values import (
    Collection,
    External,
    Literal,
    Member,
    Namespace,
    Own,
    Result,
    Unknown,
    Value,
    ancestry,
    origin_of,
)
from scoring.report import GapKind
from scoring.repository.language import Dependency, Located
from scoring.repository.modules import Definition, Imported, Module, is_support_path
from scoring.repository.repository import Target
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Binding, Node
from scoring.syntax.queries import bound_names, name_of, walk
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.values import Closure, Instance, Scope, either, unsure

_ACTS = REAL | MOCK
_SHARES_STATE = Trait.SHARES_STATE


def read(it: Interpreter, node: n.Name) -> Value:
    name = node.name
    scope: Scope | None = it.scope
    while scope is not None and name not in scope.names:
        scope = scope.parent
    value = top_level(it, it.scope.module, name) if scope is None else scope.names[name]
    kind, origin, at = type(value), value.origin, it.at
    if kind is Literal or kind is Collection:
        it.seen.plain_reads.add((scope.function if scope else None, name))
    elif kind is Result:
        if scope is None or scope.function not in it.seen.followed:
            it.log.traits.add(_SHARES_STATE)
    elif kind is Unknown:
        note_unresolved(it, value, node)
    if at.is_self_contained and at.phase is Phase.BODY:
        at.is_self_contained = not origin & _ACTS and (
            kind in (External, Closure, Instance) or _is_local(it, scope, name)
        )
    it.log.origin |= origin
    if origin & PRODUCT:
        it.seen.product[value] = at.phase
    return value


def _is_local(it: Interpreter, scope: Scope | None, name: str) -> bool:
    """Set-up may have handed anything else to the product: a parameter, or a variable around the test."""
    functions = [frame.function for frame in it.at.frames[it.at.frames_around :]]
    if scope is None or scope.function not in functions:
        return False
    return scope.function is not functions[0] or name not in bound_names(*functions[0].parameters)


def note_unresolved(it: Interpreter, value: Value, node: Node) -> None:
    if type(value) is Unknown and value.specifier and value.specifier not in it.log.unresolved:
        gap = Unseen(GapKind.IMPORT, value.specifier, it.site(node), it.at.phase is Phase.SETUP)
        it.log.unresolved[value.specifier] = gap


def top_level(it: Interpreter, module: Module, name: str) -> Value:
    root = it.root(module)
    if name in root.names:
        return root.names[name]
    binding = module.bindings.get(name)
    if isinstance(binding, Imported):
        value = imported(it, module, binding, name)
    elif binding is not None:
        return _load(it, module, name, binding)
    elif (module.stars or module.language.packages_span_files) and (found := it.repository.lookup(module, name)):
        value = value_of(it, found, name)
    else:
        return it.semantics.global_value(it, name)
    root.names[name] = value
    return value


def imported(it: Interpreter, module: Module, binding: Imported, local: str) -> Value:
    """As the test sees it, which may be a mock."""
    if it.replaced_modules and module is it.module:
        stand_in = it.replaced_modules.get(it.repository.locate(module, binding.specifier) or binding.specifier)
        if stand_in is not None:
            return stand_in if binding.name == n.EVERYTHING else it.member(stand_in, binding.name, n.Nothing(0, 0))
    return really_imported(it, module, binding, local)


def really_imported(it: Interpreter, module: Module, binding: Imported, local: str) -> Value:
    source = it.repository.locate(module, binding.specifier)
    shown = local if binding.name in (n.EVERYTHING, n.DEFAULT_EXPORT) else binding.name
    if source is None:
        head = binding.specifier.partition(module.language.import_separator)[0]
        return Unknown(shown, specifier=head if head.strip(".") else binding.specifier)
    return value_of(it, source, shown) if binding.name == n.EVERYTHING else exported(it, source, binding.name, shown)


def exported(it: Interpreter, source: Target, name: str, shown: str) -> Value:
    target = it.repository.within(source, name)
    if target is None and (whole := _made_as_a_whole(it, source)):
        return Member(Own(whole), name, PRODUCT)
    value = value_of(it, target, shown)
    if type(value) is Own and isinstance(source, Located):
        value.reexported = value.definition.file != source.path
    elif type(value) is External and isinstance(source, Located) and not is_support_path(source.path):
        return External(value.path, value.package, value.origin | HELPER)  # passing it on is the project's promise
    return value


def _made_as_a_whole(it: Interpreter, source: Target) -> Definition | None:
    """`module.exports = build()`, whose members are the product's though no line declares them."""
    module = it.repository.module(source.path) if isinstance(source, Located) else None
    whole = module.bindings.get(n.WHOLE_EXPORT) if module and not module.is_support else None
    return whole if isinstance(whole, Definition) and type(whole.node) is n.Call else None


def value_of(it: Interpreter, target: Target, name: str) -> Value:
    if isinstance(target, Dependency):
        return External(target.path, target.package)
    if isinstance(target, Located):
        return Namespace(target.path, name, HELPER if is_support_path(target.path) else PRODUCT)
    if target is None:
        return Unknown(name)
    module = target.module
    if module is None or not (module is it.module or module.is_support):
        return Own(target)
    if target.owner is not None:
        return Unknown(name)
    is_own_key = module.bindings.get(target.name) is target
    key = target.name if is_own_key else next(key for key, binding in module.bindings.items() if binding is target)
    value = top_level(it, module, key)
    return value if module is it.module else from_helper(it, value)


def from_helper(it: Interpreter, value: Value) -> Value:
    """What another file supplies is not a literal of the test's: that file may be the very thing under test."""
    it.log.origin |= HELPER
    if type(value) is Literal:
        return unsure(value, HELPER)
    if type(value) is Collection and not value.touched:
        for part in ancestry(value):
            if type(part) is Collection:
                part.touched = True
                part.origin |= HELPER
    elif type(value) is not External and type(value) is not Own:
        value.origin |= HELPER
    return value


def _load(it: Interpreter, module: Module, name: str, definition: Definition) -> Value:
    """Evaluates one top-level declaration, the first time that it is needed."""
    root = it.root(module)
    if definition.statement is None or (module.rebound and _reads_an_earlier_binding(definition, module)):
        return Unknown(name)
    root.names[name] = Unknown(name)  # while it is evaluated
    # An alias was made when its file loaded, before any test replaced what it names.
    replaced, it.replaced = it.replaced, {} if type(definition.node) is n.Member else it.replaced
    try:
        with it.aside(root):
            it.execute(definition.statement)
    finally:
        it.replaced = replaced
    if name in module.rebound and isinstance(root.names[name], Literal | Collection):
        root.names[name] = Unknown(name)
    return root.names[name]


def _reads_an_earlier_binding(definition: Definition, module: Module) -> bool:
    """Only the last binding of each name is kept."""
    value = definition.node
    if value is None or isinstance(value, n.Function | n.Class):
        return False
    rebound = (module.bindings[name] for name in module.rebound & set(map(name_of, walk(value, into_functions=False))))
    return any(isinstance(last, Definition) and last.node and last.node.start > value.end for last in rebound)


def assign(it: Interpreter, target: n.Name, value: Value, binding: Binding) -> None:
    name, scope = target.name, it.scope
    if binding is Binding.FUNCTION:
        while scope.is_block and scope.parent:
            scope = scope.parent
        if name in scope.outer_names:
            scope = scope.holder(name) or it.root(scope.module)
    elif binding is Binding.EXISTING:
        scope = scope.holder(name) or it.root(scope.module)
    names = scope.names
    if name not in names:
        if scope is it.scope and scope.parent is not None and it.at.frames:
            names[name] = value  # a new local dies with its call, so there is nothing to undo
            return
    elif it.at.uncertainty > scope.uncertainty and binding is not Binding.BLOCK:
        value = either(names[name], value)
        if it.test is None and (decided_by := origin_of([guard.condition for guard in it.at.guards]) & REAL):
            value = unsure(value, decided_by)  # the condition is in no test's own record
    it.put(names, name, value)
