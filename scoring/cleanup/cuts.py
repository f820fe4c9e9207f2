"""Edits that take a piece of code out whole: a statement with its comments, or an item of a list with its comma."""

from collections.abc import Sequence
from dataclasses import replace

from tree_sitter import Node as Syntax

from scoring.facts.site import Site
from scoring.report import Edit
from scoring.repository.modules import Module
from scoring.verdicts.removal import removals


def of_statements(statements: Sequence[Site]) -> list[Edit | None]:
    """To be applied together. A block that they empty gets its filler once."""
    edits = [edit and _with_comments(statements[0].module, edit) for edit in removals(statements)]
    previous: Edit | None = None
    for index, edit in sorted(enumerate(edits), key=lambda entry: entry[1].start_line if entry[1] else 0):
        if edit and previous and edit.lines and edit.lines == previous.lines:
            between = map(statements[0].module.source.line, range(previous.end_line + 1, edit.start_line))
            if all(
                not line.strip() or line.startswith(edit.lines[0].removesuffix(edit.lines[0].lstrip()))
                for line in between
            ):
                edits[index] = replace(edit, lines=())
        previous = edit
    return edits


def _with_comments(module: Module, edit: Edit) -> Edit:
    first, last, depth = edit.start_line, edit.end_line, _depth(module, edit.start_line)
    while (comment := _comment_on(module, first - 1)) and _depth(module, comment.start) <= depth:
        first = comment.start
    # Where indentation ends a block, deeper comments below the last statement are still inside it.
    while module.language.empty_block and _comment_on(module, last + 1) and _depth(module, last + 1) > depth:
        last += 1
    return replace(edit, start_line=first if first > 1 else edit.start_line, end_line=last)  # the file's own heading


def _depth(module: Module, line: int) -> int:
    text = module.source.line(line)
    return len(text) - len(text.lstrip())


def _comment_on(module: Module, line: int) -> range | None:
    """The lines of a comment that has this one, and its first, to itself."""
    source = module.source
    if not source.line(line).strip():
        return None
    offset = source.start_of(line) + _depth(module, line)
    syntax: Syntax | None = module.parsed.tree.root_node.descendant_for_byte_range(offset, offset + 1)
    if syntax is None or not syntax.type.endswith("comment"):
        return None
    first = source.line_of(syntax.start_byte)
    around = (
        source.data[source.start_of(first) : syntax.start_byte]
        + source.data[syntax.end_byte : source.start_of(line + 1)]
    )
    return None if around.strip() else range(first, line + 1)


def of_item(module: Module, syntax: Syntax, within: tuple[int, int] | None = None) -> Edit | None:
    """With whatever holds nothing else. `within` is the span of the statement whose other items stay."""
    while syntax.parent is not None:
        siblings = [each for each in syntax.parent.children if not each.is_extra]
        is_alone = sum(each.is_named for each in siblings) == 1
        if not is_alone and (span := _with_comma(syntax, siblings)):
            return _of_span(module, *span)
        if within is None and (not is_alone or syntax.parent.parent is None):
            return _of_span(module, syntax.start_byte, syntax.end_byte)
        if within and syntax.start_byte <= within[0] and within[1] <= syntax.end_byte:
            break
        syntax = syntax.parent
    return None


def _with_comma(item: Syntax, siblings: Sequence[Syntax]) -> tuple[int, int] | None:
    position = siblings.index(item)
    if siblings[position + 1 :] and siblings[position + 1].type == ",":
        return item.start_byte, siblings[position + 1].end_byte
    if position and siblings[position - 1].type == ",":
        comma = siblings[position - 1]
        is_bracketed = bool(siblings[position + 1 :]) and siblings[position + 1].type in (")", "}")
        # On a line of its own it leaves the comma, and with it any comment on the line above.
        return (
            item.start_byte if is_bracketed and comma.end_point.row < item.start_point.row else comma.start_byte,
            item.end_byte,
        )
    return None


def _of_span(module: Module, start: int, end: int) -> Edit:
    source = module.source
    first, last = source.line_of(start), source.line_of(end - 1)
    before, after = source.text(source.start_of(first), start), source.text(end, source.start_of(last + 1) - 1)
    after = after.lstrip(" ;") if not before.strip() else after.lstrip() if before.endswith((" ", "(", "{")) else after
    if not before.strip() and (not after or after.startswith(module.language.line_comment)):
        return Edit(first, last)
    return Edit(first, last, ((before + after).rstrip(),))
