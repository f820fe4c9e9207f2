"""A check belongs to a commit, and its newest run decides every open pull request that has that head.

So that run has to show the worst of them.
"""

from dataclasses import replace

from handlers import gate
from handlers.ports import CheckResult, PullContext, TryLater
from handlers.state import PullState

MARK = "shared-commit"
ROUNDS = 3

_FROM_BEST_TO_WORST = ("success", "neutral", "action_required", "failure")
_WAITING = CheckResult("action_required", "Waiting for its audit", "Re-run this check if that takes long.")


def is_shared(context: PullContext, head: str) -> bool:
    return bool(context.store.neighbours(head))


def worst(context: PullContext, head: str, own: CheckResult | None) -> tuple[int | None, CheckResult] | None:
    """With the number of the other pull request that it comes from."""
    results: list[tuple[int | None, CheckResult]] = [(None, own)] if own else []
    for number, state in sorted(context.store.neighbours(head).items()):
        if state.open and state.head in ("", head) and (result := _result(state, head)):
            note = f"This is the result of #{number}, which is open on this commit. A commit has only one check."
            results.append(
                (number, replace(result, title=f"#{number}: {result.title}", summary=f"{note}\n\n{result.summary}"))
            )
    return max(results, key=lambda pair: _FROM_BEST_TO_WORST.index(pair[1].conclusion), default=None)


def settle(context: PullContext, head: str, own: CheckResult | None) -> None:
    """The others' jobs run beside this one, so whoever writes last looks again."""
    for _ in range(ROUNDS):
        wanted = worst(context, head, own)
        newest = wanted and context.github.newest_check(head)
        if not wanted or not newest or newest.conclusion == wanted[1].conclusion:
            return
        context.github.post_check_for(wanted[0], head, MARK, wanted[1])
    raise TryLater("the commit's check run keeps changing")


def _result(state: PullState, head: str) -> CheckResult | None:
    is_audited = state.audit is not None and state.audit.head == head
    if is_audited or (state.check and state.check.problem):
        return gate.result(state)
    undecided = state.auditing or any(finding.pending for finding in state.findings)  # its report may be pruned
    return _WAITING if undecided and state.gated is not False else None
