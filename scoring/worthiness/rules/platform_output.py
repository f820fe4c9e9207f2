"""It pins the exact bytes of a locale library, through a thin wrapper."""

import re
from collections.abc import Iterator

from scoring.facts.events import EQUALITIES, Check, Relation
from scoring.facts.idioms import Idioms
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import Literal, Own, Result, string_of
from scoring.report import Axis, Finding, Verdict
from scoring.report.prose import say
from scoring.repository.code import CodeFacts, CodeKind
from scoring.repository.modules import Definition
from scoring.worthiness.intent import RESHAPES_TEXT
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, always, finding

MAX_STATEMENTS = 6
# What locale data decides: grouped digits, a currency or percent sign, a word beside a number, a date with slashes.
_LOCALISED = re.compile(r"\d[,.\s\u2019']\d{3}\b|\d[\s,]*[^\d\s.:,TZ-]|[^\d\s.:,TZ-][\s,]*\d")


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    checks, project = test.real_checks, context.project
    wrapper = _wrapper(checks[0]) if checks else None
    if wrapper is None or any(_wrapper(one) is not wrapper for one in checks):
        return
    expected = [(string_of(one.expected[0]) or "").strip('"') for one in checks]
    platform = _platform(wrapper, test.idioms, project) if any(map(_LOCALISED.search, expected)) else None
    if platform is None or _is_the_wrappers_own(expected, project.code(wrapper), platform, test.idioms):
        return
    what = "It pins the exact text that {} produces, which changes with the runtime's locale data"
    if project.code(wrapper).branches or project.code(wrapper).arithmetic:
        instead = ". Check what {} adds, with a matcher that tolerates spacing and symbols."
        yield finding(test, checks[0], say(what + instead, platform, wrapper.name))
    else:
        reason = say(what + ", and {} adds no logic to it. Delete the test.", platform, wrapper.name)
        yield finding(test, checks[0], reason, proposes=Verdict.DELETE)


def _wrapper(check: Check) -> Definition | None:
    subject = check.subject
    if type(subject) is not Result or type(subject.callee) is not Own or check.negated:
        return None
    pins_text = [type(value) is Literal and isinstance(value.value, str) for value in check.expected] == [True]
    return subject.callee.definition if pins_text and check.relation in (*EQUALITIES, Relation.SNAPSHOT) else None


def _is_the_wrappers_own(expected: list[str], code: CodeFacts, platform: str, idioms: Idioms) -> bool:
    """Words that it adds, or digits laid out by its pattern."""
    own_words = [text.strip() for text in code.literals if isinstance(text, str) and text.strip() and len(text) > 1]
    has_names = any(re.search("[A-Za-z]{2}", text) for text in expected)
    is_only_digits = platform.startswith(idioms.own_date_patterns) and not has_names
    return is_only_digits or any(word in text for word in own_words for text in expected)


def _platform(wrapper: Definition, idioms: Idioms, project: Project) -> str | None:
    code = project.code(wrapper)
    if code.statements > MAX_STATEMENTS or code.loops or any(map(RESHAPES_TEXT.within, code.calls)):
        return None
    own, outside = project.references(wrapper)
    if any(one.is_function for one in own):
        return None
    formatters = [made for made in map(project.code, own) if made.kind is CodeKind.VALUE]  # made once, at the top
    found = [
        match[0] for one in (code, *formatters) for call in one.calls if (match := idioms.locale_call.search(call))
    ]
    return next(iter(found + [one.path for one in outside if idioms.locale_library.match(one.path)]), None)


RULE = Rule(
    "platform-output",
    Axis.WORTHINESS,
    "this test pins the platform's formatting",
    _check,
    OUTSIDE_THE_BODY,
    only_advises=always,
)
