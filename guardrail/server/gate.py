"""Who is let in, how many at once, and how much they may send."""

from __future__ import annotations

import asyncio
import hmac
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from starlette.requests import ClientDisconnect, Request

from guardrail.chat.drivers import Json
from guardrail.chat.wire import read_object
from guardrail.errors import Diagnostic, GuardrailError

MAX_BODY_BYTES = 2 * 2**20
BODY_SECONDS = 30


class Refusal(GuardrailError):
    def __init__(
        self, status: int, problem: Diagnostic | str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(problem)
        self.status, self.headers = status, headers or {}


class Gate:
    """Used from the event loop alone."""

    def __init__(self, key: str | None, capacity: int) -> None:
        self._key, self._capacity = key, capacity
        self.held = 0

    def authenticate(self, request: Request) -> None:
        headers = request.headers
        if self._key is None:
            # A page that the user has open can reach loopback too. Browsers say so in `Origin`.
            if "origin" in headers:
                raise Refusal(403, "a web page may call this server only if it has an API key")
            return
        scheme, _, token = headers.get("authorization", "").partition(" ")
        # boto3 signs its requests, but sends a session token as it is.
        other = headers.get("x-api-key") or headers.get("x-amz-security-token", "")
        offered = token if scheme.lower() == "bearer" else other
        if not hmac.compare_digest(offered.strip().encode(), self._key.encode()):
            help = "send it as a bearer token or, from boto3, as `aws_session_token`"
            problem = Diagnostic("the API key is missing or wrong", help=help)
            raise Refusal(401, problem, {"www-authenticate": "Bearer"})

    @contextmanager
    def place(self) -> Iterator[None]:
        if self.held >= self._capacity:
            message = f"the server already holds {self._capacity} requests; try again shortly"
            raise Refusal(503, message, {"retry-after": "1"})
        self.held += 1
        try:
            yield
        finally:
            self.held -= 1


async def read_body(request: Request) -> Json:
    too_large = f"the body is over the limit of {MAX_BODY_BYTES // 2**20} MB"
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise Refusal(413, too_large)
    data = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                data += chunk
                if len(data) > MAX_BODY_BYTES:
                    raise Refusal(413, too_large)
    except (TimeoutError, ClientDisconnect):
        raise Refusal(408, f"the body did not arrive within {BODY_SECONDS} seconds") from None
    return read_object(bytes(data))
