"""The chatbot behind the proxy. Its address is fixed at start, and its key is never shown."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import contextmanager

import httpx2

from guardrail.chat.drivers import Send
from guardrail.chat.wire import UpstreamError, encode, only
from guardrail.models.endpoint import web_address

MAX_REPLY_BYTES = 32 * 2**20
MAX_REPLY_SECONDS = 600  # the timeout is for each read, so a reply that drips would never meet it

_CREDENTIALS = ("authorization", "api-key", "x-api-key", "openai-organization", "openai-project")
_VERSIONS = ("anthropic-version", "anthropic-beta")
_PASSED_BACK = ("retry-after", "request-id", "anthropic-ratelimit-", "x-request-id", "x-ratelimit-")


class Upstream:
    def __init__(
        self, url: str, key: str | None, timeout: float, *, lend_callers_key: bool
    ) -> None:
        self._url, self._key, self._lend = (
            web_address(url, "--upstream"),
            key,
            lend_callers_key and not key,
        )
        self._timeout = timeout
        self._client = httpx2.AsyncClient(
            timeout=httpx2.Timeout(timeout, connect=min(timeout, 5)),
            # The gate bounds the connections. Many servers drop one that is idle for 5 seconds.
            limits=httpx2.Limits(max_connections=None, keepalive_expiry=4),
            # One caller's cookies must not go out with another's request.
            event_hooks={"response": [self._forget_cookies]},
        )

    async def close(self) -> None:
        await self._client.aclose()

    async def open(
        self, step: Send, caller: Mapping[str, str], headers_back: dict[str, str]
    ) -> httpx2.Response:
        """A successful response, whose body is still to be read with `chunks`."""
        headers = only(caller, _VERSIONS + _CREDENTIALS * self._lend)
        headers["content-type"] = "application/json"
        if self._key and "anthropic-version" in headers:
            headers["x-api-key"] = self._key
        elif self._key:
            headers["authorization"] = f"Bearer {self._key}"
        request = self._client.build_request(
            "GET" if step.body is None else "POST",
            self._url.copy_with(path=self._url.path.rstrip("/") + step.path),
            params={**self._url.params, **step.query},
            headers=httpx2.Headers(headers, encoding="latin-1"),
            content=None if step.body is None else encode(step.body),
        )
        with self._reaching():
            response = await self._client.send(request, stream=True)
        headers_back |= {k: v for k, v in response.headers.items() if k.startswith(_PASSED_BACK)}
        if response.is_success:
            return response
        data = await self.read(response)
        if self._key and response.status_code == 401:  # such a message quotes a part of the key
            raise UpstreamError("the chatbot refused the key in GUARDRAIL_UPSTREAM_KEY", 401)
        if self._key:
            data = data.replace(self._key.encode(), b"[key]")
        raise UpstreamError.of(response.status_code, data)

    async def chunks(self, response: httpx2.Response) -> AsyncIterator[bytes]:
        size, clock = 0, asyncio.get_running_loop().time
        deadline = clock() + max(MAX_REPLY_SECONDS, self._timeout)
        try:
            with self._reaching():
                async for chunk in response.aiter_bytes():
                    if (size := size + len(chunk)) > MAX_REPLY_BYTES or clock() > deadline:
                        raise UpstreamError("the chatbot's reply does not come to an end")
                    yield chunk
        finally:
            await response.aclose()

    async def read(self, response: httpx2.Response) -> bytes:
        return b"".join([chunk async for chunk in self.chunks(response)])

    async def _forget_cookies(self, response: httpx2.Response) -> None:
        self._client.cookies.clear()

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        # The library's own messages can hold the address, or bytes of the reply.
        try:
            yield
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            raise UpstreamError("the chatbot cannot be reached") from None
        except httpx2.TimeoutException:
            message = f"the chatbot was silent for {self._timeout:g} seconds"
            raise UpstreamError(message, 504) from None
        except httpx2.HTTPError:
            raise UpstreamError("the connection to the chatbot broke") from None
