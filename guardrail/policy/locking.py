"""One writer at a time in a policy's folder, across threads and processes."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from guardrail.errors import Diagnostic, UnavailableError

_PATIENCE = 60  # seconds


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Not reentrant. The system frees the lock if the process dies, and no file is left."""
    deadline, handle = time.monotonic() + _PATIENCE, None
    while handle is None:
        if time.monotonic() > deadline:
            message = f"has been locked by another writer for {_PATIENCE} seconds"
            raise UnavailableError(Diagnostic(message, str(folder), help="nothing was saved"))
        with suppress(BlockingIOError, FileExistsError):
            handle = _acquire(folder)
            break
        time.sleep(0.005)
    try:
        yield
    finally:
        os.close(handle)


def _acquire(folder: Path) -> int:
    if sys.platform == "win32":
        return os.open(folder / ".lock", os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
    import fcntl

    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(handle)
        raise
    return handle
