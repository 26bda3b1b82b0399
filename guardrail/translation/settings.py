"""Who reads an answer."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from guardrail.errors import Diagnostic, InputError
from guardrail.models.gateway import ModelSettings

TranslatorName = Literal["embedded"]
MAX_READINGS = 10


@dataclass(frozen=True)
class ReaderSettings:
    """With no translator or model named, a guarded chatbot's own model reads its answers."""

    translator: TranslatorName | None = None
    model: str | None = None  # else GUARDRAIL_MODEL
    base_url: str | None = None
    api_key: str | None = field(default=None, repr=False)
    readings: int = 1  # the most: any after the first are asked for only to confirm a pass
    timeout: float = 60
    cache: Path | None = None
    requests: Path | None = None
    replies: tuple[Path, ...] = ()
    concurrency: int = 16

    def __post_init__(self) -> None:
        if self.translator not in (None, *get_args(TranslatorName)):
            raise InputError("the translator can only be `embedded`; name a model with `model`")
        if not 1 <= self.readings <= MAX_READINGS:
            raise InputError(f"the number of readings must be from 1 to {MAX_READINGS}")
        if not 0 < self.timeout < math.inf:
            raise InputError(f"the timeout must be above 0 seconds, not {self.timeout}")
        if self.translator == "embedded" and self.model is not None:
            help = "leave out one of the two"
            raise InputError(Diagnostic("the embedded translator takes no model", help=help))
        if self.translator != "embedded" and self.model is None:
            object.__setattr__(self, "model", os.environ.get("GUARDRAIL_MODEL") or None)
        if self.model is None and (self.base_url or self.requests or self.replies):
            message = "a base URL, requests and replies are for a model, and none is named"
            raise InputError(Diagnostic(message, help="add --model NAME"))

    @property
    def named(self) -> bool:
        """Whether the user chose the reader, rather than leaving it to the chatbot's model."""
        return self.translator == "embedded" or self.model is not None

    @property
    def model_settings(self) -> ModelSettings | None:
        if self.model is None:
            return None
        files = (self.cache, self.requests, self.replies)
        return ModelSettings(
            self.model, self.base_url, self.api_key, self.timeout, *files, self.concurrency
        )
