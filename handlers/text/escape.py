"""Makes untrusted text inert in GitHub-flavoured Markdown: it mentions nobody, links nothing and opens no markup."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from scoring.report.prose import Prose

# Controls, direction overrides and lone surrogates, which hide text or cannot be sent.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKUP = re.compile(r"[\\`*_\[\]<>&~$]|:(?=\S)|(?<=www)\.|^[-+=#/]|(?<=\d)[.)](?= )", re.IGNORECASE)
# GitHub finds mentions and references after rendering, so a backslash does not stop them.
_REFERENCE = re.compile(r"@(?=\S)|#(?=\d)|\bGH-(?=\d)", re.IGNORECASE)
_ZERO_WIDTH_SPACE = "&#8203;"


def visible(line: str, limit: int) -> str:
    line = _INVISIBLE.sub("\ufffd", line)
    return line if len(line) <= limit else line[: limit - 1] + "…"


def one_line(text: str, limit: int = 300) -> str:
    return visible(" ".join(text.split()), limit)


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def code(text: str, limit: int = 300) -> str:
    """A code span that the text cannot close."""
    text = one_line(text, limit) or " "
    fence, pad = _fence(text, 1), " " if "`" in text else ""
    return f"{fence}{pad}{text}{pad}{fence}"


def plain(text: str, limit: int = 1000) -> str:
    """Running text."""
    escaped = _MARKUP.sub(r"\\\g<0>", one_line(text, limit))
    return _REFERENCE.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", escaped)


def _our_words(words: str) -> str:
    """Our own sentences may hold code spans; nothing else in them is markup."""
    pieces = re.split(r"(`[^`]+`)", words)
    pieces[::2] = [re.sub(r"[\\`*_\[\]<>&~$]", r"\\\g<0>", piece) for piece in pieces[::2]]
    return "".join(pieces)


def prose(sentence: Prose) -> str:
    return sentence.render(_our_words, code)


def block(lines: Iterable[str], info: str = "") -> str:
    """A fenced block that the lines cannot close."""
    text = "".join(line.rstrip("\r\n") + "\n" for line in lines).encode(errors="replace").decode()
    fence = _fence(text, 3)
    return f"{fence}{info}\n{text}{fence}"


def row(*cells: str) -> str:
    """A table row of cells that are already escaped. A bar ends a cell even inside a code span."""
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def url_path(path: str) -> str:
    return quote(path, errors="replace")


def mention(login: str) -> str:
    return "@" + re.sub(r"[^\w-]", "", login)
