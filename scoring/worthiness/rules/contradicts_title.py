"""The title names one status, error or answer, and the test asserts another for that same thing."""

import re
from collections.abc import Iterator

from scoring.common.words import words
from scoring.facts.events import EQUALITIES, Call, Check, Form, Relation
from scoring.facts.origin import PRODUCT
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Collection, Result, constant, string_of
from scoring.report import Axis, Finding
from scoring.report.prose import join, say
from scoring.repository.modules import Definition
from scoring.syntax.nodes import Class
from scoring.syntax.queries import dotted
from scoring.worthiness.queries import status_in
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, Rule, finding, place
from scoring.worthiness.titled import titled_outcome

Asserted = list[tuple[Check, str | None]]  # each check of the thing, with the outcome that it wants, if that is known
_A_VALUE = "a value"
_ROOTS = ("Exception", "Error", "RuntimeException")
_UNRELATED_ERRORS = (
    *(f"{kind}Error" for kind in ("Type", "Value", "Key", "Index", "Attribute", "Range")),
    *(f"{kind}Exception" for kind in ("IllegalArgument", "IllegalState", "NullPointer", "UnsupportedOperation")),
)
# In a title these may be mere words.
_ALSO_UNRELATED = ("SyntaxError", "RuntimeError", "ZeroDivisionError", "PermissionError", "FileNotFoundError")
_BUILT_IN = {name.lower(): name for name in _UNRELATED_ERRORS}


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    if not test.real_checks or test.has(Trait.PARAMETRISED, Trait.SHARED):
        return
    titled, error = titled_outcome(test.title)
    if titled:
        asserted = _statuses(test) if titled.isdigit() else _answers(titled, test, context.project)
    elif error and (lineage := _titled_class(error, test, context.project)):
        titled, asserted = lineage[0], _errors(lineage, test, context.project)
    else:
        return
    outcomes = {outcome for _, outcome in asserted}
    if outcomes and None not in outcomes and titled not in outcomes and not _is_spoken_of(titled, test):
        check, outcome = asserted[-1]
        opening = say("The title says {}, but the assertion on", titled)
        wanted = say(_A_VALUE) if outcome == _A_VALUE else say("{}", outcome or "")
        rest = join([say("wants "), wanted, say(". Correct whichever of the two is wrong.")], "")
        yield finding(test, check, join([opening, place(test, check.site), rest]))


def _is_spoken_of(titled: str, test: TestFacts) -> bool:
    """A status that the test hands to the product, or looks for elsewhere, may be the one that the title means."""
    values = [*(value for call in test.calls for value in call.given), *(stub.told for stub in test.stubs)]
    values += (value for check in test.live_checks for value in check.values)
    if titled.endswith("Exception"):  # which a mock may throw, or the one that is wanted may wrap
        return f" {titled}(" in test.site.text or f"{titled}.class" in test.site.text
    return titled.isdigit() and any(titled in str(held) for value in values for held in value.literals())


def _statuses(test: TestFacts) -> Asserted:
    def wanted(check: Check) -> str | None:
        is_plain = check.relation in EQUALITIES and not check.negated and check.expected
        return str(code) if is_plain and (code := status_in(check.expected[0])) else None

    return [(check, wanted(check)) for check in test.real_checks if _is_about_a_status(check)]


def _is_about_a_status(check: Check) -> bool:
    """What is chained on to a request is, unless it starts with a header's name or a body."""
    if check.form is Form.CHAINED and check.matcher == "expect":
        return not any(type(first) is Collection or string_of(first) is not None for first in check.expected[:1])
    return "status" in check.subject.name.lower()


def _titled_class(name: str, test: TestFacts, project: Project) -> list[str]:
    """Its name and those of its bases. One of the project's is declared beside the error that the test wants."""
    if name in _BUILT_IN:
        return [_BUILT_IN[name]]
    wanted = (one.definition for check in test.real_checks for one in check.expected[:1] if one.definition)
    beside = (one for error in wanted for one in project.definitions(error.file))
    declared = next((one for one in beside if one.is_class and one.name.lower() == name), None)
    if declared is None or declared.name in test.site.text.replace(test.title, ""):  # as what a mock raises
        return []
    return _lineage(declared, project)


def _lineage(error: Definition, project: Project) -> list[str]:
    """Empty unless it is known up to one of the language's own errors."""
    names: list[str] = []
    while type(error.node) is Class and len(error.node.bases) == 1 and error.name not in names:
        names.append(error.name)
        base, written = next(iter(project.bases(error)), None), dotted(error.node.bases[0])
        if not isinstance(base, Definition):
            return [*names, written] if written in (*_ROOTS, *_BUILT_IN.values()) else []
        error = base
    return []


def _errors(titled: list[str], test: TestFacts, project: Project) -> Asserted:
    def wanted(check: Check) -> str | None:
        error = check.expected[0] if check.expected and not check.negated else None
        if error is None or error.name in titled[1:]:  # which only asks for less
            return None
        if error.definition is None:
            is_built_in = error.package in ("", *test.idioms.pure_packages)
            return error.name if is_built_in and error.name in (*_UNRELATED_ERRORS, *_ALSO_UNRELATED) else None
        lineage, told = _lineage(error.definition, project), words(titled[0]).split()[:-1]
        is_alike = not set(told).isdisjoint(words(error.name).split())  # the title may only describe it
        return error.name if lineage and titled[0] not in lineage and not is_alike else None

    return [(check, wanted(check)) for check in test.real_checks if check.relation is Relation.RAISES]


def _answers(titled: str, test: TestFacts, project: Project) -> Asserted:
    """Only where one call gives anything back, and the test looks at nothing else."""
    check, *others = test.real_checks
    calls = [call for call in test.body_calls if call.callee.origin & PRODUCT and _may_answer(call, project)]
    if others or len(calls) != 1 or type(check.subject) is not Result or check.subject.order != calls[0].order:
        return []
    if titled in ("none", "null"):
        is_something = check.negated if check.relation is Relation.NULL else _wants_a_value(check)
        return [(check, _A_VALUE)] if is_something else []
    if check.relation is Relation.TRUTHY:
        return [(check, str(not check.negated).lower())]
    answer = constant(check.expected[0]) if check.relation in EQUALITIES and check.expected else None
    return [(check, str(answer).lower())] if isinstance(answer, bool) and not check.negated else []


def _wants_a_value(check: Check) -> bool:
    wanted = (
        constant(check.expected[0]) if check.relation in EQUALITIES and check.expected and not check.negated else None
    )
    held = wanted.values() if isinstance(wanted, dict) else wanted if isinstance(wanted, list) else ()
    return (
        isinstance(wanted, str | int | float | list | dict)
        and bool(wanted)
        and None not in held
        and not re.search(r"\b(none|null)\b", str(wanted), re.I)
    )


def _may_answer(call: Call, project: Project) -> bool:
    made_by = call.definition
    return made_by is None or not (
        made_by.is_class or (made_by.is_function and not project.code(made_by).returns_value)
    )


RULE = Rule("contradicts-title", Axis.HONESTY, "this test asserts other than its title says", _check, OUTSIDE_THE_BODY)
