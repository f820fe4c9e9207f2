"""The members that a record or Lombok gives a class, written out."""

from collections.abc import Callable

from scoring.languages.java.syntax.expressions import CONSTRUCTOR, THIS
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Binding, Node, Receiver
from scoring.syntax.queries import dotted, name_of


def name_the_receiver(statement: Node, parameters: list[Node], is_field: Callable[[str], bool]) -> None:
    """In `return total;` and `total = given;`, so that they are known for accessors."""
    held = statement.value if type(statement) is n.Return else statement.target if type(statement) is n.Assign else None
    if type(held) is not n.Name or held.name in map(name_of, parameters) or not is_field(held.name):
        return
    if type(statement) is n.Return:
        statement.values = [_own(held)]
    elif type(statement) is n.Assign and statement.binding is Binding.EXISTING:
        statement.target = _own(held)


def _own(field: Node) -> n.Member:
    return n.Member(field.start, field.end, n.Name(field.start, field.start, THIS), name_of(field))


def _method(name: str, at: Node, parameters: list[Node], body: list[Node], returns: str | None = None) -> Node:
    start, end = at.start, at.end
    function = n.Function(start, end, name, lambda: n.Code(parameters, n.Block(start, end, body)))
    function.receiver, function.returns = Receiver.OWNER, (returns or "",)
    return n.Assign(start, end, Binding.BLOCK, n.Name(start, end, name), function)


def _getter(name: str, field: n.Assign) -> Node:
    return _method(name, field, [], [n.Return(field.start, field.end, [_own(field.target)])], field.annotation)


def _storing(name: str, fields: list[n.Assign]) -> Node:
    given: list[Node] = [n.Name(one.start, one.end, name_of(one.target)) for one in fields]
    return _method(
        name, fields[0], given, [n.Assign(one.start, one.end, Binding.EXISTING, _own(one), one) for one in given]
    )


def _equals(at: Node) -> Node:
    other = n.Name(at.start, at.end, "other")
    return _method("equals", at, [other], [n.Return(at.start, at.end, [n.Opaque(at.start, at.end, "equals", [other])])])


def _undeclared(made: list[Node], members: list[Node]) -> list[Node]:
    declared = {one.value.name for one in members if type(one) is n.Assign and type(one.value) is n.Function}
    return [one for one in made if type(one) is n.Assign and name_of(one.target) not in declared]


def of_record(fields: list[n.Assign], members: list[Node]) -> list[Node]:
    made = [_getter(name_of(field.target), field) for field in fields]
    return _undeclared([*made, _storing(CONSTRUCTOR, fields), _equals(fields[0])], members) if fields else []


def by_lombok(data: bytes, annotations: list[Node], members: list[Node]) -> list[Node]:
    marks = {dotted(one) for one in annotations}
    fields = [one for one in members if type(one) is n.Assign and one.binding is Binding.FIELD]
    made = [_equals(fields[0])] if fields and marks & {"Data", "Value", "EqualsAndHashCode"} else []
    for field in fields:
        name, text = name_of(field.target), data[field.start : field.end]
        capital = name[:1].upper() + name[1:]
        if marks & {"Data", "Value", "Getter"} or b"@Getter" in text:
            made.append(_getter(("is" if field.annotation == "boolean" else "get") + capital, field))
        if (marks & {"Data", "Setter"} or b"@Setter" in text) and b"@NonNull" not in text:
            made.append(_storing(f"set{capital}", [field]))
    if fields and marks & {"AllArgsConstructor", "Builder"}:
        made.append(_storing(CONSTRUCTOR, fields))
    return _undeclared(made, members)
