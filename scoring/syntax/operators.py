"""What an operator means, however a language spells it."""

from enum import auto

from scoring.common.classes import Numbered


class Operator(Numbered):
    AND = auto()
    OR = auto()
    NOT = auto()
    COALESCE = auto()
    CONDITIONAL = auto()  # condition, then, otherwise
    EQUAL = auto()
    NOT_EQUAL = auto()
    SAME = auto()
    NOT_SAME = auto()
    IN = auto()
    NOT_IN = auto()
    ABOVE = auto()
    AT_LEAST = auto()
    BELOW = auto()
    AT_MOST = auto()
    INSTANCE_OF = auto()
    HAS_MEMBER = auto()
    INTERPOLATE = auto()
    TYPE_OF = auto()
    VOID = auto()
    DELETE = auto()
    ADD = auto()
    DIVIDE = auto()
    UPDATE = auto()  # `+=` and its like
    OTHER = auto()
    # No syntax has the rest. They say how the tracer came by a value.
    EITHER = auto()  # one of the operands
    ITEM = auto()  # a part of the operand
    LENGTH = auto()
    YIELDED = auto()


COMPARISONS = {
    "==": Operator.EQUAL,
    "!=": Operator.NOT_EQUAL,
    "is": Operator.SAME,
    "is not": Operator.NOT_SAME,
    "in": Operator.IN,
    "not in": Operator.NOT_IN,
    ">": Operator.ABOVE,
    ">=": Operator.AT_LEAST,
    "<": Operator.BELOW,
    "<=": Operator.AT_MOST,
    "instanceof": Operator.INSTANCE_OF,
}
COMPARING = frozenset({*COMPARISONS.values(), Operator.HAS_MEMBER})
CHOOSING = frozenset({Operator.AND, Operator.OR, Operator.COALESCE, Operator.CONDITIONAL})
ARITHMETIC_SYMBOLS = frozenset({"+", "-", "*", "/", "%", "//", "**", "+=", "-=", "*=", "/=", "<<", ">>", "^"})

_BY_SYMBOL = COMPARISONS | {
    "and": Operator.AND,
    "or": Operator.OR,
    "not": Operator.NOT,
    "??": Operator.COALESCE,
    "if": Operator.CONDITIONAL,
    "text": Operator.INTERPOLATE,
    "typeof": Operator.TYPE_OF,
    "void": Operator.VOID,
    "delete": Operator.DELETE,
    "+": Operator.ADD,
    "/": Operator.DIVIDE,
}


def operator_for(symbol: str) -> Operator:
    return _BY_SYMBOL.get(symbol) or (Operator.UPDATE if symbol.endswith("=") else Operator.OTHER)
