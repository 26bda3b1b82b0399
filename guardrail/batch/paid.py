"""What a model has answered so far, kept until the run is complete."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

from guardrail.models.cache import Cache
from guardrail.policy.model import digest


class Paid:
    """Answers finish out of order. Each is kept at once, so that a kill loses none."""

    def __init__(self, written: Sequence[Path], inputs: Sequence[Path]) -> None:
        if written:  # the same folder for the same command, so that a rerun finds it
            self.folder = written[0].with_name(f".{written[0].name}.replies")
        else:
            home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
            name = digest([str(file.resolve()) for file in inputs])[:16]
            self.folder = home / "guardrail" / f"batch-{name}"
        self._holds_any = self.folder.exists()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if not (failure and self._holds_any):
            shutil.rmtree(self.folder, ignore_errors=True)

    @cached_property
    def _lines(self) -> Cache:
        return Cache(self.folder)

    def get(self, fingerprint: str) -> bytes | None:
        line = self._lines.get(fingerprint)
        return None if line is None else line.encode()

    def put(self, fingerprint: str, line: bytes) -> None:
        self._holds_any = True
        self._lines.put(fingerprint, line.decode())
