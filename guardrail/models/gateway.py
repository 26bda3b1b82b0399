"""The one way to a language model: over the network with a cache, or through files."""

from __future__ import annotations

import copy
import hashlib
import json
import math
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Any

from guardrail.errors import InputError
from guardrail.models.batch_files import BatchFiles
from guardrail.models.cache import Cache
from guardrail.models.completions import Reply, Request, parse_json

__all__ = ["Gateway", "ModelSettings", "Reply", "Request", "Usage"]

Bodies = Mapping[str, Mapping[str, Any]]  # by custom_id
Send = Callable[[Mapping[str, Any]], Reply]


@dataclass(frozen=True)
class ModelSettings:
    model: str
    base_url: str | None = None  # else OPENAI_BASE_URL, else OpenAI
    api_key: str | None = field(default=None, repr=False)  # else from the environment
    timeout: float = 60  # seconds for one reply
    cache: Path | None = None  # a folder; without it, replies are kept in memory only
    requests: Path | None = None
    replies: tuple[Path, ...] = ()
    concurrency: int = 16

    def __post_init__(self) -> None:
        if not self.model.strip():
            raise InputError("the model's name is empty")
        if not 0 < self.timeout < math.inf:
            raise InputError(f"the timeout must be above 0 seconds, not {self.timeout}")
        if self.concurrency < 1:
            raise InputError(f"concurrency must be at least 1, not {self.concurrency}")


@dataclass(frozen=True)
class Usage:
    """What reading has cost. A reply from the cache costs no tokens."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0

    def __add__(self, other: Usage) -> Usage:
        return Usage(*map(sum, zip(astuple(self), astuple(other), strict=True)))


class Gateway:
    """Safe to call from many threads. A requests file belongs to one gateway at a time.

    `send` stands in for the endpoint where the model is reached over somebody else's client.
    """

    def __init__(self, settings: ModelSettings, send: Send | None = None) -> None:
        self.settings, self.usage = settings, Usage()
        self._lock = threading.Lock()
        self._source = (
            BatchFiles(settings.requests, settings.replies)
            if settings.requests or settings.replies
            else _Network(settings, send)
        )

    def metered(self) -> Gateway:
        """The same way to the model, with a count of its own."""
        twin = copy.copy(self)
        twin.usage = Usage()
        return twin

    def ask(self, requests: Iterable[Request]) -> list[Reply]:
        """A reply to each request, in order.

        Raises UnavailableError if the model cannot be reached in time, and RepliesPending if
        replies come from files and some are missing.
        """
        ids, bodies = [], {}
        for request in requests:
            body = request.body(self.settings.model)
            digest = hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()
            ids.append(f"{digest[:32]}-{request.sample}")
            bodies[ids[-1]] = body
        began = time.monotonic()
        replies = self._source.exchange(bodies) if bodies else {}
        read = sum(reply.input_tokens for reply in replies.values())
        written = sum(reply.output_tokens for reply in replies.values())
        with self._lock:
            self.usage += Usage(len(replies), read, written, time.monotonic() - began)
        return [replies[custom_id] for custom_id in ids]


class _Network:
    def __init__(self, settings: ModelSettings, send: Send | None) -> None:
        self._place = "chatbot"
        if send is None:
            from guardrail.models.endpoint import Endpoint  # httpx2 is slow to import

            endpoint = Endpoint(settings.base_url, settings.api_key, settings.timeout)
            self._place, send = endpoint.url, endpoint.send
        self._send = send
        self._cache = Cache(settings.cache)
        self._pool = ThreadPoolExecutor(settings.concurrency, thread_name_prefix="guardrail-model")

    def exchange(self, bodies: Bodies) -> dict[str, Reply]:
        replies, futures = {}, {}
        try:
            for custom_id, body in bodies.items():
                key = f"{self._place} {custom_id}"
                if (text := self._cache.get(key)) is not None:
                    replies[custom_id] = Reply(text)
                else:
                    futures[self._pool.submit(self._fetch, key, body)] = custom_id
            return replies | {futures[done]: done.result() for done in as_completed(futures)}
        finally:
            for future in futures:
                future.cancel()

    def _fetch(self, key: str, body: Mapping[str, Any]) -> Reply:
        reply = self._send(body)
        if parse_json(reply.text) is not None:  # a failure or nonsense deserves another try
            self._cache.put(key, reply.text)
        return reply
