"""All the records of a run: read once, kept on disk, and put together into conversations."""

from __future__ import annotations

import pickle
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any, Self

from guardrail.conversation import UNSEEN, read_messages
from guardrail.errors import InputError, UnavailableError
from guardrail.transcripts.columns import Columns, fact_columns, structured
from guardrail.transcripts.records import Raw, Transcript, is_blank
from guardrail.transcripts.shapes import Record, is_decision, is_row, read_shape, steps
from guardrail.transcripts.sources import read_records
from guardrail.transcripts.times import Calendar
from guardrail.transcripts.turns import Turn, is_answer, turns_of

_OPEN_CONVERSATIONS = 1024
# The levels of a trace repeat each other, so one is read: its top (min), or its model calls (max).
_ONE_LEVEL = """level = coalesce(
    (SELECT {}(level) FROM parts WHERE trace = own.trace AND faulty = 0), level)"""


class Logs:
    """A file that cannot be read to its end is refused here, before any work is done."""

    def __init__(self, files: Sequence[Path], columns: Columns) -> None:
        self._columns, self._several = columns, len(files) > 1
        self._calendar = Calendar()
        self._db = sqlite3.connect("")  # a private file with no name
        try:
            self._db.execute("CREATE TABLE parts (thread, trace, level, faulty, part)")
            for file in files:
                self._db.executemany("INSERT INTO parts VALUES (?, ?, ?, ?, ?)", self._rows(file))
            self._db.execute("CREATE INDEX threads ON parts (thread) WHERE thread IS NOT NULL")
            self._db.execute("CREATE INDEX traces ON parts (trace, faulty, level)")
        except BaseException as error:
            self._db.close()
            if isinstance(error, sqlite3.Error):
                raise UnavailableError(
                    f"the temporary folder cannot hold the logs: {error}"
                ) from None
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def answers(self) -> Iterator[Turn]:
        """In the order of the input, each with the history that it had in time."""
        level = _ONE_LEVEL.format("min")

        @lru_cache(_OPEN_CONVERSATIONS)
        def turns_by_row(thread: str) -> dict[int, list[Turn]]:
            parts = self._thread(thread, level)
            return dict(zip(parts, turns_of(parts.values(), self._calendar), strict=True))

        for row, thread, stored in self._parts(level):
            part: Transcript = pickle.loads(stored)
            if part.error or part.record or any(map(is_answer, part.messages)):
                turns = turns_by_row(thread)[row] if thread else turns_of([part], self._calendar)[0]
            else:
                turns = []
            yield from turns
            if not (turns or thread or _is_step(part)):
                yield Turn(part.id, part.place, "has no text from the assistant to check")

    def conversations(self) -> Iterator[Transcript]:
        """Each conversation once and whole, with every model call that a trace has."""
        level, seen, calls = _ONE_LEVEL.format("max"), set(), _Calls()
        for _, thread, stored in self._parts(level):
            part: Transcript = pickle.loads(stored)
            if part.error:
                yield replace(part, messages=[])
            elif thread:
                if thread not in seen:
                    seen.add(thread)
                    yield _joined([*self._thread(thread, level).values()])
            elif part.repeats or part.record or _is_step(part):
                calls.add(part)
            else:
                yield part
        yield from calls.longest.values()

    def _parts(self, where: str, *values: str) -> sqlite3.Cursor:
        query = f"SELECT rowid, thread, part FROM parts AS own WHERE {where} ORDER BY rowid"
        return self._db.execute(query, values)

    def _thread(self, name: str, level: str) -> dict[int, Transcript]:
        """By row, in the order of time. Exports often come newest first."""
        rows = self._parts(f"thread = ? AND {level}", name)
        parts: dict[int, Transcript] = {row: pickle.loads(part) for row, _, part in rows}
        moment = self._calendar.moment
        times = {row: time for row, part in parts.items() if (time := moment(part.times.get(0)))}
        if len(times) < len(parts):
            return parts
        order = [*parts] if times[min(parts)] <= times[max(parts)] else [*reversed(parts)]
        return {row: parts[row] for row in sorted(order, key=times.__getitem__)}

    def _rows(self, file: Path) -> Iterator[tuple[object, ...]]:
        for number, raw in enumerate(read_records(file, self._columns), 1):
            id = f"{file}#{number}" if self._several else number
            for record, within in steps(raw.data) if raw.data else [({}, None)]:
                part = self._part(Transcript(id, raw.place), raw, record, str(file))
                self._calendar.note(part.times.get(0))
                trace, level = within or (None, 0)
                try:
                    stored = pickle.dumps(part)
                except RecursionError:
                    stored = pickle.dumps(
                        Transcript(part.id, raw.place, error="is nested too deeply")
                    )
                # As ASCII, since a name can hold half of a character.
                names = (name and ascii(name) for name in (part.continues, trace))
                yield *names, level, bool(part.error), stored

    def _part(self, part: Transcript, raw: Raw, record: Record, file: str) -> Transcript:
        fields = self._columns.pick(record)
        own = next((id for id in map(fields.get, ("id", "conversation")) if not is_blank(id)), None)
        if own is not None:
            part.id = own if type(own) in (str, int) else str(own)[:200]
        conversation = (
            None if "messages" in fields or "inputs" in record else fields.get("conversation")
        )
        try:
            if raw.error:
                raise InputError(raw.error)
            conversation = _fill(part, record, fields, self._columns)
        except InputError as error:
            part.error = str(error)
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
            part.error = f"is not laid out as its keys suggest ({type(error).__name__}: {error})"
        if not is_blank(conversation):
            part.continues = str(conversation)
        elif is_row(fields) and is_blank(fields.get("messages")):
            part.continues = f"{file} {own}"  # single messages go together by their id, or file
        if part.error:
            # Later turns must not be judged as if nothing had been said in a row that is lost.
            part.messages = [UNSEEN] if part.continues else []
            part.times = {0: fields.get("time")}
        part.record = dict(record) if part.error or is_decision(record) else None
        return part


