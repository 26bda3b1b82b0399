"""A record as a file holds it, before any of its fields is recognised."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

MAX_RECORD_CHARACTERS = 64_000_000
TOO_LONG = f"is longer than the limit of {MAX_RECORD_CHARACTERS:,} characters for one record"


@dataclass(frozen=True)
class Raw:
    """Either `data` or `error` is set."""

    place: str
    data: dict[str, Any] | None = None
    error: str | None = None
    file: str = ""
    number: int = 0  # within its file, counting from 1
