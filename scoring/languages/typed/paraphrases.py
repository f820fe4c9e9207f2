"""Matchers that say what some plainer claims say, so that two spellings of a check can be compared."""

from collections.abc import Callable, Sequence

from scoring.facts.events import Relation
from scoring.facts.origin import AS_DATA, DEPENDENCY
from scoring.facts.values import Collection, Literal, Member, Result, Value, origin_of
from scoring.syntax.nodes import Container
from scoring.tracing.claims import Claim
from scoring.tracing.members import length

Paraphrase = Callable[[Value, Sequence[Value]], list[Claim]]  # of a subject and the matcher's arguments


def answer_of(holder: Value, method: str, *args: Value) -> Result:
    """As if the test had called it."""
    origin = origin_of((holder, *args)) & AS_DATA | DEPENDENCY
    return Result(Member(holder, method, holder.origin), args, {}, origin)


def listed(items: Sequence[Value]) -> Collection:
    return Collection(Container.LIST, list(items), {}, origin_of(items))


def can_be_counted(items: Sequence[Value]) -> bool:
    """A lone argument may be an array that stands for several."""
    return len(items) > 1 or [type(item) for item in items] == [Literal]


def in_order(subject: Value, items: Sequence[Value]) -> list[Claim]:
    return [Claim(Relation.EQUAL, subject, (listed(items),))] if can_be_counted(items) else []


def among_others(subject: Value, items: Sequence[Value]) -> list[Claim]:
    return [Claim(Relation.CONTAINS, subject, (item,)) for item in items]


def in_any_order(subject: Value, items: Sequence[Value]) -> list[Claim]:
    size = Claim(Relation.EQUAL, length(subject), (Literal(len(items)),))
    return [size, *among_others(subject, items)] if can_be_counted(items) else []


def between(subject: Value, limits: Sequence[Value]) -> list[Claim]:
    bounds = zip((Relation.AT_LEAST, Relation.AT_MOST), limits, strict=False)
    return [Claim(relation, subject, (limit,)) for relation, limit in bounds]


def entry(subject: Value, pair: Sequence[Value]) -> list[Claim]:
    return [Claim(Relation.EQUAL, answer_of(subject, "get", pair[0]), pair[1:])] if pair[1:] else []


def affirming(question: str) -> Paraphrase:
    return lambda subject, args: [Claim(Relation.EQUAL, answer_of(subject, question, *args), (Literal(True),))]


def of_its(getter: str, relation: Relation) -> Paraphrase:
    return lambda subject, args: [Claim(relation, answer_of(subject, getter), args)] if len(args) == 1 else []


starting_with, ending_with = affirming("startsWith"), affirming("endsWith")
