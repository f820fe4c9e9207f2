"""`--format html`: one page that needs no network, with a map of impact and probability that filters the tests."""

import base64
import hashlib
import html
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from string import Template

from bot.formats import Outcome
from bot.formats.plain import visible
from handlers.proposals import Proposal, advice_of, proposals_of
from handlers.text import judge
from handlers.text.phrases import (
    ABOUT_ADVICE,
    NOT_JUDGED,
    NOTICES,
    advice,
    count,
    headline,
    outcome,
    reason,
    why_not_judged,
)
from scoring.report import Action, Evidence, Report, TestReport
from scoring.report.gaps import notices
from scoring.report.prose import Prose, say
from scoring.report.scores import Usefulness
from scoring.usefulness import summary

_ASSETS = Path(__file__).with_name("page")
_MOST_LINES = 24
_LINE_LIMIT = 300


def render(result: Outcome) -> str:
    report = result.report
    page, style, script = ((_ASSETS / f"report.{kind}").read_text("utf-8") for kind in ("html", "css", "js"))

    @lru_cache(maxsize=64)
    def lines_of(path: str) -> list[str]:
        content = result.snapshot.read([path])[path]
        return _decode(content).replace("\r\n", "\n").split("\n") if isinstance(content, bytes) else []

    text = Template(page).substitute(
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'",
        scope=_text(f"Tests changed since {result.since}" if result.since else "Every test"),
        figures=_figures(report.tests),
        map=_map(report.tests),
        findings="".join(_finding(each, lines_of(each.test.file)) for each in proposals_of(report, result.config)),
        facts=_advice([_finding(each, lines_of(each.test.file)) for each in advice_of(report, result.config)])
        + _facts(report),
        rows="".join(map(_row, report.tests)),
    )
    # Entities make the page the same whatever encoding standard output has.
    return text.encode("ascii", "xmlcharrefreplace").decode()


def _decode(content: bytes) -> str:
    try:
        return content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("latin-1")


def _digest(asset: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(asset.encode()).digest()).decode()


def _text(text: str) -> str:
    return html.escape(visible(text)).replace("##[", "##&#91;")  # the latter commands a CI runner


def _prose(sentence: Prose) -> str:
    def words(ours: str) -> str:
        return "".join(_code(piece) if index % 2 else _text(piece) for index, piece in enumerate(ours.split("`")))

    return sentence.render(words, _code)


def _code(text: str) -> str:
    return f"<code>{_text(text)}</code>"


def _figures(tests: Sequence[TestReport]) -> str:
    actions = Counter(map(outcome, tests))
    buttons = "".join(
        f'<button class="figure {action}" data-action="{action}" aria-pressed="false">'
        f"<b>{actions[action]:,}</b> to {action}</button>"
        for action in Action
    )
    if actions[NOT_JUDGED]:
        buttons += (
            f'<button class="figure" data-action="{NOT_JUDGED}" aria-pressed="false">'
            f"<b>{actions[NOT_JUDGED]:,}</b> {NOT_JUDGED}</button>"
        )
    compliance = summary.compliance_score(tests)
    return buttons + f'<p class="figure"><b>{"n/a" if compliance is None else compliance}</b> compliance, of 10</p>'


def _map(tests: Sequence[TestReport]) -> str:
    totals = Counter(_cell(test) for test in tests)
    flagged = Counter(_cell(test) for test in tests if test.action is not Action.KEEP)
    rows = []
    for impact in range(5, 0, -1):
        cells = []
        for probability in range(1, 6):
            key, band = f"{impact}-{probability}", Usefulness(impact, probability, say(""), say("")).decision
            label = f"Impact {impact}, probability {probability}: {count(totals[key], 'test')}, {flagged[key]} flagged"
            cells.append(
                f'<td><button class="{band}" data-cell="{key}" aria-pressed="false" aria-label="{label}"'
                f"{'' if totals[key] else ' disabled'}>{totals[key] or ''}"
                f"{f'<small>{flagged[key]}</small>' if flagged[key] else ''}</button></td>"
            )
        rows.append(f'<tr><th scope="row">{impact}</th>{"".join(cells)}</tr>')
    return "".join(rows)


