"""What a reader is shown of a report: one entry for each cause, whichever audit found it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from handlers.proposals import Proposal, group
from handlers.text import phrases
from scoring.report import Action, Edit, Evidence, TestReport
from scoring.report.changes import BareFunction, ChangeFinding, Side, by_comment
from scoring.report.prose import Prose, join, say
from scoring.report.scores import Risk

LEAST_FOR_A_FILE = 3  # tests; they must also be half of the file's
_MOST_NAMES = 5


class Point(NamedTuple):
    """One rule's case."""

    rule: str
    reason: Prose
    evidence: tuple[Evidence, ...] = ()


class Member(NamedTuple):
    """A test that an entry is about."""

    file: str
    full_name: str
    line: int
    key: tuple[str | int, ...]  # the same from run to run
    points: tuple[Point, ...]
    test: TestReport | None = None  # None in a finding on the change, and for an unguarded line
    edit: Edit | None = None
    before: str = ""
    after: str = ""


@dataclass(frozen=True, slots=True)
class Entry:
    """Its case is made on its first member."""

    rule: str
    action: Action
    headline: str
    file: str
    line: int
    members: tuple[Member, ...]
    risk: Risk | None = None
    side: Side = Side.HEAD
    is_advice: bool = False
    extent: str = ""  # where it is about a file, a sentence that says how many of its tests

    @property
    def first(self) -> Member:
        return self.members[0]

    @property
    def subject(self) -> str:
        return phrases.count(len(self.members), "test") if self.extent else self.first.full_name

    @property
    def key(self) -> tuple[str | int, ...]:
        return (self.file, self.rule, self.action) if self.extent else self.first.key

    @property
    def rules(self) -> list[str]:
        return list(dict.fromkeys(point.rule for member in self.members for point in member.points))


def of_proposals(proposals: Iterable[Proposal], audited: Sequence[TestReport]) -> list[Entry]:
    """In the proposals' order. `audited` also holds the sound tests."""
    sizes = Counter(test.file for test in audited if not test.skipped)
    entries = [of_comment(members) for members in group(proposals)]
    alike: dict[object, list[Entry]] = {}
    for entry in entries:
        alike.setdefault(_kind(entry), []).append(entry)
    shown = []
    for entry in entries:
        same = alike[_kind(entry)]
        if len(same) < max(LEAST_FOR_A_FILE, sizes[entry.file] / 2):
            shown.append(entry)
        elif entry is same[0]:
            shown.append(_of_file(same, sizes[entry.file]))
    return shown


def _kind(entry: Entry) -> object:
    """Only one test's first proposal under a rule joins its file's entry; a shared cause is an entry already."""
    is_single = len(entry.members) == 1 and entry.first.key[-1] == 0
    return (entry.file, entry.rule, entry.action, entry.is_advice) if is_single else entry.key


def of_comment(proposals: Sequence[Proposal]) -> Entry:
    first = proposals[0]
    return Entry(
        first.rule,
        first.action,
        phrases.headline(first.action, first.rule),
        first.test.file,
        first.line,
        tuple(map(_member, proposals)),
        first.test.risk,
        is_advice=first.is_advice,
    )


def _member(proposal: Proposal) -> Member:
    test = proposal.test
    points = tuple(Point(each.rule, each.rationale, (each.evidence, *each.citations)) for each in proposal.findings)
    return Member(
        test.file,
        test.full_name,
        proposal.line,
        (test.file, test.full_name, test.ordinal, proposal.rule, proposal.nth),
        points or (Point(proposal.rule, phrases.reason(proposal)),),
        test,
        proposal.edit,
    )


def _of_file(entries: Sequence[Entry], size: int) -> Entry:
    members = tuple(sorted((entry.first for entry in entries), key=lambda member: member.line))
    share = f"All {size}" if len(members) >= size else f"{len(members)} of the {size}"
    return replace(
        entries[0],
        line=members[0].line,
        members=members,
        risk=max((entry.risk for entry in entries if entry.risk), key=lambda risk: risk.raw_score),
        extent=f"{share} tests audited in this file have this finding.",
    )


def of_changes(findings: Iterable[ChangeFinding]) -> list[Entry]:
    return [
        Entry(
            first.rule,
            Action.REVIEW,
            phrases.headline(Action.REVIEW, first.rule),
            first.at.file,
            first.at.start_line,
            tuple(map(_changed, (first, *others))),
            first.risk,
            first.at.side,
        )
        for first, *others in by_comment(findings)
    ]


def _changed(finding: ChangeFinding) -> Member:
    sentences = [finding.rationale, *([finding.now_passes] if finding.now_passes else [])]
    sentences += [altered_code(finding)] if finding.changed_code else []
    return Member(
        finding.file,
        finding.full_name,
        finding.start_line,
        (finding.file, finding.full_name, finding.ordinal, finding.rule, 0),
        (Point(finding.rule, join(sentences)),),
        before=finding.before,
        after=finding.after,
    )


def altered_code(finding: ChangeFinding) -> Prose:
    return _listing("The same change alters the code under test: ", [say("{}", name) for name in finding.changed_code])


def left_bare(functions: Sequence[BareFunction]) -> Prose:
    names = [
        Prose(f"{{}} ({{}}, {each.risk.severity_level} risk)", (each.name, f"{each.file}:{each.line}"))
        for each in functions
    ]
    return _listing("No test was found to reach ", names)


def _listing(opening: str, names: Sequence[Prose]) -> Prose:
    rest = f" and {len(names) - _MOST_NAMES} more" if names[_MOST_NAMES:] else ""
    return join([say(opening), join(names[:_MOST_NAMES], ", "), say(f"{rest}.")], "")
