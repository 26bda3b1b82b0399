"""The chatbot's own model as the reader: its endpoint, credentials and name, and nothing else."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from guardrail.chat.drivers import Send
from guardrail.chat.wire import Api, UpstreamError
from guardrail.errors import Diagnostic, UnavailableError
from guardrail.models.completions import REJECTED, Formats, Rejected, Reply
from guardrail.models.gateway import Gateway, ModelSettings
from guardrail.translation.settings import ReaderSettings

Post = Callable[[Mapping[str, Any]], Reply]

_MOST_REMEMBERED = 1000
_CHOICES = (
    'name another reader with `model=` or --model, or use `translator="embedded"` or '
    "--translator embedded"
)


class OwnModel:
    """Safe to share between threads."""

    def __init__(self, settings: ReaderSettings) -> None:
        self._settings = settings
        self._formats: dict[str, Formats] = {}  # by model: how it can be asked for JSON

    def gateway(self, model: str, post: Post) -> Gateway:
        """`post` takes a Chat Completions body, and raises Rejected for a form it cannot send."""
        if len(self._formats) > _MOST_REMEMBERED:
            self._formats.clear()
        formats = self._formats.setdefault(model, Formats())

        def send(body: Mapping[str, Any]) -> Reply:
            try:
                return formats.send(post, body)
            except Exception as error:
                message = f"the chatbot's own model could not read its answer: {error}"
                raise UnavailableError(Diagnostic(message, help=_CHOICES)) from None

        settings = ModelSettings(model, timeout=self._settings.timeout, cache=self._settings.cache)
        return Gateway(settings, send)

    def over(self, api: Api, model: str, send: Callable[[Send], bytes]) -> Gateway:
        return self.gateway(model, partial(self._post, api, send))

    def _post(self, api: Api, send: Callable[[Send], bytes], body: Mapping[str, Any]) -> Reply:
        try:
            data = send(Send(api.path, api.reading(body), timeout=self._settings.timeout))
        except UpstreamError as error:
            failure = Rejected if error.status in REJECTED else UnavailableError
            raise failure(f"answered with status {error.status}: {error}") from None
        return api.read(json.loads(data))
