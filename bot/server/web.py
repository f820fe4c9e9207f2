"""The routes."""

from collections.abc import Callable

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.server import pages, webhook
from bot.server.webhook import Intake


def build_web(status: Callable[[], str], intake: Callable[[], Intake | None] | None = None) -> FastAPI:
    """A worker has no `intake`, and so no webhook."""
    web = FastAPI(openapi_url=None)

    @web.get("/")
    async def home() -> Response:
        return pages.html(pages.home(status()))

    @web.get("/healthz")
    async def healthz() -> Response:
        current = status()
        return JSONResponse({"status": current}, 200 if current in ("ok", "setup") else 503)

    @web.get("/metrics")
    def metrics() -> Response:
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    if intake:

        @web.post("/webhook")
        async def receive(request: Request) -> Response:
            return await webhook.receive(request, intake())

    return web
