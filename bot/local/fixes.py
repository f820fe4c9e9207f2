"""Working out all that `fix` will do, in memory, before a file is touched."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from bot.formats import Outcome
from bot.isolation import audit_files_isolated, clean_isolated
from bot.local.git import RepositoryError
from bot.local.writing import replace_files
from scoring.cleanup import Order, repairs_of
from scoring.report import Action, Report, TestReport
from scoring.snapshot import Snapshot, Unreadable

MOST_ROUNDS = 6


class Edited:
    """A snapshot with some files changed, and some gone."""

    remote = False

    def __init__(self, original: Snapshot, contents: Mapping[str, bytes | None]) -> None:
        self._original, self._contents = original, dict(contents)
        self.paths = dict.fromkeys(path for path in original.paths if contents.get(path, b"") is not None).keys()

    def read(self, paths: Sequence[str]) -> Mapping[str, bytes | Unreadable]:
        edited = {path: content for path in paths if (content := self._contents.get(path)) is not None}
        return {**self._original.read([path for path in paths if path not in edited]), **edited}


@dataclass
class Fixes:
    before: dict[str, bytes] = field(default_factory=dict)
    after: dict[str, bytes | None] = field(default_factory=dict)  # None for a file that goes
    repaired: list[TestReport] = field(default_factory=list)
    deleted: list[TestReport] = field(default_factory=list)
    declined: dict[tuple[str, str, str], tuple[TestReport, str]] = field(default_factory=dict)
    left: list[TestReport] = field(default_factory=list)  # those that still have a proposal

    def write(self, root: Path, tree: Snapshot) -> None:
        for path, content in tree.read(list(self.before)).items():
            if content != self.before[path]:
                raise RepositoryError(
                    f"{path} was saved meanwhile, or has edits that are not staged, so no file was changed"
                )
        replace_files({root / path: content for path, content in self.after.items()})


def work_out(
    outcome: Outcome, narrow: Callable[[Outcome], Outcome], may_delete: Callable[[TestReport, Outcome], bool]
) -> Fixes:
    """A repair can show a test to be another's twin, so this goes on until an audit finds no more to do."""
    fixes, answers = Fixes(), dict[tuple[str, str, str], bool]()
    # Read before any question is asked, so that an edit which is saved meanwhile is noticed.
    flagged = outcome.snapshot.read(sorted({test.file for test in outcome.report.tests if test.findings}))
    tree = Edited(outcome.snapshot, {path: raw for path, raw in flagged.items() if isinstance(raw, bytes)})
    outcome = replace(outcome, snapshot=tree)
    in_scope = {(test.file, test.full_name) for test in outcome.report.tests}

    def goes(test: TestReport) -> bool:
        if _key(test) not in answers:
            answers[_key(test)] = may_delete(test, shown)
        return answers[_key(test)]

    for _ in range(MOST_ROUNDS):
        shown = narrow(outcome)
        orders = _orders([test for test in shown.report.tests if _key(test) not in fixes.declined], goes)
        touched = _carry_out(orders, outcome, fixes)
        if not touched:
            break
        outcome = _audit_again(replace(outcome, snapshot=Edited(tree, fixes.after)), touched, in_scope)
    fixes.left = [test for test in narrow(outcome).report.tests if test.action in (Action.FIX, Action.DELETE)]
    return fixes


def _key(test: TestReport) -> tuple[str, str, str]:
    return test.file, test.full_name, test.signal


def _orders(tests: Sequence[TestReport], goes: Callable[[TestReport], bool]) -> list[Order]:
    orders = []
    for path, group in groupby(tests, key=lambda test: test.file):
        own = list(group)
        repairs = tuple(test for test in own if test.action is Action.FIX and repairs_of(test))
        deletions = tuple(test for test in own if test.action is Action.DELETE and goes(test))
        orders += [Order(path, repairs, deletions)] if repairs or deletions else []
    return orders


def _carry_out(orders: Sequence[Order], outcome: Outcome, fixes: Fixes) -> list[Order]:
    touched = []
    for cleaned in clean_isolated(outcome.snapshot, orders, outcome.config) if orders else ():
        fixes.declined |= {_key(test): (test, reason) for test, reason in cleaned.declined}
        if cleaned.after != cleaned.before:
            fixes.before.setdefault(cleaned.done.path, cleaned.before)
            fixes.after[cleaned.done.path] = cleaned.after
            fixes.repaired += cleaned.done.repairs
            fixes.deleted += cleaned.done.deletions
            touched.append(cleaned.done)
    return touched


def _audit_again(outcome: Outcome, touched: Sequence[Order], in_scope: Collection[tuple[str, str]]) -> Outcome:
    """The files that changed, and those whose tests may now cite a repaired one."""
    beside = {order.path.rpartition("/")[0] for order in touched if order.repairs}
    stale = {order.path for order in touched} | {file for file, _ in in_scope if file.rpartition("/")[0] in beside}
    files = [path for path in stale if path in outcome.snapshot.paths]
    fresh = audit_files_isolated(outcome.snapshot, files, outcome.config, deadline_seconds=None)
    tests = [test for test in outcome.report.tests if test.file not in stale]
    tests += [test for test in fresh.tests if (test.file, test.full_name) in in_scope]
    return replace(outcome, report=Report(tuple(sorted(tests, key=lambda test: test.file))))
