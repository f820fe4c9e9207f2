"""Which lines an edit changed, as opposed to those that it only formatted or moved."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from tree_sitter import Node

from scoring.facts.project import Project
from scoring.proof.breaks import grammar as g
from scoring.repository.modules import Module

_LAYOUT = re.compile(rb"\s|;\s*$")
_PIECES = ("statement", "definition", "declaration", "clause", "pair")
_TEXTS = ("string_content", "string_fragment", "escape_sequence")
# The shape of the tree says all that these do.
_PUNCTUATION = ("(", ")", "{", "}", ",", ";", '"', "'", "string_end")
_GROUPS = (*g.BLOCKS, "parenthesized_expression", "formal_parameters", "required_parameter", "argument_list")
_SPELT_OTHERWISE = {
    **dict.fromkeys(("expression_list", "pattern_list", "tuple_pattern"), "tuple"),
    "concatenated_string": "string",
}


@dataclass(eq=False)
class _Piece:
    """A statement or an entry of a mapping, less those inside it."""

    shape: list[str] = field(default_factory=list)
    lines: set[int] = field(default_factory=set)


def changed_lines(project: Project, path: str, before: bytes, after: bytes) -> set[int]:
    """Those whose text differs, unless the code on them parses as it did."""
    old, new = ([line.strip() for line in data.split(b"\n")] for data in (before, after))
    old_pieces = _pieces_by_line(project, path, before)
    new_pieces = _pieces_by_line(project, path, after) if old_pieces else {}
    found = set[int]()
    for kind, old_start, old_end, start, end in SequenceMatcher(None, old, new, len(new) > 3000).get_opcodes():
        lines = set(range(start + 1, end + 1) if kind != "equal" else ())
        if lines and new_pieces:
            # With a line on either side, since a bracket on a line of its own belongs to what stood there.
            was, now = _shapes(old_pieces, range(old_start, old_end + 2)), _shapes(new_pieces, range(start, end + 2))
            gained = Counter(now.values()) - Counter(was.values())
            lines &= {line for piece, shape in now.items() if shape in gained for line in piece.lines}
        found |= lines
    return found


def _shapes(pieces: Mapping[int, list[_Piece]], lines: range) -> dict[_Piece, str]:
    return {piece: "".join(piece.shape) for piece in {one for line in lines for one in pieces.get(line, ())}}


def _pieces_by_line(project: Project, path: str, data: bytes) -> dict[int, list[_Piece]]:
    """Empty for code that cannot be read."""
    module = project.parse(path, data) if g.dialect_of(path) else None
    found = defaultdict[int, list[_Piece]](list)
    if isinstance(module, Module) and not module.parsed.errors:
        for piece in _pieces(module.parsed.tree.root_node):
            for line in piece.lines:
                found[line].append(piece)
    return found


def _pieces(root: Node) -> list[_Piece]:
    found = [_Piece()]
    stack: list[tuple[Node | None, _Piece]] = [(child, found[0]) for child in _inside(root)]
    while stack:
        node, piece = stack.pop()
        if node is None:
            piece.shape.append("\0)")
        elif node.child_count == 0 or node.type in _TEXTS:
            piece.lines.update(range(node.start_point.row + 1, node.end_point.row + 2))
            piece.shape.append(_spelling(node))
        else:
            if node.type.endswith(_PIECES):
                piece.shape.append("\0;")
                found.append(piece := _Piece())
            if node.type not in _GROUPS and (node.parent or node).type != "concatenated_string":
                piece.shape.append(f"\0({_SPELT_OTHERWISE.get(node.type, node.type)} ")
                stack.append((None, piece))
            stack += [(child, piece) for child in _inside(node)]
    return found


def _inside(node: Node) -> list[Node]:
    return [child for child in reversed(node.children) if not child.is_extra]


def _spelling(token: Node) -> str:
    if token.type in _TEXTS:
        return re.sub(r"""\\(["'])""", r"\1", g.text(token))
    if token.type == "string_start":
        return re.sub("[^br]", "", g.text(token).lower())
    spelling = "".join(g.text(token).split()) if token.type == "jsx_text" else g.text(token)
    is_a_hole = token.type == "," and (token.prev_sibling or token).type in ("[", ",")
    return "" if token.type in _PUNCTUATION and not is_a_hole else f"\0{spelling}\0"


def _without_layout(data: bytes) -> list[bytes]:
    return [_LAYOUT.sub(b"", line).replace(b"'", b'"') for line in data.split(b"\n")]


def old_lines(versions: Iterable[tuple[bytes, bytes]]) -> set[bytes]:
    """Those of which these files had as many before as after. Where one has changed, it was only moved."""
    before, after = Counter[bytes](), Counter[bytes]()
    for old, new in versions:
        before.update(_without_layout(old))
        after.update(_without_layout(new))
    return {line for line in before if before[line] >= after[line]}


def was_moved(lines: Iterable[str], old: Container[bytes]) -> bool:
    return all(line in old for line in _without_layout("\n".join(lines).encode()) if re.search(rb"\w", line))
