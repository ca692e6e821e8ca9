"""The console as a FastAPI app: its routes, who may use them, and how it fails."""

import threading
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Annotated
from urllib.parse import urlencode

import duckdb
from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, RedirectResponse
from starlette.exceptions import HTTPException

from ned_ops.console.host import Host, User
from ned_ops.console.pages import compare, corrections, entities, quality, releases, trends
from ned_ops.console.visit import STATIC, Reply
from ned_ops.console.watcher import NothingPublished, NotReady, Watcher
from ned_ops.errors import NedOpsError, UsageError

_HEADERS = {
    # Should crawled text ever get past escaping, it could still neither run nor load anything.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "form-action 'self'; frame-ancestors 'self'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",  # a browser must not keep what may later be forgotten
}
_EXPLAINED = (
    HTTPException,
    RequestValidationError,
    NotReady,
    NothingPublished,
    NedOpsError,
    OSError,
    duckdb.OperationalError,
)


def create_app(host: Host) -> FastAPI:
    def admit(request: Request, user: Annotated[User, Depends(host.user)]) -> None:
        if request.method not in ("GET", "HEAD"):
            _require_writer(request, user)
        request.state.console_user = user

    # A mount or the generated docs would not get these dependencies, so there are neither.
    app = FastAPI(dependencies=[Depends(admit)], openapi_url=None)
    opened, opening = cache(lambda: Watcher(host.open_lake())), threading.Lock()

    def watcher() -> Watcher:
        with opening:
            return opened()

    app.state.host, app.state.watcher = host, watcher
    for part in (quality, trends, entities, compare, corrections, releases):
        app.include_router(part.router)
    app.include_router(_files)
    app.middleware("http")(_with_headers)
    for failure in _EXPLAINED:
        app.add_exception_handler(failure, _explain)
    return app


_files = APIRouter()


@_files.get("/static/{name}")
def static(name: str) -> Response:
    if name not in STATIC:
        raise HTTPException(404, "There is no such file.")
    return FileResponse(STATIC[name], headers={"Cache-Control": "private, max-age=31536000"})


def _require_writer(request: Request, user: User) -> None:
    """Another site's form cannot send JSON, and its script is given away by the browser."""
    if not user.may_write:
        raise HTTPException(403, "You may look, but corrections need the right to trigger runs.")
    headers = request.headers
    origin = headers.get("origin", f"//{headers.get('host')}").partition("//")[2]
    site = headers.get("sec-fetch-site", "same-origin" if origin == headers.get("host") else "")
    if site != "same-origin":
        raise HTTPException(403, "A correction cannot be sent from another site.")
    if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "Send a correction as application/json.")


async def _with_headers(
    request: Request, call_next: Callable[[Request], Awaitable[Response]]
) -> Response:
    response = await call_next(request)
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _explain(request: Request, error: Exception) -> Response:
    reply = Reply(request)
    match error:
        case NotReady():
            text = "That happens once for each release. This page will fill in by itself."
            return reply.message("Indexing the release…", text, 200, pending=True)
        case NothingPublished():
            text = (
                "Put a crawl in the inbox, trigger ned_ops_ingest, or use `ned-ops run`. "
                "If a gate has stopped a crawl, Quality says why."
            )
            return reply.message("Nothing has been published yet", text, 200, release=None)
        case HTTPException(status_code=401) if "text/html" in request.headers.get("accept", ""):
            airflow = request.scope.get("root_path", "").rpartition("/")[0]
            back = urlencode({"next": f"{request.url.path}?{request.url.query}"})
            return RedirectResponse(f"{airflow}/api/v2/auth/login?{back}", 303)
        case HTTPException():
            heading = "Not found" if error.status_code == 404 else "Not allowed"
            return reply.message(heading, str(error.detail), error.status_code)
        case RequestValidationError():
            faults = "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
            return reply.message("That request is incomplete or wrong", faults, 422)
        case UsageError():
            return reply.message("That cannot be done", str(error), 400)
    return reply.message("The lake cannot be read", str(error), 503)
