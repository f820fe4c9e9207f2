"""Which pull requests are polled for reactions, and when."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.tables import blobs, pulls
from bot.targets import Target

BUSY_SECONDS = 3_600  # for this long after a change, a pull request is polled at the full rate
SLOWEST = 20  # times the poll interval


@dataclass(frozen=True, slots=True)
class Due:
    target: Target
    reactions_shown: str
    changed_at: float


class Watchlist:
    def __init__(self, database: Database) -> None:
        self._engine = database.engine

    def claim_due(self, now: float, interval: float, limit: int, share: tuple[int, int] = (0, 1)) -> list[Due]:
        """Each poll goes to one process, and books the next. `share` is this process's place, and of how many.

        A pull request stays with one process, since only the token that fetched an ETag gets a free 304 for it.
        """
        names = ("installation", "repository_id", "repository", "number", "reactions_shown", "changed_at")
        query = sa.select(*(pulls.c[name] for name in names)).where(pulls.c.next_poll_at <= now)
        query = query.where((pulls.c.repository_id + pulls.c.number) % share[1] == share[0])
        with self._engine.connect() as connection:
            rows = connection.execute(query.order_by(pulls.c.next_poll_at).limit(limit)).all()
        claimed = []
        for row in rows:
            slowdown = min(max((now - row.changed_at) / BUSY_SECONDS, 1), SLOWEST)
            claim = pulls.update().filter_by(repository_id=row.repository_id, number=row.number)
            claim = claim.where(pulls.c.next_poll_at <= now).values(next_poll_at=now + interval * slowdown)
            with self._engine.begin() as connection:
                if connection.execute(claim).rowcount:
                    claimed.append(Due(Target(*row[:4]), row.reactions_shown, row.changed_at))
        return claimed

    def drop(self, target: Target) -> None:
        stop = pulls.update().filter_by(repository_id=target.repository_id, number=target.number)
        with self._engine.begin() as connection:
            connection.execute(stop.values(next_poll_at=None))

    def revoke(self, installation: int, repository_ids: Sequence[int] | None) -> None:
        """Stop polling, and let go of the source we hold. Decisions stay, in case the App comes back."""
        scope = _scope(installation, repository_ids)
        with self._engine.begin() as connection:
            connection.execute(pulls.update().where(scope).values(next_poll_at=None))
            connection.execute(
                blobs.delete().where(blobs.c.repository_id.in_(sa.select(pulls.c.repository_id).where(scope)))
            )

    def restore(self, installation: int, repository_ids: Sequence[int] | None) -> None:
        """A repository can come back under a new installation."""
        scope = pulls.c.repository_id.in_(repository_ids) if repository_ids else pulls.c.installation == installation
        with self._engine.begin() as connection:
            connection.execute(
                pulls.update().where(scope, pulls.c.watched).values(installation=installation, next_poll_at=0)
            )

    def repositories(self, installation: int) -> set[int]:
        query = sa.select(pulls.c.repository_id).filter_by(installation=installation).distinct()
        with self._engine.connect() as connection:
            return set(connection.scalars(query))

    def numbers_at(self, repository_id: int, head: str) -> list[int]:
        with self._engine.connect() as connection:
            return list(connection.scalars(sa.select(pulls.c.number).filter_by(repository_id=repository_id, head=head)))

    def count(self) -> int:
        with self._engine.connect() as connection:
            return connection.scalar(sa.select(sa.func.count()).where(pulls.c.next_poll_at.is_not(None))) or 0

    def prune_reports(self, before: float) -> None:
        """A report quotes source and is most of a row. If the pull request wakes, it is audited again."""
        stale = sa.and_(pulls.c.changed_at < before, pulls.c.next_poll_at.is_(None), pulls.c.audit.is_not(None))
        with self._engine.begin() as connection:
            connection.execute(pulls.update().where(stale).values(audit=None))


def _scope(installation: int, repository_ids: Sequence[int] | None) -> sa.ColumnElement[bool]:
    own = pulls.c.installation == installation
    return own if repository_ids is None else sa.and_(own, pulls.c.repository_id.in_(repository_ids))
