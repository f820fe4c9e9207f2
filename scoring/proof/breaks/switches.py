"""Writes a file again with all its breaks in it, each behind a switch, so that trying one needs no compiling.

`__tw__(id)` notes that a place was reached, and says whether its break is on.
"""

import re
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from scoring.proof.breaks.grammar import PYTHON, dialect_of
from scoring.syntax.source import Source

_CODING = re.compile(rb"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")


class Form(Enum):
    """In the order in which they nest, where they cover the same text."""

    PROBED_LINE = auto()  # a probe only notes; this one takes a line of its own, as it must before a Python block
    PROBED_STATEMENT = auto()
    PROBED_CALL = auto()  # a JavaScript statement that may be the whole body of an `if`
    STATEMENT = auto()  # skipped when on
    PROBED_VALUE = auto()
    LEADING = auto()  # an expression that starts a statement, where a bracket could continue the line before
    SHORTHAND = auto()  # `{ total }`
    EXPRESSION = auto()
    PROBED_TRUE = auto()  # notes that a condition held
    PROBED_FALSE = auto()


class Switch(NamedTuple):
    id: int
    form: Form
    start: int
    end: int
    broken: str = ""


def switched(source: Source, switches: Iterable[Switch], loaded: int | None = None) -> bytes:
    """`loaded` is a probe for the file as a whole. A test file has none, and each of its lines keeps its number."""
    is_python = dialect_of(source.path) is PYTHON
    is_typed = source.path.lower().endswith(("ts", "tsx"))
    ordered = sorted(switches, key=lambda one: (one.start, one.end > one.start, -one.end, one.form.value, one.id))
    pieces, position, open_ends = list[bytes](), 0, list[tuple[int, str]]()

    def advance(to: int) -> None:
        nonlocal position
        while open_ends and open_ends[-1][0] <= to:
            end, closing = open_ends.pop()
            pieces.extend((source.data[position:end], closing.encode()))
            position = end
        pieces.append(source.data[position:to])
        position = to

    for (start, end, _), group in groupby(ordered, key=lambda one: (one.start, one.end, one.form)):
        here = list(group)
        opening, closing = _in_python(here, source) if is_python else _in_javascript(here, source, is_typed)
        advance(start)
        pieces.append(opening.encode())
        open_ends.append((end, closing))
    advance(len(source.data))
    text = b"".join(pieces)
    if loaded is not None:
        text += f"\n{'' if is_python else ';'}__tw__({loaded})\n".encode()
    if is_python:
        return _CODING.sub(rb"\1utf-8", text)
    if is_typed and loaded is not None:
        text = re.sub(rb"\A(#!.*\n)?", rb"\1// @ts-nocheck\n", text, count=1)
    return text + b"\ndeclare function __tw__(id: number): boolean;\n" if is_typed else text


def _in_python(here: Sequence[Switch], source: Source) -> tuple[str, str]:
    first = here[0]
    call = f"__tw__({first.id})"
    match first.form:
        case Form.PROBED_LINE:
            return f"{call}\n{source.text(source.start_of(source.line_of(first.start)), first.start)}", ""
        case Form.PROBED_STATEMENT:
            return "".join(f"__tw__({one.id}); " for one in here), ""
        case Form.STATEMENT:
            return f"if not {call}: ", ""
        case Form.PROBED_VALUE:
            return f"({call} or (", "))"
        case Form.PROBED_TRUE | Form.PROBED_FALSE:
            return "((", f") {'and not' if first.form is Form.PROBED_TRUE else 'or'} {call})"
    return "(" + "".join(f"({one.broken}) if __tw__({one.id}) else " for one in here) + "(", "))"


def _in_javascript(here: Sequence[Switch], source: Source, is_typed: bool) -> tuple[str, str]:
    first = here[0]
    match first.form:
        case Form.PROBED_STATEMENT:
            return "".join(f"__tw__({one.id}); " for one in here), ""
        case Form.PROBED_CALL:
            return "".join(f"__tw__({one.id}), " for one in here), ""
        case Form.STATEMENT:
            return f"{{if (!__tw__({first.id})) ", "}"
        case Form.PROBED_VALUE:
            return "(" + "".join(f"__tw__({one.id}), " for one in here), ")"
        case Form.PROBED_TRUE | Form.PROBED_FALSE:
            return "((", f") {'&& !' if first.form is Form.PROBED_TRUE else '|| '}__tw__({first.id}))"
    lead = {Form.LEADING: "void 0, ", Form.SHORTHAND: f"{source.text(first.start, first.end)}: "}.get(first.form, "")
    cast = " as never" if is_typed else ""  # leaves the types that other files see as they were
    return lead + "(" + "".join(f"__tw__({one.id}) ? ({one.broken}){cast} : " for one in here) + "(", "))"
