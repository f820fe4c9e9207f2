"""How much of one answer is borne out by the code, before other tests' verdicts are looked at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from scoring.report import Axis, Evidence, TestReport, Verdict
from scoring.second_judge.answer import MOST_QUOTES, Answer
from scoring.second_judge.case import Case, Excerpt, Sibling
from scoring.second_judge.quotes import find

IsThere = Callable[[Evidence], bool]


@dataclass(frozen=True, slots=True)
class Claim:
    verdict: Verdict  # never more severe than the model's
    evidence: tuple[Evidence, ...]  # the first is in the test itself
    axis: Axis = Axis.HONESTY
    proofs: tuple[tuple[Sibling, Evidence], ...] = ()
    note: str = ""  # why it is less than the model said

    def dropped(self, note: str) -> "Claim":
        return replace(self, verdict=Verdict.KEEP, proofs=(), note=note)


def failed_axes(answer: Answer) -> tuple[Axis, ...]:
    results = {Axis.HONESTY: answer.honesty, Axis.WORTHINESS: answer.worthiness}
    return tuple(axis for axis, result in results.items() if result == "fail")


def verify(answer: Answer, case: Case, test: TestReport, is_there: IsThere) -> Claim:
    quotes, shown = answer.evidence[:MOST_QUOTES], [*case.product, *case.set_up, *(s.excerpt for s in case.siblings)]
    # A model can repeat a test's title without having read the test, so one quote must be of what it does.
    own = [_located(quote, [case.test], is_there, case.test.steps) for quote in quotes]
    anywhere = [
        found or _located(quote, [case.test, *shown], is_there) for quote, found in zip(quotes, own, strict=True)
    ]
    verified = tuple(dict.fromkeys(filter(None, [*own, *anywhere]))) if any(own) else ()
    claim, failed = Claim(Verdict(answer.verdict), verified), failed_axes(answer)
    if claim.verdict is Verdict.KEEP:
        return claim
    if not verified:
        return claim.dropped("it quoted no call or assertion of the test")
    if not failed:
        return claim.dropped("it passed the test on both axes")
    if failed[0] not in case.axes:  # where both fail, honesty decides
        return claim.dropped("the repository has turned this finding off")
    if failed[0] is Axis.HONESTY:
        return _as_fix(claim, "a test that fails honesty is repaired")
    claim = replace(claim, axis=Axis.WORTHINESS)
    if test.protected:
        return claim.dropped("the test is protected")
    claim = _with_proofs(claim, answer, case, is_there)
    if not all(anywhere):
        return _as_fix(claim, "one of its quotes is not in the code")
    return _as_fix(claim, "the test's code also runs as other tests") if case.shared else claim


def _located(
    quote: str, excerpts: Sequence[Excerpt], is_there: IsThere, among: frozenset[int] | None = None
) -> Evidence | None:
    found = (find(quote, excerpt, among) for excerpt in excerpts)
    return next((evidence for evidence in found if evidence and is_there(evidence)), None)


def _with_proofs(claim: Claim, answer: Answer, case: Case, is_there: IsThere) -> Claim:
    siblings, proofs = dict(enumerate(case.siblings, 1)), []
    for cited in answer.covered_by[:MOST_QUOTES]:
        sibling = siblings.get(cited.sibling)
        proof = sibling and _located(cited.quote, [sibling.excerpt], is_there, sibling.excerpt.checks)
        if not sibling or not proof:
            return claim.dropped("the assertion that it cited is not in a sound sibling")
        proofs.append((sibling, proof))
    if not proofs:
        return claim.dropped("it cited no test that covers this one")
    if gap := _not_covered(case, [sibling for sibling, _ in proofs]):
        return claim.dropped(gap)
    return replace(claim, proofs=tuple(proofs))


def _not_covered(case: Case, cited: Sequence[Sibling]) -> str:
    """Why these siblings cannot stand in for the test, whatever the model reads in them."""
    if not any(sibling.same_subject for sibling in cited):
        return "it cited no test of the same subject"
    if case.reach.product.difference(*(sibling.reach.product for sibling in cited)):
        return "the test calls code that the cited tests do not"
    if all(sibling.reach.expects_error != case.reach.expects_error for sibling in cited):
        return "one of the tests expects an error and the other does not"
    return ""


def _as_fix(claim: Claim, note: str) -> Claim:
    return replace(claim, verdict=Verdict.FIX, note=note) if claim.verdict is Verdict.DELETE else claim
