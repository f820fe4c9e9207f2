"""Shows a criterion that is written as a plain statement in Given/When/Then form."""

import re

_GIVEN, _WHEN, _THEN = "<the starting state>", "<what someone does>", "<what they then see>"
_CONDITION = r"(?:when|whenever|if|after|once)"


def as_gherkin(text: str) -> str:
    """What the statement does not say is left in angle brackets."""
    text = text.strip(" .")
    text = text[:1].lower() + text[1:] if text[1:2].islower() or text[1:2] == " " else text
    given, when, then = _GIVEN, _WHEN, text
    if found := re.fullmatch(rf"{_CONDITION} (.+?), (?:then )?(.+)", text, re.I):
        when, then = found.groups()
    elif found := re.fullmatch(rf"(.+?),? {_CONDITION} (.+)", text, re.I):
        then, when = found.groups()
    elif found := re.fullmatch(r"(.{1,40}?) (?:can|(?:must|should|shall) be able to) (?!be |not )(.+)", text, re.I):
        given, when, then = found[1], f"they {found[2]}", _THEN
    return f"Given {given}, when {when}, then {then}."
