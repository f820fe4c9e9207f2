"""The durable queue."""

import re
import threading
import time

import pytest
import sqlalchemy as sa
from dbos import DBOSClient, DBOSPortableJSONSerializer

from bot.jobs.job import Job
from bot.jobs.queue import JobQueue
from bot.jobs.runner import Retry
from bot.targets import Target
from handlers.ports import TryLater
from tests.app.harness import eventually

ON_BOTH_DATABASES = True


def job(name, installation=1, number=1):
    return Job(id=name, kind="audit", target=Target(installation, 10, "acme/store", number))


@pytest.fixture
def start(database):
    queues = []
    yield lambda run: queues.append(JobQueue(database, "only", run)) or queues[0]
    queues[0].stop(grace_seconds=5)


def test_a_job_runs_once_however_often_it_is_added_until_it_is_pruned(start):
    ran = []

    def run(job):
        ran.append((job.id, job.attempt))
        return Retry(job.model_copy(update={"attempt": 1}), 0) if (job.id, job.attempt) == ("last", 0) else None

    queue = start(run)
    for name in ("first", "first", "last"):
        queue.add(job(name))
    eventually(lambda: len(ran) >= 3)
    assert ran == [("first", 0), ("last", 0), ("last", 1)]

    queue.prune(before=time.time() + 1)
    queue.add(job("first"))
    eventually(lambda: ran[-1] == ("first", 0))


def test_a_busy_installation_leaves_room_and_a_pull_requests_jobs_never_overlap(start):
    running, release = [], threading.Event()

    def run(job):
        running.append(job.target)
        release.wait(30)

    queue = start(run)
    for index in range(24):
        queue.add(job(f"busy-{index}", number=index // 2))
    queue.add(job("quiet", installation=2))
    eventually(lambda: len(running) >= 5)
    seen, waiting = list(running), queue.waiting()
    release.set()
    assert sorted(target.installation for target in seen) == [1, 1, 1, 1, 2]
    assert (len(set(seen)), waiting) == (5, 20)


def test_a_job_as_the_first_release_stored_it_still_runs(start, database):
    stored = """{"id": "d1", "kind": "command", "head": null, "asked": false, "attempt": 0, "failures": 0,
        "target": {"installation": 1, "repository_id": 10, "repository": "acme/store", "number": 3},
        "remark": {"id": 5, "login": "maya", "body": "/re-audit", "pull_author": "otto", "thread": null}}"""
    ran = []
    start(ran.append)
    url = database.url.set(database=database.url.database.replace(".db", ".jobs.db"))
    client = DBOSClient(system_database_url=url.render_as_string(False), serializer=DBOSPortableJSONSerializer())
    client.enqueue(
        {"queue_name": "jobs", "workflow_name": "job", "app_version": "1", "queue_partition_key": "1:1"}, stored
    )
    client.destroy()
    eventually(lambda: ran)
    assert (ran[0].target.number, ran[0].remark.body, ran[0].lane) == (3, "/re-audit", "1:1")


@pytest.mark.parametrize("refused", ["UPDATE.*SET status", "INSERT INTO \\S*operation_outputs"], ids=["end", "step"])
def test_a_job_whose_end_cannot_be_recorded_is_revived_and_frees_its_lane(start, refused):
    ran, disk_is_full, refusals = [], threading.Event(), []

    def write(connection, cursor, statement, *_):
        if disk_is_full.is_set() and re.match(refused, statement) and threading.current_thread() in writers:
            refusals.append(statement)
            raise OSError("database or disk is full")

    def run(job):
        ran.append(job.id)
        if len(ran) == 1:
            writers.append(threading.current_thread())
            disk_is_full.set()

    queue, writers = start(run), [threading.current_thread()]
    sa.event.listen(sa.Engine, "before_cursor_execute", write)
    try:
        queue.add(job("first"))
        eventually(lambda: refusals)
        disk_is_full.clear()
        queue.add(job("second"))
        eventually(queue.revive)
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", write)
    eventually(lambda: "second" in ran)
    assert (ran[0], queue.stuck) == ("first", 0)


def test_a_dead_workers_job_that_dbos_fails_to_move_is_not_taken_for_moved(start, monkeypatch):
    started, release = threading.Event(), threading.Event()
    queue = start(lambda job: (started.set(), release.wait(30), None)[-1])
    queue.add(job("held"))
    assert started.wait(30)
    monkeypatch.setattr("dbos.DBOS.recover_workflows", lambda names: [])  # as it answers after logging an error
    with pytest.raises(TryLater):
        queue.recover("only")
    release.set()
