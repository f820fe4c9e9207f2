"""What the formats show, before each gives it its own markup."""

import shlex
import textwrap
from collections.abc import Sequence

from bot.formats import Outcome, proof
from handlers import entries
from handlers.entries import Entry, Member
from handlers.proposals import advice_of, proposals_of
from handlers.text import judge
from handlers.text.phrases import NOTICES, count, is_risky, usefulness
from scoring.report import Report, TestName, TestReport
from scoring.report.gaps import notices
from scoring.report.proof import for_review
from scoring.report.prose import Prose, join, say

NOT_ANALYSED = "Files not analysed"
BARE = "Left bare"
BASELINE = "Baseline"


def on_the_change(outcome: Outcome, *, in_full: bool = False) -> list[Entry]:
    lines = outcome.report.unguarded
    return entries.of_changes(outcome.report.changes) + proof.entries(lines if in_full else for_review(lines))


def on_tests(outcome: Outcome) -> list[Entry]:
    return entries.of_proposals(proposals_of(outcome.report, outcome.config), outcome.audited)


def findings(outcome: Outcome, *, in_full: bool = True) -> list[Entry]:
    """The most important first."""
    return on_the_change(outcome, in_full=in_full) + on_tests(outcome)


def advice(outcome: Outcome) -> list[Entry]:
    return entries.of_proposals(advice_of(outcome.report, outcome.config), outcome.audited)


def diff(member: Member) -> list[tuple[str, str]]:
    """Each line of the code before and after, with its sign."""
    sides = (("-", member.before), ("+", member.after))
    return [(sign, line) for sign, text in sides if text for line in textwrap.dedent(text).split("\n")]


def unguarded(outcome: Outcome) -> str:
    """Their count, for the formats that show only the first."""
    lines = outcome.report.unguarded
    number, minor = len(lines), sum(line.minor for line in lines)
    rest = f" {minor} {'is' if minor == 1 else 'are'} minor." * bool(minor)
    if (shown := len(for_review(lines))) < number:
        rest += f" The {shown} riskiest are shown;" if shown < number - minor else " Minor ones are not shown;"
        rest += " --format html or json has all."
    return f"{count(number, 'unguarded place') if number else 'Nothing unguarded'} in the code that was tried.{rest}"


def selected(outcome: Outcome) -> str:
    """Where options hid some findings, a sentence on how many tests are left."""
    if not outcome.scope.rules and outcome.baseline is None:
        return ""
    flagged = count(sum(not test.is_unquestioned for test in outcome.report.tests), "test")
    rules = f" under {', '.join(outcome.scope.rules)}" if outcome.scope.rules else ""
    return f"Shown: {flagged} with a {'new ' * bool(outcome.baseline)}finding{rules}."


def command(outcome: Outcome, name: str, *options: str) -> str:
    """Another command, on the same tests."""
    return shlex.join(["testworth", name, *outcome.scope.options, *options])


def scores(test: TestReport) -> Prose:
    """With no band, since REMOVE beside a test to keep or fix reads as an order."""
    use = test.usefulness
    score = say(f"Usefulness {usefulness(test)}{'' if use.known else ': the code under test was not found'}.")
    if not (use.known and is_risky(test.risk)):
        return score
    return join([say(f"{test.risk.severity_level} risk: "), use.impact_reason, say(". "), score], "")


def facts(outcome: Outcome) -> dict[str, list[Prose]]:
    """Lists by their titles, without the empty ones."""
    report, whole = outcome.report, outcome.whole or outcome.report
    sections = {
        "Tests removed": _unless_questioned(report.removed, whole),
        "Tests newly skipped": _unless_questioned(report.newly_skipped, whole),
        "Rules newly silenced": [
            Prose("{} for {} at {}: {}", (each.rule, test.full_name, f"{test.file}:{each.line}", each.reason))
            if each.reason
            else Prose("{} for {} at {}: no reason given", (each.rule, test.full_name, f"{test.file}:{each.line}"))
            for test, each in report.new_silences
        ],
        NOT_ANALYSED: [join([Prose("{}:", (file.file,)), _ours(file.reason)]) for file in report.skipped],
    }
    return {title: lines for title, lines in sections.items() if lines} | notes(outcome)


def notes(outcome: Outcome) -> dict[str, list[Prose]]:
    """The facts that are about no one test or file."""
    sections = {
        BARE: [entries.left_bare(outcome.report.bare)] if outcome.report.bare else [],
        proof.TITLE: proof.notes(outcome.report),
        NOTICES: notices(outcome.audited),
        judge.TITLE: judge.notes(outcome.whole or outcome.report),
        BASELINE: baseline(outcome),
    }
    return {title: lines for title, lines in sections.items() if lines}


def baseline(outcome: Outcome) -> list[Prose]:
    if outcome.baseline is None:
        return []
    known, gone = outcome.baseline.known, outcome.baseline.gone
    text = f"{count(known, 'known finding')} left out, and {gone} gone since the baseline was written."
    return [say(text + " Write it again with --write-baseline to drop those." * bool(gone))]


def _unless_questioned(tests: Sequence[TestName], report: Report) -> list[Prose]:
    questioned = {(finding.file, finding.full_name) for finding in report.changes}
    return [
        Prose("{} in {}", (test.full_name, test.file))
        for test in tests
        if (test.file, test.full_name) not in questioned
    ]


def _ours(reason: str) -> Prose:
    return Prose(reason.replace("{}", "{ }"))
