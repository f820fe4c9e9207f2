"""`--format html`: one page that needs no network. Its filters and each finding have an address."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from string import Template

from bot.formats import Outcome, proof, shown
from bot.formats.page import markup, overview
from bot.formats.page.cards import card
from bot.formats.page.explanations import explanations
from bot.formats.page.markup import prose, text
from handlers.entries import Entry
from handlers.text import judge
from handlers.text.phrases import ABOUT_ADVICE, advice, is_risky, outcome, why_not_judged
from scoring.report import Action, Report, TestReport
from scoring.syntax.source import normalise
from scoring.usefulness import summary

_ASSETS = Path(__file__).with_name("page")
_MOST_UNFOLDED = 5  # lines of a list of facts


def render(result: Outcome) -> str:
    tests, (repository, revision) = _as_listed(result.report), result.scope.origin()
    page, style, script = ((_ASSETS / f"report.{kind}").read_text("utf-8") for kind in ("html", "css", "js"))

    @lru_cache(maxsize=64)
    def lines_of(path: str) -> list[str]:
        raw = result.snapshot.read([path])[path]
        content = normalise(raw) if isinstance(raw, bytes) else raw
        return content.decode().split("\n") if isinstance(content, bytes) else []

    findings, advised = shown.findings(result), shown.advice(result)
    entries = findings + advised
    rules_by_test = _rules_by_test(entries)
    document = Template(page).substitute(
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'",
        repository=text(repository or "Report"),
        scope=overview.scope(result, revision),
        figures=overview.figures(result.report, tests),
        rules=overview.rules(entries),
        folders=overview.folders(tests, entries),
        squares=overview.squares(tests),
        legend=overview.LEGEND,
        unknown=overview.unknown(tests),
        bands=overview.bands(result.audited),
        facts=_facts(result),
        findings="".join(card(entry, lines_of) for entry in findings),
        no_findings="Nothing to fix, delete or review." if result.audited else _no_tests(result),
        advice="".join(card(entry, lines_of) for entry in advised),
        advice_title=advice(len(advised)),
        about_advice=ABOUT_ADVICE,
        rows="".join(_row(test, rules_by_test.get((test.file, test.full_name, test.ordinal), {})) for test in tests),
        no_tests="The options of this audit leave out every test." if result.audited else _no_tests(result),
        explanations=explanations({rule for entry in entries for rule in entry.rules}),
    )
    # Entities make the page the same whatever encoding standard output has.
    return document.encode("ascii", "xmlcharrefreplace").decode()


def _as_listed(report: Report) -> list[TestReport]:
    """A test that the change made easier to pass is one to review, though its verdict stands."""
    eased = {(each.file, each.full_name, each.ordinal) for each in report.changes}
    return [
        replace(test, action=Action.REVIEW)
        if test.action is Action.KEEP and (test.file, test.full_name, test.ordinal) in eased
        else test
        for test in report.tests
    ]


def _digest(asset: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(asset.encode()).digest()).decode()


def _no_tests(result: Outcome) -> str:
    return "No test was added or changed." if result.since else "No test was found."


def _rules_by_test(entries: Sequence[Entry]) -> dict[object, dict[str, Entry]]:
    """Each rule that a test breaks, with the first entry that shows it."""
    found: dict[object, dict[str, Entry]] = {}
    for entry in entries:
        for member in entry.members:
            for point in member.points:
                found.setdefault(member.key[:3], {}).setdefault(point.rule, entry)
    return found


def _row(test: TestReport, rules: Mapping[str, Entry]) -> str:
    use = test.usefulness
    filters = markup.filters(
        rule=rules,
        action=dict.fromkeys([*markup.actions(test), *(each.action for each in rules.values() if not each.first.test)]),
        cell=[markup.cell(test)],
        folder=[markup.folder(test.file)],
        topic=[markup.topic(test)],
    )
    notes = " (skipped)" * test.skipped + " (protected)" * test.protected
    links = "".join(markup.link("at", markup.address(entry.key), rule) for rule, entry in rules.items())
    score = f"{use.score} of 25<small>{use.impact} &times; {use.probability}</small>" if use.known else markup.UNKNOWN
    risk = f"<small>{test.risk.severity_level} risk</small>" if use.known and is_risky(test.risk) else ""
    reasons = [summary.reason(test) if use.known else shown.scores(test)]
    reasons += [why_not_judged(test)] if test.gaps else []
    reasons += filter(None, [proof.of_test(test)])
    reasons += [judge.in_full(test.opinion)] if test.opinion else []
    return (
        f'<tr {filters}><td><span class="name">{text(test.full_name)}</span>'
        f'<small class="place">{text(f"{test.file}:{test.start_line}")}</small></td>'
        f'<td class="{test.action}">{outcome(test)}{notes}{links}</td><td>{score}{risk}</td>'
        f'<td class="quiet">{" ".join(map(prose, reasons))}</td></tr>\n'
    )


def _facts(result: Outcome) -> str:
    return "".join(
        f'<details class="facts" id="at={markup.address(title)}"{" open" * (len(lines) <= _MOST_UNFOLDED)}>'
        f"<summary>{title}{f' ({len(lines):,})' * (len(lines) > 1)}</summary>"
        f"<ul>{''.join(f'<li>{prose(line)}</li>' for line in lines)}</ul></details>"
        for title, lines in shown.facts(result).items()
    )
