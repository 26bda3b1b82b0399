"""Files of traces and transcripts, as conversations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import accumulate

from guardrail.audit.episodes import Episode
from guardrail.audit.traces import Traces, is_trace
from guardrail.errors import InputError
from guardrail.logic.values import Type
from guardrail.policy.facts import read_value
from guardrail.transcripts.columns import Columns
from guardrail.transcripts.fields import Transcript, read_transcript, record_id
from guardrail.transcripts.records import Raw
from guardrail.transcripts.sources import Source, read_records


def read_episodes(
    sources: Sequence[Source], columns: Columns, model_calls: bool
) -> Iterator[Episode]:
    """A conversation that is spread over several records comes once all records are read."""
    traces = Traces(model_calls)
    rows: dict[str, Episode] = {}
    logged: dict[int, Episode] = {}
    for raw in read_records(sources, columns):
        if raw.data and is_trace(raw.data):
            traces.add(raw.data, raw.place)
            continue
        try:
            transcript = read_transcript(raw, columns)
        except (InputError, RecursionError) as error:
            yield _unreadable(raw, columns, error)
            continue
        if name := transcript.continues:
            _extend(rows.setdefault(name, Episode(name, raw.place)), transcript)
        elif transcript.logged:
            _supersede(logged, _extend(Episode(str(transcript.id), raw.place), transcript))
        else:
            yield _extend(Episode(str(transcript.id), raw.place), transcript)
    yield from (*rows.values(), *logged.values())
    yield from traces.episodes()


def _unreadable(raw: Raw, columns: Columns, error: Exception) -> Episode:
    cause = str(error) if isinstance(error, InputError) else "is nested too deeply"
    id = record_id(raw, columns)
    gap = (None, f"This cannot be read: {cause}.")
    return Episode(str(raw.number if id is None else id), raw.place, gaps=[gap])


def _extend(episode: Episode, transcript: Transcript) -> Episode:
    first = episode.messages[-1].position + 1 if episode.messages else 0
    for message in transcript.messages:
        position = first + message.position
        episode.messages.append(replace(message, position=position))
        with suppress(ValueError):  # then the clock is unknown, and a call that needs it says so
            time = transcript.times.get(message.position, transcript.time)
            if isinstance(moment := read_value(time, Type("datetime")), datetime):
                episode.times[position] = moment
    episode.facts = {**transcript.facts, **episode.facts}
    return episode


def _supersede(logged: dict[int, Episode], episode: Episode) -> None:
    """Each line of a decision log repeats its conversation so far. Only the longest is kept."""
    said = (f"{message.role} {message.text} {message.calls}" for message in episode.messages)
    prefixes = list(accumulate(said, lambda before, text: hash((before, text)), initial=0))
    for prefix in reversed(prefixes[:-1]):
        if earlier := logged.pop(prefix, None):
            episode.facts = {**episode.facts, **earlier.facts}  # the state that it started from
            episode.times |= earlier.times
            break
    logged[prefixes[-1]] = episode
