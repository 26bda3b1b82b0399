"""The review page's routes, and who may use them."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from guardrail.errors import GuardrailError, InputError
from guardrail.files import MAX_FILE_BYTES
from guardrail.onboarding.approval import Desk
from guardrail.policy.editing import Outdated
from guardrail.policy.review import Contested
from guardrail.server import running
from guardrail.server.review import workspace
from guardrail.server.review.workspace import Workspace
from guardrail.translation.settings import ReaderSettings

MAX_BODY_BYTES = 2**20
_STATUSES = {Outdated: 409, Contested: 409, InputError: 400, GuardrailError: 503}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self';"
    " connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none';"
    " frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def serve_review(
    desk: Desk, port: int, reader: ReaderSettings, announce: Callable[[str], None]
) -> None:
    token, work = secrets.token_urlsafe(24), Workspace(desk, reader)
    work.state()  # a document that cannot be read is reported here, not in the browser
    with running.listen("127.0.0.1", port, keyed=False) as listener:
        server = running.server_for(build_app(work, token, listener.getsockname()[1]))
        running.stop_on_signals(server)
        announce(f"{running.url_of(listener)}/{token}/")
        try:
            server.run([listener])
        finally:
            work.stop_lint()


def build_app(work: Workspace, token: str, port: int) -> Starlette:
    """The token opens every path, so the page needs no cookie, which other ports could read."""
    hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    async def admit(request: Request, proceed: RequestResponseEndpoint) -> Response:
        host, given = request.headers.get("host"), request.scope["path"][1:].partition("/")[0]
        if host not in hosts or request.headers.get("origin") not in (None, f"http://{host}"):
            response: Response = PlainTextResponse("Other sites may not use this page.", 403)
        elif not secrets.compare_digest(given.encode(), token.encode()):
            response = PlainTextResponse("Open the address that `guardrail review` printed.", 403)
        else:
            response = await proceed(request)
        response.headers.update(_HEADERS)
        return response

    routes = [
        _route("state", work.state),
        _route("standing", work.standing),
        _route("findings", work.findings),
        _route("item", work.item, workspace.About),
        _route("decide", work.decide, workspace.Decision),
        _route("accept", work.accept, workspace.Named),
        _route("withdraw", work.withdraw, workspace.Named),
        _route("settle", work.settle, workspace.Settlement),
        _route("attach", work.attach, workspace.Upload),
        _route("keep", work.keep, workspace.Kept),
        _route("keep-scenario", work.keep_scenario, workspace.Named),
        _route("repairs", work.repairs, workspace.Wish),
        _route("apply", work.apply, workspace.Named),
        _route("sign-off", work.sign_off, workspace.Seen),
        _route("preview", work.preview, workspace.Edit),
        _route("save", work.save, workspace.Edit),
        _route("try", work.try_answer, workspace.Attempt),
        Mount("/", StaticFiles(packages=[(__package__, "static")], html=True)),
    ]
    middleware = [Middleware(BaseHTTPMiddleware, dispatch=admit)]
    return Starlette(routes=[Mount(f"/{token}", routes=routes)], middleware=middleware)


def _route(name: str, act: Callable[..., Any], shape: type[BaseModel] | None = None) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            given = [await _body(request, shape)] if shape else []
            reply, status = await run_in_threadpool(act, *given), 200
        except GuardrailError as error:
            reply = {"problems": [asdict(problem) for problem in error.diagnostics]}
            status = next(code for kind, code in _STATUSES.items() if isinstance(error, kind))
        return Response(to_json(reply), status, media_type="application/json")

    return Route(f"/api/{name}", endpoint, methods=["POST" if shape else "GET"])


async def _body(request: Request, shape: type[BaseModel]) -> BaseModel:
    body = bytearray()
    limit = MAX_BODY_BYTES + (MAX_FILE_BYTES * 4 // 3 if shape is workspace.Upload else 0)
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise InputError(f"the request is larger than the limit of {limit:,} bytes")
    try:
        return shape.model_validate_json(body)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, f['loc'])) or 'body'}: {f['msg']}" for f in error.errors())
        raise InputError(*faults) from None
