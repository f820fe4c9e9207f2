"""Reads a file of small test bodies, each under a line that names the rule it breaks, or `keep`.

`as advice` or `as proposal` after the rule pins the finding's strength too.
"""

import re
from pathlib import Path

import pytest

_CASES = Path(__file__).parent / "cases"
_HEADING = re.compile(r"^=== ([\w-]+(?: as advice| as proposal)?):? ?(.*)\n", re.M)


def snippets(name):
    """The text before the first heading holds the shared files. Each snippet is added to the last of them."""
    shared, *rest = _HEADING.split((_CASES / name).read_text(encoding="utf-8"))
    parts = re.split(r"^--- (\S+)\n", shared, flags=re.M)[1:]
    files = dict(zip(parts[::2], parts[1::2], strict=True))
    return [
        pytest.param(
            files | {parts[-2]: parts[-1] + code},
            [] if rule == "keep" else [rule],
            id=f"{name}: {title or ' '.join(code.split())}",
        )
        for rule, title, code in zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    ]


def every_snippet():
    return [snippet for path in sorted(_CASES.iterdir()) for snippet in snippets(path.name)]


def named_as(headings, findings):
    pins_strength = any(" as " in heading for heading in headings)
    return [f"{found.rule} as {found.strength}" if pins_strength else found.rule for found in findings]
