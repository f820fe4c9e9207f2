"""The one outcome that a title says outright will come."""

import re
from typing import NamedTuple

from scoring.worthiness.intent import CONTRAST, Phrases

_TITLED = re.compile(
    r"\b(?:(?:returns?|responds?(?: with)?|gives?)(?: an?| http| status| code)* "
    r"(?P<value>[1-5]\d\d|true|false|(none|null)(?= (when|if|for|on|without)\b|$))"
    r"|(?:raises?|throws?)(?: an?)? (?P<error>(?!an? |error |exception )(?:\w+ ){0,3}?\w+ ?(?:error|exception)))\b"
)
_ANNOUNCES = re.compile("return|respond|give|raise|throw")  # far cheaper, and few titles pass it
_ONLY_STARTS_A_NAME = re.compile(r" (true|false|null|none)[A-Z_]")  # "returns trueValue"
# "when no order", "for a loaf that we do not bake"
_A_LACK = re.compile(r"\b(when|if|for|with|on)(( \w+){0,2}|( (?!and )\w+){0,5} (do|does|is|are|was|has)) not?\b")
_ABOUT_THE_INPUT = Phrases("when if on after that which where given with")
_COUNTED = re.compile(r" (?!(when|if|for|on|with|without|after|and|error|status|code)\b)\w+s\b")


class Titled(NamedTuple):
    value: str | None = None  # a status, a boolean or a null
    error: str | None = None  # what may be the name of its class, in lower case


def titled_outcome(written: str) -> Titled:
    if not _ANNOUNCES.search(written.lower()) or _ONLY_STARTS_A_NAME.search(written):
        return Titled()
    title = " ".join(re.findall(r"[a-z]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", written).lower()))
    match = _TITLED.search(title)
    if match is None or _TITLED.search(title, match.end()):
        return Titled()
    if CONTRAST.within(_A_LACK.sub("", title)) or _ABOUT_THE_INPUT.within(title[: match.start()]):
        return Titled()
    if match["error"]:
        return Titled(error=match["error"].replace(" ", ""))
    return Titled() if _COUNTED.match(title, match.end()) else Titled(match["value"])  # "returns 100 rows"
