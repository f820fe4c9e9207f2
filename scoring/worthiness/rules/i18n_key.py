"""It asserts that the translation function got a key, and not what the user reads."""

from collections.abc import Iterator

from scoring.facts.events import Check, Relation
from scoring.facts.tests import TestFacts
from scoring.facts.values import string_of
from scoring.report import Axis, Finding
from scoring.report.prose import say
from scoring.worthiness.intent import TRANSLATION_CODE, TRANSLATOR
from scoring.worthiness.queries import mock_behind
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, always, finding


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    checks = test.real_checks
    if not checks or not all(map(_key, checks)):
        return
    # Handing on the right key is the whole job of the translation layer itself.
    if not any(TRANSLATION_CODE.within(f"{one.file.rpartition('/')[2]} {one.full_name}") for one in test.reached[:1]):
        reason = say(
            "It checks that the translation function got {}, and passes when that key has no text or the text is never "
            "shown. Assert what the user reads.",
            _key(checks[0]) or "",
        )
        yield finding(test, checks[0], reason)


def _key(check: Check) -> str | None:
    if check.relation is not Relation.CALLED or check.negated or (mock := mock_behind(check.subject)) is None:
        return None
    is_translator = mock.name in ("_", "__") or TRANSLATOR.within(mock.name)
    return next(filter(None, map(string_of, check.expected[:2])), None) if is_translator else None


RULE = Rule(
    "i18n-key",
    Axis.HONESTY,
    "this test checks a translation key, not the text",
    _check,
    OUTSIDE_THE_BODY,
    only_advises=always,
)
