"""What an expected value demands: a structure, a pattern, a class, a tolerance or a library's stand-in for one."""

import builtins
import re
from collections.abc import Iterator, Sequence

from scoring.changes.demands.demand import Bound, Demand, Kind, Margin
from scoring.changes.demands.subjects import LENGTH, MESSAGE, Namer, Subject, bare
from scoring.facts.idioms import Idioms
from scoring.facts.values import Collection, Literal, Result, Value
from scoring.repository.modules import Definition
from scoring.repository.repository import Repository
from scoring.syntax.nodes import Container, Marker

NOISE = 1e-6  # a tolerance this small only allows for floating point
_DEEPEST = 6
_ANY_ERROR = frozenset({"Error", "Exception", "BaseException", "Throwable"})
_REGEX_LITERAL = re.compile(r"/(.*)/(\w*)", re.S)
_SPELT_OUT = re.compile(r"(?<!\\)\\n| \{(\d\d?)\}")  # a line break, or so many spaces
_ANYTHING = re.compile(r"any(thing|[A-Z]\w*)?")
_PLAIN_PATTERN = re.compile(r"(?:[^\\.*+?()\[\]{}|^$]|\\\W|\.(?![*+?{]))*")


def number(value: Value | None) -> float | None:
    held = value.value if type(value := value and bare(value)) is Literal else None
    return held if isinstance(held, int | float) and not isinstance(held, bool) and abs(held) < 1e300 else None


def digits(count: float | None, default: int) -> float:
    """The tolerance of a comparison to so many decimal places."""
    return float(0.5 * 10.0 ** -max(-30, min(30, default if count is None else count)))


