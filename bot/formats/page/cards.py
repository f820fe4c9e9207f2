"""A finding, beside its code."""

import textwrap
from collections.abc import Callable, Sequence

from bot.formats import shown
from bot.formats.page import markup
from bot.formats.page.markup import prose, text
from handlers.entries import Entry, Member
from handlers.text.phrases import count
from scoring.report import Action
from scoring.report.changes import Side

LinesOf = Callable[[str], Sequence[str]]

_MOST_LINES = 24
_LINE_LIMIT = 300
_SIGN_TAGS = {"-": "del", "+": "ins"}


def card(entry: Entry, lines_of: LinesOf) -> str:
    first, address = entry.first, markup.address(entry.key)
    tests = [member.test for member in entry.members if member.test]
    filters = markup.filters(
        rule=entry.rules,
        action=markup.actions(first.test) if first.test else [entry.action if first.full_name else entry.rule],
        cell=map(markup.cell, tests),
        folder=(markup.folder(member.file) for member in entry.members),
        topic=map(markup.topic, tests),
        tests=(markup.address(member.key[:3]) for member in entry.members if member.full_name),
    )
    reasons = [
        f"<p>{'' if point is first.points[0] else f'Also {markup.rule_link(point.rule)}: '}{prose(point.reason)}</p>"
        for point in first.points
    ]
    scores = f'<p class="quiet">{prose(shown.scores(first.test))}</p>' if first.test and not entry.extent else ""
    where = f"{entry.file}:{entry.line}" + " (before the change)" * (entry.side is Side.BASE)
    return (
        f'<article id="at={address}" class="{entry.action}" {filters}><div>'
        f"<h3>{markup.link('at', address, text(entry.headline))} {markup.rule_link(entry.rule)}</h3>"
        + (f"<p><b>{entry.extent}</b> The first:</p>" if entry.extent else "")
        + f'<p class="name">{text(first.full_name)}</p>{"".join(reasons)}{scores}{_companions(entry)}</div>'
        f'<div class="code"><p class="place">{text(where)}</p>{_code(first, lines_of)}{_ready(entry, lines_of)}</div>'
        "</article>\n"
    )


def _companions(entry: Entry) -> str:
    items = [
        f'<li><span class="name">{text(other.full_name)}</span> '
        f'<small class="place">{text(f"{other.file}:{other.line}")}</small></li>'
        for other in entry.members[1:]
    ]
    heading = f"The same holds for {count(len(items), 'more test')}"
    return f"<details><summary>{heading}</summary><ul>{''.join(items)}</ul></details>" if items else ""


def _code(member: Member, lines_of: LinesOf) -> str:
    test = member.test
    if test is None:
        return _diff(shown.diff(member))
    lines, evidence = lines_of(test.file), dict.fromkeys(each for point in member.points for each in point.evidence)
    start = max(test.start_line, min(member.line - _MOST_LINES // 2, test.end_line - _MOST_LINES + 1))
    numbers = range(start, min(test.end_line, start + _MOST_LINES - 1, len(lines)) + 1)
    marked = {member.line, *(each.line for each in evidence if each.file == test.file)}
    code = textwrap.dedent("\n".join(lines[number - 1] for number in numbers)).split("\n")
    body = "".join(_line("mark" if at in marked else "span", at, line) for at, line in zip(numbers, code, strict=False))
    return f"<pre>{body}</pre>" + "".join(
        f"<p>{text(each.file)}</p><pre>{_line('mark', each.line, each.quote)}</pre>"
        for each in evidence
        if each.file != test.file or each.line not in numbers
    )


def _ready(entry: Entry, lines_of: LinesOf) -> str:
    edit = entry.first.edit
    if edit is None or entry.action is Action.REVIEW or (entry.is_advice and entry.action is Action.DELETE):
        return ""
    if entry.action is Action.DELETE:
        what = "them" if entry.extent else f"lines {edit.start_line} to {edit.end_line}"
        return f'<p class="ready">Ready: <code>testworth fix --interactive</code> offers to delete {what}.</p>'
    old = lines_of(entry.file)[edit.start_line - 1 : edit.end_line]
    lines = [*(("-", line) for line in old), *(("+", line) for line in edit.lines)]
    return f'<p class="ready">Ready: <code>testworth fix</code> makes this edit.</p>{_diff(lines)}'


def _diff(lines: Sequence[tuple[str, str]]) -> str:
    return f"<pre>{''.join(_line(_SIGN_TAGS[sign], sign, line) for sign, line in lines)}</pre>"


def _line(tag: str, label: object, line: str) -> str:
    return f'<{tag} data-line="{label}">{text(line[:_LINE_LIMIT])}</{tag}>'
