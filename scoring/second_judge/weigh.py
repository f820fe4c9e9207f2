"""Merges the model's answers into a report, under the hard rules. It can add a finding, and take nothing away."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from scoring.facts.project import Project
from scoring.facts.tests import Trait
from scoring.report import Action, Axis, Finding, Opinion, Report, Standing, Strength, TestReport, Verdict
from scoring.report.prose import Prose, join, say
from scoring.report.scores import Decision
from scoring.second_judge.answer import LONGEST_TEXT, Answer
from scoring.second_judge.case import Case, Key, key_of
from scoring.second_judge.claim import Claim, failed_axes, verify
from scoring.second_judge.gather import facts_of
from scoring.verdicts.judge import action_for, action_if_confirmed
from scoring.verdicts.removal import removals
from scoring.worthiness.catalog import MODEL_RULES

_GOING = (Action.DELETE, Action.REVIEW)


def weigh(project: Project, report: Report, model: str, heard: Sequence[tuple[Case, Answer]]) -> Report:
    tests = {key_of(test): test for test in report.tests}
    claims = {case.key: verify(answer, case, tests[case.key], project.files.holds) for case, answer in heard}
    added = {
        key: claim for key, claim in claims.items() if claim.verdict is not Verdict.KEEP and not tests[key].findings
    }
    claims |= _without_conflicts(added, tests)
    for case, answer in heard:
        test, claim = tests[case.key], claims[case.key]
        tests[case.key] = replace(test, opinion=_opinion(answer, claim, test))
        if claim.verdict is not Verdict.KEEP and not test.findings:
            finding = _finding(claim, case, test, model, _short(answer.reason))
            # Nobody can check why it would delete a test. That holds too where the deletion was lowered to a fix.
            would_delete = claim.axis is Axis.WORTHINESS and Verdict(answer.verdict) is Verdict.DELETE
            if would_delete and not project.config.insists_on(finding.rule, test.file):
                finding = replace(finding, strength=Strength.ADVICE)
            tests[case.key] = _accused(tests[case.key], finding)
    for path in {tests[key].file for key in added if action_if_confirmed(tests[key]) is Action.DELETE}:
        tests |= {key_of(test): test for test in _with_removals(project, path, tests.values())}
    return replace(report, tests=tuple(tests.values()))


def _without_conflicts(claims: dict[Key, Claim], tests: dict[Key, TestReport]) -> dict[Key, Claim]:
    """A cited test stays, and a test that is itself in doubt justifies nothing. Of two alike, the earlier stays."""
    cited = [place for test in tests.values() for place in _cited_by(test)]
    in_doubt = [test for test in tests.values() if not test.is_unquestioned]
    in_doubt += [tests[key] for key, claim in claims.items() if not claim.proofs]
    settled = {}
    for key in reversed([key for key in tests if key in claims and claims[key].proofs]):
        test, claim = tests[key], claims[key]
        proofs = [(proof.file, proof.line) for _, proof in claim.proofs]
        if _holds_any(test, cited):
            settled[key] = claim.dropped("another proposal relies on this test")
        elif any(_holds_any(other, proofs) for other in in_doubt):
            settled[key] = claim.dropped("the test that it cited is itself in doubt")
        else:
            cited += proofs
            in_doubt.append(test)
    return settled


def _cited_by(test: TestReport) -> Iterator[tuple[str, int]]:
    for finding in test.findings:
        yield from ((citation.file, citation.line) for citation in finding.citations)
    if cover := test.usefulness.covered_by:
        yield cover.file, cover.line


def _holds_any(test: TestReport, places: Iterable[tuple[str, int]]) -> bool:
    return any(file == test.file and test.start_line <= line <= test.end_line for file, line in places)


def _opinion(answer: Answer, claim: Claim, test: TestReport) -> Opinion:
    said = Verdict(answer.verdict)
    if said is test.verdict:
        standing = Standing.AGREED
    elif claim.verdict is Verdict.KEEP and said is not Verdict.KEEP:
        standing = Standing.DROPPED
    elif test.findings:
        standing = Standing.DISAGREED
    else:
        standing = Standing.ADOPTED if claim.verdict is said else Standing.LOWERED
    stands = said is Verdict.KEEP or claim.verdict is not Verdict.KEEP
    return Opinion(
        said,
        failed_axes(answer),
        standing,
        claim.note if standing in (Standing.DROPPED, Standing.LOWERED) else "",
        _short(answer.reason) if stands else "",
        claim.evidence if stands else (),
        answer.impact,
        _short(answer.impact_reason),
        answer.probability,
        _short(answer.probability_reason),
    )


def _finding(claim: Claim, case: Case, test: TestReport, model: str, reason: str) -> Finding:
    first, *others = claim.evidence
    matters = claim.verdict is Verdict.DELETE and test.usefulness.decision is Decision.KEEP
    why_not = claim.note or "the code under test matters too much to lose a test on a model's word" * matters
    sentences = [
        say(f"The model {{}} points to line {first.line}, {{}}, and says:", model, first.quote),
        Prose("{}", (reason or "no reason given",)),
        *(say("It cites {}.", title) for title in dict.fromkeys(sibling.title for sibling, _ in claim.proofs)),
        say(f"It would delete the test, but {why_not}." if why_not else ""),
        say("What it quotes is in the code; its reasoning is not verified."),
    ]
    return Finding(
        MODEL_RULES[claim.axis],
        first.line,
        first,
        join(sentence for sentence in sentences if sentence.template),
        claim.verdict,
        tuple(dict.fromkeys([*(proof for _, proof in claim.proofs), *others])),
        cause=f"{test.file} {test.signal}" if case.shared else None,
        axis=claim.axis,
    )


def _accused(test: TestReport, finding: Finding) -> TestReport:
    action = action_for(finding.proposes, finding.rule, test.usefulness, test.protected, None)
    if finding.strength is Strength.ADVICE:
        action = Action.KEEP
    return replace(test, verdict=finding.proposes, action=action, findings=(finding,), removal=None)


def _with_removals(project: Project, path: str, tests: Iterable[TestReport]) -> Iterator[TestReport]:
    """All of the file's again, since one more removal may be the one that empties a class."""
    project.work_on(path)
    going = [
        (test, facts_of(test, project)) for test in tests if test.file == path and action_if_confirmed(test) in _GOING
    ]
    sites = [(test, facts.site) for test, facts in going if facts and not facts.has(Trait.SHARED)]
    for (test, _), removal in zip(sites, removals([site for _, site in sites]), strict=True):
        yield replace(test, removal=removal)


def _short(text: str) -> str:
    text = " ".join(text.split()).encode(errors="replace").decode()
    return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 1] + "…"