class Expected:
    def __init__(self, namer: Namer, idioms: Idioms, repository: Repository) -> None:
        self._namer, self._idioms, self._repository = namer, idioms, repository

    def equal(self, subject: Subject, value: Value, partly: bool = False, depth: int = 0) -> Iterator[Demand]:
        """`partly` allows a map more keys than those that are given."""
        value = self._idioms.spelt_out(bare(value))
        if (stood_for := self._stand_in(subject, value, depth)) is not None:
            yield from stood_for
            return
        if type(value) is Result and value.keywords and depth <= _DEEPEST and self._is_a_record(value):
            yield Demand(subject, Kind.IS, self._namer.plain(value), incidental=True)  # it also pins those left out
            for name, field in value.keywords.items():
                yield from self.equal(subject.then(name), field, partly, depth + 1)
            return
        is_open = type(value) is Collection and value.complete and value.container is not Container.SET
        if type(value) is not Collection or not is_open or depth > _DEEPEST:
            yield Demand(subject, Kind.IS, self._namer.plain(value))
            return
        if not value.is_map:
            yield Demand(subject.then(LENGTH), Kind.IS, len(value.items))
        elif not partly:
            yield Demand(subject, Kind.KEYS, set(value.entries))
        yield Demand(subject, Kind.PRESENT)
        for key, part in value.entries.items() if value.is_map else enumerate(value.items):
            yield from self.equal(subject.then(str(key)), part, partly, depth + 1)

    def _is_a_record(self, value: Result) -> bool:
        cls = value.callee.definition
        return cls is not None and cls.is_class and self._idioms.is_bare_record(cls, self._repository)

    def _stand_in(self, subject: Subject, value: Value, depth: int) -> list[Demand] | None:
        """A library's object that equals many values."""
        if value.name == "ANY" and value.package:
            return [Demand(subject, Kind.PRESENT)]
        if type(value) is not Result or not value.callee.package or ".not." in value.path:
            return None
        name, first = value.callee.name, value.args[0] if value.args else None
        if first is None:
            return [Demand(subject, Kind.PRESENT)] if _ANYTHING.fullmatch(name) else None
        if name == "approx":
            return self._approximately(subject, value)
        if name == "closeTo":
            return self.near(subject, first, digits(number(value.args[-1]) if value.args[1:] else None, 2))
        if name == "objectContaining":
            return list(self.equal(subject, first, partly=True, depth=depth + 1))
        if name == "arrayContaining" and type(first) is Collection:
            return [Demand(subject, Kind.CONTAINS, self._namer.plain(item)) for item in first.items]
        if name == "stringContaining":
            return [Demand(subject, Kind.CONTAINS, self._namer.plain(first))]
        if name == "stringMatching":
            return self.pattern(subject, first)
        return self.instance(subject, first) if name == "any" else None

    def _approximately(self, subject: Subject, call: Result) -> list[Demand] | None:
        """None where a tolerance is not a number that the test spells out."""
        given = dict(zip(("rel", "abs"), call.args[1:], strict=False)) | call.keywords
        margins = {name: number(value) for name, value in given.items()}
        if None in margins.values():
            return None
        return self.near(subject, call.args[0], margins.get("abs") or 0, margins.get("rel") or 0)

    def near(self, subject: Subject, centre: Value, absolute: float, relative: float = 0) -> list[Demand]:
        middle = number(centre)
        if max(absolute, relative) <= NOISE:
            return list(self.equal(subject, centre))
        if middle is None:
            return [Demand(subject, Kind.NEAR, Margin(self._namer.plain(centre), absolute, relative))]
        margin = max(absolute, relative * abs(middle))
        return [Demand(subject, Kind.OVER, Bound(middle - margin)), Demand(subject, Kind.UNDER, Bound(middle + margin))]

    def pattern(self, subject: Subject, value: Value, text_is_plain: bool = False) -> list[Demand]:
        """One that only lists texts to look for is read as those texts."""
        value = bare(value)
        if type(value) is Result and value.path in ("re.escape()", "re.compile()") and value.args:
            found = self.pattern(subject, value.args[0], value.callee.name == "escape")
            return [one._replace(any_case=True) for one in found] if value.parts()[2:] else found  # it has flags
        given = self._namer.plain(value)
        written = _REGEX_LITERAL.fullmatch(given.text) if isinstance(given, Marker) else None
        if written is None and (text_is_plain or not isinstance(given, str)):
            return [Demand(subject, Kind.CONTAINS, given)]
        pattern = written[1] if written else str(given).removeprefix("(?i)")
        ways = re.split(r"(?<!\\)\|", pattern)
        any_case = "i" in written[2] if written else pattern != given
        options = [[one._replace(any_case=any_case) for one in _as_texts(subject, way)] for way in ways]
        if not all(options) and (len(options) == 1 or "(" in pattern or "[" in pattern):
            return [Demand(subject, Kind.MATCHES, pattern)] if pattern.strip(".*+^$") else []
        options = [one or [Demand(subject, Kind.MATCHES, way)] for one, way in zip(options, ways, strict=True)]
        return options[0] if len(options) == 1 else [Demand(subject, Kind.ANY_OF, options)]

    def instance(self, subject: Subject, cls: Value) -> list[Demand]:
        cls = bare(cls)
        if type(cls) is Collection and cls.items:
            options = [self.instance(subject, one) for one in cls.items if type(one) is not Collection]
            return options[0] if len(options) == 1 else [Demand(subject, Kind.ANY_OF, options)]
        if subject.is_error and cls.name in _ANY_ERROR:
            return [Demand(subject, Kind.PRESENT)]
        name = getattr(vars(builtins).get(cls.name), "__name__", cls.name)  # `IOError` is `OSError`
        return [Demand(subject, Kind.TYPE, (name or self._namer.name(cls), *self._bases(cls)))]

    def _bases(self, cls: Value) -> list[str]:
        known, names = [cls.definition] if cls.definition else [], [cls.name]
        for definition in known:
            bases = self._repository.bases(definition)
            known += [base for base in bases if isinstance(base, Definition) and base not in known]
            names += [getattr(base, "name", "") for base in getattr(definition.node, "bases", ())]
        names += self._idioms.library_bases(cls)
        inherited = (getattr(getattr(builtins, name, None), "__mro__", ()) for name in names)
        return [*names[1:], *(base.__name__ for order in inherited for base in order)]

    def error(self, subject: Subject, given: Sequence[Value], text_is_plain: bool) -> Iterator[Demand]:
        """A class, a message, or an error to be like."""
        yield Demand(subject, Kind.PRESENT)
        for position, value in enumerate(map(bare, given)):
            is_class = value.name[:1].isupper() and type(value) is not Result and not value.name.isupper()
            if is_class or (type(value) is Collection and not value.is_map):
                yield from self.instance(subject, value)
            elif type(value) is Collection:
                yield from self.equal(subject, value, partly=True)
            elif type(value) is Literal or value.package == "re" or value.name.isupper():
                yield from map(_less_its_class, self.pattern(subject.then(MESSAGE), value, text_is_plain))
            elif type(value) is Result or not (position and value.name):  # or it is the function which should raise
                yield Demand(subject.then(MESSAGE), Kind.OTHER, self._namer.name(value))


def _less_its_class(search: Demand) -> Demand:
    """Some matchers search `Error: message`, and others only the message."""
    return search._replace(operand=search.operand.removeprefix("Error: ")) if type(search.operand) is str else search


def _as_texts(subject: Subject, pattern: str) -> list[Demand]:
    """Empty for a pattern that does more than look for texts."""
    pattern = _SPELT_OUT.sub(lambda found: "\n" if found[0] == r"\n" else " " * int(found[1]), pattern)
    starts, ends = pattern.startswith("^"), pattern.endswith("$") and not pattern.endswith("\\$")
    pieces = re.split(r"\.[*+]\??", pattern[starts : len(pattern) - ends])
    if not all(map(_PLAIN_PATTERN.fullmatch, pieces)):
        return []
    texts = [re.sub(r"\\(.)", r"\1", piece) for piece in pieces]
    if starts and ends and len(texts) == 1:
        return [Demand(subject, Kind.IS, texts[0])]
    kinds = [Kind.STARTS if starts else Kind.CONTAINS, *[Kind.CONTAINS] * (len(texts) - 1)]
    kinds[-1] = Kind.ENDS if ends else kinds[-1]
    return [Demand(subject, kind, text) for kind, text in zip(kinds, texts, strict=True) if text]
