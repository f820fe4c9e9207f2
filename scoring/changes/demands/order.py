"""Whether some demands imply another. Differences that no reviewer would ask about count as none."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from scoring.changes.demands.demand import Bound, Demand, Kind
from scoring.changes.demands.subjects import LENGTH, Subject, Symbol
from scoring.syntax.nodes import UNDEFINED

Path = tuple[str, ...]
_NOTHING = (None, UNDEFINED)
_TEXTUAL = (Kind.CONTAINS, Kind.STARTS, Kind.ENDS)
# A repository's pattern is only tried where it cannot take long: on a short text, with few repeats and none nested.
_RISKY_PATTERN = re.compile(r"\)[*+{?]|\\\d|([*+{?|].*){7}", re.S)
_LOOSER = {"ABOVE": "AT_LEAST", "BELOW": "AT_MOST", "every": "some"}
_NOT_TEXT = re.compile(r"(?:\\.|.)(?:[*?]|\{.*?\})|\\.|[.+^$]")  # in a pattern
_FULL_STOPS = ".!:, \n"
_LONGEST_TEXT = 48
_ITS_ONE_VALUE = (("get()",), ("orElseThrow()",))  # of a holder such as an Optional
_NONE, _SOME = (Kind.IS, 0, False), (Kind.OVER, Bound(1), False)  # as wishes for a length
_FALSY = ((Kind.TRUTHY, None, True), *((Kind.IS, one, False) for one in _NOTHING))


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def meets(value: object, demand: Demand) -> bool | None:
    """None where that cannot be told."""
    answer = _meets(value, demand.kind, demand.operand)
    return None if answer is None else answer != demand.negated


def _meets(value: object, kind: Kind, operand: object) -> bool | None:
    if kind is Kind.IS:
        return _same(value, operand)
    if kind is Kind.ONE_OF and isinstance(operand, list):
        answers = [_same(value, option) for option in operand]
        return True if True in answers else None if None in answers else False
    if isinstance(value, Symbol):
        return None
    if kind is Kind.PRESENT:
        return value not in _NOTHING
    if kind is Kind.TRUTHY:
        return value is not UNDEFINED and bool(value)
    if isinstance(operand, Bound) and isinstance(value, int | float):
        return (value > operand.limit) == (kind is Kind.OVER) if value != operand.limit else operand.inclusive
    if isinstance(value, list) and kind is Kind.CONTAINS:
        return _meets(operand, Kind.ONE_OF, value)
    return _text_meets(value, kind, operand) if isinstance(value, str) and isinstance(operand, str) else None


def _same(one: object, other: object) -> bool | None:
    if one == other or (one in _NOTHING and other in _NOTHING):
        return True
    return None if isinstance(one, Symbol | list | dict) or isinstance(other, Symbol | list | dict) else False


def _text_meets(text: str, kind: Kind, operand: str) -> bool | None:
    if kind is Kind.MATCHES:
        if len(text) > _LONGEST_TEXT or _RISKY_PATTERN.search(operand) or "[[" in operand:
            return None
        try:
            return re.search(operand, text, re.I) is not None
        except (re.error, OverflowError):
            return None
    text, part = text.lower(), operand.lower()
    if (unstopped := part.rstrip(_FULL_STOPS)) and text.rstrip(_FULL_STOPS).endswith(unstopped):
        text, part = text.rstrip(_FULL_STOPS), unstopped
    return {Kind.CONTAINS: part in text, Kind.STARTS: text.startswith(part), Kind.ENDS: text.endswith(part)}.get(kind)


def _implies(known: Demand, wanted: Demand) -> bool:
    """For two demands of one value."""
    if known.wish == wanted.wish:
        return True
    if known.negated:
        if wanted.negated:
            return _implies(wanted.opposite(), known.opposite())
        return known.kind is Kind.TRUTHY and wanted.kind is Kind.IS and wanted.operand in (False, "", *_NOTHING)
    if known.kind in (Kind.IS, Kind.ONE_OF):
        values = [known.operand] if known.kind is Kind.IS else known.operand
        return all(_value_implies(value, wanted) for value in values)
    if wanted.negated:
        return wanted.kind is Kind.IS and meets(wanted.operand, known) is False
    if wanted.kind is Kind.PRESENT:
        return True
    if known.kind is wanted.kind:
        return _is_stricter(known, wanted)
    return _implies_another_kind(known, wanted)


def _value_implies(value: object, wanted: Demand) -> bool:
    answer = meets(value, wanted)
    if answer is not None or wanted.negated or value in _NOTHING:
        return bool(answer)
    if wanted.kind is Kind.NEAR:
        return bool(value == wanted.operand.centre)
    if wanted.kind is Kind.OTHER:
        return isinstance(value, Symbol) and wanted.operand in (("AT_LEAST", value.name), ("AT_MOST", value.name))
    if wanted.kind in _TEXTUAL:
        return bool(value == wanted.operand)
    is_vague = wanted.kind is Kind.OVER and wanted.operand.limit in (0, 1)
    return is_vague or wanted.kind in (Kind.PRESENT, Kind.TRUTHY, Kind.TYPE)


def _is_stricter(known: Demand, wanted: Demand) -> bool:
    kind, mine, theirs = known.kind, known.operand, wanted.operand
    if kind in (Kind.OVER, Kind.UNDER):
        if abs(mine.limit - theirs.limit) <= 1e-12 * abs(mine.limit):
            return bool(theirs.inclusive or not mine.inclusive)
        return bool(meets(mine.limit, wanted))
    if kind is Kind.NEAR:
        return bool(
            mine.centre == theirs.centre and mine.absolute <= theirs.absolute and mine.relative <= theirs.relative
        )
    if kind is Kind.OTHER:
        return isinstance(mine, tuple) and (_LOOSER.get(mine[0]), *mine[1:]) == theirs
    if kind is Kind.TYPE:
        return theirs[0] in mine
    return kind in _TEXTUAL and isinstance(mine, str) and bool(meets(mine, wanted))


def _implies_another_kind(known: Demand, wanted: Demand) -> bool:
    if wanted.kind is Kind.TRUTHY:
        return known.kind is not Kind.PRESENT and (known.kind is not Kind.OVER or not meets(0, known))
    if wanted.kind is Kind.TYPE:
        return not wanted.subject.is_error and known.kind not in (Kind.PRESENT, Kind.TRUTHY)
    if wanted.kind is Kind.IS and wanted.subject.is_message:  # matchers of errors only search it
        return known.kind is Kind.CONTAINS and bool(known.operand == wanted.operand)
    if wanted.kind is Kind.IS:
        return wanted.operand is True and known.kind in (Kind.TRUTHY, Kind.OVER) and not meets(0, known)
    if known.kind is Kind.MATCHES and wanted.kind is Kind.CONTAINS and isinstance(wanted.operand, str):
        return not {"|", "(", "["} & set(known.operand) and any(
            wanted.operand in run for run in _NOT_TEXT.split(known.operand)
        )
    is_anywhere = wanted.kind is Kind.CONTAINS or (wanted.kind is Kind.MATCHES and not {"^", "$"} & set(wanted.operand))
    return known.kind in _TEXTUAL and is_anywhere and bool(meets(known.operand, wanted))


class Knowledge:
    """What is known to hold once some demands are met. `source_of` says which subjects count as one."""

    def __init__(self, demands: Iterable[Demand], source_of: Callable[[Subject], str] = lambda one: one.source) -> None:
        self._source_of = source_of
        self._choices: list[Demand] = []
        self._at = defaultdict[tuple[str, Path], list[Demand]](list)
        self._below = defaultdict[tuple[str, Path], list[Demand]](list)
        for demand in demands:
            source, path = source_of(demand.subject), demand.subject.path
            (self._choices if demand.kind is Kind.ANY_OF else self._at[source, path]).append(demand)
            for depth in range(len(path)) if demand.kind is not Kind.ANY_OF else ():
                self._below[source, path[:depth]].append(demand)

    def about(self, subject: Subject, choices: bool = False) -> list[Demand]:
        key = (self._source_of(subject), subject.path)
        among = [one for one in self._choices if choices and (self._source_of(one.subject), one.subject.path) == key]
        return self._at.get(key, []) + among

    def within(self, subject: Subject) -> list[Demand]:
        return self._below.get((self._source_of(subject), subject.path), [])

    def touches(self, subject: Subject) -> bool:
        """Something is demanded of it or of a part of it, if only as one of several choices."""
        ways = (Knowledge(way, self._source_of) for choice in self._choices for way in choice.operand)
        return bool(self.about(subject) or self.within(subject)) or any(way.touches(subject) for way in ways)

    def implies(self, wanted: Demand) -> bool:
        if wanted.kind is Kind.ANY_OF and any(all(map(self.implies, option)) for option in wanted.operand):
            return True
        for choice in self._choices:
            if all(Knowledge(option, self._source_of).implies(wanted) for option in choice.operand):
                return True
        if wanted.kind is Kind.ANY_OF:
            return self._each_value_implies(wanted)
        known = self.about(wanted.subject)
        if any(_implies(one, wanted) for one in known) or _is_pinned(known, wanted):
            return True
        return self._by_parts(wanted) or self._by_whole(wanted)

    def denies(self, wanted: Demand) -> bool:
        """The opposite is demanded, another exact value, one that lies elsewhere, or a text in another case."""
        rivals = self.about(wanted.subject)
        if any(_recases(one, wanted) for one in rivals):
            return True
        sides = ([meets(wanted.operand, one) for one in rivals if one.asks(kind)] for kind in (Kind.OVER, Kind.UNDER))
        if wanted.asks(Kind.IS) and is_number(wanted.operand) and any(side and not any(side) for side in sides):
            return True
        if wanted.asks(Kind.IS) and any(one.asks(Kind.IS) and one.operand != wanted.operand for one in rivals):
            return True
        return wanted.kind is Kind.CONTAINS and any(one.wish == wanted.opposite().wish for one in rivals)

    def is_news(self, wanted: Demand) -> bool:
        """A loose demand is only that where it contradicts a known one, or is about a field."""
        if self.implies(wanted):
            return False
        known = self.about(wanted.subject)
        if not wanted.is_loose or (wanted.subject.path and not known):
            return True
        is_falsy = any(one.wish in _FALSY for one in known)
        return is_falsy or any(one.kind is Kind.IS and meets(one.operand, wanted) is one.negated for one in known)

    def _each_value_implies(self, wanted: Demand) -> bool:
        """`x in (1, 2)` implies `x == 1 or x == 2`."""
        lists = (one for one in self.about(wanted.subject) if one.asks(Kind.ONE_OF))
        cases = ([one._replace(kind=Kind.IS, operand=value) for value in one.operand] for one in lists)
        return any(all(Knowledge([case], self._source_of).implies(wanted) for case in each) for each in cases)

    def _by_parts(self, wanted: Demand) -> bool:
        depth, parts = len(wanted.subject.path), self.within(wanted.subject)
        empty = any(one.subject.path[depth:] == (LENGTH,) and one.wish == _NONE for one in parts)
        if wanted.negated:
            return empty and wanted.kind in (Kind.TRUTHY, Kind.CONTAINS)
        if wanted.kind is Kind.CONTAINS:
            return _is_among(wanted.operand, parts, depth)
        if wanted.kind is Kind.IS or (wanted.kind is Kind.TYPE and wanted.subject.is_error):
            return empty and wanted.operand == ""
        return bool(parts) and (wanted.kind in (Kind.PRESENT, Kind.TYPE) or (wanted.kind is Kind.TRUTHY and not empty))

    def _by_whole(self, wanted: Demand) -> bool:
        path = wanted.subject.path
        wholes = (whole for holder in wanted.subject.holders for whole in self.about(holder))
        if any(_whole_implies(whole, path[len(whole.subject.path) :], wanted) for whole in wholes):
            return True
        holder = wanted.subject._replace(path=path[:-1])
        if path and path[-1].isdecimal() and wanted.is_vague:  # a list that is long enough has that item
            return self.implies(Demand(holder.then(LENGTH), Kind.OVER, Bound(int(path[-1][:9]) + 1)))
        is_filled = path[-1:] == (LENGTH,) and wanted.wish == _SOME
        return is_filled and any(one.subject.path[len(path) - 1] != LENGTH for one in self.within(holder))


def _recases(search: Demand, wanted: Demand) -> bool:
    part, text = search.operand, wanted.operand
    is_exact = search.kind in _TEXTUAL and not (search.negated or search.any_case or wanted.negated or wanted.any_case)
    return is_exact and type(part) is str and type(text) is str and part not in text and part.lower() in text.lower()


def _is_among(sought: object, parts: list[Demand], depth: int) -> bool:
    """As a key or as an item of the value whose parts these demands are about."""
    keys = {one.subject.path[depth] for one in parts if one.operand not in _NOTHING or one.kind is not Kind.IS}
    items = (one for one in parts if one.kind is Kind.IS and one.subject.path[depth:] != (LENGTH,))
    is_key = isinstance(sought, str) and sought in keys
    return is_key or any(one.operand == sought and not one.negated for one in items)


def _is_pinned(known: list[Demand], wanted: Demand) -> bool:
    """Between two bounds that allow one value."""
    if wanted.kind is not Kind.IS or wanted.negated or not is_number(wanted.operand):
        return False
    kinds = {one.kind for one in known if one.operand == Bound(wanted.operand)}
    return {Kind.OVER, Kind.UNDER} <= kinds


def _whole_implies(whole: Demand, path: Path, wanted: Demand) -> bool:
    if path == (LENGTH,):
        if whole.kind is Kind.KEYS or (whole.kind is Kind.IS and isinstance(whole.operand, str | list)):
            return not whole.negated and bool(meets(len(whole.operand), wanted))
        if whole.kind is Kind.TRUTHY or (whole.kind in _TEXTUAL and not whole.negated):
            return bool(meets(0, wanted)) if whole.negated else wanted.wish == _SOME
    if whole.negated:
        return False
    if whole.kind is Kind.KEYS:
        return path[0] not in whole.operand and wanted.operand is not None and bool(meets(None, wanted))
    if whole.kind is Kind.CONTAINS and path in _ITS_ONE_VALUE:
        return _value_implies(whole.operand, wanted)
    if whole.kind is Kind.CONTAINS:
        return path == (whole.operand,) and wanted.kind is Kind.PRESENT
    return whole.kind is Kind.IS and isinstance(whole.operand, Symbol) and wanted.is_loose
