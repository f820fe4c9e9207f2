"""Carries findings, and the decisions on them, from one audit of a pull request to the next."""

import hashlib
import itertools
from collections.abc import Callable, Collection, Hashable, Sequence

from handlers import ledger
from handlers.proposals import Proposal, with_advice
from handlers.state import Answer, Audit, Key, PullState, Tracked, key_of
from handlers.text.phrases import reason
from scoring.worthiness.catalog import MODEL_RULES

ID_LENGTH = 6


def track(state: PullState, audit: Audit, changed_paths: Collection[str]) -> list[ledger.Entry]:
    """Make `audit` the pull request's current one, and return what that adds to the ledger."""
    proposals = with_advice(audit.report, audit.config)
    known = _recognise(state.findings, proposals, changed_paths)
    entries = _kept_tests(state.audit, audit)

    unread = _unread_files(state.audit, audit)  # not being analysed cures nothing
    recognised = {finding.id for finding in known.values()}
    for finding in state.present:
        if finding.id not in recognised and finding.file not in unread and not _unheard(finding, audit):
            finding.resolved_in = audit.head
            entries.append(ledger.about(finding, "resolved", audit.head))

    taken = {finding.id for finding in state.findings}
    for index, proposal in enumerate(proposals):
        test, is_new = proposal.test, index not in known
        if is_new:
            key = key_of(proposal)
            known[index] = Tracked(_new_id(key, taken), *key, test.signal, proposal.action, proposal.line)
            state.findings.append(known[index])
        finding = known[index]
        rewritten, reclassed = finding.signal != test.signal, finding.action != proposal.action
        # To have confirmed a fix is not to have confirmed a deletion.
        if (rewritten and finding.answer) or (reclassed and finding.answer is Answer.CONFIRMED):
            entries.append(ledger.about(finding, "lapsed", audit.head))
            _lapse(state, finding, audit.head)
        is_news = is_new or rewritten or reclassed or finding.resolved_in
        _follow(finding, proposal)
        if is_news:
            entries.append(ledger.about(finding, "verdict", audit.head))
    state.audit = audit
    return entries


def _unread_files(before: Audit | None, audit: Audit) -> set[str]:
    """A file with one syntax error is listed as skipped although its other tests are judged. It counts as read."""
    unread = {file.file for file in audit.report.skipped}
    for report in (audit.report, before.report if before else audit.report):
        unread -= {file.file for file in report.skipped} & {test.file for test in report.tests}
    return unread


def _unheard(finding: Tracked, audit: Audit) -> bool:
    """The second judge's finding stays while its test is unchanged and the judge could not be asked again."""
    hearing = audit.report.hearing
    return hearing is not None and finding.rule in MODEL_RULES.values() and finding.signal in hearing.unheard


def _recognise(
    findings: Sequence[Tracked], proposals: Sequence[Proposal], changed_paths: Collection[str]
) -> dict[int, Tracked]:
    """The earlier finding behind each proposal that has one, surest match first."""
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
            if finding.id not in used and not (file_must_be_gone and finding.file in changed_paths):
                waiting.setdefault(likeness(finding.key, finding.signal), []).append(finding)
        for index, proposal in enumerate(proposals):
            if index not in matched and (alike := waiting.get(likeness(key_of(proposal), proposal.test.signal))):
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
    finding.votes, finding.thread, finding.fresh = [], None, True
    finding.lapses += 1


def _follow(finding: Tracked, proposal: Proposal) -> None:
    test = proposal.test
    finding.file, finding.ordinal, finding.line = test.file, test.ordinal, proposal.line
    finding.signal, finding.action, finding.resolved_in = test.signal, proposal.action, None
    finding.advice = proposal.is_advice
    finding.evidence = str(proposal.findings[0].evidence if proposal.findings else reason(proposal))


def _kept_tests(before: Audit | None, audit: Audit) -> list[ledger.Entry]:
    earlier = before.report.tests if before else ()
    recorded = {(test.file, test.full_name, test.signal) for test in earlier if test.is_unquestioned}
    return [
        ledger.Entry("verdict", audit.head, test.file, test.full_name, test.signal, test.action.value)
        for test in audit.report.tests
        if test.is_unquestioned and (test.file, test.full_name, test.signal) not in recorded
    ]
