"""The folders that a file adds to `sys.path`, as far as its text spells them."""

import re

_ADDITION = re.compile(r"^[ \t]*sys\.path\.(?:insert|append)\((.*(?:(?<=[,(])\n.*)*)", re.M)
_TEXT_OR_NAME = re.compile(r"""["']([^"'\n]*)["']|(?<![\w.])(\w+)""")
_MOST_HOPS = 3


def added_endings(code: str) -> list[str]:
    """`/services/api` for `ROOT / "services" / "api"`. Where the path starts is seldom written out."""
    added = _ADDITION.findall(code) if "sys.path." in code else ()
    endings = ("".join(f"/{part}" for part in _parts(given, code, _MOST_HOPS)) for given in added)
    return list(filter(None, endings))


def _parts(expression: str, code: str, hops: int) -> list[str]:
    parts: list[str] = []
    for text, name in _TEXT_OR_NAME.findall(expression):
        parts += [part for part in re.split(r"[/\\]", text) if part.strip(".")]
        if name and hops and (assigned := re.search(rf"^[ \t]*{name} = (.*)", code, re.M)):
            parts += _parts(assigned[1], code, hops - 1)
    return parts
