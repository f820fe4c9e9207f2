"""A test that cannot fail is deleted, not repaired, when a sibling makes the same calls and really checks them."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace

from scoring.facts.events import Check
from scoring.facts.origin import MAYBE_PRODUCT, PRODUCT
from scoring.facts.tests import TestFacts
from scoring.facts.values import NOT_CONSTANT, constant
from scoring.report import Finding, Verdict
from scoring.report.prose import join, say
from scoring.worthiness.queries import to_product
from scoring.worthiness.rule import Context


def as_deletion(test: TestFacts, found: Finding, context: Context) -> Finding:
    calls, project = _spelt_out_calls(test), context.project
    if not calls:
        return found
    proofs = project.about(test.file, "proofs", lambda: _proofs(project.tests(test.file)))
    for other, proof in proofs.get((test.context, calls), ()):
        if other is not test and context.stands(other):
            note = (
                f"Or delete it: {{}} makes the same call with the same input, and checks it on line {proof.site.line}."
            )
            rationale, citations = (
                join([found.rationale, say(note, other.title)]),
                (*found.citations, proof.site.evidence),
            )
            return replace(found, proposes=Verdict.DELETE, rationale=rationale, citations=citations)
    return found


def _proofs(tests: list[TestFacts]) -> dict[Hashable, list[tuple[TestFacts, Check]]]:
    by_calls = defaultdict[Hashable, list[tuple[TestFacts, Check]]](list)
    for test in tests:
        if proof := next((check for check in test.real_checks if check.origin & PRODUCT), None):
            by_calls[test.context, _spelt_out_calls(test)].append((test, proof))
    return by_calls


def _spelt_out_calls(test: TestFacts) -> tuple[Hashable, ...]:
    """The body's calls into the product with their arguments; empty unless they are all known, and all that it does."""
    own = to_product(test.body_calls)
    does_more = any(not call.callee.origin & MAYBE_PRODUCT and call.callee.package != "" for call in test.body_calls)
    given = [list(map(constant, call.given)) for call in own]
    if does_more or test.writes or test.stubs or not all(call.definition for call in own):
        return ()
    if any(value is NOT_CONSTANT for values in given for value in values):
        return ()
    return tuple((call.definition, *call.keywords, repr(values)) for call, values in zip(own, given, strict=True))
