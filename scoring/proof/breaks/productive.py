"""The forms of break whose survival is seldom worth a test, wherever they stand. Their gaps are minor."""

import re

from tree_sitter import Node

from scoring.proof.breaks import grammar as g
from scoring.proof.breaks.operators import Swap
from scoring.proof.breaks.presence import SIZE, asks_for_presence
from scoring.proof.breaks.spared import is_wording

_SHAPE = re.compile(r"\b(type|kind|tag|starts?[wW]ith|ends?[wW]ith|match|test)\b|[\"'] (not )?in ")
_WORK = (*g.CALLS, *g.BINARIES, *g.UPDATES, "new_expression")


def is_productive(operator: str, swap: Swap) -> bool:
    match operator:
        case "constant":  # any other is mostly a default, a position or a limit, which a test could only repeat
            return swap.node.parent is not None and swap.node.parent.type == "return_statement"
        case "dropped-operand":  # mostly a fallback, or a check that is made twice
            return False
        case "condition":
            return not (asks_for_presence(swap.node) or _takes_a_shape_for_granted(swap) or _chooses_wording(swap))
        case "boundary":
            return _gives_an_answer(swap.node)
        case "dropped-raise":
            return _refuses(swap.node)
    return True


def does_work(swap: Swap) -> bool:
    """It calls, computes, decides or stores something, as opposed to handing on a name or a literal."""
    done = g.performed(swap.node)
    wipes = g.text(g.field(done, "right")) in ("None", "null", "undefined")
    acts = (done is not None and not wipes) or swap.branch is not None or _refuses(swap.node)
    return g.function_around(swap.node) is not None and (acts or any(part.type in _WORK for part in g.walk(swap.node)))


def _takes_a_shape_for_granted(swap: Swap) -> bool:
    """The code below a check of a type or a prefix mostly does nothing with any other."""
    return swap.branch is not None and swap.text.lower() == "true" and bool(_SHAPE.search(g.text(swap.node)))


def _chooses_wording(swap: Swap) -> bool:
    arms = g.parts(swap.branch) if swap.branch is not None and swap.branch.type in g.TERNARIES else []
    return any(is_wording(arm) or g.text(arm) in ('""', "''") for arm in arms)


def _refuses(statement: Node) -> bool:
    """As opposed to passing on an error that was caught."""
    return statement.type in g.THROWS and not all(
        g.text(one).islower() and one.type == "identifier" for one in g.parts(statement)
    )


def _gives_an_answer(comparison: Node) -> bool:
    """It is returned, or its branch returns or refuses. Elsewhere both sides of an edge mostly come to the same."""
    is_joined = comparison.parent is not None and comparison.parent.type in g.BINARIES
    if asks_for_presence(comparison) or (
        is_joined and any(SIZE.fullmatch(g.text(side)) for side in g.parts(comparison))
    ):
        return False
    around = (outer for outer in g.ancestors(comparison) if outer.type.endswith(("statement", "clause", *g.TERNARIES)))
    statement = next(around, comparison)
    last = (g.statements_of(g.field(statement, "consequence")) or [statement])[-1]
    return last.type in (*g.THROWS, "return_statement")
