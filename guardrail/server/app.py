"""The routes of `guardrail serve`."""

from __future__ import annotations

import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import ExitStack, asynccontextmanager
from functools import partial

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from guardrail.chat import wire
from guardrail.chat.drivers import in_thread
from guardrail.chat.judge import Judge
from guardrail.chat.log import logger
from guardrail.chat.loop import APIS
from guardrail.errors import InputError
from guardrail.server import bedrock
from guardrail.server.gate import Gate, Refusal, read_body
from guardrail.server.metrics import Metrics
from guardrail.server.openapi import describe
from guardrail.server.policies import Policies
from guardrail.server.proxy import Proxy
from guardrail.server.upstream import Upstream

Handler = Callable[[Request], Awaitable[Response]]
_APPLY = "/guardrail/{name:path}/version/{version}/apply"  # an ARN holds a slash


def build_app(
    judges: Mapping[str, Judge],
    upstream: Upstream | None,
    *,
    key: str | None,
    capacity: int,
    threads: int,
) -> Starlette:
    gate = Gate(key, capacity)
    metrics = Metrics(lambda: gate.held)
    policies = Policies(judges, metrics, threads)
    proxy = Proxy(policies, upstream, metrics)

    async def health(request: Request) -> Response:
        return _json({"status": "ok"})

    async def figures(request: Request) -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    async def description(request: Request) -> Response:
        return _json(describe(keyed=key is not None))

    async def reload(request: Request) -> Response:
        outcomes = await in_thread(policies.reload)
        refused = any(outcome["status"] == "refused" for outcome in outcomes.values())
        return _json({"policies": outcomes}, 409 if refused else 200)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        yield
        if upstream:
            await upstream.close()

    def route(method: str, path: str, handler: Handler, queued: bool = True) -> Route:
        endpoint = _Endpoint(handler, path.rpartition("/")[2], gate, metrics, queued)
        return Route(path, endpoint, methods=[method])

    routes = [
        route("POST", "/check", partial(_check, policies)),
        *(route("POST", f"/v1{path}", proxy.generate) for path in APIS),
        route("GET", "/v1/models", proxy.models),
        route("POST", _APPLY, partial(_apply, policies)),
        route("POST", "/reload", reload, queued=False),
        route("GET", "/metrics", figures, queued=False),
        route("GET", "/openapi.json", description, queued=False),
        Route("/health", health),
    ]
    app = Starlette(routes=routes, lifespan=lifespan, exception_handlers={HTTPException: _no_route})
    app.state.reload = policies.reload
    return app


class _Endpoint:
    """A handler behind the gate, with its failures in the shape that its callers expect."""

    def __init__(
        self, handler: Handler, name: str, gate: Gate, metrics: Metrics, queued: bool
    ) -> None:
        self._handler, self._name, self._queued = handler, name, queued
        self._gate, self._metrics = gate, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, request = time.perf_counter(), Request(scope, receive)
        request.state.headers = {}  # the upstream's, such as Retry-After
        with ExitStack() as held:  # a stream keeps its place until it ends
            try:
                self._gate.authenticate(request)
                if self._queued:
                    held.enter_context(self._gate.place())
                response = await self._handler(request)
            except Exception as error:
                response = _failure(request, error)
            response.headers.update(request.state.headers)
            self._metrics.request(self._name, response.status_code, time.perf_counter() - began)
            await response(scope, receive, send)


async def _check(policies: Policies, request: Request) -> Response:
    record = await read_body(request)
    judge = policies.named(record.get("policy"))
    result = await policies.in_thread(partial(policies.check, judge, record))
    body = wire.only(record, ["id"]) | result.model_dump(mode="json")
    return _json(body, headers={"x-guardrail-verdict": result.verdict})


async def _apply(policies: Policies, request: Request) -> Response:
    began = time.perf_counter()
    judge = policies.named(request.path_params["name"].rpartition(":guardrail/")[2])
    if (record := bedrock.read_request(await read_body(request))) is None:
        return _json(bedrock.write_unchecked())
    result = await policies.in_thread(partial(policies.check, judge, record))
    vocabulary, seconds = judge.policy.variables, time.perf_counter() - began
    body = bedrock.write_response(result, vocabulary, record["answer"], seconds)
    return _json(body, headers={"x-guardrail-verdict": result.verdict})


async def _no_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    path = request.url.path
    if allowed := (error.headers or {}).get("Allow"):
        advice = f"it takes {allowed}"
    elif path in (*APIS, "/models"):
        advice = "end the client's base URL with /v1"
    elif path.startswith("/v1/"):
        advice = "only chat completions, responses, messages and models go through this server"
    else:
        advice = "see /openapi.json"
    message = f"there is no route {request.method} {path[:200]}; {advice}"
    return _failure(request, Refusal(error.status_code, message, error.headers))


def _failure(request: Request, error: Exception) -> Response:
    marked = {"type": "error"} if request.url.path == "/v1/messages" else {}  # Anthropic's shape
    if isinstance(error, wire.UpstreamError):
        return _json(error.body | marked, error.status)
    if isinstance(error, InputError):
        error = Refusal(400, str(error))
    elif not isinstance(error, Refusal):
        logger.error("a request failed", exc_info=error)
        error = Refusal(500, "the guard failed; the server's own log says why")
    if request.url.path.startswith("/guardrail/"):
        kind = bedrock.ERROR_TYPES.get(error.status, "InternalServerException")
        headers = {**error.headers, "x-amzn-errortype": kind}
        return _json({"message": str(error)}, error.status, headers)
    kind = "server_error" if error.status >= 500 else "invalid_request_error"
    return _json(wire.error_body(str(error), kind) | marked, error.status, error.headers)


def _json(body: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(wire.encode(body), status, headers, "application/json")
