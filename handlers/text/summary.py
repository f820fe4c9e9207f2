"""The report that stands in the summary comment and in the check run. It leads with the findings."""

from collections.abc import Sequence
from dataclasses import replace

from handlers.cases import Case, cases_of, entries_of
from handlers.entries import left_bare
from handlers.text import judge, listing, phrases, prompt
from handlers.text.escape import block, code, plain, prose
from handlers.text.layout import BODY_LIMIT, bullets, folded, paragraphs, size, table
from handlers.text.listing import NAME_LIMIT, Item
from handlers.text.phrases import count, place
from scoring.config import Config
from scoring.report import Report, TestName, TestReport
from scoring.report.gaps import notices
from scoring.report.scores import KEEP_FROM, REVIEW_FROM, Decision, Risk
from scoring.risk.change import change_risk
from scoring.usefulness.summary import compliance_score

FACTS_BUDGET = 3_000
ADVICE_BUDGET = 8_000
PROMPT_BUDGET = 12_000

_BANDS = {
    Decision.KEEP: f"high ({KEEP_FROM} or more)",
    Decision.REVIEW: f"middle ({REVIEW_FROM} to {KEEP_FROM - 1})",
    Decision.REMOVE: f"low (under {REVIEW_FROM})",
}


def summary_markdown(report: Report, config: Config | None = None, audited: Sequence[TestReport] | None = None) -> str:
    """The summary of a report that nobody has answered yet. `audited` also has the tests that it was narrowed from."""
    cases = cases_of(report, config or Config())
    whole = report if audited is None else replace(report, tests=tuple(audited))
    asked = [case for case in cases if not case.advice]
    items = listing.items(asked, whole.tests, Item.of)
    advised = advice(listing.items([case for case in cases if case.advice], whole.tests, Item.of))
    return render(whole, change_risk(whole.tests), title(whole, len(asked)), items, sections=[advised], shown=report)


def advice(items: Sequence[Item]) -> str:
    if not items:
        return ""
    number = sum(len(item.all) for item in items)
    return folded(phrases.advice(number), paragraphs(phrases.ABOUT_ADVICE, listing.listed(items, ADVICE_BUDGET)))


def for_an_agent(cases: Sequence[Case], report: Report, recheck: str) -> str:
    if not (task := prompt.task(entries_of(cases, report.tests), recheck, PROMPT_BUDGET)):
        return ""
    return folded("A prompt for a coding agent", block(task.split("\n"), "markdown"))


def title(report: Report, open_findings: int) -> str:
    if open_findings:
        return count(open_findings, "open finding")
    if report.skipped:
        return f"No open findings, {count(len(report.skipped), 'file')} not analysed"
    touched = report.tests or report.changes or report.removed or report.newly_skipped or report.new_silences
    return "No open findings" if touched else "No tests added or changed"


def render(
    report: Report,
    risk: Risk | None,
    heading: str,
    items: Sequence[Item],
    settled: Sequence[Item] = (),
    sections: Sequence[str] = (),
    footer: str = "",
    task: str = "",
    shown: Report | None = None,
) -> str:
    """`sections`, `footer` and `task` are Markdown. The task and the scores take the room that the rest leaves."""
    top = f"### testworth: {heading}"
    bare = prose(left_bare(report.bare)) if report.bare else ""
    closed = listing.in_brief(settled, count(len(settled), "closed finding"), 6_000)
    middle = paragraphs(bare, *sections, *_facts(report), judge.section(report), closed, _overview(report.tests, risk))
    room = BODY_LIMIT - size(top + middle + footer) - 3_000
    findings = listing.listed(items, room)
    task = task if size(findings + task) < room else ""
    scores = _scores(report.tests, (shown or report).tests, risk, room - size(findings + task))
    return paragraphs(top, findings, middle, task, scores, footer) + "\n"


def _overview(tests: Sequence[TestReport], risk: Risk | None) -> str:
    if not tests:
        return ""
    level = f" The change's risk is **{risk.severity_level}**." if risk and phrases.is_risky(risk) else ""
    return f"{count(len(tests), 'test')} audited: {', '.join(phrases.tally(tests).values())}.{level}"


def _named(test: TestName) -> str:
    return f"{code(test.full_name, NAME_LIMIT)} in {code(test.file)}"


def _facts(report: Report) -> list[str]:
    silences = [
        f"{code(silence.rule)} for {_named(test)}: {code(silence.reason) if silence.reason else 'no reason given'}"
        for test, silence in report.new_silences
    ]
    skipped = [f"{code(file.file)}: {plain(file.reason, 300)}" for file in report.skipped]
    return [
        bullets("Tests removed", [_named(test) for test in report.removed], FACTS_BUDGET),
        bullets("Tests newly skipped", [_named(test) for test in report.newly_skipped], FACTS_BUDGET),
        bullets("Rules newly silenced", silences, FACTS_BUDGET),
        bullets("Files not analysed", skipped, FACTS_BUDGET),
        bullets(phrases.NOTICES, [prose(notice) for notice in notices(report.tests)], FACTS_BUDGET),
    ]


def _scores(tests: Sequence[TestReport], shown: Sequence[TestReport], risk: Risk | None, budget: int) -> str:
    if not tests:
        return ""
    notes = [
        f"- **Risk {risk.severity_level}** ({risk.raw_score} of 10). {prose(risk.justification)}" if risk else "",
        "- **Usefulness** is the impact of a break \u00d7 its probability, each from 1 to 5. It ranks a test, and a low"
        " score is no reason by itself to delete one.",
        _compliance(tests),
    ]
    rows = table(["Test", "Action", "Usefulness", "Band", "Risk"], list(map(_row, shown)), budget)
    return folded("Risk, and every test's scores", paragraphs("\n".join(filter(None, notes)), rows))


def _compliance(tests: Sequence[TestReport]) -> str:
    known = [test for test in tests if test.usefulness.known]
    unknown = f" It leaves out {count(len(tests) - len(known), 'test')} whose code could not be resolved."
    if not known:
        return f"- **Compliance** has no score.{unknown}"
    low = sum(test.usefulness.decision is Decision.REMOVE for test in known)
    return (
        f"- **Compliance {compliance_score(known)} of 10** is the share of tests outside the low band, which has"
        f" {low} of {len(known)}. It says nothing of whether they are sound.{unknown * (len(known) < len(tests))}"
    )


def _row(test: TestReport) -> list[str]:
    use, risk = test.usefulness, test.risk
    scored = [
        f"{use.impact} \u00d7 {use.probability} = {use.score} of 25",
        _BANDS[use.decision],
        f"{risk.severity_level} {risk.raw_score}",
    ]
    return [
        f"{code(test.full_name, NAME_LIMIT)}<br>{place(test.file, test.start_line)}",
        phrases.outcome(test) + " (skipped)" * test.skipped + " (protected)" * test.protected,
        *(scored if use.known else ["unknown"] * len(scored)),
    ]
