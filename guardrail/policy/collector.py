"""A pause for Python's cycle collector, while a policy's many small objects are made."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """None of them is garbage, yet looking through them again and again takes a fifth of a load."""
    if running := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()
