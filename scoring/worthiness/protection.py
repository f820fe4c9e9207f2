"""Tests of escaping, injection, access control and data integrity, which no audit proposes to delete."""

import re
from collections.abc import Hashable
from functools import lru_cache

from scoring.facts.origin import MAYBE_PRODUCT
from scoring.facts.tests import TestFacts
from scoring.facts.values import Literal, ancestry
from scoring.worthiness.intent import GUARDED_PROPERTY

_PAYLOAD = re.compile(
    r"<script|javascript:|on(?<!\won)(error|load)\s*=|drop\s+table|union\s+select|'\s*or\s+'?1'?\s*=|\.\./\.\./|__proto__"
    r"|/etc/passwd|&lt;"
)
_REFUSALS = (401, 403)


def is_protected(test: TestFacts) -> bool:
    if not (test.is_black_box or any(call.callee.origin & MAYBE_PRODUCT for call in test.calls)):
        return False
    expected = [value for check in test.checks for value in check.expected]
    names = {value.name for value in expected} | {call.callee.name for call in test.body_calls}
    if GUARDED_PROPERTY.in_titles(test) or any(map(GUARDED_PROPERTY.within, names)):
        return True
    if any(type(value) is Literal and value.value in _REFUSALS for value in expected):
        return True
    given = ancestry(*expected, *[value for call in test.body_calls for value in call.given])
    return any(map(_is_a_payload, {value.value for value in given if type(value) is Literal}))


@lru_cache(maxsize=2_000)
def _is_a_payload(literal: Hashable) -> bool:
    return bool(_PAYLOAD.search(str(literal).lower()))
