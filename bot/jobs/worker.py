"""Everything that runs in the background of `serve` and `worker`."""

import logging
import math
import os
import threading
import time
from collections.abc import Callable

from bot.github.app import App
from bot.github.installation import Installations
from bot.jobs.heartbeat import Heartbeat
from bot.jobs.missed_deliveries import ask_again
from bot.jobs.polling import DAY, Poller
from bot.jobs.queue import JobQueue
from bot.jobs.runner import Runner
from bot.logs import log
from bot.metrics import REVIVED_JOBS, STUCK_JOBS, WAITING_JOBS, WATCHED_PULLS, read_from_database
from bot.settings import Credentials, Settings
from bot.storage.blobs import prune_blobs
from bot.storage.clocks import Clocks
from bot.storage.database import Database
from bot.storage.watchlist import Watchlist
from handlers.ports import Refused, TryLater

KEEP_JOBS = 8 * DAY  # longer than GitHub can redeliver, so that a redelivery is still known as one
KEEP_BLOBS = 7 * DAY
KEEP_REPORTS = 30 * DAY
SWEEP_SECONDS = 600
POLLERS = 4
GRACE_SECONDS = 20


class Worker:
    def __init__(self, settings: Settings, credentials: Credentials, database: Database) -> None:
        self._settings, self._database, self._stopping = settings, database, threading.Event()
        self._app, self._clocks = App(settings.github_api_url, credentials), Clocks(database)
        self.watchlist = Watchlist(database)
        self._heartbeat = Heartbeat(database, settings.data_dir, settings.worker_timeout_seconds)
        self._left = threading.Event()
        self._repeat(self._beat, self._heartbeat.interval, until=self._left)

        installations = Installations(self._app, self._clocks, settings.write_interval_seconds, self._heartbeat.vouch)
        runner = Runner(database, installations, settings.audit_deadline_seconds, settings.judge())
        self.queue = JobQueue(database, self._heartbeat.id, runner.run)
        self._poller = Poller(self.watchlist, runner, self.queue.add, settings.reaction_poll_seconds)
        self._repeat(self._recover, self._heartbeat.interval)
        self._repeat(self._revive, min(self._heartbeat.interval, 5))
        self._repeat(self._prune_hourly, 60)
        for _ in range(POLLERS):
            self._repeat(self._poll, min(settings.reaction_poll_seconds / 2, 2))
        read_from_database(WAITING_JOBS, self.queue.waiting)
        read_from_database(WATCHED_PULLS, self.watchlist.count)
        STUCK_JOBS.set_function(lambda: self.queue.stuck)

    @property
    def status(self) -> str:
        if not self._heartbeat.fresh:
            return "database unreachable"
        return "jobs stuck" if self.queue.stuck else "ok"

    def catch_up(self) -> None:
        """Call it once webhooks can arrive."""
        started = time.time()

        def sweep() -> None:
            now = time.time()
            if self._clocks.claim("sweep", now, every=min(SWEEP_SECONDS, now - started)):
                ask_again(self._app, self._clocks, pause=self._settings.write_interval_seconds / 2)

        self._repeat(sweep, 60, first_after=1)

    def stop(self, grace_seconds: int = GRACE_SECONDS) -> bool:
        """False if some job is still running; the caller must then end the process."""
        self._stopping.set()
        WAITING_JOBS.set_function(lambda: math.nan)  # a stopped queue cannot be asked, and would fail all of /metrics
        finished = self.queue.stop(grace_seconds)
        self._left.set()
        self._heartbeat.leave()
        return finished

    def prune(self, now: float) -> None:
        self.queue.prune(now - KEEP_JOBS)
        self._clocks.prune(now - KEEP_JOBS)
        prune_blobs(self._database, now - KEEP_BLOBS)
        self.watchlist.prune_reports(now - KEEP_REPORTS)

    def _prune_hourly(self) -> None:
        if self._clocks.claim("prune", time.time(), every=3_600):
            self.prune(time.time())

    def _recover(self) -> None:
        self._heartbeat.recover_the_dead(self.queue.recover)

    def _revive(self) -> None:
        if revived := self.queue.revive():
            REVIVED_JOBS.inc(revived)
            log("revived jobs whose end could not be recorded", logging.WARNING, count=revived)

    def _poll(self) -> None:
        while not self._stopping.is_set() and self._poller.poll_due(share=self._heartbeat.share):
            pass

    def _beat(self) -> None:
        if not self._heartbeat.beat() and not self._stopping.is_set():
            log("other workers have taken over this one's jobs; exiting so that none runs twice", logging.ERROR)
            os._exit(1)

    def _repeat(
        self,
        chore: Callable[[], None],
        seconds: float,
        first_after: float | None = None,
        until: threading.Event | None = None,
    ) -> None:
        def loop() -> None:
            task = chore.__name__.strip("_")
            wait = seconds if first_after is None else first_after
            while not (until or self._stopping).wait(wait):
                wait = seconds
                try:
                    chore()
                except (TryLater, Refused) as error:
                    log("a background task failed", logging.WARNING, task=task, reason=str(error))
                except Exception as error:
                    log("a background task failed", logging.ERROR, error=error, task=task)

        threading.Thread(target=loop, daemon=True).start()
