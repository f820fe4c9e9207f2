"""React's hooks and components that only hold a value or hand it on."""

from scoring.repository.modules import Definition
from scoring.syntax import nodes as n
from scoring.syntax.queries import bound_names, dotted, name_of, walk


def bare_states(hook: Definition) -> dict[str, str]:
    """Each `useState` setter that a hook returns as it is, with its state."""
    body = hook.node.body if type(hook.node) is n.Function else []
    returned = [entry for node in body if type(node) is n.Return and node.value for entry in node.value.children()]
    plain = {entry.key for entry in returned if type(entry) is n.Pair and name_of(entry.value) == entry.key}
    declared = [
        node for node in body if type(node) is n.Assign and node.value and dotted(node.value).endswith("useState")
    ]
    pairs = [list(bound_names(node.target)) for node in declared]
    return {pair[1]: pair[0] for pair in pairs if len(pair) == 2 and plain.issuperset(pair)}


def handed_down(component: Definition) -> dict[str, dict[str, str]]:
    """For each child that a component always renders, its props that are the component's own, by dotted name."""
    functions = (node for node in walk(component.node) if type(node) is n.Function) if component.node else iter(())
    function = next(functions, None)
    returns = [node for node in walk(function, into_functions=False) if type(node) is n.Return] if function else []
    if function is None or len(returns) != 1 or returns[0] not in function.body:
        return {}
    children, elements = {}, list(returns[0].values)
    for element in elements:
        if type(element) is n.Element:
            elements += element.content
            children[dotted(element.tag)] = _passed_on(element, function)
    return children


def _passed_on(element: n.Element, component: n.Function) -> dict[str, str]:
    own, whole = set(bound_names(*component.parameters)), name_of(next(iter(component.parameters), None))
    named = [prop for prop in element.props.entries if isinstance(prop.value, n.Name | n.Member)]
    paths = {prop.key if type(prop) is n.Pair else n.EVERYTHING: dotted(prop.value) for prop in named}
    return {prop: path.removeprefix(f"{whole}.") for prop, path in paths.items() if path.partition(".")[0] in own}
