"""One thing that a test demands of one value. A check makes any number of these."""

from enum import IntEnum, auto
from typing import Any, NamedTuple

from scoring.changes.demands.subjects import LENGTH, Subject
from scoring.common.words import word_set

_PLAIN_TYPES = word_set("str string int float number bool boolean list tuple array set dict map object function bytes")


class Kind(IntEnum):
    """Each with what its operand is."""

    IS = auto()  # a plain value
    ONE_OF = auto()  # a list of them
    OVER = auto()  # a Bound
    UNDER = auto()
    NEAR = auto()  # a Margin, around a value that is not known
    CONTAINS = auto()  # a plain value
    STARTS = auto()
    ENDS = auto()
    MATCHES = auto()  # a pattern
    TRUTHY = auto()
    PRESENT = auto()
    TYPE = auto()  # a class's name, then those of its bases
    KEYS = auto()  # a set, beside which it has no others
    ANY_OF = auto()  # a list of lists of demands
    OTHER = auto()  # whatever tells it from others of its kind


class Bound(NamedTuple):
    limit: float
    inclusive: bool = True


class Margin(NamedTuple):
    centre: object
    absolute: float
    relative: float


class Demand(NamedTuple):
    subject: Subject
    kind: Kind
    operand: Any = None
    negated: bool = False
    incidental: bool = False  # it follows from others, or is a step on the test's way, so it is never missed
    any_case: bool = False  # of a text that it searches for

    @property
    def is_loose(self) -> bool:
        """Nearly any value meets it."""
        asks_for_a_kind = self.kind is Kind.TYPE and self.operand[0].strip("'").lower() in _PLAIN_TYPES
        return (self.kind is Kind.PRESENT or asks_for_a_kind) and not self.negated and not self.subject.is_error

    @property
    def is_vague(self) -> bool:
        """It says that something is there, and nothing of what."""
        is_filled = self.subject.path[-1:] == (LENGTH,) and self.wish == (Kind.OVER, Bound(1), False)
        return self.is_loose or is_filled or self.asks(Kind.TRUTHY)

    @property
    def wish(self) -> tuple[Kind, Any, bool]:
        """Equal for two demands that ask the same of their subjects."""
        return self.kind, self.operand, self.negated

    def asks(self, kind: Kind) -> bool:
        return self.kind is kind and not self.negated

    def opposite(self) -> "Demand":
        if self.kind in (Kind.OVER, Kind.UNDER):
            other = Kind.OVER if self.kind is Kind.UNDER else Kind.UNDER
            return self._replace(kind=other, operand=Bound(self.operand.limit, not self.operand.inclusive))
        return self._replace(negated=not self.negated)
