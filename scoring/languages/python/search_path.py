"""The folders that a file adds to `sys.path`, as far as its text spells them."""

import re
from collections.abc import Iterator, Mapping

_ADDITION = re.compile(r"^[ \t]*sys\.path\.(?:insert|append)\((.*(?:(?<=[,(])\n.*)*)", re.M)
_ASSIGNMENT = re.compile(r"^[ \t]*(\w+) = (.*)", re.M)
_TEXT_OR_NAME = re.compile(r"""["']([^"'\n]*)["']|(?<![\w.])(\w+)""")


def added_endings(code: str) -> list[str]:
    """`/services/api` for `ROOT / "services" / "api"`. Where the path starts is seldom written out."""
    if "sys.path." not in code:
        return []
    variables = dict(_ASSIGNMENT.findall(code))
    endings = ("".join(f"/{part}" for part in _parts(given, variables, set())) for given in _ADDITION.findall(code))
    return list(filter(None, endings))


def _parts(expression: str, variables: Mapping[str, str], seen: set[str]) -> Iterator[str]:
    for text, name in _TEXT_OR_NAME.findall(expression):
        yield from (part for part in re.split(r"[/\\]", text) if part.strip("."))
        if name in variables and name not in seen:
            seen.add(name)
            yield from _parts(variables[name], variables, seen)
