"""Names for a test's values that are equal in two versions of it, whatever its variables are called."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scoring.facts.events import Call, Check, Form, Relation
from scoring.facts.origin import PARAMETER, REAL
from scoring.facts.site import Site, enclosing
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import (
    Collection,
    Computed,
    Literal,
    Member,
    Mock,
    Result,
    Sort,
    Value,
    ancestry,
    chain,
    constant,
)
from scoring.syntax import nodes as n
from scoring.syntax.operators import Operator
from scoring.syntax.queries import dotted
from scoring.syntax.shape import shape
from scoring.tracing.values import Closure, Promise

LENGTH, MESSAGE, CALLS, RAISED, FOUND = "length", "message", "calls", "raised ", "found "
_QUERY = re.compile(r"(?:get|find|query)(All)?(By[A-Z]\w+)")
_DEEPEST, _LONGEST, _SMALL = 24, 160, 12
_TEXT_OF = frozenset({"str", "String"})
# One name for each thing that an error or a mock remembers. None stands for the holder itself.
_OF_AN_ERROR = {"value": None, "exception": None, "toString()": MESSAGE, "Error()": MESSAGE, "getMessage()": MESSAGE}
_OF_A_MOCK = {"mock": None, "call_args_list": CALLS, "mock_calls": CALLS}


class Subject(NamedTuple):
    """A part of what some call gave."""

    source: str
    outline: str  # the source less its arguments
    path: tuple[str, ...] = ()

    def then(self, *steps: str) -> "Subject":
        return Subject(self.source, self.outline, self.path + steps)

    @property
    def holders(self) -> list["Subject"]:
        """The values that it is a part of."""
        return [self._replace(path=self.path[:depth]) for depth in range(len(self.path))]

    @property
    def is_error(self) -> bool:
        return self.source.startswith(RAISED) and not self.path

    @property
    def is_message(self) -> bool:
        return self.source.startswith(RAISED) and self.path == (MESSAGE,)


@dataclass(frozen=True, slots=True)
class Symbol:
    """A value that is not spelt out."""

    name: str


def is_query(value: Value) -> bool:
    """For one element on a screen, as against all that match."""
    found = _QUERY.fullmatch(value.callee.name) if type(value) is Result else None
    return found is not None and not found[1]


def text_of_query(value: Value) -> Value | None:
    """The text or pattern by which an element is looked for, where that is all that the query asks."""
    found = _QUERY.fullmatch(value.callee.name) if type(value) is Result else None
    return value.parts()[1] if found and found[2].endswith("Text") and len(value.parts()) == 2 else None


def bare(value: Value) -> Value:
    """Less what only says how the tracer came by it."""
    while True:
        if type(value) is Promise:
            value = value.value
        elif type(value) is Computed and value.operator in (Operator.EITHER, Operator.YIELDED):
            real = [one for one in value.operands if type(one) is not Literal or one.value is not n.UNDEFINED]
            if len(real) != 1:
                return value
            value = real[0]
        else:
            return value


class Namer:
    """Names the values of one test, and notes the tables whose rows it meets."""

    def __init__(self, test: TestFacts) -> None:
        self._test = test
        self._names: dict[tuple[Value, bool], str] = {}
        self._errors: dict[Value, Subject] = {}
        self._chained = {check.subject for check in test.checks if check.form is Form.CHAINED}
        self._repeats = test.has(Trait.PARAMETRISED) or any(check.repeated for check in test.checks)
        self._effects = {call.order for call in test.calls if call.effect}
        self.tables: dict[Collection, None] = {}

    def name(self, value: Value, whole: bool = True, depth: int = 0) -> str:
        """Unless it is `whole`, it leaves out the arguments of calls."""
        key = (value, whole)
        if key not in self._names:
            self._names[key] = "..."  # a collection may hold itself
            text = self._spell(bare(value), whole, depth + 1) if depth < _DEEPEST else "..."
            self._names[key] = text if len(text) <= _LONGEST else digest(text)
        return self._names[key]

    def of_call(self, call: Call, whole: bool = True) -> str:
        return self._spell(Result(call.callee, call.args, call.keywords, call.callee.origin, call.order), whole, 0)

    def _spell(self, value: Value, whole: bool, depth: int) -> str:
        def listed(values: Sequence[Value], entries: dict[str, Value]) -> str:
            named = [f"{key}={self.name(entries[key], whole, depth)}" for key in sorted(entries)]
            return ",".join([*(self.name(one, whole, depth) for one in values), *named]) if whole else ""

        if type(value) is Literal:
            return repr(value.value)
        if type(value) is Member:
            step = value.name if value.key is None or type(value.key) is Literal else "[]"
            index = f"[{self.name(value.key, whole, depth)}]" if value.key and step == "[]" else f".{step}"
            return self.name(value.base, whole, depth) + index
        if type(value) is Result:
            callee = self.name(value.callee, whole, depth)
            whole = whole or self._selects(value)
            return f"{callee}({listed(value.args, value.keywords)})"
        if type(value) is Collection:
            return f"[{listed(value.items, value.entries)}]"
        if type(value) is Computed:
            if self._is_row(value):
                return "row"
            names = [self.name(one, whole, depth) for one in value.operands]
            if value.operator is Operator.EITHER and len(set(names)) == 1:
                return names[0]
            symbol = value.node.symbol if type(value.node) is n.Operation else value.operator.name
            return f"{symbol}({','.join(names)})"
        if type(value) is Closure:
            return f"function {shape(value.function) if whole else ''}"
        return value.path if type(value) is not Mock else f"mock {value.path}"

    def _selects(self, result: Result) -> bool:
        """It picks a part of something by a text or a function, which says what is checked and is no input."""
        callee, given = result.callee, result.args
        if result.sort is Sort.LOCATOR:
            return True
        is_a_method = type(callee) is Member and callee.definition is None and result.order not in self._effects
        return is_a_method and len(given) == 1 and (type(given[0]) is Closure or isinstance(constant(given[0]), str))

    def _is_row(self, value: Computed) -> bool:
        table = bare(value.operands[0]) if value.operator is Operator.ITEM and value.operands else None
        if type(table) is not Collection or not table.parts() or not (value.origin & PARAMETER or self._repeats):
            return False
        self.tables[table] = None
        return True

    def plain(self, value: Value, whole: bool = True, depth: int = 0) -> object:
        """As a Python value, with a `Symbol` for each part that is not spelt out."""
        value = bare(value)
        if type(value) is Literal:
            return value.value
        if type(value) is not Collection or not value.complete or depth > _DEEPEST // 4:
            # What comes of long set-up is known by its outline, since any edit of that set-up would rename it.
            return Symbol(self.name(value, whole and len(ancestry(value, limit=_SMALL + 1)) <= _SMALL))
        if value.is_map:
            return {key: self.plain(entry, whole, depth + 1) for key, entry in value.entries.items()}
        return [self.plain(item, whole, depth + 1) for item in value.items]

    def expectations(self, check: Check) -> list[str]:
        """Equal for as long as the test spells out the same values for it."""
        return [repr(self.plain(value, whole=False)) for value in check.expected]

    def subject(self, value: Value, check: Check) -> Subject:
        steps: list[str] = []
        while (inner := self._holder(value := bare(value), steps)) is not None:
            value = inner
        steps.reverse()
        if value.sort in (Sort.CAUGHT, Sort.ERROR_CATCHER):
            if value not in self._errors:
                self._errors[value] = self.error(check)
            return self._errors[value].then(*_renamed(steps, _OF_AN_ERROR | {"str()": MESSAGE}))
        if type(value) is Result and (query := _QUERY.fullmatch(value.callee.name)):
            sought = f"{FOUND}{query[2]}({','.join(map(self.name, value.args))})"
            outline = f"{FOUND}{query[2]}()" if text_of_query(value) else sought
            return Subject(sought, outline, (*(() if query[1] else ("0",)), *steps))
        if type(value) is Mock:
            written = dotted(check.subject_site.node) if check.subject_site and value is bare(check.subject) else ""
            name = f"mock {written if written and not (value.parent or value.patch) else value.path}"
            return Subject(name, name, tuple(_renamed(steps, _OF_A_MOCK)))
        return Subject(self.name(value), self.name(value, whole=False), tuple(steps))

    def _holder(self, value: Value, steps: list[str]) -> Value | None:
        """What a value was read from. Adds the step that reads it."""
        if type(value) is Member and (value.key is None or type(value.key) is Literal):
            steps.append(str(value.key.value) if type(value.key) is Literal else value.name)
            return value.base
        if type(value) is Computed and value.operator is Operator.LENGTH:
            steps.append(LENGTH)
            return value.operands[0]
        return self._receiver(value, steps) if type(value) is Result else None

    def _receiver(self, value: Result, steps: list[str]) -> Value | None:
        """The same for a call that only reads something: its text, an entry, or a method that takes nothing."""
        callee, given = value.callee, value.args
        if callee.package == "" and callee.path in _TEXT_OF and len(given) == 1:
            steps.append("str()")
            return given[0]
        if type(callee) is Member and callee.name == "size" and not given:  # which `hasSize` asks of the product's too
            steps.append(LENGTH)
            return callee.base
        if type(callee) is not Member or value.keywords or (callee.definition and value not in self._chained):
            return None
        if value in self._chained:
            return callee.base
        key = given[0].value if len(given) == 1 and type(given[0]) is Literal and callee.name == "get" else None
        if not given or (isinstance(key, str) and "/" not in key):
            steps.append(key if isinstance(key, str) else f"{callee.name}()")
            return callee.base
        return None

    def error(self, check: Check) -> Subject:
        """The error that a check expects or looks at. It is known by the call that should raise it."""
        if check.relation is Relation.RAISES and check.subject in self._errors:
            return self._errors[check.subject]
        calls = [call for call in self._test.calls if call.callee.origin & REAL and not _is_on_an_error(call)]
        block = next((node for node in enclosing(check.site)[-2:] if type(node) is n.With), check.site.node)
        holder = Site(check.site.module, block)
        inside = [call for call in calls if holder.holds(call.site)] if check.relation is Relation.RAISES else []
        cause = (inside or [call for call in calls if call.order < check.order])[-1:]
        source, outline = (RAISED + "".join(self.of_call(call, whole) for call in cause) for whole in (True, False))
        return self._errors.setdefault(check.subject, Subject(source, outline))


def _is_on_an_error(call: Call) -> bool:
    return any(link.sort in (Sort.CAUGHT, Sort.ERROR_CATCHER) for link in chain(call.callee))


def _renamed(steps: list[str], names: dict[str, str | None]) -> list[str]:
    renamed = [name for step in steps if (name := names.get(step, step))]
    return [MESSAGE] if renamed in ([MESSAGE, MESSAGE], ["args", "0"]) else renamed


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()
