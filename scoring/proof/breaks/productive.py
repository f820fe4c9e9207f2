"""For each kind of break, the forms whose survival is mostly worth a test. The others are minor."""

import re
from collections.abc import Callable

from tree_sitter import Node

from scoring.common.words import words
from scoring.proof.breaks import grammar as g
from scoring.proof.breaks.operators import Swap, is_outward
from scoring.proof.breaks.presence import SIZE, is_empty, when_present

_SHAPE = re.compile(
    r"""\b(type|kind|tag|isinstance|typeof|instanceof|starts?[wW]ith|ends?[wW]ith|match|test|is_?(dir|file))\b"""
    r"""|["'] (not )?in |\.is(File|Directory)\(""",
)
_CLOCK = re.compile(r"(now|time|monotonic|perf_counter|new Date)\(\)|\.now\(")
_TIME = re.compile(r"\b(seconds|ms|duration|age|timeout|remaining|expir\w+)\b")
_BULK = re.compile(r"\b(attempts?|bytes?|[kmg]b|max( \w+)? size)\b")
_MEANS = re.compile(r"(self\.|this\.)?_?(client|session|conn(ection)?|db|tx|api|gh|octokit|app)|\w+\.[A-Z_]+")
_REFUSAL = re.compile(r"\b(raise|throw|[fF]alse|error)\b")
_LARGE_RECORD = 4  # fields


def _condition(swap: Swap) -> bool:
    """Not where it takes for granted that a value is there, or has the shape that the code goes on to use."""
    choice, way = swap.branch, swap.text.lower() == "true"
    if choice is None:
        return when_present(swap.node) is None
    if choice.type in g.TERNARIES:
        arms = [g.bare(part) for part in g.parts(choice) if g.bare(part) != g.bare(swap.node)]
        is_a_label = any(arm.type in g.STRINGS and len(g.text(arm)) == 2 for arm in arms)
        return when_present(swap.node) is not way and not is_a_label
    if (present := when_present(swap.node)) is not None:
        return not way and (present or _leaves(choice))
    is_chained = choice.type == "elif_clause" or (choice.parent is not None and choice.parent.type == "else_clause")
    return not way or not (
        _SHAPE.search(g.text(swap.node)) or (is_chained and not re.search("[<>]", g.text(swap.node)))
    )


def _leaves(choice: Node) -> bool:
    """As opposed to filling in a default."""
    return any(
        one.type in (*g.THROWS, "return_statement") or one.type in g.CALLS
        for one in g.walk(g.body_of(choice) or choice)
    )


def _test_around(node: Node) -> Node | None:
    tests = (g.condition_of(outer) for outer in g.ancestors(node))
    return next(
        (test for test in tests if test is not None and test.start_byte <= node.start_byte < test.end_byte), None
    )


def _is_tangled(node: Node) -> bool:
    """One of three or more conditions that must all hold."""
    return len(re.findall(r"\band\b|&&", g.text(_test_around(node)))) > 1


def _operand(swap: Swap) -> bool:
    """A flag or a comparison that is a case of its own: no fallback, other spelling, or check of a shape."""
    left, right = g.parts(swap.node)
    dropped = left if swap.span is not None and swap.span[0] == left.start_byte else right
    sign = g.text(g.field(swap.node, "operator"))
    is_a_fallback = sign in ("or", "||", "??") and _test_around(swap.node) is None and when_present(left) is not False
    if is_a_fallback or _SHAPE.search(g.text(swap.node)) or any(part.type in g.CALLS for part in g.walk(dropped)):
        return False
    return when_present(dropped) is None and not _is_tangled(swap.node)


def _boundary(swap: Swap) -> bool:
    """A threshold: not a collection's end, a count of bytes or tries, a time on the clock, or where two ways meet."""
    around = (outer for outer in g.ancestors(swap.node) if outer.type.endswith(("statement", "clause", *g.TERNARIES)))
    choice, sides = next(around, swap.node), [g.text(side) for side in g.parts(swap.node)]
    is_joined = swap.node.parent is not None and swap.node.parent.type in g.BINARIES
    guards_an_index = is_joined or choice.type in ("for_statement", "while_statement")
    guards_an_index &= any(map(SIZE.fullmatch, sides))
    if when_present(swap.node) is not None or _is_tangled(swap.node) or guards_an_index:
        return False
    said = words(" ".join(sides))
    if _BULK.search(said) or (_TIME.search(said) and _CLOCK.search(g.text(g.function_around(swap.node)))):
        return False
    arms = [part for part in g.parts(choice) if g.bare(part) != swap.node] if choice.type in g.TERNARIES else []
    body = " ".join(map(g.text, arms)) or g.text(g.field(choice, "consequence"))
    # `if n > most: n = most` and `if n > 0: total += n` give the same at the edge.
    joint = rf"{re.escape(sides[0])}|return 0(\.0)?" if sides[-1] in ("0", "0.0") else re.escape(sides[-1])
    return bool(_REFUSAL.search(body)) or not re.search(rf"(?<![\w.])({joint})(?![\w.])|\[:|slice\(", body)


