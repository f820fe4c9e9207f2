"""A looser check that is as particular as the old one was, and only keeps up with the product."""

from collections.abc import Sequence

from scoring.changes.demands.demand import Demand, Kind
from scoring.changes.marks import tokens
from scoring.changes.product.features import Features
from scoring.facts.tests import TestFacts

VOCABULARY = 3  # choices; a list so long says which words there are, and grows with them
_LIMITS = (Kind.OVER, Kind.UNDER)


def is_restated(old: Demand, stand_ins: Sequence[Demand], test: TestFacts, features: Features) -> bool:
    """`stand_ins` are the new demands of the same value."""
    new = [one for one in stand_ins if not one.is_vague]
    if not new or any(one.negated != old.negated for one in new):
        return False
    if old.negated:  # what must not be there has a new name
        return all(type(one.operand) is str and features.gain_of(one.operand) > 0 for one in new)
    if old.kind in _LIMITS:  # a limit is chosen for the code as it was, but to ask for "some" is to give it up
        limits = (one.operand.limit for one in new if one.kind is old.kind)
        is_a_limit = any(old.kind is Kind.UNDER or limit > 1 for limit in limits)
        return is_a_limit and bool(features.changed_code(test))
    had, has = _choices(old), [choice for one in new for choice in _choices(one)]
    added = [one for one in has if one not in had]
    if 0 < len(added) < len(has) and all(_is_a_wording(one, had, features) for one in added):
        return True
    texts = [one for one in has if type(one) is str]
    is_a_search = old.kind is Kind.CONTAINS and type(old.operand) is str and texts == has
    return is_a_search and features.was_reworded(old.operand, texts, test)


def _choices(demand: Demand) -> list[object]:
    """The values or texts of which it wants one. Any other way to meet it stands for itself."""
    if demand.kind is Kind.ANY_OF:
        return [one for way in demand.operand for one in (_choices(way[0]) if len(way) == 1 else [way])]
    if demand.asks(Kind.ONE_OF):
        return list(demand.operand)
    return [demand.operand if demand.asks(Kind.IS) or demand.asks(Kind.CONTAINS) else demand]


def _is_a_wording(added: object, had: Sequence[object], features: Features) -> bool:
    """Another way to say it, as against another outcome: a phrase, an old choice respelt, or the product's new word."""
    if type(added) is not str:
        return False
    words = tokens(added)
    is_respelt = any(words == tokens(str(one)) for one in had)
    return len(words) > 1 or is_respelt or len(had) >= VOCABULARY or features.gain_of(added) > 0
