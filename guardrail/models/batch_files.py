"""Requests to a file and replies from files, in OpenAI's Batch format. No network."""

from __future__ import annotations

import json
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from guardrail.errors import Diagnostic, InputError, RepliesPending, UnavailableError
from guardrail.files import read_text, write_atomically
from guardrail.models.completions import (
    REJECTED,
    Rejected,
    Reply,
    error_message,
    parse_json,
    read_completion,
)

MAX_FILE_BYTES = 2**30
BATCH_REQUESTS, BATCH_BYTES = 50_000, 200 * 10**6  # the most that OpenAI takes in one file


class BatchFiles:
    def __init__(self, requests: Path | None, replies: Sequence[Path]) -> None:
        self._requests = requests
        self._lock = threading.Lock()
        self._pending: set[str] = set()
        self._started = False
        self._written = 0  # bytes
        self._replies: dict[str, Reply] = {}
        self._failures: dict[str, str] = {}  # why a request has to be asked again
        for path in replies:
            for custom_id, reply in _read_replies(path):
                if isinstance(reply, str):
                    self._failures[custom_id] = reply
                elif not reply.problem or custom_id not in self._replies:
                    self._replies[custom_id] = reply
        if requests and requests.exists():
            _refuse_other_file(requests)

    def exchange(self, bodies: Mapping[str, Mapping[str, Any]]) -> dict[str, Reply]:
        """The reply to each body by `custom_id`, or RepliesPending once the missing are written."""
        missing = {key: body for key, body in bodies.items() if key not in self._replies}
        with self._lock:
            if self._requests:
                self._write(self._requests, missing)
            self._pending.update(missing)
            if missing:
                raise RepliesPending(self._what_next())
        return {key: self._replies[key] for key in bodies}

    def _write(self, path: Path, missing: Mapping[str, Mapping[str, Any]]) -> None:
        lines = "".join(
            json.dumps(
                {"custom_id": key, "method": "POST", "url": "/v1/chat/completions", "body": body}
            )
            + "\n"
            for key, body in missing.items()
            if key not in self._pending
        )
        self._written += len(lines)
        if not self._started and (lines or path.exists()):
            write_atomically(path, lines, private=True)
            self._started = True
        elif lines:
            try:
                with path.open("a", encoding="utf-8") as file:
                    file.write(lines)
            except OSError as error:
                problem = Diagnostic(f"cannot be written: {error.strerror}", str(path))
                raise InputError(problem) from error

    def _what_next(self) -> Diagnostic:
        count = len(self._pending)
        message = "1 request has no reply" if count == 1 else f"{count} requests have no reply"
        if failed := next((why for key, why in self._failures.items() if key in self._pending), ""):
            message += f", since the batch failed with “{failed}”"
        elif self._requests:
            message += " yet"
        if not self._requests:
            return Diagnostic(message, help="add --requests FILE to write what is missing")
        keep = ", keeping the --replies that you gave" if self._replies else ""
        split = ""
        if count > BATCH_REQUESTS or self._written > BATCH_BYTES:
            split = (
                f"; OpenAI takes {BATCH_REQUESTS:,} lines and {BATCH_BYTES // 10**6} MB in one "
                "batch, so split the file between lines and give --replies for each part"
            )
        return Diagnostic(
            message,
            str(self._requests),
            help="have a model answer this file, as an OpenAI batch for example, then run the "
            f"same command again with --replies FILE{keep}{split}",
        )


def _records(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    # Not splitlines(): it also splits at characters that JSON allows inside a string.
    for number, line in enumerate(read_text(path, MAX_FILE_BYTES).split("\n"), 1):
        if line.strip():
            record = parse_json(line)
            yield number, record if isinstance(record, dict) else {}


def _refuse_other_file(path: Path) -> None:
    if not all({"custom_id", "body"} <= record.keys() for _, record in _records(path)):
        message = "holds something other than requests, and would be overwritten"
        raise InputError(Diagnostic(message, str(path), help="name a new file for --requests"))


def _read_replies(path: Path) -> Iterator[tuple[str, Reply | str]]:
    """Text stands for a failure that is worth another try, such as an expired batch."""
    for number, record in _records(path):
        custom_id, response = record.get("custom_id"), record.get("response")
        if not isinstance(custom_id, str) or not (isinstance(response, dict) or "error" in record):
            advice = (
                "this line is a request: give --replies the file that answers it"
                if "body" in record
                else 'each line is {"custom_id": ..., "response": {"body": CHAT_COMPLETION}}'
            )
            message = "is not a reply in OpenAI's Batch output format"
            raise InputError(Diagnostic(message, str(path), number, help=advice))
        if isinstance(response, dict):
            yield custom_id, _reply(response.get("status_code", 200), response.get("body"))
        else:
            yield custom_id, error_message(record["error"] or "no response")


def _reply(status: object, body: object) -> Reply | str:
    if status == 200:
        with suppress(UnavailableError):
            return read_completion(body)
    words = error_message(body or f"status {status}")
    rejected = isinstance(status, int) and status in REJECTED
    return (rejected and Rejected(f"answered with status {status}: {words}").as_reply) or words