def _fill(part: Transcript, record: Record, fields: Mapping[str, Any], columns: Columns) -> Any:
    """Gives the conversation that the record is one part of, if any."""
    said = read_shape(record, fields, columns)
    facts = {} if is_blank(fields.get("facts")) else structured(fields["facts"])
    if not isinstance(facts, dict):
        raise InputError('its facts are not a JSON object, such as {"has_resigned": false}')
    part.facts = facts | fact_columns(record)
    # Bytes that could not be decoded may have been a digit or a currency.
    messages = read_messages(said.items)
    part.messages = [replace(m, unread=True) if "\ufffd" in m.text else m for m in messages]
    for position, item in enumerate(said.items or [{}]):
        times = (item.get("time"), fields.get("time"))
        part.times[position] = next((time for time in times if not is_blank(time)), None)
    part.expected, part.listed, part.repeats = fields.get("expected"), said.listed, said.repeats
    return said.conversation


def _joined(parts: Sequence[Transcript]) -> Transcript:
    whole = Transcript(parts[0].continues or "", parts[0].place)
    for part in parts:
        first = whole.messages[-1].position + 1 if whole.messages else 0
        whole.messages += (replace(m, position=first + m.position) for m in part.messages)
        whole.times |= {first + position: time for position, time in part.times.items()}
        whole.facts = part.facts | whole.facts
    return whole


def _is_step(part: Transcript) -> bool:
    """One call of a model, which may only ask for a tool. A whole conversation has an answer."""
    asks = any(message.calls for message in part.messages if message.position >= part.repeats)
    return asks and bool(part.repeats or not part.listed)


class _Calls:
    """Each call of a model repeats its conversation so far. Only the longest is kept."""

    def __init__(self) -> None:
        self.longest: dict[int, Transcript] = {}
        self._openings: set[int] = set()

    def add(self, call: Transcript) -> None:
        said = (f"{m.role} {m.text} {m.calls}" for m in call.messages if m.role != "system")
        *openings, whole = accumulate(said, lambda before, text: hash((before, text)), initial=0)
        for opening in reversed(openings):
            if earlier := self.longest.pop(opening, None):
                call.facts |= earlier.facts  # the state that it started from
                call.times |= earlier.times
        if whole not in self._openings:
            self.longest[whole] = call
        self._openings.update(openings)
