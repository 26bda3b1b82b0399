"""Chat logs and exports of any shape, as conversations or as single answers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from guardrail.transcripts.columns import Columns
from guardrail.transcripts.conversations import conversations_in
from guardrail.transcripts.fields import Transcript
from guardrail.transcripts.sources import opened
from guardrail.transcripts.turns import Turn, read_turns

__all__ = ["Columns", "Transcript", "Turn", "read_answers", "read_conversations"]


def read_conversations(
    paths: Sequence[Path], columns: Columns | None = None, outputs: Iterable[Path | None] = ()
) -> Iterator[Transcript]:
    """Each conversation in these files and folders, whole. A faulty record has an `error`.

    `outputs` are the files that the command will write: none may be an input.
    """
    with opened(paths, outputs) as sources:
        yield from conversations_in(sources, columns or Columns())


def read_answers(
    paths: Sequence[Path], columns: Columns | None = None, outputs: Iterable[Path | None] = ()
) -> Iterator[Turn]:
    """Each answer with what came before it, in order. A faulty record has an `error`."""
    with opened(paths, outputs) as sources:
        yield from read_turns(sources, columns or Columns())
