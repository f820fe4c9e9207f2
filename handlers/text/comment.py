"""An inline comment: the case against a test, where the decision stands, and the suggestion."""

from collections.abc import Sequence

from handlers.ports import Span
from handlers.proposals import Proposal
from handlers.state import Answer, Thread, Tracked
from handlers.text import judge, markers, phrases
from handlers.text.escape import block, code, mention, prose
from handlers.text.layout import bullets, fit, folded, paragraphs, size
from handlers.text.phrases import commit, count, place
from scoring.report import Evidence

LIST_BUDGET = 3_000
SUGGESTION_LIMIT = 20_000
IDS_SHOWN = 10


def review_body(comments: int) -> str:
    return f"testworth has {count(comments, 'comment')} on the tests in this change. They are proposals: you decide."


def statement(proposals: Sequence[Proposal]) -> str:
    """The case, made on the first proposal's test."""
    first, *others = proposals
    cited = [citation for finding in first.findings[:1] for citation in finding.citations]
    further = [f"- Also {code(finding.rule)}: {prose(finding.rationale)}" for finding in first.findings[1:]]
    sharing = [f"{code(other.test.full_name, 120)} at {place(other.test.file, other.line)}" for other in others]
    return paragraphs(
        f"**{phrases.headline(first.action, first.rule)}** · {code(first.rule)}",
        prose(phrases.reason(first)),
        fit([f"- {evidence(citation)}" for citation in cited] + further, LIST_BUDGET),
        bullets(f"The same holds for {count(len(others), 'more test')}", sharing, LIST_BUDGET),
        prose(disputed) if (disputed := judge.disagreement(first.test)) else "",
        phrases.scores(first.test),
    )


def evidence(cited: Evidence) -> str:
    return f"{place(cited.file, cited.line)}: {code(cited.quote, 200)}"


def offer(finding: Tracked, proposal: Proposal, seat: tuple[str, Span | None]) -> str:
    """A suggestion replaces whatever the comment sits on, so it is made only when that is exactly the edit's lines."""
    edit, test = proposal.edit, proposal.test
    if finding.answer is Answer.DISMISSED or (proposal.removes and finding.answer is None):
        return ""
    if edit and seat == (test.file, (edit.start_line, edit.end_line)):
        suggestion = block(edit.lines, "suggestion")
        if size(suggestion) <= SUGGESTION_LIMIT:
            return suggestion
    return removal_by_hand(proposal) if proposal.removes else ""


def removal_by_hand(proposal: Proposal) -> str:
    test, edit = proposal.test, proposal.edit
    if edit is None:
        return f"To remove it, delete the test on lines {test.start_line} to {test.end_line} of {code(test.file)}."
    lines = f"lines {edit.start_line} to {edit.end_line} of {code(test.file)}"
    if edit.lines:
        return f"To remove it, replace {lines} with {code(' '.join(edit.lines))}."
    return f"To remove it, delete {lines}."


def standing(finding: Tracked) -> str:
    """Where one finding stands, on one line."""
    if finding.resolved_in:
        return f"Resolved in {commit(finding.resolved_in)}"
    if finding.answer is None:
        return "Open"
    votes = sorted(finding.stances.values(), key=lambda vote: vote.login)
    agreeing = [vote for vote in votes if vote.answer is finding.answer]
    text = f"{finding.answer.capitalize()} by {', '.join(mention(vote.login) for vote in agreeing)}"
    if reason := next((vote.reason for vote in agreeing if vote.reason), ""):
        text += f": {code(reason, 200)}"
    if against := [mention(vote.login) for vote in votes if vote not in agreeing]:
        text += f" (over a 👍 from {', '.join(against)}: any 👎 wins)"
    return text


def body(thread: Thread, members: Sequence[Tracked], offer: str) -> str:
    marker, present = markers.thread(thread.key), [member for member in members if not member.resolved_in]
    if not present:
        closing = (
            f"✅ **{standing(members[0])}.**"
            if members
            else f"**The test or its verdict changed in {commit(thread.lapsed_in or '')}, so this decision lapsed.**"
            " The summary has the finding as it stands now."
        )
        return paragraphs(marker, closing, folded("The finding", thread.text))
    by_standing: dict[str, list[Tracked]] = {}
    for member in present:
        by_standing.setdefault(standing(member), []).append(member)
    footers = [
        f"{f'**{text}**' if alike[0].answer else 'Maintainers: 👍 to confirm, 👎 to dismiss'} · {_ids(alike)}"
        for text, alike in by_standing.items()
    ]
    return paragraphs(marker, thread.text, offer, *footers[:IDS_SHOWN])


def _ids(findings: Sequence[Tracked]) -> str:
    return " ".join(code(finding.id) for finding in findings[:IDS_SHOWN]) + " …" * (len(findings) > IDS_SHOWN)
