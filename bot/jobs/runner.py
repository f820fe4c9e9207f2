"""Runs one attempt at a job, and says whether and when to try again."""

import contextlib
import logging
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy.exc import OperationalError

from bot.github.app import Uninstalled
from bot.github.installation import Installations
from bot.github.pull import GitHubPull
from bot.isolation import AuditGaveUp, audit_change_isolated
from bot.jobs.access import review_access
from bot.jobs.backoff import LONGEST_DELAY, Backoff
from bot.jobs.job import Job
from bot.judge.hearing import SecondJudge
from bot.judge.settings import JudgeSettings
from bot.logs import log
from bot.metrics import JOB_SECONDS, JOBS
from bot.storage.blobs import BlobCache
from bot.storage.clocks import Clocks
from bot.storage.database import Database
from bot.storage.pulls import PullStore
from bot.storage.watchlist import Watchlist
from bot.targets import Target
from handlers import checks, commands, proof, pull_request
from handlers.ports import PullContext, Refused, TryLater
from scoring.config import Config
from scoring.report import Report
from scoring.snapshot import Change, Snapshot

ADMIT_AFTER = 5  # failures, about 15 seconds, after which the check run says that the audit is in trouble
FAILURE_LIMIT = 30  # about five hours
WAIT_LIMIT = 1_000

_PASSING = (TryLater, OperationalError)
_BESIDE_THE_AUDIT = ("acknowledge", "merge_group", "access", "proof")  # their failures are not the audit's


@dataclass(frozen=True, slots=True)
class Retry:
    job: Job
    delay: float


class Runner:
    def __init__(
        self,
        database: Database,
        installations: Installations,
        audit_deadline: float,
        judge: JudgeSettings | None = None,
    ) -> None:
        self._database, self._installations, self._deadline = database, installations, audit_deadline
        self._judge = judge

    def run(self, job: Job) -> Retry | None:
        started, retry, outcome, reason = time.monotonic(), None, "done", None
        unexpected = None
        try:
            if rest := self._rest_before(job):
                outcome, retry = "deferred", Retry(job.again(), rest)
            else:
                self._attempt(job)
        except Uninstalled:
            outcome = "uninstalled"
            Watchlist(self._database).revoke(job.target.installation, None)
        except Exception as error:
            unexpected = None if isinstance(error, TryLater | Refused | AuditGaveUp) else error
            reason = f"an internal error ({type(error).__name__})" if unexpected else str(error)
            if isinstance(error, OperationalError):
                reason = "the App's database could not be used"
            retry = self._after_failure(job, error, reason)
            outcome = "retried" if retry else "gave_up"
        seconds = time.monotonic() - started
        JOBS.labels(job.kind, outcome).inc()
        JOB_SECONDS.labels(job.kind).observe(seconds)
        log(
            "job",
            {"gave_up": logging.ERROR, "retried": logging.WARNING}.get(outcome, logging.INFO),
            error=unexpected,
            id=job.id,
            kind=job.kind,
            repository=job.target.repository,
            pull_request=job.target.number,
            attempt=job.attempt,
            outcome=outcome,
            reason=reason,
            seconds=round(seconds, 3),
        )
        return retry

    @contextlib.contextmanager
    def github(self, target: Target) -> Iterator[GitHubPull]:
        with self._installations.session(target.installation) as session:
            yield GitHubPull(session, target, BlobCache(self._database, target.repository_id))

    def backoff(self, target: Target) -> Backoff:
        return Backoff(Clocks(self._database), target)

    def _rest_before(self, job: Job) -> float:
        """A new commit, or the re-run button, gets one try at once: it costs no more than when all is well."""
        if job.kind in _BESIDE_THE_AUDIT or not (rest := self.backoff(job.target).remaining(time.time())):
            return 0
        seen = Watchlist(self._database).numbers_at(job.target.repository_id, job.head or "")
        is_news = job.asked or (job.kind == "audit" and job.head and job.target.number not in seen)
        return 0 if is_news and job.attempt == 0 else rest

    def _attempt(self, job: Job) -> None:
        if job.kind == "access":
            with self._installations.session(job.target.installation) as session:
                review_access(session, Watchlist(self._database), job.target.installation)
            return
        self._with_context(job.target, lambda context: _handle(job, context))
        if job.kind not in _BESIDE_THE_AUDIT:
            self.backoff(job.target).succeeded()

    def _after_failure(self, job: Job, error: Exception, reason: str) -> Retry | None:
        retry = _retry(job, error)
        if job.kind in _BESIDE_THE_AUDIT or (retry and retry.job.failures == job.failures):
            return retry
        with contextlib.suppress(OperationalError):
            self.backoff(job.target).failed(time.time(), _at_least(error))
        if retry and retry.job.failures < ADMIT_AFTER:
            return retry
        admitted = self._admit(job, reason, for_good=retry is None)
        # However long the outage, some job has to outlive it, or the check run stays in progress for ever.
        return retry if admitted or retry else _counted(job, error)

    def _with_context(self, target: Target, act: Callable[[PullContext], None]) -> None:
        store = PullStore(self._database, target)
        shelf = BlobCache(self._database, target.repository_id)
        judge = SecondJudge(self._judge, shelf, self._deadline, repository=target.repository)
        with self.github(target) as github:
            act(PullContext(github, store, self._audit, judge, store.load(), time.time()))

    def _audit(
        self, head: Snapshot, base: Snapshot, changes: Sequence[Change], config: Config, *, always: Collection[str]
    ) -> Report:
        return audit_change_isolated(head, base, changes, config, deadline_seconds=self._deadline, always=always)

    def _admit(self, job: Job, reason: str, *, for_good: bool) -> bool:
        """False if a passing fault kept the reason out of the check run."""
        try:
            self._with_context(
                job.target, lambda context: checks.give_up(context, job.id, job.head, reason, for_good=for_good)
            )
        except Exception as error:
            log("the check run could not be completed", logging.ERROR, error=error, id=job.id)
            return not isinstance(error, _PASSING)
        return True


