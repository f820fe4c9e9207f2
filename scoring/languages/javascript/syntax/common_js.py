"""`require` and `module.exports`, as the imports and exports that they stand for."""

from collections.abc import Iterator

from scoring.syntax import nodes as n
from scoring.syntax.nodes import Binding, Node
from scoring.syntax.queries import bound_names, dotted, name_of, string_in, uncast


def as_export(node: Node) -> Node:
    """For `exports.x = ...` and `module.exports = ...`."""
    if type(node) is n.Assign and type(node.target) is n.Member:
        head, *rest = dotted(node.target).removeprefix("module.").split(".")
        if head == "exports" and len(rest) <= 1:
            return _export(n.EXPORT + rest[0] if rest else n.WHOLE_EXPORT, node.value, node)
    return node


def declared_by(node: Node) -> Iterator[Node]:
    """What a top-level statement imports and declares."""
    if type(node) is not n.Assign:
        required = _required(node)
        yield node if required is None else n.Import(node.start, node.end, required[0], ())
    elif node.value is not None and (required := _required(node.value)):
        yield from _import(node, *required)
    else:
        yield node
        exported = node.value and uncast(node.value)
        if name_of(node.target) == n.WHOLE_EXPORT and type(exported) is n.Mapping:
            yield from _exported_entries(exported)


def _export(name: str, value: Node | None, at: Node) -> n.Assign:
    return n.Assign(at.start, at.end, Binding.BLOCK, n.Name(at.start, at.end, name), value)


def _required(node: Node) -> tuple[str, str] | None:
    """The module and the name of `require("x")` or `require("x").name`."""
    node, name = uncast(node), n.EVERYTHING
    if type(node) is n.Member:
        name = node.name
        node = node.base
    if type(node) is n.Call and len(node.arguments) == 1 and name_of(node.callee) == "require":
        specifier = string_in(node.arguments[0])
        return None if specifier is None else (specifier, name)
    return None


def _import(node: n.Assign, specifier: str, name: str) -> list[Node]:
    target, is_whole = node.target, name == n.EVERYTHING
    if type(target) is n.Name:
        names = [(name, target.name)]
        if is_whole and target.name == n.WHOLE_EXPORT:
            names.append((n.EVERYTHING, n.EVERYTHING))
    elif is_whole and type(target) is n.Mapping:
        names = [
            (entry.key if type(entry) is n.Pair else n.EVERYTHING, local)
            for entry in target.entries
            for local in bound_names(entry)
        ]
    else:
        return [n.Import(node.start, node.end, specifier, ((name, ""),)), node]
    return [n.Import(node.start, node.end, specifier, tuple(names))]


def _exported_entries(exported: n.Mapping) -> Iterator[Node]:
    for entry in exported.entries:
        if type(entry) is n.Pair:
            yield from declared_by(_export(n.EXPORT + entry.key, entry.value, entry))
        elif required := _required(entry.value):
            yield n.Import(entry.start, entry.end, required[0], ((n.EVERYTHING, n.EVERYTHING),))
