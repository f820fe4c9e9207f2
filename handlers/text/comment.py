"""An inline comment: the case against a test, where the decision stands, and the suggestion."""

from collections.abc import Sequence

from handlers.cases import Case
from handlers.proposals import Proposal
from handlers.state import Answer, Thread, Tracked
from handlers.text import judge, markers, phrases
from handlers.text.escape import block, code, mention, prose
from handlers.text.layout import bullets, excerpt, fit, folded, paragraphs, size
from handlers.text.listing import consequences, where
from handlers.text.phrases import commit, count, place
from scoring.report import Edit, Evidence
from scoring.report.changes import ChangeFinding, Place, Side

LIST_BUDGET = 3_000
SUGGESTION_LIMIT = 20_000
IDS_SHOWN = 10


def review_body(comments: int) -> str:
    return f"testworth has {count(comments, 'comment')} on the tests in this change. They are proposals: you decide."


def statement(cases: Sequence[Case]) -> str:
    """The case, made on the first one's test."""
    first = cases[0]
    others = [case for case in cases[1:] if case.rule == first.rule]
    sharing = [f"{code(other.full_name, 120)} at {where(other)}" for other in others]
    same = bullets(f"The same holds for {count(len(others), 'more test')}", sharing, LIST_BUDGET)
    heading = f"**{phrases.headline(first.action, first.rule)}** · {code(first.rule)}"
    match first.source:
        case Proposal(test=test, findings=findings):
            cited = [f"- {evidence(citation)}" for finding in findings[:1] for citation in finding.citations]
            further = [f"- Also {code(finding.rule)}: {prose(finding.rationale)}" for finding in findings[1:]]
            disputed = judge.disagreement(test)
            parts = [fit(cited + further, LIST_BUDGET), same, prose(disputed) if disputed else "", phrases.scores(test)]
        case ChangeFinding() as change:
            risk = f"{change.risk.severity_level} risk." * phrases.is_risky(change.risk)
            rules = dict.fromkeys(code(case.rule) for case in cases if case.rule != first.rule)
            also = f" It now has a finding of {', '.join(rules)} too." if rules else ""
            parts = [*what_changed(change), f"The test is {code(first.full_name, 120)}.{also} {risk}".strip(), same]
        case _:
            parts = [same, "A silence needs a maintainer's answer here, since it would otherwise open the gate."]
    return paragraphs(heading, prose(first.reason), *parts)


def in_short(finding: Tracked) -> str:
    return f"**{phrases.headline(finding.action, finding.rule)}** · {code(finding.rule)}\n\n{code(finding.evidence)}"


def what_changed(change: ChangeFinding) -> list[str]:
    return [excerpt(change.before, change.after), " ".join(map(prose, consequences(change)))]


def evidence(cited: Evidence) -> str:
    return f"{place(cited.file, cited.line)}: {code(cited.quote, 200)}"


def offer(finding: Tracked, case: Case, seat: Place | None) -> str:
    """A suggestion replaces whatever the comment sits on, so it is made only when that is exactly the edit's lines."""
    proposal = case.proposal
    if not proposal or finding.answer is Answer.DISMISSED or (proposal.removes and finding.answer is None):
        return ""
    edit = proposal.edit
    if edit and seat == Place(case.file, Side.HEAD, edit.start_line, edit.end_line) and not finding.spans_removal:
        suggestion = block(edit.lines, "suggestion")
        if size(suggestion) <= SUGGESTION_LIMIT:
            return suggestion
    if proposal.removes:
        return removal_by_hand(proposal)
    if edit and size(replacement := block(edit.lines)) <= SUGGESTION_LIMIT:
        return paragraphs(f"To fix it, replace {_lines(case.file, edit)} with:", replacement)
    return ""


def removal_by_hand(proposal: Proposal) -> str:
    test, edit = proposal.test, proposal.edit
    if edit is None:
        return f"To remove it, delete the test on lines {test.start_line} to {test.end_line} of {code(test.file)}."
    if edit.lines:
        return f"To remove it, replace {_lines(test.file, edit)} with {code(' '.join(edit.lines))}."
    return f"To remove it, delete {_lines(test.file, edit)}."


def _lines(file: str, edit: Edit) -> str:
    several = edit.start_line < edit.end_line
    return f"{f'lines {edit.start_line} to' if several else 'line'} {edit.end_line} of {code(file)}"


def standing(finding: Tracked) -> str:
    """Where one finding stands, on one line."""
    if finding.resolved_in:
        return f"Resolved in {commit(finding.resolved_in)}"
    if finding.answer is None:
        return "Silenced" if not finding.open else "Needs a new answer" if finding.was_confirmed else "Open"
    votes = sorted(finding.stances.values(), key=lambda vote: vote.login)
    agreeing = [vote for vote in votes if vote.answer is finding.answer]
    text = f"{finding.answer.capitalize()} by {', '.join(mention(vote.login) for vote in agreeing)}"
    if reason := next((vote.reason for vote in agreeing if vote.reason), ""):
        text += f": {code(reason, 200)}"
    if against := [mention(vote.login) for vote in votes if vote not in agreeing]:
        text += f" (over a 👍 from {', '.join(against)}: any 👎 wins)"
    return text


def body(thread: Thread, members: Sequence[Tracked], offer: str = "", *, dated: bool = False) -> str:
    """A `dated` statement has the line numbers of an earlier commit, so it is folded under that commit's name."""
    marker, present = markers.thread(thread.key), [member for member in members if not member.resolved_in]
    earlier = folded("The finding" + f", as it stood in {thread.as_of[:7]}" * bool(thread.as_of), thread.text)
    if not present:
        closing = (
            f"✅ **{standing(members[0])}.**"
            if members
            else f"**The test or its verdict changed in {commit(thread.lapsed_in or '')}, so this decision lapsed.**"
            " The summary has the finding as it stands now."
        )
        return paragraphs(marker, closing, earlier)
    by_standing: dict[str, list[Tracked]] = {}
    for member in present:
        by_standing.setdefault(standing(member), []).append(member)
    footers = [f"{_footer(text, alike[0])} · {ids(alike)}" for text, alike in by_standing.items()]
    text = paragraphs(thread.text.partition("\n")[0], earlier) if dated else thread.text
    return paragraphs(marker, text, offer, *_notes(present, dated), *footers[:IDS_SHOWN])


def _notes(findings: Sequence[Tracked], dated: bool) -> list[str]:
    notes = [f"**Not cured:** {prose(each.uncured.why)}." for each in findings if each.uncured and each.open]
    if dated and not all(each.uncured for each in findings):
        notes.append("The latest push has not been audited yet, so the finding's lines may have moved.")
    if any(each.was_confirmed and each.answer is None for each in findings):
        notes.append("A maintainer agreed with this finding before the test changed, and it still holds.")
    return [*dict.fromkeys(notes)][:IDS_SHOWN]


def _footer(text: str, finding: Tracked) -> str:
    return f"**{text}**" if finding.answer or not finding.open else "Maintainers: 👍 to confirm, 👎 to dismiss"


def ids(findings: Sequence[Tracked]) -> str:
    return " ".join(code(finding.id) for finding in findings[:IDS_SHOWN]) + " …" * (len(findings) > IDS_SHOWN)
