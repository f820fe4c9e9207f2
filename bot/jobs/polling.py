"""No webhook tells of a reaction, so we look. A look only reads, and queues a job only when it sees a change."""

import logging
import time
from collections.abc import Callable

from bot.github.app import Uninstalled
from bot.jobs.job import Job
from bot.jobs.runner import Runner
from bot.logs import log
from bot.storage.watchlist import Due, Watchlist
from bot.targets import Target
from handlers import decisions
from handlers.ports import Refused, TryLater

DAY = 86_400


class Poller:
    def __init__(self, watchlist: Watchlist, runner: Runner, add: Callable[[Job], None], interval: float) -> None:
        self._watchlist, self._runner, self._add, self._interval = watchlist, runner, add, interval

    def poll_due(self, now: float | None = None, share: tuple[int, int] = (0, 1)) -> int:
        now = now or time.time()
        due = self._watchlist.claim_due(now, self._interval, limit=5, share=share)
        for each in due:
            try:
                self._poll(each, now)
            except Uninstalled:
                self._watchlist.revoke(each.target.installation, None)
            except (Refused, TryLater) as error:
                if _says_gone(error) and self._is_gone(each.target):
                    self._watchlist.drop(each.target)
                log("poll failed", logging.DEBUG, repository=each.target.repository, reason=str(error))
        return len(due)

    def _poll(self, due: Due, now: float) -> None:
        target = due.target
        if self._runner.backoff(target).remaining(now):
            return
        name = f"poll:{target.repository_id}:{target.number}:{due.changed_at}"
        if now - due.changed_at > DAY:
            # If the webhook that closed it never came, this is what ends its polling.
            self._add(Job(id=f"{name}:day-{now // DAY:.0f}", kind="audit", target=target))
        with self._runner.github(target) as github:
            fingerprint = decisions.look(github).fingerprint
        if fingerprint != due.reactions_shown:
            # The same sight makes the same job, so a slow one is not queued at every poll, only every five minutes.
            self._add(Job(id=f"{name}:{fingerprint[:16]}:{now // 300:.0f}", kind="refresh", target=target))

    def _is_gone(self, target: Target) -> bool:
        """A comment can vanish between two requests, and that is no reason to stop looking at the others."""
        try:
            with self._runner.github(target) as github:
                github.pull()
        except (Refused, TryLater) as error:
            return _says_gone(error)
        return False


def _says_gone(error: Exception) -> bool:
    return isinstance(error, Refused) and error.status in (404, 410, 451)
