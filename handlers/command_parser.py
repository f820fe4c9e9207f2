"""Finds our commands in a comment: at the start of a line, and never in a quote, code or HTML."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt

COMMAND_LIMIT = 20  # in one comment

_COMMAND = re.compile(r"\ufeff? {0,3}/(testworth|re-audit)(?:\s+(.*))?", re.IGNORECASE)
_CODE_SPAN = re.compile(r"(?<!`)(`{1,8})(?!`).*?(?<!`)\1(?!`)", re.DOTALL)
_BLOCKS = MarkdownIt("commonmark").disable("inline")


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    argument: str = ""


def parse_commands(body: str) -> list[Command]:
    if not re.search("/testworth|/re-audit", body, re.IGNORECASE):
        return []
    found = filter(None, map(_COMMAND.fullmatch, _own_lines(body)))
    return [_command(each[1].lower(), each[2] or "") for each in found][:COMMAND_LIMIT]


def mentions(body: str, name: str) -> bool:
    pattern = re.compile(rf"(?<![\w/])@(?:{re.escape(name)}|testworth)(?![\w/-])", re.IGNORECASE)
    return "@" in body and any(pattern.search(_CODE_SPAN.sub("", line)) for line in _own_lines(body))


def _own_lines(body: str) -> Iterator[str]:
    """Those that are not quoted, code or HTML."""
    lines, quotes = re.split(r"\r\n|\r|\n", body), 0
    for token in _BLOCKS.parse(body):
        quotes += token.nesting if token.tag == "blockquote" else 0
        if token.type == "inline" and token.map and not quotes:
            paragraph = "\n".join(lines[token.map[0] : token.map[1]])
            # A line that starts inside a code span is folded into the one before it.
            yield from _CODE_SPAN.sub(lambda span: span[0].replace("\n", " "), paragraph).split("\n")


def _command(prefix: str, rest: str) -> Command:
    name, argument = ("audit", rest) if prefix == "re-audit" else [*rest.split(maxsplit=1), "", ""][:2]
    return Command(name.lower() or "help", argument.strip())
