"""The check run: starting it, and keeping it true without doubling anything."""

import hashlib
from typing import Literal

from handlers import gate, shared_commit
from handlers.ports import Annotation, CheckResult, PullContext
from handlers.state import Check, Problem
from handlers.text import status
from handlers.text.escape import plain

MERGE_GROUP = "merge-group:"  # starts the mark of a run on a merge queue's commit
SUCCESSOR = "after:"  # and this the mark of one that replaces another
SUPERSEDED = CheckResult("cancelled", "Superseded", "The pull request moved on before this audit was published.")


def digest(*shown: object) -> str:
    return hashlib.sha256(ascii(shown).encode()).hexdigest()


def start(context: PullContext, token: str, head: str) -> Check:
    """The run for this audit: the one that an earlier attempt began, or a new one, since none can be reopened."""
    state, check = context.state, context.state.check
    state.head = head
    if check and check.head == head and (check.token == token or check.shown is None):
        check.id, check.token = check.id or context.github.find_check(head, check.mark), token
    else:
        abandon(context)
        state.checks_started += 1
        check = state.check = Check(token, head, f"{token}:{state.checks_started}")
    context.save()
    if check.id is None:
        check.id = context.github.start_check(head, check.mark)
        context.save()
    return check


def abandon(context: PullContext) -> None:
    """Leave no run in progress for ever, and leave the commit to the other pull requests that have it."""
    state, check = context.state, context.state.check
    if check and not _counts(context, check):
        context.save()
        shared_commit.settle(context, check.head, None)
    if check and check.shown is None:
        if check_id := check.id or context.github.find_check(check.head, check.mark):
            context.github.finish_check(check_id, SUPERSEDED)
        state.check = None


def _counts(context: PullContext, check: Check) -> bool:
    return context.state.open and context.state.head in ("", check.head)


def finish(context: PullContext) -> None:
    """Bring the run in line with the state. It is written only if that changes it."""
    check, own = context.state.check, gate.result(context.state)
    if not check or check.id is None or not own:
        return
    context.save()  # before the others are read, so that of two jobs at least one sees what the other decided
    before = check.id, check.shown
    _, outcome = shared_commit.worst(context, check.head, own) or (None, own)
    _write(context, check, check.id, outcome)
    # Another pull request's run may be newer than this one, even if it has since left the commit.
    if before != (check.id, check.shown) and (before[1] is not None or shared_commit.is_shared(context, check.head)):
        check.unsettled = True
    if check.unsettled:
        context.save()
        shared_commit.settle(context, check.head, own if _counts(context, check) else None)
        check.unsettled = False
    context.save()


def _write(context: PullContext, check: Check, check_id: int, outcome: CheckResult) -> None:
    github, annotations = context.github, [] if check.problem else status.annotations(context.state)
    # A write can land although its reply was lost, and repeating one would double the run or its annotations.
    if check.annotated == "outdated" and (successor := github.find_check(check.head, f"{SUCCESSOR}{check_id}")):
        check.id = check_id = successor
        check.shown, check.annotated = "", "maybe"
    if check.annotated == "maybe":
        check.annotated = "yes" if github.has_annotations(check_id) else "no"

    first_annotations = annotations if check.annotated == "no" else []
    if first_annotations:
        _sending(context, check, "maybe", annotations)
    if first_annotations or check.shown != digest(outcome):
        if check.shown:
            check.shown = ""  # from here on the run may say either
            context.save()
        github.finish_check(check_id, outcome, first_annotations)
        check.shown, check.annotated = digest(outcome), "yes" if first_annotations else check.annotated

    # GitHub only ever appends annotations. To take one away, a new run has to stand in for this one.
    if check.annotated == "outdated" or (check.annotated == "yes" and check.annotations != digest(annotations)):
        _sending(context, check, "outdated", annotations)
        check.id = github.post_check(check.head, f"{SUCCESSOR}{check_id}", outcome, annotations)
        check.annotated = "yes" if annotations else "no"


def _sending(
    context: PullContext, check: Check, stage: Literal["maybe", "outdated"], annotations: list[Annotation]
) -> None:
    check.annotated, check.annotations = stage, digest(annotations)
    context.save()


def give_up(context: PullContext, token: str, head: str | None, reason: str, *, for_good: bool) -> None:
    """Complete the run that `token` asked for with the reason, unless a later audit has taken its place."""
    state, check = context.state, context.state.check
    if check and check.token == token:
        if check.review_owed or (check.shown is not None and not check.problem):
            finish(context)  # the audit is done, and only the comments are in trouble
            return
        head = check.head
    elif not head or (check and check.head == head):
        return
    outlook = "Re-run this check, or comment `/testworth audit`." if for_good else "It will be tried again."
    detail = f"These tests have not been audited: {plain(reason)}. {outlook}"
    # Until the config has been read, it may hold a gate.
    start(context, token, head).problem = Problem("The audit gave up", detail, blocks=state.gated is not False)
    finish(context)


def pass_on_to_merge_group(context: PullContext, token: str, head: str) -> None:
    """A merge queue needs a run on its own commit. The pull request's result is the result."""
    unknown = CheckResult("neutral", "Not audited", "This pull request has no audit.")
    mark = MERGE_GROUP + token
    check_id = context.github.find_check(head, mark) or context.github.start_check(head, mark)
    context.github.finish_check(check_id, gate.result(context.state) or unknown)
