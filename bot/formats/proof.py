"""What `testworth prove` adds to a report, in words."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from handlers.entries import Entry, Member, Point
from handlers.text.phrases import count
from scoring.report import Action, Report, TestReport
from scoring.report.proof import Break, NotReached, ProofRun, ProofStatus, Unguarded, UnguardedKind
from scoring.report.prose import Prose, join, say

UNGUARDED = "unguarded"
MEANING = "no test would notice this break"
TITLE = "Proof"
_STATUSES = {
    ProofStatus.PROVED: "caught a break",
    ProofStatus.BLIND: "passed under every break",
    ProofStatus.RUNS_NO_PRODUCT: "ran no product code",
    ProofStatus.UNPROVED: "could not be tried",
}
_MOST_LISTED = 10


def entries(unguarded: Sequence[Unguarded]) -> list[Entry]:
    found, seen = [], Counter[tuple[str, str]]()
    for each in unguarded:
        change, place = each.change, (each.change.file, " ".join(each.change.before.split()))
        before, after = _differing_lines(change)
        key, points = (*place, seen[place], UNGUARDED, 0), (Point(UNGUARDED, _reason(each)),)
        member = Member(change.file, "", change.start_line, key, points, before=before, after=after)
        found.append(
            Entry(UNGUARDED, Action.REVIEW, f"Unguarded: {MEANING}", change.file, change.start_line, (member,))
        )
        seen[place] += 1
    return found


def _differing_lines(change: Break) -> tuple[str, str]:
    before, after = change.before.split("\n"), change.after.split("\n")
    for end in (0, -1):
        while before and after and before[end] == after[end]:
            del before[end], after[end]
    return "\n".join(before), "\n".join(after)


def _reason(unguarded: Unguarded) -> Prose:
    first, last = unguarded.change.start_line, unguarded.change.end_line
    lines = f"lines {first} to {last}" if last > first else "this line"
    if unguarded.kind is UnguardedKind.NOT_RUN:
        return say(f"No test runs {lines}. Add one whose outcome differs under this break.")
    passing = (
        f"{unguarded.tests_run} tests reach {lines}, and all pass"
        if unguarded.tests_run > 1
        else f"One test reaches {lines}, and it passes"
    )
    return say(f"{passing} under this break. Add a check whose outcome differs.")


def notes(report: Report) -> list[Prose]:
    run = report.proof_run
    if run is None:
        return []
    proofs = [(test, test.proof) for test in report.tests if test.proof]
    statuses = Counter(proof.status for _, proof in proofs)
    tally = ", ".join(f"{statuses[status]} {words}" for status, words in _STATUSES.items() if statuses[status])
    unproved = [
        Prose("{} could not be tried: {}", (test.full_name, proof.reason))
        for test, proof in proofs
        if proof.status is ProofStatus.UNPROVED
    ]
    withdrawn = [
        say(f"{{}} caught a break, which withdraws {', '.join(proof.withdraws)}.", test.full_name)
        for test, proof in proofs
        if proof.withdraws
    ]
    caught = (
        f"The tests caught {run.caught} of {count(run.breaks, 'break')}."
        if run.breaks
        else "No changed line could be broken."
    )
    lists = (_minor(report.unguarded), _not_reached(run), unproved, withdrawn)
    return [
        say(f"{caught} Of {count(len(proofs), 'test')}, {tally}." if proofs else caught),
        *(Prose("Problem: {}", (problem,)) for problem in run.problems),
        *(line for lines in lists for line in _first(lines)),
    ]


def _minor(unguarded: Sequence[Unguarded]) -> list[Prose]:
    """Where they are, since they fail `--fail-on unguarded` too. One line for each file."""
    places = defaultdict[str, list[int]](list)
    for each in (each for each in unguarded if each.minor):
        places[each.change.file].append(each.change.start_line)
    return [Prose("Minor: {}", (f"{file}:{','.join(map(str, sorted(lines)))}",)) for file, lines in places.items()]


def _not_reached(run: ProofRun) -> list[Prose]:
    """One line for each file and reason."""
    places = defaultdict[tuple[str, str], list[NotReached]](list)
    for each in run.not_reached:
        places[each.file, each.reason].append(each)
    return [
        Prose(
            "{} was not reached: {}" if len(found) == 1 else f"{len(found)} places in {{}} were not reached: {{}}",
            (f"{file}:{found[0].start_line}-{found[-1].end_line}", reason),
        )
        for (file, reason), found in places.items()
    ]


def _first(lines: list[Prose]) -> list[Prose]:
    rest = [say(f"And {len(lines) - _MOST_LISTED} more like it, in the JSON.")] if lines[_MOST_LISTED:] else []
    return lines[:_MOST_LISTED] + rest


def of_test(test: TestReport) -> Prose | None:
    if (proof := test.proof) is None:
        return None
    parts = [say(f"Run by `testworth prove`, it {_STATUSES[proof.status]}")]
    parts += [say(" at {}", f"{proof.caught.file}:{proof.caught.start_line}")] if proof.caught else []
    parts += [say(": {}", proof.reason)] if proof.reason else []
    return join([*parts, say(".")], "")
