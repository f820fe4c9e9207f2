"""The check's conclusion.

A gate opens only when a maintainer says so, or when the test was judged again and is sound. `cures` and `tracking`
keep a finding pending until then; `shared_commit` keeps another pull request from answering for it.
"""

from handlers.ports import CheckResult, Conclusion
from handlers.state import Answer, Audit, PullState
from handlers.text import status


def conclusion(state: PullState, audit: Audit) -> Conclusion:
    pending, gate = [finding for finding in state.findings if finding.pending], audit.config.gate
    if gate != "none" and any(finding.answer is Answer.CONFIRMED for finding in pending):
        return "failure"
    if gate != "none" and any(gate == "answered" or finding.insisted_on for finding in pending):
        return "action_required"
    return "neutral" if pending or audit.report.skipped else "success"


def result(state: PullState) -> CheckResult | None:
    if state.check and (problem := state.check.problem):
        return CheckResult("action_required" if problem.blocks else "neutral", problem.title, problem.detail)
    if audit := state.audit:
        return CheckResult(conclusion(state, audit), status.title(state, audit), status.report(state, audit))
    return None
