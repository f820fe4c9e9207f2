"""The function around a break."""

from dataclasses import dataclass

from tree_sitter import Node

from scoring.proof.breaks import grammar as g

_BRANCHES = ("if_statement", "elif_clause", "while_statement", "for_statement", "for_in_statement", *g.TERNARIES)
_ENTRY_POINTS = ("__init__", "__post_init__", "__call__")


@dataclass(frozen=True)
class Unit:
    """A function, a class, or the top of a file."""

    file: str
    line: int = 0
    names: tuple[str, ...] = ()  # from the outside in
    branches: int = 0
    is_private: bool = False

    def at(self, node: Node) -> "Unit":
        """The one that this node of it begins, or else itself."""
        if node.type not in (*g.FUNCTIONS, *g.CLASSES) or not (name := g.name_of(node)):
            return self
        branches = sum(part.type in _BRANCHES for part in g.walk(node)) if node.type in g.FUNCTIONS else 0
        is_private = self.is_private or _is_marked_private(node) or (not self.names and _is_not_exported(node))
        return Unit(self.file, node.start_point.row + 1, (*self.names, name), branches, is_private)


def _is_marked_private(definition: Node) -> bool:
    name, marks = g.name_of(definition), (one for one in g.parts(definition) if one.type == "accessibility_modifier")
    return (name.startswith(("_", "#")) and name not in _ENTRY_POINTS) or any(g.text(one) != "public" for one in marks)


def _is_not_exported(definition: Node) -> bool:
    """By a module that exports other things."""
    *_, statement, program = definition, *g.ancestors(definition)
    if not statement.type.endswith("declaration"):
        return False
    names = {g.text(g.field(one, "name")) for one in (statement, *g.parts(statement))}
    exports = [one for one in g.parts(program) if one.type == "export_statement"]
    listed = (part for one in exports if g.field(one, "declaration") is None for part in g.walk(one))
    return bool(exports) and names.isdisjoint(g.text(part) for part in listed if "identifier" in part.type)
