"""OpenAI's and Anthropic's routes, answered by the upstream chatbot and held to a policy."""

from __future__ import annotations

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace

import httpx2
from starlette.background import BackgroundTask
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from guardrail.chat import wire
from guardrail.chat.drivers import Send, arun, blocking
from guardrail.chat.loop import APIS, Exchange, Options
from guardrail.chat.report import Report
from guardrail.models.completions import parse_json
from guardrail.server.gate import Refusal, read_body
from guardrail.server.metrics import Metrics
from guardrail.server.policies import Policies
from guardrail.server.upstream import Upstream


class Proxy:
    def __init__(self, policies: Policies, upstream: Upstream | None, metrics: Metrics) -> None:
        self._policies, self._given, self._metrics = policies, upstream, metrics

    @property
    def _upstream(self) -> Upstream:
        if self._given is None:
            raise Refusal(404, "this server is no proxy: start it with --upstream URL")
        return self._given

    async def models(self, request: Request) -> Response:
        data = await self._upstream.read(await self._open(request, Send("/models")))
        return Response(data, media_type="application/json")

    async def generate(self, request: Request) -> Response:
        upstream, body = self._upstream, await read_body(request)
        options = Options.take(body)
        judge = self._policies.named(options.policy)
        api = APIS[request.url.path.removeprefix("/v1")]

        async def send(step: Send) -> bytes:
            return await upstream.read(await self._open(request, step))

        exchange = Exchange(judge, api, body, replace(options, policy=None), blocking(send))

        async def observe(data: bytes) -> Report:
            report = await arun(exchange.observe(data), send, self._policies.in_thread)
            self._metrics.reply(judge, report)
            return report

        if judge.handling.holds:
            delivery = await arun(exchange.enforce(), send, self._policies.in_thread)
            self._metrics.reply(judge, delivery.report)
            return Response(delivery.content, 200, delivery.report.headers, delivery.content_type)
        if exchange.streamed:
            return self._relay(await self._open(request, exchange.request), observe)
        report = await observe(data := await send(exchange.request))
        if isinstance(reply := parse_json(data), dict):
            data = wire.encode(reply | {"guardrail": report.public()})
        return Response(data, 200, report.headers, "application/json")

    async def _open(self, request: Request, step: Send) -> httpx2.Response:
        passed_back = (
            {} if step.timeout else request.state.headers
        )  # a reading's are not the reply's
        return await self._upstream.open(step, request.headers, passed_back)

    def _relay(
        self, live: httpx2.Response, observe: Callable[[bytes], Awaitable[Report]]
    ) -> Response:
        """Pass a stream on as it comes, and look at it afterwards."""
        data = bytearray()

        async def chunks() -> AsyncIterator[bytes]:
            try:
                async for chunk in self._upstream.chunks(live):
                    data.extend(chunk)
                    yield chunk
            except wire.UpstreamError as error:
                yield b"\n\n" + wire.write_events([error.body])

        async def finish() -> None:
            await live.aclose()
            await observe(bytes(data))

        after = BackgroundTask(finish)
        return StreamingResponse(chunks(), media_type="text/event-stream", background=after)
