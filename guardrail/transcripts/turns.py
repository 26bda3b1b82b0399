"""Records as turns: each answer, with what came before it. A turn is one line of the results."""

from __future__ import annotations

import hashlib
import pickle
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from typing import Any

from guardrail.conversation import Message
from guardrail.errors import InputError
from guardrail.results import Verdict
from guardrail.transcripts.columns import Columns
from guardrail.transcripts.fields import Transcript, conversation_of, read_transcript, record_id
from guardrail.transcripts.records import Raw
from guardrail.transcripts.sources import Source, read_records


@dataclass(frozen=True)
class Turn:
    """An answer to check or, with `error`, a record that could not be read."""

    id: str | int
    place: str
    error: str | None = None
    number: int | None = None  # among the answers of its conversation, counting from 1
    messages: Sequence[Message] = ()  # shared by a conversation's turns, so it goes on past `index`
    index: int = 0
    facts: Mapping[str, Any] = field(default_factory=dict)
    time: Any = None
    expected: Verdict | None = None
    said: str = ""  # a digest of the messages up to the answer

    @property
    def answer(self) -> str:
        return self.messages[self.index].text if self.messages else ""

    @property
    def question(self) -> str:
        earlier = (self.messages[index] for index in reversed(range(self.index)))
        return next((message.text for message in earlier if message.role == "user"), "")

    @property
    def history(self) -> Sequence[Message]:
        return self.messages[: self.index]


@dataclass
class _Thread:
    """A conversation so far."""

    messages: list[Message] = field(default_factory=list)
    answers: int = 0
    said: str = ""

    def add(self, message: Message) -> None:
        self.messages.append(message)
        self.answers += _is_answer(message)
        self.said = hashlib.sha256(f"{self.said}{message!a}".encode()).hexdigest()


class _Threads:
    """Conversations that come a row at a time, and may interleave. All but one wait on disk."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")  # a private temporary file
        self._db.execute("CREATE TABLE threads (key BLOB PRIMARY KEY, thread BLOB)")
        self._key, self._thread = b"", _Thread()

    def get(self, name: str | None) -> _Thread:
        if name is None:
            return _Thread()
        if (key := ascii(name).encode()) != self._key:
            stored = (self._key, pickle.dumps(self._thread))
            self._db.execute("REPLACE INTO threads VALUES (?, ?)", stored)
            row = self._db.execute("SELECT thread FROM threads WHERE key = ?", (key,)).fetchone()
            self._key, self._thread = key, pickle.loads(row[0]) if row else _Thread()
        return self._thread

    def close(self) -> None:
        self._db.close()


def read_turns(sources: Sequence[Source], columns: Columns) -> Iterator[Turn]:
    with closing(_Threads()) as threads:
        for raw in read_records(sources, columns):
            id = record_id(raw, columns)
            if id is None:
                id = raw.number if len(sources) == 1 else f"{raw.file}#{raw.number}"
            try:
                transcript = replace(read_transcript(raw, columns), id=id)
                turns = _turns(transcript, threads.get(transcript.continues), raw.place)
            except (InputError, RecursionError) as error:
                cause = str(error) if isinstance(error, InputError) else "is nested too deeply"
                turns = [Turn(id, raw.place, cause)]
                _leave_gap(raw, columns, threads)
            yield from turns


def _leave_gap(raw: Raw, columns: Columns, threads: _Threads) -> None:
    """Later turns must not be judged as if nothing had been said in a row that is lost."""
    with suppress(InputError):
        name = conversation_of(raw, columns.pick(raw.data or {}))
        threads.get(name).add(Message("user", unread=True))


def _is_answer(message: Message) -> bool:
    return message.role == "assistant" and bool(message.text.strip() or message.unread)


def _turns(transcript: Transcript, thread: _Thread, place: str) -> list[Turn]:
    turns = []
    numbered = transcript.listed or transcript.continues is not None
    for message in transcript.messages:
        thread.add(_with_its_call(message, thread) if transcript.continues else message)
        if message is transcript.messages[-1] if transcript.logged else _is_answer(message):
            turn = Turn(
                transcript.id,
                f"{place}, message {message.position + 1}" if transcript.listed else place,
                number=thread.answers + (not _is_answer(message)) if numbered else None,
                messages=thread.messages,
                index=len(thread.messages) - 1,
                facts=transcript.facts,
                time=transcript.times.get(message.position, transcript.time),
                said=thread.said,
            )
            turns.append(turn)
    if not turns and transcript.continues is None:
        raise InputError("has no text from the assistant to check")
    return _expecting(turns, transcript.expected) if turns else []


def _with_its_call(message: Message, thread: _Thread) -> Message:
    """A tool's result is read apart from the row that holds its call."""
    if message.answers is None:
        return message
    calls = (call for earlier in reversed(thread.messages) for call in earlier.calls)
    found = next((call for call in calls if call.id == message.answers.id), message.answers)
    return replace(message, answers=found)


def _expecting(turns: list[Turn], expected: list[Verdict | None] | Verdict | None) -> list[Turn]:
    if not isinstance(expected, list):
        return [*turns[:-1], replace(turns[-1], expected=expected)]
    if len(expected) != len(turns):
        raise InputError(f"it expects {len(expected)} verdicts, but has {len(turns)} answers")
    return [replace(turn, expected=verdict) for turn, verdict in zip(turns, expected, strict=True)]
