"""The durable queue, on DBOS. There is one to a process."""

import json
import threading
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

import sqlalchemy as sa
from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID

from bot.jobs.job import LANES, Job
from bot.jobs.runner import FAILURE_LIMIT, Retry
from bot.storage.database import Database, connect
from handlers.ports import TryLater

# Stored jobs are tied to these names, to the version, and to the workflow having exactly one step. Changing any
# of them strands the jobs that are queued during an upgrade.
QUEUE, WORKFLOW, STEP, VERSION = "jobs", "job", "attempt", "1"
SLOTS = 3 * LANES
STORE_SECONDS = 8  # GitHub hangs up after 10
REPEAT_ERRORS_FOR = timedelta(days=1)


class JobQueue:
    def __init__(self, database: Database, executor_id: str, run: Callable[[Job], Retry | None]) -> None:
        self._database = database
        self._executor_id = executor_id
        self._running: set[str] = set()
        self._idle: set[str] = set()  # claimed by this process and not running, at the last look
        self.stuck = 0  # jobs that hold a lane and could not be revived
        # SQLite has one writer, and its waiters poll with growing sleeps. Queueing here keeps a burst's tail short.
        self._writer = threading.Semaphore(1 if database.is_sqlite else 8)
        config: DBOSConfig = {
            "name": "testworth",
            "system_database_url": _system_url(database).render_as_string(hide_password=False),
            "application_version": VERSION,
            "executor_id": executor_id,
            "serializer": DBOSPortableJSONSerializer(),
            "log_level": "WARNING",
            "enable_otlp": False,
            "sys_db_pool_size": 10,
            "db_engine_kwargs": {"hide_parameters": True},  # DBOS logs its errors, and a job can hold a comment
        }
        DBOS(config=config)

        @DBOS.step(name=STEP)
        def attempt(text: str) -> tuple[str, float] | None:
            retry = run(Job.model_validate(json.loads(text)))
            return (_text(retry.job), retry.delay) if retry else None

        @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=20)
        def workflow(text: str) -> None:
            name = DBOS.workflow_id or ""
            self._running.add(name)
            try:
                # A retry is a new, delayed workflow, because sleeping would hold the lane.
                if retry := attempt(text):
                    self._enqueue(Job.model_validate(json.loads(retry[0])), retry[1])
            finally:
                self._running.discard(name)

        self._workflow = workflow
        DBOS.launch()
        DBOS.register_queue(
            QUEUE,
            worker_concurrency=SLOTS,
            partition_concurrency=1,
            polling_interval_sec=0.1,
            on_conflict="always_update",
        )

    def add(self, job: Job) -> None:
        """Once this returns the job survives a crash. Adding it again does nothing."""
        self._fail_if_unreachable()
        if not self._writer.acquire(timeout=STORE_SECONDS):
            raise TimeoutError("the jobs before this one are not stored yet")
        try:
            self._enqueue(job)
        finally:
            self._writer.release()

    def recover(self, executor_id: str) -> None:
        """Queue a dead process's jobs again. DBOS only logs a job that it could not move, so we look."""
        DBOS.recover_workflows([executor_id])
        if _ids(["PENDING"], limit=1, executor_id=executor_id):
            raise TryLater("some of a stopped worker's jobs could not be moved")

    def revive(self) -> int:
        """Queue again the jobs whose end DBOS could not record, as on a full disk. Call it every few seconds.

        Such a job either stays claimed, and blocks its lane, or is marked as an error and forgotten.
        """
        self._fail_if_unreachable()
        idle = set(_ids(["PENDING"], limit=1_000, executor_id=self._executor_id)) - self._running
        # One look is not enough: a job is also idle just before it starts and just after it ends.
        stranded, self._idle = sorted(idle & self._idle), idle
        self.stuck = len(stranded)
        if stranded:
            DBOS.resume_workflows(stranded)
            self.stuck, self._idle = 0, idle.difference(stranded)
        return len(stranded) + self._repeat_errors()

    def waiting(self) -> int:
        self._fail_if_unreachable()
        return len(_ids(["ENQUEUED", "DELAYED"], limit=10_000))

    def prune(self, before: float) -> None:
        finished = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
        while old := _ids(finished, limit=500, before=datetime.fromtimestamp(before, UTC).isoformat()):
            DBOS.delete_workflows(old)

    def stop(self, grace_seconds: int) -> bool:
        """Take no more jobs, and say whether those in hand finished in time. The others run again elsewhere."""
        DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=grace_seconds)
        return not self._running

    def _repeat_errors(self) -> int:
        since = datetime.now(UTC) - REPEAT_ERRORS_FOR
        repeated = 0
        for failed in DBOS.list_workflows(status="ERROR", completed_after=since.isoformat(), load_output=False):
            try:
                job = Job.model_validate(json.loads(failed.input["args"][0] if failed.input else ""))
            except ValueError:
                continue  # a later release queued it, and will find it here
            if job.failures < FAILURE_LIMIT:
                self._enqueue(job.again(failed=True))
                repeated += 1
            DBOS.delete_workflows([failed.workflow_id])
        return repeated

    def _fail_if_unreachable(self) -> None:
        """DBOS waits for a lost database without end, and a request has to be answered."""
        if not self._database.is_sqlite:
            self._database.engine.connect().close()

    def _enqueue(self, job: Job, delay: float = 0) -> None:
        options = SetEnqueueOptions(queue_partition_key=job.lane, delay_seconds=delay or None)
        with SetWorkflowID(f"{job.id}#{job.attempt}"), options:
            DBOS.enqueue_workflow(QUEUE, self._workflow, _text(job))


def _text(job: Job) -> str:
    return json.dumps(job.model_dump())  # escapes what a comment can hold and a database cannot


def _ids(statuses: list[str], limit: int, before: str | None = None, executor_id: str | None = None) -> list[str]:
    found = DBOS.list_workflows(
        status=statuses, end_time=before, executor_id=executor_id, limit=limit, load_input=False, load_output=False
    )
    return [workflow.workflow_id for workflow in found]


def _system_url(database: Database) -> sa.URL:
    """On SQLite jobs have a file of their own, so that storing one never waits for an audit's write."""
    if not database.is_sqlite:
        return database.url
    url = database.url.set(database=str(Path(database.url.database or "").with_suffix(".jobs.db")))
    engine = connect(url)
    engine.connect().close()  # turns on WAL, which stays with the file
    engine.dispose()
    return url
