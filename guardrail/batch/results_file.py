"""The results, one line for each turn. The file is also the record of how far a run got."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from guardrail.batch.checking import Checker
from guardrail.batch.workers import RERUN, Checked
from guardrail.errors import Diagnostic, InputError, UnavailableError
from guardrail.files import append_privately
from guardrail.transcripts.turns import Turn

_OPENING = b'{"format": 1, "id": '


class ResultsFile:
    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self._path, self._file = path, file

    def finished(self, turns: Iterator[Turn], checker: Checker) -> Checked:
        """The lines of an earlier run, each with the turn that it takes from `turns`."""
        end = 0
        # Where no record could be read, the user is trying again with other columns.
        if not all("error" in line for _, _, line in self._lines()):
            for number, text, line in self._lines():
                turn = next(turns, None)
                if turn is None or line["fingerprint"] != checker.fingerprint(turn):
                    raise self._refusal(_difference(line, turn, checker), number)
                end += len(text)
                yield turn, text
        self._file.truncate(end)

    def add(self, line: bytes) -> None:
        try:
            while line:  # unbuffered, so that a kill loses only the checks under way
                line = line[os.write(self._file.fileno(), line) :]
        except OSError as error:
            problem = Diagnostic(
                f"cannot be written: {error.strerror}", str(self._path), help=RERUN
            )
            raise UnavailableError(problem) from error

    def _lines(self) -> Iterator[tuple[int, bytes, dict[str, Any]]]:
        self._file.seek(0)
        for number, text in enumerate(self._file, 1):
            # A kill cuts the last line short, and a power cut can fill it with zeros.
            if not text.endswith(b"\n") and _OPENING.startswith(
                text.rstrip(b"\0")[: len(_OPENING)]
            ):
                return
            try:
                line = json.loads(text)
            except (ValueError, RecursionError):
                line = None
            if not isinstance(line, dict) or "fingerprint" not in line:
                raise self._refusal("something other than the results of a batch", number)
            yield number, text, line

    def _refusal(self, what: str, number: int) -> InputError:
        help = "nothing was changed; name another --out, or delete this file to start again"
        return InputError(Diagnostic(f"holds {what}", str(self._path), number, help=help))


def _difference(line: dict[str, Any], turn: Turn | None, checker: Checker) -> str:
    if "policy" in line and line["policy"]["digest"] != checker.policy.digest:
        return "results from another policy, or another version of it"
    if line.get("translator", checker.translator) != checker.translator:
        return f"results from another translator, {line['translator']}"
    if turn is None:
        return "results from another input, which had more records"
    return f"results from another input or other options: they do not fit {turn.place}"


@contextmanager
def open_results(path: Path) -> Iterator[ResultsFile]:
    with append_privately(path) as file:
        _lock(file, path)
        yield ResultsFile(path, file)
        os.fsync(file.fileno())


def _lock(file: IO[bytes], path: Path) -> None:
    """Two runs would repeat each other's lines. The lock goes when its process does."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(0)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError) as error:
        help = "wait for it to end, or name another --out"
        raise InputError(Diagnostic("another run is writing it", str(path), help=help)) from error
