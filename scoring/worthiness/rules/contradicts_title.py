"""The title names one status, error or answer, and the test asserts another for that same thing."""

from collections.abc import Iterator

from scoring.facts.events import EQUALITIES, Check, Relation
from scoring.facts.origin import PRODUCT
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Literal, Result
from scoring.report import Axis, Finding
from scoring.report.prose import join, say
from scoring.worthiness import intent
from scoring.worthiness.queries import status_in
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, finding, place

Asserted = list[tuple[Check, str | None]]  # each check of the thing, with the outcome that it wants, if that is known


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    if not test.real_checks or test.has(Trait.PARAMETRISED, Trait.SHARED):
        return
    titled = intent.titled_outcome(test)
    if titled is None:
        return
    asserted = _statuses(test) if titled.isdigit() else _errors(test) if titled.endswith("Error") else _answers(test)
    outcomes = {outcome for _, outcome in asserted}
    if outcomes and None not in outcomes and titled not in outcomes and not _is_spoken_of(titled, test):
        check, outcome = asserted[-1]
        opening = say("The title says {}, but the assertion on", titled)
        rest = say("wants {}. Correct whichever of the two is wrong.", outcome or "")
        yield finding(test, check, join([opening, place(test, check.site), rest]))


def _is_spoken_of(titled: str, test: TestFacts) -> bool:
    """A status that the test hands to the product, or looks for elsewhere, may be the one that the title means."""
    values = [*(value for call in test.calls for value in call.given), *(stub.told for stub in test.stubs)]
    values += (value for check in test.live_checks for value in check.values)
    return titled.isdigit() and any(titled in str(held) for value in values for held in value.literals())


def _statuses(test: TestFacts) -> Asserted:
    def wanted(check: Check) -> str | None:
        is_plain = check.relation in EQUALITIES and not check.negated and check.expected
        return str(code) if is_plain and (code := status_in(check.expected[0])) else None

    return [(check, wanted(check)) for check in test.real_checks if "status" in check.subject.name.lower()]


def _errors(test: TestFacts) -> Asserted:
    def wanted(check: Check) -> str | None:
        error = check.expected[0] if check.expected and not check.negated else None
        return error.name if error and error.package == "" and error.name in intent.UNRELATED_ERRORS else None

    return [(check, wanted(check)) for check in test.real_checks if check.relation is Relation.RAISES]


def _answers(test: TestFacts) -> Asserted:
    """Only where the test makes one call and looks at nothing else."""
    check, *others = test.real_checks
    calls = [call for call in test.body_calls if call.callee.origin & PRODUCT]
    if others or len(calls) != 1 or check.negated or check.relation not in EQUALITIES or not check.expected:
        return []
    answer, is_returned = check.expected[0], type(check.subject) is Result and check.subject.order == calls[0].order
    is_boolean = type(answer) is Literal and isinstance(answer.value, bool)
    return [(check, str(answer.literals()[0]).lower())] if is_returned and is_boolean else []


RULE = Rule("contradicts-title", Axis.HONESTY, "this test asserts other than its title says", _check, OUTSIDE_THE_BODY)
