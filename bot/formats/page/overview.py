"""What was audited, and the counts that a reader clicks to filter."""

from collections import Counter
from collections.abc import Sequence

from bot.formats import Outcome, shown
from bot.formats.page import markup
from bot.formats.page.markup import ADVICE, UNKNOWN, link, text
from bot.formats.proof import UNGUARDED
from handlers.entries import Entry
from handlers.text.phrases import NOT_JUDGED, count
from scoring.report import Action, Report, TestReport
from scoring.report.prose import say
from scoring.report.scores import KEEP_FROM, REVIEW_FROM, Decision, Usefulness
from scoring.usefulness.summary import compliance_score

_SHADES = {Decision.KEEP: "high", Decision.REVIEW: "middle", Decision.REMOVE: "low"}
_BANDS = {
    Decision.KEEP: f"{KEEP_FROM} and over",
    Decision.REVIEW: f"{REVIEW_FROM} to {KEEP_FROM - 1}",
    Decision.REMOVE: f"under {REVIEW_FROM}",
}
LEGEND = " ".join(f'<span class="{_SHADES[band]}">{scores}</span>' for band, scores in _BANDS.items())


def scope(outcome: Outcome, revision: str) -> str:
    paths = ", ".join(map(markup.code, outcome.scope.paths))
    if outcome.since:
        what = f"The tests {f'in {paths} ' * bool(paths)}changed since {text(outcome.since)}"
    else:
        what = f"The tests in {paths}" if paths else "Every test"
    tests = outcome.audited
    size = f"{count(len(tests), 'test')} in {count(len({test.file for test in tests}), 'file')}"
    return " &middot; ".join(
        filter(None, [text(revision.capitalize()), f"{what}: {size}", text(shown.selected(outcome))])
    )


def figures(report: Report, tests: Sequence[TestReport]) -> str:
    """Of the tests on the page, and the others that the change made easier to pass."""
    counts = Counter(action for test in tests for action in markup.actions(test))
    counted = {(test.file, test.full_name, test.ordinal) for test in tests if test.action is Action.REVIEW}
    counts[Action.REVIEW] += len({(each.file, each.full_name, each.ordinal) for each in report.changes} - counted)
    labels = {action.value: f"to {action}" for action in (Action.FIX, Action.DELETE, Action.REVIEW, Action.KEEP)}
    counts[UNGUARDED] = len(report.unguarded)
    rarer = {ADVICE: "of them with advice", NOT_JUDGED: NOT_JUDGED, UNGUARDED: UNGUARDED}
    labels |= {key: label for key, label in rarer.items() if counts[key]}
    links = [link("action", key, f"<b>{counts[key]:,}</b> {label}", f"figure {key}") for key, label in labels.items()]
    if unread := len(report.skipped):
        label = f"<b>{unread:,}</b> file{'s' * (unread > 1)} not analysed"
        links.append(link("at", markup.address(shown.NOT_ANALYSED), label, "figure delete"))
    return "".join(links)


def rules(entries: Sequence[Entry]) -> str:
    tests = {(point.rule, member.key[:3]) for entry in entries for member in entry.members for point in member.points}
    counts = Counter(rule for rule, _ in sorted(tests, key=str))
    items = [link("rule", rule, f"<span>{rule}</span> <b>{number:,}</b>") for rule, number in counts.most_common()]
    return "".join(items) or '<p class="quiet">No rule has a finding.</p>'


def folders(tests: Sequence[TestReport], entries: Sequence[Entry]) -> str:
    sizes = Counter(markup.folder(test.file) for test in tests)
    members = {member.key[:3]: member.file for entry in entries for member in entry.members}
    flagged = Counter(map(markup.folder, members.values()))
    return "".join(
        link("folder", name, _folder(name, flagged[name], sizes[name]))
        for name in sorted({*sizes, *flagged}, key=lambda name: (-flagged[name], name))
    )


def _folder(name: str, flagged: int, size: int) -> str:
    out_of = f" <small>of {size:,}</small>" if size >= flagged else ""
    return f"<span>{text(name).replace('/', '/<wbr>')}</span> <b>{flagged:,}</b>{out_of}"


def squares(tests: Sequence[TestReport]) -> str:
    totals = Counter(map(markup.cell, tests))
    flagged = Counter(markup.cell(test) for test in tests if test.action is not Action.KEEP)

    def square(impact: int, probability: int) -> str:
        key, shade = f"{impact}-{probability}", _SHADES[Usefulness(impact, probability, say(""), say("")).decision]
        label = f"Impact {impact}, probability {probability}: {count(totals[key], 'test')}, {flagged[key]} flagged"
        badge = f"<small>{flagged[key]}</small>" if flagged[key] else ""
        content = f'<a href="#cell={key}" aria-label="{label}">{totals[key]}{badge}</a>' if totals[key] else ""
        return f'<td class="{shade}">{content}</td>'

    return "".join(
        f'<tr><th scope="row">{impact}</th>{"".join(square(impact, chance) for chance in range(1, 6))}</tr>'
        for impact in range(5, 0, -1)
    )


def unknown(tests: Sequence[TestReport]) -> str:
    number = sum(not test.usefulness.known for test in tests)
    return link("cell", UNKNOWN, f"<span>{UNKNOWN}</span> <b>{number:,}</b>") if number else ""


def bands(tests: Sequence[TestReport]) -> str:
    counts, score = (
        Counter(test.usefulness.decision for test in tests if test.usefulness.known),
        compliance_score(tests),
    )
    items = "".join(f"<li>{band}, {scores}: {count(counts[band], 'test')}</li>" for band, scores in _BANDS.items())
    return (
        f"<ul>{items}</ul><p>The compliance score is 10, less one for each tenth of the tests in the lowest band. "
        f"Here {'no test has a score' if score is None else f'it is <b>{score} of 10</b>'}. "
        "A test whose code under test was not found is unknown, and is left out.</p>"
    )
