"""Carries findings, and the decisions on them, from one audit of a pull request to the next."""

import hashlib
import itertools
from collections.abc import Callable, Hashable, Sequence

from handlers import ledger
from handlers.anchors import Diff
from handlers.cases import Case, Key, cases_of
from handlers.cures import Push
from handlers.state import Answer, Audit, PullState, Tracked
from scoring.report import Report

ID_LENGTH = 6


def track(state: PullState, audit: Audit, diff: Diff, now: float) -> list[ledger.Entry]:
    """Make `audit` the pull request's current one, and return what that adds to the ledger."""
    cases = cases_of(audit.report, audit.config)
    known = _recognise(state.findings, cases, diff)
    recognised = {finding.id for finding in known.values()}
    gone = [finding for finding in state.present if finding.id not in recognised]
    new = [case for index, case in enumerate(cases) if index not in known or known[index].resolved_in]

    verdicts, taken = [], {finding.id for finding in state.findings}
    for index, case in enumerate(cases):
        if is_new := index not in known:
            known[index] = Tracked(_new_id(case.key, taken), *case.key, case.signal, case.action, case.line)
            known[index].first_seen = now
            state.findings.append(known[index])
        verdicts += _carry_on(state, known[index], case, audit.head, now, is_new=is_new)
        known[index].spans_removal = diff.splits_edit(case)

    standing = [case for index, case in enumerate(cases) if known[index].open]
    push = Push(state.audit.report if state.audit else Report(), audit, standing, new)
    entries = [*_kept_tests(state.audit, audit), *_close(gone, push, now), *verdicts]
    state.audit = audit
    return entries


def _carry_on(
    state: PullState, finding: Tracked, case: Case, head: str, now: float, *, is_new: bool
) -> list[ledger.Entry]:
    entries, rewritten, reclassed = [], finding.signal != case.signal, finding.action != case.action
    # To have confirmed a fix is not to have confirmed a deletion.
    if (rewritten and finding.answer) or (reclassed and finding.answer is Answer.CONFIRMED):
        entries.append(ledger.about(finding, "lapsed", head))
        _lapse(state, finding, head)
    is_news = is_new or rewritten or reclassed or finding.resolved_in
    _follow(finding, case)
    if is_news:
        finding.since = now
        entries.append(ledger.about(finding, "verdict", head))
    return entries


def _close(gone: Sequence[Tracked], push: Push, now: float) -> list[ledger.Entry]:
    entries, head = [], push.audit.head
    for finding in gone:
        before, finding.uncured = finding.uncured, push.why_uncured(finding)
        if not finding.uncured:
            finding.resolved_in, finding.resolved_at = head, now
            entries.append(ledger.about(finding, "resolved", head))
        elif finding.uncured != before:
            entries.append(ledger.about(finding, "uncured", head, reason=str(finding.uncured.why)))
    return entries


def _recognise(findings: Sequence[Tracked], cases: Sequence[Case], diff: Diff) -> dict[int, Tracked]:
    """The earlier finding behind each case that has one, surest match first."""
    likenesses: list[tuple[Callable[[Key, str], Hashable], bool]] = [
        (lambda key, signal: (key, signal), False),
        (lambda key, signal: (key[0], key[1], key[3:], signal), False),  # a namesake came or went above it
        (lambda key, signal: key, False),  # its code changed
        # GitHub reports no rename of a file that the pull request itself added, so we go by the test.
        (lambda key, signal: (key[1], key[3:], signal), False),
        (lambda key, signal: key[1:], True),  # renamed and changed in one push
    ]
    matched: dict[int, Tracked] = {}
    for likeness, file_must_be_gone in likenesses:
        used = {finding.id for finding in matched.values()}
        waiting: dict[Hashable, list[Tracked]] = {}
        for finding in findings:
            if finding.id not in used and not (file_must_be_gone and finding.file in diff.paths):
                waiting.setdefault(likeness(finding.key, finding.signal), []).append(finding)
        for index, case in enumerate(cases):
            if index not in matched and (alike := waiting.get(likeness(case.key, case.signal))):
                matched[index] = alike.pop(0)
    return matched


def _new_id(key: Key, taken: set[str]) -> str:
    candidates = (hashlib.sha256(ascii((key, salt)).encode()).hexdigest()[:ID_LENGTH] for salt in itertools.count())
    chosen = next(candidate for candidate in candidates if candidate not in taken)
    taken.add(chosen)
    return chosen


def _lapse(state: PullState, finding: Tracked, head: str) -> None:
    """The old comment still wears the old thumbs, which only their owners can remove, so the finding leaves it."""
    if finding.thread:
        state.threads[finding.thread].lapsed_in = head
    finding.was_confirmed = finding.insisted_on
    finding.votes, finding.thread, finding.fresh = [], None, True
    finding.lapses += 1


def _follow(finding: Tracked, case: Case) -> None:
    finding.file, finding.ordinal, finding.line, finding.at_file = case.file, case.key[2], case.line, case.at.file
    finding.signal, finding.action, finding.evidence = case.signal, case.action, case.evidence
    finding.advice, finding.resolved_in, finding.uncured = case.advice, None, None
    finding.grip = case.proposal.test.grip if case.proposal else None


def _kept_tests(before: Audit | None, audit: Audit) -> list[ledger.Entry]:
    earlier = before.report.tests if before else ()
    recorded = {(test.file, test.full_name, test.signal) for test in earlier if test.is_unquestioned}
    return [
        ledger.Entry("verdict", audit.head, test.file, test.full_name, test.signal, test.action.value)
        for test in audit.report.tests
        if test.is_unquestioned and (test.file, test.full_name, test.signal) not in recorded
    ]
