"""A workflow ran `testworth prove`. Its result adds comments, and is never a finding, so it cannot move a gate."""

import hashlib

from handlers import proof_file
from handlers.anchors import Diff
from handlers.ports import Draft, PullContext, TryLater
from handlers.publish import commenting, publish
from handlers.review import post_review
from handlers.state import Audit, ProofResult, UnguardedLine
from handlers.text import markers
from handlers.text import proof as text
from scoring.report.proof import MOST_SHOWN

MOST_POSTED = 4 * MOST_SHOWN  # on one pull request, however many results its author uploads


def receive(context: PullContext, run: int, head: str) -> None:
    state, github = context.state, context.github
    if not state.open or (data := github.proof_file(run)) is None:
        return
    pull = github.pull()
    if not pull.open or pull.head != head:
        return
    if state.auditing:
        raise TryLater("the commit's audit comes first", seconds=30)
    if not (audit := state.audit) or audit.head != head:
        return
    comparison = github.compare(github.tip(pull.base_ref), pull)
    diff = Diff(comparison)
    state.proof = proof_file.read(data, head, audit.report, comparison.head, diff)
    context.save()
    if not state.proof.problem:
        with commenting(context):
            _comment(context, audit, state.proof, diff)
    publish(context)


def _comment(context: PullContext, audit: Audit, result: ProofResult, diff: Diff) -> None:
    """A line keeps its comment from push to push, for as long as its text is the same."""
    github, lines = context.github, {_key(line): line for line in reversed(result.unguarded)}
    posted = [(key, each) for each in github.own_inline_comments() if (key := markers.unguarded_key(each.body))]
    for key, comment in posted:
        body = text.comment(key, lines[key]) if key in lines else text.no_longer(key, comment.body, result.head)
        if body.split() != comment.body.split():
            github.edit_inline_comment(comment.id, body)

    known = {key for key, _ in posted}
    standing = len(known & lines.keys())
    room = min(min(MOST_SHOWN, audit.config.max_comments) - standing, MOST_POSTED - len(known))
    drafts = [
        Draft(at, text.comment(key, line))
        for key in dict.fromkeys(map(_key, result.unguarded))
        if key not in known
        and not (line := lines[key]).minor
        and (at := diff.on_changed_lines(proof_file.place_of(line)))
    ][: max(room, 0)]
    if drafts:
        post_review(context, result.head, text.review_body(len(drafts)), drafts)


def _key(line: UnguardedLine) -> str:
    return hashlib.sha256(ascii((line.file, line.before.split())).encode()).hexdigest()[:12]
