"""Reading source text without a parser: literals, and the form of a test that its signal hashes."""

import re

from scoring.facts.site import Site
from scoring.syntax.nodes import Marker
from scoring.syntax.shape import signal

# Stored decisions are tied to signals, so what this pattern and `code_of` give is frozen. Neither a grammar nor
# lowering has a say in them.
_TOKEN = re.compile(
    rb"(?://[^\n]*|/\*.*?\*/|,\s*(?:(?://[^\n]*\n|/\*(?:[^*]|\*(?!/))*\*/)\s*)*(?=[)\]}])"
    rb'|([\w\x80-\xff]+|[^\s;"`\'+-]|"""(?:[^\\]|\\.)*?"""|"(?:[^"\\\n]++|\\.)*+"|`[^`]*`|\'(?:[^\'\\\n]|\\.)*\''
    rb"|\+\+|--|[^\s;]))[\s;]*+",
    re.S,
)
_INDENT = re.compile(rb"[ \t]*\n[ \t]*")
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u+([0-9a-fA-F]{4})|U000([0-9a-fA-F]{5})|([0-7]{1,3})|(.))", re.S)
_SHORT_ESCAPES = dict(zip("abfnrtvs\n", [*"\a\b\f\n\r\t\v ", ""], strict=True))


def code_of(site: Site) -> str:
    """Its tokens, less comments, semicolons, trailing commas and the indentation of a text block."""
    data = site.module.source.data[site.node.start : site.node.end]
    tokens = list(filter(None, _TOKEN.findall(data)))
    if b'"""' in data:
        tokens = [_INDENT.sub(b"\n", token) if token.startswith(b'"""') else token for token in tokens]
    return b"\0".join(tokens).decode(errors="replace")


def signal_and_size(site: Site) -> tuple[str, int]:
    """The size is in nodes, of which there are about five for every eight tokens."""
    code = code_of(site)
    return signal("", code), code.count("\0") * 5 // 8 + 1


def unescaped(text: str) -> str:
    return _ESCAPE.sub(_character, text) if "\\" in text else text


def _character(match: re.Match[str]) -> str:
    if match[5]:
        return _SHORT_ESCAPES.get(match[5], match[5])
    code = int(match[4], 8) if match[4] else int(match[1] or match[2] or match[3], 16)
    return match[0] if 0xD800 <= code <= 0xDFFF else chr(code)  # half of a pair cannot be encoded


def number_in(written: str) -> object:
    """A leading zero makes an integer octal."""
    digits = written.replace("_", "")
    try:
        if len(digits) > 100:
            return Marker(written)
        if digits.isdigit():
            return int(digits, 8 if digits[0] == "0" else 10)
        return int(digits, 0) if digits[1:2].lower() in ("x", "b", "o") else float(digits)
    except ValueError:
        return Marker(written)
