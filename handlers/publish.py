"""Compares what should be on the pull request with what is there. Running it twice changes nothing."""

from collections.abc import Iterator
from contextlib import contextmanager

from handlers import checks, decisions, review
from handlers.decisions import Sighting
from handlers.ports import CommentsHeld, CommentsRefused, PullContext, Refused
from handlers.state import Audit, PullState
from handlers.text import markers, status


def take_stock(context: PullContext) -> Sighting:
    """Find our comments, and record the decisions on them."""
    sighting = decisions.look(context.github)
    review.adopt(context.state, sighting)
    context.save(decisions.count_reactions(context, sighting))
    return sighting


def publish(context: PullContext) -> None:
    state = context.state
    sighting = take_stock(context) if state.threads else None
    if not state.auditing:
        checks.finish(context)  # a decision reaches the gate whatever becomes of the comments
    with commenting(context):
        if sighting:
            review.update(context, sighting)
        if state.audit:
            _summarise(context, state.audit)
    checks.finish(context)
    state.reactions_shown = sighting.fingerprint if sighting else ""
    context.save()


@contextmanager
def commenting(context: PullContext) -> Iterator[None]:
    """A required check must not wait for a comment. Where none can be posted, the check run holds the findings."""
    try:
        yield
    except CommentsRefused as refusal:
        context.state.comments_refused = str(refusal)
    except CommentsHeld:
        checks.finish(context)
        raise


def _worth_a_comment(state: PullState, audit: Audit) -> bool:
    report = audit.report
    facts = report.skipped, report.removed, report.newly_skipped, report.new_silences, report.bare
    proven = (proof := state.current_proof) and (proof.unguarded or proof.notes)
    return bool(state.findings or proven or audit.sections or any(facts))


def _summarise(context: PullContext, audit: Audit) -> None:
    state, github = context.state, context.github
    if state.summary_shown is None and not _worth_a_comment(state, audit):
        return
    body = f"{markers.SUMMARY}\n{status.report(state, audit)}"
    if state.summary_id and state.summary_shown == checks.digest(body):
        return
    state.summary_shown = ""  # from here on a summary may exist, and may say anything
    context.save()
    if state.summary_id is None:  # a write can land although its reply was lost
        own = github.own_conversation_comments()
        state.summary_id = next((comment.id for comment in own if comment.body.startswith(markers.SUMMARY)), None)
    if state.summary_id:
        try:
            github.edit_comment(state.summary_id, body)
        except Refused as refusal:
            if refusal.status != 404:
                raise
            state.summary_id = None  # someone deleted it
            context.save()
    state.summary_id = state.summary_id or github.post_comment(body)
    state.summary_shown = checks.digest(body)
    context.save()
