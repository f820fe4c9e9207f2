"""A pull request's summary: the report, with where each finding stands."""

from handlers.ledger import LEARN_FROM
from handlers.ports import Annotation
from handlers.proposals import COVERED, Proposal
from handlers.state import Answer, Audit, PullState, Tracked
from handlers.text import comment, phrases, summary
from handlers.text.escape import code, one_line, url_path
from handlers.text.layout import paragraphs

ANNOTATION_LIMIT = 50  # what one request takes

_GATES = {
    "confirmed": "The check fails while a confirmed finding is still in the code.",
    "answered": "The check waits until every finding has an answer, and fails while a confirmed one is in the code.",
}


def title(state: PullState, audit: Audit) -> str:
    confirmed = sum(finding.answer is Answer.CONFIRMED for finding in state.present)
    text = summary.title(audit.report, sum(finding.pending for finding in state.findings))
    return f"{text}, {confirmed} confirmed" if confirmed else text


def report(state: PullState, audit: Audit) -> str:
    proposals = state.proposals()
    rank = {finding_id: place for place, finding_id in enumerate(proposals)}
    ranked = sorted(state.findings, key=lambda finding: rank.get(finding.id, len(rank)))
    entries = [(finding, _entry(state, audit, finding, proposals.get(finding.id))) for finding in ranked]
    still_open = [entry for finding, entry in entries if finding.pending]
    advice = [entry for finding, entry in entries if finding.open and not finding.pending]
    closed = [entry for finding, entry in entries if not finding.open]
    sections = [summary.advice(advice), *audit.sections, _muted(state, audit)]
    footer = _footer(audit, anything_open=bool(still_open))
    return summary.render(audit.report, audit.risk, title(state, audit), still_open, closed, sections, footer)


def annotations(state: PullState) -> list[Annotation]:
    open_ids = {finding.id for finding in state.findings if finding.pending}
    unshown = {COVERED, *(state.audit.muted_rules if state.audit else ())}
    return [
        Annotation(
            proposal.test.file,
            proposal.line,
            f"{phrases.headline(proposal.action, proposal.rule)} ({proposal.rule})",
            one_line(str(phrases.reason(proposal)), 2_000),
        )
        for finding_id, proposal in state.proposals().items()
        if finding_id in open_ids and proposal.rule not in unshown
    ][:ANNOTATION_LIMIT]


def _entry(state: PullState, audit: Audit, finding: Tracked, proposal: Proposal | None) -> summary.Entry:
    thread_url = state.threads[finding.thread].url if finding.thread else ""
    standing = comment.standing(finding)
    if proposal and proposal.removes and finding.answer is Answer.CONFIRMED and not finding.thread:
        standing += f". {comment.removal_by_hand(proposal)}"
    return summary.Entry(
        *(finding.file, finding.full_name, finding.line, finding.action, finding.rule),
        reason=phrases.reason(proposal) if proposal else None,
        id=finding.id,
        state=standing,
        url=thread_url or f"{audit.files_url}/{url_path(finding.file)}#L{finding.line}",
    )


def _muted(state: PullState, audit: Audit) -> str:
    rules = sorted({finding.rule for finding in state.present} & set(audit.muted_rules))
    if not rules:
        return ""
    return (
        f"Findings of {', '.join(map(code, rules))} stand in this summary only, because this repository dismissed"
        f" more than half of at least {LEARN_FROM} of them. `/testworth stats` has the counts."
    )


def _footer(audit: Audit, *, anything_open: bool) -> str:
    how = "Answer with 👍 or 👎 on a comment, or `/testworth confirm ID` or `/testworth dismiss ID reason`."
    return paragraphs(
        f"{how} {_GATES.get(audit.config.gate, '')}".strip() if anything_open else "",
        f"<sub>Audited at {phrases.commit(audit.head)} · `/testworth help`</sub>",
    )
