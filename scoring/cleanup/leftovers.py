"""The helpers and imports that only deleted code used. What was unused before is left as it was."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from scoring.cleanup import cuts
from scoring.cleanup.outside import Outside
from scoring.facts.site import Site
from scoring.report import Edit
from scoring.repository.modules import Module
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import arguments_of, bound_names, holds, name_of, walk

_WORD = re.compile(r"[\w$]+")
_NAMES_IN_A_STRING = re.compile(r"[\w.]+([\[\],|]+ ?[\w.]*| \| [\w.]+)*")  # as `db` or `list[Order] | None`
_MEMBER_NAMES = ("property_identifier", "field_identifier")
_FOR_A_TOOL = re.compile(r"@|type:")  # a comment that a type checker or a compiler reads
_WANTED_UNUSED = re.compile(r"noqa|unused|eslint-disable")


class Uses:
    """Where each name stands in a file."""

    def __init__(self, module: Module) -> None:
        self._sure, self._possible = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
        self._module, self._qualifying = module, defaultdict[str, list[int]](list)
        source, tidying, previous = module.source, module.language.tidying, ""
        for token in module.parsed.tokens(0, len(source.data)):
            text = source.text(token.start_byte, token.end_byte)
            if "identifier" in token.type and token.type not in _MEMBER_NAMES and previous != ".":
                self._sure[text].append(token.start_byte)
                if source.data.startswith(b".", token.end_byte):
                    self._qualifying[text].append(token.start_byte)
            elif tidying.strings_name_things and "string" in token.type and _NAMES_IN_A_STRING.fullmatch(text):
                self._may_name(text, token.start_byte)
            previous = text
        for offset, text in () if tidying.rejects_unused else module.parsed.comments(0, len(source.data)):
            self._may_name(text if _FOR_A_TOOL.search(text) else "", offset)
        kinds = _kinds_of_syntax(module) if tidying.implied_uses else set()
        self._implied = {name for name, kind in tidying.implied_uses if kind in kinds}

    def _may_name(self, text: str, offset: int) -> None:
        for word in _WORD.findall(text):
            self._possible[word].append(offset)

    def is_used(self, name: str, binders: Sequence[Node]) -> bool:
        return name in self._implied or _any_outside(self._sure[name], binders)

    def may_be_used(self, name: str, binders: Sequence[Node]) -> bool:
        return self.is_used(name, binders) or _any_outside(self._possible[name], binders)

    def qualifies(self, package: str) -> bool:
        """Exactly, for where an import that is kept in doubt does not compile either."""
        hidden = [*_scopes_of(package, self._module), *((one.start, one.end) for one in self._module.imports)]
        return any(all(not start <= at < end for start, end in hidden) for at in self._qualifying[package])


def _any_outside(offsets: Sequence[int], nodes: Sequence[Node]) -> bool:
    return any(all(not node.start <= at < node.end for node in nodes) for at in offsets)


def _scopes_of(name: str, module: Module) -> Iterator[tuple[int, int]]:
    """The spans in which a local variable has this name."""
    for node in walk(*module.parsed.statements):
        if type(node) is n.Function and name in bound_names(*node.parameters):
            yield node.code.body.start, node.end
        elif type(node) is n.Loop and name in bound_names(node.target):
            yield node.body.start, node.end
        for each in node.statements if type(node) is n.Block else ():
            if type(each) is n.Assign and each.binding is not n.Binding.EXISTING and name in bound_names(each.target):
                yield each.end, node.end


def _kinds_of_syntax(module: Module) -> set[str]:
    kinds, stack = set(), [module.parsed.tree.root_node]
    while stack:
        node = stack.pop()
        kinds.add(node.type)
        stack += node.named_children
    return kinds


def used_names(module: Module) -> set[str]:
    """The imports and helpers that the file uses."""
    uses = Uses(module)
    imported = {local for one in module.imports for _, local in one.names}
    helpers = _helpers(module.parsed.statements)
    return {name for name in imported if uses.is_used(name, module.imports)} | {
        name for name, statement in helpers if uses.may_be_used(name, [statement])
    }


def unused_helpers(module: Module, names: Collection[str], tests: Sequence[Site], outside: Outside) -> list[Edit]:
    uses, starts = Uses(module), sorted(test.node.start for test in tests if test.module is module)
    entry_points = re.compile(module.language.tidying.entry_points or "(?!)")
    unused = [
        Site(module, statement)
        for name, statement in _helpers(module.parsed.statements, {test.node for test in tests})
        if name in names
        and not uses.may_be_used(name, [statement])
        and bisect_left(starts, statement.start) == bisect_left(starts, statement.end)
        and not entry_points.fullmatch(name)
        and not outside.needs(name)
    ]
    return list(dict.fromkeys(filter(None, cuts.of_statements(unused))))


def _helpers(statements: Sequence[Node], tests: Collection[Node] = ()) -> Iterator[tuple[str, Node]]:
    """Declarations of a file or a suite whose making can have no effect."""
    starts = Counter(statement.start for statement in statements)
    for statement in statements:
        if type(statement) is n.Assign and statement.binding is not n.Binding.EXISTING:
            value, is_shared = statement.value, starts[statement.start] > 1
            if isinstance(value, n.Function | n.Class):
                is_inert = not value.decorators
            else:
                is_inert = value is None or not holds(value, n.Call, n.Await, n.Unlowered)
            if is_inert and not is_shared and name_of(statement.target):
                yield name_of(statement.target), statement
        elif statement not in tests:
            for block in arguments_of(statement):
                yield from _helpers(block.body if type(block) is n.Function else (), tests)


def unused_imports(module: Module, names: Collection[str], outside: Outside) -> list[str]:
    uses = Uses(module)
    imported = [(local, one) for one in module.imports for _, local in one.names if local in names]
    if module.language.tidying.rejects_unused:
        return [local for local, _ in imported if not uses.qualifies(local)]
    return [
        local
        for local, one in imported
        if not uses.may_be_used(local, module.imports)
        and not outside.takes_import(local)
        and not _WANTED_UNUSED.search(_lines_of(Site(module, one)))
    ]


def _lines_of(site: Site) -> str:
    return "\n".join(map(site.module.source.line, range(site.line, site.end_line + 1)))


def without_import(module: Module, local: str, specifier: str | None = None) -> Edit | None:
    """None for one under a condition, which may be there to see whether it can be imported."""
    binders = (one for one in module.imports if specifier in (None, one.module))
    binder = next(one for one in binders if any(name == local for _, name in one.names))
    if _is_under_a_condition(module, binder):
        return None
    span, root = (binder.start, binder.end), module.parsed.tree.root_node
    if sum(len(one.names) or 1 for one in module.imports if one.start == binder.start) == 1:
        whole = root.descendant_for_byte_range(*span)
        is_plain = all(
            each.start != binder.start or each is binder or _only_imports(module, each)
            for each in module.parsed.statements
        )
        return cuts.of_item(module, whole) if whole and is_plain else None
    tokens = [
        each for each in module.parsed.tokens(*span) if module.source.text(each.start_byte, each.end_byte) == local
    ]
    return cuts.of_item(module, tokens[-1], within=span) if tokens else None


def _is_under_a_condition(module: Module, node: Node) -> bool:
    guards = (each for each in module.parsed.statements if isinstance(each, n.If | n.Try | n.With))
    return any(each.start <= node.start < each.end for each in guards)


def _only_imports(module: Module, statement: Node) -> bool:
    """Not so `const a = require("a"), b = 1`."""
    parts = statement.statements if type(statement) is n.Block else module.language.declared_by(statement)
    return all(type(part) is n.Import for part in parts)
