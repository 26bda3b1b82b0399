"""Lines that each hold the digest of the one before, so that tampering shows.

A small file beside the log remembers the last digest, which carries the chain over a rotation.
"""

from __future__ import annotations

import hashlib
import hmac
import json
import os
import re
import threading
import uuid
from pathlib import Path
from typing import Any, BinaryIO

from guardrail.files import append_privately
from guardrail.policy.locking import locked

_SEAL = re.compile(rb',"digest":"([0-9a-f]{64})"\}\Z')
_HEAD_BYTES = 400


def log_key() -> bytes:
    return os.environ.get("GUARDRAIL_LOG_KEY", "").encode(errors="surrogateescape")


def digest_of(data: bytes, key: bytes) -> str:
    return hmac.digest(key, data, "sha256").hex() if key else hashlib.sha256(data).hexdigest()


def unsealed(line: bytes) -> tuple[bytes, str] | None:
    """The bytes of a chained line that its digest covers, and that digest."""
    found = _SEAL.search(line, max(0, len(line) - 80))
    return (line[: found.start()], found[1].decode()) if found else None


class Chain:
    """Safe to share between threads, and a file between processes. Raises InputError or OSError."""

    def __init__(self, path: Path) -> None:
        self._path, self._key = path, log_key()
        self._head = path.with_name(f".{path.name}.head")
        self._lock = threading.Lock()
        append_privately(path).close()

    def append(self, record: bytes) -> None:
        """Add a JSON object. The file is opened for each line, so it can be rotated."""
        with (
            self._lock,
            locked(self._path.parent),
            append_privately(self._path) as log,
            os.fdopen(os.open(self._head, os.O_RDWR | os.O_CREAT, 0o600), "r+b", 0) as head,
        ):
            last, whole = _last_line(log)
            link = self._link(head.read(), last) | {"keyed": bool(self._key)}
            if last and not unsealed(last):  # cut short by a crash, or from before the chain
                link["after"] = digest_of(last, self._key)
            elif not last:  # so that lines taken from the start do not pass for a rotation
                link["opens"] = True
            body = record[:-1] + b',"chain":' + json.dumps(link, separators=(",", ":")).encode()
            own = digest_of(body, self._key)
            state = {"id": link["id"], "n": link["n"], "digest": own}
            # Noted first as unsure, so that a crash at any point leaves enough to go on from.
            _note(head, state | {"unsure": True, "previous": link["previous"]})
            log.write(b"\n" * (not whole) + body + b',"digest":"%s"}\n' % own.encode())
            log.flush()
            _note(head, state)

    def _link(self, noted: bytes, last: bytes) -> dict[str, Any]:
        sealed = unsealed(last)
        try:
            state = json.loads(noted) if noted or not sealed else json.loads(last)["chain"]
            latest = state.get("digest") or (sealed and sealed[1])
            link = {"id": state["id"], "n": state["n"] + 1, "previous": latest}
        except (ValueError, LookupError, TypeError, AttributeError):
            return {"id": uuid.uuid4().hex, "n": 1, "previous": None}
        if not state.get("unsure") or (sealed and sealed[1] == latest):
            return link
        if last:  # that line never reached the file
            return link | {"n": state["n"], "previous": state["previous"]}
        return link | {"or": state["previous"]}  # it may be in the file that was rotated away


def _note(head: BinaryIO, state: dict[str, Any]) -> None:
    head.seek(0)
    head.write(json.dumps(state).encode().ljust(_HEAD_BYTES))


def _last_line(file: BinaryIO) -> tuple[bytes, bool]:
    """The last line, and whether it has its line end."""
    size, step = file.seek(0, os.SEEK_END), 1 << 14
    while True:
        file.seek(max(0, size - step))
        data = file.read()
        _, newline, last = data.removesuffix(b"\n").rpartition(b"\n")
        if newline or step >= size:
            return last, not data or data.endswith(b"\n")
        step *= 8
