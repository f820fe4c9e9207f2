"""Times that every process shares."""

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.tables import clocks, creations


class Clocks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def read(self, key: str) -> float:
        with self._database.engine.connect() as connection:
            return connection.scalar(sa.select(clocks.c.at).where(clocks.c.key == key)) or 0.0

    def advance(self, key: str, at_least: float, step: float = 0) -> float:
        """Move a clock on by `step`, or to `at_least` if that is later, and return its new time."""
        later = sa.case((clocks.c.at + step > at_least, clocks.c.at + step), else_=at_least)
        insert = self._database.insert(clocks).values(key=key, at=at_least)
        upsert = insert.on_conflict_do_update(index_elements=["key"], set_={"at": later})
        with self._database.engine.begin() as connection:
            return float(connection.execute(upsert.returning(clocks.c.at)).scalar_one())

    def forget(self, *keys: str) -> None:
        with self._database.engine.begin() as connection:
            connection.execute(clocks.delete().where(clocks.c.key.in_(keys)))

    def claim(self, key: str, now: float, every: float) -> bool:
        """True for one caller in each period."""
        insert = self._database.insert(clocks).values(key=key, at=now)
        upsert = insert.on_conflict_do_update(
            index_elements=["key"], set_={"at": now}, where=clocks.c.at <= now - every
        )
        with self._database.engine.begin() as connection:
            return connection.execute(upsert.returning(clocks.c.at)).first() is not None

    def book_creation(self, installation: int, now: float, most: int, period: float) -> float | None:
        """Count one more, unless the last period has had its `most`. Then return the time when there is room."""
        recent = sa.select(creations.c.at).filter_by(installation=installation).where(creations.c.at > now - period)
        with self._database.engine.begin() as connection:
            oldest = connection.scalar(recent.order_by(creations.c.at.desc()).offset(most - 1).limit(1))
            if oldest is not None:
                return float(oldest + period)
            connection.execute(creations.insert().values(installation=installation, at=now))
        return None

    def prune(self, before: float) -> None:
        with self._database.engine.begin() as connection:
            for table in (clocks, creations):
                connection.execute(table.delete().where(table.c.at < before))
