"""`--format verdicts`: an entry for people on each test, then one block for programs."""

import json

from bot.formats import Outcome, proof, shown
from bot.formats.plain import json_without_log_commands, without_log_commands
from handlers.entries import Entry
from handlers.text import judge
from handlers.text.escape import code, plain, prose
from handlers.text.phrases import why_not_judged
from scoring.report import Axis, TestReport, Verdict
from scoring.worthiness.catalog import RULES

_NAME_LIMIT = 1000


def render(outcome: Outcome) -> str:
    report = outcome.report
    entries = [_change(entry) for entry in shown.on_the_change(outcome, in_full=True)]
    entries += [
        f"- file: {code(each.file, _NAME_LIMIT)}: {each.extent} {each.headline} ({each.rule})."
        for each in shown.on_tests(outcome)
        if each.extent
    ]
    entries += [_entry(test) for test in report.tests]
    entries += [f"- not analysed: {code(file.file)}: {plain(file.reason)}" for file in report.skipped]
    entries += [f"- second judge: {prose(said)}"] if (said := judge.overview(outcome.whole or report)) else []
    notes = shown.notes(outcome)
    entries += [
        f"- {key.lower()}: {prose(note)}"
        for key in (shown.BARE, proof.TITLE, shown.BASELINE)
        for note in notes.get(key, ())
    ]
    rows = json_without_log_commands(json.dumps([_row(test) for test in report.tests]))
    # So that no title can close the block, or pass for its start.
    rows = rows.replace("`", "\\u0060").replace("verdicts_json", "verdicts\\u005fjson")
    readable = "".join(f"{entry}\n\n" for entry in entries).replace("verdicts_json:", "verdicts_json :")
    return without_log_commands(readable) + f"```\nverdicts_json: {rows}\n```\n"


def _change(entry: Entry) -> str:
    first = entry.first
    lines = [
        f"- change: {entry.rule} ({code(f'{entry.file}:{entry.line}', _NAME_LIMIT)}, {entry.side})",
        *(f"affects: {code(member.full_name, _NAME_LIMIT)}" for member in entry.members if member.full_name),
        *(
            f"{when}: {code(text, _NAME_LIMIT)}"
            for when, text in (("before", first.before), ("after", first.after))
            if text
        ),
        f"rationale: {prose(first.points[0].reason)}",
    ]
    return "\n  - ".join(lines)


def _entry(test: TestReport) -> str:
    lines = [
        f"- test: {code(test.full_name, _NAME_LIMIT)} ({code(f'{test.file}:{test.start_line}', _NAME_LIMIT)})",
        f"verdict: {test.verdict}" + " (the test is skipped)" * test.skipped,
        *(f"{axis}: {_axis(test, axis)}" for axis in Axis),
    ]
    for finding in test.findings:
        lines.append(f"strength: {finding.strength}")
        lines.append(f"artifact: {code(str(finding.evidence), _NAME_LIMIT)}")
        lines += [f"cites: {code(str(citation), _NAME_LIMIT)}" for citation in finding.citations]
        lines.append(f"rationale: {prose(finding.rationale)}")
    if not test.findings:
        lines.append(f"rationale: {prose(why_not_judged(test)) if test.gaps else 'No rule found a fault.'}")
    if tried := proof.of_test(test):
        lines.append(f"proof: {prose(tried)}")
    if test.opinion:
        lines.append(f"second judge: {prose(judge.in_full(test.opinion))}")
    return "\n  - ".join(lines)


def _axis(test: TestReport, axis: Axis) -> str:
    failed = dict.fromkeys(finding.rule for finding in test.findings if RULES[finding.rule].axis is axis)
    return f"fail ({', '.join(failed)})" if failed else "pass"


def _row(test: TestReport) -> dict[str, str]:
    row = {"file": test.file, "fullName": test.full_name, "verdict": test.verdict}
    return row if test.verdict is Verdict.KEEP else row | {"artifact": str(test.findings[0].evidence)}
