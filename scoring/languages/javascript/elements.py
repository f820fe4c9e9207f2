"""JSX. Rendering an element is a call of its component."""

from scoring.facts.events import Effect
from scoring.facts.origin import AS_DATA, DEPENDENCY, HELPER
from scoring.facts.values import Collection, Mock, Result, Value, origin_of
from scoring.syntax import nodes as n
from scoring.tracing.calls import foreign
from scoring.tracing.expressions import mapping
from scoring.tracing.functions import call_back
from scoring.tracing.interpreter import Interpreter, Meaning
from scoring.tracing.mocks import call_mock
from scoring.tracing.state import Mode
from scoring.tracing.values import Closure, Invocation, LocalClass, item_of

_RENDERS = Meaning(effect=Effect.RENDER)


def render(it: Interpreter, node: n.Element) -> Value:
    tag, props = it.evaluate(node.tag), mapping(it, node.props)
    content = list(map(it.evaluate, node.content))
    if type(tag) is Result and (wrapped := _wrapped_function(tag)):  # `memo(forwardRef(() => ...))`
        component = wrapped.bound_to(wrapped.receiver)
        component.origin |= tag.origin
        return _follow(it, component, props, content)
    if type(tag) is Closure:
        return _follow(it, tag, props, content)
    call = Invocation(tag, content + props.items, props.entries, node)
    if type(tag) is Mock:
        return call_mock(it, call)
    if type(tag) is LocalClass:
        it.escape(tag, DEPENDENCY)
    return foreign(it, call, trusted=True, meaning=_RENDERS)


def _follow(it: Interpreter, component: Closure, props: Collection, content: list[Value]) -> Value:
    if content:
        props.entries["children"] = Collection(n.Container.LIST, content, {}, origin_of(content))
    origin, key = component.origin | it.escape(props, DEPENDENCY), (component.function, component.scope)
    if it.mode is not Mode.LOADING and key not in it.seen.escaped:
        it.seen.escaped.add(key)
        origin |= call_back(it, component, item_of(props), [props]).origin
    if component.scope.module is not it.module:
        it.log.origin |= HELPER
        origin |= HELPER
    return Result(
        component, content, props.entries, (origin | props.origin | origin_of(content) | DEPENDENCY) & AS_DATA
    )


def _wrapped_function(made: Result) -> Closure | None:
    given = made.args[0] if made.args and made.package is not None else None
    return _wrapped_function(given) if type(given) is Result else given if type(given) is Closure else None