def _constant(swap: Swap) -> bool:
    """An amount or an answer. A test could only repeat a default, a position, a local flag or a limit."""
    holder = swap.node.parent
    while holder is not None and holder.type in ("keyword_argument", "pair", "expression_list", *g.COLLECTIONS):
        holder = holder.parent
    if holder is None or g.function_around(swap.node) is None or _is_a_position(swap.node):
        return False
    is_a_flag = swap.node.type in g.BOOLEANS
    if holder.type in ("argument_list", "arguments"):
        is_unnamed_flag = is_a_flag and holder == swap.node.parent
        return holder.parent is not None and is_outward(holder.parent) and not is_unnamed_flag
    if is_a_flag and holder.type in g.ASSIGNMENTS:
        return "." in g.text(g.field(holder, "left"))
    is_a_start = g.text(swap.node) in ("0", "0.0", "1", "-1")
    return holder.type in (*g.BINARIES, *g.TERNARIES, *g.ASSIGNMENTS, "return_statement") and not is_a_start


def _is_a_position(node: Node) -> bool:
    inside = (outer for outer in g.ancestors(node) if outer.type not in (*g.BINARIES, "slice"))
    return next(inside, node).type.startswith("subscript")


def _arithmetic(swap: Swap) -> bool:
    spells_a_number = all(part.type in (*g.NUMBERS, *g.BINARIES) for part in g.walk(swap.node))
    return not (spells_a_number or _is_a_position(swap.node) or _test_around(swap.node))


def _record_around(value: Node) -> Node | None:
    holder = next((outer for outer in g.ancestors(value) if outer.type != "pair"), None)
    return holder if holder is not None and holder.type in g.COLLECTIONS else None


def _result(swap: Swap) -> bool:
    """Not a field that is only copied, or is one of many; nor what is empty anyway."""
    record = _record_around(swap.node)
    is_copied = swap.node.type in ("identifier", "shorthand_property_identifier", *g.MEMBERS)
    return not is_empty(swap.node) and (record is None or not (is_copied or len(g.parts(record)) > _LARGE_RECORD))


def _argument(swap: Swap) -> bool:
    """Data, and no connection or option. A field of a record that is only collected is a result."""
    if _MEANS.fullmatch(g.text(swap.node)):
        return False
    call = next(outer for outer in g.ancestors(swap.node) if outer.type in g.CALLS)
    if g.callee(call).endswith((".append", ".push")):
        return _result(swap)
    return not is_empty(swap.node) and len(g.parts(_record_around(swap.node))) <= _LARGE_RECORD


def _step(swap: Swap) -> bool:
    """A change that others can see: not a count of turns, a stamp of the time, or the wiping of a field."""
    done = g.performed(swap.node)
    target, value = g.text(g.field(done, "left")), g.field(done, "right")
    if done is None or value is None:
        return done is None and (swap.node.type != "continue_statement" or _is_a_filter(swap.node))
    is_bookkeeping = re.search(r"\.[_#]", target) or _CLOCK.search(g.text(value)) or target in g.text(value)
    return done.type in g.UPDATES or not (is_bookkeeping or is_empty(value))


def _is_a_filter(jump: Node) -> bool:
    """After other steps, `continue` mostly only saves asking further."""
    return jump.parent is None or jump.parent.type not in g.BLOCKS or len(g.parts(jump.parent)) == 1


def _refusal(swap: Swap) -> bool:
    """Not where the next statement refuses too, in other words."""
    choice = next((outer for outer in g.ancestors(swap.node) if outer.type not in g.BLOCKS), swap.node)
    after = choice.next_named_sibling if choice.type == "if_statement" else None
    kinds = {g.text(one).partition("(")[0] for one in (swap.node, after)}
    return len(kinds) > 1


_FORMS: dict[str, Callable[[Swap], bool]] = {
    "dropped-raise": _refusal,
    "condition": _condition,
    "dropped-operand": _operand,
    "boundary": _boundary,
    "constant": _constant,
    "arithmetic": _arithmetic,
    "returned-value": _result,
    "argument": _argument,
    "dropped-step": _step,
}


def is_productive(operator: str, swap: Swap) -> bool:
    return operator not in _FORMS or _FORMS[operator](swap)
