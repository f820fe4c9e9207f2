"""`--format text`: what needs attention, for a person at a terminal."""

import shutil
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

import typer

from bot.formats import Outcome
from bot.formats.plain import inert
from handlers.proposals import Proposal, advice_of, group, proposals_of
from handlers.text import judge
from handlers.text.phrases import ABOUT_ADVICE, NOTICES, advice, count, headline, reason, tally
from scoring.report import Action, Evidence, Report
from scoring.report.gaps import notices

_COLOURS: dict[str, str] = {Action.KEEP: "green", Action.FIX: "yellow", Action.DELETE: "red", Action.REVIEW: "cyan"}
_QUOTE_LIMIT = 200
_MOST_COMPANIONS = 5
_MOST_ADVICE = 10


@dataclass(frozen=True, slots=True)
class Pen:
    """All text passes through here, so none reaches the terminal unescaped."""

    colour: bool

    def __call__(self, text: str, fg: str | None = None, *, bold: bool = False, dim: bool = False) -> str:
        styled = self.colour and (fg or bold or dim)
        return typer.style(inert(text), fg=fg, bold=bold or None, dim=dim or None) if styled else inert(text)

    def paragraph(self, text: str, *, dim: bool = False) -> list[str]:
        width = min(shutil.get_terminal_size((120, 0)).columns, 120) - 2
        lines = textwrap.wrap(inert(text), max(width, 40), break_long_words=False, break_on_hyphens=False)
        return [f"  {self(line, dim=dim)}" for line in lines]


def render(outcome: Outcome, *, colour: bool = False) -> str:
    pen = Pen(colour)
    proposals = sorted(proposals_of(outcome.report, outcome.config), key=lambda each: (each.test.file, each.line))
    blocks = [finding_block(members, pen) for members in group(proposals)]
    return (
        "\n\n".join(
            [
                *blocks,
                *_advice(advice_of(outcome.report, outcome.config), pen),
                *facts(outcome.report, pen),
                _totals(outcome, pen),
            ]
        )
        + "\n"
    )


def finding_block(proposals: Sequence[Proposal], pen: Pen) -> str:
    """The proposals that share one comment."""
    first, *others = proposals
    test, use = first.test, first.test.usefulness
    lines = [
        f"{pen(f'{test.file}:{first.line}', bold=True)}  {pen(test.full_name)}",
        f"  {pen(headline(test.action, first.rule), _COLOURS[test.action], bold=True)}  {pen(first.rule, dim=True)}",
    ]
    for finding in first.findings:
        if finding is not first.findings[0]:
            lines.append(f"  {pen('Also', _COLOURS[test.action])}  {pen(finding.rule, dim=True)}")
        lines += [_quote(evidence, test.file, pen) for evidence in (finding.evidence, *finding.citations)]
        lines += pen.paragraph(str(finding.rationale))
    if not first.findings:
        lines += pen.paragraph(str(reason(first)))
    scores = f"Usefulness {use.score}, {use.decision} (impact {use.impact}, probability {use.probability})"
    lines += pen.paragraph(f"{scores}; risk {test.risk.severity_level}", dim=True)
    for other in others[:_MOST_COMPANIONS]:
        lines.append(
            f"  {pen('Same cause:', dim=True)} {pen(f'{other.test.file}:{other.line}  {other.test.full_name}')}"
        )
    if others[_MOST_COMPANIONS:]:
        lines.append(f"  {pen(f'and {len(others) - _MOST_COMPANIONS} more', dim=True)}")
    return "\n".join(lines)


def _advice(pieces: Sequence[Proposal], pen: Pen) -> list[str]:
    lines = [pen(advice(len(pieces)), bold=True), *pen.paragraph(ABOUT_ADVICE, dim=True)]
    for each in pieces[:_MOST_ADVICE]:
        lines.append(f"  {pen(f'{each.test.file}:{each.line}  {each.test.full_name}')}  {pen(each.rule, dim=True)}")
    if pieces[_MOST_ADVICE:]:
        lines.append(f"  {pen(f'and {len(pieces) - _MOST_ADVICE} more; --format html shows all', dim=True)}")
    return ["\n".join(lines)] if pieces else []


def _quote(evidence: Evidence, test_file: str, pen: Pen) -> str:
    place = f"{evidence.line:>4}" if evidence.file == test_file else f"{evidence.file}:{evidence.line}"
    quote = evidence.quote.strip()
    return f"  {pen(f'{place} |', dim=True)} {pen(quote[:_QUOTE_LIMIT] + '...' * (len(quote) > _QUOTE_LIMIT))}"


def facts(report: Report, pen: Pen) -> list[str]:
    sections = {
        "Tests removed": [f"{test.file}  {test.full_name}" for test in report.removed],
        "Tests newly skipped": [f"{test.file}:{test.line}  {test.full_name}" for test in report.newly_skipped],
        "Rules newly silenced": [
            f"{test.file}:{silence.line}  {silence.rule}: {silence.reason or 'no reason given'}"
            for test, silence in report.new_silences
        ],
        "Files not analysed": [f"{file.file}: {file.reason}" for file in report.skipped],
        NOTICES: [str(notice) for notice in notices(report.tests)],
        judge.TITLE: [str(line) for line in judge.notes(report)],
    }
    return [
        "\n".join([pen(title, bold=True), *(f"  {pen(line)}" for line in lines)])
        for title, lines in sections.items()
        if lines
    ]


def _totals(outcome: Outcome, pen: Pen) -> str:
    tests = outcome.report.tests
    if not tests and outcome.since:
        return pen(f"No tests added or changed since {outcome.since}. To audit every test, add --all.")
    if not tests:
        return "No tests found. Name a test file, or list its pattern under tests.include in .github/testworth.yml."
    counts = ", ".join(pen(phrase, _COLOURS.get(each)) for each, phrase in tally(tests).items())
    scope = f" changed since {outcome.since}" if outcome.since else ""
    files = count(len({test.file for test in tests}), "file")
    return pen(f"{count(len(tests), 'test')} in {files}{scope}: ", bold=True) + counts + "."
