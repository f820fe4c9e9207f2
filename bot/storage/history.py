"""What has been decided and evaluated, repository by repository."""

from collections.abc import Iterator

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.tables import answers, ledger, pulls, requirement_records
from handlers.ledger import RuleCount
from scoring.risk.requirements.record import Record


def repositories(database: Database) -> dict[int, str]:
    """Each under the name that it was last seen with."""
    query = sa.select(pulls.c.repository_id, pulls.c.repository).group_by(pulls.c.repository_id, pulls.c.repository)
    with database.engine.connect() as connection:
        return {row[0]: row[1] for row in connection.execute(query.order_by(sa.func.max(pulls.c.changed_at)))}


def rule_counts(database: Database, repository_id: int) -> list[RuleCount]:
    sums = [sa.func.sum(column) for column in (answers.c.confirmed, answers.c.dismissed, answers.c.unanswered)]
    query = sa.select(answers.c.rule, *sums).where(answers.c.repository_id == repository_id).group_by(answers.c.rule)
    with database.engine.connect() as connection:
        return [RuleCount(*row) for row in connection.execute(query.order_by(answers.c.rule))]


def ledger_lines(database: Database, repository_ids: list[int] | None = None) -> Iterator[str]:
    query = sa.select(ledger.c.line).order_by(ledger.c.id)
    if repository_ids is not None:
        query = query.where(ledger.c.repository_id.in_(repository_ids))
    with database.engine.connect() as connection:
        yield from connection.execution_options(yield_per=1_000).scalars(query)


def records(database: Database, repository_id: int) -> list[Record]:
    """Oldest first."""
    table = requirement_records
    query = sa.select(table.c.record).where(table.c.repository_id == repository_id).order_by(table.c.id)
    with database.engine.connect() as connection:
        return [Record.from_json(text) for text in connection.scalars(query)]
