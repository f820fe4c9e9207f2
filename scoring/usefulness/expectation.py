"""The outcome that a test expects, which tells the branch that it exercises."""

import re
from collections.abc import Sequence
from enum import auto
from typing import NamedTuple

from scoring.common.classes import Numbered
from scoring.facts.events import Call, Check, Effect, Form, Relation
from scoring.facts.values import Collection, Literal, Result, Value, ancestry, chain, constant, string_of
from scoring.repository.code import Branch
from scoring.usefulness import vocabulary as v

_STATUS_NUMBER = re.compile(r"HTTP_(\d{3})")
_STATUS_NAME = re.compile(r"(?:Status|SC_|is|assert_?)?([A-Za-z_]+)(?:\(\))?")


class Outcome(Numbered):
    SUCCESS = auto()
    REFUSAL = auto()  # someone is kept out
    MINOR_ERROR = auto()  # a missing thing, a malformed input
    ERROR = auto()


class Expectation(NamedTuple):
    outcome: Outcome
    evidence: str
    statuses: frozenset[int]
    texts: frozenset[str]  # of a failure

    def likeness(self, branch: Branch) -> int:
        """How well an early `return` or `raise` fits; 0 when it does not."""
        same_text = bool(self.texts) and any(
            text in word for word in branch.literals if type(word) is str for text in self.texts if len(text) > 5
        )
        same_kind = self.evidence in branch.names or any(map(branch.literals.__contains__, self.statuses))
        return 2 * same_text + same_kind


_PLAIN_SUCCESS = Expectation(Outcome.SUCCESS, "", frozenset(), frozenset())


def expectation_of(checks: Sequence[Check], calls: Sequence[Call]) -> Expectation:
    requests = {call.order for call in calls if call.effect is Effect.HTTP}
    has_status: dict[int, bool] = {}  # for each response that is checked
    statuses, errors = _demanded_by(calls), list[str]()
    stated = [check for check in checks if not check.negated]
    for check in stated:
        codes = _statuses_in(check)
        statuses |= codes
        errors += _errors_in(check)
        if requests and (response := _response_behind(check, requests)):
            has_status[response] = has_status.get(response, False) or bool(codes)
    if not statuses and not errors:
        return _PLAIN_SUCCESS
    # A response that is checked for its content alone, beside one that fails, is expected to succeed.
    implied = {200} if len(set(has_status.values())) == 2 else set()
    outcome, evidence = _outcome(statuses | implied, errors)
    values = () if outcome is Outcome.SUCCESS else (value for check in stated for value in _expected(check))
    return Expectation(outcome, evidence, frozenset(statuses), frozenset(filter(None, map(string_of, values))))


def _statuses_in(check: Check) -> set[int]:
    if check.relation is Relation.CALLED and (
        refusal := v.REFUSED_STATUSES.intersection(map(_as_status, check.expected[:1]))
    ):
        return set(refusal)  # a handler is given a mock to answer through
    is_a_status = check.form is Form.CHAINED or v.STATUS.within(check.matcher)
    is_a_status = is_a_status or (v.STATUS.within(check.subject.path[-40:]) and not _is_computed(check.subject))
    return set(filter(None, map(_as_status, _expected(check)))) if is_a_status else set()


def expects_a_refusal(check: Check) -> bool:
    return not check.negated and not v.REFUSED_STATUSES.isdisjoint(_statuses_in(check))


def _errors_in(check: Check) -> list[str]:
    if check.relation is Relation.RAISES:
        return [*filter(None, (string_of(value) or value.name for value in _expected(check))), "an error"]
    is_a_message = v.ERROR_FIELDS.within(check.subject.path[-40:])
    if is_a_message:
        return list(filter(None, map(string_of, _expected(check))))
    results = [value.entries for value in check.expected[:1] if type(value) is Collection]
    return [text for result in results if "error" in result and (text := string_of(result["error"]))]


def _demanded_by(calls: Sequence[Call]) -> set[int]:
    """A client may check the status itself: `app.get(url, status=403)`."""
    stated = [call.keywords["status"] for call in calls if "status" in call.keywords and call.effect is Effect.HTTP]
    return set(filter(None, map(_as_status, stated[-1:])))


def _is_computed(value: Value) -> bool:
    """A function that works a status out refuses nobody."""
    return type(value) is Result and value.callee.definition is not None


def _expected(check: Check) -> list[Value]:
    return ancestry(*check.expected, limit=12)


def finds_nothing(check: Check) -> bool:
    if check.negated:
        return check.relation in (Relation.CONTAINS, Relation.WITHIN, Relation.TRUTHY, Relation.DEFINED)
    nothing = any(constant(value) in (0, [], False, None) for value in check.expected[:1])
    return check.relation is Relation.NULL or (nothing and check.relation in (Relation.EQUAL, Relation.SAME))


def _as_status(value: Value) -> int | None:
    if type(value) is Literal:
        return value.value if isinstance(value.value, int) and 200 <= value.value < 600 else None
    if numbered := _STATUS_NUMBER.match(value.name):
        return int(numbered[1])
    named = _STATUS_NAME.fullmatch(value.name) if "status" in value.path.lower() else None
    return named and v.STATUS_NAMES.get(named[1].replace("_", "").lower())


def _response_behind(check: Check, requests: set[int]) -> int | None:
    sent = [link.order for link in chain(check.subject) if type(link) is Result and link.order in requests]
    return sent[-1] if sent else None


def _outcome(statuses: set[int], errors: list[str]) -> tuple[Outcome, str]:
    if refused := statuses & v.REFUSED_STATUSES:
        return Outcome.REFUSAL, f"status {min(refused)}"
    if refusal := next((error for error in errors if v.REFUSALS.within(error[:200])), None):
        return Outcome.REFUSAL, refusal
    if any(status < 400 for status in statuses):
        return Outcome.SUCCESS, ""
    if minor := next((error for error in errors if v.MINOR_ERRORS.within(error[:200])), None):
        return Outcome.MINOR_ERROR, minor
    if statuses:
        return Outcome.MINOR_ERROR if statuses <= v.MINOR_STATUSES else Outcome.ERROR, f"status {min(statuses)}"
    return (Outcome.ERROR, errors[0]) if errors else (Outcome.SUCCESS, "")
