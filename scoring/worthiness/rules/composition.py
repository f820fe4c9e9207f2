"""The second half of `redundant`: a parent component's test that only proves again what its child's suite asserts."""

from collections.abc import Iterator, Mapping

from scoring.facts.events import Call, Check, Effect, Relation
from scoring.facts.tests import TestFacts
from scoring.facts.values import NOT_CONSTANT, Collection, Literal, ancestry, constant
from scoring.report import Finding, Verdict
from scoring.report.prose import say
from scoring.repository.modules import Definition
from scoring.worthiness.protection import is_protected
from scoring.worthiness.queries import suites_of
from scoring.worthiness.rule import OUTSIDE_THE_BODY, Context, finding


def check(test: TestFacts, context: Context) -> Iterator[Finding]:
    shown = _only_render(test)
    if shown is None or shown.definition is None or shown.definition.module is None or is_protected(test):
        return
    project, parent = context.project, shown.definition
    for tag, passed in project.remember(("handed down", parent), lambda: test.idioms.handed_down(parent)).items():
        child = project.follow(shown.definition.module, tag) if passed else None
        props = {prop: _prop(shown, path) for prop, path in passed.items()}
        if not isinstance(child, Definition) or child.file == parent.file:
            continue
        seam = next(_seams(test, shown, passed, context), None)
        proof = seam and next(_proofs(test, child, props, context), None)
        if seam and proof and context.stands(seam[0]) and context.stands(proof[0]):
            reason = say(
                f"The suite of {{}} makes the same assertion for the same input ({{}}, line {proof[1].site.line}), "
                f"and line {seam[1].site.line} here already shows the data reaching that child. Delete this test.",
                child.name,
                proof[0].file,
            )
            cited = [proof[1].site.evidence, seam[1].site.evidence]
            yield finding(test, test.live_checks[-1], reason, proposes=Verdict.DELETE, citations=cited)
            return


def _only_render(test: TestFacts) -> Call | None:
    """The one component that a test renders, when it does nothing else but look."""
    if Effect.RENDER not in test.effects or Effect.INTERACT in test.effects or test.patches:
        return None
    if not test.live_checks or OUTSIDE_THE_BODY.obstacles(test):
        return None
    own = [call for call in test.calls if call.definition]
    return own[0] if len(own) == 1 and own[0].effect is Effect.RENDER else None


def _prop(shown: Call, path: str) -> object:
    head, *rest = path.split(".")
    given = shown.keywords.get(head)
    for name in rest:
        given = given.entries.get(name) if type(given) is Collection else None
    return NOT_CONSTANT if given is None else constant(given)


def _assertions(test: TestFacts) -> list[Check]:
    return [one for one in test.live_checks if one.relation is not Relation.FINDS] or test.live_checks


def _proofs(
    test: TestFacts, child: Definition, props: dict[str, object], context: Context
) -> Iterator[tuple[TestFacts, Check]]:
    wanted = [one.site.shape for one in _assertions(test)]
    for other in suites_of(child, context.project):
        shown = _only_render(other)
        if shown is None or shown.definition is not child or NOT_CONSTANT in props.values():
            continue
        made = {one.site.shape: one for one in other.live_checks}
        if {prop: constant(value) for prop, value in shown.keywords.items()} == props and made.keys() >= set(wanted):
            yield other, made[wanted[0]]


def _seams(
    test: TestFacts, shown: Call, passed: Mapping[str, str], context: Context
) -> Iterator[tuple[TestFacts, Check]]:
    """Other tests of the parent that give the child something else, and look at what the child makes of it."""
    looked_at = {one.subject_site.shape for one in _assertions(test) if one.subject_site}
    for other in context.project.tests(test.file):
        theirs = next((call for call in other.calls if call.definition is shown.definition), None)
        if other is test or theirs is None:
            continue
        differing = [_prop(theirs, path) for path in passed.values() if _prop(theirs, path) != _prop(shown, path)]
        if differing:
            yield from ((other, one) for one in _assertions(other) if _sees_the_difference(one, differing, looked_at))


def _sees_the_difference(check: Check, differing: list[object], looked_at: set[str]) -> bool:
    texts = [str(value.value) for value in ancestry(*check.values, limit=12) if isinstance(value, Literal)]
    shows_value = any(str(given) in text for given in differing if given != "" for text in texts)
    same_place = check.subject_site is not None and check.subject_site.shape in looked_at and bool(check.expected)
    return not check.negated and (shows_value or same_place)