def _handle(job: Job, context: PullContext) -> None:
    if job.kind == "audit":
        pull_request.audit(context, job.id, asked=job.asked)
        check = context.state.check
        if job.head and job.attempt == 0 and check and check.token != job.id and check.head != job.head:
            raise TryLater("the API may not show this push yet", seconds=5)
    elif job.kind == "refresh" and job.remark:
        commands.overhear(context, job.remark, job.id)
    elif job.kind == "refresh":
        pull_request.refresh(context, job.id)
    elif job.kind == "merge_group" and job.head:
        checks.pass_on_to_merge_group(context, job.id, job.head)
    elif job.kind == "proof" and job.run is not None and job.head:
        proof.receive(context, job.run, job.head)
    elif job.kind == "acknowledge" and job.remark:
        commands.acknowledge(context.github, job.remark)
    elif job.kind == "command" and job.remark:
        commands.obey(context, job.remark, job.id)


def _retry(job: Job, error: Exception) -> Retry | None:
    if isinstance(error, TryLater) and error.seconds is not None:
        return Retry(job.again(), error.seconds) if job.attempt < WAIT_LIMIT else None
    if isinstance(error, AuditGaveUp):
        return None
    if isinstance(error, Refused):
        limit = 3 if error.status in (404, 422) else 0  # a commit that was just pushed can be unknown for a moment
    elif isinstance(error, _PASSING):
        limit = WAIT_LIMIT if job.kind == "merge_group" else FAILURE_LIMIT  # nothing else would complete its run
    else:
        limit = ADMIT_AFTER - 1
    return _counted(job, error) if job.failures < limit else None


def _counted(job: Job, error: Exception) -> Retry:
    return Retry(job.again(failed=True), max(min(2**job.failures, LONGEST_DELAY), _at_least(error)))


def _at_least(error: Exception) -> float:
    return error.at_least if isinstance(error, TryLater) else 0
