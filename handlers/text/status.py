"""A pull request's summary: the report, with where each finding stands."""

import shlex
from dataclasses import replace

from handlers.cases import Case
from handlers.ledger import LEARN_FROM
from handlers.ports import Annotation
from handlers.proposals import COVERED
from handlers.state import Answer, Audit, PullState, Tracked
from handlers.text import comment, listing, phrases, proof, summary
from handlers.text.escape import code, one_line, plain, prose, url_path
from handlers.text.layout import paragraphs
from handlers.text.listing import Item
from scoring.report.changes import Side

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
    cases, by_id = state.cases(), {finding.id: finding for finding in state.findings}
    tracked = {case.key: by_id[finding_id] for finding_id, case in cases.items()}
    pending = [case for case in cases.values() if tracked[case.key].pending]

    def items(some: list[Case]) -> list[Item]:
        return listing.items(some, audit.report.tests, lambda case: _item(state, audit, tracked[case.key], case))

    absent = [finding for finding in state.findings if finding.id not in cases and finding.open]
    still_open = [_item(state, audit, finding) for finding in absent if finding.pending] + items(pending)
    advice = items([case for case in cases.values() if tracked[case.key].open and not tracked[case.key].pending])
    advice += [_item(state, audit, finding) for finding in absent if not finding.pending]
    closed = [_item(state, audit, each, cases.get(each.id)) for each in state.findings if not each.open]
    sections = [
        _refused(state),
        proof.section(state.current_proof),
        summary.advice(advice),
        *audit.sections,
        _muted(state, audit),
    ]
    recheck = f"testworth audit --base {shlex.quote(f'origin/{audit.base_ref}')} --fail-on review"
    return summary.render(
        *(audit.report, audit.risk, title(state, audit), still_open, closed, sections),
        footer=_footer(state, audit, anything_open=bool(still_open)),
        task=summary.for_an_agent(pending, audit.report, recheck) if state.lines_hold else "",
    )


def annotations(state: PullState) -> list[Annotation]:
    open_ids = {finding.id for finding in state.findings if finding.pending}
    unshown = {COVERED, *(state.audit.muted_rules if state.audit else ())}
    return [
        Annotation(
            *((case.at.file, case.at.start_line) if case.at.side is Side.HEAD else (case.file, case.line)),
            f"{phrases.headline(case.action, case.rule)} ({case.rule})",
            one_line(str(case.reason), 2_000),
        )
        for finding_id, case in state.cases().items()
        if finding_id in open_ids and case.rule not in unshown
        if case.at.side is Side.HEAD or not case.is_gone  # only the head's lines can be annotated
    ][:ANNOTATION_LIMIT]


def _item(state: PullState, audit: Audit, finding: Tracked, case: Case | None = None) -> Item:
    standing, url = comment.standing(finding), state.threads[finding.thread].url if finding.thread else ""
    if case is None:  # its line belongs to an earlier commit
        why = (f"Not cured: {prose(finding.uncured.why)}.",) if finding.uncured else ()
        return Item(finding.full_name, code(finding.file), finding.action, finding.rule, why, finding.id, standing, url)
    removes = case.proposal and case.proposal.removes and finding.answer is Answer.CONFIRMED
    if case.proposal and removes and not url and state.lines_hold:
        standing += f". {comment.removal_by_hand(case.proposal)}"
    source = "" if case.is_gone else f"{audit.files_url}/{url_path(case.file)}#L{case.line}"
    return replace(Item.of(case), id=finding.id, state=standing, url=url or source)


def _refused(state: PullState) -> str:
    if not state.comments_refused:
        return ""
    return (
        f"**testworth could not comment**: {plain(state.comments_refused)}. The conversation may be locked."
        " A maintainer can still answer by command."
    )


def _muted(state: PullState, audit: Audit) -> str:
    rules = sorted({finding.rule for finding in state.present} & set(audit.muted_rules))
    if not rules:
        return ""
    return (
        f"Findings of {', '.join(map(code, rules))} stand in this summary only, because this repository dismissed"
        f" more than half of at least {LEARN_FROM} of them. `/testworth stats` has the counts."
    )


def _footer(state: PullState, audit: Audit, *, anything_open: bool) -> str:
    how = "Answer with 👍 or 👎 on a comment, or `/testworth confirm ID` or `/testworth dismiss ID reason`."
    behind = "" if state.lines_hold else ", to which these line numbers belong; later pushes are not audited yet"
    return paragraphs(
        f"{how} {_GATES.get(audit.config.gate, '')}".strip() if anything_open else "",
        f"<sub>Audited at {phrases.commit(audit.head)}{behind} · `/testworth help`</sub>",
    )
