"""Text as HTML, and the attributes and links by which the page's script filters."""

import hashlib
import html
import json
from collections.abc import Iterable
from urllib.parse import urlencode

from bot.formats.plain import visible
from handlers.text.phrases import outcome
from scoring.report import TestReport
from scoring.report.prose import Prose

UNKNOWN = "unknown"
ADVICE = "advice"
_NOTABLE_IMPACT = 4


def text(words: str) -> str:
    return html.escape(visible(words)).replace("##[", "##&#91;")  # the latter commands a CI runner


def code(words: str) -> str:
    return f"<code>{text(words)}</code>"


def prose(sentence: Prose) -> str:
    def words(ours: str) -> str:
        return "".join(code(piece) if index % 2 else text(piece) for index, piece in enumerate(ours.split("`")))

    return sentence.render(words, code)


def link(kind: str, value: str, content: str, css: str = "") -> str:
    """The script adds it to the filters that are in the address already."""
    return f'<a class="{css}" href="#{urlencode({kind: visible(value)})}">{content}</a>'


def rule_link(rule: str) -> str:
    return link("explain", rule, code(rule), "rule")


def address(key: object) -> str:
    """The same in a later report, so that a link outlives moved lines."""
    return hashlib.sha256(json.dumps(key).encode()).hexdigest()[:10]


def cell(test: TestReport) -> str:
    use = test.usefulness
    return f"{use.impact}-{use.probability}" if use.known else UNKNOWN


def folder(file: str) -> str:
    return file.rpartition("/")[0] + "/"


def actions(test: TestReport) -> list[str]:
    return [outcome(test), *([ADVICE] if test.findings and outcome(test) == "keep" else [])]


def topic(test: TestReport) -> str:
    """What a search may find besides names. A lesser reason often tells what the code is not about."""
    use = test.usefulness
    return str(use.impact_reason) if use.known and use.impact >= _NOTABLE_IMPACT else ""


def filters(**facets: Iterable[str]) -> str:
    """Each facet's values, one to a line."""
    return " ".join(
        f'data-{kind}="{"&#10;".join(map(text, dict.fromkeys(values)))}"' for kind, values in facets.items()
    )
