"""`--format github`: workflow commands, which GitHub Actions shows as annotations."""

from bot.formats import Outcome, shown
from bot.formats.plain import visible, without_log_commands
from handlers.entries import Entry
from handlers.proposals import COVERED, LOW_SCORE
from handlers.text.phrases import advice, count
from scoring.report.changes import Side


def render(outcome: Outcome) -> str:
    entries = shown.findings(outcome, in_full=False)  # ranked; GitHub shows only a step's first ten of each level
    lines = [_annotation(entry) for entry in entries]
    lines += [
        _command("notice", [file.reason], file=file.file, title="Not analysed") for file in outcome.report.skipped
    ]
    lines += [
        _command("notice", [str(note)], title=title) for title, notes in shown.notes(outcome).items() for note in notes
    ]
    advised = f", {advice(len(pieces))}" if (pieces := shown.advice(outcome)) else ""
    audited = count(len(outcome.audited), "test")
    lines.append(f"testworth: {audited} audited, {count(len(entries), 'finding')}{advised}.")
    lines += [f"testworth: {shown.unguarded(outcome)}"] if outcome.report.proof_run else []
    return "\n".join(lines) + "\n"


def _annotation(entry: Entry) -> str:
    first, *others = entry.members
    message = [first.full_name, *(str(point.reason) for point in first.points)]
    message += [str(evidence) for point in first.points for evidence in point.evidence]
    message += [f"{sign} {line}" for sign, line in shown.diff(first)]
    if others:
        message.append(entry.extent or f"The same cause affects {count(len(others), 'more test')}.")
    level = "notice" if entry.rule in (COVERED, LOW_SCORE) else "warning"
    line = {"line": str(entry.line)} if entry.side is Side.HEAD else {}
    title = f"{entry.headline} ({entry.rule})"
    return _command(level, [each for each in message if each], file=entry.file, **line, title=title)


def _command(level: str, message: list[str], **properties: str) -> str:
    settings = ",".join(
        f"{name}={_escape(value).replace(':', '%3A').replace(',', '%2C')}" for name, value in properties.items()
    )
    return f"::{level} {settings}::" + "%0A".join(map(_escape, message))


def _escape(text: str) -> str:
    return without_log_commands(visible(text)).replace("%", "%25")
