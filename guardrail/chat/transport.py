"""The guard as an HTTP transport, between an SDK and the caller's own client.

An SDK client that has no credentials sends its request here, and parses what comes back. Requests
to the chatbot go out through the caller's client, so its auth, proxy, headers and retries hold.
"""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import ModuleType
from typing import Any

from guardrail.chat import wire
from guardrail.chat.drivers import Send, arun, blocking, in_thread, run
from guardrail.chat.judge import Judge
from guardrail.chat.loop import Delivery, Exchange, Options
from guardrail.chat.report import Report
from guardrail.chat.wire import Api, UpstreamError

_ABOUT_THE_BODY = ("content-length", "content-encoding", "content-type", "transfer-encoding")


class Transport:
    """For one call. `http` is httpx or httpx2, whichever the caller's SDK is built on."""

    def __init__(
        self, judge: Judge, api: Api, client: Any, options: Any, http: ModuleType, sdk: ModuleType
    ) -> None:
        self._judge, self._api, self._client, self._options = judge, api, client, options
        self._http, self._sdk = http, sdk
        self._latest: Any = None  # the chatbot's latest response
        self._sent = 0
        self.on_report: Callable[[Report], None] = lambda report: None
        self.failure: Exception | None = None  # the SDK would take it for a lost connection

    def handle_request(self, request: Any) -> Any:
        def send(step: Send) -> bytes:
            with self._sending(step):
                return self._received(step, self._ask(step))

        def observe(data: bytes) -> None:
            self.on_report(run(exchange.observe(data), send))

        with self._handling() as failed:
            exchange = self._exchange(request.read(), send)
            if self._judge.handling.holds:
                return self._deliver(run(exchange.enforce(), send))
            live = self._latest = self._ask(exchange.request, exchange.streamed)
            if exchange.streamed:
                return self._response(
                    200, "text/event-stream", stream=_tap(self._http)(live, observe)
                )
            observe(live.content)
            return self._response(200, "application/json", content=live.content)
        return failed[0]

    async def handle_async_request(self, request: Any) -> Any:
        async def send(step: Send) -> bytes:
            with self._sending(step):
                return self._received(step, await self._ask(step))

        async def observe(data: bytes) -> None:
            self.on_report(await arun(exchange.observe(data), send, in_thread))

        with self._handling() as failed:
            exchange = self._exchange(await request.aread(), blocking(send))
            if self._judge.handling.holds:
                return self._deliver(await arun(exchange.enforce(), send, in_thread))
            live = self._latest = await self._ask(exchange.request, exchange.streamed)
            if exchange.streamed:
                return self._response(
                    200, "text/event-stream", stream=_tap(self._http)(live, observe)
                )
            await observe(live.content)
            return self._response(200, "application/json", content=live.content)
        return failed[0]

    def _exchange(self, data: bytes, send: Callable[[Send], bytes]) -> Exchange:
        body = wire.read_object(data)
        return Exchange(self._judge, self._api, body, Options.take(body), send)

    def _ask(self, step: Send, stream: bool = False) -> Any:
        """The chatbot's response, or for an async client what gives it."""
        own, self._sent = self._options, self._sent + 1
        # The SDK's notes to itself on how to parse are for the outer call, and so is a key that
        # would make a second request return the first one's reply.
        outer = ("x-stainless-raw", "____", *["idempotency"] * (self._sent > 1))
        headers = {k: v for k, v in (own.headers or {}).items() if not k.lower().startswith(outer)}
        options: dict[str, Any] = {"headers": headers, "params": {**own.params, **step.query}}
        options |= {"timeout": step.timeout or own.timeout, "max_retries": own.max_retries}
        if step.body is None:
            return self._client.get(step.path, cast_to=self._http.Response, options=options)
        return self._client.post(
            own.url, cast_to=self._http.Response, body=step.body, options=options, stream=stream
        )

    def _received(self, step: Send, response: Any) -> bytes:
        self._latest = self._latest if step.timeout else response
        return bytes(response.content)

    @contextmanager
    def _sending(self, step: Send) -> Iterator[None]:
        try:
            yield
        except self._sdk.APIStatusError as error:
            raise UpstreamError.of(
                error.status_code, self._received(step, error.response)
            ) from None

    @contextmanager
    def _handling(self) -> Iterator[list[Any]]:
        failed: list[Any] = []
        try:
            yield failed
        except UpstreamError as error:
            failed.append(self._response(error.status, "application/json", json=error.body))
        except Exception as error:
            self.failure = error
            failed.append(self._http.Response(400))

    def _deliver(self, delivery: Delivery) -> Any:
        self.on_report(delivery.report)
        response = self._response(200, delivery.content_type, content=delivery.content)
        response.headers.update(delivery.report.headers)
        return response

    def _response(self, status: int, content_type: str, **body: Any) -> Any:
        sent = {} if self._latest is None else self._latest.headers
        headers = {k: v for k, v in sent.items() if k.lower() not in _ABOUT_THE_BODY}
        headers["content-type"] = content_type
        if "stream" not in body:  # a client times only a response that it has to read itself
            body = {"stream": self._http.Response(status, **body).stream}
        return self._http.Response(status, headers=headers, **body)

    def close(self) -> None:
        """The connections are the caller's client's."""

    async def aclose(self) -> None:
        self.close()


@cache
def _tap(http: Any) -> Any:
    class Tap(http.SyncByteStream, http.AsyncByteStream):  # type: ignore[misc]
        """Passes a stream on as it comes, and hands over a copy when it is closed."""

        def __init__(self, response: Any, then: Callable[[bytes], Any]) -> None:
            self._response, self._then, self._data = response, then, bytearray()

        def __iter__(self) -> Iterator[bytes]:
            for chunk in self._response.iter_bytes():
                self._data += chunk
                yield chunk

        async def __aiter__(self) -> AsyncIterator[bytes]:
            async for chunk in self._response.aiter_bytes():
                self._data += chunk
                yield chunk

        def close(self) -> None:
            self._response.close()
            self._then(bytes(self._data))

        async def aclose(self) -> None:
            await self._response.aclose()
            await self._then(bytes(self._data))

    return Tap