def _cell(test: TestReport) -> str:
    return f"{test.usefulness.impact}-{test.usefulness.probability}"


def _filters(test: TestReport) -> str:
    return f'data-cell="{_cell(test)}" data-action="{outcome(test)}"'


def _finding(proposal: Proposal, lines: list[str]) -> str:
    test = proposal.test
    reasons = [finding.rationale for finding in proposal.findings] or [reason(proposal)]
    evidence = dict.fromkeys(each for finding in proposal.findings for each in (finding.evidence, *finding.citations))
    first = max(test.start_line, min(proposal.line - _MOST_LINES // 2, test.end_line - _MOST_LINES + 1))
    shown = range(first, min(test.end_line, first + _MOST_LINES - 1, len(lines)) + 1)
    marked = {proposal.line, *(each.line for each in evidence if each.file == test.file)}
    code = "".join(_line(number, lines[number - 1], marked=number in marked) for number in shown)
    elsewhere = "".join(_excerpt(each) for each in evidence if each.file != test.file or each.line not in shown)
    return (
        f'<article class="{test.action}" {_filters(test)}><div>'
        f"<h3>{_text(headline(proposal.action, proposal.rule))} {_code(proposal.rule)}</h3>"
        f'<p class="name">{_text(test.full_name)}</p>{"".join(f"<p>{_prose(each)}</p>" for each in reasons)}'
        f'<p class="quiet">Usefulness {test.usefulness.score}, {test.usefulness.decision}. '
        f"{_prose(summary.reason(test))} Risk {test.risk.severity_level}.</p></div>"
        f'<div class="code"><p>{_text(f"{test.file}:{proposal.line}")}</p><pre>{code}</pre>{elsewhere}</div>'
        "</article>\n"
    )


def _advice(articles: Sequence[str]) -> str:
    heading = f'<summary>{advice(len(articles))}</summary><p class="quiet">{ABOUT_ADVICE}</p>'
    return f"<details>{heading}{''.join(articles)}</details>" if articles else ""


def _excerpt(evidence: Evidence) -> str:
    return f"<p>{_text(evidence.file)}</p><pre>{_line(evidence.line, evidence.quote, marked=True)}</pre>"


def _line(number: int, text: str, *, marked: bool) -> str:
    tag = "mark" if marked else "span"
    return f'<{tag} data-line="{number}">{_text(text[:_LINE_LIMIT])}</{tag}>'


def _row(test: TestReport) -> str:
    use = test.usefulness
    second = f" {_prose(judge.in_full(test.opinion))}" if test.opinion else ""
    unjudged = f" {_prose(why_not_judged(test))}" if test.gaps else ""
    notes = " (skipped)" * test.skipped + " (protected)" * test.protected
    return (
        f"<tr {_filters(test)}><td>{_text(test.full_name)}<small>{_text(f'{test.file}:{test.start_line}')}</small></td>"
        f'<td class="{test.action}">{outcome(test)}{notes}</td>'
        f"<td>{use.impact} &times; {use.probability} = {use.score}<small>{use.decision}</small></td>"
        f"<td>{test.risk.severity_level}<small>{test.risk.raw_score}</small></td>"
        f'<td class="quiet">{_prose(summary.reason(test))}{unjudged}{second}</td></tr>\n'
    )


def _facts(report: Report) -> str:
    sections = {
        "Tests removed": [f"{_text(test.full_name)} in {_code(test.file)}" for test in report.removed],
        "Tests newly skipped": [f"{_text(test.full_name)} in {_code(test.file)}" for test in report.newly_skipped],
        "Rules newly silenced": [
            f"{_code(silence.rule)} for {_text(test.full_name)}: {_text(silence.reason or 'no reason given')}"
            for test, silence in report.new_silences
        ],
        "Files not analysed": [f"{_code(file.file)}: {_text(file.reason)}" for file in report.skipped],
        NOTICES: [_prose(notice) for notice in notices(report.tests)],
        judge.TITLE: [_prose(line) for line in judge.notes(report)],
    }
    return "".join(
        f"<h2>{title}</h2><ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>"
        for title, items in sections.items()
        if items
    )
