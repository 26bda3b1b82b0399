"""The decision log: one line of JSON for each check."""

from __future__ import annotations

import logging
import os
import threading
import uuid
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

from guardrail.chat.report import Attempt
from guardrail.chat.wire import encode
from guardrail.errors import InputError
from guardrail.files import append_privately
from guardrail.results import PolicyStamp

logger = logging.getLogger("guardrail")


class DecisionLog:
    """Without a path it keeps nothing. The file is opened for each line, so it can be rotated."""

    def __init__(self, path: Path | None) -> None:
        self._path = path and path.absolute()
        self._lock = threading.Lock()
        if self._path:
            append_privately(self._path).close()

    def add(
        self,
        request: str,
        policy: PolicyStamp,
        history: Sequence[Any],
        facts: Mapping[str, object],
        attempt: Attempt,
        *,
        enforced: bool,
    ) -> None:
        if self._path is None:
            return
        line = {
            "format": 1,
            "id": uuid.uuid4().hex,
            "request": request,
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "policy": policy.model_dump(),
            "messages": [*history, {"role": "assistant", "content": attempt.answer}],
            "facts": dict(facts),
            "enforced": enforced,
            **attempt.model_dump(mode="json", exclude={"answer"}),
        }
        try:
            with self._lock, append_privately(self._path) as file:
                file.write(_missing_newline(file) + encode(line) + b"\n")
        except (OSError, InputError) as error:  # a full disk must not take the chatbot down with it
            logger.error("the decision log %s lost a line: %s", self._path, error)


def _missing_newline(file: BinaryIO) -> bytes:
    """A line that a crash cut short must not spoil the next."""
    if not file.tell():
        return b""
    file.seek(-1, os.SEEK_END)
    return b"" if file.read(1) == b"\n" else b"\n"
