"""The report that stands in the summary comment and in the check run."""

from collections.abc import Sequence
from dataclasses import dataclass

from handlers.proposals import Proposal, advice_of, proposals_of
from handlers.text import judge, phrases
from handlers.text.escape import code, plain, prose
from handlers.text.layout import BODY_LIMIT, bullets, fit, folded, paragraphs, size, table
from handlers.text.phrases import count, place
from scoring.config import Config
from scoring.report import Action, Report, TestName, TestReport
from scoring.report.gaps import notices
from scoring.report.prose import Prose
from scoring.report.scores import REVIEW_FROM, Decision, Risk
from scoring.risk.change import change_risk
from scoring.usefulness.summary import compliance_score

IN_FULL = 20  # findings shown with their reasons; the rest are folded
NAME_LIMIT = 120
FACTS_BUDGET = 3_000
ADVICE_BUDGET = 8_000


@dataclass(frozen=True, slots=True)
class Entry:
    """One finding. On a pull request it also has an id, a state (as Markdown) and a link."""

    file: str
    full_name: str
    line: int
    action: Action
    rule: str
    reason: Prose | None = None
    id: str = ""
    state: str = ""
    url: str = ""


def summary_markdown(report: Report, config: Config | None = None) -> str:
    """The summary of a report that nobody has answered yet."""
    config = config or Config()
    entries = [_unanswered(each) for each in proposals_of(report, config)]
    folded_away = advice([_unanswered(each) for each in advice_of(report, config)])
    return render(report, change_risk(report.tests), title(report, len(entries)), entries, sections=[folded_away])


def _unanswered(each: Proposal) -> Entry:
    return Entry(each.test.file, each.test.full_name, each.line, each.action, each.rule, phrases.reason(each))


def advice(entries: Sequence[Entry]) -> str:
    if not entries:
        return ""
    items = fit([_in_full(entry) for entry in entries], ADVICE_BUDGET)
    return folded(phrases.advice(len(entries)), paragraphs(phrases.ABOUT_ADVICE, items))


def title(report: Report, open_findings: int) -> str:
    if open_findings:
        return count(open_findings, "open finding")
    if report.skipped:
        return f"No open findings, {count(len(report.skipped), 'file')} not analysed"
    return "No open findings" if report.tests else "No tests added or changed"


def render(
    report: Report,
    risk: Risk | None,
    heading: str,
    entries: Sequence[Entry],
    settled: Sequence[Entry] = (),
    sections: Sequence[str] = (),
    footer: str = "",
) -> str:
    """`sections` and `footer` are Markdown. The table of scores takes the room that the rest leaves."""
    top = paragraphs(f"### testworth: {heading}", _overview(report.tests, risk))
    middle = paragraphs(*sections, *_facts(report), judge.section(report), _in_brief(settled, "closed finding", 6_000))
    room = BODY_LIMIT - size(top + middle + footer) - 500
    findings = fit([_in_full(entry) for entry in entries[:IN_FULL]], room // 2, "**Findings**\n" if entries else "")
    rest = _in_brief(entries[IN_FULL:], "more finding", room - size(findings) - 2_000)
    findings = paragraphs(findings.strip(), rest)
    return paragraphs(top, findings, middle, _scores(report.tests, room - size(findings)), footer) + "\n"


def _overview(tests: Sequence[TestReport], risk: Risk | None) -> str:
    if not tests or not risk:
        return ""
    counts = ", ".join(phrases.tally(tests).values())
    low = sum(test.usefulness.decision is Decision.REMOVE for test in tests)
    return (
        f"{count(len(tests), 'test')} audited: {counts}.\n\n"
        f"- **Risk {risk.severity_level}** ({risk.raw_score} of 10). {prose(risk.justification)}\n"
        f"- **Compliance {compliance_score(tests)} of 10**: {low} of {len(tests)} score under {REVIEW_FROM} for"
        " usefulness (impact \u00d7 probability). A low score ranks a test, and is no reason by itself to delete it."
    )


def _in_full(entry: Entry) -> str:
    where = place(entry.file, entry.line)
    head = [f"**{phrases.headline(entry.action, entry.rule)}**", code(entry.rule), *_answer(entry)]
    lines = [
        " · ".join(head),
        f"{code(entry.full_name, NAME_LIMIT)} at {f'[{where}]({entry.url})' if entry.url else where}",
        *([prose(entry.reason)] if entry.reason else []),
    ]
    return f"- {'<br>'.join(lines)}\n"


def _in_brief(entries: Sequence[Entry], noun: str, budget: int) -> str:
    if not entries:
        return ""
    rows = [
        [
            f"{code(entry.full_name, NAME_LIMIT)}<br>{place(entry.file, entry.line)}",
            f"{entry.action.capitalize()} · {code(entry.rule)}",
            *_answer(entry),
        ]
        for entry in entries
    ]
    return folded(count(len(entries), noun), table(["Test", "Finding", "State", "ID"][: len(rows[0])], rows, budget))


def _answer(entry: Entry) -> list[str]:
    return [entry.state, code(entry.id)] if entry.id else []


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


def _scores(tests: Sequence[TestReport], budget: int) -> str:
    if not tests:
        return ""
    rows = [
        [
            f"{code(test.full_name, NAME_LIMIT)}<br>{place(test.file, test.start_line)}",
            phrases.outcome(test) + " (skipped)" * test.skipped + " (protected)" * test.protected,
            f"{test.usefulness.impact} \u00d7 {test.usefulness.probability} = {test.usefulness.score}",
            test.usefulness.decision,
            f"{test.risk.severity_level} {test.risk.raw_score}",
        ]
        for test in tests
    ]
    return folded("Every test's scores", table(["Test", "Action", "Usefulness", "Band", "Risk"], rows, budget))
