"""Product code that only keeps a value, or hands it on, with no logic in between."""

import re
from collections import Counter
from dataclasses import field

from scoring.common.classes import record
from scoring.repository.code import own_path
from scoring.repository.modules import Definition, Module
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import dotted, keywords_of, name_of, pointee, walk

_LOGS = re.compile(r"(^|\.)_?(log|logger|logging|console)\.", re.I)


@record
class Storage:
    stores: dict[str, str] = field(default_factory=dict)  # parameter: the field that gets it, untouched
    only_stores: bool = False
    returns_field: str | None = None


def storage(definition: Definition) -> Storage:
    function, module = definition.node, definition.module
    if type(function) is not n.Function or module is None or _may_be_another_overload(definition, function):
        return Storage()
    # The decorator that makes an accessor of it changes nothing else.
    is_accessor = function.receiver is n.Receiver.GETTER or definition.name.startswith(n.SETTER)
    if len(function.decorators) > is_accessor:
        return Storage()
    body = [node for node in function.body if not (type(node) is n.Call and _LOGS.search(dotted(node)))]
    if len(body) == 1 and type(body[0]) is n.Return and body[0].value:
        return Storage(returns_field=_field(body[0].value, module))
    stores = _stores(body, module)
    return Storage(stores, only_stores=len(stores) == len(body))


def fields_filled(definition: Definition | None) -> dict[str, str]:
    """For a function that only gives `Made(field=parameter)`: each parameter with the field that gets it, untouched."""
    body = definition.node.body if definition and type(definition.node) is n.Function else []
    made = pointee(body[0].value) if len(body) == 1 and type(body[0]) is n.Return and body[0].value else None
    given = keywords_of(made) if type(made) is n.Call else {}
    uses = Counter(map(name_of, walk(*given.values())))
    return {name_of(value): name for name, value in given.items() if name_of(value) and uses[name_of(value)] == 1}


def _may_be_another_overload(definition: Definition, function: n.Function) -> bool:
    """Calls tell them apart only by the number of their arguments."""
    last = definition.owner.members.get(definition.name, definition).node if definition.owner else function
    others = last.overloads if type(last) is n.Function else ()
    return any(one is not function and len(one.parameters) == len(function.parameters) for one in others)


def _stores(body: list[Node], module: Module) -> dict[str, str]:
    uses = Counter(name_of(part) or f"self.{_field(part, module)}" for part in walk(*body))
    pairs = [(name_of(node.value), _field(node.target, module)) for node in body if type(node) is n.Assign]
    return {given: name for given, name in pairs if given and name and uses[given] == uses[f"self.{name}"] == 1}


def _field(node: Node, module: Module) -> str | None:
    return node.name if type(node) is n.Member and own_path(node, module) == f"self.{node.name}" else None
