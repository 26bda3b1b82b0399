"""Chat logs and exports of any shape, as conversations or as single answers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from guardrail.transcripts.columns import USUAL, Columns
from guardrail.transcripts.logs import Logs
from guardrail.transcripts.records import Transcript
from guardrail.transcripts.sources import find_inputs
from guardrail.transcripts.turns import Turn

__all__ = [
    "Columns",
    "Logs",
    "Transcript",
    "Turn",
    "find_inputs",
    "read_answers",
    "read_conversations",
]


def read_conversations(
    paths: Sequence[Path], columns: Columns = USUAL, outputs: Iterable[Path | None] = ()
) -> Iterator[Transcript]:
    """Each conversation in these files and folders, whole. A faulty record has an `error`.

    `outputs` are the files that the command will write: none may be an input.
    """
    with Logs(find_inputs(paths, outputs), columns) as logs:
        yield from logs.conversations()


def read_answers(
    paths: Sequence[Path], columns: Columns = USUAL, outputs: Iterable[Path | None] = ()
) -> Iterator[Turn]:
    """Each answer with what came before it, in order. A faulty record has an `error`."""
    with Logs(find_inputs(paths, outputs), columns) as logs:
        yield from logs.answers()
