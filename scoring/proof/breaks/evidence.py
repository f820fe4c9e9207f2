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
    A_STEP = auto()  # as often as not, other code makes up for it
    AN_OUTPUT = auto()  # a part of what the function gives, sends or decides
    UNTRIED = auto()  # a case that no test takes, or a result that none looks at


def if_it_survives(operator: str, swap: Swap) -> Evidence:
    node, is_returned = swap.node, swap.node.parent is not None and swap.node.parent.type == "return_statement"
    if swap.branch is not None:
        is_meant = _is_picked_out(node, holds=swap.text.lower() == "false")
        return _only(is_meant and not _chooses_wording(swap.branch), Evidence.AN_OUTPUT)
    match operator:
        case "returned-value":
            return Evidence.UNTRIED if is_returned else Evidence.AN_OUTPUT
        case "argument" | "declared-bound" | "dropped-call":
            return Evidence.AN_OUTPUT
        case "arithmetic":
            return Evidence.AN_OUTPUT if _statement_of(node).type == "return_statement" else Evidence.A_STEP
        case "boundary":
            return _only(_gives_an_answer(node), Evidence.AN_OUTPUT)
        case "constant":  # any other is mostly a default, a position or a limit, which a test could only repeat
            return _only(is_returned, Evidence.A_STEP)
    # An operand is mostly a fallback. An error that tests reach and do not miss is mostly raised again further on.
    return _only(operator not in ("dropped-operand", "dropped-raise"), Evidence.A_STEP)


def is_a_case(swap: Swap) -> bool:
    """The nearest branch that leads to it is one that the code expects to be taken."""
    inner = swap.node
    if inner.type == "return_statement":  # it only gives up, and its condition says more
        return False
    for outer in g.ancestors(inner):
        if outer.type in _GUARDS and inner == g.field(outer, "consequence"):
            return _refuses(swap.node) or _is_picked_out(g.condition_of(outer) or outer, holds=True)
        if outer.type in _CASES or (outer.type in _LOOPS and inner == g.field(outer, "body")):
            return True
        if outer.type in _OTHERWISE:
            break
        inner = outer
    return False


def does_work(swap: Swap) -> bool:
    """It calls, computes, decides or stores something, as opposed to handing on a name or a literal."""
    acts = g.performed(swap.node) is not None or swap.branch is not None or _refuses(swap.node)
    return acts or any(part.type in _WORK for part in g.walk(swap.node))


def _is_picked_out(test: Node, *, holds: bool) -> bool:
    """Of the inputs on which a condition holds, or fails.

    One side of most conditions is what the code is for: the option is set, the kind is "git". The other side is all
    the rest: nothing there, another type, any other kind. That is mostly a defence, or comes to the same further on.
    """
    test = g.bare(test)
    sign = " ".join(g.text(child) for child in test.children if not child.is_named)
    if sign in ("not", "!"):
        return _is_picked_out(g.parts(test)[0], holds=not holds)
    if test.type in g.BINARIES:
        sides = g.parts(test)
        if sign in g.LOGICAL:
            return any(_is_picked_out(side, holds=holds) for side in sides)
        return _compared(sides[0], sign, sides[-1], holds=holds != (sign in ("!=", "!==", "is not", "not in")))
    if test.type not in g.CALLS:
        return holds or _is_a_flag(test)
    is_spelt_out = any(map(_is_spelt_out, g.parts(g.field(test, "arguments"))))
    return holds or not (is_spelt_out or _PROBES.fullmatch(g.callee(test)))


def _compared(left: Node, sign: str, right: Node, *, holds: bool) -> bool:
    """With `holds` for the plain form of a negated sign: for `==` in place of `!=`."""
    if right.type in g.NOTHINGS or g.text(right) in _EMPTY:
        return not holds
    if g.text(right) == "0" and (sign == ">" or _SIZE.fullmatch(g.text(left))):
        return holds == (sign == ">")
    is_of_a_type = sign == "instanceof" or g.text(left).startswith("typeof ")
    is_spelt_out = sign[0] not in "<>" and (_is_spelt_out(left) or _is_spelt_out(right))
    return holds or not (is_of_a_type or is_spelt_out)


def _only(matters: bool, evidence: Evidence) -> Evidence:
    return evidence if matters else Evidence.NONE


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
    statement = _statement_of(comparison)
    last = (g.statements_of(g.field(statement, "consequence")) or [statement])[-1]
    return last.type in (*g.THROWS, "return_statement")


def _statement_of(node: Node) -> Node:
    around = (outer for outer in g.ancestors(node) if outer.type.endswith(("statement", "clause", *g.TERNARIES)))
    return next(around, node)
