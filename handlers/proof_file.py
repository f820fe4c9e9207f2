"""Reads the JSON of `testworth prove --out`, and keeps only what the repository bears out.

A pull request's author controls that file.
"""

import codecs
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from handlers.anchors import Diff
from handlers.state import ProofNote, ProofResult, UnguardedLine
from scoring.report import Report
from scoring.report.changes import Place, Side
from scoring.report.proof import ProofStatus, UnguardedKind
from scoring.snapshot import Snapshot, Unreadable
from scoring.syntax.source import normalise
from scoring.worthiness.catalog import RULES

CANDIDATES = 100  # entries that are read again
MOST_KEPT = 20
LONGEST_BREAK = 4_000  # characters

Count = Annotated[int, Field(ge=0, le=10**7)]


class _Unguarded(BaseModel):
    file: str
    start_line: Count
    end_line: Count
    kind: str
    before: str
    after: str
    tests_run: Count = 0
    minor: bool = False


class _TestProof(BaseModel):
    status: str
    confirms: list[str] = []
    withdraws: list[str] = []


class _Finding(BaseModel):
    rule: str
    line: Count


class _Test(BaseModel):
    file: str
    full_name: str = Field(alias="fullName")
    signal: str
    findings: list[_Finding] = []
    proof: _TestProof | None = None


class _Run(BaseModel):
    breaks: Count = 0
    caught: Count = 0
    not_reached: list[object] = []


class _File(BaseModel):
    version: Literal[1] = Field(alias="schema")
    head: str | None
    proof: _Run = _Run()
    unguarded: list[_Unguarded]
    tests: list[_Test] = []


def read(data: bytes | Unreadable, head: str, report: Report, files: Snapshot, diff: Diff) -> ProofResult:
    if isinstance(data, Unreadable):
        return ProofResult(head, problem=data.reason)
    try:
        file = _File.model_validate_json(data.removeprefix(codecs.BOM_UTF8))
    except ValidationError:
        return ProofResult(head, problem="it is not the JSON that `testworth prove --out` writes")
    if file.head != head:
        return ProofResult(head, problem="it was made from another commit than the pull request's head")
    candidates = [each for each in file.unguarded if each.file in diff.paths][:CANDIDATES]
    contents = files.read(list({each.file for each in candidates}))
    lines = {path: _lines(content) for path, content in contents.items()}
    verified = filter(None, (_verified(each, lines[each.file]) for each in candidates))
    unguarded = [line for line in verified if diff.on_changed_lines(place_of(line)) or not diff.shows(line.file)]
    return ProofResult(
        head,
        breaks=file.proof.breaks,
        caught=min(file.proof.caught, file.proof.breaks),
        is_partial=bool(file.proof.not_reached),
        unguarded=tuple(dict.fromkeys(unguarded))[:MOST_KEPT],
        notes=tuple(_notes(file.tests, report)),
    )


def place_of(line: UnguardedLine) -> Place:
    return Place(line.file, Side.HEAD, line.start_line, line.end_line)


def _lines(content: bytes | Unreadable) -> list[str]:
    text = content if isinstance(content, Unreadable) else normalise(content)
    return [] if isinstance(text, Unreadable) else text.decode(errors="replace").split("\n")


def _verified(claim: _Unguarded, lines: list[str]) -> UnguardedLine | None:
    first, last, before, after = claim.start_line, claim.end_line, claim.before, claim.after
    is_quoted = 1 <= first <= last <= len(lines) and "\n".join(lines[first - 1 : last]) == before
    if not is_quoted or before == after or len(before + after) > LONGEST_BREAK or claim.kind not in list(UnguardedKind):
        return None
    tests_run = 0 if claim.kind == "not-run" else claim.tests_run
    return UnguardedLine(claim.file, first, last, before, after, tests_run, claim.minor)


def _notes(claims: list[_Test], report: Report) -> list[ProofNote]:
    """Only on tests whose code is the very code that we audited."""
    by_test = {(claim.file, claim.full_name, claim.signal): claim for claim in claims}
    notes = []
    for test in report.tests:
        claim = by_test.get((test.file, test.full_name, test.signal))
        if not claim or not (proof := claim.proof):
            continue
        ours = [finding.rule for finding in test.findings if finding.rule in RULES]
        dead = [each.line for each in claim.findings if each.rule == "dead-assertion" and each.rule not in ours]
        note = ProofNote(
            *(test.file, test.full_name, test.signal),
            confirms=tuple(rule for rule in ours if rule in proof.confirms),
            withdraws=tuple(rule for rule in ours if rule in proof.withdraws),
            is_blind=proof.status == ProofStatus.BLIND and not ours,
            dead_line=next((line for line in dead if test.start_line <= line <= test.end_line), None),
        )
        if note != ProofNote(test.file, test.full_name, test.signal):
            notes.append(note)
    return notes
