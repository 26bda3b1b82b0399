"""A guarded copy of an OpenAI or Anthropic client.

Every call of these SDKs goes through the client's public `request`. One that asks for an answer is
sent over the guard's transport. Any other is refused unless it is known to be harmless, which also
covers whatever a later SDK adds.
"""

from __future__ import annotations

import copy
import inspect
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import ModuleType
from typing import Any, TypeVar

from guardrail.chat import wire
from guardrail.chat.judge import Judge
from guardrail.chat.log import logger
from guardrail.chat.loop import APIS
from guardrail.chat.report import Report
from guardrail.chat.transport import Transport
from guardrail.errors import Diagnostic, InputError

Client = TypeVar("Client")

_SDKS = {"openai": ("OpenAI", "AsyncOpenAI"), "anthropic": ("Anthropic", "AsyncAnthropic")}
_WRITES_NO_ANSWER = re.compile(
    r"/(embeddings|moderations|models|files|uploads|vector_stores|fine_tuning|images|audio"
    r"|organization|responses/input_tokens|messages/count_tokens)(/(?!\.\.)[^/]*)*"
)
_INSTEAD = "ask for a chat completion, a response or a message, or use a client that is not wrapped"


def wrap(client: Client, judge: Callable[[], Judge]) -> Client:
    """`judge` is asked once for each call, so a reload never changes the policy within one."""
    if isinstance(client, _Guarded):
        raise InputError(Diagnostic("this client is already guarded", help="wrap the original"))
    plain: Any = type(client)
    # A fresh copy has no resources yet, such as `chat`, that would call back into the original.
    guarded = _as(_guarded_class(plain), plain.copy(client))
    guarded._judge = judge
    return guarded  # type: ignore[no-any-return]


def _as(kind: type, client: object) -> Any:
    twin: Any = object.__new__(kind)
    vars(twin).update(vars(client))
    return twin


@cache
def _guarded_class(plain: type) -> type:
    for name, classes in _SDKS.items():
        sdk = sys.modules.get(name)
        for base in (getattr(sdk, each) for each in classes) if sdk else ():
            if issubclass(plain, base):
                mixin = _Async if inspect.iscoroutinefunction(base.request) else _Sync
                known = {"_plain": plain, "_base": base, "_sdk": sdk}
                return type(f"Guarded{plain.__name__}", (mixin, plain), known)
    message = f"only an OpenAI or Anthropic client can be wrapped, not {plain.__name__}"
    raise InputError(Diagnostic(message, help="other clients can use `guardrail serve`"))


class _Guarded:
    _judge: Callable[[], Judge]
    _plain: type  # the client's own class
    _base: Any  # the SDK's class that it is, or derives from
    _sdk: ModuleType

    def copy(self, **options: Any) -> Any:
        return wrap(_as(self._plain, self).copy(**options), self._judge)

    with_options = copy

    @property
    def websocket_base_url(self) -> Any:
        """WebSockets go round `request`, but each of them starts by reading this."""
        self._refuse("a WebSocket session")
        return vars(self)["websocket_base_url"]

    def _refuse(self, what: str) -> None:
        if self._judge().handling.holds:
            raise wire.uncheckable(what, _INSTEAD)
        logger.warning("the guard cannot observe %s", what)

    @contextmanager
    def _route(self, options: Any) -> Iterator[tuple[Any, Any]]:
        """The client that is to make this call, and the options to give it."""
        client, method = _as(self._plain, self), options.method.upper()
        path = options.url.partition("?")[0].removeprefix("/v1")
        if method != "POST" or path not in APIS:
            if method != "DELETE" and not _WRITES_NO_ANSWER.fullmatch(path):
                self._refuse(f"what {method} {path} returns")
            yield client, options
            return
        http = sys.modules[type(client.base_url).__module__.partition(".")[0]]
        transport = Transport(self._judge(), APIS[path], client, options, http, self._sdk)
        connection = http.AsyncClient if isinstance(self, _Async) else http.Client
        front = self._base(
            api_key="none",
            base_url=client.base_url,
            http_client=connection(transport=transport, trust_env=False),
        )
        attach = _Attach(options.post_parser)
        transport.on_report = attach.report
        outer = copy.copy(options)
        outer.post_parser, outer.max_retries = attach, 0
        try:
            yield front, outer
        except self._sdk.APIStatusError as error:
            raise transport.failure or error from None


class _Sync(_Guarded):
    def request(self, cast_to: Any, options: Any, **how: Any) -> Any:
        with self._route(options) as (client, routed):
            return client.request(cast_to, routed, **how)


class _Async(_Guarded):
    async def request(self, cast_to: Any, options: Any, **how: Any) -> Any:
        with self._route(options) as (client, routed):
            return await client.request(cast_to, routed, **how)


class _Attach:
    """Puts the report on what the SDK parses. That of an observed stream comes at its end."""

    def __init__(self, post_parser: Any) -> None:
        self._post_parser = post_parser
        self._report: Report | None = None
        self._waiting: list[Any] = []

    def __call__(self, parsed: Any) -> Any:
        parsed = self._post_parser(parsed) if self._post_parser else parsed
        if hasattr(parsed, "__dict__"):
            parsed.guardrail = self._report
            self._waiting += [parsed] * (self._report is None)
        return parsed

    def report(self, report: Report) -> None:
        self._report = report
        while self._waiting:
            self._waiting.pop().guardrail = report
