"""The durable queue."""

import contextlib
import threading
import time
from types import SimpleNamespace

import pytest
from dbos import DBOSClient, DBOSPortableJSONSerializer
from dbos._sys_db import SystemDatabase
from fastapi.testclient import TestClient

from bot.jobs.job import Job
from bot.jobs.queue import JobQueue
from bot.jobs.runner import Retry
from bot.jobs.worker import Worker
from bot.server.web import build_web
from bot.settings import Settings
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


@pytest.fixture
def disk(monkeypatch):
    """The queue's writes that are named in `refuses` fail, as they do on a full disk."""
    disk = SimpleNamespace(refuses=set(), refusals=0)

    def guarded(name, write):
        def attempt(*arguments, **keywords):
            if name in disk.refuses:
                disk.refusals += 1
                raise OSError("database or disk is full")
            return write(*arguments, **keywords)

        return attempt

    for name in ("record_operation_result", "update_workflow_outcome", "resume_workflows"):
        monkeypatch.setattr(SystemDatabase, name, guarded(name, getattr(SystemDatabase, name)))
    return disk


@pytest.mark.parametrize(
    ("refused", "runs"), [("update_workflow_outcome", 1), ("record_operation_result", 2)], ids=["end", "step"]
)
def test_a_job_whose_end_cannot_be_recorded_is_revived_and_frees_its_lane(start, disk, refused, runs):
    ran = []
    queue, disk.refuses = start(lambda job: ran.append(job.id)), {refused}
    queue.add(job("first"))
    eventually(lambda: disk.refusals)
    disk.refuses = set()
    eventually(queue.revive)
    queue.add(job("second"))
    eventually(lambda: "second" in ran)
    assert ran == ["first"] * runs + ["second"]


def test_a_lane_that_cannot_be_freed_yet_shows_in_health_and_metrics(environment, database, api, disk):
    settings = Settings(worker_timeout_seconds=1_000)
    worker = Worker(settings, settings.credentials(), database)

    def looked_again():
        with contextlib.suppress(OSError):
            worker.queue.revive()
        return worker.status

    try:
        disk.refuses = {"update_workflow_outcome", "resume_workflows"}
        worker.queue.add(job("eyes").model_copy(update={"kind": "acknowledge"}))
        eventually(lambda: disk.refusals and looked_again() == looked_again() == "jobs stuck")
        web = TestClient(build_web(lambda: worker.status))
        assert (web.get("/healthz").status_code, "testworth_stuck_jobs 1.0" in web.get("/metrics").text) == (503, True)
        disk.refuses = set()
        eventually(lambda: looked_again() == "ok")
    finally:
        worker.stop(grace_seconds=5)
    assert "testworth_waiting_jobs NaN" in web.get("/metrics").text


def test_a_dead_workers_job_that_dbos_fails_to_move_is_not_taken_for_moved(start, monkeypatch):
    started, release = threading.Event(), threading.Event()
    queue = start(lambda job: (started.set(), release.wait(30), None)[-1])
    queue.add(job("held"))
    assert started.wait(30)
    monkeypatch.setattr("dbos.DBOS.recover_workflows", lambda names: [])  # as it answers after logging an error
    with pytest.raises(TryLater):
        queue.recover("only")
    release.set()
