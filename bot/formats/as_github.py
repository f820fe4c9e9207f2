"""`--format github`: workflow commands, which GitHub Actions shows as annotations."""

from bot.formats import Outcome
from bot.formats.plain import visible, without_log_commands
from handlers.proposals import Proposal, advice_of, group, proposals_of
from handlers.text import judge
from handlers.text.phrases import NOTICES, advice, count, headline, reason
from scoring.report import Action
from scoring.report.gaps import notices


def render(outcome: Outcome) -> str:
    report = outcome.report
    # Ranked, since GitHub shows only the first ten annotations of each level from a step.
    groups = group(proposals_of(report, outcome.config))
    lines = [_annotation(members) for members in groups]
    lines += [_command("notice", [file.reason], file=file.file, title="Not analysed") for file in report.skipped]
    lines += [_command("notice", [str(notice)], title=NOTICES) for notice in notices(report.tests)]
    lines += [_command("notice", [str(line)], title=judge.TITLE) for line in judge.notes(report)]
    advised = f", {advice(len(pieces))}" if (pieces := advice_of(report, outcome.config)) else ""
    lines.append(f"testworth: {count(len(report.tests), 'test')} audited, {count(len(groups), 'finding')}{advised}.")
    return "\n".join(lines) + "\n"


def _annotation(proposals: tuple[Proposal, ...]) -> str:
    first, *others = proposals
    message = [first.test.full_name, *([str(each.rationale) for each in first.findings] or [str(reason(first))])]
    message += [str(evidence) for each in first.findings for evidence in (each.evidence, *each.citations)]
    if others:
        message.append(f"The same cause affects {count(len(others), 'more test')}.")
    level = "notice" if first.test.action is Action.REVIEW else "warning"
    title = f"{headline(first.test.action, first.rule)} ({first.rule})"
    return _command(level, message, file=first.test.file, line=str(first.line), title=title)


def _command(level: str, message: list[str], **properties: str) -> str:
    settings = ",".join(
        f"{name}={_escape(value).replace(':', '%3A').replace(',', '%2C')}" for name, value in properties.items()
    )
    return f"::{level} {settings}::" + "%0A".join(map(_escape, message))


def _escape(text: str) -> str:
    return without_log_commands(visible(text)).replace("%", "%25")
