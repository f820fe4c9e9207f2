"""Checks that look at a value through a function, such as `abs`, `sorted` or `round`, or through a default."""

from collections.abc import Mapping, Sequence

from scoring.changes.demands.demand import Demand, Kind
from scoring.changes.demands.expected import Expected, digits, number
from scoring.changes.demands.subjects import LENGTH, Namer, bare
from scoring.facts.events import EQUALITIES, Check, Relation
from scoring.facts.values import NOT_CONSTANT, Collection, Computed, Member, Result, Value, constant, is_computed_by
from scoring.syntax import nodes as n
from scoring.syntax.operators import Operator
from scoring.tracing.claims import Claim

_IN_ANY_ORDER = ("sorted", "set", "sort", "toSorted")
_CLOSENESS = ("isclose", "allclose", "assert_allclose")
_ROUNDING = ("round", "Math.round")
_VIEWS = ("abs", "round", "type", *_IN_ANY_ORDER, *_CLOSENESS)
_MARGINS = (("abs_tol", "atol"), ("rel_tol", "rtol"))


def is_a_view(value: Value) -> bool:
    """What is demanded is then not about this value, but about the one behind it."""
    return type(value := bare(value)) is Result and value.callee.name in _VIEWS


def _behind_a_default(value: Value, wanted: Value) -> Value | None:
    """`row.get("id", 1) == 1` and `row.id ?? 1` pass where there is no id. An empty default only tidies."""
    held: Value | None = None
    if is_computed_by(value, Operator.OR, Operator.COALESCE):
        held = value.parts()[0]
    elif type(value) is Result and value.callee.name == "get" and len(value.args) == 2 and not value.callee.definition:
        held = Result(value.callee, value.args[:1], {}, value.origin)
    default = constant(value.parts()[-1]) if held else None
    return held if default and default is not NOT_CONSTANT and default == constant(wanted) else None


class Views:
    def __init__(self, namer: Namer, expected: Expected) -> None:
        self._namer, self._expected = namer, expected

    def demands(self, claim: Claim, check: Check, keywords: Mapping[str, Value]) -> list[Demand]:
        """Empty for any other check. `keywords` are those of the assertion itself."""
        value, relation, given = bare(claim.subject), claim.relation, claim.expected
        if check.matcher in _CLOSENESS:
            return self._close([value, *given], keywords, check)
        if check.matcher == "assertCountEqual" and given:
            return self._items(value, given[0], check)
        if relation in EQUALITIES and given and (equal := self._equal(value, given[0], check)):
            return equal
        if type(value) is not Result or value.callee.definition:
            return []
        name = value.callee.name
        if name in _CLOSENESS and relation is Relation.TRUTHY:
            return self._close(value.args, value.keywords, check)
        if name == "abs" and relation in (Relation.BELOW, Relation.AT_MOST) and value.args and given:
            return self._distance(value.args[0], number(given[0]), check)
        return self._any_text(value.args[0], check) if name == "any" and value.args else []

    def _equal(self, value: Value, wanted: Value, check: Check) -> list[Demand]:
        if (held := _behind_a_default(value, wanted)) is not None:
            subject = self._namer.subject(held, check)
            ways = [list(self._expected.equal(subject, wanted)), [Demand(subject, Kind.IS, None)]]
            return [Demand(subject, Kind.ANY_OF, ways)]
        if type(value) is not Result or value.callee.definition:
            return []
        callee, (first, *others) = value.callee, value.args or [value]
        if callee.name in _IN_ANY_ORDER:
            return self._items(callee.base if type(callee) is Member else first, wanted, check)
        if callee.path == "type" and not others:
            return self._expected.instance(self._namer.subject(first, check), wanted)
        if callee.path in _ROUNDING and (places := number(others[0]) if others else 0) is not None:
            return self._expected.near(self._namer.subject(first, check), wanted, digits(places, 0))
        return []

    def _close(self, pair: Sequence[Value], keywords: Mapping[str, Value], check: Check) -> list[Demand]:
        absolute, relative = ([number(keywords[key]) for key in keys if key in keywords] or [0] for keys in _MARGINS)
        if len(pair) != 2 or absolute[0] is None or relative[0] is None:
            return []
        value, centre = pair if pair[0].origin else pair[::-1]
        return self._expected.near(self._namer.subject(value, check), centre, absolute[0], relative[0])

    def _distance(self, difference: Value, margin: float | None, check: Check) -> list[Demand]:
        node = difference.node if type(difference) is Computed else None
        if margin is None or type(node) is not n.Operation or node.symbol != "-" or len(difference.parts()) != 2:
            return []
        value, centre = sorted(difference.parts(), key=lambda one: not one.origin)
        return self._expected.near(self._namer.subject(value, check), centre, margin)

    def _items(self, whole: Value, listed: Value, check: Check) -> list[Demand]:
        items, subject = self._namer.plain(listed), self._namer.subject(whole, check)
        if not isinstance(items, list):
            return []
        return [
            Demand(subject.then(LENGTH), Kind.IS, len(items)),
            *(Demand(subject, Kind.CONTAINS, one) for one in items),
        ]

    def _any_text(self, answers: Value, check: Check) -> list[Demand]:
        """`any(word in text for word in ("a", "b"))`."""
        if check.relation is not Relation.TRUTHY or len(answers.parts()) != 2:
            return []
        answer, words = answers.parts()
        if not is_computed_by(answer, Operator.IN) or type(words) is not Collection:
            return []
        word, text = answer.parts()
        subject = self._namer.subject(text, check)
        options = [[Demand(subject, Kind.CONTAINS, self._namer.plain(one))] for one in words.items]
        return [Demand(subject, Kind.ANY_OF, options)] if options and is_computed_by(word, Operator.ITEM) else []
