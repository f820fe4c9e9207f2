"""The findings that a team has accepted for now, so that only new ones fail a build."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from bot.formats import BaselineTally, Outcome
from bot.local.git import RepositoryError
from bot.local.narrowing import Mark, marks, of_rules, only
from bot.local.writing import replace_files
from scoring.report.changes import CHANGE_RULES

FORMAT = 1


def read_baseline(file: Path, *, may_be_new: bool = False) -> list[Mark]:
    try:
        content = file.read_bytes()
    except OSError as error:
        if may_be_new and isinstance(error, FileNotFoundError) and file.parent.is_dir():
            return []
        raise RepositoryError(f"the baseline {file} cannot be opened: {error.strerror}") from None
    if may_be_new and not content.strip():
        return []
    try:
        return _parse(json.loads(content))
    except (ValueError, RecursionError) as error:
        raise RepositoryError(f"{file} is not a baseline that this testworth reads: {error}") from None


def _parse(document: object) -> list[Mark]:
    match document:
        case {"format": int(version)} if version > FORMAT:
            raise ValueError(f"its format is {version}, from a later release")
        case {"format": 1, "findings": list(entries)}:
            return [_entry(number, entry) for number, entry in enumerate(entries, 1)]
    raise ValueError('it needs "format" and a list of "findings"')


def _entry(number: int, entry: object) -> Mark:
    match entry:
        case {"file": str(file), "test": str(test), "rule": str(rule), **rest}:
            return Mark(file, test, rule, str(rest.get("signal", "")))
    raise ValueError(f'entry {number} needs "file", "test" and "rule"')


def write_baseline(file: Path, outcome: Outcome, earlier: Sequence[Mark]) -> list[Mark]:
    """Earlier entries stay where this audit did not look."""
    was_audited = _audited(outcome)
    entries = sorted([*marks(outcome), *(mark for mark in _followed(earlier, outcome) if not was_audited(mark))])
    lines = ",".join(f"\n    {json.dumps(mark._asdict(), ensure_ascii=False)}" for mark in entries)
    text = f'{{\n  "format": {FORMAT},\n  "findings": [{lines}\n  ]\n}}\n'
    replace_files({file.resolve(): text.encode(errors="backslashreplace")})
    return entries


def as_requested(outcome: Outcome, known: Sequence[Mark] | None, rules: tuple[str, ...]) -> Outcome:
    """The baseline comes first, so that what a rule hides is not taken for gone."""
    outcome = outcome if known is None else _without_known(outcome, known)
    return of_rules(outcome, rules) if rules else outcome


def _without_known(outcome: Outcome, entries: Sequence[Mark]) -> Outcome:
    """A test that has more findings of a rule than the baseline holds shows them all, since any may be the new one."""
    entries, was_audited = _followed(entries, outcome), _audited(outcome)
    accepted, found = Counter(map(_identity, entries)), Counter(map(_identity, marks(outcome)))
    known = {key for key, number in found.items() if number <= accepted[key]}
    gone = Counter(map(_identity, filter(was_audited, entries))) - found
    narrowed = only(outcome, lambda mark: _identity(mark) not in known, sound_tests=True)
    return replace(narrowed, baseline=BaselineTally(sum(found[key] for key in known), gone.total()))


def _identity(mark: Mark) -> Mark:
    """Editing a test leaves its old finding old. Weakening it once more is new."""
    return mark if mark.rule in CHANGE_RULES else mark._replace(signal="")


def _followed(entries: Sequence[Mark], outcome: Outcome) -> list[Mark]:
    """An entry goes with its test's code to another file or suite, once the test has left its old place."""
    was_audited, present = _audited(outcome), {(test.file, test.full_name) for test in outcome.audited}
    listed = set(map(_identity, entries))
    arrivals: dict[tuple[str, str], list[Mark]] = {}
    for mark in marks(outcome):
        if _identity(mark) not in listed:
            arrivals.setdefault((mark.rule, mark.signal), []).append(mark)

    def follow(mark: Mark) -> Mark:
        has_left = mark.file not in outcome.snapshot.paths or (was_audited(mark) and mark[:2] not in present)
        places = arrivals.get((mark.rule, mark.signal))
        return places.pop(0) if has_left and places else mark

    return list(map(follow, entries))


def _audited(outcome: Outcome) -> Callable[[Mark], bool]:
    report, paths = outcome.report, outcome.scope.paths
    unread = {file.file for file in report.skipped}
    if outcome.since:
        named = {(test.file, test.full_name) for test in report.tests}
        named |= {(test.file, test.full_name) for test in report.removed}
        return lambda mark: mark[:2] in named
    folders = tuple(path for path in paths if path.endswith("/")) if paths else ""
    return lambda mark: mark.file not in unread and (mark.file in paths or mark.file.startswith(folders))
