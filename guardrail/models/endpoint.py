"""One OpenAI-compatible endpoint, with bounded waiting."""

from __future__ import annotations

import json
import os
import random
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

from guardrail.errors import Diagnostic, InputError, UnavailableError
from guardrail.models.completions import (
    REJECTED,
    Formats,
    Rejected,
    Reply,
    error_message,
    parse_json,
    read_completion,
)

MAX_REPLY_BYTES = 8 * 2**20
RETRIES = 2  # after a lost connection or a server error; a rate limit is waited out instead
FIRST_WAIT = 0.25

_OPENAI = "https://api.openai.com/v1"
_ACCOUNT = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
_ADVICE = {
    401: "set {key} to a key for this endpoint",
    403: "check that the key in {key} may use this model",
    404: "check the model's name, and the base URL, which usually ends in /v1",
    429: "try again later, or check the account's quota",
}


class Endpoint:
    def __init__(self, base_url: str | None, api_key: str | None, timeout: float) -> None:
        usual = os.environ.get("OPENAI_BASE_URL") or _OPENAI
        url = web_address(base_url or usual, "the model's base URL")
        self.url = str(url.copy_with(userinfo=b"", query=None)).rstrip("/")
        self._address = url.copy_with(path=url.path.rstrip("/") + "/chat/completions")
        # What the environment holds for OpenAI goes only where it would send its own requests.
        openai = self.url in (_OPENAI, usual.rstrip("/")) or not base_url
        own = os.environ.get("GUARDRAIL_MODEL_KEY")
        self._variable = "OPENAI_API_KEY" if openai and not own else "GUARDRAIL_MODEL_KEY"
        self._key = (os.environ.get(self._variable, "") if api_key is None else api_key).strip()
        if self.url == _OPENAI and not self._key:
            advice = (
                "set OPENAI_API_KEY, or name a local server with --base-url, or write the "
                "requests to a file with --requests"
            )
            raise InputError(Diagnostic("there is no API key for the model", help=advice))
        headers = {name: os.environ.get(source, "") * openai for name, source in _ACCOUNT.items()}
        headers["Authorization"] = self._key and f"Bearer {self._key}"
        if not all(value.isascii() and value.isprintable() for value in headers.values()):
            raise InputError("the API key holds a character that cannot be sent; copy it again")
        self._timeout, self._formats = timeout, Formats()
        self._resume_at = 0.0  # shared, so that one rate limit holds back every thread
        self._client = httpx2.Client(
            headers={"Content-Type": "application/json", **{k: v for k, v in headers.items() if v}},
            timeout=httpx2.Timeout(timeout, connect=min(timeout, 5)),
            limits=httpx2.Limits(max_connections=None, keepalive_expiry=4),
        )

    def send(self, body: Mapping[str, Any]) -> Reply:
        try:
            return self._formats.send(self._persist, body)
        except UnavailableError as error:
            [found] = error.diagnostics
            # A placeholder such as "ollama" is no secret, and is also an ordinary word.
            words = (
                found.message.replace(self._key, "[key]") if len(self._key) > 8 else found.message
            )
            problem = Diagnostic(f"the model at {self.url} {words}", help=found.help)
            raise UnavailableError(problem) from None

    def _persist(self, body: Mapping[str, Any]) -> Reply:
        patience_ends = time.monotonic() + self._timeout
        attempt = 0
        while True:
            time.sleep(max(0, self._resume_at - time.monotonic()))
            wait = FIRST_WAIT * 2 ** min(attempt, 5) * random.uniform(1, 1.25)
            try:
                response, data = self._post(body)
            except (httpx2.TimeoutException, TimeoutError):
                message = f"did not answer within {self._timeout:g} seconds"
                raise _unavailable(message, "try a faster model or a longer timeout") from None
            except httpx2.HTTPError as error:
                if attempt >= RETRIES:
                    advice = "check the base URL, and that the server is running"
                    raise _unavailable(f"cannot be reached: {error}", advice) from None
            else:
                if response.is_success:
                    return read_completion(parse_json(data))
                status = response.status_code
                words = error_message(parse_json(data) or data.decode(errors="replace"))
                message = f"answered with status {status}: {words}"
                if status in REJECTED:
                    raise Rejected(message)
                wait = max(wait, _retry_after(response.headers.get("retry-after", "")))
                limited = status == 429 and b"insufficient_quota" not in data
                passing = limited or (status >= 500 and attempt < RETRIES)
                if not passing or time.monotonic() + wait > patience_ends:
                    raise _unavailable(message, _ADVICE.get(status, "").format(key=self._variable))
                if limited:
                    self._resume_at = max(self._resume_at, time.monotonic() + wait)
            time.sleep(wait)
            attempt += 1

    def _post(self, body: Mapping[str, Any]) -> tuple[httpx2.Response, bytes]:
        # The client's timeout is per read, so a server that drips bytes would never meet it.
        deadline = time.monotonic() + self._timeout
        data = bytearray()
        with self._client.stream("POST", self._address, content=json.dumps(body)) as response:
            for chunk in response.iter_bytes():
                data += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(data) > MAX_REPLY_BYTES:
                    raise UnavailableError(f"sent over {MAX_REPLY_BYTES // 2**20} MB in one reply")
        return response, bytes(data)


def web_address(text: str, subject: str) -> httpx2.URL:
    with suppress(httpx2.InvalidURL):
        url = httpx2.URL(text.strip())
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 80) < 2**16:
            return url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") or "/")
    help = "write it in full, such as http://localhost:11434/v1"
    raise InputError(Diagnostic(f"{subject} is not an http or https URL", help=help))


def _unavailable(message: str, advice: str) -> UnavailableError:
    return UnavailableError(Diagnostic(message, help=advice))


def _retry_after(header: str) -> float:
    """Seconds to wait. The header holds either seconds or a date."""
    try:
        return float(header)
    except ValueError:
        try:
            return parsedate_to_datetime(header).timestamp() - time.time()
        except ValueError:
            return 0
