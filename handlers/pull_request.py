"""A pull request was opened, pushed to, closed, reacted to, or asked to be audited again."""

import time

from handlers import checks, gate, repository_config, requirements, review, tracking
from handlers.anchors import Diff
from handlers.ports import Comparison, Pull, PullContext, TryLater
from handlers.publish import commenting, publish, take_stock
from handlers.state import Audit, PullState
from handlers.text.escape import code
from handlers.text.layout import bullets
from scoring.config import Config
from scoring.report import Report
from scoring.risk.change import change_risk


def audit(context: PullContext, token: str, *, asked: bool = False) -> None:
    """Audit the current head, whichever commit the event named. `asked` is a person's wish, which a draft obeys."""
    state, pull = context.state, context.github.pull()
    _note(state, pull)
    if not pull.open:
        if state.threads:
            take_stock(context)  # an answer given just before the merge still counts
        checks.abandon(context)
        _show_decisions(context)
    elif _up_to_date(state, pull, token if asked else None):
        publish(context)
    elif pull.draft and not asked:
        checks.abandon(context)
        _show_decisions(context)
    else:
        _audit(context, pull, token)


def refresh(context: PullContext, token: str) -> None:
    """Something may have changed on our comments."""
    state, check = context.state, context.state.check
    if state.findings and not state.audit and not (check and check.problem):
        audit(context, token)  # the stored report was pruned, or is in another release's shape
    elif state.findings and check and not state.auditing and context.github.pull().head != check.head:
        audit(context, token)  # a push's webhook is late or lost, or it is a draft's
    else:
        _show_decisions(context)


def _note(state: PullState, pull: Pull) -> None:
    if state.check and (state.open, state.head) != (pull.open, pull.head):
        state.check.unsettled = True  # while it was away, the commit was left to other pull requests
    state.author, state.open, state.head = pull.author, pull.open, pull.head


def _show_decisions(context: PullContext) -> None:
    state = context.state
    if state.auditing:
        return  # an audit is waiting for its retry, and will publish everything
    if state.audit:
        publish(context)
    elif state.findings or state.check:
        context.save()


def _up_to_date(state: PullState, pull: Pull, asked_by: str | None) -> bool:
    done, check = state.audit, state.check
    if not done or not check or check.shown is None or check.problem or check.review_owed or state.comments_refused:
        return False
    if asked_by not in (None, check.token):
        return False
    same_commits = done.head == check.head == pull.head and done.base_ref == pull.base_ref
    return same_commits and done.named_requirements == requirements.named_in(pull.text, done.requirement_files)


def _audit(context: PullContext, pull: Pull, token: str) -> None:
    state, github = context.state, context.github
    check = checks.start(context, token, pull.head)
    base = github.tip(pull.base_ref)
    file = github.config_file(base)  # from the base branch, so that a pull request cannot relax its own audit
    config = repository_config.read(file)
    if isinstance(config, str):
        assert file is not None
        held = state.audit is not None and gate.conclusion(state, state.audit) not in ("success", "neutral")
        check.problem = repository_config.broken(file, config, github.compare(base, pull), held=held)
        checks.finish(context)
        return
    state.gated, state.allow_author = config.gate != "none", config.allow_author
    context.save()

    comparison = github.compare(base, pull)
    result = _judge(context, pull, comparison, config)
    latest = github.pull()
    if (latest.head, latest.base_ref, latest.open) != (pull.head, pull.base_ref, True):
        raise TryLater("the pull request changed during the audit", seconds=0)

    sighting = take_stock(context)  # first, because a thumb that is already there was meant for the earlier code
    diff = Diff(comparison)
    entries = tracking.track(state, result, diff, time.time())  # an audit can take a minute, so not `context.now`
    check.problem, check.review_owed, state.comments_refused = None, True, ""
    state.summary_shown = state.summary_shown and ""  # writing it again is how we learn that it was deleted
    context.save(entries)
    with commenting(context):
        review.post_new(context, result, diff, sighting)
    publish(context)
    check.review_owed = False
    context.save()


def _judge(context: PullContext, pull: Pull, comparison: Comparison, config: Config) -> Audit:
    evaluated = requirements.evaluate(context, pull, comparison, config)
    changes = comparison.changes
    always = [change.path for change in changes if change.path and change.path in context.state.named_paths]
    report = context.auditor(comparison.head, comparison.merge_base, changes, evaluated.config, always=always)
    if config.judge:
        report = _with_second_judge(context, report, comparison, evaluated.config)
    sections = [*evaluated.sections, *repository_config.warning(comparison)]
    if comparison.unlisted_folders and report.tests:
        folders = [code(folder or "/") for folder in comparison.unlisted_folders]
        sections.append(bullets("Folders too large to list, so imports into them were not followed", folders, 1_000))
    return Audit(
        pull.head,
        pull.base_ref,
        f"{pull.repository_url}/blob/{pull.head}",
        report,
        Config(usefulness=config.usefulness, max_comments=config.max_comments, gate=config.gate),
        risk=change_risk(report.tests, evaluated.records),
        muted_rules=tuple(counts.rule for counts in context.store.rule_counts() if counts.muted),
        sections=tuple(sections),
        requirement_files=evaluated.files,
        named_requirements=requirements.named_in(pull.text, evaluated.files),
    )


def _with_second_judge(context: PullContext, report: Report, comparison: Comparison, config: Config) -> Report:
    def on_spent(tokens: int) -> None:
        context.state.judge_tokens += tokens
        context.save()  # it counts even if this audit is retried, or a newer push supersedes it

    return context.second_judge(report, comparison.head, config, context.state.judge_tokens, on_spent)
