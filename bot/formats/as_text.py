"""`--format text`: what needs attention, for a person at a terminal."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import typer

from bot.formats import Outcome, proof, shown
from bot.formats.plain import inert
from bot.local.snapshots import WorkingTree
from handlers.entries import Entry
from handlers.text.phrases import ABOUT_ADVICE, advice, count, tally
from scoring.report import Action, Evidence
from scoring.report.changes import Side

_COLOURS: dict[str, str] = {Action.KEEP: "green", Action.FIX: "yellow", Action.DELETE: "red", Action.REVIEW: "cyan"}
SIGN_COLOURS = {"-": "red", "+": "green"}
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
    pen, proposed, advised = Pen(colour), shown.on_tests(outcome), shown.advice(outcome)
    # Someone who asks for a rule wants its advice in full.
    in_full = sorted(proposed + advised if outcome.scope.rules else proposed, key=lambda each: (each.file, each.line))
    blocks = [
        *(entry_block(entry, pen) for entry in shown.on_the_change(outcome) + in_full),
        *([] if outcome.scope.rules else _advice(advised, pen)),
        *facts(outcome, pen),
        *(_ready(proposed, outcome, pen) if isinstance(outcome.snapshot, WorkingTree) else []),
        "\n".join([*_tests(outcome, pen), *_change(outcome, pen)]),
    ]
    return "\n\n".join(blocks) + "\n"


def entry_block(entry: Entry, pen: Pen) -> str:
    (first, *others), tone = entry.members, _COLOURS[entry.action]
    where = f"{entry.file}:{entry.line}" + " (before the change)" * (entry.side is Side.BASE)
    rule = entry.rule + " (advice)" * entry.is_advice
    lines = [
        f"{pen(where, bold=True)}  {pen(entry.subject)}".rstrip(),
        f"  {pen(entry.headline, tone, bold=True)}  {pen(rule, dim=True)}",
        *(pen.paragraph(f"{entry.extent} The first is {first.full_name}:") if entry.extent else []),
        *(f"  {pen(f'{sign} {_cut(line)}', SIGN_COLOURS[sign])}" for sign, line in shown.diff(first)),
    ]
    for point in first.points:
        if point is not first.points[0]:
            lines.append(f"  {pen('Also', tone)}  {pen(point.rule, dim=True)}")
        lines += [_quote(evidence, entry.file, pen) for evidence in point.evidence]
        lines += pen.paragraph(str(point.reason))
    if first.test and (tried := proof.of_test(first.test)):
        lines += pen.paragraph(str(tried))
    if entry.extent:
        return "\n".join(
            [*lines, *pen.paragraph(f"Also on lines {', '.join(str(each.line) for each in others)}.", dim=True)]
        )
    lines += pen.paragraph(str(shown.scores(first.test)), dim=True) if first.test else []
    for other in others[:_MOST_COMPANIONS]:
        lines.append(f"  {pen('Same cause:', dim=True)} {pen(f'{other.file}:{other.line}  {other.full_name}')}")
    if others[_MOST_COMPANIONS:]:
        lines.append(f"  {pen(f'and {len(others) - _MOST_COMPANIONS} more', dim=True)}")
    return "\n".join(lines)


def _advice(pieces: Sequence[Entry], pen: Pen) -> list[str]:
    lines = [pen(advice(len(pieces)), bold=True), *pen.paragraph(ABOUT_ADVICE, dim=True)]
    for each in pieces[:_MOST_ADVICE]:
        lines.append(f"  {pen(f'{each.file}:{each.line}  {each.subject}')}  {pen(each.rule, dim=True)}")
    if pieces[_MOST_ADVICE:]:
        lines.append(f"  {pen(f'and {len(pieces) - _MOST_ADVICE} more; --rule ID shows those of a rule', dim=True)}")
    return ["\n".join(lines)] if pieces else []


def _quote(evidence: Evidence, test_file: str, pen: Pen) -> str:
    place = f"{evidence.line:>4}" if evidence.file == test_file else f"{evidence.file}:{evidence.line}"
    return f"  {pen(f'{place} |', dim=True)} {pen(_cut(evidence.quote.strip()))}"


def _cut(line: str) -> str:
    return line[:_QUOTE_LIMIT] + "..." * (len(line) > _QUOTE_LIMIT)


def facts(outcome: Outcome, pen: Pen) -> list[str]:
    return [
        "\n".join([pen(title, bold=True), *(f"  {pen(line.render(str, str))}" for line in lines)])
        for title, lines in shown.facts(outcome).items()
    ]


def _ready(entries: Sequence[Entry], outcome: Outcome, pen: Pen) -> list[str]:
    actions = [entry.action for entry in entries for member in entry.members if member.edit]
    lines = []
    if repairs := actions.count(Action.FIX):
        lines.append(f"To repair {count(repairs, 'test')}: {shown.command(outcome, 'fix')}")
    if deletions := actions.count(Action.DELETE):
        lines.append(f"To go through {count(deletions, 'deletion')}: {shown.command(outcome, 'fix', '--interactive')}")
    return ["\n".join(pen(line, dim=True) for line in lines)] if lines else []


def _tests(outcome: Outcome, pen: Pen) -> list[str]:
    tests = outcome.audited
    if not tests and (outcome.report.changes or outcome.report.proof_run):
        return []
    if not tests and outcome.since:
        return [pen(f"No tests added or changed since {outcome.since}. To audit every test, add --all.")]
    if not tests:
        return ["No tests found. Name a test file, or list its pattern under tests.include in .github/testworth.yml."]
    counts = ", ".join(pen(phrase, _COLOURS.get(each)) for each, phrase in tally(tests).items())
    scope = f" changed since {outcome.since}" if outcome.since else ""
    files = count(len({test.file for test in tests}), "file")
    total = pen(f"{count(len(tests), 'test')} in {files}{scope}: ", bold=True) + counts + "."
    return [total, pen(selected)] if (selected := shown.selected(outcome)) else [total]


def _change(outcome: Outcome, pen: Pen) -> Iterator[str]:
    if changes := outcome.report.changes:
        yield pen(f"The change makes the suite easier to pass: {count(len(changes), 'test')} to review.", "cyan")
    if outcome.report.proof_run:
        yield pen(shown.unguarded(outcome), bold=True)
