"""The check run and its gates."""

import hashlib
from typing import Literal

from handlers.ports import Annotation, CheckResult, Conclusion, PullContext
from handlers.state import Answer, Audit, Check, Problem, PullState
from handlers.text import status
from handlers.text.escape import plain

MERGE_GROUP = "merge-group:"  # starts the mark of a run on a merge queue's commit
SUCCESSOR = "after:"  # and this the mark of one that replaces another
SUPERSEDED = CheckResult("cancelled", "Superseded", "The pull request moved on before this audit was published.")


def digest(*shown: object) -> str:
    return hashlib.sha256(ascii(shown).encode()).hexdigest()


def conclusion(state: PullState, audit: Audit) -> Conclusion:
    answers, gate = {finding.answer for finding in state.findings if finding.pending}, audit.config.gate
    if gate != "none" and Answer.CONFIRMED in answers:
        return "failure"
    if gate == "answered" and None in answers:
        return "action_required"
    return "neutral" if answers or audit.report.skipped else "success"


def result(state: PullState) -> CheckResult | None:
    if state.check and (problem := state.check.problem):
        return CheckResult("action_required" if problem.blocks else "neutral", problem.title, problem.detail)
    if audit := state.audit:
        return CheckResult(conclusion(state, audit), status.title(state, audit), status.report(state, audit))
    return None


def start(context: PullContext, token: str, head: str) -> Check:
    """The run for this audit: the one that an earlier attempt began, or a new one, since none can be reopened."""
    state, check = context.state, context.state.check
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
    """Leave no run in progress for ever."""
    check = context.state.check
    if check and check.shown is None:
        if check_id := check.id or context.github.find_check(check.head, check.mark):
            context.github.finish_check(check_id, SUPERSEDED)
        context.state.check = None


def finish(context: PullContext) -> None:
    """Bring the run in line with the state. It is written only if that changes it."""
    check, outcome = context.state.check, result(context.state)
    if not check or check.id is None or not outcome:
        return
    github, annotations = context.github, [] if check.problem else status.annotations(context.state)
    # A write can land although its reply was lost, and repeating one would double the run or its annotations.
    if check.annotated == "outdated" and (successor := github.find_check(check.head, f"{SUCCESSOR}{check.id}")):
        check.id, check.shown, check.annotated = successor, "", "maybe"
    if check.annotated == "maybe":
        check.annotated = "yes" if github.has_annotations(check.id) else "no"

    first_annotations = annotations if check.annotated == "no" else []
    if first_annotations:
        _sending(context, check, "maybe", annotations)
    if first_annotations or check.shown != digest(outcome):
        github.finish_check(check.id, outcome, first_annotations)
        check.shown, check.annotated = digest(outcome), "yes" if first_annotations else check.annotated

    # GitHub only ever appends annotations. To take one away, a new run has to stand in for this one.
    if check.annotated == "outdated" or (check.annotated == "yes" and check.annotations != digest(annotations)):
        _sending(context, check, "outdated", annotations)
        check.id = github.post_check(check.head, f"{SUCCESSOR}{check.id}", outcome, annotations)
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
        if check.shown and not check.problem:
            return
        head = check.head
    elif not head or (check and check.head == head):
        return
    outlook = "Re-run this check, or comment `/testworth audit`." if for_good else "It will be tried again."
    detail = f"These tests have not been audited: {plain(reason)}. {outlook}"
    start(context, token, head).problem = Problem("The audit gave up", detail, blocks=state.gated)
    finish(context)
    context.save()


def pass_on_to_merge_group(context: PullContext, token: str, head: str) -> None:
    """A merge queue needs a run on its own commit. The pull request's result is the result."""
    unknown = CheckResult("neutral", "Not audited", "This pull request has no audit.")
    mark = MERGE_GROUP + token
    check_id = context.github.find_check(head, mark) or context.github.start_check(head, mark)
    context.github.finish_check(check_id, result(context.state) or unknown)
