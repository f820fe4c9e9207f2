"""One pull request's state, as its jobs load and save it."""

import json
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, datetime

import sqlalchemy as sa
from pydantic import TypeAdapter, ValidationError

from bot.storage import history
from bot.storage.database import Database
from bot.storage.tables import answers, ledger, pulls, requirement_records
from bot.targets import Target
from handlers.ledger import Entry, RuleCount
from handlers.state import Answer, Audit, PullState
from scoring.risk.requirements.record import Record

FORMAT = 1
AUDIT_QUIET_SECONDS = 60  # an audit reads the reactions itself, so polling beside it would only spend requests

_STATE, _AUDIT = TypeAdapter(PullState), TypeAdapter(Audit)


class PullStore:
    def __init__(self, database: Database, target: Target) -> None:
        self._database, self._target = database, target
        self._key = {"repository_id": target.repository_id, "number": target.number}
        self._saved_state: str | None = None
        self._saved_audit: Audit | None = None

    def load(self) -> PullState:
        with self._database.engine.connect() as connection:
            row = connection.execute(sa.select(pulls.c.state, pulls.c.audit).filter_by(**self._key)).first()
        state = _state(row.state, row.audit) if row else PullState()
        self._saved_audit = state.audit
        return state

    def neighbours(self, head: str) -> dict[int, PullState]:
        """The repository's other pull requests whose check run is on this commit."""
        query = sa.select(pulls.c.number, pulls.c.state, pulls.c.audit).where(pulls.c.number != self._target.number)
        with self._database.engine.connect() as connection:
            rows = connection.execute(query.filter_by(repository_id=self._target.repository_id, head=head))
            return {row.number: _state(row.state, row.audit) for row in rows}

    def save(self, state: PullState, entries: Sequence[Entry] = ()) -> None:
        # json.dumps escapes NULs and lone surrogates, which a test's name can hold and a database cannot.
        text = json.dumps({"format": FORMAT, **_STATE.dump_python(state, exclude={"audit"})})
        if text == self._saved_state and state.audit is self._saved_audit and not entries:
            return
        now, target = time.time(), self._target
        values = {
            "installation": target.installation,
            "repository": target.repository,
            "head": state.check and state.check.head,
            "state": text,
            "watched": state.watched,
            "reactions_shown": state.reactions_shown,
            "changed_at": now,
            "next_poll_at": now + AUDIT_QUIET_SECONDS * state.auditing if state.watched else None,
        }
        if state.audit is not self._saved_audit:
            values["audit"] = state.audit and json.dumps(_AUDIT.dump_python(state.audit))
        upsert = self._database.insert(pulls).values(self._key | values)
        with self._database.engine.begin() as connection:
            connection.execute(upsert.on_conflict_do_update(index_elements=list(self._key), set_=values))
            if entries:
                lines = [{"repository_id": target.repository_id, "line": self._line(each, now)} for each in entries]
                connection.execute(ledger.insert(), lines)
                connection.execute(answers.delete().filter_by(**self._key))
                if counts := _count_answers(state):
                    connection.execute(answers.insert(), [self._key | asdict(each) for each in counts])
        self._saved_state, self._saved_audit = text, state.audit

    def rule_counts(self) -> list[RuleCount]:
        return history.rule_counts(self._database, self._target.repository_id)

    def requirement_records(self) -> list[Record]:
        return history.records(self._database, self._target.repository_id)

    def add_requirement_record(self, record: Record) -> None:
        row = {"repository_id": self._target.repository_id, "input_digest": record.input_digest}
        insert = self._database.insert(requirement_records).values(**row, record=record.to_json())
        with self._database.engine.begin() as connection:
            connection.execute(insert.on_conflict_do_nothing())

    def _line(self, entry: Entry, now: float) -> str:
        at = datetime.fromtimestamp(now, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        where = {"repository": self._target.repository, "pull_request": self._target.number}
        return json.dumps({"format": FORMAT, "time": at, **where, **asdict(entry)}, separators=(",", ":"))


def _state(text: str, audit: str | None) -> PullState:
    state = _STATE.validate_python(json.loads(text))
    try:
        state.audit = _AUDIT.validate_python(json.loads(audit)) if audit else None
    except ValidationError:
        state.audit = None  # another release's shape; the next job audits again
    return state


def _count_answers(state: PullState) -> list[RuleCount]:
    """One thumb on a comment that a dozen tests share is one decision."""
    decisions = {(finding.rule, finding.last_answer, finding.thread or finding.id) for finding in state.findings}
    tally = Counter((rule, answer) for rule, answer, _ in decisions)
    return [
        RuleCount(rule, tally[rule, Answer.CONFIRMED], tally[rule, Answer.DISMISSED], tally[rule, None])
        for rule in {rule for rule, _ in tally}
    ]
