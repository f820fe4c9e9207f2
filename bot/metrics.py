"""What `/metrics` reports. No label names an account or a repository."""

import math
from collections.abc import Callable

from prometheus_client import Counter, Gauge, Histogram
from sqlalchemy.exc import OperationalError

DELIVERIES = Counter("testworth_deliveries", "Webhook deliveries, by what became of them.", ["outcome"])
JOBS = Counter("testworth_jobs", "Attempts at jobs.", ["kind", "outcome"])
JOB_SECONDS = Histogram(
    "testworth_job_seconds", "How long an attempt took.", ["kind"], buckets=(0.1, 0.5, 1, 2, 5, 10, 30, 60, 300)
)
WAITING_JOBS = Gauge("testworth_waiting_jobs", "Jobs that are queued or waiting for a retry, counted up to 10,000.")
STUCK_JOBS = Gauge("testworth_stuck_jobs", "Jobs that block a lane without running, and could not be revived yet.")
REVIVED_JOBS = Counter("testworth_revived_jobs", "Jobs that were queued again because their end was not recorded.")
WATCHED_PULLS = Gauge("testworth_watched_pull_requests", "Pull requests that are polled for reactions.")
GITHUB_REQUESTS = Counter("testworth_github_requests", "Requests to GitHub.", ["method", "status"])


def read_from_database(gauge: Gauge, count: Callable[[], int]) -> None:
    """While the database is away the gauge is NaN, and the other metrics are still served."""

    def read() -> float:
        try:
            return count()
        except OperationalError:
            return math.nan

    gauge.set_function(read)
