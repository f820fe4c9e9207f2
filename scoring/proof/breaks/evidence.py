"""What the code itself says for a test of an unguarded line. Without any such evidence, the line is minor."""

import re
from enum import IntEnum, auto

from tree_sitter import Node

from scoring.proof.breaks import grammar as g
from scoring.proof.breaks.operators import Swap
from scoring.proof.breaks.spared import is_wording

_SIZE = re.compile(r"len\(.*\)|.*\.(length|size)", re.S)
_EMPTY = ('""', "''", '"undefined"', "'undefined'")
_PROBES = re.compile(r"isinstance|hasattr|callable|Array\.isArray|(.*\.)?(exists(Sync)?|is_?(file|dir))")
_CONSTANT = re.compile(r"([\w.]+\.)?[A-Z][A-Z_\d]+")
_WORK = (*g.CALLS, *g.BINARIES, *g.UPDATES, "new_expression")
_GUARDS = ("if_statement", "elif_clause")
_LOOPS = ("for_statement", "for_in_statement")
_CASES = ("switch_case", "case_clause")
_OTHERWISE = ("elif_clause", "else_clause", "switch_default", "except_clause", "catch_clause", *g.FUNCTIONS)


class Evidence(IntEnum):
    NONE = auto()
    SOME = auto()  # a result, an effect, or a case that the code picks out
    NAMED = auto()  # a case that the code spells out or refuses, so that its author expects it to occur


def if_it_survives(operator: str, swap: Swap) -> Evidence:
    if swap.branch is not None:
        return _only(not _chooses_wording(swap.branch), _case(swap.node, holds=swap.text.lower() == "false"))
    match operator:
        case "constant":  # any other is mostly a default, a position or a limit, which a test could only repeat
            matters = swap.node.parent is not None and swap.node.parent.type == "return_statement"
        case "boundary":
            matters = _gives_an_answer(swap.node)
        case "dropped-raise":
            matters = _refuses(swap.node)
        case _:  # an operand is mostly a fallback, or a check that is made twice
            matters = operator != "dropped-operand"
    return Evidence.SOME if matters else Evidence.NONE


def if_it_is_not_run(swap: Swap) -> Evidence:
    """By the nearest branch that leads to it."""
    inner = swap.node
    if inner.type == "return_statement":  # it only gives up, and its condition says more
        return Evidence.NONE
    for outer in g.ancestors(inner):
        if outer.type in _GUARDS and inner == g.field(outer, "consequence"):
            return Evidence.NAMED if _refuses(swap.node) else _case(g.condition_of(outer) or outer, holds=True)
        if outer.type in _CASES or (outer.type in _LOOPS and inner == g.field(outer, "body")):
            return Evidence.NAMED if outer.type in _CASES else Evidence.SOME
        if outer.type in _OTHERWISE:
            break
        inner = outer
    return Evidence.NONE


def does_work(swap: Swap) -> bool:
    """It calls, computes, decides or stores something, as opposed to handing on a name or a literal."""
    acts = g.performed(swap.node) is not None or swap.branch is not None or _refuses(swap.node)
    return acts or any(part.type in _WORK for part in g.walk(swap.node))


def _case(test: Node, *, holds: bool) -> Evidence:
    """For the inputs on which a condition holds, or fails.

    One side of most conditions is what the code is for: the option is set, the kind is "git". The other side is all
    the rest: nothing there, another type, any other kind. That is mostly a defence, or comes to the same further on.
    """
    test = g.bare(test)
    sign = " ".join(g.text(child) for child in test.children if not child.is_named)
    if sign in ("not", "!"):
        return _case(g.parts(test)[0], holds=not holds)
    if test.type in g.BINARIES:
        sides = g.parts(test)
        if sign in g.LOGICAL:
            return max(_case(side, holds=holds) for side in sides)
        return _compared(sides[0], sign, sides[-1], holds=holds != (sign in ("!=", "!==", "is not", "not in")))
    if test.type not in g.CALLS:
        return _only(holds or _is_a_flag(test), Evidence.SOME)
    if _PROBES.fullmatch(g.callee(test)):
        return _only(holds, Evidence.SOME)
    is_spelt_out = any(map(_is_spelt_out, g.parts(g.field(test, "arguments"))))
    return _only(holds, Evidence.NAMED) if is_spelt_out else Evidence.SOME


def _compared(left: Node, sign: str, right: Node, *, holds: bool) -> Evidence:
    """With `holds` for the plain form of a negated sign: for `==` in place of `!=`."""
    if right.type in g.NOTHINGS or g.text(right) in _EMPTY:
        return _only(not holds, Evidence.SOME)
    if g.text(right) == "0" and (sign == ">" or _SIZE.fullmatch(g.text(left))):
        return _only(holds == (sign == ">"), Evidence.SOME)
    if sign == "instanceof" or g.text(left).startswith("typeof "):
        return _only(holds, Evidence.SOME)
    is_spelt_out = sign[0] not in "<>" and (_is_spelt_out(left) or _is_spelt_out(right))
    return _only(holds, Evidence.NAMED) if is_spelt_out else Evidence.SOME


def _only(is_picked_out: bool, evidence: Evidence) -> Evidence:
    return evidence if is_picked_out else Evidence.NONE


def _chooses_wording(branch: Node) -> bool:
    return branch.type in g.TERNARIES and any(is_wording(arm) or g.text(arm) in _EMPTY for arm in g.parts(branch))


def _is_a_flag(value: Node) -> bool:
    """A field that the function only asks, and never uses, such as `order.paid`. Both its sides are meant."""
    is_a_field = value.type in g.MEMBERS and not _SIZE.fullmatch(g.text(value))
    return is_a_field and g.text(g.function_around(value)).count(g.text(value)) == 1


def _is_spelt_out(value: Node) -> bool:
    return value.type in (*g.STRINGS, *g.COLLECTIONS) or bool(_CONSTANT.fullmatch(g.text(value)))


def _refuses(statement: Node) -> bool:
    """As opposed to passing on an error that was caught."""
    return statement.type in g.THROWS and not all(
        g.text(one).islower() and one.type == "identifier" for one in g.parts(statement)
    )


def _gives_an_answer(comparison: Node) -> bool:
    """It is returned, or its branch returns or refuses. Elsewhere both sides of an edge mostly come to the same."""
    sides = [g.text(side) for side in g.parts(comparison)]
    is_joined = comparison.parent is not None and comparison.parent.type in g.BINARIES
    if any(map(_SIZE.fullmatch, sides)) and (is_joined or "0" in sides):
        return False
    around = (outer for outer in g.ancestors(comparison) if outer.type.endswith(("statement", "clause", *g.TERNARIES)))
    statement = next(around, comparison)
    last = (g.statements_of(g.field(statement, "consequence")) or [statement])[-1]
    return last.type in (*g.THROWS, "return_statement")
