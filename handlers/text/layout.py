"""Lists and tables that stay inside GitHub's size limits and say what they left out."""

import textwrap
from collections.abc import Sequence

from handlers.text.escape import block, row, visible

BODY_LIMIT = 64_000  # bytes; GitHub refuses a check run's summary beyond 65,535
EXCERPT_LINES = 15  # of each side


def size(text: str) -> int:
    return len(text.encode())


def paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)


def fit(lines: Sequence[str], budget: int, head: str = "") -> str:
    """As many whole lines as fit in `budget` bytes."""
    kept, room = [head] if head else [], budget - size(head) - 50
    for shown, line in enumerate(lines):
        room -= size(line) + 1
        if room < 0:
            return paragraphs("\n".join(kept) if shown else "", f"… and {len(lines) - shown} more.")
        kept.append(line)
    return "\n".join(kept)


def table(titles: Sequence[str], rows: Sequence[Sequence[str]], budget: int) -> str:
    head = row(*titles) + "\n" + row(*["---"] * len(titles))
    return fit([row(*cells) for cells in rows], budget, head)


def bullets(title: str, items: Sequence[str], budget: int) -> str:
    return paragraphs(f"**{title}**", fit([f"- {item}" for item in items], budget)) if items else ""


def excerpt(before: str, after: str) -> str:
    """Code before and after, as a diff. Either can be empty."""
    lines = []
    for sign, text in (("-", before), ("+", after)):
        side = textwrap.dedent(text).splitlines()
        lines += [f"{sign} {visible(line.expandtabs(4), 200)}" for line in side[:EXCERPT_LINES]]
        lines += [f"{sign} …"] * (len(side) > EXCERPT_LINES)
    return block(lines, "diff") if lines else ""


def folded(title: str, body: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"
