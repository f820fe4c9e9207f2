"""The summary's lists of findings, in which one cause is one item."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from handlers.cases import Case, by_cause, entries_of
from handlers.entries import altered_code
from handlers.proposals import NEW_SILENCE
from handlers.text import phrases
from handlers.text.escape import code, prose
from handlers.text.layout import folded, paragraphs, size, table
from handlers.text.phrases import count, place
from scoring.report import Action, TestReport
from scoring.report.changes import ChangeFinding
from scoring.report.prose import Prose

IN_FULL = 20  # items shown with their reasons; the rest are folded
NAME_LIMIT = 120


@dataclass(frozen=True, slots=True)
class Item:
    """One finding, with any that share its cause. On a pull request it also has an id, a state and a link."""

    full_name: str
    where: str  # this, `details` and `state` are Markdown
    action: Action
    rule: str
    details: tuple[str, ...] = ()
    id: str = ""
    state: str = ""
    url: str = ""
    others: tuple["Item", ...] = ()
    extent: str = ""

    @staticmethod
    def of(case: Case) -> "Item":
        details = [prose(case.reason)]
        if isinstance(change := case.source, ChangeFinding):
            sides = (("Before", change.before), ("After", change.after))
            details += [f"{side}: {code(text, 200)}" for side, text in sides if text]
            details += map(prose, consequences(change))
        return Item(case.full_name, where(case), case.action, case.rule, tuple(details))

    @property
    def all(self) -> tuple["Item", ...]:
        return self, *self.others


def where(case: Case) -> str:
    return place(case.file, case.line) + " before this change" * case.is_gone


def consequences(change: ChangeFinding) -> list[Prose]:
    return [*filter(None, [change.now_passes]), *([altered_code(change)] if change.changed_code else [])]


def items(cases: Sequence[Case], audited: Sequence[TestReport], item_of: Callable[[Case], Item]) -> list[Item]:
    by_key: dict[object, Case] = {case.key: case for case in cases}
    rank, found = {case.key: index for index, case in enumerate(cases)}, {}
    groups = [([by_key[member.key] for member in entry.members], entry.extent) for entry in entries_of(cases, audited)]
    groups += [(list(alike), "") for alike in by_cause([case for case in cases if case.rule == NEW_SILENCE])]
    for members, extent in groups:
        first, *others = map(item_of, members)
        found[min(rank[member.key] for member in members)] = replace(first, others=tuple(others), extent=extent)
    return [found[index] for index in sorted(found)]


def listed(items: Sequence[Item], budget: int) -> str:
    """The first in full. Those that are not, and each test of a shared cause, stand in a folded table."""
    shown, room = list[str](), budget // 2
    for text in map(_in_full, items[:IN_FULL]):
        if (room := room - size(text) - 1) < 0:
            break
        shown.append(text)
    rest = [other for item in items[: len(shown)] for other in item.others]
    rest += [each for item in items[len(shown) :] for each in item.all]
    text = "\n".join(shown).strip()
    return paragraphs(text, in_brief(rest, count(len(rest), "more finding"), budget - size(text) - 200))


def in_brief(items: Sequence[Item], title: str, budget: int) -> str:
    if not items:
        return ""
    rows = list(map(_row, items))
    return folded(title, table(["Test", "Finding", "State", "ID"][: len(rows[0])], rows, budget))


def _row(item: Item) -> list[str]:
    test, finding = (
        f"{code(item.full_name, NAME_LIMIT)}<br>{item.where}",
        f"{item.action.capitalize()} · {code(item.rule)}",
    )
    return [test, finding, *_answer(item)]


def _in_full(item: Item) -> str:
    head = [f"**{phrases.headline(item.action, item.rule)}**", code(item.rule), *_answer(item)]
    same = f"The same holds for {count(len(item.others), 'more test')}." if item.others else ""
    lines = [
        " · ".join(head),
        f"{code(item.full_name, NAME_LIMIT)} at {f'[{item.where}]({item.url})' if item.url else item.where}",
        *item.details,
        item.extent or same,
    ]
    return f"- {'<br>'.join(filter(None, lines))}\n"


def _answer(item: Item) -> list[str]:
    return [item.state, code(item.id)] if item.id else []
