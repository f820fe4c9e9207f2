"""The inline comments: which findings get one, posting them as one review, and keeping them true."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from handlers.anchors import Diff
from handlers.cases import Case, by_cause
from handlers.decisions import Sighting
from handlers.ports import Draft, PullContext, Refused
from handlers.state import Audit, PullState, Thread, Tracked
from handlers.text import comment, proof
from handlers.text.layout import paragraphs
from scoring.report.changes import Place, Side


def adopt(state: PullState, sighting: Sighting) -> None:
    """Learn the ids of posted comments from their markers, and forget those that never arrived."""
    for finding in state.findings:
        if not finding.thread and (key := _key(finding)) in sighting.by_key:  # it arrived after all
            finding.thread = state.threads.setdefault(key, Thread(key, comment.in_short(finding))).key
    for thread in list(state.threads.values()):
        if copies := sighting.copies(thread):
            thread.comment_id, thread.url = copies[0].id, copies[0].url
        elif thread.comment_id is not None:
            thread.url = ""  # someone deleted it
        else:
            for finding in state.members(thread):
                finding.thread = None
            del state.threads[thread.key]


def post_new(context: PullContext, audit: Audit, diff: Diff, sighting: Sighting) -> None:
    state, cases = context.state, context.state.cases()
    seats = [*_deleted(state, cases, diff), *_open_threads(state, audit, cases, diff)]
    drafts = [Draft(at, _body(state, thread, cases, at)) for thread, at in seats if not sighting.copies(thread)]
    context.save()
    if drafts:
        post_review(context, audit.head, comment.review_body(len(drafts)), drafts)
    for finding in state.findings:
        finding.fresh = False


def post_review(context: PullContext, head: str, body: str, drafts: Sequence[Draft]) -> None:
    try:
        context.github.post_review(head, body, drafts)
    except Refused as refusal:
        # GitHub does not say which anchor it disliked. The findings still stand in the summary.
        if refusal.status != 422:
            raise


def update(context: PullContext, sighting: Sighting) -> None:
    state, cases = context.state, context.state.cases()
    for thread in state.threads.values():
        for posted in sighting.copies(thread):
            body = _body(state, thread, cases, Place(posted.path, Side.HEAD, *posted.span) if posted.span else None)
            if body.split() != posted.body.split():
                context.github.edit_inline_comment(posted.id, body)


def _key(finding: Tracked) -> str:
    return f"{finding.id}-{finding.lapses}"


def _deleted(state: PullState, cases: Mapping[str, Case], diff: Diff) -> Iterator[tuple[Thread, Place]]:
    """The deleted comments whose findings are still open."""
    for thread in [thread for thread in state.threads.values() if not thread.url]:
        members = _members(state, thread)
        seats = (diff.anchor(cases[finding.id]) for finding in members if finding.open and finding.id in cases)
        if at := next(filter(None, seats), None):
            thread.comment_id = None
            for finding in members:  # the new comment has no thumbs, which must not read as their being taken back
                finding.votes = [replace(vote, by_command=True) for vote in finding.stances.values()]
            yield thread, at


def _open_threads(
    state: PullState, audit: Audit, cases: Mapping[str, Case], diff: Diff
) -> Iterator[tuple[Thread, Place]]:
    tracked = {cases[finding.id].key: finding for finding in state.present if finding.id in cases}
    waiting = [
        case
        for case in cases.values()
        if case.inline and case.rule not in audit.muted_rules
        if not (finding := tracked[case.key]).thread and not finding.votes
    ]
    standing, unanswered = _taken(state)
    # One that a decision has lapsed on still wears the thumbs.
    shared = {(thread := state.threads[key]).cause: thread for key in unanswered if not state.threads[key].lapsed_in}
    opened = 0
    for members in by_cause(waiting):
        findings = [tracked[member.key] for member in members]
        cause = members[0].cause and f"{members[0].rule} {members[0].cause}"
        if cause and cause in shared:
            _join(findings, shared[cause])
            continue
        # An answer frees a place for a new finding, but not for the backlog: dismissing must not summon more.
        taken = unanswered if any(finding.fresh for finding in findings) else standing
        if len(taken) + opened >= audit.config.max_comments:
            continue
        for member, finding in zip(members, findings, strict=True):
            if at := diff.anchor(member):
                thread = state.threads[_key(finding)] = Thread(_key(finding), "", cause)
                _join(findings, thread)
                opened += 1
                yield thread, at
                break


def _taken(state: PullState) -> tuple[set[str], set[str]]:
    """The comments that hold a place, and those of them that still wait for an answer."""
    standing = {finding.thread for finding in state.present if finding.thread and (finding.open or finding.votes)}
    return standing, standing - {finding.thread for finding in state.findings if finding.votes}


def _join(findings: Sequence[Tracked], thread: Thread) -> None:
    for finding in findings:
        finding.thread = thread.key


def _members(state: PullState, thread: Thread) -> list[Tracked]:
    """The test that the comment sits on leads."""
    return sorted(state.members(thread), key=lambda finding: not thread.key.startswith(finding.id))


def _body(state: PullState, thread: Thread, cases: Mapping[str, Case], seat: Place | None) -> str:
    members = _members(state, thread)
    current = [(finding, cases[finding.id]) for finding in members if finding.id in cases]
    if current and state.audit:
        thread.text, thread.as_of = comment.statement([case for _, case in current]), state.audit.head
    # Line numbers from an earlier commit could have someone remove the wrong code.
    if not current or not state.lines_hold:
        return comment.body(thread, members, dated=True)
    return comment.body(
        thread, members, paragraphs(proof.on_finding(state, current[0][0]), comment.offer(*current[0], seat))
    )
