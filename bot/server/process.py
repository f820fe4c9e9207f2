"""The life of a `serve` or `worker` process, from its settings to a clean stop."""

import os
import signal
import socket
import sys
import threading

import uvicorn
from fastapi import FastAPI

from bot import logs
from bot.jobs.worker import Worker
from bot.logs import log
from bot.server.setup import Setup, after_registration
from bot.server.web import build_web
from bot.server.webhook import Intake
from bot.settings import PREFIX, Credentials, Settings, SetupError
from bot.storage.database import open_database


class Process:
    def __init__(self, settings: Settings) -> None:
        logs.configure(settings.log_level)
        self._settings, self._credentials = settings, settings.credentials()
        settings.judge()  # a mistake in these stops the start, and not an audit
        self._stopping = threading.Event()
        self._worker: Worker | None = None
        self._intake: Intake | None = None
        # uvicorn takes these over while it serves, and raises them again for us once it has stopped.
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self._stopping.set())

    def serve(self, host: str, port: int) -> None:
        listener = _listen(host, port)
        self._database = open_database(self._settings)
        web = build_web(self._status, lambda: self._intake)
        if self._credentials:
            self._take_webhooks(self._credentials)
            web.include_router(after_registration())
        else:
            setup = Setup(self._settings, self._take_webhooks)
            web.include_router(setup.router)
            name = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
            link = f"http://{name}:{listener.getsockname()[1]}/setup?token={setup.token}"
            print(f"No GitHub App is set up yet. Open this one-time link to register one:\n\n  {link}\n", flush=True)
        self._run(web, listener)

    def work(self, host: str, port: int | None) -> None:
        if not self._credentials:
            raise SetupError(
                f"a worker needs the App's credentials: set {PREFIX}APP_ID, the key and the webhook secret"
            )
        listener = None if port is None else _listen(host, port)
        self._database = open_database(self._settings)
        self._worker = Worker(self._settings, self._credentials, self._database)
        self._run(build_web(self._status), listener)

    def _take_webhooks(self, credentials: Credentials) -> None:
        worker = self._worker = Worker(self._settings, credentials, self._database)
        self._intake = Intake(credentials.webhook_secret, worker.watchlist, worker.queue.add)
        worker.catch_up()

    def _status(self) -> str:
        return self._worker.status if self._worker else "setup"

    def _run(self, web: FastAPI, listener: socket.socket | None) -> None:
        log(
            "started", address=listener and "{}:{}".format(*listener.getsockname()), database=self._database.engine.name
        )
        try:
            if listener is None:
                self._stopping.wait()
            elif not self._stopping.is_set():
                # No access log: the set-up link's secret stands in its address.
                config = uvicorn.Config(web, log_config=None, access_log=False, timeout_graceful_shutdown=5)
                uvicorn.Server(config).run([listener])
        finally:
            finished = self._worker.stop() if self._worker else True
        log("stopped", unfinished_jobs=not finished)
        if not finished:
            sys.stderr.flush()
            os._exit(0)  # their threads would keep us alive, and the jobs are stored for whoever runs next


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise SetupError(f"cannot listen on {host}:{port}: {cause}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # inherited by each connection
    return listener
